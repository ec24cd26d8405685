//! The segmenter as Python sees it.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyDict, PyInt, PyIterator, PyList, PyString, PyTuple};

use super::buffers::{Call, Kept};
use super::errors::Error;
use super::host::pipeline;
use super::lists::{Item, Lists};
use super::model::PyModel;
use super::stop_words::StopList;
use super::words::Cut;
use super::{arrow, batch, stream, strings};
use crate::batch::BatchTask;
use crate::error::Result;
use crate::segment::{Inner, Request, Rule, Segmenter, Spans};

#[derive(Clone)]
pub struct EngineState {
    pub segmenter: Segmenter,
    pub tag_names: Arc<Vec<Py<PyString>>>,
}

#[pyclass(frozen, module = "cwsrs._core")]
pub struct Engine {
    /// Most engines never change. Taking no lock then saves `cut` 5% on a query.
    first: Arc<EngineState>,
    /// A call holds the state that it began with, so words can be added while others run.
    changed: OnceLock<Mutex<Arc<EngineState>>>,
}

/// User words, end to end, before they are added.
#[derive(Default)]
struct UserEntries<'py> {
    codes: Vec<u32>,
    /// Where each word ends, its tag and its rule.
    each: Vec<(usize, Option<Bound<'py, PyString>>, Rule)>,
}

impl<'py> UserEntries<'py> {
    /// An entry is a word, or a word, its tag and its rule: a name, a count, or the offsets of a
    /// split.
    fn read(entries: &Bound<'py, PyAny>) -> PyResult<Self> {
        let mut all = Self::default();
        for entry in entries.try_iter()? {
            let (word, tag, rule) = match entry?.cast_into::<PyString>() {
                Ok(word) => (word, None, Rule::Prefer),
                Err(other) => {
                    let (word, tag, rule): (_, _, Bound<PyAny>) = other.into_inner().extract()?;
                    (word, tag, Self::rule(&rule)?)
                }
            };
            strings::read(&word, &mut all.codes)?;
            all.each.push((all.codes.len(), tag, rule));
        }
        Ok(all)
    }

    fn rule(rule: &Bound<PyAny>) -> PyResult<Rule> {
        match rule.cast::<PyString>().ok().map(|name| name.to_str()).transpose()? {
            Some("prefer") => Ok(Rule::Prefer),
            Some("general") => Ok(Rule::General),
            Some("always") => Ok(Rule::Always),
            Some("never") => Ok(Rule::Never),
            Some(name) => Err(Error::new_err(format!("unknown rule '{name}' for a user word"))),
            None if rule.is_instance_of::<PyInt>() => {
                Ok(Rule::with_count(rule.extract::<f64>()? as u32))
            }
            None => Ok(Rule::Split(rule.extract::<Vec<u32>>()?.into())),
        }
    }

    fn add_to(self, segmenter: &mut Segmenter) -> PyResult<()> {
        segmenter.reserve_words(self.each.len(), self.codes.len());
        let mut start = 0;
        for (end, tag, rule) in self.each {
            let tag = tag.as_ref().map(|tag| tag.to_str()).transpose()?;
            segmenter.add_code_points(
                &self.codes[std::mem::replace(&mut start, end)..end],
                tag,
                rule,
            )?;
        }
        Ok(())
    }
}

impl EngineState {
    fn add(&mut self, py: Python, entries: UserEntries) -> PyResult<()> {
        let added = entries.add_to(&mut self.segmenter);
        if self.tag_names.len() < self.segmenter.tags().len() {
            let names = self.segmenter.tags().iter();
            self.tag_names =
                Arc::new(names.map(|name| PyString::intern(py, name).unbind()).collect());
        }
        added
    }

    fn task<'a>(&'a self, request: Request<'a>) -> BatchTask<'a> {
        BatchTask { segmenter: &self.segmenter, request }
    }
}

impl Engine {
    fn lock(&self, py: Python) -> MutexGuard<'_, Arc<EngineState>> {
        let changed = self.changed.get_or_init(|| Mutex::new(self.first.clone()));
        changed.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn state(&self, py: Python) -> Cow<'_, Arc<EngineState>> {
        match self.changed.get() {
            None => Cow::Borrowed(&self.first),
            Some(_) => Cow::Owned(self.lock(py).clone()),
        }
    }

    /// Read `text` into this thread's buffers, have `work` find its tokens, and list them.
    fn call<'py>(
        &self,
        text: &Bound<'py, PyString>,
        item: Item,
        work: impl FnOnce(&Segmenter, &mut Call<Spans>) -> Result<()> + Send,
    ) -> PyResult<Bound<'py, PyList>> {
        thread_local!(static KEPT: Kept<Spans> = const { Cell::new(None) });
        let state = self.state(text.py());
        let work = |call: &mut Call<Spans>| {
            call.result.clear();
            work(&state.segmenter, call)
        };
        Call::run(&KEPT, text, work, |Call { codes, result: tokens, .. }| {
            Lists::of(item, &state.tag_names).make(&Cut { py: text.py(), codes, tokens })
        })
    }

    fn segment<'py>(
        &self,
        text: &Bound<'py, PyString>,
        request: Request,
        item: Item,
    ) -> PyResult<Bound<'py, PyList>> {
        self.call(text, item, |segmenter, Call { codes, scratch, result: tokens }| {
            segmenter.check(request)?;
            segmenter.segment(codes, request, scratch, tokens)
        })
    }
}

fn inner(search: bool) -> Inner {
    if search { Inner::InTokens } else { Inner::None }
}

fn without<'a>(stop_list: Option<&'a StopList>, request: Request<'a>) -> Request<'a> {
    Request { stop_words: stop_list.map(|list| &list.compiled), ..request }
}

/// A batch's request from its name.
fn request(name: &str) -> PyResult<Request<'static>> {
    match name {
        "cut" | "tag" => Ok(Request::with_tags(name == "tag")),
        "entities" => Ok(Request::entities()),
        "terms" | "search" => Ok(Request::terms(name == "search")),
        "tagged terms" => Ok(Request { tags: true, ..Request::terms(false) }),
        _ => Err(Error::new_err(format!("unknown request '{name}'"))),
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (model, words, patterns, coarse = false))]
    fn new(
        py: Python,
        model: &PyModel,
        words: &Bound<PyAny>,
        patterns: Vec<String>,
        coarse: bool,
    ) -> PyResult<Self> {
        let mut segmenter = Segmenter::new(&model.0);
        if coarse {
            segmenter = segmenter.coarse()?;
        }
        patterns.iter().try_for_each(|pattern| segmenter.add_pattern(pattern))?;
        let mut state = EngineState { segmenter, tag_names: Arc::default() };
        state.add(py, UserEntries::read(words)?)?;
        Ok(Self { first: Arc::new(state), changed: OnceLock::new() })
    }

    fn add_words(&self, py: Python, words: &Bound<PyAny>) -> PyResult<()> {
        let entries = UserEntries::read(words)?;
        Arc::make_mut(&mut self.lock(py)).add(py, entries)
    }

    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.state(py).tag_names.iter())
    }

    #[pyo3(signature = (text, /))]
    fn cut<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.segment(text, Request::default(), Item::Word)
    }

    /// `text` is a str, or its words.
    #[pyo3(signature = (text, /))]
    fn tag<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        if let Ok(text) = text.cast::<PyString>() {
            return self.segment(text, Request::with_tags(true), Item::Pair);
        }
        let words = text.py().get_type::<PyList>().call1((text,))?;
        let joined = PyString::new(text.py(), "").call_method1("join", (&words,))?.cast_into()?;
        let (mut codes, mut ends) = (Vec::new(), Vec::new());
        for word in words.try_iter()? {
            strings::read(word?.cast()?, &mut codes)?;
            if codes.len() as u32 == ends.last().copied().unwrap_or(0) {
                return Err(Error::new_err("a word is empty"));
            }
            ends.push(codes.len() as u32);
        }
        self.call(&joined, Item::Pair, |segmenter, Call { codes, scratch, result: tokens }| {
            segmenter.check(Request::with_tags(true))?;
            segmenter.tag_words(codes, &ends, scratch, tokens)
        })
    }

    #[pyo3(signature = (text, pos, search, drop_whitespace, drop_punctuation, stop_words, /))]
    fn tokenize<'py>(
        &self,
        text: &Bound<'py, PyString>,
        pos: Truth,
        search: Truth,
        drop_whitespace: Truth,
        drop_punctuation: Truth,
        stop_words: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (drop_whitespace, drop_punctuation) = (drop_whitespace.0, drop_punctuation.0);
        let request = Request {
            inner: inner(search.0),
            drop_whitespace,
            drop_punctuation,
            ..Request::with_tags(pos.0)
        };
        let stop_list = StopList::if_any(stop_words)?;
        self.segment(text, without(stop_list.as_deref(), request), Item::Token { tagged: pos.0 })
    }

    #[pyo3(signature = (text, /))]
    fn entities<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.segment(text, Request::entities(), Item::Token { tagged: true })
    }

    #[pyo3(signature = (text, search, stop_words, /))]
    fn terms<'py>(
        &self,
        text: &Bound<'py, PyString>,
        search: Truth,
        stop_words: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        let stop_list = StopList::if_any(stop_words)?;
        self.segment(text, without(stop_list.as_deref(), Request::terms(search.0)), Item::Word)
    }

    /// As `tokenize`, in plain tuples.
    #[pyo3(signature = (text, search, /))]
    fn triples<'py>(
        &self,
        text: &Bound<'py, PyString>,
        search: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        self.segment(text, Request { inner: inner(search), ..Request::default() }, Item::Triple)
    }

    /// The tokens and the known words inside them or, with `anywhere`, in the text.
    #[pyo3(signature = (text, anywhere, /))]
    fn known_words<'py>(
        &self,
        text: &Bound<'py, PyString>,
        anywhere: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        let inner = if anywhere { Inner::Anywhere } else { Inner::InTokens };
        self.segment(text, Request { inner, ..Request::default() }, Item::Word)
    }

    /// `first` is the index of the first text, for messages. With a `limit`, it stops at the text
    /// that brings it to about so many characters.
    #[pyo3(signature = (texts, threads, request, stop_words, first = 0, limit = None, /))]
    fn lists<'py>(
        &self,
        texts: Bound<'py, PyIterator>,
        threads: Option<i64>,
        request: &str,
        stop_words: &Bound<'py, PyAny>,
        first: usize,
        limit: Option<usize>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (py, stop_list) = (texts.py(), StopList::if_any(stop_words)?);
        let (state, request) =
            (self.state(py), without(stop_list.as_deref(), self::request(request)?));
        let item = if request.tags { Item::Pair } else { Item::Word };
        let item = if request.only_names { Item::Token { tagged: true } } else { item };
        let lists = Lists::of(item, &state.tag_names);
        let next = &mut batch::jobs(texts, first, limit.unwrap_or(usize::MAX));
        batch::lists(pipeline(py, threads)?, state.task(request), next, lists)
    }

    fn spans<'py>(
        &self,
        texts: Bound<'py, PyIterator>,
        threads: Option<i64>,
        tags: Truth,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (py, request) = (texts.py(), Request::with_tags(tags.0));
        batch::spans(pipeline(py, threads)?, self.state(py).task(request), texts)
    }

    fn arrow_spans<'py>(
        &self,
        py: Python<'py>,
        buffers: arrow::ArrowBuffers,
        threads: Option<i64>,
        tags: Truth,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (state, request) = (self.state(py), Request::with_tags(tags.0));
        arrow::spans(pipeline(py, threads)?, state.task(request), &buffers.strings()?)
    }

    /// Without `copy` the words' text is left out, for a caller that has it already.
    fn arrow_lists<'py>(
        &self,
        buffers: arrow::ArrowBuffers,
        threads: Option<i64>,
        request: &str,
        stop_words: &Bound<'py, PyAny>,
        copy: bool,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (py, stop_list) = (stop_words.py(), StopList::if_any(stop_words)?);
        let request = without(stop_list.as_deref(), self::request(request)?);
        arrow::lists(
            pipeline(py, threads)?,
            self.state(py).task(request),
            &buffers.strings()?,
            copy,
        )
    }

    /// Segment a file, and call `write` with each block's output.
    fn stream(
        &self,
        source: stream::Source,
        write: &Bound<PyAny>,
        layout: Bound<PyDict>,
        threads: Option<i64>,
        request: &str,
        stop_words: &Bound<PyAny>,
    ) -> PyResult<()> {
        let (py, layout) = (write.py(), stream::Layout(layout));
        let stop_list = StopList::if_any(stop_words)?;
        let mut request = without(stop_list.as_deref(), self::request(request)?);
        request.drop_whitespace |= layout.name()? != "jsonl";
        let state = self.state(py);
        Ok(stream::segment(pipeline(py, threads)?, state.task(request), source, &layout, write)?)
    }
}

/// An argument that counts as Python's `if` would take it.
struct Truth(bool);

impl FromPyObject<'_, '_> for Truth {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        value.is_truthy().map(Self)
    }
}
