//! A loaded and compiled model.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::json;

use crate::infer::Predictor;
use crate::kernel::Kernel;
use crate::model::{self, FORMAT_VERSION, Network};

#[pyclass(frozen, module = "cwsrs._core")]
pub struct Model(pub Arc<Predictor>);

impl Model {
    fn compile(model: model::Model, exact: bool) -> PyResult<Self> {
        let compile = if exact { Predictor::exact } else { Predictor::new };
        Ok(Self(Arc::new(compile(model, Kernel::chosen()?))))
    }
}

#[pymethods]
impl Model {
    #[new]
    #[pyo3(signature = (data, exact = false))]
    fn new(py: Python, data: &[u8], exact: bool) -> PyResult<Self> {
        py.detach(|| Self::compile(model::Model::from_bytes(data)?, exact))
    }

    /// As from the file's bytes, which are freed before the tables are built.
    #[staticmethod]
    fn read(py: Python, path: PathBuf, exact: bool) -> PyResult<Self> {
        py.detach(|| Self::compile(model::Model::read(&path)?, exact))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>, bool)> {
        Ok((self.0.model.to_bytes()?, self.0.is_exact()))
    }

    /// A description in JSON.
    fn info(&self) -> String {
        let model = &self.0.model;
        let (shape, lexicon) = (&model.network.shape, &model.lexicon);
        let mut entries = vec![0; lexicon.sources.len()];
        for (_, values) in lexicon.entries() {
            entries
                .iter_mut()
                .zip(values)
                .for_each(|(count, &value)| *count += usize::from(value > 0));
        }
        let tables = lexicon
            .sources
            .iter()
            .zip(entries)
            .map(|(source, n)| json!({"name": source.name, "entries": n}));
        json!({
            "format_version": FORMAT_VERSION,
            "task": model.task(),
            "window": shape.tables[0].window,
            "dimension": shape.tables[0].dimension,
            "hidden": shape.hidden,
            "activation": shape.activation,
            "characters": shape.tables[0].rows - crate::text::vocabulary::RESERVED,
            "folded_characters": model.vocabulary.folds().len(),
            "parameters": model.network.parameters(),
            "tagger_parameters": model.tagger.as_ref().map(|tagger| &tagger.network).map(Network::parameters),
            "tables": tables.collect::<Vec<_>>(),
            "tags": model.labels,
            "settings": model.settings,
            "kernel": self.0.kernel().name(),
        })
        .to_string()
    }
}
