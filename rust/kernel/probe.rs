//! A hash table of fingerprints, probed for many positions at once.
//!
//! A slot holds 19 bits of a string's hash, a bit that says "a longer word starts this way" and a
//! 12-bit class. About one absent string in 100,000 is taken for a present one.

use super::scalar::Scalar;
use super::{Kernel, Simd};

const PRINT: u32 = !0x1FFF;
const CONTINUES: u32 = 0x1000;
const CLASS: u32 = 0xFFF;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket([u32; 8]);

/// A position, and the hash of the characters matched from there so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Candidate {
    pub hash: u64,
    pub at: u32,
}

/// A position at which a string of some class starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hit {
    pub at: u32,
    pub class: u32,
}

pub struct PrintTable {
    /// Filled from the front. A full bucket overflows into the next, and some bucket is not full.
    buckets: Vec<Bucket>,
    room: usize,
}

impl PrintTable {
    pub const MAX_CLASSES: usize = CLASS as usize;

    /// The hash of a string after one more character. That of the empty string is 0.
    #[inline(always)]
    pub fn extend(hash: u64, id: u16) -> u64 {
        (hash.rotate_left(26) ^ u64::from(id)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    pub fn hash(ids: &[u16]) -> u64 {
        ids.iter().fold(0, |hash, &id| Self::extend(hash, id))
    }

    pub fn with_capacity(room: usize) -> Self {
        Self { buckets: vec![Bucket::default(); room / 4 + 1], room }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    /// The bucket that holds the hash, or would, and its slot there (8 if it has none).
    #[inline(always)]
    unsafe fn locate<S: Simd>(&self, hash: u64) -> (usize, usize) {
        let mut bucket = self.home(hash);
        loop {
            // SAFETY: `home` and the step below stay under the length; the caller has `S`.
            let (slots, slot) = unsafe {
                let slots = &self.buckets.get_unchecked(bucket).0;
                (slots, S::find(slots, PRINT, hash as u32 & PRINT))
            };
            // One test, which is nearly always true, where two would be coin tosses.
            if (slot as u32 >> 3).wrapping_mul(slots[7]) == 0 {
                return (bucket, slot);
            }
            bucket = if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 };
        }
    }

    #[inline(always)]
    unsafe fn slot<S: Simd>(&self, hash: u64) -> u32 {
        // SAFETY: the caller has `S`, and `locate` returns a bucket of the table.
        unsafe {
            let (bucket, slot) = self.locate::<S>(hash);
            self.buckets.get_unchecked(bucket).0[slot & 7] & (slot as u32 >> 3).wrapping_sub(1)
        }
    }

    pub fn class(&self, hash: u64) -> Option<usize> {
        // SAFETY: the scalar kernel runs anywhere.
        (unsafe { self.slot::<Scalar>(hash) } as usize & CLASS as usize).checked_sub(1)
    }
}

impl Kernel {
    /// Record strings by hash: each with its class, or with `None` as the start of a longer one.
    pub fn insert(self, table: &mut PrintTable, entries: &[(u64, Option<u16>)]) {
        table.room = table.room.checked_sub(entries.len()).expect("the table has room");
        // SAFETY: the loop indexes with checks.
        unsafe { insert(self, table, entries) }
    }

    /// Extend each candidate by `next[candidate.at]` and look it up. Words go to the front of
    /// `hits`, and what may grow into a word to the front of `candidates`. Returns both counts.
    pub fn probe(
        self,
        table: &PrintTable,
        next: &[u16],
        candidates: &mut [Candidate],
        hits: &mut [Hit],
    ) -> (usize, usize) {
        assert!(hits.len() >= candidates.len());
        let mut counts = (0, 0);
        // SAFETY: `hits` has room for every candidate.
        unsafe { probe(self, table, next, candidates, hits, &mut counts) };
        counts
    }
}

dispatch!(fn insert(table: &mut PrintTable, entries: &[(u64, Option<u16>)]) => insert_all);
dispatch!(fn probe(
    table: &PrintTable, next: &[u16], candidates: &mut [Candidate], hits: &mut [Hit],
    counts: &mut (usize, usize),
) => probe_all);

#[inline(always)]
unsafe fn insert_all<S: Simd>(table: &mut PrintTable, entries: &[(u64, Option<u16>)]) {
    for &(hash, _) in entries {
        // SAFETY: the caller has `S`; a prefetch reads nothing.
        unsafe { S::prefetch(table.buckets.as_ptr().add(table.home(hash)).cast()) };
    }
    for &(hash, class) in entries {
        // SAFETY: the caller has `S`.
        let (slots, slot) = unsafe {
            let (bucket, found) = table.locate::<S>(hash);
            let slots = &mut table.buckets[bucket].0;
            let slot = found.min(S::find(slots, !0, 0));
            (slots, slot)
        };
        let kept = slots[slot] | hash as u32 & PRINT;
        slots[slot] = match class {
            Some(class) => kept & !CLASS | (u32::from(class) + 1) & CLASS,
            None => kept | CONTINUES,
        };
    }
}

#[inline(always)]
unsafe fn probe_all<S: Simd>(
    table: &PrintTable,
    next: &[u16],
    candidates: &mut [Candidate],
    hits: &mut [Hit],
    counts: &mut (usize, usize),
) {
    for candidate in candidates.iter_mut() {
        candidate.hash = PrintTable::extend(candidate.hash, next[candidate.at as usize]);
        // SAFETY: the caller has `S`; a prefetch reads nothing.
        unsafe { S::prefetch(table.buckets.as_ptr().add(table.home(candidate.hash)).cast()) };
    }
    let (mut found, mut alive) = (0, 0);
    for index in 0..candidates.len() {
        let candidate = candidates[index];
        // SAFETY: neither count passes `index`, and `hits` is as long as `candidates`.
        unsafe {
            let slot = table.slot::<S>(candidate.hash);
            let class = (slot & CLASS).wrapping_sub(1);
            *hits.get_unchecked_mut(found) = Hit { at: candidate.at, class };
            *candidates.get_unchecked_mut(alive) = candidate;
            found += usize::from(slot & CLASS != 0);
            alive += usize::from(slot & CONTINUES != 0);
        }
    }
    *counts = (found, alive);
}
