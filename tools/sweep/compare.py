"""The worst error over a run: screened against the cheap reference, then judged by Arb."""

import math
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..reference.inputs import Array
from . import ieee
from .fits import Piece
from .runs import CHUNK, Run
from .truth import Truth
from .waves import pieces

Function = Callable[[NDArray[np.float32]], NDArray[Any]]

# The cheap reference may miss Arb by this much, in ULP, wherever the two are compared.
SLACK = 2.0**-10
# A value at a power of two may in truth be just below it, where the unit is smaller.
BELOW = 1 - 2.0**-32
# In a chunk. As a rule one is enough.
MOST_JUDGED = 500
EXPONENT = np.uint64(0x7FF << 52)
INFO = np.finfo(np.float32)
TINY, LARGEST, EPS = float(INFO.tiny), float(INFO.max), float(INFO.eps)


class Worst(NamedTuple):
    error: float
    at: float

    def to_beat(self) -> float:
        """An input that seems further off goes to Arb. `BELOW` doubles errors of up to 2^-9."""
        return max(self.error + 2.0**-13, 2.0**-7)


def distance(got: NDArray[Any], values: Array, least_unit: Any) -> Array:
    """In units of the value's binade."""
    binade = values * BELOW
    np.bitwise_and(binade.view(np.uint64), EXPONENT, out=binade.view(np.uint64))
    if np.ndim(least_unit) or binade.min() < least_unit:
        floor = (np.asarray(least_unit).view(np.uint64) & EXPONENT).view(np.float64)
        np.maximum(binade, floor, out=binade)
    found = got.astype(np.float64)
    found -= values
    found /= binade
    return np.abs(found, out=found)


def screen(got: NDArray[np.float32], values: Array, least_unit: Any) -> Array:
    """As `distance`, with the contract's rules for what is zero or not finite."""
    found = distance(got, values, least_unit)
    if not found.max() < np.inf:
        overflows = np.isinf(got) & (abs(values) > LARGEST) & ((got > 0) == (values > 0))
        found[np.isnan(found)] = np.inf
        found[overflows | (np.isnan(got) & np.isnan(values))] = 0
    if (zero := got == 0).any():
        found[zero & (np.signbit(got) != np.signbit(values)) & (least_unit == TINY)] = np.inf
    return found


def audit(truth: Truth, x: float, value: Array, least_unit: float) -> None:
    """Holds the cheap reference to Arb, at an input that had no part in making it."""
    true = np.array([truth.value(x)])
    beyond = abs(true[0]) > 2 * LARGEST and value[0] / true[0] > 0.5
    same = beyond or np.array_equal(value, true, equal_nan=True)
    if not (same or distance(value, true, least_unit)[0] <= SLACK * EPS):
        raise ArithmeticError(f"the reference of {truth.name}({x!r}) is {value[0]}, not {true[0]}")


def improve(
    truth: Truth, chunk: Run, got: NDArray[np.float32], found: Array, worst: Worst
) -> Worst:
    """Has Arb judge the chunk's inputs, worst first, until none can beat the record."""
    for _ in range(MOST_JUDGED):
        if found[k := int(found.argmax())] <= worst.to_beat() * EPS:
            return worst
        x = chunk.at(k)
        error = truth.error(x, float(got[k]))
        if error > found[k] / EPS * (1 + SLACK) + SLACK:
            raise ArithmeticError(f"the screen missed an error of {error} in {truth.name}({x!r})")
        worst, found[k] = max(worst, Worst(error, x)), 0
        if error > 1:  # The bound is broken, so the rest need not be told apart.
            return worst
    raise ArithmeticError(f"the screen cannot rank the errors of {truth.name} near {x!r}")


def clearly_within(got: NDArray[np.float32], values: Array, error: float) -> bool:
    """A test at a third of the cost of `screen`, which most chunks pass."""
    low, high = float(values.min()), float(values.max())
    least = max(low, -high)
    # So far from zero no result is zero, which would need its sign checked.
    if not 4 * TINY * EPS < least < math.inf or error > 1:
        return False
    allowed = error * EPS * max(TINY, 2.0 ** (math.frexp(least * BELOW)[1] - 1))
    missed = got.astype(np.float64)
    missed -= values
    return bool(missed.max() <= allowed and missed.min() >= -allowed)


def sweep_piece(truth: Truth, f: Function, piece: Piece, worst: Worst) -> Worst:
    run = piece.run
    least_unit: Any = max(TINY, min(truth.least_unit(run.at(k)) for k in (0, run.count - 1)))
    audited = run.start + random.Random(run.start).randrange(run.count)
    judged = None
    for chunk in run.split(CHUNK):
        got, values = f(chunk.floats()), piece.values(chunk)
        if got.dtype != np.float32:
            raise TypeError(f"{truth.name} of float32 is {got.dtype}")
        if piece.least_unit:
            least_unit = piece.least_unit(chunk)
        if 0 <= (k := audited - chunk.start) < chunk.count:
            value, unit = (np.broadcast_to(v, got.shape)[k : k + 1] for v in (values, least_unit))
            audit(truth, chunk.at(k), value, unit[0])
        if len(values) == 1:
            # One true value, and as a rule one result, which needs judging only once.
            bits = got.view(np.uint32)
            if not (np.isnan(got) if math.isnan(values[0]) else bits == bits[0]).all():
                values = np.repeat(values, len(got))
            elif judged == bits[0]:
                continue
            else:
                got, judged = got[:1], bits[0]
        if not clearly_within(got, values, worst.to_beat()):
            worst = improve(truth, chunk, got, screen(got, values, least_unit), worst)
    return worst


@np.errstate(all="ignore")
def sweep(name: str, f: Function, run: Run) -> Worst:
    """The worst error of `f`, as the function `name`, over every float of the run."""
    if name in ieee.DEFINITIONS:
        for chunk in run.split(CHUNK):
            x = chunk.floats()
            if (k := ieee.first_difference(name, x, f(x))) is not None:
                return Worst(math.inf, chunk.at(k))
        return Worst(0.0, run.at(0))
    # Each lone special value is at the start of a binade, where only the exact bits will do.
    truth, first = Truth(name), Run(run.start, 1)
    worst = Worst(truth.error(first.at(0), float(f(first.floats())[0])), first.at(0))
    for piece in pieces(truth, run):
        worst = sweep_piece(truth, f, piece, worst)
    return worst
