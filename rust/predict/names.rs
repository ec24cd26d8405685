//! The compiled name finder.

use std::ops::Range;

use super::tagger::Sentence;
use super::windows::{PAD, WordNetwork};
use crate::kernel::{Aligned, Kernel, Ops, Simd, with_ops};
use crate::lattice::{ENDS, S, STARTS, Viterbi};
use crate::lexicon::{PhraseIndex, PhraseSearch};
use crate::model::names::{
    NAME_SET, PHRASE, StoredNames, TABLES, TAG, labels_in_phrases, mark_phrases,
};
use crate::model::tagger::{RESERVED, UNKNOWN, WORD};

/// A word whose best tag is outside any name, by so many nats, is taken to be outside.
const SURELY_OUTSIDE: f32 = 7.0;
/// The tag of a word that is outside any name.
const OUTSIDE: usize = S;
/// The kind of a name that is no person, place or organisation.
const OTHER: usize = 3;
/// The rows of so many words are asked for before the first is summed.
const BLOCK: usize = 16;

type Scores = [[i32; 4]; NAME_SET.labels];

pub struct NameFinder {
    network: WordNetwork,
    phrases: PhraseIndex,
    /// By a word's row, whether it is never in a name.
    plain: Vec<bool>,
    in_phrases: Vec<bool>,
}

/// Some tokens that are one name or term.
pub struct Compound {
    pub tokens: Range<usize>,
    /// An index into `NAME_TAGS`, or nothing for a term.
    pub name: Option<usize>,
}

/// Scratch space.
#[derive(Default)]
pub struct NameSearch {
    /// Per word, whether it may be in one token with the word before.
    joins: Vec<bool>,
    phrases: PhraseSearch,
    /// The words that need the network, and then those that may be in a name, with their scores.
    open: Vec<usize>,
    doubtful: Vec<(usize, Scores)>,
    offsets: Vec<u32>,
    units: Aligned<i16>,
    floats: Vec<f32>,
    viterbi: Viterbi,
    path: Vec<u16>,
    /// Each name's words and kind, in order.
    names: Vec<(Range<usize>, usize)>,
}

impl NameFinder {
    pub fn new(stored: &StoredNames, labels: &[String], kernel: Kernel) -> Self {
        let mut plain = vec![false; 1 << 16];
        stored.plain_rows.iter().for_each(|&row| plain[usize::from(row)] = true);
        let network = WordNetwork::new(&stored.network, TABLES, kernel);
        Self {
            network,
            phrases: PhraseIndex::new(&stored.phrases),
            plain,
            in_phrases: labels_in_phrases(labels),
        }
    }

    /// Append the names and terms of a sentence that has just been tagged, in order. None goes on
    /// across whitespace, or across a position at which `barriers` is true.
    pub fn find(
        &self,
        stored: &StoredNames,
        (text, tags, barriers): (&[u32], &[u16], &[bool]),
        sentence: &mut Sentence,
        search: &mut NameSearch,
        compounds: &mut Vec<Compound>,
    ) {
        self.add_features(stored, (text, tags, barriers), sentence, search);
        let kernel = self.network.quantised.kernel;
        match self.network.quantised.width {
            64 => with_ops!(kernel, |ops| self.score(ops, 64, sentence, search)),
            width => with_ops!(kernel, |ops| self.score(ops, width, sentence, search)),
        }
        with_ops!(kernel, |_ops| self.decode(&stored.network.transitions, search));

        let (first, names) = (compounds.len(), &search.names);
        let tokens =
            |words: &Range<usize>| sentence.token(words.start)..sentence.token(words.end - 1) + 1;
        compounds.extend(
            names.iter().map(|(words, kind)| Compound { tokens: tokens(words), name: Some(*kind) }),
        );
        // A term is no part of a name. It may hold one, but does not start with a person, place or
        // organisation: 中国 stays a place in 中国象棋, while 碳中和 has none.
        let fits = |words: &Range<usize>| {
            let from = names.partition_point(|(name, _)| name.end <= words.start);
            let mut overlapping =
                names[from..].iter().take_while(|(name, _)| name.start < words.end);
            overlapping.all(|(name, kind)| {
                (*kind == OTHER || words.start < name.start)
                    && name.len() < words.len()
                    && words.start <= name.start
                    && name.end <= words.end
            })
        };
        let terms = search.phrases.longest(|found| {
            found.listing.is_term
                && found.words.len() > 1
                && !search.joins[found.words.start + 1..found.words.end].contains(&false)
                && fits(&found.words)
        });
        compounds.extend(terms.map(|term| Compound { tokens: tokens(&term.words), name: None }));
        if compounds.len() > first + names.len() {
            compounds[first..]
                .sort_unstable_by_key(|compound| (compound.tokens.start, !compound.tokens.end));
        }
    }

    /// Fill in each word's rows for its tag and for the listed phrases.
    fn add_features(
        &self,
        stored: &StoredNames,
        (text, tags, barriers): (&[u32], &[u16], &[bool]),
        sentence: &mut Sentence,
        search: &mut NameSearch,
    ) {
        search.joins.clear();
        search.phrases.clear();
        let (mut end, mut before_in_phrases) = (usize::MAX, false);
        for word in 0..sentence.len() {
            let (span, tag) = (sentence.span(word), tags[sentence.token(word)]);
            let touches = std::mem::replace(&mut end, span.end) == span.start;
            let in_phrases = self.in_phrases.get(usize::from(tag)) == Some(&true);
            search.joins.push(touches && barriers.get(span.start) != Some(&true));
            search.phrases.push(
                &text[span],
                touches & in_phrases & std::mem::replace(&mut before_in_phrases, in_phrases),
            );
            sentence.rows[PAD + word][TAG] = RESERVED + tag;
        }
        self.phrases.find(&stored.phrases, &mut search.phrases);
        mark_phrases(&search.phrases, &mut sentence.rows[PAD..][..search.joins.len()]);
    }

    /// Score the words that may be in a name, and keep those that are not surely outside.
    #[inline(always)]
    fn score<S: Simd>(
        &self,
        ops: Ops<S>,
        width: usize,
        sentence: &Sentence,
        search: &mut NameSearch,
    ) {
        let NameSearch { open, doubtful, offsets, units, .. } = search;
        let (network, count) = (&self.network.quantised, self.network.lookups());
        open.resize(sentence.len(), 0);
        let mut found = 0;
        for (word, rows) in sentence.rows[PAD..][..sentence.len()].iter().enumerate() {
            open[found] = word;
            let in_a_longer_phrase =
                rows[PHRASE] != UNKNOWN && usize::from(rows[PHRASE] - RESERVED) % 4 != OUTSIDE;
            found += usize::from(!self.plain[usize::from(rows[WORD])] | in_a_longer_phrase);
        }
        doubtful.clear();
        let (units, sure) = (units.scratch(width), (SURELY_OUTSIDE * network.output.one) as i32);
        offsets.resize(BLOCK * count, 0);
        for block in open[..found].chunks(BLOCK) {
            for (&word, offsets) in block.iter().zip(offsets.chunks_exact_mut(count)) {
                self.network.window_offsets(&sentence.rows, word, offsets);
            }
            for (&word, offsets) in block.iter().zip(offsets.chunks_exact(count)) {
                let mut scores = Scores::default();
                ops.sum_rows(units, &network.bias[..width], &network.rows, offsets);
                network.activate(units);
                network.output.project(ops, units, &mut scores);
                let in_a_name =
                    scores[1..].as_flattened().iter().fold(i32::MIN, |top, &score| top.max(score));
                if in_a_name > scores[0][OUTSIDE].saturating_sub(sure) {
                    doubtful.push((word, scores));
                }
            }
        }
    }

    /// Run Viterbi over each stretch of doubtful words, between two that are outside.
    #[inline(always)]
    fn decode(&self, transitions: &[f32], search: &mut NameSearch) {
        let NameSearch { joins, doubtful, floats, viterbi, path, names, .. } = search;
        let scale = self.network.quantised.output.one.recip();
        let outside =
            (0..NAME_SET.tags()).map(|tag| if tag == OUTSIDE { 0.0 } else { f32::NEG_INFINITY });
        names.clear();
        for stretch in doubtful.chunk_by(|(before, _), (word, _)| before + 1 == *word) {
            floats.clear();
            floats.extend(outside.clone());
            for (word, scores) in stretch {
                floats.extend(scores.as_flattened().iter().enumerate().map(|(tag, &score)| {
                    let allowed = tag >= OUTSIDE && (joins[*word] || tag & STARTS != 0);
                    if allowed { score as f32 * scale } else { f32::NEG_INFINITY }
                }));
            }
            floats.extend(outside.clone());
            viterbi.decode(NAME_SET, floats, transitions, path);
            let mut start = stretch[0].0;
            for (&(word, _), tag) in
                stretch.iter().zip(path[1..].iter().map(|&tag| usize::from(tag)))
            {
                if tag & ENDS != 0 {
                    names.extend((tag / 4).checked_sub(1).map(|kind| (start..word + 1, kind)));
                    start = word + 1;
                }
            }
        }
    }
}
