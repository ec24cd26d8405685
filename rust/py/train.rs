//! Training, stepped from Python.

use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::errors::{Error, from_json};
use super::host::{TICK, interruptible};
use super::model::Model;
use super::strings;
use crate::train::{self, Data, Embeddings, List, Sentence, Settings};

/// The settings of a preset, in JSON.
#[pyfunction]
pub fn preset(name: &str, task: &str) -> PyResult<String> {
    let task = from_json(&serde_json::Value::from(task).to_string())?;
    let settings = match name {
        "fast" => Settings::fast(task),
        "paper" => Settings::paper(task),
        _ => return Err(Error::new_err(format!("unknown preset '{name}'; choose fast or paper"))),
    };
    Ok(serde_json::to_string(&settings).expect("settings are plain data"))
}

#[pyclass(module = "cwsrs._core")]
pub struct Trainer(train::Trainer);

/// Add `(words, tags)` pairs to `data`.
fn read_sentences(sentences: &Bound<PyAny>, data: &mut Data) -> PyResult<()> {
    for item in sentences.try_iter()? {
        sentences.py().check_signals()?;
        let (words, tags): (Vec<Bound<PyString>>, Option<Vec<Bound<PyString>>>) =
            item?.extract()?;
        let mut sentence = Sentence::default();
        for word in &words {
            let before = sentence.text.len();
            strings::read(word, &mut sentence.text)?;
            if sentence.text.len() == before {
                return Err(Error::new_err("a word of the corpus is empty"));
            }
            sentence.ends.push(sentence.text.len() as u32);
        }
        for tag in tags.iter().flatten() {
            let tag = tag.to_str()?;
            let label =
                data.labels.iter().position(|known| known == tag).unwrap_or(data.labels.len());
            if label == crate::model::MAX_LABELS {
                return Err(Error::new_err(format!("more than {label} different tags")));
            } else if label == data.labels.len() {
                data.labels.push(tag.to_owned());
            }
            sentence.labels.push(label as u16);
        }
        data.sentences.push(sentence);
    }
    Ok(())
}

type Entries = Vec<(String, u16)>;

#[pymethods]
impl Trainer {
    #[new]
    fn new(
        settings: &str,
        sentences: &Bound<PyAny>,
        distilled: &Bound<PyAny>,
        lists: Vec<(String, bool, Entries)>,
        folds: Vec<(char, char)>,
        embeddings: Option<(String, Vec<f32>)>,
        initial: Option<&Model>,
    ) -> PyResult<Self> {
        let (py, settings) = (sentences.py(), from_json(settings)?);
        let mut data = Data {
            lists: lists
                .into_iter()
                .map(|(name, words, entries)| List { name, words, entries })
                .collect(),
            folds: folds.into_iter().map(|(from, to)| [from.into(), to.into()]).collect(),
            embeddings: embeddings.map(|(text, vectors)| Embeddings {
                characters: crate::text::code_points(&text),
                vectors,
            }),
            initial: initial.map(|model| model.0.0.stored.clone()),
            ..Data::default()
        };
        read_sentences(sentences, &mut data)?;
        for item in distilled.try_iter()? {
            py.check_signals()?;
            let (text, probabilities): (Bound<PyString>, Vec<u8>) = item?.extract()?;
            data.distilled.push(Sentence::distilled(strings::code_points(&text)?, probabilities));
        }
        interruptible(py, move || train::Trainer::new(data, settings)).map(Self)
    }

    /// Train for a moment, never past an epoch's end. Returns the positions done in the epoch,
    /// its total, and how many of them were tagged right.
    fn advance(&mut self, py: Python) -> PyResult<(usize, usize, usize)> {
        let began = Instant::now();
        py.detach(|| {
            loop {
                let progress = self.0.step()?;
                if progress.positions == progress.total || began.elapsed() > TICK {
                    return Ok((progress.positions, progress.total, progress.correct));
                }
            }
        })
    }

    /// The model file as it would be now.
    fn save(&self, py: Python) -> PyResult<Vec<u8>> {
        Ok(py.detach(|| self.0.save())?)
    }

    fn keep(&mut self) {
        self.0.keep();
    }

    fn start_tagger(&mut self, py: Python) -> PyResult<bool> {
        Ok(py.detach(|| self.0.start_tagger())?)
    }
}
