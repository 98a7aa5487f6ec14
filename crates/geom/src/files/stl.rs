//! STL, as text or binary.

use super::{decode, fault, numbered_lines, quoted, read_point, words};
use crate::error::{Result, check_count, is_coordinate};
use crate::face_list::FaceList;
use crate::limits::{MAX_MESH_CORNERS, MAX_SIZE};
use crate::outline;
use crate::surface::weld;
use encoding_rs::{Encoding, UTF_8};
use scruff_math::{Real, Vec3};

/// A binary file's free text and its count of triangles.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;
/// A text's first vertex is within so many bytes.
const OPENING: usize = 1024;
/// An uncounted triangle lies at most so many times as far out as the counted ones.
const FARTHEST: f32 = 1e4;

/// The corners of every face, end to end, and how many each has.
type Soup = (Vec<Vec3>, Vec<usize>);

pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Vec3>, FaceList)> {
    let (corners, sizes) = if is_binary(bytes) { binary(bytes)? } else { text(&decode(bytes))? };
    if sizes.is_empty() {
        return Err(fault(None, "there are no triangles"));
    }
    // STL repeats each vertex in every triangle that has it.
    let (mut vertices, mut indices) = (Vec::new(), weld(&corners));
    for corner in 0..corners.len() {
        let first = indices[corner] as usize;
        indices[corner] = if first == corner { vertices.len() as u32 } else { indices[first] };
        vertices.extend((first == corner).then_some(corners[corner]));
    }
    let (mut faces, mut rest) = (FaceList::default(), indices.as_slice());
    sizes.iter().filter_map(|&size| rest.split_off(..size)).try_for_each(|face| faces.try_push(face))?;
    Ok((vertices, faces))
}

/// A binary header may begin with "solid" too, and a text's name may hold any byte. So the first facet decides.
fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(OPENING)];
    let has = |part: &[u8], word: &str| part.windows(word.len()).any(|at| at.eq_ignore_ascii_case(word.as_bytes()));
    // A binary header's free text may hold these words too.
    let has_facet = has(start, "facet") && has(start.get(HEADER..).unwrap_or_default(), "vertex");
    let is_utf16 = Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8);
    !is_utf16 && !has_facet && bytes.iter().take(HEADER + RECORD).any(|&byte| byte == 0 || byte == 0xff)
}

/// Whether a record is words, perhaps with NUL after them.
fn is_text(record: &[u8; RECORD]) -> bool {
    let is_letter = |byte: &&u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    record.iter().skip_while(is_letter).all(|&byte| byte == 0)
}

fn coordinates(record: &[u8; RECORD]) -> [f32; 9] {
    std::array::from_fn(|i| f32::from_le_bytes(record.as_chunks().0[3 + i]))
}

/// Programs that write as they go can leave the count at zero or too low. Others add bytes at the end, which are told
/// from triangles by being text, filler, or numbers far beyond the rest.
fn true_count(claimed: usize, records: &[[u8; RECORD]]) -> usize {
    let reach = records[..claimed].iter().flat_map(coordinates).map(f32::abs).fold(0.0, Real::at_least);
    let is_triangle = |record: &[u8; RECORD]| {
        let numbers = coordinates(record);
        let is_plain = |number: f32| is_coordinate(number) && (claimed == 0 || number.abs() <= FARTHEST * reach);
        numbers.into_iter().all(is_plain) && numbers[..3] != numbers[3..6] && !is_text(record)
    };
    let count = records[claimed..].iter().rposition(is_triangle).map_or(claimed, |last| claimed + last + 1);
    let is_sound = |record| coordinates(record).into_iter().all(is_coordinate);
    if claimed == 0 || records[claimed..count].iter().all(is_sound) { count } else { claimed }
}

fn binary(bytes: &[u8]) -> Result<Soup> {
    let Some((&[.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(fault(None, "the file is cut short within its header, or is no STL file"));
    };
    let (claimed, (records, _)) = (u32::from_le_bytes([a, b, c, d]) as usize, body.as_chunks::<RECORD>());
    if claimed > records.len() {
        let problem = format!(
            "the header claims {claimed} triangles, but the file holds {}: it is cut short, or is no STL file",
            records.len()
        );
        return Err(fault(None, problem));
    }
    check_count("triangles", records.len(), 0, MAX_MESH_CORNERS / 3)?;
    let records = &records[..true_count(claimed, records)];
    let mut corners = Vec::with_capacity(3 * records.len());
    for (number, record) in (1u32..).zip(records) {
        let numbers = coordinates(record);
        if !numbers.into_iter().all(is_coordinate) {
            return Err(fault(None, format!("triangle {number}: coordinates must be finite and within ±{MAX_SIZE:e}")));
        }
        corners.extend(numbers.as_chunks().0.iter().map(|&corner| Vec3::from(corner)));
    }
    Ok((corners, vec![3; records.len()]))
}

fn text(text: &str) -> Result<Soup> {
    let (mut reader, mut lines) = (Reader::default(), numbered_lines(text).peekable());
    while let Some((line, statement)) = lines.next() {
        match reader.line(statement, line) {
            // A file that stops within a word is reported as cut short, below.
            Err(_) if lines.peek().is_none() && reader.solid.is_some() && !text.ends_with(['\n', '\r']) => {}
            result => result?,
        }
    }
    match (reader.facet, reader.solid) {
        (Some((line, _)), _) => Err(fault(line, "this facet never ends: the file is cut short")),
        // Some programs leave out the last line. If the surface is closed, nothing else is missing.
        (_, Some(line)) if !is_closed(&reader.soup) => {
            Err(fault(line, "this solid has no \"endsolid\": the file is cut short"))
        }
        _ => Ok(reader.soup),
    }
}

fn is_closed((corners, sizes): &Soup) -> bool {
    let ids = weld(corners);
    let mut rest = ids.as_slice();
    let sides = sizes.iter().filter_map(|&size| rest.split_off(..size)).flat_map(outline::corners);
    let mut edges: Vec<_> = sides.filter(|[_, a, b]| a != b).map(|[_, a, b]| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    !edges.is_empty() && edges.chunk_by(|a, b| a == b).all(|uses| uses.len() % 2 == 0)
}

#[derive(Default)]
struct Reader {
    soup: Soup,
    /// The line on which the solid being read began.
    solid: Option<usize>,
    /// The line on which the facet being read began, and its first corner.
    facet: Option<(usize, usize)>,
}

impl Reader {
    fn line(&mut self, statement: &str, line: usize) -> Result<()> {
        let (mut words, (corners, sizes)) = (words(statement), &mut self.soup);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            let unexpected =
                |expected: &str| Err(fault(line, format!("expected {expected}, but found {}", quoted(word))));
            match self.facet {
                Some(_) if is("vertex") => corners.push(read_point(&mut words, line)?),
                Some((_, first)) if is("endfacet") => {
                    sizes.push(corners.len() - first);
                    self.facet = None;
                }
                // Normals are often zero or not numbers at all, and the corners imply them.
                Some(_) if is("normal") => _ = words.nth(2),
                Some(_) if is("outer") || is("loop") || is("endloop") => {}
                None if is("facet") => self.facet = Some((line, corners.len())),
                None if is("solid") || is("endsolid") || is("end") => {
                    self.solid = is("solid").then_some(line);
                    break;
                }
                None if is("color") => break,
                _ if word.starts_with(['#', ';']) => break,
                Some(_) => return unexpected("\"vertex\" or \"endfacet\""),
                None if self.solid.is_none() && sizes.is_empty() => return unexpected("an STL file's \"solid\""),
                None => return unexpected("\"solid\" or \"facet\""),
            }
            check_count("corners of faces", corners.len(), 0, MAX_MESH_CORNERS)?;
        }
        Ok(())
    }
}
