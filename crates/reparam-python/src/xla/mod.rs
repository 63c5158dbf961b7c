//! The catalogue as XLA custom calls, for `reparam.jax`.

mod abi;
mod array;
mod sampler;

use std::ffi::c_void;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use reparam::Executor;
use reparam::catalogue::Function;

use abi::{Call, Failure, Frame};
use array::Array;

type Handler = unsafe extern "C" fn(*const Frame) -> *mut c_void;

/// A capsule for each handler, by name.
#[pyfunction]
pub fn xla_targets(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    let targets = PyDict::new(py);
    let handlers: [(_, Handler); 2] = [("reparam_evaluate", evaluate), ("reparam_draw", draw)];
    for (name, handler) in handlers {
        // SAFETY: the call returns a new reference or null, and a function is never freed.
        let capsule = unsafe {
            let capsule = pyo3::ffi::PyCapsule_New(handler as *mut c_void, std::ptr::null(), None);
            Bound::from_owned_ptr_or_err(py, capsule)?
        };
        targets.set_item(name, capsule)?;
    }
    Ok(targets)
}

unsafe extern "C" fn evaluate(frame: *const Frame) -> *mut c_void {
    // SAFETY: only XLA calls this, and it is registered for the CPU alone.
    unsafe { abi::handle(frame, run_function) }
}

unsafe extern "C" fn draw(frame: *const Frame) -> *mut c_void {
    // SAFETY: only XLA calls this, and it is registered for the CPU alone.
    unsafe { abi::handle(frame, sampler::run) }
}

/// Computes a function of arguments that broadcast to its one result.
fn run_function(call: &Call) -> Result<(), Failure> {
    let function = Function::named(call.name).ok_or("no such function")?;
    let result = match Array::all(&call.results)?[..] {
        [result] if result.is_real() => result,
        _ => return Err("a function has one real result".into()),
    };
    if result.len() == 0 {
        return Ok(());
    }
    let sources = Array::all(&call.arguments)?.into_iter().map(|array| array.view(result.shape));
    let (sources, target) = (sources.collect::<Result<Vec<_>, _>>()?, result.view(result.shape)?);
    // SAFETY: during a call nothing writes to its arguments, and the result is ours alone.
    let (inputs, output): (Vec<_>, _) =
        unsafe { (sources.iter().map(|source| source.input()).collect(), target.output()) };
    let precision = result.element.precision();
    Ok(function.run(Executor::current()?, precision, result.len(), &inputs, &mut [output])?)
}
