//! The network over characters: from their ids to the scores of their tags.

use std::ops::Range;

use super::quantised::Quantised;
use crate::kernel::{Aligned, Kernel, MAX_POSITIONS, MatchRows, WindowRows};
use crate::lexicon::{Index, LONGEST, Matches, margin, reach};
use crate::model::StoredModel;
use crate::text::vocabulary::{START, STOP};

/// A block of characters has about this many hidden units, which stay in the first-level cache.
const BLOCK_UNITS: usize = 8192;
/// The furthest that a match reaches before its start.
const LEAD: usize = margin(1);

pub struct Scorer {
    pub network: Quantised,
    pub index: Index,
    window: usize,
    has_lexicon: bool,
    /// How many characters are scored at a time.
    block: usize,
}

/// The runs of a text in one row, as the network reads them, and scratch space for scoring them.
#[derive(Default)]
pub struct Input {
    /// Each run after a separator of start symbols, and the last one before stop symbols.
    ids: Vec<u16>,
    units: Aligned<i16>,
    matches: Matches,
}

impl Scorer {
    pub fn new(model: &StoredModel, kernel: Kernel) -> Self {
        let mut network = Quantised::new(&model.network, &model.lexicon, kernel);
        let (window, width) = (model.network.shape.tables[0].window, network.width);
        // A start symbol is only ever read to the left of a character. Giving it the stop symbol's
        // rows on the right lets one separator end a run and begin the next.
        let right_half = |id: u16| {
            (usize::from(id) * window + window / 2 + 1) * width
                ..usize::from(id + 1) * window * width
        };
        network.rows.copy_within(right_half(STOP), right_half(START).start);
        Self {
            index: Index::new(&model.lexicon, kernel),
            window,
            has_lexicon: !model.lexicon.sources.is_empty(),
            block: (BLOCK_UNITS / width).clamp(32, MAX_POSITIONS - LONGEST - LEAD),
            network,
        }
    }

    /// How many positions lie between two runs: enough that neither sees the other.
    #[inline]
    pub fn separator(&self) -> usize {
        LEAD.max(self.window / 2)
    }

    /// Score the `runs` of `ids`, each as a sentence of its own. Their scores follow one another,
    /// with those of a [separator](Self::separator) between.
    #[inline]
    pub fn score(
        &self,
        ids: &[u16],
        runs: &[Range<usize>],
        input: &mut Input,
        scores: &mut [[i32; 4]],
    ) {
        input.ids.clear();
        for run in runs {
            input.ids.extend(std::iter::repeat_n(START, self.separator()));
            input.ids.extend_from_slice(&ids[run.clone()]);
        }
        let len = input.ids.len() - self.separator();
        input.ids.extend_from_slice(&[STOP; 8]);
        let groups = self.network.groups();
        for start in (0..len).step_by(self.block) {
            let end = len.min(start + self.block);
            let units = self.hidden_layer(start..end, len, input);
            self.network.score(units, &mut scores[start * groups..end * groups]);
        }
    }

    /// The hidden units of a `block` of the `len` positions of the input.
    #[inline]
    fn hidden_layer<'a>(
        &self,
        block: Range<usize>,
        len: usize,
        input: &'a mut Input,
    ) -> &'a mut [i16] {
        let Input { ids, units, matches } = input;
        let (network, width) = (&self.network, self.network.width);
        // Matches that start just outside the block still reach into it. `units` has room for all
        // that they add, from `LEAD` positions before the first that is searched.
        let searched = block.start.saturating_sub(LONGEST)..len.min(block.end + LEAD);
        let units = units.scratch((LEAD + searched.len() + reach(LONGEST)) * width);
        let offset = |position: usize| (LEAD + position - searched.start) * width;
        let own = offset(block.start)..offset(block.end);

        // Arithmetic fills the time that each round of the search waits for memory.
        let text = &ids[self.separator() + searched.start..];
        let shortest = self.has_lexicon.then(|| self.index.start(text, searched.len(), matches));
        let windows = &ids[self.separator() + block.start - self.window / 2..];
        let entries = WindowRows { rows: network.section(0), window: self.window };
        let windows = &windows[..block.len() + self.window - 1];
        network.kernel.sum_windows(&mut units[own.clone()], &network.bias, entries, windows);
        if let Some(shortest) = shortest {
            let mut len = shortest;
            while len == 1 || self.index.find(text, len, matches) {
                self.add_matches(len, matches, units);
                len += 1;
            }
        }
        &mut units[own]
    }

    #[inline]
    fn add_matches(&self, len: usize, matches: &Matches, units: &mut [i16]) {
        let network = &self.network;
        let units = &mut units[(LEAD - margin(len)) * network.width..];
        let entries = MatchRows { rows: network.section(len), reach: reach(len) };
        network.kernel.add_match_rows(units, network.width, entries, matches.of_length(len));
    }
}
