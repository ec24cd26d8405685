//! What only the jieba layer needs.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};
use pyo3::{ffi, intern};

use super::model::Model;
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

/// Plainly `[cls(word, flags.get(tag, tag)) for word, tag in tagged]`, for a class whose
/// `__init__` only sets `word` and `flag`. Running that in Python would take most of the time.
#[pyfunction]
#[pyo3(signature = (cls, tagged, flags, /))]
pub fn pairs<'py>(
    cls: &Bound<'py, PyType>,
    tagged: &Bound<'py, PyList>,
    flags: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyList>> {
    let (py, no_arguments) = (cls.py(), PyTuple::empty(cls.py()));
    // SAFETY: this slot of a live class is its `__new__`, or null.
    let new: Option<ffi::newfunc> =
        unsafe { std::mem::transmute(ffi::PyType_GetSlot(cls.as_type_ptr(), ffi::Py_tp_new)) };
    let new = new.ok_or_else(|| PyTypeError::new_err("the class is abstract"))?;
    let pairs = PyList::empty(py);
    for item in tagged {
        let (word, tag): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
        // SAFETY: `__new__` takes its class and a tuple, and returns a new reference or null.
        let pair = unsafe {
            let pair = new(cls.as_type_ptr(), no_arguments.as_ptr(), std::ptr::null_mut());
            Bound::from_owned_ptr_or_err(py, pair)?
        };
        pair.setattr(intern!(py, "word"), word)?;
        pair.setattr(intern!(py, "flag"), flags.get_item(&tag)?.unwrap_or(tag))?;
        pairs.append(pair)?;
    }
    Ok(pairs)
}
