//! A concave solid as convex pieces.

use crate::bulk::Bulk;
use crate::bvh::Bvh;
use crate::error::{GeometryError, Result, check_count, check_points};
use crate::geometry::Storage;
use crate::hull::Hull;
use crate::limits::{MAX_HULL_VERTICES, MAX_OUTLINE_POINTS, MAX_PIECES};
use crate::mass::{MassProperties, Moments};
use crate::outline::{self, Joining};
use crate::precise::Flat;
use scruff_math::prelude::*;
use scruff_math::{Aabb, D2, Vec2, Vect};
use std::sync::Arc;

/// One convex piece, in the whole shape's frame.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Piece<S: Space> {
    pub hull: Hull<S>,
    /// For each face, whether it is a cut through the polygon and no part of its outline. In space, never.
    pub inner: Vec<bool>,
    /// For each vertex of a polygon's piece, the normals of the outline's edges that end and start there.
    pub outline_normals: Vec<[Vect<S>; 2]>,
    /// Its place in the list that the solid was made from.
    pub(crate) source: u32,
}

/// A concave polygon, or a decomposed mesh.
#[doc(hidden)]
pub struct Pieces<S: Space> {
    pub pieces: Vec<Piece<S>>,
    /// A polygon's outline, counter-clockwise and without straight corners. Empty in space.
    pub outline: Vec<Vect<S>>,
    pub(crate) bvh: Bvh<S>,
    /// At a density of 1.
    pub(crate) mass: MassProperties<S>,
    /// What `mass` comes from, if not from the pieces.
    pub(crate) bulk: Option<Bulk>,
    /// The volume and the centroid of the pieces themselves.
    pub(crate) filled: (f32, Vect<S>),
    pub(crate) inner_radius: f32,
    /// The distance from the centre of mass to the farthest vertex.
    pub(crate) reach: f32,
}

impl<S: Space> Pieces<S> {
    fn new(mut pieces: Vec<Piece<S>>, outline: Vec<Vect<S>>) -> Self {
        let (bvh, order) = Bvh::new(&pieces.iter().map(|piece| piece.hull.bounds).collect::<Vec<_>>());
        let hulls = || pieces.iter().map(|piece| &piece.hull);
        let mass = Moments::of_hulls(bvh.bounds.center(), hulls()).properties(1.0);
        let inner_radius = hulls().map(|hull| hull.inner_radius).fold(f32::MAX, Real::at_most);
        let (reach, mut places) = (reach(&pieces, mass.center), vec![0; order.len()]);
        for (place, &source) in order.iter().enumerate() {
            (places[source as usize], pieces[source as usize].source) = (place, source);
        }
        pieces.sort_by_cached_key(|piece| places[piece.source as usize]);
        Self { pieces, outline, bvh, mass, bulk: None, filled: (mass.mass, mass.center), inner_radius, reach }
    }

    /// With the mass of `bulk`, if there is one.
    pub(crate) fn weighing(self, bulk: Option<Bulk>) -> Self {
        let mass = bulk.map_or(self.mass, |bulk| bulk.properties());
        Self { mass, bulk, reach: reach(&self.pieces, mass.center), ..self }
    }

    /// The hull of a solid that is one piece with a mass of its own. It collides as any hull does.
    #[inline]
    pub(crate) fn lone_hull(&self) -> Option<&Hull<S>> {
        if let ([piece], Some(_)) = (&self.pieces[..], &self.bulk) { Some(&piece.hull) } else { None }
    }

    pub(crate) fn from_hulls(hulls: Vec<Hull<S>>) -> Result<Self> {
        check_count("pieces", hulls.len(), 1, MAX_PIECES)?;
        let piece = |hull: Hull<S>| Piece {
            inner: vec![false; hull.planes.len()],
            outline_normals: Vec::new(),
            source: 0,
            hull,
        };
        Ok(Self::new(hulls.into_iter().map(piece).collect(), Vec::new()))
    }

    /// The bounds in its own frame.
    pub fn bounds(&self) -> &Aabb<S> {
        &self.bvh.bounds
    }

    /// Visits the index of each piece whose bounds overlap the local `bounds`, in order, while `visit` says to go on.
    pub fn pieces_in(&self, bounds: &Aabb<S>, visit: &mut dyn FnMut(u32) -> bool) {
        self.bvh.overlapping(bounds, visit);
    }
}

fn reach<S: Space>(pieces: &[Piece<S>], from: Vect<S>) -> f32 {
    let vertices = pieces.iter().flat_map(|piece| &piece.hull.vertices);
    vertices.map(|&vertex| (vertex - from).length()).fold(0.0, Real::at_least)
}

impl<S: Space> std::fmt::Debug for Pieces<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Pieces").field("count", &self.pieces.len()).field("bounds", self.bounds()).finish()
    }
}

/// The sine of a turn too slight to be a corner.
const STRAIGHT: f64 = 1e-5;

/// The solid within a simple outline: one hull if it is convex.
pub(crate) fn polygon(points: Vec<Vec2>) -> Result<Storage<D2>> {
    let outline = clean_outline(&points)?;
    let precise: Vec<_> = outline.iter().map(|&point| Flat::of(point)).collect();
    let count = outline.len();
    let corner = |i: usize| precise[i % count];
    if count <= MAX_HULL_VERTICES && outline::corners(&precise).all(|corner| outline::signed_area(corner) > 0.0) {
        return Ok(Storage::Hull { hull: Arc::new(Hull::new(outline)?), radius: 0.0 });
    }
    let joining = Joining { max_corners: MAX_HULL_VERTICES, least_turn: STRAIGHT };
    let normal = |i: usize| (corner(i + 1) - corner(i)).right().normalized().rounded();
    let piece = |part: &Vec<usize>| Piece {
        hull: Hull::from_outline(part.iter().map(|&i| outline[i]).collect()),
        inner: (0..part.len()).map(|i| part[(i + 1) % part.len()] != (part[i] + 1) % count).collect(),
        outline_normals: part.iter().map(|&i| [normal(i + count - 1), normal(i)]).collect(),
        source: 0,
    };
    let pieces: Vec<Piece<D2>> = outline::convex_parts(&precise, joining).iter().map(piece).collect();
    if !pieces.iter().any(|piece| piece.hull.is_solid()) {
        return Err(GeometryError::Flat);
    }
    Ok(Storage::Pieces(Arc::new(Pieces::new(pieces, outline))))
}

/// The outline counter-clockwise, without repeated points or straight corners. Cleaning it again changes nothing.
fn clean_outline(points: &[Vec2]) -> Result<Vec<Vec2>> {
    check_points("points", points, 3, MAX_OUTLINE_POINTS)?;
    let mut kept: Vec<_> = (0..points.len()).filter(|&i| points[i] != points[(i + 1) % points.len()]).collect();
    let is_straight = |kept: &[usize], at: usize| {
        let [a, b, c] = outline::corner(kept, at).map(|i| Flat::of(points[i]));
        outline::turn([a, b, c]).abs() < STRAIGHT && (b - a).dot(c - b) > 0.0
    };
    let mut start = 0;
    while let Some(at) = (start..kept.len()).find(|&at| is_straight(&kept, at)) {
        kept.remove(at);
        // Only its neighbours can have become straight.
        start = if at == kept.len() { 0 } else { at.saturating_sub(1) };
    }
    if kept.len() < 3 {
        return Err(GeometryError::Flat);
    }
    let precise: Vec<_> = kept.iter().map(|&i| Flat::of(points[i])).collect();
    if let Some([first, second]) = outline::crossing(&precise) {
        return Err(GeometryError::CrossesItself { first: kept[first], second: kept[second] });
    }
    if precise.windows(2).map(|side| (side[0] - precise[0]).wedge(side[1] - precise[0])).sum::<f64>() < 0.0 {
        kept.reverse();
    }
    Ok(kept.into_iter().map(|i| points[i]).collect())
}
