//! Keywords. A text's tokens become words, with names joined; runs of words become candidate
//! phrases; and a linear model or TextRank ranks those.
//!
//! No stage needs the tagger, which takes longer than all of them together. A word's class is the
//! one that it usually has, from the vocabulary.

#[cfg(feature = "bundled")]
mod bundled;
mod class;
mod extractor;
mod names;
mod phrases;
mod ranking;
mod table;
mod textrank;
mod tournament;
mod vocabulary;
mod words;

#[cfg(feature = "bundled")]
pub use bundled::{Keyword, KeywordExtractor};
pub use extractor::{Example, Extraction, Extractor, Found, KeywordOptions, Order};
pub use vocabulary::Frequencies;
