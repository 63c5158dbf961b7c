"""Runs a measurement in a fresh process, since the peers size their thread pools on import."""

import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Any


def run(function: str, cores: int | None, *arguments: Any) -> Any:
    """Calls `module.name` of this package, on so many cores or on all."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, function, cores, *arguments).result()


def _run(function: str, cores: int | None, *arguments: Any) -> Any:
    if cores:
        available = sorted(os.sched_getaffinity(0))
        if len(available) < cores:
            raise RuntimeError(f"{function} needs {cores} cores")
        os.sched_setaffinity(0, available[-cores:])  # XLA has no other setting for its threads.
        for library in ("REPARAM", "OMP", "MKL"):
            os.environ[f"{library}_NUM_THREADS"] = str(cores)
    # MKL shares PyTorch's OpenMP, so that two pools do not compete.
    os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1", MKL_THREADING_LAYER="GNU")
    module, name = function.split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(*arguments)
