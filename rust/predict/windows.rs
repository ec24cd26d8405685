//! A window network over words, as the tagger and the name finder both are.

use super::quantised::Quantised;
use crate::kernel::{Kernel, Ops, Simd, prefetch};
use crate::lexicon::Lexicon;
use crate::model::Network;
use crate::model::names::{Rows, TABLES};
use crate::model::tagger::{FIRST_CHARACTER, LAST_CHARACTER, RADIUS, WINDOWS, WORD};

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

    #[inline(always)]
    fn entry(&self, width: usize, table: usize, rows: &Rows) -> usize {
        self.starts[table] + usize::from(rows[table]) * WINDOWS[table] * width
    }

    /// Start to load what a word adds to its own hidden layer and its neighbours', from the large tables.
    #[inline(always)]
    pub fn prefetch(&self, width: usize, rows: &Rows) {
        for table in [WORD, FIRST_CHARACTER, LAST_CHARACTER] {
            let entry = self.quantised.rows.as_ptr().wrapping_add(self.entry(width, table, rows));
            for line in 0..(WINDOWS[table] * width).div_ceil(64) {
                prefetch(entry.wrapping_add(64 * line));
            }
        }
    }

    /// The hidden layer of word `word` of a padded sentence, which starts from `bias`.
    #[inline(always)]
    pub fn hidden_layer<S: Simd>(
        &self,
        ops: Ops<S>,
        (sentence, word): (&[Rows], usize),
        bias: &[i16],
        units: &mut [i16],
    ) {
        let (around, width) = (&sentence[word..word + 2 * RADIUS + 1], bias.len());
        let (mut offsets, mut count) = ([0; TABLES * (2 * RADIUS + 1)], 0);
        for (table, &window) in WINDOWS[..N].iter().enumerate() {
            for slot in 0..window {
                offsets[count] =
                    self.entry(width, table, &around[RADIUS + slot - window / 2]) + slot * width;
                count += 1;
            }
        }
        ops.sum_rows(units, bias, &self.quantised.rows, offsets[..count].iter().copied());
        self.quantised.activate(units);
    }
}

/// Evaluate `$body` with the network's kernel as `$ops` and its width as `$width`, which is a constant
/// where it is a usual one.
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
