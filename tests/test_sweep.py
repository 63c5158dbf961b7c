"""A slice of the sweep of every `float32`, and proof that it can fail."""

import numpy as np
import pytest

from tools import records
from tools.accuracy import CATALOGUE, UNARY, function
from tools.sweep import fits
from tools.sweep.compare import sweep
from tools.sweep.runs import Run

EDGES = [0.0, 1e-38, 0.49999, 0.5, 0.99999, 1.0, 2.0, 88.72, 103.97, 2.0**23, 3.4028e38, np.inf]


def around(x, count=1 << 17):
    return Run(int(np.float32(x).view(np.uint32)) // count * count, count)


def spoiled(name, at, change):
    """The library's function, but for one input."""

    def f(x):
        results = function(name)(x)
        here = x.view(np.uint32) == np.float32(at).view(np.uint32)
        results[here] = change(results[here])
        return results

    return f


@pytest.mark.parametrize("name", UNARY)
def test_the_whole_sweep_has_passed_on_these_bits(name):
    assert records.swept(name), f"run `python -m tools.sweep {name}`"


@pytest.mark.parametrize("name", UNARY)
def test_a_slice_is_within_the_bound(name):
    rng = np.random.default_rng(list(name.encode()))
    anywhere = rng.integers(1 << 32, size=3, dtype=np.uint32).view(np.float32)
    worst = records.kept(name, np.float32)[:1, 0] if name in CATALOGUE else []
    runs = [around(x) for x in (*anywhere, *rng.normal(0, 4, 3), *worst)]
    for run in runs + [around(sign * x, 1 << 11) for x in EDGES for sign in (1, -1)]:
        found = sweep(name, function(name), run)
        assert found.error <= 1, found


@pytest.mark.parametrize(
    ("name", "at"),
    [
        *[("exp", 1.2345), ("exp", -100.3), ("exp", 1e-20), ("tanh", 1e-41), ("log", 1.0000002)],
        *[
            ("sin", 1.2345e30),
            ("tan", 16367173 * 2.0**72),
            ("cos", -1.5707964),
            ("erfinv", 0.99999),
        ],
        *[("gamma", -7.0000005), ("trigamma", -1234.56), ("digamma", 1.4616321), ("i0", 91.9)],
    ],
)
def test_one_result_that_is_one_float_further_off_is_caught(name, at):
    at = float(np.float32(at))
    got, close = function(name)(np.float32(at)), function(name)(at)
    if got == close:  # One float away is then still within the bound.
        got = np.nextafter(got, np.float32(np.inf) * got)
    wrong = np.nextafter(got, np.float32(np.inf if float(got) > close else -np.inf))
    found = sweep(name, spoiled(name, at, lambda _: wrong), around(at))
    assert found.at == at
    assert 1 < found.error <= 2


@pytest.mark.parametrize(
    ("name", "at", "wrong"),
    [
        *[("sin", -0.0, 0.0), ("exp", -1e20, -0.0), ("gamma", -200.5, 0.0), ("log", 1, 1e-45)],
        *[("exp", 88.72283, np.inf), ("exp", 89, 3.4e38), ("sinh", -1e9, np.inf)],
        *[("log", -3.3, 0), ("erf", 0.3, np.nan), ("erf", np.nan, 1), ("gamma", -77, np.inf)],
        *[("gammaln", -1e20, 5), ("atan", np.inf, 1.5707963), ("gammasgn", -2.5, 1)],
        *[("rint", 2.5, 3), ("rint", -0.3, 0.0), ("isnegzero", -1e-45, True)],
    ],
)
def test_a_wrong_special_value_is_caught(name, at, wrong):
    assert sweep(name, function(name), around(at)).error <= 1
    assert sweep(name, spoiled(name, at, lambda _: wrong), around(at)).error > 1


def test_values_just_above_a_power_of_two_do_not_all_go_to_arb():
    assert sweep("exp", function("exp"), around(1e-10)).error < 0.01


def test_a_reference_that_strays_from_arb_is_an_error(monkeypatch):
    polynomial = fits.polynomial
    monkeypatch.setattr(fits, "polynomial", lambda run, c: polynomial(run, c * (1 + 2.0**-30)))
    with pytest.raises(ArithmeticError, match="the reference of exp"):
        sweep("exp", function("exp"), around(1.5))


def test_a_function_without_a_reference_is_an_error():
    with pytest.raises(LookupError, match="cbrt"):
        sweep("cbrt", np.cbrt, around(1.5))
