//! Units: the smallest things that a search can ask for. Unlike words, they are the same in any
//! context, so a query has the units of every text that holds it.

use std::ops::Range;

use crate::text::Traits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// One character of a script that is written without spaces: Han, kana, bopomofo or Hangul.
    Character,
    /// A run of other letters, with their accents.
    Letters,
    /// A run of digits.
    Digits,
    /// One emoji, currency sign or the like.
    Symbol,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub span: Range<usize>,
    pub kind: Kind,
}

impl Unit {
    /// Two units make a pair if they touch, and neither is a symbol.
    #[inline(always)]
    pub fn pairs_with(&self, next: &Self) -> bool {
        self.span.end == next.span.start && self.kind != Kind::Symbol && next.kind != Kind::Symbol
    }
}

/// `None` for whitespace and punctuation.
#[inline(always)]
pub fn kind_of(code: u32) -> Option<Kind> {
    if (0x4E00..0xA000).contains(&code) {
        return Some(Kind::Character);
    }
    let traits = Traits::of(code);
    match traits.kind() {
        Traits::HAN => Some(Kind::Character),
        Traits::DIGIT => Some(Kind::Digits),
        Traits::SPACE => None,
        Traits::SYMBOL => (!traits.has(Traits::PUNCTUATION)).then_some(Kind::Symbol),
        _ if matches!(code, 0x3040..0x3200 | 0xAC00..0xD7B0 | 0xFF66..0xFFA0) => {
            Some(Kind::Character)
        }
        _ => Some(Kind::Letters),
    }
}

/// The first unit from `start` on.
#[inline(always)]
fn first_unit(text: &[u32], mut start: usize) -> Option<Unit> {
    let kind = loop {
        match kind_of(*text.get(start)?) {
            Some(kind) => break kind,
            None => start += 1,
        }
    };
    let goes_on = |&&code: &&u32| {
        kind_of(code) == Some(kind)
            || kind == Kind::Letters && Traits::of(code).has(Traits::COMBINES)
    };
    let mut end = start + 1;
    if matches!(kind, Kind::Letters | Kind::Digits) {
        end += text[end..].iter().take_while(goes_on).count();
    }
    Some(Unit { span: start..end, kind })
}

/// Call `visit` with each unit of a text in order, and with the next if the two make a pair.
#[inline(always)]
pub fn each_unit(text: &[u32], mut visit: impl FnMut(Unit, Option<&Unit>)) {
    let mut next = first_unit(text, 0);
    while let Some(unit) = next {
        next = first_unit(text, unit.span.end);
        let partner = next.as_ref().filter(|next| unit.pairs_with(next));
        visit(unit, partner);
    }
}
