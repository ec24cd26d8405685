//! The analyzer, and sentences, as Python sees them.

use std::cell::Cell;
use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString};

use super::batch::jobs;
use super::buffers::{Call, Kept};
use super::engine::Engine;
use super::host::pipeline;
use super::lists::{Item, Lists};
use super::words::Cut;
use super::{stop_words, strings};
use crate::analysis::{Analysis, Purpose, TermMaker, TermSettings};
use crate::batch::columns::TextRows;
use crate::error::Result;
use crate::segment::{Scratch, Spans};

/// Each call uses the words that the engine has by then. `cwsrs.Analyzer` is a subclass, since
/// a call that went through Python would take a twentieth longer on a title.
#[pyclass(frozen, subclass, module = "cwsrs._core", name = "Analyzer")]
pub struct PyAnalyzer {
    engine: Py<Engine>,
    settings: TermSettings,
}

/// A text's analysis, as lists are made from it.
#[derive(Default)]
struct TermSpans {
    analysis: Analysis,
    characters: Spans,
    origins: Spans,
}

impl TermSpans {
    fn find(
        &mut self,
        maker: TermMaker,
        text: &[u32],
        purpose: Purpose,
        scratch: &mut Scratch,
    ) -> Result<()> {
        maker.analyze(text, purpose, scratch, &mut self.analysis)?;
        let terms = &self.analysis.terms;
        let Spans { starts, ends, .. } = &mut self.characters;
        for positions in [&mut *starts, &mut *ends] {
            positions.clear();
            positions.try_reserve(terms.len())?;
        }
        starts.extend(terms.iter().map(|term| term.characters().start as u32));
        ends.extend(terms.iter().map(|term| term.characters().end as u32));
        Ok(())
    }
}

impl PyAnalyzer {
    /// Analyze `text` in this thread's buffers, and list its terms.
    fn call<'py>(
        &self,
        text: &Bound<'py, PyString>,
        purpose: Purpose,
        item: Item,
    ) -> PyResult<Bound<'py, PyList>> {
        thread_local!(static KEPT: Kept<TermSpans> = const { Cell::new(None) });
        let (py, state) = (text.py(), self.engine.get().state(text.py()));
        let maker = TermMaker { settings: &self.settings, segmenter: &state.segmenter };
        let work = |Call { codes, scratch, result }: &mut Call<TermSpans>| {
            result.find(maker, codes, purpose, scratch)
        };
        Call::run(&KEPT, text, work, |Call { result, .. }| {
            let TermSpans { analysis: Analysis { text, terms, .. }, characters, origins } = result;
            if item != Item::Word {
                origins.clear();
                terms.iter().for_each(|term| origins.push(text.origin(term.span()), None));
            }
            let lists = Lists { offsets: Some(origins), ..Lists::of(item, &[]) };
            lists.make(&Cut { py, codes: &text.codes, tokens: characters })
        })
    }
}

#[pymethods]
impl PyAnalyzer {
    #[new]
    fn new(engine: Py<Engine>, stop_words: &Bound<PyAny>, ngrams: bool) -> PyResult<Self> {
        Ok(Self { engine, settings: TermSettings::new(ngrams, &stop_words::each(stop_words)?) })
    }

    /// The terms of a document, or of a query that is ranked.
    fn __call__<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.call(text, Purpose::Index, Item::Word)
    }

    /// The terms that a matching document must have, for engines that require them all.
    fn query<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.call(text, Purpose::Query, Item::Word)
    }

    /// The terms, each with the offsets of what it was made from. Starts never go backwards.
    fn tokens<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        self.call(text, Purpose::Index, Item::Token { tagged: false })
    }

    /// The start and end of each stretch of `text` that has words of `query`, in order.
    fn highlight(
        &self,
        text: &Bound<PyString>,
        query: &Bound<PyString>,
    ) -> PyResult<Vec<(usize, usize)>> {
        type Marking = ([Analysis; 3], Vec<Range<usize>>);
        thread_local!(static KEPT: Kept<Marking> = const { Cell::new(None) });
        let (state, query) = (self.engine.get().state(text.py()), strings::code_points(query)?);
        let maker = TermMaker { settings: &self.settings, segmenter: &state.segmenter };
        let work = |Call { codes, scratch, result: (analyses, ranges) }: &mut Call<Marking>| {
            maker.highlight(codes, &query, scratch, analyses).map(|found| *ranges = found)
        };
        Call::run(&KEPT, text, work, |Call { result: (_, ranges), .. }| {
            Ok(ranges.iter().map(|range| (range.start, range.end)).collect())
        })
    }

    fn _batch<'py>(
        &self,
        texts: Bound<'py, PyIterator>,
        threads: Option<i64>,
    ) -> PyResult<Bound<'py, PyList>> {
        let state = self.engine.get().state(texts.py());
        let maker = TermMaker { settings: &self.settings, segmenter: &state.segmenter };
        word_lists(texts, threads, |text, own: &mut TermSpans, scratch| {
            own.find(maker, text, Purpose::Index, scratch)?;
            Ok((&own.analysis.text.codes, &own.characters))
        })
    }
}

/// A list of strings for each text. `find` gives their characters, and where each is among those.
pub fn word_lists<'py, Own: Default>(
    texts: Bound<'py, PyIterator>,
    threads: Option<i64>,
    find: impl for<'a> Fn(&[u32], &'a mut Own, &mut Scratch) -> Result<(&'a [u32], &'a Spans)> + Sync,
) -> PyResult<Bound<'py, PyList>> {
    let (py, results) = (texts.py(), PyList::empty(texts.py()));
    let work = |texts: TextRows| -> Result<TextRows> {
        let (mut rows, mut own) = (TextRows::default(), Own::default());
        for (row, &null) in texts.nulls.iter().enumerate() {
            let (codes, words) = Scratch::with(|scratch| find(texts.text(row), &mut own, scratch))?;
            rows.push(codes, null)?;
            rows.tokens.append(words, 0)?;
            rows.token_ends.push(rows.tokens.len());
        }
        Ok(rows)
    };
    let deliver = |rows: Result<_>| Ok(Lists::of(Item::Word, &[]).append_rows(rows?, &results)?);
    pipeline(py, threads)?.run(jobs(texts, 0, usize::MAX), work, deliver)?;
    Ok(results)
}

/// The sentences of `text`, with their offsets. Joined, they are `text`.
///
/// One ends after a line or a stop, and keeps its closing quotation marks and the whitespace after it.
#[pyfunction]
pub fn sentences<'py>(text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
    thread_local!(static KEPT: Kept<Spans> = const { Cell::new(None) });
    let work = |Call { codes, result, .. }: &mut Call<Spans>| {
        result.clear();
        crate::text::sentences::sentences(codes).for_each(|span| result.push(span, None));
        Ok(())
    };
    Call::run(&KEPT, text, work, |Call { codes, result: tokens, .. }| {
        Lists::of(Item::Token { tagged: false }, &[]).make(&Cut { py: text.py(), codes, tokens })
    })
}
