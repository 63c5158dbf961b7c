//! The uniform expansion, for large shapes near the mean (Temme; DLMF 8.12 and 8.18(ii)).
//!
//! Let `p = a / (a + b)`, `q = 1 - p`, `nu = a q` and the skew be `q - p`; the gamma law has `p = 0`.
//! Write the deviance as `nu zeta^2 / 2`, with the sign of `x - p` on `zeta`. In `zeta` the density
//! is a Gaussian times `f = zeta p q / (x - p)`, whose Taylor coefficients are polynomials in the
//! skew. Integrating by parts, as Gil, Segura and Temme (2012) do, the lower tail is
//!
//! ```text
//! ndtr(w) - npdf(w) S / (alpha sqrt(nu)),    w = zeta sqrt(nu),    S = sum of b_k zeta^k,
//! b_k = f_(k+1) + (k + 2) b_(k+2) / nu,      alpha = 1 + b_1 / nu.
//! ```

use super::shapes::proportions;
use crate::density::leading::excess;
use crate::density::{near_deviance, wide_deviance};
use crate::prelude::*;
use crate::special::erfcx;
use crate::tables::saddle::FRAC_1_SQRT_2PI;
use crate::tables::uniform::{EVEN, ODD, SINGLE_ROWS};

/// A value, and its derivatives in `1 / nu` and in the square of the skew.
type Dual<L> = [Real<L>; 3];

/// The part of `S` with every other `k` from `first`, over `zeta^first`, and `b_first`.
///
/// The compiler drops the derivatives that a caller does not use.
#[inline(always)]
fn half_sum<L: Lanes>(
    f: &[&[f64]],
    first: usize,
    [zeta_squared, inverse, skew_squared]: [Real<L>; 3],
) -> [Dual<L>; 2] {
    let zero = Real::splat(0.0);
    let [mut sum, mut b] = [[zero; 3]; 2];
    unroll!(f.len(), |back| {
        let row = f.len() - 1 - back;
        let (mut value, mut partial) = (Real::splat(f[row][row + first]), zero);
        for power in (0..row + first).rev() {
            partial = partial.mul_add(skew_squared, value);
            value = value.mul_add(skew_squared, f[row][power]);
        }
        let order = (2 * row + first + 2) as f64;
        let weight = inverse * order;
        b = [
            b[0].mul_add(weight, value),
            b[1].mul_add(weight, b[0] * order),
            b[2].mul_add(weight, partial),
        ];
        for k in 0..3 {
            sum[k] = sum[k].mul_add(zeta_squared, b[k]);
        }
    });
    [sum, b]
}

/// `S` and `alpha`, each with its derivatives in `1 / nu` and in the skew.
#[inline(always)]
fn sums<L: Lanes>(
    zeta: Real<L>,
    inverse: Real<L>,
    skew: Real<L>,
    p: impl Precision,
) -> [[Real<L>; 3]; 2] {
    let at = [zeta * zeta, inverse, skew * skew];
    let [even, _] = half_sum(p.pick(ODD, &ODD[..SINGLE_ROWS]), 0, at);
    let [odd, b] = half_sum(p.pick(EVEN, &EVEN[..SINGLE_ROWS]), 1, at);
    let twice = skew + skew;
    [
        [
            skew.mul_add(even[0], zeta * odd[0]),
            skew.mul_add(even[1], zeta * odd[1]),
            twice.mul_add(skew.mul_add(even[2], zeta * odd[2]), even[0]),
        ],
        [b[0].mul_add(inverse, 1.0), b[1].mul_add(inverse, b[0]), twice * b[2] * inverse],
    ]
}

/// The tail on the side of `distance`, given the deviance.
#[inline(always)]
fn tail<L: Lanes>(
    deviance: Wide<L>,
    distance: Real<L>,
    size: Real<L>,
    skew: Real<L>,
    p: impl Precision,
) -> [Real<L>; 4] {
    let (root, inverse) = (deviance.high.sqrt(), 1.0 / size);
    let narrowness = inverse.sqrt();
    let zeta = (root * narrowness * core::f64::consts::SQRT_2).copy_sign(distance);
    let [[sum, ..], [alpha, ..]] = sums(zeta, inverse, skew, p);
    let scale = narrowness * FRAC_1_SQRT_2PI / alpha;
    let factor = erfcx(root, p).mul_add(0.5, (scale * sum).flip_sign(distance));
    [-deviance.high, -deviance.low, factor, (scale * size / factor).copy_sign(-distance)]
}

/// The deviance of `k` from `k + excess`, to the precision that an exponent needs.
#[inline(always)]
fn deviance<L: Lanes>(k: Real<L>, excess: Wide<L>, p: impl Precision) -> Wide<L> {
    if p.is_single() { Wide::of(near_deviance(k, excess.high)) } else { wide_deviance(k, excess) }
}

/// The smaller tail of the gamma law.
#[inline(always)]
fn gamma_tail<L: Lanes>(a: Real<L>, x: Real<L>, p: impl Precision) -> [Real<L>; 4] {
    tail(deviance(a, Wide::of(x - a), p).normalised(), x - a, a, Real::splat(1.0), p)
}
stage!(pub GammaTail<P> = gamma_tail(a, x) -> 4);

/// The smaller tail of the beta law.
#[inline(always)]
fn beta_tail<L: Lanes>(
    a: Real<L>,
    b: Real<L>,
    x: Real<L>,
    y: Real<L>,
    p: impl Precision,
) -> [Real<L>; 4] {
    let d = excess(a, b, x, y);
    let deviance = (deviance(a, d, p) + deviance(b, -d, p)).normalised();
    let [first, second, total] = proportions(a, b);
    tail(
        deviance,
        d.high,
        a.at_most(b) * (first.at_least(second) / total),
        (second - first) / total,
        p,
    )
}
stage!(pub BetaTail<P> = beta_tail(a, b, x, y) -> 4);

/// The scaled partials of the beta law in `a` and `b`: a shape moves `zeta`, `nu` and the skew.
#[inline(always)]
fn beta_scaled_partials<L: Lanes>(
    a: Real<L>,
    b: Real<L>,
    x: Real<L>,
    y: Real<L>,
    precision: impl Precision,
) -> [Real<L>; 2] {
    let d = excess(a, b, x, y).high;
    let (of_a, of_b) = (near_deviance(a, d), near_deviance(b, -d));
    let [first, second, total] = proportions(a, b);
    let (p, q) = (first / total, second / total);
    let inverse = 1.0 / a + 1.0 / b;
    let zeta = ((of_a + of_b) * inverse * 2.0).sqrt().copy_sign(d);
    let [[sum, sum_size, sum_skew], [alpha, alpha_size, alpha_skew]] =
        sums(zeta, inverse, q - p, precision);
    let ratio = sum / alpha;
    // The derivatives in `nu` and in the skew at a fixed `zeta`, times `nu`.
    let by_size = (zeta * zeta.mul_add(sum, alpha))
        .mul_add(0.5, inverse * sum.mul_add(0.5, inverse * (-ratio).mul_add(alpha_size, sum_size)));
    let by_skew = ratio.mul_add(alpha_skew, -sum_skew) * inverse * 2.0;
    let tilt = d.eq(0.0).select(0.0, q.mul_add(of_b, -(p * of_a)) / d);
    [
        (1.0 + tilt - q * (-p).mul_add(by_skew, by_size)) / a,
        (1.0 + tilt + p * q.mul_add(by_skew, by_size)) / b,
    ]
}
stage!(pub BetaScaledPartials<P> = beta_scaled_partials(a, b, x, y) -> 2);
