//! Pretraining, stepped from Python.

use std::path::PathBuf;
use std::time::Instant;

use numpy::PyArray1;
use pyo3::prelude::*;

use super::errors::from_json;
use super::host::{self, TICK, interruptible};
use crate::kernel::Kernel;
use crate::pretrain;
use crate::text::character;

#[pyclass(name = "Pretrainer", module = "cwsrs._core")]
pub struct PyPretrainer(pretrain::Pretrainer);

#[pymethods]
impl PyPretrainer {
    #[new]
    fn new(py: Python, text: PathBuf, settings: &str, threads: Option<i64>) -> PyResult<Self> {
        let threads = host::threads(threads)?.count();
        let (settings, kernel) = (from_json(settings)?, Kernel::chosen()?);
        interruptible(py, move || pretrain::Pretrainer::new(&text, settings, threads, kernel))
            .map(Self)
    }

    /// The positions of text done so far, and in all.
    #[getter]
    fn progress(&self) -> (u64, u64) {
        (self.0.steps * self.0.step_windows(), self.0.total_steps() * self.0.step_windows())
    }

    /// The pairs of windows that this process has trained on.
    #[getter]
    fn windows(&self) -> u64 {
        self.0.windows()
    }

    /// Train for a moment.
    fn advance(&mut self, py: Python) -> PyResult<()> {
        let began = Instant::now();
        Ok(py.detach(|| self.0.advance(|| began.elapsed() > TICK))?)
    }

    fn held_out_loss(&mut self, py: Python) -> PyResult<f64> {
        Ok(py.detach(|| self.0.held_out_loss())?)
    }

    fn checkpoint(&self) -> Vec<u8> {
        self.0.checkpoint()
    }

    fn resume(&mut self, checkpoint: &[u8]) -> PyResult<()> {
        Ok(self.0.resume(checkpoint)?)
    }

    fn embeddings<'py>(&self, py: Python<'py>) -> PyResult<(String, Bound<'py, PyArray1<f32>>)> {
        let (characters, vectors) = self.0.embeddings()?;
        Ok((
            characters.iter().map(|&code| character(code)).collect(),
            PyArray1::from_vec(py, vectors),
        ))
    }
}
