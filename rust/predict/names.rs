//! The compiled name finder.

use std::ops::Range;

use super::enclosed::{Enclosed, each_enclosed};
use super::windows::{WordNetwork, with_network};
use super::words::{KnownWords, Sentence};
use crate::kernel::{Aligned, Kernel, Ops, Simd};
use crate::lattice::{Name, NameDecoder, NameScores, S};
use crate::lexicon::{PhraseIndex, PhraseSearch, PhraseWord};
use crate::model::names::{NAME_TAGS, PHRASE, Rows, StoredNames, TABLES, mark_phrases};
use crate::model::tagger::{RADIUS, RESERVED, UNKNOWN, WORD};
use crate::model::{Network, StoredTagger};

/// The kind of a name that is no person, place or organisation.
const OTHER: usize = 3;

pub struct NameFinder {
    network: WordNetwork<TABLES>,
    /// By table, the row of every word that the network has none for: a copy of the unknown one.
    last_rows: Rows,
    phrases: PhraseIndex,
    /// By a word's row.
    uses: Box<[Use; 1 << 16]>,
}

#[derive(Clone, Copy, Debug)]
struct Use {
    in_names: bool,
    in_phrases: bool,
    /// Rare words share their rows, so the lists have something to add.
    is_rare: bool,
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
    phrases: PhraseSearch,
    /// The words that need the network. It only grows.
    open: Vec<u32>,
    units: Aligned<i16>,
    decoder: NameDecoder,
}

/// A text, its ids, and per position whether no compound may go on across it, if some may not.
pub type Text<'a> = (&'a [u32], &'a [u16], &'a [bool]);

/// The same network with [`NameScores`] as its outputs.
fn against_outside(stored: &Network) -> Network {
    let (mut network, hidden) = (stored.clone(), stored.shape.hidden);
    let tags =
        (0..4).flat_map(|position| (1..=NAME_TAGS.len()).map(move |label| 4 * label + position));
    let less_outside = |values: &[f32], size: usize| {
        let own =
            |tag: usize| (0..size).map(move |at| values[tag * size + at] - values[S * size + at]);
        Aligned::copy_of(&tags.clone().flat_map(own).collect::<Vec<_>>())
    };
    network.output = less_outside(&stored.output, hidden);
    network.output_bias = less_outside(&stored.output_bias, 1);
    network.shape.outputs = network.output_bias.len();
    network
}

/// A term is no part of a name. It may hold one, but does not start with a person, place or
/// organisation: 中国 stays a place in 中国象棋, while 碳中和 has none.
fn fits_among(names: &[Name], term: &Range<usize>) -> bool {
    let from = names.partition_point(|(name, _)| name.end <= term.start);
    names[from..].iter().take_while(|(name, _)| name.start < term.end).all(|(name, kind)| {
        (*kind == OTHER || term.start < name.start)
            && name.len() < term.len()
            && term.start <= name.start
            && name.end <= term.end
    })
}

impl NameFinder {
    pub fn new(stored: &StoredNames, tagger: &StoredTagger, kernel: Kernel) -> Self {
        let mut uses = vec![Use { in_names: true, in_phrases: true, is_rare: false }; 1 << 16];
        stored.plain_rows.iter().for_each(|&row| uses[usize::from(row)].in_names = false);
        stored.function_rows.iter().for_each(|&row| uses[usize::from(row)].in_phrases = false);
        let tables = &stored.network.shape.tables;
        for (own, row) in uses.iter_mut().zip(0..=u16::MAX) {
            own.is_rare = usize::from(row) >= tables[WORD].rows;
        }
        tagger.shared_rows().for_each(|row| uses[usize::from(row)].is_rare = true);
        Self {
            network: WordNetwork::new(&against_outside(&stored.network), kernel),
            last_rows: std::array::from_fn(|table| {
                tables[table].rows.try_into().unwrap_or(u16::MAX)
            }),
            phrases: PhraseIndex::new(&stored.phrases),
            uses: uses.try_into().expect("the length is right"),
        }
    }

    /// Append the names and terms of a sentence, in order. None goes on across whitespace.
    pub fn find(
        &self,
        known: (&KnownWords, &StoredNames),
        text: Text,
        sentence: &mut Sentence,
        search: &mut NameSearch,
        compounds: &mut Vec<Compound>,
    ) {
        let (words, barriers) = (sentence.words.len(), text.2);
        if search.open.len() < words {
            search.open.resize(words, 0);
        }
        with_network!(self.network, |ops, width| {
            self.add_features(width, known, text, sentence, &mut search.phrases);
            self.score(ops, width, sentence, barriers, search);
        });

        let (first, names, words) = (compounds.len(), search.decoder.finish(), &sentence.words);
        let compound = |own: &Range<usize>, name: Option<usize>| Compound {
            tokens: words[own.start].token()..words[own.end - 1].token() + 1,
            name,
        };
        let is_unbarred = |own: &Range<usize>| {
            words[own.start + 1..own.end]
                .iter()
                .all(|word| barriers.get(word.span().start) != Some(&true))
        };
        let is_term = |own: &Range<usize>| is_unbarred(own) && fits_among(names, own);
        // Of two that have the same words, the one that is added first counts.
        each_enclosed(text.0, &search.phrases.words, |own, kind| match kind {
            Enclosed::Title if is_unbarred(&own) => compounds.push(compound(&own, Some(OTHER))),
            Enclosed::Term if is_term(&own) => compounds.push(compound(&own, None)),
            _ => {}
        });
        compounds.extend(names.iter().map(|(words, kind)| compound(words, Some(*kind))));
        let terms = search.phrases.longest(|found| {
            found.listing.is_term & (found.words.len() > 1) && is_term(&found.words)
        });
        compounds.extend(terms.map(|term| compound(&term.words, None)));
        compounds[first..].sort_by_key(|compound| (compound.tokens.start, !compound.tokens.end));
    }

    /// Find each word's rows, and the listed phrases.
    #[inline(always)]
    fn add_features(
        &self,
        width: usize,
        (known, stored): (&KnownWords, &StoredNames),
        (text, ids, _): Text,
        sentence: &mut Sentence,
        phrases: &mut PhraseSearch,
    ) {
        known.look_up(
            ids,
            sentence,
            #[inline(always)]
            |_, _, rows, _| {
                *rows = std::array::from_fn(|table| rows[table].min(self.last_rows[table]));
                self.network.prefetch(width, rows);
            },
        );
        let (own_rows, mut open_end) =
            (&mut sentence.rows[RADIUS..][..sentence.words.len()], u32::MAX);
        phrases.words.clear();
        phrases.words.extend(sentence.words.iter().zip(&*own_rows).map(|(word, rows)| {
            let (start, end) = (word.span().start as u32, word.span().end as u32);
            let Use { in_phrases, is_rare, .. } = self.uses[usize::from(rows[WORD])];
            let joins = in_phrases & (open_end == start);
            open_end = std::hint::select_unpredictable(in_phrases, end, u32::MAX);
            PhraseWord { start, end, joins, alone: is_rare }
        }));
        self.phrases.find(&stored.phrases, text, phrases);
        mark_phrases(phrases, own_rows);
    }

    /// Score the words that may be in a name, and pass them to the decoder.
    #[inline(always)]
    fn score<Set: Simd>(
        &self,
        ops: Ops<Set>,
        width: usize,
        Sentence { words, rows }: &Sentence,
        barriers: &[bool],
        NameSearch { open, units, decoder, .. }: &mut NameSearch,
    ) {
        let (network, units, mut count) = (&self.network.quantised, units.scratch(width), 0);
        for (rows, word) in rows[RADIUS..][..words.len()].iter().zip(0..) {
            let position = usize::from(rows[PHRASE].wrapping_sub(RESERVED)) % 4;
            let in_a_longer_phrase = (rows[PHRASE] != UNKNOWN) & (position != S);
            open[count] = word;
            count += usize::from(self.uses[usize::from(rows[WORD])].in_names | in_a_longer_phrase);
        }
        decoder.start();
        for word in open[..count].iter().map(|&word| word as usize) {
            let (mut scores, start) = (NameScores::default(), words[word].span().start);
            self.network.hidden_layer(ops, (rows, word), &network.bias[..width], units);
            network.output.project(ops, units, &mut scores);
            let touches = words[word.saturating_sub(1)].span().end == start;
            decoder.push(word, touches & (barriers.get(start) != Some(&true)), &scores);
        }
    }
}
