//! Tokens as Python lists, which is about half the cost of a call.
//!
//! Making and later freeing a string takes about 50 ns, and most words have been seen before. So
//! short words, and their `(word, tag)` pairs, are kept in a cache. Both are immutable, so sharing
//! them shows only in speed.

use std::collections::TryReserveError;
use std::ops::Range;
use std::sync::Mutex;

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyTuple, PyType};

use super::strings::substring;
use crate::kernel::prefetch;
use crate::segment::Spans;

const SLOT_BITS: u32 = 15;
/// Words are looked up this many at a time, so that their cache misses overlap.
const GROUP: usize = 32;
/// Ctrl-C is looked for after this many words.
const STRIDE: usize = 1 << 18;
/// The longest word that is cached.
const KEY_CHARACTERS: usize = 8;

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
}

/// A text, and which of `tokens` are its own.
#[derive(Clone)]
pub struct Cut<'a, 'py> {
    pub text: &'a Bound<'py, PyString>,
    pub codes: &'a [u32],
    pub tokens: &'a Spans,
    pub own: Range<usize>,
}

/// A word's [`Lanes`], with zeros for the characters that it lacks; all zeros for a word that is not
/// cached. `tag` is the address of a pair's tag, which the pair keeps alive.
#[derive(Clone, Copy, Default)]
struct Key {
    word: [u64; 2],
    tag: usize,
}

/// A text with each character in 16 bits, counted from 1 so that NUL differs from none.
#[derive(Default)]
struct Lanes {
    /// It only grows, and goes on for a whole key past the text.
    bytes: Vec<[u8; 2]>,
    /// Whether some character does not fit.
    has_wide: bool,
}

impl Lanes {
    const WIDE: u32 = 0xFFFF;

    #[inline]
    fn fill(&mut self, codes: &[u32]) -> Result<(), TryReserveError> {
        if self.bytes.len() < codes.len() + KEY_CHARACTERS {
            self.bytes.try_reserve(codes.len() + KEY_CHARACTERS - self.bytes.len())?;
            self.bytes.resize(codes.len() + KEY_CHARACTERS, [0; 2]);
        }
        let mut bits = 0;
        for (lane, &code) in self.bytes.iter_mut().zip(codes) {
            *lane = ((code + 1) as u16).to_le_bytes();
            bits |= code + 1;
        }
        self.has_wide = bits > Self::WIDE;
        Ok(())
    }

    #[inline(always)]
    fn key(&self, codes: &[u32], span: Range<usize>, tag: usize) -> Key {
        static MASKS: [u128; KEY_CHARACTERS + 2] = {
            let (mut masks, mut len) = ([0; KEY_CHARACTERS + 2], 1);
            while len <= KEY_CHARACTERS {
                masks[len] = u128::MAX >> (128 - 16 * len);
                len += 1;
            }
            masks
        };
        // Word lengths cannot be predicted, so eight characters are read and the excess masked off.
        let eight = self.bytes[span.start..span.start + KEY_CHARACTERS]
            .as_flattened()
            .try_into()
            .expect("there are eight");
        let mut word = u128::from_le_bytes(eight)
            & MASKS[span.end.wrapping_sub(span.start).min(KEY_CHARACTERS + 1)];
        if self.has_wide && codes[span].iter().any(|&code| code >= Self::WIDE) {
            word = 0;
        }
        Key { word: [word as u64, (word >> 64) as u64], tag }
    }
}

impl Key {
    /// Plainly `==`, but with one branch for three words.
    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        (self.word[0] ^ other.word[0])
            | (self.word[1] ^ other.word[1])
            | (self.tag ^ other.tag) as u64
            == 0
    }

    #[inline(always)]
    fn slot(&self) -> usize {
        let mixed =
            (self.word[0] ^ self.word[1].rotate_left(23)).wrapping_add((self.tag as u64) << 24);
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Slot {
    key: Key,
    item: Option<Py<PyAny>>,
}

#[derive(Default)]
struct Cache {
    /// A power of two of them.
    slots: Vec<Slot>,
    /// The items of the list that is being made. Python code may run meanwhile, in a signal handler
    /// or the garbage collector, so no list exists until all of them do.
    items: Vec<Py<PyAny>>,
    lanes: Lanes,
    /// The keys of a group of words, and their slots.
    group: [(Key, usize); GROUP],
}

/// The class `Token` or `TaggedToken`, checked to have the layout of a plain tuple.
pub fn token_class(py: Python<'_>, tagged: bool) -> PyResult<&Bound<'_, PyType>> {
    static CLASSES: [PyOnceLock<Py<PyType>>; 2] = [PyOnceLock::new(), PyOnceLock::new()];
    let import = || {
        let name = if tagged { "TaggedToken" } else { "Token" };
        let class = py.import("cwsrs.tokens")?.getattr(name)?.cast_into::<PyType>()?;
        let tuple = py.get_type::<PyTuple>();
        for size in ["__basicsize__", "__itemsize__", "__dictoffset__", "__weakrefoffset__"] {
            if !class.is_subclass(&tuple)? || class.getattr(size)?.ne(tuple.getattr(size)?)? {
                return Err(PyTypeError::new_err(format!("{name} is not a named tuple")));
            }
        }
        Ok(class.unbind())
    };
    Ok(CLASSES[usize::from(tagged)].get_or_try_init(py, import)?.bind(py))
}

/// A tuple of strings and numbers. It can be in no cycle, so the collector need not look at it.
#[inline(always)]
fn leaf_tuple<'py, const N: usize>(
    py: Python<'py>,
    fields: [Bound<'py, PyAny>; N],
) -> PyResult<Bound<'py, PyAny>> {
    let tuple = PyTuple::new(py, fields)?.into_any();
    // SAFETY: it is a live tuple, and tuples may be untracked.
    unsafe { ffi::PyObject_GC_UnTrack(tuple.as_ptr().cast()) };
    Ok(tuple)
}

/// Plainly: `class(*fields)`, which would take four times as long.
#[inline(always)]
pub fn named_tuple<'py, const N: usize>(
    class: &Bound<'py, PyType>,
    fields: [Bound<'py, PyAny>; N],
) -> PyResult<Bound<'py, PyAny>> {
    let tuple = leaf_tuple(class.py(), fields)?;
    // SAFETY: nothing else refers to the new tuple, and `token_class` has checked that the class has
    // its layout. An instance owns a reference to a class that was defined in Python.
    unsafe { (*tuple.as_ptr()).ob_type = class.clone().into_ptr().cast() };
    Ok(tuple)
}

impl<'py> Lists<'_, 'py> {
    pub fn make(self, cut: Cut<'_, 'py>) -> PyResult<Bound<'py, PyList>> {
        static CACHE: Mutex<Option<Box<Cache>>> = Mutex::new(None);
        // Never wait: a finaliser or signal handler that runs in here may call us again.
        let (mut shared, mut spare) = (CACHE.try_lock().ok(), None);
        let slots = if shared.is_some() { 1 << SLOT_BITS } else { 1 };
        let cache = &mut **shared.as_deref_mut().unwrap_or(&mut spare).get_or_insert_default();
        if cache.slots.is_empty() {
            cache.slots.resize_with(slots, Slot::default);
        }
        let py = cut.text.py();
        cache.items.try_reserve(cut.own.len()).map_err(crate::Error::from)?;
        cache.lanes.fill(cut.codes).map_err(crate::Error::from)?;
        let filled = match self.item {
            Item::Pair => self.fill::<true, false>(&cut, cache, |_, pair| Ok(pair)),
            Item::Word if self.stop_words.is_none() => {
                self.fill::<false, false>(&cut, cache, |_, word| Ok(word))
            }
            Item::Word => self.fill::<false, true>(&cut, cache, |_, word| Ok(word)),
            Item::Token { tagged } => self.fill_tokens(&cut, cache, tagged),
        };
        let items = cache.items.drain(..).map(|item| item.into_bound(py));
        let list = filled.and_then(|()| new_list(py, items));
        if cut.codes.len() > STRIDE {
            (cache.items, cache.lanes) = Default::default();
        }
        list
    }

    fn fill_tokens(self, cut: &Cut<'_, 'py>, cache: &mut Cache, tagged: bool) -> PyResult<()> {
        let (py, tokens) = (cut.text.py(), cut.tokens);
        let class = token_class(py, tagged)?;
        let number = |value: u32| {
            let Ok(number) = value.into_pyobject(py);
            number.into_any()
        };
        // A token usually starts where the last one ended, and shares that number.
        let mut last_end = (0, number(0));
        self.fill::<false, true>(cut, cache, |index, word| {
            let end = number(tokens.ends[index]);
            let (value, shared) =
                std::mem::replace(&mut last_end, (tokens.ends[index], end.clone()));
            let start =
                if value == tokens.starts[index] { shared } else { number(tokens.starts[index]) };
            match tagged {
                true => {
                    named_tuple(class, [word, start, end, self.tag(cut, index).clone().into_any()])
                }
                false => named_tuple(class, [word, start, end]),
            }
        })
    }

    #[inline(always)]
    fn tag(&self, cut: &Cut<'_, 'py>, index: usize) -> &Bound<'py, PyString> {
        self.tag_names[usize::from(cut.tokens.tags[index])].bind(cut.text.py())
    }

    /// Find or make each word, or with `PAIRS` each pair, and push what `finish` makes of it. Only
    /// with `FILTERS` are stop words looked for.
    #[inline(never)]
    fn fill<const PAIRS: bool, const FILTERS: bool>(
        self,
        cut: &Cut<'_, 'py>,
        Cache { slots, items, lanes, group }: &mut Cache,
        mut finish: impl FnMut(usize, Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        let (py, last_slot, mut first) = (cut.text.py(), slots.len() - 1, cut.own.start);
        let (starts, ends) =
            (&cut.tokens.starts[cut.own.clone()], &cut.tokens.ends[cut.own.clone()]);
        for (starts, ends) in starts.chunks(GROUP).zip(ends.chunks(GROUP)) {
            let keys = &mut group[..starts.len()];
            for (at, ((key, slot), (&start, &end))) in
                keys.iter_mut().zip(starts.iter().zip(ends)).enumerate()
            {
                let tag = if PAIRS { self.tag(cut, first + at).as_ptr() as usize } else { 0 };
                *key = lanes.key(cut.codes, start as usize..end as usize, tag);
                *slot = key.slot();
                prefetch(&slots[*slot & last_slot]);
            }
            for &(_, slot) in keys.iter() {
                prefetch(
                    slots[slot & last_slot]
                        .item
                        .as_ref()
                        .map_or(std::ptr::null_mut(), Py::as_ptr)
                        .cast_const(),
                );
            }
            for (at, (key, slot)) in keys.iter().enumerate() {
                let item = match &mut slots[slot & last_slot] {
                    Slot { key: known, item: Some(item) } if known.is(key) => item.bind(py).clone(),
                    slot => self.make_and_keep(PAIRS, cut, first + at, key, slot)?,
                };
                if !FILTERS || !self.stop_words.map_or(Ok(false), |set| set.contains(&item))? {
                    items.push(finish(first + at, item)?.unbind());
                }
            }
            first += GROUP;
            if (first - cut.own.start).is_multiple_of(STRIDE) {
                py.check_signals()?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn make_and_keep(
        &self,
        pair: bool,
        cut: &Cut<'_, 'py>,
        index: usize,
        key: &Key,
        slot: &mut Slot,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, mut item) = (cut.text.py(), substring(cut.text, cut.tokens.get(index))?);
        if pair {
            item = leaf_tuple(py, [item, self.tag(cut, index).clone().into_any()])?;
        }
        if key.word[0] != 0 {
            slot.key = *key;
            slot.item.replace(item.clone().unbind()).into_iter().for_each(|old| old.drop_ref(py));
        }
        Ok(item)
    }
}

/// As `PyList::new`, which would panic where memory runs out.
#[inline]
fn new_list<'py>(
    py: Python<'py>,
    items: impl ExactSizeIterator<Item = Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    // SAFETY: a new list or null. No Python code runs before each of its slots is filled, and the
    // list takes over each reference.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(items.len() as isize))?;
        for (item, index) in items.zip(0..) {
            ffi::PyList_SetItem(list.as_ptr(), index, item.into_ptr());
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
