//! Exact matching of many words: a trie whose edges lie in one hash table.
//!
//! The table is far larger than any cache and most steps fail, so a step is taken only once a
//! small filter allows it: a shared one for a word's first two characters, and after that one in
//! each edge for the characters that can follow.
//!
//! Without the first filter, `cut` with 5,000 user words takes 15 to 30% longer. With 350,000 or more,
//! it takes 12% longer without the second, and 10% without the prefetches.

use crate::kernel::prefetch;

/// Nodes below this stand for a first character, whose code point they are, and need no edge.
const FIRST_NODE: u32 = 0x11_0000;
/// The parent of the words of one character.
const ROOT: u32 = u32::MAX;

/// All zeros is an empty slot.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Edge {
    parent: u32,
    code: u32,
    child: u32,
    next: Followers,
}

/// What can come after an edge: the end of a word, and a bit for the hash of each character.
#[derive(Clone, Copy, Default)]
struct Followers(u32);

impl Followers {
    const END: u32 = 1 << 31;

    #[inline]
    fn bit(code: u32) -> u32 {
        1 << ((u64::from(code.wrapping_mul(0x9E37_79B1)) * 31) >> 32)
    }

    #[inline]
    fn has(self, bit: u32) -> bool {
        self.0 & bit != 0
    }
}

#[derive(Clone)]
pub struct Trie {
    /// Open addressing, at most half full.
    edges: Vec<Edge>,
    /// A bit for the hash of each edge from the root or from a first character.
    filter: Vec<u64>,
    /// Per node from `FIRST_NODE`, the value of the word that ends there.
    values: Vec<u32>,
}

/// A word of the trie in a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UserMatch {
    pub start: u32,
    pub end: u32,
    node: u32,
}

impl UserMatch {
    #[inline]
    pub fn span(&self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A search that has followed the text from `start` as far as `node`.
#[derive(Clone, Copy)]
pub struct Walk {
    start: u32,
    node: u32,
}

#[inline]
fn hash(node: u32, code: u32) -> u64 {
    const CODE_BITS: u32 = 21;
    ((u64::from(node) << CODE_BITS) ^ u64::from(code)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The node that a word's edges start from, and the characters on them.
#[inline]
fn path(word: &[u32]) -> (u32, &[u32]) {
    match word {
        [first, rest @ ..] if !rest.is_empty() => (*first, rest),
        _ => (ROOT, word),
    }
}

impl Default for Trie {
    fn default() -> Self {
        Self { edges: vec![Edge::default()], filter: vec![0; 64], values: Vec::new() }
    }
}

impl Trie {
    /// Make room for so many more edges: a word takes at most one less than its length, or one.
    pub fn reserve(&mut self, edges: usize) {
        let slots = 2 * (self.values.len() + edges) + 1;
        if slots <= self.edges.len() {
            return;
        }
        let slots = slots.max(2 * self.edges.len());
        self.filter = vec![0; (slots / 48).next_power_of_two().max(64)];
        for edge in std::mem::replace(&mut self.edges, vec![Edge::default(); slots]) {
            if edge.child != 0 {
                self.place(edge);
            }
        }
    }

    /// Store a new edge, and return its slot.
    fn place(&mut self, edge: Edge) -> usize {
        if edge.parent < FIRST_NODE || edge.parent == ROOT {
            let (index, bit) = self.filter_bit(edge.parent, edge.code);
            self.filter[index] |= bit;
        }
        let slot = self.slot(edge.parent, edge.code);
        self.edges[slot] = edge;
        slot
    }

    /// Give a word, which is not empty, a value. Returns the one that it had.
    pub fn insert(&mut self, word: &[u32], value: u32) -> Option<u32> {
        let (mut node, codes) = path(word);
        self.reserve(codes.len());
        let mut was_word = false;
        for (index, &code) in codes.iter().enumerate() {
            let mut slot = self.slot(node, code);
            if self.edges[slot].child == 0 {
                let child = FIRST_NODE + self.values.len() as u32;
                self.values.push(value);
                slot = self.place(Edge { parent: node, code, child, next: Followers(0) });
            }
            let edge = &mut self.edges[slot];
            (node, was_word) = (edge.child, edge.next.has(Followers::END));
            edge.next.0 |=
                codes.get(index + 1).map_or(Followers::END, |&next| Followers::bit(next));
        }
        let earlier = std::mem::replace(&mut self.values[(node - FIRST_NODE) as usize], value);
        was_word.then_some(earlier)
    }

    /// The filter's word and bit for an edge.
    #[inline]
    fn filter_bit(&self, node: u32, code: u32) -> (usize, u64) {
        let hash = hash(node, code);
        ((hash >> 32) as usize & (self.filter.len() - 1), 1 << (hash >> 58))
    }

    #[inline]
    fn may_have(&self, node: u32, code: u32) -> bool {
        let (index, bit) = self.filter_bit(node, code);
        self.filter[index] & bit != 0
    }

    /// The first slot to try: the hash, scaled to the number of slots.
    #[inline]
    fn home(&self, node: u32, code: u32) -> usize {
        ((u128::from(hash(node, code)) * self.edges.len() as u128) >> 64) as usize
    }

    /// The slot that holds this edge, or the empty one that would.
    #[inline]
    fn slot(&self, node: u32, code: u32) -> usize {
        let mut at = self.home(node, code);
        loop {
            let edge = &self.edges[at];
            if edge.child == 0 || edge.parent == node && edge.code == code {
                return at;
            }
            at = if at + 1 == self.edges.len() { 0 } else { at + 1 };
        }
    }

    #[inline]
    pub fn value(&self, found: &UserMatch) -> u32 {
        self.values[(found.node - FIRST_NODE) as usize]
    }

    /// The word of one character at `at`.
    #[inline]
    pub fn single(&self, text: &[u32], at: usize) -> Option<UserMatch> {
        let node =
            self.may_have(ROOT, text[at]).then(|| self.edges[self.slot(ROOT, text[at])].child);
        node.filter(|&node| node != 0).map(|node| UserMatch {
            start: at as u32,
            end: at as u32 + 1,
            node,
        })
    }

    /// Begin a search of `text`, with a walk from each position whose first two characters the
    /// filter allows. The memory that they need loads while the caller does other work.
    pub fn start(&self, text: &[u32], walks: &mut Vec<Walk>) {
        walks.clear();
        for (pair, start) in text.windows(2).zip(0..) {
            if self.may_have(pair[0], pair[1]) {
                self.prefetch(pair[0], pair[1]);
                walks.push(Walk { start, node: pair[0] });
            }
        }
    }

    /// Take each walk a step, to `len` characters, which is 2 after [`Self::start`] and then one more each
    /// time. Append the words that end there. All walks go together, so that their cache misses overlap.
    pub fn advance(
        &self,
        text: &[u32],
        len: u32,
        walks: &mut Vec<Walk>,
        found: &mut Vec<UserMatch>,
    ) {
        walks.retain_mut(|Walk { start, node }| {
            let end = *start + len;
            let edge = &self.edges[self.slot(*node, text[end as usize - 1])];
            *node = edge.child;
            if edge.next.has(Followers::END) {
                found.push(UserMatch { start: *start, end, node: *node });
            }
            let next = text.get(end as usize).filter(|&&next| edge.next.has(Followers::bit(next)));
            next.inspect(|&&next| self.prefetch(*node, next)).is_some()
        });
    }

    /// Start to load an edge, and the next slot, which it may have been pushed into.
    #[inline]
    fn prefetch(&self, node: u32, code: u32) {
        let home = self.edges.as_ptr().wrapping_add(self.home(node, code));
        prefetch(home);
        prefetch(home.wrapping_add(1));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_finds_what_a_naive_search_does(
            words in vec(vec(0..5_u32, 1..6), 0..150),
            text in vec(0..6_u32, 0..200),
        ) {
            let (mut trie, mut naive) = (Trie::default(), HashMap::new());
            for (word, value) in words.iter().zip(0..) {
                prop_assert_eq!(trie.insert(word, value), naive.insert(&word[..], value));
            }
            let mut found: Vec<_> = (0..text.len()).filter_map(|at| trie.single(&text, at)).collect();
            let mut walks = Vec::new();
            trie.start(&text, &mut walks);
            (2..7).for_each(|len| trie.advance(&text, len, &mut walks, &mut found));
            let found: Vec<_> = found.iter().map(|found| (found.span(), trie.value(found))).collect();
            let spans = (1..6).flat_map(|len| (len..=text.len()).map(move |end| end - len..end));
            let expected = spans.filter_map(|span| Some((span.clone(), *naive.get(&text[span])?)));
            prop_assert_eq!(found, expected.collect::<Vec<_>>());
        }
    }
}
