//! Where the elements of a strided array are, taken in C order.

use std::ops::Range;

/// Maps an element's position in C order to an offset: in memory, in a file, or within a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    first: i64,
    /// The length and stride of every axis but the outermost, innermost first.
    inner: Vec<(usize, i64)>,
    outer_stride: i64,
}

/// Evenly spaced offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The first.
    pub offset: i64,
    /// From each to the next.
    pub step: i64,
    /// How many.
    pub len: usize,
}

impl Run {
    /// Each offset in turn.
    pub fn offsets(self) -> impl Iterator<Item = i64> {
        (0..self.len as i64).map(move |k| self.offset + k * self.step)
    }

    /// The least range that holds some runs, none of which falls or is below 0.
    pub(crate) fn span(runs: impl Iterator<Item = Self>) -> Range<usize> {
        let ends = runs.map(|run| (run.offset, run.offset + run.step * (run.len as i64 - 1) + 1));
        let (least, end) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        least as usize..end as usize
    }
}

impl Layout {
    /// Offsets `first`, `first + step`, and so on.
    #[inline]
    pub const fn linear(first: i64, step: i64) -> Self {
        Self { first, inner: Vec::new(), outer_stride: step }
    }

    /// An array with these axes, given as length and stride, outermost first.
    pub fn new(first: i64, axes: impl DoubleEndedIterator<Item = (usize, i64)>) -> Self {
        let (mut inner, mut outer) = (Vec::new(), None::<(usize, i64)>);
        for (len, stride) in axes.rev().filter(|&(len, _)| len > 1) {
            match &mut outer {
                // The other axes of an empty array may be too long to multiply.
                Some((merged, step))
                    if step.checked_mul(*merged as i64) == Some(stride)
                        && merged.checked_mul(len).is_some() =>
                {
                    *merged *= len;
                }
                _ => inner.extend(outer.replace((len, stride))),
            }
        }
        Self { first, inner, outer_stride: outer.map_or(0, |(_, stride)| stride) }
    }

    /// The shape that arrays of these shapes broadcast to. Where they disagree it follows the first,
    /// and [`broadcast`](Self::broadcast) refuses the others.
    pub fn common_shape<'a>(shapes: impl IntoIterator<Item = &'a [usize]>) -> Vec<usize> {
        let mut common = Vec::new();
        for shape in shapes {
            common.resize(common.len().max(shape.len()), 1);
            for (common, &len) in common.iter_mut().zip(shape.iter().rev()) {
                if *common == 1 {
                    *common = len;
                }
            }
        }
        common.reverse();
        common
    }

    /// An array of shape `own` seen in the shape `wanted`, if NumPy's broadcasting allows it.
    pub fn broadcast(own: &[usize], strides: &[i64], wanted: &[usize]) -> Option<Self> {
        let added = wanted.len().checked_sub(own.len()).filter(|_| strides.len() >= own.len())?;
        let fits = own.iter().zip(&wanted[added..]).all(|(&own, &len)| own == len || own == 1);
        let stride = |axis: usize| match axis.checked_sub(added) {
            Some(axis) if own[axis] != 1 => strides[axis],
            _ => 0,
        };
        fits.then(|| {
            Self::new(0, wanted.iter().enumerate().map(|(axis, &len)| (len, stride(axis))))
        })
    }

    /// [`broadcast`](Self::broadcast) for an array in C order, with offsets in elements.
    pub fn in_c_order(own: &[usize], wanted: &[usize]) -> Option<Self> {
        // The other axes of an empty array may be too long to multiply.
        let size =
            |axes: &[usize]| axes.iter().fold(1, |size: i64, &len| size.wrapping_mul(len as i64));
        let strides: Vec<_> = (0..own.len()).map(|axis| size(&own[axis + 1..])).collect();
        Self::broadcast(own, &strides, wanted)
    }

    /// The offset of the first element.
    pub fn first(&self) -> i64 {
        self.first
    }

    /// The length and stride of every axis but the outermost, innermost first.
    pub fn inner_axes(&self) -> &[(usize, i64)] {
        &self.inner
    }

    /// The stride of the outermost axis.
    pub fn outer_stride(&self) -> i64 {
        self.outer_stride
    }

    /// The distance from each element to the next, if that is always the same.
    #[inline]
    pub fn step(&self) -> Option<i64> {
        self.inner.is_empty().then_some(self.outer_stride)
    }

    /// The length and stride of each axis of `len` elements, outermost first.
    pub fn axes(&self, len: usize) -> impl DoubleEndedIterator<Item = (usize, i64)> {
        let outer = len / self.inner.iter().map(|&(len, _)| len).product::<usize>();
        [(outer, self.outer_stride)].into_iter().chain(self.inner.iter().rev().copied())
    }

    /// The offset of the element at `position`.
    pub fn offset(&self, mut position: usize) -> i64 {
        let mut offset = self.first;
        for &(len, stride) in &self.inner {
            offset += (position % len) as i64 * stride;
            position /= len;
        }
        offset + position as i64 * self.outer_stride
    }

    /// The offsets of `len` elements from position `start` on.
    pub fn runs(&self, mut start: usize, len: usize) -> impl Iterator<Item = Run> {
        let (row, step) = self.inner.first().copied().unwrap_or((usize::MAX, self.outer_stride));
        let end = start + len;
        std::iter::from_fn(move || {
            let len = (row - start % row).min(end - start);
            let run = (len > 0).then(|| Run { offset: self.offset(start), step, len });
            start += len;
            run
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offsets(layout: &Layout, start: usize, len: usize) -> Vec<i64> {
        layout.runs(start, len).flat_map(Run::offsets).collect()
    }

    #[test]
    fn contiguous_axes_merge() {
        assert_eq!(
            Layout::new(3, [(2, 12), (1, 99), (3, 4), (4, 1)].into_iter()),
            Layout::linear(3, 1)
        );
    }

    #[test]
    fn runs_follow_c_order_from_any_start() {
        let layout = Layout::new(100, [(2, -50), (2, 1), (3, 10)].into_iter());
        assert_eq!(offsets(&layout, 2, 6), [120, 101, 111, 121, 50, 60]);
    }

    #[test]
    fn the_common_shape_follows_the_first_length_that_is_not_1() {
        assert_eq!(Layout::common_shape([&[1, 3][..], &[], &[5, 0, 4]]), [5, 0, 3]);
    }

    #[test]
    fn an_empty_array_may_have_vast_axes() {
        let layout = Layout::broadcast(&[], &[], &[0, 1 << 32, 1 << 32]).unwrap();
        assert_eq!(offsets(&layout, 0, 0), []);
    }

    #[test]
    fn broadcasting_repeats_short_and_missing_axes() {
        let column = Layout::broadcast(&[2, 1], &[8, 8], &[2, 2, 2]).unwrap();
        assert_eq!(offsets(&column, 0, 8), [0, 0, 8, 8, 0, 0, 8, 8]);
        assert_eq!(Layout::broadcast(&[3], &[8], &[3, 2]), None);
        assert_eq!(Layout::broadcast(&[1, 3], &[8, 8], &[3]), None);
    }
}
