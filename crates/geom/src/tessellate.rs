//! A convex solid as flat faces: its own if it has them, and otherwise ones whose corners lie on its surface.
//!
//! Buoyancy clips these faces, so their bits are part of a simulation's result. Drawing uses the same ones.

use crate::convex::{Convex, Core};
use crate::hull::{BOX_FACES, Hull};
use crate::precise::Precise;
use arrayvec::ArrayVec;
use scruff_math::prelude::*;
use std::f64::consts::FRAC_1_SQRT_2;

/// The most steps in a quarter of a circle.
const STEPS: usize = 12;
/// The sine of each.
const SINES: [f64; STEPS + 1] = [
    0.0,
    0.13052619222005157,
    0.25881904510252074,
    0.3826834323650898,
    0.5,
    0.6087614290087207,
    FRAC_1_SQRT_2,
    0.7933533402912352,
    0.8660254037844386,
    0.9238795325112867,
    0.9659258262890683,
    0.9914448613738104,
    1.0,
];
/// The points of an arc, which is less than half a circle, once it has been halved five times.
const MAX_ARC_POINTS: usize = (1 << 5) + 1;

/// How closely faces follow a curve: the steps that they take at a time, which divide [`STEPS`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail(usize);

impl Detail {
    /// 48 sides to a circle. A ball's volume falls 0.7% short.
    pub const FINE: Self = Self(1);
    /// 24 sides. A ball's volume falls 2.8% short.
    pub const COARSE: Self = Self(2);

    /// The detail that loses no more of a solid than this one does of a ball: a slight rounding needs few steps.
    fn suited_to<S: Space>(self, solid: &Convex<S>) -> Self {
        let stride = self.0 as f32 * solid.inner_radius() * solid.radius.inverse_or_zero();
        Self([6, 4, 3, 2].into_iter().find(|&longer| longer as f32 <= stride).unwrap_or(self.0))
    }

    /// The cosine and sine at each corner of a quarter of a circle, both ends included.
    pub fn quarter_circle(self) -> impl Iterator<Item = [f64; 2]> {
        self.steps().map(|step| [SINES[STEPS - step], SINES[step]])
    }

    /// The steps from 0 to [`STEPS`].
    fn steps(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..STEPS + 1).step_by(self.0)
    }
}

/// Takes the faces of a solid. In 2D a solid is a single face.
pub(crate) trait FaceSink<S: Space> {
    /// The corners run counter-clockwise, seen from outside. One may repeat the one before it.
    fn add_face(&mut self, corners: impl IntoIterator<Item = Precise<S>>);
}

/// Scales faces along each axis on their way to another sink.
struct Stretched<'a, S, F>(&'a mut F, Precise<S>);

impl<S: Space, F: FaceSink<S>> FaceSink<S> for Stretched<'_, S, F> {
    #[inline(always)]
    fn add_face(&mut self, corners: impl IntoIterator<Item = Precise<S>>) {
        self.0.add_face(corners.into_iter().map(|corner| corner.times(self.1)));
    }
}

/// Gives `sink` the faces of `solid`. `points` is working space.
pub(crate) fn tessellate<S: Space>(
    solid: &Convex<S>,
    detail: Detail,
    points: &mut Vec<Precise<S>>,
    sink: &mut impl FaceSink<S>,
) {
    let (detail, rounding) = (detail.suited_to(solid), f64::from(solid.radius));
    let mut faces = Tessellator { detail, points, sink };
    match solid.core {
        Core::Point | Core::Points(_) => faces.add_rounded_box(Precise::ZERO, rounding),
        Core::Segment { half_height } => faces.add_rounded_box(Precise::axis(1) * f64::from(half_height), rounding),
        Core::Cuboid { half_extents } if rounding == 0.0 => add_box(Precise::of(half_extents), sink),
        Core::Cuboid { half_extents } => faces.add_rounded_box(Precise::of(half_extents), rounding),
        Core::Ellipsoid { radii } => {
            let sink = &mut Stretched(sink, Precise::of(radii));
            Tessellator { detail, points, sink }.add_rounded_box(Precise::ZERO, 1.0);
        }
        Core::Cylinder { half_height, radius } => faces.add_frustum(half_height, [radius, radius]),
        Core::Cone { half_height, radius } => faces.add_frustum(half_height, [radius, 0.0]),
        Core::Hull(hull) | Core::ErodedHull(hull, _) => match (S::DIM, rounding > 0.0) {
            (2, false) => sink.add_face(hull.vertices.iter().map(|&vertex| Precise::of(vertex))),
            (2, true) => {
                let corner = |i: usize| (Precise::of(hull.vertices[i]), Precise::of(hull.planes[i].normal));
                faces.add_rounded_polygon(hull.vertices.len(), corner, rounding);
            }
            (_, false) => faces.add_hull_faces(hull, 0.0),
            (_, true) => faces.add_rounded_hull(hull, rounding),
        },
    }
}

pub(crate) fn add_box<S: Space>(half: Precise<S>, sink: &mut impl FaceSink<S>) {
    let corner = |bits: u32| Precise::from_fn(|axis| if bits >> axis & 1 == 1 { half[axis] } else { -half[axis] });
    if S::DIM == 2 {
        return sink.add_face([0, 1, 3, 2].map(corner));
    }
    for face in BOX_FACES {
        sink.add_face(face.map(corner));
    }
}

struct Tessellator<'a, S, F> {
    detail: Detail,
    points: &'a mut Vec<Precise<S>>,
    sink: &'a mut F,
}

impl<S: Space, F: FaceSink<S>> Tessellator<'_, S, F> {
    fn add_rounded_box(&mut self, half: Precise<S>, radius: f64) {
        if S::DIM == 2 {
            let signs = [[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
            let normal = |i: usize| Precise::axis(i % 2) * signs[i][i % 2];
            return self.add_rounded_polygon(
                4,
                |i| (Precise::from_fn(|axis| half[axis] * signs[i][axis]), normal(i)),
                radius,
            );
        }
        let ring = |sign: f64, step: usize| (sign * (half[1] + radius * SINES[step]), radius * SINES[STEPS - step]);
        let (lower, upper) = (self.detail.steps().rev(), self.detail.steps());
        let rings = lower.map(|step| ring(-1.0, step)).chain(upper.map(|step| ring(1.0, step)));
        self.add_rings(half, rings);
    }

    fn add_frustum(&mut self, half_height: f32, [bottom, top]: [f32; 2]) {
        let rings = [(-half_height, bottom), (half_height, top)].map(|(y, radius)| (y.into(), radius.into()));
        self.add_rings(Precise::ZERO, rings.into_iter());
    }

    /// Adds the solid through `rings`, each a height and the radius of a rectangle's rounded corners, from the bottom.
    fn add_rings(&mut self, half: Precise<S>, mut rings: impl Iterator<Item = (f64, f64)>) {
        let mut around = std::mem::take(self.points);
        around.clear();
        // Pairs of a corner of the rectangle and a direction from it, counter-clockwise seen from above.
        for (quadrant, signs) in [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]].into_iter().enumerate() {
            let level = |x: f64, z: f64| Precise::from_fn(|axis| [x * signs[0], 0.0, z * signs[1]][axis]);
            for step in self.detail.steps().map(|step| if quadrant % 2 == 0 { step } else { STEPS - step }) {
                around.extend([level(half[0], half[2]), level(SINES[step], SINES[STEPS - step])]);
            }
        }
        let spokes = around.as_chunks().0;
        let point =
            |(y, radius), &[corner, direction]: &[Precise<S>; 2]| corner + direction * radius + Precise::axis(1) * y;
        let mut lower = rings.next().unwrap_or_default();
        self.sink.add_face(spokes.iter().rev().map(|spoke| point(lower, spoke)));
        for upper in rings {
            for (this, next) in spokes.iter().zip(spokes.iter().cycle().skip(1)) {
                let corners = [point(lower, this), point(lower, next), point(upper, next), point(upper, this)];
                if corners[0] != corners[1] || corners[2] != corners[3] {
                    self.sink.add_face(corners);
                }
            }
            lower = upper;
        }
        self.sink.add_face(spokes.iter().map(|spoke| point(lower, spoke)));
        *self.points = around;
    }

    /// `corner` gives each vertex, counter-clockwise, with the normal of the side that starts there.
    fn add_rounded_polygon(&mut self, count: usize, corner: impl Fn(usize) -> (Precise<S>, Precise<S>), radius: f64) {
        let mut outline = std::mem::take(self.points);
        outline.clear();
        for index in 0..count {
            let ((_, before), (vertex, after)) = (corner((index + count - 1) % count), corner(index));
            outline.extend(arc(before, after, self.detail).iter().map(|&normal| vertex + normal * radius));
        }
        self.sink.add_face(outline.iter().copied());
        *self.points = outline;
    }

    /// As triangles, since a hull's faces are only nearly flat.
    fn add_hull_faces(&mut self, hull: &Hull<S>, lift: f64) {
        for (face, plane) in hull.faces().zip(&hull.planes) {
            let lift = Precise::of(plane.normal) * lift;
            let corner = |index: u16| Precise::of(hull.vertices[usize::from(index)]) + lift;
            face[1..].windows(2).for_each(|side| self.sink.add_face([face[0], side[0], side[1]].map(corner)));
        }
    }

    /// The lifted faces, a strip along each edge, and a sector from each end of a strip to its vertex's apex.
    fn add_rounded_hull(&mut self, hull: &Hull<S>, radius: f64) {
        self.add_hull_faces(hull, radius);
        let mut apexes = std::mem::take(self.points);
        apexes.clear();
        apexes.resize(hull.vertices.len(), Precise::ZERO);
        let normals_of = |faces: [u16; 2]| faces.map(|face| Precise::of(hull.planes[usize::from(face)].normal));
        for edge in &hull.edges {
            // Weighted by length, so that a crowd of small faces does not pull the apex to one side.
            let [left, right] = normals_of(edge.faces);
            edge.vertices.iter().for_each(|&end| apexes[usize::from(end)] += (left + right) * (left - right).length());
        }
        for edge in &hull.edges {
            let [left, right] = normals_of(edge.faces);
            let [(from, from_apex), (to, to_apex)] =
                edge.vertices.map(usize::from).map(|end| (Precise::of(hull.vertices[end]), apexes[end].normalized()));
            for pair in arc(left, right, self.detail).windows(2) {
                let [this, next] = [pair[0] * radius, pair[1] * radius];
                self.sink.add_face([to + this, from + this, from + next, to + next]);
                self.add_sector(from, radius, [pair[1], pair[0]], from_apex);
                self.add_sector(to, radius, [pair[0], pair[1]], to_apex);
            }
        }
        *self.points = apexes;
    }

    fn add_sector(&mut self, center: Precise<S>, radius: f64, base: [Precise<S>; 2], apex: Precise<S>) {
        let mut lower = base.map(|normal| center + normal * radius);
        for step in self.detail.steps().skip(1) {
            let share = step as f64 / STEPS as f64;
            let upper = base.map(|normal| center + (normal * (1.0 - share) + apex * share).normalized() * radius);
            self.sink.add_face([lower[0], lower[1], upper[1]]);
            self.sink.add_face([lower[0], upper[1], upper[0]]);
            lower = upper;
        }
    }
}

/// Evenly spaced unit vectors from one to another, both included.
pub(crate) fn arc<S: Space>(from: Precise<S>, to: Precise<S>, detail: Detail) -> ArrayVec<Precise<S>, MAX_ARC_POINTS> {
    let (chord, mut normals) = (1.1 * SINES[detail.0], ArrayVec::from_iter([from, to]));
    while !normals.is_full() && (normals[1] - from).length_squared() > chord * chord {
        for step in (1..normals.len()).rev() {
            normals.insert(step, (normals[step - 1] + normals[step]).normalized());
        }
    }
    normals
}
