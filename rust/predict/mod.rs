//! Arithmetic: a model quantised to integers, which scores characters and tags words.

mod model;
mod predictor;
mod quantised;
mod scorer;
mod tagger;
#[cfg(test)]
mod tests;

pub use model::Model;
pub use predictor::{Lattice, Predictor};
pub use tagger::{Sentence, Tagger, UNTAGGED};
