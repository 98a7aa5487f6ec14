//! The faces of a mesh, a chain or a heightfield that a box or a convex solid touches.
//!
//! The surface's BVH finds the facets nearby, and a [face test](crate::face) judges each. Those tests are 3D, so a
//! chain is taken to lie in the plane z = 0.

use super::nearest::touches;
use super::parts::Part;
use super::{faces_in_box, is_sound_pose};
use crate::convex::{Convex, Core};
use crate::face::{self, Clipper, CollisionMap, MapError, Plane};
use crate::geometry::Form;
use crate::surface::{Facet, MAX_FACET_CORNERS, Surface};
use crate::{Geometry, ShapeSpace};
use arrayvec::ArrayVec;
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Pose, Vec3, Vect};

/// How a box query judges a face.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum BoxTest<'a> {
    /// By its vertices, as [`face::box_vertices`] does. It misses a face that crosses with no vertex inside.
    Vertices,
    /// By the points of its shape's [`collision_map`](Geometry::collision_map), as [`face::box_map`] does. A face
    /// that the map was not made from is judged exactly.
    Map(&'a CollisionMap),
    /// By clipping it to the box, as [`face::convex`] does.
    Exact,
}

impl<S: ShapeSpace> Geometry<S> {
    /// [`query::faces_in_box`](faces_in_box), for a box in the shape's own frame.
    #[inline]
    pub fn faces_in_box(&self, bounds: &Aabb<S>, test: BoxTest<'_>, faces: &mut Vec<u32>) {
        faces_in_box(self, &Pose::default(), bounds, test, faces);
    }

    /// Points on a mesh, a chain or a heightfield, at most `spacing` (m) from anywhere on it, for [`BoxTest::Map`].
    /// The map's own faces are the convex parts of the shape's, in no stated order.
    pub fn collision_map(&self, spacing: f32) -> Result<CollisionMap, MapError> {
        let surface = if let Form::Surface(surface) = self.form() { Some(surface) } else { None };
        let facets =
            surface.into_iter().flat_map(|surface| (0..surface.facet_count()).map(|index| surface.facet(index)));
        CollisionMap::of_facets(facets.map(|facet| corners_at(&facet, |corner| corner)), spacing)
    }
}

pub(crate) fn in_box<S: ShapeSpace>(
    target: &Geometry<S>,
    pose: &Pose<S>,
    bounds: &Aabb<S>,
    test: BoxTest<'_>,
    faces: &mut Vec<u32>,
) {
    faces.clear();
    let Form::Surface(surface) = target.form() else { return };
    // The box may be endless, so only its part near the shape is used.
    let whole = target.bounds(pose);
    let near = whole.grown(whole.half_extents().greatest());
    if !(is_sound_pose(pose) && bounds.overlaps(bounds) && bounds.overlaps(&near)) {
        return;
    }
    let bounds = Aabb::<S>::new(bounds.min.max(near.min), bounds.max.min(near.max));
    let local = padded(&bounds.transformed(&pose.inverse()), pose);
    let (planes, mut clipper) = (box_planes(&bounds), Clipper::default());
    let (lifted_bounds, lifted_local) = (lifted_box(&bounds), lifted_box(&local));
    let is_inside = |point: Vec3| bounds.contains_point(pose.transform(Linear::from_fn(|axis| point[axis])));
    list(surface, &local, faces, |facet| {
        let (index, corners) = (facet.index as usize, corners_at(facet, |corner| pose.transform(corner)));
        let holds_vertex = || face::box_vertices(&lifted_bounds, [&corners]).next().is_some();
        match test {
            BoxTest::Vertices => holds_vertex(),
            BoxTest::Map(map) if map.is_of(index, &corners_at(facet, |corner| corner)) => {
                map.touches(index, &lifted_local, is_inside)
            }
            // Most faces in a large box have a vertex in it, and need no clipping.
            BoxTest::Map(_) | BoxTest::Exact => holds_vertex() || clipper.meets(&planes, &corners),
        }
    });
}

pub(crate) fn overlapping<S: ShapeSpace>(
    target: &Geometry<S>,
    pose: &Pose<S>,
    solid: &Geometry<S>,
    solid_pose: &Pose<S>,
    faces: &mut Vec<u32>,
) {
    faces.clear();
    let Form::Surface(surface) = target.form() else { return };
    let local = pose.localize(solid_pose);
    if !is_sound_pose(&local) {
        return;
    }
    let bounds = padded(&solid.bounds(&local), &local);
    let mut clip_to = |planes: &[Plane]| {
        let mut clipper = Clipper::default();
        let is_hit = |facet: &Facet<S>| clipper.meets(planes, &corners_at(facet, |corner| local.untransform(corner)));
        list(surface, &bounds, faces, is_hit);
    };
    match solid.form() {
        Form::HalfSpace { normal } => clip_to(&[Plane::new(lifted(normal), 0.0)]),
        Form::Convex(Convex { core: Core::Cuboid { half_extents }, radius: 0.0 }) => {
            clip_to(&box_planes(&Aabb::<S>::around(Linear::zero(), half_extents)));
        }
        Form::Convex(Convex { core: Core::Hull(hull), radius: 0.0 }) => {
            clip_to(&hull.planes.iter().map(|side| Plane::new(lifted(side.normal), side.offset)).collect::<Vec<_>>());
        }
        // A curved solid has no planes to clip by, so GJK decides.
        Form::Convex(convex) => list(surface, &bounds, faces, |facet| touches(&Part::Facet(facet), &convex, &local)),
        Form::Pieces(_) | Form::Surface(_) => {}
    }
}

/// Lists, once each and in order, the faces of those facets near the local `bounds` that pass a test.
fn list<S: Space>(
    surface: &Surface<S>,
    bounds: &Aabb<S>,
    faces: &mut Vec<u32>,
    mut is_hit: impl FnMut(&Facet<S>) -> bool,
) {
    surface.facets_in(bounds, &mut |facet| {
        faces.extend(is_hit(facet).then_some(facet.face));
        true
    });
    faces.sort_unstable();
    faces.dedup();
}

/// `bounds`, which were taken through `pose`, grown by as much as that can have rounded them.
fn padded<S: Space>(bounds: &Aabb<S>, pose: &Pose<S>) -> Aabb<S> {
    let magnitude = bounds.min.abs().max(bounds.max.abs()) + pose.position.abs();
    bounds.grown(8.0 * f32::EPSILON * magnitude.greatest())
}

fn box_planes<S: Space>(bounds: &Aabb<S>) -> ArrayVec<Plane, 6> {
    let sides = |i: usize| [Plane::new(Vec3::axis(i), bounds.max[i]), Plane::new(-Vec3::axis(i), -bounds.min[i])];
    (0..S::DIM).flat_map(sides).collect()
}

/// A facet's corners in 3D, each moved by `place`.
fn corners_at<S: Space>(facet: &Facet<S>, place: impl Fn(Vect<S>) -> Vect<S>) -> ArrayVec<Vec3, MAX_FACET_CORNERS> {
    facet.corners().iter().map(|&corner| lifted(place(corner))).collect()
}

fn lifted<V: Linear<f32>>(vector: V) -> Vec3 {
    Vec3::from_fn(|axis| if axis < V::LEN { vector[axis] } else { 0.0 })
}

fn lifted_box<S: Space>(bounds: &Aabb<S>) -> Aabb<D3> {
    Aabb::new(lifted(bounds.min), lifted(bounds.max))
}
