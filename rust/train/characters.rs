//! The examples for the network over characters.

use std::ops::Range;

use fastrand::Rng;

use super::learner::{Batch, Examples};
use super::settings::Settings;
use super::sources::Matches;
use super::text::TrainingText;
use crate::lexicon::{LONGEST, margin, reach};
use crate::text::Vocabulary;
use crate::text::class::is_han;
use crate::text::vocabulary::{RESERVED, UNKNOWN, UNKNOWN_SYMBOL};

pub struct CharacterExamples {
    text: TrainingText,
    matches: Matches,
    /// Per id, the row that stands in for it when it is dropped.
    stand_ins: Vec<u16>,
    rows: usize,
    settings: Settings,
}

impl CharacterExamples {
    pub fn new(
        text: TrainingText,
        matches: Matches,
        vocabulary: &Vocabulary,
        rows: usize,
        settings: Settings,
    ) -> Self {
        // Digits and letters are never unknown, so they are never dropped.
        let stand_in = |id: u16| match vocabulary.character(id) {
            Some(code) if is_han(code) || usize::from(id) >= rows => UNKNOWN,
            Some(code) if !['0', 'a'].map(u32::from).contains(&code) => UNKNOWN_SYMBOL,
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
        let distilled = self.text.distilled;
        let repeats =
            ((self.text.ids.len() - distilled + distilled * 3 / 2) / (3 * distilled)).max(1);
        let each = |(span, index): (&Range<u32>, u32)| {
            std::iter::repeat_n(
                (index, span.end - span.start),
                if (span.start as usize) < distilled { repeats } else { 1 },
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

        let distilled = start >= text.distilled;
        batch.sentences.push((own, distilled.then_some(batch.probabilities.len())));
        if distilled {
            for pair in
                text.probabilities[start - 1 - text.distilled..end - text.distilled].windows(2)
            {
                let (starts, ends) = (f32::from(pair[0]) / 255.0, f32::from(pair[1]) / 255.0);
                let (inside, goes_on) = (1.0 - starts, 1.0 - ends);
                batch.probabilities.extend([
                    inside * goes_on,
                    inside * ends,
                    starts * goes_on,
                    starts * ends,
                ]);
            }
        }
    }
}
