//! Telling for certain, and quickly, that a lexicon holds a string.

use std::array::from_fn;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::stored::{LONGEST, Lexicon};
use crate::kernel::prefetch;

const SLOT_BITS: u32 = 15;
/// The most ids that a key holds.
const KEY_LEN: usize = 4;

/// A search of the whole lexicon would wait for memory a dozen times.
pub struct Confirmed {
    /// The keys of the strings that were lately found. Most texts ask for the same few thousand,
    /// so it takes 10% off search mode and 20% off `cut_all`.
    recent: Box<[AtomicU64]>,
    /// By length, from 1: where the strings that start with each id begin, and where the last end.
    /// It takes a quarter off `cut_all`.
    directories: [Vec<u32>; LONGEST],
}

/// Ids are counted from 1, so that no two strings have one key and none has 0.
#[inline]
fn key(string: &[u16]) -> u64 {
    string.iter().fold(0, |key, &id| (key << 16).wrapping_add(u64::from(id) + 1))
}

impl Confirmed {
    /// The lexicon's characters have fewer than `ids` ids.
    pub fn new(lexicon: &Lexicon, ids: usize) -> Self {
        let directory = |index: usize| {
            let mut starts = vec![0; ids + 1];
            let firsts = lexicon.by_length[index].ids.iter().step_by(index + 1);
            firsts.for_each(|&first| starts[usize::from(first) + 1] += 1);
            (1..starts.len()).for_each(|id| starts[id] += starts[id - 1]);
            starts
        };
        let recent = (0..1 << SLOT_BITS).map(|_| AtomicU64::new(0)).collect();
        Self { recent, directories: from_fn(directory) }
    }

    #[inline]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.recent[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize]
    }

    /// Start to load what [`Self::holds`] reads first: 5% of `cut_all`.
    #[inline]
    pub fn prefetch(&self, string: &[u16]) {
        prefetch(self.slot(key(string)));
    }

    /// Plainly: `lexicon.find(string).is_some()`, for a string of 1 to [`LONGEST`] characters.
    #[inline]
    pub fn holds(&self, lexicon: &Lexicon, string: &[u16]) -> bool {
        let (key, has_key) = (key(string), string.len() <= KEY_LEN);
        if has_key && self.slot(key).load(Relaxed) == key {
            return true;
        }
        let starts = &self.directories[string.len() - 1][usize::from(string[0])..];
        let alike = starts[0] as usize..starts[1] as usize;
        let is_held = lexicon.by_length[string.len() - 1].position(string, alike).is_some();
        if is_held && has_key {
            self.slot(key).store(key, Relaxed);
        }
        is_held
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::lexicon::LexiconSource;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn just_the_strings_of_the_lexicon_are_confirmed_however_often_asked(
            strings in btree_set(vec(0..3_u16, 1..=LONGEST), 0..200),
            asked in vec(vec(0..4_u16, 1..=LONGEST), 300),
        ) {
            let source = LexiconSource { name: "".into(), words: true, values: 1, shortest: 1, longest: LONGEST, tags: vec![] };
            let entries = strings.iter().map(|string| (&string[..], &[1][..]));
            let lexicon = Lexicon::new(vec![source], entries.collect()).unwrap();
            let confirmed = Confirmed::new(&lexicon, 4);
            for string in asked.iter().chain(&strings).chain(&asked) {
                prop_assert_eq!(confirmed.holds(&lexicon, string), strings.contains(string));
            }
        }
    }
}
