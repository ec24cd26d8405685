//! The keyword extractor as Python sees it.

use std::cell::Cell;

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString};

use super::analyzer::word_lists;
use super::batch::jobs;
use super::buffers::{Call, Kept};
use super::engine::Engine;
use super::host::pipeline;
use super::lists::CollectorPause;
use super::stop_words::StopList;
use super::strings;
use crate::analysis::keywords::{
    CutText, Extraction, Extractor, Frequencies, Longest, Method, NamedFeatures, Order, Ranked,
};
use crate::batch::columns::TextRows;
use crate::error::Result;
use crate::segment::{Request, Scratch};
use crate::text::fold::for_matching;

/// Each call is given an engine, and uses the words that it has by then.
#[pyclass(frozen, module = "cwsrs._core", name = "Extractor")]
pub struct PyExtractor(pub Extractor);

/// `(keyword, score)` for each, or with `tags` `(keyword, score, tag)`.
fn keyword_list<'py>(
    py: Python<'py>,
    text: &[u32],
    found: &[Ranked],
    tags: Option<&[Py<PyString>]>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for Ranked { span, tag, score } in found {
        let keyword = strings::from_code_points(py, &text[span.clone()])?;
        match tags {
            Some(tags) => list.append((keyword, score, &tags[usize::from(*tag)]))?,
            None => list.append((keyword, score))?,
        }
    }
    Ok(list)
}

#[pymethods]
impl PyExtractor {
    #[new]
    fn new(frequencies: &str, weights: &str) -> PyResult<Self> {
        Ok(Self(Extractor::parse(frequencies, weights)?))
    }

    /// The `frequencies` are counts of so many `documents`, or without those IDF. The `longest`
    /// keyword is a "token", a "word" or a "phrase".
    fn with_options(
        &self,
        frequencies: Option<Vec<(String, f64)>>,
        documents: Option<u64>,
        tags: Vec<String>,
        longest: &str,
        textrank: bool,
    ) -> PyResult<Self> {
        let frequencies = frequencies.map(|values| match documents {
            Some(documents) => Frequencies::Counts(documents, values),
            None => Frequencies::Idf(values),
        });
        let longest = match longest {
            "token" => Longest::Token,
            "word" => Longest::Word,
            _ => Longest::Phrase,
        };
        Ok(Self(self.0.clone().with(Method { tags, longest, textrank }, frequencies)?))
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
        let lists = stop_lists.iter().map(StopList::of).collect::<PyResult<Vec<_>>>()?;
        let stop_lists = &lists.iter().map(|list| &list.compiled).collect::<Vec<_>>();
        let order = Order { top, tagged, stop_lists };
        let work = |Call { codes, scratch, result }: &mut Call<Extraction>| {
            self.0.extract(&state.segmenter, scratch, codes, order, result)
        };
        Call::run(&KEPT, text, work, |Call { result, .. }| {
            let tags = tagged.then_some(&state.tag_names[..]);
            keyword_list(text.py(), &result.text.codes, &result.found, tags)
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
        let (py, stop_list) = (texts.py(), StopList::of(stop_words)?);
        let (segmenter, results) = (&engine.state(py).segmenter, PyList::empty(py));
        let order = Order { top, tagged: false, stop_lists: &[&stop_list.compiled] };
        let work = |texts: TextRows| -> Result<_> {
            let (mut cleaned, mut each, mut own) =
                (TextRows::default(), Vec::new(), Extraction::default());
            for (row, &null) in texts.nulls.iter().enumerate() {
                Scratch::with(|scratch| {
                    self.0.extract(segmenter, scratch, texts.text(row), order, &mut own)
                })?;
                cleaned.push(&own.text.codes, null)?;
                each.push(own.found.clone());
            }
            Ok((cleaned, each))
        };
        let deliver = |done: Result<(TextRows, Vec<Vec<Ranked>>)>| {
            let ((cleaned, each), _pause) = (done?, CollectorPause::new(py));
            for (row, found) in each.iter().enumerate() {
                let list = || keyword_list(py, cleaned.text(row), found, None);
                results.append((!cleaned.nulls[row]).then(list).transpose()?)?;
            }
            Ok(())
        };
        pipeline(py, threads)?.run(jobs(texts, 0, usize::MAX), work, deliver)?;
        Ok(results)
    }

    /// Each candidate of a text with its features, for the recipe that learns the weights.
    fn features(
        &self,
        engine: &Engine,
        text: &Bound<PyString>,
        stop_words: &Bound<PyAny>,
    ) -> PyResult<Vec<(String, NamedFeatures)>> {
        let (segmenter, stop_list) =
            (&engine.state(text.py()).segmenter, StopList::of(stop_words)?);
        let order = Order { top: 0, tagged: false, stop_lists: &[&stop_list.compiled] };
        let (codes, mut extraction) = (strings::code_points(text)?, Extraction::default());
        Scratch::with(|scratch| {
            self.0.extract(segmenter, scratch, &codes, order, &mut extraction)
        })?;
        Ok(extraction.features()?)
    }
}

/// The tokens that keywords are made of, folded, for counting their frequencies.
#[pyfunction]
pub fn counted_words<'py>(
    engine: &Engine,
    texts: Bound<'py, PyIterator>,
    threads: Option<i64>,
) -> PyResult<Bound<'py, PyList>> {
    let segmenter = &engine.state(texts.py()).segmenter;
    word_lists(texts, threads, |text, own: &mut CutText, scratch| {
        own.read(text, Longest::Word)?;
        own.cut(segmenter, Request::terms(false), scratch)?;
        own.codes.iter_mut().for_each(|code| *code = for_matching(*code));
        Ok((&own.codes, &own.tokens))
    })
}
