"""The functions that oscillate faster than a polynomial can follow.

A run's floats are evenly spaced, so each is a sum of a few terms from short lists. Arb gives the
sine and cosine of each term, and the addition theorems give the rest, with no argument reduction.
The gamma family is reflected to the positive axis (DLMF 5.5.3, 5.5.4 and 5.15.6).
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from flint import arb, ctx
from numpy import pi
from numpy.typing import NDArray

from ..reference.inputs import Array
from .fits import Piece, fit
from .runs import ROW, Run
from .truth import Truth

# The sums are off by about 2^-52, so below this a sine or cosine comes from Arb instead.
SMALL = 2.0**-16
CIRCULAR = ("sin", "cos", "tan")
# f(x) from f(1 - x), and the sine and cosine of pi x.
REFLECTIONS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "gamma": lambda mirror, sin, cos: pi / (sin * mirror),
    "gammasgn": lambda mirror, sin, cos: np.sign(sin),
    "gammaln": lambda mirror, sin, cos: np.log(pi / abs(sin)) - mirror,
    "digamma": lambda mirror, sin, cos: mirror - pi * cos / sin,
    "trigamma": lambda mirror, sin, cos: (pi / sin) ** 2 - mirror,
}


class Wave:
    """The sine and cosine over a run of at least a row. `sin_cos` is Arb's, of x or of pi x."""

    def __init__(self, run: Run, sin_cos: Callable[[arb], tuple[arb, arb]]) -> None:
        self.run, self.sin_cos = run, sin_cos
        self.step = run.at(1) - run.at(0)

    def at(self, x: float) -> complex:
        with ctx.workprec(128):
            sin, cos = self.sin_cos(arb(x))
        return complex(float(cos), float(sin))

    def turns(self, first: float, step: float, count: int) -> NDArray[np.complex128]:
        if count <= 32:
            return np.array([self.at(first + k * step) for k in range(count)])
        return np.outer(self.turns(first, 32 * step, count // 32), self.turns(0, step, 32)).ravel()

    @cached_property
    def factors(self) -> tuple[Array, Array, Array]:
        """The cosine and sine of each row's start, and what takes them to a sine and a cosine."""
        rows = self.turns(self.run.at(0), ROW * self.step, self.run.count // ROW)
        along = self.turns(0, self.step, ROW)
        cos, sin = along.real, along.imag
        return np.column_stack([rows.real, rows.imag]), np.array([sin, cos]), np.array([cos, -sin])

    def part(self, chunk: Run, sine: bool) -> Array:
        rows, to_sine, to_cosine = self.factors
        first, skipped = divmod(chunk.start - self.run.start, ROW)
        product = rows[first : first + max(1, chunk.count // ROW)] @ (
            to_sine if sine else to_cosine
        )
        values = product.ravel()[skipped:][: chunk.count]
        small = np.flatnonzero(abs(values) < SMALL)
        # At a multiple of pi every term is one, so that the zero is exact.
        for k in small[values[small] != 0].tolist():
            turn = self.at(chunk.at(k))
            values[k] = turn.imag if sine else turn.real
        return values


def circular(name: str, run: Run) -> Piece:
    wave = Wave(run, arb.sin_cos)
    if name == "tan":
        return Piece(run, lambda chunk: wave.part(chunk, True) / wave.part(chunk, False))
    return Piece(run, lambda chunk: wave.part(chunk, name == "sin"))


def reflected(truth: Truth, mirror: Piece, wave: Wave) -> Piece:
    def values(chunk: Run) -> Array:
        sin, cos = wave.part(chunk, True), wave.part(chunk, False)
        value = REFLECTIONS[truth.name](mirror.values(chunk), sin, cos)
        return np.where(sin == 0, np.float64(truth.limits.negative_integers), value)

    def least_unit(chunk: Run) -> Array:
        return np.maximum(abs(mirror.values(chunk)), 1)

    return Piece(mirror.run, values, least_unit if truth.least_unit(-1.5) else None)


def pieces(truth: Truth, run: Run) -> Iterator[Piece]:
    """The reference over a run, by whichever method suits it."""
    x = run.at(0)
    if truth.name in CIRCULAR and 1 <= abs(x) < np.inf:
        yield circular(truth.name, run)
    elif truth.name in REFLECTIONS and -(2.0**23) < x <= -1:
        wave = Wave(run, arb.sin_cos_pi)
        yield from (reflected(truth, p, wave) for p in fit(lambda x: truth.value(1 - x), run))
    else:
        yield from fit(truth.value, run)
