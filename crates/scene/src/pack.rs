//! A scene with the files that it names, as bytes to send to another machine.

use crate::error::Result;
use crate::limits::MAX_SAVED_BYTES;
use crate::{Scene, SceneError, files};
use scruff_models::FileCopy;
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Another version may give other results, so it must not run a part of a sweep.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The path, the text, the changes that made it, and each file's path, real path and bytes.
type Pack<'a> = (&'a str, &'a str, Vec<(String, String)>, Vec<(&'a Path, &'a Path, &'a [u8])>);

impl Scene {
    /// It and its meshes and models as bytes, with the `other_files` that a variant or a resumed run will need. A file
    /// that is missing here will be missing there. Only this version of scruff can [`unpack`](Self::unpack) them.
    ///
    /// # Errors
    ///
    /// Of the kind [`Io`](crate::ErrorKind::Io), if a file is there but cannot be read.
    pub fn pack(&self, other_files: impl IntoIterator<Item = PathBuf>) -> Result<Vec<u8>> {
        let mut copies = Vec::new();
        for path in BTreeSet::from_iter(self.mesh_files().chain(other_files)) {
            match self.0.meshes.files.copy(&path, MAX_SAVED_BYTES) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                copy => copies.push(copy.map_err(|error| files::unreadable(&path, &error))?),
            }
        }
        let copies = copies.iter().map(|copy| (&*copy.path, &*copy.real_path, &*copy.bytes)).collect();
        let pack: Pack = (&self.0.names.document.name, self.text(), self.0.changes.clone(), copies);
        postcard::to_allocvec(&(VERSION, pack))
            .map_err(|_| SceneError::invalid("a scene can be packed only if the paths of its files are Unicode"))
    }

    /// The scene that gave `bytes`. It and its variants open no file on disk.
    ///
    /// # Errors
    ///
    /// Of the kind [`Invalid`](crate::ErrorKind::Invalid), if this version did not [`pack`](Self::pack) them.
    pub fn unpack(bytes: &[u8]) -> Result<Self> {
        let damaged = |_| SceneError::invalid("this is not a packed scene, or it is cut short");
        let (version, rest) = postcard::take_from_bytes::<&str>(bytes).map_err(damaged)?;
        if version != VERSION {
            let version = crate::spelling::quoted(version);
            return Err(SceneError::invalid(format!("scruff {version} packed this scene, but this is {VERSION}")));
        }
        let (path, text, changes, copies): Pack = postcard::from_bytes(rest).map_err(damaged)?;
        let copy = |(path, real_path, bytes): (&Path, &Path, &[u8])| FileCopy {
            path: path.into(),
            real_path: real_path.into(),
            bytes: bytes.into(),
        };
        Self::among(copies.into_iter().map(copy).collect(), text.into(), Path::new(path), changes)
    }
}
