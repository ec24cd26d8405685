//! Tokens as Python tuples.
//!
//! Making and later freeing a `Token` takes longer than finding its word, and most callers drop
//! theirs at once. So, as CPython's `zip` does with its tuples, those that no one else holds any
//! more are filled anew.

use std::ops::Range;

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple, PyType};

/// How many of the latest tuples of each kind are kept, to be used again.
const KEPT: usize = 256;
/// Offsets below this are made once.
const SMALL_OFFSETS: u32 = 4096;

/// Makes tuples of `N` fields.
struct Recycler<const N: usize> {
    /// A named tuple, or nothing for plain ones.
    class: Option<Py<PyType>>,
    /// A ring, with the oldest at `next`.
    kept: [Option<Py<PyAny>>; KEPT],
    next: usize,
}

/// Makes pairs, triples, `Token`s and `TaggedToken`s.
pub struct Tuples {
    pairs: Recycler<2>,
    triples: Recycler<3>,
    tokens: Recycler<3>,
    tagged_tokens: Recycler<4>,
    offsets: Vec<Py<PyAny>>,
    /// The tuple of a word that ends past this is not kept, since the word may be huge.
    last_kept_end: u32,
}

/// A class of `cwsrs.tokens`, checked to have the layout of a plain tuple.
fn token_class(py: Python, name: &str) -> PyResult<Py<PyType>> {
    let class = py.import("cwsrs.tokens")?.getattr(name)?.cast_into::<PyType>()?;
    let tuple = py.get_type::<PyTuple>();
    for size in ["__basicsize__", "__itemsize__", "__dictoffset__", "__weakrefoffset__"] {
        if !class.is_subclass(&tuple)? || class.getattr(size)?.ne(tuple.getattr(size)?)? {
            return Err(PyTypeError::new_err(format!("{name} is not a named tuple")));
        }
    }
    Ok(class.unbind())
}

/// A tuple of strings and numbers. It can be in no cycle, so the collector need not look at it.
#[inline(always)]
pub fn leaf_tuple<'py, const N: usize>(
    py: Python<'py>,
    fields: [Bound<'py, PyAny>; N],
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: a new tuple or null. Tuples may be untracked, and nothing else refers to this one.
    unsafe {
        let tuple = Bound::from_owned_ptr_or_err(py, ffi::PyTuple_New(N as isize))?;
        ffi::PyObject_GC_UnTrack(tuple.as_ptr().cast());
        fill(tuple.as_ptr(), fields);
        Ok(tuple)
    }
}

/// # Safety
/// It is a tuple of `N` items, and the caller has the only reference to it.
#[inline(always)]
unsafe fn fill<const N: usize>(tuple: *mut ffi::PyObject, fields: [Bound<PyAny>; N]) {
    for (field, index) in fields.into_iter().zip(0..) {
        // SAFETY: the caller's promise. The tuple takes over the reference, and gives up that to its
        // old item, if it has one.
        unsafe {
            let old = ffi::PyTuple_GET_ITEM(tuple, index);
            ffi::PyTuple_SET_ITEM(tuple, index, field.into_ptr());
            ffi::Py_XDECREF(old);
        }
    }
}

impl Tuples {
    pub fn new(py: Python) -> Self {
        Self {
            pairs: Recycler::new(),
            triples: Recycler::new(),
            tokens: Recycler::new(),
            tagged_tokens: Recycler::new(),
            offsets: Vec::new(),
            // From Python 3.14 a tuple remembers its hash, and so cannot be filled anew.
            last_kept_end: if py.version_info() < (3, 14) { SMALL_OFFSETS } else { 0 },
        }
    }

    /// Call this before making a token. Those who want no token do not wait for the import.
    #[inline]
    pub fn import_classes(&mut self, py: Python) -> PyResult<()> {
        if self.tagged_tokens.class.is_none() {
            // Threads that find the shared tuples busy make their own for each call.
            static CLASSES: PyOnceLock<[Py<PyType>; 2]> = PyOnceLock::new();
            let import =
                || PyResult::Ok([token_class(py, "Token")?, token_class(py, "TaggedToken")?]);
            let classes = CLASSES.get_or_try_init(py, import)?.each_ref();
            [self.tokens.class, self.tagged_tokens.class] =
                classes.map(|class| Some(class.clone_ref(py)));
        }
        Ok(())
    }

    /// `end` is where the word ends.
    #[inline(always)]
    pub fn pair<'py>(
        &mut self,
        word: Bound<'py, PyAny>,
        end: u32,
        tag: &Py<PyString>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let tag = tag.bind(word.py()).clone().into_any();
        self.pairs.make([word, tag], end <= self.last_kept_end)
    }

    /// `(word, start, end)`, which is a `Token` if it is `named`.
    #[inline(always)]
    pub fn triple<'py>(
        &mut self,
        word: Bound<'py, PyAny>,
        span: Range<u32>,
        named: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let [start, end] = [span.start, span.end].map(|value| self.offset(word.py(), value));
        let recycler = if named { &mut self.tokens } else { &mut self.triples };
        recycler.make([word, start, end], span.end <= self.last_kept_end)
    }

    #[inline(always)]
    pub fn tagged_token<'py>(
        &mut self,
        word: Bound<'py, PyAny>,
        span: Range<u32>,
        tag: &Py<PyString>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let [start, end] = [span.start, span.end].map(|value| self.offset(word.py(), value));
        let tag = tag.bind(word.py()).clone().into_any();
        self.tagged_tokens.make([word, start, end, tag], span.end <= self.last_kept_end)
    }

    #[inline(always)]
    fn offset<'py>(&mut self, py: Python<'py>, value: u32) -> Bound<'py, PyAny> {
        match self.offsets.get(value as usize) {
            Some(number) => number.bind(py).clone(),
            None => self.new_offset(py, value),
        }
    }

    fn new_offset<'py>(&mut self, py: Python<'py>, value: u32) -> Bound<'py, PyAny> {
        let number = |value: u32| {
            let Ok(number) = value.into_pyobject(py);
            number.into_any()
        };
        if value < SMALL_OFFSETS {
            let missing = self.offsets.len() as u32..=value;
            self.offsets.extend(missing.map(|value| number(value).unbind()));
        }
        number(value)
    }
}

impl<const N: usize> Recycler<N> {
    fn new() -> Self {
        Self { class: None, kept: [const { None }; _], next: 0 }
    }

    /// Plainly: `class(*fields)`, which would take ten times as long.
    #[inline(always)]
    fn make<'py>(
        &mut self,
        fields: [Bound<'py, PyAny>; N],
        keep: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = fields[0].py();
        self.next = (self.next + 1) % KEPT;
        let oldest = &mut self.kept[self.next];
        // SAFETY: the tuple is live.
        let is_dropped = |tuple: &&Py<PyAny>| unsafe { ffi::Py_REFCNT(tuple.as_ptr()) } == 1;
        if let Some(tuple) = oldest.as_ref().filter(|tuple| keep && is_dropped(tuple)) {
            // SAFETY: it has `N` fields. Untracked and with no other reference, it changes unseen.
            unsafe { fill(tuple.as_ptr(), fields) };
            return Ok(tuple.bind(py).clone());
        }
        let tuple = leaf_tuple(py, fields)?;
        if let Some(class) = &self.class {
            // SAFETY: nothing else refers to the new tuple, and `token_class` has checked that the class
            // has its layout. An instance owns a reference to a class that was defined in Python.
            unsafe { (*tuple.as_ptr()).ob_type = class.clone_ref(py).into_ptr().cast() };
        }
        if keep {
            oldest.replace(tuple.clone().unbind()).into_iter().for_each(|held| held.drop_ref(py));
        }
        Ok(tuple)
    }
}
