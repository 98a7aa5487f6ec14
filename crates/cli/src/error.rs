//! How the command can end.

use scruff::scene::SceneError;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    Error = 2,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("cannot write {file}: {cause}")]
    Write { file: String, cause: std::io::Error },
    #[error("interrupted: {finished} of {runs} runs finished")]
    Interrupted { finished: u64, runs: u64 },
    #[error("{0}")]
    Cluster(String),
    #[error("the run was cancelled")]
    Cancelled,
    #[error("cannot catch signals: {0}")]
    Signals(std::io::Error),
    #[error("{0}")]
    Usage(String),
}

impl Error {
    pub fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| {
            let file = if path == "-" { "to standard output".to_owned() } else { path.display().to_string() };
            Self::Write { file, cause }
        }
    }
}
