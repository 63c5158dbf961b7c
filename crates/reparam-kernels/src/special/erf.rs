//! `erf`, `erfc`, and the normal distribution function and its logarithm.
//!
//! | Region | Method |
//! |---|---|
//! | `abs(x) <= 6` | the nearest point of a grid, and the integral from there |
//! | `x > 6` | `erfc(x) = erfcx(x) exp(-x^2)`, with the square kept exactly |

use super::erfcx::Erfcx;
use crate::elementary::{Log, call_times_exp, log_of_wide};
use crate::prelude::*;
use crate::tables::erf::*;
use crate::tables::erf_single::*;

/// The grid point `r` nearest to `x`, from 0 to 6, and where its row starts.
#[inline(always)]
fn nearest<L: Lanes>(x: Real<L>) -> (Real<L>, Bits<L>) {
    let shifted = x + ROUNDER / GRID_STEPS;
    (shifted - ROUNDER / GRID_STEPS, shifted.bits().times(3))
}

/// The integral of `exp(r^2 - t^2)` from `r` to `r + d`, with so many terms in `w = r d` for each
/// power of `z = d^2`. Here `|w| < 0.024` and `z <= 2^-16`.
#[inline(always)]
fn increment<L: Lanes>(r: Real<L>, d: Real<L>, terms: [usize; 4]) -> Real<L> {
    let (w, z) = (r * d, d * d);
    let mut in_z = polynomial(w, &INCREMENT_1[..terms[1]]);
    if terms[2] > 0 {
        let mut higher = polynomial(w, &INCREMENT_2[..terms[2]]);
        if terms[3] > 0 {
            higher = z.mul_add(INCREMENT_3[0], higher);
        }
        in_z = higher.mul_add(z, in_z);
    }
    polynomial(w, &INCREMENT_0[1..terms[0]]).mul_add(w, z * in_z).mul_add(d, d)
}

/// `erf x`.
#[inline(always)]
pub fn erf<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    // From 6 on the result rounds to 1.
    let size = x.abs().at_most(GRID_END);
    let (r, row) = nearest(size);
    let [base, partial] = Real::lookup(GRID, row);
    // Where `w` is large the partial is tiny, so `erf` needs fewer terms than `erfc`.
    partial.mul_add(increment(r, size - r, p.pick([6, 4, 2, 1], [3, 1, 0, 0])), base).flip_sign(x)
}

/// From 3.92 on the result rounds to 1.
#[inline(always)]
fn quick_erf<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at(x.abs().at_most(4.0)).value().flip_sign(x)
}
stage!(pub Erf<P> = erf(x) -> 1, or quick_erf(x, ERF_CUBICS));

/// `factor erfc(x + low)` for `x >= 0`, and a `factor` of 1 or 1/2.
#[inline(always)]
fn upper_tail<L: Lanes>(
    x: Real<L>,
    low: Option<Real<L>>,
    factor: f64,
    p: impl Precision,
) -> Real<L> {
    branch!(
        x.le(GRID_END),
        {
            let (r, row) = nearest(x);
            let [partial, base] = Real::lookup(GRID, row + 1);
            let d = if let Some(low) = low { x - r + low } else { x - r };
            (-partial).mul_add(increment(r, d, p.pick([8, 6, 3, 1], [5, 2, 0, 0])), base) * factor
        },
        FarTail(p).call([x, low.unwrap_or(Real::splat(0.0)), Real::splat(factor)])[0]
    )
}

#[inline(always)]
fn far_tail<L: Lanes>(x: Real<L>, low: Real<L>, factor: Real<L>, p: impl Precision) -> Real<L> {
    // `erfcx` falls like 1/x, so `low` lowers its logarithm by about `low / x`.
    let square = Wide::product(x, x);
    let exponent = Wide { high: square.high, low: low.mul_add(x + x + 1.0 / x, square.low) };
    call_times_exp(Erfcx(p).call([x])[0] * factor, -exponent)
}
stage!(FarTail<P> = far_tail(x, low, factor) -> 1);

/// `erfc x`.
#[inline(always)]
pub fn erfc<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    let tail = upper_tail(x.at_least(-GRID_END).abs(), None, 1.0, p);
    x.lt(0.0).select(2.0 - tail, tail)
}

#[inline(always)]
fn quick_erfc<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at((-x).at_most(4.0)).value()
}
stage!(pub Erfc<P> = erfc(x) -> 1, or quick_erfc(x, ERFC_CUBICS));

/// The normal law's mass beyond `size >= 0`. Rounding `size / sqrt 2` would cost `size^2` ULP.
#[inline(always)]
fn normal_tail<L: Lanes>(size: Real<L>, p: impl Precision) -> Real<L> {
    let scaled = Wide::constant(SQRT_HALF) * size;
    upper_tail(scaled.high, if p.is_single() { None } else { Some(scaled.low) }, 0.5, p)
}

/// The standard normal distribution function.
#[inline(always)]
pub fn ndtr<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    // From 8.4 on the result rounds to 1.
    let tail = normal_tail(x.at_most(8.4).abs(), p);
    x.gt(0.0).select(1.0 - tail, tail)
}

/// From 5.42 on the result rounds to 1.
#[inline(always)]
fn quick_ndtr<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at(x.at_most(6.0)).value()
}
stage!(pub Ndtr<P> = ndtr(x) -> 1, or quick_ndtr(x, NDTR_CUBICS));

/// The logarithm of the standard normal distribution function.
#[inline(always)]
pub fn log_ndtr<L: Lanes>(x: Real<L>, p: impl Precision) -> Real<L> {
    branch!(
        x.gt(-8.4),
        {
            let tail = normal_tail(x.abs(), p);
            let mass = x.gt(0.0).choose(Wide::ordered_sum(1.0, -tail), Wide::of(tail));
            // It is negative, even where it underflows.
            x.eq(INFINITY).select(0.0, -log_of_wide(mass, None, p).abs())
        },
        {
            let scaled = Erfcx(p).call([x * -SQRT_HALF[0]])[0];
            (x * -0.5).mul_add(x, Log(p).call([scaled * 0.5])[0])
        }
    )
}

#[inline(always)]
fn quick_log_ndtr<S: Shorts>(x: Short<S>, table: Lookup<impl Rows<S>>) -> Short<S> {
    table.at(-x).value()
}
stage!(pub LogNdtr<P> = log_ndtr(x) -> 1, or quick_log_ndtr(x, LOG_NDTR_CUBICS));
