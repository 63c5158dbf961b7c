"""Identities of the incomplete gamma and beta functions, on seeded inputs and any bits."""

import numpy as np
import pytest
from reparam import special as sp

COUNT = 100_000
EPS = np.finfo(float).eps
LEAST = np.finfo(float).smallest_subnormal


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def spread(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high), COUNT))


def any_below(rng, end, dtype=np.float64):
    """Bit patterns between 0 and `end`, both left out."""
    word = f"u{np.dtype(dtype).itemsize}"
    return rng.integers(1, np.array(end, dtype).view(word), COUNT, dtype=word).view(dtype)


def mix(rng, *choices):
    return np.choose(rng.integers(len(choices), size=COUNT), choices)


def any_shape(rng, dtype=np.float64):
    largest = np.finfo(dtype).max
    ends = np.array([largest, largest / 3, np.finfo(dtype).smallest_subnormal, 1, 16], dtype)
    everyday = spread(rng, 1e-3, 1e4).astype(dtype)
    return mix(rng, any_below(rng, np.inf, dtype), everyday, everyday, rng.choice(ends, COUNT))


def any_fraction(rng, dtype=np.float64):
    near_1 = (1 - spread(rng, np.finfo(dtype).eps, 0.9)).astype(dtype)
    return mix(rng, any_below(rng, 1, dtype), near_1, spread(rng, 1e-3, 0.99).astype(dtype))


def any_gamma_point(rng, dtype=np.float64):
    a = any_shape(rng, dtype)
    return a, mix(rng, any_shape(rng, dtype), a, np.maximum(a * any_fraction(rng, dtype), 1))


def any_beta_point(rng, dtype=np.float64):
    a, b = any_shape(rng, dtype), any_shape(rng, dtype)
    with np.errstate(all="ignore"):
        mean = 1 / (1 + b / a)
    return a, b, mix(rng, any_fraction(rng, dtype), np.where((mean > 0) & (mean < 1), mean, 0.5))


def assert_all(holds, *arguments):
    assert holds.all(), [v[np.argmin(holds)].item() for v in arguments]


LAWS = [("gammainc", "a", any_gamma_point), ("betainc", "ab", any_beta_point)]
each_law = pytest.mark.parametrize(("name", "shapes", "points"), LAWS)
each_type = pytest.mark.parametrize("dtype", [np.float64, np.float32])


@each_type
@each_law
def test_tails_are_probabilities_that_sum_to_one(rng, name, shapes, points, dtype):
    point = points(rng, dtype)
    lower, upper = getattr(sp, name)(*point), getattr(sp, f"{name}c")(*point)
    assert_all((lower >= 0) & (lower <= 1) & (upper >= 0) & (upper <= 1), *point)
    assert_all(abs(lower + upper - 1) <= np.finfo(dtype).eps, *point)


@each_law
@pytest.mark.parametrize("suffix", ["", "c"])
def test_logarithms_agree_with_values(rng, name, shapes, points, suffix):
    point = points(rng)
    value, ln = getattr(sp, name + suffix)(*point), getattr(sp, f"log_{name}{suffix}")(*point)
    assert_all(ln <= 0, *point)
    assert_all(abs(np.exp(ln) - value) <= 1000 * EPS * value + LEAST, *point)


@each_type
@each_law
def test_gradients_have_their_signs(rng, name, shapes, points, dtype):
    point = points(rng, dtype)
    for shape, sign in zip(shapes, (-1, 1)):
        for prefix, side in ((name, 1), (f"log_{name}", 1), (f"log_{name}c", -1)):
            assert_all(sign * side * getattr(sp, f"{prefix}_grad_{shape}")(*point) >= 0, *point)


@each_type
def test_a_beta_draw_rises_with_a_and_falls_with_b(rng, dtype):
    point = any_beta_point(rng, dtype)
    assert_all(sp.beta_sample_grad_a(*point) >= 0, *point)
    assert_all(sp.beta_sample_grad_b(*point) <= 0, *point)


@each_type
@each_law
@pytest.mark.parametrize("suffix", ["", "c"])
def test_the_target_lies_between_the_neighbours_of_a_quantile(
    rng, name, shapes, points, suffix, dtype
):
    *given, _ = points(rng, dtype)
    target, info = any_fraction(rng, dtype), np.finfo(dtype)
    x = getattr(sp, f"{name}{suffix}inv")(*given, target).astype(float)
    end = 1 if name == "betainc" else np.inf
    assert_all((x >= 0) & (x <= end), *given, target)
    ulps = 64 * EPS if dtype == np.float64 else float(info.eps)
    with np.errstate(over="ignore"):
        below = np.minimum(x, info.max) * (1 - ulps) - 2 * float(info.smallest_subnormal)
        above = x * (1 + ulps) + 2 * float(info.smallest_subnormal)
    # The smaller tail decides, in logarithms, where a subnormal target keeps its digits.
    mirrored = target > 0.5
    is_upper = mirrored != bool(suffix)
    wanted = np.log(np.where(mirrored, 1 - target, target).astype(float))
    lower, upper = getattr(sp, f"log_{name}"), getattr(sp, f"log_{name}c")
    below, above = below.clip(0, end), above.clip(0, end)
    least = np.where(is_upper, upper(*given, above), lower(*given, below))
    most = np.where(is_upper, upper(*given, below), lower(*given, above))
    slack = ulps + 4 * EPS * abs(wanted)
    assert_all((least <= wanted + slack) & (wanted - slack <= most), *given, target)


@each_type
@pytest.mark.parametrize("name", [n for n in sp.__all__ if "inc" in n or "beta_sample" in n])
def test_any_bits_give_nan_only_outside_the_domain(rng, name, dtype):
    f = getattr(sp, name)
    size = np.dtype(dtype).itemsize
    arguments = np.frombuffer(rng.bytes(f.nin * 20_000 * size), dtype).reshape(f.nin, -1)
    inside = (arguments > 0).all(axis=0)
    if "beta" in name or "inv" in name:
        inside &= arguments[-1] < 1
    assert_all(np.isnan(f(*arguments)) != inside, *arguments)


def test_beta_symmetry_is_exact(rng):
    a, b, x = any_shape(rng), any_shape(rng), 1 - any_fraction(rng)
    assert_all(abs(sp.betainc(a, b, x) - sp.betaincc(b, a, 1 - x)) <= 8 * EPS, a, b, x)
    mirrored = -sp.beta_sample_grad_b(b, a, 1 - x)
    np.testing.assert_allclose(sp.beta_sample_grad_a(a, b, x), mirrored, 64 * EPS, LEAST)


def whole_steps(rng):
    """Shapes to which 1 adds exactly."""
    return (spread(rng, 1e-3, 1e5) + 1) - 1


def test_gamma_recurrence(rng):
    a = whole_steps(rng)
    x = rng.standard_gamma(a + 1) * spread(rng, 0.5, 2) ** (3 / np.sqrt(a + 1))
    step = np.exp(sp.gamma_logpdf(x, a + 1))
    np.testing.assert_allclose(sp.gammainc(a + 1, x) + step, sp.gammainc(a, x), 64 * EPS)
    np.testing.assert_allclose(sp.gammaincc(a, x) + step, sp.gammaincc(a + 1, x), 64 * EPS)


def test_beta_recurrence(rng):
    """DLMF 8.17.13, whose terms are all positive, for both tails and a derivative."""
    a, b = whole_steps(rng), whole_steps(rng)
    x = rng.beta(a + 0.5, b + 0.5).clip(1e-9, 1 - 1e-9)
    for f in (sp.betainc, sp.betaincc):
        mixed = (a * f(a + 1, b, x) + b * f(a, b + 1, x)) / (a + b)
        np.testing.assert_allclose(mixed, f(a, b, x), 64 * EPS)
    gap = np.exp(sp.beta_logpdf(x, a + 1, b + 1)) / (a + b + 1)
    slopes = [sp.betainc_grad_a(*shapes, x) for shapes in ((a + 1, b), (a, b + 1), (a, b))]
    mixed = (a * slopes[0] + b * slopes[1] - b * gap / (a + b)) / (a + b)
    np.testing.assert_allclose(mixed, slopes[2], 256 * EPS)


def test_beta_tends_to_gamma(rng):
    a, b = spread(rng, 1e-3, 1e3), 2.0 ** rng.integers(100, 997, COUNT)
    x = rng.standard_gamma(a + 1)
    for suffix in ("", "c", "_grad_a"):
        beta, gamma = getattr(sp, f"betainc{suffix}"), getattr(sp, f"gammainc{suffix}")
        np.testing.assert_allclose(beta(a, b, x / b), gamma(a, x), 64 * EPS)
