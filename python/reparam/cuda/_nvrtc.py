"""Where NVIDIA's wheels put NVRTC."""

from importlib.util import find_spec
from pathlib import Path

# CUDA 13 and then 12, on Linux and on Windows.
_FOLDERS = ("cu13/lib", "cu13/bin/x86_64", "cuda_nvrtc/lib", "cuda_nvrtc/bin")


def wheel_folders() -> list[Path]:
    spec = find_spec("nvidia")
    roots = (spec and spec.submodule_search_locations) or []
    return [path for folder in _FOLDERS for root in roots if (path := Path(root, folder)).is_dir()]
