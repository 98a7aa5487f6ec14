//! Static geometry (half-spaces, chains, meshes, heightfields and flush tiles) and concave solids.
//!
//! All but the first are made of convex parts. Colliding each part alone would give ghost contacts at the internal
//! edges between them, so those are found and replaced: within a surface by `internal_edge`, and between solids by
//! `seam`.

mod cover;
mod facet;
pub mod facet_axis;
mod half_space;
mod internal_edge;
mod seam;
mod surface;

use crate::convex::{self, ConvexPairs};
use crate::dimension::Dimension;
use crate::input::{Neighbours, Placed};
use crate::job::Job;
use crate::merge::Merger;
use crate::solid::Solid;
use crate::tuning::MAX_MANIFOLDS;
use cover::Cover;
use facet_axis::FacetPairs;
use scruff_geom::{Convex, Core, Form, Pieces};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose};
use seam::Tile;
use surface::SurfaceWork;

#[derive(Debug, Default)]
pub struct StaticWork<S: Space> {
    surface: SurfaceWork<S>,
    merger: Merger<S>,
}

/// Keeps, replaces or drops the manifold of a convex static shape `a`, by what its neighbours hide of it.
#[inline(never)]
pub fn fix_tile<S: Dimension>(a: &Solid<S>, b: &Solid<S>, neighbours: Neighbours<S>, job: &mut Job<S>) {
    Tile::whole(*a, Some(neighbours)).fix_internal_edges(b, 0, job);
}

/// Any pair but two convex solids.
#[inline(never)]
pub fn collide<S: ConvexPairs + FacetPairs>(
    a: &Placed<S>,
    b: &Placed<S>,
    neighbours: Option<Neighbours<S>>,
    job: &mut Job<S>,
    work: &mut StaticWork<S>,
) -> f32 {
    match b.geometry.form() {
        Form::Convex(convex) => against_part(a, &Tile::whole(job.solid(&convex, &b.pose), None), neighbours, job, work),
        Form::Pieces(pieces) => {
            let bounds = a.geometry.bounds(&b.pose.localize(&a.pose));
            let bound = each_piece(pieces, &b.pose, &bounds, None, job, |part, job| {
                against_part(a, part, neighbours, job, work)
            });
            let is_round = a.geometry.as_convex().is_some_and(|convex| job.solid(&convex, &a.pose).is_round());
            work.merger.merge(0, job.out.len(), is_round, job);
            bound
        }
        _ if a.geometry.can_be_dynamic() => job.flipped(|job| collide(b, a, None, job, work)),
        _ => 0.0,
    }
}

/// Any shape against a convex solid or one piece of a concave one.
fn against_part<S: ConvexPairs + FacetPairs>(
    a: &Placed<S>,
    b: &Tile<S>,
    neighbours: Option<Neighbours<S>>,
    job: &mut Job<S>,
    work: &mut StaticWork<S>,
) -> f32 {
    let start = job.out.len();
    let bound = match a.geometry.form() {
        Form::Convex(convex) => parts(&Tile::whole(job.solid(&convex, &a.pose), neighbours), b, job),
        Form::HalfSpace { normal } => {
            half_space::collide(a.pose.position, a.pose.rotation.rotate(normal), &b.solid, job)
        }
        Form::Surface(surface) => work.surface.collide(surface, &a.pose, b, &Cover::of(neighbours), job),
        Form::Pieces(pieces) => {
            let bounds = b.solid.convex().bounds(&a.pose.localize(&b.solid.pose));
            each_piece(pieces, &a.pose, &bounds, neighbours, job, |part, job| parts(part, b, job))
        }
    };
    work.merger.merge(start, MAX_MANIFOLDS, b.solid.is_round(), job);
    bound
}

/// Collides each piece that is near the local `bounds`, and gives a bound on the distance to all of them.
fn each_piece<S: Dimension>(
    pieces: &Pieces<S>,
    pose: &Pose<S>,
    bounds: &Aabb<S>,
    neighbours: Option<Neighbours<S>>,
    job: &mut Job<S>,
    mut collide: impl FnMut(&Tile<S>, &mut Job<S>) -> f32,
) -> f32 {
    let margin = 2.0 * job.speculative;
    let mut bound =
        margin.at_least((pieces.bounds().min - bounds.max).max(bounds.min - pieces.bounds().max).greatest());
    pieces.pieces_in(&bounds.grown(margin), &mut |index| {
        let (piece, start) = (&pieces.pieces[index as usize], job.out.len());
        let solid = job.solid(&Convex::sharp(Core::Hull(&piece.hull)), pose);
        let cover = Cover::of(neighbours).with_siblings(pieces, pose, index);
        bound = collide(&Tile { solid, inner: &piece.inner, cover }, job).at_most(bound);
        // Two pieces must not give the same feature id.
        for point in job.out[start..].iter_mut().flat_map(|manifold| &mut manifold.points) {
            point.id = point.id.wrapping_mul(0x9e37_79b1).wrapping_add(index);
        }
        true
    });
    bound
}

/// Two convex solids or pieces, either of which may have internal edges.
fn parts<S: ConvexPairs>(a: &Tile<S>, b: &Tile<S>, job: &mut Job<S>) -> f32 {
    // One cache cannot serve many pairs of pieces.
    *job.cache = 0;
    let start = job.out.len();
    let bound = convex::collide(&a.solid.convex(), &a.solid.pose, &b.solid.convex(), &b.solid.pose, job);
    let bound = if job.out.len() > start { 0.0 } else { bound };
    a.fix_internal_edges(&b.solid, start, job);
    b.fix_internal_edges_flipped(&a.solid, start, job);
    bound
}
