"""Each law's log-density and its partials, from their textbook forms.

`LOG_PROBS[name][index]` is the partial in the inputs that `index` numbers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb

from .density import around, fractions, shapes
from .exact import Reference
from .inputs import Array, Inputs

Formula = Callable[..., Any]


def trigamma(x: arb) -> arb:
    return arb(2).zeta(x)


def rise(f: Callable[[arb], arb], r: arb, k: arb) -> arb:
    return f(r + k) - f(r) if k != 0 else arb(0)


def log_coefficient(r: arb, k: arb) -> arb:
    return rise(arb.lgamma, r, k) - (k + 1).lgamma()


def expit(z: arb) -> arb:
    return 1 / (1 + (-z).exp()) if z > 0 else z.exp() / (1 + z.exp())


def softplus(z: arb) -> arb:
    return z + (-z).exp().log1p() if z > 0 else z.exp().log1p()


def size_unit(m: arb, r: arb, k: arb) -> arb:
    """The size of the terms that cancel where the partial in the concentration crosses 0."""
    return m / (r * (r + m)) if k == 1 else (k - 1).max(0) / (r * (r + k))


def scales(x: Inputs) -> Array:
    return x.mix(x.spread(0.1, 10), x.spread(1e-6, 1e6), x.spread())


def gamma_points(x: Inputs) -> list[tuple[Array, ...]]:
    a, rate = shapes(x), scales(x)
    seams = a * x.close_to([0.4, 0.5**0.5, 0.71, 1, 1.29, 2**0.5])
    points = [around(x, a, a + 1) / rate, x.spread(), seams / rate, a * x.spread(0.01, 100) / rate]
    return [(a, rate, np.maximum(point, x.least)) for point in points]


def count_points(x: Inputs, r: Array, odds: Array, *parameters: Array) -> list[tuple[Array, ...]]:
    mean = r * odds
    near, seams = around(x, mean, mean * (1 + odds) + 1), mean * x.close_to([0.4, 0.7, 1.4, 2.5])
    counts = [near, x.among(range(4)), x.mix(x.spread(1, 1e4), x.spread(1)), seams]
    return [(*parameters, np.round(k)) for k in counts]


def probs_points(x: Inputs) -> list[tuple[Array, ...]]:
    r = shapes(x)
    p = x.mix(fractions(x), np.minimum(x.spread(1e-3, 1e3) / r, 0.5)).clip(x.least, 1 - x.eps)
    return count_points(x, r, p / (1 - p), r, p)


def logits_points(x: Inputs) -> list[tuple[Array, ...]]:
    r = shapes(x)
    far = x.signed(x.mix(x.even(600, 800), x.spread()))
    logits = x.mix(x.even(-3, 3), x.even(-40, 40), x.even(-7, 7) - np.log(r), far)
    return count_points(x, r, np.exp(logits), r, logits)


def mean_points(x: Inputs) -> list[tuple[Array, ...]]:
    r, mean = shapes(x), x.mix(scales(x), shapes(x))
    return count_points(x, r, mean / r, mean, r)


def partials(
    inputs: Formula, formulas: dict[tuple[int, ...], Formula], units: dict[tuple[int, ...], Formula]
) -> dict[tuple[int, ...], Reference]:
    return {i: Reference(inputs, f, units.get(i, lambda *_: 0)) for i, f in formulas.items()}


LOG_PROBS = {
    "gamma": partials(
        gamma_points,
        {
            (): lambda a, r, x: a * r.log() + (a - 1) * x.log() - r * x - a.lgamma(),
            (0,): lambda a, r, x: (r * x).log() - a.digamma(),
            (1,): lambda a, r, x: (a - r * x) / r,
            (2,): lambda a, r, x: (a - 1 - r * x) / x,
            (0, 0): lambda a, r, x: -trigamma(a),
            (0, 1): lambda a, r, x: 1 / r,
            (0, 2): lambda a, r, x: 1 / x,
            (1, 1): lambda a, r, x: -a / r**2,
            (1, 2): lambda a, r, x: arb(-1),
            (2, 2): lambda a, r, x: (1 - a) / x**2,
        },
        {
            (): lambda a, r, x: abs((a / x if a < 1 else r / a.sqrt()).log()).max(1),
            (0,): lambda a, r, x: (a.log() - a.digamma()).mid() if a < 1e20 else 1 / (2 * a),
        },
    ),
    "negative_binomial_probs": partials(
        probs_points,
        {
            (): lambda r, p, k: log_coefficient(r, k) + r * (-p).log1p() + k * p.log(),
            (0,): lambda r, p, k: rise(arb.digamma, r, k) + (-p).log1p(),
            (1,): lambda r, p, k: (k - (r + k) * p) / (p * (1 - p)),
            (0, 0): lambda r, p, k: rise(trigamma, r, k),
            (0, 1): lambda r, p, k: -1 / (1 - p),
            (1, 1): lambda r, p, k: -k / p**2 - r / (1 - p) ** 2,
        },
        {(0,): lambda r, p, k: (k / r).log1p()},
    ),
    "negative_binomial_logits": partials(
        logits_points,
        {
            (): lambda r, z, k: log_coefficient(r, k) - r * softplus(z) - k * softplus(-z),
            (0,): lambda r, z, k: rise(arb.digamma, r, k) - softplus(z),
            (1,): lambda r, z, k: k * expit(-z) - r * expit(z),
            (0, 0): lambda r, z, k: rise(trigamma, r, k),
            (0, 1): lambda r, z, k: -expit(z),
            (1, 1): lambda r, z, k: -(r + k) * expit(z) * expit(-z),
        },
        {
            (): lambda r, z, k: abs(k * expit(-z) - r * expit(z)) + k / 2**52,
            (0,): lambda r, z, k: (k / r).log1p(),
            (1,): lambda r, z, k: r * expit(z),
        },
    ),
    "negative_binomial2": partials(
        mean_points,
        {
            (): lambda m, r, k: log_coefficient(r, k) - r * (m / r).log1p() - k * (r / m).log1p(),
            (0,): lambda m, r, k: r * (k - m) / (m * (r + m)),
            (1,): lambda m, r, k: rise(arb.digamma, r, k) - (m / r).log1p() + (m - k) / (r + m),
            (0, 0): lambda m, r, k: (r + k) / (r + m) ** 2 - k / m**2,
            (0, 1): lambda m, r, k: (k - m) / (r + m) ** 2,
            (1, 1): lambda m, r, k: (
                rise(trigamma, r, k) + m / (r * (r + m)) + (k - m) / (r + m) ** 2
            ),
        },
        {
            (1,): size_unit,
            (0, 0): lambda m, r, k: r / (r + m) ** 2,
            (1, 1): lambda m, r, k: size_unit(m, r, k) / r,
        },
    ),
}
