//! The stored part-of-speech tagger: a window network over words.

use super::network::Network;
use crate::error::{Result, ensure};
use crate::lexicon::Lexicon;

/// Rows that every table of the tagger starts with.
pub const UNKNOWN: u16 = 0;
pub const BEFORE: u16 = 1;
pub const AFTER: u16 = 2;
pub const RESERVED: u16 = 3;

/// The tagger's tables, in order. One more follows for each of [`StoredTagger::sources`].
pub const WORD: usize = 0;
pub const FIRST_CHARACTER: usize = 1;
pub const LAST_CHARACTER: usize = 2;
pub const LENGTH: usize = 3;
pub const OWN_TABLES: usize = 4;
/// How many words each is read for. The last is the name finder's table of phrases.
pub const WINDOWS: [usize; OWN_TABLES + 1] = [5, 1, 3, 1, 3];
/// The most neighbours that a word sees on each side.
pub const RADIUS: usize = WINDOWS[WORD] / 2;

/// Stands for the tag of a word that may have any.
pub const AMBIGUOUS: u16 = u16::MAX;

/// Longer words share the row of this length.
pub const LENGTHS: usize = 6;

#[inline]
pub fn length_row(len: usize) -> u16 {
    RESERVED + len.clamp(1, LENGTHS) as u16 - 1
}

/// The row for a value in a word list; 0 is the value of a word that the list lacks.
#[inline]
pub fn value_row(value: u16) -> u16 {
    if value == 0 { UNKNOWN } else { RESERVED + value - 1 }
}

#[derive(Clone)]
pub struct StoredTagger {
    pub network: Network,
    /// The folded characters that have a row, from row `RESERVED` on.
    pub characters: Vec<u32>,
    /// The known words in folded code points, each followed by [`Self::SEPARATOR`].
    pub words: Vec<u32>,
    /// The row of each word. A rare word has the one that its usual tag has in `rare_rows`.
    pub rows: Vec<u16>,
    pub rare_rows: Vec<u16>,
    /// The tags that each word may have: its only one; or the number of labels plus an index into
    /// `tag_sets`; or `AMBIGUOUS` for any.
    pub tags: Vec<u16>,
    /// Each has up to four tags, and repeats its last if it has fewer.
    pub tag_sets: Vec<[u16; 4]>,
    /// The lexicon's sources whose value for a word the tagger reads.
    pub sources: Vec<usize>,
}

/// A known word, its row, and its item of [`StoredTagger::tags`].
pub struct TaggerEntry<'a> {
    pub word: &'a [u32],
    pub row: u16,
    pub tag: u16,
}

impl StoredTagger {
    pub const SEPARATOR: u32 = u32::MAX;

    pub fn entries(&self) -> impl Iterator<Item = TaggerEntry<'_>> {
        let words = self.words.split(|&code| code == Self::SEPARATOR);
        words.zip(&self.rows).zip(&self.tags).map(|((word, &row), &tag)| TaggerEntry {
            word,
            row,
            tag,
        })
    }

    /// The rows of the words that have none of their own.
    pub fn shared_rows(&self) -> impl Iterator<Item = u16> {
        (0..RESERVED).chain(self.rare_rows.iter().copied())
    }

    pub(super) fn validate(&self, lexicon: &Lexicon, labels: usize) -> Result<()> {
        self.network.validate()?;
        let shape = &self.network.shape;
        let rows = |table: usize| shape.tables[table].rows;
        let reserved = usize::from(RESERVED);
        let listed = |(&source, table): (&usize, usize)| {
            lexicon
                .sources
                .get(source)
                .is_some_and(|s| rows(table) == reserved + usize::from(s.values))
        };
        ensure!(
            shape.tables.len() == OWN_TABLES + self.sources.len()
                && (shape.outputs, shape.match_rows, shape.transitions) == (labels, 0, 0)
                && shape.outputs > 0
                && self.rare_rows.len() == shape.outputs
                && rows(WORD) >= reserved
                && self.tags.len() == self.rows.len()
                && self.tags.iter().all(|&tag| tag == AMBIGUOUS
                    || usize::from(tag) < shape.outputs + self.tag_sets.len())
                && shape.outputs + self.tag_sets.len() < AMBIGUOUS.into()
                && self.tag_sets.as_flattened().iter().all(|&tag| usize::from(tag) < shape.outputs)
                && shape
                    .tables
                    .iter()
                    .zip(&WINDOWS[..OWN_TABLES])
                    .all(|(table, &window)| table.window == window)
                && shape.tables[OWN_TABLES..].iter().all(|table| table.window == 1)
                && self
                    .rows
                    .iter()
                    .chain(&self.rare_rows)
                    .all(|&row| usize::from(row) < rows(WORD))
                && self.words.iter().filter(|&&code| code == Self::SEPARATOR).count()
                    == self.rows.len()
                && [FIRST_CHARACTER, LAST_CHARACTER].map(rows)
                    == [reserved + self.characters.len(); 2]
                && rows(LENGTH) == reserved + LENGTHS
                && self.sources.iter().zip(OWN_TABLES..).all(listed),
            Model,
            "the tagger does not fit its words and tags"
        );
        Ok(())
    }
}
