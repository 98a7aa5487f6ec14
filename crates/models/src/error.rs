//! Why a model was refused.

use std::fmt;
use std::path::PathBuf;

pub(crate) type Result<T> = std::result::Result<T, ModelError>;

/// Where in a model's files something is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub file: PathBuf,
    /// The line, from 1, where there is one to name.
    pub line: Option<usize>,
}

impl Place {
    pub(crate) fn file(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), line: None }
    }

    pub(crate) fn invalid(self, problem: impl fmt::Display) -> ModelError {
        ModelError::Invalid { place: self, problem: problem.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.file.display())?;
        self.line.map_or(Ok(()), |line| write!(formatter, ":{line}"))
    }
}

/// Why a model could not be read, added or controlled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// A file could not be read.
    #[error("cannot read {}: {source}", file.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        file: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A file is broken, or past one of the [`limits`](crate::limits).
    #[error("{place}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// Where.
        place: Place,
        /// What is wrong.
        problem: String,
    },
    /// A file has something that would change the physics, and that scruff lacks. See
    /// [`Options::skip_unsupported`](crate::Options::skip_unsupported).
    #[error("{place}: {feature} is not supported")]
    #[non_exhaustive]
    Unsupported {
        /// Where.
        place: Place,
        /// What it is.
        feature: String,
    },
    /// A mesh, buffer or include is nowhere to be found.
    #[error("{place}: cannot find `{name}`; tried {}", listed(tried))]
    #[non_exhaustive]
    Missing {
        /// Where it is named.
        place: Place,
        /// As it is named.
        name: String,
        /// The paths that were tried.
        tried: Vec<PathBuf>,
    },
    /// Nothing has this name.
    #[error("the model has no {sort} called `{name}`")]
    #[non_exhaustive]
    NoSuchName {
        /// What was looked for, such as "joint".
        sort: &'static str,
        /// The name.
        name: String,
    },
    /// An array is of the wrong length, or holds a number that is not finite or beyond ±10⁹.
    #[error("`{name}` must be {expected} numbers within ±1e9, but {problem}")]
    #[non_exhaustive]
    BadArray {
        /// The argument.
        name: &'static str,
        /// How long it must be.
        expected: usize,
        /// What is wrong.
        problem: String,
    },
    /// The world refused, as when a part of the instance has been removed from it.
    #[error(transparent)]
    World(#[from] scruff_world::Error),
}

fn listed(paths: &[PathBuf]) -> String {
    Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ")
}

/// The start of a word from a file, fit to show in a message.
pub(crate) fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(60).collect::<String>().escape_debug())
}
