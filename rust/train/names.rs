//! Setting up the name finder, after the tagger: its tables and its examples.

use foldhash::HashMap;

use super::corpus::{NameData, Sentence};
use super::settings::Settings;
use super::weights;
use super::word_examples::WordExamples;
use crate::error::{Result, ensure};
use crate::lattice::{ENDS, S, position};
use crate::lexicon::{PhraseIndex, PhraseSearch, Phrases};
use crate::model::names::{
    NAME_SET, NAME_TAGS, Rows, StoredNames, mark_phrases, phrase_rows, read_words,
};
use crate::model::network::{Activation, MAX_ROWS, NetworkShape, Table};
use crate::model::tagger::{
    FIRST_CHARACTER, LAST_CHARACTER, LENGTH, RESERVED, UNKNOWN, WINDOWS, WORD, length_row,
};
use crate::model::{StoredModel, StoredTagger};

/// A word is taken never to be in a name if it has been in one less than once in so many uses.
const PLAIN_USES: i64 = 150;
/// It is taken for a function word if it has been one over so many times as often as not.
const CONTENT_VOTES: i64 = 3;

/// The parts of speech that are in no listed phrase, in People's Daily, the Chinese Treebank and
/// Universal Dependencies: punctuation and function words.
const NOT_IN_PHRASES: [&str; 19] = [
    "w", "u", "p", "c", "y", "e", "r", "PU", "DEG", "DEC", "AS", "P", "CC", "PN", "PUNCT", "PART",
    "ADP", "CCONJ", "PRON",
];

fn shape(
    tagger: &StoredTagger,
    phrases: &Phrases,
    settings: &Settings,
    earlier: Option<&NetworkShape>,
) -> NetworkShape {
    let rows = |table: usize| tagger.network.shape.tables[table].rows;
    let sizes = [
        (rows(WORD), 16),
        (rows(FIRST_CHARACTER), 16),
        (rows(LAST_CHARACTER), 16),
        (rows(LENGTH), 4),
        (phrase_rows(phrases.highest_class()), 12),
    ];
    let tables = sizes.into_iter().zip(WINDOWS).map(|((rows, dimension), window)| Table {
        rows,
        dimension,
        window,
    });
    match earlier {
        Some(earlier) => earlier.with_rows(tables.map(|table| table.rows)),
        None => NetworkShape {
            tables: tables.collect(),
            match_rows: 0,
            hidden: settings.hidden,
            activation: Activation::Relu,
            outputs: NAME_SET.tags(),
            transitions: 0,
        },
    }
}

/// Each word's rows as the compiled name finder will find them, with no phrase marked yet.
fn word_rows(model: &StoredModel, tagger: &StoredTagger, sentences: &[Sentence]) -> Vec<Vec<Rows>> {
    let words: HashMap<_, _> = tagger.entries().map(|entry| (entry.word, entry.row)).collect();
    let characters: HashMap<_, _> = tagger.characters.iter().zip(RESERVED..=u16::MAX).collect();
    let of_sentence = |sentence: &Sentence| {
        let folded: Vec<u32> =
            sentence.text.iter().map(|&code| model.vocabulary.fold(code)).collect();
        let of_word = |word: &[u32]| {
            let edge = |at: usize| characters.get(&word[at]).copied().unwrap_or(UNKNOWN);
            let own = words.get(word).copied().unwrap_or(UNKNOWN);
            [own, edge(0), edge(word.len() - 1), length_row(word.len()), UNKNOWN]
        };
        sentence.spans().map(|span| of_word(&folded[span])).collect()
    };
    sentences.iter().map(of_sentence).collect()
}

/// The rows of the words that are mostly punctuation or function words. One that has not been met is
/// what it was `earlier`.
fn function_rows(
    model: &StoredModel,
    sentences: &[Sentence],
    rows: &[Vec<Rows>],
    earlier: &[u16],
) -> Vec<u16> {
    let votes: Vec<i64> = model
        .labels
        .iter()
        .map(|label| if NOT_IN_PHRASES.contains(&&label[..]) { 1 } else { -CONTENT_VOTES })
        .collect();
    let mut totals = vec![0; MAX_ROWS];
    earlier.iter().for_each(|&row| totals[usize::from(row)] = 1);
    let labels = sentences.iter().flat_map(|sentence| &sentence.labels);
    for (rows, &label) in rows.iter().flatten().zip(labels) {
        totals[usize::from(rows[WORD])] += votes[usize::from(label)];
    }
    (0..=u16::MAX).filter(|&row| totals[usize::from(row)] > 0).collect()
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
    settings: &Settings,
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
    let shape = shape(tagger, &phrases, settings, earlier.map(|names| &names.network.shape));

    let mut examples = WordExamples::new(shape.tables.clone());
    // Per row, a word's uses outside names, less a penalty for each use in one.
    let mut plainness = vec![0_i64; shape.tables[WORD].rows];
    for &row in earlier.iter().flat_map(|names| &names.plain_rows) {
        plainness.get_mut(usize::from(row)).into_iter().for_each(|own| *own = PLAIN_USES);
    }
    let mut network = weights::random(shape, settings.seed)?;
    earlier.inspect(|earlier| weights::inherit(&mut network, &earlier.network));
    let mut all_rows = word_rows(model, tagger, &data.sentences);
    let earlier_rows = earlier.map_or(&[][..], |names| &names.function_rows);
    let function_rows = function_rows(model, &data.sentences, &all_rows, earlier_rows);
    let mut names =
        StoredNames { network, phrases, plain_rows: Vec::new(), function_rows, gate: None };

    let (index, mut search) = (PhraseIndex::new(&names.phrases), PhraseSearch::default());
    let uses = names.uses(tagger);
    for (sentence, rows) in data.sentences.iter().zip(&mut all_rows) {
        let own_uses = rows.iter().map(|rows| uses[usize::from(rows[WORD])]);
        read_words(sentence.spans().zip(own_uses), &[], &mut search);
        index.start(&names.phrases, &sentence.text, &mut search);
        index.finish(&names.phrases, &mut search);
        mark_phrases(&search, rows);
        let tags = name_tags(sentence)?;
        for (rows, &tag) in rows.iter().zip(&tags) {
            plainness[usize::from(rows[WORD])] +=
                if usize::from(tag) == S { 1 } else { -PLAIN_USES };
        }
        examples.add_line(&tags, rows.as_flattened(), |tag| usize::from(tag) & ENDS != 0);
    }
    let each = (0..=u16::MAX).zip(plainness).zip(uses);
    let plain = each.filter(|&((_, plainness), own)| plainness >= PLAIN_USES / 2 && !own.is_rare);
    names.plain_rows = plain.map(|((row, _), _)| row).collect();
    Ok((names, examples))
}
