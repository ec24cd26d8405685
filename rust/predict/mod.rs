//! Arithmetic: a model quantised to integers, which scores characters and tags words.

mod enclosed;
mod model;
mod names;
mod predictor;
mod quantised;
mod scorer;
mod tagger;
#[cfg(test)]
mod tests;
mod windows;
mod words;

pub use enclosed::each_enclosed;
pub use model::Model;
pub use names::{Compound, CompoundKind, NameSearch, NamedText, fits_among};
pub use predictor::{Lattice, Predictor};
pub use scorer::Recording;
pub use tagger::TagSearch;
pub use words::{KnownWords, Lines, UNTAGGED};
