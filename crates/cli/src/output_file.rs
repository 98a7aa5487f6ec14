//! Files that appear whole or not at all.

use crate::error::{Error, Result};
use std::fs::File;
use std::io::{self, Stdout, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Somewhere to write. Unless it is [finished](Self::finish), a file that was there before stays as it was.
pub struct OutputFile {
    path: PathBuf,
    sink: Sink,
    flushed: bool,
}

enum Sink {
    Stdout(Stdout),
    Direct(File),
    /// Written beside its destination, and then moved there.
    Staged(NamedTempFile, PathBuf),
}

impl OutputFile {
    pub fn atomic(path: &Path) -> Result<Self> {
        // A device or a pipe must not be replaced by a file.
        if path == "-" || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Self::streamed(path);
        }
        let destination = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // Opened by hand, since the usual temporary file may only be read by its owner.
        let staged = make_folder(&destination)
            .and_then(|folder| {
                tempfile::Builder::new().prefix(".scruff-").make_in(folder, |name| File::create_new(name))
            })
            .map_err(Error::writing(path))?;
        Ok(Self { path: path.to_owned(), sink: Sink::Staged(staged, destination), flushed: false })
    }

    /// A file that can be read while it is written, and so is not atomic.
    pub fn streamed(path: &Path) -> Result<Self> {
        let sink = if path == "-" {
            Sink::Stdout(io::stdout())
        } else {
            Sink::Direct(make_folder(path).and_then(|_| File::create(path)).map_err(Error::writing(path))?)
        };
        Ok(Self { path: path.to_owned(), sink, flushed: false })
    }

    /// The library flushes an output once it has written all of it.
    pub fn is_flushed(&self) -> bool {
        self.flushed
    }

    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Stdout(mut out) => out.flush(),
            Sink::Direct(_) => Ok(()),
            Sink::Staged(file, destination) => {
                file.as_file().sync_all().and_then(|()| file.persist(destination).map(drop).map_err(Into::into))
            }
        }
        .map_err(Error::writing(&self.path))
    }

    /// Writes all of `bytes`, and finishes.
    pub fn fill(mut self, bytes: &[u8]) -> Result<()> {
        self.sink().write_all(bytes).map_err(Error::writing(&self.path))?;
        self.finish()
    }

    fn sink(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(out) => out,
            Sink::Direct(file) => file,
            Sink::Staged(file, _) => file.as_file_mut(),
        }
    }

    /// `scruff::scene`'s error names the output that failed; this adds the file's path.
    fn located(&self, error: io::Error) -> io::Error {
        let name = if self.path.as_os_str() == "-" { Path::new("standard output") } else { &self.path };
        io::Error::new(error.kind(), format!("{}: {error}", name.display()))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink().write(bytes).map_err(|error| self.located(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink().flush().map_err(|error| self.located(error))?;
        self.flushed = true;
        Ok(())
    }
}

fn make_folder(file: &Path) -> io::Result<&Path> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map(|()| folder)
}
