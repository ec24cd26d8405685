//! Python strings as code points, lone surrogates included.

use std::mem::MaybeUninit;
use std::slice::from_raw_parts_mut;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::types::string::PyStringData;

use crate::error::Result;
use crate::kernel::prefetch;
use crate::text::check_length;

/// Append the code points of `text`.
#[inline]
pub fn read(text: &Bound<PyString>, codes: &mut Vec<u32>) -> Result<()> {
    // The characters usually follow the header. Loading both at once saves `cut` 5% on a headline.
    (1..4).for_each(|line| prefetch(text.as_ptr().wrapping_byte_add(64 * line)));
    // SAFETY: a str never changes, and its layout is CPython's own on every platform that we build for.
    match unsafe { text.data() }? {
        PyStringData::Ucs1(units) => widen(units, codes),
        PyStringData::Ucs2(units) => widen(units, codes),
        PyStringData::Ucs4(units) => widen(units, codes),
    }
}

#[inline]
fn widen(units: &[impl Copy + Into<u32>], codes: &mut Vec<u32>) -> Result<()> {
    check_length(units.len())?;
    codes.try_reserve(units.len())?;
    codes.extend(units.iter().map(|&unit| unit.into()));
    Ok(())
}

pub fn code_points(text: &Bound<PyString>) -> Result<Vec<u32>> {
    let mut codes = Vec::new();
    read(text, &mut codes).map(|()| codes)
}

/// Call `visit` with each index below `len`, which is not 0, and with some of them again.
#[inline(always)]
fn each_index(len: usize, mut visit: impl FnMut(usize)) {
    // Word lengths cannot be predicted, so it takes four steps at a time, or eight for a long word: 8%
    // of `cut` on a headline.
    if len <= 4 {
        (0..4).for_each(|index| visit(index.min(len - 1)));
    } else {
        for first in (0..len).step_by(8) {
            for start in [first, first + 4].map(|start| start.min(len - 4)) {
                (start..start + 4).for_each(&mut visit);
            }
        }
    }
}

/// # Safety
/// `text` is a new str of as many characters as `codes`, each a `T`.
#[inline(always)]
unsafe fn write<T>(text: *mut ffi::PyObject, codes: &[u32], narrow: impl Fn(u32) -> T) {
    // SAFETY: the caller's promise.
    let units = unsafe {
        from_raw_parts_mut(ffi::PyUnicode_DATA(text).cast::<MaybeUninit<T>>(), codes.len())
    };
    each_index(codes.len(), |index| _ = units[index].write(narrow(codes[index])));
}

/// A string holds each character in one, two or four bytes: the fewest that fit them all (PEP 393).
/// With `PyUnicode_FromKindAndData`, `cut` would take 10% longer on a headline.
#[inline(always)]
pub fn from_code_points<'py>(py: Python<'py>, codes: &[u32]) -> PyResult<Bound<'py, PyAny>> {
    if codes.is_empty() {
        return Ok(PyString::new(py, "").into_any());
    }
    // The bits of all the characters need as many bytes as the largest does.
    let mut bits = 0;
    each_index(codes.len(), |index| bits |= codes[index]);
    // SAFETY: either call returns a new reference or null. The second makes a string that no one
    // else has seen, with characters of the size that `bits` needs.
    unsafe {
        // One character below 256, which Python keeps. The length alone could not be predicted.
        if codes.len() + (bits >> 8) as usize == 1 {
            return Bound::from_owned_ptr_or_err(py, ffi::PyUnicode_FromOrdinal(bits as i32));
        }
        let text = ffi::PyUnicode_New(codes.len() as isize, bits.min(char::MAX.into()));
        let text = Bound::from_owned_ptr_or_err(py, text)?;
        match bits {
            ..0x100 => write(text.as_ptr(), codes, |code| code as u8),
            0x100..0x1_0000 => write(text.as_ptr(), codes, |code| code as u16),
            _ => write(text.as_ptr(), codes, |code| code),
        }
        Ok(text)
    }
}
