//! The types that functions take and samplers return.

use reparam_cpu::{Input, Output};
use reparam_programs::Precision;

use crate::Error;

/// `f64` or `f32`; with the `half` feature, also `f16` or `bf16`.
///
/// ```
/// fn round_trip<T: reparam::Float>(x: T) -> T {
///     reparam::special::erfinv(reparam::special::erf(x))
/// }
/// assert!((round_trip(0.5f32) - 0.5).abs() < 1e-6);
/// ```
pub trait Float: Sealed {}

/// Marks the laws whose draws are reals.
///
/// ```
/// use reparam::random::{Call, Continuous};
///
/// let rng = reparam::Generator::new(1);
/// let call: Call<2, Continuous> = rng.uniform(2.0, 3.0);
/// assert!((2.0..3.0).contains(&call.one::<f64>()?));
/// # Ok::<(), reparam::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Continuous;

/// Marks the laws whose draws are counts.
///
/// ```
/// use reparam::random::{Call, Discrete};
///
/// let rng = reparam::Generator::new(1);
/// let call: Call<2, Discrete> = rng.binomial(10, 1.0);
/// assert_eq!(call.one::<i64>()?, 10);
/// # Ok::<(), reparam::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Discrete;

/// A type that laws of kind `K` draw: `f64` or `f32` if [`Continuous`], `i64` if [`Discrete`].
///
/// ```
/// use reparam::random::{Continuous, Draw};
///
/// fn first<T: Draw<Continuous>>() -> Result<T, reparam::Error> {
///     reparam::Generator::new(1).standard_normal().one()
/// }
/// assert_eq!(first::<f32>()?, first::<f64>()? as f32);
/// # Ok::<(), reparam::Error>(())
/// ```
pub trait Draw<K>: Sealed {}

impl Draw<Continuous> for f64 {}
impl Draw<Continuous> for f32 {}
impl Draw<Discrete> for i64 {}

/// What the library needs of an element. It cannot be named outside, so no other type has it.
pub trait Sealed: Copy + Default + Send + Sync + 'static {
    const PRECISION: Precision;

    fn input(values: &[Self]) -> Input<'_>;
    fn output(values: &mut [Self]) -> Output<'_>;

    #[inline]
    fn widen(self) -> f64 {
        let mut value = [0.0];
        Self::input(&[self, self]).read(0, &mut value);
        value[0]
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        let mut narrow = [Self::default()];
        Self::output(&mut narrow).write_next(0, &[value]);
        narrow[0]
    }
}

/// `len` zeros, or an error if they do not fit in memory.
pub(crate) fn zeros<T: Sealed>(len: usize) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| Error::Allocation(len))?;
    values.resize(len, T::default());
    Ok(values)
}

/// Conversions in line. By way of a slice, they would take as long as a short function of one value.
macro_rules! casts {
    (cast) => {
        #[inline(always)]
        fn widen(self) -> f64 {
            self.into()
        }

        #[inline(always)]
        fn narrow(value: f64) -> Self {
            value as Self
        }
    };
}

macro_rules! elements {
    ($($type:ty $(as $float:ident)?: $precision:ident, $variant:ident $(, $cast:tt)?;)*) => {$(
        $(impl $float for $type {})?

        impl Sealed for $type {
            const PRECISION: Precision = Precision::$precision;

            #[inline]
            fn input(values: &[Self]) -> Input<'_> {
                Input::$variant(values)
            }

            #[inline]
            fn output(values: &mut [Self]) -> Output<'_> {
                Output::$variant(values)
            }

            $(casts!($cast);)?
        }
    )*};
}
elements! {
    f64 as Float: Double, F64, cast;
    f32 as Float: Single, F32, cast;
    i64: Double, Count;
}
#[cfg(feature = "half")]
elements! {
    half::f16 as Float: Half, F16;
    half::bf16 as Float: BrainHalf, Bf16;
}
