//! A hash table of strings' fingerprints, searched from many positions of a text at once.
//!
//! The table is larger than the second-level cache, so a lookup costs a wait for memory. A search
//! hides it by going in [`Round`]s, one for each length of string: a round asks for the buckets
//! that the next will read, and the caller does arithmetic between the rounds.

use std::ops::Range;

use super::aligned::Aligned;
use super::arch::scalar::Scalar;
use super::bits::Bits;
use super::dispatch::{Kernel, dispatch};
use super::ops::Ops;
use super::prefetch::prefetch;
use super::simd::{Bucket, Simd};

/// The most positions that one search covers.
pub const MAX_POSITIONS: usize = 256;
/// A bucket has 16 slots, and this many strings on average. One in 120 is full.
const LOAD: usize = 8;

const PARTS: usize = 8;

/// What the table knows of one string; 0 if nothing.
#[derive(Clone, Copy)]
struct Value(u16);

impl Value {
    /// A longer string starts with this one.
    const IS_PREFIX: u16 = 0x8000;
    /// It is a string of the table itself, and has a class.
    const IS_WHOLE: u16 = 0x4000;
    const CLASS: u16 = 0x3FFF;

    #[inline(always)]
    fn class(self) -> Option<usize> {
        (self.0 & Self::IS_WHOLE != 0).then_some(usize::from(self.0 & Self::CLASS))
    }

    /// Plainly: the set of `i` for which `values[i] & flag != 0`.
    #[inline(always)]
    fn having(values: [u16; 4], flag: u16) -> u64 {
        let packed = (0..4).fold(0, |packed, i| packed | u64::from(values[i]) << (16 * i));
        let flags = packed >> flag.trailing_zeros() & 0x0001_0001_0001_0001;
        // The product has bit 16i of `flags` at bit 60 + i.
        flags.wrapping_mul(0x1000_2000_4000_8000) >> 60
    }
}

/// The low half of a hash. The bucket implies most of the high half, and about one absent string in
/// 8,000 is taken for a present one.
#[inline(always)]
fn fingerprint(hash: u32) -> u16 {
    hash as u16
}

/// The first bucket to try: the hash, scaled from 0..2³² to the number of buckets.
#[inline(always)]
fn home(buckets: &[Bucket], hash: u32) -> usize {
    ((u64::from(hash) * buckets.len() as u64) >> 32) as usize
}

/// The buckets for the strings of one length. Apart, the busy ones for pairs stay in cache. A bucket
/// fills from the front and then overflows into the next, and some bucket is not full.
struct Part {
    buckets: Range<usize>,
    /// How many more strings it takes.
    room: usize,
}

pub struct FingerprintTable {
    /// Whole buckets.
    slots: Aligned<u16>,
    /// Part `i` holds the strings of `i + 1` characters. There is one for every length.
    parts: [Part; PARTS],
}

/// The strings of one length that a search looks up, and then what it has found of them.
pub struct Round {
    count: usize,
    starts: [u8; MAX_POSITIONS],
    hashes: [u32; MAX_POSITIONS],
    values: [u16; MAX_POSITIONS],
    /// A bit for each that the table has.
    hits: [u64; MAX_POSITIONS / 64],
}

impl Default for Round {
    fn default() -> Self {
        let (starts, hashes, values) = ([0; MAX_POSITIONS], [0; MAX_POSITIONS], [0; MAX_POSITIONS]);
        Self { count: 0, starts, hashes, values, hits: Default::default() }
    }
}

impl Round {
    /// Whether there is nothing to look up.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Call `visit` with the start and the class of each string that was found.
    #[inline(always)]
    pub fn for_each_hit(&self, mut visit: impl FnMut(usize, usize)) {
        for (word, &bits) in self.hits.iter().enumerate().take(self.count.div_ceil(64)) {
            for index in Bits(bits).map(|bit| 64 * word + bit % 64) {
                visit(self.starts[index].into(), (self.values[index] & Value::CLASS).into());
            }
        }
    }
}

impl FingerprintTable {
    pub const MAX_CLASSES: usize = Value::CLASS as usize;

    /// The hash of a string after one more character. That of the empty string is 0.
    #[inline(always)]
    pub fn extend(hash: u32, id: u16) -> u32 {
        (hash.rotate_left(16) ^ u32::from(id)).wrapping_mul(0x9E37_79B1)
    }

    #[inline]
    pub fn hash(ids: &[u16]) -> u32 {
        ids.iter().fold(0, |hash, &id| Self::extend(hash, id))
    }

    /// A table for so many strings of each length from 1 up to at most 7.
    pub fn with_capacities(counts: &[usize]) -> Self {
        let mut end = 0;
        let part = |index: usize| {
            let (start, room) = (end, counts.get(index).copied().unwrap_or(0));
            end += room / LOAD + 1;
            Part { buckets: start..end, room }
        };
        let parts = std::array::from_fn(part);
        Self { slots: Aligned::on_huge_pages(end * size_of::<Bucket>() / size_of::<u16>()), parts }
    }

    /// Never empty.
    #[inline(always)]
    fn buckets(&self, len: usize) -> &[Bucket] {
        let all: &[Bucket] = self.slots.as_chunks().0.as_chunks().0;
        // SAFETY: `with_capacities` has made the slots as long as the parts.
        unsafe { all.get_unchecked(self.parts[len.wrapping_sub(1) % PARTS].buckets.clone()) }
    }

    /// The class of one string of `len` characters.
    #[inline]
    pub fn class(&self, len: usize, hash: u32) -> Option<usize> {
        look_up(self.buckets(len), hash).class()
    }
}

impl Kernel {
    /// Record strings of `len` characters by their hashes: each with its class, or with `None` as
    /// the prefix of a longer one.
    pub fn insert(self, table: &mut FingerprintTable, len: usize, entries: &[(u32, Option<u16>)]) {
        let part = &mut table.parts[len - 1];
        part.room = part.room.checked_sub(entries.len()).expect("the table has room");
        let all: &mut [Bucket] = table.slots.as_chunks_mut().0.as_chunks_mut().0;
        // SAFETY: the loop needs only the instruction set.
        unsafe { insert(self, &mut all[part.buckets.clone()], entries) }
    }
}

dispatch!(fn insert(buckets: &mut [Bucket], entries: &[(u32, Option<u16>)]) => insert_loop);

#[inline(always)]
fn is_full([_, values]: &Bucket) -> bool {
    values[15] != 0
}

/// The bucket that a full one overflows into.
#[inline(always)]
fn next_bucket(buckets: &[Bucket], bucket: usize) -> usize {
    if bucket + 1 == buckets.len() { 0 } else { bucket + 1 }
}

#[inline(never)]
fn look_up_overflowed(buckets: &[Bucket], hashes: &[u32; 4]) -> [u16; 4] {
    hashes.map(|hash| look_up(buckets, hash).0)
}

#[inline]
fn look_up(buckets: &[Bucket], hash: u32) -> Value {
    let mut bucket = home(buckets, hash);
    loop {
        let value = Scalar::value_in(&buckets[bucket], fingerprint(hash));
        // Found or not, a bucket is nearly never full, so this order is easy to predict.
        if !is_full(&buckets[bucket]) || value != 0 {
            return Value(value);
        }
        bucket = next_bucket(buckets, bucket);
    }
}

/// # Safety
/// The processor has `S`.
#[inline(always)]
unsafe fn insert_loop<S: Simd>(buckets: &mut [Bucket], entries: &[(u32, Option<u16>)]) {
    for &(hash, _) in entries {
        prefetch(buckets.as_ptr().wrapping_add(home(buckets, hash)));
    }
    for &(hash, class) in entries {
        let mut bucket = home(buckets, hash);
        // The slot that has the fingerprint, or else the first empty one.
        let slot = loop {
            let [fingerprints, values] = &buckets[bucket];
            // SAFETY: the caller's promise.
            match unsafe {
                S::position(fingerprints, fingerprint(hash)).min(S::position(values, 0))
            } {
                16 => bucket = next_bucket(buckets, bucket),
                slot => break slot,
            }
        };
        let [fingerprints, values] = &mut buckets[bucket];
        fingerprints[slot] = fingerprint(hash);
        values[slot] = match class {
            Some(class) => values[slot] & Value::IS_PREFIX | Value::IS_WHOLE | class & Value::CLASS,
            None => values[slot] | Value::IS_PREFIX,
        };
    }
}

impl<S: Simd> Ops<S> {
    /// Make a round of the strings of `len` characters, one or two, that start at the first `count`
    /// of `ids`, and start to load their buckets.
    #[inline(always)]
    pub fn start_search(
        self,
        table: &FingerprintTable,
        len: usize,
        (ids, count): (&[u16], usize),
        round: &mut Round,
    ) {
        let (buckets, firsts, lasts) =
            (table.buckets(len), &ids[..count], &ids[len - 1..][..count]);
        for (start, hash) in round.hashes[..count].iter_mut().enumerate() {
            let before = if len == 2 { FingerprintTable::extend(0, firsts[start]) } else { 0 };
            (round.starts[start], *hash) =
                (start as u8, FingerprintTable::extend(before, lasts[start]));
            prefetch(buckets.as_ptr().wrapping_add(home(buckets, *hash)));
        }
        round.count = count;
    }

    /// Start to load the buckets that the two rounds after a round of pairs might read.
    #[inline(always)]
    pub fn prefetch_longer(self, table: &FingerprintTable, ids: &[u16], pairs: &Round) {
        let (threes, fours) = (table.buckets(3), table.buckets(4));
        for (&pair, next) in
            pairs.hashes.iter().zip(ids[2..].windows(2)).take(pairs.count.saturating_sub(2))
        {
            let three = FingerprintTable::extend(pair, next[0]);
            prefetch(threes.as_ptr().wrapping_add(home(threes, three)));
            prefetch(
                fours.as_ptr().wrapping_add(home(fours, FingerprintTable::extend(three, next[1]))),
            );
        }
    }

    /// Look up a round's strings of `len` characters. Those that are prefixes, each with its next
    /// character, make the `next` round, whose buckets start to load.
    #[inline(always)]
    pub fn probe(
        self,
        table: &FingerprintTable,
        len: usize,
        ids: &[u16],
        round: &mut Round,
        next: &mut Round,
    ) {
        let (buckets, next_buckets, next_ids) =
            (table.buckets(len), table.buckets(len + 1), &ids[len..]);
        // Plainly: for each string, `look_up` it, and then `if it is whole { record it }` and `if it is
        // a prefix { extend it }`. Neither test can be predicted, so the outcomes go into bit sets. Four
        // are looked up at once; what is left of the last four is stale, and is masked off.
        let mut next_count = 0;
        for word in 0..round.count.div_ceil(64).min(MAX_POSITIONS / 64) {
            let (count, mut hits, mut prefixes) = ((round.count - 64 * word).min(64), 0, 0);
            let hashes = round.hashes[64 * word..].as_chunks::<4>().0.iter();
            let values = round.values[64 * word..].as_chunks_mut::<4>().0.iter_mut();
            for ((hashes, values), first) in hashes.zip(values).zip((0..count).step_by(4)) {
                // SAFETY: there is a bucket, and `home` stays under the length.
                let homes =
                    hashes.map(|hash| unsafe { buckets.get_unchecked(home(buckets, hash)) });
                // SAFETY: `self` exists.
                let mut found = unsafe { S::values_in(homes, hashes.map(fingerprint)) };
                if homes.iter().fold(false, |any, bucket| any | is_full(bucket)) {
                    found = look_up_overflowed(buckets, hashes);
                }
                *values = found;
                hits |= Value::having(found, Value::IS_WHOLE) << first;
                prefixes |= Value::having(found, Value::IS_PREFIX) << first;
            }
            let real = u64::MAX >> (64 - count);
            round.hits[word] = hits & real;
            for index in Bits(prefixes & real).map(|bit| 64 * word + bit % 64) {
                let start = round.starts[index];
                let hash =
                    FingerprintTable::extend(round.hashes[index], next_ids[usize::from(start)]);
                prefetch(next_buckets.as_ptr().wrapping_add(home(next_buckets, hash)));
                (
                    next.starts[next_count % MAX_POSITIONS],
                    next.hashes[next_count % MAX_POSITIONS],
                ) = (start, hash);
                next_count += 1;
            }
        }
        next.count = next_count;
    }
}
