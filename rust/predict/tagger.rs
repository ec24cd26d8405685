//! The compiled word tagger. Most words have only ever had one tag, and skip the network.

use std::ops::Range;

use super::quantised::Quantised;
use crate::kernel::{Aligned, FingerprintTable, Kernel, prefetch};
use crate::lexicon::{Index, Lexicon};
use crate::model::StoredTagger;
use crate::model::network::MAX_WINDOW;
use crate::model::tagger::{
    AFTER, AMBIGUOUS, BEFORE, OWN_TABLES, RESERVED, UNKNOWN, length_row, value_row,
};
use crate::text::Vocabulary;

/// Stands for a tag that is still to be chosen.
pub const UNTAGGED: u16 = AMBIGUOUS;
/// The network takes this many words at a time.
const BLOCK: usize = 64;
/// Positions before and after a sentence, for the widest window.
const PAD: usize = MAX_WINDOW / 2;

pub struct Tagger {
    network: Quantised,
    lookups: Vec<Lookup>,
    words: KnownWords,
    /// Rows by character id.
    characters: Vec<u16>,
    /// The lexicon's sources whose value for a word the network reads.
    sources: Vec<usize>,
}

/// One of the rows that are summed for a word.
struct Lookup {
    table: usize,
    /// Whose entry: this is added to the word's index to give a position in the padded sentence.
    neighbour: usize,
    /// The offset of the row in entry 0, and the distance between entries.
    first_offset: u32,
    stride: u32,
}

/// A slot of [`KnownWords`]. An empty one is all zeros, and describes an unknown word.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct KnownWord {
    fingerprint: u32,
    row: u16,
    /// The word's only tag plus one, or 0.
    only_tag: u16,
}

/// A hash table with open addressing, at most half full.
struct KnownWords(Aligned<KnownWord>);

#[derive(Clone, Copy)]
struct WordHash {
    /// Never 0.
    fingerprint: u32,
    home: u32,
}

impl WordHash {
    #[inline(always)]
    fn of(ids: &[u16]) -> Self {
        // Plainly: the first four ids side by side, and zeros for those that the word lacks. Word
        // lengths cannot be predicted, so four are always read and the excess is masked off.
        let id = |index: usize| u64::from(ids[index.min(ids.len() - 1)]);
        let mut packed = !(id(0) | id(1) << 16 | id(2) << 32 | id(3) << 48)
            & u64::MAX >> (64 - 16 * ids.len().min(4));
        if ids.len() > 4 {
            packed ^=
                u64::from(FingerprintTable::hash(&ids[4..])).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        }
        let product = u128::from(packed) * 0x9E37_79B9_7F4A_7C15;
        let mixed = product as u64 ^ (product >> 64) as u64;
        Self { fingerprint: mixed as u32 | 1, home: (mixed >> 32) as u32 }
    }
}

impl KnownWords {
    fn new(stored: &StoredTagger, vocabulary: &Vocabulary, never: Option<u16>) -> Self {
        let mut known =
            Self(Aligned::on_huge_pages((2 * stored.rows.len() + 1).next_power_of_two()));
        let mut entries: Vec<_> = stored.entries().filter(|entry| !entry.word.is_empty()).collect();
        // Common words have low rows, past those of the rare ones. They get their first choice.
        entries
            .sort_by_key(|entry| entry.row.wrapping_sub(RESERVED + stored.rare_rows.len() as u16));
        let mut ids = Vec::new();
        for entry in entries {
            ids.clear();
            ids.extend(entry.word.iter().map(|&code| vocabulary.id_of_folded(code)));
            let hash = WordHash::of(&ids);
            let only_tag = if Some(entry.tag) == never { 0 } else { entry.tag.wrapping_add(1) };
            let at = known.slot(hash);
            known.0[at] = KnownWord { fingerprint: hash.fingerprint, row: entry.row, only_tag };
        }
        known
    }

    #[inline(always)]
    fn home(&self, hash: WordHash) -> usize {
        hash.home as usize & (self.0.len() - 1)
    }

    /// The slot that holds the word, or the empty one that would.
    #[inline(always)]
    fn slot(&self, hash: WordHash) -> usize {
        let mut at = self.home(hash);
        while ![hash.fingerprint, 0].contains(&self.0[at].fingerprint) {
            at = (at + 1) & (self.0.len() - 1);
        }
        at
    }
}

/// The words of one sentence, and scratch space for tagging them.
#[derive(Default)]
pub struct Sentence {
    words: Vec<Word>,
    /// Each word's entry in the tagger's own tables, with padding at both ends.
    entries: Vec<[u16; OWN_TABLES]>,
    /// The indices of the words that need the network.
    ambiguous: Vec<u32>,
    offsets: Vec<u32>,
    units: Aligned<i16>,
    scores: Vec<[i32; 4]>,
}

struct Word {
    start: u32,
    end: u32,
    /// Its index among the tags.
    token: u32,
    hash: WordHash,
}

impl Word {
    #[inline(always)]
    fn ids<'a>(&self, ids: &'a [u16]) -> &'a [u16] {
        &ids[self.start as usize..self.end as usize]
    }
}

impl Tagger {
    /// It never gives the tag `never`.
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
        let mut network = Quantised::new(&stored.network, &Lexicon::default(), kernel);
        never.inspect(|&tag| network.output.forbid(tag.into()));
        let mut lookups = Vec::new();
        for (table, shape) in stored.network.shape.tables[..OWN_TABLES].iter().enumerate() {
            lookups.extend((0..shape.window).map(|slot| Lookup {
                table,
                neighbour: PAD + slot - shape.window / 2,
                first_offset: (network.section_starts[table] + slot * network.width) as u32,
                stride: (shape.window * network.width) as u32,
            }));
        }
        let words = KnownWords::new(stored, vocabulary, never);
        Self { network, lookups, words, characters, sources: stored.sources.clone() }
    }

    /// Add the word at `span` of `ids`, whose tag is number `token`, to the sentence.
    #[inline(always)]
    pub fn push(&self, ids: &[u16], span: Range<usize>, token: usize, sentence: &mut Sentence) {
        let hash = WordHash::of(&ids[span.clone()]);
        prefetch(self.words.0.as_ptr().wrapping_add(self.words.home(hash)));
        let (start, end, token) = (span.start as u32, span.end as u32, token as u32);
        sentence.words.push(Word { start, end, token, hash });
    }

    /// Tag those words of the sentence that are [`UNTAGGED`], and empty it.
    pub fn finish(
        &self,
        (index, lexicon): (&Index, &Lexicon),
        ids: &[u16],
        sentence: &mut Sentence,
        tags: &mut [u16],
    ) {
        let count = self.look_up_words(ids, sentence, tags);
        let Sentence { words, entries, ambiguous, offsets, units, scores } = sentence;
        let (network, per_word) = (&self.network, self.lookups.len() + self.sources.len());
        for block in ambiguous[..count].chunks(BLOCK) {
            offsets.resize(block.len() * per_word, 0);
            for (&word, offsets) in block.iter().zip(offsets.chunks_exact_mut(per_word)) {
                let (own, listed) = offsets.split_at_mut(self.lookups.len());
                self.window_offsets(&entries[word as usize..], own);
                let word = words[word as usize].ids(ids);
                let class = (word.len() > 1 && !listed.is_empty()).then(|| index.class(word));
                self.list_offsets(
                    class.flatten().map(|class| lexicon.values(word.len(), class)),
                    listed,
                );
            }
            let units = units.scratch(block.len() * network.width);
            network.kernel.sum_rows(units, &network.bias, &network.rows, per_word, offsets);
            scores.resize(block.len() * network.groups(), [0; 4]);
            network.score(units, scores);
            for (scores, &word) in scores.chunks_exact(network.groups()).zip(block) {
                tags[words[word as usize].token as usize] = network.kernel.argmax(scores);
            }
        }
        words.clear();
    }

    /// Find each word's entries, and tag it if it has only ever had one tag. Returns how many
    /// words are left ambiguous.
    fn look_up_words(&self, ids: &[u16], sentence: &mut Sentence, tags: &mut [u16]) -> usize {
        let Sentence { words, entries, ambiguous, .. } = sentence;
        entries.clear();
        entries.extend([[BEFORE; OWN_TABLES]; PAD]);
        ambiguous.resize(words.len().max(ambiguous.len()), 0);
        let mut count = 0;
        entries.extend(words.iter().zip(0..).map(|(word, index)| {
            let (own, known) = (word.ids(ids), self.words.0[self.words.slot(word.hash)]);
            let tag = &mut tags[word.token as usize];
            *tag = std::hint::select_unpredictable(
                *tag == UNTAGGED,
                known.only_tag.wrapping_sub(1),
                *tag,
            );
            ambiguous[count] = index;
            count += usize::from(*tag == UNTAGGED);
            let edge = |at: usize| self.characters[usize::from(own[at])];
            [known.row, edge(0), edge(own.len() - 1), length_row(own.len())]
        }));
        entries.extend([[AFTER; OWN_TABLES]; PAD]);
        count
    }

    /// The rows for the window around a word, which start to load.
    #[inline(always)]
    fn window_offsets(&self, entries: &[[u16; OWN_TABLES]], offsets: &mut [u32]) {
        for (offset, lookup) in offsets.iter_mut().zip(&self.lookups) {
            let entry = entries[lookup.neighbour][lookup.table];
            *offset = lookup.first_offset + u32::from(entry) * lookup.stride;
            prefetch(self.network.rows.as_ptr().wrapping_add(*offset as usize));
        }
    }

    /// The rows for a word's values in the lexicon.
    #[inline(always)]
    fn list_offsets(&self, values: Option<&[u16]>, offsets: &mut [u32]) {
        let starts = &self.network.section_starts[OWN_TABLES..];
        for ((offset, &source), start) in offsets.iter_mut().zip(&self.sources).zip(starts) {
            let row = value_row(values.map_or(0, |values| values[source]));
            *offset = (start + usize::from(row) * self.network.width) as u32;
        }
    }
}
