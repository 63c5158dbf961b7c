//! Operations whose results IEEE 754 fixes exactly.
//!
//! A product or quotient of narrower numbers is rounded to a double, to `f32` and perhaps to a half
//! type. Each has over twice the digits of the next, so that equals one rounding (Figueroa 1995).

use crate::prelude::*;

/// A predicate's result: 1 or 0.
#[inline(always)]
pub fn truth<L: Lanes>(mask: Mask<L>) -> Real<L> {
    mask.select(1.0, 0.0)
}

/// Declares stages that are the same at either precision.
macro_rules! operations {
    ($($stage:ident = $name:ident($x:ident) $body:block)*) => {$(
        #[inline(always)]
        fn $name<L: Lanes>($x: Real<L>, _: impl Precision) -> Real<L> $body
        stage!(pub $stage<P> = $name($x) -> 1);
    )*};
}
operations! {
    Isposinf = isposinf(x) { truth(x.eq(INFINITY)) }
    Isneginf = isneginf(x) { truth(x.eq(-INFINITY)) }
    Isinf = isinf(x) { truth(x.abs().eq(INFINITY)) }
    Isnan = isnan(x) { truth(x.is_nan()) }
    Isfinite = isfinite(x) { truth(x.is_finite()) }
    Isnegzero = isnegzero(x) { truth(x.eq(0.0) & x.bits().bit(63)) }
    Square = square(x) { x * x }
    Reciprocal = reciprocal(x) { 1.0 / x }
    Rint = rint(x) { x.round() }
    Conj = conj(x) { x }
}

/// The neighbour of `x` toward `to`, among the numbers of the result's type.
#[inline(always)]
fn nextafter<L: Lanes>(x: Real<L>, to: Real<L>, p: impl Precision) -> Real<L> {
    let (size, outward) = (x.abs(), to.gt(x) & x.ge(0.0) | to.lt(x) & x.le(0.0));
    // Going in from a power of two, the step is that of the binade below.
    let inside = outward.select(size, (size.bits() - 1).as_real());
    let binade = (inside.bits() & INFINITY.to_bits()).as_real().at_least(p.tiny());
    let step = binade * p.epsilon();
    let moved = outward.select(size + step, (size - step).at_most(p.huge()));
    let moved = moved.flip_sign(x.eq(0.0).select(to, x));
    (to.gt(x) | to.lt(x)).select(moved, to.eq(x).select(to, NAN))
}
stage!(pub Nextafter<P> = nextafter(x, to) -> 1);
