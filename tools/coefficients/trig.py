"""The circular functions and their inverses."""

from collections.abc import Iterator

from mpmath import mp, mpf

from . import fit, rust

ATAN_END = 0.55


def quadrants_of_power(exponent: int) -> list[mpf]:
    """2^exponent 2/pi modulo 4, in four pieces that are multiples of 2^-50, 2^-102, and so on."""
    with mp.workprec(1400):
        rest, pieces = mp.fmod(mp.ldexp(2 / mp.pi, exponent), 4), []
        for bits in (50, 102, 154, 206):
            pieces.append(mp.ldexp(mp.floor(mp.ldexp(rest, bits)), -bits))
            rest -= pieces[-1]
    return pieces


def in_square(f: fit.Function) -> fit.Function:
    return lambda z: f(mp.sqrt(z))


def items() -> Iterator[str]:
    yield rust.expansion("HALF_PI", "`pi / 2` as a sum.", mp.pi / 2, 3)
    yield rust.table(
        "QUADRANTS",
        "`2^(16 j) 2/pi` modulo 4 for `j` from -2 on, as sums of four.",
        [quadrants_of_power(16 * j) for j in range(-2, 61)],
    )
    yield rust.constant("ATAN_END", "Where the polynomial for `atan` ends.", ATAN_END)
    octant, pi = (mp.pi / 4 + mpf(2) ** -20) ** 2, mp.pi
    # The name, the function of r, the end of r^2, and its share of the result.
    fits: list[tuple[str, str, fit.Function, mpf, fit.Function | None]] = [
        (
            "SIN_TAIL",
            "(sin r - r) / r^3",
            lambda r: (mp.sin(r) - r) / r**3,
            octant,
            lambda z: 2 * z,
        ),
        (
            "COS_TAIL",
            "(cos r - 1 + r^2/2) / r^4",
            lambda r: (mp.cos(r) - 1 + r * r / 2) / r**4,
            octant,
            lambda z: 2 * z * z,
        ),
        ("ASIN_TAIL", "(asin r - r) / r^3", lambda r: (mp.asin(r) - r) / r**3, 0.25, lambda z: z),
        (
            "ATAN_TAIL",
            "(atan r - r) / r^3",
            lambda r: (mp.atan(r) - r) / r**3,
            ATAN_END**2,
            lambda z: z,
        ),
        (
            "SINC_PI_TAIL",
            "(sin(pi r) / (pi r) - 1) / r^2",
            lambda r: (mp.sincpi(r) - 1) / r**2,
            0.25,
            None,
        ),
        (
            "COT_PI_TAIL",
            "(pi cot(pi r) - 1/r) / r",
            lambda r: (pi * mp.cot(pi * r) - 1 / r) / r,
            0.25,
            None,
        ),
        (
            "CSC_PI_TAIL",
            "(pi / sin(pi r))^2 - 1/r^2",
            lambda r: (pi / mp.sinpi(r)) ** 2 - 1 / r**2,
            0.25,
            None,
        ),
    ]
    for name, formula, f, end, weight in fits:
        yield from fit.polynomials(name, f"{formula}, in r^2,", in_square(f), (0, end), weight)
