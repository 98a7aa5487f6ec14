//! Joints. Each has a frame on both bodies, and a few [`Coordinate`]s that measure one frame against the other.
//! A coordinate is either locked at zero, or is an axis with limits, a motor and a spring. Every kind of joint
//! is some such list, and joints with the same list are solved eight at a time.

mod coordinate;
mod drive;
mod layout;
mod pivot;
mod rows;

pub use coordinate::Coordinate;
pub use drive::{Axis, AxisSettings, AxisState, UNLIMITED};
pub use layout::JointLayout;
pub(crate) use rows::AxisRow;

use crate::body::{Motion, Triangle};
use crate::context::{Context, Pass};
use crate::pair::{Both, Lanes, Pair};
use crate::table::{prefetch_later, whole};
use crate::{BodyState, SolverSpace};
use coordinate::Frames;
use pivot::Pivot;
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Vect, Wide, lanewise};
use std::mem::offset_of;

lanewise! {
    /// A joint's load on its second body, averaged over the last step.
    pub struct Reaction<S: Space, T> {
        /// The force at the anchor.
        pub force: Vect<S, T>,
        /// The torque about it.
        pub torque: Ang<S, T>,
    }
}

lanewise! {
    /// What every joint has.
    pub struct Mounting<S: Space, T> {
        /// The joint's frame on each body, in that body's frame.
        pub frames: [Pose<S, T>; 2],
        /// It breaks above this force.
        pub break_force: T,
        /// It breaks above this torque.
        pub break_torque: T,
    }
}

lanewise! {
    /// What gears and pulleys add.
    pub struct Transmission<S: Space, T> {
        /// A pulley's two fixed points.
        pub sheaves: [Vect<S, T>; 2],
        /// The weight of the second body's share in the coordinate.
        pub ratio: T,
    }
}

lanewise! {
    /// What the solver writes for every joint.
    pub struct Loads<S: Space, T> {
        /// The impulse of a substep, for a joint that is a bare pivot.
        pub pivot_impulse: Vect<S, T>,
        /// The load.
        pub reaction: Reaction<S, T>,
    }
}

/// A joint between two bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Joint<S: SolverSpace> {
    /// Its frames and strength.
    pub mounting: Mounting<S>,
    /// Its load.
    pub loads: Loads<S>,
    /// Its gearing.
    pub transmission: Transmission<S>,
    /// One for each coordinate in its layout.
    pub axes: S::PerFreedom<Axis>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointRow<S: SolverSpace, W: Wide> {
    pair: Pair<S, W>,
    scales: [Triangle<S, W>; 2],
    /// As the step began.
    frames: Frames<S, W>,
    /// Bodies warm start with the impulses as they were applied. This is what it takes to turn those along
    /// with the joint's rows.
    realignment: Both<S, W>,
    pivot: Pivot<S, W>,
    total: Reaction<S, W>,
}

impl<S: SolverSpace, W: Wide> JointRow<S, W> {
    #[inline(always)]
    pub fn run(&mut self, pass: Pass, axes: &mut [AxisRow<S, W>], lanes: Lanes, context: &Context<S>) {
        let tuning = context.records.tuning;
        if context.streams && pass != Pass::Bounce {
            self.look_ahead(pass, axes, lanes, context);
        }
        match pass {
            Pass::Start => self.start(axes, lanes, context),
            Pass::Relax { .. } => self.follow(axes, context),
            Pass::Push => {}
            Pass::Bounce => return,
        }
        let mut velocities = self.pair.velocities(context);
        match pass {
            Pass::Start => {
                self.apply(&self.realignment, &mut velocities);
                self.realignment = [Motion::zero(); 2];
            }
            Pass::Push => {
                self.apply(&self.realignment, &mut velocities);
                if axes.is_empty() {
                    self.pivot.solve(tuning.joint.splat(), &self.pair, &mut velocities);
                }
                rows::solve::<S, W, true>(axes, &self.pair, &mut velocities, tuning);
            }
            _ => {
                if axes.is_empty() {
                    self.pivot.solve(crate::softness::Softness::rigid(), &self.pair, &mut velocities);
                    self.total.force += self.pivot.impulse;
                }
                rows::solve::<S, W, false>(axes, &self.pair, &mut velocities, tuning);
                rows::add_reaction(axes, &mut self.total);
            }
        }
        self.pair.set_velocities(&velocities, context);
        if pass == (Pass::Relax { last: true }) {
            self.store(axes, lanes, context);
        }
    }

    /// Asks the cache for what a later batch will need, if it is like this one.
    #[inline(always)]
    fn look_ahead(&self, pass: Pass, axes: &[AxisRow<S, W>], lanes: Lanes, context: &Context<S>) {
        if pass.uses_records() {
            let bytes = if axes.is_empty() { offset_of!(Joint<S>, transmission) } else { size_of::<Joint<S>>() };
            for entry in lanes.upcoming() {
                context.records.joints.prefetch(entry.id, bytes);
            }
        }
        if pass == Pass::Push {
            prefetch_later::<Self, _>(&self.pair, 1);
            prefetch_later::<Self, _>(&self.realignment, 1);
            prefetch_later::<Self, _>(&self.pivot, 1);
        } else {
            prefetch_later::<Self, _>(self, 1);
        }
        prefetch_later::<AxisRow<S, W>, _>(axes, axes.len());
    }

    #[inline(always)]
    fn start(&mut self, axes: &mut [AxisRow<S, W>], lanes: Lanes, context: &Context<S>) {
        let (records, ids) = (context.records, lanes.ids());
        self.scales = self.pair.load(lanes, context);
        let mounting = records.joints.read::<Mounting<S>, W>(&ids, |joint| &joint.mounting);
        let states = [
            records.states.read::<BodyState<S>, W>(&lanes.bodies(0), whole),
            records.states.read::<BodyState<S>, W>(&lanes.bodies(1), whole),
        ];
        self.frames = Frames::new(&mounting.frames, &states);
        self.total = Reaction::default();
        if axes.is_empty() {
            self.pivot.impulse = records.joints.read::<Loads<S>, W>(&ids, |joint| &joint.loads).pivot_impulse;
            self.pivot.measure(&self.frames, &self.pair, &self.scales);
        } else {
            rows::load(axes, lanes, &states, context);
            rows::measure(axes, &self.frames, None, &self.pair, &self.scales);
        }
        self.realignment = self.impulses(axes);
    }

    /// Rebuilds the rows for where the bodies now are.
    #[inline(always)]
    fn follow(&mut self, axes: &mut [AxisRow<S, W>], context: &Context<S>) {
        let progress =
            [context.progress.gather::<W>(&self.pair.read[0]), context.progress.gather::<W>(&self.pair.read[1])];
        let frames = self.frames.moved(&progress);
        let before = self.impulses(axes);
        if axes.is_empty() {
            self.pivot.measure(&frames, &self.pair, &self.scales);
        } else {
            rows::measure(axes, &frames, Some(&self.pair.shifts(context)), &self.pair, &self.scales);
        }
        let after = self.impulses(axes);
        self.realignment = [after[0].minus(before[0]), after[1].minus(before[1])];
    }

    /// The accumulated impulse on each body.
    #[inline(always)]
    fn impulses(&self, axes: &[AxisRow<S, W>]) -> Both<S, W> {
        if axes.is_empty() { self.pivot.impulses() } else { rows::impulses(axes) }
    }

    #[inline(always)]
    fn apply(&self, impulses: &Both<S, W>, velocities: &mut Both<S, W>) {
        for side in 0..2 {
            velocities[side] = velocities[side].plus(self.pair.response(side, impulses[side]));
        }
    }

    #[inline(always)]
    fn store(&self, axes: &[AxisRow<S, W>], lanes: Lanes, context: &Context<S>) {
        let (records, ids, count) = (context.records, lanes.ids(), lanes.entries.len());
        let rate = W::splat(1.0 / records.tuning.settings.dt);
        let reaction = Reaction { force: self.total.force * rate, torque: self.total.torque * rate };
        let pivot_impulse = if axes.is_empty() { self.pivot.impulse } else { Linear::zero() };
        records.joints.write::<Loads<S>, W>(&ids, count, &Loads { pivot_impulse, reaction }, |joint| &mut joint.loads);
        for (index, axis) in axes.iter().enumerate() {
            records.joints.write::<AxisState, W>(&ids, count, &axis.state, |joint| &mut joint.axes[index].state);
        }

        let strength = records.joints.read::<Mounting<S>, W>(&ids, |joint| &joint.mounting);
        let overloaded = W::bits(
            reaction.force.length().above(strength.break_force) | reaction.torque.length().above(strength.break_torque),
        );
        if overloaded != 0 {
            let lanes = (0..count).filter(|lane| overloaded >> lane & 1 == 1);
            records.findings().overloaded.extend(lanes.map(|lane| ids[lane]));
        }
    }
}

impl<S: SolverSpace> Joint<S> {
    /// The present value of `coordinate`. An angle is taken within half a turn of `near`; a coordinate that is
    /// only known by its rate gives `near`.
    pub fn measure(&self, coordinate: Coordinate, near: f32, states: &[BodyState<S>; 2]) -> f32 {
        let frames = Frames::new(&self.mounting.frames, states);
        coordinate.measure(false, &frames, &self.transmission.relative_to(states), near).value
    }

    /// Forgets the impulses that it would start the next step with, and any value that has overflowed.
    pub fn cool(&mut self) {
        self.loads = Loads::default();
        for axis in self.axes.as_mut() {
            let value = if axis.state.value.is_finite() { axis.state.value } else { 0.0 };
            axis.state = AxisState { value, ..AxisState::default() };
        }
    }
}

impl<S: Space, T: Real> Transmission<S, T> {
    /// With each sheave measured from its own body's centre of mass.
    #[inline(always)]
    fn relative_to(&self, states: &[BodyState<S, T>; 2]) -> Self {
        let sheaves = [-states[0].center_from(self.sheaves[0]), -states[1].center_from(self.sheaves[1])];
        Self { sheaves, ratio: self.ratio }
    }
}
