//! The log-densities of the gamma and beta laws.
//!
//! Terms of several hundred can cancel to a result near 0, so all are summed to more than working
//! precision.

use super::leading::{BetaFactor, GammaFactor, settled};
use crate::elementary::{Log, call_wide_log};
use crate::prelude::*;

/// `ln(x^(a-1) e^-x / gamma(a))`.
#[inline(always)]
pub fn gamma_logpdf<L: Lanes>(x: Real<L>, a: Real<L>, _: impl Precision) -> Real<L> {
    let valid = a.gt(0.0) & a.lt(INFINITY) & !x.is_nan();
    branch!(
        valid & x.gt(0.0) & x.lt(INFINITY),
        {
            let [high, low, root] = GammaFactor.call([a, x]);
            let logs = call_wide_log(a) - call_wide_log(x) + call_wide_log(root);
            settled(Wide { high, low } + logs).high
        },
        {
            let limit = x.eq(0.0).select(at_an_end(a, Real::splat(0.0)), -INFINITY);
            (valid | (a.eq(INFINITY) & x.lt(INFINITY))).select(limit, NAN)
        }
    )
}
stage!(pub GammaLogpdf<P> = gamma_logpdf(x, a) -> 1);

/// `ln(x^(a-1) (1-x)^(b-1) / B(a, b))`.
#[inline(always)]
pub fn beta_logpdf<L: Lanes>(x: Real<L>, a: Real<L>, b: Real<L>, _: impl Precision) -> Real<L> {
    let valid = a.gt(0.0) & a.lt(INFINITY) & b.gt(0.0) & b.lt(INFINITY) & !x.is_nan();
    branch!(
        valid & x.gt(0.0) & x.lt(1.0),
        {
            let y = 1.0 - x;
            let [high, low, root] = BetaFactor.call([a, b, x, y, Real::splat(0.0)]);
            // a b / (a + b), without overflow.
            let (least, most) = (a.at_most(b), a.at_least(b));
            let rest = root / (y * (1.0 + least / most));
            let logs = call_wide_log(least) - call_wide_log(x) + call_wide_log(rest);
            settled(Wide { high, low } + logs).high
        },
        {
            let [own, other] = x.eq(0.0).choose([a, b], [b, a]);
            let end = at_an_end(own, Log(Double).call([other])[0]);
            valid.select((x.eq(0.0) | x.eq(1.0)).select(end, -INFINITY), NAN)
        }
    )
}
stage!(pub BetaLogpdf<P> = beta_logpdf(x, a, b) -> 1);

/// The log-density where it goes as `0^(shape - 1)`.
#[inline(always)]
fn at_an_end<L: Lanes>(shape: Real<L>, if_flat: Real<L>) -> Real<L> {
    shape.eq(1.0).select(if_flat, shape.lt(1.0).select(INFINITY, -INFINITY))
}
