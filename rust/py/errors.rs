//! Errors on their way between the crate and Python.

use pyo3::create_exception;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

create_exception!(cwsrs, Error, PyValueError, "Input that cwsrs cannot use. The message says why.");
create_exception!(cwsrs, ModelError, Error, "A model that is damaged, foreign or too large.");

impl From<crate::Error> for PyErr {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Io(error) => error.into(),
            crate::Error::Model(message) => ModelError::new_err(message),
            crate::Error::OutOfMemory(_) => PyMemoryError::new_err("the text is too large"),
            crate::Error::Host(error) => {
                error.downcast().map_or_else(|other| Error::new_err(other.to_string()), |own| *own)
            }
            other => Error::new_err(other.to_string()),
        }
    }
}

impl From<PyErr> for crate::Error {
    fn from(error: PyErr) -> Self {
        Self::Host(Box::new(error))
    }
}

/// Read settings that the package has written as JSON.
pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line").next().unwrap_or_default();
        Error::new_err(format!("bad setting: {cause}"))
    })
}
