//! Where files come from: the disk, or copies that were taken from one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files that a reader sees: by default those on disk. Clones share their data.
///
/// Collect [`FileCopy`]s into one, and the reader opens nothing else. Copies of a model's
/// [`files`](crate::Model::files) give that model again, on any machine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(Option<Arc<BTreeMap<PathBuf, FileCopy>>>);

/// A file in memory.
#[derive(Clone, PartialEq, Eq)]
pub struct FileCopy {
    /// The path by which a reader asks for it.
    pub path: PathBuf,
    /// That path from the root and without links. Packages are looked for above it.
    pub real_path: PathBuf,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl Files {
    /// The bytes of a file, or `None` if there are more than `limit`.
    pub fn read(&self, path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
        if let Some(copies) = &self.0 {
            let copy = copies.get(path).ok_or(io::ErrorKind::NotFound)?;
            return Ok((copy.bytes.len() <= limit).then(|| copy.bytes.clone()));
        }
        let file = File::open(path)?;
        let stated = file.metadata()?.len();
        if stated > limit as u64 {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(stated as usize);
        // A pipe or a device states no length.
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok((bytes.len() <= limit).then_some(bytes))
    }

    /// A copy of a file of at most `limit` bytes.
    pub fn copy(&self, path: &Path, limit: usize) -> io::Result<FileCopy> {
        let bytes = self.read(path, limit)?.ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(FileCopy { path: path.to_owned(), real_path: self.real_path(path), bytes })
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.0.as_ref().map_or_else(|| path.exists(), |copies| copies.contains_key(path))
    }

    /// Whether it is a folder, a pipe or a device.
    pub(crate) fn is_special(&self, path: &Path) -> bool {
        self.0.is_none() && path.metadata().is_ok_and(|found| !found.is_file())
    }

    pub(crate) fn real_path(&self, path: &Path) -> PathBuf {
        let real = match &self.0 {
            Some(copies) => copies.get(path).map(|copy| copy.real_path.clone()),
            None => fs::canonicalize(path).ok(),
        };
        real.unwrap_or_else(|| path.to_owned())
    }
}

impl FromIterator<FileCopy> for Files {
    fn from_iter<I: IntoIterator<Item = FileCopy>>(copies: I) -> Self {
        Self(Some(Arc::new(copies.into_iter().map(|copy| (copy.path.clone(), copy)).collect())))
    }
}

impl std::fmt::Debug for FileCopy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} ({} bytes)", self.path.display(), self.bytes.len())
    }
}
