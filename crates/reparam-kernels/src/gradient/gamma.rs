//! The pathwise gradient of a gamma draw, `dx/da = -(dP/da) / (dP/dx)`.
//!
//! The factor `x^a e^-x / gamma(a)` is common to both derivatives and cancels on paper, so nothing
//! here underflows with it. With `y = x / (a + 1)`:
//!
//! | Region | Method |
//! |---|---|
//! | `y < 1/32` | the series for `P`, differentiated in `a` |
//! | `1/32 <= y < 8` | polynomials in `1 / (a + 1)` and `tanh(ln(y) / 4)` |
//! | `y >= 8` | the continued fraction for `Q`, differentiated in `a` |
//!
//! In the middle region the series cancels and the fraction is slow. For large `a` the gradient
//! has a uniform expansion there, `x/a (ln(x/a) / (x/a - 1) + O(1/a))`, in powers of `1/a` whose
//! coefficients are smooth in `ln(x/a)`. The band that reaches `a = inf` is that expansion,
//! economised; the other bands continue it to `a = 0`. Every method has a fixed length.

use crate::elementary::log;
use crate::prelude::*;
use crate::repeat;
use crate::special::{Digamma, digamma_less_log};
use crate::tables::gamma_grad::*;

const LEVELS: [usize; 4] = [1, SMALL_BANDS * BINS, LARGE_BANDS * BINS, 1];
const SERIES: f64 = 0.0;
const PATCHES: f64 = 1.0;
const REST: f64 = (1 + LEVELS[1] + LEVELS[2]) as f64;

/// `dx/da` for a draw `x` of shape `a`.
pub fn gamma_sample_grad<E: Engine>(
    engine: &mut E,
    inputs: [E::Column; 2],
    p: impl Precision,
) -> [E::Column; 1] {
    let [region] = engine.map(Region, inputs);
    engine.switch(region, &LEVELS, inputs, |engine, method, level, [a, x]| match method {
        0 => engine.map(Series(p), [a, x]),
        1 => engine.map(SmallShape(p), [a, x, level]),
        2 => engine.map(LargeShape(p), [a, x, level]),
        _ => engine.map(Rest, [a, x]),
    })
}
plan!(pub GammaSampleGrad<P> = gamma_sample_grad(a, x) -> 1);

#[inline(always)]
fn region<L: Lanes>(a: Real<L>, x: Real<L>) -> Real<L> {
    // The difference of two bit patterns holds the binade of the ratio; y = 1/32 gives 1024.
    let z = a + 1.0;
    let bin = ((x.bits() - z.bits() + ((1024 + 5) << 52)) >> 53).value() - 512.0;
    let band = ((z.bits() >> 52).value() - 1023.0).at_most((SMALL_BANDS + LARGE_BANDS - 1) as f64);
    let patch = band.mul_add(BINS as f64, bin + PATCHES);
    let inside = a.gt(0.0) & a.lt(INFINITY) & x.gt(0.0) & x.lt(z * 8.0);
    inside.select((x * 32.0).lt(z).select(SERIES, patch), REST)
}
stage!(Region = region(a, x) -> 1);

/// `x factor / a`, over- or underflowing only if the result does; `factor` is from 2^-10 to 2^11.
#[inline(always)]
fn times_ratio<L: Lanes>(factor: Real<L>, a: Real<L>, x: Real<L>) -> Real<L> {
    branch!(x.within(pow2(-900), pow2(900)), x * factor / a, {
        let small = x.lt(1.0);
        x * small.select(pow2(100), pow2(-100)) * factor / a * small.select(pow2(-100), pow2(100))
    })
}

/// `(x/a) sum x^n / (a + 1)_n (digamma(a + n + 1) - ln x)`, from DLMF 8.7.1.
///
/// The sum runs backwards over a common denominator, so it divides once. That also starts the
/// digamma at its far end, where the asymptotic series holds. Every weight is above 2.8, so
/// nothing cancels, and the terms fall by at least 32: eleven reach 2^-55.
#[inline(always)]
fn series<L: Lanes>(a: Real<L>, x: Real<L>, p: impl Precision) -> Real<L> {
    let last = p.pick(10, 7);
    // Everything is in units of `end`, which keeps the products in range.
    let end = a + (last + 1) as f64;
    let unit = 1.0 / end.at_most(pow2(1020));
    let y = branch!(end.lt(pow2(1020)), x * unit, x / end);
    let log_y = branch!(y.ge(f64::MIN_POSITIVE), log(y, p), log(x, p) - log(end, p));
    let mut weight = digamma_less_log(unit, p) - log_y;
    let (mut sum, mut denominator) = (weight, Real::splat(1.0));
    for back in 1..last + 1 {
        let factor = unit.mul_add(-(back as f64), 1.0);
        weight = weight.mul_add(factor, -(denominator * unit));
        denominator = denominator * factor;
        sum = sum.mul_add(y, weight);
    }
    times_ratio(sum / denominator, a, x)
}
stage!(Series<P> = series(a, x) -> 1);

#[inline(always)]
fn fitted<L: Lanes>(
    [a, x, level]: [Real<L>; 3],
    origins: Table,
    (table, shape): (Table, &[usize]),
) -> Real<L> {
    let origin = L::row(origins, 2, level);
    let (u, centre) = (1.0 / (a + 1.0), L::entry(origin, 1));
    let root = (x * u).sqrt();
    let variables = [u - L::entry(origin, 0), (root - centre) / (root + centre)];
    times_ratio(patch(variables, table, shape, level), a, x)
}

/// The patches with `a < 3`.
#[inline(always)]
fn small_shape<L: Lanes>(a: Real<L>, x: Real<L>, level: Real<L>, p: impl Precision) -> Real<L> {
    let fits = p.pick((SMALL_DOUBLE, SMALL_SHAPE_DOUBLE), (SMALL_SINGLE, SMALL_SHAPE_SINGLE));
    fitted([a, x, level], SMALL_ORIGINS, fits)
}
stage!(SmallShape<P> = small_shape(a, x, level) -> 1);

/// The patches with `a >= 3`.
#[inline(always)]
fn large_shape<L: Lanes>(a: Real<L>, x: Real<L>, level: Real<L>, p: impl Precision) -> Real<L> {
    let fits = p.pick((LARGE_DOUBLE, LARGE_SHAPE_DOUBLE), (LARGE_SINGLE, LARGE_SHAPE_SINGLE));
    fitted([a, x, level], LARGE_ORIGINS, fits)
}
stage!(LargeShape<P> = large_shape(a, x, level) -> 1);

/// The upper tail, the limits and the arguments outside the domain.
#[inline(always)]
fn rest<L: Lanes>(a: Real<L>, x: Real<L>) -> Real<L> {
    let ordinary = a.gt(0.0) & a.lt(INFINITY) & x.gt(0.0) & x.lt(INFINITY);
    let unbounded = (a.eq(0.0) | x.eq(INFINITY)) & a.lt(INFINITY) & x.gt(0.0);
    let limit = unbounded.select(INFINITY, x.lt(INFINITY).select(0.0, NAN));
    branch!(ordinary, fraction(a, x), (a.ge(0.0) & x.ge(0.0)).select(limit, NAN))
}
stage!(Rest = rest(a, x) -> 1);

/// With Legendre's fraction `Q = x^a e^-x / (gamma(a) x V)` (DLMF 8.9.2, contracted), the gradient
/// is `(ln x - digamma(a) - V'/V) / V`, and all three terms are positive.
///
/// The slowest case is `a = 0`, `x = 8`, where 20 levels reach 2^-58.
#[inline(always)]
fn fraction<L: Lanes>(a: Real<L>, x: Real<L>) -> Real<L> {
    const DEPTH: u32 = 20;
    let (unit, ratio) = (1.0 / x, a / x);
    let bottom = [unit.mul_add((2 * DEPTH + 1) as f64, 1.0 - ratio), -unit];
    let [value, slope] = repeat!(DEPTH, bottom, |k, [value, slope]| {
        let n = DEPTH as f64 - k;
        let weight = n * unit / value;
        let quotient = (-n).mul_add(unit, ratio) * weight;
        [
            n.mul_add(2.0, -1.0).mul_add(unit, quotient) + (1.0 - ratio),
            weight.mul_add(unit, -unit) - quotient * slope / value,
        ]
    });
    // For large `a` both logarithms are large, and their difference is taken first.
    let large = a.ge(8.0);
    let shift = large.select(digamma_less_log(1.0 / a, Double), Digamma(Double).call([a])[0]);
    (log(large.select(x / a, x), Double) - shift - slope / value) / value
}
