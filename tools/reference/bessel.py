"""The modified Bessel functions."""

from flint import arb

from .exact import Reference
from .inputs import Array, Inputs, binade_edges


def anywhere(x: Inputs) -> list[Array]:
    groups = [x.even(0, 4), x.even(0, 100), x.spread(), x.log_huge + x.even(-3, 6)]
    groups += [x.close_to([1.5451272579247]), x.seams(binade_edges(0, 6)[1:] - 1)]
    return list(map(x.signed, groups))


def i0e(x: arb) -> arb:
    return abs(x).bessel_i(0, scaled=True)


def i1e(x: arb) -> arb:
    return abs(x).bessel_i(1, scaled=True) * x.sgn()


def growth(x: arb) -> arb:
    return abs(x).min(arb(2000)).exp()


REFERENCES = {
    "i0e": Reference(anywhere, i0e),
    "i1e": Reference(anywhere, i1e),
    "i0": Reference(anywhere, lambda x: i0e(x) * growth(x)),
    "i1": Reference(anywhere, lambda x: i1e(x) * growth(x)),
    "i1_grad": Reference(anywhere, lambda x: (i0e(x) - i1e(x) / x) * growth(x)),
    "i0e_grad": Reference(anywhere, lambda x: i1e(x) - x.sgn() * i0e(x)),
    "i1e_grad": Reference(anywhere, lambda x: i0e(x) - i1e(x) * (x.sgn() + 1 / x)),
}
