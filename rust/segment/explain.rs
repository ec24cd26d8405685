//! Why a text is cut as it is, read from what the stages leave in their buffers.

use std::ops::Range;

use super::losses::{Inquiry, LostEntry};
use super::pieces::OwnedPiece;
use super::request::Request;
use super::stages::{Scratch, Stages};
use super::trie::UserMatch;
use super::user_words::Rule;
use crate::rules::Gap;

/// What [`Segmenter::explain`](crate::Segmenter::explain) finds. Positions are in characters.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One between each two characters.
    pub gaps: Vec<Decision>,
    /// The user's words that occur in the text and have not had their way, in order.
    pub lost: Vec<LostEntry>,
}

/// What became of a gap between two characters.
#[derive(Clone, Debug)]
pub struct Decision {
    /// Whether a token ends there.
    pub cut: bool,
    /// The network's probability of a cut, unless a rule or a pattern left it no say.
    pub probability: Option<f32>,
    /// What had the last word.
    pub cause: Cause,
}

/// What decides a gap.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// A rule for punctuation, numbers, Latin words and the like, or the end of a long text's piece.
    Rule,
    /// A pattern's match.
    Pattern,
    /// The network.
    Network,
    /// The user's word that is here.
    Entry(Range<usize>),
    /// The name that is here, in coarse mode.
    Name(Range<usize>),
    /// The term or dictionary word that is here, in coarse mode.
    Term(Range<usize>),
}

impl Explanation {
    /// Run the stages on the next piece of a text.
    pub(super) fn add(&mut self, stages: &Stages, owned: &OwnedPiece) {
        let (piece, offset) = (owned.as_piece(), owned.offset as usize);
        let mut scratch = Scratch::default();
        // Only its tag tells a name from a term.
        stages.run(piece, Request::with_tags(stages.coarse), &mut scratch);
        let Scratch { draft, search, verdict, compounds, .. } = &scratch;
        if offset > 0 {
            self.gaps.push(Decision {
                cut: !owned.continues,
                probability: None,
                cause: Cause::Rule,
            });
        }

        // The cuts at the end, before coarse mode, and before user words.
        let mut last = vec![false; piece.text.len() + 1];
        draft.tokens.iter().for_each(|token| (last[token.start], last[token.end]) = (true, true));
        let mut fine = last.clone();
        compounds.parts.iter().for_each(|part| fine[part.end as usize] = true);
        let first = if search.found.is_empty() { &fine } else { &verdict.cuts };

        // The winner that each gap is in or beside. A general dictionary only echoes the model.
        let mut entries: Vec<Option<&UserMatch>> = vec![None; last.len()];
        let judge = stages.judge(piece, search, draft);
        for (judge, winner) in
            judge.iter().flat_map(|judge| verdict.winners.iter().map(move |winner| (judge, winner)))
        {
            let (rule, span) = (judge.rule(winner), winner.span());
            let gaps = match rule.keeps_whole() {
                true => span.start..span.end + 1,
                false => span.start + 1..span.end,
            };
            let is_idle =
                matches!(rule, Rule::General | Rule::Never) || rule.is_plain() && span.len() == 1;
            if !is_idle || gaps.clone().any(|at| first[at] != fine[at]) {
                gaps.for_each(|at| entries[at] = Some(winner));
            }
        }

        let in_text = |span: Range<usize>| span.start + offset..span.end + offset;
        for at in 1..piece.text.len() {
            let (gap, token) = (draft.marks.gaps[at], draft.tokens.index_at(at));
            let cause = match entries[at] {
                _ if fine[at] != last[at] => {
                    match stages.tags.is_of_a_name(draft.tokens.tags[token]) {
                        true => Cause::Name(in_text(draft.tokens.get(token))),
                        false => Cause::Term(in_text(draft.tokens.get(token))),
                    }
                }
                Some(entry) if gap == Gap::Free || first[at] != fine[at] => {
                    Cause::Entry(in_text(entry.span()))
                }
                _ if gap == Gap::Free => Cause::Network,
                _ if piece.matched.get(at) == Some(&gap) => Cause::Pattern,
                _ => Cause::Rule,
            };
            let margin = stages.predictor.join_margin(at, gap, &draft.lattice);
            let probability = margin.is_finite().then(|| 1.0 / (1.0 + margin.exp()));
            self.gaps.push(Decision { cut: last[at], probability, cause });
        }

        if let Some(judge) = judge {
            let lost = Inquiry::new(stages, judge, &verdict.winners, first).lost_entries();
            self.lost
                .extend(lost.into_iter().map(|own| LostEntry { span: in_text(own.span), ..own }));
        }
    }
}
