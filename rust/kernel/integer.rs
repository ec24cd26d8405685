//! The quantised network: 8-bit rows summed into 16-bit hidden units, then 32-bit scores.
//!
//! `units` holds `width` hidden units for each position, one position after another. A *row* is
//! `width` bytes, one for each unit.

use super::dispatch::{Kernel, dispatch};
use super::fingerprints::Round;
use super::simd::Simd;

/// Every width is a multiple of this, the most 16-bit values that a vector holds.
pub const LANES: usize = 32;

/// For each character id, an entry of `window` rows: what the character adds to a position's
/// units from each slot of that position's window. Ids past the end use the last entry.
#[derive(Clone, Copy)]
pub struct WindowRows<'a> {
    pub rows: &'a [i8],
    pub window: usize,
}

/// For each class of lexicon string, an entry of `reach` rows: what a match adds to the units of
/// that many positions in a row.
#[derive(Clone, Copy)]
pub struct MatchRows<'a> {
    pub rows: &'a [i8],
    pub reach: usize,
}

impl Kernel {
    /// `units[i] = bias + Σ over slots j of entry(ids[i + j]).row(j)`.
    #[inline]
    pub fn sum_windows(self, units: &mut [i16], bias: &[i16], entries: WindowRows, ids: &[u16]) {
        let (width, WindowRows { rows, window }) = (bias.len(), entries);
        assert!(width.is_multiple_of(LANES) && (1..=16).contains(&window));
        assert!(rows.len() >= window * width && u32::try_from(rows.len()).is_ok());
        assert_eq!(units.len(), (ids.len() + 1 - window) * width);
        // SAFETY: the assertions are what the loop needs.
        unsafe { sum_windows(self, units, bias, entries, ids) }
    }

    /// `units[i] = bias + Σ` of the rows that start at position `i`'s `count` offsets.
    pub fn sum_rows(
        self,
        units: &mut [i16],
        bias: &[i16],
        rows: &[i8],
        count: usize,
        offsets: &[u32],
    ) {
        let furthest = offsets.iter().fold(0, |top, &offset| offset.max(top)) as usize;
        let spare = rows.len().checked_sub(bias.len());
        assert!(bias.len().is_multiple_of(LANES) && spare.is_some_and(|spare| furthest <= spare));
        // SAFETY: the assertion is what the loop needs.
        unsafe { sum_rows(self, units, bias, rows, count, offsets) }
    }

    /// For each hit, add its class's entry to the units from its start on.
    #[inline]
    pub fn add_match_rows(self, units: &mut [i16], width: usize, entries: MatchRows, hits: &Round) {
        // SAFETY: the loop slices both sides with checks.
        unsafe { add_match_rows(self, units, width, entries, hits) }
    }

    /// The output layer: `scores[i][o] = bias[o] + relu(units[i]) · weights[o]`, in groups of four
    /// outputs.
    #[inline]
    pub fn project(
        self,
        units: &[i16],
        width: usize,
        weights: &[i16],
        bias: &[[i32; 4]],
        scores: &mut [[i32; 4]],
    ) {
        assert!(width > 0 && width.is_multiple_of(LANES) && width.checked_mul(4).is_some());
        // SAFETY: the assertion is what the loop needs.
        unsafe { project(self, units, width, weights, bias, scores) }
    }

    /// The index of the highest of at most 512 scores. Those that differ only in their lowest nine
    /// bits count as equal.
    pub fn argmax(self, scores: &[[i32; 4]]) -> u16 {
        let mut index = 0;
        // SAFETY: the loop is safe code.
        unsafe { argmax(self, scores, &mut index) };
        index
    }
}

dispatch!(fn sum_windows(
    units: &mut [i16], bias: &[i16], entries: WindowRows, ids: &[u16],
) => sum_windows_unrolled);
dispatch!(fn sum_rows(
    units: &mut [i16], bias: &[i16], rows: &[i8], count: usize, offsets: &[u32],
) => sum_rows_loop);
dispatch!(fn add_match_rows(
    units: &mut [i16], width: usize, entries: MatchRows, hits: &Round,
) => add_match_rows_unrolled);
dispatch!(fn project(
    units: &[i16], width: usize, weights: &[i16], bias: &[[i32; 4]], scores: &mut [[i32; 4]],
) => project_unrolled);
dispatch!(fn argmax(scores: &[[i32; 4]], index: &mut u16) => argmax_loop);

/// Where each whole vector of `len` values starts.
#[inline(always)]
fn vectors<S: Simd>(len: usize) -> impl Iterator<Item = usize> {
    (0..len / S::SHORTS).map(|vector| vector * S::SHORTS)
}

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters)]
fn argmax_loop<S: Simd>(scores: &[[i32; 4]], index: &mut u16) {
    // Plainly: `if score > best { (best, index) = (score, i) }`. With the index written over the
    // score's low bits, one `max` keeps both, four lanes at a time.
    const INDEX: i32 = 511;
    let (mut top, mut indices) = ([i32::MIN; 4], [0, 1, 2, 3]);
    for scores in scores {
        for lane in 0..4 {
            top[lane] = top[lane].max((scores[lane] & !INDEX) | indices[lane]);
            indices[lane] += 4;
        }
    }
    *index = (top[0].max(top[1]).max(top[2].max(top[3])) & INDEX) as u16;
}

/// # Safety
/// The processor has `S`, and a whole row follows each offset.
#[inline(always)]
unsafe fn sum_rows_loop<S: Simd>(
    units: &mut [i16],
    bias: &[i16],
    rows: &[i8],
    count: usize,
    offsets: &[u32],
) {
    for (own, offsets) in units.chunks_exact_mut(bias.len()).zip(offsets.chunks_exact(count)) {
        for lane in vectors::<S>(bias.len()) {
            // SAFETY: `lane` is a whole vector short of the width; the rest is the caller's promise.
            unsafe {
                let mut sum = S::load(bias.as_ptr().add(lane));
                for &offset in offsets {
                    sum = S::add(sum, S::widen(rows.as_ptr().add(offset as usize + lane)));
                }
                S::store(own.as_mut_ptr().add(lane), sum);
            }
        }
    }
}

// Each `_unrolled` function repeats the call of its `_loop` with the usual sizes as constants, so
// that the compiler unrolls the inner loops for them.

/// # Safety
/// As for [`sum_windows_loop`].
#[inline(always)]
unsafe fn sum_windows_unrolled<S: Simd>(
    units: &mut [i16],
    bias: &[i16],
    entries: WindowRows,
    ids: &[u16],
) {
    let five = WindowRows { window: 5, ..entries };
    // SAFETY: the same arguments either way.
    unsafe {
        match (bias.len(), entries.window) {
            (32, 5) => sum_windows_loop::<S>(units, &bias[..32], five, ids),
            (64, 5) => sum_windows_loop::<S>(units, &bias[..64], five, ids),
            _ => sum_windows_loop::<S>(units, bias, entries, ids),
        }
    }
}

/// # Safety
/// The processor has `S`. The window has at most 16 slots, and there is an entry.
#[inline(always)]
unsafe fn sum_windows_loop<S: Simd>(
    units: &mut [i16],
    bias: &[i16],
    WindowRows { rows, window }: WindowRows,
    ids: &[u16],
) {
    let (width, entry) = (bias.len(), window * bias.len());
    let last = (rows.len() / entry - 1).min(u16::MAX.into()) as u16;
    // Where each id's entry starts, worked out 64 positions at a time so that it vectorises.
    let mut starts = [0_u32; 64 + 16];
    for (units, first) in units.chunks_mut(64 * width).zip((0..).step_by(64)) {
        for (start, &id) in starts.iter_mut().zip(&ids[first..]) {
            *start = u32::from(id.min(last)) * entry as u32;
        }
        for (own, starts) in units.chunks_exact_mut(width).zip(starts.windows(window)) {
            for lane in vectors::<S>(width) {
                // SAFETY: `lane` is a whole vector short of `width`; ids are clamped to the entries.
                unsafe {
                    let mut sum = S::load(bias.as_ptr().add(lane));
                    for (slot, &start) in starts.iter().enumerate() {
                        let row = rows.as_ptr().add(start as usize + slot * width);
                        sum = S::add(sum, S::widen(row.add(lane)));
                    }
                    S::store(own.as_mut_ptr().add(lane), sum);
                }
            }
        }
    }
}

/// # Safety
/// The processor has `S`.
#[inline(always)]
unsafe fn add_match_rows_unrolled<S: Simd>(
    units: &mut [i16],
    width: usize,
    entries: MatchRows,
    hits: &Round,
) {
    let with_reach = |reach| MatchRows { reach, ..entries };
    // SAFETY: the same arguments either way.
    unsafe {
        match (width, entries.reach) {
            (32, 4) => add_match_rows_loop::<S>(units, 32, with_reach(4), hits),
            (32, 5) => add_match_rows_loop::<S>(units, 32, with_reach(5), hits),
            (64, 4) => add_match_rows_loop::<S>(units, 64, with_reach(4), hits),
            (64, 5) => add_match_rows_loop::<S>(units, 64, with_reach(5), hits),
            _ => add_match_rows_loop::<S>(units, width, entries, hits),
        }
    }
}

/// # Safety
/// The processor has `S`.
#[inline(always)]
unsafe fn add_match_rows_loop<S: Simd>(
    units: &mut [i16],
    width: usize,
    MatchRows { rows, reach }: MatchRows,
    hits: &Round,
) {
    let len = reach * width;
    hits.for_each_hit(
        #[inline(always)]
        |start, class| {
            let to = units[start * width..][..len].as_mut_ptr();
            let from = rows[class * len..][..len].as_ptr();
            for lane in vectors::<S>(len) {
                // SAFETY: both slices above are `len` long, and the caller has `S`.
                unsafe {
                    S::store(to.add(lane), S::add(S::load(to.add(lane)), S::widen(from.add(lane))))
                }
            }
        },
    );
}

/// # Safety
/// As for [`project_loop`].
#[inline(always)]
unsafe fn project_unrolled<S: Simd>(
    units: &[i16],
    width: usize,
    weights: &[i16],
    bias: &[[i32; 4]],
    scores: &mut [[i32; 4]],
) {
    // SAFETY: the same arguments either way.
    unsafe {
        match (width, weights.len()) {
            (32, 128) => project_loop::<S>(units, 32, &weights[..128], &bias[..1], scores),
            (64, 256) => project_loop::<S>(units, 64, &weights[..256], &bias[..1], scores),
            (64, _) => project_loop::<S>(units, 64, weights, bias, scores),
            _ => project_loop::<S>(units, width, weights, bias, scores),
        }
    }
}

/// # Safety
/// The processor has `S`, and `4 × width` does not overflow.
#[inline(always)]
unsafe fn project_loop<S: Simd>(
    units: &[i16],
    width: usize,
    weights: &[i16],
    bias: &[[i32; 4]],
    scores: &mut [[i32; 4]],
) {
    let groups = weights.len() / (4 * width);
    for (own, scores) in units.chunks_exact(width).zip(scores.chunks_exact_mut(groups)) {
        for ((outputs, bias), four) in weights.chunks_exact(4 * width).zip(bias).zip(scores) {
            // SAFETY: `own` is `width` long and `outputs` four times that.
            unsafe {
                let mut sums = [S::zero_sums(); 4];
                for lane in vectors::<S>(width) {
                    let active = S::relu(S::load(own.as_ptr().add(lane)));
                    for (output, sum) in sums.iter_mut().enumerate() {
                        let weights = S::load(outputs.as_ptr().add(output * width + lane));
                        *sum = S::dot(*sum, active, weights);
                    }
                }
                let totals = S::totals(sums);
                *four = [0, 1, 2, 3].map(|output| totals[output].wrapping_add(bias[output]));
            }
        }
    }
}
