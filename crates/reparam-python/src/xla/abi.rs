//! The parts of XLA's foreign function interface, version 0.1, that the handlers use.
//!
//! XLA owns every structure. Those that it may extend are declared only as far as they are read.

use std::ffi::{CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

const METADATA: c_int = 1;
const EXECUTE: c_int = 3;
const BUFFER: c_int = 1;
const SCALAR: c_int = 3;
const STRING: c_int = 4;
const U32: c_int = 8;
const INVALID_ARGUMENT: c_int = 3;

#[repr(C)]
struct Header {
    size: usize,
    extension: *const Extension,
}

impl Header {
    fn of<T>() -> Self {
        Self { size: size_of::<T>(), extension: std::ptr::null() }
    }
}

#[repr(C)]
struct Extension {
    size: usize,
    kind: c_int,
    next: *const Extension,
}

#[repr(C)]
struct MetadataExtension {
    base: Extension,
    metadata: *mut Metadata,
}

#[repr(C)]
struct Metadata {
    size: usize,
    version: Version,
    traits: u32,
}

#[repr(C)]
struct Version {
    header: Header,
    major: c_int,
    minor: c_int,
}

#[repr(C)]
struct Api {
    header: Header,
    version: Version,
    internal: *const c_void,
    create_error: unsafe extern "C" fn(*mut NewError) -> *mut c_void,
}

#[repr(C)]
struct NewError {
    header: Header,
    message: *const c_char,
    code: c_int,
}

#[repr(C)]
struct RawBuffer {
    header: Header,
    dtype: c_int,
    data: *mut u8,
    rank: i64,
    dims: *const i64,
}

#[repr(C)]
struct List {
    header: Header,
    len: i64,
    kinds: *const c_int,
    items: *const *const RawBuffer,
}

#[repr(C)]
struct Text {
    start: *const u8,
    len: usize,
}

#[repr(C)]
struct Scalar {
    dtype: c_int,
    value: *const u32,
}

#[repr(C)]
struct Attributes {
    header: Header,
    len: i64,
    kinds: *const c_int,
    names: *const *const Text,
    values: *const *const c_void,
}

/// What XLA passes to a handler.
#[repr(C)]
pub struct Frame {
    header: Header,
    api: *const Api,
    context: *const c_void,
    stage: c_int,
    arguments: List,
    results: List,
    attributes: Attributes,
}

/// An array in C order that XLA lends for one call.
pub struct Buffer {
    pub dtype: c_int,
    pub data: *mut u8,
    pub shape: Vec<usize>,
}

/// A call: its attributes, and its arrays. No result shares memory with anything.
pub struct Call<'a> {
    pub name: &'a str,
    /// For a law, a bit for each output that is among the results.
    pub wanted: u32,
    pub arguments: Vec<Buffer>,
    pub results: Vec<Buffer>,
}

/// Why a call failed.
pub type Failure = Box<dyn std::error::Error>;

/// # Safety
/// `start` must point to `len` values, unless there are none.
unsafe fn items<'a, T>(start: *const T, len: i64) -> &'a [T] {
    // SAFETY: the caller's word.
    if len > 0 { unsafe { std::slice::from_raw_parts(start, len as usize) } } else { &[] }
}

/// # Safety
/// The list must be that of a live frame.
unsafe fn buffers(list: &List) -> Result<Vec<Buffer>, Failure> {
    // SAFETY: a list has `len` kinds and items, and an item of this kind is a buffer.
    unsafe {
        if items(list.kinds, list.len).iter().any(|&kind| kind != BUFFER) {
            return Err("every operand must be an array".into());
        }
        let buffer = |&raw: &*const RawBuffer| {
            let shape = items((*raw).dims, (*raw).rank).iter().map(|&len| len as usize).collect();
            Buffer { dtype: (*raw).dtype, data: (*raw).data, shape }
        };
        Ok(items(list.items, list.len).iter().map(buffer).collect())
    }
}

/// # Safety
/// The frame must be live, and at the stage of execution.
unsafe fn decode(frame: &Frame) -> Result<Call<'_>, Failure> {
    let Attributes { len, kinds, values, .. } = frame.attributes;
    // SAFETY: there are `len` kinds and values, sorted by name, and a value has its kind's type.
    unsafe {
        let (name, wanted) = match (items(kinds, len), items(values, len)) {
            ([STRING], &[name]) => (name, 0),
            ([STRING, SCALAR], &[name, wanted]) if (*wanted.cast::<Scalar>()).dtype == U32 => {
                (name, *(*wanted.cast::<Scalar>()).value)
            }
            _ => return Err("the attributes must be a name, and for a law, a mask".into()),
        };
        let Text { start, len } = *name.cast::<Text>();
        let name = std::str::from_utf8(items(start, len as i64))?;
        Ok(Call {
            name,
            wanted,
            arguments: buffers(&frame.arguments)?,
            results: buffers(&frame.results)?,
        })
    }
}

/// Answers XLA's query for the version, or runs `body`. Returns null, or an error for XLA.
///
/// # Safety
/// The frame must be one that XLA has just passed to a handler on the CPU.
pub unsafe fn handle(frame: *const Frame, body: fn(&Call) -> Result<(), Failure>) -> *mut c_void {
    // SAFETY: the caller's word. An extension of this kind points to metadata for us to fill.
    let frame = unsafe {
        let extension = (*frame).header.extension;
        if !extension.is_null() && (*extension).kind == METADATA {
            let metadata = (*extension.cast::<MetadataExtension>()).metadata;
            (*metadata).version = Version { header: Header::of::<Version>(), major: 0, minor: 1 };
            (*metadata).traits = 0;
            return std::ptr::null_mut();
        }
        &*frame
    };
    if frame.stage != EXECUTE {
        return std::ptr::null_mut();
    }
    // SAFETY: the frame is live and at the stage of execution.
    let run = AssertUnwindSafe(|| body(&unsafe { decode(frame) }?));
    let message = match catch_unwind(run) {
        Ok(Ok(())) => return std::ptr::null_mut(),
        Ok(Err(failure)) => format!("reparam: {failure}"),
        Err(_) => "reparam: internal error".into(),
    };
    let message = CString::new(message).unwrap_or_default();
    let header = Header::of::<NewError>();
    let mut error = NewError { header, message: message.as_ptr(), code: INVALID_ARGUMENT };
    // SAFETY: the frame's API is live, and it copies the message.
    unsafe { ((*frame.api).create_error)(&mut error) }
}
