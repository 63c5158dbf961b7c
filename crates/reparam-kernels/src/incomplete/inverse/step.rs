//! One step towards a quantile, in `s`, the logarithm of the point.
//!
//! With `l` the logarithm of the smaller tail, `r = ds/dl` obeys `dr/dl = r (1 - drift r)`, where
//! the drift is the derivative of the log-density in `s`. So one value of the tail gives the Taylor
//! series of `s` in `l`. Four terms are taken, and the error of a step is the fifth power of its size.
//!
//! Every point narrows a bracket. A step that would leave it, and every step after the sixteenth,
//! halves the number of doubles in it instead, so the search always ends at the root.

use super::super::shapes::{LEAST, log1p_over};
use super::super::tail::is_on;
use crate::elementary::{call_wide_log, exp, wide_log};
use crate::prelude::*;

const HALVINGS: f64 = 65.0;
/// More steps than any search takes.
pub const MOST_STEPS: f64 = 16.0 + HALVINGS;
/// Beyond these odds `x` rounds to 1.
pub const MOST_ODDS: f64 = pow2(60);

/// How far the logarithm of the tail is from its target, and that over the hazard.
#[inline(always)]
fn miss<L: Lanes>(
    high: Real<L>,
    low: Real<L>,
    factor: Real<L>,
    hazard: Real<L>,
    target: Real<L>,
    side: Real<L>,
) -> [Real<L>; 2] {
    let target = is_on(side, hazard).select(target, 1.0 - target);
    let ratio = target / factor;
    let ln = branch!(
        ratio.ge(f64::MIN_POSITIVE),
        wide_log(ratio),
        call_wide_log(target) - call_wide_log(factor)
    );
    let gap = (ln.high - high) + (ln.low - low);
    [gap, gap / hazard]
}
stage!(pub Miss = miss(high, low, factor, hazard, target, side) -> 2);

/// The step in `s`, and whether its error is below the precision.
///
/// `curvature` is the derivative of the drift, and `skew` that of the curvature's logarithm.
#[inline(always)]
fn stride<L: Lanes>(
    [gap, newton]: [Real<L>; 2],
    [drift, curvature, skew]: [Real<L>; 3],
    p: impl Precision,
) -> (Real<L>, Mask<L>) {
    let (first, second) = (drift * newton, curvature * newton * newton);
    let bend = gap - first;
    let largest = gap.abs().at_least(first.abs()).at_least(newton.abs());
    let size_squared = (largest * largest).at_least(second.abs());
    let step = branch!(
        size_squared.lt(0.5),
        {
            let bend_1 = -first.mul_add(bend, second);
            let bend_2 = bend_1.mul_add(bend - first, -second * skew.mul_add(newton, bend + bend));
            let cubic = bend.mul_add(bend, bend_1);
            let quartic = bend.mul_add(bend_1.mul_add(2.0, cubic), bend_2);
            let terms = quartic.mul_add(1.0 / 24.0, cubic.mul_add(1.0 / 6.0, bend * 0.5));
            newton.mul_add(terms, newton)
        },
        {
            // Exact for a tail that is a power of the point, or its exponential. Past 2^30 the
            // bend is lost in the rounding of the gap.
            let known = gap.abs().lt(pow2(30)) & bend.is_finite();
            newton * log1p_over(-known.select(bend.at_most(0.95), 0.0), Single)
        }
    );
    // Where the tail is flat, a gap that is only rounding asks for a long step.
    let met = gap.abs().lt(p.pick(pow2(-49), pow2(-29)));
    let converged = size_squared.lt(p.pick(pow2(-20), pow2(-12))) | newton.abs().lt(pow2(-52));
    ((met & !size_squared.lt(0.5)).select(0.0, step), met | converged)
}

/// The next `[steps left, point, bracket]`. No steps are left once the point is the answer.
#[inline(always)]
fn advance<L: Lanes>(
    [left, point, below, above]: [Real<L>; 4],
    (step, converged): (Real<L>, Mask<L>),
    most: f64,
) -> [Real<L>; 4] {
    let [below, above] = step.gt(0.0).choose([point, above], [below, point]);
    let proposal = point * exp(step, Double);
    let next = proposal.at_least(LEAST).at_most(most);
    let arrived = converged | next.eq(point) | step.is_nan();
    let middle = ((below.bits() + above.bits()) >> 1).as_real();
    let trusted = next.gt(below) & next.lt(above) & left.gt(HALVINGS);
    let closed = !trusted & middle.eq(below);
    let next = trusted.select(next, closed.select(point, middle.at_most(most)));
    [(arrived | closed).select(0.0, left - 1.0), arrived.select(proposal, next), below, above]
}

#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn gamma_step<L: Lanes>(
    left: Real<L>,
    x: Real<L>,
    below: Real<L>,
    above: Real<L>,
    gap: Real<L>,
    newton: Real<L>,
    a: Real<L>,
    p: impl Precision,
) -> [Real<L>; 4] {
    let step = stride([gap, newton], [a - x, -x, Real::splat(1.0)], p);
    advance([left, x, below, above], step, f64::MAX)
}
stage!(pub GammaStep<P> = gamma_step(left, x, below, above, gap, newton, a) -> 4);

#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn beta_step<L: Lanes>(
    left: Real<L>,
    odds: Real<L>,
    below: Real<L>,
    above: Real<L>,
    gap: Real<L>,
    newton: Real<L>,
    a: Real<L>,
    b: Real<L>,
    x: Real<L>,
    y: Real<L>,
    p: impl Precision,
) -> [Real<L>; 4] {
    let (up, down) = (a * y, b * x);
    let bends = [up - down, -up.mul_add(x, down * y), y - x];
    let step = stride([gap, newton / (a + b).at_most(1.0)], bends, p);
    advance([left, odds, below, above], step, MOST_ODDS)
}
stage!(pub BetaStep<P> = beta_step(left, odds, below, above, gap, newton, a, b, x, y) -> 4);
