//! The motion of a shape during a step.

use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Rot, Vect};

/// A shape's motion: a centre moves in a line, while the shape turns evenly about it. See
/// [`first_touch`](super::first_touch).
#[doc(alias("CCD", "motion"))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sweep<S: Space> {
    /// Where the centre starts (m).
    pub center: Vect<S>,
    /// How far it moves (m).
    pub travel: Vect<S>,
    /// The rotation about the centre at the start.
    pub rotation: Rot<S>,
    /// How far it turns (rad), about the outer axes. It may be more than π.
    pub turn: Ang<S>,
    /// The shape's pose from the centre, in the axes that turn with it.
    pub local: Pose<S>,
}

impl<S: Space> Sweep<S> {
    /// A shape that stays at `pose`.
    #[inline]
    pub fn still(pose: &Pose<S>) -> Self {
        Self { center: pose.position, rotation: pose.rotation, ..Self::default() }
    }

    /// This motion, with the centre moving by `travel` (m).
    #[inline]
    #[must_use]
    pub fn moving(self, travel: impl Into<Vect<S>>) -> Self {
        Self { travel: travel.into(), ..self }
    }

    /// This motion, turning by `turn` (rad) about the centre.
    #[inline]
    #[must_use]
    pub fn turning(self, turn: impl Into<Ang<S>>) -> Self {
        Self { turn: turn.into(), ..self }
    }

    /// This motion, with the shape at `local` from the centre, as one of a body's shapes is from its centre of mass.
    #[inline]
    #[must_use]
    pub fn carrying(self, local: Pose<S>) -> Self {
        Self { local, ..self }
    }

    /// The shape's pose after a `fraction` of the motion.
    #[inline]
    pub fn pose_at(&self, fraction: f32) -> Pose<S> {
        let turn = self.turn * fraction;
        let rotation = if turn == Linear::zero() { self.rotation } else { S::rotation_from_turn(turn) * self.rotation };
        Pose::new(self.center + self.travel * fraction, rotation) * self.local
    }
}
