"""Inversion and transformed rejection against arbitrary precision."""

import numpy as np
import pytest
from mpmath import mp, mpf
from scipy import special

from .helpers import probe, word

pytestmark = pytest.mark.usefixtures("high_precision")

LARGEST = np.uint64(2**64 - 1)
RATES = [16.0, 27.23, 1000.5, 1e9, 1e16, 9.2e18]
TRIALS = [(32, 0.5), (170, 0.1), (1000, 0.3), (10**18, 2e-17), (2**53 + 1, 0.1), (2**63 - 1, 0.5)]


def poisson_log_mass(k, rate):
    return k * mp.log(rate) - rate - mp.loggamma(k + 1)


def binomial_log_mass(k, n, p):
    choices = mp.loggamma(n + 1) - mp.loggamma(k + 1) - mp.loggamma(n - k + 1)
    return choices + k * mp.log(p) + (n - k) * mp.log1p(-mpf(p))


def inversion(case):
    """The arguments of the search, and the true log-masses."""
    if len(case) == 1:
        return (np.exp(-case[0]), case[0], 0.0), lambda k: poisson_log_mass(k, *case)
    masses = probe("binomial::Masses", np.uint64([case[0]]), case[1])[:, 0]
    return masses, lambda k: binomial_log_mass(k, *case) if k <= case[0] else -mp.inf


SMALL_MEANS = [(1e-9,), (4.0,), (15.99,), (1, 0.5), (7, 0.3), (31, 0.5), (2**63 - 1, 1.7e-18)]


@pytest.mark.parametrize("case", SMALL_MEANS, ids=str)
def test_inversion_steps_at_the_true_distribution_function(case):
    masses, log_mass = inversion(case)
    below = np.array(np.cumsum([mp.exp(log_mass(k)) for k in range(60)]), float)
    (ks,) = np.nonzero(1 - below > 1e-12)
    assert np.array_equal(probe("counts::Invert", *masses, word(below[ks] - 1e-14))[0], ks)
    assert np.array_equal(probe("counts::Invert", *masses, word(below[ks] + 1e-14))[0], ks + 1)


@pytest.mark.parametrize("case", SMALL_MEANS, ids=str)
def test_the_largest_uniform_ends_in_the_far_tail_or_is_rejected(case):
    masses, log_mass = inversion(case)
    (k,) = probe("counts::Invert", *masses, np.array([LARGEST]))[0]
    assert np.isnan(k) or log_mass(int(k)) > -45
    assert np.isnan(k) or sum(mp.exp(log_mass(j)) for j in range(int(k) + 1, 99)) < 1e-14


def assert_accepts_in_proportion(decide, hat, log_mass, least_acceptance):
    """The boundary in the second uniform is the mass times the map's slope, times one constant."""
    a, b, _ = hat
    first = word(np.linspace(0.02, 0.98, 60))
    gap = 0.5 - abs(((first >> np.uint64(12)) + 0.5) / 2**52 - 0.5)
    offsets = decide(first, word(0.0))
    seen = ~np.isnan(offsets)
    low, high = np.zeros(60), np.ones(60)
    for _ in range(50):
        middle = (low + high) / 2
        accepted = ~np.isnan(decide(first, word(middle)))
        low, high = np.where(accepted, middle, low), np.where(accepted, high, middle)
    weights = np.array([mp.exp(log_mass(int(j))) for j in offsets[seen]], float)
    weights *= a / gap[seen] ** 2 + b
    constant = np.median(low[seen] / weights)
    assert seen.sum() > 50
    assert constant > least_acceptance
    assert np.allclose(low[seen], constant * weights, rtol=2e-13, atol=2e-15)


@pytest.mark.parametrize("rate", RATES)
def test_poisson_accepts_in_proportion_to_the_mass(rate):
    hat = probe("poisson::Setup", [rate])[:3, 0]
    assert_accepts_in_proportion(
        lambda *words: probe("poisson::Exact", rate, *hat, *words)[0],
        hat,
        lambda offset: poisson_log_mass(int(rate) + offset, rate),
        0.75,
    )


@pytest.mark.parametrize(("n", "p"), TRIALS)
def test_binomial_accepts_in_proportion_to_the_mass(n, p):
    trials = np.uint64([n])
    *hat, _, base = probe("binomial::Setup", trials, p)[:, 0]
    (peak,) = probe("binomial::Peak", trials, p)
    assert_accepts_in_proportion(
        lambda *words: probe("binomial::Exact", trials, p, *hat, peak, *words)[0],
        hat,
        lambda offset: binomial_log_mass(int(base) + offset, n, p),
        0.7,
    )


def hat_points(a, b, centre):
    """For each hat, the first words just inside both ends of the cells of 121 candidates."""
    steps = np.round(np.linspace(-1.6, 1.6, 121)[:, None] * b) + np.floor(centre)
    distance = np.stack([steps + 1e-4, steps + 1 - 1e-4]) - centre
    half = 2 * a + b / 2 + abs(distance)
    u = distance / (half + np.sqrt(half * half - 2 * b * abs(distance)))
    # The box ends, and the slope is least, at these.
    return word(0.5 + np.concatenate([u.reshape(-1, len(b)), [0.43 + 0 * b, -0.43 + 0 * b, 0 * b]]))


def assert_the_box_is_under_and_the_hat_over(stage, parameters, setup):
    a, b, centre, box_height = setup
    first = hat_points(a, b, centre)

    def on_all(name, *columns):
        return probe(name, *(np.broadcast_to(x, first.shape).ravel() for x in columns))[0]

    top = word(box_height - 1e-15)
    boxed = on_all("counts::Squeeze", *setup, first, top)
    decided = ~np.isnan(boxed)
    assert decided.mean() > 0.3
    assert np.array_equal(on_all(stage, *parameters, first, top)[decided], boxed[decided])
    assert np.isnan(on_all(stage, *parameters, first, LARGEST)).all()


def test_the_poisson_box_is_under_every_mass_and_the_hat_over():
    rates = np.concatenate([np.arange(16, 60, 0.02), np.geomspace(60, 9e18, 600)])
    setup = probe("poisson::Setup", rates)
    assert_the_box_is_under_and_the_hat_over("poisson::Exact", [rates, *setup[:3]], setup)


def test_the_binomial_box_is_under_every_mass_and_the_hat_over():
    rng = np.random.default_rng(0)
    means = 16 * np.exp(rng.uniform(0, 1, 3000) * rng.choice([1, 4, 25], 3000))
    n = np.ceil(means / np.minimum(special.expit(rng.normal(-1, 2, 3000)), 0.5)).astype(np.uint64)
    p = means / n
    setup, (peak,) = probe("binomial::Setup", n, p)[:4], probe("binomial::Peak", n, p)
    assert_the_box_is_under_and_the_hat_over("binomial::Exact", [n, p, *setup[:3], peak], setup)
