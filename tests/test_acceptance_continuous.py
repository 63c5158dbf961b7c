"""The Cauchy, von Mises and truncated normal methods against arbitrary precision."""

import numpy as np
import pytest
from mpmath import mp, mpf

from .helpers import probe, word

pytestmark = pytest.mark.usefixtures("high_precision")

SHARES = np.linspace(0.01, 0.99, 40)


def test_cauchy_tails_keep_their_precision():
    words = np.array([4 * 3**k + 2 for k in range(39)], np.uint64)
    wanted = [float(mp.cot(mp.pi / 4 * int(w) / 2**64)) for w in words]
    assert np.allclose(probe("cauchy::Tangent", words)[0], wanted, rtol=1e-15, atol=0)


def assert_boundary(decide, chances):
    """`decide` accepts just below each chance, and rejects just above."""
    chances = np.array(chances, float)
    assert 0.9 < chances.max() <= 1
    low, high = chances - 3e-15, chances + 3e-15
    assert not np.isnan(decide(word(low.clip(0))))[low > 0].any()
    assert np.isnan(decide(word(high.clip(max=1 - 1e-16))))[high < 1].all()


@pytest.mark.parametrize("kappa", [1e-9, 0.3, 4.0, 1e6, 1e300])
def test_von_mises_accepts_with_the_ratio_of_the_densities(kappa):
    setup = probe("vonmises::Setup", [kappa])[:, 0]
    first = word(SHARES, np.arange(40) % 4)
    s = mpf(setup[1])
    (cauchy,) = probe("cauchy::Tangent", first)
    tangents = [s * value for value in cauchy]
    sines = [t * t / (1 + t * t) for t in tangents]
    # The law's density over the candidate's, and its greatest value, from Best and Fisher.
    offset = 2 * kappa * s * s / (1 - s * s) if kappa > 0.1 else mpf(setup[0])
    assert abs(offset - setup[0]) < 1e-14
    chances = [(offset + 2 * w * kappa) * mp.exp(1 - offset - 2 * w * kappa) for w in sines]
    assert_boundary(lambda second: probe("vonmises::Attempt", *setup, cauchy, second)[0], chances)


@pytest.mark.parametrize(("low", "high"), [(-0.5, 1.0), (2.0, 2.5), (1e3, 1e3 + 1e-3)])
def test_a_narrow_interval_accepts_with_the_density(low, high):
    setup, first = probe("truncnorm::Setup", [low], high)[:, 0], word(SHARES)
    points = [low + (int(w) // 4096 + mpf(0.5)) / 2**52 * (high - low) for w in first]
    chances = [mp.exp((mpf(max(low, 0)) ** 2 - x * x) / 2) for x in points]
    assert_boundary(lambda second: probe("truncnorm::Attempt", *setup, first, second)[0], chances)


@pytest.mark.parametrize("low", [-np.inf, 0.0, 3.0, 1e8])
def test_a_wide_interval_accepts_with_the_density_over_the_exponential(low):
    setup, first = probe("truncnorm::Setup", [low], np.inf)[:, 0], word(SHARES)
    start = mpf(max(low, 0))
    rate = (start + mp.sqrt(start**2 + 4)) / 2
    points = [start - mp.log((int(w) + mpf(0.5)) / 2**64) / rate for w in first]
    (x,) = probe("truncnorm::Attempt", *setup, first, word(0))
    assert np.allclose(x, np.array(points, float), rtol=2e-14, atol=0)
    chances = [mp.exp(rate * x - x * x / 2 - rate**2 / 2) for x in points]
    assert_boundary(lambda second: probe("truncnorm::Attempt", *setup, first, second)[0], chances)
