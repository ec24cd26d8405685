//! A list with room past its end, so that a loop can take whole chunks and needs no tail.

use std::ops::{Deref, DerefMut};

/// How many values follow the last.
const PADDING: usize = 32;

/// It derefs to its values alone, and only a chunk reaches into the padding. Its memory only grows.
#[derive(Default)]
pub struct Padded<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Padded<T> {
    /// Make it `len` long. What the values and the padding then hold is unspecified.
    #[inline]
    pub fn scratch(&mut self, len: usize) -> &mut [T] {
        if self.storage.len().saturating_sub(PADDING) <= len {
            self.grow(len);
        }
        self.len = len;
        self
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.storage.resize(len.saturating_add(PADDING + 1), T::default());
    }

    #[inline]
    pub fn pad_with(&mut self, value: T) {
        *self.chunk_mut(self.len) = [value; PADDING];
    }

    /// The `N` values from `at`.
    #[inline]
    pub fn chunk<const N: usize>(&self, at: usize) -> &[T; N] {
        self.storage[at..at + N].try_into().expect("there are so many")
    }

    #[inline]
    pub fn chunk_mut<const N: usize>(&mut self, at: usize) -> &mut [T; N] {
        (&mut self.storage[at..at + N]).try_into().expect("there are so many")
    }
}

impl<T: Copy + Default> From<&[T]> for Padded<T> {
    fn from(values: &[T]) -> Self {
        let mut padded = Self::default();
        padded.scratch(values.len()).copy_from_slice(values);
        padded
    }
}

impl<T> Deref for Padded<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `scratch` makes the storage longer than `len`, and nothing shortens it.
        unsafe { self.storage.get_unchecked(..self.len) }
    }
}

impl<T> DerefMut for Padded<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { self.storage.get_unchecked_mut(..self.len) }
    }
}
