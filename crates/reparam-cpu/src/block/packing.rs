//! Packs some of a block's elements into full vectors: those of one region, or the unfinished.

use reparam_kernels::arithmetic::ROUNDER;
use reparam_kernels::plan::MOST_ATTEMPTS;

use super::pass::Source;
use super::{BLOCK, Block, Column, Elements};
use crate::instruction_set::dispatch;
use crate::vector::{MAX_WIDTH, Vector};

/// The most regions that a switch has.
const MOST_REGIONS: usize = 64;

type Part<'f, 'a, const N: usize, const M: usize> =
    &'f dyn Fn(&mut Block<'a>, [Column<'a>; N]) -> [Column<'a>; M];
type Method<'f, 'a, const N: usize, const M: usize> =
    &'f dyn Fn(&mut Block<'a>, usize, [Column<'a>; N]) -> [Column<'a>; M];

impl<'a> Block<'a> {
    /// Runs `method` once for each region that occurs, on that region's elements.
    pub(super) fn by_region<const N: usize, const M: usize>(
        &mut self,
        region: Column<'a>,
        inputs: [Column<'a>; N],
        method: Method<'_, 'a, N, M>,
    ) -> [Column<'a>; M] {
        let first = self.source(region).get(0);
        if !matches!(self.source(region), Source::Values(all) if all.iter().any(|&r| r != first)) {
            return method(self, number(first), inputs);
        }
        let mut order = [0; BLOCK + MOST_REGIONS * MAX_WIDTH];
        let Source::Values(regions) = self.source(region) else { unreachable!() };
        let spans = sort(regions, &mut order);
        let outputs = [(); M].map(|()| self.filled(|_, _| {}));
        for (region, (start, count)) in spans.into_iter().enumerate() {
            if count > 0 {
                let part = |block: &mut Self, inputs| method(block, region, inputs);
                self.on_part(&mut order[start.into()..], count.into(), inputs, outputs, &part);
            }
        }
        outputs.map(Column::Buffer)
    }

    /// Makes attempts, each on the elements whose first output is still NaN.
    pub(super) fn until_accepted<const N: usize, const M: usize>(
        &mut self,
        parameters: [Column<'a>; N],
        quick: Part<'_, 'a, N, M>,
        exact: Part<'_, 'a, N, M>,
    ) -> [Column<'a>; M] {
        let outputs = self.first_pass(parameters, quick);
        let mut pending = [0; BLOCK + 4];
        let mut count = self.find_nans(outputs[0], &mut pending);
        for (turn, part) in (1..2 * MOST_ATTEMPTS).zip([exact, quick].into_iter().cycle()) {
            if count == 0 {
                break;
            }
            self.attempt = turn / 2;
            self.on_part(&mut pending, count, parameters, outputs, part);
            let (draws, tried) = (self.scratch.get(outputs[0]), std::mem::take(&mut count));
            for k in 0..tried {
                pending[count] = pending[k];
                count += usize::from(draws[usize::from(pending[k]) % BLOCK].is_nan());
            }
        }
        self.attempt = 0;
        outputs.map(Column::Buffer)
    }

    /// Takes steps, each on the elements whose first output is still positive.
    pub(super) fn until_finished<const N: usize, const M: usize>(
        &mut self,
        mut inputs: [Column<'a>; N],
        step: Part<'_, 'a, N, M>,
    ) -> [Column<'a>; M] {
        let outputs = self.first_pass(inputs, step);
        inputs[..M].copy_from_slice(&outputs.map(Column::Buffer));
        let mut pending: [u16; BLOCK] = std::array::from_fn(|k| k as u16);
        let mut count = self.len;
        loop {
            let (go_on, tried) = (self.scratch.get(outputs[0]), std::mem::take(&mut count));
            for k in 0..tried {
                pending[count] = pending[k];
                count += usize::from(go_on[usize::from(pending[k]) % BLOCK] > 0.0);
            }
            if count == 0 {
                return outputs.map(Column::Buffer);
            }
            self.on_part(&mut pending, count, inputs, outputs, step);
        }
    }

    /// Runs `part` on all elements, and returns its results in buffers that may be overwritten.
    fn first_pass<const N: usize, const M: usize>(
        &mut self,
        inputs: [Column<'a>; N],
        part: Part<'_, 'a, N, M>,
    ) -> [usize; M] {
        let used = self.scratch.used();
        part(self, inputs).map(|column| match column {
            Column::Buffer(index) if index >= used => index,
            column => self.filled(|block, values| {
                let source = block.source(column);
                values.iter_mut().enumerate().for_each(|(k, value)| *value = source.get(k));
            }),
        })
    }

    /// Runs `part` on the first `count` positions, and writes its results there in the outputs.
    fn on_part<const N: usize, const M: usize>(
        &mut self,
        positions: &mut [u16],
        count: usize,
        inputs: [Column<'a>; N],
        outputs: [usize; M],
        part: Part<'_, 'a, N, M>,
    ) {
        // Repeating the last position fills the last vector with lanes that belong in it.
        let padded = count.next_multiple_of(dispatch!(self.set, L => L::WIDTH));
        let last = positions[count - 1];
        positions[count..padded].fill(last);
        let outer = (self.len, self.elements, self.scratch.used());
        let inputs = inputs.map(|column| self.gather(column, &positions[..padded]));
        self.elements = self.gather_elements(&positions[..padded]);
        self.len = padded;
        let results = part(self, inputs);
        for (result, output) in results.into_iter().zip(outputs) {
            self.scatter(result, &positions[..count], output);
        }
        (self.len, self.elements) = (outer.0, outer.1);
        self.scratch.release_to(outer.2);
    }

    fn gather(&mut self, column: Column<'a>, positions: &[u16]) -> Column<'a> {
        if let Column::Value(_) = column {
            return column;
        }
        let (index, mut buffer) = self.scratch.take();
        if let Source::Values(values) = self.source(column) {
            let (groups, rest) = positions.as_chunks::<4>();
            let (packed, _) = buffer.as_chunks_mut::<4>();
            for (packed, group) in packed.iter_mut().zip(groups) {
                *packed = group.map(|position| values[usize::from(position)]);
            }
            for (packed, &position) in buffer[4 * groups.len()..].iter_mut().zip(rest) {
                *packed = values[usize::from(position)];
            }
        }
        self.scratch.put(index, buffer);
        Column::Buffer(index)
    }

    fn gather_elements(&mut self, positions: &[u16]) -> Elements {
        match self.elements {
            Elements::Unused => Elements::Unused,
            Elements::Listed(list) => match self.gather(Column::Buffer(list), positions) {
                Column::Buffer(packed) => Elements::Listed(packed),
                _ => Elements::Listed(list),
            },
            Elements::From(first) => {
                let (index, mut buffer) = self.scratch.take();
                for (packed, &position) in buffer.iter_mut().zip(positions) {
                    *packed = f64::from_bits(first + u64::from(position));
                }
                self.scratch.put(index, buffer);
                Elements::Listed(index)
            }
        }
    }

    fn scatter(&mut self, column: Column<'a>, positions: &[u16], output: usize) {
        let mut buffer = self.scratch.reopen(output);
        match self.source(column) {
            Source::Value(value) => {
                positions
                    .iter()
                    .for_each(|&position| buffer[usize::from(position) % BLOCK] = value);
            }
            Source::Values(values) => {
                for (&value, &position) in values.iter().zip(positions) {
                    buffer[usize::from(position) % BLOCK] = value;
                }
            }
        }
        self.scratch.put(output, buffer);
    }

    /// Lists the positions of NaN in a buffer, and returns their number.
    fn find_nans(&self, buffer: usize, positions: &mut [u16; BLOCK + 4]) -> usize {
        let (values, len) = (&**self.scratch.get(buffer), self.len);
        dispatch!(self.set, L => L::enabled(#[inline(always)] || nans::<L>(values, len, positions)))
    }
}

#[inline(always)]
fn number(region: f64) -> usize {
    (region + ROUNDER).to_bits() as usize % MOST_REGIONS
}

/// A counting sort. Lists each region's positions in `order`, with room to pad them, and returns
/// where they start and how many they are.
fn sort(regions: &[f64], order: &mut [u16]) -> [(u16, u16); MOST_REGIONS] {
    let (mut counts, mut places) = ([0u32; MOST_REGIONS], [0u32; BLOCK]);
    for (place, &region) in places.iter_mut().zip(regions) {
        let region = number(region);
        *place = counts[region] << 8 | region as u32;
        counts[region] += 1;
    }
    let mut end = 0;
    let spans = counts.map(|count| {
        let start = end;
        end += count.next_multiple_of(MAX_WIDTH as u32);
        (start as u16, count as u16)
    });
    for place in &mut places[..regions.len()] {
        *place = u32::from(spans[*place as usize % MOST_REGIONS].0) + (*place >> 8);
    }
    let (groups, rest) = places[..regions.len()].as_chunks::<8>();
    let mut position = 0;
    let mut list = |places: &[u32]| {
        for &place in places {
            order[place as usize] = position;
            position += 1;
        }
    };
    groups.iter().for_each(|&group| list(&group));
    list(rest);
    spans
}

#[inline(always)]
fn nans<L: Vector>(values: &[f64; BLOCK], len: usize, positions: &mut [u16; BLOCK + 4]) -> usize {
    let mut count = 0;
    for (group, values) in values.as_chunks::<64>().0[..len.div_ceil(64)].iter().enumerate() {
        let mut numbers = 0u64;
        for vector in 0..64 / L::WIDTH {
            let x = L::load(&values[vector * L::WIDTH..]);
            numbers |= u64::from(L::bitmask(L::eq(x, x))) << (vector * L::WIDTH);
        }
        let mut found = !numbers & (u64::MAX >> (64 * (group + 1)).saturating_sub(len));
        // Four at a time, found or not, which spares most of the mispredicted loop exits.
        let end = count + found.count_ones() as usize;
        loop {
            for _ in 0..4 {
                positions[count] = (64 * group) as u16 + found.trailing_zeros() as u16;
                (count, found) = (count + 1, found & found.wrapping_sub(1));
            }
            if found == 0 {
                break;
            }
        }
        count = end;
    }
    count
}
