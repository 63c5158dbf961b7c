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

mod function;
mod sampler;

pub use function::Function;
pub(crate) use function::functions;
pub use reparam_cpu::{Input, Layout, Output, Reader, Run, Writer};
pub(crate) use sampler::samplers;
pub use sampler::{ParameterRule, Request, Sampler};

use reparam_cpu::Program;

use crate::Error;

/// The precision that results are wanted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// For `f64`.
    Double,
    /// For `f32` and narrower types.
    Single,
}

/// A plan compiled at each precision, for each kind of device.
#[derive(Debug)]
struct Programs {
    cpu: [Program; 2],
    cuda: [reparam_cuda::Program; 2],
}

impl Programs {
    fn at(&self, precision: Precision) -> &Program {
        &self.cpu[precision as usize]
    }

    fn traced(&self, precision: Precision) -> reparam_cuda::Program {
        self.cuda[precision as usize]
    }
}

macro_rules! programs {
    ($module:ident::$plan:ident) => {{
        use reparam_cpu::Program;
        use reparam_kernels::precision::{Double, Single};
        $crate::catalogue::Programs {
            cpu: [
                Program::of::<$module::$plan<Double>, _, _>(),
                Program::of::<$module::$plan<Single>, _, _>(),
            ],
            cuda: [
                reparam_cuda::Program::of::<$module::$plan<Double>, _, _>(),
                reparam_cuda::Program::of::<$module::$plan<Single>, _, _>(),
            ],
        }
    }};
}
use programs;

/// Doc comments as plain text.
fn unindent(doc: &str) -> String {
    doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// Checks what the executor takes for granted: the number of operands, and the slices' lengths.
fn check_operands(
    name: &'static str,
    program: &Program,
    len: usize,
    (inputs, input_name): (&[Input<'_>], impl Fn(usize) -> &'static str),
    outputs: &[Output<'_>],
) -> Result<(), Error> {
    Error::check_count(name, "arguments", program.inputs(), inputs.len())?;
    Error::check_count(name, "outputs", program.outputs(), outputs.len())?;
    for (number, input) in inputs.iter().enumerate().filter(|(_, input)| !input.is_constant()) {
        Error::check_length(input_name(number), input.slice_len().unwrap_or(len), len)?;
    }
    outputs.iter().try_for_each(|output| {
        Error::check_length("an output", output.slice_len().unwrap_or(len), len)
    })
}
