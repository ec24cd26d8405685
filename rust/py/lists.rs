//! Tokens as Python lists, which is about a third of the cost of a call.

use std::ops::Range;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::tuples::{number, token, tuple};
use super::words::{Cut, WordMaker};
use crate::batch::columns::TextRows;
use crate::segment::Spans;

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

impl<'a> Lists<'a> {
    pub fn of(item: Item, tag_names: &'a [Py<PyString>]) -> Self {
        Self { item, tag_names, offsets: None }
    }

    #[inline]
    pub fn make<'py>(&self, cut: &Cut<'_, 'py>) -> PyResult<Bound<'py, PyList>> {
        let (all, names) = (0..cut.tokens.len(), self.tag_names);
        match self.item {
            Item::Pair => self.list::<true>(cut, all, &mut WordMaker::new(*cut, names)),
            _ => self.list::<false>(cut, all, &mut WordMaker::new(*cut, names)),
        }
    }

    /// Append a list for each row, or `None`. The words of all rows are looked up together.
    pub fn append_rows(&self, rows: TextRows, results: &Bound<PyList>) -> PyResult<()> {
        match self.item {
            Item::Pair => self.append::<true>(rows, results),
            _ => self.append::<false>(rows, results),
        }
    }

    fn append<const PAIRS: bool>(
        &self,
        mut rows: TextRows,
        results: &Bound<PyList>,
    ) -> PyResult<()> {
        let offsets = matches!(self.item, Item::Token { .. }).then(|| rows.tokens.clone());
        rows.count_from_the_first_row();
        let cut = &Cut { py: results.py(), codes: &rows.codes, tokens: &rows.tokens };
        let lists = Lists { offsets: offsets.as_ref(), ..*self };
        let (words, _pause) =
            (&mut WordMaker::new(*cut, self.tag_names), CollectorPause::new(cut.py));
        for (row, &null) in rows.nulls.iter().enumerate() {
            let list = (!null).then(|| lists.list::<PAIRS>(cut, rows.tokens_of(row), words));
            results.append(list.transpose()?)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn list<'py, const PAIRS: bool>(
        &self,
        &Cut { py, tokens, .. }: &Cut<'_, 'py>,
        indices: Range<usize>,
        words: &mut WordMaker<'_, 'py, PAIRS>,
    ) -> PyResult<Bound<'py, PyList>> {
        if PAIRS || self.item == Item::Word {
            return new_list(
                py,
                indices,
                #[inline(always)]
                |index| words.get(index),
            );
        }
        let Spans { starts, ends, .. } = self.offsets.unwrap_or(tokens);
        new_list(py, indices, |index| {
            let word = words.get(index)?;
            let [start, end] = [number(py, starts[index])?, number(py, ends[index])?];
            let tag = || self.tag_names[usize::from(tokens.tags[index])].bind(py).clone();
            match self.item {
                Item::Token { tagged: true } => token([word, start, end, tag().into_any()]),
                Item::Token { tagged: false } => token([word, start, end]),
                _ => tuple([word, start, end]),
            }
        })
    }
}

/// The item of each index. `PyList::new` would panic where memory runs out, and with `append`, `cut`
/// takes up to 10% longer.
#[inline(always)]
fn new_list<'py>(
    py: Python<'py>,
    indices: Range<usize>,
    mut item: impl FnMut(usize) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    // SAFETY: a new list or null, which takes over each item. Python code may run meanwhile, but
    // cannot find its empty slots, since the collector does not know of it until they are filled.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(indices.len() as isize))?;
        ffi::PyObject_GC_UnTrack(list.as_ptr().cast());
        for (slot, index) in indices.enumerate() {
            ffi::PyList_SET_ITEM(list.as_ptr(), slot as isize, item(index)?.into_ptr());
            if (slot + 1) % STRIDE == 0 {
                py.check_signals()?;
            }
        }
        ffi::PyObject_GC_Track(list.as_ptr().cast());
        Ok(list.cast_into_unchecked())
    }
}

/// Keeps the cycle collector off while a job's lists are made, which saves `tag_batch` 15%.
pub struct CollectorPause<'py> {
    resumes: bool,
    _attached: Python<'py>,
}

impl<'py> CollectorPause<'py> {
    pub fn new(py: Python<'py>) -> Self {
        // From 3.12 no allocation runs the collector. So the switch, which all threads share, is
        // left alone wherever they may run without the GIL.
        // SAFETY: this thread is attached to the interpreter.
        let resumes = py.version_info() < (3, 12) && unsafe { ffi::PyGC_Disable() } != 0;
        Self { resumes, _attached: py }
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        if self.resumes {
            // SAFETY: this thread is attached to the interpreter for `'py`.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}
