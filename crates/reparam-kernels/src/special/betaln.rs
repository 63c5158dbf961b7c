//! `ln B(a, b)` and its derivative, in forms where the large terms cancel on paper.

use super::gamma::ScaledGamma;
use crate::elementary::{Log, Log1p, log_normal, log1p};
use crate::prelude::*;
use crate::tables::gamma::DIGAMMA_TAIL_DOUBLE;

/// With `G(x) = gamma(x) e^x x^(1/2 - x)`, `a <= b` and `r = a / b`, this is
/// `ln(G(a) G(b) / (G(a + b) sqrt a)) + a ln(r / (1 + r)) - (b - 1/2) ln(1 + r)`.
///
/// The terms cancel by a few bits, so the logarithms keep full precision.
#[inline(always)]
fn betaln<L: Lanes>(first: Real<L>, second: Real<L>, p: impl Precision) -> Real<L> {
    let [a, b] = first.lt(second).choose([first, second], [second, first]);
    let (scaled, ratio) = (ScaledGamma(p), a / b);
    let factors = scaled.call([b])[0] / scaled.call([a + b])[0] * scaled.call([a])[0];
    let [log_factors, log_ratio] = branch!(
        a.gt(pow2(-500)) & ratio.gt(pow2(-500)),
        [log_normal(factors / a.sqrt(), Double), log_normal(ratio, Double)],
        {
            let log_a = Log(Double).call([a])[0];
            [log_a.mul_add(-0.5, Log(Double).call([factors])[0]), log_a - Log(Double).call([b])[0]]
        }
    );
    let log_sum = log1p(ratio, Double);
    let result = (0.5 - b).mul_add(log_sum, a.mul_add(log_ratio - log_sum, log_factors));
    // B(1, b) = 1/b, which gives the root at (1, 1) exactly.
    let result = branch!(a.eq(1.0) | b.eq(1.0), 0.0 - Log(Double).call([a * b])[0], result);
    let finite = b.lt(INFINITY);
    let at_zero = (a.eq(0.0) & finite).select(INFINITY, NAN);
    a.gt(0.0).select(finite.select(result, -b), at_zero)
}
stage!(pub Betaln<P> = betaln(a, b) -> 1);

/// `digamma(a) - digamma(a + b)`, as a sum of terms of one sign.
///
/// Ten steps of the recurrence (DLMF 5.5.2) lead to where the asymptotic series holds, and the
/// difference of its two values is taken as a divided difference.
#[inline(always)]
fn difference<L: Lanes>(a: Real<L>, b: Real<L>) -> Real<L> {
    const STEPS: u32 = 10;
    // `b / (a + b)`, safe from overflow.
    let (half_a, half_b) = (a * 0.5, b * 0.5);
    let z = a + STEPS as f64;
    let (u, share) = (1.0 / z, half_b / z.mul_add(0.5, half_b));
    let v = (-u).mul_add(share, u);
    // The series is `u^2 T(u^2)`, and Horner's scheme carries its divided difference along.
    let (mut value, mut divided) = (Real::splat(0.0), Real::splat(0.0));
    unroll!(DIGAMMA_TAIL_DOUBLE.len(), |back| {
        value = value.mul_add(v * v, DIGAMMA_TAIL_DOUBLE[DIGAMMA_TAIL_DOUBLE.len() - 1 - back]);
        divided = divided.mul_add(u * u, value);
    });
    let far = (u * share).mul_add((-divided).mul_add(u + v, 0.5), Log1p(Double).call([b / z])[0]);
    let sum = crate::repeat!(STEPS - 1, far, |k, sum| {
        let shift = (STEPS - 1) as f64 - k;
        sum + half_b / (shift.mul_add(0.5, half_a) + half_b) / (a + shift)
    });
    // A subnormal share would lose bits that a small `a` then magnifies.
    let lift = b.lt(a * pow2(-900)).select(pow2(200), 1.0);
    let first = a.lt(1.0).select(b * lift / (a + b), half_b * lift / (half_a + half_b)) / a / lift;
    let limit = b.eq(INFINITY).select(a.lt(INFINITY).select(INFINITY, NAN), sum + first.abs());
    (a.ge(0.0) & b.ge(0.0)).select(-limit, NAN)
}
stage!(Difference = difference(a, b) -> 1);

#[inline(always)]
fn betaln_grad_a<L: Lanes>(a: Real<L>, b: Real<L>, _: impl Precision) -> Real<L> {
    Difference.call([a, b])[0]
}
stage!(pub BetalnGradA<P> = betaln_grad_a(a, b) -> 1);
