//! The real types that functions take and samplers return.

use crate::catalogue::{Input, Output, Precision};

/// `f64` or `f32`.
pub trait Float: Sealed {}

/// What the library needs of a [`Float`]. It cannot be named outside, so no other type has it.
pub trait Sealed: Copy + Default + Send + Sync + 'static {
    const PRECISION: Precision;

    fn widen(self) -> f64;
    fn narrow(value: f64) -> Self;
    fn input(values: &[Self]) -> Input<'_>;
    fn output(values: &mut [Self]) -> Output<'_>;
}

macro_rules! floats {
    ($($type:ty: $precision:ident, $variant:ident;)*) => {$(
        impl Float for $type {}

        impl Sealed for $type {
            const PRECISION: Precision = Precision::$precision;

            #[inline]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline]
            fn narrow(value: f64) -> Self {
                value as $type
            }

            fn input(values: &[Self]) -> Input<'_> {
                Input::$variant(values)
            }

            fn output(values: &mut [Self]) -> Output<'_> {
                Output::$variant(values)
            }
        }
    )*};
}
floats! {
    f64: Double, F64;
    f32: Single, F32;
}
