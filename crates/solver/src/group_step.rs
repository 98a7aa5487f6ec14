//! One group's step. Each name is a stage that the threads share; `≡` marks one stage for each colour.
//!
//! ```text
//!         ┌─────────────────────────────── each substep ────────────────────────────────┐
//!  load ─►│ accelerate ► lift ≡ ► warm start ► drag ≡ ► biased solve ≡ ► move ► relax ≡ │─► restitution ≡ ─► store
//!         └──────────────────────────────────┬──────────────────────────────────────────┘
//!                           first: prepare ≡ builds the rows
//! ```
//!
//! The *biased solve* treats contacts as soft, and so leaves bodies with the speed that parts them. *Move* uses it, and
//! *relax* takes it away again and applies friction. Joints correct their errors by moving bodies instead.

use crate::body::{Motions, PaddedMotion, Progress, Response};
use crate::contact::{ContactRow, Full, RowSize, Short};
use crate::context::{Context, FluidPass, Pass, Records};
use crate::fluid::FluidRow;
use crate::graph::{Color, ConstraintKind, GROUP_WORK, Group, RESERVED_SLOTS};
use crate::integrate::BodyRow;
use crate::joint::{AxisRow, DriveRow, JointRow, PivotRow, Rows};
use crate::pair::Lanes;
use crate::schedule::{BatchList, Schedule, Stage};
use crate::table::{Slots, Table};
use crate::{JointLayout, Method, SolverSpace};
use scruff_math::{LANES, Wide};
use scruff_tasks::Scheduler;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The bodies and constraints of a group whose rows come from main memory. Below it, prefetching gains nothing.
const STREAMING_WORK: usize = 1 << 15;

#[derive(Default)]
pub(crate) struct GroupScratch<S: SolverSpace, W: Wide> {
    schedule: Schedule,
    /// What the plain method takes of a group that has several.
    part: Group,
    velocities: Vec<PaddedMotion<S>>,
    shifts: Vec<PaddedMotion<S>>,
    progress: Vec<Progress<S>>,
    responses: Vec<Response<S>>,
    touch_changes: Vec<u8>,
    bodies: Vec<BodyRow<S, W>>,
    pivots: Vec<PivotRow<S, W>>,
    joints: Vec<JointRow<S, W>>,
    axes: Vec<AxisRow<S, W>>,
    drives: Vec<DriveRow<W>>,
    contacts: Vec<ContactRow<S, W, Full>>,
    short_contacts: Vec<ContactRow<S, W, Short>>,
    fluids: Vec<FluidRow<S, W>>,
}

/// A table that must grow takes twice what it needs, but no more spare records than this. They stay untouched.
const MAX_SPARE_RECORDS: usize = 4096;

/// A table of at least `len` records. Every pass writes a record before it reads it, so old ones may stay.
fn table<R: Clone>(records: &mut Vec<R>, len: usize, filler: impl FnOnce() -> R) -> Table<'_, R> {
    if records.len() < len {
        if records.capacity() < len {
            // Nothing need be copied, and so the old table goes before the new one comes.
            *records = Vec::new();
            records.reserve_exact(len + len.min(MAX_SPARE_RECORDS));
        }
        records.resize(len, filler());
    }
    Table::new(records)
}

impl<S: SolverSpace, W: Wide> GroupScratch<S, W> {
    /// Steps those of a group's islands that take the method of `records`. If that is refined, all of them must.
    pub fn step(&mut self, group: &Group, records: &Records<S>, scheduler: &mut Scheduler) {
        let method = records.tuning.method;
        if method != Method::PLAIN {
            // Between steps, impulses are those of a plain substep.
            records.scale_impulses(group, 1.0 / method.refinement() as f32);
            self.step_all(group, records, scheduler);
            records.scale_impulses(group, method.refinement() as f32);
        } else if group.methods == 0 {
            self.step_all(group, records, scheduler);
        } else {
            let mut part = std::mem::take(&mut self.part);
            part.copy_plain_part(group, records.members);
            self.step_all(&part, records, scheduler);
            self.part = part;
        }
    }

    fn step_all(&mut self, group: &Group, records: &Records<S>, scheduler: &mut Scheduler) {
        self.schedule.plan::<S>(group, records.members);
        let [joints, contacts, fluids] = self.schedule.batches.each_ref().map(Vec::len);
        let body_rows = group.bodies.len().div_ceil(LANES);
        let body_slots = RESERVED_SLOTS + body_rows * LANES;
        let velocity_slots = body_slots + (joints + contacts).max(fluids);
        let context = Context {
            records,
            velocities: Motions(table(&mut self.velocities, velocity_slots, PaddedMotion::default)),
            shifts: Motions(table(&mut self.shifts, velocity_slots, PaddedMotion::default)),
            progress: table(&mut self.progress, body_slots, Progress::default),
            responses: table(&mut self.responses, body_slots, Response::immovable),
            touch_changes: table(&mut self.touch_changes, contacts, u8::default),
            body_slots,
            velocity_slots,
            has_joints: joints > 0,
            is_mixed: group.methods != 0,
            streams: group.work() > STREAMING_WORK,
            bounces: AtomicBool::new(false),
            needs_extras: AtomicBool::new(false),
        };
        let joint_rows = self.schedule.joint_rows[joints];
        let step = GroupStep {
            context,
            group,
            schedule: &self.schedule,
            bodies: table(&mut self.bodies, body_rows, BodyRow::default),
            pivots: table(&mut self.pivots, joint_rows.pivots as usize, PivotRow::default),
            joints: table(&mut self.joints, joint_rows.joints as usize, JointRow::default),
            axes: table(&mut self.axes, joint_rows.axes as usize, AxisRow::default),
            drives: table(&mut self.drives, joint_rows.drives as usize, DriveRow::default),
            contacts: match group.work() > GROUP_WORK && records.are_single_points(group, scheduler) {
                true => ContactRows::Short(table(&mut self.short_contacts, contacts, ContactRow::default)),
                false => ContactRows::Full(table(&mut self.contacts, contacts, ContactRow::default)),
            },
            fluids: table(&mut self.fluids, fluids, FluidRow::default),
        };
        step.run(scheduler);
        step.report_touches();
        if step.context.needs_extras.into_inner() {
            self.contacts.iter_mut().for_each(ContactRow::equip);
            self.short_contacts.iter_mut().for_each(ContactRow::equip);
        }
    }
}

enum ContactRows<'a, S: SolverSpace, W: Wide> {
    Full(Table<'a, ContactRow<S, W, Full>>),
    Short(Table<'a, ContactRow<S, W, Short>>),
}

enum JointRows<'a, S: SolverSpace, W: Wide> {
    Pivot(&'a mut PivotRow<S, W>),
    General(Rows<'a, S, W>),
}

struct GroupStep<'a, S: SolverSpace, W: Wide> {
    context: Context<'a, S>,
    group: &'a Group,
    schedule: &'a Schedule,
    bodies: Table<'a, BodyRow<S, W>>,
    pivots: Table<'a, PivotRow<S, W>>,
    joints: Table<'a, JointRow<S, W>>,
    axes: Table<'a, AxisRow<S, W>>,
    drives: Table<'a, DriveRow<W>>,
    contacts: ContactRows<'a, S, W>,
    fluids: Table<'a, FluidRow<S, W>>,
}

impl<S: SolverSpace, W: Wide> GroupStep<'_, S, W> {
    /// Batches of constraints that make a block worth handing to another thread.
    const GRAIN: usize = if S::DIM == 2 { 8 } else { 3 };
    /// Batches of bodies, likewise.
    const BODY_GRAIN: usize = 4 * Self::GRAIN;

    fn run(&self, scheduler: &mut Scheduler) {
        let context = &self.context;
        let substeps = context.records.tuning.settings.substeps;
        for substep in 1..=substeps {
            let (first, last) = (substep == 1, substep == substeps);
            self.begin_substep(scheduler, first);
            if first {
                self.for_constraints(
                    scheduler,
                    #[inline(always)]
                    || Pass::Prepare,
                );
            }
            self.drag(scheduler, last);
            self.solve_joints_backwards(scheduler);
            self.for_constraints(
                scheduler,
                #[inline(always)]
                || Pass::BiasedSolve,
            );
            self.for_bodies(
                scheduler,
                Self::BODY_GRAIN,
                #[inline(always)]
                |row, bodies, slots| row.advance(bodies, slots, context),
            );
            self.for_constraints(
                scheduler,
                #[inline(always)]
                move || Pass::Relax { last },
            );
        }
        if context.bounces.load(Relaxed) {
            self.for_constraints(
                scheduler,
                #[inline(always)]
                || Pass::Restitution,
            );
        }
        self.for_bodies(
            scheduler,
            Self::GRAIN,
            #[inline(always)]
            |row, bodies, slots| row.store(bodies, slots, context),
        );
    }

    /// It comes after the warm start, or it would brake a light raft's leap, which its load never lets it make.
    fn drag(&self, scheduler: &mut Scheduler, last: bool) {
        if self.schedule.fluid_stages.is_empty() {
            return;
        }
        let velocities = &self.context.velocities;
        self.for_bodies(
            scheduler,
            Self::BODY_GRAIN,
            #[inline(always)]
            |row, _, slots| row.begin_drag(velocities.gather::<W>(slots)),
        );
        self.for_fluids(scheduler, FluidPass::Drag { last });
        self.for_bodies(
            scheduler,
            Self::BODY_GRAIN,
            #[inline(always)]
            |row, _, slots| row.end_drag(velocities.gather::<W>(slots)),
        );
    }

    fn report_touches(&self) {
        let mut findings = None;
        for batch in 0..self.schedule.batches[ConstraintKind::Contact as usize].len() {
            let changes = *self.context.touch_changes.own(batch);
            if changes != 0 {
                let ids = match &self.contacts {
                    ContactRows::Full(rows) => rows.own(batch).ids(),
                    ContactRows::Short(rows) => rows.own(batch).ids(),
                };
                let changed = (0..LANES).filter(|lane| changes >> lane & 1 == 1).map(|lane| ids[lane]);
                findings.get_or_insert_with(|| self.context.records.findings()).touch_changes.extend(changed);
            }
        }
    }

    fn begin_substep(&self, scheduler: &mut Scheduler, first: bool) {
        let context = &self.context;
        let has_fluids = !self.schedule.fluid_stages.is_empty();
        self.for_bodies(
            scheduler,
            if first { Self::GRAIN } else { Self::BODY_GRAIN },
            #[inline(always)]
            |row, bodies, slots| {
                let velocity = if first {
                    row.load(bodies, slots, context)
                } else {
                    let velocity = context.velocities.gather::<W>(slots);
                    row.end_substep(velocity);
                    velocity
                };
                let velocity = row.accelerate(velocity, context.records.tuning.h);
                context
                    .velocities
                    .scatter::<W>(slots, &if has_fluids { velocity } else { row.warm_start(velocity, slots, context) });
            },
        );
        if has_fluids {
            self.for_fluids(scheduler, FluidPass::Lift { first });
            self.for_bodies(
                scheduler,
                Self::BODY_GRAIN,
                #[inline(always)]
                |row, _, slots| {
                    context
                        .velocities
                        .scatter::<W>(slots, &row.warm_start(context.velocities.gather::<W>(slots), slots, context))
                },
            );
        }
    }

    fn for_bodies(
        &self,
        scheduler: &mut Scheduler,
        grain: usize,
        work: impl Fn(&mut BodyRow<S, W>, &[u32], &Slots) + Sync,
    ) {
        let bodies = &self.group.bodies;
        scheduler.for_shares(bodies.len().div_ceil(LANES), grain, |range| {
            for_each::<W>(
                range,
                #[inline(always)]
                |index| {
                    let first = index * LANES;
                    let slots = Slots::run(RESERVED_SLOTS + first, self.context.body_slots);
                    work(self.bodies.own(index), &bodies[first..bodies.len().min(first + LANES)], &slots);
                },
            );
        });
    }

    /// The joints' part of the biased solve, in the opposite order to that in which they relax.
    fn solve_joints_backwards(&self, scheduler: &mut Scheduler) {
        for stage in self.schedule.stages.iter().rev() {
            let (joints, list) =
                (&stage.batches[ConstraintKind::Joint as usize], self.list(stage, ConstraintKind::Joint, 0));
            // Only in the overflow does the order within a colour matter.
            let batch = |index: usize| {
                if stage.color == Color::OVERFLOW { joints.end - 1 - index } else { joints.start + index }
            };
            scheduler.for_shares(joints.len(), Self::grain(stage), |range| {
                for_each::<W>(
                    range,
                    #[inline(always)]
                    |index| self.run_joints(Pass::BiasedSolve, list.lanes(batch(index))),
                );
            });
        }
    }

    /// The pass comes from a closure so that each is compiled as a loop of its own.
    fn for_constraints(&self, scheduler: &mut Scheduler, pass: impl Fn() -> Pass + Sync) {
        let spare_slots = self.schedule.batches[ConstraintKind::Joint as usize].len();
        for stage in &self.schedule.stages {
            let [joints, contacts, _] = &stage.batches;
            // Joints have had their biased solve, backwards, and do not bounce.
            let has_joints = || matches!(pass(), Pass::Prepare | Pass::Relax { .. });
            let joints = if has_joints() { joints } else { &(0..0) };
            let (joint_list, contact_list) =
                (self.list(stage, ConstraintKind::Joint, 0), self.list(stage, ConstraintKind::Contact, spare_slots));
            let count = joints.len() + contacts.len();
            scheduler.for_shares(count, Self::grain(stage), |range| {
                // Each block takes the same part of both lists, and so much the same bodies.
                let [joints_before, joints_to_end] = [range.start, range.end].map(|end| part(end, joints.len(), count));
                if has_joints() {
                    self.for_joints(&joint_list, joints.start + joints_before..joints.start + joints_to_end, &pass);
                }
                let batches = contacts.start + range.start - joints_before..contacts.start + range.end - joints_to_end;
                match &self.contacts {
                    _ if batches.is_empty() => {}
                    ContactRows::Full(rows) => self.for_contacts(rows, &contact_list, batches, &pass),
                    ContactRows::Short(rows) => self.for_contacts(rows, &contact_list, batches, &pass),
                }
            });
        }
    }

    #[inline(always)]
    fn for_joints(&self, list: &BatchList, batches: Range<usize>, pass: &impl Fn() -> Pass) {
        if pass() == Pass::Prepare {
            for lanes in batches.clone().map(|batch| list.lanes(batch)) {
                match self.joint_rows(lanes) {
                    JointRows::Pivot(row) => row.seat(lanes, &self.context),
                    JointRows::General(mut rows) => rows.seat(lanes, &self.context),
                }
            }
        }
        for_each::<W>(
            batches,
            #[inline(always)]
            |index| self.run_joints((*pass)(), list.lanes(index)),
        );
    }

    #[inline(always)]
    fn run_joints(&self, pass: Pass, lanes: Lanes) {
        match self.joint_rows(lanes) {
            JointRows::Pivot(row) => row.run(pass, lanes, &self.context),
            JointRows::General(mut rows) => rows.run(pass, lanes, &self.context),
        }
    }

    #[inline(always)]
    fn joint_rows(&self, lanes: Lanes) -> JointRows<'_, S, W> {
        let (first, end) = (self.schedule.joint_rows[lanes.batch], self.schedule.joint_rows[lanes.batch + 1]);
        if end.pivots > first.pivots {
            return JointRows::Pivot(self.pivots.own(first.pivots as usize));
        }
        JointRows::General(Rows {
            layout: JointLayout(lanes.entries[0].layout),
            joint: self.joints.own(first.joints as usize),
            axes: self.axes.own_run(first.axes as usize..end.axes as usize),
            drives: self.drives.own_run(first.drives as usize..end.drives as usize),
        })
    }

    #[inline(always)]
    fn for_contacts(
        &self,
        rows: &Table<ContactRow<S, W, impl RowSize<S>>>,
        list: &BatchList,
        batches: Range<usize>,
        pass: &impl Fn() -> Pass,
    ) {
        W::enable(
            #[inline(always)]
            || ContactRow::run(rows.own_run(batches.clone()), (*pass)(), list, batches.start, &self.context),
        );
    }

    fn for_fluids(&self, scheduler: &mut Scheduler, pass: FluidPass) {
        for stage in &self.schedule.fluid_stages {
            let (fluids, list) =
                (&stage.batches[ConstraintKind::Fluid as usize], self.list(stage, ConstraintKind::Fluid, 0));
            scheduler.for_shares(fluids.len(), Self::grain(stage), |range| {
                for_each::<W>(
                    fluids.start + range.start..fluids.start + range.end,
                    #[inline(always)]
                    |index| self.fluids.own(index).run(pass, list.lanes(index), &self.context),
                );
            });
        }
    }

    fn grain(stage: &Stage) -> usize {
        if stage.color == Color::OVERFLOW { usize::MAX } else { Self::GRAIN }
    }

    /// `taken` is how many spare slots other kinds use in the same stage.
    fn list(&self, stage: &Stage, kind: ConstraintKind, taken: usize) -> BatchList<'_> {
        let (entries, batches) = (self.group.list(kind, stage.color), &self.schedule.batches[kind as usize]);
        BatchList { color: stage.color, entries, batches, first_spare_slot: self.context.body_slots + taken }
    }
}

/// `amount` times `share` over `whole`, rounded down.
#[inline(always)]
fn part(amount: usize, share: usize, whole: usize) -> usize {
    match (amount, share) {
        (0, _) | (_, 0) => 0,
        _ if amount == whole => share,
        _ => (amount as u64 * share as u64 / whole as u64) as usize,
    }
}

/// A loop that is compiled for the instructions of `W`.
#[inline(always)]
fn for_each<W: Wide>(range: Range<usize>, work: impl Fn(usize)) {
    if !range.is_empty() {
        W::enable(
            #[inline(always)]
            || {
                for index in range {
                    work(index);
                }
            },
        );
    }
}
