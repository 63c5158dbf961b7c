"""The ziggurats and the gamma method against arbitrary precision.

A fit cannot see a small bias, so these put a draw just inside and just outside each boundary.
"""

from itertools import pairwise

import numpy as np
import pytest
from mpmath import mp, mpf

from .helpers import probe, word

DENSITIES = {"NORMAL": lambda x: mp.exp(-(mpf(x) ** 2) / 2), "EXPONENTIAL": lambda x: mp.exp(-x)}
STAGES = {"NORMAL": "ziggurat::ExactNormal", "EXPONENTIAL": "ziggurat::ExactExponential"}
SHAPES = [1e-300, 0.01, 0.3, 0.999, 1.0, 1.2, 2.5, 30.0, 1e3, 1e6, 1e12, 1e18, 1e300]

pytestmark = pytest.mark.usefixtures("high_precision")


@pytest.mark.parametrize("law", DENSITIES)
def test_layers_have_equal_areas_and_reach_the_top(law):
    edges, f = probe(law).tolist(), DENSITIES[law]
    assert len(edges) == 1025
    assert edges[-1] == 0
    start = edges[1]
    envelope_width = 1 / mpf(start) if law == "NORMAL" else 1
    assert abs(edges[0] - start - envelope_width) < 1e-15
    area = edges[0] * f(start)
    for outer, inner in pairwise(edges[1:]):
        # An edge is rounded to a double, which moves the layer's thin height by this much.
        assert abs(outer * (f(inner) - f(outer)) / area - 1) < 5e-13


@pytest.mark.parametrize("law", DENSITIES)
def test_a_wedge_accepts_what_is_under_the_density(law):
    edges, f, layers = probe(law), DENSITIES[law], np.arange(1, 1024)
    outer, inner = edges[layers], edges[layers + 1]
    share = np.random.default_rng(0).uniform(0.05, 0.95, len(layers))
    first = word((inner + share * (outer - inner)) / outer, layers)
    (x,) = probe(STAGES[law], first, word(0))
    assert np.allclose(x, inner + share * (outer - inner), rtol=1e-14, atol=0)
    heights = [float((f(a) - f(o)) / (f(i) - f(o))) for a, o, i in zip(x, outer, inner)]
    assert np.array_equal(probe(STAGES[law], first, word(np.array(heights) - 2e-12))[0], x)
    assert np.isnan(probe(STAGES[law], first, word(np.array(heights) + 2e-12))).all()


def test_the_tails_follow_their_densities_far_out():
    extra = np.array([2**k for k in range(0, 64, 3)], np.uint64)
    exponentials = [-mp.log((int(w) + mpf(0.5)) / 2**64) for w in extra]
    width, start = probe("EXPONENTIAL")[:2]
    (x,) = probe(STAGES["EXPONENTIAL"], word(0.999), extra)
    assert np.allclose(x, [float(start + e) for e in exponentials], rtol=1e-15, atol=0)

    width, start = probe("NORMAL")[:2]
    wanted = [start + e / start for e in exponentials]
    envelopes = [DENSITIES["NORMAL"](start) * mp.exp(-e) for e in exponentials]
    ratios = np.array([float(DENSITIES["NORMAL"](x) / g) for x, g in zip(wanted, envelopes)])
    seen = ratios > 1e-13
    for margin in (-2e-14, 2e-14):
        first = word((start + (ratios[seen] + margin) * (width - start)) / width)
        (x,) = probe(STAGES["NORMAL"], first, extra[seen])
        expected = np.array(wanted, float)[seen] if margin < 0 else np.nan
        assert np.allclose(x, expected, rtol=1e-15, atol=0, equal_nan=True)


def exact_threshold(d, t):
    """-ln of the ratio of the gamma density, carried to z, and the normal one."""
    with mp.workprec(2400):
        v = (1 + mpf(t)) ** 3
        return -(9 * mpf(d) * mpf(t) ** 2 / 2 + d * (1 - v + mp.log(v)))


@pytest.mark.parametrize("shape", SHAPES)
def test_gamma_accepts_exactly_above_the_threshold(shape):
    d, c = probe("marsaglia_tsang::Constants", [shape])[:, 0]
    assert abs(mpf(shape) + (shape < 1) - mpf(1) / 3 - d) <= 2e-16 * d
    assert abs(9 * mpf(d) * mpf(c) ** 2 - 1) < 1e-15
    z = np.linspace(-9, 9, 180)
    z = z[c * z > -1]
    threshold = np.array([float(exact_threshold(d, c * value)) for value in z])
    margin = 2e-12 * threshold
    above, _ = probe("marsaglia_tsang::Exact", d, c, z, threshold + margin, word(0.5))
    below, _ = probe("marsaglia_tsang::Exact", d, c, z, threshold - margin, word(0.5))
    wanted = [float(d * (1 + mpf(c * value)) ** 3) for value in z]
    assert np.allclose(above, wanted, rtol=1e-15, atol=0)
    # The squeeze is tried first, so this holds it too.
    assert np.isnan(below).all()
    assert np.isnan(probe("marsaglia_tsang::Exact", d, c, [-1.001 / c], 50.0, word(0.5))[0])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_quick_test_only_anticipates_the_exact_one(shape):
    d, c = probe("marsaglia_tsang::Constants", [shape])[:, 0]
    first, second, third, fourth, spare = np.random.default_rng(1).integers(
        2**64, size=(5, 100_000), dtype=np.uint64
    )
    (sure,) = probe("ziggurat::QuickNormal", first)
    quick, quick_excess = probe("marsaglia_tsang::Quick", d, c, sure, second)
    (z,) = probe("ziggurat::ExactNormal", first, third)
    (e,) = probe("marsaglia_tsang::Exponential", c, second, fourth)
    exact, excess = probe("marsaglia_tsang::Exact", d, c, z, e, spare)
    decided = ~np.isnan(quick)
    assert decided.mean() > 0.9
    assert np.array_equal(quick[decided], exact[decided])
    if shape < 1:
        assert np.array_equal(quick_excess[decided], excess[decided])
    else:
        (unboosted,) = probe("marsaglia_tsang::Unboosted", d, c, sure, second)
        assert np.array_equal(unboosted, quick, equal_nan=True)


def test_the_boost_gets_the_excess_over_the_squeeze_or_a_new_exponential():
    d, c = probe("marsaglia_tsang::Constants", [0.3])[:, 0]
    t = mpf(c * -2.0)
    squeeze, threshold = 3 * d * t**4 * (mpf(1) / 4 + t / 20) / (1 + t), exact_threshold(d, t)
    e = [float(squeeze + 1.5), float((squeeze + threshold) / 2)]
    _, excess = probe("marsaglia_tsang::Exact", d, c, -2.0, e, word(0.25))
    assert np.allclose(excess, [1.5, np.log(4)], rtol=1e-14, atol=0)
