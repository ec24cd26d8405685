//! Tokens as Python lists, which is about a third of the cost of a call.

use std::ops::Range;
use std::sync::Mutex;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::strings::substring;
use super::tuples::Tuples;
use super::words::{Cut, WordCache};
use crate::segment::Spans;

const CACHE_BITS: u32 = 15;
/// So few words are made anew. The cache waits twice for memory, however many words share the wait.
const FEW: usize = 8;
/// Ctrl-C is looked for after this many words.
const STRIDE: usize = 1 << 16;

/// What each item of a list is.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Word,
    /// `(word, tag)`.
    Pair,
    /// A `Token` or, if there are tags, a `TaggedToken`.
    Token {
        tagged: bool,
    },
}

/// How to make lists.
#[derive(Clone, Copy)]
pub struct Lists<'a, 'py> {
    pub item: Item,
    pub tag_names: &'a [Py<PyString>],
    /// A set of words to leave out. It does not apply to pairs.
    pub stop_words: Option<&'a Bound<'py, PyAny>>,
    /// The offsets that `Token`s get, if not those of the cut.
    pub offsets: Option<&'a Spans>,
}

/// What is kept from list to list.
struct Kept {
    words: WordCache,
    tuples: Tuples,
    /// The items of the list that is being made. Python code may run meanwhile, in a signal handler
    /// or the garbage collector, so no list exists until all of them do.
    items: Vec<Py<PyAny>>,
    /// Some words, before they are filtered or made into tokens.
    pending: Vec<Py<PyAny>>,
}

impl Kept {
    #[cold]
    fn new(py: Python, cache_bits: u32) -> Box<Self> {
        let (words, tuples) = (WordCache::new(cache_bits), Tuples::new(py));
        Box::new(Self { words, tuples, items: Vec::new(), pending: Vec::new() })
    }
}

impl<'a, 'py> Lists<'a, 'py> {
    pub fn of(item: Item, tag_names: &'a [Py<PyString>]) -> Self {
        Self { item, tag_names, stop_words: None, offsets: None }
    }

    #[inline]
    pub fn make(&self, cut: &Cut<'_, 'py>) -> PyResult<Bound<'py, PyList>> {
        if self.item == Item::Word && self.stop_words.is_none() && cut.own.len() <= FEW {
            let words = cut.own.clone().map(|index| substring(cut.text, cut.tokens.get(index)));
            return new_list(cut.text.py(), words);
        }
        self.make_with_what_is_kept(cut)
    }

    fn make_with_what_is_kept(&self, cut: &Cut<'_, 'py>) -> PyResult<Bound<'py, PyList>> {
        static SHARED: Mutex<Option<Box<Kept>>> = Mutex::new(None);
        // Never wait: a finaliser or signal handler that runs in here may call us again.
        let (py, mut shared, mut spare) = (cut.text.py(), SHARED.try_lock().ok(), None);
        let kept = match shared.as_deref_mut() {
            Some(shared) => shared.get_or_insert_with(|| Kept::new(py, CACHE_BITS)),
            None => spare.insert(Kept::new(py, 0)),
        };
        kept.items.clear();
        self.fill(cut, kept)?;
        let list = new_list(py, kept.items.drain(..).map(|item| Ok(item.into_bound(py))));
        if cut.codes.len() > STRIDE {
            kept.items = Vec::new();
            kept.words.shrink();
        }
        list
    }

    #[inline]
    fn fill(
        &self,
        whole: &Cut<'_, 'py>,
        Kept { words, tuples, items, pending }: &mut Kept,
    ) -> PyResult<()> {
        let (py, tokens) = (whole.text.py(), whole.tokens);
        let tag = |index: usize| &self.tag_names[usize::from(tokens.tags[index])];
        if let Item::Token { .. } = self.item {
            tuples.import_classes(py)?;
        }
        let offsets = self.offsets.unwrap_or(tokens);
        let mut finish =
            |index: usize, word: Bound<'py, PyAny>, items: &mut Vec<_>| -> PyResult<()> {
                if !self.stop_words.map_or(Ok(false), |set| contains(set, &word))? {
                    let item = match self.item {
                        Item::Word => word,
                        Item::Pair => tuples.pair(word, tokens.ends[index], tag(index))?,
                        Item::Token { tagged } => tuples.token(
                            word,
                            offsets.starts[index]..offsets.ends[index],
                            tagged.then(|| tag(index)),
                        )?,
                    };
                    items.push(item.unbind());
                }
                Ok(())
            };
        let uses_cache = whole.own.len() > FEW;
        if uses_cache {
            items.try_reserve(whole.own.len()).map_err(crate::Error::from)?;
            words.start(whole.codes).map_err(crate::Error::from)?;
        }
        let Range { mut start, end } = whole.own;
        loop {
            let cut = &Cut { own: start..end.min(start + STRIDE), ..*whole };
            match self.item {
                Item::Pair if uses_cache => words.push::<true>(cut, self.tag_names, items)?,
                Item::Word if self.stop_words.is_none() => words.push::<false>(cut, &[], items)?,
                _ => {
                    pending.clear();
                    if uses_cache {
                        words.push::<false>(cut, &[], pending)?;
                    }
                    let mut cached = pending.drain(..).map(|word| Ok(word.into_bound(py)));
                    for index in cut.own.clone() {
                        let word =
                            cached.next().unwrap_or_else(|| substring(cut.text, tokens.get(index)));
                        finish(index, word?, items)?;
                    }
                }
            }
            start = cut.own.end;
            if start == end {
                return Ok(());
            }
            py.check_signals()?;
        }
    }
}

/// As `in`, for a set or a frozen set.
#[inline(always)]
fn contains(set: &Bound<PyAny>, word: &Bound<PyAny>) -> PyResult<bool> {
    // SAFETY: both are live, and the call checks the type of the set.
    match unsafe { ffi::PySet_Contains(set.as_ptr(), word.as_ptr()) } {
        -1 => Err(PyErr::fetch(set.py())),
        found => Ok(found == 1),
    }
}

/// As `PyList::new`, which would panic where memory runs out. Making an item runs no Python code.
#[inline]
fn new_list<'py>(
    py: Python<'py>,
    items: impl ExactSizeIterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<Bound<'py, PyList>> {
    // SAFETY: a new list or null. No Python code runs before each of its slots is filled or it is freed, and the
    // list takes over each reference.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(items.len() as isize))?;
        for (item, index) in items.zip(0..) {
            ffi::PyList_SetItem(list.as_ptr(), index, item?.into_ptr());
        }
        Ok(list.cast_into_unchecked())
    }
}

/// Keeps the cycle collector off while it lives. A batch makes millions of objects that hold no
/// cycle, and the collector would walk them again and again.
pub struct CollectorPause<'py> {
    was_enabled: bool,
    _attached: Python<'py>,
}

impl<'py> CollectorPause<'py> {
    pub fn new(py: Python<'py>) -> Self {
        // SAFETY: this thread is attached to the interpreter.
        Self { was_enabled: unsafe { ffi::PyGC_Disable() } != 0, _attached: py }
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: this thread is attached to the interpreter for `'py`.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}
