//! The step.

mod apart;
mod follow;
mod manifolds;
mod measure;
mod narrow;
mod new_pairs;
mod report;
mod sieve;
mod sleep;
mod sweep;

pub use report::{StepPhase, StepReport};

pub(crate) use sweep::Impact;

use crate::body::{Aim, BodySpec};
use crate::character::Destination;
use crate::constants::{MAX_VALUE, STEP_RANGE};
use crate::events::{DeliveryScratch, PreScratch, Status};
use crate::state::State;
use crate::{BodyType, Dim, Error, Handler, World, check};
use report::Stopwatch;

use scruff_math::prelude::*;
use scruff_solver::ConstraintKind;
use scruff_tasks::PerWorker;
use std::any::Any;

/// Memory that steps reuse. It holds nothing from one to the next.
#[derive(Default)]
pub(crate) struct Scratch<D: Dim> {
    broadphase: scruff_broadphase::Scratch,
    solver: scruff_solver::Workspace,
    findings: scruff_solver::Findings,
    narrow: PerWorker<narrow::Worker<D>>,
    follow: PerWorker<follow::Findings>,
    new_pairs: new_pairs::Scratch,

    sweeps: Vec<sweep::BodySweep>,
    sweep_findings: PerWorker<sweep::Findings<D>>,
    drowsy: Vec<u32>,
    failed: Vec<u32>,
    islands: sleep::Search,
    /// Pairs that may have begun or ceased to touch.
    pub candidates: Vec<u32>,
    /// Pairs behind the key that they are sorted by.
    pub sorted: Vec<(u64, u32)>,
    pub destinations: Vec<Destination<D>>,
    pub pre: PreScratch<D>,
    pub delivery: DeliveryScratch<D>,
    /// The first panic in a callback, kept until the step has ended.
    pub panic: Option<PanicPayload>,
}

/// A mutex, only so that the world stays `Sync`.
pub(crate) type PanicPayload = std::sync::Mutex<Box<dyn Any + Send>>;

impl<D: Dim> World<D> {
    /// Moves the world on by `dt` seconds, and then calls its listeners.
    ///
    /// Keep `dt` the same from step to step: a sixtieth of a second suits most games. If a callback panics, the
    /// step is finished and the other callbacks are called before the panic goes on to the caller.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] unless `dt` is from 10⁻⁷ to 1,000, or [`Error::InsideCallback`].
    pub fn step(&mut self, dt: f32) -> Result<StepReport, Error> {
        self.ready_to_step(dt)?;
        Ok((D::entries().step)(self, dt, None))
    }

    /// As [`World::step`], with a handler that may borrow your own state.
    ///
    /// # Errors
    ///
    /// As [`World::step`].
    pub fn step_with(&mut self, dt: f32, handler: &mut impl Handler<D>) -> Result<StepReport, Error> {
        self.ready_to_step(dt)?;
        Ok((D::entries().step)(self, dt, Some(handler)))
    }

    /// Checks that a step may be taken, and forgets the events of earlier ones.
    pub(crate) fn ready_to_step(&mut self, dt: f32) -> Result<(), Error> {
        if self.in_callback {
            return Err(Error::InsideCallback { call: "step" });
        }
        check::within("dt", dt, STEP_RANGE[0], STEP_RANGE[1])?;
        self.history.clear();
        Ok(())
    }

    pub(crate) fn take_step(&mut self, dt: f32, mut handler: Option<&mut dyn Handler<D>>) -> StepReport {
        let (mut report, mut clock) = (StepReport::default(), Stopwatch::start());
        self.team.take_shared_time();
        self.state.begin_step(dt);
        self.state.launch_characters(dt, &mut self.scratch.destinations);
        self.find_new_pairs();
        clock.lap(StepPhase::BroadPhase, &mut report);

        self.measure_pairs(&mut report);
        self.ask_pre_listeners(&mut handler);
        clock.lap(StepPhase::NarrowPhase, &mut report);

        self.state.link_constraints(&mut self.scratch.sorted);
        clock.lap(StepPhase::Islands, &mut report);

        self.solve(dt, &mut report);
        clock.lap(StepPhase::Solver, &mut report);

        self.follow_bodies(dt);
        self.carry_characters(dt);
        clock.lap(StepPhase::Bounds, &mut report);

        self.sweep_fast_bodies(dt, &mut handler, &mut report);
        clock.lap(StepPhase::Sweeps, &mut report);

        self.record_touches();
        clock.lap(StepPhase::Events, &mut report);

        self.break_joints();
        self.set_aside_failures(&mut report);
        self.state.put_islands_to_sleep(&mut self.scratch.drowsy, &mut self.scratch.islands);
        clock.lap(StepPhase::Islands, &mut report);

        self.deliver_events(&mut handler);
        clock.lap(StepPhase::Events, &mut report);

        report.shared_time = self.team.take_shared_time();
        self.resume_panic();
        report
    }

    /// Lets a callback's panic go on to the caller.
    pub(crate) fn resume_panic(&mut self) {
        if let Some(panic) = self.scratch.panic.take() {
            std::panic::resume_unwind(panic.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner));
        }
    }

    fn solve(&mut self, dt: f32, report: &mut StepReport) {
        let Self { state, scratch, team, simd, .. } = self;
        state.solver.step(&state.settings.for_solver(dt), *simd, team, &mut scratch.solver, &mut scratch.findings);
        let touch_changes = scratch.findings.touch_changes.drain(..);
        scratch.candidates.extend(touch_changes.map(|contact| state.pairs.contacts[contact as usize].pair));
        state.end_forces_and_aims();

        report.awake_bodies = state.awake.len();
        report.contacts = state.solver.linked_count(ConstraintKind::Contact);
        report.joints = state.solver.linked_count(ConstraintKind::Joint);
        report.speed_limits = std::mem::take(&mut scratch.findings.speed_limits);
    }

    fn break_joints(&mut self) {
        self.scratch.findings.overloaded.sort_unstable();
        for joint in self.scratch.findings.overloaded.drain(..) {
            self.state.note_joint(joint, Status::Break);
            self.state.remove_joint(joint);
        }
    }

    fn set_aside_failures(&mut self, report: &mut StepReport) {
        self.scratch.failed.sort_unstable();
        for body in self.scratch.failed.drain(..) {
            report.set_aside.push(self.state.body_id(body));
            self.state.set_aside(body);
        }
    }
}

impl<D: Dim> State<D> {
    fn begin_step(&mut self, dt: f32) {
        self.steps += 1;
        self.last_dt = dt;
        for body in self.settled.drain(..) {
            let state = self.solver.body_mut(body);
            (state.travel, state.turn) = Default::default();
        }
        self.aim_kinematic_bodies(dt);
        self.decide_again();
    }

    /// Gives each body that has a target pose the velocity that gets it there, and stops those that had one.
    fn aim_kinematic_bodies(&mut self, dt: f32) {
        let mut aiming = std::mem::take(&mut self.agenda.aiming);
        aiming.sort_unstable();
        aiming.dedup();
        aiming.retain(|&body| match self.bodies.try_at(body).map(|record| record.aim) {
            Some(Aim::At(target)) => {
                let state = self.solver.body(body);
                let velocity = -state.center_from(target.position) / dt;
                let spin = D::turn_of(target.rotation * state.pose.rotation.inverse()) / dt;
                if target != state.pose {
                    self.set_velocities(body, velocity.capped(MAX_VALUE), spin);
                    self.wake(body);
                } else {
                    self.set_velocities(body, Linear::zero(), Linear::zero());
                }
                true
            }
            Some(Aim::Arrived) => {
                self.bodies[body].aim = Aim::None;
                self.set_velocities(body, Linear::zero(), Linear::zero());
                false
            }
            _ => false,
        });
        self.agenda.aiming = aiming;
    }

    fn end_forces_and_aims(&mut self) {
        for body in self.agenda.forced.drain(..) {
            let params = self.solver.params_mut(body);
            (params.force, params.torque) = Default::default();
        }
        for &body in &self.agenda.aiming {
            if let Aim::At(target) = std::mem::replace(&mut self.bodies[body].aim, Aim::Arrived) {
                // The substeps got there to within rounding. Keep a quaternion's sign, which joints rely on.
                let state = self.solver.body_mut(body);
                let (parts, reached) = (target.rotation.parts(), state.pose.rotation.parts());
                let parts = if D::DIM == 3 && parts.dot(reached) < 0.0 { -parts } else { parts };
                (state.pose.position, state.pose.rotation) = (target.position, Rotation::from_parts(parts));
                state.residue = Linear::zero();
            }
        }
    }

    /// Makes a body static where it last was sound, and clears what its constraints remember.
    fn set_aside(&mut self, body: u32) {
        self.solver.body_mut(body).failed = 0.0;
        self.for_pairs_of_body(body, |state, pair| {
            while let Some(first) = crate::pairs::some(state.pairs.states[pair as usize].first) {
                state.drop_constraint(pair, first);
            }
        });
        for &joint in self.bodies[body].joints.iter() {
            self.solver.reset_joint_warm_start(joint);
        }
        // A static body needs no mass, so this cannot be refused.
        _ = self.change_body(body, BodySpec { body_type: BodyType::Static, ..self.bodies[body].spec.clone() });
    }
}
