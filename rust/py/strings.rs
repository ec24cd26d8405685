//! Python strings in and out, which is about half the cost of a call.

use std::sync::Mutex;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::error::ensure;
use crate::infer::{MAX_TEXT, spans};

/// Append the code points of `text`, lone surrogates included.
pub fn read(text: &Bound<PyString>, codes: &mut Vec<u32>) -> PyResult<()> {
    // SAFETY: `text` is a live str. Unlike `len()`, this cannot be overridden by a subclass.
    let len = unsafe { ffi::PyUnicode_GetLength(text.as_ptr()) }.max(0) as usize;
    check_length(len)?;
    codes.reserve(len + 1);
    // SAFETY: there is room for `len` more values, and on success all of them are written.
    unsafe {
        let end = codes.as_mut_ptr().add(codes.len());
        if ffi::PyUnicode_AsUCS4(text.as_ptr(), end, len as isize, 0).is_null() {
            return Err(PyErr::fetch(text.py()));
        }
        codes.set_len(codes.len() + len);
    }
    Ok(())
}

pub fn check_length(len: usize) -> crate::Result<()> {
    ensure!(len <= MAX_TEXT, Input, "a text is over the limit of {MAX_TEXT} characters; split it");
    Ok(())
}

pub fn code_points(text: &Bound<PyString>) -> PyResult<Vec<u32>> {
    let mut codes = Vec::new();
    read(text, &mut codes)?;
    Ok(codes)
}

fn substring<'py>(
    text: &Bound<'py, PyString>,
    span: std::ops::Range<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: `text` is a live str; the call checks the bounds and returns a new reference or null.
    unsafe {
        let word = ffi::PyUnicode_Substring(text.as_ptr(), span.start as isize, span.end as isize);
        Bound::from_owned_ptr_or_err(text.py(), word)
    }
}

const SLOT_BITS: u32 = 16;
/// Ctrl-C is looked for after this many words.
const STRIDE: usize = 1 << 18;

/// Recent words of up to three characters, or their `(word, tag)` pairs. Both are immutable, so
/// sharing them shows only in speed.
struct Cache<const TAGGED: bool> {
    slots: Vec<(u64, Option<Py<PyAny>>)>,
    /// For pairs, the address of each one's tag, which the pair keeps alive.
    tags: Vec<usize>,
}

static WORDS: Mutex<Cache<false>> = Mutex::new(Cache { slots: Vec::new(), tags: Vec::new() });
static PAIRS: Mutex<Cache<true>> = Mutex::new(Cache { slots: Vec::new(), tags: Vec::new() });

/// The word packed into 63 bits, or 0 if it is too long.
#[inline(always)]
fn key(codes: &[u32], span: &std::ops::Range<usize>) -> u64 {
    const MASKS: [u64; 5] = [0, (1 << 21) - 1, (1 << 42) - 1, (1 << 63) - 1, 0];
    let code = |index: usize| u64::from(codes[(span.start + index).min(codes.len() - 1)]) + 1;
    (code(0) | code(1) << 21 | code(2) << 42) & MASKS[span.len().min(4)]
}

/// A text and its tokens.
#[derive(Clone, Copy)]
pub struct Cut<'a, 'py> {
    pub text: &'a Bound<'py, PyString>,
    pub codes: &'a [u32],
    pub ends: &'a [u32],
}

impl<const TAGGED: bool> Cache<TAGGED> {
    /// The tokens as a list. `tag` gives the tag of each, by its index.
    fn list<'py>(
        cache: &Mutex<Self>,
        cut: Cut<'_, 'py>,
        tag: impl Fn(usize) -> Option<&'py Py<PyString>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = cut.text.py();
        // Never wait: a finaliser or signal handler that runs in here may call us again.
        let mut cache = cache.try_lock().ok();
        if let Some(cache) = cache.as_mut().filter(|cache| cache.slots.is_empty()) {
            cache.slots.resize_with(1 << SLOT_BITS, || (0, None));
            cache.tags.resize(usize::from(TAGGED) << SLOT_BITS, 0);
        }
        // SAFETY: a new list or null. Its empty slots are filled below; dropping it early is safe.
        let list =
            unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyList_New(cut.ends.len() as isize))? };
        for (index, span) in spans(cut.ends).enumerate() {
            let (key, tag) = (key(cut.codes, &span), tag(index));
            let address = tag.map_or(0, |tag| tag.as_ptr() as usize);
            let make = || {
                let word = substring(cut.text, span)?;
                match tag {
                    Some(tag) => PyTuple::new(py, [word, tag.bind(py).clone().into_any()])
                        .map(Bound::into_any),
                    None => Ok(word),
                }
            };
            let item = match cache.as_deref_mut() {
                Some(Self { slots, tags }) if key != 0 => {
                    let slot = ((key ^ address as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                        >> (64 - SLOT_BITS)) as usize;
                    match &mut slots[slot] {
                        (known, Some(item))
                            if *known == key && (!TAGGED || tags[slot] == address) =>
                        {
                            item.bind(py).clone()
                        }
                        (known, held) => {
                            let item = make()?;
                            held.replace(item.clone().unbind())
                                .into_iter()
                                .for_each(|old| old.drop_ref(py));
                            *known = key;
                            if TAGGED {
                                tags[slot] = address;
                            }
                            item
                        }
                    }
                }
                _ => make()?,
            };
            // SAFETY: `index` is within the list, which takes over our reference.
            unsafe { ffi::PyList_SetItem(list.as_ptr(), index as isize, item.into_ptr()) };
            if index % STRIDE == STRIDE - 1 {
                py.check_signals()?;
            }
        }
        // SAFETY: it came from `PyList_New`.
        Ok(unsafe { list.cast_into_unchecked() })
    }
}

impl<'py> Cut<'_, 'py> {
    pub fn words(self) -> PyResult<Bound<'py, PyList>> {
        Cache::list(&WORDS, self, |_| None)
    }

    pub fn pairs(self, tags: &[u16], names: &'py [Py<PyString>]) -> PyResult<Bound<'py, PyList>> {
        Cache::list(&PAIRS, self, |index| Some(&names[usize::from(tags[index])]))
    }
}

/// Keeps the cycle collector off while it lives. A batch makes millions of objects that hold no
/// cycle, and the collector would walk them again and again.
pub struct Uncollected<'py>(bool, #[allow(dead_code)] Python<'py>);

impl<'py> Uncollected<'py> {
    pub fn new(py: Python<'py>) -> Self {
        // SAFETY: the GIL is held.
        Self(unsafe { ffi::PyGC_Disable() } != 0, py)
    }
}

impl Drop for Uncollected<'_> {
    fn drop(&mut self) {
        if self.0 {
            // SAFETY: the GIL is held for `'py`.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}
