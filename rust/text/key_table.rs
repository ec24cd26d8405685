//! A map from words' keys. Its look-ups can be prefetched, and have no branch on whether the key is
//! there. With a `HashMap`, keywords take a tenth longer.

use super::keys::BASE;
use crate::kernel::{prefetch, scaled};

const FREE: u64 = 0;

/// What a slot holds of a key. It is never [`FREE`].
#[inline]
fn mark(key: u64) -> u64 {
    key.wrapping_mul(BASE) | 1
}

/// A mark is in the first slot from its own that is not another's. At least a third of them are free.
#[derive(Clone, Debug)]
pub struct KeyTable<T> {
    slots: Vec<(u64, T)>,
    len: usize,
}

impl<T: Copy + Default> KeyTable<T> {
    pub fn with_capacity(keys: usize) -> Self {
        Self { slots: vec![(FREE, T::default()); 2 * keys + 2], len: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    fn slot(&self, mark: u64) -> usize {
        let mut slot = scaled(mark, self.slots.len());
        // Plainly: while it is neither free nor has the mark.
        while self.slots[slot].0.min(self.slots[slot].0 ^ mark) != FREE {
            slot = if slot + 1 < self.slots.len() { slot + 1 } else { 0 };
        }
        slot
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(scaled(mark(key), self.slots.len())));
    }

    /// The default if the key is absent.
    #[inline]
    pub fn get(&self, key: u64) -> T {
        self.slots[self.slot(mark(key))].1
    }

    pub fn get_or_insert(&mut self, key: u64, value: T) -> &mut T {
        if 3 * (self.len + 1) > 2 * self.slots.len() {
            let larger = vec![(FREE, T::default()); 2 * self.slots.len()];
            for own in std::mem::replace(&mut self.slots, larger) {
                let slot = self.slot(own.0);
                self.slots[slot] = own;
            }
        }
        let slot = self.slot(mark(key));
        if self.slots[slot].0 == FREE {
            (self.slots[slot], self.len) = ((mark(key), value), self.len + 1);
        }
        &mut self.slots[slot].1
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter(|(mark, _)| *mark != FREE).map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn it_holds_what_a_hash_map_would(entries in prop::collection::vec((0..200_u64, 1..9_u8), 0..150)) {
            let (mut table, mut map) = (KeyTable::with_capacity(0), HashMap::new());
            for (key, value) in entries {
                prop_assert_eq!(table.get_or_insert(key, value), map.entry(key).or_insert(value));
            }
            prop_assert!((0..200).all(|key| table.get(key) == map.get(&key).copied().unwrap_or(0)));
            prop_assert_eq!(table.values_mut().count(), map.len());
        }
    }
}
