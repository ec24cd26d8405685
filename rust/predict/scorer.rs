//! The network over characters: from their ids to the scores of their tags, or of their gaps.

use std::ops::Range;

use super::quantised::Quantised;
use crate::kernel::{Aligned, Kernel, Ops, Padded, Simd, WindowRows, prefetch, with_ops};
use crate::lattice::{B, E};
use crate::lexicon::{Hit, Index, LONGEST, MAX_POSITIONS, Search, WordStarts, margin, reach};
use crate::model::{StoredModel, side_by_side};
use crate::text::vocabulary::{START, STOP};

/// A block of characters has about this many hidden units, which stay in the first-level cache.
const BLOCK_UNITS: usize = 8192;
/// The furthest that a match reaches before its start.
const LEAD: usize = margin(1);
/// The stop symbols after the input: enough for the widest window and the longest match.
const TAIL: usize = 8;
/// The most characters in a short text.
const SHORT: usize = 24;

pub struct Scorer {
    pub network: Quantised,
    pub index: Index,
    /// Whether it gives one score for the gap before each character, and not four for its tags.
    pub scores_gaps: bool,
    window: usize,
    /// The id that stands for all those without an embedding.
    last_id: u16,
    has_lexicon: bool,
    /// How many characters are scored at a time: a multiple of four.
    block: usize,
}

/// The runs of a text in one row, as the network reads them, and scratch space for scoring them.
#[derive(Default)]
pub struct Input {
    /// The stretches of the text that are scored, and the position of each among the scores.
    pub runs: Vec<Range<usize>>,
    pub positions: Vec<usize>,
    /// How many positions there are from the start of the first to the end of the last.
    len: usize,
    /// Each run after a separator of start symbols, and the last one before stop symbols.
    ids: Padded<u16>,
    units: Aligned<i16>,
    search: Search,
    pub recording: Recording,
    pub words: WordStarts,
}

/// Which matches of the lexicon a later stage will ask for.
#[derive(Clone, Copy, Default)]
pub struct Recording {
    pub words: bool,
    pub coarse_words: bool,
}

/// The sizes of the network, as constants where they are the usual ones, which takes a quarter off
/// `cut` on news.
#[derive(Clone, Copy, PartialEq)]
struct Sizes {
    width: usize,
    window: usize,
}

impl Sizes {
    /// How many positions lie between two runs: enough that neither sees the other.
    #[inline]
    fn separator(self) -> usize {
        LEAD.max(self.window / 2)
    }
}

impl Scorer {
    /// With `gaps` it scores gaps, if the model is such that those say all.
    pub fn new(model: &StoredModel, kernel: Kernel, gaps: bool) -> Self {
        // Two threads take 15% off the import and first `cut`.
        let (mut network, index) = side_by_side(
            || Quantised::new(&model.network, &model.lexicon, kernel),
            || Index::new(&model.lexicon, kernel),
        );
        let (table, width) = (model.network.shape.tables[0], network.width);
        // A start symbol is only ever read to the left of a character. Giving it the stop symbol's
        // rows on the right lets one separator end a run and begin the next.
        let right_half = |id: u16| {
            let entry = usize::from(id) * table.window;
            (entry + table.window / 2 + 1) * width..(entry + table.window) * width
        };
        network.rows.copy_within(right_half(STOP), right_half(START).start);
        let scores_gaps = gaps && model.network.scores_only_gaps();
        Self {
            index,
            scores_gaps,
            window: table.window,
            last_id: table.rows.try_into().unwrap_or(u16::MAX),
            has_lexicon: !model.lexicon.sources.is_empty(),
            block: (BLOCK_UNITS / width).clamp(32, MAX_POSITIONS - LONGEST - LEAD) / 4 * 4,
            network,
        }
    }

    /// For a short text, start to load what scoring it will read. Its arithmetic is too little to
    /// hide the waits for memory, so they must begin while the rules are at work: 15% on queries.
    #[inline]
    pub fn prefetch(&self, ids: &[u16]) {
        if ids.len() <= SHORT {
            self.index.prefetch(ids);
        }
    }

    /// Score the input's runs of `ids`, each as a sentence of its own.
    #[inline]
    pub fn score(&self, ids: &[u16], input: &mut Input, scores: &mut Padded<i32>) {
        let (kernel, sizes) =
            (self.network.kernel, Sizes { width: self.network.width, window: self.window });
        input.pack(ids, sizes.separator());
        if input.recording.words | input.recording.coarse_words {
            input.words.reset(input.len);
        }
        let fours = if self.scores_gaps {
            input.len.div_ceil(4)
        } else {
            input.len * self.network.groups()
        };
        let scores = scores.scratch(4 * fours).as_chunks_mut().0;
        const NARROW: Sizes = Sizes { width: 32, window: 5 };
        const WIDE: Sizes = Sizes { width: 64, window: 5 };
        match sizes {
            NARROW => with_ops!(kernel, |ops| self.blocks(ops, NARROW, input, scores)),
            WIDE => with_ops!(kernel, |ops| self.blocks(ops, WIDE, input, scores)),
            _ => with_ops!(kernel, |ops| self.blocks(ops, sizes, input, scores)),
        }
    }

    #[inline(always)]
    fn blocks<S: Simd>(
        &self,
        ops: Ops<S>,
        sizes: Sizes,
        input: &mut Input,
        scores: &mut [[i32; 4]],
    ) {
        let (network, width, mut carry) = (&self.network, sizes.width, 0);
        let (output, groups, mut end) = (&network.output, network.groups(), 0);
        while end < input.len {
            let start = end;
            end = input.len.min(start + self.block);
            let units = self.hidden_layer(ops, sizes, start..end, input);
            network.activate(units);
            if self.scores_gaps {
                let (weights, bias) =
                    ([E, B].map(|tag| output.weights(tag, width)), output.bias(E) + output.bias(B));
                carry = ops.project_gaps(units, weights, bias, carry, &mut scores[start / 4..]);
            } else {
                let scores = scores[start * groups..end * groups].chunks_exact_mut(groups);
                for (units, scores) in units.chunks_exact(width).zip(scores) {
                    output.project(ops, units, scores);
                }
            }
        }
    }

    /// The hidden units of a `block` of the input, and of whatever makes it a multiple of four.
    #[inline(always)]
    fn hidden_layer<'a, S: Simd>(
        &self,
        ops: Ops<S>,
        sizes @ Sizes { width, window }: Sizes,
        block: Range<usize>,
        Input { len, ids, units, search, recording, words, .. }: &'a mut Input,
    ) -> &'a mut [i16] {
        // Matches that start just outside the block still reach into it. `units` has room for all
        // that they add, from `LEAD` positions before the first that is searched.
        let searched = block.start.saturating_sub(LONGEST)..(block.end + LEAD).min(*len);
        let units = units.scratch((LEAD + searched.len() + reach(LONGEST)) * width);
        let text = &ids[sizes.separator() + searched.start..];

        // Arithmetic fills the time that each round of the search waits for memory.
        if self.has_lexicon {
            self.index.start(ops, text, searched.len(), search);
        }
        let windows =
            &ids[sizes.separator() + searched.start - window / 2..][..searched.len() + window - 1];
        let rows = WindowRows { entries: &self.network.rows, window, last_id: self.last_id };
        ops.sum_windows(&mut units[LEAD * width..], &self.network.bias[..width], rows, windows);
        if self.has_lexicon {
            let longest = self.add_matches(ops, units, width, text, search);
            if recording.words {
                words.record(&self.index, search, longest, searched.start);
            }
            if recording.coarse_words {
                words.record_coarse(&self.index, search, longest, searched.start);
            }
        }
        &mut units[(LEAD + block.start - searched.start) * width..]
            [..block.len().next_multiple_of(4) * width]
    }

    /// The rows of each length are added after the next round, and load meanwhile: 4% of `spans` on
    /// news. Returns the last length.
    #[inline(always)]
    fn add_matches<S: Simd>(
        &self,
        ops: Ops<S>,
        units: &mut [i16],
        width: usize,
        text: &[u16],
        search: &mut Search,
    ) -> usize {
        self.add_round(ops, units, width, 1, search.hits(1));
        let mut goes_on = self.find(ops, width, text, 2, search);
        self.add_round(ops, units, width, 2, search.hits(2));
        let mut len = 2;
        while goes_on {
            len += 1;
            goes_on = self.find(ops, width, text, len, search);
        }
        for len in 3..len + 1 {
            self.add_round(ops, units, width, len, search.hits(len));
        }
        len
    }

    #[inline(always)]
    fn find<S: Simd>(
        &self,
        ops: Ops<S>,
        width: usize,
        text: &[u16],
        len: usize,
        search: &mut Search,
    ) -> bool {
        let entries = self.network.rows.as_ptr().wrapping_add(self.network.section_starts[len]);
        self.index.find(ops, text, len, search, |class| {
            let entry = entries.wrapping_add(class * reach(len) * width);
            (0..len.min(3)).for_each(|line| prefetch(entry.wrapping_add(64 * line)));
        })
    }

    /// Add each match's rows to the positions that it reaches.
    #[inline(always)]
    fn add_round<S: Simd>(
        &self,
        ops: Ops<S>,
        units: &mut [i16],
        width: usize,
        len: usize,
        hits: &[Hit],
    ) {
        let (units, size) = (&mut units[(LEAD - margin(len)) * width..], reach(len) * width);
        let entries = &self.network.rows[self.network.section_starts[len]..];
        for hit in hits {
            let (start, entry) = (hit.start() * width, hit.class() * size);
            ops.add_rows(&mut units[start..start + size], &entries[entry..entry + size]);
        }
    }
}

impl Input {
    /// Each run with its position.
    #[inline]
    pub fn placed_runs(&self) -> impl Iterator<Item = (&Range<usize>, usize)> {
        self.runs.iter().zip(self.positions.iter().copied())
    }

    /// Copy the runs of `ids`, and note where each starts among the positions.
    #[inline]
    fn pack(&mut self, ids: &[u16], separator: usize) {
        self.ids.scratch(ids.len() + self.runs.len() * separator + TAIL);
        self.positions.clear();
        let mut filled = 0;
        for run in &self.runs {
            self.positions.push(filled);
            *self.ids.chunk_mut(filled) = [START; TAIL];
            filled += separator;
            self.ids[filled..][..run.len()].copy_from_slice(&ids[run.clone()]);
            filled += run.len();
        }
        *self.ids.chunk_mut(filled) = [STOP; TAIL];
        self.len = filled - separator;
    }
}
