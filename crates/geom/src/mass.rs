//! Exact mass, centre and inertia of every solid.

use crate::convex::{Convex, Core};
use crate::hull::Hull;
use crate::limits::MAX_HULL_VERTICES;
use crate::outline::corners;
use crate::precise::Precise;
use crate::sums::Sums;
use scruff_math::prelude::*;
use scruff_math::{Inertia, Vect, libm};
use std::f64::consts::{PI, TAU};

/// How a solid's mass is spread, in its own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MassProperties<S: Space> {
    /// The mass (kg).
    pub mass: f32,
    /// The centre of mass (m).
    pub center: Vect<S>,
    /// The inertia about `center` (kg m²).
    pub inertia: Inertia<S>,
}

impl<S: Space> MassProperties<S> {
    pub(crate) fn times(self, density: f32) -> Self {
        Self { mass: self.mass * density, center: self.center, inertia: self.inertia * density }
    }
}

/// A solid at a density of 1, measured from `origin`.
#[derive(Clone, Copy)]
pub(crate) struct Moments<S: Space> {
    origin: Precise<S>,
    sums: Sums<S>,
}

pub(crate) fn of_convex<S: Space>(convex: &Convex<'_, S>, density: f32) -> MassProperties<S> {
    let rounding = f64::from(convex.radius);
    let moments = match convex.core {
        Core::Point | Core::Points(_) => Moments::of_rounded_box(Precise::ZERO, rounding),
        Core::Segment { half_height } => Moments::of_rounded_box(Precise::axis(1) * f64::from(half_height), rounding),
        Core::Cuboid { half_extents } => Moments::of_rounded_box(Precise::of(half_extents), rounding),
        Core::Ellipsoid { radii } => {
            let radii = Precise::<S>::of(radii);
            let volume = (0..S::DIM).fold(BALL_VOLUMES[S::DIM], |volume, i| volume * radii[i]);
            Moments::centered(Precise::ZERO, volume, radii.times(radii) * (1.0 / (S::DIM + 2) as f64))
        }
        Core::Cylinder { half_height, radius } => Moments::of_lathed(half_height, radius, 2.0, 0.0, [0.25, 1.0 / 3.0]),
        Core::Cone { half_height, radius } => Moments::of_lathed(half_height, radius, 2.0 / 3.0, -0.5, [0.15, 0.15]),
        Core::Hull(hull) | Core::ErodedHull(hull, _) if rounding == 0.0 => return hull.mass.times(density),
        Core::Hull(hull) | Core::ErodedHull(hull, _) => Moments::of_rounded_hull(hull, rounding),
    };
    moments.properties(density)
}

/// The volume of the unit ball in 0 to 3 dimensions.
const BALL_VOLUMES: [f64; 4] = [1.0, 2.0, PI, 4.0 * PI / 3.0];
/// The mean magnitude of one coordinate over that ball.
const BALL_MEANS: [f64; 4] = [0.0, 0.5, 4.0 / (3.0 * PI), 0.375];

impl<S: Space> Moments<S> {
    /// A solid that is centred on `origin`, with these mean squares along its principal axes.
    fn centered(origin: Precise<S>, volume: f64, squares: Precise<S>) -> Self {
        let second = [0, 1, 2].map(|i| Precise::axis(i) * (volume * squares[i]));
        Self { origin, sums: Sums { total: volume, first: Precise::ZERO, second } }
    }

    /// A solid about y, from its volume over `π r² h`, its centre over `h`, and its mean squares over `r²` and `h²`.
    fn of_lathed(half_height: f32, radius: f32, volume: f64, center: f64, [across, along]: [f64; 2]) -> Self {
        let (h, r) = (f64::from(half_height), f64::from(radius));
        let squares = Precise::from_fn(|i| if i == 1 { along * h * h } else { across * r * r });
        Self::centered(Precise::axis(1) * (center * h), volume * PI * r * r * h, squares)
    }

    /// For each set of axes, a rounded box has parts that make up a ball along those and a box along the rest.
    fn of_rounded_box(half: Precise<S>, radius: f64) -> Self {
        let mut sum = Sums::default();
        for round_axes in 0..if radius > 0.0 { 1usize << S::DIM } else { 1 } {
            let (is_round, count) = (|i: usize| round_axes >> i & 1 == 1, round_axes.count_ones() as usize);
            let size = |i: usize| if is_round(i) { radius } else { 2.0 * half[i] };
            let volume = (0..S::DIM).fold(BALL_VOLUMES[count], |volume, i| volume * size(i));
            sum.total += volume;
            for i in 0..S::DIM {
                let beyond = radius * (2.0 * half[i] * BALL_MEANS[count] + radius / (count + 2) as f64);
                let square = if is_round(i) { half[i] * half[i] + beyond } else { half[i] * half[i] / 3.0 };
                sum.second[i] += Precise::axis(i) * (volume * square);
            }
        }
        Self { origin: Precise::ZERO, sums: sum }
    }

    pub(crate) fn of_polytope<'a>(vertices: &[Vect<S>], faces: impl Iterator<Item = &'a [u16]>) -> Self {
        let (origin, mut sums) = (Precise::of(vertices[0]), Sums::default());
        for face in faces {
            let corner = |i: usize| Precise::<S>::of(vertices[usize::from(face[i])]) - origin;
            if S::DIM == 2 {
                sums.add_simplex([Precise::ZERO, corner(0), corner(1)], corner(0).wedge(corner(1)) / 2.0);
            }
            for i in 2..face.len() {
                let [a, b, c] = [corner(0), corner(i - 1), corner(i)];
                sums.add_simplex([Precise::ZERO, a, b, c], a.cross(b).dot(c) / 6.0);
            }
        }
        Self { origin, sums }
    }

    /// The solids together.
    pub(crate) fn of_hulls<'a>(origin: Vect<S>, hulls: impl Iterator<Item = &'a Hull<S>>) -> Self {
        let (origin, mut sums) = (Precise::of(origin), Sums::default());
        for hull in hulls {
            let part = Self::of_polytope(&hull.vertices, hull.faces());
            sums.add_at(part.origin - origin, &part.sums, 1.0);
        }
        Self { origin, sums }
    }

    /// The hull, a slab on each face, a wedge on each edge and a sector at each vertex.
    fn of_rounded_hull(hull: &Hull<S>, radius: f64) -> Self {
        let mut solid = Self::of_polytope(&hull.vertices, hull.faces());
        solid.add_slabs(hull, radius);
        if S::DIM == 2 {
            for (i, [before, after, _]) in corners(&hull.planes).enumerate() {
                let sector =
                    Arc::between(Precise::of(before.normal), Precise::of(after.normal)).disc_sector(radius, 1.0);
                solid.sums.add_at(solid.vertex(hull, i), &sector, 1.0);
            }
        } else {
            solid.add_wedges(hull, radius);
            solid.add_solid_angles(hull, radius);
        }
        solid
    }

    fn vertex(&self, hull: &Hull<S>, index: impl Into<usize>) -> Precise<S> {
        Precise::of(hull.vertices[index.into()]) - self.origin
    }

    fn add_slabs(&mut self, hull: &Hull<S>, radius: f64) {
        for (face, plane) in hull.faces().zip(&hull.planes) {
            let (corner, mut base) = (|i: usize| self.vertex(hull, face[i]), Sums::default());
            if S::DIM == 2 {
                base.add_simplex([corner(0), corner(1)], (corner(1) - corner(0)).length() * radius);
            }
            for i in 2..face.len() {
                let [a, b, c] = [corner(0), corner(i - 1), corner(i)];
                base.add_simplex([a, b, c], (b - a).cross(c - a).length() / 2.0 * radius);
            }
            self.sums.add_swept(Precise::ZERO, &base, Precise::of(plane.normal) * radius);
        }
    }

    /// Adds each edge's wedge. By the divergence theorem, its arc also gives its share of the sectors at both ends.
    fn add_wedges(&mut self, hull: &Hull<S>, radius: f64) {
        let cube = radius * radius * radius;
        for edge in &hull.edges {
            let [from, to] = edge.vertices.map(|end| self.vertex(hull, end));
            let [left, right] = edge.faces.map(|face| Precise::of(hull.planes[usize::from(face)].normal));
            let (arc, span) = (Arc::between(left, right), to - from);
            self.sums.add_swept(from, &arc.disc_sector(radius, span.length()), span);
            for (end, inward) in [(from, -span.normalized()), (to, span.normalized())] {
                let mut sector = Sums { first: inward * (arc.angle * cube * radius / 8.0), ..Sums::default() };
                sector.add_product(inward, arc.first, cube * radius * radius / 15.0);
                self.sums.add_at(end, &sector, 1.0);
            }
        }
    }

    /// Adds the part of each vertex's sector that depends only on its solid angle: what its faces leave of a turn.
    fn add_solid_angles(&mut self, hull: &Hull<S>, radius: f64) {
        let mut angles = [TAU; MAX_HULL_VERTICES];
        for [before, at, after] in hull.faces().flat_map(corners) {
            let towards = |end: u16| (self.vertex(hull, end) - self.vertex(hull, at)).normalized();
            angles[usize::from(at)] -= Arc::between(towards(before), towards(after)).angle;
        }
        let squares = Precise::from_fn(|_| radius * radius / 5.0);
        let steradian = Self::centered(Precise::ZERO, radius * radius * radius / 3.0, squares).sums;
        for i in 0..hull.vertices.len() {
            self.sums.add_at(self.vertex(hull, i), &steradian, angles[i]);
        }
    }

    pub(crate) fn properties(&self, density: f32) -> MassProperties<S> {
        let Sums { total: volume, first, second } = self.sums;
        if volume <= 0.0 {
            return MassProperties::default();
        }
        let (density, center) = (f64::from(density), first * (1.0 / volume));
        let spread = |i: usize, j: usize| (second[i][j] - first[i] * center[j]) * density;
        let about = |axis: usize| spread((axis + 1) % 3, (axis + 1) % 3) + spread((axis + 2) % 3, (axis + 2) % 3);
        let entry = |i, j| if i == j { about(if S::DIM == 2 { 2 } else { i }) } else { -spread(i, j) };
        MassProperties {
            mass: (volume * density) as f32,
            center: (self.origin + center).rounded(),
            inertia: Tensor::from_fn(|i, j| entry(i, j) as f32),
        }
    }
}

/// The shorter arc between two unit vectors.
struct Arc<S> {
    angle: f64,
    /// The integral of the unit vector along it.
    first: Precise<S>,
    /// Unit vectors to its middle and along its chord.
    axes: [Precise<S>; 2],
    sine: f64,
}

impl<S: Space> Arc<S> {
    fn between(from: Precise<S>, to: Precise<S>) -> Self {
        let (middle, chord) = (from + to, to - from);
        Self {
            angle: 2.0 * libm::atan2(chord.length(), middle.length()),
            first: middle.normalized() * chord.length(),
            axes: [middle.normalized(), chord.normalized()],
            sine: 0.5 * chord.length() * middle.length(),
        }
    }

    /// The sector of a disc that it bounds, with `weight` for each unit of area.
    fn disc_sector(&self, radius: f64, weight: f64) -> Sums<S> {
        let weight = weight * radius * radius;
        let (total, first) = (weight * self.angle / 2.0, self.first * (weight * radius / 3.0));
        let mut sector = Sums { total, first, ..Sums::default() };
        for (axis, share) in self.axes.into_iter().zip([self.angle + self.sine, self.angle - self.sine]) {
            sector.add_product(axis, axis, weight * radius * radius * share / 8.0);
        }
        sector
    }
}
