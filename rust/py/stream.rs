//! Text files: decoding them, and the pipeline behind `cwsrs segment`.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyIterator};

use super::{Error, batch};
use crate::infer::batch::{Context, Next};
use crate::infer::render::Renderer;
use crate::text;

#[pyclass(module = "cwsrs._core")]
pub struct Decoder(text::Decoder);

#[pymethods]
impl Decoder {
    #[new]
    fn new(label: &str) -> PyResult<Self> {
        Ok(Self(text::Decoder::new(label)?))
    }

    #[getter]
    fn lines(&self) -> u64 {
        self.0.lines
    }

    fn decode<'py>(&mut self, py: Python<'py>, data: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.decode(data)?))
    }
}

pub fn run(
    renderer: &Renderer,
    mut blocks: Bound<PyIterator>,
    write: &Bound<PyAny>,
    threads: usize,
) -> PyResult<()> {
    let (py, mut line) = (write.py(), 1);
    let next = || {
        let Some(block) = blocks.next() else { return Ok(Next::End) };
        let Some(block) = block?.extract::<Option<PyBackedBytes>>()? else {
            return Ok(Next::Pause);
        };
        super::strings::check_length(block.len())?;
        let first = line;
        line += memchr::memchr_iter(b'\n', &block).count() as u64;
        // A copy, because a worker could not free a Python object.
        Ok(Next::Job((block.to_vec(), first), block.len() / 3))
    };
    let work = |(block, first): (Vec<u8>, u64), context: &mut Context| {
        let text =
            encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(&block)?;
        Some(renderer.render(&text, first, context))
    };
    batch::run(py, threads, next, work, |output| {
        let output = output.ok_or_else(|| Error::new_err("a block is not UTF-8"))?;
        write.call1((PyBytes::new(py, &output),)).map(drop)
    })
}
