//! Words that are not tokens, for search indexes: known words, and the parts of mixed tokens.

use std::ops::Range;

use super::draft::Draft;
use super::parts::each_part;
use super::request::Inner;
use super::spans::Spans;
use super::user_words::{UserSearch, UserWords};
use crate::lexicon::LONGEST;
use crate::predict::Predictor;
use crate::rules::Gap;
use crate::text::Traits;

/// A longer token is data rather than words, and may be spread over several pieces.
const LONGEST_DIVIDED: usize = 2048;

/// Where a word is. Words sort by start, then by end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Place {
    start: u32,
    end: u32,
}

impl Place {
    #[inline]
    fn of(span: Range<usize>) -> Self {
        Self { start: span.start as u32, end: span.end as u32 }
    }

    #[inline]
    fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Scratch space.
#[derive(Default)]
pub struct InnerWords {
    listed: Vec<Listed>,
    found: Vec<Place>,
    /// Per position, where the found words that start there end, and then how many characters before
    /// it are in none.
    coverage: Vec<u32>,
    merged: Spans,
    /// If there are tags, the indices among the merged of the words that are not tokens.
    pub added: Vec<usize>,
}

/// A text, and what earlier stages have found in it.
pub struct Searched<'a> {
    pub text: &'a [u32],
    pub user_words: Option<&'a UserWords>,
    pub search: &'a UserSearch,
    /// The words that coarse mode took into longer tokens.
    pub joined: &'a [Range<u32>],
}

/// A word of the lexicon in the text.
struct Listed {
    span: Range<usize>,
    attested: bool,
}

/// Whether a match of the lexicon is a word of the text. Letters and digits are folded into classes,
/// so only Han words can be told exactly.
#[inline]
fn is_exact(predictor: &Predictor, Draft { marks, ids, .. }: &Draft, word: Range<usize>) -> bool {
    (marks.gaps[word.start].max(marks.gaps[word.end]) < Gap::Join)
        & marks.is_all(Traits::HAN, word.clone())
        && predictor.confirmed().holds(&predictor.stored.lexicon, &ids[word])
}

/// Whether `listed[index]` is a fragment of `token` rather than a word in it. The first row that
/// fits decides:
///
/// | The string | Is | Example |
/// | --- | --- | --- |
/// | Is attested | a word | 智能 in 人工智能 |
/// | Lies in an attested token of four characters or more | a fragment | 木齐 in 乌鲁木齐 |
/// | Makes the token with one other listed word | a word | 区块链 in 区块链技术 |
/// | Overlaps an attested word, or an earlier listed one | a fragment | 人工智 in 人工智能 |
/// | Otherwise | a word | 区块 in 区块链 |
fn is_fragment(listed: &[Listed], index: usize, token: &Listed) -> bool {
    let Listed { span: own, attested } = &listed[index];
    if *attested || token.attested && token.span.len() >= 4 {
        return !attested;
    }
    let is_near = |other: &&Listed| other.span.start.abs_diff(own.start) <= LONGEST;
    let before = listed[..index].iter().rev().take_while(is_near);
    let mut near = before.chain(listed[index + 1..].iter().take_while(is_near));
    let follows = |first: &Range<usize>, second: &Range<usize>| {
        first.end == second.start && (first.start..second.end) == token.span
    };
    let crosses = |first: &Range<usize>, second: &Range<usize>| {
        first.start < second.start && second.start < first.end && first.end < second.end
    };
    !near.clone().any(|other| follows(own, &other.span) || follows(&other.span, own))
        && near
            .any(|other| crosses(&other.span, own) || other.attested && crosses(own, &other.span))
}

impl InnerWords {
    /// Add the words that `inner` asks for to the draft's tokens, in order of start, then of end.
    /// Each gets the tag of the token that it starts in.
    #[inline]
    pub fn add(
        &mut self,
        inner: Inner,
        predictor: &Predictor,
        Searched { text, user_words, search, joined }: Searched,
        draft: &mut Draft,
    ) {
        self.found.clear();
        if inner == Inner::Anywhere {
            let confirmed = predictor.confirmed();
            draft.lattice.for_each_word(0..text.len(), |word, _| {
                confirmed.prefetch(&draft.ids[word.clone()]);
                self.found.push(Place::of(word));
            });
            self.found.retain(|word| is_exact(predictor, draft, word.span()));
        } else {
            self.look_in_tokens(predictor, text, draft);
            let words = joined.iter().filter(|word| word.len() > 1);
            self.found.extend(words.map(|word| Place { start: word.start, end: word.end }));
        }
        if let Some(words) = user_words {
            self.add_user_words(inner, words, search, text, draft);
        }
        self.added.clear();
        if self.found.is_empty() {
            return;
        }
        self.found.sort();
        self.found.dedup();
        if inner == Inner::Anywhere {
            self.drop_covered(text.len(), &mut draft.tokens);
        }
        self.merge(&draft.tokens);
        std::mem::swap(&mut draft.tokens, &mut self.merged);
    }

    #[inline]
    fn look_in_tokens(&mut self, predictor: &Predictor, text: &[u32], draft: &Draft) {
        let Self { listed, found, .. } = self;
        let is_han = |at: usize| draft.marks.traits()[at].kind() == Traits::HAN;
        let is_divisible = |token: &Range<usize>| {
            let shortest = 2 + usize::from(is_han(token.start) && is_han(token.end - 1));
            (shortest..=LONGEST_DIVIDED).contains(&token.len())
        };
        for span in draft.tokens.iter().filter(is_divisible) {
            if !each_part(text, &draft.marks, span.clone(), |part| found.push(Place::of(part))) {
                continue;
            }
            let mut token = Listed { span: span.clone(), attested: false };
            listed.clear();
            draft.lattice.for_each_word(span, |span, attested| {
                if span == token.span {
                    token.attested = attested;
                } else if is_exact(predictor, draft, span.clone()) {
                    listed.push(Listed { span, attested });
                }
            });
            let words = (0..listed.len()).filter(|&index| !is_fragment(listed, index, &token));
            words.for_each(|index| found.push(Place::of(listed[index].span.clone())));
        }
    }

    /// User words count as known words, and those that the user splits do not.
    fn add_user_words(
        &mut self,
        inner: Inner,
        words: &UserWords,
        search: &UserSearch,
        text: &[u32],
        draft: &Draft,
    ) {
        let (ends, gaps) = (&draft.tokens.ends, &draft.marks.gaps);
        let mut banned = foldhash::HashSet::default();
        for entry in &search.found {
            let in_a_token = || entry.end <= ends[draft.tokens.index_at(entry.start as usize)];
            if !words.rule(entry, text).keeps_whole() {
                banned.insert(Place::of(entry.span()));
            } else if gaps[entry.start as usize].max(gaps[entry.end as usize]) < Gap::Join
                && (inner == Inner::Anywhere || in_a_token())
            {
                self.found.push(Place::of(entry.span()));
            }
        }
        self.found.retain(|word| !banned.contains(word));
    }

    /// Drop each token whose characters are all in found words, unless it is too long to be listed.
    fn drop_covered(&mut self, len: usize, tokens: &mut Spans) {
        let Self { found, coverage, .. } = self;
        coverage.clear();
        coverage.resize(len + 1, 0);
        found.iter().for_each(|word| coverage[word.span().start] = word.span().end as u32);
        let (mut covered_to, mut uncovered) = (0, 0);
        for (own, at) in coverage.iter_mut().zip(0..) {
            covered_to = covered_to.max(std::mem::replace(own, uncovered));
            uncovered += u32::from(covered_to <= at);
        }
        tokens.retain(|token| {
            (coverage[token.start] < coverage[token.end]) | (token.len() > LONGEST)
        });
    }

    /// Put the tokens and the found words in one order. A word that is a token too comes once.
    fn merge(&mut self, tokens: &Spans) {
        let Self { found, merged, added, .. } = self;
        merged.clear();
        let mut rest = tokens.iter().map(Place::of).enumerate().peekable();
        for &word in &*found {
            while let Some((index, token)) = rest.next_if(|&(_, token)| token < word) {
                merged.push(token.span(), tokens.tags.get(index).copied());
            }
            if rest.peek().is_none_or(|&(_, token)| token != word) {
                let has_tags = !tokens.tags.is_empty();
                added.extend(has_tags.then_some(merged.len()));
                merged.push(
                    word.span(),
                    has_tags.then(|| tokens.tags[tokens.index_at(word.span().start)]),
                );
            }
        }
        rest.for_each(|(index, token)| merged.push(token.span(), tokens.tags.get(index).copied()));
    }
}
