//! Joints. Each has a frame on both bodies, and a few [`Coordinate`]s that measure one frame against the other.
//! A coordinate is either locked at zero, or is an axis with limits, a motor and a spring. Every kind of joint
//! is some such list, and joints with the same list are solved eight at a time.

mod coordinate;
mod drive;
mod layout;
mod pivot;
mod rows;
mod store;

pub use coordinate::Coordinate;
pub use drive::{AxisSettings, AxisState, UNLIMITED};
pub use layout::JointLayout;
pub use store::{Joint, Joints};

pub(crate) use pivot::PivotRow;
pub(crate) use rows::{AxisRow, DriveRow, JointRow, Rows};

use crate::context::{Context, Pass};
use crate::pair::Lanes;
use crate::{BodyState, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Vect, Wide, lanewise};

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

impl<S: Space, T: Real> Transmission<S, T> {
    /// With each sheave measured from its own body's centre of mass.
    #[inline(always)]
    fn relative_to(&self, states: &[BodyState<S, T>; 2]) -> Self {
        let sheaves = [-states[0].center_from(self.sheaves[0]), -states[1].center_from(self.sheaves[1])];
        Self { sheaves, ratio: self.ratio }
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
    records.joints.write::<Loads<S>, W>(&ids, count, &Loads { pivot_impulse, reaction }, |joint| &mut joint.loads);

    let strength = read_mountings::<S, W>(lanes, context);
    let overloaded = W::bits(
        reaction.force.length().above(strength.break_force) | reaction.torque.length().above(strength.break_torque),
    );
    if overloaded != 0 {
        let lanes = (0..count).filter(|lane| overloaded >> lane & 1 == 1);
        records.findings().overloaded.extend(lanes.map(|lane| ids[lane]));
    }
}
