"""Every function of the catalogue against Arb, in both precisions."""

import numpy as np
import pytest

from tools.accuracy import CATALOGUE, measure


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", CATALOGUE)
def test_error_is_within_the_bound(name, dtype):
    found = measure(name, dtype, seed=0, count=200)
    assert found.judged > 0.8
    assert found.worst <= found.bound, f"at {found.at}"
