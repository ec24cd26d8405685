//! The words that a search of the lexicon has met, by where they start.

use std::ops::Range;

use super::index::{Index, Search};
use super::stored::Standing;
use crate::kernel::Bits;

/// For each position, a byte with bit `len` set if a word of so many characters starts there. Each
/// list goes on for eight more.
#[derive(Default)]
pub struct WordStarts {
    listed: Vec<u8>,
    attested: Vec<u8>,
    pub coarse: Vec<u8>,
}

impl WordStarts {
    /// Start on so many positions, with no words.
    #[inline]
    pub fn reset(&mut self, positions: usize) {
        for lengths in [&mut self.listed, &mut self.attested, &mut self.coarse] {
            lengths.clear();
            lengths.resize(positions + 8, 0);
        }
    }

    /// Add the words of two to `longest` characters from a search that began at position `first`.
    #[inline(always)]
    pub fn record(&mut self, index: &Index, search: &Search, longest: usize, first: usize) {
        let (listed, attested) = (&mut self.listed[first..], &mut self.attested[first..]);
        for len in 2..longest + 1 {
            let standings = index.standings(len);
            for hit in search.hits(len) {
                let standing = standings[hit.class()];
                listed[hit.start()] |= u8::from(standing >= Standing::Listed) << len;
                attested[hit.start()] |= u8::from(standing == Standing::Attested) << len;
            }
        }
    }

    /// The same for the words of coarse mode.
    #[inline(always)]
    pub fn record_coarse(&mut self, index: &Index, search: &Search, longest: usize, first: usize) {
        let coarse = &mut self.coarse[first..];
        for len in 2..longest + 1 {
            let classes = &index.coarse_classes[len - 1][..];
            for hit in search.hits(len) {
                coarse[hit.start()] |= u8::from(classes[hit.class()]) << len;
            }
        }
    }

    /// Call `visit` with each word that lies `within` these positions, and whether it is attested, in
    /// order of start, then of end.
    #[inline(always)]
    pub fn for_each(&self, within: Range<usize>, mut visit: impl FnMut(Range<usize>, bool)) {
        for first in within.clone().step_by(8) {
            // Eight positions at a time, without the lengths that go past the end.
            let fitting = FITTING[(within.end - first).min(FITTING.len() - 1)];
            let eight = self.listed[first..first + 8].try_into().expect("there are eight");
            for bit in Bits(u64::from_le_bytes(eight) & fitting) {
                let (start, len) = (first + bit / 8, bit % 8);
                visit(start..start + len, self.attested[start] >> len & 1 != 0);
            }
        }
    }
}

/// By how many positions are left, the bits of eight positions' words that end within those.
static FITTING: [u64; 16] = {
    let (mut masks, mut item) = ([0; 16], 0);
    while item < 16 * 64 {
        let (left, bit) = (item / 64, item % 64);
        masks[left] |= ((bit / 8 + bit % 8 <= left) as u64) << bit;
        item += 1;
    }
    masks
};
