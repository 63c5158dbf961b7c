//! The conjugate, square and reciprocal, and the predicates.

use super::{Negative, is_infinite, norm, plans, safe_exponent};
use crate::exact::truth;
use crate::prelude::*;

plans! {
    Conj = conj(engine, x, y) -> 2 { [x, engine.map(Negative, [y])[0]] }
    Square = square(engine, x, y) -> 2 { engine.map(Squared, [x, y]) }
    Reciprocal = reciprocal(engine, x, y) -> 2 { engine.map(Inverted, [x, y]) }
    Isinf = isinf(engine, x, y) -> 1 { [engine.map(Classes, [x, y])[0]] }
    Isnan = isnan(engine, x, y) -> 1 { [engine.map(Classes, [x, y])[1]] }
    Isfinite = isfinite(engine, x, y) -> 1 { [engine.map(Classes, [x, y])[2]] }
}

#[inline(always)]
fn classes<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 3] {
    [truth(is_infinite(x, y)), truth(x.is_nan() | y.is_nan()), truth(x.is_finite() & y.is_finite())]
}
stage!(Classes = classes(x, y) -> 3);

#[inline(always)]
fn squared<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let on_diagonal = x.abs().eq(y.abs()) & x.is_finite();
    [on_diagonal.select(0.0, (x - y) * (x + y)), x * y * 2.0]
}
stage!(Squared = squared(x, y) -> 2);

#[inline(always)]
fn inverted<L: Lanes>(x: Real<L>, y: Real<L>) -> [Real<L>; 2] {
    let scale = power_of_two(-safe_exponent(x, y));
    let (u, v) = (x * scale, y * scale);
    let size = norm(Wide::of(u), v).high;
    let (infinite, zero) = (is_infinite(x, y), size.eq(0.0));
    let real = infinite.select(0.0, zero.select(INFINITY, u / size * scale));
    let imaginary = (infinite | zero).select(0.0, v / size * scale);
    [real.copy_sign(x), imaginary.copy_sign(-y)]
}
stage!(pub(super) Inverted = inverted(x, y) -> 2);
