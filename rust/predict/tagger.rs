//! The compiled word tagger. Most words have only ever had one tag, and skip the network.

use std::hint::select_unpredictable;

use super::windows::{WordNetwork, with_network};
use super::words::{KnownWords, Sentence, UNTAGGED};
use crate::kernel::{Aligned, Kernel, Ops, Simd, argmax};
use crate::lexicon::{Index, Lexicon};
use crate::model::StoredTagger;
use crate::model::tagger::{OWN_TABLES, value_row};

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
    /// The indices of the words that need the network. It only grows.
    ambiguous: Vec<u32>,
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

    /// Tag those words of the sentence that are [`UNTAGGED`].
    #[inline]
    pub fn tag(
        &self,
        known: Dictionaries,
        (ids, sentence): (&[u16], &mut Sentence),
        search: &mut TagSearch,
        tags: &mut [u16],
    ) {
        if search.ambiguous.len() < sentence.words.len() {
            search.ambiguous.resize(sentence.words.len(), 0);
        }
        search.scores.resize(self.network.quantised.groups(), [0; 4]);
        with_network!(self.network, |ops, width| self.tag_with(
            ops,
            width,
            known,
            (ids, sentence),
            search,
            tags
        ));
    }

    #[inline(always)]
    fn tag_with<S: Simd>(
        &self,
        ops: Ops<S>,
        width: usize,
        Dictionaries { words, index, lexicon }: Dictionaries,
        (ids, sentence): (&[u16], &mut Sentence),
        TagSearch { ambiguous, units, scores }: &mut TagSearch,
        tags: &mut [u16],
    ) {
        let (network, ambiguous, mut count) = (&self.network.quantised, &mut ambiguous[..], 0);
        words.look_up(
            ids,
            sentence,
            #[inline(always)]
            |word, token, rows, possible| {
                let tag = &mut tags[token];
                let open = *tag == UNTAGGED;
                *tag = select_unpredictable(open, possible, *tag);
                ambiguous[count] = word as u32;
                count += usize::from(open & (possible >= self.labels));
                self.network.prefetch(width, rows);
            },
        );
        let (listed, units) = units.scratch(2 * width).split_at_mut(width);
        for &at in &ambiguous[..count] {
            let word = &sentence.words[at as usize];
            let own = &ids[word.span()];
            let values = index.class_with(ops, own).filter(|_| own.len() > 1);
            let values = values.map_or(&[][..], |class| lexicon.values(own.len(), class));
            let row = |&(source, start): &(usize, usize)| {
                start + usize::from(value_row(values.get(source).copied().unwrap_or(0))) * width
            };
            ops.sum_rows(
                listed,
                &network.bias[..width],
                &network.rows,
                self.sources.iter().map(row),
            );
            self.network.hidden_layer(ops, (&sentence.rows, at as usize), listed, units);
            let tag = &mut tags[word.token()];
            *tag = match self.tag_sets.get(usize::from(*tag - self.labels)) {
                Some(set) => {
                    let weights = set.map(|tag| network.output.weights(tag.into(), width));
                    let bias = set.map(|tag| network.output.bias(tag.into()));
                    set[argmax(&[ops.project_four(units, weights, bias)]) % 4]
                }
                None => {
                    network.output.project(ops, units, scores);
                    argmax(scores) as u16
                }
            };
        }
    }
}
