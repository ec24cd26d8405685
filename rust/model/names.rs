//! The stored name finder: a second window network over words, which reads listed phrases
//! too, and needs no tags. It gives each word a position in a name of some kind, or outside any.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::gate::GateWeights;
use super::network::{Network, NetworkShape};
use super::tagger::{OWN_TABLES, RESERVED, StoredTagger, WINDOWS, WORD};
use crate::error::{Result, ensure};
use crate::lattice::{TagSet, position};
use crate::lexicon::{PhraseSearch, PhraseWord, Phrases};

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
    /// It is made for one model's words and names, so training drops it.
    pub gate: Option<Box<GateWeights>>,
}

/// What the name finder may do with the words that have some row.
#[derive(Clone, Copy, Debug)]
#[repr(align(4))]
pub struct Use {
    pub in_names: bool,
    pub in_phrases: bool,
    /// Rare words share their rows, so the lists have something to add.
    pub is_rare: bool,
}

/// How many rows the table of phrases needs for these classes.
pub fn phrase_rows(highest_class: u8) -> usize {
    usize::from(RESERVED) + 4 * usize::from(highest_class)
}

/// Start a search for phrases among these words. None goes on across whitespace, or a position that is
/// set in `barriers`.
#[inline(always)]
pub fn read_words(
    words: impl Iterator<Item = (Range<usize>, Use)>,
    barriers: &[bool],
    search: &mut PhraseSearch,
) {
    let mut open_end = u32::MAX;
    search.words.clear();
    search.words.extend(words.map(
        #[inline(always)]
        |(span, Use { in_phrases, is_rare, .. })| {
            let (start, end) = (span.start as u32, span.end as u32);
            let joins =
                in_phrases & (open_end == start) & (barriers.get(span.start) != Some(&true));
            open_end = select_unpredictable(in_phrases, end, u32::MAX);
            PhraseWord { start, end, joins, alone: is_rare }
        },
    ));
}

/// Give each word that is in a listed phrase the row for its position in the longest.
#[inline]
pub fn mark_phrases(search: &PhraseSearch, rows: &mut [Rows]) {
    for found in search.longest(|found| found.listing.class > 0) {
        let (first, len) = (phrase_rows(found.listing.class - 1), found.words.len());
        for (index, rows) in rows[found.words.clone()].iter_mut().enumerate() {
            rows[PHRASE] = (first + position(index, len)) as u16;
        }
    }
}

impl StoredNames {
    /// The network's shape, but with every row that a word can have.
    pub fn full_shape(&self, tagger: &StoredTagger) -> NetworkShape {
        let rows = tagger.network.shape.tables[..PHRASE].iter().map(|table| table.rows);
        self.network.shape.with_rows(rows.chain([phrase_rows(Phrases::MAX_CLASS)]))
    }

    /// For each of the tagger's rows of words.
    pub fn uses(&self, tagger: &StoredTagger) -> Vec<Use> {
        let own_rows = self.network.shape.tables[WORD].rows;
        let unlimited =
            |row: usize| Use { in_names: true, in_phrases: true, is_rare: row >= own_rows };
        let mut uses: Vec<Use> =
            (0..tagger.network.shape.tables[WORD].rows).map(unlimited).collect();
        let mut change =
            |row: u16, change: fn(&mut Use)| uses.get_mut(usize::from(row)).map(change);
        self.plain_rows.iter().for_each(|&row| _ = change(row, |own| own.in_names = false));
        self.function_rows.iter().for_each(|&row| _ = change(row, |own| own.in_phrases = false));
        tagger.shared_rows().for_each(|row| _ = change(row, |own| own.is_rare = true));
        uses
    }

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
