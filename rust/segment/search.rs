//! Words that are not tokens, for search indexes: known words, and the parts of mixed tokens.

use std::ops::Range;

use super::draft::Draft;
use super::parts::add_parts;
use super::request::Inner;
use super::spans::Spans;
use super::user_words::{UserSearch, UserWords};
use crate::lexicon::{CORPUS_WORDS, LONGEST};
use crate::predict::Predictor;
use crate::rules::Gap;
use crate::text::Traits;
use crate::text::class::is_han;

/// A longer token is data rather than words, and may be spread over several pieces.
const LONGEST_DIVIDED: usize = 2048;

/// Scratch space.
#[derive(Default)]
pub struct InnerWords {
    /// The tokens that may have words inside.
    divisible: Vec<Range<u32>>,
    listed: Vec<Listed>,
    /// In order of start, then of end.
    found: Vec<Range<u32>>,
    merged: Spans,
    /// The indices among the merged of the words that are not tokens.
    pub added: Vec<usize>,
}

/// The words that a model has seen as words of their own, in its segmented corpus. Word lists also
/// hold strings that no one would call a word, so this is the better evidence.
#[derive(Clone, Copy)]
pub struct Attested<'a> {
    predictor: &'a Predictor,
    source: usize,
}

impl<'a> Attested<'a> {
    /// `None` if the model has not kept its corpus's words.
    pub fn of(predictor: &'a Predictor) -> Option<Self> {
        let mut sources = predictor.stored.lexicon.sources.iter();
        Some(Self { predictor, source: sources.position(|source| source.name == CORPUS_WORDS)? })
    }

    #[inline]
    fn has(self, ids: &[u16]) -> bool {
        let lexicon = &self.predictor.stored.lexicon;
        let class = self.predictor.index().class(ids);
        class.is_some_and(|class| lexicon.values(ids.len(), class)[self.source] > 0)
    }

    /// Whether these two characters are, most likely, such a word.
    #[inline]
    pub fn has_pair(self, pair: [u32; 2]) -> bool {
        self.has(&pair.map(|code| self.predictor.stored.vocabulary.id(code)))
    }
}

/// A word of the lexicon in the text.
struct Listed {
    span: Range<usize>,
    attested: bool,
}

/// Replace `listed` by the lexicon's words that lie `within` the text, other than that stretch
/// itself, in order of start, then of end.
#[inline]
fn listed_words(
    predictor: &Predictor,
    attested: Option<Attested>,
    (text, draft): (&[u32], &Draft),
    within: Range<usize>,
    listed: &mut Vec<Listed>,
) {
    let (lexicon, gaps) = (&predictor.stored.lexicon, &draft.marks.gaps);
    listed.clear();
    // Letters and digits are folded into classes, so only Han words can be told exactly.
    for start in within.clone().filter(|&start| is_han(text[start]) && gaps[start] < Gap::Join) {
        let ends =
            (start + 2..=within.end.min(start + LONGEST)).take_while(|&end| is_han(text[end - 1]));
        for end in ends.filter(|&end| gaps[end] < Gap::Join && (start..end) != within) {
            let ids = &draft.ids[start..end];
            if let Some(values) = predictor.look_up(ids).filter(|values| lexicon.is_word(values)) {
                let attested = attested.is_some_and(|attested| values[attested.source] > 0);
                listed.push(Listed { span: start..end, attested });
            }
        }
    }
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

fn narrowed(span: &Range<usize>) -> Range<u32> {
    span.start as u32..span.end as u32
}

impl InnerWords {
    /// Add the words that `inner` asks for to the draft's tokens, in order of start, then of end.
    /// Each gets the tag of the token that it starts in. `joined` has the words that coarse mode
    /// took into longer tokens.
    #[inline]
    pub fn add(
        &mut self,
        inner: Inner,
        predictor: &Predictor,
        user: Option<(&UserWords, &UserSearch)>,
        (text, joined): (&[u32], &[Range<u32>]),
        draft: &mut Draft,
    ) {
        self.found.clear();
        if inner == Inner::Anywhere {
            listed_words(predictor, None, (text, draft), 0..text.len(), &mut self.listed);
            self.found.extend(self.listed.iter().map(|word| narrowed(&word.span)));
        } else {
            self.look_in_tokens(predictor, text, draft);
            self.found.extend(joined.iter().filter(|word| word.len() > 1).cloned());
        }
        if let Some((words, search)) = user {
            self.add_user_words(inner, words, search, text, draft);
        }
        self.found.sort_unstable_by_key(|word| (word.start, word.end));
        self.found.dedup();
        self.added.clear();
        if !self.found.is_empty() {
            self.merge(inner, text.len(), &draft.tokens);
            std::mem::swap(&mut draft.tokens, &mut self.merged);
        }
    }

    /// Most tokens are one character or two Han characters, and no branch could guess which. So
    /// each is written down, and overwritten if it is one of those.
    #[inline]
    fn select_divisible(&mut self, Draft { marks, tokens, .. }: &Draft) {
        self.divisible.resize(tokens.len(), 0..0);
        let (is_han, mut count) = (|at: usize| marks.traits()[at].kind() == Traits::HAN, 0);
        for token in tokens.iter() {
            let shortest = 2 + usize::from(is_han(token.start) & is_han(token.end - 1));
            self.divisible[count] = narrowed(&token);
            count += usize::from((shortest <= token.len()) & (token.len() <= LONGEST_DIVIDED));
        }
        self.divisible.truncate(count);
    }

    #[inline]
    fn look_in_tokens(&mut self, predictor: &Predictor, text: &[u32], draft: &Draft) {
        self.select_divisible(draft);
        let (Self { divisible, listed, found, .. }, attested) = (self, Attested::of(predictor));
        for span in divisible.iter().map(|span| span.start as usize..span.end as usize) {
            add_parts(text, &draft.marks, span.clone(), found);
            if span.len() > 2 {
                listed_words(predictor, attested, (text, draft), span.clone(), listed);
                let matters = listed.iter().any(|word| !word.attested);
                let attested = matters && attested.is_some_and(|a| a.has(&draft.ids[span.clone()]));
                let token = Listed { span, attested };
                let words = (0..listed.len()).filter(|&index| !is_fragment(listed, index, &token));
                found.extend(words.map(|index| narrowed(&listed[index].span)));
            }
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
    }

    fn merge(&mut self, inner: Inner, len: usize, tokens: &Spans) {
        let Self { found, merged, added, .. } = self;
        let spans = || found.iter().map(|word| word.start as usize..word.end as usize);
        let mut covered = Vec::new();
        if inner == Inner::Anywhere {
            covered.resize(len, false);
            spans().for_each(|word| covered[word].fill(true));
        }
        merged.clear();
        let mut words = spans().peekable();
        let mut index = 0;
        while index < tokens.len() {
            // The tokens before the next word are copied together, unless some may be covered.
            if inner != Inner::Anywhere {
                let next = words.peek().map_or(u32::MAX, |word| word.start as u32);
                let plain = tokens.ends[index..].iter().take_while(|&&end| end <= next).count();
                merged.extend_from(tokens, index..index + plain);
                index += plain;
                if index == tokens.len() {
                    break;
                }
            }
            let token = tokens.get(index);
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
            let too_long_to_list = token.len() > LONGEST;
            let is_wanted = inner != Inner::Anywhere || known || too_long_to_list;
            if is_wanted || covered[token.clone()].contains(&false) {
                merged.push(token.clone(), tag);
            }
            while let Some(word) = words.next_if(|word| word.start < token.end) {
                add(word, merged);
            }
            index += 1;
        }
    }
}
