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
//!
//! A word with a hyphen is a part too where a number follows it, as `Wi-Fi` is of `Wi-Fi6`.

use std::ops::Range;

use crate::rules::{Gap, Marks};
use crate::text::class::narrow;
use crate::text::{Traits, character};

/// Call `visit` with each part of `token`, in no order. None is the whole token. Returns whether the
/// token has a Han character.
#[inline]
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
    #[inline]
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
        let traits = self.marks.traits();
        loop {
            has_han |= traits[at - 1].kind() == Traits::HAN;
            let first = if at == self.token.end { 0 } else { self.step_that_divides(at) };
            if first == 2 && starts[0] < starts[1] && self.is_a_word(starts[0]..at) {
                visit(starts[0]..at);
            }
            // The steps from `first` on end their parts here. A later one's starts no earlier.
            let mut done = if at == self.token.end { self.token.start } else { usize::MAX };
            for (step, start) in starts.iter_mut().enumerate() {
                if step >= first {
                    // What starts with a sign, such as the `·` of a name, is left to the later steps.
                    if *start != done && !is_sign(traits[*start]) {
                        visit(*start..at);
                    }
                    done = std::mem::replace(start, at);
                }
            }
            if at == self.token.end {
                return has_han;
            }
            at = self.next_gap(at);
        }
    }

    /// The first step that divides the token before character `at`; `STEPS` if none does.
    #[inline]
    fn step_that_divides(&self, at: usize) -> usize {
        let (before, own) = (self.marks.traits()[at - 1], self.marks.traits()[at]);
        let [is_accent, is_glued] = [at - 1, at].map(|at| self.marks.gaps[at] == Gap::Glue);
        let separates = |traits: Traits, at: usize| is_sign(traits) && !self.is_in_a_number(at);
        // An accent is no letter, but it belongs to one.
        if is_glued || is_accent && own.is_letter() {
            Self::STEPS
        } else if (before.kind() == Traits::HAN) != (own.kind() == Traits::HAN) {
            0
        } else if !is_accent && separates(before, at - 1) || separates(own, at) {
            1
        } else if before.is_letter() != own.is_letter() {
            2
        } else if own.is_letter() && self.starts_a_further_word(at) {
            3
        } else {
            Self::STEPS
        }
    }

    /// Whether it is letters and hyphens. One letter after the last, as in KD-R450, is the number's.
    fn is_a_word(&self, part: Range<usize>) -> bool {
        let is_letter = |at: usize| self.marks.traits()[at].is_letter();
        [part.start, part.end - 2].into_iter().all(is_letter)
            && part.rev().all(|at| is_letter(at) || narrow(self.text[at]) == u32::from('-'))
    }

    /// Whether the sign at `at` is a point or a comma between digits.
    #[inline]
    fn is_in_a_number(&self, at: usize) -> bool {
        let traits = self.marks.traits();
        ['.', ','].map(u32::from).contains(&narrow(self.text[at]))
            && (self.token.start + 1..self.token.end - 1).contains(&at)
            && traits[at - 1].is_digit()
            && traits[at + 1].is_digit()
    }

    /// A capital after two small letters does. After one, as in iPhone, it does not.
    fn starts_a_further_word(&self, at: usize) -> bool {
        let small = |&code: &u32| character(code).is_lowercase();
        character(self.text[at]).is_uppercase()
            && at >= self.token.start + 2
            && self.text[at - 2..at].iter().all(small)
    }
}

#[inline]
fn is_sign(traits: Traits) -> bool {
    matches!(traits.kind(), Traits::SYMBOL | Traits::SPACE)
}
