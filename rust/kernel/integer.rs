//! The compiled network: 8-bit table rows summed into 16-bit units, then 32-bit tag scores.
//!
//! `units` holds `width` hidden units for each position, one position after another.

use super::{Hit, Kernel, Simd};

/// Every width is a multiple of this, the most 16-bit values that a vector holds.
pub const LANES: usize = 32;

impl Kernel {
    /// For each position `i`, sum row `j` of entry `ids[i + j]` over the window. The sum starts
    /// from `bias`, or without one from what `units` holds. Ids past the table use its last entry.
    pub fn gather(
        self,
        units: &mut [i16],
        width: usize,
        bias: Option<&[i16]>,
        table: &[i8],
        window: usize,
        ids: &[u16],
    ) {
        assert!(width.is_multiple_of(LANES) && bias.is_none_or(|bias| bias.len() == width));
        assert!(window > 0 && table.len() >= window * width);
        assert_eq!(units.len(), (ids.len() + 1 - window) * width);
        // SAFETY: the assertions are the bounds that `gather_any` needs.
        unsafe { gather(self, units, width, bias, table, window, ids) }
    }

    /// For each hit, add entry `hit.class` of `table`, `span` values long, from position `hit.at`.
    pub fn spread(self, units: &mut [i16], width: usize, table: &[i8], span: usize, hits: &[Hit]) {
        assert!(span.is_multiple_of(LANES));
        // SAFETY: `span` is whole vectors, and the loop slices both sides with checks.
        unsafe { spread(self, units, width, table, span, hits) }
    }

    /// Multiply each position's units, negative ones as zero, by every row of `weights`.
    pub fn project(self, units: &[i16], width: usize, weights: &[i16], scores: &mut [[i32; 4]]) {
        assert!(width > 0 && width.is_multiple_of(LANES));
        // SAFETY: `width` is whole vectors, and the loop takes only whole chunks of its slices.
        unsafe { project(self, units, width, weights, scores) }
    }

    /// The index of the highest sum of a score and its bias, among at most 512. Sums that differ
    /// only in their lowest nine bits count as equal.
    pub fn best(self, scores: &[i32], bias: &[i32]) -> u16 {
        let mut index = 0;
        // SAFETY: the loop is safe code.
        unsafe { best(self, scores, bias, &mut index) };
        index
    }
}

dispatch!(fn gather(
    units: &mut [i16], width: usize, bias: Option<&[i16]>, table: &[i8], window: usize, ids: &[u16],
) => gather_any);
dispatch!(fn spread(
    units: &mut [i16], width: usize, table: &[i8], span: usize, hits: &[Hit],
) => spread_any);
dispatch!(fn project(
    units: &[i16], width: usize, weights: &[i16], scores: &mut [[i32; 4]],
) => project_any);
dispatch!(fn best(scores: &[i32], bias: &[i32], index: &mut u16) => best_any);

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters)]
unsafe fn best_any<S: Simd>(scores: &[i32], bias: &[i32], index: &mut u16) {
    let sums = scores.iter().zip(bias).map(|(score, &bias)| score.wrapping_add(bias));
    *index =
        sums.zip(0..).fold(i32::MIN, |top, (sum, index)| top.max(sum & !511 | index)) as u16 & 511;
}

// Each other `_any` function repeats its call with the fast preset's sizes as constants, which unrolls
// the inner loops.

#[inline(always)]
unsafe fn gather_any<S: Simd>(
    units: &mut [i16],
    width: usize,
    bias: Option<&[i16]>,
    table: &[i8],
    window: usize,
    ids: &[u16],
) {
    // SAFETY: the same arguments either way.
    unsafe {
        match (width, window, bias) {
            (64, 5, Some(bias)) => gather_sized::<S>(units, 64, Some(bias), table, 5, ids),
            _ => gather_sized::<S>(units, width, bias, table, window, ids),
        }
    }
}

#[inline(always)]
unsafe fn gather_sized<S: Simd>(
    units: &mut [i16],
    width: usize,
    bias: Option<&[i16]>,
    table: &[i8],
    window: usize,
    ids: &[u16],
) {
    let entry = window * width;
    let last = table.len() / entry - 1;
    for (own, context) in units.chunks_exact_mut(width).zip(ids.windows(window)) {
        let own = own.as_mut_ptr();
        let start = bias.map_or(own.cast_const(), <[i16]>::as_ptr);
        for lane in (0..width / S::SHORTS).map(|vector| vector * S::SHORTS) {
            // SAFETY: `lane` is a whole vector short of `width`, and ids are clamped to the table.
            unsafe {
                let mut sum = S::load(start.add(lane));
                for (slot, &id) in context.iter().enumerate() {
                    let row = usize::from(id).min(last) * entry + slot * width;
                    sum = S::add(sum, S::widen(table.as_ptr().add(row + lane)));
                }
                S::store(own.add(lane), sum);
            }
        }
    }
}

#[inline(always)]
unsafe fn spread_any<S: Simd>(
    units: &mut [i16],
    width: usize,
    table: &[i8],
    span: usize,
    hits: &[Hit],
) {
    // SAFETY: the same arguments either way.
    unsafe {
        match (width, span) {
            (64, 256) => spread_sized::<S>(units, 64, table, 256, hits),
            (64, 320) => spread_sized::<S>(units, 64, table, 320, hits),
            _ => spread_sized::<S>(units, width, table, span, hits),
        }
    }
}

#[inline(always)]
unsafe fn spread_sized<S: Simd>(
    units: &mut [i16],
    width: usize,
    table: &[i8],
    span: usize,
    hits: &[Hit],
) {
    for hit in hits {
        let to = units[hit.at as usize * width..][..span].as_mut_ptr();
        let from = table[hit.class as usize * span..][..span].as_ptr();
        for lane in (0..span / S::SHORTS).map(|vector| vector * S::SHORTS) {
            // SAFETY: both slices above are `span` long.
            unsafe {
                S::store(to.add(lane), S::add(S::load(to.add(lane)), S::widen(from.add(lane))))
            }
        }
    }
}

#[inline(always)]
unsafe fn project_any<S: Simd>(
    units: &[i16],
    width: usize,
    weights: &[i16],
    scores: &mut [[i32; 4]],
) {
    // SAFETY: the same arguments either way.
    unsafe {
        match (width, weights.len()) {
            (64, 256) => project_sized::<S>(units, 64, &weights[..256], scores),
            _ => project_sized::<S>(units, width, weights, scores),
        }
    }
}

#[inline(always)]
unsafe fn project_sized<S: Simd>(
    units: &[i16],
    width: usize,
    weights: &[i16],
    scores: &mut [[i32; 4]],
) {
    let groups = weights.len() / (4 * width);
    for (own, scores) in units.chunks_exact(width).zip(scores.chunks_exact_mut(groups)) {
        for (rows, four) in weights.chunks_exact(4 * width).zip(scores) {
            // SAFETY: `own` is `width` long and `rows` four times that.
            unsafe {
                let mut sums = [S::no_sums(); 4];
                for lane in (0..width / S::SHORTS).map(|vector| vector * S::SHORTS) {
                    let active = S::relu(S::load(own.as_ptr().add(lane)));
                    for (row, sum) in sums.iter_mut().enumerate() {
                        *sum = S::dot(*sum, active, S::load(rows.as_ptr().add(row * width + lane)));
                    }
                }
                *four = S::totals(sums);
            }
        }
    }
}
