"""The logarithm."""

from collections.abc import Iterator

from mpmath import mp, mpf

from . import fit, rust

# 128 cells of equal width in bit patterns span a binade from here, with 1 in the middle of one.
CELL_START = 181.5 / 256


def atanh_tail(z: mpf) -> mpf:
    s = mp.sqrt(z)
    return 2 * (mp.atanh(s) - s) / s**3


def cubic_remainder(t: mpf) -> mpf:
    with mp.extraprec(300):
        return (t - t**2 / 2 + t**3 / 3 - mp.log1p(t)) / t**4


def cell(number: int) -> list[mpf]:
    """A short c near the cell's reciprocal, and -ln c as a sum whose first part has 40 bits."""
    edges = [mpf(CELL_START) + mpf(number + k) / 256 for k in (0, 1)]
    low, high = (edge if edge < 1 else 2 * edge - 1 for edge in edges)
    steps = 128 if high < 1 else 256
    c = mpf(1) if low < 1 < high else mp.nint(steps * 2 / (low + high)) / steps
    # c m is a multiple of 2^-60, so below 2^-7 the difference from 1 is a double.
    if max(abs(c * low - 1), abs(c * high - 1)) >= 2.0**-7:
        raise ArithmeticError("the reduced argument would round")
    leading = mp.nint(-mp.log(c) * 2**40) / 2**40
    return [c, leading, -mp.log(c) - leading, mpf(0)]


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
    yield rust.constant("CELL_START", "Where the first cell starts.", CELL_START)
    about = "For each cell: `c`, `-ln c` as a sum, and padding."
    yield rust.table("CELLS", about, [cell(number) for number in range(128)])
    yield from fit.polynomials(
        "CELL_TAIL",
        "-2 (ln(1 + r) - r + r^2/2) / r^3",
        lambda r: 2 * (r * cubic_remainder(r) - mpf(1) / 3),
        (-(2.0**-7), 2.0**-7),
        precisions={"DOUBLE": 2.0**-54},
    )
