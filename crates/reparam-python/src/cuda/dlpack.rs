//! The structs and codes of `dlpack.h`.

use std::ffi::{CStr, c_void};

use reparam::cuda::Element;

pub const CAPSULE: &CStr = c"dltensor";
pub const VERSIONED_CAPSULE: &CStr = c"dltensor_versioned";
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
