//! Listed names and terms, which may be several words long. Only a hash of each is kept.

use std::ops::Range;

use crate::kernel::prefetch;
use crate::text::fold;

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
    fn new(hash: Hash, listing: Listing) -> Self {
        Self(hash.key() | u64::from(listing.class) << 1 | u64::from(listing.is_term))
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

/// A polynomial in the folded characters, so that the hash of two words follows from theirs. Files
/// depend on it.
#[derive(Clone, Copy)]
struct Hash {
    sum: u64,
    /// The base to the power of the length.
    power: u64,
}

impl Hash {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

    #[inline]
    fn of(text: &[u32]) -> Self {
        let single =
            |&code: &u32| Self { sum: u64::from(fold::for_matching(code)) + 1, power: Self::BASE };
        text.iter().map(single).fold(Self { sum: 0, power: 1 }, Self::followed_by)
    }

    #[inline]
    fn followed_by(self, next: Self) -> Self {
        let sum = self.sum.wrapping_mul(next.power).wrapping_add(next.sum);
        Self { sum, power: self.power.wrapping_mul(next.power) }
    }

    #[inline]
    fn key(self) -> u64 {
        Entry(self.sum.wrapping_mul(Self::BASE)).key()
    }
}

/// Sorted.
#[derive(Clone, Default)]
pub struct Phrases(pub Vec<u64>);

impl Phrases {
    pub const MAX_CLASS: u8 = 127;

    /// Add phrases. One that is there already keeps its class, and may become a term.
    pub fn extend<'a>(&mut self, phrases: impl Iterator<Item = (&'a [u32], Listing)>) {
        self.0.extend(phrases.map(|(text, listing)| Entry::new(Hash::of(text), listing).0));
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

/// The words of a sentence, and then the phrases among them.
#[derive(Default)]
pub struct PhraseSearch {
    /// Each word's hash, and whether a phrase may go on from the word before into it.
    words: Vec<(Hash, bool)>,
    candidates: Vec<(u64, Range<usize>)>,
    /// In order of start, and then of end.
    pub found: Vec<PhraseMatch>,
}

impl PhraseSearch {
    pub fn clear(&mut self) {
        self.words.clear();
    }

    #[inline]
    pub fn push(&mut self, word: &[u32], joins_previous: bool) {
        self.words.push((Hash::of(word), joins_previous));
    }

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

    /// Find the phrases among the search's words.
    pub fn find(
        &self,
        phrases: &Phrases,
        PhraseSearch { words, candidates, found }: &mut PhraseSearch,
    ) {
        let entries = |key: u64| {
            let slot = top(key, DIRECTORY_BITS);
            &phrases.0[self.directory[slot] as usize..self.directory[slot + 1] as usize]
        };
        candidates.clear();
        for start in 0..words.len() {
            let (mut hash, mut end) = (words[start].0, start + 1);
            loop {
                let (word, bits) = filter_bits(hash.key());
                if self.filter[word] & bits == bits {
                    prefetch(&self.directory[top(hash.key(), DIRECTORY_BITS)]);
                    candidates.push((hash.key(), start..end));
                }
                match words.get(end) {
                    Some(&(next, true)) if end - start < MOST_WORDS => {
                        hash = hash.followed_by(next)
                    }
                    _ => break,
                }
                end += 1;
            }
        }
        // Each pass asks for what the next reads, so that the cache misses overlap.
        candidates.iter().for_each(|&(key, _)| prefetch(entries(key).as_ptr()));
        found.clear();
        found.extend(candidates.drain(..).filter_map(|(key, words)| {
            let entry =
                entries(key).iter().map(|&entry| Entry(entry)).find(|entry| entry.key() == key)?;
            Some(PhraseMatch { words, listing: entry.listing() })
        }));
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
        for (word, joins) in [("機", true), ("器", true), ("学习", true), ("机", false)] {
            search.push(&code_points(word), joins);
        }
        PhraseIndex::new(&phrases).find(&phrases, &mut search);
        let both = Listing { class: 9, is_term: true };
        let expected = [
            PhraseMatch { words: 0..3, listing: term },
            PhraseMatch { words: 2..3, listing: both },
        ];
        assert_eq!(search.found, expected);
        assert!(search.longest(|_| true).eq(&expected[..1]));
    }
}
