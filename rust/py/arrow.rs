//! Batches that are the buffers of an Arrow string array, read in place.

use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::batch::{Arrays, LARGEST_JOB, Table, run};
use crate::error::{Error, Result};
use crate::infer::Segmenter;
use crate::infer::batch::{Context, Next};
use crate::text::decode_utf8;

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub offsets: &'a [i64],
    pub data: &'a [u8],
    pub nulls: &'a [bool],
}

impl Rows<'_> {
    fn text(&self, row: usize) -> Result<Option<&str>> {
        let span = self.offsets.get(row..row + 2).map(|pair| pair[0] as usize..pair[1] as usize);
        let text = span.and_then(|span| std::str::from_utf8(self.data.get(span)?).ok());
        match text {
            _ if self.nulls[row] => Ok(None),
            Some(text) => super::strings::check_length(text.len()).map(|()| Some(text)),
            None => Err(Error::Input(format!("the item at index {row} is not valid UTF-8"))),
        }
    }
}

/// With `bytes`, positions count bytes rather than characters.
pub fn spans<'py>(
    py: Python<'py>,
    segmenter: &Segmenter,
    rows: Rows,
    threads: usize,
    tags: bool,
    bytes: bool,
) -> PyResult<Bound<'py, PyTuple>> {
    let (mut arrays, mut start) = (Arrays::new(), 0);
    let next = || {
        let (mut end, mut size) = (start, 0);
        while end + 1 < rows.offsets.len().min(rows.nulls.len() + 1) && size < LARGEST_JOB {
            size += 4 + rows.offsets[end + 1].abs_diff(rows.offsets[end]) as usize / 3;
            end += 1;
        }
        Ok(if end == start {
            Next::End
        } else {
            Next::Job(std::mem::replace(&mut start, end)..end, size)
        })
    };
    let work = |job: Range<usize>, context: &mut Context| -> Result<Table> {
        let (mut table, mut codes, mut offsets) = (Table::default(), Vec::new(), Vec::new());
        for row in job {
            let (text, first) = (rows.text(row)?, table.tokens.ends.len());
            decode_utf8(text.unwrap_or_default(), &mut codes, &mut offsets);
            table.push(segmenter, text.map(|_| &codes[..]), tags, context);
            if bytes {
                table.tokens.ends[first..].iter_mut().for_each(|end| *end = offsets[*end as usize]);
            }
        }
        Ok(table)
    };
    run(py, threads, next, work, |table| {
        arrays.append(table?);
        Ok(())
    })?;
    arrays.into_numpy(py)
}
