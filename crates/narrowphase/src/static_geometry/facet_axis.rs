//! The axis that best separates a convex shape from one facet, taken alone.

use super::facet::PlacedFacet;
use crate::convex::capsule::CORES_MEET;
use crate::convex::gjk::witness;
use crate::convex::hull_axis::{BestEdge, Ridge};
use crate::dimension::Dimension;
use crate::job::Job;
use crate::lanes::BestFace;
use crate::manifold::Witness;
use crate::segment::{Segment, edges};
use crate::solid::Solid;
use crate::tuning::{BIAS, TIGHT};
use crate::vector::way;
use scruff_geom::{Core, Hull, MAX_FACET_CORNERS, face};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Vect};

/// Which features of a facet and a shape are nearest, or deepest in each other.
pub enum Touch<S: Space> {
    /// No contact, with a lower bound on the distance.
    Apart(f32),
    /// The facet's own normal.
    Face,
    /// A face of the shape, with its normal and the separation.
    OtherFace {
        normal: Vect<S>,
        gap: f32,
    },
    Point(Witness<S>),
    /// Two edges whose lines cross beyond their ends, with the separation.
    Askew(f32),
}

/// The routines against a facet that differ between 2D and 3D.
pub trait FacetPairs: Dimension {
    /// A ball or an ellipsoid against a facet.
    fn round_touch(facet: &PlacedFacet<Self>, round: &Solid<Self>, job: &Job<Self>) -> Touch<Self>;

    /// The pair of edges of a facet and a hull that separates them best, if it separates them by more than `gap`.
    fn edge_touch(
        facet: &PlacedFacet<Self>,
        hull: &Hull<Self>,
        solid: &Solid<Self>,
        gap: f32,
        slop: f32,
    ) -> Option<Touch<Self>>;
}

impl FacetPairs for D2 {
    #[inline]
    fn round_touch(facet: &PlacedFacet<Self>, round: &Solid<Self>, job: &Job<Self>) -> Touch<Self> {
        round_on_segment(facet, round, job)
    }

    #[inline]
    fn edge_touch(_: &PlacedFacet<Self>, _: &Hull<Self>, _: &Solid<Self>, _: f32, _: f32) -> Option<Touch<Self>> {
        None
    }
}

impl FacetPairs for D3 {
    #[inline]
    fn round_touch(facet: &PlacedFacet<Self>, round: &Solid<Self>, job: &Job<Self>) -> Touch<Self> {
        round_on_polygon(facet, round, job)
    }

    #[inline]
    fn edge_touch(
        facet: &PlacedFacet<Self>,
        hull: &Hull<Self>,
        solid: &Solid<Self>,
        gap: f32,
        slop: f32,
    ) -> Option<Touch<Self>> {
        crossing_edges(facet, hull, solid, gap, slop)
    }
}

/// Face test 5 for a ball and face test 6 for an ellipsoid, each grown by the speculative distance.
fn round_on_polygon(facet: &PlacedFacet<D3>, round: &Solid<D3>, job: &Job<D3>) -> Touch<D3> {
    let (center, margin) = (round.pose.position, 2.0 * job.speculative);
    let hit = match round.core {
        Core::Ellipsoid { radii } => {
            face::ellipsoid(center, round.pose.rotation, radii * (1.0 + margin / radii.least()), facet.corners())
        }
        _ => face::sphere(center, round.radius + margin, facet.corners()),
    };
    hit.map_or(Touch::Apart(margin), |hit| on_round(round, hit.point, hit.normal))
}

/// The same two tests in 2D.
fn round_on_segment(facet: &PlacedFacet<D2>, round: &Solid<D2>, _: &Job<D2>) -> Touch<D2> {
    let (ends, center) = (facet.corners(), round.pose.position);
    let Core::Ellipsoid { radii } = round.core else {
        let point = Segment::<D2>::between(ends[0], ends[1]).nearest(center);
        return on_round(round, point, way(center - point, facet.normal).0);
    };
    let shrink = |vector: Vect<D2>| Vect::<D2>::from_fn(|i| vector[i] / radii[i]);
    let [start, end] = [ends[0], ends[1]].map(|end| shrink(round.localize(end)));
    let point = Segment::<D2>::between(start, end).nearest(Linear::zero());
    on_round(round, round.place(point.times(radii)), way(round.rotate(shrink(-point)), facet.normal).0)
}

#[inline(always)]
fn on_round<S: Dimension>(round: &Solid<S>, point: Vect<S>, normal: Vect<S>) -> Touch<S> {
    let separation = round.gap(point, normal);
    Touch::Point(Witness::new(normal, point + normal * separation, separation, 0))
}

/// For any shape but a ball or an ellipsoid. `deepest` is the least separation of its patch on the facet.
pub fn touch<S: FacetPairs>(facet: &PlacedFacet<S>, solid: &Solid<S>, deepest: f32, job: &mut Job<S>) -> Touch<S> {
    let closed_form = match solid.core {
        Core::Cuboid { .. } | Core::Hull(_) if solid.radius == 0.0 => Some(polytope(facet, solid, job)),
        Core::Segment { half_height } if deepest + solid.radius > 0.0 => capsule(facet, solid, half_height, deepest),
        _ => None,
    };
    closed_form.unwrap_or_else(|| match witness(&facet.solid(job), solid, job.speculative) {
        Ok(witness) if witness.point.separation <= facet.gap + BIAS * job.slop && deepest.is_finite() => Touch::Face,
        Ok(witness) => Touch::Point(witness),
        Err(bound) => Touch::Apart(bound),
    })
}

/// A capsule whose core does not pass through the facet.
fn capsule<S: Dimension>(facet: &PlacedFacet<S>, solid: &Solid<S>, half_height: f32, deepest: f32) -> Option<Touch<S>> {
    let core = Segment::<S>::around(solid.pose.position, solid.rotate(Linear::axis(1)) * half_height);
    let (mut nearest, mut least) = ([core.start; 2], f32::INFINITY);
    for edge in edges::<S>(facet.corners()).take(if S::DIM == 2 { 1 } else { MAX_FACET_CORNERS }) {
        let points = edge.closest_points(&core);
        if (points[1] - points[0]).length_squared() < least {
            (nearest, least) = (points, (points[1] - points[0]).length_squared());
        }
    }
    let (normal, distance) = way(nearest[1] - nearest[0], facet.normal);
    if deepest <= distance - solid.radius {
        return Some(Touch::Face);
    }
    let witness = Witness::new(normal, nearest[1] - normal * solid.radius, distance - solid.radius, 0);
    (distance > CORES_MEET * solid.radius).then_some(Touch::Point(witness))
}

/// SAT for a box or a hull: its faces, the facet's normal, and in 3D the pairs of edges.
fn polytope<S: FacetPairs>(facet: &PlacedFacet<S>, solid: &Solid<S>, job: &mut Job<S>) -> Touch<S> {
    let (hull, bias) = (job.work.boxes[0].view(&solid.core), BIAS * job.slop);
    let mut corners = [Linear::zero(); MAX_FACET_CORNERS];
    corners.iter_mut().zip(facet.corners()).for_each(|(local, &corner)| *local = solid.localize(corner));
    let (face, gap) = job.work.simd.run(BestFace(hull, &corners[..facet.corners().len()]));
    if gap > job.speculative {
        return Touch::Apart(gap);
    }
    let best_face = if gap > facet.gap + bias {
        Touch::OtherFace { normal: solid.rotate(hull.planes[face].normal), gap }
    } else {
        Touch::Face
    };
    S::edge_touch(facet, hull, solid, gap.at_least(facet.gap) + bias, job.slop).unwrap_or(best_face)
}

/// The pair of edges that separates a facet and a hull best, if it does better than `bar`.
fn crossing_edges(
    facet: &PlacedFacet<D3>,
    hull: &Hull<D3>,
    solid: &Solid<D3>,
    mut bar: f32,
    slop: f32,
) -> Option<Touch<D3>> {
    let (normal, mut best) = (solid.unrotate(facet.normal), None);
    for (index, edge) in (0..).zip(edges::<D3>(facet.corners())) {
        let (start, span) = (solid.localize(edge.start), solid.unrotate(edge.span));
        let ridge = Ridge { start, span, wings: [normal.cross(span); 2] };
        if let Some((partner, gap)) = solid.simd.run(BestEdge(&ridge, hull, bar)) {
            (best, bar) = (Some((ridge, index, partner)), gap);
        }
    }
    let (ridge, index, partner): (_, u32, _) = best?;
    let (normal, gap) = ridge.against_edge(hull, partner);
    let Some([on_hull, _]) = ridge.crossing(hull, partner, normal * gap, TIGHT * slop) else {
        return Some(Touch::Askew(gap));
    };
    let id = !((facet.index << 3 | index) << 10 ^ partner as u32);
    Some(Touch::Point(Witness::new(-solid.rotate(normal), solid.place(on_hull), gap, id)))
}
