//! What the Poisson and binomial samplers share.
//!
//! A count travels as the bit pattern of an `i64`, since a double cannot hold one past 2^53. Inside
//! a sampler it is a whole `base` near the mean, and a small offset from that.

use super::SampleOnce;
use super::uniform::{open_unit, unit};
use crate::elementary::log;
use crate::prelude::*;
use crate::repeat_while;

/// Below this mean inversion is quicker than rejection, whose constants hold from 10 on.
pub const REJECTION_FROM: f64 = 16.0;

/// The regions of a mean: two levels of inversion, so that short searches share vectors, then
/// rejection.
pub const LEVELS: [usize; 2] = [2, 1];

/// The region among [`LEVELS`].
#[inline(always)]
pub fn region<L: Lanes>(mean: Real<L>) -> Real<L> {
    mean.ge(REJECTION_FROM).select(2.0, mean.ge(4.0).select(1.0, 0.0))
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

/// The count `base + offset`, for whole numbers below 2^63 and 2^51.
#[inline(always)]
fn count_of<L: Lanes>(base: Real<L>, offset: Real<L>) -> Bits<L> {
    let upper = (base * pow2(-32)).floor();
    (small_integer(upper) << 32) + small_integer(upper.mul_add(-pow2(32), base) + offset)
}

/// Inversion by search from 0, where the mass of `k` is that of `k - 1` times `(first - (k - 1)
/// step) / k`. Everything is kept times `k!`, so nothing is divided.
///
/// Rounding can leave the largest uniforms above the sum of all masses. They are rejected at 80,
/// beyond which a mean below 16 leaves under 1e-29.
#[inline(always)]
fn invert<L: Lanes>(
    mass_of_zero: Real<L>,
    first: Real<L>,
    step: Real<L>,
    word: Real<L>,
) -> Real<L> {
    let start = [Real::splat(0.0), mass_of_zero, unit(word) - mass_of_zero];
    let [k, _, rest] =
        repeat_while!(start, |[k, _, rest]| rest.ge(0.0) & k.lt(80.0), |[k, mass, rest]| {
            let mass = mass * (-k).mul_add(step, first);
            [k + 1.0, mass, rest.mul_add(k + 1.0, -mass)]
        });
    // Past the last trial the masses are 0 only up to rounding.
    (rest.lt(0.0) & ((k - 0.5) * step).le(first)).select(k, NAN)
}
stage!(pub Invert = invert(mass_of_zero, first, step, word) -> 1);

/// A draw by [`Invert`].
pub fn by_inversion<E: Engine>(
    engine: &mut E,
    stream: u8,
    masses: [E::Column; 3],
) -> [E::Column; 1] {
    engine.sample_once(masses, |engine, [mass_of_zero, first, step]| {
        let word = engine.word(stream);
        engine.map(Invert, [mass_of_zero, first, step, word])
    })
}

/// The hat of transformed rejection (Hörmann 1993): for `u` uniform on `(-1/2, 1/2)`, the candidate
/// is the floor of `(2a / (1/2 - |u|) + b) u + centre`.
#[derive(Clone, Copy)]
pub struct Hat<L: Lanes> {
    /// The weight of the tails.
    pub a: Real<L>,
    /// The width of the middle.
    pub b: Real<L>,
    /// The centre, less the base.
    pub centre: Real<L>,
}

impl<L: Lanes> Hat<L> {
    /// The candidate's offset from the base, and `1/2 - |u|`.
    #[inline(always)]
    pub fn candidate(self, word: Real<L>) -> [Real<L>; 2] {
        let u = open_unit(word) - 0.5;
        let gap = 0.5 - u.abs();
        [((self.a + self.a) / gap + self.b).mul_add(u, self.centre).floor(), gap]
    }

    /// The logarithm of a uniform height under the hat, whose area is `area`.
    #[inline(always)]
    pub fn log_height(self, area: Real<L>, gap: Real<L>, word: Real<L>) -> Real<L> {
        let square = gap * gap;
        log(open_unit(word) * area * square / self.b.mul_add(square, self.a), Double)
    }
}

/// The candidate's offset if it is in the box that lies under every mass; otherwise NaN.
#[inline(always)]
fn squeeze<L: Lanes>(
    a: Real<L>,
    b: Real<L>,
    centre: Real<L>,
    box_height: Real<L>,
    first: Real<L>,
    second: Real<L>,
) -> Real<L> {
    let [offset, gap] = Hat { a, b, centre }.candidate(first);
    (gap.ge(0.07) & open_unit(second).le(box_height)).select(offset, NAN)
}
stage!(pub Squeeze = squeeze(a, b, centre, box_height, first, second) -> 1);

#[inline(always)]
fn count<L: Lanes>(mean: Real<L>, offset: Real<L>) -> Real<L> {
    count_of(mean.floor(), offset).as_real()
}
stage!(pub Count = count(mean, offset) -> 1);
