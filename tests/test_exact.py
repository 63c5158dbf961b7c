"""The exact functions against IEEE 754, and the half types on every input."""

import ml_dtypes
import numpy as np
import pytest
from reparam import _core, special

from .helpers import same_bits

HALVES = [np.float16, ml_dtypes.bfloat16]
EACH_TYPE = pytest.mark.parametrize("dtype", [np.float64, np.float32, *HALVES])

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def numbers(dtype):
    """Every number of a half type; otherwise random bit patterns, and the awkward ones."""
    size, info = np.dtype(dtype).itemsize, ml_dtypes.finfo(dtype)
    if size == 2:
        return np.arange(2**16, dtype=np.uint16).view(dtype)
    edges = np.array([0, info.smallest_subnormal, info.tiny, 0.5, 1, 2.5, info.max, np.inf], dtype)
    random = np.frombuffer(np.random.default_rng(0).bytes(size * 50_000), dtype)
    return np.concatenate([edges, -edges, random])


@EACH_TYPE
@pytest.mark.parametrize(
    "name",
    ["isinf", "isnan", "isfinite", "square", "reciprocal", "rint", "conj"],
)
def test_it_agrees_with_numpy(name, dtype):
    x = numbers(dtype)
    assert same_bits(getattr(special, name)(x), getattr(np, name)(x))


@EACH_TYPE
def test_the_signed_predicates(dtype):
    x = numbers(dtype)
    assert same_bits(special.isposinf(x), x == np.inf)
    assert same_bits(special.isneginf(x), x == -np.inf)
    assert same_bits(special.isnegzero(x), (x == 0) & np.signbit(x))


@EACH_TYPE
@pytest.mark.parametrize("to", [np.inf, -np.inf, 0.0, -0.0, 1.0, np.nan])
def test_nextafter_steps_in_the_type_that_it_is_given(dtype, to):
    x, to = numbers(dtype), np.array(to, dtype)
    assert same_bits(special.nextafter(x, to), np.where(x == to, to, np.nextafter(x, to)))


@pytest.mark.parametrize("dtype", HALVES)
def test_a_half_result_is_within_051_ulp_on_every_input(dtype):
    x, info = numbers(dtype), ml_dtypes.finfo(dtype)
    for name, arguments, group, *_ in _core.functions():
        if len(arguments) == 1 and group != "exact":
            f = getattr(special, name)
            got, wanted = f(x), f(x.astype(np.float64))
            binade = np.frexp(np.maximum(abs(wanted), float(info.tiny)))[1] - 1
            close = abs(got.astype(np.float64) - wanted) <= np.ldexp(0.51, binade - info.nmant)
            assert same_bits(got[~close], wanted[~close].astype(dtype)), name
