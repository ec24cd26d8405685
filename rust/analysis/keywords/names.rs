//! Making one word of a name that is several tokens, so that no keyword is a fragment of it.
//!
//! | Name | Example |
//! | --- | --- |
//! | A title between its marks | 《`流浪` `地球`》 |
//! | Names with dots between them | `埃隆` `·` `马斯克` |
//! | A surname and a given name | `王` `小明` |
//! | A name, up to five other words and an institution | `北京` `理工` `大学` |
//! | Words with capitals, and numbers among them | `iPhone` `15` `Pro` |

use super::class::Class::{self, *};
use super::class::{LONGEST_WORD, TITLE_START, is_name_dot};
use super::vocabulary::{Entry, Vocabulary};
use super::words::Word;
use crate::text::keys::Keys;
use crate::text::{Traits, character};

/// The most tokens in a title, and in the name of an organisation.
const LONGEST_TITLE: usize = 16;
const LONGEST_ORGANISATION: usize = 7;

pub struct Names<'a> {
    pub vocabulary: &'a Vocabulary,
    pub text: &'a [u32],
    pub keys: &'a Keys,
    /// The segmenter's tags, if the words have tags.
    pub tags: &'a [String],
}

/// How many words make a name, its class, and the tag that suits it.
type Found = (usize, Class, &'static str);

impl Names<'_> {
    /// Join the names among `words`, and drop each space between two foreign words, which may then
    /// make a phrase.
    #[inline]
    pub fn join(&self, words: &mut Vec<Word>) {
        // The words before `read` have been dealt with, and make the first `kept`.
        let (mut kept, mut read, mut looked_at, last) = (1, 1, 1, words.len() - 1);
        while let Some(clue) = (looked_at..last).find(|&at| words[at].entry.is_a_clue) {
            looked_at = clue + 1;
            let Some((start, word, len)) = self.name_by(&words[read..last], clue - read) else {
                continue;
            };
            words.copy_within(read..read + start, kept);
            words[kept + start] = word;
            (kept, read) = (kept + start + 1, read + start + len);
            looked_at = looked_at.max(read);
        }
        words.drain(kept..read);
    }

    /// The name that `words[clue]` shows: the index of its first word, the word that it makes, and
    /// how many that replaces.
    fn name_by(&self, words: &[Word], clue: usize) -> Option<(usize, Word, usize)> {
        let from = |start: usize, find: &dyn Fn(&[Word]) -> Option<Found>| {
            let (word, len) = self.make(&words[start..], find(&words[start..])?)?;
            Some((start, word, len))
        };
        match words[clue].entry.class {
            Institution => {
                (clue.saturating_sub(LONGEST_ORGANISATION - 1)..clue).find_map(|start| {
                    from(start, &organisation).filter(|found| start + found.2 > clue)
                })
            }
            Person => from(clue, &full_name),
            Foreign => {
                let name = from(clue, &|words| self.foreign_name(words));
                let (_, word, len) = name.unwrap_or((clue, words[clue], 1));
                let spaced = matches!(&words[clue + len..], [space, other, ..]
                    if self.is(space, " ") && other.entry.class == Foreign);
                Some((clue, word, len + usize::from(spaced)))
            }
            _ if self.is_dot(&words[clue]) => {
                from(clue.checked_sub(1)?, &|words| self.dotted_name(words))
            }
            _ if self.text[words[clue].span()] == [TITLE_START] => {
                from(clue + 1, &|words| self.title(words))
            }
            _ => None,
        }
    }

    /// Whether the word is one of these characters.
    #[inline]
    fn is(&self, word: &Word, marks: &str) -> bool {
        matches!(self.text[word.span()], [code] if marks.contains(character(code)))
    }

    #[inline]
    fn is_dot(&self, word: &Word) -> bool {
        matches!(self.text[word.span()], [code] if is_name_dot(code))
    }

    fn title(&self, words: &[Word]) -> Option<Found> {
        let len = words.iter().take(LONGEST_TITLE + 1).position(|word| self.is(word, "》"))?;
        (len > 0).then_some((len, Name, "nz"))
    }

    fn dotted_name(&self, words: &[Word]) -> Option<Found> {
        let is_name = |word: &Word| word.entry.class.is_a_name();
        let mut len = 1;
        while let [before, dot, after, ..] = &words[len - 1..]
            && len < LONGEST_TITLE
            && self.is_dot(dot)
            && before.usable & after.usable & (is_name(before) | is_name(after))
        {
            len += 2;
        }
        (len > 1).then_some((len, Person, "nr"))
    }

    fn foreign_name(&self, words: &[Word]) -> Option<Found> {
        let characters = |word: &Word| self.text[word.span()].iter().copied();
        let has_capital = |word: &Word| {
            word.entry.class == Foreign
                && characters(word).any(|code| character(code).is_uppercase())
        };
        let is_model_number = |word: &Word| {
            word.span().len() <= 2 && characters(word).all(|code| Traits::of(code).is_digit())
        };
        let more = words[1..].chunks_exact(2).take(3).take_while(|pair| {
            self.is(&pair[0], " ") && (has_capital(&pair[1]) || is_model_number(&pair[1]))
        });
        let len = 1 + 2 * more.count();
        (len > 1 && has_capital(&words[0])).then_some((len, Foreign, "nx"))
    }

    /// The name as one word, and how many it replaces; `None` if it could be no keyword.
    fn make(&self, words: &[Word], (len, class, tag): Found) -> Option<(Word, usize)> {
        let (first, last) = (&words[0], &words[len - 1]);
        let span = first.start as usize..last.end as usize;
        if span.len() > LONGEST_WORD || Class::by_shape(&self.text[span.clone()]) == Some(Break) {
            return None;
        }
        let key = self.keys.of(span);
        let rarity =
            words[..len].iter().filter(|word| word.usable).map(|word| word.entry.rarity).max();
        let entry = match self.vocabulary.get(key) {
            Some(stop_word @ Entry { class: Break, .. }) => stop_word,
            Some(listed) => Entry { class, ..listed },
            None => Entry { class, rarity: rarity.unwrap_or(u8::MAX), ..Entry::default() },
        };
        let tag = self.tags.iter().position(|own| own == tag).map_or(last.tag, |tag| tag as u16);
        let usable = entry.class.is_content();
        Some((Word { start: first.start, end: last.end, entry, id: key as u32, tag, usable }, len))
    }
}

fn full_name(words: &[Word]) -> Option<Found> {
    let given = words.get(1)?;
    (matches!(given.entry.class, Person | Unknown) && given.span().len() <= 2)
        .then_some((2, Person, "nr"))
}

fn organisation(words: &[Word]) -> Option<Found> {
    let head = Some(words[0].entry.class).filter(|head| matches!(head, Place | Name | Unknown))?;
    let is_institution = |word: &&Word| word.entry.class == Institution;
    let inside =
        words.iter().take(LONGEST_ORGANISATION).take_while(|word| word.entry.class >= Modifier);
    // An institution may go on into a department: 北京 理工大学 计算机 学院.
    let len = 1 + inside.enumerate().filter(|(_, word)| is_institution(word)).last()?.0;
    // In 华为公司 the first word is the whole name already.
    (head == Place || len > 2).then_some((len, Name, "nt"))
}
