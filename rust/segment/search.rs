//! Known words that are not tokens, for search indexes.

use std::ops::Range;

use super::draft::Draft;
use super::request::Inner;
use super::spans::Spans;
use super::user_words::{UserSearch, UserWords};
use crate::lexicon::LONGEST;
use crate::predict::Predictor;
use crate::rules::Gap;
use crate::text::class::is_han;

/// Scratch space.
#[derive(Default)]
pub struct InnerWords {
    /// In order of start, then of end.
    found: Vec<Range<u32>>,
    merged: Spans,
    /// The indices among the merged of the words that are not tokens.
    pub added: Vec<usize>,
}

/// Append the lexicon's words that lie `within` the text, other than that stretch itself.
#[inline]
fn listed_words(
    predictor: &Predictor,
    text: &[u32],
    draft: &Draft,
    within: Range<usize>,
    found: &mut Vec<Range<u32>>,
) {
    let (lexicon, gaps) = (&predictor.stored.lexicon, &draft.marks.gaps);
    // Letters and digits are folded into classes, so only Han words can be told exactly.
    for start in within.clone().filter(|&start| is_han(text[start]) && gaps[start] < Gap::Join) {
        let ends =
            (start + 2..=within.end.min(start + LONGEST)).take_while(|&end| is_han(text[end - 1]));
        for end in ends.filter(|&end| gaps[end] < Gap::Join && (start..end) != within) {
            let ids = &draft.ids[start..end];
            if predictor.knows(ids)
                && lexicon.find(ids).is_some_and(|values| lexicon.is_word(values))
            {
                found.push(start as u32..end as u32);
            }
        }
    }
}

impl InnerWords {
    /// Add the words that `inner` asks for to the draft's tokens, in order of start, then of end.
    /// Each gets the tag of the token that it starts in.
    #[inline]
    pub fn add(
        &mut self,
        inner: Inner,
        predictor: &Predictor,
        user: Option<(&UserWords, &UserSearch)>,
        text: &[u32],
        draft: &mut Draft,
    ) {
        self.found.clear();
        if inner == Inner::Anywhere {
            listed_words(predictor, text, draft, 0..text.len(), &mut self.found);
        } else {
            for token in draft.tokens.iter().filter(|token| token.len() > 2) {
                listed_words(predictor, text, draft, token, &mut self.found);
            }
        }
        if let Some((words, search)) = user {
            self.add_user_words(inner, words, search, text, draft);
        }
        self.added.clear();
        if !self.found.is_empty() {
            self.merge(inner, text.len(), &draft.tokens);
            std::mem::swap(&mut draft.tokens, &mut self.merged);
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
            let in_a_token = || entry.end <= ends[ends.partition_point(|&end| end <= entry.start)];
            if !words.rule(entry, text).keeps_whole() {
                banned.insert(entry.start..entry.end);
            } else if gaps[entry.start as usize].max(gaps[entry.end as usize]) < Gap::Join
                && (inner == Inner::Anywhere || in_a_token())
            {
                self.found.push(entry.start..entry.end);
            }
        }
        self.found.retain(|word| !banned.contains(word));
        self.found.sort_unstable_by_key(|word| (word.start, word.end));
        self.found.dedup();
    }

    fn merge(&mut self, inner: Inner, len: usize, tokens: &Spans) {
        let Self { found, merged, added } = self;
        let spans = || found.iter().map(|word| word.start as usize..word.end as usize);
        let mut covered = Vec::new();
        if inner == Inner::Anywhere {
            covered.resize(len, false);
            spans().for_each(|word| covered[word].fill(true));
        }
        merged.clear();
        let mut words = spans().peekable();
        for (index, token) in tokens.iter().enumerate() {
            let tag = tokens.tags.get(index).copied();
            let mut add = |word: Range<usize>, merged: &mut Spans| {
                added.push(merged.len());
                merged.push(word, tag);
            };
            while let Some(word) =
                words.next_if(|word| word.start == token.start && word.end < token.end)
            {
                add(word, merged);
            }
            let known = words.next_if_eq(&token).is_some();
            if known || inner != Inner::Anywhere || covered[token.clone()].contains(&false) {
                merged.push(token.clone(), tag);
            }
            while let Some(word) = words.next_if(|word| word.start < token.end) {
                add(word, merged);
            }
        }
    }
}
