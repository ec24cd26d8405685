//! Batches that are the buffers of an Arrow string array, read in place.

use std::ops::Range;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::batch::Arrays;
use crate::batch::columns::{ROW_COST, TextRows, Utf8Words, job_sizes, segment_column};
use crate::batch::{BatchTask, Next, Pipeline};
use crate::error::{Error, Result};
use crate::text::check_length;

/// The arrays of `cwsrs.integrations.arrow._Buffers`.
#[derive(FromPyObject)]
pub struct ArrowBuffers<'py> {
    offsets: Option<PyReadonlyArray1<'py, i64>>,
    views: PyReadonlyArray1<'py, u8>,
    data: Vec<PyReadonlyArray1<'py, u8>>,
    nulls: PyReadonlyArray1<'py, bool>,
}

/// An array has offsets or else views.
pub struct ArrowStrings<'a> {
    offsets: Option<&'a [i64]>,
    views: &'a [[u8; 16]],
    data: Vec<&'a [u8]>,
    nulls: &'a [bool],
}

impl ArrowBuffers<'_> {
    pub fn strings(&self) -> PyResult<ArrowStrings<'_>> {
        let data = self.data.iter().map(|buffer| Ok(buffer.as_slice()?));
        Ok(ArrowStrings {
            offsets: self.offsets.as_ref().map(PyReadonlyArray1::as_slice).transpose()?,
            views: self.views.as_slice()?.as_chunks().0,
            data: data.collect::<PyResult<_>>()?,
            nulls: self.nulls.as_slice()?,
        })
    }
}

impl ArrowStrings<'_> {
    /// Nothing if the array is damaged.
    fn bytes(&self, row: usize) -> Option<&[u8]> {
        if self.nulls[row] {
            return Some(&[]);
        }
        if let Some(offsets) = self.offsets {
            return self
                .data
                .first()?
                .get(*offsets.get(row)? as usize..*offsets.get(row + 1)? as usize);
        }
        // A view is a length, and then up to 12 bytes of text, or else a prefix of the text, the
        // index of its buffer and its offset there.
        let view = self.views.get(row)?;
        let field = |index: usize| u32::from_ne_bytes(view.as_chunks().0[index]) as usize;
        match field(0) {
            len @ ..=12 => Some(&view[4..4 + len]),
            len => self.data.get(field(2))?.get(field(3)..)?.get(..len),
        }
    }

    pub fn jobs(&self) -> impl FnMut() -> Result<Next<Range<usize>>> {
        let (mut sizes, mut end) = (job_sizes(), 0);
        move || {
            let (start, size, mut cost) = (end, sizes.next().unwrap_or_default(), 0);
            while end < self.nulls.len() && cost < size {
                cost += ROW_COST + self.bytes(end).map_or(0, <[u8]>::len) / 3;
                end += 1;
            }
            Ok(if start == end { Next::End } else { Next::Job(start..end, cost) })
        }
    }

    pub fn load(&self, job: Range<usize>) -> Result<TextRows> {
        let mut rows = TextRows::default();
        for row in job {
            let text = self.bytes(row).and_then(|bytes| simdutf8::basic::from_utf8(bytes).ok());
            let text = text.ok_or_else(|| {
                Error::Input(format!("the item at index {row} is not valid UTF-8"))
            })?;
            let count = text.chars().count();
            check_length(count)?;
            rows.codes.try_reserve(count)?;
            rows.codes.extend(text.chars().map(u32::from));
            rows.end_row(self.nulls[row]);
        }
        Ok(rows)
    }
}

pub fn spans<'py>(
    pipeline: Pipeline<Python<'py>>,
    task: BatchTask,
    strings: &ArrowStrings,
) -> PyResult<Bound<'py, PyTuple>> {
    let (mut arrays, load) = (Arrays::new(), &|job| strings.load(job));
    segment_column(pipeline, task, &mut strings.jobs(), load, &Ok, &mut |rows| {
        arrays.append(rows)
    })?;
    arrays.into_numpy(pipeline.host)
}

/// The buffers of an array of lists of words: where each row's words end, where each word ends in
/// the text, with `copy` that text, and the tags.
pub fn lists<'py>(
    pipeline: Pipeline<Python<'py>>,
    task: BatchTask,
    strings: &ArrowStrings,
    copy: bool,
) -> PyResult<Bound<'py, PyTuple>> {
    let (mut row_ends, mut word_ends, mut text, mut tags) =
        (vec![0], vec![0], Vec::new(), Vec::new());
    let (load, finish) = (&|job| strings.load(job), &|rows: TextRows| rows.into_utf8(copy));
    segment_column(pipeline, task, &mut strings.jobs(), load, finish, &mut |words: Utf8Words| {
        let (count, bytes) = (word_ends.len() - 1, word_ends[word_ends.len() - 1]);
        row_ends.extend(words.row_ends.iter().map(|&end| (count + end) as i64));
        word_ends.try_reserve(words.ends.len())?;
        word_ends.extend(words.ends.iter().map(|&end| bytes + end as i64));
        text.try_reserve(words.text.len())?;
        text.extend(words.text);
        tags.extend(words.tags);
        Ok(())
    })?;
    let py = pipeline.host;
    let ends = (row_ends.into_pyarray(py), word_ends.into_pyarray(py));
    (ends.0, ends.1, text.into_pyarray(py), tags.into_pyarray(py)).into_pyobject(py)
}
