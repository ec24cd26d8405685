//! The compiled word tagger.

use foldhash::HashMap;

use super::Predictor;
use super::tables::Tables;
use crate::kernel::{Aligned, Kernel, PrintTable};
use crate::model::WordModel;
use crate::model::network::MAX_WINDOW;
use crate::model::words::{
    AFTER, BEFORE, FIRST_CHARACTER, LAST_CHARACTER, LENGTH, OWN_TABLES, RESERVED, UNKNOWN, WORD,
    length_row, value_row,
};
use crate::text::{Lexicon, Vocabulary};

const BLOCK: usize = 64;
const PAD: usize = MAX_WINDOW / 2;

pub struct Tagger {
    tables: Tables,
    /// Rows by a 64-bit hash of the word's ids.
    words: HashMap<u64, u16>,
    /// Rows by character id.
    characters: Vec<u16>,
    sources: Vec<usize>,
}

/// The words of one sentence, and scratch space for tagging them.
#[derive(Default)]
pub struct Line {
    /// Per table, the row of each word, with padding.
    rows: Vec<Vec<u16>>,
    /// Where each word's tag is to go.
    places: Vec<u32>,
    scores: Vec<[i32; 4]>,
}

impl Tagger {
    pub fn new(stored: &WordModel, vocabulary: &Vocabulary, kernel: Kernel) -> Self {
        let hash = |word: &[u32]| {
            word.iter().fold(0, |hash, &c| PrintTable::extend(hash, vocabulary.id_of_folded(c)))
        };
        let mut characters = vec![UNKNOWN; vocabulary.size()];
        for (&code, row) in stored.characters.iter().zip(RESERVED..=u16::MAX) {
            characters[usize::from(vocabulary.id_of_folded(code))] = row;
        }
        Self {
            tables: Tables::new(&stored.network, &Lexicon::default(), kernel),
            words: stored.entries().map(|(word, row)| (hash(word), row)).collect(),
            characters,
            sources: stored.sources.clone(),
        }
    }

    /// Add a word to `line`. Its tag will go to index `place`.
    #[inline]
    pub fn push(&self, predictor: &Predictor, ids: &[u16], place: usize, line: &mut Line) {
        if line.places.is_empty() {
            line.rows.resize_with(self.tables.lookups.len(), Vec::new);
            for rows in &mut line.rows {
                rows.clear();
                rows.resize(PAD, BEFORE);
            }
        }
        line.places.push(place as u32);
        let (own, listed) = line.rows.split_at_mut(OWN_TABLES);
        own[WORD].push(self.words.get(&PrintTable::hash(ids)).copied().unwrap_or(UNKNOWN));
        own[FIRST_CHARACTER].push(self.characters[usize::from(ids[0])]);
        own[LAST_CHARACTER].push(self.characters[usize::from(ids[ids.len() - 1])]);
        own[LENGTH].push(length_row(ids.len()));
        if !listed.is_empty() {
            let values = predictor
                .index
                .class(ids)
                .map(|class| predictor.model.lexicon.values(ids.len(), class));
            for (rows, &source) in listed.iter_mut().zip(&self.sources) {
                rows.push(value_row(values.map_or(0, |values| values[source])));
            }
        }
    }

    /// Tag the words of `line`, and empty it.
    pub fn flush(&self, line: &mut Line, units: &mut Aligned<i16>, tags: &mut [u16]) {
        let tables = &self.tables;
        if line.places.is_empty() {
            return;
        }
        line.rows.iter_mut().for_each(|rows| rows.resize(rows.len() + PAD, AFTER));
        for (places, start) in line.places.chunks(BLOCK).zip((PAD..).step_by(BLOCK)) {
            let units = units.room(places.len() * tables.width);
            for (index, ((table, window), rows)) in
                tables.lookups.iter().zip(&line.rows).enumerate()
            {
                let context = &rows[start - window / 2..start + places.len() + window / 2];
                let bias = (index == 0).then_some(&tables.bias[..]);
                tables.kernel.gather(units, tables.width, bias, table, *window, context);
            }
            line.scores.resize(places.len() * tables.groups(), [0; 4]);
            tables.score(units, &mut line.scores);
            for (scores, &place) in line.scores.chunks_exact(tables.groups()).zip(places) {
                tags[place as usize] =
                    tables.kernel.best(scores.as_flattened(), &tables.output_bias);
            }
        }
        line.places.clear();
    }
}
