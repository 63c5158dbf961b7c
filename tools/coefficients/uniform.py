"""The uniform expansion of the incomplete beta and gamma functions."""

from collections.abc import Iterator, Sequence

from flint import fmpq, fmpq_poly
from mpmath import mpf

from . import fit, rust

LEAST_SIZE = 16
# The largest |zeta| in the region, which the gamma law reaches at half its mean.
REACH = mpf("0.622")
TOLERANCE = 2.0**-57
# The derivatives converge later than the value.
SINGLE_TOLERANCE = 2.0**-35


def jacobian(count: int) -> list[fmpq_poly]:
    """The Taylor coefficients of zeta / u, as polynomials in the skew.

    They follow from u du/dzeta = zeta (1 + skew u - (1 - skew^2) u^2 / 4).
    """
    skew, zero = fmpq_poly([0, 1]), fmpq_poly([])
    u = [zero, fmpq_poly([1])]
    for n in range(2, count + 1):
        square = sum((u[j] * u[n - 1 - j] for j in range(n)), zero)
        right = skew * u[n - 1] - (1 - skew * skew) * square / 4
        known = sum((u[j] * u[n + 1 - j] for j in range(2, n)), zero)
        u.append(right * fmpq(1, n + 1) - known / 2)
    f = [fmpq_poly([1])]
    for n in range(1, count):
        f.append(-sum((u[j + 1] * f[n - j] for j in range(1, n + 1)), zero))
    return f


def numbers(polynomial: fmpq_poly) -> list[mpf]:
    return [mpf(int(c.p)) / int(c.q) for c in polynomial.coeffs()]


def influence(order: int, coefficients: Sequence[mpf]) -> mpf:
    """The most that one coefficient adds to the sum, relative to the tail."""
    weight = max(abs(fit.evaluate(coefficients, mpf(k) / 16)) for k in range(17))
    total = mpf(0)
    for power in range(order - 1, -1, -2):
        total += weight * REACH**power
        weight *= mpf(power) / LEAST_SIZE
    return total * REACH


def items() -> Iterator[str]:
    f = [numbers(polynomial) for polynomial in jacobian(33)]
    last = max(k for k in range(1, len(f)) if influence(k, f[k]) > TOLERANCE)
    error = fit.bits(sum(influence(k, f[k]) for k in range(last + 1, len(f))))
    yield rust.constant("LEAST_SIZE", "The least `nu` that these terms serve.", mpf(LEAST_SIZE))
    enough = max(k for k in range(1, len(f)) if influence(k, f[k]) > SINGLE_TOLERANCE)
    yield rust.count("SINGLE_ROWS", "The rows of each table that `f32` needs.", (enough + 1) // 2)
    for name, first, about in (
        ("ODD", 1, "`f_1, f_3, ...` over the skew"),
        ("EVEN", 2, "`f_2, f_4, ...`"),
    ):
        rows = [rust.lines(f[k][k % 2 :: 2]) for k in range(first, last + 1, 2)]
        body = "".join(f"  &[\n{row}  ],\n" for row in rows)
        text = f"{about}, as polynomials in the skew's square. The terms left out reach {error}."
        yield f"{rust.doc(text)}pub const {name}: &[&[f64]] = &[\n{body}];\n"
