//! Fast, approximate matching of a lexicon. Good enough for a feature; whatever reports words to
//! the user confirms them with [`Lexicon::find`].

use super::stored::{LONGEST, Lexicon};
use crate::kernel::{FingerprintTable, Kernel, Round};

/// A text of at most so many characters is too short for arithmetic to hide the waits for memory.
const SHORT: usize = 24;

pub struct Index {
    kernel: Kernel,
    table: FingerprintTable,
    has_singles: bool,
}

/// The state of a search for the lexicon's strings in a text.
#[derive(Default)]
pub struct Matches {
    /// By length, from 1. The one past the longest is never looked up.
    rounds: [Round; LONGEST + 1],
}

impl Matches {
    /// The strings of `len` characters, once [`Index::find`] has looked for them.
    #[inline]
    pub fn of_length(&self, len: usize) -> &Round {
        &self.rounds[len - 1]
    }
}

/// The hashes of the first `len` characters of longer strings. One may come once for each length.
fn prefixes(lexicon: &Lexicon, len: usize) -> impl Iterator<Item = u32> {
    // Every position is probed for a pair, so single characters need no such mark.
    (len + 1..=LONGEST).filter(move |_| len > 1).flat_map(move |longer| {
        let strings = lexicon.by_length[longer - 1].ids.chunks_exact(longer);
        let mut previous = None;
        let hashes = strings.map(move |string| FingerprintTable::hash(&string[..len]));
        hashes.filter(move |&hash| previous.replace(hash) != Some(hash))
    })
}

impl Index {
    pub fn new(lexicon: &Lexicon, kernel: Kernel) -> Self {
        let count =
            |len: usize| lexicon.by_length[len - 1].classes.len() + prefixes(lexicon, len).count();
        let counts: Vec<_> = (1..=LONGEST).map(count).collect();
        let mut table = FingerprintTable::with_capacities(&counts);
        // A batch at a time, so that their cache misses overlap.
        let mut batch = Vec::with_capacity(128);
        for (strings, len) in lexicon.by_length.iter().zip(1..) {
            let whole = strings.ids.chunks_exact(len).zip(&strings.classes);
            let whole = whole.map(|(ids, &class)| (FingerprintTable::hash(ids), Some(class)));
            whole.chain(prefixes(lexicon, len).map(|hash| (hash, None))).for_each(|entry| {
                batch.push(entry);
                if batch.len() == batch.capacity() {
                    kernel.insert(&mut table, len, &batch);
                    batch.clear();
                }
            });
            kernel.insert(&mut table, len, &batch);
            batch.clear();
        }
        Self { kernel, table, has_singles: !lexicon.by_length[0].classes.is_empty() }
    }

    #[inline]
    pub fn class(&self, string: &[u16]) -> Option<usize> {
        let fits = (1..=LONGEST).contains(&string.len());
        fits.then(|| self.table.class(string.len(), FingerprintTable::hash(string)))?
    }

    /// Start a search from the first `count` of `ids`, which goes on for at least [`LONGEST`] more.
    /// Returns the shortest length that may have hits. Those of one character are found at once.
    #[inline]
    pub fn start(&self, ids: &[u16], count: usize, matches: &mut Matches) -> usize {
        let [singles, pairs, ..] = &mut matches.rounds;
        if self.has_singles {
            self.kernel.start_search(&self.table, 1, (ids, count), singles);
            self.kernel.probe(&self.table, 1, ids, singles, pairs);
        }
        self.kernel.start_search(&self.table, 2, (ids, count), pairs);
        if count <= SHORT {
            // Ask for all that the next two rounds might read, rather than wait three times.
            for triple in ids[..count].windows(3) {
                self.table.prefetch_bucket(3, FingerprintTable::hash(triple));
            }
            for four in ids[..count].windows(4) {
                self.table.prefetch_bucket(4, FingerprintTable::hash(four));
            }
        }
        if self.has_singles { 1 } else { 2 }
    }

    /// Find the strings of `len` characters, after those of one less. Returns false if there can be
    /// none this long. It ends by asking for the memory that the next call will read, so the caller
    /// should do other work between them.
    #[inline]
    pub fn find(&self, ids: &[u16], len: usize, matches: &mut Matches) -> bool {
        match &mut matches.rounds[len - 1..] {
            [round, next, ..] if !round.is_empty() => {
                self.kernel.probe(&self.table, len, ids, round, next);
                true
            }
            _ => false,
        }
    }
}
