"""The gamma function and its relatives."""

from collections.abc import Callable

import numpy as np
from flint import acb, arb
from numpy.typing import NDArray

from .exact import Reference, positive
from .inputs import Array, Inputs, binade_edges


def anywhere(x: Inputs) -> list[Array]:
    return [
        x.spread(),
        x.spread(0.01, 200),
        x.close_to([1, 2, 1.4616321449683622]),
        x.seams([*binade_edges(-4, 7), -1 / 16, -128]),
        x.even(-190, 175),
        -x.even(0, 40),
        -x.spread(high=1 / x.eps / 16),
        x.close_to(-np.arange(1.0, 30)),
    ]


def reflected(f: Callable[[arb], arb]) -> Reference:
    return Reference(anywhere, f, lambda x: abs(f(1 - x)).max(arb(1)) if x < 0 else 0)


def gamma(x: arb) -> arb:
    return x.min(arb(400)).gamma()


def trigamma(x: arb) -> arb:
    return arb(2).zeta(x) if x > 0 else (arb.pi() / x.sin_pi()) ** 2 - arb(2).zeta(1 - x)


def orders(x: Inputs) -> list[tuple[Array, Array]]:
    low, high, huge = (
        np.floor(x.even(0, 8)),
        np.floor(x.spread(2, 300)),
        np.floor(x.spread(300, 1e7)),
    )
    return [
        (low, x.spread()),
        (low, x.even(-30, 30)),
        (high, x.spread(0.1, 1e4)),
        (high, x.mix(x.even(-9, 0), x.close_to([-0.5, -1.5, -3]), x.among([-0.5, -200.5]))),
        (huge, huge / np.e + x.even(-200, 200).clip(-huge / 4)),
    ]


def polygamma(n: arb, x: arb) -> arb:
    if n == 0:
        return x.digamma()
    shift = int(np.ceil(-float(x))) if x < 0 else 0
    total = zeta(n + 1, x + shift) + sum((x + k) ** -int(float(n) + 1) for k in range(shift))
    return (n + 1).gamma() * total * (1 if float(n) % 2 else -1)


def polygamma_unit(n: arb, x: arb) -> arb:
    if x > 0:
        return arb(0)
    return abs((1 - x).digamma()).max(arb(2)) if n == 0 else (n + 1).gamma() * 2 ** (n + 1)


def zeta(s: arb, q: arb) -> arb:
    if s > q and s > 50:  # the terms fall quickly, and Arb's own method loses its way
        return sum(((q + k) ** -s for k in range(200)), arb(0))
    return s.zeta(q)


def zeta_grad_s(s: arb, q: arb) -> arb:
    step = (s - 1).min(arb(1)) * arb(2) ** -60
    return (zeta(s + step, q) - zeta(s - step, q)) / (2 * step)


def convergent(s: Array, q: Array) -> NDArray[np.bool_]:
    return (s > 1) & (s <= 1e7) & (q > 0)


def exponents_and_shifts(x: Inputs) -> list[tuple[Array, Array]]:
    shift = x.spread(0.5, 40)
    return [
        (x.even(1, 12), x.spread(1e-3, 1e3)),
        (1 + x.spread(x.eps, 3), x.spread()),
        ((shift + 9) * x.even(0.5, 4), shift),
        (x.spread(10, 1e6), x.close_to([1])),
    ]


def pairs(x: Inputs) -> list[tuple[Array, Array]]:
    def any_size() -> Array:
        return x.mix(x.spread(), x.spread(0.01, 300), x.among(x.seams([1 / 16, 128])))

    lopsided = [(x.even(0, 1), x.spread(1, 1e30)), (x.spread(1e-12, 9), x.spread(high=x.tiny))]
    return [(any_size(), any_size()) for _ in range(3)] + lopsided


REFERENCES = {
    "gamma": Reference(anywhere, gamma),
    "gammasgn": Reference(anywhere, lambda x: gamma(x) / abs(gamma(x))),
    "gammaln": reflected(lambda x: acb(x).lgamma().real),
    "digamma": reflected(arb.digamma),
    "trigamma": Reference(anywhere, trigamma),
    "polygamma": Reference(
        orders,
        polygamma,
        polygamma_unit,
        share=0.5,
        domain=lambda n, x: (n >= 0) & (n <= 1e7) & (x > -300),
        whole=(0,),
    ),
    "zeta": Reference(exponents_and_shifts, zeta, share=0.5, domain=convergent),
    "zeta_grad_s": Reference(
        exponents_and_shifts, zeta_grad_s, zeta, share=0.25, domain=convergent
    ),
    "betaln": Reference(
        pairs,
        lambda a, b: a.lgamma() + b.lgamma() - (a + b).lgamma(),
        lambda a, b: 1,
        domain=positive,
    ),
    "betaln_grad_a": Reference(
        pairs, lambda a, b: a.digamma() - (a + b).digamma(), domain=positive
    ),
}
