//! The compiled name finder.

use std::ops::Range;

use super::enclosed::{Enclosed, each_enclosed};
use super::windows::{WordNetwork, with_network};
use super::words::{Line, LineWord};
use crate::kernel::{Aligned, Kernel, Ops, Simd};
use crate::lattice::{NameDecoder, NameScores, S};
use crate::lexicon::{PhraseIndex, PhraseSearch, Phrases};
use crate::model::names::{
    NAME_TAGS, PHRASE, Rows, StoredNames, TABLES, Use, mark_phrases, read_words,
};
use crate::model::network::NetworkShape;
use crate::model::tagger::{FIRST_CHARACTER, LAST_CHARACTER, RADIUS, RESERVED, UNKNOWN, WORD};
use crate::model::{Network, StoredTagger};
use crate::rules::Marks;

/// The kind of a name that is no person, place or organisation.
const OTHER: usize = 3;

pub struct NameFinder {
    network: WordNetwork<TABLES>,
    phrases: PhraseIndex,
    /// By a word's row.
    uses: Vec<Use>,
}

/// Some tokens that are one name or term.
pub struct Compound {
    pub tokens: Range<usize>,
    pub kind: CompoundKind,
}

#[derive(Clone, Copy)]
pub enum CompoundKind {
    /// With its index into `NAME_TAGS`.
    Name(usize),
    Term,
    /// A word that the lexicon lists for coarse mode.
    Listed,
}

/// A text to find names in.
#[derive(Clone, Copy)]
pub struct NamedText<'a> {
    pub codes: &'a [u32],
    pub marks: &'a Marks,
    /// Per character, whether no name or term may go on into it.
    pub barriers: &'a [bool],
}

/// Scratch space.
#[derive(Default)]
pub struct NameSearch {
    phrases: PhraseSearch,
    /// The words that need the network. It only grows.
    open: Vec<u32>,
    units: Aligned<i16>,
    decoder: NameDecoder,
}

/// The same network with the larger tables of `shape`. The new rows are as the unknown one.
fn grown(stored: &Network, shape: NetworkShape) -> Network {
    let embeddings = stored.embeddings.iter().zip(&shape.tables).map(|(own, table)| {
        let mut all = Aligned::zeros(table.rows * table.dimension);
        let (kept, added) = all.split_at_mut(own.len());
        kept.copy_from_slice(own);
        added.chunks_mut(table.dimension).for_each(|row| row.copy_from_slice(&own[..row.len()]));
        all
    });
    Network { embeddings: embeddings.collect(), shape, ..stored.clone() }
}

/// The same network with [`NameScores`] as its outputs.
fn against_outside(mut network: Network) -> Network {
    let hidden = network.shape.hidden;
    let tags =
        (0..4).flat_map(|position| (1..=NAME_TAGS.len()).map(move |label| 4 * label + position));
    let less_outside = |values: &[f32], size: usize| {
        let own =
            |tag: usize| (0..size).map(move |at| values[tag * size + at] - values[S * size + at]);
        Aligned::copy_of(&tags.clone().flat_map(own).collect::<Vec<_>>())
    };
    network.output = less_outside(&network.output, hidden);
    network.output_bias = less_outside(&network.output_bias, 1);
    network.shape.outputs = network.output_bias.len();
    network
}

/// Whether a term is no part of these compounds, which are in order. It may hold one, as 中国象棋
/// holds a name.
#[inline]
pub fn fits_among<'a>(
    compounds: impl Iterator<Item = &'a Range<usize>>,
    term: &Range<usize>,
) -> bool {
    let mut near =
        compounds.take_while(|own| own.start < term.end).filter(|own| own.end > term.start);
    near.all(|own| own.len() < term.len() && term.start <= own.start && own.end <= term.end)
}

/// Call `visit` with each run of `words` that marks enclose.
fn each_enclosed_run(
    text: &[u32],
    words: &[LineWord],
    mut visit: impl FnMut(Range<usize>, Enclosed),
) {
    let Some((first, last)) = words.first().zip(words.last()) else { return };
    let word_at =
        |at: usize| words.binary_search_by_key(&(first.start + at as u32), |own| own.start);
    each_enclosed(&text[first.start as usize..last.end as usize], |span, kind| {
        if let (Ok(start), Ok(end)) = (word_at(span.start), word_at(span.end)) {
            visit(start..end, kind);
        }
    });
}

impl NameFinder {
    pub fn new(stored: &StoredNames, tagger: &StoredTagger, kernel: Kernel) -> Self {
        let network = against_outside(grown(&stored.network, stored.full_shape(tagger)));
        Self {
            network: WordNetwork::new(&network, kernel),
            phrases: PhraseIndex::new(&stored.phrases),
            uses: stored.uses(tagger),
        }
    }

    /// Append the names and terms of a line of a text, in order. None goes on across whitespace.
    pub fn find(
        &self,
        stored: &StoredNames,
        text: NamedText,
        line: Line,
        search: &mut NameSearch,
        compounds: &mut Vec<Compound>,
    ) {
        if search.open.len() < line.words.len() {
            search.open.resize(line.words.len(), 0);
        }
        with_network!(self.network, |ops, width| {
            self.start_phrases(width, &stored.phrases, text, &line, &mut search.phrases);
            self.sum_words(ops, width, &line, search);
            self.phrases.finish(&stored.phrases, &mut search.phrases);
            mark_phrases(&search.phrases, &mut line.rows[RADIUS..]);
            self.score(ops, width, &line, text, search);
        });

        let (first, names, words) = (compounds.len(), search.decoder.finish(), line.words);
        let mut add = |own: &Range<usize>, kind: CompoundKind| {
            let tokens = words[own.start].token as usize..words[own.end - 1].token as usize + 1;
            compounds.push(Compound { tokens, kind });
        };
        let is_term = |own: &Range<usize>| {
            let later = &names[names.partition_point(|(name, _)| name.end <= own.start)..];
            own.len() > 1 && fits_among(later.iter().map(|(name, _)| name), own)
        };
        // Of two that have the same words, the one that is added first counts.
        each_enclosed_run(text.codes, words, |own, kind| {
            let later = &search.phrases.words[own.start + 1..own.end];
            match kind {
                Enclosed::Title if later.iter().all(|word| !text.barriers[word.start as usize]) => {
                    add(&own, CompoundKind::Name(OTHER))
                }
                Enclosed::Term if later.iter().all(|word| word.joins) && is_term(&own) => {
                    add(&own, CompoundKind::Term)
                }
                _ => {}
            }
        });
        names.iter().for_each(|(own, kind)| add(own, CompoundKind::Name(*kind)));
        let terms = search.phrases.longest(|found| found.listing.is_term && is_term(&found.words));
        terms.for_each(|term| add(&term.words, CompoundKind::Term));
        compounds[first..].sort_by_key(|compound| (compound.tokens.start, !compound.tokens.end));
    }

    /// Ask for the words' rows, and begin the search for listed phrases.
    #[inline(always)]
    fn start_phrases(
        &self,
        width: usize,
        phrases: &Phrases,
        text: NamedText,
        Line { words, rows }: &Line,
        search: &mut PhraseSearch,
    ) {
        let (rows, uses) = (&rows[RADIUS..], &self.uses[..]);
        let prefetch_rows = self.network.prefetcher(width, [WORD, FIRST_CHARACTER, LAST_CHARACTER]);
        for rows in &rows[..words.len()] {
            prefetch_rows(rows);
        }
        let each =
            words.iter().zip(rows).map(|(word, rows)| (word.span(), uses[usize::from(rows[WORD])]));
        read_words(each, text.barriers, search);
        self.phrases.start(phrases, text.codes, search);
    }

    /// The words whose rows pass the test. `open` is room for them.
    #[inline(always)]
    fn select<'a>(rows: &[Rows], open: &'a mut [u32], test: impl Fn(&Rows) -> bool) -> &'a [u32] {
        let mut count = 0;
        for (rows, word) in rows[RADIUS..rows.len() - RADIUS].iter().zip(0..) {
            open[count] = word;
            count += usize::from(test(rows));
        }
        &open[..count]
    }

    /// The hidden layers of the words that may be in a name, but for what phrases add. It fills the time
    /// that those take to load.
    #[inline(always)]
    fn sum_words<Set: Simd>(
        &self,
        ops: Ops<Set>,
        width: usize,
        Line { words, rows }: &Line,
        NameSearch { open, units, .. }: &mut NameSearch,
    ) {
        let uses = &self.uses[..];
        let (units, bias) =
            (units.scratch((words.len() + 1) * width), &self.network.quantised.bias[..width]);
        for &word in Self::select(rows, open, |rows| uses[usize::from(rows[WORD])].in_names) {
            let (around, units) =
                (&rows[word as usize..], &mut units[word as usize * width..][..width]);
            self.network.add_rows(ops, around, |table| table != PHRASE, bias, units);
        }
    }

    /// Score those words and the ones in longer phrases, and pass them to the decoder.
    #[inline(always)]
    fn score<Set: Simd>(
        &self,
        ops: Ops<Set>,
        width: usize,
        Line { words, rows }: &Line,
        text: NamedText,
        NameSearch { open, units, decoder, .. }: &mut NameSearch,
    ) {
        let (network, uses) = (&self.network.quantised, &self.uses[..]);
        let (summed, units) = units[..(words.len() + 1) * width].split_at_mut(words.len() * width);
        let (units, is_summed) =
            (&mut units[..width], |rows: &Rows| uses[usize::from(rows[WORD])].in_names);
        let in_a_longer_phrase = |rows: &Rows| {
            (rows[PHRASE] != UNKNOWN) & (usize::from(rows[PHRASE].wrapping_sub(RESERVED)) % 4 != S)
        };
        decoder.start();
        for &word in Self::select(rows, open, |rows| is_summed(rows) | in_a_longer_phrase(rows)) {
            let (word, mut scores) = (word as usize, NameScores::default());
            if text.marks.is_nameless(words[word].span()) {
                continue;
            }
            let (around, summed) = (&rows[word..], &mut summed[word * width..][..width]);
            if !is_summed(&around[RADIUS]) {
                self.network.add_rows(
                    ops,
                    around,
                    |table| table != PHRASE,
                    &network.bias[..width],
                    summed,
                );
            }
            self.network.add_rows(ops, around, |table| table == PHRASE, summed, units);
            network.activate(units);
            network.output.project(ops, units, &mut scores);
            let start = words[word].start;
            let touches = words[word.saturating_sub(1)].end == start;
            decoder.push(word, touches & !text.barriers[start as usize], &scores);
        }
    }
}
