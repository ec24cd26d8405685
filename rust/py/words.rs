//! Words as Python strings.
//!
//! Short words and their `(word, tag)` pairs are immutable, so results share them through a cache.
//! Making each anew costs `cut` 19% on news, and doubles the time of `cut_batch`.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, MutexGuard};

use pyo3::prelude::*;
use pyo3::types::PyString;
use wide::{i16x8, i32x8};

use super::strings::from_code_points;
use super::tuples::tuple;
use crate::kernel::prefetch;
use crate::segment::Spans;

/// Each has a `u16`. With half as many, `cut` takes 6% longer on news.
const SLOTS: usize = 1 << u16::BITS;
/// The longest word that is cached.
const LONGEST: usize = 8;
/// So few words are made anew: with the cache, `cut` takes 11% longer on a headline.
const FEW: usize = 20;
/// Slots are found for this many words at a time, so that their cache misses overlap: 20% of `cut`
/// on news.
const GROUP: usize = 128;
/// One in so many of the words that the cache lacks takes the place of another. A common word soon
/// comes again, and admitting every one costs `cut` up to 7%.
const ADMITTED: u32 = 8;

/// A text and its tokens.
#[derive(Clone, Copy)]
pub struct Cut<'a, 'py> {
    pub py: Python<'py>,
    pub codes: &'a [u32],
    pub tokens: &'a Spans,
}

/// The last code point that a cached word may have.
const HIGHEST: u32 = 0xFFFD;

#[derive(Clone, Copy, Default)]
struct CacheKey {
    /// Its characters in 16 bits each, counted from 1. They are all 0 if the word is never cached.
    characters: [u64; 2],
    /// The address of a pair's tag, which the pair keeps alive.
    tag: usize,
}

/// The last few characters of a text, with the very last repeated.
#[inline(never)]
fn pad(codes: &[u32]) -> [u32; LONGEST] {
    from_fn(|at| codes.get(at.min(codes.len().wrapping_sub(1))).map_or(0, |&code| code))
}

impl CacheKey {
    /// Word lengths cannot be predicted, so it always reads as many characters and masks off the
    /// excess: 15% of `cut` on news.
    #[inline(always)]
    fn of(codes: &[u32], word: Range<usize>, tag: usize) -> Self {
        static MASKS: [u128; LONGEST + 2] = {
            let (mut masks, mut len) = ([0; _], 1);
            while len <= LONGEST {
                masks[len] = u128::MAX >> (128 - 16 * len);
                len += 1;
            }
            masks
        };
        let padded;
        let rest = &codes[word.start..];
        let first = match rest.first_chunk::<LONGEST>() {
            Some(first) => first,
            None => {
                padded = pad(rest);
                &padded
            }
        };
        // Plainly: `(code + 1).min(0xFFFF)` for each. Only signed values narrow in one instruction.
        let signed = i32x8::new(first.map(|code| code as i32)) - i32x8::splat(0x7FFF);
        let narrow = i16x8::from_i32x8_saturate(signed) ^ i16x8::splat(i16::MIN);
        let own = wide::bytemuck::cast::<_, u128>(narrow) & MASKS[word.len().min(LONGEST + 1)];
        Self { characters: [own as u64, (own >> 64) as u64], tag }
    }

    /// Plainly `==`, with one branch for the three.
    #[inline(always)]
    fn is(self, Self { characters, tag }: Self) -> bool {
        let [first, second] = self.characters;
        (first ^ characters[0]) | (second ^ characters[1]) | (self.tag ^ tag) as u64 == 0
    }

    #[inline(always)]
    fn slot(self) -> u16 {
        let mixed = (self.characters[0] ^ self.characters[1]).wrapping_add((self.tag as u64) << 24);
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
    }
}

#[repr(align(32))]
struct CacheSlot {
    key: CacheKey,
    item: Py<PyAny>,
}

struct WordCache {
    slots: Box<[Option<CacheSlot>; SLOTS]>,
    /// The keys of the latest group of words, and their slots.
    group: [(CacheKey, u16); GROUP],
    misses: u32,
}

impl WordCache {
    /// Nothing if it is in use. Never wait: a finaliser or signal handler may have called us again.
    fn lock() -> Option<MutexGuard<'static, Self>> {
        static SHARED: LazyLock<Mutex<WordCache>> = LazyLock::new(|| {
            let slots = Vec::from_iter((0..SLOTS).map(|_| None)).try_into().ok().expect("so many");
            let group = [(CacheKey::default(), 0); _];
            Mutex::new(WordCache { slots, group, misses: 0 })
        });
        SHARED.try_lock().ok()
    }

    /// Fill the group with the tokens from `first`, and start to load their slots and what those hold.
    #[inline(never)]
    fn find_slots<const PAIRS: bool>(
        &mut self,
        cut: Cut,
        tag_names: &[Py<PyString>],
        first: usize,
    ) {
        let Spans { starts, ends, tags } = cut.tokens;
        let group = &mut self.group[..GROUP.min(ends.len() - first)];
        let spans = starts[first..].iter().zip(&ends[first..]).zip(first..);
        for (entry, ((&start, &end), token)) in group.iter_mut().zip(spans) {
            let tag = if PAIRS { tag_names[usize::from(tags[token])].as_ptr().addr() } else { 0 };
            let key = CacheKey::of(cut.codes, start as usize..end as usize, tag);
            *entry = (key, key.slot());
            prefetch(&raw const self.slots[usize::from(entry.1)]);
        }
        for &(key, slot) in &*group {
            if let Some(slot) = &self.slots[usize::from(slot)] {
                // The item of another word would only crowd the processor's caches.
                prefetch(select_unpredictable(
                    slot.key.is(key),
                    slot.item.as_ptr().cast_const().cast(),
                    slot as *const CacheSlot,
                ));
            }
        }
    }
}

/// Makes the word of each of a cut's tokens or, with `PAIRS`, that and its tag.
pub struct WordMaker<'a, 'py, const PAIRS: bool> {
    cut: Cut<'a, 'py>,
    tag_names: &'a [Py<PyString>],
    cache: Option<MutexGuard<'static, WordCache>>,
}

impl<'a, 'py, const PAIRS: bool> WordMaker<'a, 'py, PAIRS> {
    #[inline]
    pub fn new(cut: Cut<'a, 'py>, tag_names: &'a [Py<PyString>]) -> Self {
        // Text that is full of numbers has few words that recur: 10% of `cut` on logs.
        let digits = || cut.codes.iter().map(|code| u32::from(code.wrapping_sub('0'.into()) < 10));
        let pays = cut.tokens.len() > FEW
            && (PAIRS || cut.tokens.len() > 2 * digits().sum::<u32>() as usize);
        Self { cut, tag_names, cache: pays.then(WordCache::lock).flatten() }
    }

    /// Ask for each index in turn, from 0.
    #[inline(always)]
    pub fn get(&mut self, index: usize) -> PyResult<Bound<'py, PyAny>> {
        let (Cut { py, codes, tokens }, tag_names) = (self.cut, self.tag_names);
        let mut vacancy = None;
        if let Some(cache) = self.cache.as_deref_mut() {
            if index.is_multiple_of(GROUP) {
                cache.find_slots::<PAIRS>(self.cut, tag_names, index);
            }
            let (key, slot) = &cache.group[index % GROUP];
            let slot = &mut cache.slots[usize::from(*slot)];
            if let Some(slot) = slot.as_ref().filter(|slot| slot.key.is(*key)) {
                return Ok(slot.item.bind(py).clone());
            }
            cache.misses = cache.misses.wrapping_add(1);
            if slot.is_none() || cache.misses.is_multiple_of(ADMITTED) {
                vacancy = Some((slot, key));
            }
        }
        let word = &codes[tokens.get(index)];
        let mut item = from_code_points(py, word)?;
        if PAIRS {
            item = tuple([
                item,
                tag_names[usize::from(tokens.tags[index])].bind(py).clone().into_any(),
            ])?;
        }
        if let Some((slot, &key)) = vacancy
            && (1..=LONGEST).contains(&word.len())
            && word.iter().all(|&code| code <= HIGHEST)
        {
            *slot = Some(CacheSlot { key, item: item.clone().unbind() });
        }
        Ok(item)
    }
}
