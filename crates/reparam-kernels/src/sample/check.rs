//! Tests of parameters, the same on every device.
//!
//! A check is a stage that returns 0 for valid parameters, and otherwise the number, from 1, of the
//! first rule that they break. The catalogue has the rules' words.

use crate::prelude::*;

/// The number of the first rule that does not hold, or 0.
#[inline(always)]
pub fn first_broken<L: Lanes, const K: usize>(holds: [Mask<L>; K]) -> Real<L> {
    let mut broken = Real::splat(0.0);
    for back in 0..K {
        broken = holds[K - 1 - back].select(broken, (K - back) as f64);
    }
    broken
}

#[inline(always)]
fn non_negative<L: Lanes>(x: Real<L>) -> Real<L> {
    first_broken([x.within(0.0, INFINITY)])
}
stage!(pub NonNegative = non_negative(x) -> 1);

#[inline(always)]
fn both_non_negative<L: Lanes>(x: Real<L>, y: Real<L>) -> Real<L> {
    first_broken([x.within(0.0, INFINITY), y.within(0.0, INFINITY)])
}
stage!(pub BothNonNegative = both_non_negative(x, y) -> 1);

#[inline(always)]
fn location_and_scale<L: Lanes>(location: Real<L>, scale: Real<L>) -> Real<L> {
    first_broken([location.is_finite(), scale.within(0.0, INFINITY)])
}
stage!(pub LocationAndScale = location_and_scale(location, scale) -> 1);

#[inline(always)]
fn finite_interval<L: Lanes>(low: Real<L>, high: Real<L>) -> Real<L> {
    first_broken([low.is_finite(), high.is_finite() & high.ge(low)])
}
stage!(pub FiniteInterval = finite_interval(low, high) -> 1);

/// The check of a law without parameters.
#[derive(Clone, Copy, Default)]
pub struct Nothing;

impl crate::plan::Plan<0, 1> for Nothing {
    fn run<E: Engine>(engine: &mut E, _: [E::Column; 0]) -> [E::Column; 1] {
        [engine.constant(0.0)]
    }
}
