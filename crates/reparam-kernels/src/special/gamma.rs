//! The gamma function and its sign.
//!
//! | Region | Method |
//! |---|---|
//! | `x >= 1/16` | `x^(x - 1/2) e^-x`, with a wide exponent, times a tabulated factor |
//! | `abs(x) < 1/16` | `1/x` plus a polynomial |
//! | `x <= -1/16` | reflection (DLMF 5.5.3) |

use crate::elementary::{Exp, Log, exp, exp_parts, log_normal, parity_sign, sinc_pi, wide_log};
use crate::prelude::*;
use crate::tables::gamma::*;

const PIECES: Pieces = Pieces { start: TABLE_START, double: SCALED_DOUBLE, single: SCALED_SINGLE };

/// `gamma(x) e^x x^(1/2 - x)` for `x >= 1/16`. It falls to `sqrt(2 pi)` (DLMF 5.11.3).
#[inline(always)]
fn stirling_factor<L: Lanes>(x: Real<L>, p: impl Precision) -> Wide<L> {
    branch!(x.lt(TABLE_END), Piece::at(x, x, None, PIECES, p).wide(), {
        let inverse = 1.0 / x;
        let series = fit!(inverse, p, SCALED_TAIL_DOUBLE, SCALED_TAIL_SINGLE);
        Wide::ordered_sum(SQRT_2PI[0], series.mul_add(inverse, SQRT_2PI[1]))
    })
}

/// `gamma(x) e^x x^(1/2 - x)` for any `x > 0`.
#[inline(always)]
fn scaled_gamma<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    branch!(
        x.lt(TABLE_START),
        {
            let growth = Exp(p).call([x - x * Log(p).call([x])[0]])[0];
            fit!(x, p, GAMMA_REGULAR_DOUBLE, GAMMA_REGULAR_SINGLE).mul_add(x, 1.0) * growth
                / x.sqrt()
        },
        stirling_factor(x, p).high
    )
}
stage!(pub ScaledGamma<P> = scaled_gamma(x) -> 1);

/// `gamma(x)`.
#[inline(always)]
pub fn gamma<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    // Past 256 the result has overflowed, or on the negative side underflowed.
    let size = x.abs().at_most(256.0);
    branch!(
        size.lt(TABLE_START),
        1.0 / x + fit!(x, p, GAMMA_REGULAR_DOUBLE, GAMMA_REGULAR_SINGLE),
        if p.is_single() {
            let exponent = log_normal(size, Double).mul_add(size - 0.5, -size);
            let of_size = exp(exponent, p) * stirling_factor(size, p).high;
            branch!(
                x.lt(0.0),
                Reflect.call([x, of_size.at_most(1e290), Real::splat(0.0)])[0],
                of_size
            )
        } else {
            let exponent = wide_log(size) * Wide::sum(size, -0.5) - size;
            let (mantissa, k) = exp_parts(exponent, p);
            let mantissa = mantissa * stirling_factor(size, p);
            let [mantissa, k] = branch!(
                x.lt(0.0),
                [Reflect.call([x, mantissa.high, mantissa.low])[0], -k],
                [mantissa.value(), k]
            );
            times_power_of_two(mantissa, k)
        }
    )
}
stage!(pub Gamma<P> = gamma(x) -> 1);

/// `-pi / (x sin(pi x) (high + low))`; NaN at a pole.
#[inline(always)]
fn reflect<L: Lanes>(x: Real<L>, high: Real<L>, low: Real<L>) -> Real<L> {
    let n = x.round();
    let divisor = Wide::product(x - n, -x) * sinc_pi(x - n, Double) * Wide { high, low };
    (Wide::of(parity_sign(n)) / divisor).value()
}
stage!(Reflect = reflect(x, high, low) -> 1);

/// The sign of `gamma(x)`.
#[inline(always)]
fn gammasgn<L: Lanes>(x: Real<L>, _: impl Precision) -> Real<L> {
    let whole = x.floor();
    let negative = whole.lt(x).select(parity_sign(whole), NAN);
    x.ge(0.0).select(Real::splat(1.0).flip_sign(x), negative)
}
stage!(pub Gammasgn<P> = gammasgn(x) -> 1);
