"""Recurrences, reflections, symmetries and inverse pairs on seeded inputs, and the derivatives."""

import numpy as np
import pytest
from reparam import _core
from reparam import special as sp

from .helpers import same_bits

RNG = np.random.default_rng(7)
POSITIVE, OTHER = 10 ** RNG.uniform(-2, 2.2, (2, 20_000))
REAL, UNIT = RNG.uniform(-5, 5, 20_000), RNG.uniform(0.001, 0.999, 20_000)
ORDER, S = RNG.integers(1, 12, 20_000), RNG.uniform(1.1, 20, 20_000)
ANY_BITS = np.frombuffer(RNG.bytes(8 * 20_000))
x, y, z, u = POSITIVE, OTHER, REAL, UNIT

# Each is a list of terms that add up to 0.
IDENTITIES = {
    "gamma recurs": lambda: [sp.gamma(x + 1), -(x + 1 - 1) * sp.gamma(x + 1 - 1)],
    "gammaln recurs": lambda: [sp.gammaln(x + 1), -sp.gammaln(x + 1 - 1), -sp.log(x + 1 - 1)],
    "digamma recurs": lambda: [sp.digamma(z + 1), -sp.digamma(z + 1 - 1), -1 / (z + 1 - 1)],
    "trigamma recurs": lambda: [sp.trigamma(x), -sp.trigamma(x + 1), -(x**-2)],
    "polygamma recurs": lambda: [
        sp.polygamma(ORDER, x + 1),
        -sp.polygamma(ORDER, x),
        sp.gamma(ORDER + 1) * (-x) ** (-1.0 - ORDER),
    ],
    "zeta recurs": lambda: [sp.zeta(S, x), -sp.zeta(S, x + 1), -(x**-S)],
    "betaln recurs": lambda: [sp.betaln(x + 1, y), -sp.betaln(x, y), sp.log1p(y / x), 1, -1],
    "gamma reflects": lambda: [
        sp.gamma(u) * sp.gamma(-u) * u * sp.sin(np.pi * np.minimum(u, 1 - u)),
        np.pi,
    ],
    "gamma has its sign and logarithm": lambda: [
        sp.gamma(z),
        -sp.gammasgn(z) * sp.exp(sp.gammaln(z)),
    ],
    "erfc reflects": lambda: [sp.erfc(z), sp.erfc(-z), -2],
    "erf and erfc": lambda: [sp.erf(z), sp.erfc(z), -1],
    "erfcx scales": lambda: [sp.erfcx(z) * sp.exp(-z * z), -sp.erfc(z)],
    "i0e scales": lambda: [sp.i0e(x) * sp.exp(x), -sp.i0(x)],
    "the circle": lambda: [sp.sin(x) ** 2, sp.cos(x) ** 2, -1],
    "the hyperbola": lambda: [sp.cosh(z) ** 2, -(sp.sinh(z) ** 2), -1],
    "erfinv": lambda: [sp.erf(sp.erfinv(u)), -u],
    "erfcinv": lambda: [sp.erfc(sp.erfcinv(u**4)), -(u**4)],
    "ndtri": lambda: [sp.exp(sp.log_ndtr(sp.ndtri(u))), -u],
    "log": lambda: [sp.exp(sp.log(x)), -x],
    "log1p": lambda: [sp.expm1(sp.log1p(x)), -x],
    "asin": lambda: [sp.sin(sp.asin(u)), -u],
    "acos": lambda: [sp.acos(u), sp.asin(u), -np.pi / 2],
    "atan": lambda: [sp.tan(sp.atan(z)), -z],
    "asinh": lambda: [sp.sinh(sp.asinh(x)), -x],
    "acosh": lambda: [sp.cosh(sp.acosh(1 + x)), -1 - x],
    "atanh": lambda: [sp.tanh(sp.atanh(u)), -u],
    "complex asin": lambda: [sp.sin(sp.asin(z + 1j * u)), -z - 1j * u],
    "complex atanh": lambda: [sp.tanh(sp.atanh(z + 1j * u)), -z - 1j * u],
}


@pytest.mark.parametrize("name", IDENTITIES)
def test_identity(name):
    terms = IDENTITIES[name]()
    assert (abs(sum(terms)) <= 5e-15 * sum(map(abs, terms))).all()


@pytest.mark.parametrize(
    "name",
    ["sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf", "erfinv", "i1", "i1e"],
)
def test_an_odd_function_is_exactly_odd(name):
    f, values = getattr(sp, name), np.concatenate([ANY_BITS, z, u])
    assert same_bits(f(-values), -f(values))


@pytest.mark.parametrize("name", ["cos", "cosh", "i0", "i0e"])
def test_an_even_function_is_exactly_even(name):
    f, values = getattr(sp, name), np.concatenate([ANY_BITS, z])
    assert same_bits(f(-values), f(values))


def test_any_bit_pattern_inside_the_domain_gives_a_number():
    a, b = abs(ANY_BITS[np.isfinite(ANY_BITS)][:19_000]).reshape(2, -1)
    results = [f(a, b) for f in (sp.gamma_sample_grad, sp.vonmises_sample_grad, sp.betaln_grad_a)]
    results += [sp.betaln(a, b), sp.zeta(1 + a, b), sp.zeta_grad_s(1 + a, b)]
    results += [sp.polygamma(np.floor(a), b), sp.log_ndtr(-a), sp.erfcx(-a), sp.gamma(a)]
    results += [f(a - 1j * b) for f in (sp.exp, sp.log, sp.sin, sp.tan, sp.acos, sp.atanh)]
    assert not np.isnan(results).any()


def test_betaln_is_exactly_symmetric():
    assert same_bits(sp.betaln(x, y), sp.betaln(y, x))


DERIVATIVES = [
    (name, arguments, number, formula)
    for name, arguments, _, _, formulas in _core.functions()
    for number, formula in enumerate(formulas)
    if formula and name != "nextafter"
]
POINTS = {
    "acosh": [[1.2, 7.0]],
    "polygamma": [[2.0, 5.0], [0.7, -1.3]],
    "zeta": [[1.5, 4.0], [0.3, 6.0]],
    "zeta_grad_s": [[1.5, 4.0], [0.3, 6.0]],
    "poisson_logpmf": [[2.0, 0.0], [1.3, 0.4]],
    "binom_logpmf": [[2.0, 0.0], [5.0, 3.0], [0.3, 0.6]],
    "nbinom_logpmf": [[2.0, 0.0], [5.5, 0.3], [0.3, 0.6]],
    "gamma_logpdf": [[0.3, 4.0], [2.5, 0.7]],
    "beta_logpdf": [[0.3, 0.8], [2.5, 0.7], [1.4, 3.0]],
    "log_ndtr_diff": [[-0.3, 2.0], [0.9, 2.5]],
}


@pytest.mark.parametrize(("name", "arguments", "number", "formula"), DERIVATIVES, ids=str)
def test_a_derivative_in_the_catalogue_is_the_functions_slope(name, arguments, number, formula):
    usual = [*[[2.5, 0.7], [1.4, 3.0]][: len(arguments) - 1], [0.3, 0.8]]
    f, point = getattr(sp, name), np.array(POINTS.get(name, usual))
    step = 1e-6 * np.eye(len(point))[number][:, None]
    known = vars(sp) | {"sqrt": np.sqrt, "hypot": np.hypot, "sign": np.sign, "y": f(*point)}
    got = eval(formula, known | dict(zip(arguments, point)))
    assert np.allclose(got, (f(*(point + step)) - f(*(point - step))) / 2e-6, rtol=1e-7, atol=1e-9)
