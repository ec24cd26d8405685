//! Users' own words, as constraints on the lattice.
//!
//! The model cuts first. A user word is then forced wherever it occurs, unless that would cut
//! through a word that the model is sure of.

use std::ops::Range;

use super::predictor::{Predictor, Scratch};
use super::trie::{Found, Trie};
use crate::error::{Result, ensure};
use crate::text::class::{is_han, is_space};
use crate::text::rules::Gap;

pub const MAX_USER_WORD: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Prefer,
    Always,
    /// Cut at these offsets and nowhere else inside.
    Split(Vec<u32>),
    /// Never exactly one token.
    Never,
}

#[derive(Clone, Debug)]
pub struct UserWord {
    pub text: Vec<u32>,
    pub tag: Option<u16>,
    pub rule: Rule,
}

pub struct UserWords {
    trie: Trie,
    /// Per word, its tag and its index in `rules`.
    entries: Vec<(Option<u16>, u32)>,
    rules: Vec<Rule>,
    longest: usize,
    /// The entries that are one Han character.
    singles: foldhash::HashSet<u32>,
}

/// The margin, in nats, past which the model is sure of a cut.
const SURE: f32 = 4.5;

/// A piece of text that the model has cut.
pub struct Piece<'a> {
    pub text: &'a [u32],
    pub ids: &'a [u16],
    pub gaps: &'a [Gap],
    /// Where the words end, counted from `offset` characters before the piece.
    pub ends: &'a [u32],
    pub offset: u32,
}

#[derive(Default)]
pub struct UserScratch {
    walks: Vec<(u32, u32)>,
    found: Vec<Found>,
    /// Per gap, whether the model cut there.
    cuts: Vec<bool>,
    /// Per character, whether a user word has it.
    taken: Vec<bool>,
    turns: [Vec<Found>; 3],
    /// The user words that won, in no order.
    pub accepted: Vec<Found>,
}

/// How sure, in nats, the model must be of the words that a user word cuts through, to keep them.
/// The longer and the more unusual a string, the less likely it is there by chance.
fn allowance(len: usize, known: bool) -> f32 {
    match (len, known) {
        (1, _) => f32::NEG_INFINITY,
        (2, true) => 1.0,
        (2, false) => 4.0,
        (3, true) => 2.0,
        (3, false) => 12.0,
        (_, true) => 8.0,
        (_, false) => f32::INFINITY,
    }
}

impl UserWords {
    pub fn new(words: &[UserWord]) -> Result<Self> {
        let mut rules = vec![Rule::Prefer];
        let mut entries = Vec::with_capacity(words.len());
        for word in words {
            ensure!(!word.text.iter().all(|&code| is_space(code)), Input, "a user word is empty");
            ensure!(
                word.text.len() <= MAX_USER_WORD,
                Input,
                "a user word is longer than {MAX_USER_WORD} characters"
            );
            if word.rule != Rule::Prefer {
                rules.push(word.rule.clone());
            }
            entries.push((
                word.tag,
                if word.rule == Rule::Prefer { 0 } else { rules.len() as u32 - 1 },
            ));
        }
        let longest = words.iter().map(|word| word.text.len()).max().unwrap_or(0);
        // A Han character by itself would change nothing, and would match all over any text.
        let idle = |word: &UserWord| matches!((&word.text[..], word.tag, &word.rule), (&[code], None, Rule::Prefer) if is_han(code));
        // A word that is repeated without a tag keeps the one that it had.
        let trie = Trie::new(
            words.iter().map(|word| if idle(word) { &[] } else { &word.text[..] }),
            |earlier, later| {
                entries[later as usize].0 =
                    entries[later as usize].0.or(entries[earlier as usize].0);
            },
        );
        let singles = words.iter().filter(|word| {
            word.text.len() == 1 && is_han(word.text[0]) && word.rule == Rule::Prefer
        });
        Ok(Self {
            trie,
            entries,
            rules,
            longest,
            singles: singles.map(|word| word.text[0]).collect(),
        })
    }

    pub fn tag(&self, found: &Found) -> Option<u16> {
        self.entries[self.trie.word(found)].0
    }

    pub fn rule(&self, found: &Found) -> &Rule {
        if self.rules.len() == 1 {
            &Rule::Prefer
        } else {
            &self.rules[self.entries[self.trie.word(found)].1 as usize]
        }
    }

    /// Every occurrence of an entry in `text`, shortest first.
    pub fn find_all<'a>(&self, text: &[u32], scratch: &'a mut UserScratch) -> &'a [Found] {
        self.start(text, scratch);
        self.trie.finish(text, &mut scratch.walks, &mut scratch.found);
        &scratch.found
    }

    /// Begin the search that [`Self::apply`] finishes.
    pub fn start(&self, text: &[u32], scratch: &mut UserScratch) {
        scratch.found.clear();
        self.trie.start(text, &mut scratch.walks);
    }

    /// Whether an entry lies across the gap before `at`.
    pub fn crosses(&self, text: &[u32], at: usize, scratch: &mut UserScratch) -> bool {
        let start = at.saturating_sub(self.longest);
        let around = &text[start..text.len().min(at + self.longest)];
        let at = (at - start) as u32;
        self.find_all(around, scratch).iter().any(|found| found.start < at && at < found.end)
    }

    /// Choose among the entries in `piece` and constrain the lattice to them. Returns whether it
    /// must be decoded again.
    pub fn apply(
        &self,
        predictor: &Predictor,
        piece: &Piece,
        lattice: &mut Scratch,
        scratch: &mut UserScratch,
    ) -> bool {
        self.trie.finish(piece.text, &mut scratch.walks, &mut scratch.found);
        if scratch.found.is_empty() {
            return false;
        }
        let UserScratch { found, cuts, taken, turns, accepted, .. } = scratch;
        for (flags, len) in [(&mut *cuts, piece.text.len() + 1), (&mut *taken, piece.text.len())] {
            flags.clear();
            flags.resize(len, false);
        }
        cuts[0] = true;
        piece.ends.iter().for_each(|&end| cuts[(end - piece.offset) as usize] = true);
        let judge = Judge { predictor, piece, cuts, singles: &self.singles };

        // Longer entries go first. Among equals, forced ones do, then those that the model agrees
        // with, then the leftmost.
        let mut changed = false;
        for equals in found.chunk_by(|a, b| a.end - a.start == b.end - b.start).rev() {
            // Sorting them into turns first keeps the commonest case, agreement, cheap.
            turns.iter_mut().for_each(Vec::clear);
            for entry in equals {
                let aligned = cuts[entry.start as usize] & cuts[entry.end as usize];
                let turn =
                    if *self.rule(entry) == Rule::Prefer { 2 - usize::from(aligned) } else { 0 };
                turns[turn].push(*entry);
            }
            for (turn, entries) in turns.iter().enumerate() {
                for entry in entries {
                    let (span, rule) = (entry.start as usize..entry.end as usize, self.rule(entry));
                    // What is taken is at least as long, so it cannot lie strictly inside.
                    if taken[span.start] | taken[span.end - 1]
                        || !judge.admits(&span, rule, lattice)
                    {
                        continue;
                    }
                    span.clone().for_each(|at| taken[at] = true);
                    accepted.push(*entry);
                    changed |= turn != 1 || (span.start + 1..span.end).any(|at| cuts[at]);
                }
            }
        }
        for entry in accepted.iter().filter(|_| changed) {
            let (span, rule) = (entry.start as usize..entry.end as usize, self.rule(entry));
            let weakest =
                (*rule == Rule::Never).then(|| judge.weakest_gap(&span, lattice)).flatten();
            for at in span.start.max(1)..piece.text.len().min(span.end + 1) {
                let edge = at == span.start || at == span.end;
                let cut = match rule {
                    Rule::Prefer | Rule::Always => edge,
                    Rule::Split(_) if edge => continue,
                    Rule::Split(offsets) => offsets.contains(&((at - span.start) as u32)),
                    Rule::Never if weakest == Some(at) => true,
                    Rule::Never => continue,
                };
                if piece.gaps[at] != Gap::Glue {
                    predictor.constrain(at, if cut { Gap::Cut } else { Gap::Join }, lattice);
                }
            }
        }
        changed
    }
}

/// Weighs an entry against the rules and the model's first cut.
struct Judge<'a> {
    predictor: &'a Predictor,
    piece: &'a Piece<'a>,
    cuts: &'a [bool],
    singles: &'a foldhash::HashSet<u32>,
}

impl Judge<'_> {
    fn admits(&self, span: &Range<usize>, rule: &Rule, lattice: &Scratch) -> bool {
        let bound = self.piece.gaps[span.start].max(self.piece.gaps[span.end]);
        let aligned = self.cuts[span.start] && self.cuts[span.end];
        match rule {
            Rule::Always => bound < Gap::Glue,
            Rule::Split(_) => bound < Gap::Join,
            Rule::Never => aligned && !self.cuts[span.start + 1..span.end].contains(&true),
            Rule::Prefer => {
                bound < Gap::Join
                    && (aligned || self.outweighs_the_model(span, lattice))
                    && !self.swallows_an_entry(span, lattice)
            }
        }
    }

    /// Whether a short entry would swallow a character that is an entry itself, and that the model
    /// is sure stands alone. Word lists taken from corpora have both 做了 and 了.
    fn swallows_an_entry(&self, span: &Range<usize>, lattice: &Scratch) -> bool {
        let sure = |at: usize| {
            at == span.start || at == span.end || self.predictor.reluctance(at, lattice) < -SURE
        };
        let alone = |at: usize| {
            self.cuts[at]
                && self.cuts[at + 1]
                && self.singles.contains(&self.piece.text[at])
                && sure(at)
                && sure(at + 1)
        };
        !self.singles.is_empty() && (2..=3).contains(&span.len()) && span.clone().any(alone)
    }

    fn outweighs_the_model(&self, span: &Range<usize>, lattice: &Scratch) -> bool {
        if span.len() == 1 && is_han(self.piece.text[span.start]) {
            return false;
        }
        let inside = [span.start, span.end]
            .map(|at| (!self.cuts[at] && self.piece.gaps[at] == Gap::Free).then_some(at));
        let known = self.predictor.knows(&self.piece.ids[span.clone()]);
        // A new word beats any guess, but a known one only a weak guess.
        let resists = |&at: &usize| {
            known
                || self
                    .token_around(at)
                    .is_some_and(|token| self.predictor.knows(&self.piece.ids[token]))
        };
        let costs = inside
            .into_iter()
            .flatten()
            .filter(resists)
            .map(|at| self.predictor.reluctance(at, lattice));
        costs.reduce(|a, b| a + b).is_none_or(|cost| cost < allowance(span.len(), known))
    }

    /// The model's token across the gap before `at`, unless it is too long to be a known word.
    fn token_around(&self, at: usize) -> Option<Range<usize>> {
        let longest = crate::text::lexicon::LONGEST;
        Some(
            (0..at).rev().take(longest).find(|&i| self.cuts[i])?
                ..(at..self.cuts.len()).take(longest).find(|&i| self.cuts[i])?,
        )
    }

    fn weakest_gap(&self, span: &Range<usize>, lattice: &Scratch) -> Option<usize> {
        let reluctance = |&at: &usize| self.predictor.reluctance(at, lattice);
        let open = (span.start + 1..span.end).filter(|&at| self.piece.gaps[at] < Gap::Join);
        open.min_by(|a, b| reluctance(a).total_cmp(&reluctance(b)))
    }
}
