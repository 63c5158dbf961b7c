//! What the Poisson and binomial samplers share.
//!
//! A count travels as the bit pattern of an `i64`, since a double cannot hold one past 2^53. Inside
//! a sampler it is a whole `base` near the mean, and a small offset from that.

use crate::prelude::*;

/// Below this mean inversion is quicker than rejection, whose constants hold from 10 on.
pub const REJECTION_FROM: f64 = 16.0;

/// The regions of a mean: inversion with a short search, with a long one, and rejection.
pub const LEVELS: [usize; 3] = [1, 1, 1];
/// The region of the short search, which ends within its steps 19 times in 20 or more.
pub const SHORT: usize = 0;
/// The region of rejection.
pub const REJECTION: usize = 2;

/// The region among [`LEVELS`].
#[inline(always)]
pub fn region<L: Lanes>(mean: Real<L>) -> Real<L> {
    mean.ge(REJECTION_FROM).select(2.0, mean.gt(4.5).select(1.0, 0.0))
}

/// A non-negative count, exactly.
#[inline(always)]
pub fn wide_of_count<L: Lanes>(count: Real<L>) -> Wide<L> {
    Wide::ordered_sum((count.bits() >> 32).value() * pow2(32), (count.bits() & 0xFFFF_FFFF).value())
}

/// A whole number below 2^51 in magnitude, in two's complement.
#[inline(always)]
fn small_integer<L: Lanes>(whole: Real<L>) -> Bits<L> {
    (whole + ROUNDER).bits() - ROUNDER.to_bits()
}

/// The base of a region with this mean, as a count: 0 for inversion.
#[inline(always)]
pub fn base_count<L: Lanes>(region: Real<L>, mean: Real<L>) -> Real<L> {
    let base = region.lt(REJECTION as f64).select(0.0, mean.floor());
    let upper = (base * pow2(-32)).floor();
    ((small_integer(upper) << 32) + small_integer(upper.mul_add(-pow2(32), base))).as_real()
}

/// The count `base + offset`, from a count and a whole number below 2^51 in magnitude.
#[inline(always)]
pub fn count<L: Lanes>(base: Real<L>, offset: Real<L>) -> Real<L> {
    (base.bits() + small_integer(offset)).as_real()
}
stage!(pub Count = count(base, offset) -> 1);
