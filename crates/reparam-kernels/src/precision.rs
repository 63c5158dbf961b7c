//! The precision that a result is wanted in.

use crate::lanes::{Lanes, Real};

/// Selects coefficients and term counts. The lanes hold doubles at either precision.
pub trait Precision: Copy + Default + 'static {
    /// Whether the result will be rounded to `f32`.
    const SINGLE: bool;

    /// Whether the result will be rounded to `f32`.
    #[inline(always)]
    fn is_single(self) -> bool {
        Self::SINGLE
    }

    /// Chooses between two constants.
    #[inline(always)]
    fn pick<T>(self, double: T, single: T) -> T {
        if Self::SINGLE { single } else { double }
    }

    /// The least positive normal number of the result's type.
    #[inline(always)]
    fn tiny(self) -> f64 {
        self.pick(f64::MIN_POSITIVE, f32::MIN_POSITIVE as f64)
    }

    /// The greatest finite number of the result's type.
    #[inline(always)]
    fn huge(self) -> f64 {
        self.pick(f64::MAX, f32::MAX as f64)
    }

    /// Rounds to the result's type.
    #[inline(always)]
    fn round<L: Lanes>(self, x: Real<L>) -> Real<L> {
        if Self::SINGLE { x.narrow() } else { x }
    }
}

/// Full precision, for `f64` results.
#[derive(Clone, Copy, Debug, Default)]
pub struct Double;

/// Shorter series, good to about 2^-29, for results of `f32` and narrower.
#[derive(Clone, Copy, Debug, Default)]
pub struct Single;

impl Precision for Double {
    const SINGLE: bool = false;
}

impl Precision for Single {
    const SINGLE: bool = true;
}
