//! The classes of word that matter to a keyword.

use crate::text::class::{is_han, narrow};
use crate::text::fold::for_matching;
use crate::text::keys::LONGEST_KEY;
use crate::text::{Traits, character};

/// The most words in a phrase.
pub const MOST_WORDS: usize = 3;
/// A longer token is data rather than a word. A phrase of the longest words, with spaces, has a key.
pub const LONGEST_WORD: usize = LONGEST_KEY / MOST_WORDS - 1;

pub const TITLE_START: u32 = '《' as u32;

pub fn is_name_dot(code: u32) -> bool {
    matches!(character(code), '·' | '•' | '‧' | '・')
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Class {
    /// In no keyword: punctuation, a number, an address or a stop word.
    #[default]
    Break,
    /// A preposition, pronoun, adverb or the like: in a keyword only if its tag is asked for.
    Function,
    Verb,
    Idiom,
    /// Of place or direction, such as 之间.
    Locative,
    Measure,
    Time,
    Suffix,
    Adjective,
    /// It only stands before a noun, as 大型 does.
    Modifier,
    Noun,
    /// A verb that is often used as a noun.
    VerbalNoun,
    Abbreviation,
    /// It ends as the names of organisations do: 公司, 理工大学.
    Institution,
    Person,
    Place,
    /// Any other name.
    Name,
    /// Not in the vocabulary, and so most likely a name or a term.
    Unknown,
    /// Of letters, not of Han characters.
    Foreign,
}

use Class::*;

impl Class {
    pub const ALL: [Self; 19] = [
        Break,
        Function,
        Verb,
        Idiom,
        Locative,
        Measure,
        Time,
        Suffix,
        Adjective,
        Modifier,
        Noun,
        VerbalNoun,
        Abbreviation,
        Institution,
        Person,
        Place,
        Name,
        Unknown,
        Foreign,
    ];

    /// The class of a word of the vocabulary, whose usual tag is one of People's Daily.
    pub fn of_listed(codes: &[u32], tag: &str) -> Self {
        let by_tag = match tag {
            "v" if is_negation(codes) => Function,
            "n" | "nt" | "nz" | "l" if is_institution(codes) => Institution,
            "n" | "Ng" | "an" | "s" | "l" => Noun,
            "nr" => Person,
            "ns" => Place,
            "nt" | "nz" => Name,
            "j" => Abbreviation,
            "vn" => VerbalNoun,
            "v" | "Vg" => Verb,
            "a" | "ad" | "Ag" => Adjective,
            "b" | "h" => Modifier,
            "i" | "z" => Idiom,
            "f" => Locative,
            "q" => Measure,
            "k" => Suffix,
            "m" => Break,
            "t" if is_numeral(codes) => Break,
            "t" => Time,
            _ => Function,
        };
        Self::by_shape(codes).unwrap_or(by_tag)
    }

    pub fn of_unlisted(word: &[u32]) -> Self {
        match Self::by_shape(word) {
            Some(class) => class,
            None if is_numeral(word) => Break,
            None if is_institution(word) => Institution,
            None => Unknown,
        }
    }

    /// The class that a word's characters settle, if they do.
    pub fn by_shape(word: &[u32]) -> Option<Self> {
        if word.is_empty() || word.len() > LONGEST_WORD {
            return Some(Break);
        }
        let han = word.iter().filter(|&&code| is_han(code)).count();
        if han == word.len() {
            return None;
        }
        let (is_letter, nth) = (|&code: &u32| Traits::of(code).is_letter(), |at| narrow(word[at]));
        let has_letters = word.iter().any(is_letter);
        // 5G and 3D are names; 2024年 and 100mg are amounts.
        let is_amount =
            Traits::of(word[0]).is_digit() && han <= 2 && !word.get(1).is_some_and(is_letter);
        let is_address =
            word.iter().any(|&code| matches!(character(code), '@' | '/' | '\t' | '\n' | '\r'));
        let has_sign = matches!(character(nth(0)), '=' | '+' | '-' | '@' | '±' | '−' | '—');
        if han == 0 && !has_letters || is_amount || is_address || has_sign {
            return Some(Break);
        }
        (han == 0).then_some(Foreign)
    }

    #[inline]
    pub fn is_content(self) -> bool {
        self > Function
    }

    #[inline]
    pub fn is_a_name(self) -> bool {
        self >= Person
    }
}

/// Whether it ends as the names of organisations do.
fn is_institution(word: &[u32]) -> bool {
    const ENDINGS: &str = "公司 集团 银行 大学 学院 中学 小学 医院 研究所 研究院 实验室 委员会 协会 学会 \
        基金会 联合会 法院 检察院 博物馆 博物院 图书馆 出版社 电视台 交易所 事务所 俱乐部";
    let backwards = || word.iter().rev().map(|&code| character(for_matching(code)));
    backwards().next().is_some_and(|last| {
        matches!(
            last,
            '司' | '团' | '行' | '学' | '院' | '所' | '室' | '会' | '馆' | '社' | '台' | '部'
        )
    }) && ENDINGS
        .split(' ')
        .any(|ending| ending.chars().rev().eq(backwards().take(ending.chars().count())))
}

fn is_negation(word: &[u32]) -> bool {
    let is = |negation: &str| negation.chars().map(u32::from).eq(word.iter().copied());
    "没 没有 不是 不会 不能 不要 不得 不如".split(' ').any(is)
}

/// Whether it is a number in Han characters, perhaps with a unit.
fn is_numeral(word: &[u32]) -> bool {
    const NUMERALS: &str =
        "〇○零一二两三四五六七八九十百千万亿第点分之几多余壹贰叁肆伍陆柒捌玖拾佰仟";
    const UNITS: &str = "年月日号时秒个元岁";
    let is_among = |some: &str, code: u32| some.contains(character(for_matching(code)));
    let Some((&last, rest)) = word.split_last() else { return false };
    rest.iter().all(|&code| is_among(NUMERALS, code))
        && (is_among(NUMERALS, last) || is_among(UNITS, last))
}
