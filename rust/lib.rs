//! Chinese word segmentation and part-of-speech tagging with a small neural network, after
//! Zheng, Chen and Xu (2013). Equation numbers in comments are that paper's.
//!
//! A [`Segmenter`] is a [`Model`] with your own words and patterns, which threads can share. A
//! [`Worker`] holds one thread's buffers, and turns text into [`Token`]s.
//!
//! ```
//! let mut segmenter = cwsrs::Segmenter::bundled()?;
//! segmenter.add_word(cwsrs::UserWord::new("青禾云图").with_tag("nt"))?;
//! let mut worker = segmenter.worker();
//!
//! let words: Vec<&str> = worker.cut("我们喜欢北京")?.map(|token| token.text()).collect();
//! assert_eq!(words, ["我们", "喜欢", "北京"]);
//!
//! let last = worker.tag("参观青禾云图")?.last().unwrap();
//! assert_eq!((last.char_range(), last.byte_range(), last.tag()), (2..6, 6..18, Some("nt")));
//! # Ok::<(), cwsrs::Error>(())
//! ```
//!
//! | Feature | Adds | Default |
//! | --- | --- | --- |
//! | `bundled` | The model of the Python package, inside your program | yes |
//! | `train` | The module `train` | yes |
//! | `python` | The Python extension module | no |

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
pub use analysis::{Analyzer, Term, Terms};
pub use error::{Error, Result};
pub use predict::Model;
pub use segment::{Segmenter, Token, Tokens, UserWord, Worker};
