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
    [a, x]: [E::Column; 2],
    p: impl Precision,
) -> [E::Column; 1] {
    let [region, first, second] = engine.map(Locate, [a, x]);
    let [value] = engine.switch(
        region,
        &LEVELS,
        [first, second],
        |engine, method, level, place| match method {
            0 => engine.map(Series(p), place),
            1 => engine.map(SmallShape(p), [place[0], place[1], level]),
            2 => engine.map(LargeShape(p), [place[0], place[1], level]),
            _ => engine.map(Rest, place),
        },
    );
    engine.map(Finish, [a, x, region, value])
}
plan!(pub GammaSampleGrad<P> = gamma_sample_grad(a, x) -> 1);

/// The region, and the variables of its method: `u` and `s` for a patch, otherwise `a` and `x`.
#[inline(always)]
fn locate<L: Lanes>(a: Real<L>, x: Real<L>) -> [Real<L>; 3] {
    const LAST_BAND: f64 = (SMALL_BANDS + LARGE_BANDS - 1) as f64;
    let z = a + 1.0;
    let u = 1.0 / z;
    let y = x * u;
    // Bin `k` has `y` within a factor of 2 of `4^(k - 2)`.
    let bin = ((y.bits() + (4 << 52)) >> 53).value() - 511.0;
    let (root, centre) = (y.sqrt(), power_of_two(bin - 2.0));
    let band = ((z.bits() >> 52).value() - 1023.0).at_most(LAST_BAND);
    let middle = power_of_two(-band) * band.lt(LAST_BAND).select(0.75, 0.5);
    let inside = a.gt(0.0) & a.lt(INFINITY) & x.gt(0.0) & y.lt(8.0);
    (inside & y.ge(1.0 / 32.0)).choose(
        [band.mul_add(BINS as f64, bin + PATCHES), u - middle, (root - centre) / (root + centre)],
        [inside.select(SERIES, REST), a, x],
    )
}
stage!(Locate = locate(a, x) -> 3);

/// All methods but the last leave out the factor `x / a`. Their values are from 2^-4 to 2^11.
#[inline(always)]
fn finish<L: Lanes>(a: Real<L>, x: Real<L>, region: Real<L>, value: Real<L>) -> Real<L> {
    let product = branch!(x.within(pow2(-900), pow2(900)), x * value / a, {
        let scale = x.lt(1.0).select(pow2(100), pow2(-100));
        x * scale * value / a / scale
    });
    region.lt(REST).select(product, value)
}
stage!(Finish = finish(a, x, region, value) -> 1);

/// `sum x^n / (a + 1)_n (digamma(a + n + 1) - ln x)`, from DLMF 8.7.1.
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
    unroll!(last, |back| {
        let factor = unit.mul_add(-1.0 - back as f64, 1.0);
        weight = weight.mul_add(factor, -(denominator * unit));
        denominator = denominator * factor;
        sum = sum.mul_add(y, weight);
    });
    sum / denominator
}
stage!(Series<P> = series(a, x) -> 1);

/// The patches with `a < 3`.
#[inline(always)]
fn small_shape<L: Lanes>(u: Real<L>, s: Real<L>, level: Real<L>, p: impl Precision) -> Real<L> {
    let shape = p.pick(SMALL_SHAPE_DOUBLE, SMALL_SHAPE_SINGLE);
    patch([u, s], p.pick(SMALL_DOUBLE, SMALL_SINGLE), shape, level)
}
stage!(SmallShape<P> = small_shape(u, s, level) -> 1);

/// The patches with `a >= 3`.
#[inline(always)]
fn large_shape<L: Lanes>(u: Real<L>, s: Real<L>, level: Real<L>, p: impl Precision) -> Real<L> {
    let shape = p.pick(LARGE_SHAPE_DOUBLE, LARGE_SHAPE_SINGLE);
    patch([u, s], p.pick(LARGE_DOUBLE, LARGE_SINGLE), shape, level)
}
stage!(LargeShape<P> = large_shape(u, s, level) -> 1);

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
    let [value, partial] = repeat!(DEPTH, bottom, |k, [value, partial]| {
        let n = DEPTH as f64 - k;
        let weight = n * unit / value;
        let quotient = (-n).mul_add(unit, ratio) * weight;
        [
            n.mul_add(2.0, -1.0).mul_add(unit, quotient) + (1.0 - ratio),
            weight.mul_add(unit, -unit) - quotient * partial / value,
        ]
    });
    // For large `a` both logarithms are large, and their difference is taken first.
    let large = a.ge(8.0);
    let shift = large.select(digamma_less_log(1.0 / a, Double), Digamma(Double).call([a])[0]);
    (log(large.select(x / a, x), Double) - shift - partial / value) / value
}
