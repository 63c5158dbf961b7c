//! Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011), and how draws address it.
//!
//! | Counter word | Holds |
//! |---|---|
//! | 0 | the tag: attempt (20 bits), stream (8), block (4) |
//! | 1 | the element's index, low half |
//! | 2 | the call's spare bits |
//! | 3 | the element's index, high half |
//!
//! Words 0 and 2 are the ones that the first round multiplies. Neighbouring elements share them,
//! so a vector loop computes much of the first three rounds only once.

use crate::prelude::*;

const MULTIPLIERS: [u32; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const ROUNDS: usize = 10;

/// Where the attempt sits in the tag.
pub const ATTEMPT_SHIFT: u32 = 12;
/// The block number of [`Engine::word`].
pub const SHARED_BLOCK: u8 = 15;

/// The 96 bits that tell one call of a sampler from all others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key {
    /// Philox's key, first word in the low half.
    pub key: u64,
    /// The counter word that no index needs.
    pub spare: u32,
}

/// Counter word 0.
#[inline(always)]
pub fn tag(attempt: u32, stream: u8, block: u8) -> u64 {
    u64::from(attempt << ATTEMPT_SHIFT | u32::from(stream) << 4 | u32::from(block))
}

/// The keys of all rounds.
#[derive(Clone, Copy)]
pub struct Philox<L: Lanes>([[Bits<L>; 2]; ROUNDS]);

impl<L: Lanes> Philox<L> {
    /// Expands a key.
    #[inline(always)]
    pub fn new(key: Bits<L>) -> Self {
        let mut keys = [[key, key >> 32]; ROUNDS];
        for round in 1..ROUNDS {
            let [first, second] = keys[round - 1];
            keys[round] = [first + KEY_STEPS[0], second + KEY_STEPS[1]];
        }
        Self(keys)
    }

    /// Encrypts the low halves of four words, and joins the results in pairs, low half first.
    #[inline(always)]
    pub fn encrypt(&self, mut counter: [Bits<L>; 4]) -> [Bits<L>; 2] {
        // The high halves fill with rubbish, which `times` ignores.
        unroll!(ROUNDS, |round| {
            let keys = self.0[round % ROUNDS];
            let first = counter[0].times(MULTIPLIERS[0]);
            let second = counter[2].times(MULTIPLIERS[1]);
            counter = [
                (second >> 32) ^ (counter[1] ^ keys[0]),
                second,
                (first >> 32) ^ (counter[3] ^ keys[1]),
                first,
            ];
        });
        [
            (counter[0] & 0xFFFF_FFFF) | (counter[1] << 32),
            (counter[2] & 0xFFFF_FFFF) | (counter[3] << 32),
        ]
    }
}

/// The 128 bits of one element, from bit patterns.
#[inline(always)]
fn block<L: Lanes>(key: Real<L>, spare: Real<L>, tag: Real<L>, element: Real<L>) -> [Real<L>; 2] {
    let counter = [tag.bits(), element.bits(), spare.bits(), element.bits() >> 32];
    let [first, second] = Philox::new(key.bits()).encrypt(counter);
    [first.as_real(), second.as_real()]
}
stage!(pub Block = block(key, spare, tag, element) -> 2);

/// Elements `2k` and `2k + 1` get the two halves of block `k`.
#[inline(always)]
fn shared_block<L: Lanes>(key: Real<L>, spare: Real<L>, tag: Real<L>, element: Real<L>) -> Real<L> {
    let [even, odd] = block(key, spare, tag, (element.bits() >> 1).as_real());
    element.bits().bit(0).select(odd, even)
}
stage!(pub SharedBlock = shared_block(key, spare, tag, element) -> 1);
