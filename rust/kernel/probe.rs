//! A hash table of fingerprints, probed for many positions at once.
//!
//! A slot holds 17 bits of a string's hash, a bit that says "a longer word starts this way" and a
//! 14-bit class. Hashes have 32 bits, so about one absent string in 10,000 is taken for a present one.

use super::scalar::Scalar;
use super::{Aligned, Bits, Kernel, Simd, prefetch};

const PRINT: u32 = !0x7FFF;
pub(super) const CONTINUES: u32 = 0x4000;
pub(super) const CLASS: u32 = 0x3FFF;

/// Filled from the front. A full bucket overflows into the next, and some bucket is not full.
type Bucket = [u32; 8];

/// A position, and the hash of the characters matched from there so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(8))]
pub struct Candidate {
    pub hash: u32,
    pub at: u32,
}

/// A position at which a string of some class starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(8))]
pub struct Hit {
    pub class: u32,
    pub at: u32,
}

/// Several tables in one allocation.
pub struct PrintTable {
    slots: Aligned<u32>,
    /// Each part's buckets, and how many more entries it takes.
    parts: Vec<(std::ops::Range<usize>, usize)>,
}

impl PrintTable {
    pub const MAX_CLASSES: usize = CLASS as usize;

    /// The hash of a string after one more character. That of the empty string is 0.
    #[inline(always)]
    pub fn extend(hash: u32, id: u16) -> u32 {
        (hash.rotate_left(15) ^ u32::from(id)).wrapping_mul(0x9E37_79B1)
    }

    pub fn hash(ids: &[u16]) -> u32 {
        ids.iter().fold(0, |hash, &id| Self::extend(hash, id))
    }

    pub fn with_capacities(rooms: &[usize]) -> Self {
        let mut end = 0;
        let part = |&room: &usize| {
            let start = end;
            end += room / 4 + 1;
            (start..end, room)
        };
        let parts = rooms.iter().map(part).collect();
        Self { slots: Aligned::table(8 * end), parts }
    }

    #[inline]
    fn buckets(&self, part: usize) -> &[Bucket] {
        &self.slots.as_chunks().0[self.parts[part].0.clone()]
    }

    /// Extend each candidate by `next[candidate.at]`, and start to load its bucket.
    #[inline]
    pub fn aim(&self, part: usize, next: &[u16], candidates: &mut [Candidate]) {
        let buckets = self.buckets(part);
        for candidate in candidates {
            let hash = Self::extend(candidate.hash, next[candidate.at as usize]);
            *candidate = Candidate { hash, ..*candidate };
            prefetch(buckets.as_ptr().wrapping_add(home(buckets, hash)));
        }
    }

    pub fn class(&self, part: usize, hash: u32) -> Option<usize> {
        // SAFETY: the scalar kernel runs anywhere, and no part is empty.
        ((unsafe { slot::<Scalar>(self.buckets(part), hash) } & CLASS) as usize).checked_sub(1)
    }
}

impl Kernel {
    /// Record strings by hash: each with its class, or with `None` as the start of a longer one.
    pub fn insert(self, table: &mut PrintTable, part: usize, entries: &[(u32, Option<u16>)]) {
        let (range, room) = &mut table.parts[part];
        *room = room.checked_sub(entries.len()).expect("the table has room");
        // SAFETY: no part is empty.
        unsafe { insert(self, &mut table.slots.as_chunks_mut().0[range.clone()], entries) }
    }

    /// Make a candidate of each pair in `ids`, and start to load its bucket.
    #[inline]
    pub fn aim_at_pairs(
        self,
        table: &PrintTable,
        part: usize,
        ids: &[u16],
        candidates: &mut [Candidate],
    ) {
        // SAFETY: the loop is safe code.
        unsafe { aim_at_pairs(self, table.buckets(part), ids, candidates) }
    }

    /// Look each candidate up. Words go to the front of
    /// `hits`, and what may grow into a word to the front of `candidates`. Returns both counts.
    #[inline]
    pub fn probe(
        self,
        table: &PrintTable,
        part: usize,
        candidates: &mut [Candidate],
        hits: &mut [Hit],
    ) -> (usize, usize) {
        assert!(hits.len() >= candidates.len());
        let mut counts = (0, 0);
        // SAFETY: no part is empty, and `hits` has room for every candidate.
        unsafe { probe(self, table.buckets(part), candidates, hits, &mut counts) };
        counts
    }
}

dispatch!(fn aim_at_pairs(buckets: &[Bucket], ids: &[u16], candidates: &mut [Candidate]) => aim_at_all_pairs);
dispatch!(fn insert(buckets: &mut [Bucket], entries: &[(u32, Option<u16>)]) => insert_all);
dispatch!(fn probe(
    buckets: &[Bucket], candidates: &mut [Candidate], hits: &mut [Hit],
    counts: &mut (usize, usize),
) => probe_all);

#[inline(always)]
fn home(buckets: &[Bucket], hash: u32) -> usize {
    ((u64::from(hash) * buckets.len() as u64) >> 32) as usize
}

/// The bucket that holds the hash, or would, and its slot there (8 if it has none).
#[inline(always)]
unsafe fn locate<S: Simd>(buckets: &[Bucket], hash: u32) -> (usize, usize) {
    let mut bucket = home(buckets, hash);
    loop {
        // SAFETY: `home` and the step below stay under the length; the caller has `S`.
        let (slots, slot) = unsafe {
            let slots = buckets.get_unchecked(bucket);
            (slots, S::find(slots, PRINT, hash << 15))
        };
        // Absent, and the bucket is full: one test, nearly always false, where two would not be.
        if slot + usize::from(slots[7] != 0) <= 8 {
            return (bucket, slot);
        }
        bucket = if bucket + 1 == buckets.len() { 0 } else { bucket + 1 };
    }
}

#[inline(always)]
unsafe fn slot<S: Simd>(buckets: &[Bucket], hash: u32) -> u32 {
    // SAFETY: the caller has `S`, and `locate` returns a bucket of the table.
    unsafe {
        let (bucket, slot) = locate::<S>(buckets, hash);
        // For an absent string this is the last slot, which is then empty.
        buckets.get_unchecked(bucket)[slot.min(7)]
    }
}

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters)]
unsafe fn aim_at_all_pairs<S: Simd>(buckets: &[Bucket], ids: &[u16], candidates: &mut [Candidate]) {
    let (firsts, seconds) = (&ids[..candidates.len()], &ids[1..=candidates.len()]);
    // Apart, the first loop vectorises.
    for at in 0..candidates.len() {
        let hash = PrintTable::extend(PrintTable::extend(0, firsts[at]), seconds[at]);
        candidates[at] = Candidate { hash, at: at as u32 };
    }
    for candidate in candidates {
        prefetch(buckets.as_ptr().wrapping_add(home(buckets, candidate.hash)));
    }
}

#[inline(always)]
unsafe fn insert_all<S: Simd>(buckets: &mut [Bucket], entries: &[(u32, Option<u16>)]) {
    for &(hash, _) in entries {
        prefetch(buckets.as_ptr().wrapping_add(home(buckets, hash)));
    }
    for &(hash, class) in entries {
        // SAFETY: the caller has `S`.
        let (bucket, slot) = unsafe {
            let (bucket, found) = locate::<S>(buckets, hash);
            (bucket, found.min(S::find(&buckets[bucket], !0, 0)))
        };
        let kept = buckets[bucket][slot] | (hash << 15);
        buckets[bucket][slot] = match class {
            Some(class) => (kept & !CLASS) | ((u32::from(class) + 1) & CLASS),
            None => kept | CONTINUES,
        };
    }
}

#[inline(always)]
unsafe fn probe_all<S: Simd>(
    buckets: &[Bucket],
    candidates: &mut [Candidate],
    hits: &mut [Hit],
    counts: &mut (usize, usize),
) {
    // All slots are read before any match is copied out. Otherwise the address of each write would
    // hang on a read of the table, and the next read would wait for it on machines that do not let
    // reads pass such writes, as many virtual ones do not.
    for (candidate, hit) in candidates.iter().zip(hits.iter_mut()) {
        // SAFETY: the caller has `S`.
        hit.class = unsafe { slot::<S>(buckets, candidate.hash) };
    }
    // SAFETY: the caller has `S`, and `hits` is as long as `candidates`.
    *counts = unsafe { S::sift(candidates, hits) };
}

/// [`Simd::sift`] for instruction sets that cannot compress a vector.
#[inline(always)]
pub(super) fn sift(candidates: &mut [Candidate], hits: &mut [Hit]) -> (usize, usize) {
    let (mut found, mut alive) = (0, 0);
    for first in (0..candidates.len()).step_by(64) {
        let slots = hits[first..candidates.len().min(first + 64)].iter().rev().map(|hit| hit.class);
        let (words, longer) = slots.fold((0, 0), |(words, longer), slot| {
            (
                words * 2 + u64::from(slot & CLASS != 0),
                longer * 2 + u64::from(slot & CONTINUES != 0),
            )
        });
        for index in Bits(words).map(|bit| first + bit) {
            hits[found] = Hit { class: (hits[index].class & CLASS) - 1, at: candidates[index].at };
            found += 1;
        }
        for index in Bits(longer).map(|bit| first + bit) {
            candidates[alive] = candidates[index];
            alive += 1;
        }
    }
    (found, alive)
}
