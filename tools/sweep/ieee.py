"""The exact functions, which must have the very bits that IEEE 754 defines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIGN, INFINITY = np.uint32(0x8000_0000), np.uint32(0x7F80_0000)


def of_bits(f: Callable[[NDArray[np.uint32]], Any]) -> Callable[[NDArray[np.float32]], Any]:
    return lambda x: f(x.view(np.uint32))


DEFINITIONS: dict[str, Callable[[NDArray[np.float32]], Any]] = {
    # These three are the processor's own single-precision instructions.
    "square": lambda x: x * x,
    "reciprocal": lambda x: 1 / x,
    "rint": np.rint,
    "conj": lambda x: x,
    "isposinf": of_bits(lambda bits: bits == INFINITY),
    "isneginf": of_bits(lambda bits: bits == SIGN | INFINITY),
    "isinf": of_bits(lambda bits: bits & ~SIGN == INFINITY),
    "isnan": of_bits(lambda bits: bits & ~SIGN > INFINITY),
    "isfinite": of_bits(lambda bits: bits & ~SIGN < INFINITY),
    "isnegzero": of_bits(lambda bits: bits == SIGN),
}


def first_difference(name: str, x: NDArray[np.float32], got: NDArray[Any]) -> int | None:
    """Any NaN counts as equal to any other."""
    wanted = DEFINITIONS[name](x)
    if got.dtype != wanted.dtype:
        return 0
    bits = f"u{got.itemsize}"
    differs = got.view(bits) != wanted.view(bits)
    if differs.any():
        differs &= ~(np.isnan(got) & np.isnan(wanted))
    return int(differs.argmax()) if differs.any() else None
