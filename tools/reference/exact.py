"""True values from Arb, and errors against them in ULP."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import acb, arb, ctx
from numpy.typing import NDArray

from .inputs import Inputs

CERTAIN_BITS = 70


@dataclass(frozen=True)
class Reference:
    """How to test one function."""

    # Groups of inputs: each an array, or a tuple with an array for each argument.
    inputs: Callable[[Inputs], Sequence[Any]]
    # The true value. It raises ArithmeticError, or is not finite, at a pole.
    value: Callable[..., Any]
    # Where the problem itself cancels: the least magnitude whose ULP is the unit of error.
    unit: Callable[..., Any] = lambda *_: 0
    # A slow reference is asked for this share of the usual number of inputs.
    share: float = 1.0
    # Which inputs, given as an array for each argument, are in the domain and in reach of `value`.
    domain: Callable[..., Any] = lambda *_: True
    # The positions of the arguments that are whole numbers.
    whole: tuple[int, ...] = ()


def between(low: float, high: float) -> Callable[..., Any]:
    return lambda x: (low <= x) & (x <= high)


def positive(*columns: Any) -> Any:
    return np.min(columns, axis=0) > 0


def ends_in_fraction(*columns: Any) -> Any:
    return positive(*columns) & (columns[-1] < 1)


def arguments(reference: Reference, inputs: Inputs) -> NDArray[Any]:
    """One row for each input, rounded and shuffled, so that a vector's lanes mix the regions."""
    with np.errstate(all="ignore"):
        groups = [g if isinstance(g, tuple) else (g,) for g in reference.inputs(inputs)]
        rows = np.concatenate([np.column_stack(np.broadcast_arrays(*group)) for group in groups])
        rows = rows.astype(np.result_type(inputs.dtype, 1j if rows.dtype.kind == "c" else 1.0))
    return inputs.rng.permutation(rows[np.isfinite(rows).all(axis=1)])


def certain(f: Callable[..., Any], row: Sequence[Any]) -> Any:
    """`f` to 70 bits or more, or None at a pole."""
    for precision in (128, 256, 640, 1400, 3000):
        with ctx.workprec(precision):
            try:
                value = f(*(acb(x) if isinstance(x, complex) else arb(x) for x in row))
            except ArithmeticError:
                return None
            settled = value.rel_accuracy_bits() >= CERTAIN_BITS or abs(value) < arb(2) ** -1100
            if value.is_finite() and settled:
                return value
    return None


def ulps(got: complex, true: Any, unit: Any, dtype: Any) -> float:
    info = np.finfo(dtype)
    with ctx.workprec(128):
        size = abs(true).max(abs(arb(unit))).max(arb(float(info.tiny))).mid()
        if isinstance(got, complex) and cmath.isinf(got):
            return 0.0 if abs(true) > float(info.max) else math.inf
        if isinstance(got, float) and math.isinf(got):
            overflows = abs(true) > float(info.max) and (true > 0) == (got > 0)
            return 0.0 if overflows else math.inf
        mantissa, exponent = size.man_exp()
        step = arb(2) ** (int(exponent) + int(mantissa).bit_length() - 1 - info.nmant)
        error = float(abs((acb(got) if isinstance(got, complex) else arb(got)) - true) / step)
    return math.inf if math.isnan(error) else error


def least_unit(reference: Reference, row: Sequence[Any]) -> Any:
    with ctx.workprec(128):
        return reference.unit(*(acb(x) if isinstance(x, complex) else arb(x) for x in row))


def errors(reference: Reference, rows: NDArray[Any], got: NDArray[Any]) -> NDArray[np.float64]:
    """The error of each result in ULP; NaN where the reference has no value."""
    found = np.full(len(rows), np.nan)
    for k, (row, result) in enumerate(zip(rows.tolist(), got.tolist())):
        if (true := certain(reference.value, row)) is not None:
            found[k] = ulps(result, true, least_unit(reference, row), got.dtype)
    return found
