//! Where sentences end: after a line, and after a stop with the marks that close on it.

use std::ops::Range;

use super::class::{is_han, is_space};
use super::code_points::character;

/// In characters. A 《 that is not closed by then opens no title.
const LONGEST_TITLE: usize = 60;

/// Whether it ends a sentence wherever it stands, unlike the ASCII marks.
pub fn is_stop(code: u32) -> bool {
    matches!(character(code), '。' | '！' | '？' | '｡' | '︒' | '﹖' | '﹗' | '‼' | '⁇' | '⁈' | '⁉')
}

pub fn is_line_break(code: u32) -> bool {
    matches!(code, 0xA..=0xD | 0x85 | 0x2028 | 0x2029)
}

/// Whether the point at `at` ends a sentence, and not a number, an initial or an abbreviation.
fn is_full_stop(sentence: &[u32], at: usize) -> bool {
    const ABBREVIATIONS: &str = "mr mrs ms dr prof st no vs inc ltd co fig vol al etc jr";
    let (before, after) = (&sentence[..at], &sentence[at + 1..]);
    let Some(&last) = before.last() else { return false };
    let is_spaced = after.first().is_none_or(|&next| is_space(next) || is_closing(next));
    if is_han(last) || is_closing(last) {
        let numbers_an_item = at < 8
            && before.iter().all(|&code| {
                is_space(code) || "一二三四五六七八九十（）()".contains(character(code))
            });
        // Unspaced, the full-width point is more often the dot of a foreign name.
        let is_narrow = sentence[at] == u32::from('.');
        return !numbers_an_item && (is_spaced || is_narrow && is_han(after[0]));
    }
    let is_letter = |code: &&u32| character(**code).is_ascii_alphabetic();
    let word = &before[at - before.iter().rev().take_while(is_letter).count()..];
    let spells = |abbreviation: &str| {
        abbreviation.chars().eq(word.iter().map(|&code| character(code).to_ascii_lowercase()))
    };
    let next = || after.iter().find(|&&code| !is_space(code)).map(|&code| character(code));
    let is_year_or_amount = at > 8 && character(last).is_ascii_digit();
    is_spaced
        && (is_year_or_amount || word.len() > 1 && !ABBREVIATIONS.split(' ').any(spells))
        && !next().is_some_and(|next| next.is_lowercase() || next.is_ascii_digit())
}

fn is_closing(code: u32) -> bool {
    "”’」』）)】］]》〉〕｣〞»".contains(character(code))
}

/// The length of the first sentence of `text`, with the whitespace after it. `quoted` is whether a
/// straight quotation mark is open, which only the marks before it on its line can tell.
fn first_sentence(text: &[u32], quoted: &mut bool) -> usize {
    let skip_spaces = |at: usize| at + text[at..].iter().take_while(|&&c| is_space(c)).count();
    let mut at = skip_spaces(0);
    while let Some(&code) = text.get(at) {
        let stops = match character(code) {
            _ if is_han(code) => false,
            '"' => {
                *quoted = !*quoted;
                false
            }
            '《' => {
                let title = text[at..].iter().take(LONGEST_TITLE);
                let mut title = title.take_while(|&&code| !is_line_break(code));
                at += title.position(|&code| code == u32::from('》')).unwrap_or(0);
                false
            }
            '.' | '．' => is_full_stop(text, at),
            // In an address or in code, more ASCII follows.
            '!' | '?' => text.get(at + 1).is_none_or(|&next| {
                !character(next).is_ascii_graphic() || "\")".contains(character(next))
            }),
            _ if is_line_break(code) => {
                *quoted = false;
                return skip_spaces(at);
            }
            _ => is_stop(code),
        };
        at += 1;
        if !stops {
            continue;
        }
        while let Some(&code) = text.get(at) {
            match character(code) {
                '"' if *quoted => *quoted = false,
                '!' | '?' | '.' | '…' | '\u{FE0F}' => {}
                _ if is_stop(code) || is_closing(code) => {}
                _ => break,
            }
            at += 1;
        }
        // The sentence goes on, as after （真的！）, or a quotation in a list.
        if !text.get(at).is_some_and(|&next| "，、；：,;:".contains(character(next))) {
            let end = skip_spaces(at);
            *quoted &= !text[at..end].iter().any(|&code| is_line_break(code));
            return end;
        }
    }
    text.len()
}

/// The sentences of a text, which tile it.
pub fn sentences(text: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut quoted) = (0, false);
    std::iter::from_fn(move || {
        let end = start + first_sentence(&text[start..], &mut quoted);
        (end > start).then(|| std::mem::replace(&mut start, end)..end)
    })
}
