"""The circular functions."""

from collections.abc import Iterator

from mpmath import mp

from . import fit


def items() -> Iterator[str]:
    yield from fit.polynomials(
        "SINC_PI_TAIL",
        "(sin(pi r) / (pi r) - 1) / r^2, in r^2,",
        lambda z: (mp.sincpi(mp.sqrt(z)) - 1) / z,
        (0, 0.25),
    )
    yield from fit.polynomials(
        "COT_PI_TAIL",
        "(pi cot(pi r) - 1/r) / r, in r^2,",
        lambda z: (mp.pi * mp.sqrt(z) * mp.cot(mp.pi * mp.sqrt(z)) - 1) / z,
        (0, 0.25),
    )
