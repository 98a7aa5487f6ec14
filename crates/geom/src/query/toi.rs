//! Time of impact (TOI), for continuous collision detection (CCD): when two shapes that move and turn first touch, and
//! when one must be stopped. It finds the convex parts that may meet, and leaves each pair to `advance`.

use super::advance::{Motion, Mover, Outcome};
use super::parts::Part;
use super::{Hit, Sweep, is_sound, is_sound_pose};
use crate::convex::{Convex, Core, hypotenuse};
use crate::geometry::Form;
use crate::precise::best_of;
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};

/// The event to look for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    /// Any touch.
    Touch,
    /// A touch after which the mover would go on to sink in.
    Impact,
}

/// The first event between a mover and a target.
pub(crate) fn first_event<S: ShapeSpace>(
    goal: Goal,
    [mover, target]: [&Geometry<S>; 2],
    [sweep, target_sweep]: [&Sweep<S>; 2],
    max_fraction: f32,
    slop: f32,
) -> Option<Hit<S>> {
    if !mover.can_be_dynamic() {
        let hit = target
            .can_be_dynamic()
            .then(|| first_event(goal, [target, mover], [target_sweep, sweep], max_fraction, slop))??;
        return Some(Hit { normal: -hit.normal, face: 0, ..hit });
    }
    let frame_turns = target_sweep.turn != Linear::zero()
        && target.turning_reach(target_sweep.local.untransform(Linear::zero())) > 0.0;
    let motion = Motion::new(sweep, target_sweep, frame_turns);
    let moves_soundly = |sweep: &Sweep<S>| is_sound(sweep.travel) && is_sound(sweep.turn);
    let is_placed = is_sound_pose(&motion.pose_at(0.0));
    if !(is_placed && moves_soundly(sweep) && moves_soundly(target_sweep) && max_fraction >= 0.0 && slop > 0.0) {
        return None;
    }
    let end = max_fraction.at_most(1.0);
    let mut search = Search { goal, target, motion, slop, end, limit: end, best: None };
    match mover.form() {
        Form::Pieces(pieces) => {
            // A sliver between stouter pieces has no depth to spare, and they guard it well enough.
            let thickest = pieces.pieces.iter().map(|piece| piece.hull.inner_radius).fold(0.0, Real::at_least);
            let counts = |inner_radius: f32| goal == Goal::Touch || inner_radius > 0.01 * thickest;
            for piece in pieces.pieces.iter().filter(|piece| counts(piece.hull.inner_radius)) {
                search.sweep(Convex::sharp(Core::Hull(&piece.hull)));
            }
        }
        _ => search.sweep(mover.as_convex()?),
    }
    let hit = search.best?;
    let turn = if frame_turns { target_sweep.turn } else { Linear::zero() };
    Some(hit.placed(&Sweep { turn, ..*target_sweep }.pose_at(hit.fraction)))
}

struct Search<'a, S: ShapeSpace> {
    goal: Goal,
    target: &'a Geometry<S>,
    motion: Motion<S>,
    slop: f32,
    /// Where the motion ends.
    end: f32,
    /// No event after this fraction can be the first.
    limit: f32,
    /// In the target's frame.
    best: Option<Hit<S>>,
}

/// One convex piece of the mover.
struct SweptPiece<'a, S: Space> {
    convex: Convex<'a, S>,
    /// The shape less the depth that it may sink, and how near that must come to hit.
    eroded: Mover<'a, S>,
    tolerance: f32,
    /// The motion of its centroid.
    middle: Motion<S>,
}

impl<S: ShapeSpace> Search<'_, S> {
    fn sweep(&mut self, convex: Convex<'_, S>) {
        let (center, inner_radius) = (convex.core.center(), convex.inner_radius());
        let middle = self.motion.shifted(center);
        let (start, chord, stray) = middle.chord();
        let depth = if self.goal == Goal::Touch { 0.0 } else { (2.0 * self.slop).at_most(0.25 * inner_radius) };
        let (eroded, offset) = eroded(convex, depth);
        let swept = SweptPiece {
            convex,
            eroded: Mover::new(eroded, self.motion.shifted(offset)),
            tolerance: 0.125 * depth,
            middle,
        };
        let (margin, turn) = (stray + self.slop, self.motion.turn());
        let path = || {
            let reach = convex.reach(center);
            let turned = convex.bounds(&swept.eroded.start).grown(turn * convex.core.reach(center) + offset.length());
            let ball = Aabb::<S>::around(start, Linear::splat(reach));
            (Aabb::new(ball.min.max(turned.min), ball.max.min(turned.max)).grown(margin), chord)
        };
        let mut known = None;
        if let Form::Surface(surface) = self.target.form()
            && let Some((point, normal)) = surface.lid(&known.insert(path()).0.swept(chord))
            && swept.eroded.stays_over(normal, point.dot(normal) + self.slop, self.end)
        {
            return;
        }
        self.target.parts_along(
            || known.unwrap_or_else(path),
            self.limit,
            |part| {
                let axis = likely_axis(&part, start, chord);
                let found = match self.goal {
                    Goal::Touch => self.touch(&part, &swept, axis),
                    Goal::Impact if part.is_seen_from_behind(start) => None,
                    Goal::Impact if swept.eroded.stays_above(&part, axis, self.end, swept.tolerance) => None,
                    Goal::Impact => self.impact(&part, &swept, axis),
                };
                let is_first =
                    |hit: &Hit<S>| hit.fraction < self.limit || (self.best.is_none() && hit.fraction == self.limit);
                if let Some(hit) = found.filter(is_first) {
                    (self.limit, self.best) = (hit.fraction, Some(Hit { face: part.face(), ..hit }));
                }
                self.limit
            },
        );
    }

    fn touch(&self, part: &Part<'_, S>, swept: &SweptPiece<'_, S>, axis: Vect<S>) -> Option<Hit<S>> {
        match swept.eroded.approach(part, axis, [0.0, self.limit], self.slop / 16.0) {
            Outcome::Touching => {
                let start = part.separation(&swept.convex, &swept.eroded.start, f32::MAX);
                Some(Hit { fraction: 0.0, point: start.points[0], normal: start.normal, face: 0 })
            }
            outcome => outcome.hit(),
        }
    }

    /// Where the whole shape first touches, but only if the shrunken shape would then hit too. Otherwise it only
    /// grazes.
    fn impact(&self, part: &Part<'_, S>, swept: &SweptPiece<'_, S>, axis: Vect<S>) -> Option<Hit<S>> {
        match Mover::new(swept.convex, self.motion).approach(part, axis, [0.0, self.limit], self.slop) {
            Outcome::Clear => None,
            Outcome::Touching => match swept.eroded.approach(part, axis, [0.0, self.limit], swept.tolerance) {
                Outcome::Touching => self.guard_centroid(part, swept, axis),
                outcome => outcome.hit(),
            },
            Outcome::Hit(hit) => {
                swept.eroded.approach(part, hit.normal, [hit.fraction, self.end], swept.tolerance).hit().and(Some(hit))
            }
        }
    }

    /// For a shape that is already deep in a part, sweeps a ball about its centroid that is small enough to be clear.
    /// A ball, unlike a ray, cannot slip between two faces.
    fn guard_centroid(&self, part: &Part<'_, S>, swept: &SweptPiece<'_, S>, axis: Vect<S>) -> Option<Hit<S>> {
        let clearance =
            part.rough_separation(&Convex::sharp(Core::Point), &swept.middle.pose_at(0.0), axis, f32::MAX)?;
        if clearance.distance <= 0.0 {
            return None;
        }
        let core = 0.25 * swept.convex.inner_radius();
        let radius = core.at_most(0.75 * clearance.distance);
        let ball = Mover::new(Convex { core: Core::Point, radius }, swept.middle);
        let hit = ball.approach(part, clearance.normal, [0.0, self.limit], 0.125 * radius).hit()?;
        // Stop it at once when it is very near: closing part of the clearance in every step would end at a distance
        // that rounding can jump.
        Some(if clearance.distance < core {
            Hit { fraction: 0.0, point: clearance.points[0], normal: clearance.normal, face: 0 }
        } else {
            hit
        })
    }
}

/// The direction out of `part` that is likeliest to keep it apart from a shape whose middle takes this path.
#[inline]
fn likely_axis<S: Space>(part: &Part<'_, S>, start: Vect<S>, chord: Vect<S>) -> Vect<S> {
    match *part {
        Part::HalfSpace(normal) => normal,
        Part::Facet(_) => part.normal_towards(start),
        Part::Solid(Convex { core: Core::Cuboid { half_extents }, .. }) => {
            let side = |i: usize| if start[i] < 0.0 { -1.0 } else { 1.0 };
            let clearance = |i: usize| start[i].abs() + (side(i) * chord[i]).at_most(0.0) - half_extents[i];
            // A side that the middle starts behind separates nothing, however little it sinks.
            let score = |i: usize| if start[i].abs() > half_extents[i] { f64::from(clearance(i)) } else { f64::MIN };
            let (axis, _) = best_of(S::DIM, score);
            Vect::<S>::axis(axis) * side(axis)
        }
        Part::Solid(convex) => {
            let offset = start - convex.core.center();
            let nearest = (-offset.dot(chord) * chord.length_squared().inverse_or_zero()).clamped(0.0, 1.0);
            (offset + chord * nearest).normalized_or(Linear::zero())
        }
    }
}

/// The shape with its surface moved in by `depth`, at most a quarter of its inner radius, and where its origin lies.
#[inline]
fn eroded<S: Space>(convex: Convex<'_, S>, depth: f32) -> (Convex<'_, S>, Vect<S>) {
    if depth <= convex.radius {
        return (Convex { radius: convex.radius - depth, ..convex }, Linear::zero());
    }
    let (depth, mut offset) = (depth - convex.radius, Vect::<S>::zero());
    let core = match convex.core {
        Core::Cuboid { half_extents } => Core::Cuboid { half_extents: half_extents - Linear::splat(depth) },
        Core::Ellipsoid { radii } => Core::Ellipsoid { radii: radii - Linear::splat(depth) },
        Core::Cylinder { half_height, radius } => {
            Core::Cylinder { half_height: half_height - depth, radius: radius - depth }
        }
        Core::Cone { half_height, radius } => {
            // It shrinks towards the centre of the ball that touches its base and its side.
            let inradius = 2.0 * half_height * radius / (radius + hypotenuse(2.0 * half_height, radius));
            let loss = depth / inradius;
            offset[1] = (inradius - half_height) * loss;
            Core::Cone { half_height: half_height * (1.0 - loss), radius: radius * (1.0 - loss) }
        }
        Core::Hull(hull) => Core::ErodedHull(hull, depth),
        core => core,
    };
    (Convex::sharp(core), offset)
}
