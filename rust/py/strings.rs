//! Python strings as code points, lone surrogates included.

use std::ops::Range;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::Result;
use crate::kernel::prefetch;
use crate::text::check_length;

/// Append the code points of `text`.
#[inline]
pub fn read(text: &Bound<PyString>, codes: &mut Vec<u32>) -> Result<()> {
    // A string's characters usually follow its header, and their cache misses overlap with that one's.
    (1..4).for_each(|line| prefetch(text.as_ptr().wrapping_byte_add(64 * line)));
    // SAFETY: `text` is a live str. Unlike `len()`, this cannot be overridden by a subclass.
    let len = unsafe { ffi::PyUnicode_GetLength(text.as_ptr()) }.max(0) as usize;
    check_length(len)?;
    codes.try_reserve(len + 1)?;
    // SAFETY: there is room for `len` more values, and on success all of them are written.
    unsafe {
        let end = codes.as_mut_ptr().add(codes.len());
        if ffi::PyUnicode_AsUCS4(text.as_ptr(), end, len as isize, 0).is_null() {
            return Err(PyErr::fetch(text.py()).into());
        }
        codes.set_len(codes.len() + len);
    }
    Ok(())
}

pub fn code_points(text: &Bound<PyString>) -> Result<Vec<u32>> {
    let mut codes = Vec::new();
    read(text, &mut codes).map(|()| codes)
}

#[inline]
pub fn substring<'py>(
    text: &Bound<'py, PyString>,
    span: Range<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: `text` is a live str; the call checks the bounds and returns a new reference or null.
    unsafe {
        let word = ffi::PyUnicode_Substring(text.as_ptr(), span.start as isize, span.end as isize);
        Bound::from_owned_ptr_or_err(text.py(), word)
    }
}

#[inline]
pub fn from_code_points<'py>(py: Python<'py>, codes: &[u32]) -> PyResult<Bound<'py, PyString>> {
    // With a byte order given, a leading U+FEFF is a character like any other.
    let mut order = if cfg!(target_endian = "little") { -1 } else { 1 };
    let (bytes, len) = (codes.as_ptr().cast(), size_of_val(codes) as isize);
    // SAFETY: either call reads just the codes, and returns a new reference to a str or null.
    unsafe {
        // The first takes a third of the time, but wide characters have 16 bits on Windows.
        let text = match cfg!(windows) {
            false => ffi::PyUnicode_FromWideChar(codes.as_ptr().cast(), codes.len() as isize),
            true => ffi::PyUnicode_DecodeUTF32(bytes, len, c"surrogatepass".as_ptr(), &mut order),
        };
        Ok(Bound::from_owned_ptr_or_err(py, text)?.cast_into_unchecked())
    }
}
