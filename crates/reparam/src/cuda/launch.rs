//! The catalogue's entries on a GPU, over operands of any type and layout.

use reparam_cuda::Fault;

use super::{Element, Input, Kernel, Output, Stream};
use crate::catalogue::{self, Function, Layout, Precision, Sampler};
use crate::random::{Key, Shard};
use crate::{Error, Executor};

/// What a sampler is asked for on a GPU.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The precision of the outputs' type.
    pub precision: Precision,
    /// The elements of the call that are wanted.
    pub shard: &'a Shard,
    /// The parameters of those elements.
    pub parameters: &'a [Input<'a>],
    /// Whether a bad parameter is an error, which waits for the stream if any is on the device.
    /// Otherwise its draws and gradients are NaN, or -1 as counts.
    pub validate: bool,
}

fn source(kernel: Kernel, precision: Precision) -> String {
    let element = match precision {
        Precision::Double => Element::F64,
        Precision::Single => Element::F32,
    };
    kernel.source(element, element)
}

fn check_counts(
    name: &'static str,
    kernel: &Kernel,
    inputs: &[Input<'_>],
    outputs: &[Output<'_>],
) -> Result<(), Error> {
    Error::check_count(name, "arguments", kernel.program().inputs(), inputs.len())?;
    Error::check_count(name, "outputs", kernel.program().outputs(), outputs.len())
}

impl Function {
    /// The complete CUDA C of its kernel, for contiguous operands. This needs no GPU.
    pub fn cuda_source(&self, precision: Precision) -> String {
        source(self.kernel(precision), precision)
    }

    /// Queues the computation of `len` elements on a GPU.
    pub fn launch(
        &self,
        stream: Stream<'_>,
        precision: Precision,
        len: usize,
        inputs: &[Input<'_>],
        outputs: &[Output<'_>],
    ) -> Result<(), Error> {
        let (kernel, names) = (self.kernel(precision), |k: usize| self.arguments()[k]);
        check_counts(self.name(), &kernel, inputs, outputs)?;
        let launch =
            stream.prepare(&kernel, (len, &Layout::default()), (inputs, names), outputs)?;
        Ok(launch.start(Key::default())?)
    }
}

impl Sampler {
    /// The complete CUDA C of its kernel, for contiguous operands. This needs no GPU.
    pub fn cuda_source(&self, precision: Precision, grad: bool) -> String {
        source(self.kernel(precision, grad), precision)
    }

    /// [`draw`](Self::draw), queued on a GPU.
    pub fn launch(
        &self,
        stream: Stream<'_>,
        key: impl FnOnce() -> Key,
        request: Request<'_>,
        outputs: &[Output<'_>],
    ) -> Result<(), Error> {
        let Request { precision, shard, parameters, validate } = request;
        let kernel = self.kernel(precision, outputs.len() != 1);
        check_counts(self.name(), &kernel, parameters, outputs)?;
        let inputs = (parameters, |k: usize| self.parameters()[k].name);
        let launch = stream.prepare(&kernel, (shard.len(), shard.layout()), inputs, outputs)?;
        let on_host: Option<Vec<_>> = parameters.iter().map(Input::as_value).collect();
        if validate && let Some(values) = on_host {
            let values: Vec<_> = values.chunks(1).map(catalogue::Input::F64).collect();
            self.check(Executor::current()?, 1, &values)?;
        } else if validate && let Some(fault) = stream.first_fault(&kernel, shard.len(), inputs)? {
            let Fault { index, parameter, value } = fault;
            let rule = &self.parameters()[parameter];
            return Err(Error::Parameter { name: rule.name, rule: rule.rule, value, index });
        }
        Ok(launch.start(key())?)
    }
}
