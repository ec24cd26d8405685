//! A buffer that starts on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

const HUGE_PAGE: usize = 2 << 20;

/// Ask for huge pages under the whole ones in a vector's capacity. Small pages cost a fault each
/// when first written and then miss the TLB, and both are dear in a virtual machine: with none,
/// the import and first `cut` take 40% longer.
pub fn prefer_huge_pages<T>(values: &mut Vec<T>) {
    advise(values, values.capacity());
}

/// The same for the first `len` of its capacity.
fn advise<T>(values: &mut Vec<T>, len: usize) {
    let (start, bytes) =
        (values.as_mut_ptr().cast::<u8>(), len.min(values.capacity()) * size_of::<T>());
    let skipped = start.align_offset(HUGE_PAGE);
    if bytes.saturating_sub(skipped) >= HUGE_PAGE {
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies in the vector's allocation, and the advice changes no byte.
        unsafe {
            let len = (bytes - skipped) / HUGE_PAGE * HUGE_PAGE;
            libc::madvise(start.add(skipped).cast(), len, libc::MADV_HUGEPAGE);
        }
    }
}

pub struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
    len: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn zeros(len: usize) -> Self {
        let spare = 64 / size_of::<T>();
        let storage = vec![T::default(); len + spare];
        let start = storage.as_ptr().align_offset(64).min(spare);
        Self { storage, start, len }
    }

    /// Zeros for values that are read at random, on huge pages if they are many.
    pub fn on_huge_pages(len: usize) -> Self {
        let page = HUGE_PAGE / size_of::<T>();
        // A huge page is cleared whole, which does not pay for less than a quarter of it.
        let covered = (len + page / 4 * 3) / page * page;
        if covered == 0 {
            return Self::zeros(len);
        }
        let mut storage = vec![T::default(); len.max(covered) + page];
        let start = storage.as_ptr().align_offset(HUGE_PAGE).min(page);
        advise(&mut storage, start + covered);
        Self { start, storage, len }
    }

    pub fn copy_of(values: &[T]) -> Self {
        let mut copy = Self::zeros(values.len());
        copy.copy_from_slice(values);
        copy
    }

    /// The first `len` values, as scratch space: what they hold is unspecified.
    #[inline]
    pub fn scratch(&mut self, len: usize) -> &mut [T] {
        if self.len < len {
            *self = Self::zeros(len.max(self.len + self.len / 2));
        }
        &mut self[..len]
    }
}

impl<T: Copy + Default> Default for Aligned<T> {
    fn default() -> Self {
        Self { storage: Vec::new(), start: 0, len: 0 }
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        Self::copy_of(self)
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..self.start + self.len]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..self.start + self.len]
    }
}
