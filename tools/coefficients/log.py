"""The logarithm."""

from collections.abc import Iterator

from mpmath import mp, mpf

from . import fit


def atanh_tail(z: mpf) -> mpf:
    s = mp.sqrt(z)
    return 2 * (mp.atanh(s) - s) / s**3


def cubic_remainder(t: mpf) -> mpf:
    with mp.extraprec(300):
        return (t - t**2 / 2 + t**3 / 3 - mp.log1p(t)) / t**4


def items() -> Iterator[str]:
    end = (3 - 2 * mp.sqrt(2)) ** 2 * (1 + mpf(2) ** -30)
    yield from fit.polynomials(
        "ATANH_TAIL", "2 (atanh(s) - s) / s^3, in s^2,", atanh_tail, (0, end), lambda z: z / 2
    )
    yield from fit.polynomials(
        "CUBIC_REMAINDER",
        "(t - t^2/2 + t^3/3 - ln(1 + t)) / t^4",
        cubic_remainder,
        (-0.125, 0.125),
        precisions={"DOUBLE": 2.0**-54},
    )
