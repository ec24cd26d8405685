//! Keywords. A text's coarse tokens become words; runs of words become candidates; and a linear
//! model or TextRank ranks those.
//!
//! No stage needs the tagger, which takes longer than all of them together. A word's class is the
//! one that it usually has, from the glossary.

#[cfg(feature = "bundled")]
mod bundled;
mod extractor;
mod glossary;
mod lines;
mod ranking;
mod textrank;
mod words;

#[cfg(feature = "bundled")]
pub use bundled::{Keyword, KeywordExtractor, KeywordOptions};
pub use extractor::{Extraction, Extractor, Method, Order, Ranked};
pub use glossary::Frequencies;
pub use ranking::NamedFeatures;
pub use words::{CutText, Longest};
