#![doc = include_str!("../docs/rust.md")]
#![deny(missing_docs)]
// Batches, rendering and pretraining are reached from Python only.
#![cfg_attr(not(all(feature = "python", feature = "train")), allow(dead_code, unused_imports))]

// Each module uses only those before it, and training none from `predict` to `batch`. Inside
// them, text is a slice of code points, as in Python, so it may hold lone surrogates.
mod error;

#[allow(unsafe_code)]
mod kernel;

mod text;

mod rules;

mod lexicon;

mod lattice;

mod model;

mod predict;

mod segment;

mod analysis;

mod batch;

mod discovery;

#[cfg(feature = "train")]
pub mod train;

#[cfg(feature = "train")]
mod pretrain;

#[cfg(feature = "python")]
#[allow(unsafe_code)]
mod py;

#[cfg(test)]
mod testing;

#[cfg(feature = "bundled")]
pub use analysis::keywords::{Frequencies, Keyword, KeywordExtractor, KeywordOptions};
#[cfg(feature = "tantivy")]
pub use analysis::tantivy;
pub use analysis::{Analyzer, Term, Terms};
pub use discovery::NewWord;
pub use error::{Error, Result};
pub use predict::Model;
pub use segment::{
    Cause, Decision, Explanation, LostEntry, Segmenter, Token, Tokens, UserWord, Worker,
};
