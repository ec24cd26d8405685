//! A model's lexicon: the further lookup tables of section 2.1. Each *source* gives some strings of one to six
//! characters a value: a word list, a surname list, a bucket of boundary entropy.
//!
//! Where such a string occurs, its value selects one row of weights for each character that it
//! covers and for its neighbours, and these rows are added to the hidden layer.

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};

pub const LONGEST: usize = 6;
pub const MAX_SOURCES: usize = 64;
const MAX_COARSE_TAGS: usize = 48;
/// For the strings of one length.
pub(super) const MAX_CLASSES: usize = (1 << 14) - 1;
/// The name of the source that training counts from the words of its corpus.
pub const CORPUS_WORDS: &str = "corpus words";

/// How many neighbours on each side get a feature row from a match of `len` characters.
pub const fn margin(len: usize) -> usize {
    if len == 1 { 2 } else { 1 }
}

/// How many characters get a row from it in all.
pub const fn reach(len: usize) -> usize {
    len + 2 * margin(len)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LexiconSource {
    pub name: String,
    /// Whether its strings are words, which search mode may report.
    pub words: bool,
    /// Its values are 1 to this; 0 stands for a string that it lacks.
    pub values: u16,
    pub shortest: usize,
    pub longest: usize,
    /// For a list of words that coarse mode keeps whole, each value's tag.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

impl LexiconSource {
    fn rows_before(&self, len: usize) -> usize {
        (self.shortest..len).map(reach).sum()
    }

    pub fn rows(&self) -> usize {
        usize::from(self.values) * self.rows_before(self.longest + 1)
    }
}

/// For a string of `len` characters with these values, the first row of weights from each source
/// that has it. The `reach(len)` rows of one source are consecutive.
pub fn first_rows<'a>(
    sources: &'a [LexiconSource],
    len: usize,
    values: &'a [u16],
) -> impl Iterator<Item = usize> + 'a {
    let mut next = 0;
    sources.iter().zip(values).filter_map(move |(source, &value)| {
        let base = next;
        next += source.rows();
        let value = usize::from(value).checked_sub(1)?;
        Some(base + value * source.rows_before(source.longest + 1) + source.rows_before(len))
    })
}

/// How good the evidence is that a string is a word.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Standing {
    NoWord,
    /// Word lists also hold strings that no one would call a word.
    Listed,
    /// The model has seen it as a word of its own, in its segmented corpus.
    Attested,
}

/// The strings of one length. Those with the same value in every source share a *class*.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SortedStrings {
    /// Character ids, string after string, sorted.
    pub ids: Vec<u16>,
    pub classes: Vec<u16>,
    /// Per class, the value in each source.
    pub values: Vec<u16>,
}

impl SortedStrings {
    /// The index of a string of their length, if it is one of those `among`.
    #[inline]
    pub(super) fn position(&self, string: &[u16], mut among: Range<usize>) -> Option<usize> {
        while !among.is_empty() {
            let middle = among.start.midpoint(among.end);
            match self.ids[middle * string.len()..][..string.len()].cmp(string) {
                Ordering::Less => among.start = middle + 1,
                Ordering::Greater => among.end = middle,
                Ordering::Equal => return Some(middle),
            }
        }
        None
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    pub sources: Vec<LexiconSource>,
    /// Item `i` holds the strings of `i + 1` characters.
    pub by_length: [SortedStrings; LONGEST],
}

impl Lexicon {
    /// From distinct strings, each with its value in every source.
    pub fn new(sources: Vec<LexiconSource>, mut entries: Vec<(&[u16], &[u16])>) -> Result<Self> {
        entries.retain(|(_, values)| values.iter().any(|&value| value > 0));
        entries.sort_unstable();
        let mut by_length: [SortedStrings; LONGEST] = Default::default();
        let mut classes: [HashMap<&[u16], usize>; LONGEST] = Default::default();
        for (string, values) in entries {
            let (strings, classes) =
                (&mut by_length[string.len() - 1], &mut classes[string.len() - 1]);
            let fresh = classes.len();
            let class = *classes.entry(values).or_insert(fresh);
            if class == fresh {
                strings.values.extend(values);
            }
            ensure!(
                class < MAX_CLASSES,
                Input,
                "the word lists overlap in more than {MAX_CLASSES} ways; merge some of them"
            );
            strings.ids.extend(string);
            strings.classes.push(class as u16);
        }
        Ok(Self { sources, by_length })
    }

    /// The rows of weights that a network over this lexicon has.
    pub fn rows(&self) -> usize {
        self.sources.iter().map(LexiconSource::rows).sum()
    }

    pub fn class_count(&self, len: usize) -> usize {
        self.by_length[len - 1].values.len().checked_div(self.sources.len()).unwrap_or(0)
    }

    #[inline]
    pub fn values(&self, len: usize, class: usize) -> &[u16] {
        &self.by_length[len - 1].values[class * self.sources.len()..][..self.sources.len()]
    }

    /// Every string with its values.
    pub fn entries(&self) -> impl Iterator<Item = (&[u16], &[u16])> {
        (1..=LONGEST).flat_map(move |len| {
            let strings = &self.by_length[len - 1];
            let classes = strings.classes.iter().map(move |&class| self.values(len, class.into()));
            strings.ids.chunks_exact(len).zip(classes)
        })
    }

    /// The values of exactly this string.
    pub fn find(&self, string: &[u16]) -> Option<&[u16]> {
        let len = string.len();
        let strings = self.by_length.get(len.checked_sub(1)?)?;
        let index = strings.position(string, 0..strings.classes.len())?;
        Some(self.values(len, strings.classes[index].into()))
    }

    /// Whether a string with these values is a word of some list.
    pub fn is_word(&self, values: &[u16]) -> bool {
        self.sources.iter().zip(values).any(|(source, &value)| source.words && value > 0)
    }

    /// The tag of a string with these values, if it is a word for coarse mode.
    pub fn coarse_tag(&self, values: &[u16]) -> Option<&str> {
        let mut each = self.sources.iter().zip(values);
        each.find_map(|(source, &value)| source.tags.get(usize::from(value).checked_sub(1)?))
            .map(String::as_str)
    }

    /// Which source has the words of the model's corpus, if it has kept them.
    pub fn corpus_words(&self) -> Option<usize> {
        self.sources.iter().position(|source| source.name == CORPUS_WORDS)
    }

    /// Of each class of the strings of `len` characters.
    pub(super) fn standings(&self, len: usize) -> Vec<Standing> {
        let corpus = self.corpus_words();
        let standing = |values: &[u16]| match self.is_word(values) {
            false => Standing::NoWord,
            true if corpus.is_some_and(|source| values[source] > 0) => Standing::Attested,
            true => Standing::Listed,
        };
        (0..self.class_count(len)).map(|class| standing(self.values(len, class))).collect()
    }

    /// Whether each of those classes is of words for coarse mode.
    pub(super) fn coarse_classes(&self, len: usize) -> Vec<bool> {
        let classes = 0..self.class_count(len);
        classes.map(|class| self.coarse_tag(self.values(len, class)).is_some()).collect()
    }

    /// Check a lexicon from a file, so that every row it selects exists.
    pub fn validate(&self, ids: usize) -> Result<()> {
        ensure!(self.sources.len() <= MAX_SOURCES, Model, "more than {MAX_SOURCES} lookup tables");
        for source in &self.sources {
            let lengths = 1 <= source.shortest && source.shortest <= source.longest;
            ensure!(lengths && source.longest <= LONGEST, Model, "a lookup table has bad lengths");
            ensure!(
                source.tags.len() <= MAX_COARSE_TAGS,
                Model,
                "a word list has over {MAX_COARSE_TAGS} tags"
            );
        }
        for (strings, len) in self.by_length.iter().zip(1..) {
            let classes = self.class_count(len);
            let fits = |(&value, source): (&u16, &LexiconSource)| {
                value == 0
                    || value <= source.values && (source.shortest..=source.longest).contains(&len)
            };
            let below = |values: &[u16], bound: usize| {
                values.is_empty()
                    || usize::from(values.iter().fold(0, |top, &v| v.max(top))) < bound
            };
            ensure!(
                classes <= MAX_CLASSES
                    && strings.ids.len() == strings.classes.len() * len
                    && below(&strings.ids, ids)
                    && below(&strings.classes, classes)
                    && strings.values.iter().zip(self.sources.iter().cycle()).all(fits),
                Model,
                "the lexicon's strings of {len} characters are damaged"
            );
        }
        Ok(())
    }
}
