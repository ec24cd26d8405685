//! A text's words as the tagger and the name finder read them: a row of each lookup table.

use std::ops::Range;

use foldhash::HashMap;

use crate::kernel::{FingerprintTable, Kernel, Ops, Padded, Simd, with_ops};
use crate::lexicon::hash;
use crate::model::StoredTagger;
use crate::model::gate::first_ids;
use crate::model::names::Rows;
use crate::model::tagger::{
    AFTER, AMBIGUOUS, BEFORE, RADIUS, RESERVED, TaggerEntry, UNKNOWN, length_row,
};
use crate::text::Vocabulary;

/// Stands for a tag that is still to be chosen.
pub const UNTAGGED: u16 = AMBIGUOUS;
/// The numbers below this are those of no known word, as [`FingerprintTable`] has it.
const FIRST_NUMBER: usize = 2;

/// Words are told apart by fingerprints, so about one rare word in 7,000 is taken for another.
pub struct KnownWords {
    /// Each word's number. Those with the same entry share one.
    numbers: FingerprintTable,
    /// By number: the row, and the item of [`StoredTagger::tags`].
    entries: Vec<(u16, u16)>,
    /// Rows by character id.
    characters: Vec<u16>,
}

#[inline]
fn word_hash(ids: &Padded<u16>, word: Range<usize>) -> u64 {
    let rest = if word.len() > 4 { hash(&ids[word.start + 2..word.end]) } else { 0 };
    let packed = first_ids(ids, word) ^ rest;
    let product = u128::from(packed) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

/// A token, and what the model knows of it.
#[derive(Clone, Copy, Default)]
pub struct LineWord {
    hash: u64,
    pub start: u32,
    pub end: u32,
    /// Its index among the tokens.
    pub token: u32,
    /// Its item of [`StoredTagger::tags`].
    pub tags: u16,
}

impl LineWord {
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The lines of a text. The networks over words see each as a sentence, and no whitespace.
#[derive(Default)]
pub struct Lines {
    /// Where each line's words end. The other lists only grow.
    ends: Vec<usize>,
    words: Vec<LineWord>,
    rows: Vec<Rows>,
}

pub struct Line<'a> {
    pub(super) words: &'a [LineWord],
    /// Each word's, with [`RADIUS`] more at both ends.
    pub(super) rows: &'a mut [Rows],
}

impl Lines {
    #[inline]
    pub fn clear(&mut self) {
        self.ends.clear();
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = Line<'_>> {
        let (words, mut rows, mut start) = (&self.words, &mut self.rows[..], 0);
        self.ends.iter().map_while(move |&end| {
            let words = &words[std::mem::replace(&mut start, end)..end];
            Some(Line { words, rows: rows.split_off_mut(..words.len() + 2 * RADIUS)? })
        })
    }
}

impl KnownWords {
    /// No word has the tag `never`.
    pub fn new(
        stored: &StoredTagger,
        vocabulary: &Vocabulary,
        never: Option<u16>,
        kernel: Kernel,
    ) -> Self {
        let mut characters = vec![UNKNOWN; vocabulary.size()];
        for (&code, row) in stored.characters.iter().zip(RESERVED..=u16::MAX) {
            characters[usize::from(vocabulary.id_of_folded(code))] = row;
        }
        let shared: foldhash::HashSet<u16> = stored.shared_rows().collect();
        let mut words: Vec<_> = stored.entries().filter(|entry| !entry.word.is_empty()).collect();
        // The commonest have the lowest rows of their own. They win where two have one fingerprint.
        words.sort_by_cached_key(
            |word| if shared.contains(&word.row) { u16::MAX } else { word.row },
        );

        let mut entries = vec![(UNKNOWN, AMBIGUOUS); FIRST_NUMBER];
        let (mut by_entry, mut numbered, mut ids) =
            (HashMap::default(), Vec::new(), Padded::default());
        for TaggerEntry { word, row, tag } in words {
            let entry = (row, if Some(tag) == never { AMBIGUOUS } else { tag });
            let Ok(fresh) = u16::try_from(entries.len()) else { break };
            let number = *by_entry.entry(entry).or_insert(fresh);
            entries.extend((number == fresh).then_some(entry));
            let each = ids.scratch(word.len()).iter_mut().zip(word);
            each.for_each(|(id, &code)| *id = vocabulary.id_of_folded(code));
            numbered.push((word_hash(&ids, 0..word.len()), number));
        }
        let mut numbers = FingerprintTable::with_capacity(numbered.len());
        let keep_first = |old: u16, new: u16| if old == 0 { new } else { old };
        for some in numbered.chunks(128) {
            with_ops!(kernel, |ops| ops.insert(&mut numbers, some, keep_first));
        }
        Self { numbers, entries, characters }
    }

    /// Add a line of `tokens`, each an index and a span.
    #[inline(always)]
    pub fn read_line<S: Simd>(
        &self,
        ops: Ops<S>,
        ids: &Padded<u16>,
        tokens: impl Iterator<Item = (usize, Range<usize>)>,
        Lines { ends, words, rows }: &mut Lines,
    ) {
        let first = ends.last().copied().unwrap_or(0);
        let (first_row, most) = (first + 2 * RADIUS * ends.len(), first + ids.len());
        if rows.len() < most + 2 * RADIUS * (ends.len() + 1) || words.len() < most {
            words.resize(2 * most, LineWord::default());
            rows.resize(2 * (most + 2 * RADIUS * (ends.len() + 1)), [BEFORE; _]);
        }
        let (words, rows) = (&mut words[first..], &mut rows[first_row..]);
        let (buckets, mut count) = (self.numbers.buckets(), 0);
        for (word, (token, span)) in words.iter_mut().zip(tokens) {
            word.hash = word_hash(ids, span.clone());
            // The waits of all the words overlap: 8% of `tag` on news.
            buckets.prefetch(word.hash);
            (word.start, word.end, word.token) = (span.start as u32, span.end as u32, token as u32);
            count += 1;
        }
        ends.push(first + count);

        rows[..RADIUS].fill([BEFORE; _]);
        let (own_rows, after) = rows[RADIUS..].split_at_mut(count);
        let (entries, characters) = (&self.entries[..], &self.characters[..]);
        for (word, rows) in words.iter_mut().zip(own_rows) {
            let number = ops.look_up(buckets, word.hash);
            let ((row, tags), span) = (entries[usize::from(number)], word.span());
            let edge = |at: usize| characters[usize::from(ids[at])];
            let length = length_row(span.end.wrapping_sub(span.start));
            (word.tags, *rows) =
                (tags, [row, edge(span.start), edge(span.end - 1), length, UNKNOWN]);
        }
        after[..RADIUS].fill([AFTER; _]);
    }
}
