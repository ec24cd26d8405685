//! The compiled word tagger. Half of all words have nearly always had one tag, and skip the network.

use std::hint::select_unpredictable;
use std::iter::once;

use super::windows::{WordNetwork, with_network};
use super::words::{FIRST_NUMBER, KnownWords, Line, Lines, UNTAGGED};
use crate::kernel::{Aligned, Kernel, Ops, Simd, argmax, prefetch};
use crate::lexicon::{Index, Lexicon};
use crate::model::StoredTagger;
use crate::model::names::Rows;
use crate::model::tagger::{LAST_CHARACTER, OWN_TABLES, RADIUS, WORD, value_row};

pub struct Tagger {
    network: WordNetwork<OWN_TABLES>,
    labels: u16,
    tag_sets: Vec<[u16; 4]>,
    /// The lexicon's sources whose value for a word the network reads, and where their rows start.
    sources: Vec<(usize, usize)>,
    /// For each common word, its hidden layer before its neighbours add to it.
    alone: Aligned<i16>,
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

/// A word's ids, and rows of which its own are the middle ones.
struct InContext<'a> {
    ids: &'a [u16],
    around: &'a [Rows],
}

struct TagJob<'a> {
    known: Dictionaries<'a>,
    ids: &'a [u16],
    line: Line<'a>,
    tags: &'a mut [u16],
}

impl Tagger {
    /// It never gives the tag `never`.
    pub fn new(
        stored: &StoredTagger,
        known: Dictionaries,
        never: Option<u16>,
        kernel: Kernel,
    ) -> Self {
        let mut network = WordNetwork::new(&stored.network, kernel);
        never.inspect(|&tag| network.quantised.output.forbid(tag.into()));
        let starts = network.quantised.section_starts[OWN_TABLES..].iter().copied();
        let mut tagger = Self {
            labels: stored.rare_rows.len() as u16,
            tag_sets: stored.tag_sets.clone(),
            sources: stored.sources.iter().copied().zip(starts).collect(),
            network,
            alone: Aligned::default(),
        };
        let (common, width) = (&known.words.common, tagger.network.quantised.width);
        // A damaged file may give one row to any number of words.
        let common = &common[..common.len().min(stored.network.shape.tables[WORD].rows)];
        let (mut alone, mut lines) = (Aligned::zeros(common.len() * width), Lines::default());
        let mut listed = vec![0; width];
        for ids in common {
            known.words.read_line(Ops::SCALAR, ids, once((0, 0..ids.len() - 3)), &mut lines);
        }
        let each = common.iter().zip(lines.iter_mut()).zip(alone.chunks_exact_mut(width));
        for ((ids, line), units) in each {
            let word = InContext { ids: &ids[line.words[0].span()], around: line.rows };
            tagger.units_alone(Ops::SCALAR, known, word, &mut listed, units);
        }
        tagger.alone = alone;
        tagger
    }

    /// Tag those words of a line of the text `ids` that are [`UNTAGGED`].
    #[inline]
    pub fn tag(
        &self,
        known: Dictionaries,
        ids: &[u16],
        line: Line,
        search: &mut TagSearch,
        tags: &mut [u16],
    ) {
        if search.ambiguous.len() < line.words.len() {
            search.ambiguous.resize(line.words.len(), 0);
        }
        search.scores.resize(self.network.quantised.groups(), [0; 4]);
        let job = TagJob { known, ids, line, tags };
        with_network!(self.network, |ops, width| self.tag_with(ops, width, job, search));
    }

    /// What a word's hidden layer gets from the word itself. `listed` is scratch space.
    #[inline(always)]
    fn units_alone<S: Simd>(
        &self,
        ops: Ops<S>,
        Dictionaries { index, lexicon, .. }: Dictionaries,
        InContext { ids, around }: InContext,
        listed: &mut [i16],
        units: &mut [i16],
    ) {
        let (network, width) = (&self.network.quantised, units.len());
        let class = index.class(ops, ids).filter(|_| ids.len() > 1);
        let values = class.map_or(&[][..], |class| lexicon.values(ids.len(), class));
        let row = |&(source, start): &(usize, usize)| {
            start + usize::from(value_row(values.get(source).copied().unwrap_or(0))) * width
        };
        ops.sum_rows(listed, &network.bias[..width], &network.rows, self.sources.iter().map(row));
        self.network.add_rows(ops, around, |_, own| own, listed, units);
    }

    #[inline(always)]
    fn tag_with<S: Simd>(
        &self,
        ops: Ops<S>,
        width: usize,
        TagJob { known, ids, line: Line { words, rows }, tags }: TagJob,
        TagSearch { ambiguous, units, scores }: &mut TagSearch,
    ) {
        let (network, common, labels) = (&self.network.quantised, &self.alone[..], self.labels);
        let (ambiguous, mut count) = (&mut ambiguous[..], 0);
        let place = |number: u16| usize::from(number.wrapping_sub(FIRST_NUMBER as u16)) * width;
        let prefetch_rows = self.network.prefetcher(width, [WORD, LAST_CHARACTER]);
        for ((word, rows), index) in words.iter().zip(&rows[RADIUS..]).zip(0..) {
            let tag = &mut tags[word.token as usize];
            let open = *tag == UNTAGGED;
            *tag = select_unpredictable(open, word.tags, *tag);
            ambiguous[count] = index;
            count += usize::from(open & (word.tags >= labels));
            prefetch_rows(rows);
        }
        let ambiguous = ambiguous[..count].iter().map(|&index| index as usize);
        ambiguous
            .clone()
            .for_each(|at| prefetch(common.as_ptr().wrapping_add(place(words[at].number))));

        let (rare, units) = units.scratch(2 * width).split_at_mut(width);
        for at in ambiguous {
            let (word, around) = (&words[at], &rows[at..]);
            let alone = match common.get(place(word.number)..place(word.number) + width) {
                Some(alone) => alone,
                None => {
                    let word = InContext { ids: &ids[word.span()], around };
                    self.units_alone(ops, known, word, units, rare);
                    &*rare
                }
            };
            self.network.add_rows(ops, around, |_, own| !own, alone, units);
            network.activate(units);
            tags[word.token as usize] = match self.tag_sets.get(usize::from(word.tags - labels)) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::predict::Model;
    use crate::testing::POS_MODEL;

    #[test]
    fn what_is_kept_for_a_common_word_is_what_would_be_summed_for_it() {
        let Model(predictor) = Model::from_bytes(POS_MODEL).unwrap();
        let known = predictor.dictionaries().unwrap();
        let (tagger, common) = (predictor.tagger(known).unwrap(), &known.words.common);
        let (mut ids, mut spans, mut lines) = (Vec::new(), Vec::new(), Lines::default());
        for word in common.iter().rev() {
            spans.push(ids.len()..ids.len() + word.len() - 3);
            ids.extend(word);
        }
        known.words.read_line(Ops::SCALAR, &ids, spans.into_iter().enumerate(), &mut lines);
        let Line { words, rows } = lines.iter_mut().next().unwrap();
        let width = tagger.network.quantised.width;
        assert!(words.len() > 1);
        for (at, word) in words.iter().enumerate() {
            let (mut listed, mut units) = (vec![0; width], vec![0; width]);
            tagger.units_alone(
                Ops::SCALAR,
                known,
                InContext { ids: &ids[word.span()], around: &rows[at..] },
                &mut listed,
                &mut units,
            );
            assert_eq!(
                units,
                tagger.alone[(usize::from(word.number) - FIRST_NUMBER) * width..][..width]
            );
        }
    }
}
