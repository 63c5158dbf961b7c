//! The functions, of one `f64` or `f32`. [`slice`](mod@slice) has each for many values at once.
//!
//! ```
//! use reparam::special;
//!
//! assert_eq!(special::gammaln(2.0), 0.0);
//! let mut slopes = [0.0f32; 3];
//! special::slice::gamma_sample_grad(2.5, &[1.0, 2.0, 3.0], &mut slopes)?;
//! assert_eq!(slopes[1], special::gamma_sample_grad(2.5, 2.0));
//! # Ok::<(), reparam::Error>(())
//! ```
//!
//! Outside its domain a function is NaN, and NaN in gives NaN out. Subnormals work, and a result
//! overflows or underflows only where the true value does. The one-value forms, unlike all else in
//! this crate, run in the caller's floating-point mode.

use reparam_kernels::precision::{Double, Single};
use reparam_kernels::{self as kernels, for_each_function};

use crate::Float;
use crate::catalogue::Precision;

macro_rules! one_value {
    ($($(#[doc = $doc:literal])* $name:ident($($argument:ident),+)
        = $module:ident::$plan:ident, $group:ident, $bound:literal, $derivatives:tt;)*) => {$(
        $(#[doc = $doc])*
        ///
        #[doc = concat!("The error is at most ", stringify!($bound), " ULP in `f64`, and 1 in `f32`.")]
        #[inline]
        pub fn $name<T: Float>($($argument: T),+) -> T {
            // Not generic, so they are compiled here, with this crate's optimisation.
            #[inline(never)]
            fn double($($argument: f64),+) -> f64 {
                reparam_cpu::evaluate::<kernels::$module::$plan<Double>, _, 1>([$($argument),+])[0]
            }
            #[inline(never)]
            fn single($($argument: f64),+) -> f64 {
                reparam_cpu::evaluate::<kernels::$module::$plan<Single>, _, 1>([$($argument),+])[0]
            }
            T::narrow(match T::PRECISION {
                Precision::Double => double($($argument.widen()),+),
                Precision::Single => single($($argument.widen()),+),
            })
        }
    )*};
}
for_each_function!(one_value);

/// The functions over slices, vectorised and threaded.
///
/// Each writes into its last argument. Any other may be a slice of that length or a single value.
/// Unequal lengths are an error, with nothing written.
pub mod slice {
    use crate::catalogue::functions;
    use crate::{Argument, Error, Executor, Float};

    macro_rules! slices {
        ($($(#[doc = $doc:literal])* $name:ident($($argument:ident),+)
            = $module:ident::$plan:ident, $group:ident, $bound:literal, $derivatives:tt;)*) => {$(
            #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each element.")]
            pub fn $name<'a, T: Float>(
                $($argument: impl Into<Argument<'a, T>>,)+
                out: &mut [T],
            ) -> Result<(), Error> {
                $(let $argument = $argument.into();)+
                let len = out.len();
                let inputs = [$($argument.input(stringify!($argument), len)?),+];
                functions::$name.run(Executor::current()?, T::PRECISION, len, &inputs, &mut [T::output(out)])
            }
        )*};
    }
    reparam_kernels::for_each_function!(slices);
}
