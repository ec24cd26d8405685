//! The compiled model: from character ids to tag scores, and from those to words.

use std::ops::Range;
use std::sync::OnceLock;

use super::names::NameFinder;
use super::scorer::{Input, Recording, Scorer};
use super::tagger::{Dictionaries, Tagger};
use super::words::KnownWords;
use crate::kernel::{Kernel, Padded};
use crate::lattice::{BoundaryDecoder, ENDS, STARTS, TagSet, Trace, Viterbi, decode_gaps};
use crate::lexicon::{Confirmed, Index, Standing};
use crate::model::names::StoredNames;
use crate::model::{StoredModel, Task};
use crate::rules::{Gap, Marks};
use crate::text::Traits;

/// Immutable, and shared by every thread and segmenter that uses the model.
pub struct Predictor {
    pub stored: StoredModel,
    /// Made on first use, by search mode.
    confirmed: OnceLock<Confirmed>,
    scorer: Scorer,
    decoder: BoundaryDecoder,
    /// Compiled on first use, so that those who only cut do not pay for it.
    words: OnceLock<KnownWords>,
    tagger: OnceLock<Tagger>,
    names: OnceLock<NameFinder>,
    /// Whether characters are scored with the f32 network, to measure the integers against.
    pub exact: bool,
}

/// The scores of a text's tags, and scratch space for making and decoding them.
#[derive(Default)]
pub struct Lattice {
    /// Per position, four scores for each label, or one for the gap before it.
    pub(super) scores: Padded<i32>,
    input: Input,
    trace: Trace,
    viterbi: Viterbi,
    floats: Vec<f32>,
    path: Vec<u16>,
}

impl Lattice {
    /// Say which matches to record in the next text that is scored.
    #[inline]
    pub fn record(&mut self, recording: Recording) {
        self.input.recording = recording;
    }

    /// Each stretch that was scored, and for each of its characters a byte with bit `len` set if so
    /// many from there are most likely a word for coarse mode.
    #[inline]
    pub fn coarse_words(&self) -> impl Iterator<Item = (Range<usize>, &[u8])> {
        let lengths = &self.input.words.coarse;
        self.input
            .placed_runs()
            .map(|(run, position)| (run.clone(), &lengths[position..][..run.len()]))
    }

    /// Call `visit` with each string `within` the text that is most likely a word of the lexicon, and
    /// whether that is attested, in order of start, then of end.
    #[inline]
    pub fn for_each_word(&self, within: Range<usize>, mut visit: impl FnMut(Range<usize>, bool)) {
        let first = self.input.runs.partition_point(|run| run.end <= within.start);
        let runs = self.input.runs[first..].iter().zip(&self.input.positions[first..]);
        for (run, &position) in runs.take_while(|(run, _)| run.start < within.end) {
            let (to_position, to_text) =
                (|at| at - run.start + position, |at| at - position + run.start);
            let own =
                to_position(within.start.max(run.start))..to_position(within.end.min(run.end));
            self.input.words.for_each(own, |word, attested| {
                visit(to_text(word.start)..to_text(word.end), attested)
            });
        }
    }
}

impl Predictor {
    pub fn new(stored: StoredModel, kernel: Kernel, exact: bool) -> Self {
        let scorer = Scorer::new(&stored, kernel, !exact);
        let decoder = BoundaryDecoder::new(&scorer.network.output.transitions);
        Self {
            stored,
            confirmed: OnceLock::new(),
            scorer,
            decoder,
            words: OnceLock::new(),
            tagger: OnceLock::new(),
            names: OnceLock::new(),
            exact,
        }
    }

    pub fn kernel(&self) -> Kernel {
        self.scorer.network.kernel
    }

    /// Whether each gap is cut by its own score alone.
    pub fn scores_gaps(&self) -> bool {
        self.scorer.scores_gaps
    }

    pub fn index(&self) -> &Index {
        &self.scorer.index
    }

    /// Nothing if the model has no tagger.
    #[inline]
    pub fn dictionaries(&self) -> Option<Dictionaries<'_>> {
        let StoredModel { tagger, vocabulary, lexicon, .. } = &self.stored;
        let stored = tagger.as_ref()?;
        let words = self.words.get_or_init(|| {
            KnownWords::new(stored, vocabulary, self.stored.punctuation_label(), self.kernel())
        });
        Some(Dictionaries { words, index: self.index(), lexicon })
    }

    #[inline]
    pub fn tagger(&self) -> Option<&Tagger> {
        let stored = self.stored.tagger.as_ref()?;
        let compile = || Tagger::new(stored, self.stored.punctuation_label(), self.kernel());
        Some(self.tagger.get_or_init(compile))
    }

    #[inline]
    pub fn names(&self) -> Option<(&NameFinder, &StoredNames)> {
        let (stored, tagger) = self.stored.names.as_ref().zip(self.stored.tagger.as_ref())?;
        Some((self.names.get_or_init(|| NameFinder::new(stored, tagger, self.kernel())), stored))
    }

    /// What tells for certain that the lexicon holds a string.
    #[inline]
    pub fn confirmed(&self) -> &Confirmed {
        let StoredModel { lexicon, vocabulary, .. } = &self.stored;
        self.confirmed.get_or_init(|| Confirmed::new(lexicon, vocabulary.size()))
    }

    /// Whether these characters are, most likely, a word that the model knows.
    #[inline]
    pub fn knows(&self, ids: &[u16]) -> bool {
        self.index().standing(ids) >= Standing::Listed
    }

    /// Replace `ids` by those of a text that is about to be scored.
    #[inline]
    pub fn encode(&self, text: &[u32], ids: &mut Padded<u16>) {
        self.stored.vocabulary.encode_into(text, ids.scratch(text.len()));
        self.scorer.prefetch(ids);
    }

    /// Score what the rules have left open. The network sees what whitespace separates as separate
    /// sentences, and skips those with no free gap, unless it must give them joint tags.
    #[inline]
    pub fn score(&self, ids: &[u16], marks: &Marks, lattice: &mut Lattice) {
        marks.runs(self.stored.task() == Task::Joint, &mut lattice.input.runs);
        if lattice.input.runs.is_empty() {
            return;
        }
        self.scorer.score(ids, &mut lattice.input, &mut lattice.scores);
        if self.exact {
            self.score_exactly(ids, lattice);
        }
    }

    #[cold]
    fn score_exactly(&self, ids: &[u16], Lattice { input, scores, .. }: &mut Lattice) {
        for (run, position) in input.placed_runs() {
            let own = &mut scores[4 * position * self.scorer.network.groups()..];
            let floats = self.stored.exact_scores(self.kernel(), &ids[run.clone()]);
            own.iter_mut()
                .zip(floats)
                .for_each(|(score, float)| *score = (float * self.one()).round() as i32);
        }
    }

    /// What a score of 1 in the f32 network is in the lattice.
    pub(super) fn one(&self) -> f32 {
        self.scorer.network.output.one
    }

    /// By how much, in nats, joining character `at` to the one before beats a cut. Only a free gap
    /// has a finite margin.
    #[inline]
    pub fn join_margin(&self, at: usize, gap: Gap, lattice: &Lattice) -> f32 {
        match gap {
            Gap::Free => {}
            Gap::Cut => return f32::NEG_INFINITY,
            _ => return f32::INFINITY,
        }
        let run = lattice.input.runs.partition_point(|run| run.end <= at);
        let position = lattice.input.positions[run] + at - lattice.input.runs[run].start;
        if self.scorer.scores_gaps {
            return -lattice.scores[position] as f32 / self.one();
        }
        let groups = self.scorer.network.groups();
        let own = &lattice.scores.as_chunks::<4>().0[position * groups..][..groups];
        let best = |starts: usize| {
            own.iter().fold(i32::MIN, |best, four| best.max(four[starts]).max(four[starts | ENDS]))
        };
        (best(0) - best(STARTS)) as f32 / self.one()
    }

    /// Replace `ends` by those of the best words that agree with the marks. A joint model replaces
    /// `labels` too.
    #[inline]
    pub fn decode(
        &self,
        marks: &Marks,
        lattice: &mut Lattice,
        ends: &mut Vec<u32>,
        labels: &mut Vec<u16>,
    ) {
        ends.clear();
        if self.stored.task() == Task::Joint {
            return self.decode_joint(marks, lattice, ends, labels);
        }
        let Lattice { input, scores, trace, .. } = lattice;
        let mut next_gap = 1;
        for (run, position) in input.placed_runs() {
            marks.push_cuts(next_gap..run.start + 1, ends);
            if self.scorer.scores_gaps {
                decode_gaps(scores, position + 1, &marks.gaps, run.start + 1..run.end, ends);
            } else {
                let (scores, gaps) =
                    (&scores.as_chunks().0[position..][..run.len()], &marks.gaps[run.clone()]);
                self.decoder.decode(scores, gaps, run.start as u32, trace, ends);
            }
            next_gap = run.end;
        }
        marks.push_cuts(next_gap..marks.traits().len(), ends);
        ends.push(marks.traits().len() as u32);
    }

    fn decode_joint(
        &self,
        marks: &Marks,
        lattice: &mut Lattice,
        ends: &mut Vec<u32>,
        labels: &mut Vec<u16>,
    ) {
        let Lattice { input, scores, viterbi, floats, path, .. } = lattice;
        let set = self.stored.tag_set();
        // Whitespace has even scores.
        floats.clear();
        floats.resize(marks.traits().len() * set.tags(), 0.0);
        let scale = self.one().recip();
        for (run, position) in input.placed_runs() {
            let own = &mut floats[run.start * set.tags()..run.end * set.tags()];
            for (float, &score) in own.iter_mut().zip(&scores[position * set.tags()..]) {
                *float = score as f32 * scale;
            }
        }
        let marked = floats.chunks_exact_mut(set.tags()).zip(&*marks.gaps).skip(1);
        for (own, &gap) in marked.filter(|&(_, &gap)| gap != Gap::Free) {
            let forbidden = if gap == Gap::Cut { 0 } else { STARTS };
            for four in own.chunks_exact_mut(4) {
                (four[forbidden], four[forbidden | ENDS]) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
            }
        }
        viterbi.decode(set, floats, &self.stored.network.transitions, path);
        labels.clear();
        let (punctuation, mut start) = (self.stored.punctuation_label(), 0);
        for (&tag, end) in path.iter().zip(1..).filter(|&(&tag, _)| usize::from(tag) & ENDS != 0) {
            let word = std::mem::replace(&mut start, end)..end;
            let has_han =
                || marks.traits()[word.clone()].iter().any(|own| own.kind() == Traits::HAN);
            let mut label = tag / 4;
            if Some(label) == punctuation && has_han() {
                label = next_best_label(&floats[word.start * set.tags()..], &path[word], set);
            }
            ends.push(end as u32);
            labels.push(label);
        }
    }
}

/// The label that scores best for a word whose tags are `path`, other than the one that it has.
fn next_best_label(scores: &[f32], path: &[u16], set: TagSet) -> u16 {
    let score = |&label: &u16| -> f32 {
        let characters = scores.chunks_exact(set.tags()).zip(path);
        characters.map(|(scores, tag)| scores[usize::from(4 * label + tag % 4)]).sum()
    };
    let others = (0..set.labels as u16).filter(|&label| label != path[0] / 4);
    others.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(path[0] / 4)
}
