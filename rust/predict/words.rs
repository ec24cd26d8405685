//! A sentence's words as the tagger and the name finder read them: a row of each lookup table.

use std::ops::Range;

use crate::kernel::{Aligned, prefetch};
use crate::lexicon::hash;
use crate::model::StoredTagger;
use crate::model::names::Rows;
use crate::model::tagger::{AFTER, AMBIGUOUS, BEFORE, RADIUS, RESERVED, UNKNOWN, length_row};
use crate::text::Vocabulary;

/// Stands for a tag that is still to be chosen.
pub const UNTAGGED: u16 = AMBIGUOUS;

pub struct KnownWords {
    /// A hash table with open addressing, at most half full.
    slots: Aligned<KnownWord>,
    /// Rows by character id.
    characters: Vec<u16>,
}

/// An empty slot is all zeros, and describes an unknown word.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct KnownWord {
    fingerprint: u32,
    row: u16,
    /// One more than [`StoredTagger::tags`] has, so that 0 is any tag.
    tags: u16,
}

#[derive(Clone, Copy)]
struct WordHash {
    /// Never 0.
    fingerprint: u32,
    home: u32,
}

impl WordHash {
    /// Of the first `len` of `ids`, which goes on for at least four.
    #[inline(always)]
    fn of(ids: &[u16], len: usize) -> Self {
        // Plainly: the first four ids side by side, and zeros for those that the word lacks. Word
        // lengths cannot be predicted, so four are always read and the excess is shifted out.
        let four = ids[..4].iter().rfold(0, |packed, &id| packed << 16 | u64::from(id));
        let mut packed = (!four).wrapping_shl(64 - 16 * len.min(4) as u32) ^ len as u64;
        if len > 4 {
            packed ^= hash(&ids[2..len]);
        }
        let product = u128::from(packed) * 0x9E37_79B9_7F4A_7C15;
        let mixed = product as u64 ^ (product >> 64) as u64;
        Self { fingerprint: mixed as u32 | 1, home: (mixed >> 32) as u32 }
    }
}

#[derive(Clone, Copy)]
pub struct Word {
    start: u32,
    end: u32,
    /// Its index among the tokens.
    token: u32,
    hash: WordHash,
}

impl Word {
    #[inline(always)]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub fn token(&self) -> usize {
        self.token as usize
    }
}

#[derive(Default)]
pub struct Sentence {
    pub(super) words: Vec<Word>,
    /// Each word's rows, with [`RADIUS`] of padding at both ends. It only grows.
    pub(super) rows: Vec<Rows>,
}

impl Sentence {
    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
    }
}

impl KnownWords {
    /// No word has the tag `never`.
    pub fn new(stored: &StoredTagger, vocabulary: &Vocabulary, never: Option<u16>) -> Self {
        let mut characters = vec![UNKNOWN; vocabulary.size()];
        for (&code, row) in stored.characters.iter().zip(RESERVED..=u16::MAX) {
            characters[usize::from(vocabulary.id_of_folded(code))] = row;
        }
        let mut slots = Aligned::on_huge_pages((2 * stored.rows.len() + 1).next_power_of_two());
        let mut entries: Vec<_> = stored.entries().filter(|entry| !entry.word.is_empty()).collect();
        // Common words have low rows, past those of the rare ones. They get their first choice.
        entries
            .sort_by_key(|entry| entry.row.wrapping_sub(RESERVED + stored.rare_rows.len() as u16));
        let mut ids = Vec::new();
        for entry in entries {
            ids.clear();
            ids.extend(entry.word.iter().map(|&code| vocabulary.id_of_folded(code)).chain([0; 3]));
            let hash = WordHash::of(&ids, entry.word.len());
            let tags = if Some(entry.tag) == never { 0 } else { entry.tag.wrapping_add(1) };
            let at = slot(&slots, hash);
            slots[at] = KnownWord { fingerprint: hash.fingerprint, row: entry.row, tags };
        }
        Self { slots, characters }
    }

    /// Add token number `token` to the sentence. `ids` goes on for three past its `span`.
    #[inline(always)]
    pub fn push(&self, ids: &[u16], span: Range<usize>, token: usize, sentence: &mut Sentence) {
        let hash = WordHash::of(&ids[span.start..], span.end.wrapping_sub(span.start));
        prefetch(self.slots.as_ptr().wrapping_add(home(&self.slots, hash)));
        let (start, end, token) = (span.start as u32, span.end as u32, token as u32);
        sentence.words.push(Word { start, end, token, hash });
    }

    /// Find each word's rows, and call `visit` with its index, its token's, those rows and its item of
    /// [`StoredTagger::tags`].
    #[inline(always)]
    pub fn look_up(
        &self,
        ids: &[u16],
        Sentence { words, rows }: &mut Sentence,
        mut visit: impl FnMut(usize, usize, &mut Rows, u16),
    ) {
        if rows.len() < words.len() + 2 * RADIUS {
            rows.resize(words.len() + 2 * RADIUS, [BEFORE; _]);
        }
        let (own_rows, after) = rows[RADIUS..].split_at_mut(words.len());
        let (slots, characters) = (&self.slots[..], &self.characters[..]);
        for (index, (word, rows)) in words.iter().zip(own_rows).enumerate() {
            let (span, known) = (word.span(), slots[slot(slots, word.hash)]);
            let edge = |at: usize| characters[usize::from(ids[at])];
            let length = length_row(span.end.wrapping_sub(span.start));
            *rows = [known.row, edge(span.start), edge(span.end - 1), length, UNKNOWN];
            visit(index, word.token(), rows, known.tags.wrapping_sub(1));
        }
        after[..RADIUS].fill([AFTER; _]);
    }
}

#[inline(always)]
fn home(slots: &[KnownWord], hash: WordHash) -> usize {
    hash.home as usize & (slots.len() - 1)
}

/// The slot that holds the word, or the empty one that would.
#[inline(always)]
fn slot(slots: &[KnownWord], hash: WordHash) -> usize {
    let mut at = home(slots, hash);
    // Plainly: it is neither this word's nor empty. As one test, it is easier to predict.
    while (slots[at].fingerprint ^ hash.fingerprint).min(slots[at].fingerprint) != 0 {
        at = (at + 1) & (slots.len() - 1);
    }
    at
}
