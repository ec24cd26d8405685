//! What only the jieba layer needs.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};

use super::model::Model;
use crate::kernel::prefetch;
use crate::text::character;
use crate::text::class::is_han;

/// The words of the model's lexicon. It folds letters and digits into classes, so only Han words can
/// be spelt out.
#[pyfunction]
#[pyo3(signature = (model, /))]
pub fn listed_words(model: &Model) -> Vec<String> {
    let (lexicon, vocabulary) = (&model.0.0.stored.lexicon, &model.0.0.stored.vocabulary);
    let han = |&id: &u16| vocabulary.character(id).filter(|&code| is_han(code)).map(character);
    let words = lexicon.entries().filter(|(_, values)| lexicon.is_word(values));
    words.filter_map(|(ids, _)| ids.iter().map(han).collect()).collect()
}

/// Plainly `[cls(word, flag(word, tag)) for word, tag in tagged]`, for a class whose `__init__` only
/// sets `word` and `flag`. Running that in Python would take most of the time. `flags` has what `flag`
/// gives for each tag that it may change, or `None` where that depends on the word.
#[pyfunction]
#[pyo3(signature = (cls, tagged, flags, flag, /))]
pub fn pairs<'py>(
    cls: &Bound<'py, PyType>,
    tagged: &Bound<'py, PyList>,
    flags: &Bound<'py, PyDict>,
    flag: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyList>> {
    let (py, no_arguments) = (cls.py(), PyTuple::empty(cls.py()));
    // SAFETY: the class is live. This slot is its `__new__`, if it has one.
    let new = unsafe { (*cls.as_type_ptr()).tp_new };
    let new = new.ok_or_else(|| PyTypeError::new_err("the class is abstract"))?;
    let (fields, pairs) = ([intern!(py, "word"), intern!(py, "flag")], PyList::empty(py));
    // The words were made long ago, and their cache misses overlap.
    for item in tagged {
        prefetch(item.cast_exact::<PyTuple>()?.get_borrowed_item(0)?.as_ptr());
    }
    for item in tagged {
        let item = item.cast_exact::<PyTuple>()?;
        let (word, tag) = (item.get_borrowed_item(0)?, item.get_borrowed_item(1)?);
        let own = match flags.get_item(tag)? {
            Some(own) if own.is_none() => flag.call1((word, tag))?,
            own => own.unwrap_or_else(|| tag.to_owned()),
        };
        // SAFETY: `__new__` takes its class and a tuple, and returns a new reference or null.
        let pair = unsafe {
            let pair = new(cls.as_type_ptr(), no_arguments.as_ptr(), std::ptr::null_mut());
            Bound::from_owned_ptr_or_err(py, pair)?
        };
        pair.setattr(fields[0], word)?;
        pair.setattr(fields[1], own)?;
        pairs.append(pair)?;
    }
    Ok(pairs)
}
