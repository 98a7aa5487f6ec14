//! Files that appear whole or not at all.

use crate::destination::Destination;
use crate::error::{Error, Result};
use crate::signals;
use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

/// Somewhere to write. Unless it is [finished](Self::finish), a file that was there before stays as it was.
pub struct OutputFile {
    path: PathBuf,
    sink: Sink,
    flushed: bool,
    failed: bool,
}

enum Sink {
    Direct(Box<dyn Write + Send>),
    /// A file that is emptied only by the first write to it.
    Unopened(PathBuf),
    /// Written to a file without a name, which cannot be left behind, and then copied to its destination.
    Staged(File, PathBuf),
}

impl OutputFile {
    pub fn atomic(path: &Path) -> Result<Self> {
        Self::open(path, |real| {
            // Renaming would get round the old file's permissions.
            if real.exists() {
                File::options().write(true).open(&real)?;
            }
            Ok(Sink::Staged(scratch_near(&real)?, real))
        })
    }

    /// A file that can be read while it is written, and so is not atomic.
    pub fn streamed(path: &Path) -> Result<Self> {
        Self::open(path, |real| Ok(Sink::Unopened(real)))
    }

    fn open(path: &Path, file: impl FnOnce(PathBuf) -> io::Result<Sink>) -> Result<Self> {
        let sink = Destination::of(path).and_then(|destination| match destination {
            Destination::Stdout => Ok(Sink::Direct(Box::new(io::stdout()))),
            Destination::Stderr => Ok(Sink::Direct(Box::new(io::stderr()))),
            Destination::Stream(real) => Ok(Sink::Direct(Box::new(File::options().append(true).open(real)?))),
            Destination::File(real) => file(real),
        });
        Ok(Self { path: path.to_owned(), sink: sink.map_err(Error::writing(path))?, flushed: false, failed: false })
    }

    /// Room for what must wait until it can be written here, on the same disk if this is a file.
    pub fn scratch(&self) -> Result<File> {
        match &self.sink {
            Sink::Staged(_, real) => scratch_near(real),
            _ => tempfile::tempfile(),
        }
        .map_err(Error::writing(&self.path))
    }

    /// The library flushes an output once it has written all of it.
    pub fn is_whole(&self) -> bool {
        self.flushed && !self.failed
    }

    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Direct(mut out) => out.flush(),
            Sink::Unopened(_) => Ok(()),
            Sink::Staged(mut staged, real) => signals::uninterrupted(|| replace(&real, &mut staged)),
        }
        .map_err(Error::writing(&self.path))
    }

    /// `scruff::scene`'s error names the output that failed; this adds the file's path.
    fn located(&mut self, error: io::Error) -> io::Error {
        self.failed |= error.kind() != io::ErrorKind::Interrupted;
        let name = if self.path.as_os_str() == "-" { Path::new("standard output") } else { &self.path };
        io::Error::new(error.kind(), format!("{}: {error}", name.display()))
    }
}

impl Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Direct(out) => out.write(bytes),
            Self::Staged(file, _) => file.write(bytes),
            Self::Unopened(real) => {
                *self = Self::Direct(Box::new(make_folder(real).and_then(|_| File::create(&real))?));
                self.write(bytes)
            }
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes).map_err(|error| self.located(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Sink::Direct(out) = &mut self.sink {
            out.flush().map_err(|error| self.located(error))?;
        }
        self.flushed = true;
        Ok(())
    }
}

fn scratch_near(file: &Path) -> io::Result<File> {
    tempfile::tempfile_in(file.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(file))
}

fn make_folder(file: &Path) -> io::Result<&Path> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).map(|()| folder)
}

/// Gives `file` new contents, and keeps its mode, its owner and its other names.
fn replace(file: &Path, contents: &mut File) -> io::Result<()> {
    let mut fill = |to: &mut File| contents.rewind().and_then(|()| io::copy(contents, to)).and_then(|_| to.sync_all());
    let old = file.metadata().ok();
    if old.as_ref().is_some_and(has_other_names) {
        return fill(&mut File::create(file)?);
    }
    // Opened by hand, since the usual temporary file may only be read by its owner.
    let mut new = tempfile::Builder::new().prefix(".scruff-").make_in(make_folder(file)?, |at| File::create_new(at))?;
    if let Some(old) = old {
        keep_owner(new.as_file(), &old);
        new.as_file().set_permissions(old.permissions())?;
    }
    fill(new.as_file_mut())?;
    new.persist(file).map(drop).map_err(Into::into)
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

/// As far as this user may: only root gives a file away, and only a member gives it to a group.
#[cfg(unix)]
fn keep_owner(new: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = (fchown(new, None, Some(old.gid())), fchown(new, Some(old.uid()), None));
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
