"""Near-minimax polynomials, by interpolation at Chebyshev nodes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from flint import arb
from mpmath import mp, mpf

from . import rust

Function = Callable[[mpf], mpf]
# Name suffix and the error allowed to a fit. Single leaves room for the final rounding to f32.
PRECISIONS = {"DOUBLE": 2.0**-56, "SINGLE": 2.0**-29}


@cache
def nodes(size: int) -> list[mpf]:
    return [mp.cospi(mpf(2 * k + 1) / (2 * size)) for k in range(size)]


@cache
def cosines(size: int) -> list[list[mpf]]:
    angles = [mpf(2 * k + 1) / (2 * size) for k in range(size)]
    return [[mp.cospi(j * angle) for angle in angles] for j in range(size)]


def chebyshev_series(values: Sequence[mpf]) -> list[mpf]:
    """The Chebyshev coefficients of the polynomial with these values at the nodes."""
    series = [2 * mp.fdot(row, values) / len(values) for row in cosines(len(values))]
    return [series[0] / 2, *series[1:]]


def powers(series: Sequence[mpf], low: mpf, high: mpf) -> list[mpf]:
    """A Chebyshev series on [low, high] as coefficients of 1, x, x^2, ..."""
    slope, shift = 2 / (mpf(high) - low), -(mpf(high) + low) / (mpf(high) - low)
    total = [mpf(0)] * len(series)
    before, current = [shift, slope], [mpf(1)]
    for coefficient in series:
        for k, value in enumerate(current):
            total[k] += coefficient * value
        following = [2 * (shift * a + slope * b) for a, b in zip([*current, 0], [0, *current])]
        for k, value in enumerate(before):
            following[k] -= value
        before, current = current, following
    return total


def interpolate(f: Function, low: mpf, high: mpf, terms: int) -> list[mpf]:
    # The nudge keeps the middle node off a removable singularity at the centre.
    middle, radius = (mpf(low) + high) / 2, (mpf(high) - low) / 2
    values = [f(middle + radius * (node + mpf(2) ** -64)) for node in nodes(terms)]
    return powers(chebyshev_series(values), low, high)


def evaluate(coefficients: Sequence[mpf], x: mpf) -> mpf:
    return mp.polyval(list(coefficients)[::-1], x)


def probes(low: mpf, high: mpf, size: int) -> list[mpf]:
    return [(mpf(low) + high) / 2 + (mpf(high) - low) / 2 * node for node in nodes(size)]


def from_arb(value: arb) -> mpf:
    mantissa, exponent = value.mid().man_exp()
    return mp.ldexp(int(mantissa), int(exponent))


def bits(error: mpf) -> str:
    return f"2^{float(mp.log(error, 2)):.1f}"


def shortest(
    f: Function, low: mpf, high: mpf, tolerance: float, weight: Function | None = None
) -> tuple[list[mpf], mpf]:
    """The shortest fit whose error, times `weight` (default: 1 / f), is within the tolerance."""
    samples = [(x, f(x)) for x in probes(low, high, 96)]
    weights = [weight(x) if weight else 1 / value for x, value in samples]
    for terms in range(1, 48):
        fitted = interpolate(f, low, high, terms)
        error = max(abs((evaluate(fitted, x) - y) * w) for (x, y), w in zip(samples, weights))
        if error <= tolerance:
            return fitted, error
    raise ArithmeticError("no polynomial of reasonable length fits")


def polynomials(
    name: str,
    formula: str,
    f: Function,
    interval: tuple[mpf, mpf],
    weight: Function | None = None,
    precisions: dict[str, float] = PRECISIONS,
) -> Iterator[str]:
    """One array for each precision. `weight` turns an error in `f` into one of the result."""
    low, high = interval
    for suffix, tolerance in precisions.items():
        fitted, error = shortest(f, low, high, tolerance, weight)
        about = f"`{formula}` on `[{float(low):.6g}, {float(high):.6g}]`; error {bits(error)}."
        yield rust.array(f"{name}_{suffix}", about, fitted)
