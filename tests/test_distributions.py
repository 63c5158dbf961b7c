"""Each sampler draws from its law, into the tails, and its gradients are those of a quantile."""

import numpy as np
import pytest
from reparam.random import default_rng
from reparam.special import gamma_sample_grad
from scipy import special, stats

from .helpers import same_bits
from .laws import LAWS

CASES = [(name, case) for name, law in LAWS.items() for case in law.cases]
TAILS = np.array([3e-5, 2e-4, 1e-3, 5e-3])
LEVELS = np.concatenate([TAILS, np.linspace(0.02, 0.98, 49), 1 - TAILS[::-1]])
TINY = np.finfo(float).tiny


def p_value(draws, law):
    """Pearson's test, with bins far into both tails."""
    if draws.dtype.kind == "i" and law.std() > 3e4:
        law = stats.norm(law.mean() - 0.5, law.std())  # its skew is too small to see
    edges = np.unique(law.ppf(LEVELS).astype(draws.dtype))
    below = law.cdf(edges)
    usable = (np.minimum(below, 1 - below) * draws.size > 10) & ((edges == 0) | (abs(edges) > TINY))
    usable &= (edges != 0) | (draws.dtype.kind == "i") | (law.support()[0] < 0)
    expected = np.diff([0, *below[usable], 1]) * draws.size
    seen = np.bincount(np.searchsorted(edges[usable], draws), minlength=len(expected))
    return stats.chi2.sf(((seen - expected) ** 2 / expected).sum(), len(expected) - 1)


@pytest.mark.parametrize(("name", "case"), CASES, ids=str)
def test_draws_fit_the_law(name, case):
    draws = getattr(default_rng(11), name)(*case, size=1_000_000)
    assert p_value(draws, LAWS[name].scipy(*case)) > 1e-4


def test_the_fit_can_fail():
    assert p_value(default_rng(11).standard_gamma(2.52, 1_000_000), stats.gamma(2.5)) < 1e-4


@pytest.mark.parametrize(
    ("name", "case"), [(name, law.typical) for name, law in LAWS.items() if not law.counts], ids=str
)
def test_a_gradient_is_that_of_the_quantile(name, case):
    x, *gradients = getattr(default_rng(2), name)(*case, size=50, grad=True)
    law = LAWS[name].scipy
    for number, gradient in enumerate(gradients):
        step = 1e-5 * np.eye(len(case))[number]
        slope = (law(*(case + step)).cdf(x) - law(*(case - step)).cdf(x)) / 2e-5
        assert np.allclose(gradient, -slope / law(*case).pdf(x), rtol=1e-5, atol=1e-8)
    assert len(gradients) == len(case)


def test_the_fused_gamma_gradient_is_the_public_one():
    shape = np.geomspace(1e-3, 1e9, 20_000)
    x, slope = default_rng(1).standard_gamma(shape, grad=True)
    assert same_bits(slope, gamma_sample_grad(shape, x))


@pytest.mark.parametrize("shape", [1e-100, 1e-3, 0.05, 0.7, 3.0, 1e4])
def test_the_log_gradient_is_unbiased_where_draws_underflow(shape):
    x, slope = default_rng(3).loggamma(shape, 400_000, grad=True)
    for got, want in [(x, special.digamma(shape)), (slope, special.polygamma(1, shape))]:
        assert abs((got / want).mean() - 1) < 5 * (got / want).std() / np.sqrt(got.size)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_underflow_gives_the_least_normal_number_after_scaling(dtype):
    rng, tiny = default_rng(1), np.finfo(dtype).tiny
    assert rng.standard_gamma(1e-4, 1000, dtype).min() == tiny
    assert rng.gamma(1e-4, 1e-5, 1000, dtype=dtype).min() == tiny
    assert rng.gamma(1e-4, 1e30, 1000, dtype=dtype).min() == tiny
    assert np.isfinite(rng.loggamma(5e-324, 1000, dtype=dtype, grad=True)).all()


def test_a_large_scale_brings_back_a_draw_that_underflowed():
    log_x, log_slope = default_rng(1).loggamma(1e-3, 2000, grad=True)
    x, slope, _ = default_rng(1).gamma(1e-3, 1e200, 2000, grad=True)
    kept = x > TINY
    assert (log_x[kept] < -800).any()
    assert np.allclose(np.log(x[kept]), log_x[kept] + np.log(1e200), rtol=0, atol=1e-11)
    assert np.allclose(slope[kept] / x[kept], log_slope[kept], rtol=1e-12, atol=0)


def test_degenerate_parameters_give_the_degenerate_draw():
    rng = default_rng(1)
    assert rng.standard_gamma(0, grad=True) == (0, 0)
    assert rng.standard_gamma(-0.0) == 0
    assert rng.gamma(0, 2, grad=True) == (0, 0, 0)
    assert rng.gamma(2, 0, grad=True)[:2] == (0, 0)
    assert rng.loggamma(0, grad=True) == (-np.inf, 0)
    assert rng.normal(3, 0) == rng.uniform(3, 3) == 3


@pytest.mark.parametrize(
    ("low", "high", "dtype"),
    [(1, 1 + 2**-51, "f8"), (-1.7e308, 1.7e308, "f8"), (0, 1e-323, "f8"), (0.7, 0.7000002, "f4")],
)
def test_uniform_draws_stay_in_their_half_open_interval(low, high, dtype):
    x = default_rng(1).uniform(low, high, 10_000, dtype=dtype).astype(float)
    assert low <= x.min() < x.max() < high
