//! Tokens as Python lists, which is about a third of the cost of a call.

use std::sync::Mutex;
use std::vec::Drain;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::buffers::KEEP;
use super::tuples::Tuples;
use super::words::{Cut, WordCache};
use crate::batch::columns::Rows;
use crate::segment::Spans;

const CACHE_BITS: u32 = 15;
/// So few words are made anew. The cache waits twice for memory, however many words share the wait.
const FEW: usize = 20;
/// Ctrl-C is looked for after this many words.
const STRIDE: usize = 1 << 12;

/// What each item of a list is.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Word,
    /// `(word, tag)`.
    Pair,
    /// `(word, start, end)`.
    Triple,
    /// A `Token` or, if there are tags, a `TaggedToken`.
    Token {
        tagged: bool,
    },
}

/// How to make lists.
#[derive(Clone, Copy)]
pub struct Lists<'a> {
    pub item: Item,
    pub tag_names: &'a [Py<PyString>],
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
}

static SHARED: Mutex<Option<Box<Kept>>> = Mutex::new(None);

impl Kept {
    #[cold]
    fn new(py: Python, cache_bits: u32) -> Box<Self> {
        let (words, tuples) = (WordCache::new(py, cache_bits), Tuples::new(py));
        Box::new(Self { words, tuples, items: Vec::new() })
    }
}

impl<'a> Lists<'a> {
    pub fn of(item: Item, tag_names: &'a [Py<PyString>]) -> Self {
        Self { item, tag_names, offsets: None }
    }

    #[inline]
    pub fn make<'py>(&self, cut: &Cut<'_, 'py>) -> PyResult<Bound<'py, PyList>> {
        let count = cut.tokens.len();
        if self.item == Item::Word && count <= FEW {
            return new_list(cut.py, (0..count).map(|index| cut.word(index)));
        }
        self.with_items(cut, |items| {
            new_list(cut.py, items.map(|item| Ok(item.into_bound(cut.py))))
        })
    }

    /// Append a list for each row, or `None`. The words of all rows are looked up together.
    pub fn append_rows(&self, mut rows: Rows, results: &Bound<PyList>) -> PyResult<()> {
        let (py, _pause) = (results.py(), CollectorPause::new(results.py()));
        let offsets = matches!(self.item, Item::Token { .. }).then(|| rows.tokens.clone());
        rows.count_from_the_first_row();
        let cut = &Cut { py, codes: &rows.codes, tokens: &rows.tokens };
        Lists { offsets: offsets.as_ref(), ..*self }.with_items(cut, |mut items| {
            (0..rows.len()).try_for_each(|row| {
                let own = items.by_ref().take(rows.tokens_of(row).len());
                let own = own.map(|item| Ok(item.into_bound(py)));
                results.append((!rows.nulls[row]).then(|| new_list(py, own)).transpose()?)
            })
        })
    }

    /// Hand `take` the cut's items.
    #[inline(always)]
    fn with_items<T>(
        &self,
        cut: &Cut,
        take: impl FnOnce(Drain<Py<PyAny>>) -> PyResult<T>,
    ) -> PyResult<T> {
        // Never wait: a finaliser or signal handler that runs in here may call us again.
        let (mut shared, mut spare) = (SHARED.try_lock().ok(), None);
        let kept = match shared.as_deref_mut() {
            Some(shared) => shared.get_or_insert_with(|| Kept::new(cut.py, CACHE_BITS)),
            None => spare.insert(Kept::new(cut.py, 0)),
        };
        let filled = self.fill(cut, kept);
        let items = kept.items.drain(..);
        let result = filled.and_then(|()| take(items));
        if cut.codes.len() > KEEP {
            kept.items = Vec::new();
            kept.words.shrink();
        }
        result
    }

    fn fill<'py>(
        &self,
        cut: &Cut<'_, 'py>,
        Kept { words, tuples, items }: &mut Kept,
    ) -> PyResult<()> {
        let (py, tokens) = (cut.py, cut.tokens);
        let tag = |index: usize| &self.tag_names[usize::from(tokens.tags[index])];
        if let Item::Token { .. } = self.item {
            tuples.import_classes(py)?;
        }
        items.try_reserve(tokens.len()).map_err(crate::Error::from)?;
        let offsets = self.offsets.unwrap_or(tokens);
        let mut finish = |index: usize,
                          word: Bound<'py, PyAny>,
                          items: &mut Vec<_>|
         -> PyResult<()> {
            let span = || offsets.starts[index]..offsets.ends[index];
            let item = match self.item {
                Item::Word => word,
                Item::Pair => tuples.pair(word, tokens.ends[index], tag(index))?,
                Item::Triple => tuples.triple(word, span(), false)?,
                Item::Token { tagged: false } => tuples.triple(word, span(), true)?,
                Item::Token { tagged: true } => tuples.tagged_token(word, span(), tag(index))?,
            };
            items.push(item.unbind());
            Ok(())
        };
        if tokens.len() <= FEW {
            return (0..tokens.len()).try_for_each(|index| finish(index, cut.word(index)?, items));
        }
        words.start(cut.codes).map_err(crate::Error::from)?;
        let mut some = 0..0;
        loop {
            some = some.end..tokens.len().min(some.end + STRIDE);
            let keep = |_, item: Bound<PyAny>| {
                items.push(item.unbind());
                Ok(())
            };
            match self.item {
                Item::Pair => words.each::<true>(cut, some.clone(), self.tag_names, keep)?,
                Item::Word => words.each::<false>(cut, some.clone(), &[], keep)?,
                _ => words.each::<false>(
                    cut,
                    some.clone(),
                    &[],
                    #[inline(always)]
                    |index, word| finish(index, word, items),
                )?,
            }
            if some.end == tokens.len() {
                return Ok(());
            }
            py.check_signals()?;
        }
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
            ffi::PyList_SET_ITEM(list.as_ptr(), index, item?.into_ptr());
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
