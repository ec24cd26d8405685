//! The terms of a text: its words in search mode and, with n-grams, its units and their pairs.

use std::ops::Range;

use super::normal::NormalText;
use super::units::{Unit, UnitKind, each_spaced, find_units, kind_of};
use crate::error::Result;
use crate::lexicon::Standing;
use crate::predict::Predictor;
use crate::segment::{Request, Scratch, Segmenter, Spans, StopWords};
use crate::text::fold::for_matching;
use crate::text::variants::{Variant, variants};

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

/// A stretch of the folded text that gives a term.
#[derive(Clone, Copy)]
pub struct TermSpan {
    start: u32,
    end: u32,
    /// Where the term's characters are: there too or, if they are others, after the text.
    first: u32,
    len: u32,
}

impl TermSpan {
    fn of(span: Range<usize>) -> Self {
        let (start, end) = (span.start as u32, span.end as u32);
        Self { start, end, first: start, len: end - start }
    }

    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn characters(self) -> Range<usize> {
        self.first as usize..(self.first + self.len) as usize
    }
}

/// A folded text and its terms. The buffers are reused from text to text.
#[derive(Default)]
pub struct Analysis {
    pub text: NormalText,
    words: Spans,
    /// Each has the form that the text does not.
    variants: Vec<Variant>,
    pub units: Vec<Unit>,
    /// In order of start, then of end.
    pub terms: Vec<TermSpan>,
    /// Those that are yet to take their places among the others.
    extra: Vec<TermSpan>,
}

impl TermSettings {
    pub fn new(ngrams: bool, stop_words: &[Vec<u32>]) -> Self {
        let normal = stop_words.iter().map(|word| NormalText::of(word).codes);
        Self { ngrams, stop_words: (!stop_words.is_empty()).then(|| normal.collect()) }
    }
}

/// Settings with the segmenter that finds the words.
#[derive(Clone, Copy)]
pub struct TermMaker<'a> {
    pub settings: &'a TermSettings,
    pub segmenter: &'a Segmenter,
}

impl TermMaker<'_> {
    /// Every stage, in order.
    pub fn analyze(
        self,
        original: &[u32],
        purpose: Purpose,
        scratch: &mut Scratch,
        analysis: &mut Analysis,
    ) -> Result<()> {
        analysis.text.read(original)?;
        analysis.fold_and_cut(self.segmenter, scratch)?;
        if analysis.respell() && !self.segmenter.has_patterns() {
            analysis.fold_and_cut(self.segmenter, scratch)?;
        }
        find_units(&analysis.text.codes, &mut analysis.units)?;
        analysis.terms.clear();
        analysis.terms.try_reserve(2 * analysis.units.len() + analysis.words.len())?;
        match (purpose, self.settings.ngrams) {
            (Purpose::Index, true) => {
                analysis.add_ngrams();
                analysis.add_telling_words(self.segmenter.predictor());
                analysis.add_other_spellings();
                analysis.add_spaced();
            }
            (Purpose::Index, false) => {
                analysis.terms.extend(analysis.words.iter().map(TermSpan::of));
                analysis.add_spaced();
            }
            (Purpose::Query, true) => analysis.add_required_ngrams()?,
            (Purpose::Query, false) => analysis.terms = analysis.finest_words()?,
        }
        analysis.merge_extra();
        let Analysis { text, terms, .. } = analysis;
        if let Some(stop_words) = &self.settings.stop_words {
            terms.retain(|term| !stop_words.contains(&text.codes[term.characters()]));
        }
        Ok(())
    }
}

impl Analysis {
    /// A text is folded before it is cut, so that its variants are cut alike, unless there are
    /// patterns: those are written for its own case, width and script.
    fn fold_and_cut(&mut self, segmenter: &Segmenter, scratch: &mut Scratch) -> Result<()> {
        let fold = |text: &mut [u32]| text.iter_mut().for_each(|code| *code = for_matching(*code));
        if !segmenter.has_patterns() {
            fold(&mut self.text.codes);
        }
        self.words.clear();
        segmenter.segment(&self.text.codes, Request::terms(true), scratch, &mut self.words)?;
        if segmenter.has_patterns() {
            fold(&mut self.text.codes);
        }
        Ok(())
    }

    /// Simplify the phrases such as 計畫, unless a word cuts through one, as in 設計/畫面.
    /// Returns whether the text has changed.
    fn respell(&mut self) -> bool {
        const LONGEST_CROSSING: usize = 8;
        let Self { text, words, variants: found, .. } = self;
        let mut has_changed = false;
        found.clear();
        found.extend(variants(&text.codes));
        for Variant { at, code, phrase } in found {
            let index = |at: usize| words.starts.partition_point(|&start| (start as usize) < at);
            let near = index(phrase.start.saturating_sub(LONGEST_CROSSING))..index(phrase.end);
            let crosses = |first: &Range<usize>, second: &Range<usize>| {
                first.start < second.start && second.start < first.end && first.end < second.end
            };
            let mut near = near.map(|index| words.get(index));
            if !near.any(|word| crosses(&word, phrase) || crosses(phrase, &word)) {
                std::mem::swap(code, &mut text.codes[*at]);
                has_changed = true;
            }
        }
        has_changed
    }

    fn add_ngrams(&mut self) {
        for (index, &unit) in self.units.iter().enumerate() {
            self.terms.push(TermSpan::of(unit.span()));
            if let Some(&next) = self.units.get(index + 1).filter(|&&next| unit.pairs_with(next)) {
                self.terms.push(TermSpan::of(unit.up_to(next)));
            }
        }
    }

    /// Most words are a unit or a pair too, and are not added. Two kinds are, because they say more
    /// of a text than other terms do: a word of letters, which unlike a Chinese word has no
    /// characters that count beside it, and a word of two characters that is not an everyday one.
    fn add_telling_words(&mut self, predictor: &Predictor) {
        let Self { text, words, units, extra, .. } = self;
        let is_character = |code: u32| kind_of(code) == Some(UnitKind::Character);
        let knows_everyday_words = predictor.index().has_attested;
        let is_telling = |word: &Range<usize>| match text.codes[word.clone()] {
            [_] => false,
            [first, last] if is_character(first) && is_character(last) => {
                let ids = [first, last].map(|code| predictor.stored.vocabulary.id(code));
                knows_everyday_words && predictor.index().standing(&ids) != Standing::Attested
            }
            _ => match units[units.partition_point(|unit| unit.span().start < word.start)..] {
                [unit, ..] if unit.span() == *word => unit.kind == UnitKind::Letters,
                [unit, next, ..] => !(unit.pairs_with(next) && unit.up_to(next) == *word),
                _ => true,
            },
        };
        extra.extend(words.iter().filter(is_telling).map(TermSpan::of));
    }

    /// A query may have either form of a variant, so its unit and its pairs come in both.
    fn add_other_spellings(&mut self) {
        let Self { text: NormalText { codes, .. }, variants, extra, .. } = self;
        let len = codes.len();
        for &Variant { at, code, .. } in variants.iter() {
            for span in [at.saturating_sub(1)..at + 1, at..at + 1, at..len.min(at + 2)] {
                let is_character = |&code: &u32| kind_of(code) == Some(UnitKind::Character);
                if codes[span.clone()].iter().all(is_character) {
                    let first = codes.len();
                    codes.extend_from_within(span.clone());
                    codes[first + at - span.start] = code;
                    extra.push(TermSpan { first: first as u32, ..TermSpan::of(span) });
                }
            }
        }
    }

    fn add_spaced(&mut self) {
        let Self { text: NormalText { codes, .. }, units, extra, .. } = self;
        let mut typed = Vec::new();
        each_spaced(codes, units, |units| {
            let first = codes.len() + typed.len();
            units.iter().for_each(|unit| typed.extend_from_slice(&codes[unit.span()]));
            let (first, len) = (first as u32, (codes.len() + typed.len() - first) as u32);
            extra.push(TermSpan {
                start: units[0].start,
                end: units[units.len() - 1].end,
                first,
                len,
            });
        });
        codes.append(&mut typed);
    }

    /// Plainly: append them and sort, which makes a call 12% slower on paragraphs.
    fn merge_extra(&mut self) {
        let (Self { terms, extra, .. }, order) = (self, |term: &TermSpan| (term.start, term.end));
        let mut end = terms.len();
        extra.sort_by_key(order);
        terms.extend_from_slice(extra);
        while let Some(term) = extra.pop() {
            while end > 0 && order(&terms[end - 1]) > order(&term) {
                terms[end + extra.len()] = terms[end - 1];
                end -= 1;
            }
            terms[end + extra.len()] = term;
        }
    }

    /// The pairs of units, and the units that are in none. Characters pair only inside a word, so
    /// that a document may have the words apart or in another order.
    fn add_required_ngrams(&mut self) -> Result<()> {
        let words = self.finest_words()?;
        let starts_a_word = |at: u32| words.binary_search_by_key(&at, |word| word.start).is_ok();
        let is_character = |unit: Unit| unit.kind == UnitKind::Character;
        let mut in_a_pair = false;
        for (index, &unit) in self.units.iter().enumerate() {
            let partner = self.units.get(index + 1).filter(|&&next| {
                unit.pairs_with(next)
                    && is_character(unit) == is_character(next)
                    && !(is_character(next) && starts_a_word(next.start))
            });
            match partner {
                Some(&next) => self.terms.push(TermSpan::of(unit.up_to(next))),
                None if !in_a_pair => self.terms.push(TermSpan::of(unit.span())),
                None => {}
            }
            in_a_pair = partner.is_some();
        }
        Ok(())
    }

    /// The shortest words that make up the text. A document has those whether it has the longer
    /// words as tokens or not.
    fn finest_words(&self) -> Result<Vec<TermSpan>> {
        // From each position, the end of the shortest word after which the rest can be made up too.
        // Whitespace and punctuation need no word.
        const NONE: u32 = u32::MAX;
        let (text, mut next) = (&self.text.codes, Vec::new());
        next.try_reserve_exact(text.len() + 1)?;
        next.resize(text.len(), NONE);
        next.push(0);
        let mut words = (0..self.words.len()).rev().map(|index| self.words.get(index)).peekable();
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
        let step = |at: usize| (at < text.len()).then(|| at..next[at] as usize);
        let steps = std::iter::successors(step(0), |word| step(word.end));
        let words = steps.filter(|word| word.len() > 1 || kind_of(text[word.start]).is_some());
        Ok(words.map(TermSpan::of).collect())
    }
}
