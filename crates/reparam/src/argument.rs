//! Arguments that are either one value or a slice.

use crate::catalogue::Input;
use crate::{Error, Float};

/// An argument of a slice function: one value for all elements, or one for each.
///
/// It converts from `T`, `&[T]`, `&[T; N]` and `&Vec<T>`.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a, T> {
    /// One value for all.
    One(T),
    /// As many values as the output has.
    Each(&'a [T]),
}

impl<T: Float> Argument<'_, T> {
    pub(crate) fn input(&self, name: &'static str, len: usize) -> Result<Input<'_>, Error> {
        match self {
            Self::One(value) => Ok(T::input(std::slice::from_ref(value))),
            Self::Each(values) => {
                Error::check_length(name, values.len(), len).map(|()| T::input(values))
            }
        }
    }
}

impl<T: Float> From<T> for Argument<'_, T> {
    fn from(value: T) -> Self {
        Self::One(value)
    }
}

impl<'a, T: Float> From<&'a [T]> for Argument<'a, T> {
    fn from(values: &'a [T]) -> Self {
        Self::Each(values)
    }
}

impl<'a, T: Float, const N: usize> From<&'a [T; N]> for Argument<'a, T> {
    fn from(values: &'a [T; N]) -> Self {
        Self::Each(values)
    }
}

impl<'a, T: Float> From<&'a Vec<T>> for Argument<'a, T> {
    fn from(values: &'a Vec<T>) -> Self {
        Self::Each(values)
    }
}

/// A sampler's parameter: an [`Argument`] of `f64` or `f32`, whatever the type of the draws.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Parameter<'a> {
    /// Doubles.
    F64(Argument<'a, f64>),
    /// Floats.
    F32(Argument<'a, f32>),
}

impl Parameter<'_> {
    pub(crate) fn input(&self, name: &'static str, len: usize) -> Result<Input<'_>, Error> {
        match self {
            Self::F64(argument) => argument.input(name, len),
            Self::F32(argument) => argument.input(name, len),
        }
    }
}

macro_rules! parameters {
    ($variant:ident: $([$($generics:tt)*] $type:ty),*) => {$(
        impl<'a, $($generics)*> From<$type> for Parameter<'a> {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
parameters!(F64: [] f64, [] &'a [f64], [const N: usize] &'a [f64; N], [] &'a Vec<f64>);
parameters!(F32: [] f32, [] &'a [f32], [const N: usize] &'a [f32; N], [] &'a Vec<f32>);
