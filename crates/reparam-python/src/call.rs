//! A law's outputs in one call.
//!
//! It reads its inputs in their own dtypes and layouts, broadcasts them, and allocates its results.

use numpy::PyUntypedArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use reparam::catalogue::{self, Input, Layout, Output, Precision, Total, Variable};
use reparam::{Error, Executor};

use crate::array::{Array, Given, Source, empty, own_index, refusal};
use crate::generator::{Info, info};
use crate::memory::Strided;
use crate::{eager, interrupt, raise};

type Results<'py> = Vec<Bound<'py, PyUntypedArray>>;

/// New arrays of these shapes, and their memory.
fn allocate<'py, 's>(
    py: Python<'py>,
    single: bool,
    shapes: impl IntoIterator<Item = &'s [usize]>,
) -> PyResult<(Results<'py>, Vec<Strided>)> {
    let one = |shape| {
        let array = empty(py, single, shape)?;
        let target = Array::of_numpy(&array)?.view(false, shape)?;
        Ok((array, target))
    };
    shapes.into_iter().map(one).collect()
}

/// The outputs that write to new arrays.
fn outputs(targets: &[Strided]) -> impl Iterator<Item = Output<'_>> {
    // SAFETY: nothing else refers to the arrays yet, and this is called once for each.
    targets.iter().map(|target| unsafe { target.output() })
}

/// Inputs broadcast to their common shape.
struct Inputs {
    sources: Vec<Source>,
    shape: Vec<usize>,
    len: usize,
}

impl Inputs {
    fn new<'n>(
        values: &[Bound<'_, PyAny>],
        names: impl Iterator<Item = &'n str>,
    ) -> PyResult<Self> {
        let given = values.iter().map(Given::of).collect::<PyResult<Vec<_>>>()?;
        let shape = Layout::common_shape(given.iter().map(Given::shape));
        let len = shape.iter().try_fold(1isize, |len, &axis| len.checked_mul(axis as isize));
        let len = len.ok_or_else(|| raise(Error::Allocation(usize::MAX)))? as usize;
        if let Ok(sources) = given.iter().map(|x| x.source(&shape)).collect() {
            return Ok(Self { sources, shape, len });
        }
        let describe = |(name, x): (_, &Given<'_>)| {
            PyTuple::new(values[0].py(), x.shape()).map(|own| format!("{name} has shape {own}"))
        };
        let shapes = names.zip(&given).map(describe).collect::<PyResult<Vec<_>>>()?.join(", ");
        Err(PyValueError::new_err(format!("the arrays do not broadcast together: {shapes}")))
    }

    fn each(&self) -> Vec<Input<'_>> {
        self.sources.iter().map(Source::input).collect()
    }
}

fn precision(single: bool) -> Precision {
    if single { Precision::Single } else { Precision::Double }
}

/// Raises for the first element that breaks the variable's rule.
fn check(variable: &Variable, value: &Bound<'_, PyAny>) -> PyResult<()> {
    let given = match Given::of(value)? {
        Given::Array(array) => Given::Array(array.unexpanded()),
        number => number,
    };
    let (shape, source) = (given.shape(), given.source(given.shape())?);
    let len = shape.iter().product();
    let check = || variable.check(Executor::current()?, len, &source.input());
    interrupt::run(value.py(), len, check)?.map_err(|error| match error {
        Error::Parameter { name, rule, value, index } => {
            refusal(name, rule, &format!("{value:?}"), &own_index(index, shape, shape))
        }
        error => raise(error),
    })
}

/// An entry of the catalogue of laws. `wanted` has a bit for each of its outputs.
#[pyclass(frozen, module = "reparam._core")]
pub struct Law(pub &'static catalogue::Law);

impl Law {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.inputs().iter().map(Variable::name).chain(["weights"])
    }

    /// The inputs of a call. With `validate`, it raises for a value outside the support.
    fn read(&self, inputs: &[Bound<'_, PyAny>], validate: bool) -> PyResult<Inputs> {
        let (given, last) =
            (Inputs::new(inputs, self.names())?, self.0.inputs().iter().zip(inputs).next_back());
        last.filter(|_| validate).map_or(Ok(()), |(variable, value)| check(variable, value))?;
        Ok(given)
    }

    fn fill(
        &self,
        py: Python<'_>,
        wanted: u32,
        given: &Inputs,
        single: bool,
        targets: &[Strided],
    ) -> PyResult<()> {
        let law = self.0;
        let run = || {
            check_mask(law, wanted, targets.len())?;
            let outputs = &mut spread(law, wanted, outputs(targets), || Output::Skip);
            law.run(Executor::current()?, precision(single), given.len, &given.each(), outputs)
        };
        interrupt::run(py, given.len, run)?.map_err(raise)
    }
}

/// An item for each of a law's outputs: the next of `given` where it is wanted.
pub fn spread<T>(
    law: &catalogue::Law,
    wanted: u32,
    mut given: impl Iterator<Item = T>,
    unwanted: fn() -> T,
) -> Vec<T> {
    let item = |k| if wanted >> k & 1 == 1 { given.next() } else { None };
    (0..law.outputs()).map(item).map(|item| item.unwrap_or_else(unwanted)).collect()
}

/// Refuses a mask that does not name so many outputs of the law.
pub fn check_mask(law: &catalogue::Law, wanted: u32, count: usize) -> Result<(), Error> {
    let known = (0..law.outputs()).filter(|k| wanted >> k & 1 == 1).count();
    if known == count && known == wanted.count_ones() as usize {
        return Ok(());
    }
    Err(Error::Count { name: law.name(), what: "outputs", expected: known, got: count })
}

#[pymethods]
impl Law {
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    #[getter]
    fn class_name(&self) -> &'static str {
        self.0.class()
    }

    #[getter]
    fn doc(&self) -> String {
        self.0.doc()
    }

    /// The name, constraint and rule of each parameter, then of the value.
    #[getter]
    fn inputs(&self) -> Vec<(&'static str, &'static str, &'static str)> {
        self.0.inputs().iter().map(|x| (x.name(), x.constraint(), x.rule())).collect()
    }

    #[getter]
    fn partials(&self) -> Vec<Vec<usize>> {
        self.0.partials()
    }

    #[getter]
    fn sampler(&self) -> Info {
        info(self.0.sampler())
    }

    fn bound(&self, single: bool, order: usize) -> f64 {
        self.0.bound(precision(single), order)
    }

    /// Raises for the first element of the parameters, and then of any value, that is out of range.
    fn check(&self, inputs: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        self.0.inputs().iter().zip(&inputs).try_for_each(|(variable, x)| check(variable, x))
    }

    /// The wanted outputs. With `validate`, it raises for a value outside the support.
    fn call<'py>(
        &self,
        py: Python<'py>,
        wanted: u32,
        inputs: Vec<Bound<'py, PyAny>>,
        single: bool,
        validate: bool,
    ) -> PyResult<Results<'py>> {
        let given = self.read(&inputs, validate)?;
        let shapes = std::iter::repeat_n(&given.shape[..], wanted.count_ones() as usize);
        let (arrays, targets) = allocate(py, single, shapes)?;
        self.fill(py, wanted, &given, single, &targets).map(|()| arrays)
    }

    /// The same, as DLPack capsules.
    fn forward<'py>(
        &self,
        py: Python<'py>,
        wanted: u32,
        inputs: Vec<Bound<'py, PyAny>>,
        single: bool,
        validate: bool,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let given = self.read(&inputs, validate)?;
        let each = (0..wanted.count_ones()).map(|_| eager::empty(py, single, &given.shape));
        let (capsules, targets) = each.collect::<PyResult<(_, Vec<_>)>>()?;
        self.fill(py, wanted, &given, single, &targets).map(|()| capsules)
    }

    /// The wanted outputs times the weights, which follow the inputs, each summed to its shape.
    fn sum<'py>(
        &self,
        py: Python<'py>,
        wanted: u32,
        inputs: Vec<Bound<'py, PyAny>>,
        single: bool,
        shapes: Vec<Vec<usize>>,
    ) -> PyResult<Results<'py>> {
        let (law, given) = (self.0, Inputs::new(&inputs, self.names())?);
        check_mask(law, wanted, shapes.len()).map_err(raise)?;
        let (arrays, targets) = allocate(py, false, shapes.iter().map(Vec::as_slice))?;
        let run = || {
            let total = |own: &Vec<usize>| {
                Total::new(own, &given.shape).ok_or(Error::Allocation(own.iter().product()))
            };
            let totals = shapes.iter().map(total).collect::<Result<Vec<_>, _>>()?;
            let (mut totals, mut inputs) =
                (spread(law, wanted, totals.into_iter().map(Some), || None), given.each());
            let weights = inputs.pop().unwrap_or(Input::F64(&[]));
            law.sum(
                Executor::current()?,
                precision(single),
                given.len,
                (&inputs, weights),
                &mut totals,
            )?;
            let pairs = totals.into_iter().flatten().zip(outputs(&targets));
            pairs.for_each(|(total, mut output)| total.write(&mut output));
            Ok::<_, Error>(())
        };
        interrupt::run(py, given.len, run)?.map(|()| arrays).map_err(raise)
    }

    /// The mean and the variance.
    fn moments<'py>(
        &self,
        py: Python<'py>,
        parameters: Vec<Bound<'py, PyAny>>,
        single: bool,
    ) -> PyResult<Results<'py>> {
        let (law, given) = (self.0, Inputs::new(&parameters, self.names())?);
        let (arrays, targets) = allocate(py, single, [&given.shape[..]; 2])?;
        let run = || {
            let mut each = outputs(&targets);
            let outputs = &mut [(); 2].map(|()| each.next().unwrap_or(Output::Skip));
            law.moments(Executor::current()?, given.len, &given.each(), outputs)
        };
        interrupt::run(py, given.len, run)?.map(|()| arrays).map_err(raise)
    }
}

/// Every entry of the catalogue of laws.
#[pyfunction]
pub fn laws() -> Vec<Law> {
    catalogue::Law::all().map(Law).collect()
}
