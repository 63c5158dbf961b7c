//! The samplers as methods of a generator.

use super::{Generator, Shard};
use crate::catalogue::{Input, Output, Precision, Request, Sampler, samplers};
use crate::{Error, Executor, Float, Parameter};

/// A call of a sampler with `N` parameters, still to be told where its draws go.
///
/// Slices among the parameters describe the elements drawn, and are as long as the output.
#[derive(Debug)]
#[must_use = "nothing is drawn until the call is given an output"]
pub struct Call<'a, const N: usize> {
    generator: &'a Generator,
    sampler: &'static Sampler,
    parameters: [Parameter<'a>; N],
    place: Place,
}

#[derive(Debug)]
enum Place {
    From(u64),
    Block(Result<Shard, Error>),
}

macro_rules! methods {
    ($($(#[doc = $doc:literal])*
        $name:ident($($parameter:ident $(= $default:literal)?: $rule:literal),*)
        = $check:ident, $module:ident::$draws:ident, $with_grad:ident;)*) => {
        #[allow(clippy::needless_lifetimes)]
        impl Generator {$(
            $(#[doc = $doc])*
            ///
            $(#[doc = concat!("`", stringify!($parameter), "` must be ", $rule, ".")])*
            pub fn $name<'a>(
                &'a self,
                $($parameter: impl Into<Parameter<'a>>),*
            ) -> Call<'a, { reparam_kernels::count!($($parameter)*) }> {
                let parameters = [$($parameter.into()),*];
                Call { generator: self, sampler: &samplers::$name, parameters, place: Place::From(0) }
            }
        )*}
    };
}
reparam_kernels::for_each_sampler!(methods);

impl<const N: usize> Call<'_, N> {
    /// Draws the call's elements from `offset` on.
    pub fn offset(self, offset: u64) -> Self {
        Self { place: Place::From(offset), ..self }
    }

    /// Draws the block of this `shape` at `offset` of the call's array of shape `within`.
    pub fn block(self, shape: &[usize], offset: &[u64], within: &[u64]) -> Self {
        Self { place: Place::Block(Shard::block(shape, offset, within)), ..self }
    }

    /// Fills `out` with draws.
    pub fn fill<T: Float>(self, out: &mut [T]) -> Result<(), Error> {
        self.run(T::PRECISION, out.len(), &mut [T::output(out)])
    }

    /// Fills `out` with the same draws, and `grads` with their gradient in each parameter.
    pub fn fill_with_grad<T: Float>(
        self,
        out: &mut [T],
        grads: [&mut [T]; N],
    ) -> Result<(), Error> {
        let len = out.len();
        let mut outputs: Vec<_> = [out].into_iter().chain(grads).map(T::output).collect();
        self.run(T::PRECISION, len, &mut outputs)
    }

    /// Returns `len` draws.
    pub fn vec<T: Float>(self, len: usize) -> Result<Vec<T>, Error> {
        let mut draws = Vec::new();
        draws.try_reserve_exact(len).map_err(|_| Error::Allocation(len))?;
        draws.resize(len, T::default());
        self.fill(&mut draws).map(|()| draws)
    }

    /// Returns one draw.
    pub fn one<T: Float>(self) -> Result<T, Error> {
        let mut draw = [T::default()];
        self.fill(&mut draw).map(|()| draw[0])
    }

    fn run(
        self,
        precision: Precision,
        len: usize,
        outputs: &mut [Output<'_>],
    ) -> Result<(), Error> {
        let shard = match self.place {
            Place::From(offset) => Shard::range(offset, len)?,
            Place::Block(shard) => shard?,
        };
        Error::check_length("the block", shard.len(), len)?;
        let mut inputs = [Input::F64(&[]); N];
        for (k, rule) in self.sampler.parameters().iter().enumerate() {
            inputs[k] = self.parameters[k].input(rule.name, len)?;
        }
        let request = Request { precision, shard: &shard, parameters: &inputs };
        self.sampler.draw(Executor::current()?, || self.generator.next_key(), request, outputs)
    }
}
