//! Random words for a block.

use reparam_kernels::lanes::{Bits, Lanes};
use reparam_kernels::philox::{self, Key, Philox};
use reparam_kernels::plan::Engine;

use super::{BLOCK, Block, Column, Elements};
use crate::instruction_set::dispatch;
use crate::vector::{MAX_WIDTH, Vector};
use crate::{Draws, Run};

impl<'a> Block<'a> {
    /// Makes this the block at `start` of the given draws.
    pub(super) fn address(&mut self, draws: Draws<'_>, start: usize) {
        self.key = draws.key;
        self.elements = match draws.elements.runs(start, self.len).next() {
            // The quick way takes the indices' high half to be the same throughout.
            Some(Run { offset, step: 1, len })
                if len == self.len && offset >> 32 == (offset + len as i64 - 1) >> 32 =>
            {
                Elements::From(offset as u64)
            }
            _ => Elements::Listed(self.filled(|block, list| {
                let indices = draws.elements.runs(start, block.len).flat_map(Run::offsets);
                let mut entries = list.iter_mut();
                indices.for_each(|index| {
                    if let Some(entry) = entries.next() {
                        *entry = f64::from_bits(index as u64);
                    }
                });
            })),
        };
    }

    fn counter(&self, tag: u64, list: usize) -> [Column<'a>; 4] {
        let bits = |word| Column::Value(f64::from_bits(word));
        [bits(self.key.key), bits(self.key.spare.into()), bits(tag), Column::Buffer(list)]
    }

    /// Two buffers with the words of `count` counters.
    fn blocks(&mut self, tag: u64, elements: Elements, count: usize) -> [usize; 2] {
        let [(a, mut low), (b, mut high)] = [(); 2].map(|()| self.scratch.take());
        let (key, words) = (self.key, [&mut **low, &mut **high]);
        match elements {
            Elements::From(first) => {
                dispatch!(self.set, L => encrypt::<L>(key, tag, first, count, words))
            }
            Elements::Listed(list) => {
                let indices = self.scratch.get(list);
                dispatch!(self.set, L => encrypt_listed::<L>(key, tag, indices, count, words));
            }
            Elements::Unused => panic!("a sampler was run without a key"),
        }
        self.scratch.put(a, low);
        self.scratch.put(b, high);
        [a, b]
    }

    pub(super) fn own_words(&mut self, stream: u8, block: u8) -> [Column<'a>; 2] {
        let tag = philox::tag(self.attempt, stream, block);
        self.blocks(tag, self.elements, self.len).map(Column::Buffer)
    }

    pub(super) fn shared_word(&mut self, stream: u8) -> Column<'a> {
        let tag = philox::tag(self.attempt, stream, philox::SHARED_BLOCK);
        let first = match self.elements {
            Elements::Listed(list) => {
                return self.map(philox::SharedBlock, self.counter(tag, list))[0];
            }
            Elements::From(first) => first,
            Elements::Unused => panic!("a sampler was run without a key"),
        };
        let skip = first as usize % 2;
        let [even, odd] =
            self.blocks(tag, Elements::From(first / 2), (skip + self.len).div_ceil(2));
        Column::Buffer(self.filled(|block, words| {
            let (even, odd) = (block.scratch.get(even), block.scratch.get(odd));
            let (a, b) = if skip == 0 { (&even[..], &odd[..]) } else { (&odd[..], &even[1..]) };
            let (pairs, last) = words.as_chunks_mut();
            last.fill(a[pairs.len()]);
            Self::vectorised(
                block.set,
                #[inline(always)]
                || {
                    for ((pair, &a), &b) in pairs.iter_mut().zip(a).zip(b) {
                        *pair = [a, b];
                    }
                },
            );
        }))
    }
}

fn encrypt<L: Vector + Lanes>(
    key: Key,
    tag: u64,
    first: u64,
    count: usize,
    [low, high]: [&mut [f64; BLOCK]; 2],
) {
    let indices: [f64; MAX_WIDTH] = std::array::from_fn(|lane| f64::from_bits(first + lane as u64));
    L::enabled(
        #[inline(always)]
        move || {
            let philox = Philox::<L>::new(Bits::splat(key.key));
            let (tag, spare) = (Bits::splat(tag), Bits::splat(key.spare.into()));
            let (mut index, upper) =
                (Bits(L::to_bits(L::load(&indices))), Bits::splat(first >> 32));
            let vectors = low.chunks_exact_mut(L::WIDTH).zip(high.chunks_exact_mut(L::WIDTH));
            for (low, high) in vectors.take(count.div_ceil(L::WIDTH)) {
                let words = philox.encrypt([tag, index, spare, upper]);
                L::store(words[0].as_real().0, low);
                L::store(words[1].as_real().0, high);
                index = index + L::WIDTH as u64;
            }
        },
    );
}

fn encrypt_listed<L: Vector + Lanes>(
    key: Key,
    tag: u64,
    indices: &[f64; BLOCK],
    count: usize,
    [low, high]: [&mut [f64; BLOCK]; 2],
) {
    L::enabled(
        #[inline(always)]
        move || {
            let philox = Philox::<L>::new(Bits::splat(key.key));
            let (tag, spare) = (Bits::splat(tag), Bits::splat(key.spare.into()));
            for start in (0..count.min(BLOCK)).step_by(L::WIDTH) {
                let index = Bits(L::to_bits(L::load(&indices[start..])));
                let words = philox.encrypt([tag, index, spare, index >> 32]);
                L::store(words[0].as_real().0, &mut low[start..]);
                L::store(words[1].as_real().0, &mut high[start..]);
            }
        },
    );
}
