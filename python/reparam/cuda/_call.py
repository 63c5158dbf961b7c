"""One call's device, stream and arrays."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from typing import Any

import numpy as np

from .._arguments import count_parameter, real_parameter
from .._core import CudaStream, CudaTensor
from ._array import CUDA, CUDA_MANAGED, NO_STREAM
from ._libraries import Library, library_of
from ._overlap import coincide, overlap, repeats

Operand = CudaTensor | float


def device_of(value: Any) -> int | None:
    """The GPU that holds an array; ``None`` for anything else."""
    if not hasattr(value, "__dlpack_device__"):
        return None
    kind, device = value.__dlpack_device__()
    return int(device) if kind in (CUDA, CUDA_MANAGED) else None


def locate(named: Sequence[tuple[str, Any]]) -> tuple[Library, int] | None:
    """The library of the first array on a GPU, and the device of all of them."""
    found = [(name, x, device) for name, x in named if (device := device_of(x)) is not None]
    if not found:
        return None
    first, array, device = found[0]
    for name, _, other in found:
        if other != device:
            raise ValueError(
                f"{first} is on CUDA device {device}, but {name} is on {other}: move one of them"
            )
    return library_of(array), device


class Call:
    """Borrows arrays for kernels on the library's current stream."""

    def __init__(self, library: Library, device: int) -> None:
        self._library, self._device, self._handle = library, device, library.stream()
        self.stream = CudaStream(device, self._handle)
        self._borrowed: list[CudaTensor] = []
        self._must_wait = False

    def _borrow(self, name: str, array: Any, owner: Library) -> CudaTensor:
        in_order = owner == self._library and owner.frees_in_order
        # Another library makes our stream wait for its own. It cannot know when we have finished.
        self._must_wait |= not in_order
        stream = NO_STREAM if in_order else self._handle
        try:
            capsule = array.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:
            capsule = array.__dlpack__(stream=stream)
        self._borrowed.append(CudaTensor(name, capsule))
        return self._borrowed[-1]

    def read(self, name: str, value: Any, count: bool = False, real: bool = True) -> Operand:
        """An array on the device, or a number: an int if it is a `count`."""
        if device_of(value) is not None:
            owner = library_of(value)
            with owner.on(self._device):
                tensor = self._borrow(name, owner.for_reading(value), owner)
            if real and tensor.dtype.startswith("complex"):
                raise TypeError(f"{name} must be real, but has dtype {tensor.dtype}")
            if count and tensor.dtype != "int64":
                raise TypeError(f"{name} must be int64, but has dtype {tensor.dtype}")
            return tensor
        if np.ndim(value) > 0:
            raise TypeError(f"{name} is not on a GPU: move it there, or use the CPU's functions")
        return int(count_parameter(name, value)) if count else float(real_parameter(name, value))

    def write(self, array: Any) -> CudaTensor:
        """An array that the caller gave as ``out``."""
        if device_of(array) is None:
            raise TypeError(f"out must be an array on a GPU, not {type(array).__name__}")
        owner = library_of(array)
        with owner.on(self._device):
            tensor = self._borrow("out", owner.for_writing(array), owner)
        if not tensor.writable or repeats(tensor):
            raise ValueError("out must be writable, and not a broadcast view")
        return tensor

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, CudaTensor]:
        """A new array, to be passed to `result` once its kernel is queued."""
        array = self._library.empty(shape, dtype, self._device)
        return array, self._borrow("the result", array, self._library)

    def result(self, array: Any) -> Any:
        return self._library.adopt(array)

    def apart(self, operand: Operand, outputs: Sequence[CudaTensor]) -> Operand:
        """The operand, or a copy if the kernel might overwrite it before reading it."""
        if not isinstance(operand, CudaTensor) or not any(
            overlap(operand, out) and not coincide(operand, out) for out in outputs
        ):
            return operand
        wide = "complex128" if operand.dtype.startswith("complex") else "float64"
        _, copy = self.empty(operand.shape, "int64" if operand.dtype == "int64" else wide)
        self.stream.copy(operand, copy)
        return copy

    def finish(self) -> None:
        if self._must_wait:
            self.stream.synchronize()
        self._borrowed.clear()


@contextmanager
def call_on(library: Library, device: int) -> Iterator[Call]:
    with library.on(device):
        call = Call(library, device)
        try:
            yield call
        finally:
            call.finish()


def shape_of(operand: Operand) -> tuple[int, ...]:
    return operand.shape if isinstance(operand, CudaTensor) else ()


def check_outputs(outputs: Sequence[CudaTensor], shape: tuple[int, ...], dtype: str) -> None:
    for out in outputs:
        if out.dtype != dtype:
            raise TypeError(f"out has dtype {out.dtype}, but the result has {dtype}")
        if out.shape != shape:
            raise ValueError(f"out has shape {out.shape}, but the result has {shape}")
    if any(overlap(a, b) for a, b in combinations(outputs, 2)):
        raise ValueError("the arrays in out must not overlap")
