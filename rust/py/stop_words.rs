//! The `stop_words` argument. A program passes the same one with each text, so it is compiled once.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::{PyFrozenSet, PyIterator, PyList, PySet, PyTuple};

use super::strings::code_points;
use crate::segment::StopWords;

/// How many arguments are remembered.
const MOST_KEPT: usize = 64;

pub struct StopList {
    pub compiled: StopWords,
    words: Py<PyFrozenSet>,
    given: Py<PyAny>,
    contents: Contents,
}

/// What an argument held when it was compiled.
enum Contents {
    /// It cannot change, or cannot be read again: a tuple, a frozen set, or an iterator such as a file.
    Settled,
    List(Py<PyList>),
    Set(SetTable),
    /// Anything else, such as a column, is read in each call.
    Unknown,
}

/// The hashes in a set's table. Comparing a set of a thousand words with a copy of it would make
/// `terms` five times slower on a headline.
struct SetTable {
    counts: [isize; 2],
    /// The slot and the hash of each word.
    words: Vec<(usize, isize)>,
    /// The word at which the next comparison starts.
    next: AtomicUsize,
}

impl SetTable {
    /// Call `read` with the counts of a set's words and of its slots that were ever filled, and with
    /// its slots. `read` runs no Python code.
    fn look<T>(set: &Bound<PySet>, read: impl FnOnce([isize; 2], &[ffi::setentry]) -> T) -> T {
        with_critical_section(set, || {
            // SAFETY: it is a set, which no other thread can change meanwhile, and its table has
            // `mask + 1` slots (cpython/setobject.h).
            unsafe {
                let set = set.as_ptr().cast::<ffi::PySetObject>();
                let slots = std::slice::from_raw_parts((*set).table, (*set).mask as usize + 1);
                read([(*set).used, (*set).fill], slots)
            }
        })
    }

    fn of(set: &Bound<PySet>) -> Self {
        Self::look(set, |counts, slots| {
            let words = slots.iter().enumerate().filter(|(_, slot)| !slot.key.is_null());
            let words = words.map(|(index, slot)| (index, slot.hash)).collect();
            Self { counts, words, next: AtomicUsize::new(0) }
        })
    }

    /// A change shows in the counts, unless each new word takes the very slot of one that has gone.
    /// For that, each call compares a part of the words, which is all of a small set.
    fn matches(&self, set: &Bound<PySet>) -> bool {
        const PART: usize = 256;
        let start = self.next.load(Relaxed);
        self.next.store(if start + PART < self.words.len() { start + PART } else { 0 }, Relaxed);
        Self::look(set, |counts, slots| {
            let is_there = |&(index, hash): &(usize, isize)| {
                slots.get(index).is_some_and(|slot| slot.hash == hash)
            };
            counts == self.counts && self.words[start..].iter().take(PART).all(is_there)
        })
    }
}

impl Contents {
    fn of(given: &Bound<PyAny>) -> Self {
        if let Ok(set) = given.cast_exact::<PySet>() {
            Self::Set(SetTable::of(set))
        } else if let Ok(list) = given.cast_exact::<PyList>() {
            Self::List(list.get_slice(0, list.len()).unbind())
        } else if given.is_exact_instance_of::<PyFrozenSet>()
            || given.is_exact_instance_of::<PyTuple>()
            || given.is_instance_of::<PyIterator>()
        {
            Self::Settled
        } else {
            Self::Unknown
        }
    }

    fn are_those_of(&self, given: &Bound<PyAny>) -> bool {
        match self {
            Self::Settled => true,
            // pandas' NA cannot be compared.
            Self::List(copy) => given.eq(copy).unwrap_or(false),
            Self::Set(table) => given.cast().is_ok_and(|set| table.matches(set)),
            Self::Unknown => false,
        }
    }
}

/// The latest lists, newest first. No Python code may run under the lock.
fn kept() -> MutexGuard<'static, Vec<Arc<StopList>>> {
    static KEPT: Mutex<Vec<Arc<StopList>>> = Mutex::new(Vec::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StopList {
    #[inline]
    pub fn of(given: &Bound<PyAny>) -> PyResult<Arc<Self>> {
        let known = kept().iter().find(|list| list.given.is(given)).cloned();
        match known.filter(|list| list.contents.are_those_of(given)) {
            Some(list) => Ok(list),
            None => Self::compile(given).inspect(|list| list.keep()),
        }
    }

    /// Nothing if it has no words. The default argument, `()`, is not even looked up.
    #[inline]
    pub fn if_any(given: &Bound<PyAny>) -> PyResult<Option<Arc<Self>>> {
        let is_default = given.cast_exact::<PyTuple>().is_ok_and(|words| words.is_empty());
        let list = (!is_default).then(|| Self::of(given)).transpose()?;
        Ok(list.filter(|list| !list.compiled.is_empty()))
    }

    fn compile(given: &Bound<PyAny>) -> PyResult<Arc<Self>> {
        static READ: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let contents = Contents::of(given);
        let read = READ.import(given.py(), "cwsrs.userwords", "to_stop_words")?;
        let words = read.call1((given,))?.cast_into::<PyFrozenSet>()?;
        let compiled = words.iter().map(codes).collect::<PyResult<_>>()?;
        let (words, given) = (words.unbind(), given.clone().unbind());
        Ok(Arc::new(Self { compiled, words, given, contents }))
    }

    /// Remember it, and forget the arguments that no one else holds and so can pass again.
    fn keep(self: &Arc<Self>) {
        // SAFETY: the object is live, since the list holds it.
        let is_held = |list: &Self| unsafe { ffi::Py_REFCNT(list.given.as_ptr()) } > 1;
        let is_stale = |list: &mut Arc<Self>| list.given.is(&self.given) || !is_held(list);
        let mut kept = kept();
        let mut forgotten: Vec<_> = kept.extract_if(.., is_stale).collect();
        kept.insert(0, self.clone());
        forgotten.extend((kept.len() > MOST_KEPT).then(|| kept.remove(MOST_KEPT)));
        drop(kept);
    }
}

fn codes(word: Bound<PyAny>) -> PyResult<Vec<u32>> {
    Ok(code_points(word.cast()?)?)
}

/// The code points of each word that the argument stands for.
pub fn each(given: &Bound<PyAny>) -> PyResult<Vec<Vec<u32>>> {
    stop_set(given)?.bind(given.py()).iter().map(codes).collect()
}

/// The words that the argument stands for, in this call and in later ones.
#[pyfunction]
#[pyo3(signature = (given, /))]
pub fn stop_set(given: &Bound<PyAny>) -> PyResult<Py<PyFrozenSet>> {
    Ok(StopList::of(given)?.words.clone_ref(given.py()))
}
