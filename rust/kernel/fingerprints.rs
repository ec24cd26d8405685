//! A hash table that holds no keys, only 16 bits of each one's hash.
//!
//! A large one waits for memory on most lookups. So callers prefetch the buckets of many keys,
//! and do other work before they look those up.

use super::aligned::Aligned;
use super::ops::Ops;
use super::prefetch::prefetch;
use super::simd::{Bucket, LAST_SLOT, Simd};

/// A bucket has room for 15 keys, and holds this many on average. One in 45 overflows.
const LOAD: usize = 9;
/// In a bucket's last slot: some of its keys are in the next bucket.
const OVERFLOWED: u16 = 1;

/// A value is at least 2, and a key that the table lacks has 0. About one absent key in 7,000 is taken
/// for a present one.
pub struct FingerprintTable {
    /// Whole buckets, at least one. A bucket fills from the front and then overflows into the next,
    /// and some bucket is not full.
    slots: Aligned<u16>,
    /// How many more keys it takes.
    room: usize,
}

#[inline]
fn fingerprint(hash: u64) -> u16 {
    (hash >> 16) as u16
}

/// The hash, scaled from 0..2⁶⁴ to 0..`len`.
#[inline]
pub fn scaled(hash: u64, len: usize) -> usize {
    ((u128::from(hash) * len as u128) >> 64) as usize
}

/// The bucket that a full one overflows into.
#[cold]
fn next_bucket(buckets: &[Bucket], bucket: usize) -> usize {
    (bucket + 1) % buckets.len()
}

impl FingerprintTable {
    pub fn with_capacity(room: usize) -> Self {
        let len = (room / LOAD + 1) * size_of::<Bucket>() / size_of::<u16>();
        Self { slots: Aligned::on_huge_pages(len), room }
    }

    /// A view that a loop can keep in registers.
    #[inline]
    pub fn buckets(&self) -> Buckets<'_> {
        Buckets(self.slots.as_chunks().0.as_chunks().0)
    }
}

/// Never empty.
#[derive(Clone, Copy)]
pub struct Buckets<'a>(&'a [Bucket]);

impl Buckets<'_> {
    /// Start to load a key's bucket.
    #[inline]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.0.as_ptr().wrapping_add(scaled(hash, self.0.len())));
    }
}

impl<S: Simd> Ops<S> {
    #[inline(always)]
    pub fn look_up(self, Buckets(buckets): Buckets, hash: u64) -> u16 {
        let mut bucket = scaled(hash, buckets.len());
        loop {
            // SAFETY: `self` exists. So does a bucket, and the index stays under their number.
            let value = unsafe {
                let [fingerprints, values] = buckets.get_unchecked(bucket);
                // A key that the bucket lacks gets the last slot's value, which is nearly always 0.
                values[S::position(fingerprints, fingerprint(hash)) % 16]
            };
            if value != OVERFLOWED {
                return value;
            }
            bucket = next_bucket(buckets, bucket);
        }
    }

    /// Give each key, by its hash, what `merge` makes of the value that it has and the one beside it.
    #[inline(always)]
    pub fn insert(
        self,
        table: &mut FingerprintTable,
        entries: &[(u64, u16)],
        merge: impl Fn(u16, u16) -> u16,
    ) {
        table.room = table.room.checked_sub(entries.len()).expect("the table has room");
        // The cache misses of a batch overlap, without which the index holds up the start.
        entries.iter().for_each(|&(hash, _)| table.buckets().prefetch(hash));
        let buckets: &mut [Bucket] = table.slots.as_chunks_mut().0.as_chunks_mut().0;
        for &(hash, value) in entries {
            let mut bucket = scaled(hash, buckets.len());
            loop {
                let [fingerprints, values] = &mut buckets[bucket];
                // SAFETY: `self` exists.
                let slot = unsafe {
                    S::position(fingerprints, fingerprint(hash)).min(S::position(values, 0))
                };
                if slot < LAST_SLOT {
                    (fingerprints[slot], values[slot]) =
                        (fingerprint(hash), merge(values[slot], value));
                    break;
                }
                values[LAST_SLOT] = OVERFLOWED;
                bucket = next_bucket(buckets, bucket);
            }
        }
    }
}
