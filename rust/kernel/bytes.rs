//! Sixteen one-byte values, tested all at once. Every 64-bit processor has vectors of that size, so
//! these need no kernel to be chosen.

use std::mem::transmute_copy;
use std::ops::{BitAnd, BitOr, Not, Range};

use wide::{i32x4, u8x16};

use super::padded::Padded;

#[derive(Clone, Copy)]
pub struct Sixteen(u8x16);

/// Which of sixteen values pass a test: each byte is all ones or all zeros.
#[derive(Clone, Copy, Default)]
pub struct Mask(u8x16);

impl Sixteen {
    #[inline]
    pub fn load<T: Copy + Default + Into<u8>>(values: &Padded<T>, at: usize) -> Self {
        Self(values.chunk::<16>(at).map(Into::into).into())
    }

    #[inline]
    pub fn is(self, wanted: impl Into<u8>) -> Mask {
        Mask(self.0.simd_eq(u8x16::splat(wanted.into())))
    }

    #[inline]
    pub fn within(self, first: u8, last: u8) -> Mask {
        Mask((self.0 - u8x16::splat(first)).simd_le(u8x16::splat(last - first)))
    }

    #[inline]
    pub fn equals(self, other: Self) -> Mask {
        Mask(self.0.simd_eq(other.0))
    }

    /// Each value with only these of its bits.
    #[inline]
    pub fn only(self, bits: u8) -> Self {
        Self(self.0 & u8x16::splat(bits))
    }

    #[inline]
    pub fn has(self, flag: u8) -> Mask {
        self.only(flag).is(flag)
    }
}

impl Mask {
    /// A bit for each, the first in the lowest.
    #[inline]
    pub fn bits(self) -> u64 {
        self.0.to_bitmask().into()
    }

    #[inline]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    /// Plainly: `if self[i] { passed } else { others[i] }` for each `i`.
    #[inline]
    pub fn choose<T: Copy + Into<u8>>(self, passed: T, others: [T; 16]) -> [T; 16] {
        const { assert!(size_of::<T>() == 1) };
        // SAFETY: a `T` is one byte, and each byte of the result is a whole one of those given.
        unsafe {
            let [passed, others]: [u8x16; 2] = transmute_copy(&[[passed; 16], others]);
            transmute_copy(&self.0.bitselect(passed, others))
        }
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// A bit for each of sixteen scores that is above 0.
#[inline]
pub fn positive(scores: &[i32; 16]) -> u64 {
    let fours = scores.as_chunks::<4>().0.iter().rev();
    fours.fold(0, |bits, &four| {
        16 * bits + u64::from(i32x4::new(four).simd_gt(i32x4::ZERO).to_bitmask())
    })
}

/// The first index in `range` whose value passes the test, or the end of the range.
#[inline]
pub fn find_first<T: Copy + Default + Into<u8>>(
    values: &Padded<T>,
    range: Range<usize>,
    test: impl Fn(Sixteen) -> Mask,
) -> usize {
    first_position(range, |at| test(Sixteen::load(values, at)))
}

/// One past the last index in `range` whose value passes the test, or the start of the range.
#[inline]
pub fn after_last<T: Copy + Default + Into<u8>>(
    values: &Padded<T>,
    Range { start, mut end }: Range<usize>,
    test: impl Fn(Sixteen) -> Mask,
) -> usize {
    while end > start {
        let first = end.saturating_sub(16).max(start);
        match test(Sixteen::load(values, first)).bits() % (1 << (end - first)) {
            0 => end = first,
            found => return first + found.ilog2() as usize + 1,
        }
    }
    start
}

/// As [`find_first`], where `test` is of the sixteen positions from the one that it is given.
#[inline]
pub fn first_position(range: Range<usize>, test: impl Fn(usize) -> Mask) -> usize {
    let mut at = range.start;
    while at < range.end {
        match test(at).bits() {
            0 => at += 16,
            found => return range.end.min(at + found.trailing_zeros() as usize),
        }
    }
    range.end
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn searches_from_either_end_find_what_plain_ones_do(
            values in prop::collection::vec(0..20_u8, 65),
            ends in prop::array::uniform2(0..=65_usize),
        ) {
            let values = Padded::from(&values[..]);
            let range = ends[0].min(ends[1])..ends[0].max(ends[1]);
            let zeros = range.clone().filter(|&at| values[at] == 0);
            let first = zeros.clone().next().unwrap_or(range.end);
            let after = zeros.clone().next_back().map_or(range.start, |last| last + 1);
            prop_assert_eq!(find_first(&values, range.clone(), |own| own.is(0)), first);
            prop_assert_eq!(after_last(&values, range, |own| own.is(0)), after);
        }
    }
}
