//! Word lists and other tables of strings: as a model stores them, and indexed for speed.

mod index;
mod stored;

pub use index::{Index, Matches};
pub use stored::{LONGEST, Lexicon, MAX_SOURCES, Source, Strings, first_rows, margin, reach};
