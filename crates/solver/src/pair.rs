//! The two bodies of each of eight constraints.

use crate::body::{Cholesky, Mobility, Motion, Progress};
use crate::context::Context;
use crate::graph::Entry;
use crate::table::{Indices, Slots, first_lanes, whole};
use crate::{BodyState, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia, LANES, Matrix, Vect, Wide};
use std::hint::select_unpredictable;

/// One [`Motion`] for each of the two bodies.
pub(crate) type Both<S, W> = [Motion<S, W>; 2];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyPair<S: SolverSpace, W: Real> {
    pub read: [Slots; 2],
    /// As `read`, but with the batch's own spare slot for a body that is not dynamic.
    write: [Slots; 2],
    pub mobility: [Mobility<S, W>; 2],
}

/// Up to eight constraints.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    pub entries: &'a [Entry],
    /// The rest of their list.
    pub rest: &'a [Entry],
    /// Its index among the batches of its kind.
    pub batch: usize,
    /// A slot that only this batch writes.
    pub spare_slot: u32,
}

impl<'a> Lanes<'a> {
    /// For reading their records, which needs no batch.
    #[inline(always)]
    pub fn of(entries: &'a [Entry]) -> Self {
        Self { entries, rest: &[], batch: 0, spare_slot: 0 }
    }

    /// Each lane's `field`. Spare lanes repeat the last, and their results are dropped.
    #[inline(always)]
    pub fn each(&self, field: impl Fn(&Entry) -> u32) -> Indices {
        let (mut indices, last) = ([0; LANES], self.entries.len() - 1);
        for lane in 0..LANES {
            indices[lane] = field(&self.entries[lane.min(last)]);
        }
        indices
    }

    /// A bit for each lane that is in use.
    #[inline(always)]
    pub fn used(&self) -> u8 {
        first_lanes(self.entries.len())
    }

    /// The batch after the next.
    #[inline(always)]
    pub fn upcoming(&self) -> &[Entry] {
        self.rest.get(LANES..2 * LANES).unwrap_or_default()
    }

    #[inline(always)]
    pub fn ids(&self) -> Indices {
        self.each(|entry| entry.id)
    }

    #[inline(always)]
    pub fn bodies(&self, side: usize) -> Indices {
        self.each(|entry| entry.bodies[side])
    }

    /// Both bodies as the step began.
    #[inline(always)]
    pub fn states<S: SolverSpace, W: Wide>(&self, context: &Context<S>) -> [BodyState<S, W>; 2] {
        let states = &context.records.states;
        [states.read::<BodyState<S>, W>(&self.bodies(0), whole), states.read::<BodyState<S>, W>(&self.bodies(1), whole)]
    }
}

impl<S: SolverSpace, W: Wide> BodyPair<S, W> {
    /// Finds the bodies' slots. Reading them at once would wait for these stores, so other work should come between.
    #[inline(always)]
    pub fn seat(&mut self, lanes: Lanes, context: &Context<S>) {
        let (members, last) = (context.records.members, lanes.entries.len() - 1);
        for lane in 0..LANES {
            for side in 0..2 {
                let member = &members[lanes.entries[lane.min(last)].bodies[side] as usize];
                let written = select_unpredictable(member.dynamic & (lane <= last), member.slot, lanes.spare_slot);
                self.read[side].set(lane, member.slot, context.body_slots);
                self.write[side].set(lane, written, context.velocity_slots);
            }
        }
    }

    /// Reads the seated bodies' masses, and gives the matrices that scale their torques.
    #[inline(always)]
    pub fn load(&mut self, context: &Context<S>) -> [Cholesky<S, W>; 2] {
        let (first, second) =
            (context.responses.gather::<W>(&self.read[0]), context.responses.gather::<W>(&self.read[1]));
        self.mobility = [first.mobility, second.mobility];
        [first.scale, second.scale]
    }

    #[inline(always)]
    pub fn velocities(&self, context: &Context<S>) -> Both<S, W> {
        [context.velocities.gather::<W>(&self.read[0]), context.velocities.gather::<W>(&self.read[1])]
    }

    /// How far the bodies moved in this substep.
    #[inline(always)]
    pub fn shifts(&self, context: &Context<S>) -> Both<S, W> {
        [context.shifts.gather::<W>(&self.read[0]), context.shifts.gather::<W>(&self.read[1])]
    }

    /// Before bodies move, their shifts gather the corrections of joints.
    #[inline(always)]
    pub fn set_shifts(&self, shifts: &Both<S, W>, context: &Context<S>) {
        context.shifts.scatter::<W>(&self.write[0], &shifts[0]);
        context.shifts.scatter::<W>(&self.write[1], &shifts[1]);
    }

    /// How far the bodies have moved in this step. It is known only in a group that has joints.
    #[inline(always)]
    pub fn progress(&self, context: &Context<S>) -> [Progress<S, W>; 2] {
        [context.progress.gather::<W>(&self.read[0]), context.progress.gather::<W>(&self.read[1])]
    }

    #[inline(always)]
    pub fn set_velocities(&self, velocities: &Both<S, W>, context: &Context<S>) {
        context.velocities.scatter::<W>(&self.write[0], &velocities[0]);
        context.velocities.scatter::<W>(&self.write[1], &velocities[1]);
    }
}

impl<S: SolverSpace, W: Real> BodyPair<S, W> {
    /// For a row whose owner keeps the velocities itself.
    pub fn without_slots(mobility: [Mobility<S, W>; 2]) -> Self {
        Self { mobility, ..Self::default() }
    }

    /// The change of velocity that `impulse` makes on one side.
    #[inline(always)]
    pub fn response(&self, side: usize, impulse: Motion<S, W>) -> Motion<S, W> {
        let mobility = &self.mobility[side];
        Motion::new(impulse.linear.times(mobility.inverse_mass), impulse.angular * mobility.dynamic)
    }

    /// Gives the second body `linear` and its torque, and takes `linear` and its own torque from the first.
    #[inline(always)]
    pub fn exchange(&self, velocities: &mut Both<S, W>, linear: Vect<S, W>, torques: [Ang<S, W>; 2]) {
        velocities[0] = velocities[0].minus(self.response(0, Motion::new(linear, torques[0])));
        velocities[1] = velocities[1].plus(self.response(1, Motion::new(linear, torques[1])));
    }

    /// As [`BodyPair::exchange`], with no linear part.
    #[inline(always)]
    pub fn exchange_torques(&self, velocities: &mut Both<S, W>, torques: [Ang<S, W>; 2]) {
        velocities[0].angular -= torques[0] * self.mobility[0].dynamic;
        velocities[1].angular += torques[1] * self.mobility[1].dynamic;
    }

    /// The second body's angular velocity less the first's.
    #[inline(always)]
    pub fn relative_spin(scales: &[Cholesky<S, W>; 2], velocities: &Both<S, W>) -> Ang<S, W> {
        scales[1].apply_transposed(velocities[1].angular) - scales[0].apply_transposed(velocities[0].angular)
    }

    /// The sum of the inverse inertias.
    #[inline(always)]
    pub fn inverse_effective_inertia(&self, scales: &[Cholesky<S, W>; 2]) -> Inertia<S, W> {
        Tensor::from_fn(
            #[inline(always)]
            |i, j| {
                self.angular_coupling(
                    &AngularJacobian::couple(scales, Linear::axis(i)),
                    &AngularJacobian::couple(scales, Linear::axis(j)),
                )
            },
        )
    }

    /// The relative velocity along `direction` that a unit impulse along `other` makes by moving the bodies.
    #[inline(always)]
    pub fn linear_coupling(&self, direction: Vect<S, W>, other: Vect<S, W>) -> W {
        direction.times(self.mobility[0].inverse_mass + self.mobility[1].inverse_mass).dot(other)
    }

    /// The same, by turning them.
    #[inline(always)]
    pub fn angular_coupling(&self, angular: &AngularJacobian<S, W>, other: &AngularJacobian<S, W>) -> W {
        angular.0[0].dot(other.0[0]) * self.mobility[0].dynamic
            + angular.0[1].dot(other.0[1]) * self.mobility[1].dynamic
    }
}

/// The angular half of a row's Jacobian: the scaled torque on each body of a unit impulse.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AngularJacobian<S: SolverSpace, W: Real>(pub [Ang<S, W>; 2]);

impl<S: SolverSpace, W: Real> AngularJacobian<S, W> {
    #[inline(always)]
    pub fn new(scales: &[Cholesky<S, W>; 2], arms: [Vect<S, W>; 2], direction: Vect<S, W>) -> Self {
        Self([scales[0].apply(S::cross(arms[0], direction)), scales[1].apply(S::cross(arms[1], direction))])
    }

    /// For a pure torque about `axis`.
    #[inline(always)]
    pub fn couple(scales: &[Cholesky<S, W>; 2], axis: Ang<S, W>) -> Self {
        Self([scales[0].apply(axis), scales[1].apply(axis)])
    }

    /// The part of the relative velocity that comes from turning.
    #[inline(always)]
    pub fn speed(&self, velocities: &Both<S, W>) -> W {
        self.0[1].dot(velocities[1].angular) - self.0[0].dot(velocities[0].angular)
    }

    #[inline(always)]
    pub fn torques(&self, impulse: W) -> [Ang<S, W>; 2] {
        [self.0[0] * impulse, self.0[1] * impulse]
    }

    #[inline(always)]
    pub fn add_torques(&self, impulse: W, torques: &mut [Ang<S, W>; 2]) {
        torques[0] += self.0[0] * impulse;
        torques[1] += self.0[1] * impulse;
    }
}

/// A point that both bodies share, with the angular Jacobian of each world axis there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SharedPoint<S: SolverSpace, W: Real>(S::PerAxis<AngularJacobian<S, W>>);

impl<S: SolverSpace, W: Real> SharedPoint<S, W> {
    #[inline(always)]
    pub fn new(scales: &[Cholesky<S, W>; 2], arms: [Vect<S, W>; 2]) -> Self {
        Self(S::per_axis(
            #[inline(always)]
            |axis| {
                AngularJacobian([
                    scales[0].apply(lever::<S, W>(arms[0], axis)),
                    scales[1].apply(lever::<S, W>(arms[1], axis)),
                ])
            },
        ))
    }

    /// The matrix from an impulse here to the change in relative velocity.
    #[inline(always)]
    pub fn inverse_effective_mass(&self, pair: &BodyPair<S, W>) -> Matrix<S, W> {
        let turning = Matrix::<S, W>::from_fn(
            #[inline(always)]
            |row, column| pair.angular_coupling(&self.0[row], &self.0[column]),
        );
        turning + Tensor::diagonal(pair.mobility[0].inverse_mass + pair.mobility[1].inverse_mass)
    }

    /// The second body's velocity here, less the first's.
    #[inline(always)]
    pub fn velocity(&self, velocities: &Both<S, W>) -> Vect<S, W> {
        let mut velocity = velocities[1].linear - velocities[0].linear;
        for axis in 0..S::DIM {
            velocity[axis] += self.0[axis].speed(velocities);
        }
        velocity
    }

    #[inline(always)]
    pub fn torques(&self, impulse: Vect<S, W>) -> [Ang<S, W>; 2] {
        let mut torques = self.0[0].torques(impulse[0]);
        for axis in 1..S::DIM {
            self.0[axis].add_torques(impulse[axis], &mut torques);
        }
        torques
    }
}

/// `arm × e` for the unit vector `e` along `axis`, without the products by zero.
#[inline(always)]
pub(crate) fn lever<S: Space, T: Real>(arm: Vect<S, T>, axis: usize) -> Ang<S, T> {
    let mut lever = Ang::<S, T>::zero();
    if S::DIM == 2 {
        lever[0] = if axis == 0 { -arm[1] } else { arm[0] };
    } else {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        (lever[next], lever[last]) = (arm[last], -arm[next]);
    }
    lever
}
