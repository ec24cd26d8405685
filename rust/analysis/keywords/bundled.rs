//! Keywords for Rust programs, with the lists of the Python package inside.

use std::ops::Range;
use std::sync::Arc;

use super::extractor::{Extraction, Extractor, KeywordOptions, Order};
use crate::error::Result;
use crate::segment::{Scratch, Segmenter, StopWords};
use crate::text::{character, code_points};

const FREQUENCIES: &str = include_str!("../../../python/cwsrs/data/frequencies.tsv");
const WEIGHTS: &str = include_str!("../../../python/cwsrs/data/keyword_weights.tsv");
const STOP_WORDS: &str = include_str!("../../../python/cwsrs/data/stop_words.txt");

/// Finds the words and phrases that sum a text up. It holds one thread's buffers; give each thread
/// a clone, which is cheap.
///
/// ```
/// let segmenter = cwsrs::Segmenter::bundled()?;
/// let mut extractor = cwsrs::KeywordExtractor::new(segmenter, Default::default())?;
/// let best = extractor.extract("我们都很想去北京理工大学", 1)?.next().unwrap();
/// assert_eq!((best.text, best.score), ("北京理工大学", 1.0));
/// # Ok::<(), cwsrs::Error>(())
/// ```
pub struct KeywordExtractor {
    segmenter: Segmenter,
    extractor: Arc<Extractor>,
    stop_words: Arc<StopWords>,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    scratch: Scratch,
    codes: Vec<u32>,
    extraction: Extraction,
    /// The keywords end to end, and where each is.
    keywords: String,
    spans: Vec<Range<usize>>,
}

/// A word or phrase that sums a text up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyword<'a> {
    /// As it first occurs, but for invisible characters and line breaks.
    pub text: &'a str,
    /// Above 0, and 1 for the best of a text.
    pub score: f32,
}

impl Clone for KeywordExtractor {
    fn clone(&self) -> Self {
        let Self { segmenter, extractor, stop_words, .. } = self;
        Self {
            segmenter: segmenter.clone(),
            extractor: extractor.clone(),
            stop_words: stop_words.clone(),
            buffers: Buffers::default(),
        }
    }
}

impl KeywordExtractor {
    /// It fails if one of the options' frequencies is not finite.
    pub fn new(segmenter: Segmenter, options: KeywordOptions) -> Result<Self> {
        let stop_words = Arc::new(match &options.stop_words {
            Some(words) => words.iter().map(|word| code_points(word)).collect(),
            None => STOP_WORDS.lines().map(code_points).collect(),
        });
        let extractor = Arc::new(Extractor::parse(FREQUENCIES, WEIGHTS)?.with_options(options)?);
        Ok(Self { segmenter, extractor, stop_words, buffers: Buffers::default() })
    }

    /// The `top` keywords of a text, best first. It fails where a [`Worker`](crate::Worker) would.
    pub fn extract(
        &mut self,
        text: &str,
        top: usize,
    ) -> Result<impl ExactSizeIterator<Item = Keyword<'_>>> {
        let Buffers { scratch, codes, extraction, keywords, spans } = &mut self.buffers;
        codes.clear();
        codes.try_reserve(text.len())?;
        codes.extend(text.chars().map(u32::from));
        let order = Order { top, tagged: false, stop_lists: &[&self.stop_words] };
        self.extractor.extract((&self.segmenter, scratch), codes, order, extraction)?;
        keywords.clear();
        spans.clear();
        for found in extraction.found() {
            let start = keywords.len();
            keywords
                .extend(extraction.text[found.span.clone()].iter().map(|&code| character(code)));
            spans.push(start..keywords.len());
        }
        let each = spans.iter().zip(extraction.found());
        Ok(each.map(|(span, found)| Keyword { text: &keywords[span.clone()], score: found.score }))
    }
}
