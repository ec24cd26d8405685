//! A window network over words, as the tagger and the name finder both are.

use super::quantised::Quantised;
use crate::kernel::{Kernel, Ops, Simd, prefetch};
use crate::lexicon::Lexicon;
use crate::model::Network;
use crate::model::names::{Rows, TABLES};
use crate::model::tagger::{RADIUS, WINDOWS};

/// It reads the first `N` of a word's [`Rows`].
pub struct WordNetwork<const N: usize> {
    pub quantised: Quantised,
    /// Where each table's entries start among the rows.
    starts: [usize; N],
}

impl<const N: usize> WordNetwork<N> {
    pub fn new(network: &Network, kernel: Kernel) -> Self {
        let quantised = Quantised::new(network, &Lexicon::default(), kernel);
        Self { starts: std::array::from_fn(|table| quantised.section_starts[table]), quantised }
    }

    /// A function that starts to load a word's entries in these tables: 10% of `tag` on news.
    #[inline(always)]
    pub fn prefetcher<const M: usize>(&self, width: usize, tables: [usize; M]) -> impl Fn(&Rows) {
        let starts =
            tables.map(|table| self.quantised.rows.as_ptr().wrapping_add(self.starts[table]));
        #[inline(always)]
        move |rows: &Rows| {
            for (table, start) in tables.into_iter().zip(starts) {
                let size = WINDOWS[table] * width;
                let entry = start.wrapping_add(usize::from(rows[table]) * size);
                (0..size.div_ceil(64)).for_each(|line| prefetch(entry.wrapping_add(64 * line)));
            }
        }
    }

    /// `units = bias + Σ` of some rows, for the word whose window starts `around`. `reads` chooses their
    /// tables.
    #[inline(always)]
    pub fn add_rows<S: Simd>(
        &self,
        ops: Ops<S>,
        around: &[Rows],
        reads: impl Fn(usize) -> bool,
        bias: &[i16],
        units: &mut [i16],
    ) {
        let (around, width) = (&around[..2 * RADIUS + 1], bias.len());
        let (mut offsets, mut count) = ([0; TABLES * (2 * RADIUS + 1)], 0);
        for (table, &window) in WINDOWS[..N].iter().enumerate() {
            for slot in 0..window {
                if reads(table) {
                    let row = usize::from(around[RADIUS + slot - window / 2][table]);
                    offsets[count] = self.starts[table] + (row * window + slot) * width;
                    count += 1;
                }
            }
        }
        ops.sum_rows(units, bias, &self.quantised.rows, offsets[..count].iter().copied());
    }
}

/// Evaluate `$body` with the network's kernel as `$ops` and its width as `$width`, which is a constant
/// where it is a usual one: 5% of `tag` and 7% of a coarse `cut` on queries.
macro_rules! with_network {
    ($network:expr, |$ops:ident, $width:ident| $body:expr) => {
        match $network.quantised.width {
            32 => $crate::kernel::with_ops!($network.quantised.kernel, |$ops| {
                let $width = 32;
                $body
            }),
            64 => $crate::kernel::with_ops!($network.quantised.kernel, |$ops| {
                let $width = 64;
                $body
            }),
            $width => $crate::kernel::with_ops!($network.quantised.kernel, |$ops| $body),
        }
    };
}
pub(super) use with_network;
