//! The compiled word tagger. Most words have only ever had one tag, and skip the network.

use std::ops::Range;

use super::windows::{PAD, WordNetwork};
use crate::kernel::{Aligned, Kernel, Ops, Simd, argmax, prefetch, with_ops};
use crate::lexicon::{Index, Lexicon, hash};
use crate::model::StoredTagger;
use crate::model::names::Rows;
use crate::model::tagger::{
    AFTER, AMBIGUOUS, BEFORE, OWN_TABLES, RESERVED, UNKNOWN, length_row, value_row,
};
use crate::text::Vocabulary;

/// Stands for a tag that is still to be chosen.
pub const UNTAGGED: u16 = AMBIGUOUS;
/// The rows of so many words are asked for before the first is summed.
const BLOCK: usize = 16;

pub struct Tagger {
    network: WordNetwork,
    labels: u16,
    tag_sets: Vec<[u16; 4]>,
    words: KnownWords,
    /// Rows by character id.
    characters: Vec<u16>,
    /// The lexicon's sources whose value for a word the network reads.
    sources: Vec<usize>,
}

/// A slot of [`KnownWords`]. An empty one is all zeros, and describes an unknown word.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct KnownWord {
    fingerprint: u32,
    row: u16,
    /// One more than [`StoredTagger::tags`] has, so that 0 is any tag.
    tags: u16,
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
            packed ^= hash(&ids[4..]);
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
            let tags = if Some(entry.tag) == never { 0 } else { entry.tag.wrapping_add(1) };
            let at = known.slot(hash);
            known.0[at] = KnownWord { fingerprint: hash.fingerprint, row: entry.row, tags };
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
    /// Each word's rows, with padding at both ends.
    pub(super) rows: Vec<Rows>,
    /// The indices of the words that need the network.
    ambiguous: Vec<u32>,
    offsets: Vec<u32>,
    units: Aligned<i16>,
    scores: Vec<[i32; 4]>,
}

impl Sentence {
    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn span(&self, word: usize) -> Range<usize> {
        self.words[word].start as usize..self.words[word].end as usize
    }

    pub(super) fn token(&self, word: usize) -> usize {
        self.words[word].token as usize
    }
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
        let mut network = WordNetwork::new(&stored.network, OWN_TABLES, kernel);
        never.inspect(|&tag| network.quantised.output.forbid(tag.into()));
        Self {
            network,
            labels: stored.rare_rows.len() as u16,
            tag_sets: stored.tag_sets.clone(),
            words: KnownWords::new(stored, vocabulary, never),
            characters,
            sources: stored.sources.clone(),
        }
    }

    /// Add the word at `span` of `ids`, whose tag is number `token`, to the sentence.
    #[inline(always)]
    pub fn push(&self, ids: &[u16], span: Range<usize>, token: usize, sentence: &mut Sentence) {
        let hash = WordHash::of(&ids[span.clone()]);
        prefetch(self.words.0.as_ptr().wrapping_add(self.words.home(hash)));
        let (start, end, token) = (span.start as u32, span.end as u32, token as u32);
        sentence.words.push(Word { start, end, token, hash });
    }

    /// Tag those words of the sentence that are [`UNTAGGED`].
    pub fn tag(
        &self,
        lexicon: (&Index, &Lexicon),
        ids: &[u16],
        sentence: &mut Sentence,
        tags: &mut [u16],
    ) {
        let count = self.look_up_words(ids, sentence, tags);
        let (kernel, input) = (self.network.quantised.kernel, (lexicon, ids, count));
        match self.network.quantised.width {
            _ if count == 0 => {}
            64 => with_ops!(kernel, |ops| self.choose_tags(ops, 64, input, sentence, tags)),
            width => with_ops!(kernel, |ops| self.choose_tags(ops, width, input, sentence, tags)),
        }
    }

    /// Find each word's rows, and write the tags that it may have. Returns how many have several.
    #[inline]
    fn look_up_words(&self, ids: &[u16], sentence: &mut Sentence, tags: &mut [u16]) -> usize {
        let Sentence { words, rows, ambiguous, .. } = sentence;
        if ambiguous.len() < words.len() || rows.is_empty() {
            ambiguous.resize(words.len(), 0);
            rows.resize(words.len() + 2 * PAD, [BEFORE; _]);
        }
        let (mut count, (own_rows, after)) = (0, rows[PAD..].split_at_mut(words.len()));
        for ((word, rows), index) in words.iter().zip(own_rows).zip(0..) {
            let (own, known) = (word.ids(ids), self.words.0[self.words.slot(word.hash)]);
            let tag = &mut tags[word.token as usize];
            let open = *tag == UNTAGGED;
            *tag = std::hint::select_unpredictable(open, known.tags.wrapping_sub(1), *tag);
            ambiguous[count] = index;
            count += usize::from(open & (*tag >= self.labels));
            let edge = |at: usize| self.characters[usize::from(own[at])];
            *rows = [known.row, edge(0), edge(own.len() - 1), length_row(own.len()), 0, 0];
        }
        after[..PAD].fill([AFTER; _]);
        count
    }

    /// Run the network on the first `count` of the ambiguous words.
    #[inline(always)]
    fn choose_tags<S: Simd>(
        &self,
        ops: Ops<S>,
        width: usize,
        ((index, lexicon), ids, count): ((&Index, &Lexicon), &[u16], usize),
        Sentence { words, rows, ambiguous, offsets, units, scores }: &mut Sentence,
        tags: &mut [u16],
    ) {
        let (network, per_word) =
            (&self.network.quantised, self.network.lookups() + self.sources.len());
        offsets.resize(BLOCK * per_word, 0);
        scores.resize(network.groups(), [0; 4]);
        let units = units.scratch(width);
        for block in ambiguous[..count].chunks(BLOCK) {
            for (&word, number) in block.iter().zip(0..) {
                let (own, listed) =
                    offsets[number * per_word..][..per_word].split_at_mut(self.network.lookups());
                self.network.window_offsets(rows, word as usize, own);
                let word = words[word as usize].ids(ids);
                let class =
                    (word.len() > 1 && !listed.is_empty()).then(|| index.class(word)).flatten();
                self.list_offsets(class.map(|class| lexicon.values(word.len(), class)), listed);
            }
            for (&word, number) in block.iter().zip(0..) {
                ops.sum_rows(
                    units,
                    &network.bias[..width],
                    &network.rows,
                    &offsets[number * per_word..][..per_word],
                );
                network.activate(units);
                let tag = &mut tags[words[word as usize].token as usize];
                *tag = match self.tag_sets.get(usize::from(*tag - self.labels)) {
                    Some(set) => {
                        let weights = set.map(|tag| network.output.weights(tag.into(), width));
                        let bias = set.map(|tag| network.output.bias(tag.into()));
                        set[argmax(&[ops.project_four(units, weights, bias)]) % 4]
                    }
                    None => {
                        network.output.project(ops, units, scores);
                        argmax(scores) as u16
                    }
                };
            }
        }
    }

    /// The rows for a word's values in the lexicon.
    #[inline(always)]
    fn list_offsets(&self, values: Option<&[u16]>, offsets: &mut [u32]) {
        let network = &self.network.quantised;
        for ((offset, &source), start) in
            offsets.iter_mut().zip(&self.sources).zip(&network.section_starts[OWN_TABLES..])
        {
            let row = value_row(values.map_or(0, |values| values[source]));
            *offset = (start + usize::from(row) * network.width) as u32;
        }
    }
}
