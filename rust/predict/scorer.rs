//! The network over characters: from their ids to the scores of their tags, or of their gaps.

use std::ops::Range;

use super::quantised::Quantised;
use crate::kernel::{Aligned, Kernel, Ops, Simd, prefetch, with_ops};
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
    /// Each run after a separator of start symbols, and the last one before stop symbols. It only
    /// grows.
    ids: Vec<u16>,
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

/// The sizes of the network, as constants where they are the usual ones.
#[derive(Clone, Copy)]
struct Sizes {
    width: usize,
    window: usize,
}

impl Sizes {
    /// How many positions lie between two runs: enough that neither sees the other.
    #[inline(always)]
    fn separator(self) -> usize {
        LEAD.max(self.window / 2)
    }
}

impl Scorer {
    /// With `gaps` it scores gaps, if the model is such that those say all.
    pub fn new(model: &StoredModel, kernel: Kernel, gaps: bool) -> Self {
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
    /// hide the waits for memory, so they must begin while the rules are still at work.
    #[inline]
    pub fn prefetch(&self, ids: &[u16]) {
        if ids.len() <= SHORT {
            self.index.prefetch(ids);
            let (rows, entry) = (self.network.rows.as_ptr(), self.window * self.network.width);
            for own in ids.iter().map(|&id| rows.wrapping_add(usize::from(id) * entry)) {
                (0..3).for_each(|line| prefetch(own.wrapping_add(64 * line)));
            }
        }
    }

    /// Score the `runs` of `ids`, each as a sentence of its own. Their scores follow one another in
    /// `scores`, which only grows, from the `positions` that are appended.
    #[inline]
    pub fn score(
        &self,
        (ids, runs): (&[u16], &[Range<usize>]),
        input: &mut Input,
        positions: &mut Vec<usize>,
        scores: &mut Vec<[i32; 4]>,
    ) {
        let sizes = Sizes { width: self.network.width, window: self.window };
        let len = pack(ids, runs, sizes.separator(), &mut input.ids, positions);
        if input.recording.words | input.recording.coarse_words {
            input.words.reset(len);
        }
        // Gaps are decoded sixteen at a time, so their scores are padded.
        let room = if self.scores_gaps { len / 4 + 5 } else { len * self.network.groups() };
        if scores.len() < room {
            scores.resize(room, [0; 4]);
        }
        let kernel = self.network.kernel;
        match (sizes.width, sizes.window) {
            (32, 5) => with_ops!(kernel, |ops| self.blocks(
                ops,
                Sizes { width: 32, window: 5 },
                len,
                input,
                scores
            )),
            (64, 5) => with_ops!(kernel, |ops| self.blocks(
                ops,
                Sizes { width: 64, window: 5 },
                len,
                input,
                scores
            )),
            _ => with_ops!(kernel, |ops| self.blocks(ops, sizes, len, input, scores)),
        }
    }

    /// Score the `len` positions of the input.
    #[inline(always)]
    fn blocks<S: Simd>(
        &self,
        ops: Ops<S>,
        sizes: Sizes,
        len: usize,
        input: &mut Input,
        scores: &mut [[i32; 4]],
    ) {
        let (network, width) = (&self.network, sizes.width);
        let (mut start, mut carry) = (0, 0);
        loop {
            let end = len.min(start + self.block);
            let units = self.hidden_layer(ops, sizes, start..end, len, input);
            network.activate(units);
            if self.scores_gaps {
                let (weights, bias) = (
                    network.output.weights(E, width),
                    network.output.bias(E) + network.output.bias(B),
                );
                let weights = [weights, network.output.weights(B, width)];
                carry = ops.project_gaps(units, weights, bias, carry, &mut scores[start / 4..]);
            } else {
                let scores = scores[start * network.groups()..end * network.groups()]
                    .chunks_exact_mut(network.groups());
                for (units, scores) in units.chunks_exact(width).zip(scores) {
                    network.output.project(ops, units, scores);
                }
            }
            if end == len {
                return;
            }
            start = end;
        }
    }

    /// The hidden units of a `block` of the input, and of whatever makes it a multiple of four.
    #[inline(always)]
    fn hidden_layer<'a, S: Simd>(
        &self,
        ops: Ops<S>,
        sizes @ Sizes { width, window }: Sizes,
        block: Range<usize>,
        len: usize,
        Input { ids, units, search, recording, words }: &'a mut Input,
    ) -> &'a mut [i16] {
        // Matches that start just outside the block still reach into it. `units` has room for all
        // that they add, from `LEAD` positions before the first that is searched.
        let searched = block.start.saturating_sub(LONGEST)..len.min(block.end + LEAD);
        let units = units.scratch((LEAD + searched.len() + reach(LONGEST)) * width);
        let text = &ids[sizes.separator() + searched.start..];

        // Arithmetic fills the time that each round of the search waits for memory.
        let mut pairs = self.index.start(searched.len(), search);
        let windows =
            &ids[sizes.separator() + searched.start - window / 2..][..searched.len() + window - 1];
        let (bias, entries) = (&self.network.bias[..width], (&self.network.rows[..], self.last_id));
        ops.sum_windows(
            &mut units[LEAD * width..],
            bias,
            entries,
            window,
            windows,
            #[inline(always)]
            |at| pairs.ask(at, &text[at..at + 2]),
        );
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

    /// The rows of each length are added after the next round, and load meanwhile. Returns the last length.
    #[inline(always)]
    fn add_matches<S: Simd>(
        &self,
        ops: Ops<S>,
        units: &mut [i16],
        width: usize,
        text: &[u16],
        search: &mut Search,
    ) -> usize {
        if self.index.find_singles(text, search) {
            self.add_round(ops, units, width, 1, search.hits(1));
        }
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
        self.index.find(
            ops,
            text,
            len,
            search,
            #[inline(always)]
            |class| {
                let entry = entries.wrapping_add(class * reach(len) * width);
                (0..if len == 2 { 2 } else { 3 })
                    .for_each(|line| prefetch(entry.wrapping_add(64 * line)));
            },
        )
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

/// Copy the runs into `packed`, and append where each starts among the positions. Returns how many
/// positions there are from the start of the first to the end of the last.
#[inline]
fn pack(
    ids: &[u16],
    runs: &[Range<usize>],
    separator: usize,
    packed: &mut Vec<u16>,
    positions: &mut Vec<usize>,
) -> usize {
    let room = ids.len() + runs.len() * separator + 2 * TAIL;
    if packed.len() < room {
        packed.resize(room, STOP);
    }
    let mut filled = 0;
    for run in runs {
        positions.push(filled);
        packed[filled..][..TAIL].fill(START);
        filled += separator;
        packed[filled..][..run.len()].copy_from_slice(&ids[run.clone()]);
        filled += run.len();
    }
    packed[filled..][..TAIL].fill(STOP);
    filled - separator
}
