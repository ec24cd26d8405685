//! Fast, approximate lexicon matching. Good enough for a feature; whatever reports words to the
//! user confirms them with [`Lexicon::find`].

use super::lexicon::{LONGEST, Lexicon};
use crate::kernel::{Candidate, Hit, Kernel, PrintTable};

pub struct Index {
    kernel: Kernel,
    /// One table per length, so that the busy one for pairs stays in cache.
    tables: Vec<PrintTable>,
    has_singles: bool,
}

/// Scratch space for [`Index::scan`].
#[derive(Default)]
pub struct Probes {
    candidates: Vec<Candidate>,
    hits: Vec<Hit>,
}

/// The distinct first `len` characters of the longer strings. One may come once per shelf.
fn prefixes(lexicon: &Lexicon, len: usize) -> impl Iterator<Item = u64> {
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
        let mut entries = Vec::new();
        let tables = lexicon.shelves.iter().zip(1..).map(|(shelf, len)| {
            let words = shelf.strings.chunks_exact(len).zip(&shelf.classes);
            entries.clear();
            entries.extend(words.map(|(string, &class)| (PrintTable::hash(string), Some(class))));
            prefixes(lexicon, len).for_each(|hash| entries.push((hash, None)));
            let mut table = PrintTable::with_capacity(entries.len());
            entries.chunks(128).for_each(|some| kernel.insert(&mut table, some));
            table
        });
        Self {
            kernel,
            tables: tables.collect(),
            has_singles: !lexicon.shelves[0].classes.is_empty(),
        }
    }

    pub fn class(&self, string: &[u16]) -> Option<usize> {
        self.tables.get(string.len().checked_sub(1)?)?.class(PrintTable::hash(string))
    }

    /// Report the strings that start at the first `count` of `ids`, one length at a time.
    /// `ids` goes on for at least `LONGEST - 1` more.
    #[inline]
    pub fn scan(
        &self,
        ids: &[u16],
        count: usize,
        probes: &mut Probes,
        mut found: impl FnMut(usize, &[Hit]),
    ) {
        if probes.hits.len() < count {
            probes.hits.resize(count, Hit::default());
            probes.candidates.resize(count, Candidate::default());
        }
        let Probes { candidates, hits } = probes;
        let candidates = &mut candidates[..count];
        if self.has_singles {
            candidates.iter_mut().zip(0..).for_each(|(slot, at)| *slot = Candidate { hash: 0, at });
            let (singles, _) = self.kernel.probe(&self.tables[0], ids, candidates, hits);
            found(1, &hits[..singles]);
        }
        for ((slot, &id), at) in candidates.iter_mut().zip(ids).zip(0..) {
            *slot = Candidate { hash: PrintTable::extend(0, id), at };
        }
        let (mut alive, mut len) = (count, 2);
        while alive > 0 && len <= LONGEST {
            let table = &self.tables[len - 1];
            let (words, longer) =
                self.kernel.probe(table, &ids[len - 1..], &mut candidates[..alive], hits);
            found(len, &hits[..words]);
            (alive, len) = (longer, len + 1);
        }
    }
}
