"""What we need of each array library: its stream, its allocator and its exports."""

import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ._array import LEGACY_STREAM, DeviceArray


@dataclass(frozen=True)
class Library:
    """Our own arrays, and the defaults for the others."""

    module: Any = None

    # Whether the library reuses an array's memory only after the work queued on `stream`.
    frees_in_order = True

    def current_device(self) -> int:
        return 0

    def on(self, device: int) -> AbstractContextManager[Any]:
        """Makes a device the library's current one, which the methods below assume."""
        return nullcontext()

    def stream(self) -> int:
        """The current stream, as DLPack numbers it."""
        return LEGACY_STREAM

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> Any:
        return DeviceArray(shape, dtype, device)

    def adopt(self, array: Any) -> Any:
        """What the caller gets for an array from `empty`."""
        return array

    def for_reading(self, array: Any) -> Any:
        return array

    def for_writing(self, array: Any) -> Any:
        return array


class Torch(Library):
    def current_device(self) -> int:
        return self.module.cuda.current_device()

    def on(self, device: int) -> AbstractContextManager[Any]:
        return self.module.cuda.device(device)

    def stream(self) -> int:
        return self.module.cuda.current_stream().cuda_stream or LEGACY_STREAM

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> Any:
        return self.module.empty(shape, dtype=getattr(self.module, dtype), device=f"cuda:{device}")

    def for_reading(self, array: Any) -> Any:
        # A lazy sign is not in the memory that DLPack describes.
        return array.resolve_conj().resolve_neg()

    def for_writing(self, array: Any) -> Any:
        if array.is_neg():
            raise ValueError("out is a lazily negated view: use out.resolve_neg()")
        # Lets autograd notice that a tensor which it has saved is overwritten.
        if not array.is_inference():
            self.module.autograd.graph.increment_version(array)
        return array


class CuPy(Library):
    def current_device(self) -> int:
        return self.module.cuda.runtime.getDevice()

    def on(self, device: int) -> AbstractContextManager[Any]:
        return self.module.cuda.Device(device)

    def stream(self) -> int:
        return self.module.cuda.get_current_stream().ptr or LEGACY_STREAM

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> Any:
        return self.module.empty(shape, dtype)


class Other(Library):
    """A library whose streams we cannot see. We allocate, and it takes the result by DLPack."""

    frees_in_order = False

    def adopt(self, array: Any) -> Any:
        return self.module.from_dlpack(array) if hasattr(self.module, "from_dlpack") else array

    def for_writing(self, array: Any) -> Any:
        if getattr(self.module, "__name__", "").partition(".")[0] == "jax":
            raise TypeError("out cannot be a JAX array, which is immutable")
        return array


_KNOWN = {"torch": (Torch, "Tensor"), "cupy": (CuPy, "ndarray")}


def library_of(array: Any) -> Library:
    if isinstance(array, DeviceArray):
        return Library()
    for name, (kind, array_type) in _KNOWN.items():
        if (module := sys.modules.get(name)) and isinstance(array, getattr(module, array_type)):
            return kind(module)
    if hasattr(array, "__array_namespace__"):
        return Other(array.__array_namespace__())
    return Other(sys.modules.get(type(array).__module__.partition(".")[0]))


def library_named(name: str | None) -> Library:
    if name is None:
        return Library()
    module = import_module(name)
    if name in _KNOWN:
        return _KNOWN[name][0](module)
    if not hasattr(module, "from_dlpack"):
        raise ValueError(f"library must name a module with from_dlpack, and {name!r} has none")
    return Other(module)
