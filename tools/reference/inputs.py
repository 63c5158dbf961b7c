"""Seeded test inputs."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def binade_edges(first: int, last: int) -> Array:
    """Each eighth of a binade from 2^first to 2^last: the seams of a piecewise table."""
    eighths = np.arange(8 * first, 8 * last + 1)
    return 2.0 ** (eighths // 8) * (1 + eighths % 8 / 8)


class Inputs:
    """Makes arrays of `count` inputs, as doubles within the range of `dtype`."""

    def __init__(self, dtype: Any, seed: int, count: int) -> None:
        self.dtype, self.count, self.rng = np.dtype(dtype), count, np.random.default_rng(seed)
        info = np.finfo(dtype)
        self.least, self.tiny = float(info.smallest_subnormal), float(info.tiny)
        self.huge, self.eps = float(info.max), float(info.eps)
        self.log_huge = float(np.log(self.huge))

    def even(self, low: float, high: float) -> Array:
        return self.rng.uniform(low, high, self.count)

    def spread(self, low: float | None = None, high: float | None = None) -> Array:
        """Even in the logarithm; by default over all positive numbers."""
        return np.exp(self.even(np.log(low or self.least), np.log(high or self.huge)))

    def signed(self, values: Array) -> Array:
        return values * self.rng.choice([-1.0, 1.0], len(values))

    def among(self, values: Iterable[float]) -> Array:
        return self.rng.choice(np.array(list(values), float), self.count)

    def close_to(self, points: Iterable[float]) -> Array:
        """From a tenth down to one ULP away from the points."""
        return self.among(points) * (1 + self.signed(self.spread(self.eps, 0.1)))

    def seams(self, points: Iterable[float]) -> Array:
        """The points, and the two numbers on each side of each."""
        centre = np.array(list(points), float).astype(self.dtype)
        below, above = np.nextafter(centre, -np.inf), np.nextafter(centre, np.inf)
        beyond = [np.nextafter(below, -np.inf), np.nextafter(above, np.inf)]
        return np.concatenate([centre, below, above, *beyond]).astype(np.float64)

    def mix(self, *choices: Array) -> Array:
        """`count` values, each from one of the choices."""
        return np.choose(self.rng.integers(len(choices), size=self.count), choices)
