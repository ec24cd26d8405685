//! What is known of each word before a text is read: its class, its rarity and its weights.

use crate::error::{Error, Result, ensure};
use crate::text::class::is_han;
use crate::text::fold::for_matching;
use crate::text::key_table::KeyTable;
use crate::text::keys::{LONGEST_KEY, key_of};
use crate::text::{Traits, character, code_points};

/// The most words in a phrase.
pub const MOST_WORDS: usize = 3;
/// A longer token is data rather than a word. A phrase of the longest words, with spaces, has a key.
pub const LONGEST_WORD: usize = LONGEST_KEY / MOST_WORDS - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum WordClass {
    /// In no keyword: punctuation, a number or an address.
    #[default]
    Break,
    Negation,
    /// It may stand between a negation and what that denies, as 太 does.
    Degree,
    /// A preposition, pronoun, adverb or the like: in a keyword only if its tag is asked for.
    Function,
    /// Of place, direction or time, or a measure word.
    Setting,
    /// A word with its negation.
    Negated,
    Verb,
    Idiom,
    Suffix,
    Adjective,
    /// It only stands before a noun, as 大型 does.
    Modifier,
    /// A verb that is often used as a noun.
    VerbalNoun,
    Noun,
    Abbreviation,
    Person,
    Place,
    Organisation,
    /// Any other name.
    Name,
    /// Not in the glossary, and so most likely a name or a term.
    Unknown,
    /// Of letters, not of Han characters.
    Foreign,
}

use WordClass::*;

const DEGREES: &str = "太 很 够 大 算 是 有 会 能 再 那么 这么 怎么 特别 十分 非常 完全 什么 任何";
const NUMERALS: &str = "〇○零一二两三四五六七八九十百千万亿几多余壹贰叁肆伍陆柒捌玖拾佰仟.,%:-~";

impl WordClass {
    #[rustfmt::skip]
    pub const ALL: [Self; 20] = [
        Break, Negation, Degree, Function, Setting, Negated, Verb, Idiom, Suffix, Adjective, Modifier,
        VerbalNoun, Noun, Abbreviation, Person, Place, Organisation, Name, Unknown, Foreign,
    ];

    /// The class of a folded word whose usual tag is one of People's Daily.
    fn of_listed(word: &str, tag: &str) -> Self {
        let is_among = |words: &str, word: &str| words.split(' ').any(|own| own == word);
        let denied =
            word.trim_start_matches(['并', '毫', '从', '绝', '决', '也', '都', '还', '尚']);
        if let Some(rest) = denied.strip_prefix(['不', '没', '未', '无', '非'])
            && (rest.is_empty() || is_among(DEGREES, rest) || is_among("得 要 可 法 如 是很", rest))
        {
            return Negation;
        }
        match tag {
            _ if word.len() <= 6 && !tag.starts_with('n') && is_among(DEGREES, word) => Degree,
            _ if word.is_ascii() => Foreign,
            "n" | "Ng" | "an" | "s" | "l" => Noun,
            "nr" => Person,
            "ns" => Place,
            "nt" => Organisation,
            "nz" => Name,
            "nx" => Foreign,
            "j" => Abbreviation,
            "vn" => VerbalNoun,
            "v" | "Vg" => Verb,
            "a" | "ad" | "Ag" => Adjective,
            "b" | "h" => Modifier,
            "i" | "z" => Idiom,
            "k" => Suffix,
            "m" => Break,
            "t" if is_amount(&code_points(word)) => Break,
            "f" | "q" | "t" => Setting,
            _ => Function,
        }
    }

    fn of_unlisted(word: &[u32]) -> Self {
        let has_han = word.iter().any(|&code| is_han(code));
        let is_address = |&code: &u32| matches!(character(code), '@' | '/' | '\0'..='\u{1F}');
        // A spreadsheet would read it as a formula.
        let is_signed = |&code: &u32| "=+-@±−—".contains(character(for_matching(code)));
        if word.len() > LONGEST_WORD
            || !has_han && !word.iter().any(|&code| Traits::of(code).is_letter())
            || word.iter().any(is_address)
            || is_signed(&word[0])
            || is_amount(word)
        {
            return Break;
        }
        if has_han { Unknown } else { Foreign }
    }

    pub fn is_content(self) -> bool {
        self > Function
    }

    pub fn is_name(self) -> bool {
        matches!(self, Person | Place | Organisation | Name | Foreign)
    }
}

/// Whether it is a number, perhaps an ordinal or with its unit: 第63届, 100mg. 5G and 3D are names.
fn is_amount(word: &[u32]) -> bool {
    let is_digit = |code: u32| Traits::of(code).is_digit();
    let is_among = |some: &str, code: u32| some.contains(character(for_matching(code)));
    let is_numeral = |code: u32| is_digit(code) || is_among(NUMERALS, code);
    let number = word.strip_prefix(&[u32::from('第')]).unwrap_or(word);
    if !number.first().is_some_and(|&first| is_numeral(first)) {
        return false;
    }
    let is_sure = is_digit(number[0]) || number.len() < word.len();
    let is_of_unit =
        |&&code: &&u32| is_han(code) && !is_numeral(code) && !is_among("年月点分之", code);
    let is_a_name =
        is_digit(word[0]) && word.get(1).is_some_and(|&code| Traits::of(code).is_letter());
    !is_a_name && number.iter().filter(is_of_unit).count() <= 1 + usize::from(is_sure)
}

/// A word has a weight for each place in a phrase or beside it.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    Alone,
    First,
    Last,
    Before,
    After,
    /// Anywhere, as a sign that the text is an academic one.
    Academic,
}

impl Role {
    pub const ALL: [Self; 6] =
        [Self::Alone, Self::First, Self::Last, Self::Before, Self::After, Self::Academic];
}

/// What a word's weight of 1 adds to a score.
pub const WEIGHT_STEP: f32 = 1.0 / 48.0;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub struct Gloss {
    pub class: WordClass,
    /// Its inverse document frequency, from 1 to 255 for the highest. It is 0 in the default.
    pub rarity: u8,
    pub weights: [i8; Role::ALL.len()],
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
pub struct Glossary {
    by_key: KeyTable<Gloss>,
    /// The rarity of a word that is not there.
    unlisted: u8,
}

impl Glossary {
    /// From the file that `recipes/frequencies.py` writes: the number of documents, and then on each
    /// line a word, how many documents hold it and its usual tag, between tabs.
    pub fn parse(table: &str) -> Result<Self> {
        let damaged = |line| Error::Line { line, cause: "not a word, a count and a tag".into() };
        let mut lines = table.lines().zip(1..);
        let documents = lines.next().and_then(|(line, _)| line.parse().ok()).ok_or(damaged(1))?;
        let (mut by_key, mut codes) = (KeyTable::with_capacity(table.lines().count()), Vec::new());
        for (line, number) in lines {
            let fields = line.split_once('\t').and_then(|(word, rest)| {
                let (count, tag) = rest.split_once('\t')?;
                Some((word, count.parse::<u32>().ok()?, tag))
            });
            let (word, count, tag) = fields.ok_or_else(|| damaged(number))?;
            codes.clear();
            codes.extend(word.chars().map(u32::from));
            let class = WordClass::of_listed(word, tag);
            let rarity = rarity(idf(documents, count.into()), idf(documents, 0.0));
            let gloss = Gloss { class, rarity, ..Gloss::default() };
            *by_key.get_or_insert(key_of(&codes), gloss) = gloss;
        }
        Ok(Self { by_key, unlisted: u8::MAX })
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        self.by_key.prefetch(key);
    }

    /// The default if the word is not listed.
    #[inline]
    pub fn listed(&self, key: u64) -> Gloss {
        self.by_key.get(key)
    }

    /// `word` is not empty.
    pub fn unlisted(&self, word: &[u32]) -> Gloss {
        Gloss { class: WordClass::of_unlisted(word), rarity: self.unlisted, ..Gloss::default() }
    }

    /// The gloss of a word, which is added if it is new. An empty one has none.
    pub fn get_mut(&mut self, word: &str) -> Option<&mut Gloss> {
        let codes = Some(code_points(word)).filter(|codes| !codes.is_empty())?;
        let gloss = self.unlisted(&codes);
        Some(self.by_key.get_or_insert(key_of(&codes), gloss))
    }

    /// Replace every word's rarity.
    pub fn set_frequencies(&mut self, frequencies: &Frequencies) -> Result<()> {
        let (Frequencies::Counts(_, listed) | Frequencies::Idf(listed)) = frequencies;
        let is_finite = listed.iter().all(|(_, value)| value.is_finite());
        ensure!(is_finite, Input, "a frequency is not finite");
        let as_idf = |value: f64| match *frequencies {
            Frequencies::Counts(documents, _) => idf(documents, value),
            Frequencies::Idf(_) => value,
        };
        let mut rarest_first: Vec<_> =
            listed.iter().map(|(w, value)| (w, as_idf(*value))).collect();
        rarest_first.sort_by(|a, b| b.1.total_cmp(&a.1));
        let nth = |index: usize| rarest_first.get(index).map_or(1.0, |word| word.1);
        let unlisted = match frequencies {
            Frequencies::Counts(..) => as_idf(0.0),
            Frequencies::Idf(_) => nth(listed.len().saturating_sub(1) / 2),
        };
        let highest = nth(0).max(unlisted).max(f64::MIN_POSITIVE);
        self.unlisted = rarity(unlisted, highest);
        self.by_key.values_mut().for_each(|gloss| gloss.rarity = self.unlisted);
        // Of a word's variants, such as 电脑 and 電腦, the commonest comes last and so counts.
        for (word, value) in rarest_first {
            self.get_mut(word).into_iter().for_each(|gloss| gloss.rarity = rarity(value, highest));
        }
        Ok(())
    }
}
