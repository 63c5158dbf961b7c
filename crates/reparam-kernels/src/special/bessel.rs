//! The modified Bessel functions `I0` and `I1`, plain and scaled by `exp(-|x|)`, and derivatives.
//!
//! The scaled functions are tabulated up to 63, and then follow their asymptotic series
//! (DLMF 10.40.1). The plain ones multiply by `exp(|x|)` without overflowing first.

use crate::elementary::{call_times_exp, times_exp};
use crate::prelude::*;
use crate::shortcut::{even, odd};
use crate::tables::bessel::*;
use crate::tables::bessel_single::*;

const ZERO: Decaying = Decaying::new(I0E_DOUBLE, I0E_SINGLE, &I0E_TAIL_DOUBLE, 1);
const ONE: Decaying = Decaying::new(I1E_DOUBLE, I1E_SINGLE, &I1E_TAIL_DOUBLE, 1);
const ZERO_PARTIAL: Decaying =
    Decaying::new(I0E_GRAD_DOUBLE, I0E_GRAD_SINGLE, &I0E_GRAD_TAIL_DOUBLE, 3);
const ONE_PARTIAL: Decaying =
    Decaying::new(I1E_GRAD_DOUBLE, I1E_GRAD_SINGLE, &I1E_GRAD_TAIL_DOUBLE, 3);

/// The plain functions have overflowed by here, while the scaled ones are still far from 0.
const OVERFLOWN: f64 = 1000.0;

/// `exp(-|x|) I0(x)`.
#[inline(always)]
pub fn i0e<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    ZERO.at(x.abs(), p)
}
stage!(pub I0e<P> = i0e(x) -> 1, or even(x, I0E_CUBICS));

/// `exp(-|x|) I1(x)`.
#[inline(always)]
pub fn i1e<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    ONE.at(x.abs(), p).flip_sign(x)
}
stage!(pub I1e<P> = i1e(x) -> 1, or odd(x, I1E_CUBICS));

/// `I0(x)`.
#[inline(always)]
pub fn i0<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    let size = x.abs().at_most(OVERFLOWN);
    times_exp(ZERO.at(size, p), Wide::of(size), p)
}
stage!(pub I0<P> = i0(x) -> 1, or even(x, I0_CUBICS));

/// `I1(x)`.
#[inline(always)]
pub fn i1<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    let size = x.abs().at_most(OVERFLOWN);
    times_exp(ONE.at(size, p), Wide::of(size), p).flip_sign(x)
}

#[inline(always)]
fn quick_i1<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at(x.abs()).times(x)
}
stage!(pub I1<P> = i1(x) -> 1, or quick_i1(x, I1_CUBICS));

/// The derivative of `i0e`; 0 at its corner.
#[inline(always)]
pub fn i0e_grad<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    x.eq(0.0).select(0.0, ZERO_PARTIAL.at(x.abs(), p).flip_sign(x))
}
stage!(pub I0eGrad<P> = i0e_grad(x) -> 1);

/// The derivative of `i1e`.
#[inline(always)]
pub fn i1e_grad<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    ONE_PARTIAL.at(x.abs(), p)
}
stage!(pub I1eGrad<P> = i1e_grad(x) -> 1);

/// The derivative of `I1`.
#[inline(always)]
pub fn i1_grad<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    let size = x.abs().at_most(OVERFLOWN);
    call_times_exp(I1e(p).call([size])[0] + I1eGrad(p).call([size])[0], Wide::of(size))
}
stage!(pub I1Grad<P> = i1_grad(x) -> 1);
