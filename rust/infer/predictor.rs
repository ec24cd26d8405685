//! The compiled model: from character ids to tag scores, and from those to words.

use std::sync::OnceLock;

use super::tables::{FORBIDDEN, Tables};
use super::tagger::Tagger;
use crate::kernel::{Aligned, Kernel};
use crate::lattice::{Boundaries, ENDS, STARTS, Trace, Viterbi};
use crate::model::{Model, Task};
use crate::text::lexicon::{LONGEST, margin, reach};
use crate::text::rules::{Gap, Kind};
use crate::text::vocabulary::{START, STOP};
use crate::text::{Index, Probes};

/// Characters are scored in blocks of about this many hidden units, which stay in the L1 cache.
const BLOCK_UNITS: usize = 8192;
/// Room for a match's rows before the first position that is probed.
const LEAD: usize = margin(1);

/// The tags that suit each kind of token, in the tag sets of People's Daily, the Chinese
/// Treebank, Universal Dependencies and GSD. The first that a model has is used.
const KIND_TAGS: [(Kind, &[&str]); 6] = [
    (Kind::Space, &["w", "PU", "PUNCT", "SYM"]),
    (Kind::Symbol, &["w"]),
    (Kind::Word, &["nx"]),
    (Kind::Address, &["nx", "URL", "X", "FW"]),
    (Kind::Number, &["m", "CD", "NUM"]),
    (Kind::Time, &["t", "NT"]),
];

/// Immutable, and shared by every thread and [`super::Segmenter`] that uses the model.
pub struct Predictor {
    pub model: Model,
    pub(super) index: Index,
    tables: Tables,
    boundaries: Boundaries,
    /// Compiled on first use, so that those who only cut do not pay for it.
    tagger: OnceLock<Tagger>,
    kind_tags: [Option<u16>; KIND_TAGS.len()],
    exact: bool,
}

/// Scratch space for one thread.
#[derive(Default)]
pub struct Scratch {
    /// Per character, four scores for each label.
    scores: Vec<[i32; 4]>,
    /// How many of them are in use. The rest are left as they are, not cleared.
    len: usize,
    padded: Vec<u16>,
    units: Aligned<i16>,
    probes: Probes,
    trace: Trace,
    viterbi: Viterbi,
    floats: Vec<f32>,
    path: Vec<u16>,
}

impl Scratch {
    fn extend(&mut self, count: usize) -> std::ops::Range<usize> {
        self.len += count;
        if self.scores.len() < self.len {
            self.scores.resize(self.len, [0; 4]);
        }
        self.len - count..self.len
    }
}

impl Predictor {
    pub fn new(model: Model, kernel: Kernel) -> Self {
        let tables = Tables::new(&model.network, &model.lexicon, kernel);

        let tag = |names: &[&str]| {
            names.iter().find_map(|name| model.labels.iter().position(|l| l == name))
        };
        Self {
            index: Index::new(&model.lexicon, kernel),
            boundaries: Boundaries::new(&tables.transitions),
            tables,
            tagger: OnceLock::new(),
            kind_tags: KIND_TAGS.map(|(_, names)| tag(names).map(|tag| tag as u16)),
            exact: false,
            model,
        }
    }

    /// A slow predictor that scores characters with the f32 network, to measure the other against.
    pub fn exact(model: Model, kernel: Kernel) -> Self {
        Self { exact: true, ..Self::new(model, kernel) }
    }

    pub fn is_exact(&self) -> bool {
        self.exact
    }

    pub fn kernel(&self) -> Kernel {
        self.tables.kernel
    }

    pub(super) fn tagger(&self) -> Option<&Tagger> {
        let stored = self.model.tagger.as_ref()?;
        Some(self.tagger.get_or_init(|| Tagger::new(stored, &self.model.vocabulary, self.kernel())))
    }

    /// Whitespace always has a tag: if none of the model's suits, the one after them.
    pub(super) fn tag_for(&self, kind: Kind) -> Option<u16> {
        self.kind_tags[kind as usize]
            .or((kind == Kind::Space).then_some(self.model.labels.len() as u16))
    }

    /// Whether these characters are, most likely, a word that the model knows.
    pub(super) fn knows(&self, ids: &[u16]) -> bool {
        let lexicon = &self.model.lexicon;
        self.index.class(ids).is_some_and(|class| lexicon.is_word(lexicon.values(ids.len(), class)))
    }

    /// Forget the scores so far.
    pub fn begin(&self, scratch: &mut Scratch) {
        scratch.len = 0;
    }

    /// Append even scores for characters that the network is not to see.
    pub fn skip(&self, count: usize, scratch: &mut Scratch) {
        let added = scratch.extend(count * self.tables.groups());
        scratch.scores[added].fill([0; 4]);
    }

    /// Append the scores of a run of characters, which the network sees as one sentence.
    pub fn score(&self, ids: &[u16], scratch: &mut Scratch) {
        let tables = &self.tables;
        let (width, groups) = (tables.width, tables.groups());
        let added = scratch.extend(ids.len() * groups);
        let Scratch { scores, padded, units, probes, .. } = scratch;
        let scores = &mut scores[added];
        if self.exact {
            let exact = self
                .model
                .exact_scores(tables.kernel, ids)
                .into_iter()
                .map(|score| (score * tables.unit).round() as i32);
            return scores
                .as_flattened_mut()
                .iter_mut()
                .zip(exact)
                .for_each(|(to, from)| *to = from);
        }
        let window = self.model.network.shape.tables[0].window;
        let radius = window / 2;
        padded.clear();
        padded.resize(radius, START);
        padded.extend_from_slice(ids);
        padded.resize(padded.len() + radius.max(LONGEST), STOP);

        let block = (BLOCK_UNITS / width).max(32);
        let blocks = scores.chunks_mut(block * groups);
        for (scores, start) in blocks.zip((0..).step_by(block)) {
            let end = ids.len().min(start + block);
            // Matches that start just outside the block still reach into it.
            let probed = start.saturating_sub(LONGEST)..ids.len().min(end + LEAD);
            let units = units.room((LEAD + probed.len() + reach(LONGEST)) * width);
            let own = (LEAD + start - probed.start) * width..(LEAD + end - probed.start) * width;
            let (kernel, index, text) =
                (tables.kernel, &self.index, &padded[radius + probed.start..]);
            let gather = |units: &mut [i16], from: usize, to: usize| {
                let units = &mut units
                    [own.start + (from - start) * width..own.start + (to - start) * width];
                kernel.gather(
                    units,
                    &tables.bias,
                    tables.table(0),
                    window,
                    &padded[from..to + window - 1],
                );
            };
            let spread = |units: &mut [i16], len: usize, probes: &Probes| {
                if let hits @ [_, ..] = probes.hits(len) {
                    let units = &mut units[(LEAD - margin(len)) * width..];
                    kernel.spread(units, width, tables.table(len), reach(len) * width, hits);
                }
            };
            if self.model.lexicon.sources.is_empty() {
                gather(units, start, end);
            } else {
                // Arithmetic fills the time that each round of probes waits for memory.
                let middle = start + (end - start) * 2 / 3;
                index.begin(text, probed.len(), probes);
                gather(units, start, middle);
                index.advance(text, 2, probes);
                gather(units, middle, end);
                for len in 3..=LONGEST {
                    index.advance(text, len, probes);
                    spread(units, len - 1, probes);
                }
                spread(units, LONGEST, probes);
                spread(units, 1, probes);
            }
            tables.score(&mut units[own], scores);
        }
    }

    /// How much better the network likes no boundary before character `at` than one, in nats.
    pub(super) fn reluctance(&self, at: usize, scratch: &Scratch) -> f32 {
        let groups = self.tables.groups();
        let own = scratch.scores[at * groups..][..groups].as_flattened();
        let best = |starts: usize| {
            let matching = own.iter().enumerate().filter(|(tag, _)| tag & STARTS == starts);
            matching.fold(FORBIDDEN, |best, (_, &score)| best.max(score))
        };
        (best(0) - best(STARTS)) as f32 / self.tables.unit
    }

    /// Constrain the lattice: forbid the tags at character `at` that contradict the gap before it.
    #[inline]
    pub(super) fn constrain(&self, at: usize, gap: Gap, scratch: &mut Scratch) {
        let groups = self.tables.groups();
        let (allowed, forbidden) = if gap == Gap::Cut { (STARTS, 0) } else { (0, STARTS) };
        for four in &mut scratch.scores[at * groups..][..groups] {
            for ends in 0..=ENDS {
                // An earlier, weaker constraint may have said the opposite.
                if four[allowed + ends] == FORBIDDEN {
                    four[allowed + ends] = 0;
                }
                four[forbidden + ends] = FORBIDDEN;
            }
        }
    }

    /// Append the end of each word, plus `offset`. A joint model appends the labels too.
    pub fn decode(
        &self,
        offset: u32,
        scratch: &mut Scratch,
        ends: &mut Vec<u32>,
        labels: &mut Vec<u16>,
    ) {
        let Scratch { scores, len, trace, viterbi, floats, path, .. } = scratch;
        let scores = &scores[..*len];
        if self.model.task() != Task::Joint {
            return self.boundaries.decode(scores, offset, trace, ends);
        }
        let scale = 1.0 / self.tables.unit;
        floats.clear();
        let float = |&score: &i32| {
            if score == FORBIDDEN { f32::NEG_INFINITY } else { score as f32 * scale }
        };
        floats.extend(scores.as_flattened().iter().map(float));
        viterbi.decode(self.model.tag_set(), floats, &self.model.network.transitions, path);
        for (&tag, end) in
            path.iter().zip(offset + 1..).filter(|&(&tag, _)| usize::from(tag) & ENDS != 0)
        {
            ends.push(end);
            labels.push(tag / 4);
        }
    }
}
