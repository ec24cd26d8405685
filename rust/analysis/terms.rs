//! The terms of a text: its words in search mode and, with n-grams, its units and their pairs.

use std::ops::Range;

use super::cleaning::{Cleaned, clean, fold_all};
use super::units::{Kind, Unit, each_unit, kind_of};
use crate::error::Result;
use crate::lexicon::Standing;
use crate::predict::Predictor;
use crate::segment::{Filler, Request, Scratch, Segmenter, Spans, StopWords};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Every term: for a document, or for a query that is ranked.
    Index,
    /// The terms that a matching document must have.
    Query,
}

#[derive(Clone, Debug)]
pub struct TermSettings {
    pub ngrams: bool,
    stop_words: Option<StopWords>,
}

/// A folded text and its terms. The buffers are reused from text to text.
#[derive(Default)]
pub struct Analysis {
    pub text: Cleaned,
    words: Spans,
    /// Positions in the folded text, in order of start.
    pub terms: Spans,
}

impl TermSettings {
    pub fn new(ngrams: bool, stop_words: Vec<Vec<u32>>) -> Self {
        let cleaned = stop_words.iter().map(|word| {
            let mut cleaned = Vec::with_capacity(word.len());
            clean(word, &mut cleaned, drop);
            cleaned
        });
        Self { ngrams, stop_words: (!stop_words.is_empty()).then(|| cleaned.collect()) }
    }

    /// What the segmenter is asked for.
    pub fn request() -> Request<'static> {
        Request::terms(true)
    }

    /// A text is folded before it is cut, so that its variants are cut alike, unless there are
    /// patterns: those are written for the text as it stands. Call this before and after cutting.
    #[inline]
    pub fn fold(segmenter: &Segmenter, is_cut: bool, text: &mut [u32]) {
        if is_cut == segmenter.has_patterns() {
            fold_all(text);
        }
    }

    /// Every stage, in order.
    #[inline]
    pub fn analyze(
        &self,
        (segmenter, scratch): (&Segmenter, &mut Scratch),
        original: &[u32],
        purpose: Purpose,
        Analysis { text, words, terms }: &mut Analysis,
    ) -> Result<()> {
        text.read(original)?;
        words.clear();
        Self::fold(segmenter, false, &mut text.codes);
        if purpose == Purpose::Index || !self.ngrams {
            segmenter.segment(&text.codes, Self::request(), scratch, words)?;
        }
        Self::fold(segmenter, true, &mut text.codes);
        self.make_terms(segmenter, purpose, &text.codes, (words, 0..words.len()), terms)
    }

    /// Replace `terms` by those of a folded text, whose words are the `own` among `words`.
    #[inline]
    pub fn make_terms(
        &self,
        segmenter: &Segmenter,
        purpose: Purpose,
        text: &[u32],
        (words, own): (&Spans, Range<usize>),
        terms: &mut Spans,
    ) -> Result<()> {
        let (each, ngrams) = (own.clone().map(|index| words.get(index)), 2 * text.len());
        terms.clear();
        match (purpose, self.ngrams) {
            (Purpose::Index, false) => terms.extend_from(words, own)?,
            (Purpose::Index, true) => terms.fill_with(own.len() + ngrams, |terms| {
                words_and_ngrams(text, each, segmenter.predictor(), terms)
            })?,
            (Purpose::Query, false) => finest_words(text, each, terms)?,
            (Purpose::Query, true) => {
                terms.fill_with(text.len(), |terms| required_ngrams(text, terms))?
            }
        }
        if let Some(stop_words) = &self.stop_words {
            terms.retain(|term| !stop_words.contains(&text[term]));
        }
        Ok(())
    }
}

/// Each unit, each pair of units and each word, in order of start, then of end.
///
/// Most words are a unit or a pair too, and are given once. Two kinds are given twice, because
/// they say more of a text than other terms do: a word of letters, which unlike a Chinese word has
/// no characters that count beside it, and a word of two characters that is not an everyday one.
#[inline]
fn words_and_ngrams(
    text: &[u32],
    words: impl Iterator<Item = Range<usize>>,
    predictor: &Predictor,
    terms: &mut Filler,
) {
    // Nearly every word is left out here, so the loop below seldom has to guess a branch.
    let is_character = |code: u32| kind_of(code) == Some(Kind::Character);
    let knows_everyday_words = predictor.index().has_attested;
    let mut words = words.filter(|word| match text[word.clone()] {
        [_] => false,
        [first, last] if is_character(first) & is_character(last) => {
            let ids = [first, last].map(|code| predictor.stored.vocabulary.id(code));
            knows_everyday_words && predictor.index().standing(&ids) != Standing::Attested
        }
        _ => true,
    });
    let mut waiting = words.next();
    each_unit(
        text,
        #[inline(always)]
        |unit, partner| {
            let pair = partner.map(|next| unit.span.start..next.span.end);
            if waiting.as_ref().is_none_or(|word| word.start > unit.span.start) {
                terms.add(unit.span);
                if let Some(pair) = pair {
                    terms.add(pair);
                }
                return;
            }
            let of_characters =
                partner.is_some_and(|next| [unit.kind, next.kind] == [Kind::Character; 2]);
            let ngrams = [(Some(unit.span), unit.kind == Kind::Letters), (pair, of_characters)];
            for (ngram, counts_twice) in
                ngrams.into_iter().filter_map(|(n, twice)| Some((n?, twice)))
            {
                while let Some(word) =
                    waiting.take_if(|w| (w.start, w.end) <= (ngram.start, ngram.end))
                {
                    if word != ngram || counts_twice {
                        terms.add(word);
                    }
                    waiting = words.next();
                }
                terms.add(ngram);
            }
        },
    );
    waiting.into_iter().chain(words).for_each(|word| terms.add(word));
}

/// The pairs of units, and the units that are in none. A character is not paired with letters or
/// digits here, since many writers put a space between them.
fn required_ngrams(text: &[u32], terms: &mut Filler) {
    let is_character = |unit: &Unit| unit.kind == Kind::Character;
    let mut in_a_pair = false;
    each_unit(
        text,
        #[inline(always)]
        |unit, partner| {
            let partner = partner.filter(|next| is_character(&unit) == is_character(next));
            match partner {
                Some(next) => terms.add(unit.span.start..next.span.end),
                None if !in_a_pair => terms.add(unit.span),
                None => {}
            }
            in_a_pair = partner.is_some();
        },
    );
}

/// The shortest words that make up the text. A document has those whether it has the longer words
/// as tokens or not.
fn finest_words(
    text: &[u32],
    words: impl DoubleEndedIterator<Item = Range<usize>>,
    terms: &mut Spans,
) -> Result<()> {
    // From each position, the end of the shortest word after which the rest can be made up too.
    // Whitespace and punctuation need no word.
    const NONE: u32 = u32::MAX;
    let mut next = Vec::new();
    next.try_reserve_exact(text.len() + 1)?;
    next.resize(text.len(), NONE);
    next.push(0);
    let mut words = words.rev().peekable();
    for at in (0..text.len()).rev() {
        while let Some(word) = words.next_if(|word| word.start == at) {
            if next[word.end] != NONE {
                next[at] = word.end as u32;
            }
        }
        if kind_of(text[at]).is_none() && next[at + 1] != NONE {
            next[at] = at as u32 + 1;
        }
    }
    terms.fill_with(text.len(), |terms| {
        let mut at = 0;
        while at < text.len() {
            let word = at..next[at] as usize;
            at = word.end;
            if word.len() > 1 || kind_of(text[word.start]).is_some() {
                terms.add(word);
            }
        }
    })
}
