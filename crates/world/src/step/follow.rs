//! After the solver: each awake body's odometer, rest time and bounds follow its movement, in parallel.

use super::sweep::BodySweep;
use crate::body::Tracker;
use crate::constants::{SLEEP_SPEED, SLEEP_TIME};
use crate::state::State;
use crate::{Dim, World};
use scruff_math::Aabb;
use scruff_math::prelude::*;
use scruff_solver::BodyState;
use scruff_tasks::Disjoint;

/// Bodies that are worth handing to another thread.
const GRAIN: usize = 128;

/// Past this reading (m), an odometer rounds small moves away.
const COARSE_ODOMETER: f64 = 1e9;

/// One thread's findings.
#[derive(Default)]
pub(super) struct Findings<D: Dim> {
    moves: Vec<(u32, Aabb<D>)>,
    fast: Vec<u32>,
    drowsy: Vec<u32>,
    failed: Vec<u32>,
}

impl<D: Dim> World<D> {
    #[allow(unsafe_code)]
    pub(super) fn follow_bodies(&mut self, dt: f32) {
        let Self { state, scratch, team, simd, .. } = self;
        let mut trackers = std::mem::take(&mut state.trackers);
        let shared = Disjoint::new(&mut trackers);
        team.for_ranges_with(state.awake.len(), GRAIN, &mut scratch.follow, |range, findings| {
            for &body in &state.awake[range] {
                // SAFETY: a body is in `awake` once.
                state.follow(body, unsafe { shared.get_mut(body as usize) }, dt, findings);
            }
        });
        state.trackers = trackers;

        scratch.moves.clear();
        for findings in scratch.follow.iter_mut() {
            scratch.moves.append(&mut findings.moves);
            scratch.sweeps.extend(findings.fast.drain(..).map(BodySweep::of));
            scratch.drowsy.append(&mut findings.drowsy);
            scratch.failed.append(&mut findings.failed);
        }
        state.broadphase.set_many(&scratch.moves, *simd, team, &mut scratch.broadphase);
    }
}

impl<D: Dim> State<D> {
    #[inline]
    fn follow(&self, body: u32, tracker: &mut Tracker, dt: f32, findings: &mut Findings<D>) {
        let state = &self.solver.states[body as usize];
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
        // Others are swept against where it has been, so its bounds must cover that.
        let is_target = fast && (!tracker.dynamic || self.bullets > 0);
        if is_target || tracker.odometer > tracker.bounds_deadline || tracker.odometer > COARSE_ODOMETER {
            tracker.bounds_deadline =
                tracker.odometer + f64::from(self.follow_bounds(body, state, is_target, findings));
        }
    }

    /// Lists new bounds for the shapes that need them, and gives the room that is left in the tightest.
    fn follow_bounds(&self, body: u32, state: &BodyState<D>, is_target: bool, findings: &mut Findings<D>) -> f32 {
        let (mut room, contact_margin) = (f32::MAX, 0.5 * self.settings.tolerances().speculative);

        for &index in self.bodies[body].shapes.iter() {
            let shape = &self.shapes[index];
            let mut needed = shape.geometry.bounds(&(state.pose * shape.spec.pose)).grown(contact_margin);
            if is_target {
                needed = needed.swept(-state.travel).grown(shape.turning_reach * state.turn.length().at_most(2.0));
            }
            let (margin, mut bounds) = (shape.bounds_margin(self.settings.length_unit), *self.broadphase.bounds(index));
            let wasteful = !needed.grown(4.0 * margin).contains(&bounds);
            if wasteful || !bounds.contains(&needed) {
                bounds = needed.grown(margin);
                findings.moves.push((index, bounds));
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
