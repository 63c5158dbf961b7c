//! Circular functions of `pi r` for `|r| <= 1/2`, which the reflection formulas need.

use crate::prelude::*;
use crate::tables::trig::*;

/// `sin(pi r) / (pi r)`.
#[inline(always)]
pub fn sinc_pi<L: Lanes>(r: Real<L>, p: impl Precision) -> Real<L> {
    let square = r * r;
    fit!(square, p, SINC_PI_TAIL_DOUBLE, SINC_PI_TAIL_SINGLE).mul_add(square, 1.0)
}

/// `(pi cot(pi r) - 1/r) / r`.
#[inline(always)]
pub fn cot_pi_tail<L: Lanes>(r: Real<L>, p: impl Precision) -> Real<L> {
    fit!(r * r, p, COT_PI_TAIL_DOUBLE, COT_PI_TAIL_SINGLE)
}
