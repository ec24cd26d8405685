//! Coarse mode: names and terms as one token each.

use std::ops::Range;

use super::spans::Spans;
use super::tagging::Tags;
use super::trie::Found;
use super::user_words::{Rule, UserWords};
use crate::predict::Compound;
use crate::rules::Gap;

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

    /// Make each compound one token with its tag. Only those keep the tag of a name.
    pub fn join(&mut self, tags: &Tags, tokens: &mut Spans) {
        let Self { found, banned, parts, joined, .. } = self;
        tokens.tags.iter_mut().for_each(|tag| *tag = tags.outside_names(*tag));
        parts.clear();
        joined.clear();
        let mut done = 0;
        for Compound { tokens: own, name } in found.iter() {
            let span = tokens.get(own.start).start..tokens.get(own.end - 1).end;
            let is_banned = || {
                banned
                    .binary_search_by_key(&(span.start, span.end), |span| (span.start, span.end))
                    .is_ok()
            };
            if own.start < done || own.len() > 1 && is_banned() {
                continue;
            }
            joined.extend_from(tokens, done..own.start);
            joined.push(span, Some(tags.of_compound(*name).unwrap_or(tokens.tags[own.end - 1])));
            if own.len() > 1 {
                parts.extend(own.clone().map(|part| tokens.starts[part]..tokens.ends[part]));
            }
            done = own.end;
        }
        if done > 0 {
            joined.extend_from(tokens, done..tokens.len());
            std::mem::swap(tokens, joined);
        }
    }
}
