//! The logarithm to more than working precision, for exponents that would magnify its rounding.

use crate::prelude::*;
use crate::tables::exp::LN_2;
use crate::tables::log::{CELL_START, CELL_TAIL_DOUBLE, CELLS};

/// `ln x` for a positive finite `x`, subnormal too, with a relative error below 2^-66.
///
/// `x = 2^k m`, and a table gives a short `c` near `1/m`, so that `r = c m - 1` is exact.
#[inline(always)]
pub fn wide_log<L: Lanes>(x: Real<L>) -> Wide<L> {
    const LEAST: u64 = CELL_START.to_bits();
    let bias = Real::splat(pow2(52) + 1023.0);
    let (x, bias) = branch!(x.lt(f64::MIN_POSITIVE), (x * pow2(64), bias + 64.0), (x, bias));
    let shifted = x.bits() + (1f64.to_bits() - LEAST);
    let k = ((shifted >> 52) | pow2(52).to_bits()).as_real() - bias;
    let m = ((shifted & ((1 << 52) - 1)) + LEAST).as_real();
    let [c, high, low, _] = Real::lookup(CELLS, (shifted >> 43) & (127 << 2));
    let r = m.mul_add(c, -1.0);
    // Both logarithms have 40 bits, so their sum is exact.
    let linear = Wide::ordered_sum(k.mul_add(LN_2[0], high), r);
    let square = Wide::product(r, r * -0.5);
    let sum = Wide::ordered_sum(linear.high, square.high);
    let rest = k.mul_add(LN_2[1], low) + (linear.low + sum.low + square.low);
    Wide::ordered_sum(sum.high, (square.high * r).mul_add(polynomial(r, &CELL_TAIL_DOUBLE), rest))
}

#[inline(always)]
fn wide_log_parts<L: Lanes>(x: Real<L>) -> [Real<L>; 2] {
    wide_log(x).parts()
}
stage!(WideLog = wide_log_parts(x) -> 2);

/// [`wide_log`] as a shared subroutine.
#[inline(always)]
pub fn call_wide_log<L: Lanes>(x: Real<L>) -> Wide<L> {
    Wide::from_parts(WideLog.call([x]))
}
