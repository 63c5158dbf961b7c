//! The catalogue as XLA custom calls, for `reparam.jax`.

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A capsule for each handler, by name.
#[pyfunction]
pub fn xla_targets(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    Ok(PyDict::new(py))
}
