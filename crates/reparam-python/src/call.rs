//! A law's outputs in one call, and the backward pass in another.
//!
//! Each reads its inputs in their own dtypes and layouts, broadcasts them, and allocates its results.

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use reparam::catalogue::{self, Input, Layout, Output, Precision, Total, Variable};
use reparam::{Error, Executor};

use crate::array::{Source, own_elements, own_index, refusal, shape_of, view};
use crate::generator::{Info, info};
use crate::memory::Strided;
use crate::{interrupt, raise};

type Array<'py> = Bound<'py, PyUntypedArray>;

/// New arrays of one type, which nothing else refers to until they are returned.
struct Results<'py> {
    arrays: Vec<Array<'py>>,
    targets: Vec<Strided>,
}

impl<'py> Results<'py> {
    fn new<'s>(
        py: Python<'py>,
        single: bool,
        shapes: impl IntoIterator<Item = &'s [usize]>,
    ) -> PyResult<Self> {
        static NUMPY: [PyOnceLock<Py<PyAny>>; 3] = [const { PyOnceLock::new() }; 3];
        let numpy = |k: usize| NUMPY[k].import(py, "numpy", ["float64", "float32", "empty"][k]);
        let (mut arrays, mut targets) = (Vec::new(), Vec::new());
        for shape in shapes {
            let array = numpy(2)?.call1((PyTuple::new(py, shape)?, numpy(single.into())?))?;
            arrays.push(array.cast_into::<PyUntypedArray>()?);
            targets.push(view(&arrays[arrays.len() - 1], false, shape)?);
        }
        Ok(Self { arrays, targets })
    }
}

/// The outputs of [`Results`].
fn outputs(targets: &[Strided]) -> impl Iterator<Item = Output<'_>> {
    // SAFETY: the arrays are new, and this is called once for each.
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
        let shape = Layout::common_shape(values.iter().map(shape_of));
        if values.iter().any(|value| Layout::in_c_order(shape_of(value), &shape).is_none()) {
            let describe = |(name, value): (_, &Bound<'_, PyAny>)| {
                PyTuple::new(value.py(), shape_of(value))
                    .map(|own| format!("{name} has shape {own}"))
            };
            let given = names.zip(values).map(describe).collect::<PyResult<Vec<_>>>()?.join(", ");
            return Err(PyValueError::new_err(format!(
                "the arrays do not broadcast together: {given}"
            )));
        }
        let len = shape.iter().try_fold(1isize, |len, &axis| len.checked_mul(axis as isize));
        let len = len.ok_or_else(|| raise(Error::Allocation(usize::MAX)))? as usize;
        let sources = values.iter().map(|value| Source::real(value, &shape));
        Ok(Self { sources: sources.collect::<PyResult<_>>()?, shape, len })
    }

    fn each(&self) -> Vec<Input<'_>> {
        self.sources.iter().map(Source::input).collect()
    }
}

fn precision(single: bool) -> Precision {
    if single { Precision::Single } else { Precision::Double }
}

/// Raises for the first element that breaks the variable's rule.
fn check(variable: &Variable, given: &Bound<'_, PyAny>) -> PyResult<()> {
    let (source, shape) = match given.cast::<PyUntypedArray>() {
        Ok(array) => own_elements(array).map(|(own, shape)| (Source::Array(own), shape))?,
        Err(_) => (Source::real(given, &[])?, Vec::new()),
    };
    let len = shape.iter().product();
    let check = || variable.check(Executor::current()?, len, &source.input());
    interrupt::run(given.py(), len, check)?.map_err(|error| match error {
        Error::Parameter { name, rule, value, index } => {
            refusal(name, rule, &format!("{value:?}"), &own_index(index, &shape, &shape))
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
    ) -> PyResult<Vec<Array<'py>>> {
        let (law, count) = (self.0, wanted.count_ones() as usize);
        check_mask(law, wanted, count).map_err(raise)?;
        let given = Inputs::new(&inputs, self.names())?;
        if validate && let Some((variable, value)) = law.inputs().iter().zip(&inputs).next_back() {
            check(variable, value)?;
        }
        let Results { arrays, targets } = Results::new(py, single, vec![&given.shape[..]; count])?;
        let run = || {
            let outputs = &mut spread(law, wanted, outputs(&targets), || Output::Skip);
            law.run(Executor::current()?, precision(single), given.len, &given.each(), outputs)
        };
        interrupt::run(py, given.len, run)?.map(|()| arrays).map_err(raise)
    }

    /// The wanted outputs times the weights, which follow the inputs, each summed to its shape.
    fn sum<'py>(
        &self,
        py: Python<'py>,
        wanted: u32,
        inputs: Vec<Bound<'py, PyAny>>,
        single: bool,
        shapes: Vec<Vec<usize>>,
    ) -> PyResult<Vec<Array<'py>>> {
        let (law, given) = (self.0, Inputs::new(&inputs, self.names())?);
        check_mask(law, wanted, shapes.len()).map_err(raise)?;
        let Results { arrays, targets } =
            Results::new(py, false, shapes.iter().map(Vec::as_slice))?;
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
    ) -> PyResult<Vec<Array<'py>>> {
        let (law, given) = (self.0, Inputs::new(&parameters, self.names())?);
        let Results { arrays, targets } = Results::new(py, single, [&given.shape[..]; 2])?;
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

/// The cotangent times each partial, which has its shape, summed to the shape of that one's input.
#[pyfunction]
pub fn contract<'py>(
    cotangent: Array<'py>,
    partials: Vec<Array<'py>>,
    shapes: Vec<Vec<usize>>,
    single: bool,
) -> PyResult<Vec<Array<'py>>> {
    let (py, shape) = (cotangent.py(), cotangent.shape());
    if partials.len() != shapes.len() {
        return Err(PyValueError::new_err("each partial needs a shape"));
    }
    let source = |array: &Array<'_>| Source::real(array, shape);
    let (weights, terms) =
        (source(&cotangent)?, partials.iter().map(source).collect::<PyResult<Vec<_>>>()?);
    let Results { arrays, targets } = Results::new(py, single, shapes.iter().map(Vec::as_slice))?;
    let run = || {
        terms.iter().zip(&shapes).zip(outputs(&targets)).try_for_each(|((terms, own), output)| {
            catalogue::contract(
                Executor::current()?,
                shape,
                [terms.input(), weights.input()],
                own,
                output,
            )
        })
    };
    interrupt::run(py, cotangent.len(), run)?.map(|()| arrays).map_err(raise)
}
