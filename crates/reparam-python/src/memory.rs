//! Reads and writes memory that NumPy owns, in any layout.

use half::{bf16, f16};
use reparam::catalogue::{Input, Layout, Output, Precision, Reader, Run, Writer};

/// A type of element, in native byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F64,
    F32,
    F16,
    Bf16,
    /// An `int64` whose bits pass unchanged.
    Count,
    Signed(usize),
    Unsigned(usize),
}

impl Element {
    /// The element of a dtype with this kind and size.
    pub fn of(kind: u8, size: usize) -> Option<Self> {
        match (kind, size) {
            (b'f', 8) => Some(Self::F64),
            (b'f', 4) => Some(Self::F32),
            (b'f', 2) => Some(Self::F16),
            (b'i', 1 | 2 | 4 | 8) => Some(Self::Signed(size)),
            (b'u' | b'b', 1 | 2 | 4 | 8) => Some(Self::Unsigned(size)),
            _ => None,
        }
    }

    pub fn size(self) -> usize {
        match self {
            Self::F64 | Self::Count => 8,
            Self::F32 => 4,
            Self::F16 | Self::Bf16 => 2,
            Self::Signed(size) | Self::Unsigned(size) => size,
        }
    }

    /// The precision that a result of this type needs.
    pub fn precision(self) -> Precision {
        match self {
            Self::F32 => Precision::Single,
            Self::F16 => Precision::Half,
            Self::Bf16 => Precision::BrainHalf,
            _ => Precision::Double,
        }
    }
}

/// `len` elements at byte offsets from a base address.
pub struct Strided {
    base: *mut u8,
    element: Element,
    layout: Layout,
    len: usize,
}

// SAFETY: threads read any elements, but write only the disjoint ranges that the executor deals out.
unsafe impl Sync for Strided {}
// SAFETY: the memory belongs to no thread.
unsafe impl Send for Strided {}

impl Strided {
    /// # Safety
    /// For as long as the result is used, every element that the layout names must stay readable,
    /// and writable if it is used as an output.
    pub unsafe fn new(base: *mut u8, element: Element, layout: Layout, len: usize) -> Self {
        Self { base, element, layout, len }
    }

    fn is_slice(&self) -> bool {
        let size = self.element.size();
        self.layout.step() == Some(size as i64) && self.base.addr().is_multiple_of(size)
    }

    /// An input that reads the memory in place where it can.
    ///
    /// # Safety
    /// Nothing may write to the memory while the result is used.
    pub unsafe fn input(&self) -> Input<'_> {
        // SAFETY: the elements are aligned, consecutive and, by the caller's word, not written.
        unsafe {
            match self.element {
                Element::F64 | Element::Count if self.is_slice() => Input::F64(&*self.slice()),
                Element::F32 if self.is_slice() => Input::F32(&*self.slice()),
                _ => Input::Reader(self),
            }
        }
    }

    /// An output that writes the memory in place where it can.
    ///
    /// # Safety
    /// Nothing else may read or write the memory while the result is used.
    pub unsafe fn output(&self) -> Output<'_> {
        // SAFETY: the elements are aligned, consecutive and, by the caller's word, ours alone.
        unsafe {
            match self.element {
                Element::F64 | Element::Count if self.is_slice() => Output::F64(&mut *self.slice()),
                Element::F32 if self.is_slice() => Output::F32(&mut *self.slice()),
                _ => Output::Writer(self),
            }
        }
    }

    fn slice<T>(&self) -> *mut [T] {
        std::ptr::slice_from_raw_parts_mut(self.base.cast(), self.len)
    }

    /// Calls `visit` with the number, from 0, and the address of each of `len` elements.
    #[inline(always)]
    fn each<T>(&self, start: usize, len: usize, mut visit: impl FnMut(usize, *mut T)) {
        assert!(start + len <= self.len);
        let mut done = 0;
        for Run { offset, step, len } in self.layout.runs(start, len) {
            let first = self.base.wrapping_offset(offset as isize);
            if step == size_of::<T>() as i64 {
                (0..len).for_each(|k| visit(done + k, first.cast::<T>().wrapping_add(k)));
            } else {
                (0..len).for_each(|k| {
                    visit(done + k, first.wrapping_offset(k as isize * step as isize).cast())
                });
            }
            done += len;
        }
    }

    fn read_as<T>(&self, start: usize, values: &mut [f64], widen: impl Fn(T) -> f64) {
        self.each(start, values.len(), |k, at: *mut T| {
            // SAFETY: `each` gives only elements of the layout, which `new` was promised are readable.
            values[k] = widen(unsafe { at.read_unaligned() });
        });
    }

    fn write_as<T>(&self, start: usize, values: &[f64], narrow: impl Fn(f64) -> T) {
        // SAFETY: `each` gives only elements of the layout, which `new` was promised are writable.
        self.each(start, values.len(), |k, at: *mut T| unsafe {
            at.write_unaligned(narrow(values[k]))
        });
    }
}

impl Reader for Strided {
    fn is_constant(&self) -> bool {
        self.len > 0 && self.layout.step() == Some(0)
    }

    fn read(&self, start: usize, values: &mut [f64]) {
        match self.element {
            Element::F64 | Element::Count => self.read_as::<f64>(start, values, |x| x),
            Element::F32 => self.read_as::<f32>(start, values, f64::from),
            Element::F16 => self.read_as::<f16>(start, values, |x| x.to_f32_const().into()),
            Element::Bf16 => self.read_as::<bf16>(start, values, |x| x.to_f32().into()),
            Element::Signed(1) => self.read_as::<i8>(start, values, f64::from),
            Element::Signed(2) => self.read_as::<i16>(start, values, f64::from),
            Element::Signed(4) => self.read_as::<i32>(start, values, f64::from),
            Element::Signed(_) => self.read_as::<i64>(start, values, |x| x as f64),
            Element::Unsigned(1) => self.read_as::<u8>(start, values, f64::from),
            Element::Unsigned(2) => self.read_as::<u16>(start, values, f64::from),
            Element::Unsigned(4) => self.read_as::<u32>(start, values, f64::from),
            Element::Unsigned(_) => self.read_as::<u64>(start, values, |x| x as f64),
        }
    }
}

impl Writer for Strided {
    fn write(&self, start: usize, values: &[f64]) {
        match self.element {
            Element::F64 | Element::Count => self.write_as(start, values, |x| x),
            Element::F32 => self.write_as(start, values, |x| x as f32),
            // By way of `f32` on every device, so that all round alike.
            Element::F16 => self.write_as(start, values, |x| f16::from_f32_const(x as f32)),
            Element::Bf16 => self.write_as(start, values, |x| bf16::from_f32(x as f32)),
            Element::Unsigned(1) => self.write_as(start, values, |x| u8::from(x != 0.0)),
            Element::Signed(_) | Element::Unsigned(_) => unreachable!("no result has that type"),
        }
    }
}
