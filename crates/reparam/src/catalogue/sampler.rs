//! A sampler as data.

use std::sync::atomic::{AtomicU64, Ordering};

use reparam_cpu::{Draws, Program, with_standard_floats};

use super::{Input, Output, Precision, Programs, Writer, check_operands, unindent};
use crate::cuda::Kernel;
use crate::random::{Key, Shard};
use crate::{Error, Executor};

/// One parameter of a sampler.
#[derive(Debug)]
#[non_exhaustive]
pub struct ParameterRule {
    /// Its name.
    pub name: &'static str,
    /// Its value where a caller may leave it out.
    pub default: Option<f64>,
    /// What it must be.
    pub rule: &'static str,
}

/// One row of the catalogue of samplers.
#[derive(Debug)]
pub struct Sampler {
    name: &'static str,
    parameters: &'static [ParameterRule],
    doc: &'static str,
    check: Program,
    traced_check: reparam_cuda::Program,
    draws: Programs,
    with_grad: Programs,
}

#[allow(non_upper_case_globals)]
pub(crate) mod samplers {
    use reparam_cpu::Program;
    use reparam_kernels::sample::check;

    use super::{ParameterRule, Sampler};
    use crate::catalogue::programs;

    macro_rules! rows {
        ($($(#[doc = $doc:literal])*
            $name:ident($($parameter:ident $(= $default:literal)?: $rule:literal),*)
            = $check:ident, $module:ident::$draws:ident, $with_grad:ident;)*) => {
            $(pub static $name: Sampler = {
                use reparam_kernels::sample::$module as law;
                Sampler {
                    name: stringify!($name),
                    parameters: &[$(ParameterRule {
                        name: stringify!($parameter),
                        default: [$(Some($default),)? None][0],
                        rule: $rule,
                    }),*],
                    doc: concat!($($doc, "\n"),*),
                    check: Program::of::<check::$check, _, 1>(),
                    traced_check: reparam_cuda::Program::of::<check::$check, _, 1>(),
                    draws: programs!(law::$draws),
                    with_grad: programs!(law::$with_grad),
                }
            };)*
            pub static ALL: &[&Sampler] = &[$(&$name),*];
        };
    }
    reparam_kernels::for_each_sampler!(rows);
}

/// What a sampler is asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The precision of the outputs' type.
    pub precision: Precision,
    /// The elements of the call that are wanted.
    pub shard: &'a Shard,
    /// The parameters of those elements.
    pub parameters: &'a [Input<'a>],
}

impl Sampler {
    /// Every sampler.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        samplers::ALL.iter().copied()
    }

    /// The sampler of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|sampler| sampler.name == name)
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its parameters.
    pub fn parameters(&self) -> &'static [ParameterRule] {
        self.parameters
    }

    /// Its law, its method and its behaviour at the edges.
    pub fn doc(&self) -> String {
        unindent(self.doc)
    }

    /// Its kernel for a GPU, with or without gradients.
    pub fn kernel(&self, precision: Precision, grad: bool) -> Kernel {
        let programs = if grad { &self.with_grad } else { &self.draws };
        Kernel::sampler(self.name, programs.traced(precision), self.traced_check)
    }

    /// Draws into `outputs`: one for the draws, then either none or one for each gradient.
    ///
    /// This is the stateless entry. `key` is called once, after everything has been checked; pass
    /// `|| generator.next_key()`, or a key of your own.
    pub fn draw(
        &self,
        executor: Executor,
        key: impl FnOnce() -> Key,
        request: Request<'_>,
        outputs: &mut [Output<'_>],
    ) -> Result<(), Error> {
        let Request { precision, shard, parameters } = request;
        let program = if outputs.len() == 1 { &self.draws } else { &self.with_grad }.at(precision);
        let names = |k: usize| self.parameters[k].name;
        check_operands(self.name, program, shard.len(), (parameters, names), outputs)?;
        self.check(executor, shard.len(), parameters)?;
        let draws = Draws { key: key(), elements: shard.layout() };
        executor.run(program, shard.len(), parameters, outputs, Some(draws));
        Ok(())
    }

    pub(crate) fn check(
        &self,
        executor: Executor,
        len: usize,
        parameters: &[Input<'_>],
    ) -> Result<(), Error> {
        let len = if parameters.iter().all(Input::is_constant) { 1 } else { len };
        let fault = FirstFault(AtomicU64::new(u64::MAX));
        executor.run(&self.check, len, parameters, &mut [Output::Writer(&fault)], None);
        let Some((index, number)) = fault.get() else { return Ok(()) };
        let ParameterRule { name, rule, .. } = self.parameters[number];
        let value = with_standard_floats(|| parameters[number].get(index));
        Err(Error::Parameter { name, rule, value, index })
    }
}

/// Keeps the first output of a check that is not 0: its index, above the parameter's number.
struct FirstFault(AtomicU64);

impl FirstFault {
    fn get(self) -> Option<(usize, usize)> {
        let packed = self.0.into_inner();
        (packed != u64::MAX).then_some(((packed >> 8) as usize, packed as u8 as usize))
    }
}

impl Writer for FirstFault {
    fn write(&self, start: usize, codes: &[f64]) {
        // The fold vectorises, and nearly always spares the search.
        if codes.iter().fold(0, |any, code| any | code.to_bits()) != 0
            && let Some(position) = codes.iter().position(|&code| code != 0.0)
        {
            let packed = ((start + position) as u64) << 8 | (codes[position] as u64 - 1);
            self.0.fetch_min(packed, Ordering::Relaxed);
        }
    }
}
