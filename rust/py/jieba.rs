//! What only the jieba layer needs.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};

use super::model::PyModel;
use super::strings::{code_points, from_code_points};
use super::tuples::instance;
use crate::text::character;
use crate::text::class::is_han;
use crate::text::fold::for_matching;

/// The model's characters, and the words of its lexicon. It folds letters and digits into classes, so
/// only the Han ones can be spelt out.
#[pyfunction]
#[pyo3(signature = (model, /))]
pub fn listed_words(model: &PyModel) -> Vec<String> {
    let (lexicon, vocabulary) = (&model.0.0.stored.lexicon, &model.0.0.stored.vocabulary);
    let han = |&id: &u16| vocabulary.character(id).filter(|&code| is_han(code)).map(character);
    let words = lexicon.entries().filter(|(_, values)| lexicon.is_word(values));
    let characters = (0..=u16::MAX).filter_map(|id| han(&id)).map(String::from);
    characters.chain(words.filter_map(|(ids, _)| ids.iter().map(han).collect())).collect()
}

/// `text` as the analyzer compares it: narrow, in lower case and simplified.
#[pyfunction]
#[pyo3(signature = (text, /))]
pub fn folded<'py>(text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyAny>> {
    let codes: Vec<_> = code_points(text)?.into_iter().map(for_matching).collect();
    from_code_points(text.py(), &codes)
}

/// Plainly `[cls(word, flag(word, tag)) for word, tag in tagged]`, which makes `posseg.lcut` 10%
/// slower. The class's `__init__` only sets the two fields. `by_tag` has the tags that `flag` may
/// change, with `None` if only for a Latin word, and `by_word` the words for which it changes any.
#[pyfunction]
#[pyo3(signature = (cls, tagged, by_word, by_tag, flag, /))]
pub fn pairs<'py>(
    cls: &Bound<'py, PyType>,
    tagged: &Bound<'py, PyList>,
    by_word: &Bound<'py, PyDict>,
    by_tag: &Bound<'py, PyDict>,
    flag: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyList>> {
    let py = cls.py();
    let (no_arguments, pairs) = (PyTuple::empty(py), PyList::empty(py));
    for item in tagged {
        let (word, tag): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
        let listed = !by_word.is_empty() && by_word.contains(&word)?;
        let own = match by_tag.get_item(&tag)? {
            _ if listed => flag.call1((&word, tag))?,
            Some(own) if !own.is_none() => own,
            Some(_) if word.call_method0(intern!(py, "isascii"))?.is_truthy()? => {
                flag.call1((&word, tag))?
            }
            _ => tag,
        };
        // SAFETY: any class may be made by its own `__new__`.
        let pair = unsafe { instance(cls.as_type_ptr(), cls, &no_arguments)? };
        pair.setattr(intern!(py, "word"), word)?;
        pair.setattr(intern!(py, "flag"), own)?;
        pairs.append(pair)?;
    }
    Ok(pairs)
}
