//! Words as Python strings.
//!
//! Making and later freeing a string takes about 35 ns, and most words have been seen before. So
//! short words, and their `(word, tag)` pairs, are kept in a cache. Both are immutable, so sharing
//! them shows only in speed.

use std::collections::TryReserveError;
use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::strings::{from_code_points, substring};
use super::tuples::leaf_tuple;
use crate::kernel::prefetch;
use crate::segment::Spans;

/// Words are looked up this many at a time, so that their cache misses overlap.
const GROUP: usize = 128;
/// One in so many of the words that the cache lacks takes the place of another. Freeing that one
/// waits for memory, and a common word soon comes again.
const ADMITTED: u32 = 8;
/// The longest word that is cached.
const KEY_CHARACTERS: usize = 8;

/// A text and its tokens.
pub struct Cut<'a, 'py> {
    pub py: Python<'py>,
    /// The text as a string, if there is one.
    pub text: Option<&'a Bound<'py, PyString>>,
    pub codes: &'a [u32],
    pub tokens: &'a Spans,
}

impl<'py> Cut<'_, 'py> {
    /// A new string.
    #[inline]
    pub fn word(&self, index: usize) -> PyResult<Bound<'py, PyAny>> {
        match self.text {
            Some(text) => substring(text, self.tokens.get(index)),
            None => Ok(from_code_points(self.py, &self.codes[self.tokens.get(index)])?.into_any()),
        }
    }
}

/// A word's [`Lanes`], with zeros for the characters that it lacks; all zeros for a word that is not
/// cached. `tag` is the address of a pair's tag, which the pair keeps alive.
#[derive(Clone, Copy, Default)]
struct Key {
    word: [u64; 2],
    tag: usize,
}

/// A text with each character in 16 bits, counted from 1 so that NUL differs from none.
#[derive(Default)]
struct Lanes {
    /// It only grows, and goes on for a whole key past the text.
    bytes: Vec<[u8; 2]>,
    /// Whether some character does not fit.
    has_wide: bool,
}

impl Lanes {
    const WIDE: u32 = 0xFFFF;

    #[inline]
    fn fill(&mut self, codes: &[u32]) -> Result<(), TryReserveError> {
        if self.bytes.len() < codes.len() + KEY_CHARACTERS {
            self.bytes.try_reserve(codes.len() + KEY_CHARACTERS - self.bytes.len())?;
            self.bytes.resize(codes.len() + KEY_CHARACTERS, [0; 2]);
        }
        let mut bits = 0;
        for (lane, &code) in self.bytes.iter_mut().zip(codes) {
            *lane = ((code + 1) as u16).to_le_bytes();
            bits |= code + 1;
        }
        self.has_wide = bits > Self::WIDE;
        Ok(())
    }

    #[inline(always)]
    fn key(&self, codes: &[u32], span: Range<usize>, tag: usize) -> Key {
        static MASKS: [u128; KEY_CHARACTERS + 2] = {
            let (mut masks, mut len) = ([0; KEY_CHARACTERS + 2], 1);
            while len <= KEY_CHARACTERS {
                masks[len] = u128::MAX >> (128 - 16 * len);
                len += 1;
            }
            masks
        };
        // Word lengths cannot be predicted, so eight characters are read and the excess masked off.
        let eight = self.bytes[span.start..span.start + KEY_CHARACTERS]
            .as_flattened()
            .try_into()
            .expect("there are eight");
        let mut word = u128::from_le_bytes(eight)
            & MASKS[span.end.wrapping_sub(span.start).min(KEY_CHARACTERS + 1)];
        if self.has_wide && codes[span].iter().any(|&code| code >= Self::WIDE) {
            word = 0;
        }
        Key { word: [word as u64, (word >> 64) as u64], tag }
    }
}

impl Key {
    /// Plainly `==`, but with one branch for three words.
    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        (self.word[0] ^ other.word[0])
            | (self.word[1] ^ other.word[1])
            | (self.tag ^ other.tag) as u64
            == 0
    }

    #[inline(always)]
    fn hash(&self) -> usize {
        let mixed =
            (self.word[0] ^ self.word[1].rotate_left(23)).wrapping_add((self.tag as u64) << 24);
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Slot {
    key: Key,
    item: Option<Py<PyAny>>,
}

pub struct WordCache {
    /// A power of two of them.
    slots: Vec<Slot>,
    lanes: Lanes,
    misses: u32,
    /// The keys of a group of words, and their hashes.
    group: [(Key, usize); GROUP],
}

impl WordCache {
    /// It has `2^bits` slots.
    pub fn new(bits: u32) -> Self {
        let slots = (0..1 << bits).map(|_| Slot::default()).collect();
        Self { slots, lanes: Lanes::default(), misses: 0, group: [Default::default(); _] }
    }

    /// Get ready for the words of a text.
    #[inline]
    pub fn start(&mut self, codes: &[u32]) -> Result<(), TryReserveError> {
        self.lanes.fill(codes)
    }

    /// Give back the memory that a long text has taken.
    pub fn shrink(&mut self) {
        self.lanes = Lanes::default();
    }

    /// Append some of the cut's words or, with `PAIRS`, each word with its tag.
    #[inline]
    pub fn push<const PAIRS: bool>(
        &mut self,
        cut: &Cut,
        which: Range<usize>,
        tag_names: &[Py<PyString>],
        items: &mut Vec<Py<PyAny>>,
    ) -> PyResult<()> {
        let (py, Self { slots, lanes, group, misses }) = (cut.py, self);
        let (last_slot, Spans { starts, ends, tags }) = (slots.len() - 1, cut.tokens);
        let tag = |index: usize| PAIRS.then(|| &tag_names[usize::from(tags[index])]);
        for first in which.clone().step_by(GROUP) {
            let own = first..which.end.min(first + GROUP);
            let (keys, spans) =
                (&mut group[..own.len()], starts[own.clone()].iter().zip(&ends[own]));
            for (((key, slot), (&start, &end)), index) in keys.iter_mut().zip(spans).zip(first..) {
                let tag = tag(index).map_or(0, |tag| tag.as_ptr().addr());
                *key = lanes.key(cut.codes, start as usize..end as usize, tag);
                *slot = key.hash();
                prefetch(&slots[*slot & last_slot]);
            }
            for (_, slot) in keys.iter() {
                let item = slots[slot & last_slot].item.as_ref();
                prefetch(item.map_or(std::ptr::null_mut(), Py::as_ptr).cast_const());
            }
            for ((key, slot), index) in keys.iter().zip(first..) {
                items.push(match &mut slots[slot & last_slot] {
                    Slot { key: known, item: Some(item) } if known.is(key) => item.clone_ref(py),
                    slot => {
                        let item = make(cut, index, tag(index))?;
                        *misses = misses.wrapping_add(1);
                        if (*misses % ADMITTED == 0 || slot.item.is_none()) && key.word[0] != 0 {
                            let old = slot.item.replace(item.clone_ref(py));
                            slot.key = *key;
                            old.into_iter().for_each(|old| old.drop_ref(py));
                        }
                        item
                    }
                });
            }
        }
        Ok(())
    }
}

#[inline]
fn make(cut: &Cut, index: usize, tag: Option<&Py<PyString>>) -> PyResult<Py<PyAny>> {
    let item = match tag {
        Some(tag) => leaf_tuple(cut.py, [cut.word(index)?, tag.bind(cut.py).clone().into_any()])?,
        None => cut.word(index)?,
    };
    Ok(item.unbind())
}
