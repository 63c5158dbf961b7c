//! The samplers over device slices.

use super::cudarc::driver::{CudaStream, DevicePtrMut};
use super::{Argument, Input, Output, Request, Scalar, Stream};
use crate::catalogue::{Precision, Sampler, samplers};
use crate::random::Shard;
use crate::{Error, Float, Generator};

/// A generator's samplers, on a stream. They share its call numbers with the CPU's.
#[derive(Clone, Copy, Debug)]
pub struct Samplers<'a> {
    generator: &'a Generator,
    stream: &'a CudaStream,
}

impl Generator {
    /// The samplers on a GPU.
    pub fn on<'a>(&'a self, stream: &'a CudaStream) -> Samplers<'a> {
        Samplers { generator: self, stream }
    }
}

/// A call of a sampler with `N` parameters, still to be told where its draws go.
#[must_use = "nothing is drawn until the call is given an output"]
pub struct Call<'a, const N: usize> {
    on: Samplers<'a>,
    sampler: &'static Sampler,
    parameters: [Input<'a>; N],
    offset: u64,
    block: Option<Result<Shard, Error>>,
    validate: bool,
}

macro_rules! methods {
    ($($(#[doc = $doc:literal])*
        $name:ident($($parameter:ident $(= $default:literal)?: $rule:literal),*)
        = $check:ident, $module:ident::$draws:ident, $with_grad:ident;)*) => {
        // Each parameter's name also serves for its type of element.
        #[allow(non_camel_case_types)]
        impl<'a> Samplers<'a> {$(
            #[doc = concat!("[`Generator::", stringify!($name), "`] on the GPU.")]
            pub fn $name<$($parameter),*>(
                self,
                $($parameter: impl Argument<'a, $parameter>),*
            ) -> Call<'a, { reparam_kernels::count!($($parameter)*) }> {
                self.call(&samplers::$name, [$($parameter.input(self.stream)),*])
            }
        )*}
    };
}
reparam_kernels::for_each_sampler!(methods);

impl<'a> Samplers<'a> {
    fn call<const N: usize>(
        self,
        sampler: &'static Sampler,
        parameters: [Input<'a>; N],
    ) -> Call<'a, N> {
        Call { on: self, sampler, parameters, offset: 0, block: None, validate: true }
    }
}

impl<const N: usize> Call<'_, N> {
    /// Draws the call's elements from `offset` on.
    pub fn offset(self, offset: u64) -> Self {
        Self { offset, block: None, ..self }
    }

    /// Draws the block of this `shape` at `offset` of the call's array of shape `within`.
    pub fn block(self, shape: &[usize], offset: &[u64], within: &[u64]) -> Self {
        Self { block: Some(Shard::block(shape, offset, within)), ..self }
    }

    /// With `false`, a bad parameter gives NaN and not an error, so the call never waits.
    pub fn validate(self, validate: bool) -> Self {
        Self { validate, ..self }
    }

    /// Fills `out` with draws.
    pub fn fill<T: Float + Scalar>(self, out: &mut impl DevicePtrMut<T>) -> Result<(), Error> {
        let stream = self.on.stream;
        self.run(T::PRECISION, out.len(), &[Output::slice(out, stream)])
    }

    /// Fills `out` with the same draws, and `grads` with their gradient in each parameter.
    pub fn fill_with_grad<T: Float + Scalar, S: DevicePtrMut<T>>(
        self,
        out: &mut S,
        grads: [&mut S; N],
    ) -> Result<(), Error> {
        let (stream, len) = (self.on.stream, out.len());
        let slices = [out].into_iter().chain(grads);
        let outputs: Vec<_> = slices.map(|slice| Output::slice(slice, stream)).collect();
        self.run(T::PRECISION, len, &outputs)
    }

    fn run(self, precision: Precision, len: usize, outputs: &[Output<'_>]) -> Result<(), Error> {
        let Self { on, sampler, parameters, offset, block, validate } = self;
        let shard = block.unwrap_or_else(|| Shard::range(offset, len))?;
        Error::check_length("the block", shard.len(), len)?;
        let request = Request { precision, shard: &shard, parameters: &parameters, validate };
        sampler.launch(Stream::new(on.stream)?, || on.generator.next_key(), request, outputs)
    }
}
