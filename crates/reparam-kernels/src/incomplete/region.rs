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
fn level<L: Lanes>(terms: Real<L>, levels: usize) -> Real<L> {
    let strides = terms * (1.0 / STRIDE as f64);
    strides.at_most(strides.mul_add(0.5, 0.5 * COARSE + 0.5)).floor().at_most((levels - 1) as f64)
}

/// Where the expansion holds, for the size `nu` and the distance `(a + b) x - a` from the mean.
#[inline(always)]
pub fn is_central<L: Lanes>(size: Real<L>, distance: Real<L>) -> Mask<L> {
    size.ge(LEAST_SIZE) & distance.abs().le(size * 0.5)
}

/// The region. `[lead, c, x]` are the arguments of the fraction, and the last two of the series.
#[inline(always)]
pub fn region<L: Lanes>(
    [ordinary, in_series, central]: [Mask<L>; 3],
    [lead, c, x]: [Real<L>; 3],
    p: impl Precision,
) -> Real<L> {
    let series = level(series_terms(c, x, p), LEVELS[0]);
    let fraction = level(fraction_terms(lead, c, x, p), LEVELS[1]) + FRACTION;
    ordinary.select(in_series.select(series, central.select(EXPANSION, fraction)), LIMIT)
}

/// Term `n` is at most `max(x, c/n)` times the one before, and is also divided by `n`.
#[inline(always)]
fn series_terms<L: Lanes>(c: Real<L>, x: Real<L>, p: impl Precision) -> Real<L> {
    let ratio = x.at_least(c * 0.125).at_most(0.5);
    // A double's bits are within 0.09 of its binary logarithm.
    let bits_a_term = (ratio.bits() >> 32).value().mul_add(-pow2(-20), 1023.0 - 0.09);
    p.pick(50.0, 31.0) / bits_a_term + 1.0
}

/// A bound on the depth at which the fraction has converged, as a ratio of two polynomials.
///
/// The generator of its table holds it against the true need over the whole region. The need is
/// greatest, near 100, where the fraction is Legendre's at an argument of 1.
#[inline(always)]
fn fraction_terms<L: Lanes>(lead: Real<L>, c: Real<L>, x: Real<L>, p: impl Precision) -> Real<L> {
    let (d, c, y) = ((lead - 1.0).at_most(depth::LARGEST), c.at_most(depth::LARGEST), 1.0 - x);
    let (rows, columns) = ([d, c, d * d, d * c, c * c], [y * y, x * y, x * x]);
    let ratio = form(&depth::NUMERATOR, rows, columns) / form(&depth::DENOMINATOR, rows, columns);
    ratio * p.pick(depth::SCALE_DOUBLE, depth::SCALE_SINGLE)
}

/// The sum of each weight times its row and its column. A row of 1 comes before `rows`.
#[inline(always)]
fn form<L: Lanes>(weights: &[f64; 18], rows: [Real<L>; 5], columns: [Real<L>; 3]) -> Real<L> {
    let mut total = Real::splat(0.0);
    unroll!(3, |column| {
        let mut sum = Real::splat(weights[column]);
        unroll!(5, |row| sum = rows[row].mul_add(weights[3 * row + 3 + column], sum));
        total = sum.mul_add(columns[column], total);
    });
    total
}
