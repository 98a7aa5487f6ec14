//! What the rows of a step share, and the passes that they take.

use crate::body::{Motions, Progress, Response};
use crate::graph::{ConstraintKind, Graph, Group, Member};
use crate::settings::Tuning;
use crate::table::Table;
use crate::{AxisSettings, AxisState, BodyParams, BodyState, Contact, Findings, Immersion, Joint, Solver, SolverSpace};
use scruff_math::Simd;
use scruff_tasks::Scheduler;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Contacts whose points are worth another thread's counting.
const SCAN_GRAIN: usize = 128;

/// One visit to every joint and contact of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Builds the rows, and warm starts them with the last step's impulses.
    Prepare,
    /// Solves with a bias velocity that corrects position errors.
    BiasedSolve,
    /// Solves without bias, which takes that velocity away again.
    Relax { last: bool },
    /// Sends off what has hit something, once the substeps have stopped it.
    Restitution,
}

impl Pass {
    /// Whether it reads or writes the constraints' own records, and not only their rows.
    #[inline(always)]
    pub fn uses_records(self) -> bool {
        matches!(self, Self::Prepare | Self::Relax { last: true })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FluidPass {
    Lift { first: bool },
    Drag { last: bool },
}

/// The solver's lasting records, as all groups share them during a step.
pub(crate) struct Records<'a, S: SolverSpace> {
    pub states: Table<'a, BodyState<S>>,
    pub params: Table<'a, BodyParams<S>>,
    pub contacts: Table<'a, Contact<S>>,
    pub joints: Table<'a, Joint<S>>,
    pub axis_states: Table<'a, AxisState>,
    pub axis_settings: Table<'a, AxisSettings>,

    pub immersions: Table<'a, Immersion<S>>,
    pub members: &'a [Member],
    pub tuning: &'a Tuning<S>,
    pub simd: Simd,
    findings: &'a Mutex<Findings>,
}

impl<'a, S: SolverSpace> Records<'a, S> {
    pub fn share(
        solver: &'a mut Solver<S>,
        tuning: &'a Tuning<S>,
        simd: Simd,
        findings: &'a Mutex<Findings>,
    ) -> (Self, &'a Graph) {
        let records = Self {
            states: Table::new(&mut solver.states),
            params: Table::new(&mut solver.params),
            contacts: Table::new(&mut solver.contacts),
            joints: Table::new(&mut solver.joints.records),
            axis_states: Table::new(&mut solver.joints.states.items),
            axis_settings: Table::new(&mut solver.joints.settings.items),
            immersions: Table::new(&mut solver.immersions),
            members: solver.graph.members(),
            tuning,
            simd,
            findings,
        };
        (records, &solver.graph)
    }

    /// Whether each of a group's contacts has one point.
    pub fn are_single_points(&self, group: &Group, scheduler: &mut Scheduler) -> bool {
        let found_several = AtomicBool::new(false);
        group.colors(&[ConstraintKind::Contact]).all(|color| {
            let list = group.list(ConstraintKind::Contact, color);
            scheduler.for_ranges(list.len(), SCAN_GRAIN, |range| {
                if list[range].iter().any(|entry| self.contacts.own(entry.id as usize).patch.count > 1.0) {
                    found_several.store(true, Relaxed);
                }
            });
            !found_several.load(Relaxed)
        })
    }

    /// Multiplies the impulses that a group's constraints warm start from.
    pub fn scale_impulses(&self, group: &Group, factor: f32) {
        if factor == 1.0 {
            return;
        }
        group.for_constraints(|kind, _, entry| match kind {
            ConstraintKind::Contact => self.contacts.own(entry.id as usize).impulses.scale(factor),
            ConstraintKind::Joint => {
                let joint = self.joints.own(entry.id as usize);
                self.own_axis_states(joint).iter_mut().for_each(|state| state.scale(factor));
                joint.loads.pivot_impulse = joint.loads.pivot_impulse * factor;
            }
            ConstraintKind::Fluid => {}
        });
    }

    /// The state of each of a joint's rows, and the settings of each that is not locked. They are the caller's own.
    #[inline]
    pub fn axes(&self, joint: &Joint<S>) -> (&[AxisState], &[AxisSettings]) {
        let first = joint.first_settings as usize;
        (self.own_axis_states(joint), self.axis_settings.own_run(first..first + joint.layout().drives()))
    }

    #[inline]
    pub fn own_axis_states(&self, joint: &Joint<S>) -> &mut [AxisState] {
        let first = joint.first_state as usize;
        self.axis_states.own_run(first..first + joint.layout().rows::<S>())
    }

    pub fn findings(&self) -> MutexGuard<'a, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What one group's rows share. Its tables are indexed by slot, a body's place in the group.
pub(crate) struct Context<'a, S: SolverSpace> {
    pub records: &'a Records<'a, S>,
    /// After the bodies' slots it has a spare one for each batch.
    pub velocities: Motions<'a, S>,
    /// How far each body moved in this substep.
    pub shifts: Motions<'a, S>,
    pub progress: Table<'a, Progress<S>>,
    pub responses: Table<'a, Response<S>>,
    /// For each batch of contacts, the lanes that began or ceased to touch.
    pub touch_changes: Table<'a, u8>,
    pub body_slots: usize,
    pub velocity_slots: usize,
    pub has_joints: bool,
    /// Whether some of its bodies may take another method.
    pub is_mixed: bool,
    /// Whether each batch asks the cache for what a later one needs.
    pub streams: bool,
    pub bounces: AtomicBool,
    pub needs_extras: AtomicBool,
}

impl<S: SolverSpace> Context<'_, S> {
    #[inline(always)]
    pub fn request_restitution(&self) {
        if !self.bounces.load(Relaxed) {
            self.bounces.store(true, Relaxed);
        }
    }

    pub fn request_extras(&self) {
        self.needs_extras.store(true, Relaxed);
    }
}
