//! The part of a solid that lies within a medium: its volume, its centroid and its waterplane.
//!
//! | overlap | method | error |
//! | --- | --- | --- |
//! | one plane through a box, hull, ball or ellipsoid; two balls | closed forms, in `cut` | none |
//! | one plane through a capsule, cylinder or cone, in space | quadrature, in `cut` | far under 1% |
//! | polytope and polytope | clipping, in `polytope` | none |
//! | polytope and ball or ellipsoid | the divergence theorem, in `unit_ball` | none |
//! | a ball in a capsule or cylinder, in space | quadrature, in `slices` | far under 1% |
//! | a polytope in a capsule, in space | exactly in its domes, and by planes between them, in `capsule` | 1% |
//! | other curved shapes | the smaller as a polytope inside it, the larger as planes around it | 1% |
//! | any solid under a heightfield | as under the plane that fits it best, in `sea` | none on a long wave |
//!
//! The choice of method, and of its fineness, depends on the shapes and not on their poses; the one exception is
//! blended in `pair`. So results are continuous.

mod balls;
mod capsule;
mod cut;
mod integrals;
mod pair;
mod planes;
mod polytope;
mod sea;
mod slices;
#[cfg(test)]
mod tests;
mod unit_ball;
mod wetted;

pub use sea::SeaLevel;
pub use wetted::Wetted;

use crate::ShapeSpace;
use crate::convex::{Convex, Core};
use crate::geometry::{Form, Geometry, Storage};
use pair::Medium;
use scruff_math::prelude::*;
use scruff_math::{Matrix, Pose, Vect};

/// The overlap of a solid and a medium, in the axes of their poses.
///
/// The waterplane is the part of the overlap's boundary that is the medium's surface. Each element of it counts by
/// `w = (outward normal · up) dA`, at `x` from the centroid. Raising the solid by `d` takes `d * waterplane` from
/// the volume, and the two moments tell how turning does the same and how the centroid moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Submersion<S: Space> {
    /// The volume (m³, or m² in 2D).
    pub volume: f32,
    /// The centroid (m).
    pub centroid: Vect<S>,
    /// The sum of `w` (m², or m in 2D).
    pub waterplane: f32,
    /// The sum of `x w`.
    pub waterplane_moment: Vect<S>,
    /// The sum of `x xᵀ w`.
    pub waterplane_spread: Matrix<S>,
}

/// Working space for [`submersion`]. It holds no state, and is kept only to save allocations.
#[derive(Debug, Default)]
pub struct SubmersionScratch<S: Space> {
    cuts: Vec<planes::Cut<S>>,
    heights: Vec<f32>,
    polytope: polytope::Polytope<S>,
}

/// The overlap of `immersed` and `medium`, or `None` if it has no volume. `up` is a unit vector, and matters only to
/// the waterplane. A chain or a mesh encloses nothing. A half-space can only be the medium, as can a heightfield, which
/// then holds all that is under it.
///
/// It is exact between polygons, polyhedra, half-spaces, balls and ellipsoids (but for an ellipsoid and another round
/// shape), and when one shape lies wholly in the other. Otherwise it is within 1% of the immersed shape's volume.
/// It is always continuous. Where the pieces of a decomposed medium overlap each other they count twice, up to the
/// immersed shape's volume. An immersed decomposed mesh has the same share of its own volume under as its pieces do.
///
/// ```
/// use scruff_geom::{Geometry, SubmersionScratch, submersion};
/// use scruff_geom::math::{D2, Pose};
///
/// let (raft, sea) = (Geometry::<D2>::cuboid([2.0, 0.5])?, Geometry::half_space([0.0, 1.0])?);
/// let (pose, up) = (Pose::at([0.0, 0.25].into()), [0.0, 1.0]);
/// let wet = submersion(&raft, &pose, &sea, &Pose::default(), up, &mut SubmersionScratch::default()).unwrap();
/// assert_eq!((wet.volume, wet.centroid[1], wet.waterplane), (1.0, -0.125, 4.0));
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
pub fn submersion<S: ShapeSpace>(
    immersed: &Geometry<S>,
    pose: &Pose<S>,
    medium: &Geometry<S>,
    medium_pose: &Pose<S>,
    up: impl Into<Vect<S>>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    let (relative, up) = (medium_pose.localize(pose), pose.rotation.unrotate(up.into()));
    let wet = match (immersed.form(), medium.form()) {
        (Form::Convex(solid), Form::Convex(medium)) => {
            pair::overlap(&solid, &relative, &Medium::Convex(medium), up, scratch)
        }
        (solid, Form::Surface(_)) => {
            let level = SeaLevel::around(immersed, &relative, medium)?;
            let water = Form::HalfSpace { normal: level.normal };
            solid_in(solid, &level.localize(&relative), water, up, scratch).map(|wet| wet.weighted(level.share))
        }
        (solid, medium) => solid_in(solid, &relative, medium, up, scratch),
    }?;
    let wet = own_share(wet, immersed).placed(pose);
    (wet.volume > 0.0 && wet.centroid.is_finite()).then_some(wet)
}

/// A decomposed mesh displaces its own volume, and when wholly under is lifted at its own centre.
#[inline]
fn own_share<S: ShapeSpace>(wet: Submersion<S>, immersed: &Geometry<S>) -> Submersion<S> {
    match &immersed.0 {
        Storage::Pieces(solid) if solid.bulk.is_some() => {
            let (volume, center) = solid.filled;
            let centroid = wet.centroid + (solid.mass.center - center) * (wet.volume / volume);
            Submersion { centroid, ..wet }.weighted(solid.mass.mass / volume)
        }
        _ => wet,
    }
}

/// The overlap in the frame of `solid`, which lies at `pose` in the medium's frame.
#[inline]
fn solid_in<S: Space>(
    solid: Form<S>,
    pose: &Pose<S>,
    medium: Form<S>,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    match solid {
        Form::Convex(solid) => convex_in(&solid, pose, medium, up, scratch),
        Form::Pieces(solid) => {
            let hulls = solid.pieces.iter().map(|piece| Convex::sharp(Core::Hull(&piece.hull)));
            hulls.filter_map(|hull| convex_in(&hull, pose, medium, up, scratch)).reduce(Submersion::joined)
        }
        Form::HalfSpace { .. } | Form::Surface(_) => None,
    }
}

fn convex_in<S: Space>(
    solid: &Convex<S>,
    pose: &Pose<S>,
    medium: Form<S>,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    let mut overlap = |medium| pair::overlap(solid, pose, &medium, up, scratch).filter(|wet| wet.volume > 0.0);
    match medium {
        Form::Convex(convex) => overlap(Medium::Convex(convex)),
        Form::HalfSpace { normal } => overlap(Medium::HalfSpace { normal }),
        Form::Pieces(medium) => {
            // The waterplanes of the cuts between pieces cancel.
            let mut sum: Option<Submersion<S>> = None;
            medium.pieces_in(&solid.bounds(pose), &mut |piece| {
                let part = overlap(Medium::Convex(Convex::sharp(Core::Hull(&medium.pieces[piece as usize].hull))));
                sum = sum.into_iter().chain(part).reduce(Submersion::joined);
                true
            });
            sum.map(|sum| sum.weighted((pair::volume_of(solid) / sum.volume).at_most(1.0)))
        }
        Form::Surface(_) => None,
    }
}
