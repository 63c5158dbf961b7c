//! The elementary functions of a complex argument, with the special values of C99 Annex G.
//!
//! Each takes and returns a real and an imaginary part. The parts are put together from unrounded
//! real functions, and one routine serves both precisions.

mod algebraic;
mod exponential;
mod inverse;

pub use algebraic::*;
pub use exponential::*;
pub use inverse::*;

use crate::prelude::*;

/// Declares plans that rearrange the parts around one stage.
macro_rules! plans {
    ($($plan:ident = $name:ident($engine:ident, $x:ident, $y:ident) -> $m:literal $body:block)*) => {$(
        fn $name<E: Engine>($engine: &mut E, [$x, $y]: [E::Column; 2], _: impl Precision) -> [E::Column; $m] $body
        plan!(pub $plan<P> = $name($x, $y) -> $m);
    )*};
}
use plans;

/// For an odd function with real coefficients, exchanging the parts before and after gives
/// `-i f(iz)`: `sin` from `sinh`, and so on.
fn exchanged<C>([x, y]: [C; 2]) -> [C; 2] {
    [y, x]
}

#[inline(always)]
fn negative<L: Lanes>(x: Real<L>) -> Real<L> {
    -x
}
stage!(Negative = negative(x) -> 1);

/// `x^2 + y^2`, for parts whose squares do not overflow.
#[inline(always)]
fn norm<L: Lanes>(x: Wide<L>, y: Real<L>) -> Wide<L> {
    (x * x + Wide::product(y, y)).normalised()
}

/// An exponent `k` for which `x 2^-k` and `y 2^-k` can be squared.
#[inline(always)]
fn safe_exponent<L: Lanes>(x: Real<L>, y: Real<L>) -> Real<L> {
    let larger = x.abs().at_least(y.abs());
    larger.gt(pow2(400)).select(700.0, larger.lt(pow2(-400)).select(-700.0, 0.0))
}

/// Where either part is infinite, even if the other is NaN.
#[inline(always)]
fn is_infinite<L: Lanes>(x: Real<L>, y: Real<L>) -> Mask<L> {
    x.abs().eq(INFINITY) | y.abs().eq(INFINITY)
}
