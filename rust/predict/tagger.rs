//! The compiled word tagger. Half of all words have nearly always had one tag, and skip the network.

use std::hint::select_unpredictable;

use super::windows::{WordNetwork, with_network};
use super::words::{KnownWords, Line, UNTAGGED};
use crate::kernel::{Aligned, Kernel, Ops, Simd};
use crate::lexicon::{Index, Lexicon};
use crate::model::StoredTagger;
use crate::model::tagger::{LAST_CHARACTER, OWN_TABLES, RADIUS, WORD, value_row};

pub struct Tagger {
    network: WordNetwork<OWN_TABLES>,
    labels: u16,
    tag_sets: Vec<[u16; 4]>,
    /// The lexicon's sources whose value for a word the network reads, and where their rows start.
    sources: Vec<(usize, usize)>,
}

/// Scratch space.
#[derive(Default)]
pub struct TagSearch {
    /// The indices of the words that need the network.
    ambiguous: Aligned<u32>,
    units: Aligned<i16>,
    scores: Vec<[i32; 4]>,
}

/// What a model knows of words, besides the tagger's network.
#[derive(Clone, Copy)]
pub struct Dictionaries<'a> {
    pub words: &'a KnownWords,
    pub index: &'a Index,
    pub lexicon: &'a Lexicon,
}

/// The index of the highest score.
#[inline]
fn argmax(scores: &[i32]) -> usize {
    (0..scores.len()).max_by_key(|&index| scores[index]).unwrap_or(0)
}

impl Tagger {
    /// It never gives the tag `never`.
    pub fn new(stored: &StoredTagger, never: Option<u16>, kernel: Kernel) -> Self {
        let mut network = WordNetwork::new(&stored.network, kernel);
        never.inspect(|&tag| network.quantised.output.forbid(tag.into()));
        let starts = network.quantised.section_starts[OWN_TABLES..].iter().copied();
        Self {
            labels: stored.rare_rows.len() as u16,
            tag_sets: stored.tag_sets.clone(),
            sources: stored.sources.iter().copied().zip(starts).collect(),
            network,
        }
    }

    /// Tag those words of a line of the text `ids` that are [`UNTAGGED`].
    #[inline]
    pub fn tag(
        &self,
        known: Dictionaries,
        ids: &[u16],
        Line { words, rows }: Line,
        TagSearch { ambiguous, units, scores }: &mut TagSearch,
        tags: &mut [u16],
    ) {
        let (network, labels) = (&self.network.quantised, self.labels);
        scores.resize(network.groups(), [0; 4]);
        with_network!(self.network, |ops, width| {
            let (ambiguous, mut count) = (ambiguous.scratch(words.len()), 0);
            let prefetch_rows = self.network.prefetcher(width, [WORD, LAST_CHARACTER]);
            // No branch could guess which words need the network. Having none is worth 5% on news.
            for ((word, rows), index) in words.iter().zip(&rows[RADIUS..]).zip(0..) {
                let tag = &mut tags[word.token as usize];
                let open = *tag == UNTAGGED;
                *tag = select_unpredictable(open, word.tags, *tag);
                ambiguous[count] = index;
                count += usize::from(open & (word.tags >= labels));
                prefetch_rows(rows);
            }
            let (listed, units) = units.scratch(2 * width).split_at_mut(width);
            for at in ambiguous[..count].iter().map(|&index| index as usize) {
                let word = &words[at];
                self.sum_listings(ops, known, &ids[word.span()], listed);
                self.network.add_rows(ops, &rows[at..], |_| true, listed, units);
                network.activate(units);
                tags[word.token as usize] = self.best_tag(ops, word.tags, units, scores);
            }
        });
    }

    /// The bias, and what the word lists add to it for a word.
    #[inline(always)]
    fn sum_listings<S: Simd>(
        &self,
        ops: Ops<S>,
        Dictionaries { index, lexicon, .. }: Dictionaries,
        word: &[u16],
        units: &mut [i16],
    ) {
        let (network, width) = (&self.network.quantised, units.len());
        let class = index.class(ops, word).filter(|_| word.len() > 1);
        let values = class.map_or(&[][..], |class| lexicon.values(word.len(), class));
        let row = |&(source, start): &(usize, usize)| {
            start + usize::from(value_row(values.get(source).copied().unwrap_or(0))) * width
        };
        ops.sum_rows(units, &network.bias[..width], &network.rows, self.sources.iter().map(row));
    }

    /// The best of the tags that an item of [`StoredTagger::tags`] allows. `scores` is scratch space.
    #[inline(always)]
    fn best_tag<S: Simd>(
        &self,
        ops: Ops<S>,
        allowed: u16,
        units: &[i16],
        scores: &mut [[i32; 4]],
    ) -> u16 {
        let output = &self.network.quantised.output;
        let Some(set) = self.tag_sets.get(usize::from(allowed - self.labels)) else {
            output.project(ops, units, scores);
            return argmax(scores.as_flattened()) as u16;
        };
        let weights = set.map(|tag| output.weights(tag.into(), units.len()));
        set[argmax(&ops.project_four(units, weights, set.map(|tag| output.bias(tag.into()))))]
    }
}
