//! A hash table of strings' fingerprints, searched from many positions of a text at once.
//!
//! The table is larger than the second-level cache, so a lookup costs a wait for memory. A
//! [`Search`] hides it by going in rounds, one for each length of string: a round asks for the
//! buckets that the next will read, and the caller does arithmetic between the rounds.

use std::ops::Range;

use super::aligned::Aligned;
use super::arch::scalar::Scalar;
use super::bits::Bits;
use super::dispatch::{Kernel, dispatch};
use super::prefetch::prefetch;
use super::simd::Simd;

/// The most positions that one search covers.
pub const MAX_POSITIONS: usize = 256;
const WORDS: usize = MAX_POSITIONS / 64;

/// What the table knows of one string; 0 if nothing. It keeps 17 of the 32 bits of the string's
/// hash, and the bucket implies most of the rest, so about one absent string in 10,000 is taken
/// for a present one.
#[derive(Clone, Copy)]
struct Slot(u32);

impl Slot {
    const FINGERPRINT: u32 = !0x7FFF;
    /// A longer string starts with this one.
    const IS_PREFIX: u32 = 0x4000;
    /// The string's class plus one; 0 if it is only a prefix.
    const CLASS: u32 = 0x3FFF;

    #[inline(always)]
    fn fingerprint(hash: u32) -> u32 {
        hash << Self::FINGERPRINT.trailing_zeros()
    }

    #[inline(always)]
    fn is_prefix(self) -> bool {
        self.0 & Self::IS_PREFIX != 0
    }

    #[inline(always)]
    fn class(self) -> Option<u16> {
        ((self.0 & Self::CLASS) as u16).checked_sub(1)
    }
}

/// Slots, filled from the front. A full bucket overflows into the next, and some bucket is not
/// full.
type Bucket = [u32; 8];

/// The buckets for the strings of one length. Apart, the busy ones for pairs stay in cache.
struct Part {
    buckets: Range<usize>,
    /// How many more strings it takes.
    room: usize,
}

pub struct FingerprintTable {
    slots: Aligned<u32>,
    /// Part `i` holds the strings of `i + 1` characters.
    parts: Vec<Part>,
}

/// The positions at which a longer string may still start.
pub struct Search {
    candidates: [u64; WORDS],
    /// At each candidate, the hash of the string that the next round looks up.
    hashes: [u32; MAX_POSITIONS],
}

/// The strings of one length that a round has found.
pub struct Hits {
    starts: [u64; WORDS],
    classes: [u16; MAX_POSITIONS],
}

impl Default for Search {
    fn default() -> Self {
        Self { candidates: [0; WORDS], hashes: [0; MAX_POSITIONS] }
    }
}

impl Default for Hits {
    fn default() -> Self {
        Self { starts: [0; WORDS], classes: [0; MAX_POSITIONS] }
    }
}

impl Search {
    #[inline]
    pub fn is_over(&self) -> bool {
        self.candidates == [0; WORDS]
    }
}

impl Hits {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.starts == [0; WORDS]
    }

    /// Call `visit` with the start and the class of each string.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize)) {
        for (word, &bits) in self.starts.iter().enumerate() {
            for start in Bits(bits).map(|bit| 64 * word + bit % 64) {
                visit(start, self.classes[start].into());
            }
        }
    }
}

impl FingerprintTable {
    pub const MAX_CLASSES: usize = Slot::CLASS as usize;

    /// The hash of a string after one more character. That of the empty string is 0.
    #[inline(always)]
    pub fn extend(hash: u32, id: u16) -> u32 {
        (hash.rotate_left(15) ^ u32::from(id)).wrapping_mul(0x9E37_79B1)
    }

    #[inline]
    pub fn hash(ids: &[u16]) -> u32 {
        ids.iter().fold(0, |hash, &id| Self::extend(hash, id))
    }

    /// A table for so many strings of each length from 1 up. They fill half of its slots.
    pub fn with_capacities(counts: &[usize]) -> Self {
        let mut end = 0;
        let part = |&room: &usize| {
            let start = end;
            end += room / 4 + 1;
            Part { buckets: start..end, room }
        };
        let parts = counts.iter().map(part).collect();
        Self { slots: Aligned::on_huge_pages(8 * end), parts }
    }

    /// Never empty. Past the longest strings, it is the buckets for those.
    #[inline(always)]
    fn buckets(&self, len: usize) -> &[Bucket] {
        &self.slots.as_chunks().0[self.parts[len.min(self.parts.len()) - 1].buckets.clone()]
    }

    /// Start to load the bucket of a string of `len` characters.
    #[inline(always)]
    pub fn prefetch_bucket(&self, len: usize, hash: u32) {
        let buckets = self.buckets(len);
        prefetch(buckets.as_ptr().wrapping_add(home(buckets, hash)));
    }

    /// The class of one string of `len` characters.
    #[inline]
    pub fn class(&self, len: usize, hash: u32) -> Option<usize> {
        // SAFETY: the scalar kernel runs anywhere, and there is a bucket.
        unsafe { look_up::<Scalar>(self.buckets(len), hash) }.class().map(usize::from)
    }
}

impl Kernel {
    /// Record strings of `len` characters by their hashes: each with its class, or with `None` as
    /// the prefix of a longer one.
    pub fn insert(self, table: &mut FingerprintTable, len: usize, entries: &[(u32, Option<u16>)]) {
        let part = &mut table.parts[len - 1];
        part.room = part.room.checked_sub(entries.len()).expect("the table has room");
        // SAFETY: there is a bucket, and with room left, some bucket is not full.
        unsafe { insert(self, &mut table.slots.as_chunks_mut().0[part.buckets.clone()], entries) }
    }

    /// Make each of the first `count` positions a candidate for the string of `len` characters,
    /// one or two, that starts there, and start to load its bucket.
    #[inline]
    pub fn start_search(
        self,
        table: &FingerprintTable,
        len: usize,
        (ids, count): (&[u16], usize),
        search: &mut Search,
    ) {
        assert!((1..=2).contains(&len));
        // SAFETY: the loop is safe code.
        unsafe { start_search(self, table.buckets(len), len, ids, count, search) }
    }

    /// One round: look up each candidate's string of `len` characters. Those that are prefixes
    /// stay candidates, and their next buckets start to load.
    #[inline]
    pub fn probe(
        self,
        table: &FingerprintTable,
        len: usize,
        ids: &[u16],
        search: &mut Search,
        hits: &mut Hits,
    ) {
        // SAFETY: there is a bucket, and some bucket is not full.
        unsafe {
            probe(self, table.buckets(len), table.buckets(len + 1), &ids[len..], search, hits)
        }
    }
}

dispatch!(fn insert(buckets: &mut [Bucket], entries: &[(u32, Option<u16>)]) => insert_loop);
dispatch!(fn start_search(
    buckets: &[Bucket], len: usize, ids: &[u16], count: usize, search: &mut Search,
) => start_search_loop);
dispatch!(fn probe(
    buckets: &[Bucket], next_buckets: &[Bucket], next_ids: &[u16], search: &mut Search,
    hits: &mut Hits,
) => probe_loop);

/// The first bucket to try: the hash, scaled from 0..2³² to the number of buckets.
#[inline(always)]
fn home(buckets: &[Bucket], hash: u32) -> usize {
    ((u64::from(hash) * buckets.len() as u64) >> 32) as usize
}

/// The bucket that holds the hash, or would, and its slot there (8 if it has none).
///
/// # Safety
/// The processor has `S`, and there is a bucket.
#[inline(always)]
unsafe fn locate<S: Simd>(buckets: &[Bucket], hash: u32) -> (usize, usize) {
    let mut bucket = home(buckets, hash);
    loop {
        // SAFETY: `home` and the step below stay under the length; the caller has `S`.
        let (slots, slot) = unsafe {
            let slots = buckets.get_unchecked(bucket);
            (slots, S::find(slots, Slot::FINGERPRINT, Slot::fingerprint(hash)))
        };
        // Plainly: `slot < 8 || slots[7] == 0`, found or not full. Each half is a toss-up for the
        // branch predictor, while the sum is nearly always true.
        if slot + usize::from(slots[7] != 0) <= 8 {
            return (bucket, slot);
        }
        bucket = if bucket + 1 == buckets.len() { 0 } else { bucket + 1 };
    }
}

/// # Safety
/// As for [`locate`].
#[inline(always)]
unsafe fn look_up<S: Simd>(buckets: &[Bucket], hash: u32) -> Slot {
    // SAFETY: the caller's promise; and `locate` returns a bucket of the table.
    unsafe {
        let (bucket, slot) = locate::<S>(buckets, hash);
        // For an absent string this is the last slot, which is then empty.
        Slot(buckets.get_unchecked(bucket)[slot.min(7)])
    }
}

/// # Safety
/// As for [`locate`].
#[inline(always)]
unsafe fn insert_loop<S: Simd>(buckets: &mut [Bucket], entries: &[(u32, Option<u16>)]) {
    for &(hash, _) in entries {
        prefetch(buckets.as_ptr().wrapping_add(home(buckets, hash)));
    }
    for &(hash, class) in entries {
        // SAFETY: the caller's promise.
        let (bucket, slot) = unsafe {
            let (bucket, found) = locate::<S>(buckets, hash);
            let first_empty = S::find(&buckets[bucket], !0, 0);
            (bucket, found.min(first_empty))
        };
        let kept = buckets[bucket][slot] | Slot::fingerprint(hash);
        buckets[bucket][slot] = match class {
            Some(class) => (kept & !Slot::CLASS) | ((u32::from(class) + 1) & Slot::CLASS),
            None => kept | Slot::IS_PREFIX,
        };
    }
}

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters)]
fn start_search_loop<S: Simd>(
    buckets: &[Bucket],
    len: usize,
    ids: &[u16],
    count: usize,
    search: &mut Search,
) {
    let (firsts, lasts) = (&ids[..count], &ids[len - 1..][..count]);
    for ((hash, &first), &last) in search.hashes[..count].iter_mut().zip(firsts).zip(lasts) {
        let before = if len == 2 { FingerprintTable::extend(0, first) } else { 0 };
        *hash = FingerprintTable::extend(before, last);
        prefetch(buckets.as_ptr().wrapping_add(home(buckets, *hash)));
    }
    for (word, bits) in search.candidates.iter_mut().enumerate() {
        *bits = !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32);
    }
}

/// `next_ids[start]` is the character after the string at `start`.
///
/// # Safety
/// As for [`locate`].
#[inline(always)]
unsafe fn probe_loop<S: Simd>(
    buckets: &[Bucket],
    next_buckets: &[Bucket],
    next_ids: &[u16],
    search: &mut Search,
    hits: &mut Hits,
) {
    // Plainly: for each candidate, `if it is a word { record it }` and `if it is a prefix { extend
    // it and prefetch }`. Neither test can be predicted, so both are done for all, and bit sets
    // say for which they count. One that is no prefix prefetches bucket 0, which is at hand.
    for word in 0..WORDS {
        let (mut words, mut prefixes) = (0, 0);
        for bit in Bits(search.candidates[word]) {
            let start = 64 * word + bit % 64;
            // SAFETY: the caller's promise.
            let slot = unsafe { look_up::<S>(buckets, search.hashes[start]) };
            hits.classes[start] = slot.class().unwrap_or(u16::MAX);
            words |= u64::from(slot.class().is_some()) << bit;
            prefixes |= u64::from(slot.is_prefix()) << bit;
            let longer = FingerprintTable::extend(search.hashes[start], next_ids[start]);
            search.hashes[start] = longer;
            let bucket = home(next_buckets, longer) * usize::from(slot.is_prefix());
            prefetch(next_buckets.as_ptr().wrapping_add(bucket));
        }
        (hits.starts[word], search.candidates[word]) = (words, prefixes);
    }
}
