//! The crate's one error type.

/// What went wrong. Messages are for users; the caller, who knows the file's name, puts it in
/// front.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model is damaged, another program's or too large.
    #[error("{0}")]
    Model(String),
    /// A text, word, pattern or setting cannot be used.
    #[error("{0}")]
    Input(String),
    /// A line of a file cannot be used.
    #[error("line {line}: {cause}")]
    Line {
        /// Its number, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// Training has made the weights infinite.
    #[error("training diverged: the scores are no longer finite; lower the learning rate")]
    Diverged,
    /// A text or its tokens do not fit in memory.
    #[error("out of memory")]
    OutOfMemory(#[from] std::collections::TryReserveError),
    /// A file cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The program that runs a batch has failed or was interrupted.
    #[error(transparent)]
    Host(Box<dyn std::error::Error + Send + Sync>),
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Return the given kind of error, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::$kind(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
