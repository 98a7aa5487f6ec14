//! Finalizes bodies after the solver, in parallel: each awake body's odometer, rest time and fat AABBs catch up with
//! its movement.

use super::Bounds;
use super::tracker::{Tracker, deadline};
use super::{aabb_margin, along_path};
use crate::base::{CROWDING, Dim, SLEEP_SPEED, SLEEP_TIME, STILL_SPEED, STILL_TIME, Settings};
use crate::store::{Bodies, Shapes, Store};
use scruff_broadphase::{Moved, Places};
use scruff_math::prelude::*;
use scruff_math::{Aabb, prefetch};
use scruff_solver::{BodyState, Solver};
use scruff_tasks::{Disjoint, PerWorker, Scheduler};

/// Bodies that are worth handing to another thread.
const GRAIN: usize = 64;

/// Bodies whose records are prefetched together, so that their loads overlap.
const RUN: usize = 32;

/// The bodies that later phases must look at, in no order. The lists are the caller's to empty.
#[derive(Default)]
pub(crate) struct Finalized {
    /// Those that moved far enough to need CCD.
    pub fast: Vec<u32>,
    /// Those that have just rested long enough to sleep.
    pub drowsy: Vec<u32>,
    /// Those whose numbers ceased to be finite.
    pub failed: Vec<u32>,
    workers: PerWorker<Findings>,
}

/// One thread's findings.
#[derive(Default)]
struct Findings {
    moved: Moved,
    fast: Vec<u32>,
    drowsy: Vec<u32>,
    failed: Vec<u32>,
}

/// What all threads share. A body is awake once, and its tracker, odometer and shapes' bounds are its own.
struct Finalizer<'a, D: Dim> {
    trackers: Disjoint<'a, Tracker>,
    odometers: Disjoint<'a, f64>,
    bounds: Disjoint<'a, Aabb<D>>,
    places: Places<'a>,
    solver: &'a Solver<D>,
    states: &'a [BodyState<D>],
    slop: f32,
    bodies: &'a Bodies<D>,
    shapes: &'a Shapes<D>,
    settings: &'a Settings<D>,
    has_bullets: bool,
    dt: f32,
}

impl<D: Dim> Bounds<D> {
    pub fn finalize_bodies(
        &mut self,
        store: &Store<D>,
        solver: &Solver<D>,
        awake: &[u32],
        scheduler: &mut Scheduler,
        finalized: &mut Finalized,
    ) {
        let (bounds, places) = self.broadphase.lend_bounds();
        let finalizer = Finalizer {
            trackers: Disjoint::new(&mut self.trackers.by_body),
            odometers: Disjoint::new(&mut self.trackers.odometers),
            bounds: Disjoint::new(bounds),
            places,
            solver,
            states: solver.bodies(),
            slop: store.settings().slop_in_force(),
            bodies: store.bodies(),
            shapes: store.shapes(),
            settings: store.settings(),
            has_bullets: self.trackers.bullets > 0,
            dt: store.last_dt(),
        };
        let Finalized { fast, drowsy, failed, workers } = finalized;
        scheduler.for_ranges_with(awake.len(), GRAIN, workers, |range, findings| {
            awake[range].chunks(RUN).for_each(|run| finalizer.finalize_run(run, findings));
        });

        for findings in workers.iter_mut() {
            fast.append(&mut findings.fast);
            drowsy.append(&mut findings.drowsy);
            failed.append(&mut findings.failed);
        }
        self.broadphase.take_up(workers.iter_mut().map(|findings| &mut findings.moved), scheduler);
    }
}

#[allow(unsafe_code)]
impl<D: Dim> Finalizer<'_, D> {
    #[expect(clippy::mut_from_ref, reason = "see the type")]
    fn tracker(&self, body: u32) -> &mut Tracker {
        // SAFETY: see the type.
        unsafe { self.trackers.get_mut(body as usize) }
    }

    #[expect(clippy::mut_from_ref, reason = "see the type")]
    fn odometer(&self, body: u32) -> &mut f64 {
        // SAFETY: see the type.
        unsafe { self.odometers.get_mut(body as usize) }
    }

    #[inline]
    fn finalize_run(&self, bodies: &[u32], findings: &mut Findings) {
        let (mut due, mut count) = ([(0, false); RUN], 0);
        for &body in bodies {
            let tracker = self.tracker(body);
            let fast_travel = self.update_tracker(body, tracker, findings);
            // CCD tests other bodies against its whole path, so its AABBs must cover that.
            let is_target = fast_travel
                .is_some_and(|distance| !tracker.dynamic || self.has_bullets || distance > tracker.thickness());
            due[count % RUN] = (body, is_target);
            count += usize::from(is_target | (*self.odometer(body) > tracker.bounds_deadline));
        }
        due[..count].iter().for_each(|&(body, _)| prefetch(self.bodies.address(body), 24));
        for &(body, _) in &due[..count] {
            self.bodies[body].shapes.iter().for_each(|&shape| prefetch(self.shapes.address(shape), 128));
        }
        for &(body, is_target) in &due[..count] {
            self.tracker(body).bounds_deadline =
                deadline(*self.odometer(body), self.renew_aabbs(body, is_target, findings));
        }
    }

    /// Advances the odometer and the rest time, and gives how far the body has moved if that needs CCD.
    #[inline(always)]
    fn update_tracker(&self, body: u32, tracker: &mut Tracker, findings: &mut Findings) -> Option<f32> {
        let (state, dt) = (&self.states[body as usize], self.dt);
        let (travel, angle) = (state.travel.length(), state.turn.length());
        let distance = travel + angle * tracker.extent.turning_reach;
        *self.odometer(body) += f64::from(distance);
        if D::DIM == 2 {
            tracker.winding += f64::from(state.turn[0]);
        }
        if state.failed > 0.0 {
            findings.failed.push(body);
        }

        let is_exact = self.solver.is_exact(body);
        let is_crowded = self.solver.is_crowded(body);
        let may_jitter = if is_exact { self.solver.is_limp(body) } else { is_crowded || self.solver.has_joints(body) };
        let lingering = if is_exact { 0 } else { tracker.crowding.saturating_sub(1) };
        tracker.crowding = if is_crowded && !is_exact { CROWDING } else { lingering };
        let speed = tracker.speed(state);
        let at_rest = if tracker.dynamic {
            let limit = SLEEP_SPEED * self.settings.length_unit;
            // Being pushed out of an overlap moves a body without giving it speed.
            self.settings.sleep
                && tracker.may_sleep
                && travel + angle * tracker.extent.reach < 2.0 * limit * dt
                && speed < limit
        } else {
            state.velocity == Linear::zero() && state.spin == Linear::zero()
        };
        let rested = tracker.rest_time;
        let is_moving = !may_jitter && speed > STILL_SPEED * self.settings.length_unit;
        let most = if is_moving { SLEEP_TIME - STILL_TIME } else { SLEEP_TIME };
        tracker.rest_time = if at_rest { (rested + dt).at_most(most) } else { 0.0 };
        if rested < SLEEP_TIME && tracker.rest_time == SLEEP_TIME {
            findings.drowsy.push(body);
        }

        let fast =
            distance > tracker.unswept_travel(tracker.extent.fast_travel, self.slop) && tracker.extent.reach > 0.0;
        if fast {
            findings.fast.push(body);
        }
        fast.then_some(distance)
    }

    /// Renews the fat AABBs that need it, and gives the margin that is left in the tightest.
    #[inline(always)]
    fn renew_aabbs(&self, body: u32, is_target: bool, findings: &mut Findings) -> f32 {
        let state = &self.states[body as usize];
        let (mut slack, contact_margin) = (f32::MAX, 0.5 * self.settings.tolerances().speculative);

        for &index in self.bodies[body].shapes.iter().filter(|&&shape| self.shapes[shape].is_active) {
            let shape = &self.shapes[index];
            let mut needed = shape.bounds(&(state.pose * shape.spec.pose)).grown(contact_margin);
            if is_target {
                needed = along_path(needed, shape, state);
            }
            // SAFETY: see the type.
            let bounds = unsafe { self.bounds.get_mut(index as usize) };
            let margin = aabb_margin(shape, self.settings.length_unit);
            let wasteful = !needed.grown(4.0 * margin).contains(bounds);
            if wasteful || !bounds.contains(&needed) {
                *bounds = needed.grown(margin);
                findings.moved.note(self.places, index);
            }
            // Concave shapes are bounded by a turned box, whose corners can move √3 times as fast as they do.
            let share = if shape.geometry.is_convex() { 1.0 } else { 0.5 };
            let rounding = 4.0
                * f32::EPSILON
                * needed.min.abs().max(needed.max.abs()).greatest().at_least(shape.spec.pose.position.abs().greatest());
            slack = slack.at_most(share * (needed.min - bounds.min).min(bounds.max - needed.max).least() - rounding);
        }
        // Far from the origin or from its centre of mass, a shape moves in jumps that the odometer does not see.
        let rounding = 4.0 * f32::EPSILON * (state.pose.position.abs() + state.arm.abs()).greatest();
        if is_target { -1.0 } else { slack - rounding }
    }
}
