//! Where a program's inputs come from and its outputs go.

use std::mem;

/// An input of any layout or type. Threads read different ranges at once.
pub trait Reader: Sync {
    /// Whether every element has the same value.
    fn is_constant(&self) -> bool;

    /// Fills `values` with the elements from `start` on.
    fn read(&self, start: usize, values: &mut [f64]);
}

/// An output of any layout or type. Threads write different ranges at once.
pub trait Writer: Sync {
    /// Sets the elements from `start` on. Their inputs have all been read by then.
    fn write(&self, start: usize, values: &[f64]);
}

/// One input of a program. A slice of one element stands for all.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Input<'a> {
    /// Doubles, read in place.
    F64(&'a [f64]),
    /// Floats.
    F32(&'a [f32]),
    /// Anything else.
    Reader(&'a dyn Reader),
}

impl Input<'_> {
    /// Whether every element has the same value.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Reader(reader) => reader.is_constant(),
            slice => slice.slice_len() == Some(1),
        }
    }

    /// The length, if this is a slice.
    pub fn slice_len(&self) -> Option<usize> {
        match self {
            Self::F64(values) => Some(values.len()),
            Self::F32(values) => Some(values.len()),
            Self::Reader(_) => None,
        }
    }

    /// The value of one element.
    #[inline]
    pub fn get(&self, index: usize) -> f64 {
        let mut value = [0.0];
        self.read(if self.is_constant() { 0 } else { index }, &mut value);
        value[0]
    }

    #[inline(always)]
    pub(crate) fn read(&self, start: usize, values: &mut [f64]) {
        let range = start..start + values.len();
        match self {
            Self::F64(all) => values.copy_from_slice(&all[range]),
            Self::F32(all) => {
                for (value, narrow) in values.iter_mut().zip(&all[range]) {
                    *value = f64::from(*narrow);
                }
            }
            Self::Reader(reader) => reader.read(start, values),
        }
    }
}

/// One output of a program.
#[non_exhaustive]
pub enum Output<'a> {
    /// Doubles.
    F64(&'a mut [f64]),
    /// Floats, rounded to nearest.
    F32(&'a mut [f32]),
    /// Anything else.
    Writer(&'a dyn Writer),
}

impl<'a> Output<'a> {
    /// The length, if this is a slice.
    pub fn slice_len(&self) -> Option<usize> {
        match self {
            Self::F64(values) => Some(values.len()),
            Self::F32(values) => Some(values.len()),
            Self::Writer(_) => None,
        }
    }

    /// Splits off the first `len` elements of a slice. A writer goes by absolute positions.
    pub(crate) fn take_front(&mut self, len: usize) -> Output<'a> {
        fn front<'a, T>(values: &mut &'a mut [T], len: usize) -> &'a mut [T] {
            let front;
            (front, *values) = mem::take(values).split_at_mut(len);
            front
        }
        match self {
            Self::F64(values) => Self::F64(front(values, len)),
            Self::F32(values) => Self::F32(front(values, len)),
            Self::Writer(writer) => Self::Writer(*writer),
        }
    }

    /// Sets the next elements, which are those from `start` on, and drops them from the front.
    #[inline(always)]
    pub(crate) fn write_next(&mut self, start: usize, values: &[f64]) {
        match self.take_front(values.len()) {
            Self::F64(front) => front.copy_from_slice(values),
            Self::F32(front) => {
                for (narrow, value) in front.iter_mut().zip(values) {
                    *narrow = *value as f32;
                }
            }
            Self::Writer(writer) => writer.write(start, values),
        }
    }
}
