//! Test 4: a convex solid against a face, by clipping the face with each of the solid's planes.

use super::polygon::{area_normal, for_each_part, is_convex};
use crate::precise::Point;
use scruff_math::Vec3;

/// The half-space `normal · x <= offset`. The normal need not be of unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plane {
    /// Points out of the half-space.
    pub normal: Vec3,
    /// The value of `normal · x` on the boundary.
    pub offset: f32,
}

impl Plane {
    /// The half-space `normal · x <= offset`.
    pub fn new(normal: impl Into<Vec3>, offset: f32) -> Self {
        Self { normal: normal.into(), offset }
    }
}

/// The part of a face that lies in a convex solid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clipped {
    vertices: Vec<Vec3>,
    ends: Vec<usize>,
    area: f64,
    moment: Point,
}

impl Clipped {
    /// Convex polygons with disjoint interiors, wound like the face. Where the solid only touches, a piece is a
    /// segment or a point.
    pub fn pieces(&self) -> impl Iterator<Item = &[Vec3]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.vertices[start..end])
    }

    /// The area of all the pieces.
    pub fn area(&self) -> f32 {
        self.area as f32
    }

    /// The centre of that area, or the mean of the vertices if there is none.
    pub fn centroid(&self) -> Vec3 {
        if self.area > 0.0 {
            return (self.moment * (1.0 / self.area)).rounded();
        }
        let sum = self.vertices.iter().fold(Point::ZERO, |sum, &vertex| sum + Point::of(vertex));
        (sum * (1.0 / self.vertices.len() as f64)).rounded()
    }

    fn clear(&mut self) {
        self.vertices.clear();
        self.ends.clear();
        (self.area, self.moment) = Default::default();
    }

    fn add(&mut self, piece: &[Point]) {
        for i in 2..piece.len() {
            let area = 0.5 * (piece[i - 1] - piece[0]).cross(piece[i] - piece[0]).length();
            self.area += area;
            self.moment += (piece[0] + piece[i - 1] + piece[i]) * (area / 3.0);
        }
        self.vertices.extend(piece.iter().map(|vertex| vertex.rounded()));
        self.ends.push(self.vertices.len());
    }
}

/// Test 4: what is left of `face` inside all of `planes`, if anything is, even one point.
///
/// ```
/// use scruff_geom::face::{self, Plane};
/// use scruff_geom::math::Vec3;
///
/// let square = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]].map(Vec3::from);
/// let wedge = [Plane::new([1.0, 0.0, 0.0], 1.0), Plane::new([0.0, 1.0, 1.0], 0.5)];
/// let clipped = face::convex(&wedge, &square).unwrap();
/// assert_eq!((clipped.area(), clipped.centroid()), (0.5, Vec3::new(0.5, 0.25, 0.0)));
/// ```
pub fn convex(planes: &[Plane], face: &[Vec3]) -> Option<Clipped> {
    let mut clipper = Clipper::default();
    clipper.clip(planes, face)?;
    Some(clipper.clipped)
}

/// Test 4 with memory that is kept between calls, so that convex faces allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct Clipper {
    polygon: Vec<Point>,
    spare: Vec<Point>,
    clipped: Clipped,
}

impl Clipper {
    /// The same as [`convex`].
    pub fn clip(&mut self, planes: &[Plane], face: &[Vec3]) -> Option<&Clipped> {
        if planes.iter().any(|plane| face.iter().all(|&vertex| height(plane, Point::of(vertex)) > 0.0)) {
            return None;
        }
        self.clipped.clear();
        let normal = area_normal(face, Point::of)?;
        if is_convex(face, normal) {
            self.clip_part(planes, face.iter().copied());
        } else {
            // Clipped whole, a concave outline would keep seams of no width across its notches.
            for_each_part(face, normal, |part| self.clip_part(planes, part));
        }
        (!self.clipped.ends.is_empty()).then_some(&self.clipped)
    }

    /// Whether anything is left of a face, or of a segment given by its two ends.
    pub(crate) fn meets(&mut self, planes: &[Plane], face: &[Vec3]) -> bool {
        if face.len() > 2 {
            return self.clip(planes, face).is_some();
        }
        self.clipped.clear();
        self.clip_part(planes, face.iter().copied());
        !self.clipped.ends.is_empty()
    }

    fn clip_part(&mut self, planes: &[Plane], part: impl Iterator<Item = Vec3>) {
        self.polygon.clear();
        self.polygon.extend(part.map(Point::of));
        // A cut adds at most one vertex to a convex polygon, but could keep multiplying those of a tangled one.
        let most = 2 * (self.polygon.len() + planes.len());
        for plane in planes {
            let crossing =
                |[from, to]: [&Point; 2], [start, end]: [f64; 2]| *from + (*to - *from) * (start / (start - end));
            cut(&self.polygon, &mut self.spare, |&vertex| height(plane, vertex), crossing);
            std::mem::swap(&mut self.polygon, &mut self.spare);
            self.polygon.truncate(most);
            if self.polygon.is_empty() {
                return;
            }
        }
        self.clipped.add(&self.polygon);
    }
}

#[inline(always)]
fn height(plane: &Plane, vertex: Point) -> f64 {
    Point::of(plane.normal).height(vertex, plane.offset.into())
}

/// One step of test 4 (Sutherland and Hodgman, 1974), for any kind of vertex: fills `kept` with the part of a convex
/// polygon, segment or point whose `height` is not above zero. `crossing` makes the vertex where an edge passes
/// through zero, from the edge's ends and their heights.
#[doc(hidden)]
#[inline(always)]
pub fn cut<V: Copy, H: Copy + Default + PartialOrd>(
    polygon: &[V],
    kept: &mut Vec<V>,
    height: impl Fn(&V) -> H,
    crossing: impl Fn([&V; 2], [H; 2]) -> V,
) {
    kept.clear();
    let Some(mut from) = polygon.last() else { return };
    let (zero, mut start) = (H::default(), height(from));
    // A segment has one edge, not two.
    let mut has_edge = polygon.len() > 2;
    for to in polygon {
        let end = height(to);
        if has_edge && ((start < zero && end > zero) || (start > zero && end < zero)) {
            kept.push(crossing([from, to], [start, end]));
        }
        if end <= zero {
            kept.push(*to);
        }
        (from, start, has_edge) = (to, end, true);
    }
}
