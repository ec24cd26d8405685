//! What is made of tokens: the terms of a search index, and keywords.

mod analyzer;
mod cleaning;
mod terms;
mod units;

pub use analyzer::{Analyzer, Term, Terms};
pub use cleaning::clean;
pub use terms::{Analysis, Purpose, TermSettings};
