//! Listed names and terms, which may be several words long. Only a hash of each is kept.

use std::ops::Range;

use crate::kernel::prefetch;
use crate::text::keys::{BASE, Keys, key_of};

/// The most words that a phrase is looked for in.
const MOST_WORDS: usize = 4;
const FILTER_BITS: u32 = 16;
const DIRECTORY_BITS: u32 = 17;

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

pub struct PhraseIndex {
    /// A Bloom filter, with all the bits of a key in one word. It is small enough to stay in cache,
    /// and most lookups fail.
    filter: Vec<u64>,
    /// Where the entries with each value of the top bits start.
    directory: Vec<u32>,
}

/// A word of a sentence.
#[derive(Clone, Copy)]
pub struct PhraseWord {
    pub start: u32,
    pub end: u32,
    /// Whether a phrase may go on into it from the word before, which then ends at its start.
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
    /// A key, its first word and the end of its words. It only grows.
    candidates: Vec<(u64, u32, u32)>,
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

fn top(key: u64, bits: u32) -> usize {
    (key >> (64 - bits)) as usize
}

/// A key's word in the filter, and its bits there.
#[inline]
fn filter_bits(key: u64) -> (usize, u64) {
    let bit = |number: u32| 1 << (top(key, FILTER_BITS + 6 * number) % 64);
    (top(key, FILTER_BITS), bit(1) | bit(2) | bit(3))
}

impl PhraseIndex {
    pub fn new(phrases: &Phrases) -> Self {
        let (mut filter, mut directory) =
            (vec![0; 1 << FILTER_BITS], vec![0; (1 << DIRECTORY_BITS) + 1]);
        for &entry in &phrases.0 {
            let (word, bits) = filter_bits(entry);
            filter[word] |= bits;
            directory[top(entry, DIRECTORY_BITS) + 1] += 1;
        }
        (1..directory.len()).for_each(|index| directory[index] += directory[index - 1]);
        Self { filter, directory }
    }

    /// Find the phrases among the search's words, which are those of `text`.
    #[inline(always)]
    pub fn find(&self, phrases: &Phrases, text: &[u32], search: &mut PhraseSearch) {
        let PhraseSearch { words, keys, candidates, found } = search;
        found.clear();
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
        let origin = first.start;
        keys.read(&text[origin as usize..last.end as usize]);
        if candidates.len() <= MOST_WORDS * words.len() {
            candidates.resize(MOST_WORDS * words.len() + 1, (0, 0, 0));
        }
        let filter = &self.filter[..1 << FILTER_BITS];
        // Neither the words nor the filter can be predicted, so each run of words is written down, and
        // overwritten if it is not wanted. Those of one length are made from those of one less.
        let (runs, mut count) = (&mut candidates[..], 0);
        for (word, index) in words.iter().zip(0..) {
            runs[count] = (0, index, index + 1);
            count += usize::from(word.alone);
        }
        let mut shorter = count;
        for (word, index) in words[1..].iter().zip(0..) {
            runs[count] = (0, index, index + 2);
            count += usize::from(word.joins);
        }
        while shorter < count {
            let (_, first, end) = runs[shorter];
            runs[count] = (0, first, end + 1);
            let goes_on = words.get(end as usize).is_some_and(|next| next.joins);
            count += usize::from(goes_on & (end - first < MOST_WORDS as u32));
            shorter += 1;
        }
        let mut passed = 0;
        for run in 0..count {
            let (_, first, end) = runs[run];
            let span = words[first as usize].start - origin..words[end as usize - 1].end - origin;
            let key = mixed(keys.of(span.start as usize..span.end as usize));
            let (slot, bits) = filter_bits(key);
            runs[passed] = (key, first, end);
            passed += usize::from(filter[slot] & bits == bits);
        }
        let count = passed;
        let entries = |key: u64| {
            let slot = top(key, DIRECTORY_BITS);
            &phrases.0[self.directory[slot] as usize..self.directory[slot + 1] as usize]
        };
        // The cache misses of all of them overlap.
        candidates[..count].iter().for_each(|&(key, ..)| prefetch(entries(key).as_ptr()));
        for &(key, first, end) in &candidates[..count] {
            if let Some(entry) =
                entries(key).iter().map(|&entry| Entry(entry)).find(|entry| entry.key() == key)
            {
                found.push(PhraseMatch {
                    words: first as usize..end as usize,
                    listing: entry.listing(),
                });
            }
        }
        found.sort_unstable_by_key(|found| (found.words.start, found.words.end));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::code_points;

    #[test]
    fn phrases_are_found_across_words_in_any_script_and_not_across_a_barrier() {
        let (term, name) =
            (Listing { class: 0, is_term: true }, Listing { class: 9, is_term: false });
        let listed = [("机器学习", term), ("学习", name), ("学习机", name), ("学习", term)];
        let listed = listed.map(|(text, listing)| (code_points(text), listing));
        let (mut phrases, mut search) = (Phrases::default(), PhraseSearch::default());
        phrases.extend(listed.iter().map(|(text, listing)| (&text[..], *listing)));
        let words = [(1, 2, true), (2, 3, true), (3, 5, true), (5, 6, false)];
        search.words.extend(words.map(|(start, end, joins)| PhraseWord {
            start,
            end,
            joins,
            alone: true,
        }));
        PhraseIndex::new(&phrases).find(&phrases, &code_points(" 機器学习机"), &mut search);
        let both = Listing { class: 9, is_term: true };
        let expected = [
            PhraseMatch { words: 0..3, listing: term },
            PhraseMatch { words: 2..3, listing: both },
        ];
        assert_eq!(search.found, expected);
        assert!(search.longest(|_| true).eq(&expected[..1]));
    }
}
