//! Coarse mode: names and terms as one token each.

use std::ops::Range;

use super::spans::Spans;
use super::tagging::Tags;
use super::trie::Found;
use super::user_words::{Rule, UserWords};
use crate::predict::Compound;
use crate::rules::Gap;

/// In characters. Anything longer is noise, and may be only the start of a token that goes on in the
/// next piece.
const LONGEST_COMPOUND: usize = 256;

/// The names and terms of a piece, and scratch space for finding and joining them.
#[derive(Default)]
pub struct Compounds {
    /// In order, the longest first. One that starts inside another is passed over.
    pub found: Vec<Compound>,
    /// Per position, whether no compound may go on across it. Empty if one may anywhere.
    pub barriers: Vec<bool>,
    /// The words that the user never wants as one token.
    banned: Vec<Range<usize>>,
    /// The tokens that the last joining took into longer ones.
    pub parts: Vec<Range<u32>>,
    joined: Spans,
}

impl Compounds {
    /// Start on a piece in which the user's `winners` and the patterns' matches must stay as they are.
    pub fn start(
        &mut self,
        text: &[u32],
        matched: &[Gap],
        user: Option<(&UserWords, &[Found], &[Found])>,
    ) {
        self.found.clear();
        self.banned.clear();
        self.barriers.clear();
        self.barriers.extend(matched.iter().map(|&gap| gap == Gap::Cut));
        let Some((words, found, winners)) = user else { return };
        self.barriers.resize(text.len() + 1, false);
        for winner in winners {
            match words.rule(winner, text) {
                Rule::Prefer | Rule::Always => [winner.start, winner.end]
                    .iter()
                    .for_each(|&at| self.barriers[at as usize] = true),
                Rule::Split(offsets) => offsets
                    .iter()
                    .filter(|&&offset| offset < winner.end - winner.start)
                    .for_each(|offset| self.barriers[(winner.start + offset) as usize] = true),
                Rule::Never => {}
            }
        }
        let never = found.iter().filter(|entry| !words.rule(entry, text).keeps_whole());
        self.banned.extend(never.map(Found::span));
        self.banned.sort_unstable_by_key(|span| (span.start, span.end));
    }

    /// Make each compound one token with its tag. No other token keeps the tag of a name, unless it
    /// is part of a compound that the user has split.
    pub fn join(&mut self, tags: &Tags, tokens: &mut Spans) {
        let Self { found, banned, parts, joined, .. } = self;
        let copy_outside_names = |joined: &mut Spans, indices: Range<usize>| {
            let first = joined.len();
            joined.extend_from(tokens, indices);
            joined.tags[first..].iter_mut().for_each(|tag| *tag = tags.outside_names(*tag));
        };
        parts.clear();
        joined.clear();
        let mut done = 0;
        for Compound { tokens: own, name } in found.iter() {
            let span = tokens.get(own.start).start..tokens.get(own.end - 1).end;
            if own.start < done || span.len() > LONGEST_COMPOUND {
                continue;
            }
            copy_outside_names(joined, done..own.start);
            done = own.end;
            let key = |span: &Range<usize>| (span.start, span.end);
            if own.len() > 1 && banned.binary_search_by_key(&key(&span), key).is_ok() {
                joined.extend_from(tokens, own.clone());
                continue;
            }
            joined.push(span, Some(tags.of_compound(*name).unwrap_or(tokens.tags[own.end - 1])));
            if own.len() > 1 {
                parts.extend(own.clone().map(|part| tokens.starts[part]..tokens.ends[part]));
            }
        }
        copy_outside_names(joined, done..tokens.len());
        std::mem::swap(tokens, joined);
    }
}
