//! Draws into NumPy arrays.

use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use reparam::catalogue::{Input, Output, ParameterRule, Precision, Request, Sampler};
use reparam::random::{Key, Shard};
use reparam::{Error, Executor, Generator};

use super::{broadcast, explain, is_per_row};
use crate::interrupt::{Watch, Watched};
use crate::memory::{Element, Strided};

/// Below this many elements, releasing the GIL costs more than the draws.
const RELEASE_FROM: usize = 256;
/// From this many elements on, a call can be interrupted. Its draws then go by way of a buffer.
const WATCH_FROM: usize = 1 << 20;

/// A call's parameters and outputs.
pub struct Arrays<'a, 'py> {
    parameters: &'a [Bound<'py, PyAny>],
    first: &'a Bound<'py, PyUntypedArray>,
    operands: Operands,
}

/// The same, for use without the GIL.
struct Operands {
    sampler: &'static Sampler,
    precision: Precision,
    sources: Vec<Source>,
    targets: Vec<Strided>,
}

impl<'a, 'py> Arrays<'a, 'py> {
    /// The outputs have one shape and dtype, and share no memory with anything.
    pub fn new(
        sampler: &'static Sampler,
        parameters: &'a [Bound<'py, PyAny>],
        outputs: &'a [Bound<'py, PyUntypedArray>],
    ) -> PyResult<Self> {
        let first = outputs.first().ok_or_else(|| PyValueError::new_err("no output"))?;
        let source = |(value, rule)| Source::new(value, sampler, rule, first.shape());
        let targets = outputs.iter().map(|output| target(output, sampler, first.shape()));
        let operands = Operands {
            sampler,
            precision: element(first)?.precision(),
            sources: parameters
                .iter()
                .zip(sampler.parameters())
                .map(source)
                .collect::<PyResult<_>>()?,
            targets: targets.collect::<PyResult<_>>()?,
        };
        Ok(Self { parameters, first, operands })
    }

    /// Draws. A call that is interrupted takes its number, as one that ends does.
    pub fn fill(&self, generator: &Generator, shard: &Shard) -> PyResult<()> {
        let (py, operands, mut taken) = (self.first.py(), &self.operands, None);
        let key = || *taken.insert(generator.next_key());
        let outcome = match shard.len() {
            ..RELEASE_FROM => Some(operands.draw(shard, key, None)),
            RELEASE_FROM..WATCH_FROM => Some(py.detach(|| operands.draw(shard, key, None))),
            _ => py.detach(|| Watch::over(|watch| operands.draw(shard, key, Some(watch)))),
        };
        let Some(result) = outcome else {
            taken.get_or_insert_with(|| generator.next_key());
            return Err(PyErr::fetch(py));
        };
        let array = |number: usize| self.parameters[number].cast::<PyUntypedArray>().ok();
        let own_shape = |number| array(number).map_or(Vec::new(), |array| array.shape().to_vec());
        let count_at = |number, index: &[usize]| {
            Some(array(number)?.get_item(PyTuple::new(py, index).ok()?).ok()?.to_string())
        };
        let shape = self.first.shape();
        result.map_err(|error| explain(error, operands.sampler, own_shape, count_at, shape))
    }
}

impl Operands {
    fn draw(
        &self,
        shard: &Shard,
        key: impl FnOnce() -> Key,
        watch: Option<&Watch>,
    ) -> Result<(), Error> {
        let watched = |array| Some(Watched(array, watch?));
        // Rows are copied in any case, and are checked by one thread.
        let rows = self.sampler.draws_rows();
        let readers = self.sources.iter().map(|source| match source {
            Source::Array(array) if rows => watched(array),
            _ => None,
        });
        let (readers, writers): (Vec<_>, Vec<_>) = match watch {
            Some(_) => (readers.collect(), self.targets.iter().filter_map(watched).collect()),
            None => Default::default(),
        };
        let input = |(k, source): (usize, _)| match readers.get(k) {
            Some(Some(reader)) => Input::Reader(reader),
            _ => Source::input(source),
        };
        let inputs: Vec<_> = self.sources.iter().enumerate().map(input).collect();
        let mut outputs: Vec<_> = match watch {
            Some(_) => writers.iter().map(|writer| Output::Writer(writer)).collect(),
            // SAFETY: the package passes outputs that share memory with nothing else here.
            None => self.targets.iter().map(|target| unsafe { target.output() }).collect(),
        };
        let request = Request { precision: self.precision, shard, parameters: &inputs };
        self.sampler.draw(Executor::current()?, key, request, &mut outputs)
    }
}

/// A parameter: a Python float, or an array broadcast to the outputs' shape.
enum Source {
    Number([f64; 1]),
    Array(Strided),
}

impl Source {
    fn new(
        value: &Bound<'_, PyAny>,
        sampler: &Sampler,
        rule: &ParameterRule,
        shape: &[usize],
    ) -> PyResult<Self> {
        match value.cast::<PyUntypedArray>() {
            Ok(array) => view(array, rule.count, is_per_row(sampler, rule), shape).map(Self::Array),
            Err(_) if rule.count => {
                Ok(Self::Number([f64::from_bits(value.extract::<i64>()? as u64)]))
            }
            Err(_) => Ok(Self::Number([value.extract()?])),
        }
    }

    fn input(&self) -> Input<'_> {
        match self {
            Self::Number(value) => Input::F64(value),
            // SAFETY: no output overlaps it. As with NumPy's own samplers, another thread must not
            // write to an array that is in use.
            Self::Array(array) => unsafe { array.input() },
        }
    }
}

fn element(array: &Bound<'_, PyUntypedArray>) -> PyResult<Element> {
    let dtype = array.dtype();
    let native = dtype.is_native_byteorder().unwrap_or(true);
    let element = Element::of(dtype.kind(), dtype.itemsize()).filter(|_| native);
    element.ok_or_else(|| PyTypeError::new_err(format!("unsupported dtype {dtype}")))
}

fn view(
    array: &Bound<'_, PyUntypedArray>,
    count: bool,
    per_row: bool,
    shape: &[usize],
) -> PyResult<Strided> {
    let strides: Vec<_> = array.strides().iter().map(|&stride| stride as i64).collect();
    let layout = broadcast(array.shape(), &strides, per_row, shape)?;
    let element = element(array)?;
    // SAFETY: the layout names only the array's own elements, and the caller holds the array.
    let values = unsafe {
        let base = (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast();
        Strided::new(base, element, layout, shape.iter().product())
    };
    Ok(if count { values.counts() } else { values })
}

fn target(
    array: &Bound<'_, PyUntypedArray>,
    sampler: &Sampler,
    shape: &[usize],
) -> PyResult<Strided> {
    // SAFETY: the pointer is that of a live array.
    let flags = unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).flags };
    let typed = match element(array)? {
        Element::Signed(8) => sampler.draws_counts(),
        Element::F64 | Element::F32 => !sampler.draws_counts(),
        _ => false,
    };
    if flags & NPY_ARRAY_WRITEABLE == 0 || array.shape() != shape || !typed {
        return Err(PyValueError::new_err(
            "out must be a writable array of the draws' shape and dtype",
        ));
    }
    view(array, sampler.draws_counts(), false, shape)
}
