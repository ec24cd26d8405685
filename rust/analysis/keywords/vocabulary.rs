//! What is known of each word before a text is read: its class, its rarity and its weights.

use super::class::{Class, TITLE_START, is_name_dot};
use super::table::Table;
use crate::error::{Error, Result, ensure};
use crate::text::code_points;
use crate::text::keys::key_of;

/// Where a word stands, in a phrase or beside it. A word has a weight for each.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    Alone,
    First,
    Last,
    Before,
    After,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Alone, Self::First, Self::Last, Self::Before, Self::After];
}

/// What a word's weight of 1 adds to a score.
pub const WEIGHT_STEP: f32 = 1.0 / 48.0;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub struct Entry {
    pub class: Class,
    /// Its inverse document frequency, from 1 to 255 for the highest.
    pub rarity: u8,
    pub weights: [i8; Role::ALL.len()],
    /// Whether it may show that some tokens are one name.
    pub is_a_clue: bool,
}

impl Entry {
    fn new(word: &[u32], class: Class, rarity: u8) -> Self {
        let is_a_clue = match (word, class) {
            (_, Class::Institution | Class::Foreign) | ([_], Class::Person) => true,
            (&[code], _) => code == TITLE_START || is_name_dot(code),
            _ => false,
        };
        Self { class, rarity, is_a_clue, ..Self::default() }
    }
}

/// How common words are in a corpus.
#[derive(Clone, Debug)]
pub enum Frequencies {
    /// Of so many documents, how many hold each word. A word that is not listed is the rarest.
    Counts(u64, Vec<(String, f64)>),
    /// Inverse document frequencies, on any scale. A word that is not listed gets their median.
    Idf(Vec<(String, f64)>),
}

/// The inverse document frequency of a word that `count` of the documents hold.
fn idf(documents: u64, count: f64) -> f64 {
    ((documents as f64 + 0.5) / count.max(0.5)).ln()
}

fn rarity(idf: f64, highest: f64) -> u8 {
    ((255.0 * idf / highest).round() as u8).max(1)
}

#[derive(Clone)]
pub struct Vocabulary {
    entries: Table<Entry>,
    /// The rarity of a word that has no entry.
    unlisted: u8,
}

impl Vocabulary {
    /// From the file that `recipes/frequencies.py` writes: the number of documents, and then on each
    /// line a word, how many documents hold it and its usual tag, between tabs. The commonest
    /// words come first.
    pub fn parse(table: &str) -> Result<Self> {
        let damaged = |line| Error::Line { line, cause: "not a word, a count and a tag".into() };
        let mut lines = table.lines().zip(1..);
        let documents = lines.next().and_then(|(line, _)| line.parse().ok()).ok_or(damaged(1))?;
        let (mut entries, mut codes) = (Table::with_capacity(table.lines().count()), Vec::new());
        for (line, number) in lines {
            let fields = line.split_once('\t').and_then(|(word, rest)| {
                let (count, tag) = rest.split_once('\t')?;
                Some((word, count.parse::<u32>().ok()?, tag))
            });
            let (word, count, tag) = fields.ok_or_else(|| damaged(number))?;
            codes.clear();
            codes.extend(word.chars().map(u32::from));
            let rarity = rarity(idf(documents, count.into()), idf(documents, 0.0));
            entries.get_or_insert(
                key_of(&codes),
                Entry::new(&codes, Class::of_listed(&codes, tag), rarity),
            );
        }
        Ok(Self { entries, unlisted: u8::MAX })
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        self.entries.prefetch(key);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Entry> {
        self.entries.get(key)
    }

    #[cold]
    pub fn unlisted(&self, word: &[u32]) -> Entry {
        Entry::new(word, Class::of_unlisted(word), self.unlisted)
    }

    /// The entry of a word, which is added if it is new.
    pub fn entry(&mut self, word: &str) -> &mut Entry {
        let codes = code_points(word);
        let unlisted = self.unlisted(&codes);
        self.entries.get_or_insert(key_of(&codes), unlisted)
    }

    /// Replace every word's rarity.
    pub fn set_frequencies(&mut self, frequencies: &Frequencies) -> Result<()> {
        let (Frequencies::Counts(_, listed) | Frequencies::Idf(listed)) = frequencies;
        let mut values: Vec<f64> = listed.iter().map(|&(_, value)| value).collect();
        ensure!(values.iter().all(|value| value.is_finite()), Input, "a frequency is not finite");
        let unlisted = match *frequencies {
            Frequencies::Counts(documents, _) => {
                values.iter_mut().for_each(|value| *value = idf(documents, *value));
                idf(documents, 0.0)
            }
            Frequencies::Idf(_) => {
                let mut sorted = values.clone();
                sorted.sort_unstable_by(f64::total_cmp);
                sorted.get(sorted.len() / 2).copied().unwrap_or(1.0)
            }
        };
        let highest = values.iter().copied().fold(unlisted, f64::max).max(f64::MIN_POSITIVE);
        self.unlisted = rarity(unlisted, highest);
        self.entries.values_mut().for_each(|entry| entry.rarity = self.unlisted);
        // Of a word's variants, such as 电脑 and 電腦, the commonest comes last and so counts.
        let mut rarities: Vec<_> = listed.iter().zip(values).collect();
        rarities.sort_by(|a, b| b.1.total_cmp(&a.1));
        for ((word, _), value) in rarities {
            self.entry(word).rarity = rarity(value, highest);
        }
        Ok(())
    }
}
