import os
from importlib import import_module
from importlib.util import find_spec

import pytest

# Two devices, for shard_map. Compiling takes most of these tests' time.
os.environ.setdefault("JAX_PLATFORMS", "cpu")
os.environ.setdefault("JAX_NUM_CPU_DEVICES", "2")
os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")


@pytest.fixture(scope="session")
def pyro():
    """Pyro 1.9.2 imports `torch.jit.script`, which PyTorch 2.16 lacks."""
    torch = pytest.importorskip("torch")
    if find_spec("pyro") is None:
        pytest.skip("Pyro is not installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.jit, "script", lambda function: function, raising=False)
        return import_module("pyro")


@pytest.fixture
def x64():
    with import_module("jax").enable_x64(True):
        yield
