//! The stored name finder: a second window network over words, which reads listed phrases
//! too, and needs no tags. It gives each word a position in a name of some kind, or outside any.

use super::network::Network;
use super::tagger::{OWN_TABLES, RESERVED, WINDOWS};
use crate::error::{Result, ensure};
use crate::lattice::{TagSet, position};
use crate::lexicon::{PhraseSearch, Phrases};

/// The tags of names: people, places, organisations and others. Label 0 is outside any name, and
/// these follow.
pub const NAME_TAGS: [&str; 4] = ["nr", "ns", "nt", "nz"];
pub const NAME_SET: TagSet = TagSet { labels: 1 + NAME_TAGS.len() };

/// Its tables are the tagger's own, and then this.
pub const PHRASE: usize = OWN_TABLES;
pub const TABLES: usize = OWN_TABLES + 1;

/// A word's row in each table.
pub type Rows = [u16; TABLES];

#[derive(Clone)]
pub struct StoredNames {
    /// Its tables may have fewer rows than a tagger that was tuned later. The rest count as unknown.
    pub network: Network,
    pub phrases: Phrases,
    /// The rows of the words that are never in a name, which skip the network.
    pub plain_rows: Vec<u16>,
    /// The rows of punctuation and function words, which are in no phrase of several words.
    pub function_rows: Vec<u16>,
}

/// Give each word that is in a listed phrase the row for its position in the longest.
#[inline]
pub fn mark_phrases(search: &PhraseSearch, rows: &mut [Rows]) {
    for found in search.longest(|found| found.listing.class > 0) {
        let (first, len) = (RESERVED + 4 * u16::from(found.listing.class - 1), found.words.len());
        for (index, rows) in rows[found.words.clone()].iter_mut().enumerate() {
            rows[PHRASE] = first + position(index, len) as u16;
        }
    }
}

impl StoredNames {
    pub(super) fn validate(&self) -> Result<()> {
        self.network.validate()?;
        let shape = &self.network.shape;
        ensure!(
            shape.tables.iter().map(|table| table.window).eq(WINDOWS)
                && shape.tables.iter().all(|table| table.rows >= RESERVED.into())
                && (shape.outputs, shape.match_rows, shape.transitions) == (NAME_SET.tags(), 0, 0),
            Model,
            "the name finder's network has the wrong shape"
        );
        Ok(())
    }
}
