//! Joints. Each has a frame on both bodies, and a few [`Coordinate`]s that measure one frame against the other.
//! A coordinate is either locked at zero, or is an axis with limits, a motor and a spring. Every kind of joint
//! is some such list, and joints with the same list are solved eight at a time.
//!
//! Two things keep this iteration stable for any graph. A substep visits the joints once backwards and once forwards,
//! which makes it symmetric: sweeps in one direction, with warm starts between them, drive a hub's modes round in a
//! growing spiral. And errors are corrected by moving bodies, never by giving them speed, so they feed no energy in.

mod coordinate;
mod drive;
mod layout;
mod pivot;
mod point;
mod rows;
mod store;

pub use coordinate::Coordinate;
pub use drive::{AxisSettings, AxisState, NO_LIMIT, UNLIMITED};
pub use layout::JointLayout;
pub use store::{Joint, Joints};

pub(crate) use coordinate::{Frames, Measure, unwrapped};
pub(crate) use drive::spring_drag;
pub(crate) use pivot::PivotRow;
pub(crate) use rows::{AxisRow, DriveRow, JointRow, Rows};

use crate::context::{Context, Pass};
use crate::pair::Lanes;
use crate::{BodyState, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Rot, Vect, Wide, lanewise};

/// The share of a joint's error that one substep corrects.
const CORRECTION: f32 = 0.8;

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
    /// What gears, mimics, pulleys and some ball joints add.
    pub struct Transmission<S: Space, T> {
        /// A pulley's two fixed points.
        pub sheaves: [Vect<S, T>; 2],
        /// The weight of the second body's share in the coordinate, or of a swing's second part; 0 for a round swing.
        pub ratio: T,
        /// A mimic's follower's position when its leader's is zero.
        pub offset: T,
        /// The rotation that a ball joint's second frame is driven to, seen from its first.
        pub aim: Rot<S, T>,
        /// How fast that turns, in the first frame's axes.
        pub aim_spin: Ang<S, T>,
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

impl<S: Space, T: Real> Mounting<S, T> {
    #[inline(always)]
    pub(crate) fn breaks_under(&self, load: &Reaction<S, T>) -> T::Mask {
        load.force.length().above(self.break_force) | load.torque.length().above(self.break_torque)
    }
}

impl<S: Space, T: Real> Transmission<S, T> {
    /// As [`Transmission::relative_to`] gives it, once the bodies have moved by `travels`.
    #[inline(always)]
    pub(crate) fn after(&self, travels: [Vect<S, T>; 2]) -> Self {
        Self { sheaves: [self.sheaves[0] - travels[0], self.sheaves[1] - travels[1]], ..*self }
    }

    /// With each sheave measured from its own body's centre of mass.
    #[inline(always)]
    pub(crate) fn relative_to(&self, states: &[BodyState<S, T>; 2]) -> Self {
        let sheaves = [-states[0].center_from(self.sheaves[0]), -states[1].center_from(self.sheaves[1])];
        Self { sheaves, ..*self }
    }
}

#[inline(always)]
fn read_mountings<S: SolverSpace, W: Wide>(lanes: Lanes, context: &Context<S>) -> Mounting<S, W> {
    context.records.joints.read::<Mounting<S>, W>(&lanes.ids(), |joint| &joint.mounting)
}

/// Asks the cache for the records that a later batch will need.
#[inline(always)]
fn prefetch_ahead<S: SolverSpace>(pass: Pass, lanes: Lanes, context: &Context<S>) {
    if pass.uses_records() {
        for entry in lanes.upcoming() {
            context.records.joints.prefetch(entry.id);
        }
    }
}

/// Writes the loads of a step whose impulses add up to `total`, and notes the joints that cannot bear them.
#[inline(always)]
fn report<S: SolverSpace, W: Wide>(
    pivot_impulse: Vect<S, W>,
    total: Reaction<S, W>,
    lanes: Lanes,
    context: &Context<S>,
) {
    let (records, ids, count) = (context.records, lanes.ids(), lanes.entries.len());
    let rate = W::splat(1.0 / records.tuning.settings.dt);
    let reaction = Reaction { force: total.force * rate, torque: total.torque * rate };
    records
        .joints
        .write::<Loads<S>, W>(&ids, lanes.used(), &Loads { pivot_impulse, reaction }, |joint| &mut joint.loads);

    let overloaded = W::bits(read_mountings::<S, W>(lanes, context).breaks_under(&reaction));
    if overloaded != 0 {
        let lanes = (0..count).filter(|lane| overloaded >> lane & 1 == 1);
        records.findings().overloaded.extend(lanes.map(|lane| ids[lane]));
    }
}
