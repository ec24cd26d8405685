//! Text files: decoding them, and the pipeline behind the commands.

use std::num::NonZero;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict, PyIterator};

use super::keywords::PyExtractor;
use crate::analysis::keywords::Order;
use crate::batch::keywords::KeywordTask;
use crate::batch::render::{Conllu, Delimited, JsonLines};
use crate::batch::stream::{Block, Format, segment_blocks};
use crate::batch::tables::{DelimitedTable, Dialect, JsonTable, RowSplitter};
use crate::batch::{BatchTask, Next, Pipeline};
use crate::error::{Error, Result};
use crate::segment::Inner;
use crate::text;

#[pyclass(module = "cwsrs._core")]
pub struct Decoder(text::TextDecoder);

#[pymethods]
impl Decoder {
    #[new]
    fn new(label: &str) -> PyResult<Self> {
        Ok(Self(text::TextDecoder::new(label)?))
    }

    #[getter]
    fn lines(&self) -> u64 {
        self.0.lines
    }

    fn decode<'py>(&mut self, py: Python<'py>, data: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.decode(data)?))
    }
}

/// How to write the output: the dictionary that `cwsrs.cli.segmenting` makes.
pub struct Layout<'py>(pub Bound<'py, PyDict>);

impl<'py> Layout<'py> {
    fn get<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<T> {
        self.0.as_any().get_item(key)?.extract().map_err(Into::into)
    }

    pub fn name(&self) -> PyResult<String> {
        self.get("name")
    }

    fn dialect(&self) -> PyResult<Dialect> {
        Ok(Dialect {
            separator: self.get::<char>("separator")? as u8,
            quoting: self.get("quoting")?,
        })
    }

    /// Call `run` with the format that this describes, and with a table's dialect if it has one.
    fn with_format(
        &self,
        tags: &[String],
        run: impl FnOnce(&dyn Format, Option<Dialect>) -> Result<()>,
    ) -> Result<()> {
        let text = |key: &str| self.get::<String>(key);
        let only_values = self.0.contains("only_values")?;
        match &self.name()?[..] {
            "text" => run(&Delimited { delimiter: &text("delimiter")?, tags }, None),
            "jsonl" => run(&JsonLines { tags }, None),
            "conllu" => {
                let universal = self.get::<Bound<PyAny>>("universal")?;
                let each = tags.iter().map(|tag| universal.call1((tag,))?.extract());
                run(&Conllu { tags, universal: &each.collect::<PyResult<Vec<_>>>()? }, None)
            }
            "json table" => run(
                &JsonTable {
                    column: &text("column")?,
                    new_column: &text("new_column")?,
                    tags,
                    only_values,
                },
                None,
            ),
            "delimited table" => {
                let (dialect, advice) = (self.dialect()?, self.get::<Option<String>>("advice")?);
                let table = DelimitedTable {
                    dialect,
                    columns: self.get::<NonZero<usize>>("columns")?.get(),
                    column: self.get("column")?,
                    ending: &text("ending")?,
                    words: Delimited { delimiter: &text("delimiter")?, tags },
                    advice: advice.as_deref(),
                    only_values,
                };
                run(&table, Some(dialect))
            }
            name => Err(Error::Input(format!("unknown layout '{name}'"))),
        }
    }
}

/// A file's name for messages; its blocks, each whole lines of UTF-8 or `None` for a pause; and the
/// number of their first line.
#[derive(FromPyObject)]
pub struct Source<'py>(String, Bound<'py, PyIterator>, u64);

pub fn segment(
    pipeline: Pipeline<Python>,
    task: BatchTask,
    Source(name, mut blocks, first_line): Source,
    layout: &Layout,
    write: &Bound<PyAny>,
) -> Result<()> {
    let write =
        &mut |bytes: &[u8]| Ok(write.call1((PyBytes::new(write.py(), bytes),)).map(drop)?);
    let chosen: Option<(Py<PyExtractor>, usize)> = layout.get("keywords")?;
    let stop_lists = task.request.stop_words.as_slice();
    let keywords = chosen.as_ref().map(|(extractor, top)| KeywordTask {
        extractor: &extractor.get().0,
        order: Order { top: *top, tagged: false, stop_lists },
    });
    let mut task = task;
    if layout.get("search")? {
        task.request.inner = Inner::InTokens;
    }
    let outcome = layout.with_format(task.segmenter.tags(), |format, dialect| {
        let mut rows = RowSplitter::new(dialect, first_line);
        let next = &mut || {
            for block in blocks.by_ref() {
                let lines: Option<PyBackedBytes> = block?.extract().map_err(PyErr::from)?;
                let Some(lines) = lines else { return Ok(Next::Pause) };
                if let Some(block) = rows.push(lines)? {
                    return Ok(block.into_job());
                }
            }
            Ok(rows.finish().map_or(Next::End, Block::into_job))
        };
        segment_blocks(pipeline, task, keywords, format, next, write)
    });
    outcome.map_err(|error| match error {
        Error::Line { .. } => Error::Input(format!("{name}, {error}")),
        other => other,
    })
}
