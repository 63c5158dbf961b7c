"""The exponential."""

from collections.abc import Iterator

from mpmath import mp, mpf

from . import fit, rust


def items() -> Iterator[str]:
    high = mp.nint(mp.ln2 * 2**40) / 2**40
    yield rust.array(
        "LN_2",
        "`ln 2` as a sum. The first part has 40 bits, so its product with an exponent is exact.",
        [high, mp.ln2 - high],
    )
    end = mp.ln2 / 2 + mpf(2) ** -30
    yield from fit.polynomials(
        "TAIL",
        "(exp(r) - 1 - r) / r^2",
        lambda r: (mp.expm1(r) - r) / r**2,
        (-end, end),
        weight=lambda r: r * r / mp.expm1(r),
        precisions={"DOUBLE": 2.0**-57, "SINGLE": 2.0**-29},
    )
    yield from fit.polynomials(
        "COSH_TAIL",
        "(cosh(r) - 1) / r^2, in r^2,",
        lambda z: (mp.cosh(mp.sqrt(z)) - 1) / z,
        (0, end**2),
    )
    yield from fit.polynomials(
        "SINH_TAIL",
        "(sinh(r) - r) / r^3, in r^2,",
        lambda z: (mp.sinh(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        (0, end**2),
        lambda z: z,
    )
    yield rust.expansion("E", "`e` as a sum.", mp.e)
