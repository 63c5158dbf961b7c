"""Tables of short cubics in `f32`, laid out as `shortcut/cubics.rs` reads them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from flint import arb, ctx
from numpy.polynomial import polynomial
from numpy.typing import NDArray

from . import rust

Array = NDArray[np.float64]
# The error, in ULP, that a piece may have before its last rounding.
ALLOWED = 0.47
# The extrema and the roots of the fourth Chebyshev polynomial, alternately.
PROBES = np.sqrt(2 + np.sqrt([4, 2, 0, 2, 4]) * [1, 1, 0, -1, -1]) / 2
PROBES = np.concatenate([-PROBES[:-1], PROBES[::-1]])
NODES = slice(1, None, 2)
# The roots of the Chebyshev polynomials of degrees 3 to 0.
ROOTS = [[-math.sqrt(0.75), 0.0, math.sqrt(0.75)], [-math.sqrt(0.5), math.sqrt(0.5)], [0.0], []]


def to_single(values: Array) -> Array:
    return values.astype(np.float32).astype(np.float64)


def times_linear(coefficients: Array, root: Array) -> Array:
    """Cubics of lower degree, one in each column, times `d - root`."""
    return np.roll(coefficients, 1, axis=0) - coefficients * root


def interpolate(nodes: Array, values: Array) -> Array:
    """The cubic through each column's four points, by Newton's divided differences."""
    differences = values.copy()
    for order in range(1, 4):
        steps = nodes[order:] - nodes[:-order]
        differences[order:] = np.diff(differences[order - 1 :], axis=0) / steps
    total = np.zeros_like(values)
    for order in reversed(range(4)):
        total = times_linear(total, nodes[order])
        total[0] += differences[order]
    return total


def round_in_turn(cubics: Array, middle: Array, radius: Array) -> Array:
    """Rounds each coefficient by adding the least polynomial that leaves the lower ones alone."""
    for power, roots in enumerate(ROOTS):
        change = np.zeros_like(cubics)
        change[power] = 1
        for root in roots:
            change = times_linear(change, middle + radius * root)
        rounded = to_single(cubics[power])
        cubics = cubics + change * ((rounded - cubics[power]) / change[power])
        cubics[power] = rounded
    return cubics


@dataclass
class Table:
    """`f` for keys `x + offset` from `start` to `end`, with `2^bits` pieces in a binade.

    With `factor`, the cubics are to be multiplied by that, and so fit the quotient.
    """

    name: str
    formula: str
    f: Callable[[arb], arb]
    start: float
    end: float
    bits: int = 5
    offset: float = 0.0
    factor: Callable[[arb], arb] | None = None
    # What the shortcut loses, in ULP, before it reads the table.
    lost: float = 0.0

    def edges(self) -> Array:
        first, last = np.array([self.start, self.end], np.float32).view(np.int32)
        words = np.arange(first, last + 1, 1 << (23 - self.bits), dtype=np.int32)
        return words.view(np.float32).astype(np.float64)

    def target(self, x: float, inward: float) -> float:
        """The function to fit, just inside a piece, clear of a factor's root or jump."""
        at = arb(x) + arb(inward) / 2**70
        value = self.f(at) / self.factor(at) if self.factor else self.f(at)
        if value.rel_accuracy_bits() < 60:
            raise ArithmeticError(f"{self.name} is not known well enough at {x}")
        return float(value)

    def fit(self) -> tuple[Array, Array]:
        """The cubics, in columns, and a bound on each one's error before the last rounding."""
        edges = self.edges()
        origin = to_single(edges[:-1] * (1 - 0.25 / 2**self.bits) - self.offset)
        centre, radius = (edges[1:] + edges[:-1]) / 2 - self.offset, np.diff(edges) / 2
        x = centre + radius * PROBES[:, None]
        with ctx.workprec(256):
            values = np.frompyfunc(self.target, 2, 1)(x, centre - x).astype(np.float64)
        distance = x - origin
        cubics = round_in_turn(interpolate(distance[NODES], values[NODES]), centre - origin, radius)
        fitted = polynomial.polyval(distance, cubics, tensor=False)
        # The slope is rounded, and a product once or twice. Near 0 the distance is rounded too.
        roundings = (2.1 if self.factor else 1.1) + (np.abs(centre) < 8 * radius)
        error = np.abs(fitted - values) * 2**24 + np.abs(fitted - cubics[0]) * roundings
        return cubics, (error / np.abs(values)).max(axis=0) + self.lost

    def item(self) -> str:
        cubics, errors = self.fit()
        kept = errors <= ALLOWED
        rows = [row if keep else [math.nan] * 4 for row, keep in zip(cubics.T, kept)]
        about = (
            f"`{self.formula}` on `[{self.start - self.offset:g}, {self.end - self.offset:g})`,"
            f" within {0.5 + errors[kept].max():.2f} ULP."
            f" Pieces: {len(rows)}, of which {np.sum(~kept)} decline."
        )
        return rust.cubics(
            self.name, about, (self.offset, self.start, self.bits), [*rows, [math.nan] * 4]
        )


def items_of(*tables: Table) -> Iterator[str]:
    return (table.item() for table in tables)
