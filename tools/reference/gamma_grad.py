"""The pathwise gradient of a gamma draw, by quadrature, which the library does not use."""

import numpy as np
from flint import acb, arb, ctx

from .exact import Reference
from .inputs import Array, Inputs


def gamma_sample_grad(a: arb, x: arb) -> arb:
    """x times the integral of |ln t - digamma(a)| p(t) t / (p(x) x) over one tail, in s = ln(t/x).

    The tail is the one where the first factor keeps its sign.
    """
    if not (a > 0 and x > 0):
        raise ArithmeticError
    with ctx.extraprec(max(0, int(float(a.max(x).log())))):
        offset = x.log() - a.digamma()
        side = 1 if offset > 0 else -1

        def exponent(s: acb) -> acb:
            return (a - x) * s - x * (s.expm1() - s)

        # The exponent is concave, so beyond -110 the rest is negligible.
        end = side * (1 / (abs(a - x) + x.sqrt() + 1)).mid()
        while not exponent(acb(end)).real < -110:
            end *= 2
        size = abs(offset) + abs(end)
        integral = acb.integral(
            lambda w, _: (offset + end * w) / size * exponent(end * w).exp(),
            0,
            1,
            rel_tol=2.0**-85,
            abs_tol=2.0**-110,
        )
        return x * end * size * integral.real


def points(x: Inputs) -> list[tuple[Array, Array]]:
    a, large = x.spread(0.01, 200), x.spread(100, 1e12)
    any_shape, bands = x.spread(high=min(x.huge, 1e60)), x.among(x.seams([1, 3, 7, 8, 15]))
    return [
        (a, x.rng.standard_gamma(a).clip(x.tiny)),
        (a, (a + 1) * x.spread(1e-3, 100)),
        (a, (a + 1) * x.among(x.seams([1 / 32, 1 / 8, 1 / 2, 2, 8]))),
        (bands, bands * x.spread(0.01, 20)),
        (large, large + np.sqrt(large) * x.even(-9, 9)),
        (any_shape, x.mix(x.spread(high=min(x.huge, 1e60)), x.spread(0.01, 30) * (any_shape + 1))),
    ]


REFERENCES = {"gamma_sample_grad": Reference(points, gamma_sample_grad, share=0.3)}
