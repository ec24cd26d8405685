//! Keywords for Rust programs, with the lists of the Python package inside.

use std::ops::Range;
use std::sync::Arc;

use super::extractor::{Extraction, Extractor, Method, Order};
use super::glossary::Frequencies;
use super::words::Longest;
use crate::error::Result;
use crate::segment::{Scratch, Segmenter, StopWords};
use crate::text::{character, code_points};

const FREQUENCIES: &str = include_str!("../../../python/cwsrs/data/frequencies.tsv");
const WEIGHTS: &str = include_str!("../../../python/cwsrs/data/keyword_weights.tsv");
const STOP_WORDS: &str = include_str!("../../../python/cwsrs/data/stop_words.txt");

/// How to find keywords. The default is phrases of any tags, by the shipped lists.
#[derive(Clone, Debug, Default)]
pub struct KeywordOptions {
    /// The words that are in no keyword, in place of the shipped ones.
    pub stop_words: Option<Vec<String>>,
    /// Document frequencies, in place of the shipped ones.
    pub frequencies: Option<Frequencies>,
    /// If there are any, each word of a keyword has one of these tags.
    pub tags: Vec<String>,
    /// Whether a keyword is a single word or name, and never a phrase.
    pub words_only: bool,
    /// Whether words are ranked by which others they occur near. It implies `words_only`.
    pub textrank: bool,
}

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
#[derive(Clone)]
pub struct KeywordExtractor {
    segmenter: Segmenter,
    extractor: Extractor,
    stop_words: Arc<StopWords>,
    buffers: KeywordBuffers,
}

#[derive(Default)]
struct KeywordBuffers {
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

impl Clone for KeywordBuffers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl KeywordExtractor {
    /// It fails if one of the options' frequencies is not finite.
    pub fn new(segmenter: Segmenter, options: KeywordOptions) -> Result<Self> {
        let KeywordOptions { stop_words, frequencies, tags, words_only, textrank } = options;
        let stop_words = Arc::new(match stop_words {
            Some(words) => words.iter().map(|word| code_points(word)).collect(),
            None => STOP_WORDS.lines().map(code_points).collect(),
        });
        let longest = if words_only { Longest::Word } else { Longest::Phrase };
        let method = Method { tags, longest, textrank };
        let extractor = Extractor::parse(FREQUENCIES, WEIGHTS)?.with(method, frequencies)?;
        Ok(Self { segmenter, extractor, stop_words, buffers: KeywordBuffers::default() })
    }

    /// The `top` keywords of a text, best first. It fails where a [`Worker`](crate::Worker) would.
    pub fn extract(
        &mut self,
        text: &str,
        top: usize,
    ) -> Result<impl ExactSizeIterator<Item = Keyword<'_>>> {
        let KeywordBuffers { scratch, codes, extraction, keywords, spans } = &mut self.buffers;
        codes.clear();
        codes.try_reserve(text.len())?;
        codes.extend(text.chars().map(u32::from));
        let order = Order { top, tagged: false, stop_lists: &[&self.stop_words] };
        self.extractor.extract(&self.segmenter, scratch, codes, order, extraction)?;
        keywords.clear();
        spans.clear();
        for found in &extraction.found {
            let start = keywords.len();
            keywords.extend(
                extraction.text.codes[found.span.clone()].iter().map(|&code| character(code)),
            );
            spans.push(start..keywords.len());
        }
        let each = spans.iter().zip(&extraction.found);
        Ok(each.map(|(span, found)| Keyword { text: &keywords[span.clone()], score: found.score }))
    }
}
