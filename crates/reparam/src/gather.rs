//! A slice read in another order.

use std::borrow::Cow;

use reparam_cpu::{Input, Layout, Reader, Run};

use crate::Error;
use crate::float::Sealed;

/// The elements of `values` at the offsets of `layout`.
pub(crate) struct Gather<'a, T: Clone> {
    pub values: Cow<'a, [T]>,
    pub layout: Layout,
}

impl<'a, T: Sealed> Gather<'a, T> {
    /// An array of shape `own` in C order, seen in the shape `wanted`.
    pub fn broadcast(
        argument: &'static str,
        values: Cow<'a, [T]>,
        own: &[usize],
        wanted: &[usize],
    ) -> Result<Self, Error> {
        let refusal = || Error::Broadcast { argument, shape: own.into(), expected: wanted.into() };
        Ok(Self { values, layout: Layout::in_c_order(own, wanted).ok_or_else(refusal)? })
    }

    /// An input of `len` elements, which reads them in place if they are consecutive.
    pub fn input(&self, len: usize) -> Input<'_> {
        match self.layout.step() {
            Some(1) => T::input(&self.values[self.layout.first() as usize..][..len]),
            _ => Input::Reader(self),
        }
    }
}

impl<T: Sealed> Reader for Gather<'_, T> {
    fn is_constant(&self) -> bool {
        self.layout.step() == Some(0) && !self.values.is_empty()
    }

    fn layout(&self) -> Option<&Layout> {
        Some(&self.layout)
    }

    fn read(&self, start: usize, mut values: &mut [f64]) {
        let source: &[T] = &self.values;
        for run @ Run { offset, step, len } in self.layout.runs(start, values.len()) {
            let front;
            (front, values) = values.split_at_mut(len);
            match step {
                0 => front.fill(source[offset as usize].widen()),
                1 => T::input(&source[offset as usize..][..len]).read(0, front),
                _ => front
                    .iter_mut()
                    .zip(run.offsets())
                    .for_each(|(to, at)| *to = source[at as usize].widen()),
            }
        }
    }
}
