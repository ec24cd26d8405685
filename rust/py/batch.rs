//! Batches of Python strings. This thread copies texts in and builds results while the pool works.

use numpy::IntoPyArray;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyTuple};

use super::lists::Lists;
use super::strings;
use crate::batch::columns::{TextRows, job_sizes, segment_column};
use crate::batch::{BatchTask, Next, Pipeline};
use crate::error::Result;
use crate::kernel::prefer_huge_pages;

/// Make jobs of `texts`, whose first has the index `index`, until they are of size `limit` in all.
pub fn jobs<'py>(
    mut texts: Bound<'py, PyIterator>,
    mut index: usize,
    mut limit: usize,
) -> impl FnMut() -> Result<Next<TextRows>> {
    let (mut sizes, mut ended) = (job_sizes(), false);
    move || {
        let (mut rows, size) = (TextRows::default(), sizes.next().unwrap_or_default().min(limit));
        while !ended && rows.cost() < size {
            let Some(item) = texts.next().transpose()? else {
                ended = true;
                break;
            };
            if rows.len() == 0 {
                rows.reserve(size);
            }
            let null = item.is_none();
            if !null {
                let text = item
                    .cast_into::<PyString>()
                    .map_err(|error| not_text(index, &error.into_inner()))?;
                strings::read(&text, &mut rows.codes)?;
            }
            rows.end_row(null);
            index += 1;
        }
        let cost = rows.cost();
        limit = limit.saturating_sub(cost);
        Ok(if rows.len() == 0 { Next::End } else { Next::Job(rows, cost) })
    }
}

fn not_text(index: usize, item: &Bound<PyAny>) -> PyErr {
    let message =
        |kind| PyTypeError::new_err(format!("the item at index {index} is {kind}, not str"));
    item.get_type().name().map_or_else(|error| error, message)
}

/// The arrays that `spans` returns.
pub struct Arrays {
    starts: Vec<i32>,
    ends: Vec<i32>,
    offsets: Vec<i64>,
    tags: Vec<u16>,
    nulls: Vec<bool>,
}

/// Append positions to an array that may grow very large. Huge pages save `spans` 15% on millions.
fn extend(array: &mut Vec<i32>, positions: &[u32]) -> Result<()> {
    const LARGE: usize = 1 << 15;
    const HUGE_PAGES: usize = 1 << 22;
    if array.capacity() < array.len() + positions.len() {
        // Room that is never written costs nothing, and is given back at the end.
        let spare = if array.len() > LARGE { array.len().max(HUGE_PAGES) } else { array.len() };
        array.try_reserve(positions.len() + spare)?;
        prefer_huge_pages(array);
    }
    array.extend(positions.iter().map(|&position| position as i32));
    Ok(())
}

impl Arrays {
    pub fn new() -> Self {
        let (starts, ends, tags, nulls) = Default::default();
        Self { starts, ends, offsets: vec![0], tags, nulls }
    }

    pub fn append(&mut self, rows: TextRows) -> Result<()> {
        self.offsets.extend(rows.token_ends.iter().map(|&end| (self.ends.len() + end) as i64));
        extend(&mut self.starts, &rows.tokens.starts)?;
        extend(&mut self.ends, &rows.tokens.ends)?;
        self.tags.try_reserve(rows.tokens.tags.len())?;
        self.tags.extend(rows.tokens.tags);
        self.nulls.extend(rows.nulls);
        Ok(())
    }

    pub fn into_numpy(self, py: Python) -> PyResult<Bound<PyTuple>> {
        let Self { mut starts, mut ends, offsets, tags, nulls } = self;
        starts.shrink_to_fit();
        ends.shrink_to_fit();
        let positions = (starts.into_pyarray(py), ends.into_pyarray(py));
        let (offsets, tags) = (offsets.into_pyarray(py), tags.into_pyarray(py));
        (positions.0, positions.1, offsets, tags, nulls.into_pyarray(py)).into_pyobject(py)
    }
}

pub fn spans<'py>(
    pipeline: Pipeline<Python<'py>>,
    task: BatchTask,
    texts: Bound<'py, PyIterator>,
) -> PyResult<Bound<'py, PyTuple>> {
    let mut arrays = Arrays::new();
    segment_column(pipeline, task, &mut jobs(texts, 0, usize::MAX), &Ok, &Ok, &mut |rows| {
        arrays.append(rows)
    })?;
    arrays.into_numpy(pipeline.host)
}

pub fn lists<'py>(
    pipeline: Pipeline<Python<'py>>,
    task: BatchTask,
    next: &mut dyn FnMut() -> Result<Next<TextRows>>,
    lists: Lists,
) -> PyResult<Bound<'py, PyList>> {
    let results = PyList::empty(pipeline.host);
    segment_column(pipeline, task, next, &Ok, &Ok, &mut |rows| {
        Ok(lists.append_rows(rows, &results)?)
    })?;
    Ok(results)
}
