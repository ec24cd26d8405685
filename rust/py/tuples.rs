//! Tokens as Python tuples. PyO3's own tuples and numbers would panic where memory runs out.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};

#[inline]
pub fn number(py: Python, value: u32) -> PyResult<Bound<PyAny>> {
    // SAFETY: the call returns a new reference or null.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyLong_FromUnsignedLong(value.into())) }
}

#[inline]
pub fn tuple<'py, const N: usize>(fields: [Bound<'py, PyAny>; N]) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: a new tuple or null. It takes over a reference for each of its `N` slots.
    unsafe {
        let tuple = Bound::from_owned_ptr_or_err(fields[0].py(), ffi::PyTuple_New(N as isize))?;
        for (field, index) in fields.into_iter().zip(0..) {
            ffi::PyTuple_SET_ITEM(tuple.as_ptr(), index, field.into_ptr());
        }
        Ok(tuple)
    }
}

/// A `Token` of a word and its offsets, or a `TaggedToken` of those and a tag.
#[inline]
pub fn token<'py, const N: usize>(fields: [Bound<'py, PyAny>; N]) -> PyResult<Bound<'py, PyAny>> {
    static CLASSES: [PyOnceLock<Py<PyType>>; 2] = [const { PyOnceLock::new() }; _];
    static NEW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = fields[0].py();
    let class = CLASSES[N - 3].import(py, "cwsrs.tokens", ["Token", "TaggedToken"][N - 3])?;
    // This is what a named tuple's `_make` calls.
    let new = || py.get_type::<PyTuple>().getattr("__new__").map(Bound::unbind);
    let token = NEW.get_or_try_init(py, new)?.bind(py).call1((class, tuple(fields)?))?;
    // The collector stops tracking a plain tuple of strings and numbers, but never a named one.
    // Walking them makes `tokenize` 25% to 75% slower where its results are kept.
    // SAFETY: it is live and of a type with the collector's header, and can be in no cycle.
    unsafe { ffi::PyObject_GC_UnTrack(token.as_ptr().cast()) };
    Ok(token)
}
