//! The extension module `cwsrs._core`: the only code that knows PyO3.

mod arrow;
mod batch;
mod engine;
mod model;
mod pretrain;
mod stream;
mod strings;
mod train;

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

create_exception!(cwsrs, Error, PyValueError, "Input that cwsrs cannot use. The message says why.");
create_exception!(cwsrs, ModelError, Error, "A model that is damaged, foreign or too large.");

/// The longest that Rust keeps the interpreter from noticing Ctrl-C.
const TICK: Duration = Duration::from_millis(100);

impl From<crate::Error> for PyErr {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Io(error) => error.into(),
            crate::Error::Model(message) => ModelError::new_err(message),
            other => Error::new_err(other.to_string()),
        }
    }
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        Error::new_err(format!(
            "bad setting: {}",
            message.split(" at line").next().unwrap_or_default()
        ))
    })
}

/// Wait, without the GIL, for a result or for Ctrl-C. `None` if the sender is gone.
fn wait<T: Send>(py: Python, result: Receiver<T>) -> PyResult<Option<T>> {
    py.check_signals()?;
    if let Ok(done) = result.try_recv() {
        return Ok(Some(done));
    }
    let mut result = Mutex::new(result);
    loop {
        match py.detach(|| result.get_mut().expect("it is never locked").recv_timeout(TICK)) {
            Ok(done) => return Ok(Some(done)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
        }
    }
}

/// Run work that cannot pause on a thread of its own, which Ctrl-C abandons.
fn interruptible<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> crate::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, result) = channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    Ok(wait(py, result)?.ok_or_else(|| PyRuntimeError::new_err("a worker thread failed"))??)
}

#[pymodule(gil_used = true)]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<Error>())?;
    module.add("ModelError", module.py().get_type::<ModelError>())?;

    module.add("MAX_USER_WORD", crate::infer::MAX_USER_WORD)?;
    module.add("MAX_CORPUS_WORD", crate::train::MAX_WORD)?;
    module.add_class::<model::Model>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<stream::Decoder>()?;
    module.add_class::<train::Trainer>()?;
    module.add_class::<pretrain::Pretrainer>()?;
    module.add_function(wrap_pyfunction!(train::preset, module)?)
}
