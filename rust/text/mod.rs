//! Characters and strings: classes, folding, a model's vocabulary, decoding.

pub mod class;
mod code_points;
mod decode;
pub mod fold;
pub mod key_table;
pub mod keys;
pub mod sentences;
mod traits;
pub mod variants;
pub mod vocabulary;

pub use code_points::{character, check_length, code_points, decode_utf8};
pub use decode::TextDecoder;
pub use traits::Traits;
pub use vocabulary::Vocabulary;
