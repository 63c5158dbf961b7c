"""The gamma function and its relatives."""

from collections.abc import Callable

import numpy as np
from flint import acb, arb

from .exact import Reference
from .inputs import Array, Inputs

PIECES = [2.0**binade * (1 + k / 8) for binade in range(-4, 8) for k in range(8)]


def anywhere(x: Inputs) -> list[Array]:
    return [
        x.spread(),
        x.spread(0.01, 200),
        x.close_to([1, 2, 1.4616321449683622]),
        x.seams([*PIECES, -1 / 16, -128]),
        -x.even(0, 40),
        -x.spread(high=1 / x.eps / 16),
        x.close_to(-np.arange(1.0, 30)),
    ]


def reflected(f: Callable[[arb], arb]) -> Reference:
    return Reference(anywhere, f, lambda x: abs(f(1 - x)).max(arb(1)) if x < 0 else 0)


REFERENCES = {
    "gammaln": reflected(lambda x: acb(x).lgamma().real),
    "digamma": reflected(arb.digamma),
}
