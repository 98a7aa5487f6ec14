//! Buoyancy and drag between a medium (the first body) and what is immersed in it (the second).
//!
//! The overlap is measured once a step. Held for that long it would feed in energy, so it follows the bodies
//! through the substeps to first order. When the immersed body has risen by `d` and turned by `θ`, with `x`
//! running over the waterplane from the centroid:
//!
//! ```text
//! V = V₀ - ∫ (d + (θ × x)·up) dA        V (c - c₀) = -∫ x (d + (θ × x)·up) dA
//! ```
//!
//! Drag is backward Euler, with `k = viscosity × density × V`, so no viscosity is too large. Form drag is too,
//! with a `k` that grows with speed and depends on direction.

use crate::SolverSpace;
use crate::body::{Cholesky, Response};
use crate::context::{Context, FluidPass};
use crate::pair::{AngularJacobian, BodyPair, Both, Lanes, SharedPoint};
use crate::table::whole;
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia, Matrix, Vect, Wide, lanewise};

/// Bobbing is left alone up to this `(2 ω dt)²`, which is some twenty steps to a cycle.
const SLOW_BOBBING: f32 = 0.4;

/// A plate that turns about its middle is dragged as if all of it moved as fast as the points three quarters of the way
/// out. This is the square of that speed over the mean square.
const TURNING_SPEED: f32 = 27.0 / 16.0;

lanewise! {
    /// What a fluid gave the immersed body in the last step.
    pub struct FluidImpulses<S: Space, T> {
        /// By buoyancy.
        pub buoyancy: Vect<S, T>,
        /// By drag.
        pub drag: Vect<S, T>,
    }
}

lanewise! {
    /// The drag `-factor |u| P u` at the centroid, and the torque `-factor s R ω`. `P` and `R` are the means of `n nᵀ`
    /// and `(x × n)(x × n)ᵀ` over the wetted surface, and `s` is a typical speed of that surface.
    pub struct FormDrag<S: Space, T> {
        /// In kg/m. It is 0 in a fluid that has no form drag.
        pub factor: T,
        /// The inverse of `P`.
        pub inverse_pushing: Matrix<S, T>,
        /// `R`.
        pub turning: Inertia<S, T>,
    }
}

lanewise! {
    /// A shape's overlap with a fluid, in world axes.
    pub struct Immersion<S: Space, T> {
        /// The overlap's size.
        pub volume: T,
        /// The most that it could be.
        pub capacity: T,
        /// Its centroid, from the immersed body's centre of mass.
        pub anchor: Vect<S, T>,
        /// From the medium's centre of mass to the immersed body's.
        pub offset: Vect<S, T>,
        /// The farthest that the centroid can move.
        pub reach: T,
        /// The unit vector against `gravity`.
        pub up: Vect<S, T>,
        /// `∫ dA` over the waterplane.
        pub waterplane: T,
        /// `∫ x dA`.
        pub waterplane_moment: Vect<S, T>,
        /// `∫ x xᵀ dA`.
        pub waterplane_spread: Matrix<S, T>,
        /// The gravity that the fluid feels.
        pub gravity: Vect<S, T>,
        /// The fluid's density.
        pub density: T,
        /// Its viscosity (1/s).
        pub viscosity: T,
        /// Its velocity relative to its body.
        pub current: Vect<S, T>,
        /// The inverse of the immersed shape's inertia per unit mass.
        pub inverse_gyration: Inertia<S, T>,
        /// Its drag by the wetted shape.
        pub form: FormDrag<S, T>,
        /// For the owner, under waves: the height of the surface, and the speed at which that rises.
        pub swell: [T; 2],
        /// The result.
        pub impulses: FluidImpulses<S, T>,
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FluidRow<S: SolverSpace, W: Real> {
    pair: BodyPair<S, W>,
    scales: [Cholesky<S, W>; 2],
    immersion: Immersion<S, W>,
    /// The immersed body's movement against the medium since the step began.
    rise: W,
    turn: Ang<S, W>,
    /// The overlap's present size and centroid.
    volume: W,
    center: SharedPoint<S, W>,
}

impl<S: SolverSpace, W: Wide> FluidRow<S, W> {
    #[inline(always)]
    pub fn run(&mut self, pass: FluidPass, lanes: Lanes, context: &Context<S>) {
        let h = W::splat(context.records.tuning.h);
        match pass {
            FluidPass::Lift { first: true } => self.prepare(lanes, context),
            FluidPass::Lift { first: false } => self.follow(&self.pair.shifts(context)),
            FluidPass::Drag { .. } => {}
        }
        let mut velocities = self.pair.velocities(context);
        match pass {
            FluidPass::Lift { .. } => self.lift(h, &mut velocities),
            FluidPass::Drag { .. } => self.drag(h, W::splat(context.records.tuning.settings.dt), &mut velocities),
        }
        self.pair.set_velocities(&velocities, context);
        if pass == (FluidPass::Drag { last: true }) {
            let (table, impulses) = (&context.records.immersions, &self.immersion.impulses);
            table.write::<FluidImpulses<S>, W>(&lanes.ids(), lanes.used(), impulses, |record| &mut record.impulses);
        }
    }

    #[inline(always)]
    fn prepare(&mut self, lanes: Lanes, context: &Context<S>) {
        self.pair.seat(lanes, context);
        self.scales = self.pair.load(context);
        self.immersion = context.records.immersions.read::<Immersion<S>, W>(&lanes.ids(), whole);
        self.immersion.impulses = FluidImpulses::default();
        (self.rise, self.turn) = (W::zero(), Linear::zero());
    }
}

impl<S: SolverSpace, W: Real> FluidRow<S, W> {
    /// For an owner that keeps the bodies' velocities itself.
    pub fn alone(responses: [Response<S, W>; 2], immersion: &Immersion<S, W>) -> Self {
        Self {
            pair: BodyPair::without_slots(responses.map(|response| response.mobility)),
            scales: responses.map(|response| response.scale),
            immersion: Immersion { impulses: FluidImpulses::default(), ..*immersion },
            ..Self::default()
        }
    }

    pub fn impulses(&self) -> FluidImpulses<S, W> {
        self.immersion.impulses
    }

    #[inline(always)]
    pub fn follow(&mut self, shifts: &Both<S, W>) {
        let Immersion { anchor, offset, up, .. } = &mut self.immersion;
        let turns =
            [self.scales[0].apply_transposed(shifts[0].angular), self.scales[1].apply_transposed(shifts[1].angular)];
        let swing = S::spin_cross(turns[1], *anchor);
        let drift = shifts[1].linear - shifts[0].linear;
        self.rise += up.dot(drift + swing - S::spin_cross(turns[0], *anchor + *offset));
        self.turn += turns[1] - turns[0];
        *anchor += swing;
        *offset += drift;
    }

    #[inline(always)]
    pub fn lift(&mut self, h: W, velocities: &mut Both<S, W>) {
        let immersion = &mut self.immersion;
        let slope = -S::spin_cross(self.turn, immersion.up);
        let lost = immersion.waterplane * self.rise + immersion.waterplane_moment.dot(slope);
        let lost_moment = immersion.waterplane_moment * self.rise + immersion.waterplane_spread.apply(slope);
        self.volume = (immersion.volume - lost).clamped(W::zero(), immersion.capacity);
        let least = immersion.capacity * W::splat(1e-6);
        let anchor =
            immersion.anchor - (lost_moment * self.volume.at_least(least).inverse_or_zero()).capped(immersion.reach);
        self.center = SharedPoint::new(&self.scales, [anchor + immersion.offset, anchor]);

        let impulse = immersion.gravity * -(immersion.density * self.volume * h);
        self.pair.exchange(velocities, impulse, self.center.torques(impulse));
        immersion.impulses.buoyancy += impulse;
    }

    /// Damps a bobbing that is too quick for a step of `dt`, within which the overlap follows the body only roughly. A
    /// real float as light as that gives its energy to waves at once.
    #[inline(always)]
    fn calm(&mut self, h: W, dt: W, velocities: &mut Both<S, W>) {
        let Immersion { up, waterplane, waterplane_spread, density, gravity, .. } = self.immersion;
        let weight = W::select(self.volume.above(W::zero()), density * gravity.length(), W::zero());
        let impulse_against = |speed: W, stiffness: W, inverse_mass: W| {
            let share = (stiffness * inverse_mass * dt * dt * W::splat(4.0) - W::splat(SLOW_BOBBING))
                .clamped(W::zero(), W::one());
            let damping = share * h * dt * stiffness;
            -damping * speed / (W::one() + damping * inverse_mass)
        };
        let inverse_mass = up.dot(self.center.inverse_effective_mass(&self.pair).apply(up));
        let impulse = up * impulse_against(up.dot(self.center.velocity(velocities)), weight * waterplane, inverse_mass);
        self.pair.exchange(velocities, impulse, self.center.torques(impulse));
        self.immersion.impulses.drag += impulse;
        for axis in 0..S::SPINS {
            let (row, slope) =
                (AngularJacobian::couple(&self.scales, Linear::axis(axis)), S::spin_cross(Linear::axis(axis), up));
            let stiffness = weight * slope.dot(waterplane_spread.apply(slope));
            let torque = impulse_against(row.speed(velocities), stiffness, self.pair.angular_coupling(&row, &row));
            self.pair.exchange_torques(velocities, row.torques(torque));
        }
    }

    #[inline(always)]
    pub fn drag(&mut self, h: W, dt: W, velocities: &mut Both<S, W>) {
        self.calm(h, dt, velocities);
        let immersion = &mut self.immersion;
        let drag = h * immersion.viscosity * immersion.density * self.volume;

        let (spin, mobility) =
            (BodyPair::relative_spin(&self.scales, velocities), self.pair.inverse_effective_inertia(&self.scales));
        let torque = linear_drag(drag, immersion.inverse_gyration, mobility, spin);
        self.pair.exchange_torques(velocities, AngularJacobian::couple(&self.scales, torque).0);

        let identity = Matrix::<S, W>::diagonal(Linear::splat(W::one()));
        let flow = self.center.velocity(velocities) - immersion.current;
        let impulse = linear_drag(drag, identity, self.center.inverse_effective_mass(&self.pair), flow);
        self.pair.exchange(velocities, impulse, self.center.torques(impulse));
        immersion.impulses.drag += impulse;
        if W::any(immersion.form.factor.above(W::zero())) {
            self.drag_by_form(h, velocities);
        }
    }

    #[inline(always)]
    fn drag_by_form(&mut self, h: W, velocities: &mut Both<S, W>) {
        let Immersion { form: FormDrag { factor, inverse_pushing, turning }, current, .. } = self.immersion;
        let drag = W::select(self.volume.above(W::zero()), h * factor, W::zero());
        let (flow, mobility) =
            (self.center.velocity(velocities) - current, self.center.inverse_effective_mass(&self.pair));
        let impulse = quadratic_drag(
            drag,
            inverse_pushing,
            mobility,
            flow,
            #[inline(always)]
            |flow| flow.length(),
        );
        self.pair.exchange(velocities, impulse, self.center.torques(impulse));
        self.immersion.impulses.drag += impulse;

        let passing = (self.center.velocity(velocities) - current).length_squared();
        let (spin, mobility) =
            (BodyPair::relative_spin(&self.scales, velocities), self.pair.inverse_effective_inertia(&self.scales));
        let torque = quadratic_drag(
            drag,
            turning.inverse(),
            mobility,
            spin,
            #[inline(always)]
            |spin| (passing + W::splat(TURNING_SPEED) * spin.dot(turning.apply(spin)).at_least(W::zero())).sqrt(),
        );
        self.pair.exchange_torques(velocities, AngularJacobian::couple(&self.scales, torque).0);
    }
}

/// The impulse `-drag speed(u) G u`, at the velocity `u` that it leaves. A first solve, at the present speed, shows how
/// strong the drag is. The speed `s` at the end then follows from `s + a s² = s₀`.
#[inline(always)]
fn quadratic_drag<W: Real, M: Tensor<W>>(
    drag: W,
    inverse_shape: M,
    mobility: M,
    velocity: M::Vector,
    speed: impl Fn(M::Vector) -> W,
) -> M::Vector {
    let before = speed(velocity);
    let trial = linear_drag(drag * before, inverse_shape, mobility, velocity);
    let slowing = (before * speed(velocity + mobility.apply(trial)).inverse_or_zero()).at_least(W::one());
    let after = (before + before) / (W::one() + (W::splat(4.0) * slowing - W::splat(3.0)).sqrt());
    linear_drag(drag * after, inverse_shape, mobility, velocity)
}

/// The impulse `-drag G u`, at the velocity `u` that it leaves. `mobility` is the change of velocity for each impulse.
#[inline(always)]
fn linear_drag<W: Real, M: Tensor<W>>(drag: W, inverse_shape: M, mobility: M, velocity: M::Vector) -> M::Vector {
    (inverse_shape + mobility * drag).inverse().apply(velocity) * -drag
}
