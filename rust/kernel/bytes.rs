//! Sixteen one-byte values, tested all at once. Every 64-bit processor has vectors of that size, so
//! these need no kernel to be chosen.

use std::mem::transmute_copy;
use std::ops::{BitAnd, BitOr, Not, Range};

use wide::{i32x4, u8x16};

#[derive(Clone, Copy)]
pub struct Sixteen(u8x16);

/// Which of sixteen values pass a test: each byte is all ones or all zeros.
#[derive(Clone, Copy, Default)]
pub struct Mask(u8x16);

impl Sixteen {
    /// `values` goes on for at least sixteen.
    #[inline(always)]
    pub fn load<T: Copy + Into<u8>>(values: &[T], at: usize) -> Self {
        let own: &[T; 16] = values[at..at + 16].try_into().expect("there are sixteen");
        Self(own.map(Into::into).into())
    }

    #[inline(always)]
    pub fn is(self, wanted: impl Into<u8>) -> Mask {
        Mask(self.0.simd_eq(u8x16::splat(wanted.into())))
    }

    #[inline(always)]
    pub fn within(self, first: u8, last: u8) -> Mask {
        Mask((self.0 - u8x16::splat(first)).simd_le(u8x16::splat(last - first)))
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Mask {
        Mask(self.0.simd_eq(other.0))
    }

    /// Each value with only these of its bits.
    #[inline(always)]
    pub fn only(self, bits: u8) -> Self {
        Self(self.0 & u8x16::splat(bits))
    }

    #[inline(always)]
    pub fn has(self, flag: u8) -> Mask {
        self.only(flag).is(flag)
    }
}

impl Mask {
    /// A bit for each, the first in the lowest.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0.to_bitmask().into()
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    /// Plainly: `if self[i] { passed } else { others[i] }` for each `i`.
    #[inline(always)]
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

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// A bit for each of the first sixteen scores that is above 0.
#[inline(always)]
pub fn positive(scores: &[i32]) -> u64 {
    let fours = scores[..16].as_chunks::<4>().0.iter().rev();
    fours.fold(0, |bits, &four| {
        16 * bits + u64::from(i32x4::new(four).simd_gt(i32x4::ZERO).to_bitmask())
    })
}

/// The first index in `range` whose value passes the test, or the end of the range. `values` goes on
/// for fifteen past that.
#[inline(always)]
pub fn find_first<T: Copy + Into<u8>>(
    values: &[T],
    range: Range<usize>,
    test: impl Fn(Sixteen) -> Mask,
) -> usize {
    first_position(range, |at| test(Sixteen::load(values, at)))
}

/// One past the last index in `range` whose value passes the test, or the start of the range. `values`
/// goes on for fifteen past its end.
#[inline(always)]
pub fn after_last<T: Copy + Into<u8>>(
    values: &[T],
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
#[inline(always)]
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
            values in prop::collection::vec(0..20_u8, 80),
            ends in prop::array::uniform2(0..=65_usize),
        ) {
            let range = ends[0].min(ends[1])..ends[0].max(ends[1]);
            let zeros = range.clone().filter(|&at| values[at] == 0);
            let first = zeros.clone().next().unwrap_or(range.end);
            let after = zeros.clone().next_back().map_or(range.start, |last| last + 1);
            prop_assert_eq!(find_first(&values, range.clone(), |own| own.is(0)), first);
            prop_assert_eq!(after_last(&values, range, |own| own.is(0)), after);
        }
    }
}
