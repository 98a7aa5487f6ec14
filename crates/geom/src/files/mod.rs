//! Reads meshes from the files that modelling tools write.

mod obj;
mod stl;

use crate::Geometry;
use crate::error::{GeometryError, Result, check_count, is_coordinate};
use crate::limits::{MAX_FILE_BYTES, MAX_SIZE};
use scruff_math::{D3, Vec3};
use std::borrow::Cow;

impl Geometry<D3> {
    /// The [mesh](Self::mesh) in a Wavefront OBJ file: all of its objects and groups, without their materials,
    /// normals, lines or curves.
    pub fn from_obj(bytes: &[u8]) -> Result<Self> {
        check_file(bytes)?;
        let (vertices, faces) = obj::read(&decode(bytes))?;
        Self::from_faces(vertices, faces)
    }

    /// The [mesh](Self::mesh) in an STL file, text or binary.
    pub fn from_stl(bytes: &[u8]) -> Result<Self> {
        check_file(bytes)?;
        let (vertices, faces) = stl::read(bytes)?;
        Self::from_faces(vertices, faces)
    }
}

fn check_file(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Err(fault(None, "the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs.") && bytes.len() < 1024 {
        return Err(fault(None, "this is a Git LFS pointer and not the mesh itself: run `git lfs pull`"));
    }
    check_count("bytes in the file", bytes.len(), 0, MAX_FILE_BYTES)
}

fn fault(line: impl Into<Option<usize>>, problem: impl Into<String>) -> GeometryError {
    GeometryError::File { line: line.into(), problem: problem.into() }
}

/// The start of a word, fit to show in a message.
fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(24).collect::<String>())
}

/// UTF-8, or what a byte order mark says. Names and comments may be in any encoding, since they are not used.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Each line with its number from 1, whichever way it ends.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// Files that were joined end to end have byte order marks within, and old programs pad with NUL or Ctrl-Z.
fn words(statement: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\x1a' | '\u{feff}');
    statement.split(is_gap).filter(|word| !word.is_empty())
}

/// The next three words as a point.
fn read_point<'a>(words: &mut impl Iterator<Item = &'a str>, line: usize) -> Result<Vec3> {
    let mut coordinate = || {
        let word = words.next().ok_or_else(|| fault(line, "a vertex needs three coordinates"))?;
        match word.parse() {
            Ok(value) if is_coordinate(value) => Ok(value),
            Ok(_) => Err(fault(line, format!("coordinate {} must be finite and within ±{MAX_SIZE:e}", quoted(word)))),
            Err(_) => Err(fault(line, format!("expected a number, but found {}", quoted(word)))),
        }
    };
    Ok(Vec3::new(coordinate()?, coordinate()?, coordinate()?))
}
