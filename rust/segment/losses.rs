//! Why a user's word has lost, and what would make it win. A remedy is named only once it has been
//! tried, on the text around the word.

use std::ops::Range;
use std::sync::Arc;

use super::draft::Piece;
use super::judge::{Judge, Objection};
use super::request::Request;
use super::spans::Spans;
use super::stages::{Scratch, Stages};
use super::trie::UserMatch;
use super::user_words::{Rule, UserWords, count_to_beat};
use crate::lexicon::Standing;
use crate::rules::Gap;
use crate::text::character;

/// How many characters on each side of a word a trial takes in, and the most that are quoted.
const CONTEXT: usize = 32;

/// A user's word that occurs in a text, and is not cut there as its entry asks.
#[derive(Clone, Debug)]
pub struct LostEntry {
    /// Where it is, in characters.
    pub span: Range<usize>,
    /// Why it has lost, in English.
    pub reason: String,
    /// The least change with which it would win, if there is one.
    pub remedy: Option<String>,
}

/// A piece that has been through the stages.
pub struct Inquiry<'a> {
    stages: &'a Stages,
    judge: Judge<'a>,
    /// By start.
    winners: Vec<UserMatch>,
    first_cut: &'a [bool],
}

/// Whether the tokens are as `rule` asks of the word at `span`.
fn obeys(tokens: &Spans, rule: &Rule, span: Range<usize>) -> bool {
    let is_a_token = tokens.get(tokens.index_at(span.start)) == span;
    let is_cut = |at: usize| tokens.get(tokens.index_at(at)).start == at;
    match rule {
        Rule::Never => !is_a_token,
        Rule::Split(offsets) => (1..span.len())
            .all(|offset| is_cut(span.start + offset) || !offsets.contains(&(offset as u32))),
        _ => is_a_token,
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(
        stages: &'a Stages,
        judge: Judge<'a>,
        winners: &[UserMatch],
        first_cut: &'a [bool],
    ) -> Self {
        let mut winners = winners.to_vec();
        winners.sort_by_key(|winner| winner.start);
        Self { stages, judge, winners, first_cut }
    }

    pub fn lost_entries(&self) -> Vec<LostEntry> {
        let Judge { search, piece, draft, .. } = self.judge;
        // A general dictionary has nearly every character.
        let singles = self.singles(0..piece.text.len());
        let own_singles = singles.filter(|single| *self.judge.rule(single) != Rule::General);
        let found = search.found.iter().copied().filter(|entry| !self.is_single(entry));
        let mut lost: Vec<_> = found.chain(own_singles).collect();
        lost.retain(|entry| !obeys(&draft.tokens, self.judge.rule(entry), entry.span()));
        lost.sort_by_key(|entry| (entry.start, entry.end));
        let mut scratch = Scratch::default();
        let describe = |entry: &UserMatch| LostEntry {
            span: entry.span(),
            reason: self.reason(entry),
            remedy: self.remedy(entry, &mut scratch),
        };
        lost.iter().map(describe).collect()
    }

    /// The entries of one Han character, which a search leaves out if it can.
    fn singles(&self, span: Range<usize>) -> impl Iterator<Item = UserMatch> {
        span.filter_map(|at| self.judge.words.han_single(self.judge.search, at))
    }

    fn is_single(&self, entry: &UserMatch) -> bool {
        self.singles(entry.span()).next() == Some(*entry)
    }

    fn winners_in(&self, span: Range<usize>) -> impl Iterator<Item = &UserMatch> + Clone {
        let first = self.winners.partition_point(|winner| winner.span().end <= span.start);
        self.winners[first..].iter().take_while(move |winner| winner.span().start < span.end)
    }

    /// The winners that overlap the entry.
    fn rivals(&self, entry: &UserMatch) -> impl Iterator<Item = &UserMatch> + Clone {
        self.winners_in(entry.span())
            .filter(move |&winner| winner != entry && !self.is_single(winner))
    }

    fn quote(&self, span: Range<usize>) -> String {
        let rest = (span.len() > CONTEXT).then_some('…');
        self.judge.piece.text[span]
            .iter()
            .take(CONTEXT)
            .map(|&code| character(code))
            .chain(rest)
            .collect()
    }

    fn quote_rivals(&self, entry: &UserMatch) -> String {
        let each: Vec<_> = self.rivals(entry).map(|rival| self.quote(rival.span())).collect();
        each.join(" and ")
    }

    fn reason(&self, entry: &UserMatch) -> String {
        let Judge { piece, draft, .. } = self.judge;
        let (rule, span) = (self.judge.rule(entry), entry.span());
        let token = |at: usize| self.quote(draft.tokens.get(draft.tokens.index_at(at)));
        if self.rivals(entry).next().is_some() {
            return format!("it overlaps the entry {}", self.quote_rivals(entry));
        }
        match self.judge.objection(entry, rule, self.first_cut) {
            Some(Objection::Joined(at)) if piece.matched.get(at) == Some(&Gap::Join) => {
                format!("a pattern keeps {} whole", token(at))
            }
            Some(Objection::Joined(at)) => format!("a rule keeps {} whole", token(at)),
            Some(Objection::OneCharacter) => {
                format!("one character does not cut {}", token(span.start))
            }
            Some(Objection::Outweighed(at)) => format!("the network is too sure of {}", token(at)),
            Some(Objection::Swallows(at)) => {
                format!("it would swallow the entry {}", self.quote(at..at + 1))
            }
            _ if rule.keeps_whole() => format!("the name or term {} holds it", token(span.start)),
            _ => format!("a rule keeps {} whole", token(span.start)),
        }
    }

    /// The weakest rule that wins among the entry's rivals or, failing that, without them.
    fn remedy(&self, entry: &UserMatch, scratch: &mut Scratch) -> Option<String> {
        let own = self.judge.rule(entry);
        let counts = [Standing::NoWord, Standing::Listed, Standing::Attested].map(count_to_beat);
        let stronger = counts.map(Rule::Counted).into_iter().chain([Rule::Always]);
        let as_own = if *own == Rule::General { Rule::Prefer } else { own.clone() };
        let rules = std::iter::once(as_own).chain(stronger.filter(|_| own.is_plain()));
        let (with_rivals, rule) = [true, false].into_iter().find_map(|with_rivals| {
            let wins = |rule: &Rule| self.would_win(entry, rule, with_rivals, scratch);
            Some((with_rivals, rules.clone().find(wins)?))
        })?;
        let steps = [
            (!with_rivals).then(|| format!("remove {}", self.quote_rivals(entry))),
            (*own == Rule::General).then(|| "add it to your own words".into()),
            match rule {
                _ if rule == *own => None,
                Rule::Counted(count) => Some(format!("give it a count of {count}")),
                Rule::Always => Some("mark it always".into()),
                _ => None,
            },
        ];
        let steps: Vec<String> = steps.into_iter().flatten().collect();
        (!steps.is_empty()).then(|| steps.join(", and "))
    }

    /// Run the stages on the text around the entry, with the winners there and this rule for it.
    fn would_win(
        &self,
        entry: &UserMatch,
        rule: &Rule,
        with_rivals: bool,
        scratch: &mut Scratch,
    ) -> bool {
        let Judge { words, piece: Piece { text, matched }, .. } = self.judge;
        let (span, near) = (entry.span(), self.rivals(entry).chain([entry]));
        let start = near.clone().fold(span.start, |start, own| start.min(own.span().start));
        let end = near.fold(span.end, |end, own| end.max(own.span().end));
        let around = start.saturating_sub(CONTEXT)..text.len().min(end + CONTEXT);

        let is_kept = |winner: &&UserMatch| {
            with_rivals || winner.end <= entry.start || entry.end <= winner.start
        };
        let others = self.winners_in(around.clone()).filter(is_kept).copied();
        let mut tried = UserWords::default();
        let mut add = |own: &UserMatch, rule: &Rule| {
            tried
                .add(&text[own.span()], words.tag(own, text), rule.clone())
                .expect("it was added before")
        };
        others.chain(self.singles(span.clone())).for_each(|own| add(&own, self.judge.rule(&own)));
        add(entry, rule);

        let matched = matched.get(around.clone()).unwrap_or_default();
        let stages = Stages { user_words: Some(Arc::new(tried)), ..self.stages.clone() };
        stages.run(Piece { text: &text[around.clone()], matched }, Request::default(), scratch);
        obeys(&scratch.draft.tokens, rule, span.start - around.start..span.end - around.start)
    }
}
