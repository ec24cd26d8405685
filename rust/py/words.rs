//! Words as Python strings.
//!
//! Making and later freeing a string takes about 35 ns, and most words have been seen before. So
//! short words, and their `(word, tag)` pairs, are kept in a cache. Both are immutable, so sharing
//! them shows only in speed.

use std::collections::TryReserveError;
use std::hint::select_unpredictable;
use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::strings::from_code_points;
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
    pub codes: &'a [u32],
    pub tokens: &'a Spans,
}

impl<'py> Cut<'_, 'py> {
    /// A new string.
    #[inline]
    pub fn word(&self, index: usize) -> PyResult<Bound<'py, PyAny>> {
        from_code_points(self.py, &self.codes[self.tokens.get(index)])
    }
}

/// A word's [`Lanes`], with zeros for the characters that it lacks.
type Key = [u64; 2];

/// The key of a word that is not cached.
const NO_KEY: Key = [0, 0];
/// What an empty slot has, and no word.
const EMPTY: Key = [0, 1];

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
}

/// The key of the word at `span` of the lanes.
#[inline(always)]
fn key(lanes: &[[u8; 2]], span: Range<usize>) -> Key {
    static MASKS: [Key; KEY_CHARACTERS + 2] = {
        let (mut masks, mut len) = ([NO_KEY; KEY_CHARACTERS + 2], 1);
        while len <= KEY_CHARACTERS {
            let mask = u128::MAX >> (128 - 16 * len);
            masks[len] = [mask as u64, (mask >> 64) as u64];
            len += 1;
        }
        masks
    };
    // Word lengths cannot be predicted, so eight characters are read and the excess masked off.
    let halves = lanes[span.start..span.start + KEY_CHARACTERS].as_flattened().as_chunks().0;
    let mask = MASKS[span.end.wrapping_sub(span.start).min(KEY_CHARACTERS + 1)];
    [0, 1].map(|half| u64::from_le_bytes(halves[half]) & mask[half])
}

#[repr(align(32))]
struct Slot {
    key: Key,
    /// The address of a pair's tag, which the pair keeps alive; 0 for a word.
    tag: usize,
    item: Py<PyAny>,
}

pub struct WordCache {
    /// A power of two of them.
    slots: Vec<Slot>,
    lanes: Lanes,
    misses: u32,
    /// The keys of a group of words, and their slots.
    group: [(Key, usize); GROUP],
}

impl WordCache {
    /// It has `2^bits` slots.
    pub fn new(py: Python, bits: u32) -> Self {
        let slots = (0..1 << bits).map(|_| Slot { key: EMPTY, tag: 0, item: py.None() }).collect();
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

    /// Pass `take` the index of each of some tokens, and its word or, with `PAIRS`, that and its tag.
    #[inline(always)]
    pub fn each<'py, const PAIRS: bool>(
        &mut self,
        cut: &Cut<'_, 'py>,
        which: Range<usize>,
        tag_names: &[Py<PyString>],
        mut take: impl FnMut(usize, Bound<'py, PyAny>) -> PyResult<()>,
    ) -> PyResult<()> {
        let tag = |index: usize| PAIRS.then(|| &tag_names[usize::from(cut.tokens.tags[index])]);
        let address = |index: usize| tag(index).map_or(0, |tag| tag.as_ptr().addr());
        let mut first = which.start;
        while first < which.end {
            let own = first..which.end.min(first + GROUP);
            self.find_slots(cut, own.clone(), address);
            let Self { slots, group, misses, .. } = self;
            for (&(key, slot), index) in group.iter().zip(own) {
                let slot = &mut slots[slot];
                // Plainly `==`, but with one branch for the three.
                let difference = (slot.key[0] ^ key[0]) | (slot.key[1] ^ key[1]);
                let item = match difference | (slot.tag ^ address(index)) as u64 {
                    0 => slot.item.bind(cut.py).clone(),
                    _ => slot.miss(make(cut, index, tag(index))?, (key, address(index)), misses),
                };
                take(index, item)?;
            }
            first += GROUP;
        }
        Ok(())
    }

    /// Fill the group with these tokens, and start to load their slots and what those hold.
    #[inline(always)]
    fn find_slots(&mut self, cut: &Cut, own: Range<usize>, address: impl Fn(usize) -> usize) {
        let (slots, lanes, Spans { starts, ends, .. }) =
            (&self.slots[..], &self.lanes.bytes[..], cut.tokens);
        let (group, last_slot) = (&mut self.group[..own.len()], slots.len() - 1);
        let spans = starts[own.clone()].iter().zip(&ends[own.clone()]);
        for ((entry, (&start, &end)), index) in group.iter_mut().zip(spans).zip(own.start..) {
            let key = key(lanes, start as usize..end as usize);
            let mixed = (key[0] ^ key[1]).wrapping_add((address(index) as u64) << 24);
            let slot = (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize & last_slot;
            prefetch(slots.as_ptr().wrapping_add(slot));
            *entry = (key, slot);
        }
        if self.lanes.has_wide {
            let is_wide =
                |index| cut.codes[cut.tokens.get(index)].iter().any(|&code| code >= Lanes::WIDE);
            group
                .iter_mut()
                .zip(own)
                .filter(|&(_, index)| is_wide(index))
                .for_each(|(entry, _)| entry.0 = NO_KEY);
        }
        for &(key, slot) in &*group {
            // The item of another word would only crowd the processor's caches.
            let slot = &slots[slot & last_slot];
            prefetch(select_unpredictable(
                slot.key[0] == key[0],
                slot.item.as_ptr().cast_const().cast(),
                std::ptr::from_ref(slot),
            ));
        }
    }
}

impl Slot {
    /// Perhaps keep a new item here, and hand it on.
    #[inline]
    fn miss<'py>(
        &mut self,
        item: Bound<'py, PyAny>,
        (key, tag): (Key, usize),
        misses: &mut u32,
    ) -> Bound<'py, PyAny> {
        *misses = misses.wrapping_add(1);
        if (misses.is_multiple_of(ADMITTED) || self.key == EMPTY) && key != NO_KEY {
            let old = std::mem::replace(self, Self { key, tag, item: item.clone().unbind() });
            old.item.drop_ref(item.py());
        }
        item
    }
}

#[inline]
fn make<'py>(
    cut: &Cut<'_, 'py>,
    index: usize,
    tag: Option<&Py<PyString>>,
) -> PyResult<Bound<'py, PyAny>> {
    match tag {
        Some(tag) => leaf_tuple(cut.py, [cut.word(index)?, tag.bind(cut.py).clone().into_any()]),
        None => cut.word(index),
    }
}
