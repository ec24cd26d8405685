//! The stored gate: a linear model of whether a gap between two words lies in a name that only the
//! name finder would join. About one gap in a hundred does. `recipes/gate.py` learns it.

use std::ops::Range;

use crate::kernel::Padded;
use crate::text::keys::BASE;

/// How many words it reads: two before a gap and two after.
pub const GATE_WINDOW: usize = 4;
/// Its rows are for the hashes of words, their first characters, their last ones and their lengths.
pub const GATE_ROWS: usize = WORDS + 2 * CHARACTERS + LENGTHS;

const WORDS: usize = 1 << 14;
/// Later ids, which are rare, and longer words share the last row.
const CHARACTERS: usize = 4096;
const LENGTHS: usize = 8;

/// For each row, what it adds from each place in the window.
pub type GateWeights = [[i8; GATE_WINDOW]; GATE_ROWS];

/// The first four ids of a word, packed, with all their bits inverted.
#[inline]
pub fn first_ids(ids: &Padded<u16>, word: Range<usize>) -> u64 {
    /// By length, the bits that belong to a word.
    const OWN: [u64; 5] = [0, u64::MAX >> 48, u64::MAX >> 32, u64::MAX >> 16, u64::MAX];
    // Word lengths cannot be predicted, so four ids are always read and the excess is masked off:
    // 5% of `tag` on news.
    let four = ids.chunk::<4>(word.start).iter().rfold(0, |all, &id| all << 16 | u64::from(id));
    !four & OWN[word.len().min(4)]
}

#[inline]
pub fn gate_rows(ids: &Padded<u16>, word: Range<usize>) -> [usize; 4] {
    let hash = first_ids(ids, word.clone()).wrapping_mul(BASE);
    let character = |at: usize| usize::from(ids[at]).min(CHARACTERS - 1);
    [
        (hash >> (64 - WORDS.ilog2())) as usize,
        WORDS + character(word.start),
        WORDS + CHARACTERS + character(word.end - 1),
        WORDS + 2 * CHARACTERS + word.len().min(LENGTHS - 1),
    ]
}
