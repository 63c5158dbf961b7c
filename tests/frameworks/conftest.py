import os
from importlib import import_module

import pytest

from . import pin

# Two devices, for shard_map. Compiling takes most of these tests' time.
os.environ.setdefault("JAX_PLATFORMS", "cpu")
os.environ.setdefault("JAX_NUM_CPU_DEVICES", "2")
os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")


@pytest.fixture(scope="session")
def pyro():
    pin.module("pyro")
    return import_module("pyro")


@pytest.fixture
def x64():
    with import_module("jax").enable_x64(True):
        yield
