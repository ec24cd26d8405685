//! Discovering words, in texts that Python gives a part at a time.

use pyo3::prelude::*;
use pyo3::types::PyIterator;

use super::batch::jobs;
use super::engine::Engine;
use super::host::pipeline;
use crate::batch::Next;
use crate::discovery::{NewWord, Sample, discover};

/// A word, its tag, its count and a context.
type Row = (String, Option<String>, usize, String);

#[pyclass(name = "Sample", module = "cwsrs._core")]
pub struct PySample(Sample);

#[pymethods]
impl PySample {
    #[new]
    fn new() -> Self {
        Self(Sample::default())
    }

    fn add(&mut self, texts: Bound<PyIterator>) -> PyResult<()> {
        let (py, mut next) = (texts.py(), jobs(texts, 0, usize::MAX));
        while let Next::Job(rows, _) = next()? {
            py.check_signals()?;
            (0..rows.len()).for_each(|row| self.0.add(rows.text(row).iter().copied()));
        }
        Ok(())
    }

    /// The new words of what has been added, which is let go. `report` is called with the share of
    /// the work that is done.
    fn discover(
        &mut self,
        engine: &Bound<Engine>,
        threads: Option<i64>,
        report: Option<&Bound<PyAny>>,
    ) -> PyResult<Vec<Row>> {
        let (py, sample) = (engine.py(), std::mem::take(&mut self.0));
        let report = &mut |done| Ok(report.map(|own| own.call1((done,))).transpose().map(drop)?);
        let found =
            discover(pipeline(py, threads)?, &engine.get().state(py).segmenter, sample, report)?;
        let row = |NewWord { word, tag, count, context }| (word, tag, count, context);
        Ok(found.into_iter().map(row).collect())
    }
}
