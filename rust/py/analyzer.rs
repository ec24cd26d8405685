//! The analyzer as Python sees it.

use std::cell::Cell;

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString};

use super::batch::jobs;
use super::buffers::{Call, Kept};
use super::engine::Engine;
use super::host::pipeline;
use super::lists::{Item, Lists};
use super::stop_words;
use super::words::Cut;
use crate::analysis::{Analysis, Purpose, TermSettings, clean};
use crate::batch::columns::{Rows, segment_column};
use crate::segment::Spans;

/// Each call uses the words that the engine has by then. `cwsrs.Analyzer` is a subclass, since
/// a call that went through Python would take a twentieth longer on a title.
#[pyclass(frozen, subclass, module = "cwsrs._core")]
pub struct Analyzer {
    engine: Py<Engine>,
    settings: TermSettings,
}

/// A text's analysis, and where each term is in the text as it was given.
type Terms = (Analysis, Spans);

impl Analyzer {
    /// Analyze `text` in this thread's buffers, and list its terms.
    #[inline]
    fn call<'py>(
        &self,
        text: &Bound<'py, PyString>,
        purpose: Purpose,
        as_tokens: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        thread_local!(static KEPT: Kept<Terms> = const { Cell::new(None) });
        let (py, state) = (text.py(), self.engine.get().state(text.py()));
        let work = |Call { codes, scratch, result: (analysis, _) }: &mut Call<Terms>| {
            self.settings.analyze((&state.segmenter, scratch), codes, purpose, analysis)
        };
        Call::run(&KEPT, text, work, |Call { result: (analysis, origins), .. }| {
            let Analysis { text, terms, .. } = &*analysis;
            if as_tokens {
                origins.clear();
                terms.iter().for_each(|term| origins.push(text.origin(term), None));
            }
            let item = if as_tokens { Item::Token { tagged: false } } else { Item::Word };
            let lists = Lists { offsets: Some(origins), ..Lists::of(item, &[]) };
            lists.make(&Cut { py, codes: &text.codes, tokens: terms })
        })
    }
}

#[pymethods]
impl Analyzer {
    #[new]
    fn new(engine: Py<Engine>, stop_words: &Bound<PyAny>, ngrams: bool) -> PyResult<Self> {
        let words = stop_words::each(stop_words)?;
        Ok(Self { engine, settings: TermSettings::new(ngrams, words) })
    }

    /// The terms of a document, or of a query that is ranked.
    fn __call__<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.call(text, Purpose::Index, false)
    }

    /// The terms that a matching document must have, for engines that require them all.
    fn query<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.call(text, Purpose::Query, false)
    }

    /// The terms, each with the offsets of what it was made from. Starts never go backwards.
    fn tokens<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.call(text, Purpose::Index, true)
    }

    fn _batch<'py>(
        &self,
        texts: Bound<'py, PyIterator>,
        threads: Option<i64>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = texts.py();
        let (segmenter, results) = (&self.engine.get().state(py).segmenter, PyList::empty(py));
        let load = |rows: Rows| {
            let mut rows = rows.map_texts(|text, cleaned| clean(text, cleaned, drop))?;
            TermSettings::fold(segmenter, false, &mut rows.codes);
            Ok(rows)
        };
        let finish = |mut rows: Rows| {
            TermSettings::fold(segmenter, true, &mut rows.codes);
            let (mut terms, mut ends) = (Spans::default(), Vec::with_capacity(rows.len()));
            let mut own = Spans::default();
            for row in 0..rows.len() {
                let (text, words) = (rows.text(row), (&rows.tokens, rows.tokens_of(row)));
                self.settings.make_terms(segmenter, Purpose::Index, text, words, &mut own)?;
                terms.append(&own, 0)?;
                ends.push(terms.len());
            }
            (rows.tokens, rows.token_ends) = (terms, ends);
            Ok(rows)
        };
        let deliver = &mut |rows| Ok(Lists::of(Item::Word, &[]).append_rows(rows, &results)?);
        let (task, next) = ((segmenter, TermSettings::request()), &mut jobs(texts, 0, usize::MAX));
        segment_column(pipeline(py, threads)?, task, next, &load, &finish, deliver)?;
        Ok(results)
    }
}
