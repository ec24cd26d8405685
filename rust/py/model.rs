//! A loaded and compiled model.

use std::path::PathBuf;

use memmap2::MmapOptions;
use pyo3::prelude::*;
use serde_json::json;

use super::errors::Error;
use crate::model::gate::gate_rows;
use crate::model::{Network, StoredModel};

#[pyclass(frozen, module = "cwsrs._core", name = "Model")]
pub struct PyModel(pub crate::Model);

impl PyModel {
    fn compile(stored: StoredModel, exact: bool) -> PyResult<Self> {
        Ok(Self(crate::Model::compile(stored, exact)?))
    }
}

#[pymethods]
impl PyModel {
    #[new]
    #[pyo3(signature = (data, exact = false))]
    fn new(py: Python, data: &[u8], exact: bool) -> PyResult<Self> {
        py.detach(|| Self::compile(StoredModel::from_bytes(data)?, exact))
    }

    /// As from the file's bytes. Mapping them takes 5 to 10% off the import and first `cut`.
    #[staticmethod]
    fn read(py: Python, path: PathBuf, exact: bool) -> PyResult<Self> {
        py.detach(|| {
            // SAFETY: the map lasts only while its tensors are copied, and models are replaced, not
            // rewritten.
            let bytes =
                unsafe { MmapOptions::new().map_copy_read_only(&StoredModel::open(&path)?)? };
            let stored = StoredModel::from_bytes(&bytes)?;
            drop(bytes);
            Self::compile(stored, exact)
        })
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>, bool)> {
        Ok((self.0.0.stored.to_bytes()?, self.0.0.exact))
    }

    /// For learning the gate: the rows that it reads for a word.
    fn gate_rows(&self, word: &str) -> PyResult<[usize; 4]> {
        let ids = self.0.0.stored.vocabulary.encode(word);
        match ids.len() {
            0 => Err(Error::new_err("a word is empty")),
            len => Ok(gate_rows(&ids[..].into(), 0..len)),
        }
    }

    /// A description in JSON.
    fn info(&self) -> String {
        let model = &self.0.0.stored;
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
            "format_version": model.format_version,
            "task": model.task(),
            "window": shape.tables[0].window,
            "dimension": shape.tables[0].dimension,
            "hidden": shape.hidden,
            "activation": shape.activation,
            "characters": shape.tables[0].rows - crate::text::vocabulary::RESERVED,
            "folded_characters": model.vocabulary.folds().len(),
            "parameters": model.network.parameters(),
            "tagger_parameters": model.tagger.as_ref().map(|tagger| &tagger.network).map(Network::parameters),
            "name_finder_parameters": model.names.as_ref().map(|names| names.network.parameters()),
            "listed_phrases": model.names.as_ref().map(|names| names.phrases.0.len()),
            "tables": tables.collect::<Vec<_>>(),
            "tags": model.labels,
            "settings": model.settings,
            "kernel": self.0.0.kernel().name(),
        })
        .to_string()
    }
}
