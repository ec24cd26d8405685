//! Exact matching of user words: a trie whose edges lie in one hash table.

use std::hint::select_unpredictable;

use crate::kernel::{Bits, prefer_huge_pages, prefetch};

/// Marks a node that has children.
const BRANCHES: u32 = 1 << 31;
/// Marks a node at which a word ends.
const WORD: u32 = 1 << 30;
const NODE: u32 = WORD - 1;

pub struct Trie {
    /// Children of the root for the basic plane, with their marks; 0 for none.
    first: Vec<u32>,
    /// Open addressing: a parent, a character and the child with its marks, which is 0 if empty.
    edges: Vec<[u32; 3]>,
    /// One bit per hash of an edge. It fits in cache where the edges do not, and most steps fail.
    filter: Vec<u64>,
    /// Per node, the word that ends there.
    words: Vec<u32>,
}

/// A word of the trie in a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    pub start: u32,
    pub end: u32,
    pub node: u32,
}

impl Trie {
    /// Words, none of them empty, are numbered in order. Of two that are equal the later counts, and `repeated` is
    /// given both numbers.
    pub fn new<'a>(
        words: impl Iterator<Item = &'a [u32]> + Clone,
        mut repeated: impl FnMut(u32, u32),
    ) -> Self {
        let size: usize =
            words.clone().map(|word| word.len() - usize::from(word[0] < 0x10000)).sum();
        let mut edges = vec![[0; 3]; size + size / 2 + 1];
        prefer_huge_pages(&mut edges);
        let filter = vec![0; (size / 12).next_power_of_two()];
        let mut trie = Self { first: vec![0; 0x10000], edges, filter, words: vec![0] };
        for (word, number) in words.zip(0..) {
            let mut node = 0;
            for (index, &code) in word.iter().enumerate() {
                let (bits, bit) = trie.bit(node, code);
                trie.filter[bits] |= bit;
                let child = match trie.first.get_mut(code as usize) {
                    Some(child) if index == 0 => child,
                    _ => {
                        let at = trie.edge(node, code);
                        let [parent, label, child] = &mut trie.edges[at];
                        (*parent, *label) = (node, code);
                        child
                    }
                };
                if *child == 0 {
                    *child = trie.words.len() as u32;
                    trie.words.push(0);
                }
                if index + 1 == word.len() && *child & WORD != 0 {
                    repeated(trie.words[(*child & NODE) as usize], number);
                }
                *child |= if index + 1 == word.len() { WORD } else { BRANCHES };
                node = *child & NODE;
            }
            trie.words[node as usize] = number;
        }
        trie
    }

    #[inline]
    fn hash(node: u32, code: u32) -> u64 {
        ((u64::from(node) << 21) ^ u64::from(code)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    #[inline]
    fn bit(&self, node: u32, code: u32) -> (usize, u64) {
        let hash = Self::hash(node, code);
        ((hash >> 32) as usize & (self.filter.len() - 1), 1 << (hash >> 58))
    }

    #[inline]
    fn home(&self, node: u32, code: u32) -> usize {
        ((u128::from(Self::hash(node, code)) * self.edges.len() as u128) >> 64) as usize
    }

    /// The slot that holds this edge, or the empty one that would.
    #[inline]
    fn edge(&self, node: u32, code: u32) -> usize {
        let mut at = self.home(node, code);
        while self.edges[at][..2] != [node, code] && self.edges[at][2] != 0 {
            at = if at + 1 == self.edges.len() { 0 } else { at + 1 };
        }
        at
    }

    /// The number of the word that was found.
    pub fn word(&self, found: &Found) -> usize {
        self.words[found.node as usize] as usize
    }

    /// Append every occurrence of a word in `text`, shortest first. All starts advance together,
    /// so that their cache misses overlap.
    pub fn find_all(&self, text: &[u32], walks: &mut Vec<(u32, u32)>, found: &mut Vec<Found>) {
        let child = |node: u32, code: u32| self.edges[self.edge(node, code)][2];
        walks.clear();
        let first =
            |code: u32| self.first.get(code as usize).copied().unwrap_or_else(|| child(0, code));
        walks.extend(text.iter().zip(0..).map(|(&code, start)| (start, first(code))));
        let mut len = 1;
        while !walks.is_empty() {
            let mut alive = 0;
            for first in (0..walks.len()).step_by(64) {
                let (mut words, mut going) = (0, 0);
                for &(start, node) in walks[first..walks.len().min(first + 64)].iter().rev() {
                    let next = text.get((start + len) as usize);
                    let (bits, bit) = self.bit(node & NODE, next.copied().unwrap_or(0));
                    let bits = select_unpredictable(node & BRANCHES != 0, bits, 0);
                    let goes =
                        (node & BRANCHES != 0) & next.is_some() & (self.filter[bits] & bit != 0);
                    (words, going) =
                        (words * 2 + u64::from(node & WORD != 0), going * 2 + u64::from(goes));
                }
                for (start, node) in Bits(words).map(|bit| walks[first + bit]) {
                    found.push(Found { start, end: start + len, node: node & NODE });
                }
                for bit in Bits(going) {
                    walks[alive] = walks[first + bit];
                    alive += 1;
                }
            }
            walks.truncate(alive);
            for &(start, node) in walks.iter() {
                prefetch(&self.edges[self.home(node & NODE, text[(start + len) as usize])]);
            }
            for (start, node) in walks.iter_mut() {
                *node = child(*node & NODE, text[(*start + len) as usize]);
            }
            len += 1;
        }
    }
}
