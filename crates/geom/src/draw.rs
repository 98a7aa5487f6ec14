//! Lines and triangles that show a shape.

use crate::convex::{Convex, Core};
use crate::geometry::Form;
use crate::hull::Hull;
use crate::precise::Precise;
use crate::surface::Surface;
use crate::tessellate::{Detail, FaceSink, arc, tessellate};
use crate::{Geometry, ShapeSpace};
use scruff_math::Vect;
use scruff_math::prelude::*;

const DETAIL: Detail = Detail::COARSE;
/// How far a half-space's plane is drawn from the origin.
const PLANE_REACH: f32 = 100.0;

/// Takes each convex face of a drawn surface, or in the plane each edge of an outline.
type Faces<'a, S> = &'a mut dyn FnMut(&[Vect<S>]);

impl<S: ShapeSpace> Geometry<S> {
    /// Gives both ends of each line of a wireframe, in the shape's frame. Circles have 32 sides in 2D and 24 in 3D,
    /// and a half-space is drawn for 100 units around its origin.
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
            Form::Pieces(pieces) => {
                pieces.pieces.iter().for_each(|piece| convex_faces(&Convex::sharp(Core::Hull(&piece.hull)), &mut fan))
            }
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

/// Rounds each face to `f32`, and drops its repeated corners.
struct Rounding<'a, S: Space> {
    corners: Vec<Vect<S>>,
    face: Faces<'a, S>,
}

impl<S: Space> FaceSink<S> for Rounding<'_, S> {
    fn add_face(&mut self, corners: impl IntoIterator<Item = Precise<S>>) {
        self.corners.clear();
        self.corners.extend(corners.into_iter().map(Precise::rounded));
        self.corners.dedup();
        if self.corners.first() == self.corners.last() {
            self.corners.pop();
        }
        (self.face)(&self.corners);
    }
}

fn convex_faces<S: Space>(convex: &Convex<'_, S>, face: Faces<'_, S>) {
    tessellate(convex, DETAIL, &mut Vec::new(), &mut Rounding { corners: Vec::new(), face });
}

fn convex_outline<S: Space>(convex: &Convex<'_, S>, ring: Faces<'_, S>) {
    let (radius, even) = (convex.radius, Linear::splat(1.0));
    match convex.core {
        _ if S::DIM == 2 => convex_faces(convex, ring),
        Core::Cuboid { half_extents } => hull_outline(&Hull::<S>::cuboid(half_extents), radius, ring),
        Core::Hull(hull) | Core::ErodedHull(hull, _) => hull_outline(hull, radius, ring),
        Core::Point | Core::Points(_) => lathed_outline::<S>(&capsule_profile(0.0, radius), even, ring),
        Core::Segment { half_height } => lathed_outline::<S>(&capsule_profile(half_height, radius), even, ring),
        Core::Ellipsoid { radii } => lathed_outline::<S>(&capsule_profile(0.0, 1.0), radii, ring),
        Core::Cylinder { half_height: h, radius } => {
            lathed_outline::<S>(&[[0.0, -h], [radius, -h], [radius, h], [0.0, h]], even, ring);
        }
        Core::Cone { half_height: h, radius } => lathed_outline::<S>(&[[0.0, -h], [radius, -h], [0.0, h]], even, ring),
    }
}

/// The cosine and sine at each corner of quarter `index` of a circle, both ends included.
fn quarter(index: usize) -> impl Iterator<Item = [f32; 2]> {
    DETAIL.quarter_circle().map(move |[x, y]| (0..index).fold([x as f32, y as f32], |[x, y], _| [-y, x]))
}

/// The `[radius, height]` of each corner of a capsule's side, from the bottom up.
fn capsule_profile(half_height: f32, radius: f32) -> Vec<[f32; 2]> {
    let cap = |index: usize, lift: f32| quarter(index).map(move |[x, y]| [x * radius, y * radius + lift]);
    let mut corners: Vec<_> = cap(3, -half_height).chain(cap(0, half_height)).collect();
    corners.dedup();
    corners
}

/// Four meridians and the widest circles of the solid that `profile` makes about y, stretched along each axis.
fn lathed_outline<S: Space>(profile: &[[f32; 2]], stretch: Vect<S>, ring: Faces<'_, S>) {
    let point = |[radius, height]: [f32; 2], [x, z]: [f32; 2]| {
        Vect::<S>::from_fn(|i| [radius * x, height, -radius * z][i]).times(stretch)
    };
    for direction in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
        profile.windows(2).for_each(|ends| ring(&[point(ends[0], direction), point(ends[1], direction)]));
    }
    let widest = profile.iter().map(|corner| corner[0]).fold(0.0, Real::at_least);
    for &corner in profile.iter().filter(|corner| corner[0] == widest) {
        let circle = (0..4).flat_map(|index| quarter(index).skip(1));
        ring(&circle.map(|direction| point(corner, direction)).collect::<Vec<_>>());
    }
}

/// Each edge, or on a rounded hull the border of the strip that it becomes.
fn hull_outline<S: Space>(hull: &Hull<S>, radius: f32, ring: Faces<'_, S>) {
    for edge in &hull.edges {
        let ends = edge.vertices.map(|i| hull.vertices[usize::from(i)]);
        if radius == 0.0 {
            ring(&ends);
            continue;
        }
        let [from, to] = edge.faces.map(|i| Precise::<S>::of(hull.planes[usize::from(i)].normal));
        let normals = arc(from, to, DETAIL);
        let out = normals.iter().map(|normal| ends[0] + normal.rounded() * radius);
        let back = normals.iter().rev().map(|normal| ends[1] + normal.rounded() * radius);
        ring(&out.chain(back).collect::<Vec<_>>());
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
