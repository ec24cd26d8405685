//! Setting up the name finder, after the tagger: its tables and its examples.

use foldhash::HashMap;

use super::corpus::{NameData, Sentence};
use super::weights;
use super::word_examples::WordExamples;
use crate::error::{Result, ensure};
use crate::lattice::{S, position};
use crate::lexicon::{PhraseIndex, PhraseSearch, Phrases};
use crate::model::names::{
    NAME_SET, NAME_TAGS, Rows, StoredNames, labels_in_phrases, mark_phrases,
};
use crate::model::network::{Activation, Shape, Table};
use crate::model::tagger::{
    FIRST_CHARACTER, LAST_CHARACTER, LENGTH, RESERVED, UNKNOWN, WORD, length_row,
};
use crate::model::{StoredModel, StoredTagger};

/// A word is taken never to be in a name if it has been in one less than once in so many uses.
const PLAIN_USES: u32 = 150;

fn shape(
    tagger: &StoredTagger,
    labels: usize,
    phrases: &Phrases,
    earlier: Option<&Shape>,
) -> Shape {
    let rows = |table: usize| tagger.network.shape.tables[table].rows;
    let table = |rows, dimension, window| Table { rows, dimension, window };
    let tables = [
        table(rows(WORD), 16, 5),
        table(rows(FIRST_CHARACTER), 16, 1),
        table(rows(LAST_CHARACTER), 16, 3),
        table(rows(LENGTH), 4, 1),
        table(usize::from(RESERVED) + labels, 12, 7),
        table(usize::from(RESERVED) + 4 * usize::from(phrases.highest_class()), 12, 3),
    ];
    match earlier {
        Some(earlier) => earlier.with_rows(tables.iter().map(|table| table.rows)),
        None => Shape {
            tables: tables.into(),
            match_rows: 0,
            hidden: 64,
            activation: Activation::Relu,
            outputs: NAME_SET.tags(),
            transitions: NAME_SET.transitions(),
        },
    }
}

/// Gives words the rows that the compiled name finder will.
struct Features<'a> {
    model: &'a StoredModel,
    words: HashMap<&'a [u32], u16>,
    characters: HashMap<u32, u16>,
    in_phrases: Vec<bool>,
    phrases: &'a Phrases,
    index: PhraseIndex,
}

impl<'a> Features<'a> {
    fn new(model: &'a StoredModel, tagger: &'a StoredTagger, phrases: &'a Phrases) -> Self {
        Self {
            model,
            words: tagger.entries().map(|entry| (entry.word, entry.row)).collect(),
            characters: tagger.characters.iter().copied().zip(RESERVED..=u16::MAX).collect(),
            in_phrases: labels_in_phrases(&model.labels),
            phrases,
            index: PhraseIndex::new(phrases),
        }
    }

    fn rows(&self, sentence: &Sentence, search: &mut PhraseSearch) -> Vec<Rows> {
        let folded: Vec<u32> =
            sentence.text.iter().map(|&code| self.model.vocabulary.fold(code)).collect();
        search.clear();
        let mut before_in_phrases = false;
        let word_rows = |(span, &label): (std::ops::Range<usize>, &u16)| {
            let (word, in_phrases) = (&folded[span.clone()], self.in_phrases[usize::from(label)]);
            search.push(
                &sentence.text[span],
                in_phrases & std::mem::replace(&mut before_in_phrases, in_phrases),
            );
            let edge = |at: usize| self.characters.get(&word[at]).copied().unwrap_or(UNKNOWN);
            let own = self.words.get(word).copied().unwrap_or(UNKNOWN);
            [own, edge(0), edge(word.len() - 1), length_row(word.len()), RESERVED + label, UNKNOWN]
        };
        let mut rows: Vec<_> = sentence.spans().zip(&sentence.labels).map(word_rows).collect();
        self.index.find(self.phrases, search);
        mark_phrases(search, &mut rows);
        rows
    }
}

/// Each word's tag: its position in a name of some kind, or outside any.
fn name_tags(sentence: &Sentence) -> Result<Vec<u16>> {
    let (mut tags, mut done) = (vec![S as u16; sentence.ends.len()], 0);
    for name in &sentence.names {
        ensure!(
            done <= name.words.start
                && !name.words.is_empty()
                && name.words.end <= tags.len()
                && name.kind < NAME_TAGS.len(),
            Input,
            "the names of a sentence are out of order, or of an unknown kind"
        );
        for (index, tag) in tags[name.words.clone()].iter_mut().enumerate() {
            *tag = (4 * (1 + name.kind) + position(index, name.words.len())) as u16;
        }
        done = name.words.end;
    }
    Ok(tags)
}

/// An untrained name finder, grown from the model's own if it has one, and its examples.
pub fn prepare(
    model: &StoredModel,
    data: &NameData,
    seed: u64,
) -> Result<(StoredNames, WordExamples)> {
    let Some(tagger) = &model.tagger else {
        return Err(crate::Error::Input(
            "names need a model that is trained for the task pos".into(),
        ));
    };
    let earlier = model.names.as_ref();
    let mut phrases = earlier.map(|names| names.phrases.clone()).unwrap_or_default();
    let classes_fit = data.phrases.iter().all(|(_, listing)| listing.class <= Phrases::MAX_CLASS);
    ensure!(classes_fit, Input, "a listed name has a class over {}", Phrases::MAX_CLASS);
    phrases.extend(data.phrases.iter().map(|(text, listing)| (&text[..], *listing)));
    let shape =
        shape(tagger, model.labels.len(), &phrases, earlier.map(|names| &names.network.shape));

    let (features, mut search) = (Features::new(model, tagger, &phrases), PhraseSearch::default());
    let mut examples = WordExamples::new(shape.tables.clone());
    // Per row, a word's uses outside names, less a penalty for each use in one.
    let mut plainness = vec![0_i64; shape.tables[WORD].rows];
    for &row in earlier.iter().flat_map(|names| &names.plain_rows) {
        plainness.get_mut(usize::from(row)).into_iter().for_each(|own| *own = PLAIN_USES.into());
    }
    for sentence in &data.sentences {
        let (rows, tags) = (features.rows(sentence, &mut search), name_tags(sentence)?);
        for (rows, &tag) in rows.iter().zip(&tags) {
            plainness[usize::from(rows[WORD])] +=
                if usize::from(tag) == S { 1 } else { -i64::from(PLAIN_USES) };
        }
        examples.add_line(&tags, rows.as_flattened(), |tag| usize::from(tag) == S);
    }
    let is_shared = |row: &u16| *row < RESERVED || tagger.rare_rows.contains(row);
    let plain = (0..=u16::MAX)
        .zip(plainness)
        .filter(|&(_, plainness)| plainness >= i64::from(PLAIN_USES) / 2);
    let plain_rows = plain.map(|(row, _)| row).filter(|row| !is_shared(row)).collect();

    let mut network = weights::random(shape, seed)?;
    earlier.inspect(|earlier| weights::inherit(&mut network, &earlier.network));
    Ok((StoredNames { network, phrases, plain_rows }, examples))
}
