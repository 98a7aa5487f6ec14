//! Reads files of bounded size.

use crate::SceneError;
use crate::error::Result;
use crate::spelling::{nearest, quoted};
use scruff_models::Files;
use std::path::Path;

/// The file's bytes, unless there are more than `limit`.
pub(crate) fn read(files: &Files, path: &Path, limit: usize) -> Result<Vec<u8>> {
    let bytes = files.read(path, limit).map_err(|error| unreadable(path, &error))?;
    bytes.ok_or_else(|| too_large(path.display(), limit))
}

pub(crate) fn unreadable(path: &Path, error: &std::io::Error) -> SceneError {
    SceneError::io(format_args!("read {}", path.display()), error)
}

pub(crate) fn too_large(name: impl std::fmt::Display, limit: usize) -> SceneError {
    SceneError::invalid(format!("{name} is too large: the limit on file size is {} MiB", limit >> 20))
}

/// Advice for a file that is not there: the one beside it with the nearest name.
pub(crate) fn similar_to(path: &Path) -> Option<String> {
    let wanted = path.file_name().filter(|_| !path.exists())?.to_string_lossy();
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut names: Vec<_> =
        folder.read_dir().ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    nearest(&wanted, names).map(|name| format!("did you mean {}?", quoted(&name)))
}
