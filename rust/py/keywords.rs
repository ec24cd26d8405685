//! The keyword extractor as Python sees it.

use std::cell::Cell;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString};

use super::batch::jobs;
use super::buffers::{Call, Kept};
use super::engine::Engine;
use super::host::pipeline;
use super::lists::CollectorPause;
use super::stop_words::StopList;
use super::strings;
use crate::analysis::clean_keeping_title;
use crate::analysis::keywords::{self, Extraction, Found, Frequencies, KeywordOptions, Order};
use crate::batch::BatchTask;
use crate::batch::columns::{TextRows, segment_column};
use crate::segment::Scratch;

/// Each call is given an engine, and uses the words that it has by then.
#[pyclass(frozen, module = "cwsrs._core")]
pub struct Extractor(pub keywords::Extractor);

/// Frequencies: the number of documents, or `None` if the values are IDF, and the values.
type Table = (Option<u64>, Vec<(String, f64)>);

/// `(keyword, score)` for each, or with `tags` `(keyword, score, tag)`.
fn keyword_list<'py>(
    py: Python<'py>,
    text: &[u32],
    found: &[Found],
    tags: Option<&[Py<PyString>]>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for Found { span, tag, score } in found {
        let keyword = strings::from_code_points(py, &text[span.clone()])?;
        match tags {
            Some(tags) => list.append((keyword, score, &tags[usize::from(*tag)]))?,
            None => list.append((keyword, score))?,
        }
    }
    Ok(list)
}

#[pymethods]
impl Extractor {
    #[new]
    fn new(frequencies: &str, weights: &str) -> PyResult<Self> {
        Ok(Self(keywords::Extractor::parse(frequencies, weights)?))
    }

    fn with_options(
        &self,
        frequencies: Option<Table>,
        tags: Vec<String>,
        words_only: bool,
        textrank: bool,
    ) -> PyResult<Self> {
        let frequencies = frequencies.map(|(documents, values)| match documents {
            Some(documents) => Frequencies::Counts(documents, values),
            None => Frequencies::Idf(values),
        });
        let options = KeywordOptions { stop_words: None, frequencies, tags, words_only, textrank };
        Ok(Self(self.0.with_options(options)?))
    }

    #[pyo3(signature = (engine, text, top, tagged, stop_lists, /))]
    fn extract<'py>(
        &self,
        engine: &Engine,
        text: &Bound<'py, PyString>,
        top: usize,
        tagged: bool,
        stop_lists: Vec<Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyList>> {
        thread_local!(static KEPT: Kept<Extraction> = const { Cell::new(None) });
        let state = engine.state(text.py());
        let lists: Vec<Arc<StopList>> =
            stop_lists.iter().map(StopList::of).collect::<PyResult<_>>()?;
        let stop_lists = &lists.iter().map(|list| &list.compiled).collect::<Vec<_>>();
        let work = |Call { codes, scratch, result }: &mut Call<Extraction>| {
            self.0.extract(
                (&state.segmenter, scratch),
                codes,
                Order { top, tagged, stop_lists },
                result,
            )
        };
        Call::run(&KEPT, text, work, |Call { result, .. }| {
            let tags = tagged.then_some(&state.tag_names[..]);
            keyword_list(text.py(), &result.text, result.found(), tags)
        })
    }

    fn batch<'py>(
        &self,
        engine: &Engine,
        texts: Bound<'py, PyIterator>,
        top: usize,
        stop_words: &Bound<PyAny>,
        threads: Option<i64>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = texts.py();
        let (segmenter, results) = (&engine.state(py).segmenter, PyList::empty(py));
        let stop_list = StopList::of(stop_words)?;
        let order = Order { top, tagged: false, stop_lists: &[&stop_list.compiled] };
        let load = |rows: TextRows| rows.map_texts(clean_keeping_title);
        let finish = |rows: TextRows| {
            let (mut extraction, mut each) = (Extraction::default(), Vec::new());
            for row in 0..rows.len() {
                let tokens = (&rows.tokens, rows.tokens_of(row));
                self.0.extract_from_tokens(
                    segmenter,
                    rows.text(row),
                    tokens,
                    order,
                    &mut extraction,
                )?;
                each.push(extraction.found().to_vec());
            }
            Ok((rows, each))
        };
        let deliver = &mut |(rows, each): (TextRows, Vec<Vec<Found>>)| {
            let _pause = CollectorPause::new(py);
            for (row, found) in each.iter().enumerate() {
                let list = || keyword_list(py, rows.text(row), found, None);
                results.append((!rows.nulls[row]).then(list).transpose()?)?;
            }
            Ok(())
        };
        let task = BatchTask { segmenter, request: self.0.request(false) };
        let next = &mut jobs(texts, 0, usize::MAX);
        segment_column(pipeline(py, threads)?, task, next, &load, &finish, deliver)?;
        Ok(results)
    }

    /// Each candidate phrase of a text with its features, for the recipe that learns the weights.
    fn features(
        &self,
        engine: &Engine,
        text: &Bound<PyString>,
        stop_words: &Bound<PyAny>,
    ) -> PyResult<Vec<keywords::Example>> {
        let (state, codes) = (engine.state(text.py()), strings::code_points(text)?);
        let (segmenter, extraction) = (&state.segmenter, &mut Extraction::default());
        let stop_list = StopList::of(stop_words)?;
        let order = Order { top: 0, tagged: false, stop_lists: &[&stop_list.compiled] };
        Scratch::with(|scratch| self.0.extract((segmenter, scratch), &codes, order, extraction))?;
        Ok(self.0.features(segmenter, extraction)?)
    }
}
