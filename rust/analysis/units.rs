//! Units: the smallest things that a search can ask for. Unlike words, they are the same in any
//! context, so a query has the units of every text that holds it.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::error::Result;
use crate::text::class::is_han;
use crate::text::{Traits, character};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnitKind {
    /// One character of a script that is written without spaces: Han, kana, bopomofo or Hangul.
    Character,
    /// A run of other letters, with their accents.
    Letters,
    /// A run of digits.
    Digits,
    /// One emoji, currency sign or the like.
    Symbol,
}

use UnitKind::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub start: u32,
    pub end: u32,
    pub kind: UnitKind,
}

impl Unit {
    pub fn span(self) -> Range<usize> {
        self.up_to(self)
    }

    pub fn up_to(self, last: Self) -> Range<usize> {
        self.start as usize..last.end as usize
    }

    /// Two units make a pair if they touch, and neither is a symbol.
    pub fn pairs_with(self, next: Self) -> bool {
        self.end == next.start && self.kind != Symbol && next.kind != Symbol
    }

    fn is_alphanumeric(self) -> bool {
        matches!(self.kind, Letters | Digits)
    }
}

/// `None` for whitespace and punctuation.
#[inline]
pub fn kind_of(code: u32) -> Option<UnitKind> {
    let traits = Traits::of(code);
    match traits.kind() {
        Traits::HAN => Some(Character),
        Traits::DIGIT => Some(Digits),
        Traits::SPACE => None,
        Traits::SYMBOL => (!traits.has(Traits::PUNCTUATION)).then_some(Symbol),
        _ if matches!(code, 0x3040..0x3200 | 0xAC00..0xD7B0) => Some(Character),
        _ => Some(Letters),
    }
}

/// Replace `units` by those of a text.
pub fn find_units(text: &[u32], units: &mut Vec<Unit>) -> Result<()> {
    let is_half_a_flag = |code: &u32| (0x1F1E6..=0x1F1FF).contains(code);
    units.clear();
    units.try_reserve(text.len())?;
    let mut end = 0;
    while let Some((first, rest)) = text[end..].split_first() {
        let start = end;
        end += 1;
        let Some(kind) = kind_of(*first) else { continue };
        let goes_on = |&&code: &&u32| {
            kind_of(code) == Some(kind) || kind == Letters && is_combining_mark(character(code))
        };
        end += match kind {
            Character => 0,
            Letters | Digits => rest.iter().take_while(goes_on).count(),
            Symbol => {
                usize::from(is_half_a_flag(first) && rest.first().is_some_and(is_half_a_flag))
            }
        };
        units.push(Unit { start: start as u32, end: end as u32, kind });
    }
    Ok(())
}

/// Call `visit` with each few units that are written apart and that people type as one: a unit or a
/// pair of the text without those gaps.
///
/// | Apart by | Text | Typed |
/// | --- | --- | --- |
/// | Spaces, beside a lone Han character, as OCR leaves them | 合 同 | 合同 |
/// | A space between letters and digits | Mate 60 | mate60 |
/// | A hyphen, point or apostrophe beside a letter | Wi-Fi6 | wifi, wifi6 |
pub fn each_spaced(text: &[u32], units: &[Unit], mut visit: impl FnMut(&[Unit])) {
    const MOST_UNITS: usize = 4;
    let gap = |at: usize| &text[units[at - 1].end as usize..units[at].start as usize];
    let is_han_unit = |at: usize| is_han(text[units[at].start as usize]);
    let touches_han = |at: usize, other: usize| {
        (1..units.len()).contains(&at) && gap(at).is_empty() && is_han_unit(other)
    };
    let is_linked = |at: usize| {
        let (before, after) = (units[at - 1], units[at]);
        let is_bridged = match gap(at).iter().map(|&code| character(code)).next() {
            None => true,
            Some(' ') => before.kind != after.kind,
            Some('-' | '‐' | '‑' | '–' | '.' | '\'' | '’') => {
                [before.kind, after.kind] != [Digits; 2]
            }
            Some(_) => false,
        };
        is_bridged && gap(at).len() <= 1 && before.is_alphanumeric() && after.is_alphanumeric()
    };
    for next in 1..units.len() {
        if units[next - 1].is_alphanumeric() {
            let (mut is_apart, mut kinds) = (false, 1);
            for last in (next..units.len()).take(MOST_UNITS - 1).take_while(|&at| is_linked(at)) {
                is_apart |= !gap(last).is_empty();
                kinds += usize::from(units[last - 1].kind != units[last].kind);
                if is_apart && kinds <= 2 {
                    visit(&units[next - 1..=last]);
                }
            }
        } else if !gap(next).is_empty()
            && gap(next).iter().all(|&code| code == u32::from(' '))
            && is_han_unit(next - 1)
            && is_han_unit(next)
            && !(touches_han(next - 1, next.saturating_sub(2)) && touches_han(next + 1, next + 1))
        {
            visit(&units[next - 1..=next]);
        }
    }
}
