//! Words as Python strings.
//!
//! Short words and their `(word, tag)` pairs are immutable, so results share them through a cache.
//! Making each anew costs `cut` 19% on news, and doubles the time of `cut_batch`.

use std::sync::{LazyLock, Mutex, MutexGuard};

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::strings::from_code_points;
use super::tuples::tuple;
use crate::kernel::prefetch;
use crate::segment::Spans;

const SLOT_BITS: u32 = 15;
/// The longest word that is cached.
const LONGEST: usize = 8;
/// So few words are made anew: with the cache, `cut` takes 11% longer on a headline.
const FEW: usize = 20;
/// Slots are found for this many words at a time, so that their cache misses overlap: 20% of `cut`
/// on news.
const GROUP: usize = 128;
/// One in so many of the words that the cache lacks takes the place of another. A common word soon
/// comes again, and with every one admitted `cut` takes 7% longer on logs.
const ADMITTED: u32 = 8;

/// A text and its tokens.
#[derive(Clone, Copy)]
pub struct Cut<'a, 'py> {
    pub py: Python<'py>,
    pub codes: &'a [u32],
    pub tokens: &'a Spans,
}

/// A character in 16 bits, counted from 1 so that NUL differs from none.
type Lane = [u8; 2];
/// The lane of every character that does not fit. No word with one is cached.
const WIDE: u32 = 0xFFFF;

#[derive(Clone, Copy, PartialEq)]
struct CacheKey {
    lanes: [u64; 2],
    /// The address of a pair's tag, which the pair keeps alive.
    tag: usize,
}

impl CacheKey {
    /// The key of the first `len` lanes, or one of none if they are too many. Word lengths cannot be
    /// predicted, so it always reads as many and masks off the excess: 15% of `cut` on news.
    #[inline(always)]
    fn of(lanes: &[Lane], len: usize, tag: usize) -> Self {
        static MASKS: [u128; LONGEST + 2] = {
            let (mut masks, mut len) = ([0; _], 1);
            while len <= LONGEST {
                masks[len] = u128::MAX >> (128 - 16 * len);
                len += 1;
            }
            masks
        };
        let all = u128::from_le_bytes(lanes[..LONGEST].as_flattened().as_chunks().0[0]);
        let own = all & MASKS[len.min(LONGEST + 1)];
        Self { lanes: [own as u64, (own >> 64) as u64], tag }
    }

    #[inline(always)]
    fn slot(self) -> u16 {
        let mixed = (self.lanes[0] ^ self.lanes[1]).wrapping_add((self.tag as u64) << 24);
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as u16
    }
}

#[repr(align(32))]
struct CacheSlot {
    key: CacheKey,
    item: Py<PyAny>,
}

struct WordCache {
    slots: Box<[Option<CacheSlot>]>,
    /// The keys of the latest group of words, and their slots.
    group: [(CacheKey, u16); GROUP],
    misses: u32,
}

impl WordCache {
    /// Nothing if it is in use. Never wait: a finaliser or signal handler may have called us again.
    fn lock() -> Option<MutexGuard<'static, Self>> {
        static SHARED: LazyLock<Mutex<WordCache>> = LazyLock::new(|| {
            let slots = (0..1 << SLOT_BITS).map(|_| None).collect();
            let group = [(CacheKey { lanes: [0; 2], tag: 0 }, 0); _];
            Mutex::new(WordCache { slots, group, misses: 0 })
        });
        SHARED.try_lock().ok()
    }
}

/// Makes the word of each of a cut's tokens or, given the names of the tags, its pair.
pub struct WordMaker<'a, 'py> {
    cut: Cut<'a, 'py>,
    tag_names: Option<&'a [Py<PyString>]>,
    cache: Option<MutexGuard<'static, WordCache>>,
    /// For the cache: the text, and room for a whole key past its end.
    lanes: Vec<Lane>,
}

impl<'a, 'py> WordMaker<'a, 'py> {
    #[inline]
    pub fn new(cut: Cut<'a, 'py>, tag_names: Option<&'a [Py<PyString>]>) -> Self {
        let (mut lanes, mut cache) = (Vec::new(), None);
        if cut.tokens.len() > FEW && lanes.try_reserve_exact(cut.codes.len() + LONGEST).is_ok() {
            lanes.extend(cut.codes.iter().map(|code| ((code + 1).min(WIDE) as u16).to_le_bytes()));
            lanes.extend([[0; 2]; LONGEST]);
            cache = WordCache::lock();
        }
        Self { cut, tag_names, cache, lanes }
    }

    /// Ask for each index in turn, from 0.
    #[inline(always)]
    pub fn get(&mut self, index: usize) -> PyResult<Bound<'py, PyAny>> {
        let (Cut { py, codes, tokens }, tag_names) = (self.cut, self.tag_names);
        let tag = |at: usize| tag_names.map(|names| &names[usize::from(tokens.tags[at])]);
        let make = || {
            let word = from_code_points(py, &codes[tokens.get(index)])?;
            match tag(index) {
                Some(tag) => tuple([word, tag.bind(py).clone().into_any()]),
                None => Ok(word),
            }
        };
        let Some(WordCache { slots, group, misses }) = self.cache.as_deref_mut() else {
            return make();
        };
        if index.is_multiple_of(GROUP) {
            let group = &mut group[..GROUP.min(tokens.len() - index)];
            for (entry, at) in group.iter_mut().zip(index..) {
                let (span, tag) = (tokens.get(at), tag(at).map_or(0, |tag| tag.as_ptr().addr()));
                let key = CacheKey::of(&self.lanes[span.start..], span.len(), tag);
                *entry = (key, key.slot());
                prefetch(slots.as_ptr().wrapping_add(entry.1.into()));
            }
            let held = group.iter().flat_map(|&(_, slot)| &slots[usize::from(slot)]);
            held.for_each(|slot| prefetch(slot.item.as_ptr()));
        }
        let (key, slot) = group[index % GROUP];
        let slot = &mut slots[usize::from(slot)];
        if let Some(slot) = slot.as_ref().filter(|slot| slot.key == key) {
            return Ok(slot.item.bind(py).clone());
        }
        let (item, word) = (make()?, &codes[tokens.get(index)]);
        *misses = misses.wrapping_add(1);
        if (slot.is_none() || misses.is_multiple_of(ADMITTED))
            && (1..=LONGEST).contains(&word.len())
            && word.iter().all(|code| code + 1 < WIDE)
        {
            *slot = Some(CacheSlot { key, item: item.clone().unbind() });
        }
        Ok(item)
    }
}
