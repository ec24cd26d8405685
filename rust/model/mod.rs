//! The stored model: what training produces, a file holds and a predictor is compiled from.

mod file;
pub mod gate;
pub mod names;
pub mod network;
mod stored;
pub mod tagger;
mod threads;

pub use network::Network;
pub use stored::{FORMAT_VERSION, MAX_LABELS, PUNCTUATION_TAGS, StoredModel, Task};
pub use tagger::StoredTagger;
pub use threads::side_by_side;
