//! One row for each coordinate of a joint.
//!
//! Each row is made orthogonal, in the metric of the bodies' masses, to the locked rows before it. Solving them
//! in turn then solves the joint as a whole. That is what lets a limit or a motor hold a small body on a long
//! arm, whose own inertia is a sliver of its inertia about the hinge.

use super::coordinate::{Coordinate, Frames};
use super::drive::Drive;
use super::{Axis, AxisSettings, AxisState, JointLayout, Reaction, Transmission};
use crate::body::{Motion, Triangle};
use crate::context::Context;
use crate::pair::{Both, Lanes, Pair};
use crate::settings::Tuning;
use crate::softness::Softness;
use crate::{BodyState, SolverSpace};
use scruff_math::{Ang, Wide};

/// A row that keeps less than this share of its compliance only repeats the locked ones.
const REDUNDANT: f32 = 1e-9;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AxisRow<S: SolverSpace, W: Wide> {
    coordinate: Option<Coordinate>,
    locked: bool,
    has_spring: bool,
    jacobian: Both<S, W>,
    /// The torque about the second anchor of a unit impulse.
    couple: Ang<S, W>,
    mass: W,
    compliance: W,
    /// For a locked row, what is left of its value once the earlier ones are zero.
    error: W,
    pub(super) state: AxisState<W>,
    settings: AxisSettings<W>,
    /// The mass for which a spring's frequency holds.
    load: W,
    transmission: Transmission<S, W>,
}

#[inline(always)]
fn dot<S: SolverSpace, W: Wide>(a: &Both<S, W>, b: &Both<S, W>) -> W {
    a[0].dot(b[0]) + a[1].dot(b[1])
}

#[inline(always)]
fn add_scaled<S: SolverSpace, W: Wide>(sum: &mut Both<S, W>, part: &Both<S, W>, factor: W) {
    *sum = [sum[0].plus(part[0].times(factor)), sum[1].plus(part[1].times(factor))];
}

#[inline(always)]
fn responses<S: SolverSpace, W: Wide>(pair: &Pair<S, W>, impulses: &Both<S, W>) -> Both<S, W> {
    [pair.response(0, impulses[0]), pair.response(1, impulses[1])]
}

#[inline(always)]
pub(super) fn load<S: SolverSpace, W: Wide>(
    rows: &mut [AxisRow<S, W>],
    lanes: Lanes,
    states: &[BodyState<S, W>; 2],
    context: &Context<S>,
) {
    let (joints, ids) = (&context.records.joints, lanes.ids());
    let layout = JointLayout(lanes.entries[0].layout);
    for (index, row) in rows.iter_mut().enumerate() {
        let (coordinate, locked) = layout.get(index);
        (row.coordinate, row.locked) = (Some(coordinate), locked);
        if locked {
            row.state = joints.read::<AxisState, W>(&ids, |joint| &joint.axes[index].state);
        } else {
            let axis = joints.read::<Axis, W>(&ids, |joint| &joint.axes[index]);
            (row.state, row.settings) = (axis.state, axis.settings);
            row.has_spring = W::any(axis.settings.hertz.above(W::zero()));
        }
        if matches!(coordinate, Coordinate::Gear | Coordinate::Pulley) {
            row.transmission = joints.read::<Transmission<S>, W>(&ids, |joint| &joint.transmission).relative_to(states);
        }
    }
}

/// Builds the rows at `frames`, which the bodies reached by `shifts`.
#[inline(always)]
pub(super) fn measure<S: SolverSpace, W: Wide>(
    rows: &mut [AxisRow<S, W>],
    frames: &Frames<S, W>,
    shifts: Option<&Both<S, W>>,
    pair: &Pair<S, W>,
    scales: &[Triangle<S, W>; 2],
) {
    for index in 0..rows.len() {
        let (earlier, rest) = rows.split_at_mut(index);
        let row = &mut rest[0];
        let Some(coordinate) = row.coordinate else { continue };
        let measure = coordinate.measure(row.locked, frames, &row.transmission, row.state.value);
        let mut jacobian = [
            Motion::new(measure.forces[0], scales[0].apply(measure.torques[0])),
            Motion::new(measure.forces[1], scales[1].apply(measure.torques[1])),
        ];
        let mut couple = measure.torques[1] - S::cross(frames.arms[1], measure.forces[1]);
        row.state.value = match shifts {
            Some(shifts) if coordinate.is_summed() => measure.value + dot(&jacobian, shifts),
            _ => measure.value,
        };

        let response = responses(pair, &jacobian);
        let own_compliance = dot(&jacobian, &response);
        let mut error = row.state.value;
        for lock in earlier.iter().filter(|row| row.locked) {
            let share = -dot(&lock.jacobian, &response) * lock.mass;
            add_scaled(&mut jacobian, &lock.jacobian, share);
            couple += lock.couple * share;
            error += lock.error * share;
        }
        let compliance = dot(&jacobian, &responses(pair, &jacobian));
        row.mass =
            W::select(compliance.above(own_compliance * W::splat(REDUNDANT)), compliance.inverse_or_zero(), W::zero());
        (row.jacobian, row.couple, row.compliance, row.error) = (jacobian, couple, compliance, error);
        row.load = match coordinate {
            Coordinate::Distance => pair.linear_coupling(measure.forces[1], measure.forces[1]).inverse_or_zero(),
            _ => row.mass,
        };
    }
}

/// `PUSH` is the pass that corrects errors. Springs act only there, on the position that the substep began with.
#[inline(always)]
pub(super) fn solve<S: SolverSpace, W: Wide, const PUSH: bool>(
    rows: &mut [AxisRow<S, W>],
    pair: &Pair<S, W>,
    velocities: &mut Both<S, W>,
    tuning: &Tuning<S>,
) {
    let softness = if PUSH { tuning.joint.splat() } else { Softness::rigid() };
    let h = W::splat(tuning.h);
    for row in rows.iter_mut().rev() {
        let (speed, before) = (dot(&row.jacobian, velocities), row.state.impulse());
        if row.locked {
            row.state.stop = softness.firmness * (row.state.stop - row.mass * (speed + softness.rate * row.error));
        } else {
            let AxisRow { settings, state, mass, compliance, .. } = row;
            let mut drive = Drive { settings, state, mass: *mass, compliance: *compliance, speed };
            if PUSH && row.has_spring {
                drive.spring(row.load, h);
            }
            drive.motor(h);
            drive.limits(softness, W::splat(tuning.inverse_h));
        }
        add_scaled(velocities, &responses(pair, &row.jacobian), row.state.impulse() - before);
    }
}

/// The accumulated impulse on each body.
#[inline(always)]
pub(super) fn impulses<S: SolverSpace, W: Wide>(rows: &[AxisRow<S, W>]) -> Both<S, W> {
    let mut sum = [Motion::zero(); 2];
    for row in rows {
        add_scaled(&mut sum, &row.jacobian, row.state.impulse());
    }
    sum
}

#[inline(always)]
pub(super) fn add_reaction<S: SolverSpace, W: Wide>(rows: &[AxisRow<S, W>], total: &mut Reaction<S, W>) {
    for row in rows {
        total.force += row.jacobian[1].linear * row.state.impulse();
        total.torque += row.couple * row.state.impulse();
    }
}
