//! Which method serves an argument, and with how many terms.
//!
//! The number of terms is a part of the region, so that the lanes of a vector finish together.

use crate::prelude::*;
use crate::tables::depth;
use crate::tables::uniform::LEAST_SIZE;

/// The terms in one turn of a loop.
pub const STRIDE: usize = 4;

/// The levels of the series, the fraction, the expansion and the limits.
pub const LEVELS: [usize; 4] = [14, 22, 1, 1];
const FRACTION: f64 = LEVELS[0] as f64;
const EXPANSION: f64 = FRACTION + LEVELS[1] as f64;
const LIMIT: f64 = EXPANSION + 1.0;

/// Where the series ends, in `(b + 5/2) x`. Further on its upper tail would lose more than four
/// bits; the fraction is slowest there.
pub const SERIES_END: f64 = depth::SERIES_END;

/// From this level on, a level adds two strides.
const COARSE: f64 = 14.0;

const _: () = assert!(
    (2 * LEVELS[1] - 1 - COARSE as usize) * STRIDE >= depth::DEEPEST_DOUBLE,
    "the last level must be deep enough for every argument"
);

/// The number of terms at a level.
#[inline(always)]
pub fn terms<L: Lanes>(level: Real<L>) -> Real<L> {
    (level + 1.0 + (level - COARSE).at_least(0.0)) * STRIDE as f64
}

/// The least level with more than `terms` terms.
#[inline(always)]
fn level<L: Lanes>(terms: Real<L>) -> Real<L> {
    let strides = terms * (1.0 / STRIDE as f64);
    strides.at_most(strides.mul_add(0.5, 0.5 * COARSE + 0.5)).floor()
}

/// Where the expansion holds, for the size `nu` and the distance `(a + b) x - a` from the mean.
#[inline(always)]
pub fn is_central<L: Lanes>(size: Real<L>, distance: Real<L>) -> Mask<L> {
    size.ge(LEAST_SIZE) & distance.abs().le(size * 0.5)
}

/// The region. `[c, x]` are the arguments of the series, and `outline` is that of the fraction.
#[inline(always)]
pub fn region<L: Lanes>(
    [ordinary, in_series, central]: [Mask<L>; 3],
    [c, x]: [Real<L>; 2],
    outline: [Real<L>; 2],
    p: impl Precision,
) -> Real<L> {
    let [top, bottom] = in_series.choose(series_terms(c, x, p), outline);
    let ratio = top / bottom;
    let depth = ratio * p.pick(depth::SCALE_DOUBLE, depth::SCALE_SINGLE);
    let level = level(in_series.select(ratio + 1.0, depth));
    let fraction = central.select(EXPANSION, (level + FRACTION).at_most(EXPANSION - 1.0));
    ordinary.select(in_series.select(level.at_most(FRACTION - 1.0), fraction), LIMIT)
}

/// The bits wanted of the series, and those that a term gains. Term `n` is at most `max(x, c/n)`
/// times the one before, and is also divided by `n`.
#[inline(always)]
fn series_terms<L: Lanes>(c: Real<L>, x: Real<L>, p: impl Precision) -> [Real<L>; 2] {
    let ratio = x.at_least(c * 0.125).at_most(0.5);
    // A double's bits are within 0.09 of its binary logarithm.
    let bits_a_term = (ratio.bits() >> 32).value().mul_add(-pow2(-20), 1023.0 - 0.09);
    [Real::splat(p.pick(50.0, 31.0)), bits_a_term]
}

/// The numerator and the denominator of a bound on the depth at which the fraction has converged.
///
/// The generator of its table holds it against the true need over the whole region. The need is
/// greatest, near 100, where the fraction is Legendre's at an argument of 1.
#[inline(always)]
pub fn outline<L: Lanes>([lead, c, x]: [Real<L>; 3]) -> [Real<L>; 2] {
    let (y, [low, middle, high]) = (1.0 - x, outline_terms(lead, c));
    let mut sums = low;
    for k in 0..2 {
        sums[k] = low[k].mul_add(y, middle[k] * x).mul_add(y, high[k] * (x * x));
    }
    sums
}

/// [`outline`] where `x` is 0 or 1.
#[inline(always)]
pub fn outline_at_an_end<L: Lanes>([lead, c, x]: [Real<L>; 3]) -> [Real<L>; 2] {
    let [low, _, high] = outline_terms(lead, c);
    x.gt(0.0).choose(high, low)
}

/// What multiplies `y^2`, `x y` and `x^2` in the outline.
#[inline(always)]
fn outline_terms<L: Lanes>(lead: Real<L>, c: Real<L>) -> [[Real<L>; 2]; 3] {
    let (d, c) = ((lead - 1.0).at_most(depth::LARGEST), c.at_most(depth::LARGEST));
    let rows = [d, c, d * d, d * c, c * c];
    let mut sums = [[d; 2]; 3];
    unroll!(6, |k| {
        let (weights, column) = (&[depth::NUMERATOR, depth::DENOMINATOR][k % 2], k / 2 % 3);
        let mut sum = Real::splat(weights[column]);
        unroll!(5, |row| {
            let weight = weights[3 * (row % 5) + 3 + column];
            if weight != 0.0 {
                sum = rows[row % 5].mul_add(weight, sum);
            }
        });
        sums[column][k % 2] = sum;
    });
    sums
}
