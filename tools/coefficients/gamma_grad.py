"""The pathwise gradient of a gamma draw."""

from collections.abc import Iterator
from functools import partial

from flint import arb, ctx
from mpmath import mp, mpf

from . import fit, patches, rust

# Bands of u = 1 / (a + 1), and the centres of the bins of y = x / (a + 1).
# Small shapes need half as many terms again, so they get a table of their own.
BANDS = {
    "SMALL": [(0.5, 1.0), (0.25, 0.5)],
    "LARGE": [(0.125, 0.25), (0.0625, 0.125), (0.0, 0.0625)],
}
CENTRES = [1 / 16, 1 / 4, 1.0, 4.0]


def by_series(a: arb, x: arb) -> arb:
    """DLMF 8.7.1, differentiated term by term."""
    term, weight, total, shifted = arb(1), (a + 1).digamma() - x.log(), arb(0), a
    while term > 2.0**-150:
        total += term * weight
        shifted += 1
        term, weight = term * x / shifted, weight + 1 / shifted
    return total


def by_fraction(a: arb, x: arb) -> arb:
    """Legendre's fraction (DLMF 8.9.2, contracted) and its derivative, from the bottom up."""
    depth = 400
    value, slope = x + 2 * depth + 1 - a, arb(-1)
    for n in range(depth, 0, -1):
        ratio = n * (a - n) / value
        value, slope = (x + 2 * n - 1 - a + ratio).mid(), ((n - ratio * slope) / value - 1).mid()
    return a * (x.log() - a.digamma() - slope / value) / value


def elasticity(middle: float, centre: float, offset: mpf, s: mpf) -> mpf:
    """(a / x) dx/da at u = middle + offset and s = tanh(ln(y / centre) / 4)."""
    with ctx.workprec(256):
        z = 1 / arb(middle + offset)
        a, x = z - 1, z * centre * arb((1 + s) / (1 - s)) ** 2
        return fit.from_arb(by_fraction(a, x) if x > z and x > 60 else by_series(a, x))


def items() -> Iterator[str]:
    end = (3 - 2 * mp.sqrt(2)) * (1 + mpf(2) ** -30)
    yield rust.count("BINS", "Factors of 4 in `x / (a + 1)`, from 1/32.", len(CENTRES))
    for name, bands in BANDS.items():
        fitted = []
        for low, high in bands:
            middle, radius = (low + high) / 2, mpf(high - low) / 2
            for centre in CENTRES:
                f = partial(elasticity, middle, centre)
                fitted.append(patches.Patch.of(f, (-radius, radius), (-end, end)))
        yield rust.count(f"{name}_BANDS", "Binades of `a + 1` in this table.", len(bands))
        yield from patches.tables(
            name,
            "`(a / x) dx/da` in `u = 1 / (a + 1)` and `s = tanh(ln(y) / 4)`, with `y = x u`, "
            "both taken from the centre of the patch.",
            fitted,
            {"DOUBLE": 2.0**-53, "SINGLE": 2.0**-30},
        )
