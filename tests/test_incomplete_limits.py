"""The incomplete functions at 0, 1 and infinity, outside their domain, and at enormous shapes."""

import numpy as np
import pytest
from numpy import inf, nan
from reparam import special as sp

LARGEST = np.finfo(float).max
# The arguments, and the lower tail there.
GAMMA_LIMITS = [
    ((2, 0), 0), ((2, -0.0), 0), ((2, inf), 1), ((0, 1), 1), ((inf, 1), 0), ((0, inf), 1),
    ((inf, 0), 0), ((0, 0), nan), ((inf, inf), nan), ((-1, 1), nan), ((1, -1), nan),
    ((nan, 1), nan), ((1, nan), nan), ((nan, 0), nan),
]  # fmt: skip
BETA_LIMITS = [
    ((2, 3, 0), 0), ((2, 3, 1), 1), ((0, 3, 0.5), 1), ((2, 0, 0.5), 0), ((inf, 3, 0.5), 0),
    ((2, inf, 0.5), 1), ((0, inf, 0.5), 1), ((inf, 0, 0.5), 0), ((0, 3, 0), 0), ((inf, 3, 1), 1),
    ((0, 0, 0.5), nan), ((inf, inf, 0.5), nan), ((2, 3, 1.5), nan), ((2, 3, -0.5), nan),
    ((-2, 3, 0.5), nan), ((2, -3, 0), nan), ((2, nan, 0), nan), ((2, 3, nan), nan),
]  # fmt: skip
OTHER_LIMITS = [
    ("gammaincinv", (2, 0), 0), ("gammaincinv", (2, 1), inf), ("gammaincinv", (0, 0.5), 0),
    ("gammaincinv", (inf, 0.5), inf), ("gammaincinv", (2, 1.5), nan), ("gammaincinv", (-2, 0), nan),
    ("gammainccinv", (2, 0), inf), ("gammainccinv", (2, 1), 0), ("gammainccinv", (2, nan), nan),
    ("betaincinv", (2, 3, 0), 0), ("betaincinv", (2, 3, 1), 1), ("betaincinv", (0, 3, 0.5), 0),
    ("betaincinv", (inf, 3, 0.5), 1), ("betaincinv", (0, 0, 0.5), nan),
    ("betainccinv", (2, 3, 0), 1), ("betainccinv", (2, 3, 1), 0), ("betainccinv", (2, 3, -1), nan),
    ("gammainc_grad_a", (0, 1), -0.21938393439552029), ("log_gammaincc_grad_a", (0, 1), inf),
    ("log_gammainc_grad_a", (2, 0), -inf), ("log_gammainc_grad_a", (2, inf), 0),
    ("log_gammaincc_grad_a", (2, 0), 0), ("log_gammaincc_grad_a", (2, inf), inf),
    ("betainc_grad_a", (0, 1, 0.5), -np.log(2)), ("betainc_grad_b", (1, 0, 0.5), np.log(2)),
    ("log_betainc_grad_a", (2, 3, 0), -inf), ("log_betainc_grad_b", (2, 3, 0), 1 / 3 + 1 / 4),
    ("log_betaincc_grad_a", (2, 3, 1), 1 / 2 + 1 / 3 + 1 / 4), ("log_betainc_grad_a", (2, 3, 1), 0),
    ("log_betainc_grad_a", (inf, 3, 0.5), -np.log(2)), ("betainc_grad_a", (inf, 3, 0.5), 0),
    ("beta_sample_grad_a", (2, 3, 0), 0), ("beta_sample_grad_a", (0.1, 0.1, 1), 0),
    ("beta_sample_grad_b", (2, inf, 0.5), 0), ("beta_sample_grad_b", (2, 3, 2), nan),
]  # fmt: skip


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(("point", "lower"), GAMMA_LIMITS + BETA_LIMITS)
def test_limits_of_the_tails(point, lower, dtype):
    name, point = "gammainc" if len(point) == 2 else "betainc", np.array(point, dtype)
    for suffix, tail in (("", lower), ("c", 1 - lower)):
        np.testing.assert_array_equal(getattr(sp, name + suffix)(*point), tail)
        np.testing.assert_array_equal(getattr(sp, f"log_{name}{suffix}")(*point), sp.log(tail))
    for gradient in (f"{name}_grad_a", f"log_{name}_grad_a", f"log_{name}c_grad_a"):
        assert np.isnan(getattr(sp, gradient)(*point)) == np.isnan(lower)


@pytest.mark.parametrize(("name", "point", "want"), OTHER_LIMITS)
def test_limits_of_gradients_and_quantiles(name, point, want):
    np.testing.assert_allclose(getattr(sp, name)(*map(float, point)), want, rtol=4e-15)


@pytest.mark.parametrize("a", [1e40, 1e150, 1e300, LARGEST])
def test_enormous_shapes_are_a_step_at_the_mean(a):
    assert sp.gammainc(a, a) == sp.betainc(a, a, 0.5) == 0.5
    assert sp.gammainc(a, np.nextafter(a, 0)) == sp.betainc(a, a, np.nextafter(0.5, 0)) == 0
    quantiles = sp.gammaincinv(a, [1e-300, 0.5]), sp.betaincinv(a, a, [1e-300, 0.5])
    np.testing.assert_allclose(quantiles, [[a, a], [0.5, 0.5]], rtol=1e-15)
    np.testing.assert_allclose(sp.log_gammainc(a, a / 2), a * (0.5 - np.log(2)), rtol=1e-15)
    np.testing.assert_allclose(sp.log_betainc(a, a, 0.25), a * np.log(0.75), rtol=1e-15)
    np.testing.assert_allclose(
        sp.gammainc_grad_a(a, a), -((2 * np.pi) ** -0.5) / a**0.5, rtol=4e-15
    )
    np.testing.assert_allclose(sp.beta_sample_grad_a(a, a, 0.5), 0.25 / a, rtol=1e-14)


@pytest.mark.parametrize("a", [1e-40, 1e-300, 2.0**-1070])
def test_vanishing_shapes_put_the_mass_at_the_ends(a):
    np.testing.assert_allclose(sp.betainc(a, 3 * a, [1e-300, 0.4, 0.5, 0.6, 0.9]), 0.75, rtol=1e-15)
    exponential_integral = 0.21938393439552029
    np.testing.assert_allclose(
        sp.log_gammaincc(a, 1), np.log(a) + np.log(exponential_integral), rtol=1e-15
    )
    np.testing.assert_allclose(sp.gammainc_grad_a(a, 1), -exponential_integral, rtol=4e-15)
