//! `log`, and the inverse circular and hyperbolic functions.

use super::{Inverted, exchanged, is_infinite, norm, plans, safe_exponent};
use crate::elementary::{self, Atan2, LogOfWide};
use crate::prelude::*;

plans! {
    Log = log(engine, x, y) -> 2 { [engine.map(LogModulus, [x, y])[0], engine.map(Atan2, [y, x])[0]] }
    Asin = asin(engine, x, y) -> 2 { engine.map(AsinParts, [x, y]) }
    Acos = acos(engine, x, y) -> 2 { engine.map(AcosParts, [x, y]) }
    Atan = atan(engine, x, y) -> 2 { exchanged(engine.map(AtanhParts, [y, x])) }
    Asinh = asinh(engine, x, y) -> 2 { exchanged(engine.map(AsinParts, [y, x])) }
    Acosh = acosh(engine, x, y) -> 2 { engine.map(AcoshParts, [x, y]) }
    Atanh = atanh(engine, x, y) -> 2 { engine.map(AtanhParts, [x, y]) }
}

/// Beyond this, `z^2 +- 1` is `z^2`.
const LARGE: f64 = pow2(40);
/// Below this, a part acts only to first order.
const SMALL: f64 = pow2(-200);

#[inline(always)]
fn log_of<L: Lanes>(x: Wide<L>) -> Real<L> {
    let x = x.normalised();
    LogOfWide.call([x.high, x.low, Real::splat(0.0)])[0]
}

/// `ln |z|`.
#[inline(always)]
fn log_modulus<L: Lanes>(x: Real<L>, y: Real<L>) -> Real<L> {
    let exponent = safe_exponent(x, y);
    let scale = power_of_two(-exponent);
    let square = norm(Wide::of(x * scale), y * scale);
    let result = LogOfWide.call([square.high, square.low, exponent * 2.0])[0] * 0.5;
    let otherwise = is_infinite(x, y).select(INFINITY, square.high.eq(0.0).select(-INFINITY, NAN));
    square.high.gt(0.0).select(result, otherwise)
}
stage!(LogModulus = log_modulus(x, y) -> 1);

/// `sqrt(A^2 - x^2)` and `acosh A`, where `2A = |z + 1| + |z - 1|`. Then the real part of `asin z`
/// is the angle of the first and `x` (Hull, Fairgrieve and Tang 1997).
///
/// Each modulus exceeds the distance along the axis by `y^2` over their sum. So `A` exceeds
/// `max(|x|, 1)` by a sum of positive terms, and neither `A - 1` nor `A - x` cancels.
#[inline(always)]
fn ellipse<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let (x, y) = (x.abs(), y.abs());
    branch!(
        x.lt(LARGE) & y.lt(LARGE),
        {
            let lifted = y.at_least(SMALL);
            let (far, near) = (Wide::sum(x, 1.0), Wide::sum(x, -1.0).flip_sign(x - 1.0));
            let square = Wide::product(lifted, lifted);
            let excess = square / (norm(far, lifted).sqrt() + far)
                + square / (norm(near, lifted).sqrt() + near);
            let (excess, outside) = (excess.scaled(0.5), x.gt(1.0));
            let a = excess + x.at_least(1.0);
            let [over_one, over_x] =
                outside.choose([excess + near, excess], [excess, excess + near]);
            let adjacent = (over_x * (a + x)).sqrt().value();
            let height =
                log_of((over_one * (a + Real::splat(1.0))).sqrt() + over_one + Real::splat(1.0));
            // What vanishes with `y` does so in proportion, or at the branch point as its root.
            let share = y / lifted;
            let share = x.eq(1.0).select(share.sqrt(), share);
            [x.ge(1.0).select(adjacent * share, adjacent), outside.select(height, height * share)]
        },
        {
            let height = LogModulus.call([x, y])[0] + core::f64::consts::LN_2;
            // On the imaginary axis the angle is known even if `y` is not.
            [x.eq(0.0).select(1.0, y), height]
        }
    )
}
stage!(Ellipse = ellipse(x, y) -> 2);

/// `size` with the sign of `y`; positive if that is NaN, whose sign differs between devices.
#[inline(always)]
fn signed_as<L: Lanes>(size: Real<L>, y: Real<L>) -> Real<L> {
    y.is_nan().select(size, size.flip_sign(y))
}

#[inline(always)]
fn asin_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let [adjacent, height] = Ellipse.call([x, y]);
    [Atan2.call([x, adjacent])[0], signed_as(height, y)]
}
stage!(AsinParts = asin_parts(x, y) -> 2);

#[inline(always)]
fn acos_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let [adjacent, height] = Ellipse.call([x, y]);
    [Atan2.call([adjacent, x])[0], signed_as(height, -y)]
}
stage!(AcosParts = acos_parts(x, y) -> 2);

#[inline(always)]
fn acosh_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let [adjacent, height] = Ellipse.call([x, y]);
    [height, signed_as(Atan2.call([adjacent, x])[0], y)]
}
stage!(AcoshParts = acosh_parts(x, y) -> 2);

/// `ln(1 + 4x / ((1 - x)^2 + y^2)) / 4 + i atan2(2y, (1 - x)(1 + x) - y^2) / 2` for `x >= 0`
/// (Kahan 1987), and `1/z + i pi/2` for large `z`.
#[inline(always)]
fn atanh_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let (u, v) = (x.abs(), y.abs());
    let [real, imaginary] = branch!(
        u.lt(LARGE) & v.lt(LARGE),
        {
            let gap = Wide::sum(-u, 1.0);
            let real = branch!(
                u.eq(1.0) & v.lt(SMALL),
                (core::f64::consts::LN_2 - elementary::Log(Double).call([v])[0]) * 0.5,
                log_of(Wide::of(u * 4.0) / norm(gap, v) + Real::splat(1.0)) * 0.25
            );
            let across = (gap * Wide::sum(u, 1.0) - Wide::product(v, v)).value();
            [real, Atan2.call([v * 2.0, across])[0] * 0.5]
        },
        {
            let [real, imaginary] = Inverted.call([u, v]);
            let angle = v.is_nan().select(NAN, imaginary + core::f64::consts::FRAC_PI_2);
            [u.eq(0.0).select(0.0, real.abs()), angle]
        }
    );
    [signed_as(real, x), imaginary.flip_sign(y)]
}
stage!(AtanhParts = atanh_parts(x, y) -> 2);
