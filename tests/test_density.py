"""The log-densities at the edges of their supports, and as laws."""

import numpy as np
import pytest
from numpy import inf, nan
from reparam import special as sp

EDGES = {
    "gamma_logpdf": [
        (0, 0.5, inf), (0, 1, 0), (0, 2, -inf), (-1, 2, -inf), (inf, 2, -inf), (1, inf, -inf),
        (1, 0, nan), (1, -1, nan), (nan, 1, nan),
    ],
    "beta_logpdf": [
        (0, 0.5, 2, inf), (0, 1, 2, np.log(2)), (1, 3, 1, np.log(3)), (1, 2, 2, -inf),
        (-0.1, 1, 1, -inf), (1.1, 1, 1, -inf), (0.5, 0, 1, nan), (0.5, 1, -1, nan),
        (nan, 1, 1, nan),
    ],
    "poisson_logpmf": [
        (0, 0, 0), (1, 0, -inf), (0, 1e-30, -1e-30), (-1, 2, -inf), (1.5, 2, -inf), (inf, 2, -inf),
        (3, inf, -inf), (1, -1, nan), (nan, 1, nan),
    ],
    "binom_logpmf": [
        (0, 0, 0.3, 0), (0, 0, 1, 0), (0, 5, 0, 0), (5, 5, 1, 0), (1, 5, 0, -inf), (0, 5, 1, -inf),
        (0, 5, 1e-30, -5e-30), (6, 5, 0.3, -inf), (1.5, 5, 0.3, -inf), (-1, 5, 0.3, -inf),
        (1, 5.5, 0.3, nan), (1, 5, 1.1, nan), (nan, 5, 0.3, nan),
    ],
    "nbinom_logpmf": [
        (0, 2, 1, 0), (1, 2, 1, -inf), (0, 2, 0.5, -np.log(4)), (0.5, 2, 0.5, -inf),
        (-1, 2, 0.5, -inf), (1, 0, 0.5, nan), (1, 2, 0, nan), (nan, 2, 0.5, nan),
    ],
    "log_ndtr_diff": [
        (-inf, inf, 0), (-inf, 0, -np.log(2)), (0, inf, -np.log(2)), (1, 1, -inf), (inf, inf, -inf),
        (1e10, inf, -5e19), (2, 1, nan), (nan, 1, nan), (1, nan, nan),
    ],
}  # fmt: skip


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", EDGES)
def test_edges(name, dtype):
    *arguments, want = np.array(EDGES[name], dtype).T
    np.testing.assert_allclose(getattr(sp, name)(*arguments), want, rtol=2 * np.finfo(dtype).eps)


@pytest.mark.parametrize(
    ("name", "parameters", "mean"),
    [
        ("poisson_logpmf", (3.5,), 4),
        ("poisson_logpmf", (1e9,), 1e9),
        ("binom_logpmf", (20, 0.3), 6),
        ("binom_logpmf", (1e30, 1e-21), 1e9),
        ("nbinom_logpmf", (0.01, 0.3), 1),
        ("nbinom_logpmf", (1e8, 0.5), 1e8),
    ],
)
def test_masses_sum_to_one(name, parameters, mean):
    k = mean + np.arange(-400_000.0, 400_000.0)
    assert abs(np.exp(getattr(sp, name)(k, *parameters)).sum() - 1) < 4e-15


def test_no_nan_inside_the_domain():
    rng = np.random.default_rng(5)
    a, b, x = rng.integers(1, np.array(inf).view(np.int64), (3, 100_000)).view(float)
    p, k, n = np.minimum(x, 1 / np.maximum(x, 2)), np.floor(a), np.floor(b)
    for ln in (sp.gamma_logpdf(x, a), sp.gamma_logpdf(a, a), sp.beta_logpdf(p, a, b)):
        assert (ln < inf).all()
    masses = sp.poisson_logpmf(k, x), sp.binom_logpmf(k, n, p), sp.nbinom_logpmf(k, b, p)
    intervals = sp.log_ndtr_diff(-a, b), sp.log_ndtr_diff(np.minimum(a, b), np.maximum(a, b))
    for ln in (*masses, *intervals):
        assert (ln <= 0).all()
