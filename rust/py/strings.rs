//! Python strings in and out, which is about half the cost of a call.

use std::sync::Mutex;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::error::ensure;
use crate::infer::MAX_TEXT;
use crate::kernel::prefetch;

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
/// Words are looked up this many at a time, so that their cache misses overlap.
const GROUP: usize = 64;
/// Ctrl-C is looked for after this many words.
const STRIDE: usize = 1 << 18;

/// Recent words of up to three characters, or their `(word, tag)` pairs. Both are immutable, so
/// sharing them shows only in speed. `Tag` is nothing for words; for pairs, it is the address of
/// the tag, which the pair keeps alive.
struct Cache<Tag>(Vec<(u64, Tag, Option<Py<PyAny>>)>);

static WORDS: Mutex<Cache<()>> = Mutex::new(Cache(Vec::new()));
static PAIRS: Mutex<Cache<usize>> = Mutex::new(Cache(Vec::new()));

/// The word packed into 63 bits, or 0 if it is too long.
#[inline(always)]
fn key(codes: &[u32], span: &std::ops::Range<usize>) -> u64 {
    const MASKS: [u64; 5] = [0, (1 << 21) - 1, (1 << 42) - 1, (1 << 63) - 1, 0];
    let three = match codes[span.start..] {
        [a, b, c, ..] => [a, b, c],
        [a, b] => [a, b, 0],
        _ => [codes[span.start], 0, 0],
    };
    let [a, b, c] = three.map(u64::from);
    // Each character counts from 1, so that NUL differs from none.
    ((a | (b << 21) | (c << 42)) + (1 | (1 << 21) | (1 << 42)))
        & MASKS[span.end.wrapping_sub(span.start).min(4)]
}

/// A text and its tokens.
#[derive(Clone, Copy)]
pub struct Cut<'a, 'py> {
    pub text: &'a Bound<'py, PyString>,
    pub codes: &'a [u32],
    pub ends: &'a [u32],
}

impl<Tag: Copy + Default + PartialEq> Cache<Tag> {
    /// The tokens as a list. By a token's index, `tag` gives its tag and a number that spreads
    /// one word's tags over the slots, and `make` turns the word into an item.
    #[inline(always)]
    fn list<'py>(
        cache: &Mutex<Self>,
        cut: Cut<'_, 'py>,
        tag: impl Fn(usize) -> (Tag, u64),
        make: impl Fn(usize, Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = cut.text.py();
        // Never wait: a finaliser or signal handler that runs in here may call us again.
        let (mut guard, mut spare) = (cache.try_lock().ok(), Vec::new());
        let size = if guard.is_some() { 1 << SLOT_BITS } else { 1 };
        let slots = guard.as_mut().map_or(&mut spare, |cache| &mut cache.0);
        slots.resize_with(size, Default::default);
        let span = |index: usize| {
            index.checked_sub(1).map_or(0, |before| cut.ends[before] as usize)
                ..cut.ends[index] as usize
        };

        // SAFETY: a new list or null. Its empty slots are filled below; dropping it early is safe.
        let list =
            unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyList_New(cut.ends.len() as isize))? };
        let mut places = [(0, 0); GROUP];
        for first in (0..cut.ends.len()).step_by(GROUP) {
            let places = &mut places[..GROUP.min(cut.ends.len() - first)];
            let mut start = span(first).start;
            for ((place, &end), index) in places.iter_mut().zip(&cut.ends[first..]).zip(first..) {
                let key =
                    key(cut.codes, &(std::mem::replace(&mut start, end as usize)..end as usize));
                let hash = (key ^ tag(index).1 << 50).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                    >> (64 - SLOT_BITS);
                *place = (key, hash as usize & (size - 1));
                prefetch(&slots[place.1]);
            }
            for &(_, slot) in places.iter() {
                prefetch(
                    slots[slot]
                        .2
                        .as_ref()
                        .map_or(std::ptr::null(), |item| item.as_ptr().cast_const()),
                );
            }
            for (&(key, slot), index) in places.iter().zip(first..) {
                let item = match &mut slots[slot] {
                    (known, its_tag, Some(item)) if *known == key && *its_tag == tag(index).0 => {
                        item.bind(py).clone()
                    }
                    slot => {
                        let item = make(index, substring(cut.text, span(index))?)?;
                        if key != 0
                            && let (_, _, Some(old)) = std::mem::replace(
                                slot,
                                (key, tag(index).0, Some(item.clone().unbind())),
                            )
                        {
                            old.drop_ref(py);
                        }
                        item
                    }
                };
                // SAFETY: `index` is within the list, which takes over our reference.
                unsafe { ffi::PyList_SetItem(list.as_ptr(), index as isize, item.into_ptr()) };
            }
            if (first + GROUP).is_multiple_of(STRIDE) {
                py.check_signals()?;
            }
        }
        // SAFETY: it came from `PyList_New`.
        Ok(unsafe { list.cast_into_unchecked() })
    }
}

impl<'py> Cut<'_, 'py> {
    pub fn words(self) -> PyResult<Bound<'py, PyList>> {
        Cache::list(&WORDS, self, |_| ((), 0), |_, word| Ok(word))
    }

    pub fn pairs(self, tags: &[u16], names: &[Py<PyString>]) -> PyResult<Bound<'py, PyList>> {
        let (py, name) = (self.text.py(), |index: usize| &names[usize::from(tags[index])]);
        let pair = |index, word| {
            PyTuple::new(py, [word, name(index).bind(py).clone().into_any()]).map(Bound::into_any)
        };
        Cache::list(&PAIRS, self, |index| (name(index).as_ptr() as usize, tags[index].into()), pair)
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
