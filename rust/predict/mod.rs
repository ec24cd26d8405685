//! Arithmetic: a model quantised to integers, which scores characters and tags words.

mod model;
mod names;
mod predictor;
mod quantised;
mod scorer;
mod tagger;
#[cfg(test)]
mod tests;
mod windows;

pub use model::Model;
pub use names::{Compound, NameSearch};
pub use predictor::{Lattice, Predictor};
pub use tagger::{Sentence, Tagger, UNTAGGED};
