//! Lines and triangles that show a shape.

use crate::convex::{Convex, Core};
use crate::geometry::Form;
use crate::hull::Hull;
use crate::precise::Precise;
use crate::surface::Surface;
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Vect, cos, sin};
use std::f32::consts::TAU;

/// The sides of a drawn circle. A multiple of four, so that it has a corner on each axis.
const SIDES: usize = 24;
/// How far a half-space's plane is drawn from the origin.
const PLANE_REACH: f32 = 100.0;

/// Takes each convex face of a drawn surface, or in the plane each edge of an outline.
type Faces<'a, S> = &'a mut dyn FnMut(&[Vect<S>]);

impl<S: ShapeSpace> Geometry<S> {
    /// Gives both ends of each line of a wireframe, in the shape's frame. Circles have 24 sides, and a half-space
    /// is drawn for 100 units around its origin.
    pub fn outline(&self, mut line: impl FnMut(Vect<S>, Vect<S>)) {
        let mut ring = |corners: &[Vect<S>]| {
            let sides = if corners.len() == 2 { 1 } else { corners.len() };
            (0..sides).for_each(|i| line(corners[i], corners[(i + 1) % corners.len()]));
        };
        match self.form() {
            Form::Convex(convex) => convex_outline(&convex, &mut ring),
            Form::HalfSpace { normal } => ring(&plane_patch::<S>(normal)[..2 * S::DIM - 2]),
            Form::Pieces(pieces) if S::DIM == 2 => ring(&pieces.outline),
            Form::Pieces(pieces) => pieces.pieces.iter().for_each(|piece| hull_outline(&piece.hull, 0.0, &mut ring)),
            Form::Surface(surface) => surface_outline(surface, &mut ring),
        }
    }

    /// Gives each triangle of the surface in 3D, counter-clockwise from outside, or of the area in 2D, in the
    /// shape's frame. A chain has none.
    pub fn triangles(&self, mut triangle: impl FnMut([Vect<S>; 3])) {
        let mut fan = |corners: &[Vect<S>]| {
            let triangles = (2..corners.len()).map(|i| [corners[0], corners[i - 1], corners[i]]);
            triangles.filter(|[a, b, c]| a != b && b != c && c != a).for_each(&mut triangle);
        };
        match self.form() {
            Form::Convex(convex) => convex_faces(&convex, &mut fan),
            Form::HalfSpace { normal } => fan(&plane_patch::<S>(normal)),
            Form::Pieces(pieces) => pieces.pieces.iter().for_each(|piece| hull_faces(&piece.hull, &mut fan)),
            Form::Surface(surface) => surface.facets_in(surface.bounds(), &mut |facet| {
                fan(facet.corners());
                true
            }),
        }
    }
}

/// A square on the boundary. In the plane, the boundary and a strip behind it.
fn plane_patch<S: Space>(normal: Vect<S>) -> [Vect<S>; 4] {
    let normal = Precise::<S>::of(normal);
    let u = normal.orthogonal();
    let corners =
        if S::DIM == 2 { [u, -u, -u - normal, u - normal] } else { [u, normal.cross(u), -u, u.cross(normal)] };
    corners.map(|corner| corner.rounded() * PLANE_REACH)
}

/// The cosine and sine of `step` sides of a circle, exact on the axes.
fn unit(step: usize) -> [f32; 2] {
    let angle = TAU * (step % (SIDES / 4)) as f32 / SIDES as f32;
    (0..step / (SIDES / 4)).fold([cos(angle), sin(angle)], |[x, y], _| [-y, x])
}

/// The point at `radius` from y and at `height`, `step` sides around it.
fn lathed<S: Space>([radius, height]: [f32; 2], step: usize) -> Vect<S> {
    let [x, z] = unit(step);
    Linear::from_fn(|i| [radius * x, height, -radius * z][i])
}

/// The `[radius, height]` of each corner of a round shape's side from the bottom up, and how it is then stretched.
fn profile<S: Space>(convex: &Convex<'_, S>) -> (Vec<[f32; 2]>, Vect<S>) {
    let capsule = |half_height: f32, radius: f32| {
        let arc = |from: usize, lift: f32| {
            (from..=from + SIDES / 4).map(unit).map(move |[x, y]| [x * radius, y * radius + lift])
        };
        let mut corners: Vec<_> = arc(3 * SIDES / 4, -half_height).chain(arc(0, half_height)).collect();
        corners.dedup();
        corners
    };
    let corners = match convex.core {
        Core::Ellipsoid { radii } => return (capsule(0.0, 1.0), radii),
        Core::Segment { half_height } => capsule(half_height, convex.radius),
        Core::Cylinder { half_height: h, radius } => vec![[0.0, -h], [radius, -h], [radius, h], [0.0, h]],
        Core::Cone { half_height: h, radius } => vec![[0.0, -h], [radius, -h], [0.0, h]],
        _ => capsule(0.0, convex.radius),
    };
    (corners, Linear::splat(1.0))
}

/// Calls `draw` with the hull of a box's or a hull's core. Gives whether the shape is one of those.
fn with_hull<S: Space>(convex: &Convex<'_, S>, draw: impl FnOnce(&Hull<S>)) -> bool {
    match convex.core {
        Core::Cuboid { half_extents } => draw(&Hull::cuboid(half_extents)),
        Core::Hull(hull) => draw(hull),
        _ => return false,
    }
    true
}

/// The outline of a shape in the plane, counter-clockwise.
fn planar_ring<S: Space>(convex: &Convex<'_, S>) -> Vec<Vect<S>> {
    let mut ring = Vec::new();
    let is_polygon = with_hull(convex, |hull| {
        for (i, &vertex) in hull.vertices.iter().enumerate() {
            let [from, to] = [i + hull.planes.len() - 1, i].map(|face| hull.planes[face % hull.planes.len()].normal);
            ring.extend(arc(from, to).map(|normal| vertex + normal * convex.radius));
        }
    });
    if !is_polygon {
        let (corners, stretch) = profile(convex);
        ring.extend(corners.iter().map(|&corner| lathed::<S>(corner, 0).times(stretch)));
        ring.extend(
            corners[1..corners.len() - 1].iter().rev().map(|&corner| lathed::<S>(corner, SIDES / 2).times(stretch)),
        );
    }
    ring.dedup();
    ring
}

/// Unit vectors from one normal to another.
fn arc<V: Linear<f32>>(from: V, to: V) -> impl Iterator<Item = V> {
    let between = |a: V, b: V| (a + b).normalized_or(a);
    let middle = between(from, to);
    [from, between(from, middle), middle, between(middle, to), to].into_iter()
}

fn convex_outline<S: Space>(convex: &Convex<'_, S>, ring: Faces<'_, S>) {
    if S::DIM == 2 {
        return ring(&planar_ring(convex));
    }
    if with_hull(convex, |hull| hull_outline(hull, convex.radius, ring)) {
        return;
    }
    let (corners, stretch) = profile(convex);
    let point = |corner: [f32; 2], step: usize| lathed::<S>(corner, step).times(stretch);
    for step in (0..SIDES).step_by(SIDES / 4) {
        corners.windows(2).for_each(|ends| ring(&[point(ends[0], step), point(ends[1], step)]));
    }
    let widest = corners.iter().map(|corner| corner[0]).fold(0.0, Real::at_least);
    for &corner in corners.iter().filter(|corner| corner[0] == widest) {
        ring(&std::array::from_fn::<_, SIDES, _>(|step| point(corner, step)));
    }
}

fn hull_outline<S: Space>(hull: &Hull<S>, radius: f32, ring: Faces<'_, S>) {
    for edge in &hull.edges {
        let ends = edge.vertices.map(|i| hull.vertices[usize::from(i)]);
        if radius == 0.0 {
            ring(&ends);
            continue;
        }
        let [from, to] = edge.faces.map(|i| hull.planes[usize::from(i)].normal);
        let out = arc(from, to).map(|normal| ends[0] + normal * radius);
        ring(&out.chain(arc(to, from).map(|normal| ends[1] + normal * radius)).collect::<Vec<_>>());
    }
}

fn convex_faces<S: Space>(convex: &Convex<'_, S>, face: Faces<'_, S>) {
    if S::DIM == 2 {
        return face(&planar_ring(convex));
    }
    if with_hull(convex, |hull| {
        if convex.radius == 0.0 { hull_faces(hull, face) } else { rounded_faces(hull, convex.radius, face) }
    }) {
        return;
    }
    let (corners, stretch) = profile(convex);
    for (ends, step) in corners.windows(2).flat_map(|ends| (0..SIDES).map(move |step| (ends, step))) {
        face(&[(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, next)| lathed::<S>(ends[end], step + next).times(stretch)));
    }
}

fn hull_faces<S: Space>(hull: &Hull<S>, face: Faces<'_, S>) {
    if S::DIM == 2 {
        return face(&hull.vertices);
    }
    hull.faces().for_each(|corners| face(&corners.iter().map(|&i| hull.vertices[usize::from(i)]).collect::<Vec<_>>()));
}

/// Each face lifted by `radius`, a strip around each edge, and a cap from the strips' ends over each vertex.
fn rounded_faces<S: Space>(hull: &Hull<S>, radius: f32, face: Faces<'_, S>) {
    let mut tips = vec![Vect::<S>::zero(); hull.vertices.len()];
    for (corners, plane) in hull.faces().zip(&hull.planes) {
        face(&corners.iter().map(|&i| hull.vertices[usize::from(i)] + plane.normal * radius).collect::<Vec<_>>());
        corners.iter().for_each(|&i| tips[usize::from(i)] += plane.normal);
    }
    for edge in &hull.edges {
        let [from, to] = edge.faces.map(|i| hull.planes[usize::from(i)].normal);
        let [start, end] = edge.vertices.map(usize::from);
        let over = |vertex: usize, normal: Vect<S>| hull.vertices[vertex] + normal * radius;
        let tip = |vertex: usize| over(vertex, tips[vertex].normalized_or(from));
        for (a, b) in arc(from, to).zip(arc(from, to).skip(1)) {
            face(&[over(start, a), over(start, b), over(end, b), over(end, a)]);
            face(&[over(start, b), over(start, a), tip(start)]);
            face(&[over(end, a), over(end, b), tip(end)]);
        }
    }
}

fn surface_outline<S: Space>(surface: &Surface<S>, ring: Faces<'_, S>) {
    surface.facets_in(surface.bounds(), &mut |facet| {
        let corners = facet.corners();
        for edge in 0..if S::DIM == 2 { 1 } else { corners.len() } {
            // Of two facets that share an edge, the first draws it.
            if S::DIM == 2 || surface.edge(facet, edge, true).neighbour.is_none_or(|next| next > facet.index) {
                ring(&[corners[edge], corners[(edge + 1) % corners.len()]]);
            }
        }
        true
    });
}
