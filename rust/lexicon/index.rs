//! Fast, approximate matching of a lexicon. Good enough for a feature; whatever reports words to
//! the user confirms them with [`Confirmed`](super::Confirmed).
//!
//! The tables are larger than the caches, so a lookup costs a wait for memory. A search hides it by
//! going in rounds, one for each length: every pair of characters, then three wherever a longer
//! string starts with the pair, and so on. A round asks for the buckets that the next will read, and
//! the caller does arithmetic between the rounds. Without the asking for pairs, `cut` on news takes
//! 40% longer, and without that for the rest, 25%.

use std::array::from_fn;

use super::stored::{LONGEST, Lexicon, MAX_CLASSES, Standing};
use crate::kernel::{FingerprintTable, Kernel, Ops, Simd, with_ops};

/// The most positions that one search covers.
pub const MAX_POSITIONS: usize = 256;

/// A string's value in its table is its class and these flags. This one says that a longer string
/// starts with it,
const IS_PREFIX: u16 = 0x8000;
/// and this that it is a string of the lexicon itself.
const IS_WHOLE: u16 = MAX_CLASSES as u16 + 1;

pub struct Index {
    /// By length, from 1. Apart, the busy one for pairs stays in cache. The last is empty.
    tables: [FingerprintTable; LONGEST + 1],
    has_singles: bool,
    /// Whether the model has kept its corpus's words.
    pub has_attested: bool,
    /// By length, from 1, and by class.
    standings: [Vec<Standing>; LONGEST],
    pub(super) coarse_classes: [Vec<bool>; LONGEST],
}

/// A string of the lexicon in a text.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    start: u8,
    value: u16,
}

impl Hit {
    #[inline]
    pub fn start(self) -> usize {
        self.start.into()
    }

    #[inline]
    pub fn class(self) -> usize {
        class(self.value)
    }
}

/// The state of a search for the lexicon's strings in a text.
pub struct Search {
    /// How many strings the next round looks up.
    count: usize,
    /// The hash of each, with its start in the lowest byte, which no table reads.
    strings: [u64; MAX_POSITIONS],
    /// By length, from 1: how many strings were found, and those in order.
    hit_counts: [usize; LONGEST],
    hits: [[Hit; MAX_POSITIONS]; LONGEST],
}

impl Default for Search {
    fn default() -> Self {
        Self { count: 0, strings: [0; _], hit_counts: [0; _], hits: [[Hit::default(); _]; _] }
    }
}

impl Search {
    #[inline]
    pub fn hits(&self, len: usize) -> &[Hit] {
        &self.hits[len - 1][..self.hit_counts[len - 1]]
    }
}

#[inline]
fn with_start(hash: u64, start: u8) -> u64 {
    hash & !0xFF | u64::from(start)
}

#[inline]
fn class(value: u16) -> usize {
    (value % IS_WHOLE).into()
}

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// The hash of a string of two characters or more, after one more.
#[inline]
fn extend(hash: u64, id: u16) -> u64 {
    (hash >> 16 ^ u64::from(id)).wrapping_mul(MULTIPLIER)
}

#[inline]
pub fn hash(ids: &[u16]) -> u64 {
    let (pair, rest) = ids.split_at(ids.len().min(2));
    let pair = pair.iter().rfold(0, |packed, &id| packed << 16 | u64::from(id));
    rest.iter().fold(pair.wrapping_mul(MULTIPLIER), |hash, &id| extend(hash, id))
}

/// Hashes with their values.
type Hashed = [(u64, u16)];

/// The table of the strings of `LEN` characters, and of the longer ones' first so many. Batches
/// on the stack and a constant length take 15% off the import and first `cut`.
fn table<const LEN: usize>(lexicon: &Lexicon, kernel: Kernel) -> FingerprintTable {
    const BATCH: usize = 128;
    // Every position is probed for a pair, so single characters need no mark as prefixes.
    let longer = lexicon.by_length.iter().zip(1..).skip(LEN).filter(|_| LEN > 1);
    // Strings are sorted, so those of one length with the same prefix are neighbours.
    let prefixes = |visit: &mut dyn FnMut(&Hashed)| {
        for (strings, len) in longer.clone() {
            let (mut batch, mut previous) = ([(0, IS_PREFIX); BATCH], None);
            for some in strings.ids.chunks(BATCH * len) {
                let mut count = 0;
                for own in some.chunks_exact(len).map(|string| hash(&string[..LEN])) {
                    batch[count % BATCH].0 = own;
                    count += usize::from(previous.replace(own) != Some(own));
                }
                visit(&batch[..count]);
            }
        }
    };
    let (strings, mut count) = (&lexicon.by_length[LEN - 1], 0);
    prefixes(&mut |batch| count += batch.len());
    let mut table = FingerprintTable::with_capacity(strings.classes.len() + count);
    let merge = |old: u16, new: u16| new | if new == IS_PREFIX { old } else { 0 };
    let mut insert = |batch: &Hashed| with_ops!(kernel, |ops| ops.insert(&mut table, batch, merge));
    for (some, classes) in
        strings.ids.as_chunks::<LEN>().0.chunks(BATCH).zip(strings.classes.chunks(BATCH))
    {
        let mut batch = [(0, 0); BATCH];
        for ((entry, string), class) in batch.iter_mut().zip(some).zip(classes) {
            *entry = (hash(string), class | IS_WHOLE);
        }
        insert(&batch[..classes.len()]);
    }
    prefixes(&mut insert);
    table
}

impl Index {
    pub fn new(lexicon: &Lexicon, kernel: Kernel) -> Self {
        let none = |_: &Lexicon, _| FingerprintTable::with_capacity(0);
        let tables = [table::<1>, table::<2>, table::<3>, table::<4>, table::<5>, table::<6>, none];
        let tables = tables.map(|table| table(lexicon, kernel));
        let standings = from_fn(|index| lexicon.standings(index + 1));
        Self {
            tables,
            standings,
            coarse_classes: from_fn(|index| lexicon.coarse_classes(index + 1)),
            has_attested: lexicon.corpus_words().is_some(),
            has_singles: !lexicon.by_length[0].classes.is_empty(),
        }
    }

    #[inline(always)]
    pub fn class<S: Simd>(&self, ops: Ops<S>, string: &[u16]) -> Option<usize> {
        let value =
            ops.look_up(self.tables.get(string.len().wrapping_sub(1))?.buckets(), hash(string));
        (value & IS_WHOLE != 0).then_some(class(value))
    }

    #[inline]
    pub fn standings(&self, len: usize) -> &[Standing] {
        &self.standings[len - 1]
    }

    /// What these characters most likely are. It goes by way of their prefixes, as a search does, so
    /// a long string is hardly ever taken for another.
    #[inline]
    pub fn standing(&self, string: &[u16]) -> Standing {
        let (pair, rest) = string.split_at(string.len().min(2));
        let Some(tables) = self.tables.get(pair.len().wrapping_sub(1)..string.len()) else {
            return Standing::NoWord;
        };
        let (mut hash, mut rest) = (hash(pair), rest.iter());
        for table in tables {
            match (Ops::SCALAR.look_up(table.buckets(), hash), rest.next()) {
                (value, Some(&id)) if value & IS_PREFIX != 0 => hash = extend(hash, id),
                (value, None) if value & IS_WHOLE != 0 => {
                    return self.standings(string.len())[class(value)];
                }
                _ => break,
            }
        }
        Standing::NoWord
    }

    /// Start to load what the first three rounds of a search might read.
    #[inline]
    pub fn prefetch(&self, ids: &[u16]) {
        let [pairs, threes, fours] = [1, 2, 3].map(|index| self.tables[index].buckets());
        let (mut pair, mut three) = (None, None);
        for two in ids.windows(2) {
            three.inspect(|&three| fours.prefetch(extend(three, two[1])));
            three = pair.map(|pair| extend(pair, two[1]));
            three.inspect(|&three| threes.prefetch(three));
            pairs.prefetch(*pair.insert(hash(two)));
        }
    }

    /// Start a search from the first `count` positions of `ids`, and look up the single characters.
    #[inline(always)]
    pub fn start<S: Simd>(&self, ops: Ops<S>, ids: &[u16], count: usize, search: &mut Search) {
        let pairs = self.tables[1].buckets();
        search.count = count;
        for (start, (string, pair)) in
            search.strings[..count].iter_mut().zip(ids.windows(2)).enumerate()
        {
            *string = with_start(hash(pair), start as u8);
            pairs.prefetch(*string);
        }
        let mut found = 0;
        for (start, &id) in ids[..if self.has_singles { count } else { 0 }].iter().enumerate() {
            let value = ops.look_up(self.tables[0].buckets(), hash(&[id]));
            search.hits[0][found] = Hit { start: start as u8, value };
            found += usize::from(value != 0);
        }
        search.hit_counts[0] = found;
    }

    /// Look up the strings of `len` characters, two or more, after those of one less. `ids` has what follows
    /// the positions too. `foresee` gets each class, and some false ones, to prefetch by.
    /// Returns whether there may be longer strings.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        ops: Ops<S>,
        ids: &[u16],
        len: usize,
        Search { count, strings, hit_counts, hits }: &mut Search,
        foresee: impl Fn(usize),
    ) -> bool {
        let (buckets, hits) = (self.tables[len - 1].buckets(), &mut hits[len - 1]);
        // Plainly: `if it is whole { record it }` and `if it is a prefix { keep it }`. Neither test can
        // be predicted, so each string is written to both lists, and overwritten if it fails: 20% of
        // `cut` on news.
        let (mut whole, mut prefixes) = (0, 0);
        for index in 0..MAX_POSITIONS.min(*count) {
            let string = strings[index];
            let value = ops.look_up(buckets, string);
            foresee(class(value));
            hits[whole % MAX_POSITIONS] = Hit { start: string as u8, value };
            strings[prefixes % MAX_POSITIONS] = string;
            whole += usize::from(value & IS_WHOLE != 0);
            prefixes += usize::from(value & IS_PREFIX != 0);
        }
        (hit_counts[len - 1], *count) = (whole, prefixes);
        let (buckets, next_ids) = (self.tables[len].buckets(), &ids[len..]);
        for string in strings.iter_mut().take(prefixes) {
            let start = *string as u8;
            *string = with_start(extend(*string, next_ids[usize::from(start)]), start);
            buckets.prefetch(*string);
        }
        prefixes > 0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::lexicon::LexiconSource;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_search_finds_the_strings_of_the_lexicon(
            strings in btree_map(vec(0..4_u16, 1..=LONGEST), vec(1..99_u16, 1), 0..300),
            ids in vec(0..5_u16, LONGEST..=MAX_POSITIONS + LONGEST),
        ) {
            let source = LexiconSource { name: "".into(), words: true, values: 99, shortest: 1, longest: LONGEST, tags: vec![] };
            let entries = strings.iter().map(|(string, value)| (&string[..], &value[..]));
            let lexicon = Lexicon::new(vec![source], entries.collect()).unwrap();
            let count = ids.len() - LONGEST;
            let spans = (1..=LONGEST).flat_map(|len| (0..count).map(move |start| start..start + len));
            let expected: Vec<_> =
                spans.filter_map(|span| Some((span.clone(), &strings.get(&ids[span])?[..]))).collect();
            for kernel in Kernel::available() {
                let (index, mut search) = (Index::new(&lexicon, kernel), Search::default());
                let mut found = Vec::new();
                index.start(Ops::SCALAR, &ids, count, &mut search);
                let mut record = |len: usize, search: &Search| search.hits(len).iter().for_each(|hit| {
                    let (start, class) = (hit.start(), hit.class());
                    assert_eq!(index.class(Ops::SCALAR, &ids[start..start + len]), Some(class));
                    found.push((start..start + len, lexicon.values(len, class)));
                });
                record(1, &search);
                for len in 2.. {
                    let goes_on = with_ops!(kernel, |ops| index.find(ops, &ids, len, &mut search, drop));
                    record(len, &search);
                    if !goes_on {
                        break;
                    }
                }
                // The index is approximate, so one string of a text may be mistaken.
                let (found, expected) = (HashSet::<_>::from_iter(&found), HashSet::from_iter(&expected));
                let mistaken: HashSet<_> =
                    found.symmetric_difference(&expected).map(|(span, _)| &ids[span.clone()]).collect();
                prop_assert!(mistaken.len() <= 1, "{}: {mistaken:?}", kernel.name());
            }
        }
    }
}
