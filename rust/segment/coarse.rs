//! Coarse mode: names, terms and the words of dictionaries as one token each.

use std::ops::Range;

use super::draft::Draft;
use super::judge::Judge;
use super::spans::Spans;
use super::tagging::{PERSON, Tags};
use super::trie::UserMatch;
use super::user_words::Rule;
use crate::kernel::Ops;
use crate::lexicon::{LONGEST, Standing};
use crate::predict::{Compound, CompoundKind, Predictor, fits_among};
use crate::rules::{Gap, Marks};
use crate::text::Traits;

/// In characters. Anything longer is noise, and may be only the start of a token that goes on in the
/// next piece.
const LONGEST_COMPOUND: usize = 256;

/// A user's word that has won, and that a longer name or term may hold.
struct Held {
    start: u32,
    /// Whether its count beats a listed word.
    is_heavy: bool,
}

/// The names and terms of a piece, and scratch space for finding and joining them.
#[derive(Default)]
pub struct Compounds {
    /// In order, the longest first. One that starts inside another is passed over.
    pub found: Vec<Compound>,
    /// Per position, whether no compound may go on across it. Empty if one may anywhere.
    pub barriers: Vec<bool>,
    /// The words that the user never wants as one token, by start and end.
    banned: Vec<[u32; 2]>,
    /// By start.
    held: Vec<Held>,
    /// The tokens that the last joining took into longer ones.
    pub parts: Vec<Range<u32>>,
}

/// A person's name takes no single Han character next to a user's word, as 贾政道 would, and nor does
/// anything else if the word is heavy. Such a name shrinks to the word. Returns whether it is kept.
fn unglue(compound: &mut Compound, held: &[Held], marks: &Marks, tokens: &Spans) -> bool {
    let own = compound.tokens.clone();
    let is_a_person = matches!(compound.kind, CompoundKind::Name(PERSON));
    let is_guarded = |index: usize| {
        let found = held.binary_search_by_key(&tokens.starts[index], |word| word.start);
        found.is_ok_and(|at| is_a_person || held[at].is_heavy)
    };
    let is_single = |index: usize| {
        own.contains(&index)
            && tokens.get(index).len() == 1
            && marks.is_all(Traits::HAN, tokens.get(index))
    };
    let is_glued = |&index: &usize| {
        is_guarded(index) && (is_single(index.wrapping_sub(1)) || is_single(index + 1))
    };
    let Some(word) = own.clone().find(is_glued) else { return true };
    compound.tokens = word..word + 1;
    matches!(compound.kind, CompoundKind::Name(_))
}

impl Compounds {
    /// Start on a piece in which the patterns' matches must stay as they are.
    #[inline]
    pub fn start(&mut self, matched: &[Gap]) {
        self.found.clear();
        self.banned.clear();
        self.held.clear();
        self.barriers.clear();
        self.barriers.extend(matched.iter().map(|&gap| gap == Gap::Cut));
    }

    /// So must some of the `winners` among the user's words.
    pub fn respect(&mut self, judge: &Judge, winners: &[UserMatch]) {
        self.barriers.resize(judge.piece.text.len() + 1, false);
        for winner @ &UserMatch { start, end, .. } in winners {
            let mut bar = |at: u32| self.barriers[at as usize] = true;
            match judge.rule(winner) {
                Rule::General | Rule::Never => {}
                Rule::Split(offsets) => {
                    let inside = offsets.iter().filter(|&&offset| offset < end - start);
                    inside.for_each(|offset| bar(start + offset));
                }
                rule if judge.stands_alone(winner, rule) => [start, end].into_iter().for_each(bar),
                _ if end - start == 1 => {}
                rule => self.held.push(Held { start, is_heavy: rule.beats(Standing::Listed) }),
            }
        }
        self.held.sort_unstable_by_key(|word| word.start);
        let never = judge.search.found.iter().filter(|entry| !judge.rule(entry).keeps_whole());
        self.banned.extend(never.map(|entry| [entry.start, entry.end]));
        self.banned.sort_unstable();
    }

    /// Add the runs of tokens that the lexicon lists for coarse mode: from the left, the longest.
    #[inline]
    pub fn add_listed_words(&mut self, predictor: &Predictor, draft: &Draft) {
        let Spans { starts, ends, .. } = &draft.tokens;
        let (names, mut first, mut nearest) = (self.found.len(), 0, 0);
        for (run, lengths) in draft.lattice.coarse_words() {
            while first + 1 < ends.len() && (ends[first] as usize) < run.end {
                let start = starts[first] as usize;
                // A token before the run starts no word.
                let lengths = lengths.get(start.wrapping_sub(run.start)).map_or(0, |&own| own);
                let from =
                    |last: usize| u32::from(lengths) >> (ends[last] as usize - start).min(31);
                if from(first + 1) != 0 {
                    let passed = |name: &&Compound| name.tokens.end <= first;
                    nearest += self.found[nearest..names].iter().take_while(passed).count();
                    let lasts = (first + 1..ends.len().min(first + LONGEST)).rev();
                    let mut runs =
                        lasts.filter(|&last| from(last) & 1 != 0).map(|last| first..last + 1);
                    let near = &self.found[nearest..names];
                    if let Some(tokens) = runs.find(|own| self.is_word(own, near, predictor, draft))
                    {
                        first = tokens.end - 1;
                        self.found.push(Compound { tokens, kind: CompoundKind::Listed });
                    }
                }
                first += 1;
            }
        }
        if names > 0 && self.found.len() > names {
            self.found.sort_by_key(|compound| (compound.tokens.start, !compound.tokens.end));
        }
    }

    /// Whether some tokens that the lexicon seems to list are a word, beside the `names` from there on.
    #[inline]
    fn is_word(
        &self,
        own: &Range<usize>,
        names: &[Compound],
        predictor: &Predictor,
        draft: &Draft,
    ) -> bool {
        let span = draft.tokens.get(own.start).start..draft.tokens.get(own.end - 1).end;
        fits_among(names.iter().map(|name| &name.tokens), own)
            && !self.barriers.get(span.start + 1..span.end).is_some_and(|own| own.contains(&true))
            && predictor.confirmed().holds(&predictor.stored.lexicon, &draft.ids[span])
    }

    /// Make each compound one token with its tag. No other token keeps the tag of a name, unless it
    /// is part of a compound that the user has split.
    #[inline]
    pub fn join(
        &mut self,
        predictor: &Predictor,
        tags: &Tags,
        Draft { ids, marks, tokens, .. }: &mut Draft,
    ) {
        if !self.held.is_empty() {
            self.found.retain_mut(|compound| unglue(compound, &self.held, marks, tokens));
        }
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
                if banned.binary_search(&span.into()).is_ok() {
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
