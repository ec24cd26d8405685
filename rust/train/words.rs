//! Setting up the word tagger: which words and characters get rows, and what it learns from.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::corpus::Sentence;
use super::settings::Settings;
use super::sources::PARTS;
use super::weights;
use super::word_examples::WordExamples;
use crate::error::Result;
use crate::model::network::{Activation, MAX_ROWS, NetworkShape, Table};
use crate::model::tagger::{
    AMBIGUOUS, FIRST_CHARACTER, LAST_CHARACTER, LENGTH, LENGTHS, RESERVED, UNKNOWN, WINDOWS, WORD,
    length_row, value_row,
};
use crate::model::{StoredModel, StoredTagger};

/// A word needs this many occurrences to get a row of its own, and in a large corpus one in so many.
const FREQUENT: usize = 16;
const FREQUENT_SHARE: usize = 100_000;
/// It needs this many to be given only the tags that it has had, but for so small a share,
const SETTLED: usize = 8;
const STRAY_SHARE: usize = 50;
/// and, if the teacher alone has seen it, this many to be known at all.
const SEEN_BY_TEACHER: usize = 3;

const MAX_TAG_SETS: usize = 1 << 14;

/// An occurrence of a word: the jackknife's part that it is in, and its label.
struct WordUse {
    part: u8,
    label: u16,
}

/// A distinct word of the corpus.
struct CorpusWord<'a> {
    folded: Vec<u32>,
    uses: Vec<WordUse>,
    /// Only if it has one of its own.
    row: Option<u16>,
    in_gold: bool,
    /// Its values in the lexicon.
    values: Option<&'a [u16]>,
}

impl CorpusWord<'_> {
    /// The labels of a word that is common enough to trust, if it has nearly always had one of a few.
    fn few_labels(&self) -> Option<Vec<u16>> {
        let mut counts = BTreeMap::<u16, usize>::new();
        self.uses.iter().for_each(|each| *counts.entry(each.label).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut rest = self.uses.len();
        let enough = counts.iter().take(4).position(|&(_, count)| {
            rest -= count;
            rest * STRAY_SHARE <= self.uses.len()
        });
        let last = enough.filter(|_| self.uses.len() >= SETTLED)?;
        Some(counts[..=last].iter().map(|&(label, _)| label).collect())
    }

    fn is_known(&self) -> bool {
        self.in_gold || self.uses.len() >= SEEN_BY_TEACHER
    }

    /// The commonest label outside the part `without`.
    fn usual_label(&self, without: Option<u8>) -> Option<u16> {
        let labels =
            || self.uses.iter().filter(|each| Some(each.part) != without).map(|each| each.label);
        labels().max_by_key(|&label| (labels().filter(|&other| other == label).count(), label))
    }
}

/// What a tagger stores for a word.
#[derive(Clone, Copy)]
struct Known {
    row: u16,
    tag: u16,
}

/// A tagger in the making, which starts as the model's own if that has one.
struct Builder<'a> {
    model: &'a StoredModel,
    sentences: &'a [Sentence],
    words: Vec<CorpusWord<'a>>,
    /// Which of the words each token of the sentences is.
    tokens: Vec<u32>,
    known: BTreeMap<Vec<u32>, Known>,
    /// For each label, the row that its rare words share.
    rare_rows: Vec<u16>,
    tag_sets: Vec<[u16; 4]>,
    word_rows: usize,
    characters: Vec<u32>,
    sources: Vec<usize>,
}

/// What a tagger learns from.
pub struct TaggerData {
    /// The first `gold` are the corpus, and the rest are what the teacher has tagged.
    pub sentences: Vec<Sentence>,
    pub gold: usize,
    pub labels: Vec<String>,
    /// The outside word lists among the lexicon's sources, which a new tagger reads.
    pub lists: Vec<usize>,
}

/// An untrained tagger, and its examples.
pub fn prepare(
    model: &StoredModel,
    data: &TaggerData,
    settings: &Settings,
) -> Result<(StoredTagger, WordExamples)> {
    let mut builder = Builder::new(model, data);
    builder.collect_words(data.gold);
    builder.give_words_rows();
    let character_rows = builder.give_characters_rows();
    let shape = builder.shape(settings.hidden);
    let examples = builder.examples(&shape, &character_rows);
    builder.record_words();
    Ok((builder.finish(shape, settings.seed)?, examples))
}

impl<'a> Builder<'a> {
    fn new(model: &'a StoredModel, data: &'a TaggerData) -> Self {
        let (sentences, labels) = (&data.sentences[..], data.labels.len());
        let (words, tokens, known, rare_rows, tag_sets, characters) = Default::default();
        let (word_rows, sources) = (RESERVED.into(), data.lists.clone());
        let mut own = Self {
            model,
            sentences,
            words,
            tokens,
            known,
            rare_rows,
            tag_sets,
            word_rows,
            characters,
            sources,
        };
        if let Some(earlier) = &model.tagger {
            // New tags may suit a word that has had only one.
            let tag = |tag: u16| if earlier.rare_rows.len() == labels { tag } else { AMBIGUOUS };
            let entries = earlier.entries();
            own.known =
                entries.map(|e| (e.word.to_vec(), Known { row: e.row, tag: tag(e.tag) })).collect();
            own.word_rows = earlier.network.shape.tables[WORD].rows;
            own.rare_rows.clone_from(&earlier.rare_rows);
            own.tag_sets.clone_from(&earlier.tag_sets);
            own.characters.clone_from(&earlier.characters);
            own.sources.clone_from(&earlier.sources);
        }
        while own.rare_rows.len() < labels {
            let row = own.new_row();
            own.rare_rows.push(row);
        }
        own
    }

    /// Once the table is full, its last row is shared.
    fn new_row(&mut self) -> u16 {
        self.word_rows += usize::from(self.word_rows < MAX_ROWS);
        (self.word_rows - 1) as u16
    }

    fn part(&self, sentence: usize) -> u8 {
        (sentence * PARTS / self.sentences.len()) as u8
    }

    fn collect_words(&mut self, gold: usize) {
        let mut numbers: HashMap<Vec<u32>, usize> = HashMap::default();
        for (index, sentence) in self.sentences.iter().enumerate() {
            let part = self.part(index);
            for (span, &label) in sentence.spans().zip(&sentence.labels) {
                let folded =
                    sentence.text[span].iter().map(|&code| self.model.vocabulary.fold(code));
                let number = *numbers.entry(folded.collect()).or_insert_with_key(|folded| {
                    let ids: Vec<u16> = folded
                        .iter()
                        .map(|&code| self.model.vocabulary.id_of_folded(code))
                        .collect();
                    let values = self.model.lexicon.find(&ids);
                    self.words.push(CorpusWord {
                        folded: folded.clone(),
                        uses: Vec::new(),
                        row: None,
                        in_gold: index < gold,
                        values,
                    });
                    self.words.len() - 1
                });
                self.words[number].uses.push(WordUse { part, label });
                self.tokens.push(number as u32);
            }
        }
    }

    /// Commonest first, so that the busy rows lie together.
    fn give_words_rows(&mut self) {
        let mut order: Vec<usize> = (0..self.words.len()).collect();
        order.sort_by_key(|&word| std::cmp::Reverse(self.words[word].uses.len()));
        for (rank, number) in order.into_iter().enumerate() {
            let word = &self.words[number];
            let earlier = self.known.get(&word.folded).map(|known| known.row);
            let own = earlier.filter(|row| !self.rare_rows.contains(row));
            let deserves_one = word.uses.len() >= FREQUENT.max(self.tokens.len() / FREQUENT_SHARE)
                && rank < MAX_ROWS / 2;
            self.words[number].row = own.or_else(|| deserves_one.then(|| self.new_row()));
        }
    }

    /// A row for each character that starts or ends a word.
    fn give_characters_rows(&mut self) -> HashMap<u32, u16> {
        let mut rows: HashMap<u32, u16> =
            self.characters.iter().copied().zip(RESERVED..=u16::MAX).collect();
        for word in &self.words {
            for code in [word.folded[0], word.folded[word.folded.len() - 1]] {
                rows.entry(code).or_insert_with(|| {
                    self.characters.push(code);
                    (usize::from(RESERVED) + self.characters.len() - 1) as u16
                });
            }
        }
        rows
    }

    fn shape(&self, hidden: usize) -> NetworkShape {
        let table = |rows, dimension, window| Table {
            rows: usize::from(RESERVED) + rows,
            dimension,
            window,
        };
        let own = [
            table(self.word_rows - usize::from(RESERVED), 32, WINDOWS[WORD]),
            table(self.characters.len(), 16, WINDOWS[FIRST_CHARACTER]),
            table(self.characters.len(), 16, WINDOWS[LAST_CHARACTER]),
            table(LENGTHS, 4, WINDOWS[LENGTH]),
        ];
        let values = |&source: &usize| self.model.lexicon.sources[source].values.into();
        let tables =
            own.into_iter().chain(self.sources.iter().map(|source| table(values(source), 8, 1)));
        let outputs = self.rare_rows.len();
        let Some(earlier) = self.model.tagger.as_ref().map(|tagger| &tagger.network.shape) else {
            let (tables, activation) = (tables.collect(), Activation::Relu);
            return NetworkShape {
                tables,
                match_rows: 0,
                hidden,
                activation,
                outputs,
                transitions: 0,
            };
        };
        NetworkShape { outputs, ..earlier.with_rows(tables.map(|table| table.rows)) }
    }

    /// A word's own row, or else the one for its usual label outside the part `without`.
    fn row(&self, word: &CorpusWord, without: Option<u8>) -> Option<u16> {
        word.row.or_else(|| {
            word.usual_label(without)
                .filter(|_| word.is_known())
                .map(|label| self.rare_rows[usize::from(label)])
        })
    }

    fn examples(&self, shape: &NetworkShape, character_rows: &HashMap<u32, u16>) -> WordExamples {
        let mut examples = WordExamples::new(shape.tables.clone());
        let mut tokens = self.tokens.iter().map(|&number| &self.words[number as usize]);
        for (index, sentence) in self.sentences.iter().enumerate() {
            let mut rows = Vec::new();
            for word in tokens.by_ref().take(sentence.labels.len()) {
                let earlier = || self.known.get(&word.folded).map(|known| known.row);
                let own =
                    self.row(word, Some(self.part(index))).or_else(earlier).unwrap_or(UNKNOWN);
                let (len, edge) = (word.folded.len(), |at: usize| character_rows[&word.folded[at]]);
                rows.extend([own, edge(0), edge(len - 1), length_row(len)]);
                rows.extend(
                    self.sources
                        .iter()
                        .map(|&source| value_row(word.values.map_or(0, |values| values[source]))),
                );
            }
            examples.add_line(&sentence.labels, &rows, |_| true);
        }
        examples
    }

    /// What [`StoredTagger::tags`] holds for a word that may have these labels.
    fn tags_for(&mut self, labels: BTreeSet<u16>) -> u16 {
        let labels = Vec::from_iter(labels);
        match labels[..] {
            [only] => only,
            [.., last] if labels.len() <= 4 && self.tag_sets.len() < MAX_TAG_SETS => {
                let set = std::array::from_fn(|index| labels.get(index).copied().unwrap_or(last));
                let index =
                    self.tag_sets.iter().position(|&known| known == set).unwrap_or_else(|| {
                        self.tag_sets.push(set);
                        self.tag_sets.len() - 1
                    });
                (self.rare_rows.len() + index) as u16
            }
            _ => AMBIGUOUS,
        }
    }

    /// The labels that an item of [`StoredTagger::tags`] stands for; nothing if it allows any.
    fn labels_of(&self, tags: u16) -> Option<Vec<u16>> {
        match usize::from(tags).checked_sub(self.rare_rows.len()) {
            None => Some(vec![tags]),
            Some(index) => self.tag_sets.get(index).map(|set| set.to_vec()),
        }
    }

    /// Add the corpus's words to the known ones. One that was known may have its earlier tags too.
    fn record_words(&mut self) {
        for word in std::mem::take(&mut self.words).into_iter().filter(CorpusWord::is_known) {
            let earlier = self
                .known
                .get(&word.folded)
                .map_or(Some(Vec::new()), |known| self.labels_of(known.tag));
            let both = earlier
                .zip(word.few_labels())
                .map(|(earlier, own)| earlier.into_iter().chain(own).collect());
            let tag = both.map_or(AMBIGUOUS, |labels| self.tags_for(labels));
            let row = self.row(&word, None).unwrap_or(UNKNOWN);
            self.known.insert(word.folded, Known { row, tag });
        }
    }

    fn finish(self, shape: NetworkShape, seed: u64) -> Result<StoredTagger> {
        let Self { model, known, rare_rows, tag_sets, characters, sources, .. } = self;
        let mut network = weights::random(shape, seed)?;
        model.tagger.as_ref().inspect(|earlier| weights::inherit(&mut network, &earlier.network));
        let words =
            known.keys().flat_map(|word| word.iter().copied().chain([StoredTagger::SEPARATOR]));
        let (rows, tags) = known.values().map(|known| (known.row, known.tag)).unzip();
        Ok(StoredTagger {
            network,
            characters,
            words: words.collect(),
            rows,
            rare_rows,
            tags,
            tag_sets,
            sources,
        })
    }
}
