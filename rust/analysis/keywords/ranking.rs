//! The linear model that scores phrases. `recipes/keyword_weights.py` learns its weights.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::class::{Class, MOST_WORDS};
use super::phrases::{Outline, Phrase};
use super::vocabulary::{Role, Vocabulary, WEIGHT_STEP};
use super::words::Word;
use crate::error::{Error, Result};
use crate::lexicon::LONGEST;
use crate::predict::Predictor;

/// The weights were learnt from abstracts, where few phrases occur more often than this. Beyond it
/// a score grows with the count as TF-IDF's does, and the other features keep their proportions.
const FREQUENT: u32 = 8;
/// In a text of no more characters than this, hardly anything is repeated.
const SHORT_TEXT: usize = 60;

/// A feature has several weights, and an index selects one. Unless it says otherwise, that is 0
/// for a single word and 1 for a phrase of more.
#[derive(Clone, Copy, Debug)]
enum Feature {
    /// By their number.
    Words,
    /// By their number, up to 8.
    Characters,
    /// Its value is the logarithm of the count.
    Count,
    Once,
    /// Its value is the logarithm of the commonest word's rarity.
    Rarity,
    /// Its value is the logarithm of the count, times the rarest word's rarity.
    CountByRarity,
    /// By [`Phrase::edges`].
    Edges,
    /// Its value is the logarithm of how often the neighbour changes: 0 is left and 1 is right.
    Changes,
    /// It is repeated, always with the same noun or name on one side, and so is part of a longer
    /// term: 0 is left and 1 is right.
    Bound,
    InTitle,
    InLead,
    /// This and the next two are by class.
    ClassAlone,
    ClassFirst,
    ClassLast,
    /// A single word of a short text, by class.
    ShortWord,
    /// A phrase of a short text: 1 if it is repeated or is in the model's word lists.
    ShortPhrase,
}

use Feature::*;

const FEATURES: [Feature; 16] = [
    Words,
    Characters,
    Count,
    Once,
    Rarity,
    CountByRarity,
    Edges,
    Changes,
    Bound,
    InTitle,
    InLead,
    ClassAlone,
    ClassFirst,
    ClassLast,
    ShortWord,
    ShortPhrase,
];
const INDICES: usize = 32;

/// The name of a weight in the file.
fn label(feature: Feature, index: usize) -> String {
    let by_class = matches!(feature, ClassAlone | ClassFirst | ClassLast | ShortWord);
    match Class::ALL.get(index).filter(|_| by_class) {
        Some(class) => format!("{feature:?} {class:?}"),
        None => format!("{feature:?} {index}"),
    }
}

static LOGARITHMS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| (value.max(1) as f32).ln()));

/// What the features of a text's phrases are made from.
pub struct Context<'a> {
    text: &'a [u32],
    words: &'a [Word],
    lead: usize,
    predictor: &'a Predictor,
    ln: &'a [f32; 256],
}

impl<'a> Context<'a> {
    pub fn new(
        text: &'a [u32],
        words: &'a [Word],
        outline: &Outline,
        predictor: &'a Predictor,
    ) -> Self {
        Self { text, words, lead: outline.lead, predictor, ln: &LOGARITHMS }
    }

    /// Call `add` with each feature of a phrase, its index and its value.
    #[inline(always)]
    fn features(&self, phrase: &Phrase, mut add: impl FnMut(Feature, usize, f32)) {
        let (words, span) = (phrase.words(), phrase.span(self.words));
        let [first, middle, last] = [words.start, words.start + words.len() / 2, words.end - 1]
            .map(|at| self.words[at].entry);
        let (several, truth) =
            (usize::from(phrase.len > 1), |holds: bool| f32::from(u8::from(holds)));
        let ln = |value: u32| self.ln[value as usize % 256];
        let capped = |value: u32| match phrase.count > FREQUENT {
            true => (u64::from(value) * u64::from(FREQUENT)).div_ceil(phrase.count.into()) as u32,
            false => value,
        };
        let count = ln(phrase.count.min(FREQUENT));
        let commonest = first.rarity.min(middle.rarity).min(last.rarity);
        let rarest = first.rarity.max(middle.rarity).max(last.rarity);
        add(Words, words.len(), 1.0);
        add(Characters, span.len().min(8), 1.0);
        add(Count, several, count);
        add(Once, several, truth(phrase.count == 1));
        add(Rarity, several, ln(commonest.into()) - ln(255));
        add(CountByRarity, several, count * f32::from(rarest) * (1.0 / 255.0));
        add(Edges, phrase.edges.into(), 1.0);
        add(Changes, 0, ln(capped(phrase.left.changes)));
        add(Changes, 1, ln(capped(phrase.right.changes)));
        let repeated = (phrase.count > 1) & (words.len() < MOST_WORDS);
        let is_bound = |changes: u32, neighbour: usize| {
            repeated & (changes == 1) & (self.words[neighbour].entry.class >= Class::Modifier)
        };
        add(Bound, 0, truth(is_bound(phrase.left.changes, words.start - 1)));
        add(Bound, 1, truth(is_bound(phrase.right.changes, words.end)));
        add(InTitle, several, truth(phrase.in_title));
        add(InLead, several, truth(span.start < self.lead));
        let is_short = self.text.len() <= SHORT_TEXT;
        if several == 0 {
            add(ClassAlone, first.class as usize, 1.0);
            if is_short {
                add(ShortWord, first.class as usize, 1.0);
            }
        } else {
            add(ClassFirst, first.class as usize, 1.0);
            add(ClassLast, last.class as usize, 1.0);
            if is_short {
                add(
                    ShortPhrase,
                    usize::from(phrase.count > 1 || self.is_listed(&self.text[span])),
                    1.0,
                );
            }
        }
    }

    #[inline]
    fn is_listed(&self, phrase: &[u32]) -> bool {
        let (mut ids, vocabulary) = ([0; LONGEST], &self.predictor.stored.vocabulary);
        ids.iter_mut().zip(phrase).for_each(|(id, &code)| *id = vocabulary.id(code));
        ids.get(..phrase.len()).is_some_and(|ids| self.predictor.knows(ids))
    }

    /// The features of a phrase by name, for learning. Those of single words are not among them.
    pub fn named_features(&self, phrase: &Phrase) -> Vec<(String, f32)> {
        let mut named = Vec::new();
        self.features(phrase, |feature, index, value| named.push((label(feature, index), value)));
        named
    }
}

/// The words of a phrase that have a weight, by their indices, each with its role.
#[inline(always)]
pub fn roles(phrase: &Phrase) -> impl Iterator<Item = (usize, Role)> {
    let words = phrase.words();
    let first = (words.start, if phrase.len > 1 { Role::First } else { Role::Alone });
    std::iter::once(first).chain((phrase.len > 1).then_some((words.end - 1, Role::Last)))
}

#[derive(Clone)]
pub struct Weights([[f32; INDICES]; FEATURES.len()]);

impl Weights {
    /// From lines of a name, a tab and a weight. The name is that of a feature and an index, or of
    /// a role and a word; the weights of words go into the vocabulary.
    pub fn parse(table: &str, vocabulary: &mut Vocabulary) -> Result<Self> {
        let (mut named, roles) = (HashMap::default(), Role::ALL.map(|role| format!("{role:?}")));
        for (line, number) in table.lines().zip(1..) {
            let fields = line.split_once('\t').and_then(|(name, weight)| {
                Some((
                    name,
                    name.split_once(' ')?,
                    weight.parse::<f32>().ok().filter(|w| w.abs() < 100.0)?,
                ))
            });
            let damaged = || Error::Line { line: number, cause: "not a name and a weight".into() };
            let (name, (kind, word), weight) = fields.ok_or_else(damaged)?;
            match roles.iter().position(|role| role == kind) {
                Some(role) => {
                    vocabulary.entry(word).weights[role] = (weight / WEIGHT_STEP).round() as i8
                }
                None => drop(named.insert(name, weight)),
            }
        }
        let weight = |feature, index| named.get(&label(feature, index)[..]).copied().unwrap_or(0.0);
        Ok(Self(FEATURES.map(|feature| std::array::from_fn(|index| weight(feature, index)))))
    }

    /// The logarithm of how good a keyword the phrase is, up to a constant.
    #[inline(always)]
    pub fn score(&self, context: &Context, phrase: &Phrase) -> f32 {
        let own = roles(phrase)
            .map(|(at, role)| i32::from(context.words[at].entry.weights[role as usize]));
        let neighbours = (phrase.left.weight + phrase.right.weight) / phrase.count as f32;
        let mut score = WEIGHT_STEP * (own.sum::<i32>() as f32 + neighbours);
        context.features(phrase, |feature, index, value| {
            score += self.0[feature as usize][index % INDICES] * value
        });
        if phrase.count > FREQUENT {
            score += (phrase.count as f32 / FREQUENT as f32).ln();
        }
        score
    }
}
