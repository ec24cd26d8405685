//! Keys: a number for each folded string, so that strings are counted and looked up with no copy
//! and no comparison of characters.
//!
//! A key is a polynomial hash of 64 bits. The keys of a text's prefixes give that of any stretch in
//! two operations, whatever its length and however it was cut. Model files hold keys, and so depend on it.

use std::ops::Range;

use super::fold::for_matching;
use crate::error::Result;

/// The most characters that a key covers.
pub const LONGEST_KEY: usize = 127;

pub const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

static POWERS: [u64; LONGEST_KEY + 1] = {
    let (mut powers, mut exponent) = ([1_u64; LONGEST_KEY + 1], 1);
    while exponent <= LONGEST_KEY {
        powers[exponent] = powers[exponent - 1].wrapping_mul(BASE);
        exponent += 1;
    }
    powers
};

#[inline(always)]
fn extend(key: u64, code: u32) -> u64 {
    key.wrapping_mul(BASE).wrapping_add(u64::from(for_matching(code)) + 1)
}

pub fn key_of(word: &[u32]) -> u64 {
    word.iter().fold(0, |key, &code| extend(key, code))
}

/// The key of each prefix of a text.
#[derive(Default)]
pub struct Keys(Vec<u64>);

impl Keys {
    /// Make room for a text that may be too long for memory.
    #[inline]
    pub fn reserve(&mut self, len: usize) -> Result<()> {
        self.0.clear();
        Ok(self.0.try_reserve(len + 1)?)
    }

    #[inline]
    pub fn read(&mut self, text: &[u32]) {
        self.0.clear();
        self.0.push(0);
        let mut key = 0;
        self.0.extend(text.iter().map(|&code| {
            key = extend(key, code);
            key
        }));
    }

    /// Plainly: `key_of(&text[span])`. A span of over [`LONGEST_KEY`] gets a key of no meaning.
    #[inline(always)]
    pub fn of(&self, span: Range<usize>) -> u64 {
        let shift = POWERS[span.end.wrapping_sub(span.start).min(LONGEST_KEY)];
        self.0[span.end].wrapping_sub(self.0[span.start].wrapping_mul(shift))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::code_points;

    #[test]
    fn a_stretch_has_the_key_of_its_folded_characters() {
        let mut keys = Keys::default();
        keys.read(&code_points("新ＰＣ電腦\0"));
        assert_eq!(keys.of(1..5), key_of(&code_points("pc电脑")));
        assert_ne!(keys.of(3..6), keys.of(3..5));
    }
}
