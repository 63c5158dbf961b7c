"""The log-densities, from their definitions."""

from functools import partial

import numpy as np
from flint import arb

from .exact import Reference, ends_in_fraction, positive
from .inputs import Array, Inputs


def gamma_logpdf(x: arb, a: arb) -> arb:
    return (a - 1) * x.log() - x - a.lgamma()


def beta_logpdf(x: arb, a: arb, b: arb) -> arb:
    return (a - 1) * x.log() + (b - 1) * (-x).log1p() + (a + b).lgamma() - a.lgamma() - b.lgamma()


def log_binomial_term(a: arb, b: arb, x: arb) -> arb:
    return beta_logpdf(x, a + 1, b + 1) - (a + b + 1).log()


def log_ndtr_diff(low: arb, high: arb) -> arb:
    near, far = (-high, -low) if low + high < 0 else (low, high)
    return (((near / arb(2).sqrt()).erfc() - (far / arb(2).sqrt()).erfc()) / 2).log()


def shapes(x: Inputs) -> Array:
    return x.mix(x.spread(0.01, 200), x.spread(100, 1e18), x.spread(), x.close_to([1, 1023]))


def fractions(x: Inputs) -> Array:
    return x.mix(x.even(0, 1), x.spread(high=1), 1 - x.spread(x.eps, 1))


def around(x: Inputs, mean: Array, variance: Array) -> Array:
    return np.abs(mean + np.sqrt(variance) * x.mix(x.even(-3, 3), x.even(-40, 40)))


def gamma_points(x: Inputs) -> list[tuple[Array, Array]]:
    a = shapes(x)
    return [(around(x, a, a + 1), a), (x.spread(), a), (a * x.close_to([0.5, 1.5, 2**-40]), a)]


def beta_points(x: Inputs) -> list[tuple[Array, Array, Array]]:
    a, b = shapes(x), shapes(x)
    p = 1 / (1 + b / a)
    near = around(x, p, p * (1 - p) / (a + b + 1))
    return [(np.where((near > x.tiny) & (near < 1 - x.eps), near, 0.5), a, b), (fractions(x), a, b)]


def poisson_points(x: Inputs) -> list[tuple[Array, Array]]:
    return [(np.round(k), mu) for mu, k in gamma_points(x)]


def binomial_points(x: Inputs) -> list[tuple[Array, Array, Array]]:
    n, p = np.ceil(shapes(x)), fractions(x)
    counts = around(x, n * p, n * p * (1 - p) + 1), n * fractions(x)
    return [(np.minimum(np.round(k), n), n, p) for k in counts]


def nbinom_points(x: Inputs) -> list[tuple[Array, Array, Array]]:
    n, p = shapes(x), fractions(x)
    mean = n * (1 - p) / p
    return [(np.round(k), n, p) for k in (around(x, mean, mean / p + 1), shapes(x))]


def intervals(x: Inputs) -> list[tuple[Array, Array]]:
    low = x.signed(x.mix(x.even(0, 6), x.spread(1e-6, 1e9)))
    tiny, scale = x.spread(high=1), np.maximum(np.abs(low), 1)
    return [
        (low, low + scale * x.spread(2 * x.eps, 10)),
        (low, low + x.even(0.3, 0.7) / scale + 2 * x.eps * scale),
        (-tiny, tiny * x.spread(0.01, 100)),
    ]


log_density = partial(Reference, unit=lambda *_: 1)

REFERENCES = {
    "gamma_logpdf": log_density(gamma_points, gamma_logpdf, domain=positive),
    "beta_logpdf": log_density(
        beta_points, beta_logpdf, domain=lambda x, a, b: ends_in_fraction(a, b, x)
    ),
    "log_ndtr_diff": log_density(intervals, log_ndtr_diff, domain=np.less),
    "poisson_logpmf": log_density(
        poisson_points,
        lambda k, mu: gamma_logpdf(mu, k + 1),
        domain=lambda k, mu: (k >= 0) & (mu > 0),
        whole=(0,),
    ),
    "binom_logpmf": log_density(
        binomial_points,
        lambda k, n, p: log_binomial_term(k, n - k, p),
        domain=lambda k, n, p: (k >= 0) & (k <= n) & ends_in_fraction(p),
        whole=(0, 1),
    ),
    "nbinom_logpmf": log_density(
        nbinom_points,
        lambda k, n, p: log_binomial_term(n, k, p) + (n / (n + k)).log(),
        domain=lambda k, n, p: (k >= 0) & ends_in_fraction(n, p),
        whole=(0,),
    ),
}
