//! A window network over words, as the tagger and the name finder both are.

use super::quantised::Quantised;
use crate::kernel::{Kernel, MAX_WINDOW, prefetch};
use crate::lexicon::Lexicon;
use crate::model::Network;
use crate::model::names::Rows;

/// Positions before and after a sentence, for the widest window.
pub const PAD: usize = MAX_WINDOW / 2;

/// One of the rows that are summed for a word.
struct Lookup {
    /// Which of the rows of the words in the widest window selects it.
    index: u16,
    /// Later entries count as this one, which is a copy of the unknown symbol's.
    last_entry: u16,
    /// The offset of the row in entry 0, and the distance between entries.
    first_offset: u32,
    stride: u32,
}

pub struct WordNetwork {
    pub quantised: Quantised,
    lookups: Vec<Lookup>,
}

impl WordNetwork {
    /// The first `tables` are selected by a word's [`Rows`].
    pub fn new(network: &Network, tables: usize, kernel: Kernel) -> Self {
        let quantised = Quantised::new(network, &Lexicon::default(), kernel);
        let (width, mut lookups) = (quantised.width, Vec::new());
        for (table, shape) in network.shape.tables[..tables].iter().enumerate() {
            lookups.extend((0..shape.window).map(|slot| Lookup {
                index: ((PAD + slot - shape.window / 2) * size_of::<Rows>() / size_of::<u16>()
                    + table) as u16,
                last_entry: shape.rows.try_into().unwrap_or(u16::MAX),
                first_offset: (quantised.section_starts[table] + slot * width) as u32,
                stride: (shape.window * width) as u32,
            }));
        }
        Self { quantised, lookups }
    }

    pub fn lookups(&self) -> usize {
        self.lookups.len()
    }

    /// Write the offsets of the rows for word `word` of a padded sentence, which start to load.
    #[inline(always)]
    pub fn window_offsets(&self, sentence: &[Rows], word: usize, offsets: &mut [u32]) {
        let around = sentence[word..][..MAX_WINDOW].as_flattened();
        for (offset, lookup) in offsets.iter_mut().zip(&self.lookups) {
            let entry = around[usize::from(lookup.index)].min(lookup.last_entry);
            *offset = lookup.first_offset + u32::from(entry) * lookup.stride;
            prefetch(self.quantised.rows.as_ptr().wrapping_add(*offset as usize));
        }
    }
}
