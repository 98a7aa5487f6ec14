//! Reads files of bounded size.

use crate::SceneError;
use crate::error::Result;
use crate::spelling::{nearest, quoted};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The file's bytes, unless there are more than `limit`.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let failed = |error| SceneError::io(format_args!("read {}", path.display()), &error);
    let file = File::open(path).map_err(failed)?;
    let stated = file.metadata().map_err(failed)?.len();
    let mut bytes = Vec::new();
    if stated <= limit as u64 {
        bytes.reserve_exact(stated as usize);
        // A pipe or a device states no length.
        file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    check_size(path.display(), stated.max(bytes.len() as u64), limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(name: impl std::fmt::Display, bytes: u64, limit: usize) -> Result<()> {
    if bytes > limit as u64 {
        return Err(SceneError::invalid(format!("{name} is too large: the limit on file size is {} MiB", limit >> 20)));
    }
    Ok(())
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
