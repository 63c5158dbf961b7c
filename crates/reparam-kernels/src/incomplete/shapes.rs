//! Functions of the two shapes that the methods share.

use crate::density::stirling::digamma_chords;
use crate::elementary::{Log, log_normal, log1p};
use crate::prelude::*;

/// The least positive double. A derivative at a shape of 0 is taken there.
pub const LEAST: f64 = f64::from_bits(1);

/// `a`, `b` and their sum, all halved if the sum would overflow.
#[inline(always)]
pub fn proportions<L: Lanes>(a: Real<L>, b: Real<L>) -> [Real<L>; 3] {
    let scale = (a + b).lt(INFINITY).select(1.0, 0.5);
    [a * scale, b * scale, a * scale + b * scale]
}

/// `ln(1 + t) / t` for `t > -1`.
#[inline(always)]
pub fn log1p_over<L: Lanes>(t: Real<L>, p: impl Precision) -> Real<L> {
    t.abs().lt(pow2(-60)).select(1.0, log1p(t, p) / t)
}

/// `ln x + digamma(a + b + 1) - digamma(a + 1)`, less the chord of `digamma(z) - ln z`.
///
/// That is `ln(x (1 + b / (a + 1)))`, whose relative precision is kept when `x` is near 1.
#[inline(always)]
pub fn log_over_mean<L: Lanes>(a: Real<L>, b: Real<L>, x: Real<L>, y: Real<L>) -> Real<L> {
    let odds = b / (a + 1.0);
    let t = x.mul_add(odds, -y);
    let near = t.gt(-0.5);
    let ratio = near.select(1.0 + t, x.mul_add(odds, x));
    branch!(
        ratio.ge(f64::MIN_POSITIVE),
        log_normal(ratio, Double) + near.select((t - (ratio - 1.0)) / ratio, 0.0),
        Log(Double).call([x])[0] + Log(Double).call([odds + 1.0])[0]
    )
}

/// The chords of `digamma(z) - ln z` from `a + 1` and from `b + 1` to `a + b + 1`.
#[inline(always)]
pub fn chords<L: Lanes>(a: Real<L>, b: Real<L>, p: impl Precision) -> [Real<L>; 2] {
    digamma_chords([a + 1.0, b + 1.0], a + b + 1.0, p)
}
