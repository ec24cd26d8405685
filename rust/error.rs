//! The crate's one error type.

/// Messages are for users. The caller, who knows the file's name, puts it in front.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Model(String),
    #[error("{0}")]
    Input(String),
    #[error("line {line}: not valid {encoding}; name the file's encoding with --encoding")]
    Decode { line: u64, encoding: &'static str },
    #[error("training diverged: the scores are no longer finite; lower the learning rate")]
    Diverged,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

/// Return the given kind of error, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::$kind(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
