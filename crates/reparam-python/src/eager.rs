//! The two calls of an eager framework's step, on DLPack capsules: forward, and backward.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use reparam::catalogue::{self, Input, Output, Reader};
use reparam::{Error, Executor};

use crate::array::Array;
use crate::dlpack::{self, DTYPES};
use crate::memory::{Element, Strided};
use crate::{interrupt, raise};

/// A new tensor of floats or doubles in C order, with anything in it, and its memory.
pub fn empty<'py>(
    py: Python<'py>,
    single: bool,
    shape: &[usize],
) -> PyResult<(Bound<'py, PyAny>, Strided)> {
    let dtype = DTYPES[usize::from(single)];
    let len = shape.iter().fold(1, |len: usize, &axis| len.saturating_mul(axis));
    // Compiled code takes a tensor to be aligned to 16 bytes.
    let mut memory = Vec::<u128>::new();
    let units = len.div_ceil(size_of::<u128>() / dtype.size());
    memory.try_reserve_exact(units).map_err(|_| raise(Error::Allocation(len)))?;
    let (base, element) = (memory.as_mut_ptr(), if single { Element::F32 } else { Element::F64 });
    let axes = shape.iter().map(|&axis| axis as i64).collect();
    let capsule = dlpack::export(py, memory, base.cast(), [dlpack::CPU, 0], dtype, axes)?;
    // SAFETY: there is room for `len` elements, for as long as the capsule lives.
    Ok((capsule, unsafe { Strided::consecutive(base.cast(), element, len) }))
}

/// The gradient in each wanted input: the cotangent times its partial, summed to its shape.
///
/// The capsules are the cotangent, then the saved tensors: the inputs, and a partial for each that
/// is wanted. Partials that are `spare` may be overwritten. A gradient is a new capsule, or the
/// number of the saved tensor that now holds it.
#[pyfunction]
pub fn contract<'py>(
    capsules: &Bound<'py, PyList>,
    wanted: &Bound<'py, PyTuple>,
    spare: bool,
) -> PyResult<Bound<'py, PyList>> {
    let (py, first) = (capsules.py(), capsules.get_item(0)?);
    let cotangent = Array::of_capsule(&first)?;
    let shape = &cotangent.shape[..];
    let weights = cotangent.view(false, shape)?;
    let is_one = weights.is_constant() && Input::Reader(&weights).get(0) == 1.0;
    let one = |input: &Bound<'py, PyAny>, partial: &Bound<'py, PyAny>| {
        let (own, partial) = (&Array::of_capsule(input)?.shape[..], Array::of_capsule(partial)?);
        let terms = partial.view(false, shape)?;
        let reused = spare && own == shape && partial.shape == shape && terms.is_floats();
        if reused && is_one {
            return Ok(None);
        }
        let new = (!reused).then(|| empty(py, partial.element.size() < 8, own)).transpose()?;
        let target = new.as_ref().map(|(_, target)| target);
        let run = || {
            // SAFETY: the cotangent is only read, and a new tensor is ours alone. In place, no
            // reference to the memory is made, and each block is read before it is written.
            let (weights, (terms, output)) = unsafe {
                let in_place = (Input::Reader(&terms), Output::Writer(&terms));
                (weights.input(), target.map_or(in_place, |new| (terms.input(), new.output())))
            };
            catalogue::contract(Executor::current()?, shape, [terms, weights], own, output)
        };
        interrupt::run(py, shape.iter().product(), run)?.map_err(raise)?;
        PyResult::Ok(new.map(|(capsule, _)| capsule))
    };
    let (gradients, mut number) = (PyList::empty(py), wanted.len());
    for (k, is_wanted) in wanted.iter().enumerate() {
        if !is_wanted.is_truthy()? {
            gradients.append(py.None())?;
            continue;
        }
        let partial = capsules.get_item(1 + number);
        let partial = partial.map_err(|_| PyValueError::new_err("an input has no partial"))?;
        match one(&capsules.get_item(1 + k)?, &partial)? {
            Some(capsule) => gradients.append(capsule)?,
            None => gradients.append(number)?,
        }
        number += 1;
    }
    Ok(gradients)
}
