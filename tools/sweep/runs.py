"""Runs of consecutive floats."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

BINADE = 1 << 23
# A chunk's arrays stay in the cache. It is a matrix, with rows of `ROW` floats.
CHUNK, ROW = 1 << 15, 1 << 11
OFFSETS = np.arange(CHUNK, dtype=np.uint32)


@dataclass(frozen=True)
class Run:
    """`count` bit patterns from `start`, evenly spaced as numbers: an aligned part of a binade."""

    start: int
    count: int

    def __post_init__(self) -> None:
        if BINADE % self.count or self.start % self.count or not 0 <= self.start < 1 << 32:
            raise ValueError(f"{self} is not an aligned part of a binade")

    def at(self, index: int) -> float:
        return float(np.uint32(self.start + index).view(np.float32))

    def floats(self) -> NDArray[np.float32]:
        """The inputs of a run no longer than a chunk."""
        return (OFFSETS[: self.count] + np.uint32(self.start)).view(np.float32)

    def split(self, count: int) -> Iterator["Run"]:
        count = min(count, self.count)
        return (Run(start, count) for start in range(self.start, self.start + self.count, count))


BINADES = [Run(start, BINADE) for start in range(0, 1 << 32, BINADE)]
