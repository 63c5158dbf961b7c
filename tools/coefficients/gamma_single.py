"""The `f32` shortcuts of `gammaln` and its derivatives."""

from collections.abc import Iterator

import numpy as np
from flint import arb
from mpmath import mp

from . import rust
from .cubic_fit import Table, items_of


def items() -> Iterator[str]:
    root = float(np.float32(float(mp.findroot(mp.digamma, 1.5))))
    yield rust.single("DIGAMMA_ROOT", "The nearest `f32` to the positive root of digamma.", root)
    yield from items_of(
        Table(
            "GAMMALN_CUBICS",
            "gammaln(x) / (clamp(x, 1/2, 4) - (x < 3/2 ? 1 : 2))",
            arb.lgamma,
            2**-8,
            2**20,
            factor=lambda x: x.max(arb(0.5)).min(arb(4)) - (1 if x < 1.5 else 2),
        ),
        Table(
            "DIGAMMA_CUBICS",
            "digamma(x) / (clamp(x, 3/4, 2) - DIGAMMA_ROOT)",
            arb.digamma,
            2**-8,
            2**16,
            factor=lambda x: x.max(arb(0.75)).min(arb(2)) - root,
        ),
        Table("TRIGAMMA_CUBICS", "trigamma(x)", lambda x: arb(2).zeta(x), 2**-5, 2**9, 6),
    )
