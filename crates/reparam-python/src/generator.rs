//! The generator's state, and draws into NumPy arrays.

use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use reparam::catalogue::{Input, Layout, ParameterRule, Request, Sampler};
use reparam::random::Shard;
use reparam::{Error, Executor, Generator};

use crate::memory::{Element, Strided};
use crate::raise;

/// Below this many elements, releasing the GIL costs more than the draws.
const RELEASE_FROM: usize = 256;

type Row = (&'static str, Vec<&'static str>, Vec<bool>, bool, bool);

/// Each sampler's name and parameters, which of those are counts, and whether it draws counts and rows.
#[pyfunction]
pub fn samplers() -> Vec<Row> {
    let row = |sampler: &Sampler| {
        let (names, counts) =
            sampler.parameters().iter().map(|rule| (rule.name, rule.count)).unzip();
        (sampler.name(), names, counts, sampler.draws_counts(), sampler.draws_rows())
    };
    Sampler::all().map(row).collect()
}

/// A generator's identity and counts.
#[pyclass(frozen, module = "reparam._core")]
pub struct State(pub Generator);

#[pymethods]
impl State {
    /// From integers in little-endian bytes, or from the operating system's entropy.
    #[new]
    fn new(seed: Option<Vec<Vec<u8>>>) -> PyResult<Self> {
        let seeded = |integers| Ok(Generator::from_integers(integers));
        seed.map_or_else(Generator::from_entropy, seeded).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Generator::from_bytes(bytes).map(Self).map_err(raise)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn child(&self, number: u64) -> Self {
        Self(self.0.child(number))
    }

    fn skip_children(&self, count: u64) -> u64 {
        self.0.skip_children(count)
    }

    fn take_call(&self) -> Self {
        Self(self.0.take_call())
    }

    /// Fills the outputs, which have one shape and dtype, and share no memory with anything.
    fn draw(
        &self,
        name: &str,
        parameters: Vec<Bound<'_, PyAny>>,
        outputs: Vec<Bound<'_, PyUntypedArray>>,
        placement: Placement,
    ) -> PyResult<()> {
        let sampler =
            Sampler::named(name).ok_or_else(|| PyValueError::new_err("no such sampler"))?;
        let first = outputs.first().ok_or_else(|| PyValueError::new_err("no output"))?;
        let (py, shape) = (first.py(), first.shape().to_vec());
        let shard = shard(sampler, &shape, placement)?;
        let precision = element(first)?.precision();
        let sources = parameters
            .iter()
            .zip(sampler.parameters())
            .map(|(value, rule)| Source::new(value, sampler, rule, &shape));
        let sources = sources.collect::<PyResult<Vec<_>>>()?;
        let targets = outputs.iter().map(|output| target(output, sampler, &shape));
        let targets = targets.collect::<PyResult<Vec<_>>>()?;
        let draw = || {
            let inputs: Vec<_> = sources.iter().map(Source::input).collect();
            // SAFETY: the package passes outputs that share memory with nothing else here.
            let mut outputs: Vec<_> =
                targets.iter().map(|target| unsafe { target.output() }).collect();
            let request = Request { precision, shard: &shard, parameters: &inputs };
            sampler.draw(Executor::current()?, || self.0.next_key(), request, &mut outputs)
        };
        let result = if shard.len() < RELEASE_FROM { draw() } else { py.detach(draw) };
        let own_shape = |number: usize| {
            let array = parameters[number].cast::<PyUntypedArray>();
            array.map_or(Vec::new(), |array| array.shape().to_vec())
        };
        result.map_err(|error| explain(error, sampler, own_shape, &shape))
    }
}

/// An offset; the shape that it is within, if it is not flat; and a further flat offset.
pub type Placement = (Vec<u64>, Option<Vec<u64>>, u64);

/// The elements of a call that outputs of this shape hold.
pub fn shard(
    sampler: &Sampler,
    shape: &[usize],
    (offset, within, shift): Placement,
) -> PyResult<Shard> {
    let (shape, row) = shape.split_at(shape.len().saturating_sub(sampler.draws_rows().into()));
    let shard = match (&offset[..], within) {
        (&[offset], None) => Shard::range(offset, shape.iter().product()),
        (offset, within) => Shard::block(shape, offset, &within.unwrap_or_default()),
    };
    shard.and_then(|shard| shard.shifted(shift)?.of_rows(row.iter().product())).map_err(raise)
}

/// Whether a parameter has one value for each row, and so lacks the draws' last axis.
pub fn is_per_row(sampler: &Sampler, rule: &ParameterRule) -> bool {
    rule.count && sampler.draws_rows()
}

/// An array's layout in the draws' shape.
pub fn broadcast(
    own: &[usize],
    strides: &[i64],
    per_row: bool,
    shape: &[usize],
) -> PyResult<Layout> {
    let added = usize::from(per_row);
    Layout::broadcast(&[own, &[1][..added]].concat(), &[strides, &[0][..added]].concat(), shape)
        .ok_or_else(|| PyValueError::new_err("an array does not broadcast to the output"))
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
    let element = match (element(array)?, count) {
        (Element::Signed(8), true) => Element::Count,
        (_, true) => return Err(PyTypeError::new_err("counts must be int64")),
        (element, false) => element,
    };
    // SAFETY: the layout names only the array's own elements, and the caller holds the array.
    Ok(unsafe {
        let base = (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast();
        Strided::new(base, element, layout, shape.iter().product())
    })
}

fn target(
    array: &Bound<'_, PyUntypedArray>,
    sampler: &Sampler,
    shape: &[usize],
) -> PyResult<Strided> {
    // SAFETY: the pointer is that of a live array.
    let flags = unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).flags };
    let typed = sampler.draws_counts() || array.dtype().kind() == b'f';
    if flags & NPY_ARRAY_WRITEABLE == 0 || array.shape() != shape || !typed {
        return Err(PyValueError::new_err(
            "out must be a writable array of the draws' shape and dtype",
        ));
    }
    view(array, sampler.draws_counts(), false, shape)
}

/// Gives a bad parameter's index in its own array, not in the flattened output.
pub fn explain(
    error: Error,
    sampler: &Sampler,
    own_shape: impl Fn(usize) -> Vec<usize>,
    shape: &[usize],
) -> PyErr {
    let Error::Parameter { name, rule, value, mut index } = error else { return raise(error) };
    let number = sampler.parameters().iter().position(|parameter| parameter.name == name);
    let own_shape = number.map(own_shape).unwrap_or_default();
    let mut shape = shape;
    if number.is_some_and(|number| is_per_row(sampler, &sampler.parameters()[number]))
        && let Some((width, rows)) = shape.split_last()
    {
        (shape, index) = (rows, index / width.max(&1));
    }
    let mut own_index = vec![0; own_shape.len()];
    for (at, (&own, &len)) in
        own_index.iter_mut().rev().zip(own_shape.iter().rev().zip(shape.iter().rev()))
    {
        (*at, index) = (index % len.max(1) % own.max(1), index / len.max(1));
    }
    let place = match &own_index[..] {
        [] => String::new(),
        [only] => format!(" at index {only}"),
        _ => format!(" at index {own_index:?}").replace('[', "(").replace(']', ")"),
    };
    let whole = number.is_some_and(|number| sampler.parameters()[number].count);
    let value = if whole { format!("{value}") } else { format!("{value:?}").to_lowercase() };
    PyValueError::new_err(format!("{name} must be {rule}, but is {value}{place}"))
}
