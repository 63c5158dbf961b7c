"""Polynomials in two variables that share one triangular shape."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from mpmath import mpf

from . import fit, rust

GRID = 24
Interval = tuple[mpf, mpf]


@dataclass
class Patch:
    """The Chebyshev series of `f(u, s)` on a rectangle, indexed [order in u][order in s]."""

    u: Interval
    s: Interval
    series: list[list[mpf]]
    least: mpf

    @classmethod
    def of(cls, f: Callable[[mpf, mpf], mpf], u: Interval, s: Interval) -> "Patch":
        values = [[f(p, q) for q in fit.probes(*s, GRID)] for p in fit.probes(*u, GRID)]
        columns = zip(*map(fit.chebyshev_series, values))
        series = [list(row) for row in zip(*map(fit.chebyshev_series, columns))]
        return cls(u, s, series, min(abs(value) for row in values for value in row))

    def length(self, order: int, tolerance: float) -> int:
        row = self.series[order]
        return max((k + 1 for k in range(GRID) if abs(row[k]) > tolerance * self.least), default=0)

    def error(self, shape: Sequence[int]) -> mpf:
        """A bound on the relative error of dropping the terms outside the shape."""
        kept = [*shape, *[0] * GRID]
        return sum(abs(c) for row, n in zip(self.series, kept) for c in row[n:]) / self.least

    def coefficients(self, shape: Sequence[int]) -> list[mpf]:
        """For each power of u in turn, its polynomial in s."""
        rows = [fit.powers(row[:n], *self.s) for row, n in zip(self.series, shape)]
        columns = [
            fit.powers([row[k] for row in rows if k < len(row)], *self.u) for k in range(shape[0])
        ]
        return [columns[k][order] for order, n in enumerate(shape) for k in range(n)]


def tables(
    name: str, about: str, patches: Sequence[Patch], tolerances: dict[str, float]
) -> Iterator[str]:
    """For each precision, the shape that keeps every term above the tolerance, and the rows."""
    for suffix, tolerance in tolerances.items():
        needs = [max(patch.length(order, tolerance) for patch in patches) for order in range(GRID)]
        shape = [n for order in range(GRID) if (n := max(needs[order:]))]
        if max(len(shape), shape[0]) > GRID - 2:
            raise ArithmeticError(f"{name}_{suffix} does not converge on the grid")
        error = fit.bits(max(patch.error(shape) for patch in patches))
        yield rust.counts(f"{name}_SHAPE_{suffix}", "Terms in `s` for each power of `u`.", shape)
        rows = [patch.coefficients(shape) for patch in patches]
        yield rust.table(f"{name}_{suffix}", f"{about} Relative error at most {error}.", rows)
