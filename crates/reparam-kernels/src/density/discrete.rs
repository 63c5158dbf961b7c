//! The log-masses of the Poisson, binomial and negative binomial laws.
//!
//! At an end of the support the mass is a single power, whose logarithm keeps its relative
//! precision however near 0 it is.

use super::leading::{BetaFactor, GammaFactor, settled};
use crate::elementary::{Log, Log1p, call_wide_log};
use crate::prelude::*;

/// `ln(mu^k e^-mu / k!)`.
#[inline(always)]
pub fn poisson_logpmf<L: Lanes>(k: Real<L>, mu: Real<L>, _: impl Precision) -> Real<L> {
    branch!(
        is_count(k) & k.gt(0.0) & mu.gt(0.0) & mu.lt(INFINITY),
        log_of(GammaFactor.call([k, mu])),
        (mu.ge(0.0) & !k.is_nan()).select(k.eq(0.0).select(0.0 - mu, -INFINITY), NAN)
    )
}
stage!(pub PoissonLogpmf<P> = poisson_logpmf(k, mu) -> 1);

/// `ln(C(n, k) p^k (1-p)^(n-k))`.
#[inline(always)]
pub fn binom_logpmf<L: Lanes>(k: Real<L>, n: Real<L>, p: Real<L>, _: impl Precision) -> Real<L> {
    let valid = is_count(n) & p.ge(0.0) & p.le(1.0) & !k.is_nan();
    branch!(
        valid & is_count(k) & k.gt(0.0) & k.lt(n) & p.gt(0.0) & p.lt(1.0),
        {
            let failures = Wide::ordered_sum(n, -k);
            log_of(BetaFactor.call([k, failures.high, p, 1.0 - p, failures.low]))
        },
        {
            let each = k.eq(0.0).select(Log1p(Double).call([-p])[0], Log(Double).call([p])[0]);
            let all_alike = n.eq(0.0).select(0.0, n * each + 0.0);
            valid.select((k.eq(0.0) | k.eq(n)).select(all_alike, -INFINITY), NAN)
        }
    )
}
stage!(pub BinomLogpmf<P> = binom_logpmf(k, n, p) -> 1);

/// `ln(C(n + k - 1, k) p^n (1-p)^k)`.
#[inline(always)]
pub fn nbinom_logpmf<L: Lanes>(k: Real<L>, n: Real<L>, p: Real<L>, _: impl Precision) -> Real<L> {
    let valid = n.gt(0.0) & n.lt(INFINITY) & p.gt(0.0) & p.le(1.0) & !k.is_nan();
    branch!(
        valid & is_count(k) & k.gt(0.0) & p.lt(1.0),
        {
            let [high, low, root] = BetaFactor.call([n, k, p, 1.0 - p, Real::splat(0.0)]);
            // n / (n + k), without overflow or underflow.
            let share = call_wide_log(n) - call_wide_log(n.at_least(k));
            let sum = Wide { high, low } + share;
            log_of([sum.high, sum.low, root / (1.0 + n.at_most(k) / n.at_least(k))])
        },
        valid.select(k.eq(0.0).select(n * Log(Double).call([p])[0], -INFINITY), NAN)
    )
}
stage!(pub NbinomLogpmf<P> = nbinom_logpmf(k, n, p) -> 1);

/// Where `k` is a whole number from 0 on.
#[inline(always)]
pub fn is_count<L: Lanes>(k: Real<L>) -> Mask<L> {
    k.within(0.0, INFINITY) & k.floor().eq(k)
}

/// The logarithm of a leading factor that is a probability.
#[inline(always)]
fn log_of<L: Lanes>([high, low, root]: [Real<L>; 3]) -> Real<L> {
    settled(Wide { high, low } + call_wide_log(root)).high.at_most(0.0)
}
