//! Exact mass, centre and inertia of every solid.

use crate::convex::{Convex, Core};
use crate::hull::Hull;
use crate::precise::Precise;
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

/// The integrals of 1, `x` and `x xᵀ` over a solid, with `x` measured from `origin`.
#[derive(Clone, Copy)]
pub(crate) struct Moments<S: Space> {
    origin: Precise<S>,
    volume: f64,
    first: Precise<S>,
    second: [Precise<S>; 3],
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
    fn about(origin: Precise<S>) -> Self {
        Self { origin, volume: 0.0, first: Precise::ZERO, second: [Precise::ZERO; 3] }
    }

    /// A solid that is centred on `origin`, with these mean squares along its principal axes.
    fn centered(origin: Precise<S>, volume: f64, squares: Precise<S>) -> Self {
        let second = [0, 1, 2].map(|i| Precise::axis(i) * (volume * squares[i]));
        Self { origin, volume, first: Precise::ZERO, second }
    }

    /// A solid about y, from its volume over `π r² h`, its centre over `h`, and its mean squares over `r²` and `h²`.
    fn of_lathed(half_height: f32, radius: f32, volume: f64, center: f64, [across, along]: [f64; 2]) -> Self {
        let (h, r) = (f64::from(half_height), f64::from(radius));
        let squares = Precise::from_fn(|i| if i == 1 { along * h * h } else { across * r * r });
        Self::centered(Precise::axis(1) * (center * h), volume * PI * r * r * h, squares)
    }

    /// For each set of axes, a rounded box has parts that make up a ball along those and a box along the rest.
    fn of_rounded_box(half: Precise<S>, radius: f64) -> Self {
        let mut sum = Self::about(Precise::ZERO);
        for round_axes in 0..1usize << S::DIM {
            let (is_round, count) = (|i: usize| round_axes >> i & 1 == 1, round_axes.count_ones() as usize);
            let size = |i: usize| if is_round(i) { radius } else { 2.0 * half[i] };
            let volume = (0..S::DIM).fold(BALL_VOLUMES[count], |volume, i| volume * size(i));
            sum.volume += volume;
            for i in 0..S::DIM {
                let beyond = radius * (2.0 * half[i] * BALL_MEANS[count] + radius / (count + 2) as f64);
                let square = if is_round(i) { half[i] * half[i] + beyond } else { half[i] * half[i] / 3.0 };
                sum.second[i] += Precise::axis(i) * (volume * square);
            }
        }
        sum
    }

    pub(crate) fn of_polytope<'a>(vertices: &[Vect<S>], faces: impl Iterator<Item = &'a [u16]>) -> Self {
        let mut sum = Self::about(Precise::of(vertices[0]));
        for face in faces {
            sum.for_each_simplex(vertices, face, |sum, [a, b, c]| {
                let volume = if S::DIM == 2 { b.wedge(c) / 2.0 } else { a.cross(b).dot(c) / 6.0 };
                sum.add_simplex([a, b, c], S::DIM + 1, volume);
            });
        }
        sum
    }

    /// The solids together, each at a density of 1.
    pub(crate) fn of_hulls<'a>(origin: Vect<S>, hulls: impl Iterator<Item = &'a Hull<S>>) -> Self {
        let mut sum = Self::about(Precise::of(origin));
        for hull in hulls {
            let part = Self::of_polytope(&hull.vertices, hull.faces());
            sum.add_at(part.origin - sum.origin, &part);
        }
        sum
    }

    /// The hull, a slab on each face, a wedge on each edge and a sector at each vertex.
    fn of_rounded_hull(hull: &Hull<S>, radius: f64) -> Self {
        let mut sum = Self::of_polytope(&hull.vertices, hull.faces());
        let origin = sum.origin;
        let vertex = |i: usize| Precise::<S>::of(hull.vertices[i]) - origin;
        let normal = |i: usize| Precise::<S>::of(hull.planes[i].normal);
        for (index, face) in hull.faces().enumerate() {
            let lift = normal(index) * radius;
            sum.for_each_simplex(&hull.vertices, face, |sum, [a, b, c]| {
                let area = if S::DIM == 2 { (c - b).length() } else { (b - a).cross(c - a).length() / 2.0 };
                let mut base = Self::about(Precise::ZERO);
                base.add_simplex([a, b, c], S::DIM, area * radius);
                sum.add_swept(Precise::ZERO, &base, lift);
            });
        }
        if S::DIM == 2 {
            for i in 0..hull.vertices.len() {
                let before = (i + hull.vertices.len() - 1) % hull.vertices.len();
                sum.add_at(vertex(i), &Arc::between(normal(before), normal(i)).disc_sector(radius, 1.0));
            }
            return sum;
        }
        // By the divergence theorem, a vertex's sector of the ball follows from the arcs that bound it.
        let mut solid_angles = vec![TAU; hull.vertices.len()];
        let cube = radius * radius * radius;
        for edge in &hull.edges {
            let ([from, to], [left, right]) = (edge.vertices.map(usize::from), edge.faces.map(usize::from));
            let (arc, span) = (Arc::between(normal(left), normal(right)), vertex(to) - vertex(from));
            sum.add_swept(vertex(from), &arc.disc_sector(radius, span.length()), span);
            for (end, inward) in [(from, -span.normalized()), (to, span.normalized())] {
                let mut sector = Self::about(Precise::ZERO);
                sector.first = inward * (arc.angle * cube * radius / 8.0);
                sector.add_product(inward, arc.first, cube * radius * radius / 15.0);
                sum.add_at(vertex(end), &sector);
            }
        }
        for face in hull.faces() {
            let corner = |i: usize| usize::from(face[i % face.len()]);
            for i in 0..face.len() {
                let [before, after] = [i, i + 2].map(|j| (vertex(corner(j)) - vertex(corner(i + 1))).normalized());
                solid_angles[corner(i + 1)] -= Arc::between(before, after).angle;
            }
        }
        for (i, angle) in solid_angles.into_iter().enumerate() {
            let squares = Precise::from_fn(|_| radius * radius / 5.0);
            sum.add_at(vertex(i), &Self::centered(Precise::ZERO, angle * cube / 3.0, squares));
        }
        sum
    }

    /// Visits a face's fan of triangles, measured from the origin. In the plane it is one: zero and the two ends.
    #[inline(always)]
    fn for_each_simplex(&mut self, vertices: &[Vect<S>], face: &[u16], visit: impl Fn(&mut Self, [Precise<S>; 3])) {
        let origin = self.origin;
        let corner = |i: usize| Precise::of(vertices[usize::from(face[i])]) - origin;
        for i in S::DIM - 1..face.len() {
            visit(self, [if S::DIM == 2 { Precise::ZERO } else { corner(0) }, corner(i - 1), corner(i)]);
        }
    }

    /// Adds `weight` times the symmetric part of `a bᵀ`.
    fn add_product(&mut self, a: Precise<S>, b: Precise<S>, weight: f64) {
        for i in 0..S::DIM {
            self.second[i] += (b * a[i] + a * b[i]) * (0.5 * weight);
        }
    }

    /// Adds a simplex with `count` corners: the last `S::DIM` of these, and the origin if that is one too few.
    #[inline(always)]
    fn add_simplex(&mut self, [a, b, c]: [Precise<S>; 3], count: usize, volume: f64) {
        let total = if S::DIM == 2 { b + c } else { a + b + c };
        self.volume += volume;
        self.first += total * (volume * (1.0 / count as f64));
        for i in 0..S::DIM {
            let squares = b * b[i] + c * c[i] + total * total[i];
            let squares = if S::DIM == 2 { squares } else { squares + a * a[i] };
            self.second[i] += squares * (volume * (1.0 / (count * (count + 1)) as f64));
        }
    }

    /// Adds `part`, whose origin lies at `offset`.
    fn add_at(&mut self, offset: Precise<S>, part: &Self) {
        self.volume += part.volume;
        self.first += part.first + offset * part.volume;
        self.second = [0, 1, 2].map(|i| self.second[i] + part.second[i]);
        self.add_product(offset, part.first * 2.0 + offset * part.volume, 1.0);
    }

    /// Adds `part` at `offset`, smeared evenly along `span`.
    fn add_swept(&mut self, offset: Precise<S>, part: &Self, span: Precise<S>) {
        self.add_at(offset + span * 0.5, part);
        self.add_product(span, span, part.volume / 12.0);
    }

    pub(crate) fn properties(&self, density: f32) -> MassProperties<S> {
        if self.volume <= 0.0 {
            return MassProperties::default();
        }
        let (density, center) = (f64::from(density), self.first * (1.0 / self.volume));
        let spread = |i: usize, j: usize| (self.second[i][j] - self.first[i] * center[j]) * density;
        let about = |axis: usize| spread((axis + 1) % 3, (axis + 1) % 3) + spread((axis + 2) % 3, (axis + 2) % 3);
        let entry = |i, j| if i == j { about(if S::DIM == 2 { 2 } else { i }) } else { -spread(i, j) };
        MassProperties {
            mass: (self.volume * density) as f32,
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
    fn disc_sector(&self, radius: f64, weight: f64) -> Moments<S> {
        let weight = weight * radius * radius;
        let mut sector = Moments::about(Precise::ZERO);
        sector.volume = weight * self.angle / 2.0;
        sector.first = self.first * (weight * radius / 3.0);
        for (axis, share) in self.axes.into_iter().zip([self.angle + self.sine, self.angle - self.sine]) {
            sector.add_product(axis, axis, weight * radius * radius * share / 8.0);
        }
        sector
    }
}
