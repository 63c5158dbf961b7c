"""Every function of the catalogue against Arb, in both precisions."""

import numpy as np
import pytest

from tools import records
from tools.accuracy import CATALOGUE, bound, measure


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", CATALOGUE)
def test_error_is_within_the_bound(name, dtype):
    found = measure(name, dtype, seed=0, count=200)
    assert found.judged > 0.8
    assert found.worst <= found.bound, f"at {found.at}"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", CATALOGUE)
def test_the_worst_inputs_known_are_within_the_bound(name, dtype):
    rows = records.kept(name, dtype)
    assert len(rows), "run `python -m tools.search` and `python -m tools.sweep` on it"
    errors = records.judge(name, rows)
    assert (errors <= bound(name, dtype)).all(), list(zip(records.spell(rows), errors))
