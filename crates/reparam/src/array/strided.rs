//! Reads and writes arrays of any strides in C order, without copying them.

use std::fmt::Debug;
use std::sync::{Mutex, PoisonError};

use ndarray::{ArrayBase, ArrayViewD, ArrayViewMutD, Data, Dimension};

use crate::Error;
use crate::argument::AnyArray;
use crate::catalogue::{Layout, Reader, Writer};
use crate::float::Sealed;
use crate::gather::Gather;

impl<T: Sealed + Debug, S: Data<Elem = T>, D: Dimension> AnyArray for ArrayBase<S, D> {
    fn own_shape(&self) -> &[usize] {
        self.shape()
    }

    fn reader(&self, name: &'static str, shape: &[usize]) -> Result<Box<dyn Reader + '_>, Error> {
        let own = self.shape();
        let refusal =
            || Error::Broadcast { argument: name, shape: own.into(), expected: shape.into() };
        let strides: Vec<_> = self.strides().iter().map(|&stride| stride as i64).collect();
        let layout = Layout::broadcast(own, &strides, shape).ok_or_else(refusal)?;
        match self.as_slice_memory_order() {
            Some(values) if strides.iter().all(|&stride| stride >= 0) => {
                Ok(Box::new(Gather { values: values.into(), layout }))
            }
            _ => Ok(Box::new(Indexed(self.broadcast(shape).ok_or_else(refusal)?))),
        }
    }
}

/// An array that no slice covers, whose elements are reached by their indices.
pub(super) struct Indexed<A>(pub A);

impl<T: Sealed> Reader for Indexed<ArrayViewD<'_, T>> {
    fn is_constant(&self) -> bool {
        false
    }

    fn read(&self, start: usize, values: &mut [f64]) {
        let array = &self.0;
        each_index(array.shape(), start, values.len(), |k, at| values[k] = array[at].widen());
    }
}

impl<T: Sealed> Writer for Indexed<Mutex<ArrayViewMutD<'_, T>>> {
    fn write(&self, start: usize, values: &[f64]) {
        let mut array = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let shape = array.shape().to_vec();
        each_index(&shape, start, values.len(), |k, at| array[at] = T::narrow(values[k]));
    }
}

/// Calls `visit` with the number, from 0, and the index of each of `len` elements in C order.
fn each_index(
    shape: &[usize],
    mut start: usize,
    len: usize,
    mut visit: impl FnMut(usize, &[usize]),
) {
    let mut index = vec![0; shape.len()];
    for (at, &extent) in index.iter_mut().zip(shape).rev() {
        (*at, start) = (start % extent.max(1), start / extent.max(1));
    }
    for k in 0..len {
        visit(k, &index);
        for (at, &extent) in index.iter_mut().zip(shape).rev() {
            *at += 1;
            if *at < extent {
                break;
            }
            *at = 0;
        }
    }
}
