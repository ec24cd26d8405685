//! Fast, approximate matching of a lexicon. Good enough for a feature; whatever reports words to
//! the user confirms them with [`Lexicon::find`].

use super::stored::{LONGEST, Lexicon};
use crate::kernel::{FingerprintTable, Kernel, Ops, Round, Simd};

/// A text of at most so many characters is too short for arithmetic to hide the waits for memory,
/// so the first three rounds ask for theirs at once.
const SHORT: usize = 24;

pub struct Index {
    table: FingerprintTable,
    has_singles: bool,
}

/// The state of a search for the lexicon's strings in a text.
#[derive(Default)]
pub struct Matches {
    /// By length, from 1. The one past the longest is never looked up.
    rounds: [Round; LONGEST + 1],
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
        Self { table, has_singles: !lexicon.by_length[0].classes.is_empty() }
    }

    #[inline]
    pub fn class(&self, string: &[u16]) -> Option<usize> {
        let fits = (1..=LONGEST).contains(&string.len());
        fits.then(|| self.table.class(string.len(), FingerprintTable::hash(string)))?
    }

    /// Start a search from the first `count` of `ids`, which goes on for at least [`LONGEST`] more.
    /// Returns the length to give [`Self::find`] first.
    #[inline(always)]
    pub fn start<S: Simd>(
        &self,
        ops: Ops<S>,
        ids: &[u16],
        count: usize,
        matches: &mut Matches,
    ) -> usize {
        ops.start_search(&self.table, 2, (ids, count), &mut matches.rounds[1]);
        if count <= SHORT {
            ops.prefetch_longer(&self.table, ids, &matches.rounds[1]);
        }
        if self.has_singles {
            ops.start_search(&self.table, 1, (ids, count), &mut matches.rounds[0]);
        }
        if self.has_singles { 1 } else { 2 }
    }

    /// The strings of `len` characters, after those of one less; nothing if there can be none this
    /// long. It ends by asking for the memory that the next call will read, so the caller should do
    /// other work between them.
    #[inline(always)]
    pub fn find<'a, S: Simd>(
        &self,
        ops: Ops<S>,
        ids: &[u16],
        len: usize,
        matches: &'a mut Matches,
    ) -> Option<&'a Round> {
        // Every position is probed for a pair, whatever its first character is.
        let next = if len == 1 { LONGEST } else { len };
        let [round, next] = matches.rounds.get_disjoint_mut([len - 1, next]).ok()?;
        if round.is_empty() {
            return None;
        }
        ops.probe(&self.table, len, ids, round, next);
        Some(round)
    }
}
