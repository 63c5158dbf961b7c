//! Arguments that are either one value or a device slice.

use super::cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut};
use super::{Input, Scalar};

/// One value of type `T` for all elements, or a reference to a device slice with one for each.
///
/// ```
/// # if reparam::cuda::devices().is_err() { return Ok(()) }
/// let stream = reparam::cuda::cudarc::driver::CudaContext::new(0)?.default_stream();
/// let (x, mut y) = (stream.clone_htod(&[0.0, f64::INFINITY])?, stream.alloc_zeros(2)?);
/// reparam::cuda::special::gammainc(&stream, 2.5, &x, &mut y)?;
/// assert_eq!(stream.clone_dtoh(&y)?, [0.0, 1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Argument<'a, T> {
    /// The argument as an input of a kernel on `stream`.
    fn input(self, stream: &'a CudaStream) -> Input<'a>;
}

impl<'a> Argument<'a, f64> for f64 {
    fn input(self, _: &'a CudaStream) -> Input<'a> {
        Input::value(self)
    }
}

impl<'a> Argument<'a, f32> for f32 {
    fn input(self, _: &'a CudaStream) -> Input<'a> {
        Input::value(self.into())
    }
}

impl<'a> Argument<'a, i64> for i64 {
    fn input(self, _: &'a CudaStream) -> Input<'a> {
        Input::count(self)
    }
}

macro_rules! slices {
    ($($slice:ty),*) => {$(
        impl<'a, T: Scalar> Argument<'a, T> for &'a $slice {
            fn input(self, stream: &'a CudaStream) -> Input<'a> {
                Input::slice(self, stream)
            }
        }
    )*};
}
slices!(CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>);
