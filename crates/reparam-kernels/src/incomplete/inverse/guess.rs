//! First guesses at a quantile. They decide how many steps the search takes, not where it ends.
//!
//! A guess is NaN where there is nothing to search for.

use super::super::shapes::LEAST;
use super::step::MOST_ODDS;
use crate::elementary::{Exp, Expm1, Log};
use crate::prelude::*;
use crate::special::{Gammaln, Ndtri};

/// Below this, a function that vanishes at 0 is taken to be linear.
const SMALL: f64 = pow2(-20);

#[inline(always)]
fn ln<L: Lanes>(x: Real<L>) -> Real<L> {
    Log(Single).call([x])[0]
}

#[inline(always)]
fn exp<L: Lanes>(x: Real<L>) -> Real<L> {
    Exp(Single).call([x])[0]
}

#[inline(always)]
fn ln_factorial<L: Lanes>(x: Real<L>) -> Real<L> {
    Gammaln(Double).call([x + 1.0])[0]
}

/// The logarithm of one tail, given both.
#[inline(always)]
fn ln_tail<L: Lanes>(tail: Real<L>, other: Real<L>) -> Real<L> {
    other.lt(SMALL).select(-other, ln(tail))
}

/// The lower and upper tails, of which the smaller is exact.
#[inline(always)]
fn both_tails<L: Lanes>(target: Real<L>, side: Real<L>) -> [Real<L>; 2] {
    side.gt(0.0).choose([target, 1.0 - target], [1.0 - target, target])
}

/// The normal quantile with these tails.
#[inline(always)]
fn score<L: Lanes>(lower: Real<L>, upper: Real<L>) -> Real<L> {
    Ndtri(Single).call([lower.at_most(upper)])[0].copy_sign(lower - upper)
}

/// The gamma quantile with these tails and normal score: for small `x` the inverted power series
/// (Gil, Segura and Temme 2012), in the bulk the Cornish-Fisher series, and beyond it the first
/// term of the asymptotic series.
#[inline(always)]
fn gamma_point<L: Lanes>(a: Real<L>, lower: Real<L>, upper: Real<L>, z: Real<L>) -> Real<L> {
    let ln_gamma_over_a = ln_factorial(a.at_least(SMALL)) / a.at_least(SMALL);
    let first = exp(ln_tail(lower, upper) / a + ln_gamma_over_a);
    let r = first / (a + 1.0);
    let in_series = r.lt(a.lt(0.5).select(0.45, 0.2)) & a.lt(1e6);
    branch!(
        in_series,
        {
            let inverse = 1.0 / ((a + 2.0) * (a + 3.0));
            let second = a.mul_add(1.5, 2.5) * (a + 3.0) * inverse;
            let third = polynomial(a, &[31.0 / 3.0, 11.0, 8.0 / 3.0]) * inverse;
            // The terms left out are close to a geometric series.
            let rest = r * third * second / (-r).mul_add(third, second);
            first * r.mul_add(r.mul_add(second + rest, 1.0), 1.0)
        },
        {
            let (width, square) = (1.0 / a.sqrt(), z * z);
            let terms = [
                z,
                (square - 1.0) * (1.0 / 3.0),
                z * (square - 7.0) * (1.0 / 36.0),
                polynomial(square, &[16.0, -7.0, -3.0]) * (1.0 / 810.0),
                z * polynomial(square, &[-433.0, 256.0, 9.0]) * (1.0 / 38880.0),
            ];
            let bulk = (a * width).mul_add(polynomial(width, &terms), a);
            branch!(a.gt(0.3) & (z * width).lt(2.2), bulk, {
                let level = ln(a) - ln(upper) - a * ln_gamma_over_a;
                let start = level.at_least(a.mul_add(4.0, 0.5));
                let moved = (a - 1.0).mul_add(ln(start + 1.0), level - start);
                (start + moved * (start + 1.0) / (start + 2.0 - a)).at_least(0.5)
            })
        }
    )
}
stage!(GammaPoint = gamma_point(a, lower, upper, z) -> 1);

#[inline(always)]
fn gamma_guess<L: Lanes>(a: Real<L>, target: Real<L>, side: Real<L>) -> Real<L> {
    let [lower, upper] = both_tails(target, side);
    let [x] = GammaPoint.call([a, lower, upper, score(lower, upper)]);
    let ordinary = a.gt(0.0) & a.lt(INFINITY) & lower.gt(0.0) & upper.gt(0.0);
    ordinary.select(on_axis(x, f64::MAX), NAN)
}
stage!(pub GammaGuess = gamma_guess(a, target, side) -> 1);

#[inline(always)]
fn on_axis<L: Lanes>(point: Real<L>, most: f64) -> Real<L> {
    point.is_nan().select(1.0, point.at_least(LEAST).at_most(most))
}

/// The odds, from the mirror image if that has the smaller shape first.
#[inline(always)]
fn beta_guess<L: Lanes>(a: Real<L>, b: Real<L>, target: Real<L>, side: Real<L>) -> Real<L> {
    let [lower, upper] = both_tails(target, side);
    let ordinary = a.gt(0.0) & a.lt(INFINITY) & b.gt(0.0) & b.lt(INFINITY);
    let mirrored = a.gt(b);
    let [a, b, lower, upper] = mirrored.choose([b, a, upper, lower], [a, b, lower, upper]);
    let [above, below] = branch!(b.lt(2.0), by_powers(a, b, lower, upper), {
        let z = score(lower, upper);
        let odds = branch!(a.gt(8.0) & (z * z).lt(a), by_normal(a, b, z), {
            by_gamma(a, b, GammaPoint.call([a, lower, upper, z])[0])
        });
        [odds, Real::splat(1.0)]
    });
    let odds = mirrored.select(below, above) / mirrored.select(above, below);
    (ordinary & lower.gt(0.0) & upper.gt(0.0)).select(on_axis(odds, MOST_ODDS), NAN)
}
stage!(pub BetaGuess = beta_guess(a, b, target, side) -> 1);

/// For small shapes, `[x, 1 - x]` from two terms of the series at the nearer end.
#[inline(always)]
fn by_powers<L: Lanes>(a: Real<L>, b: Real<L>, lower: Real<L>, upper: Real<L>) -> [Real<L>; 2] {
    let lifted = a.at_least(SMALL);
    let binomial = (ln_factorial(lifted + b) - ln_factorial(lifted) - ln_factorial(b)) / lifted;
    let (p, q) = (a / (a + b), b / (a + b));
    let ln_x = (ln_tail(lower, upper) - ln_tail(q, p)) / a - binomial;
    let ln_y = (ln_tail(upper, lower) - ln(p)) / b - binomial * (a / b);
    let near_0 = ln_x.lt(ln_y);
    let [ln_first, own, other] = near_0.choose([ln_x, a, b], [ln_y, b, a]);
    let first = exp(ln_first).at_most(0.9);
    let small = (first / (first * (1.0 - other) / (own + 1.0) + 1.0)).at_most(0.7);
    near_0.choose([small, 1.0 - small], [1.0 - small, small])
}

/// For large shapes, the odds from Carter's normal approximation (Abramowitz and Stegun 26.5.22).
#[inline(always)]
fn by_normal<L: Lanes>(a: Real<L>, b: Real<L>, z: Real<L>) -> Real<L> {
    let (of_a, of_b) = (1.0 / (a - 0.5), 1.0 / (b - 0.5));
    let (variance, lambda) = (of_a + of_b, z.mul_add(z, -3.0) * (1.0 / 6.0));
    let width = (variance * (lambda * variance).mul_add(0.25, 1.0)).sqrt();
    let shift = (of_b - of_a) * (variance.mul_add(-1.0 / 6.0, lambda) + 5.0 / 6.0);
    a / b * exp(z.mul_add(width, shift))
}

/// The odds from the gamma quantile `point`: `-(b + (a - 1) / 2) ln(1 - x)` is close to a gamma
/// variate. The next term is bent so that the factor tends to `b` in the far tail.
#[inline(always)]
fn by_gamma<L: Lanes>(a: Real<L>, b: Real<L>, point: Real<L>) -> Real<L> {
    let rate = 1.0 / (a - 1.0).mul_add(0.5, b);
    let u = (b * rate) * ((a + 1.0 + point) * rate) * (1.0 / 12.0);
    let stretch = (a - 1.0) * u * 0.5 / (b * u.mul_add(u, 1.0).sqrt());
    Expm1(Single).call([point * rate * (stretch + 1.0)])[0]
}
