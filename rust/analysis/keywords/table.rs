//! A map from keys to entries whose look-ups can be prefetched, which a `HashMap`'s cannot. The
//! vocabulary is larger than the processor's near caches, and waiting for it a token at a time took
//! half as long as cutting the text.

use crate::kernel::{prefer_huge_pages, prefetch};

const HUGE_PAGE: usize = 1 << 21;

/// Open addressing, at most half full. The key 0, that of the empty string, marks an empty slot.
pub struct Table<T> {
    /// The slots start at `first`, on the boundary of a huge page if they are many.
    storage: Vec<(u64, T)>,
    first: usize,
    len: usize,
}

impl<T: Copy + Default> Table<T> {
    /// What is inserted first is found soonest.
    pub fn with_capacity(capacity: usize) -> Self {
        let count = (2 * capacity + 2).next_power_of_two();
        let page = HUGE_PAGE / size_of::<(u64, T)>();
        let spare = if count < page { 0 } else { page };
        let mut storage: Vec<(u64, T)> = Vec::with_capacity(count + spare);
        prefer_huge_pages(&mut storage);
        let first = storage.as_ptr().align_offset(HUGE_PAGE).min(spare);
        storage.resize(first + count, (0, T::default()));
        Self { storage, first, len: 0 }
    }

    #[inline(always)]
    fn slots(&self) -> &[(u64, T)] {
        &self.storage[self.first..]
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as usize & (self.slots().len() - 1)
    }

    /// The slot that has the key, or else the empty one that would.
    #[inline(always)]
    fn position(&self, key: u64) -> usize {
        let mut at = self.home(key);
        while self.slots()[at].0 != key && self.slots()[at].0 != 0 {
            at = (at + 1) & (self.slots().len() - 1);
        }
        at
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slots().as_ptr().wrapping_add(self.home(key)));
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<T> {
        let (found, value) = self.slots()[self.position(key)];
        (found != 0).then_some(value)
    }

    pub fn get_or_insert(&mut self, key: u64, value: T) -> &mut T {
        if 2 * self.len >= self.slots().len() {
            let old = std::mem::replace(self, Self::with_capacity(self.len));
            for (key, value) in old.storage.into_iter().filter(|slot| slot.0 != 0) {
                self.get_or_insert(key, value);
            }
        }
        let at = self.position(key);
        if self.slots()[at].0 == 0 {
            (self.storage[self.first + at], self.len) = ((key, value), self.len + 1);
        }
        &mut self.storage[self.first + at].1
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.storage.iter_mut().filter(|slot| slot.0 != 0).map(|slot| &mut slot.1)
    }
}

impl<T: Copy + Default> Clone for Table<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_capacity(self.slots().len() / 2 - 1);
        copy.storage[copy.first..].copy_from_slice(self.slots());
        Self { len: self.len, ..copy }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_first_value_of_each_key_as_it_grows() {
        let mut table = Table::with_capacity(0);
        for key in (1..1000_u64).chain(1..1000) {
            *table.get_or_insert(key << 40, key) += 1;
        }
        let copy = table.clone();
        assert!((1..1000).all(|key| copy.get(key << 40) == Some(key + 2)));
        assert_eq!([table.get(0), table.get(1)], [None; 2]);
    }
}
