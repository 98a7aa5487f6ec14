//! Where a path on the command line really leads.

use file_id::{FileId, get_file_id};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    /// Also when it is named as a file, so that what the shell appends to is not erased.
    Stdout,
    Stderr,
    /// A device, a pipe or an inherited descriptor, which must be neither replaced nor emptied.
    Stream(PathBuf),
    /// A file that may not be there yet. Its path is absolute, and has no links.
    File(PathBuf),
}

/// Equal for all the names of one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Identity {
    Existing(FileId),
    Planned(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == "-" {
            return Ok(Self::Stdout);
        }
        let real = resolved(path)?;
        if real.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
        }
        Ok(match real {
            _ if is_same(&real, "/dev/null") => Self::Stream(real),
            _ if is_same(&real, "/dev/stdout") => Self::Stdout,
            _ if is_same(&real, "/dev/stderr") => Self::Stderr,
            _ if is_descriptor(&real) || real.metadata().is_ok_and(|found| !found.is_file()) => Self::Stream(real),
            _ => Self::File(real),
        })
    }

    /// `None` for the null device, which any number of outputs can share.
    pub fn identity(&self) -> Option<Identity> {
        let path = match self {
            Self::Stdout => Path::new("/dev/stdout"),
            Self::Stderr => Path::new("/dev/stderr"),
            Self::Stream(path) if is_same(path, "/dev/null") => return None,
            Self::Stream(path) | Self::File(path) => path,
        };
        Some(Identity::of_resolved(path))
    }
}

impl Identity {
    pub fn of(path: &Path) -> io::Result<Self> {
        resolved(path).map(|real| Self::of_resolved(&real))
    }

    pub fn of_resolved(path: &Path) -> Self {
        match get_file_id(path) {
            Ok(id) => Self::Existing(id),
            // Their file systems ignore letter case.
            Err(_) if cfg!(any(windows, target_os = "macos")) => {
                Self::Planned(path.as_os_str().to_ascii_lowercase().into())
            }
            Err(_) => Self::Planned(path.to_owned()),
        }
    }
}

fn is_same(path: &Path, other: &str) -> bool {
    get_file_id(path).is_ok_and(|id| get_file_id(other).is_ok_and(|other| id == other))
}

/// Whether it is such as `/dev/fd/3`.
fn is_descriptor(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder == "/dev/fd" || (folder.starts_with("/proc") && folder.ends_with("fd")))
}

/// As `canonicalize`, but the file and its folders need not exist, and a descriptor is not followed to its file.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let backwards = |path: &Path| path.iter().rev().filter(|&part| part != ".").map(OsString::from).collect::<Vec<_>>();
    let (mut real, mut rest, mut links) = (PathBuf::new(), backwards(&std::path::absolute(path)?), 0);
    while let Some(part) = rest.pop() {
        if part == ".." {
            real.pop();
            continue;
        }
        real.push(part);
        if let Some(target) = real.read_link().ok().filter(|_| !(rest.is_empty() && is_descriptor(&real))) {
            links += 1;
            if links > MOST_LINKS {
                return Err(io::Error::other("its symbolic links form a loop"));
            }
            real.pop();
            rest.extend(backwards(&target));
        }
    }
    Ok(real)
}
