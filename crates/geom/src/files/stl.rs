//! STL, as text or binary.

use super::{decode, fault, numbered_lines, quoted, read_point};
use crate::error::{Result, check_count, is_coordinate};
use crate::face_list::FaceList;
use crate::limits::{MAX_MESH_CORNERS, MAX_SIZE};
use crate::surface::weld;
use encoding_rs::{Encoding, UTF_8};
use scruff_math::Vec3;

/// A binary file's free text and its count of triangles.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

/// The corners of every face, end to end, and how many each has.
type Soup = (Vec<Vec3>, Vec<usize>);

pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Vec3>, FaceList)> {
    let is_utf16 = Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8);
    // A binary header may begin with "solid" too, but the count after it holds a byte that text never does.
    let is_binary = !is_utf16 && bytes.iter().take(HEADER + RECORD).any(|&byte| byte == 0 || byte == 0xff);
    let (corners, sizes) = if is_binary { binary(bytes)? } else { text(&decode(bytes))? };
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

fn binary(bytes: &[u8]) -> Result<Soup> {
    let Some((&[.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(fault(None, "the file is cut short within its header"));
    };
    let (claimed, (records, spare)) = (u32::from_le_bytes([a, b, c, d]) as usize, body.as_chunks::<RECORD>());
    if claimed > records.len() {
        let problem =
            format!("the header claims {claimed} triangles, but the file holds {}: it is cut short", records.len());
        return Err(fault(None, problem));
    }
    // Programs that write as they go can leave the count at zero or too low. Others add bytes at the end.
    let records = if claimed == 0 || spare.is_empty() { records } else { &records[..claimed] };
    check_count("triangles", records.len(), 0, MAX_MESH_CORNERS / 3)?;
    let mut corners = Vec::with_capacity(3 * records.len());
    for (number, record) in (1u32..).zip(records) {
        let numbers: [f32; 9] = std::array::from_fn(|i| f32::from_le_bytes(record.as_chunks().0[3 + i]));
        if !numbers.into_iter().all(is_coordinate) {
            return Err(fault(None, format!("triangle {number}: coordinates must be finite and within ±{MAX_SIZE:e}")));
        }
        corners.extend(numbers.as_chunks().0.iter().map(|&corner| Vec3::from(corner)));
    }
    Ok((corners, vec![3; records.len()]))
}

fn text(text: &str) -> Result<Soup> {
    let (mut corners, mut sizes) = Soup::default();
    // The line on which the facet being read began, and its first corner.
    let mut facet = None;
    for (line, statement) in numbered_lines(text) {
        let mut words = statement.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            match facet {
                Some(_) if is("vertex") => corners.push(read_point(&mut words, line)?),
                Some((_, first)) if is("endfacet") => {
                    sizes.push(corners.len() - first);
                    facet = None;
                }
                // Normals are often zero or not numbers at all, and the corners imply them.
                Some(_) if is("normal") => _ = words.nth(2),
                Some(_) if is("outer") || is("loop") || is("endloop") => {}
                None if is("facet") => facet = Some((line, corners.len())),
                None if is("solid") || is("endsolid") || is("end") || is("color") => break,
                _ if word.starts_with(['#', ';']) => break,
                Some(_) => {
                    return Err(fault(
                        line,
                        format!("expected \"vertex\" or \"endfacet\", but found {}", quoted(word)),
                    ));
                }
                None => {
                    return Err(fault(line, format!("expected \"solid\" or \"facet\", but found {}", quoted(word))));
                }
            }
            check_count("corners of faces", corners.len(), 0, MAX_MESH_CORNERS)?;
        }
    }
    facet.map_or(Ok((corners, sizes)), |(line, _)| Err(fault(line, "this facet never ends: the file is cut short")))
}
