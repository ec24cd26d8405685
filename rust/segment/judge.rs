//! Weighing user words against the rules and the model's first cut. docs/user-words.md has the
//! outcome as a table.

use std::ops::Range;

use super::draft::{Draft, Piece};
use super::trie::Found;
use super::user_words::{Rule, UserSearch, UserWords};
use crate::lexicon::LONGEST;
use crate::predict::Predictor;
use crate::rules::Gap;
use crate::text::class::is_han;

/// The margin, in nats, past which the model is sure of a cut.
const SURE: f32 = 4.5;

/// An entry overrides the model if the words that it cuts through are joined by less than this
/// margin, in nats. The longer and the more unusual a string, the less likely it is there by chance.
fn margin_to_override(len: usize, known_to_the_model: bool) -> f32 {
    match (len, known_to_the_model) {
        (1, _) => f32::NEG_INFINITY,
        (2, true) => 1.0,
        (2, false) => 4.0,
        (3, true) => 2.0,
        (3, false) => 12.0,
        (_, true) => 8.0,
        (_, false) => f32::INFINITY,
    }
}

/// Which entries have won, and scratch space for deciding it.
#[derive(Default)]
pub struct Verdict {
    /// In no order.
    pub winners: Vec<Found>,
    /// The gaps that the winners settle, if the first cut does not agree with all of them.
    pub constraints: Vec<(usize, Gap)>,
    /// The winners that may differ from the first cut.
    changing: Vec<Found>,
    /// Per gap, whether the model cut there, and if so where the next token ends.
    cuts: Vec<bool>,
    token_ends: Vec<u32>,
    /// Per character, whether a winner has it.
    taken: Vec<bool>,
    /// The plain entries of one length: those whose ends the model agrees with, then the rest.
    waiting: Vec<Found>,
}

pub struct Judge<'a> {
    pub predictor: &'a Predictor,
    pub words: &'a UserWords,
    pub search: &'a UserSearch,
    pub piece: Piece<'a>,
    pub draft: &'a Draft,
}

impl Judge<'_> {
    pub fn decide(&self, verdict: &mut Verdict) {
        verdict.winners.clear();
        verdict.constraints.clear();
        if self.search.found.is_empty() {
            return;
        }
        self.choose_winners(verdict);
        // A change at one gap may move a path of tags elsewhere, unless each gap is decided by itself.
        let Verdict { winners, changing, constraints, .. } = verdict;
        let held =
            if changing.is_empty() || self.predictor.scores_gaps() { changing } else { winners };
        held.iter().for_each(|winner| self.constrain(winner, constraints));
    }

    /// Longer entries go first; among equals, by priority and then from the left.
    fn choose_winners(&self, verdict: &mut Verdict) {
        let Verdict { winners, changing, cuts, token_ends, taken, waiting, .. } = verdict;
        let len = self.piece.text.len();
        for flags in [&mut *cuts, &mut *taken] {
            flags.clear();
            flags.resize(len + 1, false);
        }
        token_ends.resize(token_ends.len().max(len), 0);
        changing.clear();
        let (cuts, taken, token_ends) = (&mut cuts[..], &mut taken[..], &mut token_ends[..]);
        cuts[0] = true;
        for token in self.draft.tokens.iter() {
            (cuts[token.end], token_ends[token.start]) = (true, token.end as u32);
        }
        let is_aligned = |entry: &Found| cuts[entry.start as usize] & cuts[entry.end as usize];
        let is_forced = |entry: &Found| *self.rule(entry) != Rule::Prefer;
        let mut weigh = |entry: &Found, agrees: bool| {
            // What is taken is at least as long, so it cannot lie strictly inside.
            let span = entry.span();
            if !(taken[span.start] | taken[span.end - 1]) && (agrees || self.admits(entry, cuts)) {
                // Most entries have two characters, for which a loop would be slow to start.
                (taken[span.start], taken[span.end - 1]) = (true, true);
                (span.start + 1..span.end - 1).for_each(|at| taken[at] = true);
                winners.push(*entry);
                if !agrees {
                    changing.push(*entry);
                }
            }
        };
        for equals in self.search.found.chunk_by(|a, b| a.end - a.start == b.end - b.start).rev() {
            if self.words.has_rules() {
                equals
                    .iter()
                    .filter(|entry| is_forced(entry))
                    .for_each(|entry| weigh(entry, false));
            }
            // No branch could guess which are aligned, so each is written at both ends of a list.
            waiting.clear();
            waiting.resize(equals.len(), equals[0]);
            let (mut aligned, mut others) = (0, equals.len());
            for entry in equals.iter().filter(|entry| !is_forced(entry)) {
                (waiting[aligned], waiting[others - 1]) = (*entry, *entry);
                aligned += usize::from(is_aligned(entry));
                others -= usize::from(!is_aligned(entry));
            }
            for entry in &waiting[..aligned] {
                weigh(entry, token_ends[entry.start as usize] == entry.end);
            }
            waiting[others..].iter().rev().for_each(|entry| weigh(entry, false));
        }
    }

    fn constrain(&self, winner: &Found, constraints: &mut Vec<(usize, Gap)>) {
        let (span, gaps) = (winner.span(), &self.draft.marks.gaps);
        let inside = span.start + 1..span.end;
        let mut settle = |at: usize, cut: bool| {
            if gaps[at] != Gap::Glue {
                constraints.push((at, if cut { Gap::Cut } else { Gap::Join }));
            }
        };
        match self.rule(winner) {
            Rule::Prefer | Rule::Always => {
                (span.start..=span.end).for_each(|at| settle(at, !inside.contains(&at)));
            }
            Rule::Split(offsets) => {
                inside.for_each(|at| settle(at, offsets.contains(&((at - span.start) as u32))));
            }
            Rule::Never => {
                let open = inside.filter(|&at| gaps[at] < Gap::Join);
                let weakest =
                    open.min_by(|&a, &b| self.join_margin(a).total_cmp(&self.join_margin(b)));
                weakest.into_iter().for_each(|at| settle(at, true));
            }
        }
    }

    #[inline]
    fn rule(&self, entry: &Found) -> &Rule {
        self.words.rule(entry, self.piece.text)
    }

    #[inline]
    fn join_margin(&self, at: usize) -> f32 {
        self.predictor.join_margin(at, self.draft.marks.gaps[at], &self.draft.lattice)
    }

    #[inline]
    fn admits(&self, entry: &Found, cuts: &[bool]) -> bool {
        let (span, gaps) = (entry.span(), &self.draft.marks.gaps);
        let aligned = cuts[span.start] & cuts[span.end];
        let may_end_here = || {
            gaps[span.start] < Gap::Join
                && (gaps[span.end] < Gap::Join || self.precedes_a_number(&span))
        };
        match self.rule(entry) {
            Rule::Always => gaps[span.start].max(gaps[span.end]) < Gap::Glue,
            Rule::Split(_) => may_end_here(),
            Rule::Never => aligned && !cuts[span.start + 1..span.end].contains(&true),
            Rule::Prefer => {
                may_end_here()
                    && (aligned || self.outweighs_the_model(&span, cuts))
                    && !self.swallows_an_entry(&span, cuts)
            }
        }
    }

    /// Whether the entry ends in a letter, and the rest of the Latin word is a number: `mmol/L5.6`.
    fn precedes_a_number(&self, span: &Range<usize>) -> bool {
        let (traits, gaps) = (self.draft.marks.traits(), &self.draft.marks.gaps);
        let mut rest = (span.end..traits.len()).take_while(|&at| gaps[at] >= Gap::Join);
        span.len() > 1
            && self.piece.matched.get(span.end) != Some(&Gap::Join)
            && traits[span.end - 1].is_letter()
            && traits[span.end].is_digit()
            && rest.all(|at| gaps[at] == Gap::Join && !traits[at].is_letter())
    }

    /// Whether a short entry would swallow a character that is an entry itself, and that the model
    /// is sure stands alone. Word lists taken from corpora have both 做了 and 了.
    #[inline]
    fn swallows_an_entry(&self, span: &Range<usize>, cuts: &[bool]) -> bool {
        let sure = |at: usize| at == span.start || at == span.end || self.join_margin(at) < -SURE;
        let alone = |at: usize| {
            cuts[at] & cuts[at + 1]
                && sure(at)
                && sure(at + 1)
                && self
                    .words
                    .han_single(self.search, at)
                    .is_some_and(|entry| *self.rule(&entry) == Rule::Prefer)
        };
        self.words.has_han_singles && (2..=3).contains(&span.len()) && span.clone().any(alone)
    }

    /// For an entry with an end inside one of the model's words.
    fn outweighs_the_model(&self, span: &Range<usize>, cuts: &[bool]) -> bool {
        if span.len() == 1 && is_han(self.piece.text[span.start]) {
            return false;
        }
        let knows = |span: Range<usize>| self.predictor.knows(&self.draft.ids[span]);
        let known = knows(span.clone());
        // A new word beats any guess of the model's, but a known one only a weak guess.
        let resists = |&at: &usize| {
            !cuts[at]
                && self.draft.marks.gaps[at] == Gap::Free
                && (known || token_around(at, cuts).is_some_and(knows))
        };
        let margins =
            [span.start, span.end].into_iter().filter(resists).map(|at| self.join_margin(at));
        margins
            .reduce(|a, b| a + b)
            .is_none_or(|margin| margin < margin_to_override(span.len(), known))
    }
}

/// The model's token across the gap before `at`, unless it is too long to be a known word.
fn token_around(at: usize, cuts: &[bool]) -> Option<Range<usize>> {
    let start = (0..at).rev().take(LONGEST).find(|&gap| cuts[gap])?;
    Some(start..(at..cuts.len()).take(LONGEST).find(|&gap| cuts[gap])?)
}
