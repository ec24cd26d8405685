//! The compiled word tagger. Most words have only ever had one tag, and skip the network.

use super::Predictor;
use super::tables::Tables;
use crate::kernel::{Aligned, Kernel, PrintTable, prefetch};
use crate::model::WordModel;
use crate::model::network::MAX_WINDOW;
use crate::model::words::{
    AFTER, BEFORE, OPEN, OWN_TABLES, RESERVED, UNKNOWN, length_row, value_row,
};
use crate::text::{Lexicon, Vocabulary};

const BLOCK: usize = 64;
const PAD: usize = MAX_WINDOW / 2;

pub struct Tagger {
    tables: Tables,
    /// Each lookup from the tagger's own tables: the table, the place in the padded line relative
    /// to the word's, the offset of row 0's weights, and the distance between rows.
    lookups: Vec<(usize, usize, u32, u32)>,
    /// Open addressing. A slot is 32 bits of a word's hash, its row and its only tag; 0 is empty.
    words: Aligned<u64>,
    /// Rows by character id.
    characters: Vec<u16>,
    sources: Vec<usize>,
}

/// The words of one sentence, and scratch space for tagging them.
#[derive(Default)]
pub struct Line {
    /// Each word's start, end and index among the tags.
    pub words: Vec<[u32; 3]>,
    hashes: Vec<u64>,
    /// Each word's row in the tagger's own tables, with padding at both ends.
    rows: Vec<[u16; OWN_TABLES]>,
    /// The words that need the network.
    open: Vec<u32>,
    offsets: Vec<u32>,
    units: Aligned<i16>,
    scores: Vec<[i32; 4]>,
}

/// A word's hash, whose low 32 bits are never all 0. Up to four characters take no branch.
#[inline(always)]
fn hash(ids: &[u16]) -> u64 {
    let id = |index: usize| u64::from(ids[index.min(ids.len() - 1)]);
    let mut packed = !(id(0) | id(1) << 16 | id(2) << 32 | id(3) << 48)
        & u64::MAX >> (64 - 16 * ids.len().min(4));
    if ids.len() > 4 {
        packed ^= u64::from(PrintTable::hash(&ids[4..])).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    }
    let product = u128::from(packed) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64) | 1
}

/// The slot that holds the hash, or the empty one that would.
#[inline(always)]
fn slot(words: &[u64], hash: u64) -> usize {
    let mut at = (hash >> 32) as usize & (words.len() - 1);
    while words[at] as u32 != hash as u32 && words[at] != 0 {
        at = (at + 1) & (words.len() - 1);
    }
    at
}

impl Tagger {
    pub fn new(stored: &WordModel, vocabulary: &Vocabulary, kernel: Kernel) -> Self {
        let mut characters = vec![UNKNOWN; vocabulary.size()];
        for (&code, row) in stored.characters.iter().zip(RESERVED..=u16::MAX) {
            characters[usize::from(vocabulary.id_of_folded(code))] = row;
        }
        let mut words = Aligned::table((2 * stored.rows.len() + 1).next_power_of_two());
        let mut entries: Vec<_> = stored.entries().filter(|(word, ..)| !word.is_empty()).collect();
        // Common words have low rows, past those of the rare ones. They get their first choice.
        entries
            .sort_by_key(|&(_, row, _)| row.wrapping_sub(RESERVED + stored.rare_rows.len() as u16));
        for (word, row, tag) in entries {
            let hash =
                hash(&word.iter().map(|&code| vocabulary.id_of_folded(code)).collect::<Vec<_>>());
            let at = slot(&words, hash);
            words[at] = u64::from(hash as u32) | u64::from(row) << 32 | u64::from(tag ^ OPEN) << 48;
        }

        let tables = Tables::new(&stored.network, &Lexicon::default(), kernel);
        let mut lookups = Vec::new();
        for (number, table) in stored.network.shape.tables[..OWN_TABLES].iter().enumerate() {
            let (start, step) = (tables.starts[number], (table.window * tables.width) as u32);
            let lookup = |slot| {
                (number, PAD + slot - table.window / 2, (start + slot * tables.width) as u32, step)
            };
            lookups.extend((0..table.window).map(lookup));
        }

        Self { tables, lookups, words, characters, sources: stored.sources.clone() }
    }

    /// Tag the words of `line`, which are spans of `ids`, and empty it.
    pub fn flush(&self, predictor: &Predictor, ids: &[u16], line: &mut Line, tags: &mut [u16]) {
        let Line { words, hashes, rows, open, offsets, units, scores } = line;
        let text = |&[start, end, _]: &[u32; 3]| &ids[start as usize..end as usize];
        hashes.clear();
        hashes.extend(words.iter().map(|word| hash(text(word))));
        hashes.iter().for_each(|&hash| {
            prefetch(&self.words[(hash >> 32) as usize & (self.words.len() - 1)])
        });
        rows.clear();
        rows.resize(PAD, [BEFORE; OWN_TABLES]);
        open.resize(words.len(), 0);
        let mut count = 0;
        for (index, (word, &hash)) in words.iter().zip(hashes.iter()).enumerate() {
            let (own, known) = (text(word), self.words[slot(&self.words, hash)]);
            let edge = |at: usize| self.characters[usize::from(own[at])];
            rows.push([(known >> 32) as u16, edge(0), edge(own.len() - 1), length_row(own.len())]);
            let tag = (known >> 48) as u16 ^ OPEN;
            (tags[word[2] as usize], open[count]) = (tag, index as u32);
            count += usize::from(tag == OPEN);
        }
        rows.resize(rows.len() + PAD, [AFTER; OWN_TABLES]);

        let (tables, per_word) = (&self.tables, self.lookups.len() + self.sources.len());
        for block in open[..count].chunks(BLOCK) {
            offsets.resize(block.len() * per_word, 0);
            for (&index, offsets) in block.iter().zip(offsets.chunks_exact_mut(per_word)) {
                let (own, listed) = offsets.split_at_mut(self.lookups.len());
                for (offset, &(table, place, start, step)) in own.iter_mut().zip(&self.lookups) {
                    *offset = start + u32::from(rows[index as usize + place][table]) * step;
                    prefetch(tables.rows.as_ptr().wrapping_add(*offset as usize));
                }
                let word = text(&words[index as usize]);
                let class = (word.len() > 1 && !listed.is_empty())
                    .then(|| predictor.index.class(word))
                    .flatten();
                let values = class.map(|class| predictor.model.lexicon.values(word.len(), class));
                for ((offset, &source), start) in
                    listed.iter_mut().zip(&self.sources).zip(&tables.starts[OWN_TABLES..])
                {
                    let row = value_row(values.map_or(0, |values| values[source]));
                    *offset = (start + usize::from(row) * tables.width) as u32;
                }
            }
            let units = units.room(block.len() * tables.width);
            tables.kernel.sum_rows(units, &tables.bias, &tables.rows, per_word, offsets);
            scores.resize(block.len() * tables.groups(), [0; 4]);
            tables.score(units, scores);
            for (scores, &index) in scores.chunks_exact(tables.groups()).zip(block) {
                tags[words[index as usize][2] as usize] = tables.kernel.best(scores);
            }
        }
        words.clear();
    }
}
