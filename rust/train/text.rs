//! The training text as the network over characters reads it.

use std::ops::Range;

use super::corpus::{Data, Sentence};
use super::settings::Settings;
use crate::error::{Result, ensure};
use crate::kernel::MAX_WINDOW;
use crate::lattice::{ENDS, position};
use crate::model::Task;
use crate::text::Vocabulary;
use crate::text::class::narrow;
use crate::text::vocabulary::{START, STOP};

/// A sentence with no full stop is cut at the first word end after this many characters.
const LONG_SENTENCE: usize = 200;
pub const MAX_WORD: usize = 4096;
const MAX_CHARACTERS: usize = 1 << 31;

/// The whole training text in one array, each line between start and stop symbols.
#[derive(Default)]
pub struct TrainingText {
    pub ids: Vec<u16>,
    pub tags: Vec<u16>,
    /// Where the teacher's text starts.
    pub distilled: usize,
    /// From `distilled` on, the teacher's probability that a word ends at each position.
    pub probabilities: Vec<u8>,
    /// Each sentence sees the rest of its line as context, as it will when segmented.
    pub sentences: Vec<Range<u32>>,
}

impl TrainingText {
    pub fn new(data: &Data, vocabulary: &Vocabulary, settings: &Settings) -> Result<Self> {
        let mut text = Self::default();
        let radius = settings.window.min(MAX_WINDOW).div_ceil(2);
        for sentence in &data.sentences {
            text.add_line(sentence, vocabulary, radius, settings.task == Task::Joint)?;
        }
        text.distilled = text.ids.len();
        for sentence in &data.distilled {
            text.add_line(sentence, vocabulary, radius, false)?;
            text.probabilities.extend(
                [&vec![u8::MAX; radius], &sentence.probabilities, &vec![0; radius]]
                    .into_iter()
                    .flatten(),
            );
        }
        Ok(text)
    }

    fn add_line(
        &mut self,
        line: &Sentence,
        vocabulary: &Vocabulary,
        radius: usize,
        joint: bool,
    ) -> Result<()> {
        self.ids.extend(std::iter::repeat_n(START, radius));
        self.tags.resize(self.ids.len(), 0);
        let mut start = self.ids.len();
        self.ids.extend(line.text.iter().map(|&code| vocabulary.id(code)));
        ensure!(
            self.ids.len() < MAX_CHARACTERS,
            Input,
            "the corpus is over the limit of {MAX_CHARACTERS} characters"
        );
        for (index, word) in line.spans().enumerate() {
            ensure!(word.len() <= MAX_WORD, Input, "a word is longer than {MAX_WORD} characters");
            let label = if joint { line.labels[index] } else { 0 };
            self.tags.extend((0..word.len()).map(|at| label * 4 + position(at, word.len()) as u16));
            let end = self.tags.len();
            let stop =
                "。!?;".chars().any(|mark| narrow(line.text[word.end - 1]) == u32::from(mark));
            if stop || end - start >= LONG_SENTENCE || word.end == line.text.len() {
                self.sentences.push(start as u32..end as u32);
                start = end;
            }
        }
        self.ids.extend(std::iter::repeat_n(STOP, radius));
        self.tags.resize(self.ids.len(), ENDS as u16);
        Ok(())
    }
}
