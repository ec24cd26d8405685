//! What training is given.

use crate::model::Model;

/// A segmented line.
#[derive(Clone, Default)]
pub struct Sentence {
    pub text: Vec<u32>,
    /// Where each word ends.
    pub ends: Vec<u32>,
    /// Each word's index in [`Data::labels`]; empty if the task has no use for tags.
    pub labels: Vec<u16>,
    /// From a teacher, the chance in 255ths that a word ends at each character; otherwise empty.
    pub chances: Vec<u8>,
}

impl Sentence {
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut sentence = Self::default();
        for word in words.into_iter().filter(|word| !word.is_empty()) {
            sentence.text.extend(word.chars().map(u32::from));
            sentence.ends.push(sentence.text.len() as u32);
        }
        sentence
    }

    /// Text that a teacher has scored. Its words are the teacher's best guess.
    pub fn taught(text: Vec<u32>, mut chances: Vec<u8>) -> Self {
        chances.last_mut().into_iter().for_each(|last| *last = u8::MAX);
        let ends =
            chances.iter().zip(1..).filter(|&(&chance, _)| chance >= 128).map(|(_, end)| end);
        Self { text, ends: ends.collect(), labels: Vec::new(), chances }
    }

    pub fn spans(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| start as usize..end as usize)
    }
}

/// An outside lookup table: strings, each with a value from 1 up.
pub struct List {
    pub name: String,
    /// Whether the strings are words.
    pub words: bool,
    pub entries: Vec<(String, u16)>,
}

/// Pretrained character vectors.
pub struct Embeddings {
    pub characters: Vec<u32>,
    pub vectors: Vec<f32>,
}

#[derive(Default)]
pub struct Data {
    pub sentences: Vec<Sentence>,
    pub labels: Vec<String>,
    /// Raw text with a teacher's scores.
    pub taught: Vec<Sentence>,
    pub lists: Vec<List>,
    /// Characters to look up as other characters.
    pub folds: Vec<[u32; 2]>,
    pub embeddings: Option<Embeddings>,
    /// A model to go on from.
    pub initial: Option<Model>,
}
