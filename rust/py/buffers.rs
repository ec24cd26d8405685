//! Buffers that a thread keeps from one call to the next. Without them `cut` takes a quarter longer
//! on news, and twice as long on a headline.

use std::cell::Cell;
use std::thread::LocalKey;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::strings;
use crate::error::Result;
use crate::segment::{LONG_TEXT, Scratch};

/// Buffers that have grown for a text this long are not kept.
const KEEP: usize = 1 << 20;
/// A longer text is segmented without the GIL. The handover would cost `cut` 6% on a headline.
const DETACH: usize = LONG_TEXT / 2;

/// The buffers of a call on one text.
#[derive(Default)]
pub struct Call<T> {
    pub codes: Vec<u32>,
    pub scratch: Scratch,
    pub result: T,
}

/// Where a thread keeps them. A call takes them out, since Python code that runs meanwhile may call too.
pub type Kept<T> = Cell<Option<Box<Call<T>>>>;

impl<T: Default + Send> Call<T> {
    /// Read `text`, `work` on it, and `convert` the result.
    #[inline]
    pub fn run<R>(
        kept: &'static LocalKey<Kept<T>>,
        text: &Bound<PyString>,
        work: impl FnOnce(&mut Self) -> Result<()> + Send,
        convert: impl FnOnce(&mut Self) -> PyResult<R>,
    ) -> PyResult<R> {
        let mut call = kept.take().unwrap_or_default();
        call.codes.clear();
        strings::read(text, &mut call.codes)?;
        match call.codes.len() < DETACH {
            true => work(&mut call)?,
            false => text.py().detach(|| work(&mut call))?,
        }
        let converted = convert(&mut call);
        if call.codes.len() < KEEP {
            kept.set(Some(call));
        }
        converted
    }
}
