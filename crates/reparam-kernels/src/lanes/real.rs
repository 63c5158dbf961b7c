//! A double in each lane.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{Bits, Lanes, Mask, Table};

/// A double in each lane.
#[derive(Clone, Copy)]
pub struct Real<L: Lanes>(pub L::Float);

/// A [`Real`], or an `f64` for all lanes.
pub trait Operand<L: Lanes>: Copy {
    /// The value in each lane.
    fn real(self) -> Real<L>;
}

impl<L: Lanes> Operand<L> for Real<L> {
    #[inline(always)]
    fn real(self) -> Self {
        self
    }
}

impl<L: Lanes> Operand<L> for f64 {
    #[inline(always)]
    fn real(self) -> Real<L> {
        Real(L::splat(self))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<L: Lanes, B: Operand<L>> $operator<B> for Real<L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: B) -> Self {
                Self(L::$method(self.0, other.real().0))
            }
        }

        impl<L: Lanes> $operator<Real<L>> for f64 {
            type Output = Real<L>;
            #[inline(always)]
            fn $method(self, other: Real<L>) -> Real<L> {
                Real(L::$method(L::splat(self), other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<L: Lanes> Neg for Real<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(L::neg(self.0))
    }
}

const SIGN: u64 = 1 << 63;

impl<L: Lanes> Real<L> {
    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self(L::splat(value))
    }

    /// `self b + c`, rounded once.
    #[inline(always)]
    pub fn mul_add(self, b: impl Operand<L>, c: impl Operand<L>) -> Self {
        Self(L::fma(self.0, b.real().0, c.real().0))
    }

    /// The magnitude.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(L::abs(self.0))
    }

    /// The correctly rounded square root.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(L::sqrt(self.0))
    }

    /// The greatest whole number not above `self`.
    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(L::floor(self.0))
    }

    /// The nearest whole number, ties to even.
    #[inline(always)]
    pub fn round(self) -> Self {
        Self(L::round(self.0))
    }

    /// The nearest `f32`.
    #[inline(always)]
    pub fn narrow(self) -> Self {
        Self(L::narrow(self.0))
    }

    /// `limit` where it is below `self`. A NaN in `self` stays.
    #[inline(always)]
    pub fn at_most(self, limit: impl Operand<L>) -> Self {
        Self(L::lesser(limit.real().0, self.0))
    }

    /// `limit` where it is above `self`. A NaN in `self` stays.
    #[inline(always)]
    pub fn at_least(self, limit: impl Operand<L>) -> Self {
        Self(L::greater(limit.real().0, self.0))
    }

    /// `self < other`.
    #[inline(always)]
    pub fn lt(self, other: impl Operand<L>) -> Mask<L> {
        Mask(L::lt(self.0, other.real().0))
    }

    /// `self <= other`.
    #[inline(always)]
    pub fn le(self, other: impl Operand<L>) -> Mask<L> {
        Mask(L::le(self.0, other.real().0))
    }

    /// `self > other`.
    #[inline(always)]
    pub fn gt(self, other: impl Operand<L>) -> Mask<L> {
        other.real().lt(self)
    }

    /// `self >= other`.
    #[inline(always)]
    pub fn ge(self, other: impl Operand<L>) -> Mask<L> {
        other.real().le(self)
    }

    /// `self == other`.
    #[inline(always)]
    pub fn eq(self, other: impl Operand<L>) -> Mask<L> {
        Mask(L::eq(self.0, other.real().0))
    }

    /// `low <= self < end`.
    #[inline(always)]
    pub fn within(self, low: f64, end: f64) -> Mask<L> {
        self.ge(low) & self.lt(end)
    }

    /// Where `self` is NaN.
    #[inline(always)]
    pub fn is_nan(self) -> Mask<L> {
        !self.eq(self)
    }

    /// Where `self` is neither infinite nor NaN.
    #[inline(always)]
    pub fn is_finite(self) -> Mask<L> {
        self.abs().lt(f64::INFINITY)
    }

    /// `-self` where `other` has its sign bit set.
    #[inline(always)]
    pub fn flip_sign(self, other: Self) -> Self {
        (self.bits() ^ (other.bits() & SIGN)).as_real()
    }

    /// The magnitude of `self` with the sign of `other`.
    #[inline(always)]
    pub fn copy_sign(self, other: Self) -> Self {
        self.abs().flip_sign(other)
    }

    /// The bit pattern.
    #[inline(always)]
    pub fn bits(self) -> Bits<L> {
        Bits(L::to_bits(self.0))
    }

    /// The `K` entries of `table` from `start` on.
    #[inline(always)]
    pub fn lookup<const K: usize>(table: Table, start: Bits<L>) -> [Self; K] {
        let found = L::lookup::<K>(table, start.0);
        let mut entries = [Self(found[0]); K];
        for k in 1..K {
            entries[k] = Self(found[k]);
        }
        entries
    }
}
