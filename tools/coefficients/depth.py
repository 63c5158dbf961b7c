"""How deep the continued fraction of the incomplete functions must go."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from . import rust
from .uniform import LEAST_SIZE

Array = NDArray[np.float64]

SERIES_END = 1.25
# Past this, a larger `lead` or `c` is taken to be this.
LARGEST = 4096.0
# The derivatives converge a little later than the value, hence the spare bits.
TOLERANCES = {"DOUBLE": 2.0**-55, "SINGLE": 2.0**-33}
# The outline of the bound is a ratio of two polynomials. A row is for one of 1, d, c, d^2, d c and
# c^2, where d = lead - 1, and a column for one of y^2, x y and x^2. The weights come from a linear
# programme, but any would do, since `items` scales the outline until it covers the need.
NUMERATOR: list[list[float]] = [
    [677, 1780, 2680],
    [147, 3220, 716],
    [947, 0, 0],
    [2.66, 23.7, 17.9],
    [0, 48.5, 87.2],
    [15.4, 49.9, 33.6],
]
DENOMINATOR: list[list[float]] = [
    [70.9, 11.4, 0],
    [18.9, 100, 25.2],
    [27.1, 54.8, 25.7],
    [0.46, 7.22, 4.52],
    [0.895, 1.91, 5.83],
    [0, 0, 0],
]


def arguments(count: int) -> tuple[Array, Array, Array]:
    """`lead`, `c` and `x` over the fraction's region, a third of them on its slow edge."""
    evenly = (np.arange(count)[:, None] * np.sqrt([2, 3, 5, 7, 11]) % 1).T
    low, high = np.where(evenly[3:] < 0.5, 0.1, 1e-4), np.where(evenly[3:] < 0.75, 100, 1e9)
    a, b = low * (high / low) ** evenly[:2]
    size = a * b / (a + b)
    distance = np.where(size >= LEAST_SIZE, size / 2, 0)
    odds = (a - distance) / (b + distance)
    odds = np.where(b < 1, np.minimum(odds, (a + 2.5) / SERIES_END - 1), odds)
    odds *= np.exp(-np.where(evenly[2] < 1 / 3, 0, 20 * 1e-6 ** (1 - evenly[2])))
    x, y = odds / (1 + odds), 1 / (1 + odds)
    kept = (a >= 1) | (x * (b + 2.5) > SERIES_END)
    return (a * y - b * x + 1)[kept], (b * x)[kept], x[kept]


def need(lead: Array, c: Array, x: Array, tolerance: float) -> Array:
    """The last level that still moves the fraction, by its forward recurrence.

    A numerator that happens to vanish ends the value but not its derivative, so none may.
    """
    ratio = lead + 1 + x
    change, depth = np.maximum(abs(c - x), x) / (ratio * lead), np.ones_like(x)
    for n in range(2, 160):
        numerator = n * (c - n * x)
        before, ratio = ratio, lead + n * (1 + x) + numerator / ratio
        fall = np.maximum(abs(numerator), 0.7 * n * x) / (before * ratio)
        change = np.maximum(change * fall, tolerance * 1e-9)
        depth[change > tolerance * (1 - np.minimum(fall, 0.97))] = n
    return depth


def monomials(lead: Array, c: Array, x: Array) -> Array:
    d, c, y = np.minimum(lead - 1, LARGEST), np.minimum(c, LARGEST), 1 - x
    return np.array([u * v for u in (1, d, c, d * d, d * c, c * c) for v in (y * y, x * y, x * x)])


def items() -> Iterator[str]:
    points = arguments(400_000)
    terms = monomials(*points)
    outline = (np.ravel(NUMERATOR) @ terms) / (np.ravel(DENOMINATOR) @ terms)
    yield rust.constant("SERIES_END", "Where the series ends, in `(b + 5/2) x`.", SERIES_END)
    yield rust.constant("LARGEST", "The limit on `lead - 1` and `c` in the bound.", LARGEST)
    layout = "for `1, d, c, d^2, d c, c^2` in turn, the weights of `y^2, x y, x^2`."
    yield rust.array("NUMERATOR", f"The bound's numerator: {layout}", np.ravel(NUMERATOR).tolist())
    yield rust.array("DENOMINATOR", "Its denominator, likewise.", np.ravel(DENOMINATOR).tolist())
    for suffix, tolerance in TOLERANCES.items():
        depth = need(*points, tolerance)
        scale = math.ceil(64 * np.max(depth / outline)) / 64
        about = (
            f"The factor at which the bound reaches 2^{math.log2(tolerance):.0f} on a dense grid."
        )
        yield rust.constant(f"SCALE_{suffix}", about, scale)
        yield rust.count(f"DEEPEST_{suffix}", "The most levels needed there.", int(depth.max()))
