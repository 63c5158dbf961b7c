//! Python's numbers and NumPy's arrays as operands.

use numpy::npyffi::_PyArray_GET_ITEM_DATA;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use reparam::catalogue::{Input, Layout};

use crate::memory::{Element, Strided};

/// An input: a Python number, or an array broadcast to the outputs' shape.
pub enum Source {
    Number([f64; 1]),
    Count([i64; 1]),
    Array(Strided),
}

impl Source {
    /// A number, or an array of them. The caller holds `value` while it uses the result.
    pub fn real(value: &Bound<'_, PyAny>, shape: &[usize]) -> PyResult<Self> {
        match value.cast::<PyUntypedArray>() {
            Ok(array) => view(array, false, shape).map(Self::Array),
            Err(_) => Ok(Self::Number([value.extract()?])),
        }
    }

    pub fn input(&self) -> Input<'_> {
        match self {
            Self::Number(value) => Input::F64(value),
            Self::Count(count) => Input::Count(count),
            // SAFETY: no output overlaps it. As with NumPy's own functions, another thread must not
            // write to an array that is in use.
            Self::Array(array) => unsafe { array.input() },
        }
    }
}

/// The shape of an array, or of a number.
pub fn shape_of<'a>(value: &'a Bound<'_, PyAny>) -> &'a [usize] {
    value.cast::<PyUntypedArray>().map_or(&[], |array| array.shape())
}

pub fn element(array: &Bound<'_, PyUntypedArray>) -> PyResult<Element> {
    let dtype = array.dtype();
    let native = dtype.is_native_byteorder().unwrap_or(true);
    let element = Element::of(dtype.kind(), dtype.itemsize()).filter(|_| native);
    element.ok_or_else(|| PyTypeError::new_err(format!("unsupported dtype {dtype}")))
}

/// An array's layout in the outputs' shape. One that is `per_row` lacks their last axis.
pub fn broadcast(
    own: &[usize],
    strides: &[i64],
    per_row: bool,
    shape: &[usize],
) -> PyResult<Layout> {
    let added = usize::from(per_row);
    Layout::broadcast(&[own, &[1][..added]].concat(), &[strides, &[0][..added]].concat(), shape)
        .ok_or_else(|| PyValueError::new_err("an array does not broadcast to the output"))
}

/// An array's elements, broadcast. The caller holds the array while it uses the result.
pub fn view(
    array: &Bound<'_, PyUntypedArray>,
    per_row: bool,
    shape: &[usize],
) -> PyResult<Strided> {
    let strides: Vec<_> = array.strides().iter().map(|&stride| stride as i64).collect();
    at(array, broadcast(array.shape(), &strides, per_row, shape)?, shape)
}

/// Each element of an array once, however it has been broadcast, and the shape of those.
pub fn own_elements(array: &Bound<'_, PyUntypedArray>) -> PyResult<(Strided, Vec<usize>)> {
    let axes = array.shape().iter().zip(array.strides());
    let axes =
        axes.map(|(&len, &stride)| (if stride == 0 { len.min(1) } else { len }, stride as i64));
    let shape: Vec<_> = axes.clone().map(|(len, _)| len).collect();
    Ok((at(array, Layout::new(0, axes), &shape)?, shape))
}

/// `layout` comes from the array's own strides, on axes no longer than its own.
fn at(array: &Bound<'_, PyUntypedArray>, layout: Layout, shape: &[usize]) -> PyResult<Strided> {
    let element = element(array)?;
    // SAFETY: the layout names only the array's own elements, and the caller holds the array.
    unsafe {
        let base = (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast();
        Ok(Strided::new(base, element, layout, shape.iter().product()))
    }
}

/// The index in an array of shape `own` of the element at a position of the broadcast `shape`.
pub fn own_index(mut position: usize, own: &[usize], shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; own.len()];
    for (at, (&own, &len)) in index.iter_mut().rev().zip(own.iter().rev().zip(shape.iter().rev())) {
        (*at, position) = (position % len.max(1) % own.max(1), position / len.max(1));
    }
    index
}

/// The error for an element that breaks its rule.
pub fn refusal(name: &str, rule: &str, value: &str, index: &[usize]) -> PyErr {
    let place = match index {
        [] => String::new(),
        [only] => format!(" at index {only}"),
        _ => format!(" at index {index:?}").replace('[', "(").replace(']', ")"),
    };
    PyValueError::new_err(format!("{name} must be {rule}, but is {}{place}", value.to_lowercase()))
}
