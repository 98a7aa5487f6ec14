//! The overlap of two convex shapes: the smaller is the *solid*, and the larger cuts it.

use super::cut::lathe::Lathe;
use super::planes::{Collector, Cut};
use super::slices::Tube;
use super::{Submersion, SubmersionScratch, capsule, cut, unit_ball};
use crate::convex::{Convex, Core};
use crate::mass;
use crate::precise::Precise;
use crate::tessellate::{Detail, add_box};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};
use std::f32::consts::PI;

/// How deep a second plane cuts, as a share of the solid's inner radius, before clipping wholly replaces quadrature.
const BLEND: f32 = 0.01;
/// A cutter with less than this many times a solid's inner radius is of like size.
const LIKE_SIZE: f32 = 2.5;
/// An ellipsoid this many times a solid's reach is flat to it, and too large for `unit_ball`'s precision.
const VAST: f32 = 1000.0;
/// The share of a solid's volume below which clipping leaves only rounding errors.
const CLIPPING_NOISE: f64 = 1e-12;

pub(super) enum Medium<'a, S: Space> {
    Convex(Convex<'a, S>),
    HalfSpace { normal: Vect<S> },
}

/// The overlap in the frame of `immersed`, which lies at `pose` in the medium's frame.
#[inline(always)]
pub(super) fn overlap<S: Space>(
    immersed: &Convex<S>,
    pose: &Pose<S>,
    medium: &Medium<S>,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    match medium {
        Medium::Convex(medium) if should_cut(immersed, medium) => {
            return cut_medium(immersed, pose, medium, up, scratch);
        }
        Medium::Convex(medium) if !is_flat(medium) => return cut_by(immersed, pose, medium, up, scratch),
        Medium::Convex(medium) => Collector::new(immersed, pose, &mut scratch.cuts).add_cutter(medium)?,
        Medium::HalfSpace { normal } => Collector::new(immersed, pose, &mut scratch.cuts).add(*normal, 0.0)?,
    }
    // The commonest cases take the shortest way.
    match (&scratch.cuts[..], immersed.core, medium) {
        ([only], Core::Cuboid { half_extents }, _) if is_flat(immersed) => {
            cut::cuboid::cut(half_extents, &only.plane, up)
        }
        ([only], Core::Point, _) => cut::ball::cut(immersed.radius, &only.plane, up),
        (.., Medium::Convex(medium)) => apply_cuts(immersed, detail_for(immersed, medium.inner_radius()), up, scratch),
        _ => apply_cuts(immersed, Detail::COARSE, up, scratch),
    }
}

/// The overlap, worked out with the medium for the solid.
#[inline(never)]
fn cut_medium<S: Space>(
    immersed: &Convex<S>,
    pose: &Pose<S>,
    medium: &Convex<S>,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    let (medium_pose, up) = (pose.inverse(), pose.rotation.rotate(up));
    Some(cut_by(medium, &medium_pose, immersed, up, scratch)?.complement(up).placed(&medium_pose))
}

/// Whether the immersed shape is to be the cutter. An approximate solid errs by a share of its own volume, and a
/// solid within its cutter is exact, so the smaller must be the solid unless the result is exact anyway.
#[inline(always)]
fn should_cut<S: Space>(immersed: &Convex<S>, medium: &Convex<S>) -> bool {
    let is_exact = is_flat(medium) && (is_flat(immersed) || radii_of(immersed).is_some());
    // Working out a volume can cost more than the overlap, and a large medium settles the matter without.
    !is_exact
        && medium.inner_radius() < immersed.reach(immersed.core.center())
        && volume_of(medium) < volume_of(immersed)
}

#[inline]
fn is_flat<S: Space>(shape: &Convex<S>) -> bool {
    matches!(shape.core, Core::Cuboid { .. } | Core::Hull(_)) && shape.radius == 0.0
}

/// The radii of a ball or an ellipsoid.
#[inline]
fn radii_of<S: Space>(shape: &Convex<S>) -> Option<Vect<S>> {
    match shape.core {
        Core::Point => Some(Linear::splat(shape.radius)),
        Core::Ellipsoid { radii } => Some(radii),
        _ => None,
    }
}

#[inline]
pub(super) fn volume_of<S: Space>(shape: &Convex<S>) -> f32 {
    let (radius, is_sharp) = (shape.radius, shape.radius == 0.0);
    match shape.core {
        Core::Cuboid { half_extents } if is_sharp => (half_extents * 2.0).as_ref().iter().product(),
        Core::Segment { half_height } if S::DIM == 2 => radius * (PI * radius + 4.0 * half_height),
        Core::Segment { half_height } => PI * radius * radius * (4.0 / 3.0 * radius + 2.0 * half_height),
        Core::Hull(hull) if is_sharp => hull.mass.mass,
        _ => mass::of_convex(shape, 1.0).mass,
    }
}

/// A cutter of like size can trim the solid on all sides, and needs fine faces. Under a much larger one, [`StandIn`]
/// makes up for nearly all that coarse faces lose.
#[inline]
fn detail_for<S: Space>(solid: &Convex<S>, cutters_inner_radius: f32) -> Detail {
    if cutters_inner_radius < LIKE_SIZE * solid.inner_radius() { Detail::FINE } else { Detail::COARSE }
}

fn whole<S: Space>(solid: &Convex<S>) -> Submersion<S> {
    if matches!(solid.core, Core::Hull(_)) && solid.radius > 0.0 {
        let mass = mass::of_convex(solid, 1.0);
        return Submersion::solid(mass.mass, mass.center);
    }
    Submersion::solid(volume_of(solid), solid.core.center())
}

/// The overlap in the frame of `solid`, with the cutter's surface for its waterplane.
#[inline(never)]
fn cut_by<S: Space>(
    solid: &Convex<S>,
    pose: &Pose<S>,
    cutter: &Convex<S>,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    if let Some(radii) = radii_of(cutter) {
        return cut_by_ellipsoid(solid, pose, radii, up, scratch);
    }
    match (solid.core, cutter.core, Tube::of(cutter)) {
        // A ball that no round surface cuts has a closed form.
        (Core::Point, Core::Segment { .. }, Some(tube)) if tube.surrounds::<S>(pose.position, solid.radius) => {
            return Some(whole(solid));
        }
        (Core::Point, _, Some(tube)) if !tube.surrounds::<S>(pose.position, solid.radius) => {
            return tube.overlap(solid.radius, pose, up);
        }
        (Core::Ellipsoid { .. }, ..) => {}
        (core, Core::Segment { half_height }, Some(_)) if cutter.radius < VAST * solid.reach(core.center()) => {
            return cut_by_capsule(solid, pose, (cutter, half_height), up, scratch);
        }
        _ => {}
    }
    Collector::new(solid, pose, &mut scratch.cuts).add_cutter(cutter)?;
    apply_cuts(solid, detail_for(solid, cutter.inner_radius()), up, scratch)
}

/// The part of `solid` that lies behind all of the scratch's cuts.
fn apply_cuts<S: Space>(
    solid: &Convex<S>,
    detail: Detail,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    if scratch.cuts.len() > 1 {
        scratch.cuts.retain_mut(|Cut { plane, depth }| {
            *depth = plane.normal.dot(solid.support(plane.normal)) - plane.offset;
            *depth > 0.0
        });
    }
    match (&scratch.cuts[..], radii_of(solid), solid.core) {
        ([], ..) => Some(whole(solid)),
        ([only], Some(radii), _) => cut::ball::cut_ellipsoid(radii, &only.plane, up),
        ([only], _, Core::Cuboid { half_extents }) if is_flat(solid) => cut::cuboid::cut(half_extents, &only.plane, up),
        ([only], _, Core::Hull(hull)) if is_flat(solid) => cut::hull::cut(hull, &only.plane, up, &mut scratch.heights),
        (_, Some(radii), _) => clip_ellipsoid(radii, up, scratch),
        _ => match Lathe::of(solid) {
            Some(lathe) => cut_lathe(solid, &lathe, detail, up, scratch),
            None => clip(solid, detail, up, scratch),
        },
    }
}

/// Quadrature serves for one plane, and gives way to clipping by degrees as a second one bites.
fn cut_lathe<S: Space>(
    solid: &Convex<S>,
    lathe: &Lathe,
    detail: Detail,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    let (mut deepest, mut second_depth) = (scratch.cuts[0], 0.0);
    for &cut in &scratch.cuts[1..] {
        second_depth = cut.depth.at_most(deepest.depth).at_least(second_depth);
        deepest = if cut.depth > deepest.depth { cut } else { deepest };
    }
    if second_depth == 0.0 {
        return lathe.cut(&deepest.plane, up);
    }
    let share = (second_depth / deepest.depth.at_most(BLEND * solid.inner_radius())).at_most(1.0);
    let summed = lathe.cut(&deepest.plane, up).map(|wet| wet.weighted(1.0 - share));
    clip(solid, detail, up, scratch).map(|wet| wet.weighted(share)).into_iter().chain(summed).reduce(Submersion::joined)
}

#[inline(never)]
fn clip<S: Space>(
    solid: &Convex<S>,
    detail: Detail,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    let stand_in = StandIn::new(solid, detail, scratch)?;
    scratch.polytope.clip(&scratch.cuts);
    Some(stand_in.correct(scratch.polytope.integrate(up, CLIPPING_NOISE * f64::from(stand_in.volume))?))
}

/// Clips a box around the ellipsoid, and overlaps what is left with it.
#[inline(never)]
fn clip_ellipsoid<S: Space>(radii: Vect<S>, up: Vect<S>, scratch: &mut SubmersionScratch<S>) -> Option<Submersion<S>> {
    let (polytope, shrink) = (&mut scratch.polytope, Precise::<S>::from_fn(|axis| 1.0 / f64::from(radii[axis])));
    polytope.clear();
    add_box(Precise::of(radii) * 1.125, polytope);
    polytope.clip(&scratch.cuts);
    polytope.transform(|point| point.times(shrink));
    let wet =
        unit_ball::overlap(polytope, |_| Precise::of(up).times(shrink)).finish(Precise::ZERO, unit_ball::NOISE)?;
    Some(Submersion { centroid: wet.centroid.capped(1.0), ..wet }.stretched(radii))
}

#[inline(never)]
fn cut_by_ellipsoid<S: Space>(
    solid: &Convex<S>,
    pose: &Pose<S>,
    radii: Vect<S>,
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    // In the space where the cutter is the unit ball, the solid lies within `reach` of `center`.
    let (local_center, shrink) = (solid.core.center(), Precise::<S>::from_fn(|axis| 1.0 / f64::from(radii[axis])));
    let center = Precise::of(pose.transform(local_center)).times(shrink);
    let reach = f64::from(solid.reach(local_center)) / f64::from(radii.least());
    (center.length() < 1.0 + reach).then_some(())?;
    if center.length() + reach <= 1.0 {
        return Some(whole(solid));
    }
    if matches!(solid.core, Core::Point) && radii.least() == radii.greatest() {
        return cut::ball::lens(solid.radius, pose.untransform(Linear::zero()), radii[0], up);
    }
    if reach < f64::from(1.0 / VAST) {
        let normal = center.normalized().times(shrink);
        let offset = (1.0 / normal.length()) as f32;
        Collector::new(solid, pose, &mut scratch.cuts).add(normal.normalized().rounded(), offset)?;
        return apply_cuts(solid, Detail::COARSE, up, scratch);
    }
    let stand_in = StandIn::new(solid, detail_for(solid, radii.least()), scratch)?;
    Some(stand_in.correct(unit_ball::in_ellipsoid(&mut scratch.polytope, solid, pose, radii, up)?))
}

#[inline(never)]
fn cut_by_capsule<S: Space>(
    solid: &Convex<S>,
    pose: &Pose<S>,
    capsule: (&Convex<S>, f32),
    up: Vect<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    let (center, reach) = (pose.transform(solid.core.center()), solid.reach(solid.core.center()));
    let (radius, half_height) = (capsule.0.radius, capsule.1);
    let distance = (center - Vect::<S>::axis(1) * center[1].clamped(-half_height, half_height)).length();
    (distance < radius + reach).then_some(())?;
    if distance + reach <= radius {
        return Some(whole(solid));
    }
    let detail = detail_for(solid, radius);
    let stand_in = StandIn::new(solid, detail, scratch)?;
    let noise = CLIPPING_NOISE * f64::from(stand_in.volume);
    Some(stand_in.correct(capsule::overlap((solid, detail), pose, capsule, up, noise, scratch)?))
}

/// What makes up for the difference between a solid and the polytope that stands in for it.
struct StandIn<S: Space> {
    volume: f32,
    weight: f32,
    shift: Vect<S>,
}

impl<S: Space> StandIn<S> {
    /// Puts the polytope in the scratch.
    fn new(solid: &Convex<S>, detail: Detail, scratch: &mut SubmersionScratch<S>) -> Option<Self> {
        scratch.polytope.set(solid, detail);
        let exact = whole(solid);
        let own = if is_flat(solid) { exact } else { scratch.polytope.integrate(Linear::zero(), 0.0)? };
        Some(Self { volume: own.volume, weight: exact.volume / own.volume, shift: exact.centroid - own.centroid })
    }

    fn correct(&self, wet: Submersion<S>) -> Submersion<S> {
        Submersion { centroid: wet.centroid + self.shift, ..wet }.weighted(self.weight)
    }
}
