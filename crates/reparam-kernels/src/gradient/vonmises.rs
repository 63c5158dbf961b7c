//! The pathwise gradient of a von Mises draw in its concentration.
//!
//! With `w(t) = sin^2(t/2)` and its mean `B = (1 - I1/I0) / 2`, the gradient at `x` in `[0, pi]` is
//!
//! ```text
//! -2 * integral of (w(t) - B) exp(-2 kappa (w(t) - w(x))) dt
//! ```
//!
//! from `x` to 0, and equally from `x` to `pi`. On one of the two ranges the first factor keeps its
//! sign, and Gauss-Legendre quadrature covers that one, up to where the second has fallen to `e^-40`.

use crate::elementary::{Atan2, exp, octant_sin_cos, sin_cos};
use crate::prelude::*;
use crate::repeat;
use crate::special::{I0e, I0eGrad};
use crate::tables::quadrature::{LONG_RULE, LONG_RULE_NODES};

#[inline(always)]
fn vonmises_sample_grad<L: Lanes>(kappa: Real<L>, x: Real<L>, _: impl Precision) -> Real<L> {
    Quadrature.call([kappa, x])[0]
}
stage!(pub VonmisesSampleGrad<P> = vonmises_sample_grad(kappa, x) -> 1);

#[inline(always)]
fn quadrature<L: Lanes>(kappa: Real<L>, x: Real<L>) -> Real<L> {
    let [signed_sine, cosine] = sin_cos(x);
    let (sine, cosine) = (signed_sine.high.abs(), cosine.high);
    let w = cosine.gt(0.0).select(sine * sine / (cosine + 1.0), 1.0 - cosine) * 0.5;
    // The limits keep off the corner of `i0e`, and short of where its partial underflows.
    let limited = kappa.at_least(pow2(-100)).at_most(pow2(100));
    let mean = I0eGrad(Double).call([limited])[0] / I0e(Double).call([limited])[0] * -0.5;
    let lead = w - kappa.gt(limited).select(0.25 / kappa, mean);

    // `w(x + d) - w(x) = rise` is a quadratic in `tan(d/2)`, with no root if `pi` comes first.
    let rise = 20.0 / kappa;
    let discriminant = (rise * 4.0).mul_add(cosine - rise, sine * sine);
    let (inward, cut) = (lead.lt(0.0), lead.ge(0.0) & (w + rise).lt(1.0) & discriminant.gt(0.0));
    let [top, bottom] = cut
        .choose([rise * 2.0, sine + discriminant.sqrt()], [sine, inward.select(cosine, -cosine)]);
    let length = Atan2.call([top, bottom])[0] * cut.select(2.0, inward.select(-1.0, 1.0));

    let sum = repeat!(LONG_RULE_NODES as u32, Real::splat(0.0), |k, sum| {
        let node = L::coefficients(LONG_RULE, 2, k);
        let [quarter_sine, quarter_cosine] =
            octant_sin_cos(L::coefficient(node, 0) * length * 0.25);
        let half_sine = quarter_sine * quarter_cosine * 2.0;
        let half_cosine = (quarter_sine * -2.0).mul_add(quarter_sine, 1.0);
        let growth = half_sine * sine.mul_add(half_cosine, cosine * half_sine);
        (L::coefficient(node, 1) * (lead + growth)).mul_add(exp(growth * kappa * -2.0, Double), sum)
    });
    let result = kappa.lt(INFINITY).select(sum * length * -2.0, 0.0).flip_sign(signed_sine.high);
    (kappa.ge(0.0) & x.is_finite()).select(result, NAN)
}
stage!(Quadrature = quadrature(kappa, x) -> 1);
