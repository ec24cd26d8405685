//! What is made of tokens: the terms of a search index, and keywords.

mod analyzer;
mod cleaning;
mod highlight;
pub mod keywords;
mod normal;
#[cfg(feature = "tantivy")]
pub mod tantivy;
mod terms;
mod units;

pub use analyzer::{Analyzer, Term, Terms};
pub use terms::{Analysis, Purpose, TermMaker, TermSettings};
