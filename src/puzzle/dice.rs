//! Random numbers that are the same in every release.
//!
//! `rand`'s ranges and shuffles may change between its versions, so only ChaCha8's raw output is used.

use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};

#[derive(Debug)]
pub(crate) struct Dice(ChaCha8Rng);

/// The bytes from which the same dice can be made again.
pub(crate) type Seed = [u8; 32];

impl Dice {
    pub fn new(seed: Seed) -> Self {
        Self(ChaCha8Rng::from_seed(seed))
    }

    /// Seeds from four FNV-1a hashes of the word, each with its own first byte.
    pub fn from_word(word: &str) -> Self {
        let mut seed = Seed::default();
        for (lane, chunk) in (0..).zip(seed.chunks_exact_mut(8)) {
            let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            let hash = [lane].into_iter().chain(word.bytes()).fold(0xcbf2_9ce4_8422_2325, mix);
            chunk.copy_from_slice(&hash.to_le_bytes());
        }
        Self::new(seed)
    }

    /// Draws a seed for dice that will be rolled elsewhere.
    pub fn seed(&mut self) -> Seed {
        let mut seed = Seed::default();
        self.0.fill_bytes(&mut seed);
        seed
    }

    pub fn toss(&mut self) -> bool {
        self.0.next_u32() & 1 == 1
    }

    /// Draws a number uniformly from `0..bound`, or 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        let last = bound.saturating_sub(1) as u32;
        let mask = u32::MAX.checked_shr(last.leading_zeros()).unwrap_or(0);
        loop {
            let roll = self.0.next_u32() & mask;
            if roll <= last {
                return roll as usize;
            }
        }
    }

    /// Draws a number of `count` random bits.
    pub fn bits(&mut self, count: u32) -> u128 {
        let all = u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64());
        all.checked_shr(128 - count).unwrap_or(0)
    }

    /// Draws an index, with a chance in proportion to its weight.
    pub fn weighted(&mut self, weights: &[u128]) -> usize {
        let last = weights.iter().sum::<u128>().saturating_sub(1);
        let mut roll = loop {
            let roll = self.bits(128 - last.leading_zeros());
            if roll <= last {
                break roll;
            }
        };
        let hit = |&weight: &u128| roll.checked_sub(weight).map(|rest| roll = rest).is_none();
        weights.iter().position(hit).unwrap_or(0)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for end in (1..items.len()).rev() {
            items.swap(end, self.below(end + 1));
        }
    }
}
