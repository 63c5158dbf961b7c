//! `asinh`, `acosh` and `atanh`: logarithms whose arguments are kept to twice working precision, so
//! that one formula serves near 1 too.

use super::log::log_of_wide;
use crate::prelude::*;
use crate::shortcut::odd;
use crate::tables::elementary_single::*;

/// Below this, `asinh x` and `atanh x` round to `x`. Above its inverse, `x^2 +- 1` rounds to `x^2`.
const NEGLIGIBLE: f64 = pow2(-28);

/// `ln(x + sqrt(x^2 + one))`, for a finite `x` where that is real and the root is not 0.
#[inline(always)]
fn log_with_root<L: Lanes>(x: Real<L>, one: f64, p: impl Precision) -> Real<L> {
    let large = x.gt(1.0 / NEGLIGIBLE);
    let moderate = x.at_most(1.0 / NEGLIGIBLE);
    let square = (Wide::product(moderate, moderate) + Real::splat(one)).normalised();
    let sum = large.choose(Wide::of(x), (square.sqrt() + moderate).normalised());
    log_of_wide(sum, Some(large.select(1.0, 0.0)), p)
}

/// `asinh x`.
#[inline(always)]
pub fn asinh<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    let size = x.abs();
    size.within(NEGLIGIBLE, INFINITY).select(log_with_root(size, 1.0, p).flip_sign(x), x)
}
stage!(pub Asinh<P> = asinh(x) -> 1, or odd(x, ASINH_CUBICS));

/// `acosh x`.
#[inline(always)]
pub fn acosh<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    let at_ends = x.ge(1.0).select(x - 1.0, NAN);
    (x.gt(1.0) & x.lt(INFINITY)).select(log_with_root(x, -1.0, p), at_ends)
}

#[inline(always)]
fn quick_acosh<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at(x - 1.0).value()
}
stage!(pub Acosh<P> = acosh(x) -> 1, or quick_acosh(x, ACOSH_CUBICS));

/// `atanh x = ln((1 + x) / (1 - x)) / 2`.
#[inline(always)]
pub fn atanh<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    let size = x.abs();
    let ratio = Wide::ordered_sum(1.0, size) / Wide::ordered_sum(1.0, -size);
    let inside = size.lt(NEGLIGIBLE).select(size, log_of_wide(ratio, None, p) * 0.5);
    size.lt(1.0).select(inside, size.eq(1.0).select(INFINITY, NAN)).flip_sign(x)
}

#[inline(always)]
fn quick_atanh<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at(1.0 - x.abs()).times(x)
}
stage!(pub Atanh<P> = atanh(x) -> 1, or quick_atanh(x, ATANH_CUBICS));
