//! Conservative advancement, the core of the time of impact (TOI): how long a convex shape that moves and turns is
//! sure to stay clear of a convex part.
//!
//! It works in the part's frame. Each round finds the nearest points, and then follows only the gap along their
//! normal, which needs one support point a step and can only understate the distance.

use super::parts::Part;
use super::{Hit, Sweep};
use crate::convex::{Convex, Core};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Vect};

/// Searches for the nearest points. When they run out, the fraction reached so far is still safe.
const MAX_ROUNDS: usize = 48;
/// Steps along one normal before it is renewed.
const MAX_STEPS: usize = 12;

/// A mover's motion as its target sees it.
#[derive(Clone, Copy)]
pub(super) struct Motion<S: Space> {
    /// In the frame that the target has at the start, less the target's travel.
    sweep: Sweep<S>,
    /// The target turns by `frame_turn` about `pivot`.
    frame_turn: Ang<S>,
    pivot: Vect<S>,
}

impl<S: Space> Motion<S> {
    /// `frame_turns` is false for a target whose turning changes nothing.
    #[inline]
    pub fn new(mover: &Sweep<S>, target: &Sweep<S>, frame_turns: bool) -> Self {
        let inward = (target.rotation * target.local.rotation).inverse();
        let pivot = target.local.untransform(Linear::zero());
        let sweep = Sweep {
            center: inward.rotate(mover.center - target.center) + pivot,
            travel: inward.rotate(mover.travel - target.travel),
            rotation: inward * mover.rotation,
            turn: S::rotate_angular(inward, mover.turn),
            local: mover.local,
        };
        Self {
            sweep,
            frame_turn: if frame_turns { S::rotate_angular(inward, target.turn) } else { Linear::zero() },
            pivot,
        }
    }

    /// The motion of a shape that lies at `offset` in the mover's frame.
    #[inline]
    pub fn shifted(mut self, offset: Vect<S>) -> Self {
        self.sweep.local.position = self.sweep.local.transform(offset);
        self
    }

    #[inline]
    pub fn pose_at(&self, fraction: f32) -> Pose<S> {
        let pose = self.sweep.pose_at(fraction);
        if fraction == 0.0 || self.frame_turn == Linear::zero() {
            return pose;
        }
        let back = S::rotation_from_turn(self.frame_turn * -fraction);
        Pose::new(back.rotate(pose.position - self.pivot) + self.pivot, back * pose.rotation)
    }

    /// A bound on the angle (rad) that the mover turns through.
    #[inline]
    pub fn turn(&self) -> f32 {
        self.sweep.turn.length() + self.frame_turn.length()
    }

    /// Where the mover's origin starts, its chord for the whole motion, and how far it can stray from that.
    #[inline]
    pub fn chord(&self) -> (Vect<S>, Vect<S>, f32) {
        let (start, arm) = (self.pose_at(0.0).position, self.sweep.local.position.length());
        let (turn, frame_turn) = (self.sweep.turn.length(), self.frame_turn.length());
        if frame_turn == 0.0 {
            return (start, self.sweep.travel, arm * turn.at_most(2.0));
        }
        (start, self.pose_at(1.0).position - start, self.bending(arm, turn, frame_turn) / 8.0)
    }

    /// A bound on the acceleration, along some direction, of a point within `arm` of the centre of mass. `spin`
    /// and `frame_spin` are the lengths of the cross products of that direction with the two turns.
    #[inline]
    fn bending(&self, arm: f32, spin: f32, frame_spin: f32) -> f32 {
        let turn = self.sweep.turn.length();
        if frame_spin == 0.0 {
            return spin * turn * arm;
        }
        let speed = self.sweep.travel.length();
        let radius = (self.sweep.center - self.pivot).length() + speed + arm;
        frame_spin * (self.frame_turn.length() * radius + 2.0 * (speed + turn * arm))
            + (spin + frame_spin * turn).at_most(turn) * turn * arm
    }
}

/// How an approach ends.
pub(super) enum Outcome<S: Space> {
    Clear,
    /// It is within the tolerance at fraction 0.
    Touching,
    Hit(Hit<S>),
}

impl<S: Space> Outcome<S> {
    pub fn hit(self) -> Option<Hit<S>> {
        if let Self::Hit(hit) = self { Some(hit) } else { None }
    }
}

/// A convex shape in motion.
#[derive(Clone, Copy)]
pub(super) struct Mover<'a, S: Space> {
    convex: Convex<'a, S>,
    motion: Motion<S>,
    pub start: Pose<S>,
    /// How far its core reaches from the centre of mass.
    arm: f32,
}

impl<'a, S: Space> Mover<'a, S> {
    #[inline]
    pub fn new(convex: Convex<'a, S>, mut motion: Motion<S>) -> Self {
        let arm = convex.core.reach(motion.sweep.local.untransform(Linear::zero()));
        if arm == 0.0 {
            // Spin does not move a ball about its own centre, and following it would cost trigonometry.
            motion.sweep.turn = Linear::zero();
        }
        Self { convex, motion, start: motion.pose_at(0.0), arm }
    }

    /// Whether one look along `axis` shows that it stays more than `tolerance` from `part` up to `limit`.
    #[inline]
    pub fn stays_above(&self, part: &Part<'_, S>, axis: Vect<S>, limit: f32, tolerance: f32) -> bool {
        self.stays_over(axis, top(part, axis) + tolerance, limit)
    }

    /// Whether it surely stays above `level` along `axis` up to `limit`.
    #[inline]
    pub fn stays_over(&self, axis: Vect<S>, level: f32, limit: f32) -> bool {
        let gap = self.height(&self.start, axis) - level;
        axis != Linear::zero() && gap > 0.0 && self.advance(axis, level, 0.0, gap, limit).is_none()
    }

    /// When, within `span`, it first comes within `tolerance` of `part`. It is never nearer than half that before.
    /// `axis` is a unit vector out of the part that may well separate the two, or zero.
    pub fn approach(&self, part: &Part<'_, S>, mut axis: Vect<S>, span: [f32; 2], tolerance: f32) -> Outcome<S> {
        let [mut fraction, limit] = span;
        let mut pose = if fraction == 0.0 { self.start } else { self.motion.pose_at(fraction) };
        let (mut point, mut is_guess) = (None, true);
        for _ in 0..MAX_ROUNDS {
            let level = top(part, axis) + 0.5 * tolerance;
            let gap = if axis == Linear::zero() { 0.0 } else { self.height(&pose, axis) - level };
            if gap > if is_guess { 0.5 * tolerance } else { 0.0 } {
                let Some(next) = self.advance(axis, level, fraction, gap, limit) else { return Outcome::Clear };
                (fraction, pose) = (next, self.motion.pose_at(next));
            } else if !is_guess {
                break;
            }
            is_guess = false;
            let Some(nearest) = part.rough_separation(&self.convex, &pose, axis, f32::MAX) else { break };
            point = Some(nearest.points[0]);
            axis = nearest.normal;
            if nearest.distance <= tolerance {
                break;
            }
        }
        if fraction == 0.0 {
            return Outcome::Touching;
        }
        let point = point.unwrap_or_else(|| pose.transform(self.convex.support(pose.rotation.unrotate(-axis))));
        Outcome::Hit(Hit { fraction, point, normal: axis, face: 0 })
    }

    /// The least coordinate of the shape along `axis`.
    #[inline]
    fn height(&self, pose: &Pose<S>, axis: Vect<S>) -> f32 {
        let down = pose.rotation.unrotate(-axis);
        pose.position.dot(axis) - self.convex.core.support(down).dot(down) - self.convex.radius
    }

    /// A later fraction up to which the shape, now `gap` above `level` along `axis`, stays above it. Nothing if it
    /// does so all the way to `limit`.
    fn advance(&self, axis: Vect<S>, level: f32, mut fraction: f32, mut gap: f32, limit: f32) -> Option<f32> {
        let spin = S::spin_cross(self.motion.sweep.turn, axis).length();
        let frame_spin = S::spin_cross(self.motion.frame_turn, axis).length();
        let closing =
            if frame_spin > 0.0 { f32::MAX } else { self.turning_speed(spin) - axis.dot(self.motion.sweep.travel) };
        let bending = self.motion.bending(self.arm, spin, frame_spin);
        for _ in 0..MAX_STEPS {
            let remaining = limit - fraction;
            if closing * remaining <= gap {
                return None;
            }
            let sure = gap / closing;
            let step = (6.0 * gap / bending).sqrt().at_most(remaining);
            if bending == 0.0 || sure >= step {
                return Some(fraction + sure);
            }
            // No point can dip below the chord of its height by more than `sag u (1 - u)`, a share `u` into the step.
            let end = self.height(&self.motion.pose_at(fraction + step), axis) - level;
            let sag = 0.5 * bending * step * step;
            let fall = gap - end + sag;
            let share = 2.0 * gap / (fall + (fall * fall - 4.0 * sag * gap).sqrt());
            if share > 0.0 && share < 1.0 {
                return Some(fraction + (share * step).at_least(sure));
            }
            if step == remaining {
                return None;
            }
            (fraction, gap) = (fraction + step, end);
            if gap <= 0.0 {
                break;
            }
        }
        Some(fraction)
    }

    /// A bound on how fast turning changes the shape's extent along a direction, about which it spins by `spin`.
    /// A wheel's turning about its own axis changes nothing.
    #[inline]
    fn turning_speed(&self, spin: f32) -> f32 {
        let (sweep, core) = (&self.motion.sweep, &self.convex.core);
        let own = match core {
            Core::Segment { .. } | Core::Cylinder { .. } | Core::Cone { .. } => {
                let axis = self.start.rotation.rotate(Linear::axis(1));
                S::spin_cross(sweep.turn, axis).length() * core.reach(Linear::zero())
            }
            Core::Ellipsoid { radii } => spin * (radii.greatest() - radii.least()),
            _ => return spin * self.arm,
        };
        (spin * sweep.local.position.length() + own).at_most(spin * self.arm)
    }
}

/// The greatest coordinate of `part` along `axis`, which for a half-space is its normal.
#[inline]
fn top<S: Space>(part: &Part<'_, S>, axis: Vect<S>) -> f32 {
    part.convex().map_or(0.0, |convex| convex.support(axis).dot(axis))
}
