//! Coarse mode: names, terms and the words of dictionaries as one token each.

use std::ops::Range;

use super::draft::Draft;
use super::spans::Spans;
use super::tagging::Tags;
use super::trie::Found;
use super::user_words::{Rule, UserWords};
use crate::kernel::Ops;
use crate::lexicon::LONGEST;
use crate::predict::{Compound, CompoundKind, Predictor};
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

/// A word is no part of another compound, but it may hold one, as 中国象棋 holds a name.
#[inline]
fn fits_among(compounds: &[Compound], word: Range<usize>) -> bool {
    let near = compounds.iter().map(|own| &own.tokens).take_while(|own| own.start < word.end);
    near.filter(|own| own.end > word.start)
        .all(|own| own.len() < word.len() && word.start <= own.start && own.end <= word.end)
}

impl Compounds {
    /// Start on a piece in which the patterns' matches must stay as they are.
    #[inline]
    pub fn start(&mut self, matched: &[Gap]) {
        self.found.clear();
        self.banned.clear();
        self.barriers.clear();
        self.barriers.extend(matched.iter().map(|&gap| gap == Gap::Cut));
    }

    /// So must the `winners` among the user's words that were `found`.
    pub fn respect(&mut self, words: &UserWords, text: &[u32], found: &[Found], winners: &[Found]) {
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

    /// Add the runs of tokens that the lexicon lists for coarse mode: from the left, the longest.
    #[inline]
    pub fn add_listed_words(&mut self, predictor: &Predictor, draft: &Draft) {
        let Spans { starts, ends, .. } = &draft.tokens;
        let (names, mut first, mut nearest) = (self.found.len(), 0, 0);
        for (run, lengths) in draft.lattice.coarse_words() {
            first += starts[first..].partition_point(|&start| (start as usize) < run.start);
            while first + 1 < ends.len() && (ends[first] as usize) < run.end {
                let start = starts[first] as usize;
                let lengths = u32::from(lengths[start - run.start]);
                let is_listed =
                    |last: usize| lengths >> (ends[last] as usize - start).min(31) & 1 != 0;
                if lengths >> (ends[first + 1] as usize - start).min(31) != 0 {
                    let passed = |name: &&Compound| name.tokens.end <= first;
                    nearest += self.found[nearest..names].iter().take_while(passed).count();
                    let last = (first + 1..ends.len().min(first + LONGEST)).rfind(|&last| {
                        let span = start..ends[last] as usize;
                        is_listed(last)
                            && fits_among(&self.found[nearest..names], first..last + 1)
                            && !self
                                .barriers
                                .get(start + 1..span.end)
                                .is_some_and(|own| own.contains(&true))
                            && predictor
                                .confirmed()
                                .holds(&predictor.stored.lexicon, &draft.ids[span])
                    });
                    if let Some(last) = last {
                        self.found
                            .push(Compound { tokens: first..last + 1, kind: CompoundKind::Listed });
                        first = last;
                    }
                }
                first += 1;
            }
        }
        if names > 0 && self.found.len() > names {
            self.found.sort_by_key(|compound| (compound.tokens.start, !compound.tokens.end));
        }
    }

    /// Make each compound one token with its tag. No other token keeps the tag of a name, unless it
    /// is part of a compound that the user has split.
    #[inline]
    pub fn join(
        &mut self,
        predictor: &Predictor,
        tags: &Tags,
        Draft { ids, tokens, .. }: &mut Draft,
    ) {
        let Self { found, banned, parts, .. } = self;
        let Spans { starts, ends, tags: own_tags } = &mut *tokens;
        let listed_tag = |word: &[u16]| {
            let (lexicon, class) =
                (&predictor.stored.lexicon, predictor.index().class(Ops::SCALAR, word)?);
            tags.existing(lexicon.coarse_tag(lexicon.values(word.len(), class))?)
        };
        // The tokens before `done` have their tags.
        let mut done = 0;
        let put_outside_names = |own: Option<&mut [u16]>| {
            own.into_iter().flatten().for_each(|tag| *tag = tags.outside_names(*tag))
        };
        for Compound { tokens: own, kind } in found.iter() {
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
                let tag = match *kind {
                    CompoundKind::Name(kind) => tags.of_name(kind),
                    CompoundKind::Term => tags.noun,
                    CompoundKind::Listed => listed_tag(&ids[span.0 as usize..span.1 as usize]),
                };
                own_tags[own.start] = tag.unwrap_or(last);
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
