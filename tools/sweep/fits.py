"""A function over a run of floats, as polynomials through values from Arb."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebpts2, chebval, chebvander
from numpy.typing import NDArray

from ..reference.inputs import Array
from .runs import ROW, Run

# A fit must meet Arb this closely between its nodes: 2^-12 ULP.
TOLERANCE = 2.0**-36
DEGREE, ROW_DEGREE = 15, 5
# Arb gives each value of a run this short.
SHORT = 32
# A row is so small a part of a run this long that `ROW_DEGREE` loses nothing more.
LONG = 64 * ROW


@dataclass(frozen=True)
class Piece:
    run: Run
    # The values on a chunk of the run. A single value stands for all.
    values: Callable[[Run], Array]
    # The least magnitude whose ULP is the unit of error, on a chunk, where it varies.
    least_unit: Callable[[Run], Array] | None = None


def position(index: Array, count: int) -> Array:
    return index * (2 / (count - 1)) - 1


@cache
def nodes(count: int) -> tuple[list[int], NDArray[Any], NDArray[Any]]:
    """Floats near Chebyshev's points, ends included. Every other one is a node, the rest checks.

    The matrices take values at the nodes to coefficients, and those to values at the checks.
    """
    indices = np.round((chebpts2(2 * DEGREE + 1) + 1) / 2 * (count - 1))
    basis = chebvander(position(indices, count), DEGREE)
    return indices.astype(int).tolist(), np.linalg.inv(basis[::2]), basis[1::2]


@cache
def row_basis() -> tuple[Array, Array]:
    """A few places in a row, and the matrix that interpolates the whole row from them."""
    places = chebpts1(ROW_DEGREE + 1)
    whole = chebvander(position(np.arange(float(ROW)), ROW), ROW_DEGREE)
    matrix = whole @ np.linalg.inv(chebvander(places, ROW_DEGREE))
    return (places + 1) / 2 * (ROW - 1), np.ascontiguousarray(matrix.T)


def polynomial(run: Run, coefficients: Array) -> Piece:
    if run.count < LONG:
        return listed(run, chebval(position(np.arange(run.count + 0.0), run.count), coefficients))
    places, matrix = row_basis()
    indices = np.arange(0, run.count, ROW)[:, None] + places
    rows = chebval(position(indices, run.count), coefficients)

    def values(chunk: Run) -> Array:
        first = (chunk.start - run.start) // ROW
        return (rows[first : first + chunk.count // ROW] @ matrix).ravel()

    return Piece(run, values)


def listed(run: Run, values: NDArray[Any]) -> Piece:
    return Piece(run, lambda chunk: values[chunk.start - run.start :][: chunk.count])


def fit(f: Callable[[float], float], run: Run) -> Iterator[Piece]:
    """Halves the run until a constant or a polynomial meets `f` at every check."""
    f = cache(f)
    pending = [run]
    while pending:
        run = pending.pop()
        if run.count <= SHORT:
            yield listed(run, np.array([f(run.at(k)) for k in range(run.count)]))
        elif piece := single_fit(f, run):
            yield piece
        else:
            pending += reversed(list(run.split(run.count // 2)))


def single_fit(f: Callable[[float], float], run: Run) -> Piece | None:
    indices, solve, check = nodes(run.count)
    values = np.array([f(run.at(k)) for k in indices])
    if (values.view(np.uint64) == values.view(np.uint64)[0]).all():
        return Piece(run, lambda _: values[:1])
    # No piece holds a root, where a relative error would have no bound, or a special value.
    if not np.isfinite(values).all() or values.min() <= 0 <= values.max():
        return None
    coefficients = solve @ values[::2]
    missed = abs(check @ coefficients - values[1::2]).max()
    return polynomial(run, coefficients) if missed <= TOLERANCE * abs(values).min() else None
