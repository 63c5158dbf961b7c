"""The pathwise gradient of a gamma draw, by quadrature, which the library does not use."""

from functools import cache

import numpy as np
from flint import arb, ctx

from .exact import Reference, positive
from .inputs import Array, Inputs


@cache
def legendre_rule() -> list[tuple[arb, arb]]:
    with ctx.workprec(400):
        return [arb.legendre_p_root(24, k, weight=True) for k in range(24)]


def gamma_sample_grad(a: arb, x: arb) -> arb:
    """x times the integral of |ln t - digamma(a)| p(t) t / (p(x) x) over one tail, in s = ln(t/x).

    The tail is the one where the first factor keeps its sign. The exponent is concave. Each panel
    lets it fall by at most 12, and keeps |s| or x e^s from growing too fast for 24 nodes.
    """
    if not (a > 0 and x > 0):
        raise ArithmeticError
    with ctx.extraprec(max(0, int(float(a.max(x).log())))):
        offset = x.log() - a.digamma()
        side = 1 if offset > 0 else -1

        def exponent(s: arb) -> arb:
            return a * s - x * s.expm1()

        def smooth(start: arb, width: arb) -> bool:
            end = start + side * width
            curved = x * (start.max(end) + width / 2).exp()
            return bool(exponent(start) - exponent(end) < 12 and (width < 2 or curved < 1e-30))

        total, start, width = arb(0), arb(0), (1 / (abs(a - x) + x.sqrt() + 1)).mid()
        while exponent(start) > -70:
            width *= 4
            while not smooth(start, width):
                width /= 2
            for node, weight in legendre_rule():
                s = start + side * width * (1 + node) / 2
                total += weight * width / 2 * abs(offset + s) * exponent(s).exp()
            start = (start + side * width).mid()
        return x * total


def points(x: Inputs) -> list[tuple[Array, Array]]:
    a, large = x.spread(0.01, 200), x.spread(100, 1e12)
    any_shape, bands = x.spread(1e-30, 1e30), x.among(x.seams([1, 3, 7, 8, 15]))
    return [
        (a, x.rng.standard_gamma(a).clip(x.tiny)),
        (a, (a + 1) * x.spread(1e-3, 100)),
        (a, (a + 1) * x.among(x.seams([1 / 32, 1 / 8, 1 / 2, 2, 8]))),
        (bands, bands * x.spread(0.01, 20)),
        (large, large + np.sqrt(large) * x.even(-9, 9)),
        (any_shape, x.mix(x.spread(), x.spread(0.01, 30) * (any_shape + 1))),
    ]


REFERENCES = {"gamma_sample_grad": Reference(points, gamma_sample_grad, share=0.3, domain=positive)}
