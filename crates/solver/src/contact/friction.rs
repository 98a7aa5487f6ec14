//! Friction for a manifold as a whole: sliding at its centre, twisting about its normal, and rolling.
//!
//! ```text
//! sliding    J = [-t, -(ra × t), t, rb × t]     |λ|² + (τ / r)² ≤ (μ Σ λn)²
//! twisting   J = [0, -n, 0, n]                  with τ its impulse, and r the mean |p - centre| by load
//! rolling    J = [0, -1, 0, 1]                  |λ| ≤ rolling Σ λn
//! ```
//!
//! Sliding and twisting share one bound (Howe and Cutkosky's ellipsoid, 1996), so what slides is easy to turn.

use super::normal::Normal;
use super::{Contact, Impulses, RowSize, TWIST_SHARE};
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
    /// The inverse of the greatest mass that adds no energy in any direction.
    spread: W,
}

impl<W: Wide, M: Tensor<W>> Grip<W, M> {
    #[inline(always)]
    fn new(inverse_mass: M) -> Self {
        Self { mass: inverse_mass.inverse(), spread: inverse_mass.trace() * W::splat(0.5) }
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
        let sliding = impulse - slip * self.spread.inverse_or_zero();
        Linear::select(holds, sticking, sliding * (limit * sliding.length().inverse_or_zero()).at_most(W::one()))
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
    /// The slip that a unit of its impulse makes.
    coupling: S::Tangential<W>,
    /// The arm at which each point's load resists it.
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
                twist.radii[i] = (patch.anchors[i] - center).length() * W::splat(TWIST_SHARE);
            }
            for i in 0..Self::TANGENTS {
                twist.coupling[i] = pair.angular_coupling(&self.tangents[i].angular, &twist.angular);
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
        let relative = velocities[1].linear - velocities[0].linear;
        let mut slip = self.impulse;
        for i in 0..Self::TANGENTS {
            let tangent = &self.tangents[i];
            slip[i] = tangent.direction.dot(relative) - tangent.surface_speed + tangent.angular.speed(velocities);
        }
        let (impulse, twist) = match Self::twists::<N>() {
            true => self.solve_with_twist::<N>(load, slip, normal, velocities),
            false => (self.grip.solve(self.impulse, slip, self.coefficient * load), W::zero()),
        };
        let change =
            if Self::twists::<N>() { twist - std::mem::replace(&mut self.twist[0].impulse, twist) } else { twist };
        self.apply::<N>(impulse - self.impulse, change, pair, velocities);
        self.impulse = impulse;
    }

    /// Adds the substep's impulse to the total.
    #[inline(always)]
    pub fn tally(&mut self) {
        self.total += self.impulse;
    }

    /// As [`Grip::solve`], with twisting as a third way to slide. A lane with one point gets the very bits of that.
    #[inline(always)]
    fn solve_with_twist<const N: usize>(
        &self,
        load: W,
        slip: S::Tangential<W>,
        normal: &Normal<S, W, R>,
        velocities: &Both<S, W>,
    ) -> (S::Tangential<W>, W) {
        let (twist, limit) = (&self.twist[0], self.coefficient * load);
        let mut moment = normal.points[0].impulse * twist.radii[0];
        for i in 1..N {
            moment += normal.points[i].impulse * twist.radii[i];
        }
        let (spin, inverse_radius) = (twist.angular.speed(velocities), load * moment.inverse_or_zero());
        let holding = W::select(inverse_radius.above(W::zero()), twist.impulse - twist.mass * spin, W::zero());
        let sticking = self.impulse - self.grip.mass.apply(slip + twist.coupling * (holding - twist.impulse));
        let rim = holding * inverse_radius;
        let holds = (sticking.length_squared() + rim * rim).not_above(limit * limit);
        if !W::any(!holds) {
            return (sticking, holding);
        }
        let radius = inverse_radius.inverse_or_zero();
        let mass =
            (self.grip.spread + W::splat(0.5) * radius * radius * twist.mass.inverse_or_zero()).inverse_or_zero();
        let (sliding, rim) = (self.impulse - slip * mass, twist.impulse * inverse_radius - radius * spin * mass);
        let scale = (limit * (sliding.length_squared() + rim * rim).sqrt().inverse_or_zero()).at_most(W::one());
        (Linear::select(holds, sticking, sliding * scale), W::select(holds, holding, rim * scale * radius))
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
