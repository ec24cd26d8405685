//! Policy: how a text is divided into pieces, and how the rules, the model, user words and
//! patterns together make the tokens of each.

mod coarse;
mod draft;
mod explain;
mod gate;
mod judge;
mod losses;
mod parts;
mod patterns;
mod pieces;
mod request;
mod search;
mod segmenter;
mod spans;
mod stages;
mod stop_words;
mod tagging;
#[cfg(test)]
mod tests;
mod trie;
mod user_words;
mod worker;

pub use explain::{Cause, Decision, Explanation};
pub use losses::LostEntry;
pub use pieces::{LONG_TEXT, OwnedPiece};
pub use request::{Inner, Request};
pub use segmenter::Segmenter;
pub use spans::Spans;
pub use stages::Scratch;
pub use stop_words::StopWords;
pub use user_words::{MAX_USER_WORD, Rule, UserWord};
pub use worker::{Token, Tokens, Worker};
