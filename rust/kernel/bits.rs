//! Sets of up to 64 positions, a bit each. A loop over the members of such a set has one branch
//! that the processor cannot predict, its end, where a test of each position would have many.

/// The indices of the bits that are set, lowest first.
pub struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

/// Append `first` plus the index of each bit that is set, lowest first.
#[inline(always)]
pub fn push_set_bits(mut bits: u64, first: u32, positions: &mut Vec<u32>) {
    // With the count known, the vector checks its capacity once.
    positions.extend((0..bits.count_ones()).map(|_| {
        let lowest = bits.trailing_zeros();
        bits &= bits.wrapping_sub(1);
        first + lowest
    }));
}

/// Eight one-byte values in an integer, the first in its lowest byte, to be tested all at once.
#[derive(Clone, Copy)]
pub struct Eight(u64);

impl Eight {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;

    /// `values` goes on for at least eight.
    #[inline(always)]
    pub fn load<T: Copy + Into<u8>>(values: &[T], at: usize) -> Self {
        let eight: &[T; 8] = values[at..at + 8].try_into().expect("there are eight");
        Self(u64::from_le_bytes(eight.map(Into::into)))
    }

    /// Plainly: the set of `i` for which `values[i] & mask == wanted`. The mask is below 128.
    #[inline(always)]
    pub fn matching(self, mask: u8, wanted: u8) -> u8 {
        let [mask, wanted] = [mask, wanted].map(|byte| u64::from(byte) * Self::LOW_BITS);
        // Adding 127 carries into the top bit of each byte that differs.
        let equal = !(((self.0 & mask) ^ wanted) + 127 * Self::LOW_BITS) >> 7 & Self::LOW_BITS;
        // The product has bit 8i of `equal` at bit 56 + i.
        (equal.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }
}

/// The first index in `range` at which `test`, given eight values, has its bit set; or the end of
/// the range. `values` goes on for seven past that.
#[inline(always)]
pub fn find_first<T: Copy + Into<u8>>(
    values: &[T],
    range: std::ops::Range<usize>,
    test: impl Fn(Eight) -> u8,
) -> usize {
    let mut at = range.start;
    while at < range.end {
        match test(Eight::load(values, at)) {
            0 => at += 8,
            found => return range.end.min(at + found.trailing_zeros() as usize),
        }
    }
    range.end
}
