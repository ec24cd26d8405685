//! Fast, approximate matching of a lexicon. Good enough for a feature; whatever reports words to
//! the user confirms them with [`Lexicon::find`].
//!
//! The tables are larger than the caches, so a lookup costs a wait for memory. A search hides it by
//! going in [`Round`]s, one for each length: every pair of characters, then three wherever a longer
//! string starts with the pair, and so on. A round asks for the buckets that the next will read, and
//! the caller does arithmetic between the rounds.

use std::array::from_fn;

use super::stored::{LONGEST, Lexicon, MAX_CLASSES, Standing};
use crate::kernel::{Bits, Buckets, FingerprintTable, Kernel, Ops, Simd, with_ops};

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
}

/// The strings of one length that a search looks up, and then what it has found of them.
pub struct Round {
    count: usize,
    starts: [u8; MAX_POSITIONS],
    hashes: [u64; MAX_POSITIONS],
    values: [u16; MAX_POSITIONS],
    /// For 32 strings at a time, two bits each. The lower is set if the lexicon has the string.
    hits: [u64; MAX_POSITIONS / 32],
}

/// The state of a search for the lexicon's strings in a text.
#[derive(Default)]
pub struct Search {
    /// By length, from 1. The last is never looked up.
    rounds: [Round; LONGEST + 1],
}

impl Default for Round {
    fn default() -> Self {
        Self {
            count: 0,
            starts: from_fn(|at| at as u8),
            hashes: [0; _],
            values: [0; _],
            hits: [0; _],
        }
    }
}

impl Round {
    /// Call `visit` with the start and the class of each string that was found, in order.
    #[inline(always)]
    pub fn for_each_hit(&self, mut visit: impl FnMut(usize, usize)) {
        for (word, &bits) in self.hits.iter().enumerate().take(self.count.div_ceil(32)) {
            for index in Bits(bits).map(|bit| 32 * word + bit % 64 / 2) {
                visit(self.starts[index].into(), class(self.values[index]));
            }
        }
    }
}

impl Search {
    #[inline(always)]
    pub fn round(&self, len: usize) -> &Round {
        &self.rounds[len - 1]
    }
}

/// Asks for the buckets of a search's first round, a position at a time.
pub struct Pairs<'a> {
    buckets: Buckets<'a>,
    hashes: &'a mut [u64; MAX_POSITIONS],
}

impl Pairs<'_> {
    #[inline(always)]
    pub fn ask(&mut self, start: usize, pair: &[u16]) {
        let hash = hash(pair);
        self.hashes[start % MAX_POSITIONS] = hash;
        self.buckets.prefetch(hash);
    }
}

#[inline(always)]
fn class(value: u16) -> usize {
    (value % IS_WHOLE).into()
}

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// The hash of a string of two characters or more, after one more.
#[inline(always)]
fn extend(hash: u64, id: u16) -> u64 {
    (hash >> 16 ^ u64::from(id)).wrapping_mul(MULTIPLIER)
}

#[inline(always)]
pub fn hash(ids: &[u16]) -> u64 {
    let (pair, rest) = ids.split_at(ids.len().min(2));
    let pair = pair.iter().rfold(0, |packed, &id| packed << 16 | u64::from(id));
    rest.iter().fold(pair.wrapping_mul(MULTIPLIER), |hash, &id| extend(hash, id))
}

/// Hashes with their values.
type Batch = [(u64, u16)];

/// The table of the strings of `LEN` characters, and of the longer ones' first so many.
fn table<const LEN: usize>(lexicon: &Lexicon, kernel: Kernel) -> FingerprintTable {
    const BATCH: usize = 128;
    // Every position is probed for a pair, so single characters need no mark as prefixes.
    let longer = lexicon.by_length.iter().zip(1..).skip(LEN).filter(|_| LEN > 1);
    // Strings are sorted, so those of one length with the same prefix are neighbours.
    let prefixes = |visit: &mut dyn FnMut(&Batch)| {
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
    let mut insert = |batch: &Batch| with_ops!(kernel, |ops| ops.insert(&mut table, batch, merge));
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
            has_attested: lexicon.corpus_words().is_some(),
            has_singles: !lexicon.by_length[0].classes.is_empty(),
        }
    }

    #[inline]
    pub fn class(&self, string: &[u16]) -> Option<usize> {
        self.class_with(Ops::SCALAR, string)
    }

    #[inline(always)]
    pub fn class_with<S: Simd>(&self, ops: Ops<S>, string: &[u16]) -> Option<usize> {
        let value =
            ops.look_up(self.tables.get(string.len().wrapping_sub(1))?.buckets(), hash(string));
        (value & IS_WHOLE != 0).then_some(class(value))
    }

    #[inline(always)]
    pub fn standings(&self, len: usize) -> &[Standing] {
        &self.standings[len - 1]
    }

    /// What these characters most likely are.
    #[inline]
    pub fn standing(&self, string: &[u16]) -> Standing {
        self.class(string).map_or(Standing::NoWord, |class| self.standings(string.len())[class])
    }

    /// Start to load what the first two rounds of a search might read.
    #[inline(always)]
    pub fn prefetch(&self, ids: &[u16]) {
        let (pairs, threes, mut pair) = (self.tables[1].buckets(), self.tables[2].buckets(), None);
        for two in ids.windows(2) {
            pair.inspect(|&pair| threes.prefetch(extend(pair, two[1])));
            pairs.prefetch(*pair.insert(hash(two)));
        }
    }

    /// Start a search from `count` positions. The caller then asks for the pair at each.
    #[inline(always)]
    pub fn start<'a>(&'a self, count: usize, search: &'a mut Search) -> Pairs<'a> {
        search.rounds[1].count = count.min(MAX_POSITIONS);
        Pairs { buckets: self.tables[1].buckets(), hashes: &mut search.rounds[1].hashes }
    }

    /// Look up the single characters, if the lexicon has any.
    #[inline(always)]
    pub fn find_singles<S: Simd>(&self, ops: Ops<S>, ids: &[u16], search: &mut Search) -> bool {
        if self.has_singles {
            let [singles, pairs, .., unused] = &mut search.rounds;
            singles.count = pairs.count;
            singles.hashes.iter_mut().zip(ids).for_each(|(own, &id)| *own = hash(&[id]));
            self.probe(ops, ids, 1, [singles, unused], drop);
        }
        self.has_singles
    }

    /// Look up the strings of `len` characters, two or more, after those of one less. `ids` goes on for
    /// [`LONGEST`] past the positions. `foresee` gets each class, and some false ones, to prefetch by.
    /// Returns whether there may be longer strings.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        ops: Ops<S>,
        ids: &[u16],
        len: usize,
        search: &mut Search,
        foresee: impl Fn(usize),
    ) -> bool {
        let Ok([round, next]) = search.rounds.get_disjoint_mut([len - 1, len]) else {
            return false;
        };
        self.probe(ops, ids, len, [round, next], foresee);
        next.count > 0
    }

    /// Those of a round's strings that are prefixes, each with its next character, make the `next`.
    #[inline(always)]
    fn probe<S: Simd>(
        &self,
        ops: Ops<S>,
        ids: &[u16],
        len: usize,
        [round, next]: [&mut Round; 2],
        foresee: impl Fn(usize),
    ) {
        let (buckets, next_buckets) = (self.tables[len - 1].buckets(), self.tables[len].buckets());
        // Plainly: for each string, look it up, and then `if it is whole { record it }` and `if it is
        // a prefix { extend it }`. Neither test can be predicted, so both flags go into a bit set.
        const WHOLE: u64 = u64::MAX / 3;
        let (count, next_ids, mut next_count) = (round.count.min(MAX_POSITIONS), &ids[len..], 0);
        for word in 0..count.div_ceil(32) {
            let (own, mut flags) = (32 * word..count.min(32 * word + 32), 0_u64);
            for (&hash, value) in
                round.hashes[own.clone()].iter().zip(&mut round.values[own.clone()])
            {
                *value = ops.look_up(buckets, hash);
                foresee(class(*value));
                flags = (flags | u64::from(*value / IS_WHOLE)).rotate_right(2);
            }
            flags >>= (64 - 2 * own.len()) % 64;
            round.hits[word] = flags & WHOLE;
            for index in Bits(flags & !WHOLE).map(|bit| 32 * word + bit % 64 / 2) {
                let (start, at) = (round.starts[index], next_count % MAX_POSITIONS);
                let hash = extend(round.hashes[index], next_ids[usize::from(start)]);
                next_buckets.prefetch(hash);
                (next.starts[at], next.hashes[at]) = (start, hash);
                next_count += 1;
            }
        }
        next.count = next_count;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::lexicon::Source;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_search_finds_the_strings_of_the_lexicon(
            strings in btree_map(vec(0..4_u16, 1..=LONGEST), vec(1..99_u16, 1), 0..300),
            ids in vec(0..5_u16, LONGEST..=MAX_POSITIONS + LONGEST),
        ) {
            let source = Source { name: "".into(), words: true, values: 99, shortest: 1, longest: LONGEST };
            let entries = strings.iter().map(|(string, value)| (&string[..], &value[..]));
            let lexicon = Lexicon::new(vec![source], entries.collect()).unwrap();
            let count = ids.len() - LONGEST;
            let spans = (1..=LONGEST).flat_map(|len| (0..count).map(move |start| start..start + len));
            let expected: Vec<_> =
                spans.filter_map(|span| Some((span.clone(), &strings.get(&ids[span])?[..]))).collect();
            for kernel in Kernel::available() {
                let (index, mut search) = (Index::new(&lexicon, kernel), Search::default());
                let (mut pairs, mut found) = (index.start(count, &mut search), Vec::new());
                (0..count).for_each(|start| pairs.ask(start, &ids[start..start + 2]));
                let mut record = |len: usize, search: &Search| search.round(len).for_each_hit(|start, class| {
                    assert_eq!(index.class(&ids[start..start + len]), Some(class));
                    found.push((start..start + len, lexicon.values(len, class)));
                });
                if with_ops!(kernel, |ops| index.find_singles(ops, &ids, &mut search)) {
                    record(1, &search);
                }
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
