"""Where to look: fresh starts, and moves from a known input."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..accuracy import function
from ..reference import REFERENCES, exact
from ..reference.inputs import Inputs

Rows = NDArray[Any]


class Space:
    """A function's inputs as rows of real numbers; a complex argument is two of them."""

    def __init__(self, name: str, dtype: Any, rng: np.random.Generator) -> None:
        self.name, self.reference, self.rng = name, REFERENCES[name], rng
        self.dtype, self.info = np.dtype(dtype), np.finfo(dtype)
        self.type = np.result_type(dtype, 1j) if name.endswith("(complex)") else self.dtype
        self.bits = np.dtype(f"i{self.dtype.itemsize}")

    def arguments(self, rows: Rows) -> Rows:
        return np.ascontiguousarray(rows, self.dtype).view(self.type)

    def results(self, rows: Rows) -> NDArray[Any]:
        return function(self.name)(*self.arguments(rows).T)

    def admit(self, rows: Rows) -> Rows:
        """Rounded to the type, and without those outside the domain."""
        rows = rows.astype(self.dtype)
        for k in self.reference.whole:
            rows[:, k] = np.rint(rows[:, k])
        inside = self.reference.domain(*self.arguments(rows).T)
        return rows[np.isfinite(rows).all(axis=1) & inside]

    def listed(self, count: int) -> Rows:
        """The reference's own kinds of input: ordinary ones, seams, roots and poles."""
        inputs = Inputs(self.dtype, int(self.rng.integers(1 << 62)), count)
        return self.admit(exact.arguments(self.reference, inputs).view(self.dtype))

    def scattered(self, rows: Rows) -> Rows:
        """With about half of the arguments replaced by random bit patterns."""
        noise = np.frombuffer(self.rng.bytes(rows.nbytes), self.dtype).reshape(rows.shape)
        noise = np.where(self.rng.random(rows.shape) < 0.7, np.copysign(noise, rows), noise)
        return self.admit(np.where(self.rng.random(rows.shape) < 0.6, noise, rows))

    def shortened(self, rows: Rows) -> Rows:
        """Near numbers of a few bits, where tables and methods have their seams."""
        fraction, exponent = np.frexp(rows.astype(np.float64))
        scale = 2.0 ** self.rng.integers(1, 9, rows.shape)
        short = np.ldexp(np.round(fraction * scale) / scale, exponent)
        near = short * (1 + self.rng.normal(size=rows.shape) * self.scales(len(rows), -3))
        return self.admit(np.where(self.rng.random(rows.shape) < 0.6, near, rows))

    def scales(self, count: int, top: float) -> Rows:
        return 2.0 ** self.rng.uniform(-self.info.nmant, top, (count, 1))

    def crossings(self, rows: Rows) -> Rows:
        """Bisects along one argument to a root, or to a result just under a power of two."""
        axis = self.rng.integers(rows.shape[1], size=(len(rows), 1)) == np.arange(rows.shape[1])
        far = np.where(axis, rows * 2 ** self.rng.normal(0, 1.5, rows.shape), rows)
        near, far = rows, far.astype(self.dtype)
        first, last = self.results(near), self.results(far)
        power = np.ldexp(0.5, np.frexp(np.maximum(abs(first), abs(last)))[1])
        level = power * (1 - 2 ** self.rng.uniform(-24, -3, len(rows)))
        root = first.real * last.real < 0

        def side(results: NDArray[Any]) -> NDArray[np.bool_]:
            return np.where(root, results.real > 0, abs(results) > level)

        for _ in range(self.info.nmant):
            middle = near + (far - near) / 2
            onward = (side(self.results(middle)) == side(first))[:, None]
            near, far = np.where(onward, middle, near), np.where(onward, far, middle)
        return self.admit(near[side(first) != side(last)])

    def starts(self, count: int) -> Rows:
        rows = self.listed(count)
        kinds = [rows[count:], self.scattered(rows), self.shortened(rows), self.crossings(rows)]
        return np.concatenate([self.rng.permutation(kind)[: count // 4] for kind in kinds])

    def moves(self, rows: Rows) -> Rows:
        """Scales some of each row's arguments, apart or together, by anything from an ULP up."""
        count, rng = len(rows), self.rng
        kind = rng.random((count, 1))
        coarse = 2.0 ** rng.uniform(-7, np.where(kind < 0.15, 8, 1), (count, 1))
        size = np.where(kind < 0.7, coarse, self.scales(count, -4))
        together = rng.random((count, 1)) < 0.25
        steps = np.where(together, rng.normal(size=(count, 1)), rng.normal(size=rows.shape))
        moving = rng.random(rows.shape)
        moving = (moving < 0.5) | (moving == moving.min(axis=1, keepdims=True))
        return self.admit(rows * np.exp2(size * steps * moving))

    def line(self, row: Rows, reach: float, count: int) -> Rows:
        """Evenly spaced inputs from `row`, within a relative `reach`, or an ULP apart."""
        longest = max(1.0, reach * 2.0**self.info.nmant / count)
        steps = np.ceil(self.rng.uniform(0.3, 1, len(row)) * longest).astype(self.bits)
        steps *= self.rng.choice([-1, 1], len(row)).astype(self.bits)
        steps[list(self.reference.whole)] = 0
        return (row.view(self.bits) + np.arange(count, dtype=self.bits)[:, None] * steps).view(
            self.dtype
        )
