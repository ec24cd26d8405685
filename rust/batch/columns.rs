//! A column of texts, any of which may be null.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use super::huge::{HUGE_TEXT, segment_huge};
use super::pipeline::{Host, Next, Pipeline};
use super::task::BatchTask;
use crate::error::Result;
use crate::segment::{Scratch, Spans};
use crate::text::character;

/// Jobs start small, so that a small batch is shared too, and double up to the largest.
const FIRST_JOB: usize = 1 << 12;
const LARGEST_JOB: usize = 1 << 14;
/// A row costs about as much time as this many characters.
pub const ROW_COST: usize = 4;

/// How many characters each job should have. A job ends with the row that fills it.
pub fn job_sizes() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(FIRST_JOB), |size| Some(LARGEST_JOB.min(2 * size)))
}

/// Some rows and, once they are segmented, their tokens.
#[derive(Default)]
pub struct TextRows {
    /// The texts, end to end.
    pub codes: Vec<u32>,
    /// Where each row's text ends.
    text_ends: Vec<usize>,
    pub nulls: Vec<bool>,
    /// Positions count from the start of each row.
    pub tokens: Spans,
    /// Where each row's tokens end.
    pub token_ends: Vec<usize>,
}

fn nth(ends: &[usize], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
}

impl TextRows {
    pub fn len(&self) -> usize {
        self.nulls.len()
    }

    /// Make room for a job of this size. Growing as it goes would cost `cut_batch` 10%.
    pub fn reserve(&mut self, size: usize) {
        for values in [&mut self.codes, &mut self.tokens.starts, &mut self.tokens.ends] {
            values.reserve(size + size / 8);
        }
    }

    /// The size of a job of these rows.
    pub fn cost(&self) -> usize {
        self.codes.len() + ROW_COST * self.len()
    }

    /// Make a row of the code points that have been added since the last.
    pub fn end_row(&mut self, null: bool) {
        self.text_ends.push(self.codes.len());
        self.nulls.push(null);
    }

    pub fn text(&self, row: usize) -> &[u32] {
        &self.codes[nth(&self.text_ends, row)]
    }

    pub fn push(&mut self, text: &[u32], null: bool) -> Result<()> {
        self.codes.try_reserve(text.len())?;
        self.codes.extend_from_slice(text);
        self.end_row(null);
        Ok(())
    }

    /// The indices of a row's tokens.
    pub fn tokens_of(&self, row: usize) -> Range<usize> {
        nth(&self.token_ends, row)
    }

    /// Make the tokens' positions those in `codes`.
    pub fn count_from_the_first_row(&mut self) {
        for row in 1..self.len() {
            let (own, offset) = (self.tokens_of(row), self.text_ends[row - 1] as u32);
            for positions in [&mut self.tokens.starts, &mut self.tokens.ends] {
                positions[own.clone()].iter_mut().for_each(|position| *position += offset);
            }
        }
    }

    /// The next row to segment, if there is one.
    fn next_text(&self) -> Option<Range<usize>> {
        (self.token_ends.len() < self.len()).then(|| nth(&self.text_ends, self.token_ends.len()))
    }

    /// Segment the rows up to the first that is huge.
    fn segment(&mut self, BatchTask { segmenter, request }: BatchTask) -> Result<()> {
        Scratch::with(|scratch| {
            while let Some(text) = self.next_text().filter(|text| text.len() <= HUGE_TEXT) {
                segmenter.segment(&self.codes[text], request, scratch, &mut self.tokens)?;
                self.token_ends.push(self.tokens.len());
            }
            Ok(())
        })
    }

    /// The tokens in UTF-8. Without `copy`, their text is left out.
    pub fn into_utf8(self, copy: bool) -> Result<Utf8Words> {
        let (mut ends, mut text, mut bytes) = (Vec::new(), String::new(), 0);
        ends.try_reserve_exact(self.tokens.len())?;
        let mut offsets = Vec::new();
        for row in 0..self.len() {
            let own = self.text(row);
            offsets.clear();
            offsets.try_reserve(own.len() + 1)?;
            offsets.push(0);
            let mut offset = 0;
            offsets.extend(own.iter().map(|&code| {
                offset +=
                    1 + u32::from(code > 0x7F) + u32::from(code > 0x7FF) + u32::from(code > 0xFFFF);
                offset
            }));
            for token in self.tokens_of(row).map(|index| self.tokens.get(index)) {
                bytes += (offsets[token.end] - offsets[token.start]) as usize;
                ends.push(bytes);
                if copy {
                    text.try_reserve(bytes - text.len())?;
                    own[token].iter().for_each(|&code| text.push(character(code)));
                }
            }
        }
        Ok(Utf8Words {
            row_ends: self.token_ends,
            ends,
            text: text.into_bytes(),
            tags: self.tokens.tags,
        })
    }
}

/// The words of some rows, end to end.
pub struct Utf8Words {
    /// Where each row's words end among the words.
    pub row_ends: Vec<usize>,
    /// Where each word ends, in bytes.
    pub ends: Vec<usize>,
    pub text: Vec<u8>,
    pub tags: Vec<u16>,
}

/// Segment the rows that `load` makes of each job, and `deliver` what `finish` makes of those, in
/// order. Only `next` and `deliver` run on the calling thread.
pub fn segment_column<Job: Send, Done: Send>(
    pipeline: Pipeline<impl Host>,
    task: BatchTask,
    next: &mut dyn FnMut() -> Result<Next<Job>>,
    load: &(dyn Fn(Job) -> Result<TextRows> + Sync),
    finish: &(dyn Fn(TextRows) -> Result<Done> + Sync),
    deliver: &mut dyn FnMut(Done) -> Result<()>,
) -> Result<()> {
    task.segmenter.check(task.request)?;
    let work = |job: Job| {
        let mut rows = load(job)?;
        rows.segment(task)?;
        Ok(if rows.next_text().is_some() { Continue(rows) } else { Break(finish(rows)?) })
    };
    // Only a job's last row can be huge. It comes back, to be shared among all threads.
    let share = |mut rows: TextRows| {
        while let Some(text) = rows.next_text() {
            let pieces = &mut task.segmenter.pieces(&rows.codes[text])?;
            segment_huge(pipeline, task, pieces, &mut |some| rows.tokens.append(some, 0))?;
            rows.token_ends.push(rows.tokens.len());
        }
        finish(rows)
    };
    pipeline.run(next, work, |done: Result<_>| match done? {
        Break(done) => deliver(done),
        Continue(rows) => deliver(share(rows)?),
    })
}
