//! The parts of a token that is not all Han characters, for search indexes.
//!
//! A token is divided in four steps, and the parts from each step count:
//!
//! | Divided | Token | Parts |
//! | --- | --- | --- |
//! | Between Han characters and the rest | `KD-R450型` | `KD-R450`, `型` |
//! | At punctuation, except inside a number | `KD-R450` | `KD`, `R450` |
//! | Between letters and digits | `R450` | `R`, `450` |
//! | Before the capital of a further word | `SpringBoot` | `Spring`, `Boot` |

use std::ops::Range;

use crate::rules::{Gap, Marks};
use crate::text::class::narrow;
use crate::text::{Traits, character};

/// Call `visit` with each part of `token`, in no order. None is the whole token. Returns whether the
/// token has a Han character.
#[inline(always)]
pub fn each_part(
    text: &[u32],
    marks: &Marks,
    token: Range<usize>,
    visit: impl FnMut(Range<usize>),
) -> bool {
    let (divider, kind) =
        (Divider { text, marks, token: token.clone() }, marks.traits()[token.start].kind());
    match divider.next_gap(token.start) {
        gap if gap == token.end => kind == Traits::HAN,
        gap => divider.divide(gap, visit),
    }
}

struct Divider<'a> {
    text: &'a [u32],
    marks: &'a Marks,
    token: Range<usize>,
}

impl Divider<'_> {
    const STEPS: usize = 4;

    /// The first gap after character `at` at which some step may divide the token; or its end.
    #[inline(always)]
    fn next_gap(&self, at: usize) -> usize {
        let kind = self.marks.traits()[at].kind();
        let end = self.marks.first_other(kind, at..self.token.end);
        match kind {
            Traits::HAN | Traits::DIGIT => end,
            Traits::ASCII_LETTER => {
                let capital = self.text[at + 1..end].iter().position(|&code| code < u32::from('a'));
                capital.map_or(end, |offset| at + 1 + offset)
            }
            _ => at + 1,
        }
    }

    fn divide(&self, mut at: usize, mut visit: impl FnMut(Range<usize>)) -> bool {
        // Where the current part of each step began.
        let (mut starts, mut has_han) = ([self.token.start; Self::STEPS], false);
        loop {
            has_han |= self.marks.traits()[at - 1].kind() == Traits::HAN;
            let first = if at == self.token.end { 0 } else { self.step_that_divides(at) };
            let mut latest = usize::MAX;
            for start in &mut starts[first..] {
                let part = std::mem::replace(start, at)..at;
                let is_new = std::mem::replace(&mut latest, part.start) != part.start;
                if is_new && part != self.token && self.is_worth_indexing(&part) {
                    visit(part);
                }
            }
            if at == self.token.end {
                return has_han;
            }
            at = self.next_gap(at);
        }
    }

    /// The first step that divides the token before character `at`; `STEPS` if none does.
    fn step_that_divides(&self, at: usize) -> usize {
        let (before, own) = (self.marks.traits()[at - 1], self.marks.traits()[at]);
        // An accent is no letter, but it belongs to one.
        let accented = self.marks.gaps[at - 1] == Gap::Glue && own.is_letter();
        if self.marks.gaps[at] == Gap::Glue || accented {
            Self::STEPS
        } else if (before.kind() == Traits::HAN) != (own.kind() == Traits::HAN) {
            0
        } else if self.is_separator(at - 1) || self.is_separator(at) {
            1
        } else if before.is_letter() != own.is_letter() {
            2
        } else if own.is_letter() && self.starts_a_further_word(at) {
            3
        } else {
            Self::STEPS
        }
    }

    fn is_separator(&self, at: usize) -> bool {
        let traits = self.marks.traits();
        let in_a_number = || {
            matches!(character(narrow(self.text[at])), '.' | ',')
                && (self.token.start + 1..self.token.end - 1).contains(&at)
                && traits[at - 1].is_digit()
                && traits[at + 1].is_digit()
        };
        matches!(traits[at].kind(), Traits::SYMBOL | Traits::SPACE)
            && self.marks.gaps[at] != Gap::Glue
            && !in_a_number()
    }

    /// A capital after two small letters does. After one, as in iPhone, it does not.
    fn starts_a_further_word(&self, at: usize) -> bool {
        let small = |&code: &u32| character(code).is_lowercase();
        character(self.text[at]).is_uppercase()
            && at >= self.token.start + 2
            && self.text[at - 2..at].iter().all(small)
    }

    /// What starts with a sign, such as the `·` of a name, is left to the later steps.
    fn is_worth_indexing(&self, part: &Range<usize>) -> bool {
        !matches!(self.marks.traits()[part.start].kind(), Traits::SYMBOL | Traits::SPACE)
    }
}
