//! Exact matching of user words: a trie whose edges lie in one hash table.

use std::hint::select_unpredictable;

/// Marks a node that has children.
const BRANCHES: u32 = 1 << 31;
/// Marks a node at which a word ends.
const WORD: u32 = 1 << 30;
const NODE: u32 = WORD - 1;

pub struct Trie {
    /// Children of the root for the basic plane, with their marks; 0 for none.
    first: Vec<u32>,
    edges: foldhash::HashMap<(u32, u32), u32>,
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
    pub word: u32,
}

impl Trie {
    /// Words are numbered in order. Of two that are equal the later counts, and `repeated` is
    /// given both numbers.
    pub fn new<'a>(
        words: impl Iterator<Item = &'a [u32]> + Clone,
        mut repeated: impl FnMut(u32, u32),
    ) -> Self {
        let size: usize = words.clone().map(|word| word.len().min(3)).sum();
        let mut trie = Self {
            first: vec![0; 0x10000],
            edges: foldhash::HashMap::with_capacity_and_hasher(size / 2, Default::default()),
            filter: vec![0; (size / 8).next_power_of_two()],
            words: vec![0],
        };
        for (word, number) in words.zip(0..) {
            let mut node = 0;
            for (index, &code) in word.iter().enumerate() {
                let (bits, bit) = trie.bit(node, code);
                trie.filter[bits] |= bit;
                let child = match trie.first.get_mut(code as usize) {
                    Some(child) if index == 0 => child,
                    _ => trie.edges.entry((node, code)).or_insert(0),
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
    fn bit(&self, node: u32, code: u32) -> (usize, u64) {
        let hash = (u64::from(node) << 21 ^ u64::from(code)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((hash >> 32) as usize & (self.filter.len() - 1), 1 << (hash >> 58))
    }

    /// Append every occurrence of a word in `text`, shortest first. All starts advance together,
    /// so that their cache misses overlap.
    pub fn find_all(&self, text: &[u32], walks: &mut Vec<(u32, u32)>, found: &mut Vec<Found>) {
        let child = |node: u32, code: u32| self.edges.get(&(node, code)).copied().unwrap_or(0);
        walks.clear();
        let first =
            |code: u32| self.first.get(code as usize).copied().unwrap_or_else(|| child(0, code));
        walks.extend(text.iter().zip(0..).map(|(&code, start)| (start, first(code))));
        let mut len = 1;
        while !walks.is_empty() {
            let mut alive = 0;
            for index in 0..walks.len() {
                let (start, node) = walks[index];
                if node & WORD != 0 {
                    found.push(Found {
                        start,
                        end: start + len,
                        word: self.words[(node & NODE) as usize],
                    });
                }
                let next = text.get((start + len) as usize);
                let (bits, bit) = self.bit(node & NODE, next.copied().unwrap_or(0));
                let bits = select_unpredictable(node & BRANCHES != 0, bits, 0);
                walks[alive] = (start, node);
                alive += usize::from(
                    (node & BRANCHES != 0) & next.is_some() & (self.filter[bits] & bit != 0),
                );
            }
            walks.truncate(alive);
            for (start, node) in walks.iter_mut() {
                *node = child(*node & NODE, text[(*start + len) as usize]);
            }
            len += 1;
        }
    }
}
