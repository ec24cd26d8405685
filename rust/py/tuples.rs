//! Tokens as Python tuples. PyO3's own tuples and numbers would panic where memory runs out.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

#[inline]
pub fn number(py: Python, value: u32) -> PyResult<Bound<PyAny>> {
    // SAFETY: the call returns a new reference or null.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyLong_FromUnsignedLong(value.into())) }
}

/// # Safety
/// `empty` is null, or a new reference to a tuple of `N` empty slots.
#[inline]
unsafe fn filled<'py, const N: usize>(
    empty: *mut ffi::PyObject,
    fields: [Bound<'py, PyAny>; N],
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the caller's promise. Each slot takes over a reference.
    unsafe {
        let tuple = Bound::from_owned_ptr_or_err(fields[0].py(), empty)?;
        for (field, index) in fields.into_iter().zip(0..) {
            ffi::PyTuple_SET_ITEM(tuple.as_ptr(), index, field.into_ptr());
        }
        Ok(tuple)
    }
}

#[inline]
pub fn tuple<'py, const N: usize>(fields: [Bound<'py, PyAny>; N]) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the call returns such a tuple or null.
    unsafe { filled(ffi::PyTuple_New(N as isize), fields) }
}

/// Plainly `base.__new__(class, *arguments)`, which makes `posseg.lcut` 15% slower.
///
/// # Safety
/// `class` is `base`, or a subclass of it that is written in Python, and `arguments` is a tuple.
#[inline]
pub unsafe fn instance<'py>(
    base: *const ffi::PyTypeObject,
    class: &Bound<'py, PyType>,
    arguments: &Bound<PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the caller's promise. The call returns a new reference or null.
    unsafe {
        let new = (*base).tp_new.expect("the class can have instances");
        let made = new(class.as_type_ptr(), arguments.as_ptr(), std::ptr::null_mut());
        Bound::from_owned_ptr_or_err(class.py(), made)
    }
}

/// A `Token` of a word and its offsets, or a `TaggedToken` of those and a tag.
#[inline]
pub fn token<'py, const N: usize>(fields: [Bound<'py, PyAny>; N]) -> PyResult<Bound<'py, PyAny>> {
    static CLASSES: [PyOnceLock<Py<PyType>>; 2] = [const { PyOnceLock::new() }; _];
    static IS_OLD: PyOnceLock<bool> = PyOnceLock::new();
    let py = fields[0].py();
    let class = CLASSES[N - 3].import(py, "cwsrs.tokens", ["Token", "TaggedToken"][N - 3])?;
    let token = if *IS_OLD.get_or_init(py, || py.version_info() < (3, 14)) {
        // Going by way of `__new__` makes `tokenize` 60% slower.
        // SAFETY: the class is a named tuple, so the call returns one with empty slots or null.
        // Before Python 3.14 it has no other field to set.
        unsafe { filled(ffi::PyType_GenericAlloc(class.as_type_ptr(), N as isize), fields)? }
    } else {
        // SAFETY: the class is a named tuple.
        unsafe { instance(&raw const ffi::PyTuple_Type, class, &tuple([tuple(fields)?])?)? }
    };
    // The collector stops tracking a plain tuple of strings and numbers, but never a named one.
    // Walking them makes `tokenize` 25% to 75% slower where its results are kept.
    // SAFETY: it is live and of a type with the collector's header, and can be in no cycle.
    unsafe { ffi::PyObject_GC_UnTrack(token.as_ptr().cast()) };
    Ok(token)
}
