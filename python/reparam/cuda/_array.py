"""Device memory for callers with no array library."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._arguments import Shape, extents
from ._dtypes import name_of

# DLPack's numbers.
CUDA, CUDA_MANAGED = 2, 13
LEGACY_STREAM, NO_STREAM = 1, -1


class DeviceArray:
    """An array on a GPU, in C order and not initialised. Work on it is on the default stream.

    It has no arithmetic. ``from_dlpack`` of any library takes it without a copy.
    """

    def __init__(self, shape: Shape, dtype: Any = None, device: int = 0) -> None:
        self.shape, self.dtype = extents("shape", shape), name_of(dtype)
        (self.device,) = extents("device", device)
        self._buffer = _core.CudaBuffer(self.device, self.shape, self.dtype)

    @classmethod
    def from_numpy(cls, values: ArrayLike, device: int = 0) -> Self:
        """A copy of an array on the host."""
        host = np.asarray(values)
        array = cls(host.shape, host.dtype, device)
        array._buffer.write(host.astype(array.dtype, copy=False).tobytes())
        return array

    def to_numpy(self) -> NDArray[Any]:
        """A copy on the host, once the work on this array is done."""
        return np.frombuffer(self._buffer.read(), self.dtype).reshape(self.shape)

    def __repr__(self) -> str:
        return f"DeviceArray({self.shape}, {self.dtype!r}, device={self.device})"

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a DeviceArray is exported only in place: see to_numpy()")
        if stream not in (None, LEGACY_STREAM, NO_STREAM):
            _core.CudaStream(self.device, LEGACY_STREAM).synchronize()
        return self._buffer.export()
