//! Circular functions of `pi r` for `|r| <= 1/2`, which the reflection formulas need.

use crate::prelude::*;
use crate::tables::trig::*;

/// `sin(pi r) / (pi r)`.
#[inline(always)]
pub fn sinc_pi<L: Lanes>(r: Real<L>, p: impl Precision) -> Wide<L> {
    let square = r * r;
    Wide::ordered_sum(1.0, fit!(square, p, SINC_PI_TAIL_DOUBLE, SINC_PI_TAIL_SINGLE) * square)
}

/// `(pi cot(pi r) - 1/r) / r`.
#[inline(always)]
pub fn cot_pi_tail<L: Lanes>(r: Real<L>, p: impl Precision) -> Real<L> {
    fit!(r * r, p, COT_PI_TAIL_DOUBLE, COT_PI_TAIL_SINGLE)
}

/// `(pi / sin(pi r))^2 - 1/r^2`.
#[inline(always)]
pub fn csc_pi_tail<L: Lanes>(r: Real<L>, p: impl Precision) -> Real<L> {
    fit!(r * r, p, CSC_PI_TAIL_DOUBLE, CSC_PI_TAIL_SINGLE)
}

/// `(-1)^n` for a whole `n`.
#[inline(always)]
pub fn parity_sign<L: Lanes>(n: Real<L>) -> Real<L> {
    (n * 0.5).floor().mul_add(-2.0, n).mul_add(-2.0, 1.0)
}
