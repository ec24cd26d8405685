//! The compiled network: 8-bit table rows summed into 16-bit units, then 32-bit tag scores.
//!
//! `units` holds `width` hidden units for each position, one position after another.

use super::{Hit, Kernel, Simd};

/// Every width is a multiple of this, the most 16-bit values that a vector holds.
pub const LANES: usize = 32;

impl Kernel {
    /// For each position `i`, add to `bias` row `j` of entry `ids[i + j]`, over the window.
    /// Ids past the table use its last entry.
    pub fn gather(self, units: &mut [i16], bias: &[i16], table: &[i8], window: usize, ids: &[u16]) {
        let width = bias.len();
        assert!(
            width.is_multiple_of(LANES)
                && (1..=16).contains(&window)
                && table.len() >= window * width
        );
        assert_eq!(units.len(), (ids.len() + 1 - window) * width);
        // SAFETY: the assertions are the bounds that `gather_any` needs.
        unsafe { gather(self, units, bias, table, window, ids) }
    }

    /// For each position, add to `bias` the rows of `table` that start at its `count` offsets.
    pub fn sum_rows(
        self,
        units: &mut [i16],
        bias: &[i16],
        table: &[i8],
        count: usize,
        offsets: &[u32],
    ) {
        let furthest = offsets.iter().fold(0, |top, &offset| offset.max(top)) as usize;
        assert!(bias.len().is_multiple_of(LANES) && furthest + bias.len() <= table.len());
        // SAFETY: the assertion is the bound that `sum_rows_any` needs.
        unsafe { sum_rows(self, units, bias, table, count, offsets) }
    }

    /// For each hit, add entry `hit.class` of `table`, `span` values long, from position `hit.at`.
    pub fn spread(self, units: &mut [i16], width: usize, table: &[i8], span: usize, hits: &[Hit]) {
        assert!(span.is_multiple_of(LANES));
        // SAFETY: `span` is whole vectors, and the loop slices both sides with checks.
        unsafe { spread(self, units, width, table, span, hits) }
    }

    /// Multiply each position's units, negative ones as zero, by every row of `weights`, and
    /// add that row's bias.
    pub fn project(
        self,
        units: &[i16],
        width: usize,
        weights: &[i16],
        bias: &[[i32; 4]],
        scores: &mut [[i32; 4]],
    ) {
        assert!(width > 0 && width.is_multiple_of(LANES));
        // SAFETY: `width` is whole vectors, and the loop takes only whole chunks of its slices.
        unsafe { project(self, units, width, weights, bias, scores) }
    }

    /// The index of the highest of at most 512 scores. Those that differ
    /// only in their lowest nine bits count as equal.
    pub fn best(self, scores: &[[i32; 4]]) -> u16 {
        let mut index = 0;
        // SAFETY: the loop is safe code.
        unsafe { best(self, scores, &mut index) };
        index
    }
}

dispatch!(fn gather(
    units: &mut [i16], bias: &[i16], table: &[i8], window: usize, ids: &[u16],
) => gather_any);
dispatch!(fn sum_rows(
    units: &mut [i16], bias: &[i16], table: &[i8], count: usize, offsets: &[u32],
) => sum_rows_any);
dispatch!(fn spread(
    units: &mut [i16], width: usize, table: &[i8], span: usize, hits: &[Hit],
) => spread_any);
dispatch!(fn project(
    units: &[i16], width: usize, weights: &[i16], bias: &[[i32; 4]], scores: &mut [[i32; 4]],
) => project_any);
dispatch!(fn best(scores: &[[i32; 4]], index: &mut u16) => best_any);

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters)]
unsafe fn best_any<S: Simd>(scores: &[[i32; 4]], index: &mut u16) {
    let (mut top, mut indices) = ([i32::MIN; 4], [0, 1, 2, 3]);
    for scores in scores {
        for lane in 0..4 {
            top[lane] = top[lane].max((scores[lane] & !511) | indices[lane]);
            indices[lane] += 4;
        }
    }
    *index = top[0].max(top[1]).max(top[2].max(top[3])) as u16 & 511;
}

#[inline(always)]
unsafe fn sum_rows_any<S: Simd>(
    units: &mut [i16],
    bias: &[i16],
    table: &[i8],
    count: usize,
    offsets: &[u32],
) {
    for (own, offsets) in units.chunks_exact_mut(bias.len()).zip(offsets.chunks_exact(count)) {
        for lane in (0..bias.len() / S::SHORTS).map(|vector| vector * S::SHORTS) {
            // SAFETY: `lane` is a whole vector short of the width, and every row is in the table.
            unsafe {
                let mut sum = S::load(bias.as_ptr().add(lane));
                for &offset in offsets {
                    sum = S::add(sum, S::widen(table.as_ptr().add(offset as usize + lane)));
                }
                S::store(own.as_mut_ptr().add(lane), sum);
            }
        }
    }
}

// Each `_any` function below repeats its call with the usual sizes as constants, which unrolls
// the inner loops.

#[inline(always)]
unsafe fn gather_any<S: Simd>(
    units: &mut [i16],
    bias: &[i16],
    table: &[i8],
    window: usize,
    ids: &[u16],
) {
    // SAFETY: the same arguments either way.
    unsafe {
        match (bias.len(), window) {
            (32, 5) => gather_sized::<S>(units, &bias[..32], table, 5, ids),
            (64, 5) => gather_sized::<S>(units, &bias[..64], table, 5, ids),
            _ => gather_sized::<S>(units, bias, table, window, ids),
        }
    }
}

#[inline(always)]
unsafe fn gather_sized<S: Simd>(
    units: &mut [i16],
    bias: &[i16],
    table: &[i8],
    window: usize,
    ids: &[u16],
) {
    let (width, entry) = (bias.len(), window * bias.len());
    let last = (table.len() / entry - 1).min(u16::MAX.into()) as u16;
    // Where each id's entry starts, worked out a stretch at a time so that it vectorises.
    let mut starts = [0_u32; 80];
    for (units, first) in units.chunks_mut(64 * width).zip((0..).step_by(64)) {
        for (start, &id) in starts.iter_mut().zip(&ids[first..]) {
            *start = u32::from(id.min(last)) * entry as u32;
        }
        for (own, starts) in units.chunks_exact_mut(width).zip(starts.windows(window)) {
            for lane in (0..width / S::SHORTS).map(|vector| vector * S::SHORTS) {
                // SAFETY: `lane` is a whole vector short of `width`; ids are clamped to the table.
                unsafe {
                    let mut sum = S::load(bias.as_ptr().add(lane));
                    for (slot, &start) in starts.iter().enumerate() {
                        sum = S::add(
                            sum,
                            S::widen(table.as_ptr().add(start as usize + slot * width + lane)),
                        );
                    }
                    S::store(own.as_mut_ptr().add(lane), sum);
                }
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
            (32, 128) => spread_sized::<S>(units, 32, table, 128, hits),
            (32, 160) => spread_sized::<S>(units, 32, table, 160, hits),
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
    bias: &[[i32; 4]],
    scores: &mut [[i32; 4]],
) {
    // SAFETY: the same arguments either way.
    unsafe {
        match (width, weights.len()) {
            (32, 128) => project_sized::<S>(units, 32, &weights[..128], &bias[..1], scores),
            (64, 256) => project_sized::<S>(units, 64, &weights[..256], &bias[..1], scores),
            (64, _) => project_sized::<S>(units, 64, weights, bias, scores),
            _ => project_sized::<S>(units, width, weights, bias, scores),
        }
    }
}

#[inline(always)]
unsafe fn project_sized<S: Simd>(
    units: &[i16],
    width: usize,
    weights: &[i16],
    bias: &[[i32; 4]],
    scores: &mut [[i32; 4]],
) {
    let groups = weights.len() / (4 * width);
    for (own, scores) in units.chunks_exact(width).zip(scores.chunks_exact_mut(groups)) {
        for ((rows, bias), four) in weights.chunks_exact(4 * width).zip(bias).zip(scores) {
            // SAFETY: `own` is `width` long and `rows` four times that.
            unsafe {
                let mut sums = [S::no_sums(); 4];
                for lane in (0..width / S::SHORTS).map(|vector| vector * S::SHORTS) {
                    let active = S::relu(S::load(own.as_ptr().add(lane)));
                    for (row, sum) in sums.iter_mut().enumerate() {
                        *sum = S::dot(*sum, active, S::load(rows.as_ptr().add(row * width + lane)));
                    }
                }
                let totals = S::totals(sums);
                *four = [0, 1, 2, 3].map(|row| totals[row].wrapping_add(bias[row]));
            }
        }
    }
}
