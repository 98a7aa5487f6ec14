//! After the solver: each awake body's odometer, rest time and bounds follow its movement, in parallel.

use super::sweep::BodySweep;
use crate::body::{BodyRecord, Tracker, deadline};
use crate::constants::{SLEEP_SPEED, SLEEP_TIME};
use crate::shape::ShapeRecord;
use crate::state::State;
use crate::{Dim, Settings, World};
use scruff_broadphase::{Moved, Places};
use scruff_filter::Arena;
use scruff_math::prelude::*;
use scruff_math::{Aabb, prefetch};
use scruff_solver::BodyState;
use scruff_tasks::Disjoint;

/// Bodies that are worth handing to another thread.
const GRAIN: usize = 64;

/// Bodies whose records are asked for together, so that their loads overlap.
const RUN: usize = 32;

/// One thread's findings.
#[derive(Default)]
pub(super) struct Findings {
    moved: Moved,
    fast: Vec<u32>,
    drowsy: Vec<u32>,
    failed: Vec<u32>,
}

/// What all threads share. A body is awake once, and its tracker and its shapes' bounds are its own.
struct Follower<'a, D: Dim> {
    trackers: Disjoint<'a, Tracker>,
    bounds: Disjoint<'a, Aabb<D>>,
    places: Places<'a>,
    states: &'a [BodyState<D>],
    bodies: &'a Arena<BodyRecord<D>>,
    shapes: &'a Arena<ShapeRecord<D>>,
    settings: &'a Settings<D>,
    has_bullets: bool,
    dt: f32,
}

impl<D: Dim> World<D> {
    pub(super) fn follow_bodies(&mut self, dt: f32) {
        let Self { state, scratch, team, .. } = self;
        let State { trackers, broadphase, solver, bodies, shapes, settings, bullets, awake, .. } = state;
        let (bounds, places) = broadphase.lend_bounds();
        let (trackers, bounds, has_bullets) = (Disjoint::new(trackers), Disjoint::new(bounds), *bullets > 0);
        let follower =
            Follower { trackers, bounds, places, states: solver.bodies(), bodies, shapes, settings, has_bullets, dt };
        team.for_ranges_with(awake.len(), GRAIN, &mut scratch.follow, |range, findings| {
            awake[range].chunks(RUN).for_each(|run| follower.follow_run(run, findings));
        });

        for findings in scratch.follow.iter_mut() {
            scratch.sweeps.extend(findings.fast.drain(..).map(BodySweep::of));
            scratch.drowsy.append(&mut findings.drowsy);
            scratch.failed.append(&mut findings.failed);
        }
        broadphase.take_up(scratch.follow.iter_mut().map(|findings| &mut findings.moved), team);
    }
}

#[allow(unsafe_code)]
impl<D: Dim> Follower<'_, D> {
    #[expect(clippy::mut_from_ref, reason = "see the type")]
    fn tracker(&self, body: u32) -> &mut Tracker {
        // SAFETY: see the type.
        unsafe { self.trackers.get_mut(body as usize) }
    }

    #[inline]
    fn follow_run(&self, bodies: &[u32], findings: &mut Findings) {
        let (mut due, mut count) = ([(0, false); RUN], 0);
        for &body in bodies {
            let tracker = self.tracker(body);
            let fast = self.follow(body, tracker, findings);
            // Others are swept against where it has been, so its bounds must cover that.
            let is_target = fast && (!tracker.dynamic || self.has_bullets);
            due[count % RUN] = (body, is_target);
            count += usize::from(is_target | (tracker.odometer > tracker.bounds_deadline));
        }
        due[..count].iter().for_each(|&(body, _)| prefetch(self.bodies.address(body), 1));
        for &(body, _) in &due[..count] {
            self.bodies[body].shapes.iter().for_each(|&shape| prefetch(self.shapes.address(shape), 128));
        }
        for &(body, is_target) in &due[..count] {
            let tracker = self.tracker(body);
            tracker.bounds_deadline = deadline(tracker.odometer, self.follow_bounds(body, is_target, findings));
        }
    }

    /// Gives whether the body is fast.
    #[inline(always)]
    fn follow(&self, body: u32, tracker: &mut Tracker, findings: &mut Findings) -> bool {
        let (state, dt) = (&self.states[body as usize], self.dt);
        let (travel, angle) = (state.travel.length(), state.turn.length());
        let distance = travel + angle * tracker.turning_reach;
        tracker.odometer += f64::from(distance);
        if D::DIM == 2 {
            tracker.winding += f64::from(state.turn[0]);
        }
        if state.failed > 0.0 {
            findings.failed.push(body);
        }

        let at_rest = if tracker.dynamic {
            let limit = SLEEP_SPEED * self.settings.length_unit;
            // Being pushed out of an overlap moves a body without giving it speed.
            self.settings.sleep
                && tracker.may_sleep
                && travel + angle * tracker.reach < 2.0 * limit * dt
                && state.velocity.length() + state.spin.length() * tracker.reach < limit
        } else {
            state.velocity == Linear::zero() && state.spin == Linear::zero()
        };
        let rested = tracker.rest_time;
        tracker.rest_time = if at_rest { (rested + dt).at_most(SLEEP_TIME) } else { 0.0 };
        if rested < SLEEP_TIME && tracker.rest_time == SLEEP_TIME {
            findings.drowsy.push(body);
        }

        let fast = distance > tracker.fast_travel;
        if fast {
            findings.fast.push(body);
        }
        fast
    }

    /// Renews the bounds of the shapes that need it, and gives the room that is left in the tightest.
    fn follow_bounds(&self, body: u32, is_target: bool, findings: &mut Findings) -> f32 {
        let state = &self.states[body as usize];
        let (mut room, contact_margin) = (f32::MAX, 0.5 * self.settings.tolerances().speculative);

        for &index in self.bodies[body].shapes.iter() {
            let shape = &self.shapes[index];
            let mut needed = shape.geometry.bounds(&(state.pose * shape.spec.pose)).grown(contact_margin);
            if is_target {
                needed = needed.swept(-state.travel).grown(shape.turning_reach * state.turn.length().at_most(2.0));
            }
            // SAFETY: see the type.
            let bounds = unsafe { self.bounds.get_mut(index as usize) };
            let margin = shape.bounds_margin(self.settings.length_unit);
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
            room = room.at_most(share * (needed.min - bounds.min).min(bounds.max - needed.max).least() - rounding);
        }
        // Far from the origin or from its centre of mass, a shape moves in jumps that the odometer does not see.
        let rounding = 4.0 * f32::EPSILON * (state.pose.position.abs() + state.arm.abs()).greatest();
        if is_target { -1.0 } else { room - rounding }
    }
}
