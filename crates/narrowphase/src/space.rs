//! What differs between the plane and space, and the entry points that are compiled in this crate.

use crate::convex::{boxes, capsule, general, hulls, polygons};
use crate::job::{Job, Scratch};
use crate::level::{Sheet, Touch, facet};
use crate::pair::dispatch;
use crate::solid::Solid;
use crate::{Manifold, Neighbours, PairCache, Placed, Tolerances};
use scruff_geom::{Convex, Core, Hull, ShapeSpace, face};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Quat, Rot, Rot2, Vec2, Vec3, Vect};

/// A space that has contacts: [`D2`] or [`D3`].
pub trait ContactSpace: ShapeSpace + Dimension {}

impl ContactSpace for D2 {}
impl ContactSpace for D3 {}

pub trait Dimension: ShapeSpace {
    fn collide(
        a: &Placed<'_, Self>,
        b: &Placed<'_, Self>,
        tolerances: Tolerances,
        neighbours: Option<Neighbours<'_, Self>>,
        cache: &mut PairCache,
        scratch: &mut Scratch<Self>,
        out: &mut Vec<Manifold<Self>>,
    ) -> f32;

    /// The turned axes. In the plane the third is zero.
    fn axes(rotation: Rot<Self>) -> [Vect<Self>; 3];

    /// The direction out of a face with this `normal` across an edge that runs along `span`, about as long as the edge.
    /// In the plane a face's two edges are its ends, each reached by running along the face.
    fn outward(span: Vect<Self>, normal: Vect<Self>) -> Vect<Self>;

    /// The unit normal on the side from which a face's corners run counter-clockwise, or on a segment's right.
    fn normal_of(corners: &[Vect<Self>]) -> Option<Vect<Self>>;

    /// Two convex shapes, neither of which is a ball.
    fn convex_pair(
        a: &Convex<Self>,
        at_a: &Pose<Self>,
        b: &Convex<Self>,
        at_b: &Pose<Self>,
        job: &mut Job<Self>,
    ) -> f32;

    /// A ball or an ellipsoid against a facet.
    fn round_touch(sheet: &Sheet<Self>, round: &Solid<Self>, job: &Job<Self>) -> Touch<Self>;

    /// The pair of edges of a facet and a hull that separates them best, if it beats `gap`.
    fn edge_touch(
        sheet: &Sheet<Self>,
        hull: &Hull<Self>,
        solid: &Solid<Self>,
        gap: f32,
        slop: f32,
    ) -> Option<Touch<Self>>;
}

impl Dimension for D2 {
    #[inline(never)]
    fn collide(
        a: &Placed<'_, Self>,
        b: &Placed<'_, Self>,
        tolerances: Tolerances,
        neighbours: Option<Neighbours<'_, Self>>,
        cache: &mut PairCache,
        scratch: &mut Scratch<Self>,
        out: &mut Vec<Manifold<Self>>,
    ) -> f32 {
        dispatch(a, b, tolerances, neighbours, cache, scratch, out)
    }

    #[inline(always)]
    fn axes(rotation: Rot2) -> [Vec2; 3] {
        [rotation.parts(), rotation.parts().perp(), Vec2::zero()]
    }

    #[inline(always)]
    fn outward(span: Vec2, _: Vec2) -> Vec2 {
        -span
    }

    #[inline]
    fn normal_of(corners: &[Vec2]) -> Option<Vec2> {
        let [from, to] = corners else { return None };
        Some((*from - *to).perp().normalized_or(Vec2::axis(1)))
    }

    #[inline(always)]
    fn convex_pair(
        a: &Convex<Self>,
        at_a: &Pose<Self>,
        b: &Convex<Self>,
        at_b: &Pose<Self>,
        job: &mut Job<Self>,
    ) -> f32 {
        let closed_form = match (a.core, b.core) {
            (Core::Cuboid { half_extents: first }, Core::Cuboid { half_extents: second }) => {
                return polygons::boxes([first, second], [at_a, at_b], [a.radius, b.radius], job);
            }
            (Core::Ellipsoid { .. }, _) | (_, Core::Ellipsoid { .. }) => {
                return general::collide(a, at_a, b, at_b, job);
            }
            (Core::Segment { half_height: first }, Core::Segment { half_height: second }) => {
                capsule::capsules([first, second], [at_a, at_b], [a.radius, b.radius], job)
            }
            (Core::Cuboid { .. }, Core::Segment { .. }) => capsule::on_box(a, at_a, b, at_b, job),
            (Core::Segment { .. }, Core::Cuboid { .. }) => job.flipped(|job| capsule::on_box(b, at_b, a, at_a, job)),
            _ => None,
        };
        closed_form.unwrap_or_else(|| polygons::collide([a, b], [at_a, at_b], job))
    }

    #[inline]
    fn round_touch(sheet: &Sheet<Self>, round: &Solid<Self>, job: &Job<Self>) -> Touch<Self> {
        facet::round_on_segment(sheet, round, job)
    }

    #[inline]
    fn edge_touch(_: &Sheet<Self>, _: &Hull<Self>, _: &Solid<Self>, _: f32, _: f32) -> Option<Touch<Self>> {
        None
    }
}

impl Dimension for D3 {
    #[inline(never)]
    fn collide(
        a: &Placed<'_, Self>,
        b: &Placed<'_, Self>,
        tolerances: Tolerances,
        neighbours: Option<Neighbours<'_, Self>>,
        cache: &mut PairCache,
        scratch: &mut Scratch<Self>,
        out: &mut Vec<Manifold<Self>>,
    ) -> f32 {
        dispatch(a, b, tolerances, neighbours, cache, scratch, out)
    }

    #[inline(always)]
    fn axes(rotation: Quat) -> [Vec3; 3] {
        rotation.axes()
    }

    #[inline(always)]
    fn outward(span: Vec3, normal: Vec3) -> Vec3 {
        span.cross(normal)
    }

    #[inline]
    fn normal_of(corners: &[Vec3]) -> Option<Vec3> {
        face::normal(corners)
    }

    #[inline(always)]
    fn convex_pair(
        a: &Convex<Self>,
        at_a: &Pose<Self>,
        b: &Convex<Self>,
        at_b: &Pose<Self>,
        job: &mut Job<Self>,
    ) -> f32 {
        let sharp = a.radius == 0.0 && b.radius == 0.0;
        // Each of these gives up on the rare poses that its closed form does not cover.
        let closed_form = match (a.core, b.core) {
            (Core::Cuboid { half_extents: first }, Core::Cuboid { half_extents: second }) if sharp => {
                boxes::collide([first, second], [at_a, at_b], job)
            }
            (Core::Cuboid { .. } | Core::Hull(_), Core::Cuboid { .. } | Core::Hull(_)) if sharp => {
                hulls::collide([a, b], [at_a, at_b], job)
            }
            (Core::Segment { half_height: first }, Core::Segment { half_height: second }) => {
                capsule::capsules([first, second], [at_a, at_b], [a.radius, b.radius], job)
            }
            (Core::Cuboid { .. }, Core::Segment { .. }) => capsule::on_box(a, at_a, b, at_b, job),
            (Core::Segment { .. }, Core::Cuboid { .. }) => job.flipped(|job| capsule::on_box(b, at_b, a, at_a, job)),
            _ => return general::collide(a, at_a, b, at_b, job),
        };
        closed_form.unwrap_or_else(|| general::by_distance(&job.solid(a, at_a), &job.solid(b, at_b), job))
    }

    #[inline]
    fn round_touch(sheet: &Sheet<Self>, round: &Solid<Self>, job: &Job<Self>) -> Touch<Self> {
        facet::round_on_polygon(sheet, round, job)
    }

    #[inline]
    fn edge_touch(
        sheet: &Sheet<Self>,
        hull: &Hull<Self>,
        solid: &Solid<Self>,
        gap: f32,
        slop: f32,
    ) -> Option<Touch<Self>> {
        facet::crossing_edges(sheet, hull, solid, gap, slop)
    }
}
