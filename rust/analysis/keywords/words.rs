//! A text's coarse tokens, each with what the glossary says of it.

use std::ops::Range;

use super::glossary::{Gloss, Glossary, LONGEST_WORD, WordClass};
use super::lines::unwrap;
use crate::analysis::cleaning::is_plain;
use crate::error::Result;
use crate::segment::{Request, Scratch, Segmenter, Spans};
use crate::text::class::is_han;
use crate::text::keys::Keys;
use crate::text::{Traits, character};

/// The most that a keyword may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Longest {
    /// One token of the text as it stands, as in jieba.
    Token,
    /// That, a Latin name with spaces, or a word with its negation.
    Word,
    Phrase,
}

/// A text and its tokens, which are coarse if the model can find names.
#[derive(Default)]
pub struct CutText {
    pub codes: Vec<u32>,
    pub tokens: Spans,
}

impl CutText {
    pub fn read(&mut self, original: &[u32], longest: Longest) -> Result<()> {
        self.codes.clear();
        self.codes.try_reserve(original.len())?;
        match longest == Longest::Token || is_plain(original) {
            true => self.codes.extend_from_slice(original),
            false => unwrap(original, &mut self.codes),
        }
        Ok(())
    }

    pub fn cut(&mut self, own: &Segmenter, request: Request, scratch: &mut Scratch) -> Result<()> {
        own.check(request)?;
        self.tokens.clear();
        own.segment(&self.codes, Request { coarse: true, ..request }, scratch, &mut self.tokens)
    }
}

#[derive(Clone, Copy, Default)]
pub struct GlossedWord {
    pub start: u32,
    pub end: u32,
    pub key: u64,
    pub gloss: Gloss,
    /// Its tag, if tags were asked for.
    pub tag: u16,
    /// Whether it may be in a keyword.
    pub usable: bool,
}

impl GlossedWord {
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct WordReader<'a, Allows> {
    pub glossary: &'a Glossary,
    pub text: &'a CutText,
    pub keys: &'a Keys,
    pub longest: Longest,
    /// Whether the caller allows a word in keywords.
    pub allows: Allows,
}

impl<Allows: Fn(&GlossedWord) -> bool> WordReader<'_, Allows> {
    /// Replace `words` by those of the text. An empty one that is not usable is put at each end, so
    /// that every other has two neighbours.
    pub fn read(&self, words: &mut Vec<GlossedWord>) -> Result<()> {
        let CutText { codes, tokens } = self.text;
        let end = codes.len() as u32;
        words.clear();
        words.try_reserve(tokens.len() + 2)?;
        words.push(GlossedWord::default());
        words.extend(tokens.iter().enumerate().map(|(index, span)| {
            let word = self.bare(span, tokens.tags.get(index).copied().unwrap_or_default());
            self.glossary.prefetch(word.key);
            word
        }));
        words[1..].iter_mut().for_each(|word| self.complete(word));
        words.push(GlossedWord { start: end, end, ..GlossedWord::default() });

        let (mut kept, mut next) = (1, 1);
        while next < words.len() {
            let (word, len) = match words[next].gloss.class {
                WordClass::Negation => self.negated(&words[next..]),
                WordClass::Foreign | WordClass::Unknown if self.longest != Longest::Token => {
                    self.latin_name(&words[next..], words[kept - 1].gloss.class)
                }
                _ => (words[next], 1),
            };
            words[kept] = word;
            (kept, next) = (kept + 1, next + len);
        }
        words.truncate(kept);
        Ok(())
    }

    #[inline]
    fn bare(&self, span: Range<usize>, tag: u16) -> GlossedWord {
        let (start, end, key) = (span.start as u32, span.end as u32, self.keys.of(span));
        GlossedWord { start, end, key, tag, ..GlossedWord::default() }
    }

    #[inline]
    fn complete(&self, word: &mut GlossedWord) {
        word.gloss = self.glossary.listed(word.key);
        if word.gloss.rarity == 0 {
            word.gloss = self.glossary.unlisted(self.codes(word));
        }
        word.usable = word.gloss.class >= WordClass::Function && (self.allows)(word);
    }

    fn word(&self, span: Range<usize>, tag: u16) -> GlossedWord {
        let mut word = self.bare(span, tag);
        self.complete(&mut word);
        word
    }

    /// The negation that `words` start with, as one with what it denies, and how many they are. So
    /// 不太干净 never gives 干净.
    fn negated(&self, words: &[GlossedWord]) -> (GlossedWord, usize) {
        let is_degree = |word: &&GlossedWord| word.gloss.class == WordClass::Degree;
        let last = 1 + words[1..].iter().take(2).take_while(is_degree).count();
        let GlossedWord { gloss, tag, usable, end, .. } = words[last];
        if !gloss.class.is_content() || gloss.class.is_name() {
            return (words[0], 1);
        }
        let mut word = self.word(words[0].start as usize..end as usize, tag);
        let says_something = words[last].span().len() > 1 || gloss.class == WordClass::Adjective;
        word.usable &= usable && says_something && self.longest != Longest::Token;
        word.gloss = Gloss { class: WordClass::Negated, rarity: gloss.rarity, ..word.gloss };
        (word, last + 1)
    }

    fn codes(&self, word: &GlossedWord) -> &[u32] {
        &self.text.codes[word.span()]
    }

    fn is_space(&self, word: &GlossedWord) -> bool {
        self.codes(word) == [u32::from(' ')]
    }

    /// Whether `words` start with a short number that is no year, and counts nothing as in 3 月.
    fn is_model_number(&self, words: &[GlossedWord]) -> bool {
        let (digits, next) =
            (self.codes(&words[0]), &words[1 + usize::from(self.is_space(&words[1]))]);
        let is_year = digits.len() == 4 && matches!(character(digits[0]), '1' | '2');
        let is_unit =
            matches!(next.gloss.class, WordClass::Setting | WordClass::Noun | WordClass::Break)
                && matches!(*self.codes(next), [code] if is_han(code));
        (1..=4).contains(&digits.len())
            && digits.iter().all(|&code| Traits::of(code).is_digit())
            && !(is_year || is_unit)
    }

    /// The name such as iPhone 15 Pro that `words` start with, or else their first, and how many it
    /// replaces. A space before a further foreign word goes too, so that the two may make a phrase.
    fn latin_name(&self, words: &[GlossedWord], before: WordClass) -> (GlossedWord, usize) {
        const MOST_PARTS: usize = 4;
        let (mut name, mut last) = (words[0], 0);
        if !self.is_space(&words[1]) || self.codes(&name).last().is_some_and(|&code| is_han(code)) {
            return (name, 1);
        }
        let is_foreign = |word: &GlossedWord| word.gloss.class == WordClass::Foreign;
        let has_capital =
            |word| self.codes(word).iter().any(|&code| character(code).is_uppercase());
        let is_capital = has_capital(&words[0]);
        while name.usable && last < 2 * (MOST_PARTS - 1) && self.is_space(&words[last + 1]) {
            let next = &words[last + 2];
            // Amid Chinese, people write a model in lower case too.
            let is_part = match is_foreign(next) {
                true => next.usable && if is_capital { has_capital(next) } else { last > 0 },
                false if next.span().is_empty() => false,
                false => {
                    (is_capital || before != WordClass::Foreign)
                        && self.is_model_number(&words[last + 2..])
                }
            };
            if !is_part || (next.end - name.start) as usize > LONGEST_WORD {
                break;
            }
            last += 2;
        }
        if last > 0 {
            name = self.word(name.start as usize..words[last].end as usize, name.tag);
            let parts = words[..=last].iter().filter(|word| word.usable);
            name.gloss.rarity = parts.map(|word| word.gloss.rarity).fold(1, u8::max);
        }
        let is_spaced =
            is_foreign(&name) && self.is_space(&words[last + 1]) && is_foreign(&words[last + 2]);
        (name, last + 1 + usize::from(is_spaced))
    }
}
