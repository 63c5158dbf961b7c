//! A function as data.

use super::{Input, Output, Precision, Programs, check_operands, unindent};
use crate::cuda::Kernel;
use crate::{Error, Executor};

/// One row of the catalogue of functions.
#[derive(Debug)]
pub struct Function {
    name: &'static str,
    arguments: &'static [&'static str],
    group: &'static str,
    bound: f64,
    doc: &'static str,
    derivatives: &'static [&'static str],
    programs: Programs,
}

#[allow(non_upper_case_globals)]
pub(crate) mod functions {
    use super::Function;
    use crate::catalogue::programs;

    macro_rules! rows {
        ($($(#[doc = $doc:literal])* $name:ident($($argument:ident),+)
            = $module:ident::$plan:ident, $group:ident, $bound:literal, $derivatives:tt;)*) => {
            $(pub static $name: Function = Function {
                name: stringify!($name),
                arguments: &[$(stringify!($argument)),+],
                group: stringify!($group),
                bound: $bound,
                doc: concat!($($doc, "\n"),*),
                derivatives: &$derivatives,
                programs: {
                    use reparam_kernels::$module as family;
                    programs!(family::$plan)
                },
            };)*
            pub static ALL: &[&Function] = &[$(&$name),*];
        };
    }
    reparam_kernels::for_each_function!(rows);
}

impl Function {
    /// Every function.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        functions::ALL.iter().copied()
    }

    /// The function of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|function| function.name == name)
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The names of its arguments.
    pub fn arguments(&self) -> &'static [&'static str] {
        self.arguments
    }

    /// The family that it belongs to, such as `elementary`.
    pub fn group(&self) -> &'static str {
        self.group
    }

    /// Its largest error, in ULP of `f64` or of `f32`.
    pub fn bound(&self, precision: Precision) -> f64 {
        match precision {
            Precision::Double => self.bound,
            Precision::Single => 1.0,
        }
    }

    /// Its definition, domain, special values and method.
    pub fn doc(&self) -> String {
        unindent(self.doc)
    }

    /// Its derivative in argument `number`, as a formula that does not cancel, if there is one.
    ///
    /// A formula uses numbers, `+ - * /`, `sqrt`, `abs`, `sign`, the arguments, `y` for the
    /// function's value, and other functions of the catalogue.
    pub fn derivative(&self, number: usize) -> Option<&'static str> {
        self.derivatives.get(number).copied().filter(|formula| !formula.is_empty())
    }

    /// Its kernel for a GPU.
    pub fn kernel(&self, precision: Precision) -> Kernel {
        Kernel::function(self.name, self.programs.traced(precision))
    }

    /// Computes `len` elements.
    pub fn run(
        &self,
        executor: Executor,
        precision: Precision,
        len: usize,
        inputs: &[Input<'_>],
        outputs: &mut [Output<'_>],
    ) -> Result<(), Error> {
        let program = self.programs.at(precision);
        check_operands(self.name, program, len, (inputs, |k| self.arguments[k]), outputs)?;
        executor.run(program, len, inputs, outputs, None);
        Ok(())
    }
}
