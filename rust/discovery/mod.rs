//! Finding the words and names that recur in raw text, and that the segmenter gets wrong.
//!
//! A sample of the text is segmented and indexed as a concordance. Each string that recurs is then
//! judged by all of its occurrences together.

mod candidate;
mod concordance;
mod list;
mod sample;

pub use list::{NewWord, discover};
pub use sample::Sample;
