//! Batches of Python strings. This thread copies texts in and builds results while the pool works.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;

use numpy::IntoPyArray;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyTuple};

use super::engine::Engine;
use super::strings::{self, Cut, Uncollected};
use crate::infer::batch::{Context, Ends, Next, pipeline};
use crate::infer::{Segmenter, Tokens};

/// Jobs start small, so that a small batch is shared too, and double up to this many characters.
const FIRST_JOB: usize = 1 << 12;
pub const LARGEST_JOB: usize = 1 << 16;

/// A pipeline whose two ends are closures on the thread that holds the GIL.
pub fn run<Job: Send, Done: Send>(
    py: Python,
    threads: usize,
    next: impl FnMut() -> PyResult<Next<Job>>,
    work: impl Fn(Job, &mut Context) -> Done + Sync,
    deliver: impl FnMut(Done) -> PyResult<()>,
) -> PyResult<()> {
    struct Closures<'a, Job, Done> {
        py: Python<'a>,
        next: Box<dyn FnMut() -> PyResult<Next<Job>> + 'a>,
        deliver: Box<dyn FnMut(Done) -> PyResult<()> + 'a>,
    }
    impl<Job: Send, Done: Send> Ends for Closures<'_, Job, Done> {
        type Job = Job;
        type Done = Done;
        type Error = PyErr;

        fn next(&mut self) -> PyResult<Next<Job>> {
            self.py.check_signals()?;
            (self.next)()
        }

        fn run(&mut self, work: impl FnOnce() -> Done + Send) -> Done {
            self.py.detach(work)
        }

        fn wait(&mut self, result: Receiver<Done>) -> PyResult<Option<Done>> {
            super::wait(self.py, result)
        }

        fn deliver(&mut self, done: Done) -> PyResult<()> {
            (self.deliver)(done)
        }
    }
    pipeline(threads, &mut Closures { py, next: Box::new(next), deliver: Box::new(deliver) }, work)
}

/// Some texts, end to end.
#[derive(Default)]
struct Texts {
    codes: Vec<u32>,
    /// Each one's length; `None` for a null.
    lengths: Vec<Option<u32>>,
}

impl Texts {
    fn rows(&self) -> impl Iterator<Item = Option<&[u32]>> {
        let mut rest = &self.codes[..];
        self.lengths.iter().map(move |&len| rest.split_off(..len? as usize))
    }
}

struct Source<'py> {
    texts: Bound<'py, PyIterator>,
    index: usize,
    size: usize,
}

impl<'py> Source<'py> {
    fn next(&mut self, mut keep: impl FnMut(Bound<'py, PyString>)) -> PyResult<Next<Texts>> {
        let mut job =
            Texts { codes: Vec::with_capacity(self.size + self.size / 8), ..Texts::default() };
        while job.codes.len() + 4 * job.lengths.len() < self.size {
            let Some(item) = self.texts.next().transpose()? else { break };
            if item.is_none() {
                job.lengths.push(None);
            } else if let Ok(text) = item.cast::<PyString>() {
                let before = job.codes.len();
                strings::read(text, &mut job.codes)?;
                job.lengths.push(Some((job.codes.len() - before) as u32));
                keep(text.clone());
            } else {
                let kind = item.get_type().name()?;
                return Err(PyTypeError::new_err(format!(
                    "the item at index {} is {kind}, not str",
                    self.index
                )));
            }
            self.index += 1;
        }
        self.size = LARGEST_JOB.min(2 * self.size);
        let size = job.codes.len();
        Ok(if job.lengths.is_empty() { Next::End } else { Next::Job(job, size) })
    }
}

/// The tokens of some rows.
#[derive(Default)]
pub struct Table {
    pub tokens: Tokens,
    /// Where each row's tokens end.
    pub rows: Vec<usize>,
    pub nulls: Vec<bool>,
}

impl Table {
    pub fn push(
        &mut self,
        segmenter: &Segmenter,
        text: Option<&[u32]>,
        tags: bool,
        context: &mut Context,
    ) {
        context.segment(segmenter, text.unwrap_or_default(), tags, &mut self.tokens);
        self.rows.push(self.tokens.ends.len());
        self.nulls.push(text.is_none());
    }

    fn of(segmenter: &Segmenter, texts: &Texts, tags: bool, context: &mut Context) -> Self {
        let mut table = Self::default();
        table.tokens.ends.reserve(texts.codes.len().min(2 * LARGEST_JOB));
        texts.rows().for_each(|text| table.push(segmenter, text, tags, context));
        table
    }
}

/// The arrays that `spans` returns.
pub struct Arrays {
    starts: Vec<i32>,
    ends: Vec<i32>,
    offsets: Vec<i64>,
    tags: Vec<u16>,
    nulls: Vec<bool>,
}

impl Arrays {
    pub fn new() -> Self {
        Self {
            starts: Vec::new(),
            ends: Vec::new(),
            offsets: vec![0],
            tags: Vec::new(),
            nulls: Vec::new(),
        }
    }

    pub fn append(&mut self, table: Table) {
        let (first, ends) = (self.ends.len(), table.tokens.ends.iter().map(|&end| end as i32));
        for array in [&mut self.starts, &mut self.ends] {
            if array.capacity() <= first + ends.len() {
                // Room that is never written costs nothing, and is given back at the end.
                array.reserve(
                    ends.len() + 1 + if first > 1 << 15 { first.max(1 << 22) } else { first },
                );
                crate::kernel::prefer_huge_pages(array);
            }
        }
        self.ends.extend(ends.clone());
        self.starts.push(0);
        self.starts.extend(ends);
        table.rows.iter().for_each(|&end| self.starts[first + end] = 0);
        self.starts.pop();
        self.offsets.extend(table.rows.iter().map(|&end| (first + end) as i64));
        self.tags.extend(table.tokens.tags);
        self.nulls.extend(table.nulls);
    }

    pub fn into_numpy(self, py: Python) -> PyResult<Bound<PyTuple>> {
        let Self { mut starts, mut ends, offsets, tags, nulls } = self;
        starts.shrink_to_fit();
        ends.shrink_to_fit();
        (
            starts.into_pyarray(py),
            ends.into_pyarray(py),
            offsets.into_pyarray(py),
            tags.into_pyarray(py),
            nulls.into_pyarray(py),
        )
            .into_pyobject(py)
    }
}

pub fn spans<'py>(
    segmenter: &Segmenter,
    texts: Bound<'py, PyIterator>,
    threads: usize,
    tags: bool,
) -> PyResult<Bound<'py, PyTuple>> {
    let (py, mut arrays) = (texts.py(), Arrays::new());
    let mut source = Source { texts, index: 0, size: FIRST_JOB };
    let work = |texts: Texts, context: &mut Context| Table::of(segmenter, &texts, tags, context);
    run(
        py,
        threads,
        || source.next(drop),
        work,
        |table| {
            arrays.append(table);
            Ok(())
        },
    )?;
    arrays.into_numpy(py)
}

pub fn lists<'py>(
    engine: &'py Engine,
    texts: Bound<'py, PyIterator>,
    threads: usize,
    tags: bool,
    first: usize,
) -> PyResult<Bound<'py, PyList>> {
    let (py, segmenter) = (texts.py(), &engine.segmenter);
    let (results, originals) = (PyList::empty(py), std::cell::RefCell::new(VecDeque::new()));
    let mut source = Source { texts, index: first, size: FIRST_JOB };
    let next = || source.next(|text| originals.borrow_mut().push_back(text));
    let work =
        |texts: Texts, context: &mut Context| (Table::of(segmenter, &texts, tags, context), texts);
    run(py, threads, next, work, |(table, texts)| {
        let (_paused, mut start) = (Uncollected::new(py), 0);
        for (codes, &end) in texts.rows().zip(&table.rows) {
            let row = std::mem::replace(&mut start, end)..end;
            let Some(codes) = codes else {
                results.append(py.None())?;
                continue;
            };
            let text = originals.borrow_mut().pop_front().expect("each text was kept");
            let cut = Cut { text: &text, codes, ends: &table.tokens.ends[row.clone()] };
            results.append(if tags {
                cut.pairs(&table.tokens.tags[row], &engine.names)?
            } else {
                cut.words()?
            })?;
        }
        Ok(())
    })?;
    Ok(results)
}
