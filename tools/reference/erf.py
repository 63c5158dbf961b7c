"""The error function and its relatives."""

import numpy as np
from flint import arb

from .exact import Reference, between
from .inputs import Array, Inputs, binade_edges


def anywhere(x: Inputs) -> list[Array]:
    halfway = (np.arange(0, 769, 7) + 0.5) / 128
    seams = x.seams([*halfway, 6, 6 * 2**0.5, 8.4, *(binade_edges(0, 6) - 1)])
    return [x.even(-7, 7), x.even(-40, 40), x.signed(x.spread()), x.even(0, 0.03), x.signed(seams)]


def probabilities(x: Inputs) -> list[Array]:
    seams = x.seams([*binade_edges(-11, 0)[:-1], *np.exp(-binade_edges(2, 6))])
    return [x.even(0, 1), x.spread(high=1), 1 - x.spread(x.eps, 1), x.close_to([0.5]), seams]


def erfcx(x: arb) -> arb:
    if x > 1e5:  # Arb's erfc may give up past 2^19. DLMF 7.12.1; the next term is below 2^-130
        z = 1 / (2 * x * x)
        return (1 - z + 3 * z**2 - 15 * z**3) / (x * arb.pi().sqrt())
    x = x.max(arb(-40))
    return x.erfc() * (x * x).exp()


def erfcx_grad(x: arb) -> arb:
    if x > 1e5:
        z = 1 / (2 * x * x)
        return 2 * (-z + 3 * z**2 - 15 * z**3) / arb.pi().sqrt()
    return 2 * x * erfcx(x) - 2 / arb.pi().sqrt()


def erfc(x: arb) -> arb:
    return x.min(arb(40)).max(arb(-40)).erfc()


def ndtr(x: arb) -> arb:
    return erfc(-x / arb(2).sqrt()) / 2


def log_ndtr(x: arb) -> arb:
    return (erfcx(-x / arb(2).sqrt()) / 2).log() - x * x / 2 if x < 0 else (-ndtr(-x)).log1p()


REFERENCES = {
    "erf": Reference(anywhere, arb.erf),
    "erfc": Reference(anywhere, erfc),
    "erfcx": Reference(anywhere, erfcx),
    "erfcx_grad": Reference(anywhere, erfcx_grad),
    "ndtr": Reference(anywhere, ndtr),
    "log_ndtr": Reference(anywhere, log_ndtr),
    "erfinv": Reference(
        lambda x: [x.signed(p) for p in probabilities(x)], arb.erfinv, domain=between(-1, 1)
    ),
    "erfcinv": Reference(
        lambda x: [2 * p for p in probabilities(x)], arb.erfcinv, domain=between(0, 2)
    ),
    "ndtri": Reference(
        probabilities, lambda p: -arb(2).sqrt() * (2 * p).erfcinv(), domain=between(0, 1)
    ),
}
