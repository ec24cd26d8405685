//! Training, stepped from Python.

use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::errors::{Error, from_json};
use super::host::{TICK, interruptible};
use super::model::PyModel;
use super::strings;
use crate::train::{self, Data, Embeddings, List, Listing, Name, NameData, Sentence, Settings};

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

#[pyclass(module = "cwsrs._core", name = "Trainer")]
pub struct PyTrainer(train::Trainer);

/// A sentence's words, their tags if it has any, and each name's first word, end and kind.
#[derive(FromPyObject)]
struct Given<'py>(
    Vec<Bound<'py, PyString>>,
    Option<Vec<Bound<'py, PyString>>>,
    Vec<(usize, usize, usize)>,
);

/// Tags that are not among `labels` are added.
fn read_sentences(given: &Bound<PyAny>, labels: &mut Vec<String>) -> PyResult<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for item in given.try_iter()? {
        given.py().check_signals()?;
        let Given(words, tags, names) = item?.extract()?;
        let names = names.into_iter().map(|(start, end, kind)| Name { words: start..end, kind });
        let mut sentence = Sentence { names: names.collect(), ..Sentence::default() };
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
            let label = labels.iter().position(|known| known == tag).unwrap_or(labels.len());
            if label == crate::model::MAX_LABELS {
                return Err(Error::new_err(format!("more than {label} different tags")));
            } else if label == labels.len() {
                labels.push(tag.to_owned());
            }
            sentence.labels.push(label as u16);
        }
        sentences.push(sentence);
    }
    Ok(sentences)
}

/// The fields of a [`List`].
#[derive(FromPyObject)]
struct GivenList(String, bool, Vec<(String, u16)>, Vec<String>);

#[pymethods]
impl PyTrainer {
    #[new]
    fn new(
        settings: &str,
        sentences: &Bound<PyAny>,
        teacher: (Bound<PyAny>, Bound<PyAny>),
        lists: Vec<GivenList>,
        folds: Vec<(char, char)>,
        embeddings: Option<(String, Vec<f32>)>,
        initial: Option<&PyModel>,
    ) -> PyResult<Self> {
        let (py, settings) = (sentences.py(), from_json(settings)?);
        let (distilled, teacher_tagged) = teacher;
        let mut data = Data {
            lists: lists
                .into_iter()
                .map(|GivenList(name, words, entries, tags)| List { name, words, entries, tags })
                .collect(),
            folds: folds.into_iter().map(|(from, to)| [from.into(), to.into()]).collect(),
            embeddings: embeddings.map(|(text, vectors)| Embeddings {
                characters: crate::text::code_points(&text),
                vectors,
            }),
            initial: initial.map(|model| model.0.0.stored.clone()),
            ..Data::default()
        };
        data.sentences = read_sentences(sentences, &mut data.labels)?;
        data.teacher_tagged = read_sentences(&teacher_tagged, &mut data.labels)?;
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

    /// Each of `phrases` is its text, its class and whether it is a term.
    fn start_names(
        &mut self,
        sentences: &Bound<PyAny>,
        phrases: Vec<(String, u8, bool)>,
    ) -> PyResult<()> {
        let listed = |(text, class, is_term): (String, _, _)| {
            (crate::text::code_points(&text), Listing { class, is_term })
        };
        let data = NameData {
            sentences: read_sentences(sentences, &mut self.0.labels().to_vec())?,
            phrases: phrases.into_iter().map(listed).collect(),
        };
        Ok(sentences.py().detach(|| self.0.start_names(&data))?)
    }

    fn start_tagger(&mut self, py: Python) -> PyResult<bool> {
        Ok(py.detach(|| self.0.start_tagger())?)
    }
}
