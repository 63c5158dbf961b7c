//! Counts of a small mean, by inversion.

use super::uniform::unit;
use crate::prelude::*;
use crate::repeat_while;

/// A step from `k` to `k + 1`: the mass there, and the rest, which is the uniform less the masses.
///
/// The mass of `k + 1` is that of `k` times `(first - k step) / (k + 1)`. Everything is kept times
/// `k!`, so nothing is divided.
#[inline(always)]
fn advance<L: Lanes>(
    k: Real<L>,
    [mass, rest]: [Real<L>; 2],
    first: Real<L>,
    step: Real<L>,
) -> [Real<L>; 2] {
    let mass = mass * (-k).mul_add(step, first);
    [mass, rest.mul_add(k + 1.0, -mass)]
}

/// Inversion by search from 0.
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
    let start = (Real::splat(0.0), [mass_of_zero, unit(word) - mass_of_zero]);
    let (k, [_, rest]) =
        repeat_while!(start, |(k, [_, rest])| rest.ge(0.0) & k.lt(80.0), |(k, state)| {
            (k + 1.0, advance(k, state, first, step))
        });
    // Past the last trial the masses are 0 only up to rounding.
    (rest.lt(0.0) & ((k - 0.5) * step).le(first)).select(k, NAN)
}
stage!(pub Invert = invert(mass_of_zero, first, step, word) -> 1);

/// [`invert`] with no test on the way: takes `4 FOURS` steps, and counts the negative rests. Gives
/// NaN if those steps are too few.
///
/// A rest stays negative up to the last trial. The masses past that add up to under 1e-13, so they
/// have changed no sign if the last rest is below -1e-9.
#[inline(always)]
fn count_signs<L: Lanes, const FOURS: usize>(
    [mass_of_zero, first, step, word]: [Real<L>; 4],
) -> Real<L> {
    let (mut state, mut margin) = ([mass_of_zero, unit(word) - mass_of_zero], -1e-9);
    let mut negative = Bits::splat(0);
    unroll!(FOURS, |four| unroll!(4, |one| {
        let k = (4 * four + one) as f64;
        negative = negative + (state[1].bits() >> 63);
        (state, margin) = (advance(Real::splat(k), state, first, step), margin * (k + 1.0));
    }));
    state[1].lt(margin).select((4 * FOURS) as f64 - negative.value(), NAN)
}

#[inline(always)]
fn short_search<L: Lanes>(
    mass_of_zero: Real<L>,
    first: Real<L>,
    step: Real<L>,
    word: Real<L>,
) -> Real<L> {
    count_signs::<L, 2>([mass_of_zero, first, step, word])
}
stage!(pub ShortSearch = short_search(mass_of_zero, first, step, word) -> 1);

#[inline(always)]
fn long_search<L: Lanes>(
    mass_of_zero: Real<L>,
    first: Real<L>,
    step: Real<L>,
    word: Real<L>,
) -> Real<L> {
    count_signs::<L, 5>([mass_of_zero, first, step, word])
}
stage!(pub LongSearch = long_search(mass_of_zero, first, step, word) -> 1);

/// A draw by [`Invert`], for the short search's region or the long one's.
pub fn by_inversion<E: Engine>(
    engine: &mut E,
    variate: u8,
    short: bool,
    masses: [E::Column; 3],
) -> [E::Column; 1] {
    let with_word = |engine: &mut E, [mass_of_zero, first, step]: [E::Column; 3]| {
        [mass_of_zero, first, step, engine.word(variate)]
    };
    engine.sample(
        masses,
        |engine, masses| {
            let inputs = with_word(engine, masses);
            if short { engine.map(ShortSearch, inputs) } else { engine.map(LongSearch, inputs) }
        },
        |engine, masses| {
            let inputs = with_word(engine, masses);
            engine.map(Invert, inputs)
        },
    )
}
