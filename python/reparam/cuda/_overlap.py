"""Whether arrays on a device share memory."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from .._arguments import overlaps_itself
from .._core import CudaTensor


def _span(x: CudaTensor) -> tuple[int, int]:
    reaches = [(extent - 1) * stride for extent, stride in zip(x.shape, x.strides)]
    low = x.address + sum(reach for reach in reaches if reach < 0)
    return low, low + sum(map(abs, reaches)) + x.itemsize


def _outline(x: CudaTensor) -> Any:
    """Lets NumPy reason about the addresses. It reads no element, and nothing else may."""
    layout = {"shape": x.shape, "strides": tuple(x.strides), "typestr": f"|V{x.itemsize}"}
    return SimpleNamespace(__array_interface__=layout | {"data": (x.address, True), "version": 3})


def overlap(a: CudaTensor, b: CudaTensor) -> bool:
    if 0 in a.shape or 0 in b.shape:
        return False
    (a_low, a_end), (b_low, b_end) = _span(a), _span(b)
    return a_low < b_end and b_low < a_end and np.shares_memory(_outline(a), _outline(b))


def coincide(a: CudaTensor, b: CudaTensor) -> bool:
    """Whether each element of one is that of the other, so that a kernel may work in place."""
    return (a.address, a.shape, a.strides, a.dtype) == (b.address, b.shape, b.strides, b.dtype)


def repeats(x: CudaTensor) -> bool:
    """Whether two of its elements share memory."""
    return 0 not in x.shape and overlaps_itself(np.asarray(_outline(x)))
