//! The collision map: points spread over faces in advance, for test 2.
//!
//! Points go along the outline and along parallel rows across the face, all at most one step apart. From anywhere on
//! the face, half a step towards the nearest row meets that row or the outline, and half a step along it meets a point.

use super::polygon::{area_normal, for_each_edge};
use crate::precise::Point;
use scruff_math::{Aabb, D3, Vec3};
use std::ops::Range;

/// The step as a share of the spacing. The rest is room for rounding.
const STEP: f64 = 0.9;
/// Points that share one bounding box.
const BLOCK: usize = 32;

/// Why a [`CollisionMap`] could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The spacing was not a positive, finite number.
    #[error("spacing must be positive and finite, not {value}")]
    #[non_exhaustive]
    BadSpacing {
        /// What was given.
        value: f32,
    },
    /// The faces need more than [`CollisionMap::MAX_POINTS`] points.
    #[error("spacing is too fine: the map would have more than {} points", CollisionMap::MAX_POINTS)]
    TooManyPoints,
}

/// Points on a set of faces, such that every point of a face, in tips and slivers too, is within the spacing of one.
#[derive(Clone, Debug, PartialEq)]
pub struct CollisionMap {
    spacing: f32,
    points: Vec<Vec3>,
    blocks: Vec<Aabb<D3>>,
    /// The vertices of all the faces, end to end.
    vertices: Vec<Vec3>,
    faces: Vec<MappedFace>,
}

#[derive(Clone, Debug, PartialEq)]
struct MappedFace {
    bounds: Aabb<D3>,
    vertices: Range<usize>,
    points: Range<usize>,
    first_block: usize,
}

impl CollisionMap {
    /// The most points that a map may have.
    pub const MAX_POINTS: usize = 1 << 24;

    /// Spreads points over `faces`: about 1.25 for each square of side `spacing`. A face without area gets none.
    pub fn new(faces: impl IntoIterator<Item: AsRef<[Vec3]>>, spacing: f32) -> Result<Self, MapError> {
        let mut map = Self::empty(spacing)?;
        faces.into_iter().try_for_each(|face| map.add(face.as_ref(), Self::spread_over_face))?;
        Ok(map)
    }

    /// The same for a surface's facets, which on a chain are segments.
    pub(crate) fn of_facets(mut facets: impl Iterator<Item: AsRef<[Vec3]>>, spacing: f32) -> Result<Self, MapError> {
        let mut map = Self::empty(spacing)?;
        facets.try_for_each(|facet| match facet.as_ref() {
            ends @ [_, _] => map.add(ends, Self::spread_along_segment),
            face => map.add(face, Self::spread_over_face),
        })?;
        Ok(map)
    }

    fn empty(spacing: f32) -> Result<Self, MapError> {
        if !(spacing > 0.0 && spacing.is_finite()) {
            return Err(MapError::BadSpacing { value: spacing });
        }
        Ok(Self { spacing, points: Vec::new(), blocks: Vec::new(), vertices: Vec::new(), faces: Vec::new() })
    }

    /// The farthest that a point of a face can be from the map's points on it, in the faces' unit of length.
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// The number of faces.
    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    /// The points on the face with this index; none if there is no such face.
    pub fn points(&self, face: usize) -> &[Vec3] {
        self.faces.get(face).map_or(&[], |face| &self.points[face.points.clone()])
    }

    /// Whether the map's face `index` was made from exactly these vertices.
    pub(crate) fn is_of(&self, index: usize, vertices: &[Vec3]) -> bool {
        self.faces.get(index).is_some_and(|face| self.vertices[face.vertices.clone()] == *vertices)
    }

    /// Test 2 for one face: whether any of its points `is_inside` a box, which may be turned, and lies within `bounds`.
    pub(crate) fn touches(&self, index: usize, bounds: &Aabb<D3>, is_inside: impl Fn(Vec3) -> bool) -> bool {
        let face = &self.faces[index];
        face.bounds.overlaps(bounds)
            && (self.points(index).chunks(BLOCK).zip(&self.blocks[face.first_block..]))
                .any(|(points, block)| block.overlaps(bounds) && points.iter().any(|&point| is_inside(point)))
    }

    /// Adds a face, with the points that `spread` gives it for a step.
    fn add(
        &mut self,
        face: &[Vec3],
        spread: impl Fn(&mut Self, &[Vec3], f64) -> Result<(), MapError>,
    ) -> Result<(), MapError> {
        let (start, first_block, first_vertex) = (self.points.len(), self.blocks.len(), self.vertices.len());
        spread(self, face, STEP * f64::from(self.spacing))?;
        self.vertices.extend_from_slice(face);
        let points = &self.points[start..];
        self.blocks.extend(points.chunks(BLOCK).map(|block| Aabb::of_points(block.iter().copied())));
        let (bounds, vertices) = (Aabb::of_points(points.iter().copied()), first_vertex..self.vertices.len());
        self.faces.push(MappedFace { bounds, vertices, points: start..self.points.len(), first_block });
        Ok(())
    }

    fn spread_along_segment(&mut self, ends: &[Vec3], step: f64) -> Result<(), MapError> {
        self.add_line(Point::of(ends[0]), Point::of(ends[1]), step, 0.5)
    }

    fn spread_over_face(&mut self, face: &[Vec3], step: f64) -> Result<(), MapError> {
        let Some(normal) = area_normal(face, Point::of) else { return Ok(()) };
        self.reserve(0.5 * normal.length() / (step * step))?;
        for (i, &vertex) in face.iter().enumerate() {
            self.add_line(Point::of(vertex), Point::of(face[(i + 1) % face.len()]), step, 0.0)?;
        }
        self.add_rows(face, normal, step)
    }

    fn add_rows(&mut self, face: &[Vec3], normal: Point, step: f64) -> Result<(), MapError> {
        // Rows run along the longest edge, so that a sliver has few.
        let mut along = Point::ZERO;
        for_each_edge(face, Point::of, |from, to| {
            if (to - from).length() > along.length() {
                along = to - from;
            }
        });
        let (across, origin) = (normal.cross(along), Point::of(face[0]));
        let across = across * (1.0 / (across.length() * step));
        let row_of = |vertex| across.dot(Point::of(vertex) - origin);
        let rows = face.iter().map(|&vertex| row_of(vertex) as i64);
        let mut crossings = Vec::new();
        for row in rows.clone().min().unwrap_or(0)..=rows.max().unwrap_or(0) {
            crossings.clear();
            let place = |vertex| (Point::of(vertex), row_of(vertex) - row as f64);
            for_each_edge(face, place, |(from, start), (to, end)| {
                if (start > 0.0) != (end > 0.0) {
                    crossings.push(from + (to - from) * (start / (start - end)));
                }
            });
            crossings.sort_by(|p, q| along.dot(*p - origin).total_cmp(&along.dot(*q - origin)));
            crossings.chunks_exact(2).try_for_each(|ends| self.add_line(ends[0], ends[1], step, 0.5))?;
        }
        Ok(())
    }

    /// Cuts a line into equal parts of at most `step`, and adds the point a `phase` of the way along each.
    fn add_line(&mut self, from: Point, to: Point, step: f64, phase: f64) -> Result<(), MapError> {
        let parts = ((to - from).length() / step).ceil();
        self.reserve(parts)?;
        self.points
            .extend((0..parts as u32).map(|i| (from + (to - from) * ((f64::from(i) + phase) / parts)).rounded()));
        Ok(())
    }

    fn reserve(&mut self, more: f64) -> Result<(), MapError> {
        if self.points.len() as f64 + more > Self::MAX_POINTS as f64 {
            return Err(MapError::TooManyPoints);
        }
        self.points.reserve(more as usize);
        Ok(())
    }
}
