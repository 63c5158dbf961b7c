//! The generator's state, and draws into NumPy arrays.

use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use reparam::catalogue::{Input, Layout, Request, Sampler};
use reparam::random::Shard;
use reparam::{Error, Executor, Generator};

use crate::memory::{Element, Strided};
use crate::raise;

/// Below this many elements, releasing the GIL costs more than the draws.
const RELEASE_FROM: usize = 256;

/// The name and parameters of each sampler.
#[pyfunction]
pub fn samplers() -> Vec<(&'static str, Vec<&'static str>)> {
    let names = |sampler: &Sampler| sampler.parameters().iter().map(|rule| rule.name).collect();
    Sampler::all().map(|sampler| (sampler.name(), names(sampler))).collect()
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

    /// Fills the outputs, which have one shape and dtype, and share no memory with anything.
    fn draw(
        &self,
        name: &str,
        parameters: Vec<Bound<'_, PyAny>>,
        outputs: Vec<Bound<'_, PyUntypedArray>>,
        offset: Vec<u64>,
        within: Option<Vec<u64>>,
    ) -> PyResult<()> {
        let sampler =
            Sampler::named(name).ok_or_else(|| PyValueError::new_err("no such sampler"))?;
        let first = outputs.first().ok_or_else(|| PyValueError::new_err("no output"))?;
        let (py, shape) = (first.py(), first.shape().to_vec());
        let shard = shard(&shape, &offset, within)?;
        let precision = element(first)?.precision();
        let sources = parameters.iter().map(|value| Source::new(value, &shape));
        let sources = sources.collect::<PyResult<Vec<_>>>()?;
        let targets = outputs.iter().map(|output| target(output, &shape));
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

/// The elements of a call that outputs of this shape hold.
pub fn shard(shape: &[usize], offset: &[u64], within: Option<Vec<u64>>) -> PyResult<Shard> {
    let shard = match (offset, within) {
        (&[offset], None) => Shard::range(offset, shape.iter().product()),
        (offset, within) => Shard::block(shape, offset, &within.unwrap_or_default()),
    };
    shard.map_err(raise)
}

/// A parameter: a Python float, or an array broadcast to the outputs' shape.
enum Source {
    Number([f64; 1]),
    Array(Strided),
}

impl Source {
    fn new(value: &Bound<'_, PyAny>, shape: &[usize]) -> PyResult<Self> {
        match value.cast::<PyUntypedArray>() {
            Ok(array) => view(array, shape).map(Self::Array),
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

fn view(array: &Bound<'_, PyUntypedArray>, shape: &[usize]) -> PyResult<Strided> {
    let strides: Vec<_> = array.strides().iter().map(|&stride| stride as i64).collect();
    let layout = Layout::broadcast(array.shape(), &strides, shape)
        .ok_or_else(|| PyValueError::new_err("an array does not broadcast to the size"))?;
    // SAFETY: the layout names only the array's own elements, and the caller holds the array.
    Ok(unsafe {
        let base = (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast();
        Strided::new(base, element(array)?, layout, shape.iter().product())
    })
}

fn target(array: &Bound<'_, PyUntypedArray>, shape: &[usize]) -> PyResult<Strided> {
    // SAFETY: the pointer is that of a live array.
    let writable =
        unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).flags } & NPY_ARRAY_WRITEABLE != 0;
    if !writable || array.shape() != shape || array.dtype().kind() != b'f' {
        return Err(PyValueError::new_err(
            "out must be a writable array of the draws' shape and dtype",
        ));
    }
    view(array, shape)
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
    let value = format!("{value:?}").to_lowercase();
    PyValueError::new_err(format!("{name} must be {rule}, but is {value}{place}"))
}
