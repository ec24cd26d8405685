//! The analyzer for Rust programs: `&str` in, terms out.

use std::ops::Range;
use std::sync::Arc;

use super::terms::{Analysis, Purpose, TermMaker, TermSettings, TermSpan};
use crate::error::Result;
use crate::segment::{Scratch, Segmenter};
use crate::text::{character, code_points, decode_utf8};

/// Makes the terms of a search index. They are folded: narrow, in lower case and simplified.
/// Threads can share it, and a clone is cheap.
///
/// ```
/// let analyzer = cwsrs::Analyzer::new(cwsrs::Segmenter::bundled()?);
/// let (document, query) = (analyzer.terms("他買了新電腦")?, analyzer.query("电脑")?);
/// let found = document.iter().find(|term| query.iter().any(|wanted| wanted.text == term.text));
/// assert_eq!(found.unwrap().byte_range, 12..18);
/// # Ok::<(), cwsrs::Error>(())
/// ```
#[derive(Clone)]
pub struct Analyzer {
    segmenter: Segmenter,
    pub(super) settings: Arc<TermSettings>,
}

impl Analyzer {
    /// With n-grams, and with no stop words.
    pub fn new(segmenter: Segmenter) -> Self {
        Self { segmenter, settings: Arc::new(TermSettings::new(true, &[])) }
    }

    /// Without n-grams there are words only, which makes an index a third of the size.
    #[must_use]
    pub fn with_ngrams(mut self, ngrams: bool) -> Self {
        Arc::make_mut(&mut self.settings).ngrams = ngrams;
        self
    }

    /// Leave out these terms, in whatever case, width or script they are written.
    #[must_use]
    pub fn with_stop_words(self, words: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let words: Vec<_> = words.into_iter().map(|word| code_points(word.as_ref())).collect();
        Self { settings: Arc::new(TermSettings::new(self.settings.ngrams, &words)), ..self }
    }

    /// The terms of a document, or of a query that is ranked. It fails where a
    /// [`Worker`](crate::Worker) would.
    pub fn terms(&self, text: &str) -> Result<Terms> {
        self.analyze(text, Purpose::Index)
    }

    /// The terms that a document must have to match the query `text`.
    pub fn query(&self, text: &str) -> Result<Terms> {
        self.analyze(text, Purpose::Query)
    }

    /// The bytes of `text` to mark as a result for `query`, in order. No two ranges touch.
    pub fn highlight(&self, text: &str, query: &str) -> Result<Vec<Range<usize>>> {
        let (mut codes, mut offsets) = (Vec::new(), Vec::new());
        decode_utf8(text, &mut codes, &mut offsets)?;
        let (query, analyses) = (code_points(query), &mut Default::default());
        let ranges =
            Scratch::with(|scratch| self.maker().highlight(&codes, &query, scratch, analyses))?;
        Ok(ranges.iter().map(|range| bytes(&offsets, range)).collect())
    }

    fn maker(&self) -> TermMaker<'_> {
        TermMaker { settings: &self.settings, segmenter: &self.segmenter }
    }

    fn analyze(&self, text: &str, purpose: Purpose) -> Result<Terms> {
        let (mut codes, mut terms) = (Vec::new(), Terms::default());
        let Terms { analysis, offsets, folded, folded_offsets } = &mut terms;
        decode_utf8(text, &mut codes, offsets)?;
        Scratch::with(|scratch| self.maker().analyze(&codes, purpose, scratch, analysis))?;
        folded.try_reserve(text.len())?;
        folded.extend(analysis.text.codes.iter().map(|&code| character(code)));
        decode_utf8(folded, &mut codes, folded_offsets)?;
        Ok(terms)
    }
}

fn bytes(offsets: &[u32], characters: &Range<usize>) -> Range<usize> {
    offsets[characters.start] as usize..offsets[characters.end] as usize
}

/// The terms of a text.
#[derive(Default)]
pub struct Terms {
    pub(super) analysis: Analysis,
    /// The byte at which each character of the original starts, and then its length.
    offsets: Vec<u32>,
    folded: String,
    folded_offsets: Vec<u32>,
}

/// A term, and where it stands in the original text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term<'a> {
    /// Its folded characters.
    pub text: &'a str,
    /// Where it is, in characters.
    pub char_range: Range<usize>,
    /// Where it is, in bytes.
    pub byte_range: Range<usize>,
}

impl Terms {
    /// The terms, in order of start.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Term<'_>> {
        self.analysis.terms.iter().map(|&term| self.at(term))
    }

    pub(super) fn at(&self, term: TermSpan) -> Term<'_> {
        let text = &self.folded[bytes(&self.folded_offsets, &term.characters())];
        let char_range = self.analysis.text.origin(term.span());
        Term { text, byte_range: bytes(&self.offsets, &char_range), char_range }
    }
}
