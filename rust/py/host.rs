//! Long work that lets other Python threads run, and that Ctrl-C ends.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::batch::{Host, Pipeline, Threads};
use crate::error::Result;

/// The longest that Rust keeps the interpreter from noticing Ctrl-C.
pub const TICK: Duration = Duration::from_millis(100);

impl Host for Python<'_> {
    fn check_interrupt(self) -> Result<()> {
        Ok(self.check_signals()?)
    }

    fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        self.detach(work)
    }

    fn wait<T: Send>(self, mut result: Receiver<T>) -> Result<Option<T>> {
        self.check_signals()?;
        // Giving up the GIL for a result that is ready could lose it to a busy thread for 5 ms.
        if let Ok(done) = result.try_recv() {
            return Ok(Some(done));
        }
        loop {
            let result = &mut result;
            match self.detach(move || result.recv_timeout(TICK)) {
                Ok(done) => return Ok(Some(done)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => self.check_signals()?,
            }
        }
    }
}

/// `None` is every core.
pub fn threads(count: Option<i64>) -> Result<Threads> {
    Threads::new(count.map(|count| count.try_into().unwrap_or(0)))
}

pub fn pipeline(py: Python, count: Option<i64>) -> Result<Pipeline<Python>> {
    Ok(Pipeline { host: py, threads: threads(count)? })
}

/// Run work that cannot pause on a thread of its own, which Ctrl-C abandons.
pub fn interruptible<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, result) = channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    Ok(py.wait(result)?.ok_or_else(|| PyRuntimeError::new_err("a worker thread failed"))??)
}
