//! Powers of two and neighbouring numbers.

use crate::prelude::*;

/// Adding this to a number below 2^51 rounds it to a whole one, and leaves that, in two's
/// complement, in the low bits of the sum.
pub const ROUNDER: f64 = 1.5 * pow2(52);

/// `2^exponent`, for a normal result.
pub const fn pow2(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// `2^exponent`, for a whole `exponent` from -1022 to 1023.
#[inline(always)]
pub fn power_of_two<L: Lanes>(exponent: Real<L>) -> Real<L> {
    ((exponent + (ROUNDER + 1023.0)).bits() << 52).as_real()
}

/// `x 2^exponent`, for a whole `exponent` of at most 3000 in magnitude.
#[inline(always)]
pub fn times_power_of_two<L: Lanes>(x: Real<L>, exponent: Real<L>) -> Real<L> {
    branch!(exponent.abs().lt(1023.0), x * power_of_two(exponent), {
        let third = (exponent * (1.0 / 3.0)).round();
        x * power_of_two(third) * power_of_two(third) * power_of_two(exponent - 2.0 * third)
    })
}

/// The least number of the result's type above `x`, which is a finite one of that type.
#[inline(always)]
pub fn next_up<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    // Just over half a unit in the last place (Rump, Zimmermann, Boldo and Melquiond 2009).
    let step = p.pick(pow2(-53) + pow2(-105), pow2(-24) + pow2(-47));
    let subnormal_step = p.pick(f64::from_bits(1), pow2(-149));
    p.round(x.abs().mul_add(step, x).at_least(x + subnormal_step))
}

/// The greatest number of the result's type below `x`, which is a finite one of that type.
#[inline(always)]
pub fn next_down<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    0.0 - next_up(-x, p)
}
