//! How a contact's points move within a step, for shapes that rock, roll off centre or glance off each other.

use super::collide::PlacedPair;
use super::narrow::NarrowPhase;
use crate::base::Dim;
use scruff_geom::{Convex, Core};
use scruff_math::prelude::*;
use scruff_math::{Rot, Vect};
use scruff_narrowphase::Manifold;

/// A contact's points are worth moving with bodies that turn by more than this in a step (rad).
const ROCKING_TURN: f32 = 1e-3;

/// A point of contact is predicted for at most this much turning (rad).
const MAX_ROCKING_LEAD: f32 = 0.05;

/// A base is narrow if its width is less than this share of the height of the centre of mass over it.
const NARROW_BASE: f32 = 0.4;

/// The radius of curvature of a corner. That of a flat side is written as 0.
const SHARP: f32 = 1e-20;

/// How a pair's points are to follow its bodies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Following {
    /// They stay where they are.
    Not,
    /// They are placed where they will be in the middle of the step.
    Ahead,
    /// The direct solver moves them.
    Exactly,
}

impl<D: Dim> NarrowPhase<'_, D> {
    /// Whether a pair's points may be worth moving: a body turns on the ground, or two balls glance off each other.
    #[inline(always)]
    pub fn may_rock(&self, subject: &PlacedPair<D>) -> bool {
        let [first, second] = subject.bodies;
        let are_balls = subject.shapes[0].is_ball() && subject.shapes[1].is_ball();
        if !(are_balls || self.is_retake) && self.is_between_dynamic_bodies(subject.pair) {
            return false;
        }
        let glancing =
            if are_balls { (second.velocity - first.velocity).length() / subject.shapes[1].reach } else { 0.0 };
        (first.spin.length() + second.spin.length() + glancing) * self.dt > ROCKING_TURN
    }

    /// Whether a hull or a piece stands on the ground, on a face that is narrow for its height. Iteration shifts load
    /// so slowly between such close points that a sway grows, even from rest.
    #[inline(always)]
    pub fn teeters(&self, subject: &PlacedPair<D>, manifolds: &[Manifold<D>]) -> bool {
        let [manifold] = manifolds else { return false };
        let [a, b, c, ..] = manifold.points() else { return false };
        let is_faceted = || subject.placed[1].geometry.as_convex().is_none_or(|own| matches!(own.core, Core::Hull(_)));
        let is_narrow = || {
            let sides = [b.position - a.position, c.position - b.position, a.position - c.position];
            let [first, second, third] = sides.map(|side| side.length_squared());
            let area = first * second - sides[0].dot(sides[1]) * sides[0].dot(sides[1]);
            let width = NARROW_BASE * (subject.centers[1] - a.position).dot(manifold.normal);
            area < width * width * first.at_least(second).at_least(third)
        };
        !self.is_between_dynamic_bodies(subject.pair) && is_faceted() && is_narrow()
    }

    /// Each side's radius of curvature, as the solver's patch has them, for a pair that may rock.
    #[inline(never)]
    pub fn radii(&self, subject: &PlacedPair<D>, manifold: &Manifold<D>) -> [f32; 2] {
        let PlacedPair { shapes, bodies, placed, centers, .. } = subject;
        if shapes[0].is_ball() && shapes[1].is_ball() {
            return [shapes[0].reach, shapes[1].reach];
        }
        let outward = [manifold.normal, -manifold.normal];
        let radius = |side: usize| match placed[side].geometry.as_convex() {
            Some(Convex { core: Core::Ellipsoid { .. } | Core::Cylinder { .. } | Core::Cone { .. }, .. }) => None,
            Some(convex) => {
                let pose = &placed[side].pose;
                let tip = pose.transform(convex.support(pose.rotation.unrotate(outward[side])));
                let reach = self.tolerances.speculative.at_most(shapes[side].inner_radius);
                let touches = manifold.points().iter().any(|point| (point.position - tip).length() <= reach);
                touches.then_some(convex.radius.at_least(SHARP))
            }
            None => {
                (placed[side].geometry.can_be_dynamic() && shapes[side].reach < shapes[1 - side].reach).then_some(SHARP)
            }
        };
        let (side, radius) = match [radius(0), radius(1)] {
            [Some(first), Some(second)] if first > second => (0, first),
            [_, Some(second)] => (1, second),
            [Some(first), None] => (0, first),
            [None, None] => return [0.0; 2],
        };
        // A ball or a roller that turns about its own middle, on what does not turn, needs nothing.
        let arm = manifold.points[0].position
            - outward[side] * (radius + 0.5 * manifold.points[0].separation)
            - centers[side];
        let turn = D::spin_cross(bodies[side].spin, arm).length() / shapes[side].reach + bodies[1 - side].spin.length();
        let radius = if turn * self.dt > ROCKING_TURN { radius } else { 0.0 };
        if side == 0 { [radius, 0.0] } else { [0.0, radius] }
    }

    /// Whether such radii are those of something round, and not of a corner.
    pub fn is_rounded(&self, radii: [f32; 2]) -> bool {
        radii[0] + radii[1] > 2.0 * SHARP
    }

    /// For the iterative solver, which cannot move points: how far each goes by the middle of the step, from the second
    /// centre of mass, if it is fixed under the centre of curvature of that body.
    #[inline(always)]
    pub fn turning_lead(&self, subject: &PlacedPair<D>, center_of_curvature: Vect<D>) -> Vect<D> {
        D::spin_cross((subject.bodies[1].spin * (0.5 * self.dt)).capped(MAX_ROCKING_LEAD), center_of_curvature)
    }

    /// How far a body will have been carried by the middle of the step, against a kinematic one that turns. Measured at
    /// the start, friction would drive it along the tangent, and so slowly outwards.
    #[inline(always)]
    pub fn riding_lead(&self, subject: &PlacedPair<D>) -> Vect<D> {
        let [ground, body] = subject.bodies;
        if ground.spin == Linear::zero() || self.is_between_dynamic_bodies(subject.pair) {
            return Linear::zero();
        }
        (body.velocity - ground.velocity) * (0.5 * self.dt)
    }

    /// How far an ellipsoid's point of contact with the ground will have moved by the middle of the step. Held where
    /// it is at the start, it would always push late, and rock the body ever harder.
    #[inline]
    pub fn rocking_lead(&self, subject: &PlacedPair<D>, manifold: &Manifold<D>) -> Vect<D> {
        let (placed, [ground, body]) = (&subject.placed[1], subject.bodies);
        if !placed.geometry.has_varying_curvature() || self.is_between_dynamic_bodies(subject.pair) {
            return Linear::zero();
        }
        let Some(convex @ Convex { core: Core::Ellipsoid { .. }, .. }) = placed.geometry.as_convex() else {
            return Linear::zero();
        };
        let lowest = |rotation: Rot<D>| rotation.rotate(convex.support(rotation.unrotate(-manifold.normal)));
        let turn = ((body.spin - ground.spin) * (0.5 * self.dt)).capped(MAX_ROCKING_LEAD);
        let shift = lowest(Rot::<D>::from_small_turn(turn) * placed.pose.rotation) - lowest(placed.pose.rotation);
        shift - manifold.normal * shift.dot(manifold.normal)
    }
}
