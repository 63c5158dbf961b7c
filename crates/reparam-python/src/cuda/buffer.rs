//! Our own device memory, lent out through DLPack.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use reparam::cuda::Buffer;

use crate::dlpack::{self, DTYPES};
use crate::raise;

/// An array in C order. Its memory lives until this and every export of it are gone.
#[pyclass(frozen, module = "reparam._core")]
pub struct CudaBuffer {
    buffer: Arc<Buffer>,
    shape: Vec<i64>,
    dtype: dlpack::Dtype,
}

#[pymethods]
impl CudaBuffer {
    #[new]
    fn new(py: Python<'_>, device: usize, shape: Vec<i64>, dtype: &str) -> PyResult<Self> {
        let known = DTYPES.into_iter().find(|known| known.name == dtype);
        let dtype = known.ok_or_else(|| {
            pyo3::exceptions::PyTypeError::new_err(format!("unsupported dtype {dtype}"))
        })?;
        let times = |bytes: usize, &len: &i64| bytes.checked_mul(len.try_into().ok()?);
        let bytes = shape.iter().try_fold(dtype.size(), times);
        let bytes = bytes.ok_or_else(|| PyValueError::new_err("the array is too big"))?;
        let buffer = py.detach(|| Buffer::new(device, bytes)).map_err(raise)?;
        Ok(Self { buffer: Arc::new(buffer), shape, dtype })
    }

    fn write(&self, py: Python<'_>, bytes: &[u8]) -> PyResult<()> {
        py.detach(|| self.buffer.write(bytes)).map_err(raise)
    }

    fn read<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyByteArray>> {
        pyo3::types::PyByteArray::new_with(py, self.buffer.size(), |bytes| {
            py.detach(|| self.buffer.read(bytes)).map_err(raise)
        })
    }

    fn copy_from(&self, source: &Self) -> PyResult<()> {
        self.buffer.copy_from(&source.buffer).map_err(raise)
    }

    /// A new DLPack capsule.
    fn export<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (data, device) = (self.buffer.address() as *mut _, self.buffer.device() as i32);
        let owner = self.buffer.clone();
        dlpack::export(py, owner, data, [dlpack::CUDA, device], self.dtype, self.shape.clone())
    }
}
