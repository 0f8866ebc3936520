// Written out by cudnngen. Do not edit.

use std::fmt;

use crate::library::{self, ErrorKind, Status};

/// What every function of this crate returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A call that failed, or was refused.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    status: Option<Status>,
    function: &'static str,
    message: String,
}

impl Error {
    /// For the call that has just failed on this thread.
    #[cold]
    pub(crate) fn from_status(function: &'static str, status: Status) -> Self {
        let message = library::last_error().trim().to_owned();
        Self {
            status: Some(status),
            ..Self::new(library::kind_of(status), function, message)
        }
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, function: &'static str, message: String) -> Self {
        Self {
            kind,
            status: None,
            function,
            message,
        }
    }

    /// Says which attribute the error is about.
    #[cold]
    pub(crate) fn about(mut self, name: impl fmt::Debug) -> Self {
        let separator = if self.message.is_empty() { "" } else { ": " };
        self.message = format!("{name:?}{separator}{}", self.message);
        self
    }

    /// The category of the status, or why there is none.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the library returned, if the error is its own.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// The C name of the function.
    pub fn function(&self) -> &'static str {
        self.function
    }

    /// The reason. It is empty if the library gave none.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.function)?;
        if let Some(status) = self.status {
            write!(f, " returned {status:?}")?;
        }
        if !self.message.is_empty() {
            write!(f, ": {}", self.message)?;
        }
        Ok(())
    }
}

/// The message, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
