//! Weighing user words against the rules and the model's first cut. docs/user-words.md has the
//! outcome as a table.

use std::cmp::Reverse;
use std::ops::Range;

use super::draft::{Draft, Piece};
use super::tagging::Tags;
use super::trie::UserMatch;
use super::user_words::{Rule, UserSearch, UserWords};
use crate::lexicon::{LONGEST, Standing};
use crate::predict::Predictor;
use crate::rules::Gap;
use crate::text::class::is_han;

/// The margin, in nats, past which the model is sure of a gap: odds of 9 to 1.
const SURE: f32 = 2.2;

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

/// Why an entry may not have its way, whatever other entries do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objection {
    /// An end of it is at this gap, which a rule or a pattern has joined.
    Joined(usize),
    /// It is one Han character of a longer word.
    OneCharacter,
    /// The model is too sure of this gap.
    Outweighed(usize),
    /// It would swallow this character, which is an entry itself.
    Swallows(usize),
    /// It is never to be a token, and is none anyway.
    Needless,
}

/// What a winner makes of the gap before character `at`.
pub struct Constraint {
    pub at: usize,
    pub gap: Gap,
}

/// Which entries have won, and scratch space for deciding it.
#[derive(Default)]
pub struct Verdict {
    /// In no order.
    pub winners: Vec<UserMatch>,
    /// The gaps that the winners settle, if the first cut does not agree with all of them.
    pub constraints: Vec<Constraint>,
    /// The winners that may differ from the first cut.
    changing: Vec<UserMatch>,
    /// Per gap, whether the model cut there.
    pub cuts: Vec<bool>,
    /// Per character, whether a winner has it.
    taken: Vec<bool>,
    /// The entries, in the order in which they are weighed.
    waiting: Vec<UserMatch>,
}

pub struct Judge<'a> {
    pub predictor: &'a Predictor,
    pub tags: &'a Tags,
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
        self.read_first_cut(&mut verdict.cuts);
        self.line_up(verdict);
        self.choose_winners(verdict);
        // A change at one gap may move a path of tags elsewhere, unless each gap is decided by itself.
        let Verdict { winners, changing, constraints, .. } = verdict;
        let held =
            if changing.is_empty() || self.predictor.scores_gaps() { changing } else { winners };
        held.iter().for_each(|winner| self.constrain(winner, constraints));
    }

    fn read_first_cut(&self, cuts: &mut Vec<bool>) {
        cuts.clear();
        cuts.resize(self.piece.text.len() + 1, false);
        cuts[0] = true;
        self.draft.tokens.ends.iter().for_each(|&end| cuts[end as usize] = true);
    }

    /// The user's own entries go first, and of those the longer. Among equals it goes by rule or
    /// count, then by whether the model agrees with their ends, and then from the left.
    fn line_up(&self, Verdict { cuts, waiting, .. }: &mut Verdict) {
        let is_aligned = |entry: &UserMatch| cuts[entry.start as usize] & cuts[entry.end as usize];
        waiting.clear();
        for equals in self.search.found.chunk_by(|a, b| a.end - a.start == b.end - b.start).rev() {
            // No branch could guess which are aligned, so each is written at both ends of a list.
            // That is worth 6% of `cut` on news, with jieba's dictionary.
            let mut aligned = waiting.len();
            waiting.resize(aligned + equals.len(), equals[0]);
            let mut others = waiting.len();
            for entry in equals {
                (waiting[aligned], waiting[others - 1]) = (*entry, *entry);
                aligned += usize::from(is_aligned(entry));
                others -= usize::from(!is_aligned(entry));
            }
            waiting[others..].reverse();
        }
        if !self.words.are_alike() {
            waiting.sort_by_key(|entry| {
                let (rule, len) = (self.rule(entry), entry.end - entry.start);
                let weight = match *rule {
                    Rule::Prefer | Rule::General => 0,
                    Rule::Counted(count) => count.into(),
                    _ => u64::MAX - u64::from(entry.start),
                };
                Reverse((*rule != Rule::General, len, weight))
            });
        }
    }

    fn choose_winners(&self, verdict: &mut Verdict) {
        let Verdict { winners, changing, cuts, taken, waiting, .. } = verdict;
        taken.clear();
        taken.resize(cuts.len(), false);
        changing.clear();
        for entry in waiting.iter() {
            let span = entry.span();
            if taken[span.clone()].contains(&true) {
                continue;
            }
            let rule = self.rule(entry);
            let agrees = rule.is_plain() && is_a_token(&span, cuts);
            if agrees || self.objection(entry, rule, cuts).is_none() {
                taken[span].fill(true);
                winners.push(*entry);
                changing.extend((!agrees).then_some(*entry));
            }
        }
    }

    fn constrain(&self, winner: &UserMatch, constraints: &mut Vec<Constraint>) {
        let (span, gaps) = (winner.span(), &self.draft.marks.gaps);
        let inside = span.start + 1..span.end;
        let mut settle = |at: usize, cut: bool| {
            if gaps[at] != Gap::Glue {
                constraints.push(Constraint { at, gap: if cut { Gap::Cut } else { Gap::Join } });
            }
        };
        match self.rule(winner) {
            Rule::Split(offsets) => {
                inside.for_each(|at| settle(at, offsets.contains(&((at - span.start) as u32))));
            }
            Rule::Never => {
                let open = inside.filter(|&at| gaps[at] < Gap::Join);
                let weakest =
                    open.min_by(|&a, &b| self.join_margin(a).total_cmp(&self.join_margin(b)));
                weakest.into_iter().for_each(|at| settle(at, true));
            }
            _ => (span.start..=span.end).for_each(|at| settle(at, !inside.contains(&at))),
        }
    }

    #[inline]
    pub fn rule(&self, entry: &UserMatch) -> &Rule {
        self.words.rule(entry, self.piece.text)
    }

    #[inline]
    fn join_margin(&self, at: usize) -> f32 {
        self.predictor.join_margin(at, self.draft.marks.gaps[at], &self.draft.lattice)
    }

    /// What would keep the entry from winning, if it had this rule. `cuts` is the first cut.
    #[inline]
    pub fn objection(&self, entry: &UserMatch, rule: &Rule, cuts: &[bool]) -> Option<Objection> {
        let (span, gaps) = (entry.span(), &self.draft.marks.gaps);
        let aligned = cuts[span.start] & cuts[span.end];
        if *rule == Rule::Never {
            return (!is_a_token(&span, cuts)).then_some(Objection::Needless);
        }
        let is_joined = |&at: &usize| match gaps[at] {
            Gap::Join => {
                *rule != Rule::Always && (at == span.start || !self.precedes_a_number(&span))
            }
            gap => gap == Gap::Glue,
        };
        if let Some(at) = [span.start, span.end].into_iter().find(is_joined) {
            return Some(Objection::Joined(at));
        }
        if !rule.is_plain() {
            return None;
        }
        // People append their own words to a general dictionary. The model knows no better of those.
        if *rule == Rule::General
            && let Some(at) = self.sure_gap_against(&span)
            && (span.len() == 1 || self.predictor.knows(&self.draft.ids[span.clone()]))
        {
            return Some(Objection::Outweighed(at));
        }
        let outweighed = if aligned { None } else { self.outweighed(entry, rule, cuts) };
        outweighed.or_else(|| self.swallowed(&span, rule, cuts).map(Objection::Swallows))
    }

    /// Whether no name or term of coarse mode may hold the entry, if it had this rule and has won.
    /// One that is short or that the model knows is no news inside a name: 中国 in 中国科学院.
    pub fn stands_alone(&self, entry: &UserMatch, rule: &Rule) -> bool {
        let span = entry.span();
        match rule {
            Rule::Prefer | Rule::Counted(_) if span.len() > 1 => {
                rule.beats(Standing::Attested)
                    || self.is_a_person(entry)
                    || span.len() > 2 && !self.predictor.knows(&self.draft.ids[span])
            }
            _ => *rule == Rule::Always,
        }
    }

    fn is_a_person(&self, entry: &UserMatch) -> bool {
        self.words.tag(entry, self.piece.text).is_some_and(|tag| self.tags.is_of_a_person(tag))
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

    /// The character that a short entry would swallow, though it is an entry itself and the model is
    /// sure that it stands alone. Word lists taken from corpora have both 做了 and 了.
    #[inline]
    fn swallowed(&self, span: &Range<usize>, rule: &Rule, cuts: &[bool]) -> Option<usize> {
        let sure = |at: usize| at == span.start || at == span.end || self.join_margin(at) < -SURE;
        let alone = |&at: &usize| {
            cuts[at] & cuts[at + 1]
                && sure(at)
                && sure(at + 1)
                && self
                    .words
                    .han_single(self.search, at)
                    .is_some_and(|entry| self.rule(&entry).is_plain())
        };
        let is_weak = (2..=3).contains(&span.len()) && !rule.beats(Standing::Listed);
        (self.words.has_han_singles && is_weak).then(|| span.clone().find(alone))?
    }

    /// A gap at which the network is sure that `span` is no word. General dictionaries are full of
    /// free phrases, such as 小学老师, so they only settle its doubts.
    fn sure_gap_against(&self, span: &Range<usize>) -> Option<usize> {
        let mut free = (span.start..=span.end).filter(|&at| self.draft.marks.gaps[at] == Gap::Free);
        let is_an_end = |at: usize| at == span.start || at == span.end;
        free.find(|&at| match is_an_end(at) {
            true => self.join_margin(at) > SURE,
            false => self.join_margin(at) < -SURE,
        })
    }

    /// For an entry with an end inside one of the model's words.
    fn outweighed(&self, entry: &UserMatch, rule: &Rule, cuts: &[bool]) -> Option<Objection> {
        let span = entry.span();
        if span.len() == 1 && is_han(self.piece.text[span.start]) {
            return Some(Objection::OneCharacter);
        }
        let standing = |span: Range<usize>| self.predictor.index().standing(&self.draft.ids[span]);
        // A count or a person's tag tells more than the model had when it weighed the word.
        let known = standing(span.clone()) > Standing::NoWord
            && !rule.beats(Standing::NoWord)
            && (*rule == Rule::General || !self.is_a_person(entry));
        // A new word beats any guess of the model's, but a known one only a weak guess.
        let holds_out = |word: Standing| word > Standing::NoWord && !rule.beats(word);
        let resists = |&at: &usize| {
            !cuts[at]
                && self.draft.marks.gaps[at] == Gap::Free
                && (known || token_around(at, cuts).map(standing).is_some_and(holds_out))
        };
        let mut ends = [span.start, span.end].into_iter().filter(resists);
        let first = ends.next()?;
        let margin = self.join_margin(first) + ends.map(|at| self.join_margin(at)).sum::<f32>();
        (margin >= margin_to_override(span.len(), known)).then_some(Objection::Outweighed(first))
    }
}

#[inline]
fn is_a_token(span: &Range<usize>, cuts: &[bool]) -> bool {
    cuts[span.start] && cuts[span.end] && !cuts[span.start + 1..span.end].contains(&true)
}

/// The model's token across the gap before `at`, unless it is too long to be a known word.
fn token_around(at: usize, cuts: &[bool]) -> Option<Range<usize>> {
    let start = (0..at).rev().take(LONGEST).find(|&gap| cuts[gap])?;
    Some(start..(at..cuts.len()).take(LONGEST).find(|&gap| cuts[gap])?)
}
