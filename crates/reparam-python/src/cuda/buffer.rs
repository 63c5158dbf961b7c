//! Our own device memory, lent out through DLPack.

use std::ptr::null_mut;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::ffi;
use pyo3::prelude::*;
use reparam::cuda::Buffer;

use crate::dlpack::{self, DTYPES, Managed};
use crate::raise;

/// An array in C order. Its memory lives until this and every export of it are gone.
#[pyclass(frozen, module = "reparam._core")]
pub struct CudaBuffer {
    buffer: Arc<Buffer>,
    shape: Vec<i64>,
    dtype: dlpack::Dtype,
}

/// A pointer to this is a pointer to its first field.
#[repr(C)]
struct Export {
    managed: Managed,
    axes: [Vec<i64>; 2],
    buffer: Arc<Buffer>,
}

/// # Safety
/// Called once, from any thread, with an export's pointer.
unsafe extern "C" fn delete(managed: *mut Managed) {
    // SAFETY: it came from `Box::into_raw`.
    drop(unsafe { Box::from_raw(managed.cast::<Export>()) });
}

/// # Safety
/// Called by Python as the capsule's destructor.
unsafe extern "C" fn delete_unless_consumed(capsule: *mut ffi::PyObject) {
    // SAFETY: a consumer that takes over the export renames the capsule.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, dlpack::CAPSULE.as_ptr()) != 0 {
            delete(ffi::PyCapsule_GetPointer(capsule, dlpack::CAPSULE.as_ptr()).cast());
        }
    }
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

    /// A new capsule, of the unversioned kind that every consumer reads.
    fn export<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let axes = [self.shape.clone(), dlpack::c_strides(&self.shape)];
        let tensor = dlpack::Tensor {
            data: self.buffer.address() as *mut _,
            device_type: dlpack::CUDA,
            device: self.buffer.device() as i32,
            ndim: self.shape.len() as i32,
            code: self.dtype.code,
            bits: 8 * self.dtype.size() as u8,
            lanes: 1,
            shape: axes[0].as_ptr(),
            strides: axes[1].as_ptr(),
            byte_offset: 0,
        };
        let managed = Managed { tensor, context: null_mut(), deleter: Some(delete) };
        let export = Box::into_raw(Box::new(Export { managed, axes, buffer: self.buffer.clone() }));
        // SAFETY: the name is static. The capsule owns the export, unless it could not be made.
        unsafe {
            let destructor = Some(delete_unless_consumed as unsafe extern "C" fn(_));
            let capsule = ffi::PyCapsule_New(export.cast(), dlpack::CAPSULE.as_ptr(), destructor);
            Bound::from_owned_ptr_or_err(py, capsule).inspect_err(|_| delete(export.cast()))
        }
    }
}
