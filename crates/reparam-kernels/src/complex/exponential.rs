//! `exp`, and the hyperbolic and circular functions (DLMF 4.35.34 to 4.35.36).

use super::{Negative, exchanged, plans};
use crate::elementary::{call_times_exp, sin_cos, sinh_cosh};
use crate::prelude::*;
use crate::tables::exp::LN_2;

plans! {
    Exp = exp(engine, x, y) -> 2 { engine.map(ExpParts, [x, y]) }
    Sinh = sinh(engine, x, y) -> 2 { engine.map(SinhParts, [x, y]) }
    Cosh = cosh(engine, x, y) -> 2 { engine.map(CoshParts, [x, y]) }
    Tanh = tanh(engine, x, y) -> 2 { engine.map(TanhParts, [x, y]) }
    Sin = sin(engine, x, y) -> 2 { exchanged(engine.map(SinhParts, [y, x])) }
    Tan = tan(engine, x, y) -> 2 { exchanged(engine.map(TanhParts, [y, x])) }
    Cos = cos(engine, x, y) -> 2 {
        let [minus_y] = engine.map(Negative, [y]);
        engine.map(CoshParts, [minus_y, x])
    }
}

/// `share factor e^x`, also for a subnormal factor.
#[inline(always)]
fn grown<L: Lanes>(factor: Real<L>, x: Real<L>, share: f64) -> Real<L> {
    let lift = (factor.abs().lt(pow2(-1000)) & x.gt(100.0)).select(64.0, 0.0);
    let exponent = Wide { high: lift.mul_add(-LN_2[0], x), low: lift * -LN_2[1] };
    call_times_exp(factor * power_of_two(lift) * share, exponent)
}

#[inline(always)]
fn exp_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let [sine, cosine] = sin_cos(y);
    let (real, imaginary) = (grown(cosine.high, x, 1.0), grown(sine.high, x, 1.0));
    let (vanishes, spins) = (x.eq(-INFINITY), !y.is_finite());
    [
        (spins & x.abs().eq(INFINITY)).select(x.at_least(0.0), real),
        (y.eq(0.0) | (spins & vanishes)).select(Real::splat(0.0).flip_sign(y), imaginary),
    ]
}
stage!(ExpParts = exp_parts(x, y) -> 2);

/// `sinh(x) first` and `cosh(x) second`, where each factor is the sum of two reals.
#[inline(always)]
fn products<L: Lanes>(
    x: Real<L>,
    a: Real<L>,
    a_low: Real<L>,
    b: Real<L>,
    b_low: Real<L>,
) -> [Real<L>; 2] {
    let size = x.abs();
    let [odd, even] = branch!(
        size.lt(700.0),
        {
            let [sinh, cosh] = sinh_cosh(size, Double);
            let odd = sinh.normalised() * Wide { high: a, low: a_low };
            [odd.value(), (cosh.normalised() * Wide { high: b, low: b_low }).value()]
        },
        [grown(a, size, 0.5), grown(b, size, 0.5)]
    );
    // A zero factor wins over NaN, and an infinite one over a direction that is lost.
    let odd = (x.eq(0.0) | a.eq(0.0)).select(0.0, odd);
    [odd.copy_sign(a).flip_sign(x), b.eq(0.0).select(b, even.copy_sign(b))]
}
stage!(Products = products(x, a, a_low, b, b_low) -> 2);

#[inline(always)]
fn sinh_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let [sine, cosine] = sin_cos(y);
    let [real, imaginary] = Products.call([x, cosine.high, cosine.low, sine.high, sine.low]);
    // The sign of a NaN differs between devices, so it must not reach a zero.
    [(!y.is_finite() & (x.eq(0.0) | x.abs().eq(INFINITY))).select(x, real), imaginary]
}
stage!(SinhParts = sinh_parts(x, y) -> 2);

#[inline(always)]
fn cosh_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let [sine, cosine] = sin_cos(y);
    let [imaginary, real] = Products.call([x, sine.high, sine.low, cosine.high, cosine.low]);
    // The sign of a NaN differs between devices, so it must not reach a zero.
    let unsigned = (x.is_nan() & y.eq(0.0)) | (x.eq(0.0) & !y.is_finite());
    [
        (!y.is_finite() & x.abs().eq(INFINITY)).select(INFINITY, real),
        unsigned.select(0.0, imaginary),
    ]
}
stage!(CoshParts = cosh_parts(x, y) -> 2);

/// `(sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y)`, whose denominator does not cancel.
#[inline(always)]
fn tanh_parts<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let ([sine, cosine], size) = (sin_cos(y), x.abs());
    let twist = sine * cosine;
    let [real, imaginary] = branch!(
        size.gt(25.0),
        [Real::splat(1.0), call_times_exp(twist.value() * 4.0, Wide::of(size * -2.0))],
        {
            let [sinh, cosh] = sinh_cosh(size, Double);
            let (sinh, cosh) = (sinh.normalised(), cosh.normalised());
            let bottom = sinh * sinh + cosine * cosine;
            [(sinh * cosh / bottom).value(), (twist / bottom).value()]
        }
    );
    let (flat, spins) = (size.eq(INFINITY), !y.is_finite());
    let real = (spins & !flat).select(NAN, real);
    [
        x.eq(0.0).select(x, real.flip_sign(x)),
        y.eq(0.0).select(y, (spins & flat).select(0.0, imaginary.copy_sign(twist.high))),
    ]
}
stage!(TanhParts = tanh_parts(x, y) -> 2);
