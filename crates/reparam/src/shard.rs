//! Which elements of a call are drawn.

use reparam_cpu::{Layout, Run};

use crate::Error;

/// A call has this many elements.
const ELEMENTS: u64 = 1 << 48;

/// Some of the 2^48 elements that every call of a sampler defines.
///
/// ```
/// use reparam::random::Shard;
///
/// let last_row = Shard::block(&[1, 4], &[2, 0], &[3, 4])?;
/// assert_eq!(last_row, Shard::range(0, 4)?.shifted(8)?);
/// let rows = last_row.of_rows(5)?;
/// assert_eq!((rows.len(), rows.width(), rows.layout().first()), (20, 5, 8));
/// assert!(!rows.is_empty());
/// # Ok::<(), reparam::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard {
    len: usize,
    layout: Layout,
    width: usize,
}

impl Shard {
    /// `len` consecutive elements from `offset` on.
    pub fn range(offset: u64, len: usize) -> Result<Self, Error> {
        if offset.saturating_add(len as u64) > ELEMENTS {
            return Err(Error::Shard(format!(
                "offset {offset} and size {len} reach past index 2^48"
            )));
        }
        Ok(Self { len, layout: Layout::linear(offset as i64, 1), width: 1 })
    }

    /// The block of this `shape` at `offset` of an array of shape `within`, both in C order.
    pub fn block(shape: &[usize], offset: &[u64], within: &[u64]) -> Result<Self, Error> {
        let refuse = |why| {
            let block = format!("a block of size {shape:?} at offset {offset:?} within {within:?}");
            Err(Error::Shard(format!("{block} {why}")))
        };
        if offset.len() != shape.len() || within.len() != shape.len() {
            return refuse("needs the same number of axes in all three");
        }
        if (0..shape.len()).any(|k| offset[k].saturating_add(shape[k] as u64) > within[k]) {
            return refuse("does not fit");
        }
        if shape.contains(&0) {
            return Self::range(0, 0);
        }
        let mut strides = vec![0; shape.len()];
        let mut elements = 1u64;
        for (stride, &len) in strides.iter_mut().zip(within).rev() {
            (*stride, elements) = (elements, elements.saturating_mul(len));
        }
        if elements > ELEMENTS {
            return refuse("is in an array that reaches past index 2^48");
        }
        let first: u64 = offset.iter().zip(&strides).map(|(at, stride)| at * stride).sum();
        let axes = shape.iter().zip(&strides).map(|(&len, &stride)| (len, stride as i64));
        Ok(Self { len: shape.iter().product(), layout: Layout::new(first as i64, axes), width: 1 })
    }

    /// The same elements, each moved `by` further along the call.
    pub fn shifted(self, by: u64) -> Result<Self, Error> {
        if self.len == 0 || by == 0 {
            return Ok(self);
        }
        Self::range(by.saturating_add(self.layout.offset(self.len - 1) as u64), 1)?;
        let layout = Layout::new(self.layout.first() + by as i64, self.layout.axes(self.len));
        Self { layout, ..self }.of_rows(self.width)
    }

    /// Makes each element a row of `width` values, for the Dirichlet and multinomial laws.
    pub fn of_rows(self, width: usize) -> Result<Self, Error> {
        // Within a call, each row has up to `width + 64` indices of 63 bits.
        let last = if self.len == 0 { 0 } else { self.layout.offset(self.len - 1) };
        if (last as u128 + 1) * (width as u128 + 64) > i64::MAX as u128 {
            return Err(Error::Shard(format!("row {last} is too far for rows of {width} values")));
        }
        Ok(Self { width, ..self })
    }

    /// The number of values: that of the elements, times their width.
    pub fn len(&self) -> usize {
        self.len * self.width
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of values in each element.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The index within the call of each element.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The same rows, in evenly spaced pieces of at most so many values, or else of one row.
    pub(crate) fn pieces(&self, values: usize) -> impl Iterator<Item = Self> {
        let (rows, most, width) = (self.len, (values / self.width).max(1), self.width);
        let runs = (0..rows)
            .step_by(most)
            .flat_map(move |row| self.layout.runs(row, most.min(rows - row)));
        runs.map(move |Run { offset, step, len }| Self {
            len,
            layout: Layout::linear(offset, step),
            width,
        })
    }
}
