//! Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011), and how draws address it.
//!
//! | Counter word | Holds |
//! |---|---|
//! | 0 | the tag: attempt (20 bits), variate (8), part (4) |
//! | 1 | the element's index, low half |
//! | 2 | the call's spare bits |
//! | 3 | the element's index, high half |
//!
//! Words 0 and 2 are the ones that the first round multiplies. Neighbouring elements share them,
//! so a vector loop computes much of the first three rounds only once.

use core::convert::identity;
use core::ops::BitXor;

use crate::prelude::*;

const MULTIPLIERS: [u32; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const ROUNDS: usize = 10;

/// Where the attempt sits in the tag.
pub const ATTEMPT_SHIFT: u32 = 12;
/// The part number of [`Engine::word`].
pub const SHARED_PART: u8 = 15;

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
pub fn tag(attempt: u32, variate: u8, part: u8) -> u64 {
    u64::from(attempt << ATTEMPT_SHIFT | u32::from(variate) << 4 | u32::from(part))
}

/// What a round works on: 32-bit words, one for each of several counters.
pub trait Round: Copy + BitXor<Output = Self> {
    /// The low and the high halves of the products with `factor`.
    fn products(self, factor: u32) -> [Self; 2];
}

/// The low half of each lane. The high half fills with rubbish, which `times` ignores.
impl<L: Lanes> Round for Bits<L> {
    #[inline(always)]
    fn products(self, factor: u32) -> [Self; 2] {
        let product = self.times(factor);
        [product, product >> 32]
    }
}

/// The keys of all rounds.
#[derive(Clone, Copy)]
pub struct Philox<W>([[W; 2]; ROUNDS]);

impl<W: Round> Philox<W> {
    /// Expands a key. `words` makes words of the low half of each lane.
    #[inline(always)]
    pub fn new<L: Lanes>(key: Bits<L>, words: impl Fn(Bits<L>) -> W) -> Self {
        let (mut first, mut second) = (key, key >> 32);
        let mut keys = [[words(first), words(second)]; ROUNDS];
        for round in 1..ROUNDS {
            (first, second) = (first + KEY_STEPS[0], second + KEY_STEPS[1]);
            keys[round] = [words(first), words(second)];
        }
        Self(keys)
    }

    /// Encrypts a counter.
    #[inline(always)]
    pub fn encrypt(&self, mut counter: [W; 4]) -> [W; 4] {
        unroll!(ROUNDS, |round| {
            let keys = self.0[round % ROUNDS];
            let first = counter[0].products(MULTIPLIERS[0]);
            let second = counter[2].products(MULTIPLIERS[1]);
            counter = [
                second[1] ^ (counter[1] ^ keys[0]),
                second[0],
                first[1] ^ (counter[3] ^ keys[1]),
                first[0],
            ];
        });
        counter
    }
}

/// The 128 bits of one element, from bit patterns. Words are joined in pairs, low half first.
#[inline(always)]
fn words<L: Lanes>(key: Real<L>, spare: Real<L>, tag: Real<L>, element: Real<L>) -> [Real<L>; 2] {
    let counter = [tag.bits(), element.bits(), spare.bits(), element.bits() >> 32];
    let [a, b, c, d] = Philox::new(key.bits(), identity).encrypt(counter);
    [((a & 0xFFFF_FFFF) | (b << 32)).as_real(), ((c & 0xFFFF_FFFF) | (d << 32)).as_real()]
}
stage!(pub Words = words(key, spare, tag, element) -> 2);

/// Elements `2k` and `2k + 1` get the two halves of the words of counter `k`.
#[inline(always)]
fn shared_word<L: Lanes>(key: Real<L>, spare: Real<L>, tag: Real<L>, element: Real<L>) -> Real<L> {
    let [even, odd] = words(key, spare, tag, (element.bits() >> 1).as_real());
    element.bits().bit(0).select(odd, even)
}
stage!(pub SharedWord = shared_word(key, spare, tag, element) -> 1);
