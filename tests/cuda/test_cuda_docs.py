"""The manual's Python for GPUs, over the mock driver and the stand-in for PyTorch."""

import sys

import fake_arrays
import numpy as np
import pytest

from tests.manual import execute, python_blocks


@pytest.mark.parametrize("block", python_blocks(gpu=True), ids=str)
def test_python(block, driver, monkeypatch):
    def full(shape, value, device):
        return fake_arrays.Tensor(np.full(shape, value, np.float32))

    monkeypatch.setattr(fake_arrays.state, "driver", driver)
    monkeypatch.setattr(fake_arrays.torch, "full", full, raising=False)
    monkeypatch.setitem(sys.modules, "torch", fake_arrays.torch)
    tensors = [x for x in execute(block).values() if isinstance(x, fake_arrays.Tensor)]
    # The stand-in fills a new tensor with 77.
    assert len(tensors) > 1 and all((np.abs(x.get()) < 77).all() for x in tensors)
