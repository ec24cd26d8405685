//! The examples for a network over words.

use std::ops::Range;

use fastrand::Rng;

use super::learner::{Batch, Examples};
use crate::model::network::Table;
use crate::model::tagger::{AFTER, BEFORE, LENGTH, RESERVED, UNKNOWN};

/// A line is divided into examples of so many words, each with the rest as its context.
const EXAMPLE_WORDS: usize = 40;
const DROPOUT: f32 = 0.08;

pub struct WordExamples {
    tables: Vec<Table>,
    /// Per position, the row in each table.
    rows: Vec<u16>,
    labels: Vec<u16>,
    examples: Vec<Range<usize>>,
}

impl WordExamples {
    pub fn new(tables: Vec<Table>) -> Self {
        Self { tables, rows: Vec::new(), labels: Vec::new(), examples: Vec::new() }
    }

    /// `rows` has each word's row in each table. An example ends at a label that `may_end` one.
    pub fn add_line(&mut self, labels: &[u16], rows: &[u16], may_end: impl Fn(u16) -> bool) {
        let radius = self.tables.iter().map(|table| table.window / 2).max().unwrap_or(0);
        self.rows.extend(std::iter::repeat_n(BEFORE, radius * self.tables.len()));
        let mut start = self.labels.len() + radius;
        self.labels.resize(start, 0);
        self.labels.extend(labels);
        self.rows.extend(rows);
        let end = self.labels.len();
        while start < end {
            let stop = (start + EXAMPLE_WORDS..end).find(|&stop| may_end(self.labels[stop - 1]));
            let stop = stop.unwrap_or(end);
            self.examples.push(std::mem::replace(&mut start, stop)..stop);
        }
        self.rows.extend(std::iter::repeat_n(AFTER, radius * self.tables.len()));
        self.labels.resize(end + radius, 0);
    }
}

impl Examples for WordExamples {
    fn epoch(&self) -> Vec<(u32, u32)> {
        self.examples.iter().zip(0..).map(|(span, index)| (index, span.len() as u32)).collect()
    }

    fn add(&self, example: usize, rng: &mut Rng, batch: &mut Batch) {
        let span = self.examples[example].clone();
        batch.sentences.push((batch.tags.len()..batch.tags.len() + span.len(), None));
        batch.tags.extend(&self.labels[span.clone()]);
        for position in span {
            for (index, table) in self.tables.iter().enumerate() {
                let dropout = if index == LENGTH { 0.0 } else { DROPOUT };
                for at in position - table.window / 2..=position + table.window / 2 {
                    let row = self.rows[at * self.tables.len() + index];
                    let dropped = row >= RESERVED && rng.f32() < dropout;
                    batch.inputs.rows.push(if dropped { UNKNOWN } else { row });
                }
            }
        }
    }
}
