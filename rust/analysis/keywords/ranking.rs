//! The candidates for keywords, and the linear model that scores them.
//! `recipes/keyword_weights.py` learns its weights.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::glossary::{Glossary, Role, WEIGHT_STEP, WordClass};
use super::words::GlossedWord;
use crate::error::{Error, Result};
use crate::text::keys::Keys;
use crate::text::{Traits, character};

/// Few of the texts that the weights were learnt from have a phrase more often than this. Beyond it
/// a score grows with the count as TF-IDF's does, and the other features keep their proportions.
const FREQUENT: u32 = 8;
/// In a text of no more characters than this, hardly anything is repeated.
const SHORT_TEXT: usize = 80;
/// A longer line is not taken for a title.
const LONGEST_TITLE: usize = 80;

/// One side of a candidate, over all of its occurrences.
#[derive(Clone, Copy, Default)]
struct Side {
    /// How often the neighbour there could be in no phrase, or was another than the time before.
    /// A candidate whose neighbour never changes is part of a longer one.
    changes: u32,
    /// The low bits of the latest neighbour's key.
    latest: u32,
}

impl Side {
    fn add(&mut self, neighbour: &GlossedWord) {
        self.changes += u32::from(!neighbour.usable | (neighbour.key as u32 != self.latest));
        self.latest = neighbour.key as u32;
    }
}

/// A candidate: a run of usable words, with how it occurs.
#[derive(Clone, Copy, Default)]
pub struct KeyPhrase {
    /// The index of the first word of its first occurrence.
    first: u32,
    len: u8,
    pub count: u32,
    sides: [Side; 2],
    /// The sum of its neighbours' weights.
    context: f32,
    /// Bit 0 is set if it ever starts a run of usable words, bit 1 if it ever ends one, and bit 2
    /// if it is ever a whole one.
    edges: u8,
    in_title: bool,
    /// How often it is an item of a list.
    listed: u32,
    /// Whether the choice of keywords has come to it.
    pub is_judged: bool,
}

impl KeyPhrase {
    pub fn words(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.len)
    }

    /// Its words that have a weight, by their indices, each with its role.
    pub fn roles(&self) -> impl Iterator<Item = (usize, Role)> {
        let words = self.words();
        let first = (words.start, if self.len > 1 { Role::First } else { Role::Alone });
        std::iter::once(first).chain((self.len > 1).then_some((words.end - 1, Role::Last)))
    }
}

/// The buffers are reused from text to text.
#[derive(Default)]
pub struct KeyPhrases {
    pub all: Vec<KeyPhrase>,
    indices: HashMap<u64, u32>,
    /// The highest count.
    most: u32,
}

impl KeyPhrases {
    /// The word as a candidate by itself.
    pub fn of(&self, word: &GlossedWord) -> Option<&KeyPhrase> {
        self.indices.get(&word.key).map(|&index| &self.all[index as usize])
    }
}

/// A text, and what the features of its candidates are made from.
pub struct Document<'a> {
    pub text: &'a [u32],
    pub words: &'a [GlossedWord],
    pub keys: &'a Keys,
    /// A short first line or, failing that, a short last one, with no full stop after it.
    title: Range<usize>,
    /// Where the first sentence ends.
    lead: usize,
    genre: Genre,
}

/// Each has weights of its own, which add to those of any text. Papers are known by terms of several
/// words, which in other prose are mostly chance.
#[derive(Clone, Copy, Debug)]
enum Genre {
    Short,
    Paper,
    Prose,
}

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
    /// By [`KeyPhrase::edges`].
    Edges,
    /// Its value is the logarithm of how often the neighbour changes: 0 is left and 1 is right.
    Changes,
    /// It is repeated, always with the same noun or name on one side, and so is part of a longer
    /// term: 0 is left and 1 is right.
    Bound,
    InTitle,
    InLead,
    /// Its value is the share of the text before it.
    Position,
    /// It occurs once, and the value is the logarithm of the text's highest count: 1 for a name.
    Outnumbered,
    /// It is only ever an item of a list: 1 for a name.
    Listed,
    /// Its value is the logarithm of how much more often its first word (0) or its last (1) occurs.
    Loose,
    /// This and the rest are by class.
    ClassAlone,
    /// A single word that occurs once.
    ClassOnce,
    ClassFirst,
    ClassLast,
    /// The last word is one character.
    ClassEnding,
}

use Feature::*;

#[rustfmt::skip]
const FEATURES: [Feature; 20] = [
    Words, Characters, Count, Once, Rarity, CountByRarity, Edges, Changes, Bound, InTitle, InLead,
    Position, Outnumbered, Listed, Loose, ClassAlone, ClassOnce, ClassFirst, ClassLast, ClassEnding,
];
const INDICES: usize = WordClass::ALL.len();

/// The name of a weight in the file, after its genre or `Any`.
fn label(feature: Feature, index: usize) -> String {
    match feature as usize >= ClassAlone as usize {
        true => format!("{feature:?} {:?}", WordClass::ALL[index]),
        false => format!("{feature:?} {index}"),
    }
}

static LOGARITHMS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| (value.max(1) as f32).ln()));

/// The name and value of each feature of a candidate.
pub type NamedFeatures = Vec<(String, f32)>;

impl<'a> Document<'a> {
    pub fn new(text: &'a [u32], words: &'a [GlossedWord], keys: &'a Keys) -> Self {
        let is_blank = |&code: &u32| Traits::of(code).is_space();
        let start = text.iter().position(|code| !is_blank(code)).unwrap_or(0);
        let end = text.iter().rposition(|code| !is_blank(code)).map_or(0, |last| last + 1);
        let is_stop = |&at: &usize| match character(text[at]) {
            '.' | '．' => text.get(at + 1).is_none_or(|&next| !Traits::of(next).is_alphanumeric()),
            other => matches!(other, '。' | '\n'),
        };
        let lead = (start..end).find(is_stop).unwrap_or(end);
        let title = if lead == end || text[lead] == u32::from('\n') {
            start..lead
        } else {
            (lead..end).rfind(is_stop).map_or(end, |stop| stop + 1)..end
        };
        let title = if title.len() <= LONGEST_TITLE { title } else { 0..0 };
        let sign = |word: &GlossedWord| i64::from(word.gloss.weights[Role::Academic as usize]);
        let genre = match text.len() {
            ..=SHORT_TEXT => Genre::Short,
            _ if words.iter().map(sign).sum::<i64>() > 0 => Genre::Paper,
            _ => Genre::Prose,
        };
        Self { text, words, keys, title, lead, genre }
    }

    /// Where some words are in the text.
    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        self.words[words.start].start as usize..self.words[words.end - 1].end as usize
    }

    /// Count the candidates of up to `most_words` words and at least two characters. `observe` is told
    /// each occurrence: the index of its candidate, and those of its words.
    pub fn count(
        &self,
        most_words: usize,
        KeyPhrases { all, indices, most }: &mut KeyPhrases,
        mut observe: impl FnMut(usize, Range<usize>),
    ) -> Result<()> {
        all.clear();
        indices.clear();
        // Clearing takes time in proportion to the room.
        indices.shrink_to(self.words.len().max(1 << 10));
        for first in 1..self.words.len() - 1 {
            let ends = (first + 1..).take(most_words).take_while(|&end| self.words[end - 1].usable);
            for end in ends {
                let (span, before, after) =
                    (self.span(first..end), &self.words[first - 1], &self.words[end]);
                if span.len() < 2 {
                    continue;
                }
                all.try_reserve(1)?;
                indices.try_reserve(1)?;
                let index = *indices.entry(self.keys.of(span.clone())).or_insert_with(|| {
                    let (first, len) = (first as u32, (end - first) as u8);
                    all.push(KeyPhrase { first, len, ..KeyPhrase::default() });
                    all.len() as u32 - 1
                }) as usize;
                let (opens, closes) = (u8::from(!before.usable), u8::from(!after.usable));
                let candidate = &mut all[index];
                candidate.count += 1;
                candidate.sides[0].add(before);
                candidate.sides[1].add(after);
                candidate.context += f32::from(before.gloss.weights[Role::Before as usize])
                    + f32::from(after.gloss.weights[Role::After as usize]);
                candidate.edges |= opens | closes << 1 | (opens & closes) << 2;
                candidate.in_title |= self.title.contains(&span.start);
                let is_comma = |word: &GlossedWord| self.text[word.span()] == [u32::from('、')];
                candidate.listed += u32::from(is_comma(before) || is_comma(after));
                observe(index, first..end);
            }
        }
        *most = all.iter().map(|candidate| candidate.count).max().unwrap_or(0);
        Ok(())
    }

    /// Call `add` with each feature of a candidate, its index and its value.
    #[inline]
    fn features(
        &self,
        all: &KeyPhrases,
        candidate: &KeyPhrase,
        mut add: impl FnMut(Feature, usize, f32),
    ) {
        let (words, span) = (candidate.words(), self.span(candidate.words()));
        let [first, middle, last] = [words.start, words.start + words.len() / 2, words.end - 1]
            .map(|at| self.words[at].gloss);
        let (several, logarithms) = (usize::from(words.len() > 1), &*LOGARITHMS);
        let (truth, ln) = (f32::from, |value: u32| logarithms[value as usize % 256]);
        let count = ln(candidate.count.min(FREQUENT));
        let commonest = first.rarity.min(middle.rarity).min(last.rarity);
        let rarest = first.rarity.max(middle.rarity).max(last.rarity);
        add(Words, words.len(), 1.0);
        add(Characters, span.len().min(8), 1.0);
        add(Count, several, count);
        add(Once, several, truth(candidate.count == 1));
        add(Rarity, several, ln(commonest.into()) - ln(255));
        add(CountByRarity, several, count * f32::from(rarest) / 255.0);
        add(Edges, candidate.edges.into(), 1.0);
        for (side, neighbour) in [words.start - 1, words.end].into_iter().enumerate() {
            let changes = match (candidate.sides[side].changes, candidate.count) {
                (changes, ..=FREQUENT) => changes,
                (changes, count) => {
                    (u64::from(changes) * u64::from(FREQUENT)).div_ceil(count.into()) as u32
                }
            };
            let is_noun = self.words[neighbour].usable
                & (self.words[neighbour].gloss.class >= WordClass::Modifier);
            add(Changes, side, ln(changes));
            add(
                Bound,
                side,
                truth((candidate.count > 1) & (candidate.sides[side].changes == 1) & is_noun),
            );
        }
        add(InTitle, several, truth(candidate.in_title));
        add(InLead, several, truth(span.start < self.lead));
        add(Position, several, span.start as f32 / self.text.len() as f32);
        let is_name = usize::from(several == 0 && first.class >= WordClass::Person);
        add(Outnumbered, is_name, truth(candidate.count == 1) * ln(all.most.min(FREQUENT)));
        add(Listed, is_name, truth(candidate.listed == candidate.count));
        if several == 0 {
            add(ClassAlone, first.class as usize, 1.0);
            add(ClassOnce, first.class as usize, truth(candidate.count == 1));
        } else {
            let is_ending = self.words[words.end - 1].span().len() == 1;
            add(ClassFirst, first.class as usize, 1.0);
            add(if is_ending { ClassEnding } else { ClassLast }, last.class as usize, 1.0);
            for (side, at) in [words.start, words.end - 1].into_iter().enumerate() {
                let alone = all.of(&self.words[at]).map_or(0, |word| word.count);
                add(Loose, side, ln((alone / candidate.count).min(FREQUENT)));
            }
        }
    }

    /// For learning.
    pub fn named_features(&self, all: &KeyPhrases, candidate: &KeyPhrase) -> NamedFeatures {
        let mut named = Vec::new();
        self.features(all, candidate, |feature, index, value| {
            let name = label(feature, index);
            named.extend(
                [format!("Any {name}"), format!("{:?} {name}", self.genre)]
                    .map(|name| (name, value)),
            );
        });
        named
    }
}

/// By genre, feature and index.
pub struct RankWeights([[[f32; INDICES]; FEATURES.len()]; 3]);

impl RankWeights {
    /// From lines of a name, a tab and a weight. The name is that of a feature, or a role and a
    /// word; the weights of words go into the glossary.
    pub fn parse(table: &str, glossary: &mut Glossary) -> Result<Self> {
        let (mut named, roles) = (HashMap::default(), Role::ALL.map(|role| format!("{role:?}")));
        for (line, number) in table.lines().zip(1..) {
            let fields = line.split_once('\t').and_then(|(name, weight)| {
                let weight = weight.parse::<f32>().ok().filter(|weight| weight.abs() < 100.0)?;
                Some((name, name.split_once(' ')?, weight))
            });
            let damaged = || Error::Line { line: number, cause: "not a name and a weight".into() };
            let (name, (kind, word), weight) = fields.ok_or_else(damaged)?;
            match roles.iter().position(|role| role == kind) {
                Some(role) => {
                    let gloss = glossary.get_mut(word).ok_or_else(damaged)?;
                    gloss.weights[role] = (weight / WEIGHT_STEP).round() as i8;
                }
                None => drop(named.insert(name, weight)),
            }
        }
        let weight = |name: String| named.get(&name[..]).copied().unwrap_or(0.0);
        let weights = |genre: Genre, feature: Feature| {
            let names = std::array::from_fn(|index| label(feature, index));
            names.map(|name| weight(format!("Any {name}")) + weight(format!("{genre:?} {name}")))
        };
        let genres = [Genre::Short, Genre::Paper, Genre::Prose];
        Ok(Self(genres.map(|genre| FEATURES.map(|feature| weights(genre, feature)))))
    }

    /// The logarithm of how good a keyword the candidate is, up to a constant.
    #[inline]
    pub fn score(&self, document: &Document, all: &KeyPhrases, candidate: &KeyPhrase) -> f32 {
        let (weights, count) = (&self.0[document.genre as usize], candidate.count as f32);
        let weight = |(at, role): (usize, Role)| document.words[at].gloss.weights[role as usize];
        let own: f32 = candidate.roles().map(weight).map(f32::from).sum();
        let mut score = WEIGHT_STEP * (own + candidate.context / count);
        document.features(all, candidate, |feature, index, value| {
            score += weights[feature as usize][index] * value
        });
        if candidate.count > FREQUENT {
            score += (count / FREQUENT as f32).ln();
        }
        score
    }
}
