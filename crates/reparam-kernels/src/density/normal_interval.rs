//! The logarithm of the standard normal mass between two points.
//!
//! | Region | Method |
//! |---|---|
//! | narrow: `width max(1, abs(middle)) < 1/2` | the Taylor series about the middle |
//! | on one side of 0 | a difference of scaled tails, the second below 0.7 of the first |
//! | across 0 | one less both tails, which leave at least 0.19 |

use core::f64::consts::FRAC_1_SQRT_2;

use crate::elementary::{Exp, Log, Log1p};
use crate::prelude::*;
use crate::special::{Erfcx, Ndtr};
use crate::tables::gamma::LN_SQRT_2PI;

/// `ln(ndtr(high) - ndtr(low))`.
#[inline(always)]
pub fn log_ndtr_diff<L: Lanes>(low: Real<L>, high: Real<L>, _: impl Precision) -> Real<L> {
    let [near, far] = (low + high).lt(0.0).choose([-high, -low], [low, high]);
    let (width, middle) = (far - near, near.mul_add(0.5, far * 0.5));
    let ln = branch!((width * middle.at_least(1.0)).lt(0.5), narrow(middle, width), {
        branch!(near.gt(0.0), one_sided(near, far, width * middle), {
            let tails = Ndtr(Double).call([near])[0] + Ndtr(Double).call([-far])[0];
            Log1p(Double).call([-tails])[0]
        })
    });
    low.lt(high).select(ln, low.eq(high).select(-INFINITY, NAN))
}
stage!(pub LogNdtrDiff<P> = log_ndtr_diff(low, high) -> 1);

/// The mean of the density over the interval is its value at the middle, times the sum of
/// `He_2k(middle) h^2k / (2k + 1)!` for the half width `h`. The term after the last is below 2^-58.
#[inline(always)]
fn narrow<L: Lanes>(middle: Real<L>, width: Real<L>) -> Real<L> {
    let (tilt, square) = (middle * width * 0.5, width * width * 0.25);
    let (mut even, mut odd, mut sum) = (Real::splat(1.0), Real::splat(0.0), Real::splat(1.0));
    let mut factorial = 1.0;
    unroll!(8, |k| {
        let order = (2 * k + 2) as f64;
        odd = tilt.mul_add(even, square * odd * (2.0 - order));
        even = tilt.mul_add(odd, square * even * (1.0 - order));
        factorial *= order * (order + 1.0);
        sum = even.mul_add(1.0 / factorial, sum);
    });
    let logs = Log(Double).call([width])[0] + Log(Double).call([sum])[0];
    (middle * -0.5).mul_add(middle, logs - LN_SQRT_2PI[0])
}

/// `fall` is how far the log-density falls from `near` to `far`.
#[inline(always)]
fn one_sided<L: Lanes>(near: Real<L>, far: Real<L>, fall: Real<L>) -> Real<L> {
    let [first] = Erfcx(Double).call([near * FRAC_1_SQRT_2]);
    let second = Erfcx(Double).call([far * FRAC_1_SQRT_2])[0] * Exp(Double).call([-fall])[0];
    (near * -0.5).mul_add(near, Log(Double).call([(first - second) * 0.5])[0])
}
