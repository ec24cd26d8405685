//! An explanation as plain tuples, which `cwsrs/explanation.py` gives names.

use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::engine::Engine;
use super::strings;
use crate::segment::{Cause, Decision, LostEntry};

/// The cause's name, and where its word is.
fn name(cause: Cause) -> (&'static str, Range<usize>) {
    match cause {
        Cause::Rule => ("rule", 0..0),
        Cause::Pattern => ("pattern", 0..0),
        Cause::Network => ("network", 0..0),
        Cause::Entry(span) => ("entry", span),
        Cause::Name(span) => ("name", span),
        Cause::Term(span) => ("term", span),
    }
}

/// The gaps and the lost entries.
#[pyfunction]
#[pyo3(signature = (engine, text, /))]
pub fn explain<'py>(
    engine: &Engine,
    text: &Bound<'py, PyString>,
) -> PyResult<(Bound<'py, PyList>, Bound<'py, PyList>)> {
    let (py, mut codes) = (text.py(), Vec::new());
    strings::read(text, &mut codes)?;
    let segmenter = &engine.state(py).segmenter;
    let explanation = py.detach(|| segmenter.explain_code_points(&codes))?;
    let gaps = explanation.gaps.into_iter().map(|Decision { cut, probability, cause }| {
        let (cause, word) = name(cause);
        (cut, probability, cause, word.start, word.end)
    });
    let lost = explanation.lost.into_iter();
    let lost =
        lost.map(|LostEntry { span, reason, remedy }| (span.start, span.end, reason, remedy));
    Ok((PyList::new(py, gaps)?, PyList::new(py, lost)?))
}
