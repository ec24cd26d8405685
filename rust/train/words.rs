//! The word tagger's tables and examples.

use std::ops::Range;

use fastrand::Rng;
use foldhash::HashMap;

use super::corpus::Sentence;
use super::learner::{Batch, Examples};
use super::sources::FOLDS;
use super::weights;
use crate::error::Result;
use crate::model::network::{Activation, MAX_ROWS, Shape, Table};
use crate::model::words::{
    AFTER, BEFORE, LENGTH, LENGTHS, OPEN, RESERVED, UNKNOWN, length_row, value_row,
};
use crate::model::{Model, WordModel};

const LONG_SENTENCE: usize = 40;
/// A word needs this many occurrences to get a row of its own,
const FREQUENT: usize = 16;
/// and this many to have its only tag taken on trust.
const SETTLED: usize = 8;
const DROPOUT: f32 = 0.08;

/// A distinct word of the corpus.
struct Word {
    folded: Vec<u32>,
    /// The fold and the label of each occurrence.
    uses: Vec<(u8, u16)>,
    row: Option<u16>,
}

impl Word {
    /// The label of a word that is common enough to trust, if it has nearly always had the same.
    fn only_label(&self) -> Option<u16> {
        let middle = self.uses[self.uses.len() / 2].1;
        let others = self.uses.iter().filter(|&&(_, label)| label != middle).count();
        (self.uses.len() >= SETTLED && others * 200 <= self.uses.len()).then_some(middle)
    }

    /// The commonest label outside the fold `without`.
    fn usual_label(&self, without: Option<u8>) -> Option<u16> {
        let labels =
            || self.uses.iter().filter(|(fold, _)| Some(*fold) != without).map(|&(_, label)| label);
        labels().max_by_key(|&label| (labels().filter(|&other| other == label).count(), label))
    }
}

pub struct WordExamples {
    tables: Vec<Table>,
    /// Per position, the row in each table.
    rows: Vec<u16>,
    labels: Vec<u16>,
    sentences: Vec<Range<usize>>,
}

fn shape(
    model: &Model,
    sources: &[usize],
    words: usize,
    characters: usize,
    labels: usize,
) -> Shape {
    let table =
        |rows, dimension, window| Table { rows: usize::from(RESERVED) + rows, dimension, window };
    let own = [
        table(words, 32, 5),
        table(characters, 16, 1),
        table(characters, 16, 3),
        table(LENGTHS, 4, 1),
    ];
    let listed =
        sources.iter().map(|&source| table(model.lexicon.sources[source].values.into(), 8, 1));
    Shape {
        tables: own.into_iter().chain(listed).collect(),
        match_rows: 0,
        hidden: 64,
        activation: Activation::Relu,
        outputs: labels,
        transitions: 0,
    }
}

/// The corpus's distinct words, and which of them each of its tokens is.
fn collect(model: &Model, sentences: &[Sentence]) -> (Vec<Word>, Vec<u32>) {
    let (mut words, mut tokens) = (Vec::<Word>::new(), Vec::new());
    let mut numbers: HashMap<Vec<u32>, usize> = HashMap::default();
    for (index, sentence) in sentences.iter().enumerate() {
        for (span, &label) in sentence.spans().zip(&sentence.labels) {
            let folded =
                sentence.text[span].iter().map(|&code| model.vocabulary.fold(code)).collect();
            let number = *numbers.entry(folded).or_insert_with_key(|folded| {
                words.push(Word { folded: folded.clone(), uses: Vec::new(), row: None });
                words.len() - 1
            });
            words[number].uses.push(((index * FOLDS / sentences.len()) as u8, label));
            tokens.push(number as u32);
        }
    }
    (words, tokens)
}

/// An untrained tagger for `sentences`, grown from the model's own if it has one, and its
/// examples. `sources` are the word lists that a new tagger may read.
pub fn prepare(
    model: &Model,
    sentences: &[Sentence],
    labels: usize,
    sources: &[usize],
    seed: u64,
) -> Result<(WordModel, WordExamples)> {
    let earlier = model.tagger.as_ref();
    let sources = earlier.map_or(sources, |tagger| &tagger.sources).to_vec();
    let mut characters = earlier.map(|tagger| tagger.characters.clone()).unwrap_or_default();
    let mut rare_rows = earlier.map(|tagger| tagger.rare_rows.clone()).unwrap_or_default();
    // New tags may suit a word that has had only one.
    let settled = |tag: u16| if rare_rows.len() == labels { tag } else { OPEN };
    let entries = earlier.into_iter().flat_map(WordModel::entries);
    let mut known: HashMap<&[u32], (u16, u16)> =
        entries.map(|(word, row, tag)| (word, (row, settled(tag)))).collect();
    let mut next_row =
        earlier.map_or(RESERVED.into(), |tagger| tagger.network.shape.tables[0].rows);
    let mut fresh_row = || {
        next_row += usize::from(next_row < MAX_ROWS);
        (next_row - 1) as u16
    };
    rare_rows.resize_with(labels, &mut fresh_row);

    let (mut words, tokens) = collect(model, sentences);
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.sort_by_key(|&word| std::cmp::Reverse(words[word].uses.len()));

    for (rank, word) in order.into_iter().enumerate() {
        let word = &mut words[word];
        let own =
            known.get(&word.folded[..]).map(|&(row, _)| row).filter(|row| !rare_rows.contains(row));
        word.row = own
            .or_else(|| (word.uses.len() >= FREQUENT && rank < MAX_ROWS / 2).then(&mut fresh_row));
    }
    let mut character_rows: HashMap<u32, u16> =
        characters.iter().copied().zip(RESERVED..=u16::MAX).collect();
    for code in words.iter().flat_map(|word| [word.folded[0], word.folded[word.folded.len() - 1]]) {
        character_rows.entry(code).or_insert_with(|| {
            characters.push(code);
            (usize::from(RESERVED) + characters.len() - 1) as u16
        });
    }

    let mut shape =
        shape(model, &sources, next_row - usize::from(RESERVED), characters.len(), labels);
    if let Some(earlier) = earlier {
        let rows = shape.tables.iter().map(|table| table.rows);
        let tables = earlier
            .network
            .shape
            .tables
            .iter()
            .zip(rows)
            .map(|(&table, rows)| Table { rows, ..table });
        shape =
            Shape { tables: tables.collect(), outputs: labels, ..earlier.network.shape.clone() };
    }
    let mut examples = WordExamples {
        tables: shape.tables.clone(),
        rows: Vec::new(),
        labels: Vec::new(),
        sentences: Vec::new(),
    };
    let mut tokens = tokens.into_iter().map(|number| &words[number as usize]);
    for (index, sentence) in sentences.iter().enumerate() {
        let fold = (index * FOLDS / sentences.len()) as u8;
        examples.add_line(&sentence.labels, |rows| {
            let word = tokens.next().expect("there is one per label");
            let rare = || word.usual_label(Some(fold)).map(|label| rare_rows[usize::from(label)]);
            let edge = |at: usize| character_rows[&word.folded[at]];
            let own =
                word.row.or_else(rare).or_else(|| known.get(&word.folded[..]).map(|&(row, _)| row));
            rows.extend([
                own.unwrap_or(UNKNOWN),
                edge(0),
                edge(word.folded.len() - 1),
                length_row(word.folded.len()),
            ]);
            if !sources.is_empty() {
                let ids: Vec<u16> =
                    word.folded.iter().map(|&code| model.vocabulary.id_of_folded(code)).collect();
                let values = model.lexicon.find(&ids);
                rows.extend(
                    sources.iter().map(|&source| value_row(values.map_or(0, |v| v[source]))),
                );
            }
        });
    }

    for word in &words {
        let rare = || word.usual_label(None).map(|label| rare_rows[usize::from(label)]);
        let tag = word
            .only_label()
            .filter(|&tag| known.get(&word.folded[..]).is_none_or(|known| known.1 == tag));
        known
            .insert(&word.folded, (word.row.or_else(rare).unwrap_or(UNKNOWN), tag.unwrap_or(OPEN)));
    }
    let mut known: Vec<_> = known.into_iter().collect();
    known.sort_unstable();
    let mut network = weights::random(shape, seed)?;
    earlier.inspect(|earlier| weights::inherit(&mut network, &earlier.network));
    let words = known
        .iter()
        .flat_map(|(word, _)| word.iter().copied().chain([WordModel::SEPARATOR]))
        .collect();
    let (rows, tags) = known.iter().map(|&(_, both)| both).unzip();
    Ok((WordModel { network, characters, words, rows, rare_rows, tags, sources }, examples))
}

impl WordExamples {
    /// `word` is called once per label, to append that word's row in each table.
    fn add_line(&mut self, labels: &[u16], mut word: impl FnMut(&mut Vec<u16>)) {
        let radius = self.tables.iter().map(|table| table.window / 2).max().unwrap_or(0);
        self.rows.extend(std::iter::repeat_n(BEFORE, radius * self.tables.len()));
        let start = self.labels.len() + radius;
        self.labels.resize(start, 0);
        self.labels.extend(labels);
        labels.iter().for_each(|_| word(&mut self.rows));
        let end = self.labels.len();
        self.sentences
            .extend((start..end).step_by(LONG_SENTENCE).map(|at| at..end.min(at + LONG_SENTENCE)));
        self.rows.extend(std::iter::repeat_n(AFTER, radius * self.tables.len()));
        self.labels.resize(end + radius, 0);
    }
}

impl Examples for WordExamples {
    fn epoch(&self) -> Vec<(u32, u32)> {
        self.sentences.iter().zip(0..).map(|(span, index)| (index, span.len() as u32)).collect()
    }

    fn add(&self, example: usize, rng: &mut Rng, batch: &mut Batch) {
        let span = self.sentences[example].clone();
        batch.sentences.push((batch.tags.len()..batch.tags.len() + span.len(), None));
        batch.tags.extend(&self.labels[span.clone()]);

        for position in span {
            for (index, table) in self.tables.iter().enumerate() {
                let dropout = if index == LENGTH { 0.0 } else { DROPOUT };
                for at in position - table.window / 2..=position + table.window / 2 {
                    let row = self.rows[at * self.tables.len() + index];
                    batch.inputs.rows.push(if row >= RESERVED && rng.f32() < dropout {
                        UNKNOWN
                    } else {
                        row
                    });
                }
            }
        }
    }
}
