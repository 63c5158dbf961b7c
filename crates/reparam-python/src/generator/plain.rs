//! The commonest calls of a sampler, which need none of the package's conversions.
//!
//! Whatever is unusual or wrong gives `None` and takes no call number. The package then goes the
//! long way, which explains what is wrong.

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt, PyTuple};
use reparam::catalogue::{Layout, Output, Precision, Request, Sampler};
use reparam::random::Shard;
use reparam::{Executor, Generator};

use super::arrays::Arrays;
use crate::array::Source;

/// The most results of a sampler: the draws, and a gradient in each of two parameters.
const MOST_RESULTS: usize = 3;

/// A call of a sampler whose draws are not rows.
pub struct Plain<'a, 'py> {
    pub sampler: &'static Sampler,
    pub values: &'a Bound<'py, PyTuple>,
    pub grad: bool,
    pub offset: u64,
}

impl<'py> Plain<'_, 'py> {
    pub fn draw(
        &self,
        generator: &Generator,
        size: &Bound<'py, PyAny>,
        dtype: &Bound<'py, PyAny>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (sampler, py) = (self.sampler, self.values.py());
        let count = if self.grad { 1 + self.values.len() } else { 1 };
        if sampler.draws_rows() || self.grad && sampler.draws_counts() || count > MOST_RESULTS {
            return Ok(None);
        }
        if size.is_none()
            && dtype.is_none()
            && let Some(results) = self.numbers(generator, count)
        {
            return Ok(Some(match results {
                _ if self.grad => PyTuple::new(py, &results[..count])?.into_any(),
                [x, ..] if sampler.draws_counts() => (x.to_bits() as i64).into_bound_py_any(py)?,
                [x, ..] => x.into_bound_py_any(py)?,
            }));
        }
        let parameters: Vec<_> = self.values.iter().collect();
        let Some((shard, mut outputs)) = self.allocate(&parameters, size, dtype, count) else {
            return Ok(None);
        };
        let Ok(arrays) = Arrays::new(sampler, &parameters, &outputs) else { return Ok(None) };
        arrays.fill(generator, &shard)?;
        Ok(Some(match self.grad {
            true => PyTuple::new(py, outputs)?.into_any(),
            false => outputs.swap_remove(0).into_any(),
        }))
    }

    /// One draw and its gradients, if every parameter is a number that the sampler accepts.
    fn numbers(&self, generator: &Generator, count: usize) -> Option<[f64; MOST_RESULTS]> {
        let (mut values, mut results) =
            ([(); MOST_RESULTS - 1].map(|()| Source::Number([0.0])), [[0.0]; MOST_RESULTS]);
        let given = self.values.iter_borrowed().zip(self.sampler.parameters());
        for (to, (value, rule)) in values.iter_mut().zip(given) {
            *to = number(&value, rule.count)?;
        }
        let inputs = values.each_ref().map(Source::input);
        let (shard, parameters) =
            (&Shard::range(self.offset, 1).ok()?, inputs.get(..self.values.len())?);
        let request = Request { precision: Precision::Double, shard, parameters };
        let outputs = &mut results.each_mut().map(|result| Output::F64(result))[..count];
        let executor = Executor::current().ok()?;
        self.sampler.draw(executor, || generator.next_key(), request, outputs).ok()?;
        Some(results.map(|[result]| result))
    }

    /// The elements wanted, and `count` new arrays for them.
    fn allocate(
        &self,
        parameters: &[Bound<'py, PyAny>],
        size: &Bound<'py, PyAny>,
        dtype: &Bound<'py, PyAny>,
        count: usize,
    ) -> Option<(Shard, Vec<Bound<'py, PyUntypedArray>>)> {
        static NUMPY: [PyOnceLock<Py<PyAny>>; 4] = [const { PyOnceLock::new() }; 4];
        let py = size.py();
        let numpy = |k: usize, name| NUMPY[k].import(py, "numpy", name).ok();
        let mut shapes = Vec::new();
        for (value, rule) in parameters.iter().zip(self.sampler.parameters()) {
            match value.cast_exact::<PyUntypedArray>() {
                Ok(array) if array.ndim() > 0 => shapes.push(array.shape()),
                _ => drop(number(value, rule.count)?),
            }
        }
        let extent = |len: &Bound<'_, PyAny>| len.cast_exact::<PyInt>().ok()?.extract().ok();
        let shape = match size.cast_exact::<PyTuple>() {
            Ok(axes) => axes.iter().map(|len| extent(&len)).collect::<Option<_>>()?,
            _ if size.is_none() && !shapes.is_empty() => Layout::common_shape(shapes),
            _ => vec![extent(size)?],
        };
        let dtype = match self.sampler.draws_counts() {
            true => numpy(0, "int64").filter(|_| dtype.is_none())?,
            false if dtype.is_none() || dtype.is(numpy(1, "float64")?) => numpy(1, "float64")?,
            false => numpy(2, "float32").filter(|float32| dtype.is(float32))?,
        };
        let (empty, axes) = (numpy(3, "empty")?, PyTuple::new(py, &shape).ok()?);
        let allocate = |_| empty.call1((&axes, dtype)).ok()?.cast_into::<PyUntypedArray>().ok();
        let outputs: Vec<_> = (0..count).map(allocate).collect::<Option<_>>()?;
        Some((Shard::range(self.offset, outputs[0].len()).ok()?, outputs))
    }
}

/// A Python float or a small enough int, as a sampler takes it.
fn number(value: &Bound<'_, PyAny>, count: bool) -> Option<Source> {
    if let Ok(real) = value.cast::<PyFloat>() {
        return (!count).then(|| Source::Number([real.value()]));
    }
    let whole: i64 = value.cast_exact::<PyInt>().ok()?.extract().ok()?;
    if count {
        (whole >= 0).then_some(Source::Count([whole]))
    } else {
        Some(Source::Number([whole as f64]))
    }
}
