//! The elementary functions of a complex number, with the special values of C99 Annex G.
//!
//! The error is at most 4 ULP of the result's modulus. On a branch cut, the sign of a zero says
//! which side is meant.
//!
//! ```
//! use num_complex::Complex;
//! use reparam::special::complex;
//!
//! assert_eq!(complex::log(Complex::new(-1.0, -0.0)).im, -std::f64::consts::PI);
//! ```

use num_complex::Complex;

use crate::catalogue::{Function, complex_functions};
use crate::{Error, Executor, Float};

/// The elements whose parts are taken apart at a time.
const CHUNK: usize = 1 << 16;

fn over_slices<T: Float>(
    function: &Function,
    z: &[Complex<T>],
    out: &mut [Complex<T>],
) -> Result<(), Error> {
    Error::check_length("z", z.len(), out.len())?;
    let executor = Executor::current()?;
    for (z, out) in z.chunks(CHUNK).zip(out.chunks_mut(CHUNK)) {
        let (x, y): (Vec<T>, Vec<T>) = z.iter().map(|z| (z.re, z.im)).unzip();
        let (mut re, mut im) = (x.clone(), y.clone());
        let mut outputs = [T::output(&mut re), T::output(&mut im)];
        function.run(
            executor,
            T::PRECISION,
            z.len(),
            &[T::input(&x), T::input(&y)],
            &mut outputs,
        )?;
        for (out, (re, im)) in out.iter_mut().zip(re.into_iter().zip(im)) {
            *out = Complex::new(re, im);
        }
    }
    Ok(())
}

macro_rules! functions {
    (functions { $($(#[doc = $doc:literal])* $name:ident = $plan:ident;)* }
        predicates { $($(#[doc = $about:literal])* $predicate:ident = $test:ident;)* }) => {
        $($(#[doc = $doc])*
        ///
        /// ```
        #[doc = concat!("use reparam::special::complex::", stringify!($name), ";")]
        ///
        /// let z = num_complex::Complex::new(0.5, 1.5);
        #[doc = concat!("assert_eq!(", stringify!($name), "(z.conj()), ", stringify!($name), "(z).conj());")]
        /// ```
        pub fn $name<T: Float>(z: Complex<T>) -> Complex<T> {
            let [re, im] = complex_functions::$name.evaluate(T::PRECISION, &[z.re.widen(), z.im.widen()]);
            Complex::new(T::narrow(re), T::narrow(im))
        })*

        $($(#[doc = $about])*
        ///
        /// ```
        /// use reparam::special::{self, complex};
        ///
        /// for y in [1.0, f64::INFINITY, f64::NAN] {
        ///     let z = num_complex::Complex::new(0.5, y);
        #[doc = concat!("    assert_eq!(complex::", stringify!($predicate), "(z), special::", stringify!($predicate), "(y));")]
        /// }
        /// ```
        pub fn $predicate<T: Float>(z: Complex<T>) -> bool {
            complex_functions::$predicate.evaluate(T::PRECISION, &[z.re.widen(), z.im.widen()]) == [1.0]
        })*

        /// The functions over slices. Unequal lengths are an error, with nothing written.
        pub mod slice {
            use super::*;

            $(#[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each element.")]
            ///
            /// ```
            /// use reparam::special::complex;
            ///
            /// let z = [num_complex::Complex::new(0.5, 1.5); 2];
            /// let mut w = z;
            #[doc = concat!("complex::slice::", stringify!($name), "(&z, &mut w)?;")]
            #[doc = concat!("assert_eq!(w, z.map(complex::", stringify!($name), "));")]
            /// # Ok::<(), reparam::Error>(())
            /// ```
            pub fn $name<T: Float>(z: &[Complex<T>], out: &mut [Complex<T>]) -> Result<(), Error> {
                over_slices(&complex_functions::$name, z, out)
            })*
        }
    };
}
reparam_kernels::for_each_complex_function!(functions);
