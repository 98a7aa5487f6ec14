//! Finds the scene files in folders.

use crate::error::{Error, Result};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Each of `paths` that is not a folder, and the scenes under each that is, in order of their names.
pub fn scenes(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            let entry = entry.map_err(|error| Error::Usage(format!("cannot search {}: {error}", path.display())))?;
            found.extend(Some(entry.into_path()).filter(|file| is_scene(file)));
        }
        if found.len() == before {
            return Err(Error::Usage(format!("there is no `.json` or `.jsonc` scene in {}", path.display())));
        }
    }
    Ok(found)
}

fn is_scene(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    (name.ends_with(".json") || name.ends_with(".jsonc")) && !name.ends_with("schema.json") && !path.is_dir()
}
