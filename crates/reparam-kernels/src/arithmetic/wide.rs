//! Numbers carried as the sum of two doubles (Dekker 1971; Joldes, Muller and Popescu 2017).

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::prelude::*;

/// `high + low`, where `low` is far below the larger of the operands that made it.
///
/// Results are not renormalised, so after a difference that cancels, call
/// [`normalised`](Self::normalised) before multiplying or dividing. An infinite `high` leaves NaN in
/// `low`.
#[derive(Clone, Copy)]
pub struct Wide<L: Lanes> {
    /// The leading part.
    pub high: Real<L>,
    /// The correction.
    pub low: Real<L>,
}

impl<L: Lanes> Wide<L> {
    /// A double, exactly.
    #[inline(always)]
    pub fn of(high: Real<L>) -> Self {
        Self { high, low: Real::splat(0.0) }
    }

    /// A constant from the tables.
    #[inline(always)]
    pub fn constant([high, low]: [f64; 2]) -> Self {
        Self { high: Real::splat(high), low: Real::splat(low) }
    }

    /// `a + b`, exactly.
    #[inline(always)]
    pub fn sum(a: Real<L>, b: impl Operand<L>) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b.real() - from_b) }
    }

    /// `a + b`, exactly if `a` is 0 or in a binade no lower than that of `b`.
    #[inline(always)]
    pub fn ordered_sum(a: impl Operand<L>, b: Real<L>) -> Self {
        let high = a.real() + b;
        Self { high, low: b - (high - a) }
    }

    /// `a b`, exactly unless it underflows.
    #[inline(always)]
    pub fn product(a: Real<L>, b: impl Operand<L>) -> Self {
        let high = a * b;
        Self { high, low: a.mul_add(b, -high) }
    }

    /// The two parts, as a stage returns them.
    #[inline(always)]
    pub fn parts(self) -> [Real<L>; 2] {
        [self.high, self.low]
    }

    /// The reverse of [`parts`](Self::parts).
    #[inline(always)]
    pub fn from_parts([high, low]: [Real<L>; 2]) -> Self {
        Self { high, low }
    }

    /// The negative where `other` has its sign bit set.
    #[inline(always)]
    pub fn flip_sign(self, other: Real<L>) -> Self {
        Self { high: self.high.flip_sign(other), low: self.low.flip_sign(other) }
    }

    /// The nearest double.
    #[inline(always)]
    pub fn value(self) -> Real<L> {
        self.high + self.low
    }

    /// The same number, with `high` its nearest double.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        Self::ordered_sum(self.high, self.low)
    }

    /// The product with a power of two.
    #[inline(always)]
    pub fn scaled(self, power: impl Operand<L>) -> Self {
        Self { high: self.high * power, low: self.low * power }
    }

    /// The square root of a positive number.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let high = self.high.sqrt();
        Self { high, low: ((-high).mul_add(high, self.high) + self.low) / (high + high) }
    }
}

impl<L: Lanes> Values<L> for Wide<L> {
    #[inline(always)]
    fn zip(self, other: Self, f: &mut impl FnMut(Real<L>, Real<L>) -> Real<L>) -> Self {
        Self { high: f(self.high, other.high), low: f(self.low, other.low) }
    }
}

impl<L: Lanes> Neg for Wide<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident: $type:ty| $body:block)*) => {$(
        impl<L: Lanes> $operator<$type> for Wide<L> {
            type Output = Self;
            #[inline(always)]
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method(self, $b: $type) -> Self {
                let $a = self;
                $body
            }
        }
    )*};
}
operators! {
    Add add |a, b: Real<L>| {
        let sum = Self::sum(a.high, b);
        Self { low: sum.low + a.low, ..sum }
    }
    Add add |a, b: Wide<L>| { Self { low: a.low + b.low, ..a } + b.high }
    Sub sub |a, b: Real<L>| { a + -b }
    Sub sub |a, b: Wide<L>| { a + -b }
    Mul mul |a, b: Real<L>| {
        let product = Self::product(a.high, b);
        Self { low: a.low.mul_add(b, product.low), ..product }
    }
    Mul mul |a, b: Wide<L>| {
        let product = a * b.high;
        Self { low: a.high.mul_add(b.low, product.low), ..product }
    }
    Div div |a, b: Real<L>| {
        let high = a.high / b;
        Self { high, low: ((-high).mul_add(b, a.high) + a.low) / b }
    }
    Div div |a, b: Wide<L>| {
        let high = a.high / b.high;
        Self { high, low: (-high).mul_add(b.low, (-high).mul_add(b.high, a.high) + a.low) / b.high }
    }
}
