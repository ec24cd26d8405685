//! Fast, approximate lexicon matching. Good enough for a feature; whatever reports words to the
//! user confirms them with [`Lexicon::find`].

use super::lexicon::{LONGEST, Lexicon};
use crate::kernel::{Candidate, Hit, Kernel, PrintTable};

pub struct Index {
    kernel: Kernel,
    /// One part per length, so that the busy one for pairs stays in cache.
    table: PrintTable,
    has_singles: bool,
}

/// The state of a search for the lexicon's strings in a text.
#[derive(Default)]
pub struct Probes {
    candidates: Vec<Candidate>,
    alive: usize,
    /// Per length, room for a hit at every position, and how many there are.
    hits: [(Vec<Hit>, usize); LONGEST],
}

impl Probes {
    pub fn hits(&self, len: usize) -> &[Hit] {
        let (hits, count) = &self.hits[len - 1];
        &hits[..*count]
    }
}

/// The distinct first `len` characters of the longer strings. One may come once per shelf.
fn prefixes(lexicon: &Lexicon, len: usize) -> impl Iterator<Item = u32> {
    // Every position is probed for a pair, so single characters need no such mark.
    (len + 1..=LONGEST).filter(move |_| len > 1).flat_map(move |longer| {
        let strings = lexicon.shelves[longer - 1].strings.chunks_exact(longer);
        let mut previous = None;
        let hashes = strings.map(move |string| PrintTable::hash(&string[..len]));
        hashes.filter(move |&hash| previous.replace(hash) != Some(hash))
    })
}

impl Index {
    pub fn new(lexicon: &Lexicon, kernel: Kernel) -> Self {
        let room =
            |len: usize| lexicon.shelves[len - 1].classes.len() + prefixes(lexicon, len).count();
        let mut table = PrintTable::with_capacities(&(1..=LONGEST).map(room).collect::<Vec<_>>());
        let mut entries = Vec::new();
        for (part, shelf) in lexicon.shelves.iter().enumerate() {
            let words = shelf.strings.chunks_exact(part + 1).zip(&shelf.classes);
            let words = words.map(|(string, &class)| (PrintTable::hash(string), Some(class)));
            words.chain(prefixes(lexicon, part + 1).map(|hash| (hash, None))).for_each(|entry| {
                entries.push(entry);
                if entries.len() == 128 {
                    kernel.insert(&mut table, part, &entries);
                    entries.clear();
                }
            });
            kernel.insert(&mut table, part, &entries);
            entries.clear();
        }
        Self { kernel, table, has_singles: !lexicon.shelves[0].classes.is_empty() }
    }

    pub fn class(&self, string: &[u16]) -> Option<usize> {
        let part = string.len().checked_sub(1).filter(|&part| part < LONGEST)?;
        self.table.class(part, PrintTable::hash(string))
    }

    /// Begin a search for the strings that start at the first `count` of `ids`, which goes on for
    /// at least `LONGEST - 1` more. [`Self::advance`] then finds those of each length from 2.
    ///
    /// Each call ends by asking for the memory that the next will read, so the caller should do
    /// other work between them.
    #[inline]
    pub fn begin(&self, ids: &[u16], count: usize, probes: &mut Probes) {
        if probes.candidates.len() < count {
            probes.candidates.resize(count, Candidate::default());
            probes.hits.iter_mut().for_each(|(hits, _)| hits.resize(count, Hit::default()));
        }
        let candidates = &mut probes.candidates[..count];
        let (singles, found) = &mut probes.hits[0];
        *found = 0;
        if self.has_singles {
            candidates.iter_mut().zip(0..).for_each(|(slot, at)| *slot = Candidate { hash: 0, at });
            self.table.aim(0, ids, candidates);
            (*found, _) = self.kernel.probe(&self.table, 0, candidates, singles);
        }
        self.kernel.aim_at_pairs(&self.table, 1, ids, candidates);
        probes.alive = count;
    }

    #[inline]
    pub fn advance(&self, ids: &[u16], len: usize, probes: &mut Probes) {
        let (candidates, (hits, found)) =
            (&mut probes.candidates[..probes.alive], &mut probes.hits[len - 1]);
        *found = 0;
        if !candidates.is_empty() {
            (*found, probes.alive) = self.kernel.probe(&self.table, len - 1, candidates, hits);
            if len < LONGEST {
                self.table.aim(len, &ids[len..], &mut candidates[..probes.alive]);
            }
        }
    }
}
