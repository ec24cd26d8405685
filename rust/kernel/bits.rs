//! Sets of up to 64 positions, a bit each. A loop over the members of such a set has one branch
//! that the processor cannot predict, its end, where a test of each position would have many.
//! Finding the cuts so takes 15% off `cut` on news.

use std::ops::Range;

/// The indices of the bits that are set, lowest first.
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

/// Append `first` plus the index of each bit that is set, lowest first.
#[inline]
pub fn push_set_bits(mut bits: u64, first: u32, positions: &mut Vec<u32>) {
    // With the count known, the vector checks its capacity once.
    positions.extend((0..bits.count_ones()).map(|_| {
        let lowest = bits.trailing_zeros();
        bits &= bits.wrapping_sub(1);
        first + lowest
    }));
}

/// Append each position in `range` whose bit is set. `sixteen` gives the bits from a position on.
#[inline]
pub fn push_positions(
    range: Range<usize>,
    sixteen: impl Fn(usize) -> u64,
    positions: &mut Vec<u32>,
) {
    let mut first = range.start;
    while first < range.end {
        let (count, mut bits, mut at) = ((range.end - first).min(64), 0, 0);
        while at < count {
            bits |= sixteen(first + at) << at;
            at += 16;
        }
        push_set_bits(bits & u64::MAX >> (64 - count), first as u32, positions);
        first += 64;
    }
}
