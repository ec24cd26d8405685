//! The examples for the network over characters.

use std::ops::Range;

use fastrand::Rng;

use super::corpus::{Data, Sentence};
use super::learner::{Batch, Examples};
use super::settings::Settings;
use super::sources::Matches;
use crate::error::{Result, ensure};
use crate::lattice::{ENDS, position};
use crate::model::Task;
use crate::model::network::MAX_WINDOW;
use crate::text::Vocabulary;
use crate::text::class::{fold, is_han, narrow};
use crate::text::lexicon::{LONGEST, margin, reach};
use crate::text::vocabulary::{RESERVED, START, STOP, UNKNOWN, UNKNOWN_SYMBOL};

/// A sentence with no full stop is cut at the first word end after this many characters.
const LONG_SENTENCE: usize = 200;
pub const MAX_WORD: usize = 4096;
const MAX_CHARACTERS: usize = 1 << 31;

/// The whole training text in one array, each line between start and stop symbols.
#[derive(Default)]
pub struct Text {
    pub ids: Vec<u16>,
    pub tags: Vec<u16>,
    /// Where the teacher's text starts.
    pub taught: usize,
    /// From `taught` on, the teacher's chance that a word ends at each position.
    chances: Vec<u8>,
    /// Each sentence sees the rest of its line as context, as it will when segmented.
    sentences: Vec<Range<u32>>,
}

impl Text {
    pub fn new(data: &Data, vocabulary: &Vocabulary, settings: &Settings) -> Result<Self> {
        let mut text = Self::default();
        let radius = settings.window.min(MAX_WINDOW).div_ceil(2);
        for sentence in &data.sentences {
            text.add_line(sentence, vocabulary, radius, settings.task == Task::Joint)?;
        }
        text.taught = text.ids.len();
        for sentence in &data.taught {
            text.add_line(sentence, vocabulary, radius, false)?;
            text.chances.extend(
                [&vec![u8::MAX; radius], &sentence.chances, &vec![0; radius]].into_iter().flatten(),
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

pub struct CharacterExamples {
    text: Text,
    matches: Matches,
    /// Per id, the row that stands in for it when it is dropped.
    stand_ins: Vec<u16>,
    rows: usize,
    settings: Settings,
}

impl CharacterExamples {
    pub fn new(
        text: Text,
        matches: Matches,
        vocabulary: &Vocabulary,
        rows: usize,
        settings: Settings,
    ) -> Self {
        // Digits and letters are never unknown, so they are never dropped.
        let stand_in = |id: u16| match vocabulary.character(id) {
            Some(code) if is_han(code) || usize::from(id) >= rows => UNKNOWN,
            Some(code) if ![fold('0'.into()), fold('a'.into())].contains(&code) => UNKNOWN_SYMBOL,
            _ => id,
        };
        let stand_ins =
            (0..RESERVED + vocabulary.characters().len()).map(|id| stand_in(id as u16)).collect();
        Self { text, matches, stand_ins, rows, settings }
    }
}

impl Examples for CharacterExamples {
    fn epoch(&self) -> Vec<(u32, u32)> {
        // Gold sentences are repeated until they are about a quarter of the epoch.
        let taught = self.text.taught;
        let repeats = ((self.text.ids.len() - taught + taught * 3 / 2) / (3 * taught)).max(1);
        let each = |(span, index): (&Range<u32>, u32)| {
            std::iter::repeat_n(
                (index, span.end - span.start),
                if (span.start as usize) < taught { repeats } else { 1 },
            )
        };
        self.text.sentences.iter().zip(0..).flat_map(each).collect()
    }

    fn add(&self, example: usize, rng: &mut Rng, batch: &mut Batch) {
        let Self { text, settings, .. } = self;
        let Range { start, end } = text.sentences[example];
        let (start, end, radius) = (start as usize, end as usize, settings.window / 2);
        let own = batch.tags.len()..batch.tags.len() + end - start;
        batch.tags.extend(&text.tags[start..end]);

        let row = |&id: &u16| match usize::from(id) >= self.rows
            || rng.f32() < settings.character_dropout
        {
            true => self.stand_ins[usize::from(id)],
            false => id,
        };
        let rows: Vec<u16> = text.ids[start - radius..end + radius].iter().map(row).collect();
        rows.windows(settings.window)
            .for_each(|window| batch.inputs.rows.extend_from_slice(window));

        let all = &self.matches.all;
        let nearby = &all[all.partition_point(|found| found.start as usize + LONGEST < start)..];

        for found in nearby.iter().take_while(|found| (found.start as usize) < end + margin(1)) {
            let (len, rows) = &self.matches.kinds[found.kind as usize];

            let first =
                (own.start + found.start as usize) as isize - (start + margin(*len)) as isize;
            for &row in rows.iter().filter(|_| rng.f32() >= settings.lexicon_dropout) {
                batch.inputs.add_match(first, reach(*len), row as usize, own.clone());
            }
        }

        let taught = start >= text.taught;
        batch.sentences.push((own, taught.then_some(batch.chances.len())));
        if taught {
            for pair in text.chances[start - 1 - text.taught..end - text.taught].windows(2) {
                let (starts, ends) = (f32::from(pair[0]) / 255.0, f32::from(pair[1]) / 255.0);
                let (inside, goes_on) = (1.0 - starts, 1.0 - ends);
                batch.chances.extend([
                    inside * goes_on,
                    inside * ends,
                    starts * goes_on,
                    starts * ends,
                ]);
            }
        }
    }
}
