// Written out by cudnngen. Do not edit.

use std::error::Error;
use std::fmt;
use std::path::PathBuf;

use super::files::our_version;
use super::library::{OLDEST, PREFIX, TITLE};

/// Why the library could not be loaded.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// No file of the library's name was found.
    #[non_exhaustive]
    NotFound {
        /// The name.
        file: String,
        /// Each place that was searched, in order.
        searched: Vec<String>,
    },
    /// Only another major version was found, which the bindings would misread.
    #[non_exhaustive]
    WrongVersion {
        /// Its file.
        path: PathBuf,
        /// As much of its version as is known.
        found: String,
    },
    /// Only a release was found that is older than the bindings serve.
    #[non_exhaustive]
    TooOld {
        /// Its file.
        path: PathBuf,
        /// Its version.
        found: String,
    },
    /// A library that the main one needs, and would abort without, cannot be opened.
    #[non_exhaustive]
    MissingSublibrary {
        /// The main library's file.
        path: PathBuf,
        /// The name of the one that it needs.
        file: String,
        /// What the system's loader said.
        reason: String,
    },
    /// The process already holds a part of another copy, which this one would call.
    #[non_exhaustive]
    Mixed {
        /// The main library's file.
        path: PathBuf,
        /// The other copy's part.
        other: PathBuf,
    },
    /// The file is there, but the system's loader refuses it.
    #[non_exhaustive]
    Unloadable {
        /// The file.
        path: PathBuf,
        /// What the system's loader said.
        reason: String,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound { file, searched } => {
                writeln!(f, "{TITLE} ({file}) was not found. Looked in:")?;
                for place in searched {
                    writeln!(f, "  {place}")?;
                }
                write!(f, "Set {PREFIX}_LIBRARY to the file or its folder.")
            }
            Self::WrongVersion { path, found } => write!(
                f,
                "{} is {TITLE} {found}, but these bindings are for {TITLE} {}. \
                 Set {PREFIX}_LIBRARY to the same major version, or generate them again.",
                path.display(),
                our_version()
            ),
            Self::TooOld { path, found } => write!(
                f,
                "{} is {TITLE} {found}, but these bindings need {OLDEST} or later. \
                 Set {PREFIX}_LIBRARY to a newer release.",
                path.display()
            ),
            Self::MissingSublibrary { path, file, reason } => {
                let path = path.display();
                write!(f, "{path} needs {file}, which cannot be loaded: {reason}")
            }
            Self::Mixed { path, other } => write!(
                f,
                "{} cannot be used, because this process already holds {}, \
                 from another copy of {TITLE}",
                path.display(),
                other.display()
            ),
            Self::Unloadable { path, reason } => {
                write!(f, "{} cannot be loaded: {reason}", path.display())
            }
        }
    }
}

/// Prints the message, because `unwrap` and a failing `main` use `Debug`.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for LoadError {}
