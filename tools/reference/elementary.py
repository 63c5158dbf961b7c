"""The elementary functions."""

import numpy as np
from flint import arb

from .exact import Reference
from .inputs import Array, Inputs


def exponents(x: Inputs) -> list[Array]:
    halfway = (np.arange(-60, 60) + 0.5) * np.log(2)
    ends = [-40, -708, 708, x.log_huge, np.log(x.tiny), np.log(x.least)]
    end = x.log_huge + 40
    return [x.even(-2, 2), x.even(-end, end), x.signed(x.spread()), x.seams([*halfway, *ends])]


def positives(x: Inputs) -> list[Array]:
    seams = [x.tiny, *(2.0 ** (np.arange(-8, 8) / 2))]
    return [x.spread(), x.even(0, 4), x.close_to([1]), x.seams(seams)]


REFERENCES = {
    "exp": Reference(exponents, lambda x: x.min(arb(800)).max(arb(-800)).exp()),
    "expm1": Reference(exponents, lambda x: x.min(arb(800)).expm1()),
    "log": Reference(positives, arb.log),
    "log1p": Reference(
        lambda x: [x.spread(), -x.spread(high=1), *(y - 1 for y in positives(x)[1:])], arb.log1p
    ),
}
