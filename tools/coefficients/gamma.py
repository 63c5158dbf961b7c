"""The gamma function and its logarithmic derivatives."""

from collections.abc import Iterator

from flint import arb, ctx
from mpmath import mp, mpf

from . import fit, piecewise, rust

FIRST_BINADE, END_BINADE = -4, 7
SMALL, LARGE = mpf(2) ** FIRST_BINADE, mpf(2) ** END_BINADE


def stirling_remainder(x: mpf) -> mpf:
    return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2


def scaled(x: mpf) -> mpf:
    return mp.sqrt(2 * mp.pi) * mp.exp(stirling_remainder(x))


def trigamma(x: mpf) -> mpf:
    with ctx.workprec(256):
        return fit.from_arb(arb(2).zeta(arb(x)))


def items() -> Iterator[str]:
    yield rust.constant("TABLE_START", "Where the piecewise tables start.", SMALL)
    yield rust.constant("TABLE_END", "Where the piecewise tables end.", LARGE)
    yield rust.expansion("LN_SQRT_2PI", "`ln(2 pi) / 2` as a sum.", mp.log(2 * mp.pi) / 2)
    pieces = piecewise.binade_pieces(FIRST_BINADE, END_BINADE)
    yield from piecewise.tables("GAMMALN", "ln gamma(x)", mp.loggamma, pieces, (14, 8), [1, 2])
    root = mp.findroot(mp.digamma, 1.46)
    yield from piecewise.tables("DIGAMMA", "digamma(x)", mp.digamma, pieces, (14, 8), [root])
    yield from fit.polynomials(
        "GAMMALN_1P",
        "ln gamma(1 + x) / x",
        lambda x: mp.loggamma(1 + x) / x,
        (-SMALL, SMALL),
    )
    yield from fit.polynomials(
        "DIGAMMA_1P", "digamma(1 + x)", lambda x: mp.digamma(1 + x), (-SMALL, SMALL), lambda x: x
    )
    yield from fit.polynomials(
        "STIRLING",
        "x (ln gamma(x) - (x - 1/2) ln x + x - ln(2 pi) / 2), in 1/x^2,",
        lambda z: stirling_remainder(1 / mp.sqrt(z)) / mp.sqrt(z),
        (0, LARGE**-2),
        mp.sqrt,
    )
    yield from fit.polynomials(
        "DIGAMMA_TAIL",
        "x^2 (digamma(x) - ln x + 1/(2x)), in 1/x^2,",
        lambda z: (mp.digamma(1 / mp.sqrt(z)) + mp.log(z) / 2 + mp.sqrt(z) / 2) / z,
        (0, mpf(1) / 64),
        lambda z: z,
    )
    yield from piecewise.tables("TRIGAMMA", "trigamma(x)", trigamma, pieces, (14, 8))
    yield from fit.polynomials(
        "TRIGAMMA_1P",
        "trigamma(1 + x)",
        lambda x: trigamma(1 + x),
        (-SMALL, SMALL),
        lambda x: x * x,
    )
    yield from fit.polynomials(
        "TRIGAMMA_TAIL",
        "x^2 (trigamma(x) - 1/x), in 1/x,",
        lambda u: (trigamma(1 / u) - u) / u**2,
        (0, 1 / LARGE),
        lambda u: u,
    )
    yield from fit.polynomials(
        "GAMMA_REGULAR", "gamma(x) - 1/x", lambda x: mp.gamma(x) - 1 / x, (-SMALL, SMALL), abs
    )
    yield from piecewise.tables("SCALED", "gamma(x) e^x x^(1/2 - x)", scaled, pieces, (14, 8))
    yield rust.expansion("SQRT_2PI", "`sqrt(2 pi)` as a sum.", mp.sqrt(2 * mp.pi))
    yield from fit.polynomials(
        "SCALED_TAIL",
        "x (gamma(x) e^x x^(1/2 - x) - sqrt(2 pi)), in 1/x,",
        lambda u: (scaled(1 / u) - mp.sqrt(2 * mp.pi)) / u,
        (0, 1 / LARGE),
        lambda u: u,
    )
    yield rust.array(
        "EULER_MACLAURIN",
        "`B(2j) / (2j)!` for `j` from 1.",
        [mp.bernoulli(2 * j) / mp.factorial(2 * j) for j in range(1, 10)],
    )
