//! Friction for a manifold as a whole: sliding at its centre, twisting about its normal, and rolling.
//!
//! ```text
//! sliding    J = [-t, -(ra × t), t, rb × t]     |λ| ≤ μ Σ λn
//! twisting   J = [0, -n, 0, n]                  |λ| ≤ μ Σ λn |p - centre|
//! rolling    J = [0, -1, 0, 1]                  |λ| ≤ rolling Σ λn
//! ```

use super::normal::Normal;
use super::{Contact, Impulses, RowSize};
use crate::SolverSpace;
use crate::body::Cholesky;
use crate::pair::{AngularJacobian, BodyPair, Both};
use crate::space::recast;
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia, Vect, Wide};

/// An impulse that may point anywhere, up to a length.
#[derive(Clone, Copy, Debug, Default)]
struct Grip<W: Wide, M: Tensor<W>> {
    mass: M,
    /// A mass that is safe in every direction.
    even_mass: W,
}

impl<W: Wide, M: Tensor<W>> Grip<W, M> {
    #[inline(always)]
    fn new(inverse_mass: M) -> Self {
        Self { mass: inverse_mass.inverse(), even_mass: inverse_mass.trace().inverse_or_zero() }
    }

    /// The impulse that stops `slip` if one within `limit` can. Otherwise it turns towards opposing the slip;
    /// shortening the stopping impulse instead would let a long body's inertia steer it.
    #[inline(always)]
    fn solve(&self, impulse: M::Vector, slip: M::Vector, limit: W) -> M::Vector {
        let sticking = impulse - self.mass.apply(slip);
        if M::Vector::LEN == 1 {
            return sticking.capped(limit);
        }
        let holds = sticking.length_squared().not_above(limit * limit);
        if !W::any(!holds) {
            return sticking;
        }
        let sliding = impulse - slip * self.even_mass;
        Linear::select(holds, sticking, sliding * (limit * sliding.length().inverse_or_zero()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tangent<S: SolverSpace, W: Wide> {
    direction: Vect<S, W>,
    angular: AngularJacobian<S, W>,
    surface_speed: W,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Friction<S: SolverSpace, W: Wide, R: RowSize<S>> {
    coefficient: W,
    tangents: S::PerTangent<Tangent<S, W>>,
    impulse: S::Tangential<W>,
    total: S::Tangential<W>,
    grip: Grip<W, S::TangentMatrix<W>>,
    twist: R::IfTwisting<Twist<S, W>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Twist<S: SolverSpace, W: Wide> {
    angular: AngularJacobian<S, W>,
    mass: W,
    impulse: W,
    /// From the centre to each point.
    radii: S::PerPoint<W>,
}

impl<S: SolverSpace, W: Wide, R: RowSize<S>> Friction<S, W, R> {
    const TANGENTS: usize = S::DIM - 1;

    #[inline(always)]
    pub fn prepare<const N: usize>(
        &mut self,
        contact: &Contact<S, W>,
        pair: &BodyPair<S, W>,
        scales: &[Cholesky<S, W>; 2],
        slop: f32,
    ) {
        let Contact { patch, surface, impulses } = contact;
        let center = contact.friction_center(N, slop);
        let directions = S::tangents(patch.normal);
        for i in 0..Self::TANGENTS {
            let direction = directions[i];
            let angular = AngularJacobian::new(scales, patch.arms(center), direction);
            self.tangents[i] = Tangent { direction, angular, surface_speed: direction.dot(surface.velocity) };
            self.impulse[i] = direction.dot(impulses.friction);
        }
        let tangents = &self.tangents;
        self.grip = Grip::new(Tensor::from_fn(
            #[inline(always)]
            |i, j| {
                pair.linear_coupling(tangents[i].direction, tangents[j].direction)
                    + pair.angular_coupling(&tangents[i].angular, &tangents[j].angular)
            },
        ));
        self.coefficient = surface.friction;
        self.total = Linear::zero();

        if Self::twists::<N>() {
            let twist = &mut self.twist[0];
            twist.angular = AngularJacobian::couple(scales, recast(patch.normal));
            twist.mass = pair.angular_coupling(&twist.angular, &twist.angular).inverse_or_zero();
            twist.impulse = W::select(patch.uses(1), impulses.twist, W::zero());
            for i in 0..N {
                twist.radii[i] = (patch.anchors[i] - center).length();
            }
        }
    }

    #[inline(always)]
    const fn twists<const N: usize>() -> bool {
        S::DIM == 3 && N > 1
    }

    #[inline(always)]
    pub fn warm_start<const N: usize>(&self, pair: &BodyPair<S, W>, velocities: &mut Both<S, W>) {
        let twist = if Self::twists::<N>() { self.twist[0].impulse } else { W::zero() };
        self.apply::<N>(self.impulse, twist, pair, velocities);
    }

    /// `load` is the substep's normal impulse.
    #[inline(always)]
    pub fn solve<const N: usize>(
        &mut self,
        load: W,
        normal: &Normal<S, W, R>,
        pair: &BodyPair<S, W>,
        velocities: &mut Both<S, W>,
    ) {
        if Self::twists::<N>() {
            let twist = &mut self.twist[0];
            let mut limit = normal.points[0].impulse * twist.radii[0];
            for i in 1..N {
                limit += normal.points[i].impulse * twist.radii[i];
            }
            limit *= self.coefficient;
            let impulse = (twist.impulse - twist.mass * twist.angular.speed(velocities)).clamped(-limit, limit);
            pair.exchange_torques(velocities, twist.angular.torques(impulse - twist.impulse));
            twist.impulse = impulse;
        }

        let relative = velocities[1].linear - velocities[0].linear;
        let mut slip = self.impulse;
        for i in 0..Self::TANGENTS {
            let tangent = &self.tangents[i];
            slip[i] = tangent.direction.dot(relative) - tangent.surface_speed + tangent.angular.speed(velocities);
        }
        let impulse = self.grip.solve(self.impulse, slip, self.coefficient * load);
        self.apply::<1>(impulse - self.impulse, W::zero(), pair, velocities);
        self.impulse = impulse;
        self.total += impulse;
    }

    #[inline(always)]
    fn apply<const N: usize>(
        &self,
        impulse: S::Tangential<W>,
        twist: W,
        pair: &BodyPair<S, W>,
        velocities: &mut Both<S, W>,
    ) {
        let mut torques = self.tangents[0].angular.torques(impulse[0]);
        for i in 1..Self::TANGENTS {
            self.tangents[i].angular.add_torques(impulse[i], &mut torques);
        }
        if Self::twists::<N>() {
            self.twist[0].angular.add_torques(twist, &mut torques);
        }
        pair.exchange(velocities, self.in_world(impulse), torques);
    }

    #[inline(always)]
    fn in_world(&self, impulse: S::Tangential<W>) -> Vect<S, W> {
        let mut sum = self.tangents[0].direction * impulse[0];
        for i in 1..Self::TANGENTS {
            sum += self.tangents[i].direction * impulse[i];
        }
        sum
    }

    #[inline(always)]
    pub fn store<const N: usize>(&self, impulses: &mut Impulses<S, W>) {
        impulses.friction = self.in_world(self.impulse);
        impulses.total += self.in_world(self.total);
        if Self::twists::<N>() {
            impulses.twist = self.twist[0].impulse;
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rolling<S: SolverSpace, W: Wide> {
    arm: W,
    scales: [Cholesky<S, W>; 2],
    grip: Grip<W, Inertia<S, W>>,
    pub impulse: Ang<S, W>,
}

impl<S: SolverSpace, W: Wide> Rolling<S, W> {
    #[inline(always)]
    pub fn prepare(
        &mut self,
        contact: &Contact<S, W>,
        pair: &BodyPair<S, W>,
        scales: &[Cholesky<S, W>; 2],
        velocities: &mut Both<S, W>,
    ) {
        self.arm = contact.surface.rolling;
        self.scales = *scales;
        self.grip = Grip::new(pair.inverse_effective_inertia(scales));
        self.impulse = Linear::select(self.arm.above(W::zero()), contact.impulses.rolling, Linear::zero());
        pair.exchange_torques(velocities, AngularJacobian::couple(scales, self.impulse).0);
    }

    #[inline(always)]
    pub fn solve(&mut self, load: W, pair: &BodyPair<S, W>, velocities: &mut Both<S, W>) {
        let limit = self.arm * load;
        let impulse = self.grip.solve(self.impulse, BodyPair::relative_spin(&self.scales, velocities), limit);
        let impulse = Linear::select(limit.above(W::zero()), impulse, Linear::zero());
        pair.exchange_torques(velocities, AngularJacobian::couple(&self.scales, impulse - self.impulse).0);
        self.impulse = impulse;
    }
}
