//! What training is given.

use crate::lexicon::Listing;
use crate::model::StoredModel;

/// A segmented line.
#[derive(Clone, Default)]
pub struct Sentence {
    /// Its code points.
    pub text: Vec<u32>,
    /// Where each word ends.
    pub ends: Vec<u32>,
    /// Each word's index in [`Data::labels`]; empty if the task has no use for tags.
    pub labels: Vec<u16>,
    /// From a teacher, the probability in 255ths that a word ends at each character; otherwise empty.
    pub probabilities: Vec<u8>,
    /// For the name finder, its names in order.
    pub names: Vec<Name>,
}

/// Some words of a sentence that are a name.
#[derive(Clone)]
pub struct Name {
    /// Their indices.
    pub words: std::ops::Range<usize>,
    /// 0 for a person, 1 for a place, 2 for an organisation and 3 for any other.
    pub kind: usize,
}

/// What the name finder learns from.
#[derive(Default)]
pub struct NameData {
    /// With the labels of the model that is being trained; best, as that model cuts and tags them.
    pub sentences: Vec<Sentence>,
    /// Listed names and terms, as code points.
    pub phrases: Vec<(Vec<u32>, Listing)>,
}

impl Sentence {
    /// A sentence with no tags.
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut sentence = Self::default();
        for word in words.into_iter().filter(|word| !word.is_empty()) {
            sentence.text.extend(word.chars().map(u32::from));
            sentence.ends.push(sentence.text.len() as u32);
        }
        sentence
    }

    /// Text that a teacher has scored. Its words are the teacher's best guess.
    pub fn distilled(text: Vec<u32>, mut probabilities: Vec<u8>) -> Self {
        probabilities.last_mut().into_iter().for_each(|last| *last = u8::MAX);
        let ends = probabilities
            .iter()
            .zip(1..)
            .filter(|&(&probability, _)| probability >= 128)
            .map(|(_, end)| end);
        Self { text, ends: ends.collect(), probabilities, ..Self::default() }
    }

    pub(super) fn spans(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| start as usize..end as usize)
    }
}

/// An outside lookup table: strings, each with a value from 1 up.
pub struct List {
    /// What a model's description calls it.
    pub name: String,
    /// Whether the strings are words.
    pub words: bool,
    /// Each string with its value.
    pub entries: Vec<(String, u16)>,
    /// If coarse mode is to keep the words whole, each value's tag.
    pub tags: Vec<String>,
}

/// Pretrained character vectors.
pub struct Embeddings {
    /// Code points.
    pub characters: Vec<u32>,
    /// Their vectors, end to end.
    pub vectors: Vec<f32>,
}

/// All that a run learns from.
#[derive(Default)]
pub struct Data {
    /// The segmented corpus.
    pub sentences: Vec<Sentence>,
    /// Its parts of speech.
    pub labels: Vec<String>,
    /// Raw text with a teacher's scores.
    pub distilled: Vec<Sentence>,
    /// Text that a teacher has cut and tagged, for the tagger.
    pub teacher_tagged: Vec<Sentence>,
    /// Further lookup tables.
    pub lists: Vec<List>,
    /// Characters to look up as other characters.
    pub folds: Vec<[u32; 2]>,
    /// Vectors to start from.
    pub embeddings: Option<Embeddings>,
    /// A model to go on from.
    pub(crate) initial: Option<StoredModel>,
}
