//! The functions as NumPy ufuncs.

use std::ffi::{CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use numpy::npyffi::{NPY_TYPES, PY_UFUNC_API, PyUFuncGenericFunction, npy_intp};
use pyo3::prelude::*;
use reparam::Executor;
use reparam::catalogue::{Function, Input, Layout, Output, Precision, Writer};

use crate::memory::{Element, Strided};

/// The most operands of a loop, counting each part of a complex number.
const MOST_OPERANDS: usize = 4;
/// `PyUFunc_None`: a reduction has no identity and cannot be reordered.
const NO_IDENTITY: c_int = -1;

/// A NumPy type: its number, and the type and number of its parts.
#[derive(Clone, Copy)]
struct Type(c_int, Element, usize);

const BOOL: Type = Type(NPY_TYPES::NPY_BOOL as c_int, Element::Unsigned(1), 1);
const LONG: Type = Type(NPY_TYPES::NPY_LONGLONG as c_int, Element::Signed(8), 1);
const HALF: Type = Type(NPY_TYPES::NPY_HALF as c_int, Element::F16, 1);
const FLOAT: Type = Type(NPY_TYPES::NPY_FLOAT as c_int, Element::F32, 1);
const DOUBLE: Type = Type(NPY_TYPES::NPY_DOUBLE as c_int, Element::F64, 1);
const COMPLEX_FLOAT: Type = Type(NPY_TYPES::NPY_CFLOAT as c_int, Element::F32, 2);
const COMPLEX_DOUBLE: Type = Type(NPY_TYPES::NPY_CDOUBLE as c_int, Element::F64, 2);

/// What one of a ufunc's loops computes, and on which types.
struct Loop {
    function: &'static Function,
    input: Type,
    output: Type,
}

impl Loop {
    fn new(function: &'static Function, input: Type, output: Type) -> Self {
        Self { function, input, output: if function.is_predicate() { BOOL } else { output } }
    }

    /// The number of the ufunc's inputs.
    fn arity(&self) -> usize {
        self.function.arguments().len() / self.input.2
    }

    fn signature(&self) -> Vec<c_int> {
        [vec![self.input.0; self.arity()], vec![self.output.0]].concat()
    }

    fn leak(self) -> *mut c_void {
        Box::into_raw(Box::new(self)).cast()
    }
}

/// NumPy takes the first loop that the arguments cast to safely. Integers come first, or the small
/// ones would give `float16`.
fn loops(function: &'static Function) -> Vec<Loop> {
    let real = [(LONG, DOUBLE), (HALF, HALF), (FLOAT, FLOAT), (DOUBLE, DOUBLE)];
    let complex =
        |complex| [COMPLEX_FLOAT, COMPLEX_DOUBLE].map(|both| Loop::new(complex, both, both));
    let real = real.map(|(input, output)| Loop::new(function, input, output));
    real.into_iter().chain(function.complex().into_iter().flat_map(complex)).collect()
}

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
    let loops = loops(function);
    let signatures: Vec<_> =
        loops.iter().flat_map(Loop::signature).map(|number| number as c_char).collect();
    let loop_data: Vec<_> = loops.into_iter().map(Loop::leak).collect();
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
        let both = Type(number, Element::Bf16, 1);
        let this = Loop::new(function, both, both);
        let (mut types, pointer) = (this.signature(), ufunc.as_ptr().cast());
        // SAFETY: the object is a ufunc with as many operands as there are types, which NumPy copies.
        let status = unsafe {
            PY_UFUNC_API.PyUFunc_RegisterLoopForType(
                py,
                pointer,
                number,
                inner,
                types.as_mut_ptr(),
                this.leak(),
            )
        };
        if status < 0 {
            return Err(PyErr::fetch(py));
        }
    }
    Ok(ufunc)
}

fn docstring(function: &Function) -> String {
    let mut text =
        format!("{}({})\n\n{}", function.name(), function.arguments().join(", "), function.doc());
    let [double, single] = [Precision::Double, Precision::Single].map(|p| function.bound(p));
    if double > 0.0 {
        text +=
            &format!("\n\nThe error is at most {double} ULP in float64, and {single} in float32.");
    }
    if let Some(complex) = function.complex().filter(|complex| !complex.is_predicate()) {
        let bound = complex.bound(Precision::Double);
        text +=
            &format!("\n\nFor complex x, within {bound} ULP of the modulus:\n{}", complex.doc());
    }
    text
}

/// One operand of a loop, as NumPy passes it.
#[derive(Clone, Copy, PartialEq)]
struct Operand {
    base: *mut u8,
    step: isize,
    element: Element,
    /// 2 for a complex number.
    parts: usize,
}

impl Operand {
    /// The addresses that `len` elements span.
    fn span(self, len: usize) -> std::ops::Range<usize> {
        let (first, last) = (self.base.addr(), self.at(len - 1).base.addr());
        first.min(last)..first.max(last) + self.parts * self.element.size()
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
    // SAFETY: NumPy passes a base and a step for each input, and then for the output.
    let passed = |k: usize| unsafe { ((*bases.add(k)).cast::<u8>(), *steps.add(k)) };
    let operand = |k, Type(_, element, parts)| Operand {
        base: passed(k).0,
        step: passed(k).1,
        element,
        parts,
    };
    let (arity, output) = (this.arity(), operand(this.arity(), this.output));
    let operands: [Operand; MOST_OPERANDS] =
        std::array::from_fn(|k| if k < arity { operand(k, this.input) } else { output });
    // NumPy passes overlapping operands uncopied. If an element may depend on an earlier result, as
    // in `reduce` and `accumulate`, they go one at a time, in order.
    let chained = |input: &Operand| input.overlaps(output, len) && *input != output;
    let in_order = len > 1 && (output.step == 0 || operands[..arity].iter().any(chained));
    let (pieces, piece_len) = if in_order { (len, 1) } else { (len.min(1), len) };
    for piece in 0..pieces {
        let operands = operands.map(|operand| operand.at(piece));
        // SAFETY: these are elements of NumPy's operands, and overlap at most as whole elements.
        unsafe { run(this.function, &operands[..arity], operands[arity], piece_len) };
    }
}

/// # Safety
/// Each operand has `len` elements. If `len > 1`, an input is the output or is apart from it.
unsafe fn run(function: &Function, inputs: &[Operand], output: Operand, len: usize) {
    let (count, parts) = (function.arguments().len(), inputs[0].parts);
    let shared = inputs.iter().any(|input| input.overlaps(output, len));
    let memory: [Strided; MOST_OPERANDS] = std::array::from_fn(|k| {
        let (Operand { base, step, element, .. }, part) = match k.checked_sub(count) {
            None => (inputs[k / parts], k % parts),
            Some(part) => (output, part.min(output.parts - 1)),
        };
        // SAFETY: the caller's promise.
        unsafe {
            Strided::new(
                base.wrapping_add(part * element.size()),
                element,
                Layout::linear(0, step as i64),
                len,
            )
        }
    });
    // Where an input is the output, no reference to it is made: each block is read, then written.
    let inputs: [Input; MOST_OPERANDS] = std::array::from_fn(|k| match k < count && !shared {
        // SAFETY: the output is apart from every input.
        true => unsafe { memory[k].input() },
        false => Input::Reader(&memory[k]),
    });
    let targets = &memory[count..count + output.parts];
    let mut outputs = [0, 1].map(|part| match part < output.parts && !shared {
        // SAFETY: the output is apart from every input, and its parts from each other.
        true => unsafe { targets[part].output() },
        false => Output::Writer(&targets[part.min(output.parts - 1)]),
    });
    // A loop can neither raise nor unwind. Only a bug could make it fail, and that leaves NaN.
    let done = catch_unwind(AssertUnwindSafe(|| {
        let outputs = &mut outputs[..output.parts];
        function.run(
            Executor::current()?,
            output.element.precision(),
            len,
            &inputs[..count],
            outputs,
        )
    }));
    if !matches!(done, Ok(Ok(()))) {
        (0..len).for_each(|index| targets[0].write(index, &[f64::NAN]));
    }
}
