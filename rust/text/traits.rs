//! All that the rules need to know of a character, in one byte.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use super::class::{Class, FINANCIAL_DIGITS, FINANCIAL_UNITS, class, is_han, narrow};
use super::code_points::character;

/// Filled as characters are met, so that a first cut does not wait for it. The last never is.
static KNOWN: [AtomicU8; 0x20000] = [const { AtomicU8::new(0) }; 0x20000];

/// The signs with which a word or an address may go on after a letter.
const IN_WORDS: &str = ".-_+%'’@:&#\u{AD}";
const SMALL_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉";

/// A kind of character in the low bits, and flags above them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits(u8);

impl From<Traits> for u8 {
    #[inline(always)]
    fn from(traits: Traits) -> u8 {
        traits.0
    }
}

impl Traits {
    pub const KIND: u8 = 7;
    /// Left to the model: a Han character, or a numeral such as Ⅲ.
    pub const HAN: u8 = 1;
    pub const ASCII_LETTER: u8 = 2;
    pub const OTHER_LETTER: u8 = 3;
    pub const DIGIT: u8 = 4;
    pub const SPACE: u8 = 5;
    /// Punctuation, an emoji or any other sign. It is a token by itself unless a rule joins it.
    pub const SYMBOL: u8 = 6;

    /// A rule must look at its neighbours, though it is no ASCII letter or digit.
    pub const NEEDS_RULE: u8 = 8;
    /// It may share a grapheme cluster with a neighbour.
    pub const COMBINES: u8 = 16;
    /// Punctuation, or a sign such as `+`, `|` or `～`. Emoji and currency signs are not.
    pub const PUNCTUATION: u8 = 32;
    /// A run of it is one token.
    pub const REPEATS: u8 = 64;

    /// Any word of letters ends before it, as at a bracket and unlike at a hyphen.
    pub const ENDS_WORDS: u8 = 128;

    /// What [`Self::if_met`] gives for a character that [`Self::of`] has not seen.
    pub const UNMET: Self = Self(0);
    /// What lies past the end of a text.
    pub const NONE: Self = Self(Self::ENDS_WORDS);

    #[inline(always)]
    pub fn if_met(code: u32) -> Self {
        Self(KNOWN[(code as usize).min(KNOWN.len() - 1)].load(Relaxed))
    }

    #[inline(always)]
    pub fn of(code: u32) -> Self {
        let known = KNOWN[..KNOWN.len() - 1].get(code as usize);
        match known.map_or(0, |known| known.load(Relaxed)) {
            0 => Self::work_out(code, known),
            bits => Self(bits),
        }
    }

    #[cold]
    fn work_out(code: u32, store: Option<&AtomicU8>) -> Self {
        let own = character(code);
        let kind = match class(code) {
            Class::Han if FINANCIAL_DIGITS.contains(own) || FINANCIAL_UNITS.contains(own) => {
                Self::HAN | Self::NEEDS_RULE
            }
            Class::Han => Self::HAN,
            Class::Letter if own.is_ascii() => Self::ASCII_LETTER,
            Class::Letter => Self::OTHER_LETTER | Self::NEEDS_RULE,
            Class::Digit => Self::DIGIT,
            Class::Space => Self::SPACE | Self::ENDS_WORDS,
            // They belong to a word such as m² or H₂O.
            Class::Other if SMALL_DIGITS.contains(own) => Self::OTHER_LETTER | Self::NEEDS_RULE,
            // ○ is the zero of 二○○○年.
            Class::Other if own.is_numeric() || own == '○' => Self::HAN,
            // The start of an IPv6 address, and the dots of foreign names.
            Class::Other if ":·•‧・･．".contains(own) => Self::SYMBOL | Self::NEEDS_RULE,
            Class::Other => Self::SYMBOL,
        };
        let combines = !is_han(code) && combines(own);
        let in_words = || IN_WORDS.contains(character(narrow(code)));
        let flags = [
            (combines, Self::COMBINES | Self::NEEDS_RULE),
            (kind == Self::SYMBOL && !combines && !in_words(), Self::ENDS_WORDS),
            (is_punctuation(own), Self::PUNCTUATION),
            (is_dot_or_dash(own), Self::REPEATS),
        ];
        let bits =
            flags.iter().fold(kind, |bits, &(holds, flag)| if holds { bits | flag } else { bits });
        store.inspect(|known| known.store(bits, Relaxed));
        Self(bits)
    }

    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub fn kind(self) -> u8 {
        self.0 & Self::KIND
    }

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    #[inline(always)]
    pub fn is_space(self) -> bool {
        self.kind() == Self::SPACE
    }

    #[inline(always)]
    pub fn is_digit(self) -> bool {
        self.kind() == Self::DIGIT
    }

    #[inline(always)]
    pub fn is_letter(self) -> bool {
        matches!(self.kind(), Self::ASCII_LETTER | Self::OTHER_LETTER)
    }

    #[inline(always)]
    pub fn is_alphanumeric(self) -> bool {
        self.is_letter() || self.is_digit()
    }
}

/// Whether it joins a letter before it, a letter after it, or another like itself, as halves of
/// flags and Hangul jamo do. Every cluster of several characters but CR LF has one that does.
fn combines(own: char) -> bool {
    String::from_iter(['a', own, own, 'a']).graphemes(true).count() < 4
}

fn is_dot_or_dash(own: char) -> bool {
    own.general_category() == GeneralCategory::DashPunctuation || ".．。｡·•‧・･…⋯─━".contains(own)
}

fn is_punctuation(own: char) -> bool {
    own.general_category_group() == GeneralCategoryGroup::Punctuation
        || matches!(
            own.general_category(),
            GeneralCategory::MathSymbol | GeneralCategory::ModifierSymbol
        )
}
