//! The structs and codes of `dlpack.h`, and the capsules that hold them.

use std::ffi::{CStr, c_void};

use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::ffi;
use pyo3::prelude::*;
use reparam::cuda::Element;

pub const CAPSULE: &CStr = c"dltensor";
pub const VERSIONED_CAPSULE: &CStr = c"dltensor_versioned";
pub const CPU: i32 = 1;
pub const CUDA: i32 = 2;
pub const CUDA_MANAGED: i32 = 13;
pub const READ_ONLY: u64 = 1;
pub const IS_COPIED: u64 = 2;

#[repr(C)]
pub struct Tensor {
    pub data: *mut c_void,
    pub device_type: i32,
    pub device: i32,
    pub ndim: i32,
    pub code: u8,
    pub bits: u8,
    pub lanes: u16,
    pub shape: *const i64,
    /// In elements. Null means C order.
    pub strides: *const i64,
    pub byte_offset: u64,
}

impl Tensor {
    pub fn dtype(&self, name: &str) -> PyResult<Dtype> {
        let Self { code, bits, lanes, .. } = *self;
        let same = |dtype: &&Dtype| (dtype.code, 8 * dtype.size(), 1) == (code, bits.into(), lanes);
        DTYPES.iter().find(same).copied().ok_or_else(|| {
            PyTypeError::new_err(format!(
                "{name} has an unsupported dtype (DLPack code {code}, {bits} bits): \
                 convert it to float32 or float64"
            ))
        })
    }

    /// The shape, and the strides in bytes for elements of this size.
    pub fn axes(&self, size: usize) -> (Vec<usize>, Vec<i64>) {
        let axes = |values: *const i64| -> Vec<i64> {
            // SAFETY: the shape, and the strides unless null, have `ndim` entries.
            (0..self.ndim.max(0) as usize).map(|axis| unsafe { *values.add(axis) }).collect()
        };
        let shape = axes(self.shape);
        let mut strides =
            if self.strides.is_null() { c_strides(&shape) } else { axes(self.strides) };
        strides.iter_mut().for_each(|stride| *stride = stride.wrapping_mul(size as i64));
        (shape.into_iter().map(|len| len as usize).collect(), strides)
    }
}

#[repr(C)]
pub struct Managed {
    pub tensor: Tensor,
    pub context: *mut c_void,
    pub deleter: Option<unsafe extern "C" fn(*mut Managed)>,
}

#[repr(C)]
pub struct Versioned {
    pub major: u32,
    pub minor: u32,
    pub context: *mut c_void,
    pub deleter: Option<unsafe extern "C" fn(*mut Versioned)>,
    pub flags: u64,
    pub tensor: Tensor,
}

/// A dtype. A complex one has two elements, and so is two operands of a kernel.
#[derive(Clone, Copy)]
pub struct Dtype {
    pub name: &'static str,
    pub code: u8,
    pub element: Element,
    pub parts: usize,
}

impl Dtype {
    const fn real(name: &'static str, code: u8, element: Element) -> Self {
        Self { name, code, element, parts: 1 }
    }

    pub fn size(self) -> usize {
        self.element.size() * self.parts
    }
}

pub const DTYPES: [Dtype; 15] = [
    Dtype::real("float64", 2, Element::F64),
    Dtype::real("float32", 2, Element::F32),
    Dtype::real("float16", 2, Element::F16),
    Dtype::real("bfloat16", 4, Element::Bf16),
    Dtype::real("bool", 6, Element::Bool),
    Dtype::real("int8", 0, Element::I8),
    Dtype::real("int16", 0, Element::I16),
    Dtype::real("int32", 0, Element::I32),
    Dtype::real("int64", 0, Element::I64),
    Dtype::real("uint8", 1, Element::U8),
    Dtype::real("uint16", 1, Element::U16),
    Dtype::real("uint32", 1, Element::U32),
    Dtype::real("uint64", 1, Element::U64),
    Dtype { name: "complex64", code: 5, element: Element::F32, parts: 2 },
    Dtype { name: "complex128", code: 5, element: Element::F64, parts: 2 },
];

/// The strides of C order, in elements.
pub fn c_strides(shape: &[i64]) -> Vec<i64> {
    let mut strides = vec![1i64; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].saturating_mul(shape[axis].max(1));
    }
    strides
}

/// The tensor in a capsule, and its flags.
pub fn open<'a>(name: &str, capsule: &'a Bound<'_, PyAny>) -> PyResult<(&'a Tensor, u64)> {
    // SAFETY: by the protocol, a capsule of either name holds that struct for as long as it lives.
    // Every version of the second starts with its major number.
    unsafe {
        let pointer = |name: &CStr| {
            let valid = ffi::PyCapsule_IsValid(capsule.as_ptr(), name.as_ptr()) != 0;
            valid.then(|| ffi::PyCapsule_GetPointer(capsule.as_ptr(), name.as_ptr()))
        };
        if let Some(managed) = pointer(CAPSULE) {
            return Ok((&(*managed.cast::<Managed>()).tensor, 0));
        }
        if let Some(versioned) = pointer(VERSIONED_CAPSULE)
            && *versioned.cast::<u32>() == 1
        {
            let versioned = &*versioned.cast::<Versioned>();
            return Ok((&versioned.tensor, versioned.flags));
        }
    }
    Err(PyBufferError::new_err(format!("{name} gave no unused capsule of DLPack 0 or 1")))
}

/// A pointer to this is a pointer to its first field.
#[repr(C)]
struct Export<T> {
    managed: Managed,
    axes: [Vec<i64>; 2],
    owner: T,
}

/// # Safety
/// Called once, from any thread, with an export's pointer.
unsafe extern "C" fn delete<T>(managed: *mut Managed) {
    // SAFETY: it came from `Box::into_raw`.
    drop(unsafe { Box::from_raw(managed.cast::<Export<T>>()) });
}

/// # Safety
/// Called by Python as the capsule's destructor.
unsafe extern "C" fn delete_unless_consumed<T>(capsule: *mut ffi::PyObject) {
    // SAFETY: a consumer that takes over the export renames the capsule.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, CAPSULE.as_ptr()) != 0 {
            delete::<T>(ffi::PyCapsule_GetPointer(capsule, CAPSULE.as_ptr()).cast());
        }
    }
}

/// A capsule of the unversioned kind, which every consumer reads, for an array in C order.
/// `owner` keeps the memory, and is dropped with the last tensor on it.
pub fn export<T: Send + 'static>(
    py: Python<'_>,
    owner: T,
    data: *mut c_void,
    [device_type, device]: [i32; 2],
    dtype: Dtype,
    shape: Vec<i64>,
) -> PyResult<Bound<'_, PyAny>> {
    let axes = [c_strides(&shape), shape];
    let tensor = Tensor {
        data,
        device_type,
        device,
        ndim: axes[1].len() as i32,
        code: dtype.code,
        bits: 8 * dtype.size() as u8,
        lanes: 1,
        shape: axes[1].as_ptr(),
        strides: axes[0].as_ptr(),
        byte_offset: 0,
    };
    let managed = Managed { tensor, context: std::ptr::null_mut(), deleter: Some(delete::<T>) };
    let export = Box::into_raw(Box::new(Export { managed, axes, owner }));
    // SAFETY: the name is static. The capsule owns the export, unless it could not be made.
    unsafe {
        let destructor = Some(delete_unless_consumed::<T> as unsafe extern "C" fn(_));
        let capsule = ffi::PyCapsule_New(export.cast(), CAPSULE.as_ptr(), destructor);
        Bound::from_owned_ptr_or_err(py, capsule).inspect_err(|_| delete::<T>(export.cast()))
    }
}
