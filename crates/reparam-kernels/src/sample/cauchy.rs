//! Cauchy draws, by inversion.

use crate::elementary::octant_sin_cos;
use crate::prelude::*;

/// The two sides of a right triangle whose ratio is a Cauchy variate; the second is positive.
///
/// The top 62 bits give an angle below `pi/4`, bit 1 its complement and bit 0 its sign. So both
/// tails come from small angles, which keep all their bits.
#[inline(always)]
pub fn cauchy_sides<L: Lanes>(word: Real<L>) -> [Real<L>; 2] {
    let (high, low) = ((word.bits() >> 12).value(), (word.bits() & 0xFFC).value());
    let share = high.mul_add(pow2(-52), low.mul_add(pow2(-64), pow2(-63)));
    let [sine, cosine] = octant_sin_cos(share * core::f64::consts::FRAC_PI_4);
    let [top, bottom] = word.bits().bit(1).choose([cosine, sine], [sine, cosine]);
    [top.flip_sign((word.bits() << 63).as_real()), bottom]
}

#[inline(always)]
fn tangent<L: Lanes>(word: Real<L>) -> Real<L> {
    let [top, bottom] = cauchy_sides(word);
    top / bottom
}
stage!(pub Tangent = tangent(word) -> 1);

fn standard_cauchy<E: Engine>(
    engine: &mut E,
    []: [E::Column; 0],
    _: impl Precision,
) -> [E::Column; 1] {
    let word = engine.word(0);
    engine.map(Tangent, [word])
}
plan!(pub StandardCauchy<P> = standard_cauchy() -> 1);
