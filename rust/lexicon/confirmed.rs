//! Telling for certain, and quickly, that a lexicon holds a string.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::stored::Lexicon;

const SLOT_BITS: u32 = 15;

/// The strings of up to four characters that were lately found in one lexicon. A search of it waits
/// for memory a dozen times, and most texts ask for the same few thousand words.
pub struct Confirmed(Box<[AtomicU64]>);

impl Default for Confirmed {
    fn default() -> Self {
        Self((0..1 << SLOT_BITS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl Confirmed {
    /// Plainly: `lexicon.find(string).is_some()`, for a string that is not empty.
    #[inline]
    pub fn holds(&self, lexicon: &Lexicon, string: &[u16]) -> bool {
        if string.len() > 4 {
            return lexicon.find(string).is_some();
        }
        // Ids are counted from 1, so that no two strings have one key and none has 0.
        let key = string.iter().fold(0, |key, &id| (key << 16) + u64::from(id) + 1);
        let slot = &self.0[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize];
        slot.load(Relaxed) == key
            || lexicon.find(string).inspect(|_| slot.store(key, Relaxed)).is_some()
    }
}
