//! Listed names and terms, which may be several words long. Only a hash of each is kept.

use std::ops::Range;

use crate::kernel::{Bits, prefetch, scaled};
use crate::text::keys::{BASE, Keys, key_of};

/// The most words that a phrase is looked for in.
const MOST_WORDS: usize = 4;
/// How many phrases share a [`Cell`]. About one absent key in thirty then passes its filter.
const LOAD: usize = 8;

/// What the lists say of a phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Listing {
    /// Which lists have it, as a feature; 0 if none does.
    pub class: u8,
    /// Whether it is a settled term, and so one token.
    pub is_term: bool,
}

/// A phrase as a file holds it: 56 bits of its hash, 7 of its class and whether it is a term.
#[derive(Clone, Copy)]
struct Entry(u64);

impl Entry {
    fn new(text: &[u32], listing: Listing) -> Self {
        Self(mixed(key_of(text)) | u64::from(listing.class) << 1 | u64::from(listing.is_term))
    }

    #[inline]
    fn key(self) -> u64 {
        self.0 & !0xFF
    }

    #[inline]
    fn listing(self) -> Listing {
        Listing { class: self.0 as u8 >> 1, is_term: self.0 & 1 != 0 }
    }
}

/// What an entry keeps of a string's key.
#[inline(always)]
fn mixed(key: u64) -> u64 {
    Entry(key.wrapping_mul(BASE)).key()
}

/// Sorted.
#[derive(Clone, Default)]
pub struct Phrases(pub Vec<u64>);

impl Phrases {
    pub const MAX_CLASS: u8 = 127;

    /// Add phrases. One that is there already keeps its class, and may become a term.
    pub fn extend<'a>(&mut self, phrases: impl Iterator<Item = (&'a [u32], Listing)>) {
        self.0.extend(phrases.map(|(text, listing)| Entry::new(text, listing).0));
        self.0.sort_by_key(|&entry| Entry(entry).key());
        self.0.dedup_by(|later, kept| {
            let same = Entry(*later).key() == Entry(*kept).key();
            *kept |= u64::from(same && Entry(*later).listing().is_term);
            same
        });
    }

    pub fn highest_class(&self) -> u8 {
        self.0.iter().map(|&entry| Entry(entry).listing().class).max().unwrap_or(0)
    }
}

/// A phrase in a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct PhraseMatch {
    pub words: Range<usize>,
    pub listing: Listing,
}

/// Most lookups fail, and the phrases are far larger than the caches. So a lookup first reads a cell,
/// which is chosen by the top of the key. One more cell follows those.
pub struct PhraseIndex(Vec<Cell>);

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Cell {
    /// A Bloom filter of its keys.
    filter: u64,
    /// Where they start among the phrases.
    start: u32,
}

/// A word of a sentence.
#[derive(Clone, Copy)]
pub struct PhraseWord {
    pub start: u32,
    pub end: u32,
    /// Whether a phrase may go on into it from the word before, which then ends at its start.
    /// The first word has none.
    pub joins: bool,
    /// Whether to look for it as a phrase by itself.
    pub alone: bool,
}

/// The words of a sentence, and then the phrases among them.
#[derive(Default)]
pub struct PhraseSearch {
    pub words: Vec<PhraseWord>,
    /// From the first word's start on.
    keys: Keys,
    /// Keys, each with its run of words: [`MOST_WORDS`] × the last one, plus how many come before that.
    /// It only grows.
    candidates: Vec<(u64, usize)>,
    /// How many of those have passed their filters.
    passed: usize,
    /// In order of start, and then of end.
    pub found: Vec<PhraseMatch>,
}

impl PhraseSearch {
    /// From the left, the longest of the matches that `accept` takes, with none overlapping.
    pub fn longest(
        &self,
        accept: impl Fn(&PhraseMatch) -> bool,
    ) -> impl Iterator<Item = &PhraseMatch> {
        let mut free = 0;
        self.found.chunk_by(|a, b| a.words.start == b.words.start).filter_map(move |alike| {
            let longest = alike.iter().rfind(|found| found.words.start >= free && accept(found))?;
            free = longest.words.end;
            Some(longest)
        })
    }
}

/// A key's bits in a filter.
#[inline(always)]
fn filter_bits(key: u64) -> u64 {
    let bit = |shift: u32| 1 << ((key >> shift) % 64);
    bit(26) | bit(32) | bit(38)
}

/// The words of a run that is given as in [`PhraseSearch::candidates`].
#[inline(always)]
fn words_of(run: usize) -> Range<usize> {
    (run / MOST_WORDS).wrapping_sub(run % MOST_WORDS)..run / MOST_WORDS + 1
}

impl PhraseIndex {
    pub fn new(phrases: &Phrases) -> Self {
        let count = phrases.0.len() / LOAD + 1;
        let mut cells = vec![Cell::default(); count + 1];
        for key in phrases.0.iter().map(|&entry| Entry(entry).key()) {
            cells[scaled(key, count)].filter |= filter_bits(key);
            cells[scaled(key, count) + 1].start += 1;
        }
        (1..cells.len()).for_each(|index| cells[index].start += cells[index - 1].start);
        Self(cells)
    }

    /// Begin to find the phrases among the search's words, which are those of `text`. The memory that
    /// [`Self::finish`] needs loads while the caller does other work.
    #[inline(always)]
    pub fn start(&self, phrases: &Phrases, text: &[u32], search: &mut PhraseSearch) {
        let (count, mut passed) = (self.list_runs(text, search), 0);
        let (cells, candidates) = (&self.0[..self.0.len() - 1], &mut search.candidates[..count]);
        for index in 0..count {
            // Each is copied down, and overwritten if it does not pass: there is no branch.
            let (key, run) = candidates[index];
            candidates[passed] = (key, run);
            passed += usize::from(filter_bits(key) & !cells[scaled(key, cells.len())].filter == 0);
        }
        for &(key, _) in &candidates[..passed] {
            let own = self.entries(phrases, key).as_ptr_range();
            prefetch(own.start);
            prefetch(own.end.wrapping_sub(1));
        }
        search.passed = passed;
    }

    #[inline(always)]
    pub fn finish(
        &self,
        phrases: &Phrases,
        PhraseSearch { candidates, passed, found, .. }: &mut PhraseSearch,
    ) {
        found.clear();
        for &(key, run) in &candidates[..*passed] {
            let mut own = self.entries(phrases, key).iter().map(|&entry| Entry(entry));
            if let Some(entry) = own.find(|entry| entry.key() == key) {
                found.push(PhraseMatch { words: words_of(run), listing: entry.listing() });
            }
        }
        found.sort_unstable_by_key(|found| (found.words.start, found.words.end));
    }

    /// Those of the key's cell.
    #[inline(always)]
    fn entries<'a>(&self, phrases: &'a Phrases, key: u64) -> &'a [u64] {
        let cell = scaled(key, self.0.len() - 1);
        &phrases.0[self.0[cell].start as usize..self.0[cell + 1].start as usize]
    }

    /// Make a candidate of each run of words that may be a phrase, and return how many there are.
    #[inline(always)]
    fn list_runs(
        &self,
        text: &[u32],
        PhraseSearch { words, keys, candidates, .. }: &mut PhraseSearch,
    ) -> usize {
        const GROUP: usize = 64 / MOST_WORDS;
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return 0 };
        let origin = first.start as usize;
        keys.read(&text[origin..last.end as usize]);
        if candidates.len() < MOST_WORDS * words.len() {
            candidates.resize(MOST_WORDS * words.len(), (0, 0));
        }
        let (cells, words, candidates) =
            (&self.0[..self.0.len() - 1], &words[..], &mut candidates[..]);
        let (mut longer, mut count) = (0, 0);
        for (group, some) in words.chunks(GROUP).enumerate() {
            // No branch could guess which words join, so the runs go into a bit set.
            let mut runs = 0;
            for (word, shift) in some.iter().zip((0..).step_by(MOST_WORDS)) {
                longer = ((longer | 1) << 1) % (1 << MOST_WORDS) * u64::from(word.joins);
                runs |= (longer | u64::from(word.alone)) << shift;
            }
            for run in Bits(runs).map(|bit| 64 * group + bit) {
                let own = words_of(run);
                let span = words[own.start].start as usize - origin
                    ..words[own.end - 1].end as usize - origin;
                let key = mixed(keys.of(span));
                prefetch(cells.as_ptr().wrapping_add(scaled(key, cells.len())));
                candidates[count] = (key, run);
                count += 1;
            }
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::text::code_points;

    #[test]
    fn phrases_are_found_across_words_in_any_script_and_not_across_a_barrier() {
        let (term, name) =
            (Listing { class: 0, is_term: true }, Listing { class: 9, is_term: false });
        let listed = [("机器学习", term), ("学习", name), ("学习机", name), ("学习", term)];
        let listed = listed.map(|(text, listing)| (code_points(text), listing));
        let (mut phrases, mut search) = (Phrases::default(), PhraseSearch::default());
        phrases.extend(listed.iter().map(|(text, listing)| (&text[..], *listing)));
        let words = [(1, 2, false), (2, 3, true), (3, 5, true), (5, 6, false)];
        search.words.extend(words.map(|(start, end, joins)| PhraseWord {
            start,
            end,
            joins,
            alone: true,
        }));
        let index = PhraseIndex::new(&phrases);
        index.start(&phrases, &code_points(" 機器学习机"), &mut search);
        index.finish(&phrases, &mut search);
        let both = Listing { class: 9, is_term: true };
        let expected = [
            PhraseMatch { words: 0..3, listing: term },
            PhraseMatch { words: 2..3, listing: both },
        ];
        assert_eq!(search.found, expected);
        assert!(search.longest(|_| true).eq(&expected[..1]));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        /// Each word is one character, whether it joins the word before, and whether it counts alone.
        #[test]
        fn every_listed_run_of_joined_words_is_found(
            listed in btree_set(vec(97..100_u32, 1..6), 0..80),
            words in vec((97..100_u32, prop::bool::weighted(0.8), any::<bool>()), 0..50),
        ) {
            let (mut phrases, mut search) = (Phrases::default(), PhraseSearch::default());
            phrases.extend(listed.iter().map(|text| (&text[..], Listing::default())));
            search.words.extend(words.iter().zip(0..).map(|(&(_, joins, alone), start)| {
                PhraseWord { start, end: start + 1, joins: joins && start > 0, alone }
            }));
            let (index, text) = (PhraseIndex::new(&phrases), Vec::from_iter(words.iter().map(|word| word.0)));
            index.start(&phrases, &text, &mut search);
            index.finish(&phrases, &mut search);
            let from = |start: usize| (start + 1..=text.len().min(start + MOST_WORDS)).map(move |end| start..end);
            let is_sought = |run: &Range<usize>| match &words[run.clone()] {
                [(.., alone)] => *alone,
                several => several[1..].iter().all(|&(_, joins, _)| joins),
            };
            let expected = (0..text.len()).flat_map(from).filter(|run| is_sought(run) && listed.contains(&text[run.clone()]));
            prop_assert!(expected.eq(search.found.iter().map(|found| found.words.clone())));
        }
    }
}
