//! The functions as NumPy ufuncs.

use std::ffi::{CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use numpy::npyffi::{NPY_TYPES, PY_UFUNC_API, PyUFuncGenericFunction, npy_intp};
use pyo3::prelude::*;
use reparam::Executor;
use reparam::catalogue::{Function, Input, Layout, Output, Precision, Writer};

use crate::memory::{Element, Strided};

/// The most arguments of a function, and one output.
const MOST_OPERANDS: usize = 4;
/// `PyUFunc_None`: a reduction has no identity and cannot be reordered.
const NO_IDENTITY: c_int = -1;

/// What one of a ufunc's loops computes, and on which types.
struct Loop {
    function: &'static Function,
    input: Element,
    output: Element,
}

/// NumPy takes the first loop that the arguments cast to safely. Integers come first, or the small
/// ones would give `float16`.
const TYPES: [(NPY_TYPES, Element, NPY_TYPES, Element); 4] = [
    (NPY_TYPES::NPY_LONGLONG, Element::Signed(8), NPY_TYPES::NPY_DOUBLE, Element::F64),
    (NPY_TYPES::NPY_HALF, Element::F16, NPY_TYPES::NPY_HALF, Element::F16),
    (NPY_TYPES::NPY_FLOAT, Element::F32, NPY_TYPES::NPY_FLOAT, Element::F32),
    (NPY_TYPES::NPY_DOUBLE, Element::F64, NPY_TYPES::NPY_DOUBLE, Element::F64),
];

/// A new ufunc for each function. `bfloat16` is that type's number, if it is installed.
#[pyfunction]
pub fn ufuncs(py: Python<'_>, bfloat16: Option<c_int>) -> PyResult<Vec<Bound<'_, PyAny>>> {
    Function::all().map(|function| ufunc(py, function, bfloat16)).collect()
}

/// NumPy keeps pointers to all that a ufunc is made from, so all of it is leaked.
fn ufunc<'py>(
    py: Python<'py>,
    function: &'static Function,
    bfloat16: Option<c_int>,
) -> PyResult<Bound<'py, PyAny>> {
    let inputs = function.arguments().len();
    let data =
        |input, output| Box::into_raw(Box::new(Loop { function, input, output })).cast::<c_void>();
    let (mut signatures, mut loop_data) = (Vec::new(), Vec::new());
    for (input_type, input, output_type, output) in TYPES {
        signatures.extend(vec![input_type as c_char; inputs]);
        signatures.push(output_type as c_char);
        loop_data.push(data(input, output));
    }
    let inner: PyUFuncGenericFunction = Some(inner_loop);
    let loops = loop_data.len();
    // SAFETY: the three arrays describe the same loops, and they and the strings live for ever.
    let ufunc = unsafe {
        let pointer = PY_UFUNC_API.PyUFunc_FromFuncAndData(
            py,
            vec![inner; loops].leak().as_mut_ptr(),
            loop_data.leak().as_mut_ptr(),
            signatures.leak().as_mut_ptr(),
            loops as c_int,
            inputs as c_int,
            1,
            NO_IDENTITY,
            CString::new(function.name())?.into_raw(),
            CString::new(docstring(function))?.into_raw(),
            0,
        );
        Bound::from_owned_ptr_or_err(py, pointer)?
    };
    if let Some(number) = bfloat16 {
        let data = data(Element::Bf16, Element::Bf16);
        // SAFETY: the object is a ufunc; a null signature means that type for every operand.
        let status = unsafe {
            PY_UFUNC_API.PyUFunc_RegisterLoopForType(
                py,
                ufunc.as_ptr().cast(),
                number,
                inner,
                null_mut(),
                data,
            )
        };
        if status < 0 {
            return Err(PyErr::fetch(py));
        }
    }
    Ok(ufunc)
}

fn docstring(function: &Function) -> String {
    let [double, single] = [Precision::Double, Precision::Single].map(|p| function.bound(p));
    format!(
        "{}({})\n\n{}\n\nThe error is at most {double} ULP in float64, and {single} in float32.",
        function.name(),
        function.arguments().join(", "),
        function.doc(),
    )
}

/// One operand of a loop, as NumPy passes it.
#[derive(Clone, Copy, PartialEq)]
struct Operand {
    base: *mut u8,
    step: isize,
    element: Element,
}

impl Operand {
    /// The addresses that `len` elements span.
    fn span(self, len: usize) -> std::ops::Range<usize> {
        let (first, last) = (self.base.addr(), self.at(len - 1).base.addr());
        first.min(last)..first.max(last) + self.element.size()
    }

    fn overlaps(self, other: Self, len: usize) -> bool {
        let (a, b) = (self.span(len), other.span(len));
        a.start < b.end && b.start < a.end
    }

    fn at(self, index: usize) -> Self {
        Self { base: self.base.wrapping_offset(index as isize * self.step), ..self }
    }
}

/// # Safety
/// NumPy calls it with the operands of the loop whose `data` this is.
unsafe extern "C" fn inner_loop(
    bases: *mut *mut c_char,
    dimensions: *mut npy_intp,
    steps: *mut npy_intp,
    data: *mut c_void,
) {
    // SAFETY: `data` is a leaked `Loop`, and the first dimension is the number of elements.
    let (this, len) = unsafe { (&*data.cast::<Loop>(), *dimensions as usize) };
    let inputs = this.function.arguments().len();
    let operands: [Operand; MOST_OPERANDS] = std::array::from_fn(|k| {
        let (k, element) = if k < inputs { (k, this.input) } else { (inputs, this.output) };
        // SAFETY: NumPy passes a base and a step for each input, and then for the output.
        unsafe { Operand { base: (*bases.add(k)).cast(), step: *steps.add(k), element } }
    });
    let output = operands[inputs];
    // NumPy passes overlapping operands uncopied. If an element may depend on an earlier result, as
    // in `reduce` and `accumulate`, they go one at a time, in order.
    let chained = |input: &Operand| input.overlaps(output, len) && *input != output;
    let in_order = len > 1 && (output.step == 0 || operands[..inputs].iter().any(chained));
    let (parts, part_len) = if in_order { (len, 1) } else { (len.min(1), len) };
    for part in 0..parts {
        // SAFETY: these are elements of NumPy's operands, and overlap at most as whole elements.
        unsafe { run(this.function, operands.map(|operand| operand.at(part)), part_len) };
    }
}

/// # Safety
/// Each operand has `len` elements. If `len > 1`, an input is the output or is apart from it.
unsafe fn run(function: &Function, operands: [Operand; MOST_OPERANDS], len: usize) {
    let count = function.arguments().len();
    let shared = operands[..count].iter().any(|input| input.overlaps(operands[count], len));
    let memory = operands.map(|Operand { base, step, element }| {
        // SAFETY: the caller's promise.
        unsafe { Strided::new(base, element, Layout::linear(0, step as i64), len) }
    });
    // Where an input is the output, no reference to it is made: each block is read, then written.
    let inputs: [Input; MOST_OPERANDS] = std::array::from_fn(|k| match k < count && !shared {
        // SAFETY: the output is apart from every input.
        true => unsafe { memory[k].input() },
        false => Input::Reader(&memory[k]),
    });
    // SAFETY: as above.
    let output =
        if shared { Output::Writer(&memory[count]) } else { unsafe { memory[count].output() } };
    let precision = operands[count].element.precision();
    // A loop can neither raise nor unwind. Only a bug could make it fail, and that leaves NaN.
    let done = catch_unwind(AssertUnwindSafe(|| {
        function.run(Executor::current()?, precision, len, &inputs[..count], &mut [output])
    }));
    if !matches!(done, Ok(Ok(()))) {
        (0..len).for_each(|index| memory[count].write(index, &[f64::NAN]));
    }
}
