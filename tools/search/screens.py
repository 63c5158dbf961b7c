"""Cheap guesses at which of many inputs has the worst error. Only Arb's verdict on it counts."""

from typing import Any

import numpy as np
from flint import ctx
from numpy.typing import NDArray

from ..accuracy import function
from ..reference import exact
from .proposals import Rows, Space

# Inputs on a line. It is odd, so that one is in the middle.
COUNT = 2049
# A parabola through three values is then off by about the cube of this, times their size.
MOST_CHANGE = 2.0**-22


def in_units(space: Space, missed: NDArray[Any], values: NDArray[Any], unit: float) -> NDArray[Any]:
    size = np.maximum(abs(values), max(unit, float(space.info.tiny)))
    return abs(missed) / np.ldexp(1.0, np.frexp(size)[1] - 1)


def least_unit(space: Space, row: Rows) -> float:
    try:
        return float(exact.least_unit(space.reference, space.arguments(row).tolist()))
    except ArithmeticError:
        return 0.0


def against_parabola(space: Space, row: Rows) -> Rows:
    """For doubles: the worst on a line so short that three values from Arb give all the others."""
    reach = 2.0 ** space.rng.uniform(-36, -22)
    first, last = space.results(space.line(row, reach, 2))
    change = 2 * abs(last - first) / max(abs(first), float(space.info.tiny))
    rows = space.admit(space.line(row, reach / max(1.0, change / MOST_CHANGE), COUNT))
    if len(rows) < COUNT or not np.isfinite(got := space.results(rows)).all():
        return row
    known = space.arguments(rows[[0, COUNT // 2, -1]]).tolist()
    true = [exact.certain(space.reference.value, point) for point in known]
    if any(value is None for value in true):
        return row
    with ctx.workprec(128):
        a, b, c = (type(got[0].item())(value - got[0].item()) for value in true)
    t = np.linspace(0, 1, COUNT)
    missed = (got - got[0]) - (a + t * (4 * b - 3 * a - c + t * (2 * (a + c) - 4 * b)))
    return rows[np.argmax(in_units(space, missed, got, least_unit(space, row)))]


def against_doubles(space: Space, rows: Rows, unit: float) -> Rows:
    """For singles: the input whose result is furthest from the library's own in doubles."""
    arguments = space.arguments(rows).astype(np.result_type(space.type, np.float64))
    got, close = space.results(rows), function(space.name)(*arguments.T)
    apart = in_units(space, got - close, close, unit)
    apart[np.isinf(got) & (got == close.astype(space.type))] = 0
    return rows[np.argmax(apart)]


def suspect_near(space: Space, row: Rows) -> Rows:
    if space.dtype == np.float64:
        return against_parabola(space, row)
    cloud = space.admit(space.line(row, 2.0 ** space.rng.uniform(-12, -1), COUNT))
    return against_doubles(space, cloud, least_unit(space, row)) if len(cloud) else row


def suspects_anywhere(space: Space, count: int) -> list[Rows]:
    """From a wide sample: results that are NaN, and for singles those far from the doubles'."""
    listed = space.listed(count)
    rows = np.concatenate([listed, space.scattered(listed), space.shortened(listed)])
    found = list(rows[np.isnan(space.results(rows))][:4])
    if space.dtype == np.float32:
        unit = min(least_unit(space, row) for row in listed[:3])
        found += [against_doubles(space, part, unit) for part in np.array_split(rows, 8)]
    return found
