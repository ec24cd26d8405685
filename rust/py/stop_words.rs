//! The `stop_words` argument.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFrozenSet, PySet, PyTuple};

use super::strings::code_points;
use crate::segment::StopWords;

/// The argument of the latest call, its length then, and the set that it stands for.
struct Latest {
    given: Py<PyAny>,
    len: usize,
    set: Py<PyAny>,
}

/// The set that the argument stands for, or nothing if that is empty. A set of clean words stands
/// for itself, so a call sees what the user has done to it since the last.
#[inline]
pub fn as_set<'py>(given: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    static LATEST: Mutex<Option<Latest>> = Mutex::new(None);
    static CONVERT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = given.py();
    let convert = || CONVERT.import(py, "cwsrs.userwords", "to_stop_words")?.call1((given,));
    let mutable = given.is_exact_instance_of::<PySet>();
    if !(given.is_exact_instance_of::<PyTuple>()
        || given.is_exact_instance_of::<PyFrozenSet>()
        || mutable)
    {
        return convert().map(Some);
    }
    let len = given.len()?;
    if len == 0 {
        return Ok(None);
    }
    // Checking each word of the set again would take longer than a sentence does.
    if let Ok(latest) = LATEST.try_lock()
        && let Some(latest) =
            latest.as_ref().filter(|latest| latest.given.is(given) && latest.len == len)
    {
        return Ok(Some(latest.set.bind(py).clone()));
    }
    let set = convert()?;
    if !mutable || set.is(given) {
        let latest = Latest { given: given.clone().unbind(), len, set: set.clone().unbind() };
        // The earlier one is dropped after the lock, since that may run Python code.
        let _earlier = LATEST.try_lock().map(|mut slot| slot.replace(latest)).ok();
    }
    Ok(Some(set))
}

/// The same words as code points.
pub fn each(given: &Bound<PyAny>) -> PyResult<Vec<Vec<u32>>> {
    let Some(set) = as_set(given)? else { return Ok(Vec::new()) };
    set.try_iter()?.map(|word| Ok(code_points(word?.cast()?)?)).collect()
}

/// The same words, for work that makes no Python strings.
pub fn compile(given: &Bound<PyAny>) -> PyResult<Option<StopWords>> {
    let words = each(given)?;
    Ok((!words.is_empty()).then(|| words.into_iter().collect()))
}
