//! Any joint but a bare pivot: a row for the joint, one for each of its coordinates, and one more for each of those
//! that is not locked. Where it locks every `Slide`, as most do, one [`Point`] stands for those.
//!
//! Each coordinate's row is made orthogonal, in the metric of the bodies' masses, to the locked rows before it.
//! Solving them in turn then solves the joint as a whole. That is what lets a limit or a motor hold a small body on
//! a long arm, whose own inertia is a sliver of its inertia about the hinge.

use super::coordinate::{Coordinate, Frames, Measure};
use super::drive::Drive;
use super::point::Point;
use super::{
    AxisSettings, AxisState, CORRECTION, JointLayout, Reaction, Transmission, prefetch_ahead, read_mountings, report,
};
use crate::SolverSpace;
use crate::body::{Cholesky, Motion};
use crate::context::{Context, Pass};
use crate::pair::{BodyPair, Both, Lanes};
use crate::settings::Tuning;
use crate::table::{Indices, prefetch_later, whole};
use scruff_math::prelude::*;
use scruff_math::{Ang, LANES, Vect, Wide};

/// A row that keeps less than this share of its inverse effective mass only repeats the locked ones.
const REDUNDANT: f32 = 1e-9;

/// A row that the point leaves less than this share is made orthogonal to it twice, or rounding would be most of it.
const SLIVER: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointRow<S: SolverSpace, W: Wide> {
    pair: BodyPair<S, W>,
    /// Bodies warm start with the impulses as they were applied. This is what it takes to turn those along
    /// with the joint's rows.
    realignment: Both<S, W>,
    point: Point<S, W>,
    scales: [Cholesky<S, W>; 2],
    /// As the step began.
    frames: Frames<S, W>,
    total: Reaction<S, W>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AxisRow<S: SolverSpace, W: Wide> {
    jacobian: Both<S, W>,
    /// The torque about the second anchor of a unit impulse.
    couple: Ang<S, W>,
    mass: W,
    value: W,
    /// What is left of its value once the locked rows before it are zero.
    error: W,
    impulse: W,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DriveRow<W: Wide> {
    settings: AxisSettings<W>,
    state: AxisState<W>,
    inverse_mass: W,
    /// The mass for which a spring's frequency holds.
    load: W,
    /// The speed that an armature had after the last substep.
    former_speed: W,
}

/// The rows of a batch of joints.
pub(crate) struct Rows<'a, S: SolverSpace, W: Wide> {
    pub layout: JointLayout,
    pub joint: &'a mut JointRow<S, W>,
    /// For the coordinates after those of its point.
    pub axes: &'a mut [AxisRow<S, W>],
    /// For the last of `axes`.
    pub drives: &'a mut [DriveRow<W>],
}

impl<S: SolverSpace, W: Wide> Rows<'_, S, W> {
    #[inline(always)]
    pub fn seat(&mut self, lanes: Lanes, context: &Context<S>) {
        self.joint.pair.seat(lanes, context);
    }

    #[inline(always)]
    pub fn run(&mut self, pass: Pass, lanes: Lanes, context: &Context<S>) {
        if context.streams {
            prefetch_ahead(pass, lanes, context);
            prefetch_later::<JointRow<S, W>, _>(self.joint, 1);
            prefetch_later::<AxisRow<S, W>, _>(self.axes, self.axes.len());
            prefetch_later::<DriveRow<W>, _>(self.drives, self.drives.len());
        }
        match pass {
            Pass::Prepare => self.prepare(lanes, context),
            Pass::BiasedSolve => self.biased_solve(context),
            Pass::Relax { last } => self.relax(last, lanes, context),
            Pass::Restitution => {}
        }
    }

    #[inline(always)]
    fn relax(&mut self, last: bool, lanes: Lanes, context: &Context<S>) {
        self.follow(lanes, context);
        let mut velocities = self.joint.pair.velocities(context);
        if self.has_point() {
            self.joint.point.solve(&self.joint.pair, &mut velocities);
        }
        self.solve::<false>(&mut velocities, context.records.tuning);
        self.joint.pair.set_velocities(&velocities, context);
        self.tally();
        if last {
            self.store(lanes, context);
        }
    }

    #[inline(always)]
    fn biased_solve(&mut self, context: &Context<S>) {
        let mut velocities = self.joint.pair.velocities(context);
        add_responses(&mut velocities, &self.joint.pair, &self.joint.realignment);
        self.solve::<true>(&mut velocities, context.records.tuning);
        if self.has_point() {
            self.joint.point.solve(&self.joint.pair, &mut velocities);
        }
        self.joint.pair.set_velocities(&velocities, context);
        self.correct(context);
    }

    #[inline(always)]
    fn has_point(&self) -> bool {
        self.layout.has_point::<S>()
    }

    /// The place in the layout of the first of `axes`.
    #[inline(always)]
    fn first_axis(&self) -> usize {
        if self.has_point() { S::DIM } else { 0 }
    }

    /// How many of `axes` are locked.
    #[inline(always)]
    fn locks(&self) -> usize {
        self.axes.len() - self.drives.len()
    }

    /// Builds the rows, and applies the last step's impulses.
    #[inline(always)]
    fn prepare(&mut self, lanes: Lanes, context: &Context<S>) {
        let (records, first, locks) = (context.records, self.first_axis(), self.locks());
        self.joint.scales = self.joint.pair.load(context);
        self.joint.frames = Frames::new(&read_mountings::<S, W>(lanes, context).frames, &lanes.states(context));
        (self.joint.total, self.joint.realignment) = (Reaction::default(), [Motion::zero(); 2]);

        let states = lanes.each(|entry| records.joints.own(entry.id as usize).first_state);
        let settings = lanes.each(|entry| records.joints.own(entry.id as usize).first_settings);
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let state = records.axis_states.read::<AxisState, W>(&shifted(states, first + index), whole);
            (axis.value, axis.impulse) = (state.value, state.impulse());
            if let Some(drive) = index.checked_sub(locks) {
                self.drives[drive].state = state;
                self.drives[drive].settings =
                    records.axis_settings.read::<AxisSettings, W>(&shifted(settings, drive), whole);
                self.drives[drive].settings.move_target(W::splat(-records.tuning.settings.dt));
            }
        }
        let frames = self.joint.frames;
        self.measure(&frames, None, [Linear::zero(); 2], lanes, context);
        if self.has_point() {
            let mut impulse = Vect::<S, W>::zero();
            for axis in 0..S::DIM {
                impulse[axis] = records.axis_states.read::<AxisState, W>(&shifted(states, axis), whole).stop;
            }
            self.joint.point.impulse = frames.rotation().rotate(impulse) - self.pull_of_axes();
        }
        if self.drives.iter().any(|drive| W::any(drive.settings.armature.above(W::zero()))) {
            self.find_former_speeds(lanes, context);
        }

        let mut velocities = self.joint.pair.velocities(context);
        add_responses(&mut velocities, &self.joint.pair, &self.impulses());
        self.joint.pair.set_velocities(&velocities, context);
    }

    /// By the bodies' records, since the solver's velocities may have been warm started already.
    #[cold]
    #[inline(never)]
    fn find_former_speeds(&mut self, lanes: Lanes, context: &Context<S>) {
        W::enable(
            #[inline(always)]
            || {
                let (layout, locks) = (self.layout, self.first_axis() + self.locks());
                let (states, transmission) =
                    (lanes.states(context), read_transmissions([Linear::zero(); 2], lanes, context));
                for (index, drive) in (locks..).zip(&mut *self.drives) {
                    let measure = layout.get(index).0.measure(false, &self.joint.frames, &transmission, W::zero());
                    drive.former_speed = measure.speed(&states);
                }
            },
        );
    }

    /// Rebuilds the rows for where the bodies now are.
    #[inline(always)]
    fn follow(&mut self, lanes: Lanes, context: &Context<S>) {
        let (progress, shifts) = (self.joint.pair.progress(context), self.joint.pair.shifts(context));
        let (frames, before) = (self.joint.frames.moved(&progress), self.impulses());
        self.measure(&frames, Some(&shifts), [progress[0].travel, progress[1].travel], lanes, context);
        let after = self.impulses();
        self.joint.realignment = [after[0].minus(before[0]), after[1].minus(before[1])];
    }

    /// Builds the rows at `frames`. The bodies got there by `shifts` in this substep, and by `travels` in this step.
    #[inline(always)]
    fn measure(
        &mut self,
        frames: &Frames<S, W>,
        shifts: Option<&Both<S, W>>,
        travels: [Vect<S, W>; 2],
        lanes: Lanes,
        context: &Context<S>,
    ) {
        let (layout, first, locks) = (self.layout, self.first_axis(), self.locks());
        let transmission = if layout.has_transmission() {
            read_transmissions(travels, lanes, context)
        } else {
            Transmission::default()
        };
        let JointRow { pair, scales, point, .. } = &mut *self.joint;
        if first > 0 {
            // One point on both bodies keeps their angular momentum, even while there is a gap.
            let (arms, gap) = (frames.anchors.arms, frames.anchors.gap());
            point.measure(pair, scales, [arms[0] + gap, arms[1]], gap);
        }
        for index in 0..self.axes.len() {
            let (earlier, rest) = self.axes.split_at_mut(index);
            let (row, (coordinate, locked)) = (&mut rest[0], layout.get(first + index));
            let measure = match layout.is_mimic() {
                true => Measure::idle(row.value),
                false => coordinate.measure(locked, frames, &transmission, row.value),
            };
            let mut jacobian = [
                Motion::new(measure.forces[0], scales[0].apply(measure.torques[0])),
                Motion::new(measure.forces[1], scales[1].apply(measure.torques[1])),
            ];
            let mut couple = measure.torques[1] - S::cross(frames.anchors.arms[1], measure.forces[1]);
            row.value = match shifts {
                Some(shifts) if coordinate.is_summed() => measure.value + dot(&jacobian, shifts),
                _ => measure.value,
            };

            let (own_inverse_mass, mut error) = (dot(&jacobian, &responses(pair, &jacobian)), row.value);
            if first > 0 {
                error += point.gap.dot(take_out_point(&mut jacobian, own_inverse_mass, point, pair));
            }
            let response = responses(pair, &jacobian);
            for lock in &earlier[..index.min(locks)] {
                let share = -dot(&lock.jacobian, &response) * lock.mass;
                add_scaled(&mut jacobian, &lock.jacobian, share);
                couple += lock.couple * share;
                error += lock.error * share;
            }
            let inverse_mass = dot(&jacobian, &responses(pair, &jacobian));
            let is_needed = inverse_mass.above(own_inverse_mass * W::splat(REDUNDANT));
            row.mass = W::select(is_needed, inverse_mass.inverse_or_zero(), W::zero());
            (row.jacobian, row.couple, row.error) = (jacobian, couple, error);
            if let Some(drive) = self.drives.get_mut(index.wrapping_sub(locks)) {
                (drive.state.value, drive.inverse_mass, drive.load) = (row.value, inverse_mass, row.mass);
                if coordinate == Coordinate::Distance {
                    drive.load = pair.linear_coupling(measure.forces[1], measure.forces[1]).inverse_or_zero();
                }
            }
        }
    }

    /// Moves the bodies towards where the locks and limits hold.
    #[inline(always)]
    fn correct(&self, context: &Context<S>) {
        let (mut shifts, locks) = (self.joint.pair.shifts(context), self.locks());
        if self.has_point() {
            self.joint.point.correct(&self.joint.pair, &mut shifts);
        }
        for (index, row) in self.axes.iter().enumerate() {
            let value = row.error + dot(&row.jacobian, &shifts);
            let error = match self.drives.get(index.wrapping_sub(locks)) {
                Some(drive) => value - value.clamped(drive.settings.lower, drive.settings.upper),
                None => value,
            };
            add_scaled(
                &mut shifts,
                &responses(&self.joint.pair, &row.jacobian),
                error * row.mass * W::splat(-CORRECTION),
            );
        }
        self.joint.pair.set_shifts(&shifts, context);
    }

    /// The `BIASED` pass takes the rows backwards. Springs act only there, on the position that the substep began with.
    #[inline(always)]
    fn solve<const BIASED: bool>(&mut self, velocities: &mut Both<S, W>, tuning: &Tuning<S>) {
        let (h, locks) = (W::splat(tuning.h), self.locks());
        for step in 0..self.axes.len() {
            let index = if BIASED { self.axes.len() - 1 - step } else { step };
            let row = &mut self.axes[index];
            let (speed, before) = (dot(&row.jacobian, velocities), row.impulse);
            row.impulse = match self.drives.get_mut(index.wrapping_sub(locks)) {
                None => before - row.mass * speed,
                Some(DriveRow { settings, state, inverse_mass, load, former_speed }) => {
                    let mut drive = Drive { settings, state, mass: row.mass, inverse_mass: *inverse_mass, speed };
                    if BIASED && W::any(drive.settings.has_spring()) {
                        drive.spring(
                            (*load + drive.settings.armature)
                                * (W::one() + drive.settings.servo * W::splat(tuning.servo_stiffening)),
                            h,
                        );
                    }
                    if W::any(drive.settings.has_own_load()) {
                        drive.own_load(*former_speed, h);
                        *former_speed = if BIASED { *former_speed } else { drive.speed };
                    }
                    drive.motor(h);
                    drive.limits(W::splat(tuning.inverse_h));
                    let impulse = drive.state.impulse();
                    if BIASED {
                        settings.move_target(h);
                    }
                    impulse
                }
            };
            add_scaled(velocities, &responses(&self.joint.pair, &row.jacobian), row.impulse - before);
        }
    }

    /// The accumulated impulse on each body.
    #[inline(always)]
    fn impulses(&self) -> Both<S, W> {
        let point = &self.joint.point;
        let mut sum = if self.has_point() { point.on_bodies(point.impulse) } else { [Motion::zero(); 2] };
        for row in &*self.axes {
            add_scaled(&mut sum, &row.jacobian, row.impulse);
        }
        sum
    }

    /// The linear impulse on the second body of all rows but the point's.
    #[inline(always)]
    fn pull_of_axes(&self) -> Vect<S, W> {
        let mut sum = Vect::<S, W>::zero();
        for row in &*self.axes {
            sum += row.jacobian[1].linear * row.impulse;
        }
        sum
    }

    /// Adds the substep's impulses to the total.
    #[inline(always)]
    fn tally(&mut self) {
        if self.has_point() {
            self.joint.total.force += self.joint.point.impulse;
        }
        self.joint.total.force += self.pull_of_axes();
        for row in &*self.axes {
            self.joint.total.torque += row.couple * row.impulse;
        }
    }

    #[inline(always)]
    fn store(&self, lanes: Lanes, context: &Context<S>) {
        let records = context.records;
        let states = lanes.each(|entry| records.joints.own(entry.id as usize).first_state);
        if self.has_point() {
            let (point, frames) = (&self.joint.point, self.joint.frames.moved(&self.joint.pair.progress(context)));
            let impulse = frames.rotation().unrotate(point.impulse + self.pull_of_axes());
            for axis in 0..S::DIM {
                let state = AxisState { stop: impulse[axis], ..AxisState::default() };
                records.axis_states.write::<AxisState, W>(&shifted(states, axis), lanes.used(), &state, |state| state);
            }
        }
        for (index, row) in self.axes.iter().enumerate() {
            let state = match self.drives.get(index.wrapping_sub(self.locks())) {
                // This solver follows no moving limit.
                Some(drive) => AxisState { excess: W::zero(), taken_in: W::zero(), ..drive.state },
                None => AxisState { value: row.value, stop: row.impulse, ..AxisState::default() },
            };
            let places = shifted(states, self.first_axis() + index);
            let former_value = records.axis_states.read::<AxisState, W>(&places, whole).value;
            records.axis_states.write::<AxisState, W>(
                &places,
                lanes.used(),
                &AxisState { former_value, ..state },
                |state| state,
            );
        }
        report(Linear::zero(), self.joint.total, lanes, context);
    }
}

/// Makes a row orthogonal to `point`, and gives the multiples of that one's rows which it has gained.
#[inline(always)]
fn take_out_point<S: SolverSpace, W: Wide>(
    jacobian: &mut Both<S, W>,
    own_inverse_mass: W,
    point: &Point<S, W>,
    pair: &BodyPair<S, W>,
) -> Vect<S, W> {
    let shares = point.reaction(&responses(pair, jacobian));
    add(jacobian, &point.on_bodies(shares));
    let response = responses(pair, jacobian);
    let is_sliver = dot(jacobian, &response).below(own_inverse_mass * W::splat(SLIVER));
    if !W::any(is_sliver) {
        return shares;
    }
    let rest = Linear::select(is_sliver, point.reaction(&response), Linear::zero());
    add(jacobian, &point.on_bodies(rest));
    shares + rest
}

/// With each sheave measured from where its own body's centre of mass now is. Few joints have one, so rows keep none.
#[cold]
#[inline(never)]
fn read_transmissions<S: SolverSpace, W: Wide>(
    travels: [Vect<S, W>; 2],
    lanes: Lanes,
    context: &Context<S>,
) -> Transmission<S, W> {
    W::enable(
        #[inline(always)]
        || {
            let given = context.records.joints.read::<Transmission<S>, W>(&lanes.ids(), |joint| &joint.transmission);
            given.relative_to(&lanes.states(context)).after(travels)
        },
    )
}

#[inline(always)]
fn shifted(indices: Indices, by: usize) -> Indices {
    let mut shifted = [0; LANES];
    for lane in 0..LANES {
        shifted[lane] = indices[lane] + by as u32;
    }
    shifted
}

#[inline(always)]
fn dot<S: SolverSpace, W: Wide>(a: &Both<S, W>, b: &Both<S, W>) -> W {
    a[0].dot(b[0]) + a[1].dot(b[1])
}

#[inline(always)]
fn add<S: SolverSpace, W: Wide>(sum: &mut Both<S, W>, part: &Both<S, W>) {
    *sum = [sum[0].plus(part[0]), sum[1].plus(part[1])];
}

#[inline(always)]
fn add_scaled<S: SolverSpace, W: Wide>(sum: &mut Both<S, W>, part: &Both<S, W>, factor: W) {
    add(sum, &[part[0].times(factor), part[1].times(factor)]);
}

#[inline(always)]
fn responses<S: SolverSpace, W: Wide>(pair: &BodyPair<S, W>, impulses: &Both<S, W>) -> Both<S, W> {
    [pair.response(0, impulses[0]), pair.response(1, impulses[1])]
}

#[inline(always)]
fn add_responses<S: SolverSpace, W: Wide>(velocities: &mut Both<S, W>, pair: &BodyPair<S, W>, impulses: &Both<S, W>) {
    add(velocities, &responses(pair, impulses));
}
