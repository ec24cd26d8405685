//! The words that a search of the lexicon has met, by where they start.

use std::ops::Range;

use super::index::{Index, Search};
use super::stored::Standing;
use crate::kernel::Bits;

/// For each position, a byte with bit `len` set if a word of so many characters starts there.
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
            lengths.resize(positions, 0);
        }
    }

    /// Add the words of two to `longest` characters from a search that began at position `first`.
    #[inline]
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
    #[inline]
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
    #[inline]
    pub fn for_each(&self, within: Range<usize>, mut visit: impl FnMut(Range<usize>, bool)) {
        for start in within.clone() {
            let lengths = Bits(self.listed[start].into());
            for len in lengths.take_while(|len| start + len <= within.end) {
                visit(start..start + len, self.attested[start] >> len & 1 != 0);
            }
        }
    }
}
