//! Turns a mesh into a solid of convex pieces, with the mesh's own mass.
//!
//! | Modules | Do |
//! | --- | --- |
//! | `soup`, `patches`, `holes`, `model` | mend the mesh into closed shells and open sheets, and weigh those |
//! | `tree`, `guards` | mark the free space that pieces must leave open |
//! | `part`, `choice` | cut by planes, as CoACD does (Wei et al., 2022), until no hull covers a guard |
//! | `merge` | join what need not have been cut |
//!
//! Only IEEE arithmetic and square roots are used, and every sort is stable or has no ties. So the pieces are the same
//! on every platform.

mod choice;
mod guards;
mod holes;
mod merge;
mod model;
mod part;
mod patches;
mod soup;
mod tree;

use crate::Geometry;
use crate::bulk::Bulk;
use crate::error::{GeometryError, Result, check_count};
use crate::geometry::Storage;
use crate::hull::{Hull, PrecisePlane, RoughHull, Roughness};
use crate::limits::{MAX_DECOMPOSED_FACES, MAX_HULL_VERTICES, MAX_PIECES, MIN_SIZE};
use crate::pieces::Pieces;
use crate::precise::{Point, at_least, best_of};
use crate::surface::Layout;
use model::Model;
use part::Part;
use scruff_math::D3;
use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::Arc;
use tree::Tree;

const TOLERANCES: RangeInclusive<f32> = 1e-3..=1.0;
/// The most cuts are this over the tolerance's share of the size.
const CUTS: f64 = 4.0;
/// How far a piece's corners are thinned out, as a share of the tolerance.
const SHAVING: f64 = 0.25;
/// How near a plane a point counts as in it, as a share of the size.
const FLUSH: f64 = 5e-5;
/// The share of its hull's volume that a convex shell fills.
const CONVEX: f64 = 0.995;

impl Geometry<D3> {
    /// The tolerance of [`decomposed`](Self::decomposed), as a share of the mesh's longest side.
    pub const DECOMPOSITION_TOLERANCE: f32 = 0.02;

    /// This mesh as a solid that can be dynamic. A shape that already can is given back as it is.
    ///
    /// The solid has the mesh's own volume, centre and inertia, and collides as convex pieces: one for a convex mesh,
    /// and one for each part of a mesh of convex parts. Small holes are closed, and an open sheet gets a thickness.
    /// The result is the same on every platform.
    #[doc(alias("convex_decomposition", "vhacd", "coacd"))]
    pub fn decomposed(&self) -> Result<Self> {
        self.decomposed_within(Self::DECOMPOSITION_TOLERANCE)
    }

    /// As [`decomposed`](Self::decomposed), with pieces that stand out from the mesh by about `tolerance` at most.
    ///
    /// That is a share, from 0.001 to 1, of the longest side of the mesh's bounds. A hollow that is deeper, and more
    /// than twice as wide, stays open. A smaller tolerance gives more pieces, and the same mass.
    ///
    /// ```
    /// use scruff_geom::Geometry;
    ///
    /// let corners = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0]];
    /// let solid = Geometry::mesh(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?.decomposed_within(0.005)?;
    /// assert_eq!(solid.mass_properties(1.0).mass, 1.0);
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    #[doc(alias("fidelity", "concavity"))]
    pub fn decomposed_within(&self, tolerance: f32) -> Result<Self> {
        if !TOLERANCES.contains(&tolerance) {
            let (least, most) = TOLERANCES.into_inner();
            return Err(GeometryError::OutOfRange { argument: "tolerance", value: tolerance, least, most });
        }
        let Storage::Surface(surface) = &self.0 else {
            return if self.can_be_dynamic() { Ok(self.clone()) } else { Err(self.unsupported("decomposed")) };
        };
        let Layout::Mesh { faces, .. } = surface.unscaled().0 else { return Err(self.unsupported("decomposed")) };
        let model = Model::of(surface, faces);
        let (origin, job) = (model.origin, Job::new(&model, f64::from(tolerance)));
        let clouds = job.pieces(surface.facet_count() as usize)?;
        let hulls = clouds.iter().map(|cloud| solid_hull(cloud, origin, job.flush)).collect::<Result<Vec<_>>>()?;
        // A mesh that passes through itself can have moments that no solid has. Its pieces' must then do.
        let bulk = Bulk::of(origin, &model.sums).filter(|bulk| bulk.check(&hulls).is_ok());
        Ok(Self(match (&hulls[..], bulk) {
            ([hull], _) if bulk.is_none_or(|bulk| bulk.is_like(&hull.mass)) => {
                Storage::Hull { hull: Arc::new(hull.clone()), radius: 0.0 }
            }
            _ => Storage::Pieces(Arc::new(Pieces::from_hulls(hulls)?.weighing(bulk))),
        }))
    }
}

/// One decomposition's mesh and lengths.
struct Job<'a> {
    model: &'a Model,
    tolerance: f64,
    /// How near a plane a point counts as in it.
    flush: f64,
    max_cuts: usize,
    /// A nearly convex mesh never needs it.
    tree: OnceCell<Tree<'a>>,
}

impl<'a> Job<'a> {
    fn new(model: &'a Model, share: f64) -> Self {
        let flush = at_least(FLUSH * model.size, 2.0 * model.noise);
        // The guards must stand clear of the thickness that sheets and slivers are given.
        let least = 2.0 * if model.sheets.is_empty() { flush } else { model.skin };
        let max_cuts = ((CUTS / share) as usize).clamp(64, MAX_PIECES / 4);
        Self { model, tolerance: at_least(share * model.size, least), flush, max_cuts, tree: OnceCell::new() }
    }

    fn tree(&self) -> &Tree<'a> {
        self.tree.get_or_init(|| Tree::new(&self.model.points, &self.model.triangles))
    }

    fn roughness(&self, is_sheet: bool) -> Roughness {
        let skin = if is_sheet { self.model.skin } else { 0.1 * self.flush };
        Roughness { max_corners: MAX_HULL_VERTICES, tolerance: SHAVING * self.tolerance, skin }
    }

    /// The height of `point` over `plane`, and exactly zero if it is in it.
    #[inline(always)]
    fn height(&self, plane: &PrecisePlane, point: Point) -> f64 {
        let height = plane.height(point);
        if height.abs() <= self.flush { 0.0 } else { height }
    }

    /// The points of each piece.
    fn pieces(&self, faces: usize) -> Result<Vec<Vec<Point>>> {
        let (mut parts, model) = (self.whole_parts(), self.model);
        let corners: Vec<_> = parts.iter().flat_map(|part| &part.hull.corners).copied().collect();
        let mut guards = guards::candidates(model, &RoughHull::new(&corners, self.roughness(false)), self.tolerance);
        if !guards.is_empty() || !model.sheets.is_empty() {
            check_count("faces to decompose", faces, 0, MAX_DECOMPOSED_FACES)?;
        }
        if !guards.is_empty() {
            guards::retain_free(&mut guards, model, self.tree(), self.tolerance);
            guards.sort_by(|a, b| a.at[0].total_cmp(&b.at[0]));
        }
        for part in &mut parts {
            part.guards = guards::covered(&guards, &part.hull).collect();
        }
        // Convex parts are kept as they were made, unless they are mere details of something concave.
        if parts.iter().all(|part| part.guards.is_empty()) {
            return Ok(parts.into_iter().map(|part| self.kept(part)).collect());
        }
        Ok(merge::merge(self, self.cut(parts), &guards).into_iter().map(|hull| hull.corners).collect())
    }

    fn whole_parts(&self) -> Vec<Part> {
        let Model { shells, sheets, .. } = self.model;
        let all = 0..sheets.start;
        let shells = if shells.len() + self.max_cuts < MAX_PIECES { shells } else { std::slice::from_ref(&all) };
        shells.iter().chain([sheets]).filter(|range| !range.is_empty()).map(|r| Part::whole(self, r.clone())).collect()
    }

    /// A convex shell keeps all its corners. One that is only nearly convex is approximate anyway, and keeps fewer.
    fn kept(&self, part: Part) -> Vec<Point> {
        let cone = |&triangle| soup::area(soup::corners(&part.points, triangle)).dot(part.points[triangle[0] as usize]);
        let volume = part.triangles.iter().map(cone).sum::<f64>() / 6.0;
        let full = || RoughHull::new(&part.points, Roughness { tolerance: self.flush, ..self.roughness(false) });
        let is_convex = !part.is_sheet() && volume >= CONVEX * part.hull.volume && volume >= CONVEX * full().volume;
        if is_convex { part.points } else { part.hull.corners }
    }

    /// Cuts the worst part until none covers a guard, or the cuts run out.
    fn cut(&self, parts: Vec<Part>) -> Vec<RoughHull> {
        let rated = |part: Part| {
            let stride = part.guards.len() / 64 + 1;
            let weights = part.guards.iter().step_by(stride).map(|guard| choice::weight(self, &part.hull, guard));
            (weights.sum::<f64>() * stride as f64, part)
        };
        let mut parts: Vec<_> = parts.into_iter().map(rated).collect();
        for _ in 0..self.max_cuts {
            let (worst, cost) = best_of(parts.len(), |i| parts[i].0);
            if cost <= 0.0 {
                break;
            }
            let part = &parts[worst].1;
            let halves =
                |plane: PrecisePlane| part.behind(self, plane, true).zip(part.behind(self, plane.flipped(), false));
            match choice::ranked_planes(self, part).into_iter().find_map(halves) {
                Some((back, front)) => {
                    parts[worst] = rated(back);
                    parts.push(rated(front));
                }
                None => parts[worst].0 = 0.0,
            }
        }
        parts.into_iter().map(|(_, part)| part.hull).collect()
    }
}

/// The hull of a piece, thickened by `skin` or more if rounding to `f32` leaves it flat.
fn solid_hull(cloud: &[Point], origin: Point, skin: f64) -> Result<Hull<D3>> {
    let hull = |nudges: &[Point]| {
        Hull::new(
            cloud.iter().flat_map(|&at| nudges.iter().map(move |&nudge| (at + origin + nudge).rounded())).collect(),
        )
    };
    let mut result = hull(&[Point::ZERO]);
    for factor in [1.0, 4.0, 16.0] {
        if matches!(result, Err(GeometryError::Flat | GeometryError::TooFew { .. })) {
            let step = factor * at_least(skin, f64::from(MIN_SIZE));
            result = hull([0, 1, 2].map(|axis| [step, -step].map(|step| Point::axis(axis) * step)).as_flattened());
        }
    }
    result
}
