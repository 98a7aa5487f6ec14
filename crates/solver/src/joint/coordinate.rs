//! The quantities that joints constrain, each with its value `C` and its Jacobian.
//!
//! `a` and `b` are the joint's frames on the two bodies, with axes `a₀, a₁, a₂` and `b₀, b₁, b₂`. `d` runs from
//! the one's origin to the other's, and `(v, w)` is the quaternion of `b` seen from `a`.

use super::Transmission;
use crate::BodyState;
use crate::body::Progress;
use crate::space::recast;
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Rot, Vect, Vector};
use std::f32::consts::TAU;

/// One measure of a joint's second frame against its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinate {
    /// Travel along an axis of the first frame: `d · aᵢ`.
    Slide(u8),
    /// The angle about an axis, counting whole turns: `2 atan2(vᵢ, w)`. In 2D the axis is 0.
    /// Locked, it is `2 vᵢ`, which is well behaved however the other axes turn.
    Turn(u8),
    /// `aᵢ · b₀` for `i` of 1 or 2. Both at zero make a hinge about axis 0.
    Lean(u8),
    /// The angle between `a₀` and `b₀`. With a `ratio`, its part about `a₂` counts that many times, so that a limit
    /// on it is an ellipse.
    Swing,
    /// The angle of `b₀` about `a₁`, from `a₀`.
    Steer,
    /// The turn about `b₀`, summed from its rate.
    Roll,
    /// `|d|`.
    Distance,
    /// The first body's turn about `a₀` plus `ratio` times the second's about `b₀`, summed from its rate.
    Gear,
    /// The rope from the first anchor to its sheave, plus `ratio` times that from the second.
    Pulley,
    /// The turn at right angles to both `b₀` and the swing's axis, summed from its rate. It takes `b₀` round `a₀`, and
    /// is there for friction.
    Orbit,
    /// A component, along `aᵢ`, of the rotation vector that leads from `aim` to `(v, w)`.
    Miss(u8),
}

/// A joint's two anchors in world axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Anchors<S: Space, T: Real> {
    /// From each centre of mass to its anchor.
    pub arms: [Vect<S, T>; 2],
    /// From the first centre of mass to the second.
    offset: Vect<S, T>,
}

impl<S: Space, T: Real> Anchors<S, T> {
    #[inline(always)]
    pub fn new(local: &[Pose<S, T>; 2], [first, second]: &[BodyState<S, T>; 2]) -> Self {
        Self {
            arms: [
                first.pose.rotation.rotate(local[0].position) - first.arm,
                second.pose.rotation.rotate(local[1].position) - second.arm,
            ],
            offset: second.center_from(first.pose.position) - first.center_from(first.pose.position),
        }
    }

    #[inline(always)]
    pub fn moved(&self, [first, second]: &[Progress<S, T>; 2]) -> Self {
        Self {
            arms: [first.rotation.rotate(self.arms[0]), second.rotation.rotate(self.arms[1])],
            offset: self.offset + (second.travel - first.travel),
        }
    }

    /// From the first anchor to the second.
    #[inline(always)]
    pub fn gap(&self) -> Vect<S, T> {
        self.offset + (self.arms[1] - self.arms[0])
    }
}

/// A joint's two frames in world axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frames<S: Space, T: Real> {
    pub anchors: Anchors<S, T>,
    rotations: [Rot<S, T>; 2],
}

impl<S: Space, T: Real> Frames<S, T> {
    #[inline(always)]
    pub fn new(local: &[Pose<S, T>; 2], states: &[BodyState<S, T>; 2]) -> Self {
        let rotations = [states[0].pose.rotation * local[0].rotation, states[1].pose.rotation * local[1].rotation];
        Self { anchors: Anchors::new(local, states), rotations }
    }

    #[inline(always)]
    pub fn moved(&self, progress: &[Progress<S, T>; 2]) -> Self {
        let rotations = [progress[0].rotation * self.rotations[0], progress[1].rotation * self.rotations[1]];
        Self { anchors: self.anchors.moved(progress), rotations }
    }

    /// That of the first frame, whose axes the `Slide`s are along.
    #[inline(always)]
    pub fn rotation(&self) -> Rot<S, T> {
        self.rotations[0]
    }

    #[inline(always)]
    fn axis(&self, side: usize, axis: u8) -> Vect<S, T> {
        self.rotations[side].rotate(Linear::axis(axis.into()))
    }

    /// The axis that a frame turns about: its first in 3D, and the only one in 2D.
    #[inline(always)]
    fn axle(&self, side: usize) -> Ang<S, T> {
        S::rotate_angular(self.rotations[side], Linear::axis(0))
    }

    /// `[cos, sin]` or `[x, y, z, w]` of the second frame, seen from the first.
    #[inline(always)]
    fn relative(&self) -> Vector<T, 4> {
        recast((self.rotations[0].inverse() * self.rotations[1]).parts())
    }
}

/// A coordinate's value, and the force and torque about the centre of mass that it puts on each body.
pub(crate) struct Measure<S: Space, T: Real> {
    pub value: T,
    pub forces: [Vect<S, T>; 2],
    pub torques: [Ang<S, T>; 2],
}

impl<S: Space, T: Real> Measure<S, T> {
    #[inline(always)]
    fn pull(value: T, forces: [Vect<S, T>; 2], arms: [Vect<S, T>; 2]) -> Self {
        Self { value, forces, torques: [S::cross(arms[0], forces[0]), S::cross(arms[1], forces[1])] }
    }

    #[inline(always)]
    fn couple(value: T, axis: Ang<S, T>) -> Self {
        Self { value, forces: [Linear::zero(); 2], torques: [-axis, axis] }
    }

    /// It acts on neither body.
    #[inline(always)]
    pub fn idle(value: T) -> Self {
        Self::couple(value, Linear::zero())
    }

    /// How fast the value changes.
    #[inline(always)]
    pub fn speed(&self, states: &[BodyState<S, T>; 2]) -> T {
        let power =
            |side: usize| self.forces[side].dot(states[side].velocity) + self.torques[side].dot(states[side].spin);
        power(0) + power(1)
    }
}

impl Coordinate {
    const ALL: [Self; 15] = [
        Self::Slide(0),
        Self::Slide(1),
        Self::Slide(2),
        Self::Turn(0),
        Self::Turn(1),
        Self::Turn(2),
        Self::Lean(1),
        Self::Lean(2),
        Self::Swing,
        Self::Steer,
        Self::Roll,
        Self::Distance,
        Self::Gear,
        Self::Pulley,
        Self::Orbit,
    ];

    /// Its place in [`Coordinate::ALL`]. A layout keeps `Miss` apart, so that has none.
    #[inline]
    pub(super) fn code(self) -> u32 {
        u32::from(match self {
            Self::Slide(axis) => axis,
            Self::Turn(axis) => 3 + axis,
            Self::Lean(axis) => 5 + axis,
            Self::Swing => 8,
            Self::Steer => 9,
            Self::Roll => 10,
            Self::Distance => 11,
            Self::Gear => 12,
            Self::Pulley => 13,
            Self::Orbit => 14,
            Self::Miss(_) => Self::ALL.len() as u8,
        })
    }

    #[inline(always)]
    pub(super) fn from_code(code: u32) -> Self {
        Self::ALL[code as usize % Self::ALL.len()]
    }

    /// Whether it is an angle, and not a length.
    pub(crate) fn is_angle(self) -> bool {
        !matches!(self, Self::Slide(_) | Self::Distance | Self::Pulley)
    }

    /// Whether the value cannot be read off the frames, and is summed from the bodies' movement instead.
    pub(super) fn is_summed(self) -> bool {
        matches!(self, Self::Roll | Self::Gear | Self::Orbit)
    }

    #[inline(always)]
    pub(crate) fn measure<S: Space, T: Real>(
        self,
        locked: bool,
        frames: &Frames<S, T>,
        transmission: &Transmission<S, T>,
        previous: T,
    ) -> Measure<S, T> {
        let (gap, arms) = (frames.anchors.gap(), frames.anchors.arms);
        match self {
            Self::Slide(axis) => {
                let direction = frames.axis(0, axis);
                Measure::pull(direction.dot(gap), [-direction, direction], [arms[0] + gap, arms[1]])
            }
            Self::Distance => {
                let direction = gap.normalized_or(frames.axis(0, 0));
                Measure::pull(direction.dot(gap), [-direction, direction], arms)
            }
            Self::Pulley => {
                let (first, second) = (arms[0] - transmission.sheaves[0], arms[1] - transmission.sheaves[1]);
                let forces =
                    [first.normalized_or(Linear::zero()), second.normalized_or(Linear::zero()) * transmission.ratio];
                Measure::pull(forces[0].dot(first) + forces[1].dot(second), forces, arms)
            }
            Self::Gear => {
                let torques = [frames.axle(0), frames.axle(1) * transmission.ratio];
                Measure { value: previous, forces: [Linear::zero(); 2], torques }
            }
            Self::Roll => Measure::couple(previous, frames.axle(1)),
            _ if S::DIM == 2 => {
                let Vector([cos, sin, ..]) = frames.relative();
                Measure::couple(unwrapped(T::angle_of(sin, cos), previous), Linear::axis(0))
            }
            Self::Turn(axis) if !locked => turn(frames, axis.into(), previous),
            Self::Turn(axis) => {
                let (v, w) = split(frames.relative());
                let value = v[axis.into()];
                Measure::couple(value + value, in_world(frames, skew_rate(v, w, axis.into())))
            }
            Self::Lean(axis) => {
                let (fixed, axle) = (frames.axis(0, axis), frames.axis(1, 0));
                Measure::couple(fixed.dot(axle), S::cross(axle, fixed))
            }
            Self::Swing => {
                let (from, to) = (frames.axis(0, 0), frames.axis(1, 0));
                let pivot = S::cross(from, to);
                let round = Measure::couple(
                    T::angle_of(pivot.length(), from.dot(to)),
                    pivot.normalized_or(recast(frames.axis(0, 1))),
                );
                if T::any(transmission.ratio.above(T::zero())) {
                    oval(&round, frames, transmission.ratio)
                } else {
                    round
                }
            }
            Self::Orbit => {
                let to = frames.axis(1, 0);
                let pivot = S::cross(frames.axis(0, 0), to).normalized_or(recast(frames.axis(0, 1)));
                Measure::couple(previous, S::cross(to, recast(pivot)))
            }
            Self::Miss(axis) => miss(frames, transmission.aim, axis.into()),
            Self::Steer => {
                let axle = frames.rotations[0].unrotate(frames.axis(1, 0));
                Measure::couple(unwrapped(T::angle_of(-axle[2], axle[0]), previous), recast(frames.axis(0, 1)))
            }
        }
    }
}

/// `angle`, plus the whole turns that bring it nearest to `previous`.
#[inline(always)]
pub(crate) fn unwrapped<T: Real>(angle: T, previous: T) -> T {
    angle + ((previous - angle) * T::splat(1.0 / TAU)).nearest_whole() * T::splat(TAU)
}

#[inline(always)]
fn split<T: Real>(Vector([x, y, z, w]): Vector<T, 4>) -> (Vector<T, 3>, T) {
    (Vector([x, y, z]), w)
}

#[inline(always)]
fn in_world<S: Space, T: Real>(frames: &Frames<S, T>, axis: Vector<T, 3>) -> Ang<S, T> {
    S::rotate_angular(frames.rotations[0], recast(axis))
}

/// The gradient of `2 vᵢ` by a small turn: `w eᵢ + v × eᵢ`.
#[inline(always)]
fn skew_rate<T: Real>(v: Vector<T, 3>, w: T, axis: usize) -> Vector<T, 3> {
    let unit = Vector::axis(axis);
    unit * w + v.cross(unit)
}

#[inline(always)]
fn turn<S: Space, T: Real>(frames: &Frames<S, T>, axis: usize, previous: T) -> Measure<S, T> {
    let (v, w) = split(frames.relative());
    let (half, size) = (T::angle_of(v[axis], w), w * w + v[axis] * v[axis]);
    // The angle has no meaning when the other axes have turned half way round; the floor keeps the row finite.
    let gradient = (skew_rate(v, w, axis) * w + v * v[axis]) * (T::one() / size.at_least(T::splat(1e-2)));
    Measure::couple(unwrapped(half + half, previous), in_world(frames, gradient))
}

/// A swing of `θ` about `u`, stretched to `θ ρ` with `ρ² = u₁² + ratio² u₂²`. Its layout has every lane's `ratio`.
#[inline(always)]
fn oval<S: Space, T: Real>(round: &Measure<S, T>, frames: &Frames<S, T>, ratio: T) -> Measure<S, T> {
    let (angle, pivot): (T, Vect<S, T>) = (round.value, recast(round.torques[1]));
    let [first, second] = [pivot.dot(frames.axis(0, 1)), pivot.dot(frames.axis(0, 2))];
    let stretch = (first * first + ratio * ratio * second * second).sqrt();
    let slope = first * second * (ratio * ratio - T::one()) / stretch;
    // `u` goes round `a₀` at the rate `ω · (b₀ × u) / sin θ`. The floor keeps that finite near half a turn.
    let sine = S::cross(frames.axis(0, 0), frames.axis(1, 0)).length().at_least(T::splat(0.05) * angle);
    let round_about = S::cross(frames.axis(1, 0), pivot) * (slope * angle * sine.inverse_or_zero());
    Measure::couple(angle * stretch, round.torques[1] * stretch + round_about)
}

/// The gradient is a row of the inverse of the left Jacobian of SO(3).
#[inline(always)]
fn miss<S: Space, T: Real>(frames: &Frames<S, T>, aim: Rot<S, T>, axis: usize) -> Measure<S, T> {
    let (v, w) = split(recast((frames.rotations[0].inverse() * frames.rotations[1] * aim.inverse()).parts()));
    let (sine, cosine, unit) = (v.length(), w.abs(), Vector::axis(axis));
    let about = Linear::select(w.below(T::zero()), -v, v).normalized_or(unit);
    let half = T::angle_of(sine, cosine);
    let narrowing = T::select(sine.above(T::splat(1e-4)), T::one() - half * cosine * sine.inverse_or_zero(), T::zero());
    let across = about.cross(unit);
    let gradient = unit + across * half + about.cross(across) * narrowing;
    Measure::couple(about[axis] * (half + half), in_world(frames, gradient))
}

#[cfg(test)]
mod tests {
    use super::Coordinate;

    #[test]
    fn a_code_is_a_place_in_the_list() {
        assert!(Coordinate::ALL.iter().map(|coordinate| coordinate.code()).eq(0..Coordinate::ALL.len() as u32));
    }
}
