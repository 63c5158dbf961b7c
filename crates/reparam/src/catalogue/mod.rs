//! Functions and samplers by name, over arrays of any layout. Bindings and tools build on this.
//!
//! ```
//! use reparam::Executor;
//! use reparam::catalogue::{Function, Input, Output, Precision};
//!
//! let log = Function::named("log").unwrap();
//! let mut y = [f64::NAN; 2];
//! let (inputs, mut outputs) = ([Input::F32(&[1.0, 0.0])], [Output::F64(&mut y)]);
//! log.run(Executor::current()?, Precision::Double, 2, &inputs, &mut outputs)?;
//! assert_eq!(y, [0.0, f64::NEG_INFINITY]);
//! # Ok::<(), reparam::Error>(())
//! ```

mod check;
mod function;
mod operands;
pub(crate) mod rows;
mod sampler;
pub(crate) mod samplers;

pub(crate) use check::{Check, checks};
pub use function::Function;
#[cfg(feature = "num-complex")]
pub(crate) use function::complex_functions;
pub(crate) use function::functions;
pub use operands::{Input, Layout, Output, Reader, Run, Writer};
pub(crate) use sampler::Method;
pub use sampler::{ParameterRule, Request, Sampler};

use reparam_cpu::Program;

use crate::Error;

/// The precision that results are wanted in.
///
/// ```
/// use reparam::catalogue::{Function, Precision};
///
/// assert_eq!(Function::named("erf").unwrap().bound(Precision::Single), 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// For `f64`.
    Double,
    /// For `f32`.
    Single,
    /// For `f16`. All but `nextafter` compute as for `f32`.
    Half,
    /// For `bf16`, likewise.
    BrainHalf,
}

/// A plan compiled at two precisions, for each kind of device.
#[derive(Debug)]
pub(crate) struct Programs {
    cpu: [Program; 2],
    cuda: [reparam_cuda::Program; 2],
    /// The precision of the first. The second serves all others.
    first: Precision,
}

impl Programs {
    #[inline]
    fn at(&self, precision: Precision) -> &Program {
        &self.cpu[usize::from(precision != self.first)]
    }

    pub fn traced(&self, precision: Precision) -> reparam_cuda::Program {
        self.cuda[usize::from(precision != self.first)]
    }
}

macro_rules! programs {
    ($module:ident::$plan:ident) => {
        programs!($module::$plan, Double, Single)
    };
    ($module:ident::$plan:ident, $first:ident, $second:ident) => {{
        use reparam_cpu::Program;
        use reparam_kernels::precision::{$first, $second};
        $crate::catalogue::Programs {
            cpu: [
                Program::of::<$module::$plan<$first>, _, _>(),
                Program::of::<$module::$plan<$second>, _, _>(),
            ],
            cuda: [
                reparam_cuda::Program::of::<$module::$plan<$first>, _, _>(),
                reparam_cuda::Program::of::<$module::$plan<$second>, _, _>(),
            ],
            first: $crate::catalogue::Precision::$first,
        }
    }};
}
use programs;

/// Doc comments as plain text.
fn unindent(doc: &str) -> String {
    doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// Checks what the executor takes for granted: the slices' lengths.
fn check_operands(
    len: usize,
    (inputs, input_name): (&[Input<'_>], impl Fn(usize) -> &'static str),
    outputs: &[Output<'_>],
) -> Result<(), Error> {
    for (number, input) in inputs.iter().enumerate().filter(|(_, input)| !input.is_constant()) {
        Error::check_length(input_name(number), input.slice_len().unwrap_or(len), len)?;
    }
    outputs.iter().try_for_each(|output| {
        Error::check_length("an output", output.slice_len().unwrap_or(len), len)
    })
}
