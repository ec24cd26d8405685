//! The quantised network: 8-bit rows summed into 16-bit hidden units, then 32-bit scores.
//!
//! `units` holds `width` hidden units for each position, one position after another. A *row* is
//! `width` bytes, one for each unit. Where a caller's width is a constant, the loops unroll.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::ops::Ops;
use super::simd::Simd;

/// Every width is a multiple of this, the most 16-bit values that a vector holds.
pub const LANES: usize = 32;
/// The most positions that a network reads around one.
pub const MAX_WINDOW: usize = 15;

/// For each id, `window` rows: what the character adds from each slot of a window.
#[derive(Clone, Copy)]
pub struct WindowRows<'a> {
    pub entries: &'a [i8],
    pub window: usize,
    /// Later ids count as this one.
    pub last_id: u16,
}

/// Where each whole vector of `len` values starts.
#[inline(always)]
fn vectors<S: Simd>(len: usize) -> impl Iterator<Item = usize> {
    (0..len / S::SHORTS).map(|vector| vector * S::SHORTS)
}

impl<S: Simd> Ops<S> {
    /// `units = bias + Σ rows`, for one position.
    ///
    /// # Safety
    /// `units` and each row are as long as `bias`.
    #[inline(always)]
    unsafe fn sum(
        self,
        units: *mut i16,
        bias: &[i16],
        rows: impl Iterator<Item = *const i8> + Clone,
    ) {
        for first in (0..bias.len() / LANES).map(|group| group * LANES) {
            // SAFETY: each lane is a whole vector short of the width, and `self` exists.
            unsafe {
                // No instruction set needs more than four vectors for `LANES` values.
                let mut sums = [S::load(bias.as_ptr().add(first)); 4];
                for (sum, lane) in sums.iter_mut().zip(vectors::<S>(LANES)) {
                    *sum = S::load(bias.as_ptr().add(first + lane));
                }
                for row in rows.clone() {
                    for (sum, lane) in sums.iter_mut().zip(vectors::<S>(LANES)) {
                        *sum = S::add(*sum, S::widen(row.add(first + lane)));
                    }
                }
                for (&sum, lane) in sums.iter().zip(vectors::<S>(LANES)) {
                    S::store(units.add(first + lane), sum);
                }
            }
        }
    }

    /// `units[i] = bias + Σ over slots j of entry(ids[i + j]).row(j)`.
    #[inline(always)]
    pub fn sum_windows(
        self,
        units: &mut [i16],
        bias: &[i16],
        WindowRows { entries, window, last_id }: WindowRows,
        ids: &[u16],
    ) {
        let (width, entry) = (bias.len(), window.saturating_mul(bias.len()));
        assert!((usize::from(last_id) + 1).saturating_mul(entry) <= entries.len());
        let count = (ids.len() + 1).saturating_sub(window);
        assert!(count.saturating_mul(width) <= units.len() && window > 0);
        // The entries of the latest ids, the last first. With a constant window they stay in registers,
        // which is worth 5% of `spans` on news.
        let mut latest = [entries.as_ptr(); MAX_WINDOW];
        let mut take = |id: u16| {
            let id = select_unpredictable(id < last_id, usize::from(id), usize::from(last_id));
            let own = entries.as_ptr().wrapping_add(id * entry);
            latest = from_fn(|age| age.checked_sub(1).map_or(own, |age| latest[age]));
            latest
        };
        ids.iter().take(window - 1).for_each(|&id| _ = take(id));
        for at in 0..count {
            // SAFETY: by the assertions, the id, the units and each row are within their lists.
            unsafe {
                let latest = take(*ids.get_unchecked(at + window - 1));
                let rows = (0..window).map(|slot| latest[window - 1 - slot].add(slot * width));
                self.sum(units.as_mut_ptr().add(at * width), bias, rows);
            }
        }
    }

    /// `units = bias + Σ` of the rows that start at `offsets`, for one position.
    #[inline(always)]
    pub fn sum_rows(
        self,
        units: &mut [i16],
        bias: &[i16],
        rows: &[i8],
        offsets: impl Iterator<Item = usize> + Clone,
    ) {
        assert!(units.len() == bias.len() && bias.len() <= rows.len());
        let last = rows.len() - bias.len();
        // SAFETY: an offset is clamped to the last whole row.
        unsafe {
            let each = offsets.map(|offset| rows.as_ptr().add(last.min(offset)));
            self.sum(units.as_mut_ptr(), bias, each);
        }
    }

    /// Add rows to the units of as many positions.
    #[inline(always)]
    pub fn add_rows(self, units: &mut [i16], rows: &[i8]) {
        for (to, from) in
            units.as_chunks_mut::<LANES>().0.iter_mut().zip(rows.as_chunks::<LANES>().0)
        {
            for lane in vectors::<S>(LANES) {
                // SAFETY: both are `LANES` long, and `self` exists.
                unsafe {
                    let (to, from) = (to.as_mut_ptr().add(lane), from.as_ptr().add(lane));
                    S::store(to, S::add(S::load(to), S::widen(from)));
                }
            }
        }
    }

    /// Add `relu(units) · weights` to the sums.
    #[inline(always)]
    fn dot(self, mut sums: S::Sums, units: &[i16], weights: &[i16]) -> S::Sums {
        let weights = &weights[..units.len()];
        for lane in vectors::<S>(units.len()) {
            // SAFETY: `lane` is a whole vector short of both, and `self` exists.
            sums = unsafe {
                S::dot(
                    sums,
                    S::relu(S::load(units.as_ptr().add(lane))),
                    S::load(weights.as_ptr().add(lane)),
                )
            };
        }
        sums
    }

    #[inline(always)]
    fn zero_sums(self) -> S::Sums {
        // SAFETY: `self` exists.
        unsafe { S::zero_sums() }
    }

    #[inline(always)]
    fn totals(self, sums: [S::Sums; 4], bias: [i32; 4]) -> [i32; 4] {
        // SAFETY: `self` exists.
        let totals = unsafe { S::totals(sums) };
        [0, 1, 2, 3].map(|index| totals[index].wrapping_add(bias[index]))
    }

    /// Four outputs at one position: `bias[o] + relu(units) · weights[o]`.
    #[inline(always)]
    pub fn project_four(self, units: &[i16], weights: [&[i16]; 4], bias: [i32; 4]) -> [i32; 4] {
        let mut sums = [self.zero_sums(); 4];
        for (sums, weights) in sums.iter_mut().zip(weights) {
            *sums = self.dot(*sums, units, weights);
        }
        self.totals(sums, bias)
    }

    /// Every output at one position, in groups of four.
    #[inline(always)]
    pub fn project(
        self,
        units: &[i16],
        weights: &[i16],
        bias: &[[i32; 4]],
        scores: &mut [[i32; 4]],
    ) {
        let width = units.len();
        for ((weights, &bias), scores) in weights.chunks_exact(4 * width).zip(bias).zip(scores) {
            *scores =
                self.project_four(units, [0, 1, 2, 3].map(|row| &weights[row * width..]), bias);
        }
    }

    /// The score of the gap before each position, four positions at a time: `bias + relu(units[i - 1])
    /// · before + relu(units[i]) · after`. `carry` is the middle term of the first, and that of the
    /// next is returned.
    #[inline(always)]
    pub fn project_gaps(
        self,
        units: &[i16],
        [before, after]: [&[i16]; 2],
        bias: i32,
        carry: i32,
        scores: &mut [[i32; 4]],
    ) -> i32 {
        let (width, mut pending) = (before.len(), self.zero_sums());
        for (units, scores) in units.chunks_exact(4 * width).zip(scores.iter_mut()) {
            let mut sums = [pending; 4];
            for (sums, own) in sums.iter_mut().zip(units.chunks_exact(width)) {
                *sums = self.dot(pending, own, after);
                pending = self.dot(self.zero_sums(), own, before);
            }
            *scores = self.totals(sums, [bias; 4]);
        }
        scores[0][0] = scores[0][0].wrapping_add(carry);
        self.totals([pending; 4], [0; 4])[0]
    }
}
