//! The precision that a result is wanted in.

use crate::arithmetic::pow2;
use crate::lanes::{Lanes, Real};

/// Selects coefficients and term counts. The lanes hold doubles at any precision.
pub trait Precision: Copy + Default + 'static {
    /// The bits of the significand of the result's type.
    const DIGITS: i32;
    /// The exponent of that type's greatest power of two.
    const MAX_EXPONENT: i32;

    /// Whether the result will be rounded to `f32`, and perhaps further.
    #[inline(always)]
    fn is_single(self) -> bool {
        Self::DIGITS <= 24
    }

    /// Chooses between two constants.
    #[inline(always)]
    fn pick<T>(self, double: T, single: T) -> T {
        if self.is_single() { single } else { double }
    }

    /// The gap above 1 in the result's type.
    #[inline(always)]
    fn epsilon(self) -> f64 {
        pow2(1 - Self::DIGITS)
    }

    /// The least positive normal number of the result's type.
    #[inline(always)]
    fn tiny(self) -> f64 {
        pow2(1 - Self::MAX_EXPONENT)
    }

    /// The greatest finite number of the result's type.
    #[inline(always)]
    fn huge(self) -> f64 {
        (2.0 - self.epsilon()) * pow2(Self::MAX_EXPONENT)
    }

    /// Rounds to `f32`, if the result will be.
    #[inline(always)]
    fn round<L: Lanes>(self, x: Real<L>) -> Real<L> {
        if self.is_single() { x.narrow() } else { x }
    }
}

macro_rules! precisions {
    ($($(#[$doc:meta])* $name:ident: $digits:literal, $exponent:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl Precision for $name {
            const DIGITS: i32 = $digits;
            const MAX_EXPONENT: i32 = $exponent;
        }
    )*};
}
precisions! {
    /// Full precision, for `f64` results.
    Double: 53, 1023;
    /// Shorter series, good to about 2^-29, for results of `f32` and narrower.
    Single: 24, 127;
    /// `f16`, for the functions whose meaning depends on the type. All others use [`Single`].
    Half: 11, 15;
    /// `bf16`, likewise.
    BrainHalf: 8, 127;
}
