//! XLA's buffers as operands of the catalogue.

use std::ffi::c_int;

use reparam::catalogue::{Layout, Reader, Writer};

use super::abi::{Buffer, Failure};
use crate::memory::{Element, Strided};

const S32: c_int = 4;
const S64: c_int = 5;
const U32: c_int = 8;
const F16: c_int = 10;
const F32: c_int = 11;
const F64: c_int = 12;
const BF16: c_int = 16;

/// A buffer, or one member of a batch that a buffer holds.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    pub element: Element,
    pub shape: &'a [usize],
    data: *mut u8,
}

// SAFETY: threads write only the disjoint ranges that the executor deals out.
unsafe impl Sync for Array<'_> {}

impl<'a> Array<'a> {
    pub fn all(buffers: &'a [Buffer]) -> Result<Vec<Self>, Failure> {
        let array = |buffer: &'a Buffer| {
            let element = match buffer.dtype {
                S32 => Element::Signed(4),
                S64 => Element::Signed(8),
                U32 => Element::Unsigned(4),
                F16 => Element::F16,
                F32 => Element::F32,
                F64 => Element::F64,
                BF16 => Element::Bf16,
                _ => return Err("unsupported dtype".into()),
            };
            Ok(Self { element, shape: &buffer.shape, data: buffer.data })
        };
        buffers.iter().map(array).collect()
    }

    pub fn len(self) -> usize {
        self.shape.iter().product()
    }

    pub fn is_real(self) -> bool {
        matches!(self.element, Element::F64 | Element::F32 | Element::F16 | Element::Bf16)
    }

    /// The byte offsets of the leading `axes`, broadcast to `wanted`.
    fn layout(self, axes: usize, wanted: &[usize]) -> Result<Layout, Failure> {
        let own = self.shape.get(..axes).ok_or("an array has too few axes")?;
        let stride = |k| self.shape[k + 1..].iter().product::<usize>() * self.element.size();
        let strides: Vec<_> = (0..axes).map(|k| stride(k) as i64).collect();
        Ok(Layout::broadcast(own, &strides, wanted).ok_or("the arrays do not broadcast")?)
    }

    /// Member `number` of a batch, to whose shape the leading axes broadcast.
    pub fn member(self, batch: &[usize], number: usize) -> Result<Self, Failure> {
        assert!(number < batch.iter().product());
        let offset = self.layout(batch.len(), batch)?.offset(number);
        let data = self.data.wrapping_offset(offset as isize);
        Ok(Self { data, shape: &self.shape[batch.len()..], ..self })
    }

    /// The elements, broadcast to `shape`. The result must not outlive the call.
    pub fn view(self, shape: &[usize]) -> Result<Strided, Failure> {
        let layout = self.layout(self.shape.len(), shape)?;
        // SAFETY: the layout names only this array's elements, which XLA lends for the call.
        Ok(unsafe { Strided::new(self.data, self.element, layout, shape.iter().product()) })
    }
}

/// The elements of a parameter from `first` on. A `count` is passed as the bits of an integer.
pub struct Source<'a> {
    pub values: &'a Strided,
    pub first: usize,
    pub count: bool,
}

impl Reader for Source<'_> {
    fn is_constant(&self) -> bool {
        self.values.is_constant()
    }

    fn read(&self, start: usize, values: &mut [f64]) {
        self.values.read(self.first + start, values);
        if self.count {
            // The samplers refuse -1.
            let whole =
                |n: f64| if n.fract() == 0.0 && n < i64::MAX as f64 { n as i64 } else { -1 };
            values.iter_mut().for_each(|n| *n = f64::from_bits(whole(*n) as u64));
        }
    }
}

/// The elements of a result from `first` on. A `count` arrives as the bits of an integer.
pub struct Target<'a> {
    pub array: Array<'a>,
    pub values: &'a Strided,
    pub first: usize,
    pub count: bool,
}

impl Target<'_> {
    /// Marks `len` draws whose parameters are bad, with NaN or else -1.
    pub fn refuse(&self, len: usize) {
        let mark = if self.count { f64::from_bits(-1i64 as u64) } else { f64::NAN };
        (0..len).for_each(|k| self.write(k, &[mark]));
    }

    fn store<T>(&self, at: usize, value: T) {
        assert!(at < self.array.len() && size_of::<T>() == self.array.element.size());
        // SAFETY: the element is within a result, which is ours to write.
        unsafe { self.array.data.cast::<T>().add(at).write_unaligned(value) }
    }
}

impl Writer for Target<'_> {
    fn write(&self, start: usize, values: &[f64]) {
        if !self.count {
            return self.values.write(self.first + start, values);
        }
        for (at, count) in (self.first + start..).zip(values.iter().map(|x| x.to_bits() as i64)) {
            match self.array.element {
                Element::Signed(8) => self.store(at, count),
                Element::Signed(4) => self.store(at, count.min(i32::MAX.into()) as i32),
                _ => self.values.write(at, &[if count < 0 { f64::NAN } else { count as f64 }]),
            }
        }
    }
}
