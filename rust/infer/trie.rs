//! Exact matching of user words: a trie whose edges lie in one hash table.
//!
//! The table is far larger than any cache and most steps fail, so a step is taken only once a
//! small filter allows it: a shared one for a word's first two characters, and after that one in
//! each edge for the characters that can follow.

use crate::kernel::{Bits, prefer_huge_pages, prefetch};

/// Nodes below this stand for a first character, whose code point they are, and need no edge.
const FIRST_NODE: u32 = 0x11_0000;
/// The parent of the words of one character.
const ROOT: u32 = u32::MAX;
/// Marks a node at which a word ends.
const WORD: u32 = 1 << 31;

/// A parent, a character, the child with its mark (0 in an empty slot), and the child's filter.
type Edge = [u32; 4];

pub struct Trie {
    edges: Vec<Edge>,
    /// A bit for the hash of each edge from the root or from a first character.
    filter: Vec<u64>,
    has_singles: bool,
    /// Per node from `FIRST_NODE`, the word that ends there.
    words: Vec<u32>,
}

/// A word of the trie in a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub start: u32,
    pub end: u32,
    node: u32,
}

#[inline]
fn hash(node: u32, code: u32) -> u64 {
    ((u64::from(node) << 21) ^ u64::from(code)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline]
fn follower(code: u32) -> u32 {
    1 << (code.wrapping_mul(0x9E37_79B1) >> 27)
}

impl Trie {
    /// Words are numbered in order, and empty ones passed over. Of two that are equal the later
    /// counts, and `repeated` is given both numbers.
    pub fn new<'a>(
        words: impl Iterator<Item = &'a [u32]> + Clone,
        mut repeated: impl FnMut(u32, u32),
    ) -> Self {
        let size: usize = words.clone().map(|word| word.len().max(2) - 1).sum();
        let mut edges = vec![[0; 4]; 2 * size + 1];
        prefer_huge_pages(&mut edges);
        let filter = vec![0; (words.clone().count() / 8).next_power_of_two().max(64)];
        let mut trie = Self { edges, filter, has_singles: false, words: Vec::new() };
        for (word, number) in words.zip(0..) {
            let (mut node, rest) = match word {
                [] => continue,
                [_] => (ROOT, word),
                [first, rest @ ..] => (*first, rest),
            };
            trie.has_singles |= node == ROOT;
            let (index, bit) = trie.bit(node, rest[0]);
            trie.filter[index] |= bit;
            for (index, &code) in rest.iter().enumerate() {
                let slot = trie.slot(node, code);
                let [parent, label, child, followers] = &mut trie.edges[slot];
                if *child == 0 {
                    (*parent, *label, *child) = (node, code, FIRST_NODE + trie.words.len() as u32);
                    trie.words.push(number);
                }
                node = *child & !WORD;
                if let Some(&next) = rest.get(index + 1) {
                    *followers |= follower(next);
                    continue;
                }
                let earlier =
                    std::mem::replace(&mut trie.words[(node - FIRST_NODE) as usize], number);
                if *child & WORD != 0 {
                    repeated(earlier, number);
                }
                *child |= WORD;
            }
        }
        trie
    }

    #[inline]
    fn bit(&self, node: u32, code: u32) -> (usize, u64) {
        let hash = hash(node, code);
        ((hash >> 32) as usize & (self.filter.len() - 1), 1 << (hash >> 58))
    }

    #[inline]
    fn home(&self, node: u32, code: u32) -> usize {
        ((u128::from(hash(node, code)) * self.edges.len() as u128) >> 64) as usize
    }

    /// The slot that holds this edge, or the empty one that would.
    #[inline]
    fn slot(&self, node: u32, code: u32) -> usize {
        let mut at = self.home(node, code);
        loop {
            let [parent, label, child, _] = self.edges[at];
            if ((parent ^ node) | (label ^ code)).min(child) == 0 {
                return at;
            }
            at = if at + 1 == self.edges.len() { 0 } else { at + 1 };
        }
    }

    /// The number of the word that was found.
    pub fn word(&self, found: &Found) -> usize {
        self.words[(found.node - FIRST_NODE) as usize] as usize
    }

    /// Begin a walk at each position whose `first` edge the filter allows.
    #[inline]
    fn begin(
        &self,
        count: usize,
        first: impl Fn(usize) -> (u32, u32),
        walks: &mut Vec<(u32, u32)>,
    ) {
        for from in (0..count).step_by(64) {
            let allowed = (from..count.min(from + 64)).rev().fold(0, |allowed, start| {
                let (node, code) = first(start);
                let (index, bit) = self.bit(node, code);
                allowed * 2 + u64::from(self.filter[index] & bit != 0)
            });
            for start in Bits(allowed).map(|bit| from + bit) {
                let (node, code) = first(start);
                prefetch(self.edges.as_ptr().wrapping_add(self.home(node, code)));
                walks.push((start as u32, node));
            }
        }
    }

    /// Take every walk to its end. All advance together, so that their cache misses overlap.
    fn walk(
        &self,
        text: &[u32],
        mut len: u32,
        walks: &mut Vec<(u32, u32)>,
        found: &mut Vec<Found>,
    ) {
        while !walks.is_empty() {
            let mut alive = 0;
            for first in (0..walks.len()).step_by(64) {
                let (mut words, mut going) = (0, 0);
                let some = first..walks.len().min(first + 64);
                for (start, node) in walks[some].iter_mut().rev() {
                    let end = (*start + len) as usize;
                    let [_, _, child, followers] = self.edges[self.slot(*node, text[end - 1])];
                    *node = child & !WORD;
                    let next = text.get(end).map_or(0, |&next| follower(next));
                    words = words * 2 + u64::from(child & WORD != 0);
                    going = going * 2 + u64::from(followers & next != 0);
                }
                for (start, node) in Bits(words).map(|bit| walks[first + bit]) {
                    found.push(Found { start, end: start + len, node });
                }
                for bit in Bits(going) {
                    let (start, node) = walks[first + bit];
                    prefetch(
                        self.edges
                            .as_ptr()
                            .wrapping_add(self.home(node, text[(start + len) as usize])),
                    );
                    walks[alive] = (start, node);
                    alive += 1;
                }
            }
            walks.truncate(alive);
            len += 1;
        }
    }

    /// Begin a search of `text`. The memory that it needs loads while the caller does other work.
    pub fn start(&self, text: &[u32], walks: &mut Vec<(u32, u32)>) {
        walks.clear();
        self.begin(text.len().saturating_sub(1), |start| (text[start], text[start + 1]), walks);
    }

    /// After [`Self::start`], append every occurrence of a word in `text`, shortest first.
    pub fn finish(&self, text: &[u32], walks: &mut Vec<(u32, u32)>, found: &mut Vec<Found>) {
        if self.has_singles {
            let mut singles = Vec::with_capacity(text.len());
            self.begin(text.len(), |start| (ROOT, text[start]), &mut singles);
            self.walk(text, 1, &mut singles, found);
        }
        self.walk(text, 2, walks, found);
    }
}
