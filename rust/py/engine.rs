//! The segmenter as Python sees it.

use std::cell::Cell;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyTuple};

use super::model::Model;
use super::strings::{self, Cut};
use super::{arrow, batch, stream};
use crate::infer::render::{Layout, Renderer};
use crate::infer::{Rule, Segmenter, Tokens, UserWord, Worker};
use crate::pool::thread_count;

/// A longer text is segmented without the GIL. For a shorter one, the handover would cost more.
const DETACH: usize = 4096;
/// Buffers that have grown for a text this long are not kept.
const KEEP: usize = 1 << 20;

#[derive(Default)]
struct Call {
    codes: Vec<u32>,
    worker: Worker,
    tokens: Tokens,
}

thread_local!(static CALL: Cell<Option<Box<Call>>> = const { Cell::new(None) });

#[pyclass(frozen, module = "cwsrs._core")]
pub struct Engine {
    pub segmenter: Segmenter,
    pub names: Vec<Py<PyString>>,
}

/// An entry is a word, or a word, its tag and its rule: `prefer`, `always`, `never` or offsets.
fn user_word(
    entry: &Bound<PyAny>,
    tag_id: &mut impl FnMut(&str) -> PyResult<u16>,
) -> PyResult<UserWord> {
    if let Ok(word) = entry.cast::<PyString>() {
        return Ok(UserWord { text: strings::code_points(word)?, tag: None, rule: Rule::Prefer });
    }
    let (word, tag, rule): (Bound<PyString>, Option<Bound<PyString>>, Bound<PyAny>) =
        entry.extract()?;
    let rule = match rule.cast::<PyString>().ok().map(|name| name.to_str()).transpose()? {
        Some("always") => Rule::Always,
        Some("never") => Rule::Never,
        Some(_) => Rule::Prefer,
        None => Rule::Split(rule.extract()?),
    };
    let tag = tag.map(|tag| tag_id(tag.to_str()?)).transpose()?;
    Ok(UserWord { text: strings::code_points(&word)?, tag, rule })
}

impl Engine {
    /// Read `text` into this thread's buffers, run `work` on it, and convert the result.
    #[inline]
    fn call<T: Send, R>(
        text: &Bound<PyString>,
        work: impl FnOnce(&mut Call) -> T + Send,
        convert: impl FnOnce(&Call, T) -> PyResult<R>,
    ) -> PyResult<R> {
        let mut call = CALL.take().unwrap_or_default();
        call.codes.clear();
        call.tokens.clear();
        strings::read(text, &mut call.codes)?;
        let done = if call.codes.len() < DETACH {
            work(&mut call)
        } else {
            text.py().detach(|| work(&mut call))
        };
        let result = convert(&call, done);
        if call.codes.len() < KEEP {
            CALL.set(Some(call));
        }
        result
    }

    fn segment(&self, call: &mut Call, tags: bool) {
        self.segmenter.segment(&call.codes, tags, &mut call.worker, &mut call.tokens);
    }

    /// The thread count that `threads` stands for, once it is known that the model can do the job.
    fn prepare(&self, threads: Option<i64>, tags: bool) -> PyResult<usize> {
        if tags {
            self.segmenter.require_tags()?;
        }
        Ok(thread_count(threads.map(|threads| threads.try_into().unwrap_or(0)))?)
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python,
        model: &Model,
        words: &Bound<PyAny>,
        patterns: Vec<String>,
    ) -> PyResult<Self> {
        let mut segmenter = Segmenter::new(model.0.clone());
        let mut ids = foldhash::HashMap::<String, u16>::default();
        let mut tag_id = |name: &str| match ids.get(name) {
            Some(&id) => Ok(id),
            None => Ok(*ids.entry(name.to_owned()).or_insert(segmenter.tag_id(name)?)),
        };
        let words = words
            .try_iter()?
            .map(|entry| user_word(&entry?, &mut tag_id))
            .collect::<PyResult<Vec<_>>>()?;
        py.detach(|| {
            segmenter.set_user_words(&words).and_then(|()| segmenter.set_patterns(&patterns))
        })?;
        let names =
            segmenter.tag_names.iter().map(|name| PyString::intern(py, name).unbind()).collect();
        Ok(Self { segmenter, names })
    }

    #[getter]
    fn tags(&self) -> Vec<String> {
        self.segmenter.tag_names.clone()
    }

    #[pyo3(signature = (text, /))]
    fn cut<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        Self::call(
            text,
            |call| self.segment(call, false),
            |call, ()| Cut { text, codes: &call.codes, ends: &call.tokens.ends }.words(),
        )
    }

    #[pyo3(signature = (text, /))]
    fn tag<'py>(&'py self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.segmenter.require_tags()?;
        Self::call(
            text,
            |call| self.segment(call, true),
            |call, ()| {
                Cut { text, codes: &call.codes, ends: &call.tokens.ends }
                    .pairs(&call.tokens.tags, &self.names)
            },
        )
    }

    /// Tag the words of `text` that end at `ends`.
    fn tag_words<'py>(
        &'py self,
        text: &Bound<'py, PyString>,
        ends: Vec<u32>,
    ) -> PyResult<Bound<'py, PyList>> {
        self.segmenter.require_tags()?;
        let rising = [0].iter().chain(&ends).is_sorted_by(|a, b| a < b);
        if !rising || ends.last().map_or(0, |&end| end as usize) != text.len()? {
            return Err(super::Error::new_err("a word is empty"));
        }
        let work = |call: &mut Call| {
            self.segmenter.tag_words(&call.codes, &ends, &mut call.worker, &mut call.tokens)
        };
        Self::call(text, work, |call, ()| {
            Cut { text, codes: &call.codes, ends: &call.tokens.ends }
                .pairs(&call.tokens.tags, &self.names)
        })
    }

    /// The spans of the tokens and of the known words in them, or with `anywhere` in the text.
    fn search(&self, text: &Bound<PyString>, anywhere: bool) -> PyResult<Vec<(usize, usize)>> {
        let find = if anywhere { Segmenter::all_words } else { Segmenter::search };
        Self::call(
            text,
            |call| find(&self.segmenter, &call.codes, &mut call.worker),
            |_, found| Ok(found.into_iter().map(|span| (span.start, span.end)).collect()),
        )
    }

    /// `first` is the index of the first text, for messages.
    fn lists<'py>(
        &'py self,
        texts: Bound<'py, PyIterator>,
        threads: Option<i64>,
        tags: bool,
        first: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        batch::lists(self, texts, self.prepare(threads, tags)?, tags, first)
    }

    fn spans<'py>(
        &self,
        texts: Bound<'py, PyIterator>,
        threads: Option<i64>,
        tags: bool,
    ) -> PyResult<Bound<'py, PyTuple>> {
        batch::spans(&self.segmenter, texts, self.prepare(threads, tags)?, tags)
    }

    /// Segment the UTF-8 rows of an Arrow array. Positions are in characters, or with `bytes` in
    /// bytes.
    fn arrow<'py>(
        &self,
        offsets: PyReadonlyArray1<'py, i64>,
        data: PyReadonlyArray1<'py, u8>,
        nulls: PyReadonlyArray1<'py, bool>,
        threads: Option<i64>,
        tags: bool,
        bytes: bool,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let rows = arrow::Rows {
            offsets: offsets.as_slice()?,
            data: data.as_slice()?,
            nulls: nulls.as_slice()?,
        };
        arrow::spans(offsets.py(), &self.segmenter, rows, self.prepare(threads, tags)?, tags, bytes)
    }

    /// Segment `blocks`, each whole lines of UTF-8, and call `write` with each one's output.
    /// A `None` among them asks for all output so far.
    fn stream(
        &self,
        blocks: Bound<PyIterator>,
        write: &Bound<PyAny>,
        layout: &str,
        delimiter: String,
        threads: Option<i64>,
        tags: bool,
    ) -> PyResult<()> {
        let layout = match layout {
            "jsonl" => Layout::JsonLines,
            "conllu" => Layout::Conllu,
            _ => Layout::Text { delimiter },
        };
        let renderer = Renderer { segmenter: &self.segmenter, layout, tags };
        stream::run(&renderer, blocks, write, self.prepare(threads, tags)?)
    }
}
