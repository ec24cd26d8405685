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
    /// The words that the user never wants as one token, by start and end.
    banned: Vec<(u32, u32)>,
    /// The tokens that the last joining took into longer ones.
    pub parts: Vec<Range<u32>>,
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
        self.banned.extend(never.map(|entry| (entry.start, entry.end)));
        self.banned.sort_unstable();
    }

    /// Make each compound one token with its tag. No other token keeps the tag of a name, unless it
    /// is part of a compound that the user has split.
    pub fn join(&mut self, tags: &Tags, tokens: &mut Spans) {
        let Self { found, banned, parts, .. } = self;
        let Spans { starts, ends, tags: own_tags } = &mut *tokens;
        parts.clear();
        // The tokens before `done` have their tags.
        let mut done = 0;
        let put_outside_names = |own: Option<&mut [u16]>| {
            own.into_iter().flatten().for_each(|tag| *tag = tags.outside_names(*tag))
        };
        for Compound { tokens: own, name } in found.iter() {
            let span = (starts[own.start], ends[own.end - 1]);
            if own.start < done || (span.1 - span.0) as usize > LONGEST_COMPOUND {
                continue;
            }
            put_outside_names(own_tags.get_mut(done..own.start));
            done = own.end;
            if own.len() > 1 {
                if banned.binary_search(&span).is_ok() {
                    continue;
                }
                parts.extend(own.clone().map(|part| starts[part]..ends[part]));
                ends[own.start] = span.1;
            }
            if let Some(&last) = own_tags.get(own.end - 1) {
                own_tags[own.start] = tags.of_compound(*name).unwrap_or(last);
            }
        }
        put_outside_names(own_tags.get_mut(done..));
        if !parts.is_empty() {
            // The first token of a compound now has all of it.
            let mut end = 0;
            tokens.retain(|token| {
                let is_new = token.start >= end;
                end = end.max(token.end);
                is_new
            });
        }
    }
}
