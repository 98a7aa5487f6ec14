//! Wavefront OBJ.

use super::{fault, numbered_lines, quoted, read_point, words};
use crate::error::{Result, check_count};
use crate::face_list::FaceList;
use crate::limits::{MAX_OUTLINE_POINTS, MAX_POINTS};
use scruff_math::Vec3;

#[derive(Default)]
struct Reader {
    vertices: Vec<Vec3>,
    faces: FaceList,
    corners: Vec<u32>,
    /// The highest vertex index so far, and the line that names it. A face may come before its vertices.
    highest: Option<(u32, usize)>,
}

pub(super) fn read(text: &str) -> Result<(Vec<Vec3>, FaceList)> {
    let (mut reader, mut lines) = (Reader::default(), numbered_lines(text));
    while let Some((number, line)) = lines.next() {
        let mut statement = without_comment(line);
        // Other statements are not continued, since a name or a Windows path may end in a backslash.
        let is_read = |start: &str| matches!(words(start).next(), Some("v" | "V" | "f" | "F" | "fo" | "FO"));
        if !statement.strip_suffix('\\').is_some_and(is_read) {
            reader.statement(statement, number)?;
            continue;
        }
        let mut joined = String::new();
        while let Some(start) = statement.strip_suffix('\\') {
            joined.extend([start, " "]);
            statement = lines.next().map_or("", |(_, line)| without_comment(line));
        }
        reader.statement(&(joined + statement), number)?;
    }
    let count = reader.vertices.len();
    match reader.highest {
        None => Err(fault(None, "there are no faces: is it an OBJ file?")),
        Some((index, line)) if index as usize >= count => {
            Err(fault(line, format!("a face names vertex {}, but there are {count}", u64::from(index) + 1)))
        }
        Some(_) => Ok((reader.vertices, reader.faces)),
    }
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(statement, _)| statement).trim_end()
}

impl Reader {
    fn statement(&mut self, statement: &str, line: usize) -> Result<()> {
        let mut words = words(statement);
        match words.next() {
            // A weight or a colour may follow the coordinates.
            Some("v" | "V") => {
                self.vertices.push(read_point(&mut words, line)?);
                check_count("vertices", self.vertices.len(), 0, MAX_POINTS)
            }
            Some("f" | "F" | "fo" | "FO") => self.face(words, line),
            _ => Ok(()),
        }
    }

    fn face<'a>(&mut self, words: impl Iterator<Item = &'a str>, line: usize) -> Result<()> {
        self.corners.clear();
        for word in words.take(MAX_OUTLINE_POINTS + 1) {
            let index = self.index(word, line)?;
            self.corners.push(index);
            if self.highest.is_none_or(|(highest, _)| index > highest) {
                self.highest = Some((index, line));
            }
        }
        self.faces.try_push(&self.corners).map_err(|error| fault(line, error.to_string()))
    }

    /// The vertex of a corner written `v`, `v/vt`, `v//vn` or `v/vt/vn`, counted from 1 or back from the latest.
    fn index(&self, word: &str, line: usize) -> Result<u32> {
        let vertex = word.split_once('/').map_or(word, |(vertex, _)| vertex);
        let number: i64 =
            vertex.parse().map_err(|_| fault(line, format!("expected a vertex number, but found {}", quoted(word))))?;
        let count = self.vertices.len();
        u32::try_from(if number < 0 { count as i64 + number } else { number - 1 })
            .map_err(|_| fault(line, format!("a face names vertex {number}, but there are {count}, numbered from 1")))
    }
}
