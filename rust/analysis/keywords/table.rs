//! A map from keys to entries whose look-ups can be prefetched, which a `HashMap`'s cannot. The
//! vocabulary is larger than the processor's near caches, and waiting for it a token at a time took
//! half as long as cutting the text.

use crate::kernel::{prefer_huge_pages, prefetch};

/// Open addressing, at most half full. The key 0, that of the empty string, marks an empty slot.
pub struct Table<T> {
    slots: Vec<(u64, T)>,
    len: usize,
}

impl<T: Copy + Default> Table<T> {
    /// What is inserted first is found soonest.
    pub fn with_capacity(capacity: usize) -> Self {
        let count = (2 * capacity + 2).next_power_of_two();
        let mut slots = Vec::with_capacity(count);
        prefer_huge_pages(&mut slots);
        slots.resize(count, (0, T::default()));
        Self { slots, len: 0 }
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as usize & (self.slots.len() - 1)
    }

    /// The slot that has the key, or else the empty one that would.
    #[inline(always)]
    fn position(&self, key: u64) -> usize {
        let mut at = self.home(key);
        while self.slots[at].0 != key && self.slots[at].0 != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(key)));
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<T> {
        let (found, value) = self.slots[self.position(key)];
        (found != 0).then_some(value)
    }

    pub fn get_or_insert(&mut self, key: u64, value: T) -> &mut T {
        if 2 * self.len >= self.slots.len() {
            let old = std::mem::replace(self, Self::with_capacity(self.len));
            for (key, value) in old.slots.into_iter().filter(|slot| slot.0 != 0) {
                self.get_or_insert(key, value);
            }
        }
        let at = self.position(key);
        if self.slots[at].0 == 0 {
            (self.slots[at], self.len) = ((key, value), self.len + 1);
        }
        &mut self.slots[at].1
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter(|slot| slot.0 != 0).map(|slot| &mut slot.1)
    }
}

impl<T: Copy + Default> Clone for Table<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_capacity(self.slots.len() / 2 - 1);
        copy.slots.copy_from_slice(&self.slots);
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
        assert!((1..1000).all(|key| table.clone().get(key << 40) == Some(key + 2)));
        assert_eq!([table.get(0), table.get(1)], [None; 2]);
    }
}
