//! Word lists and other tables of strings: as a model stores them, and indexed for speed.

mod confirmed;
mod index;
mod phrases;
mod starts;
mod stored;

pub use confirmed::Confirmed;
pub use index::{Hit, Index, MAX_POSITIONS, Search, hash};
pub use phrases::{Listing, PhraseIndex, PhraseSearch, PhraseWord, Phrases};
pub use starts::WordStarts;
pub use stored::{
    CORPUS_WORDS, LONGEST, Lexicon, LexiconSource, MAX_SOURCES, SortedStrings, Standing,
    first_rows, margin, reach,
};
