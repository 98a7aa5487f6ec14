//! Continuous collision. A fast body is swept along the path that the solver gave it, and is left where it first
//! hits something. The next step's contact then stops it or bounces it.

use super::StepReport;
use crate::constants::{FAST_SHARE, ONE_WAY_COSINE};
use crate::state::State;
use crate::{Dim, Handler, Interaction, World};
use scruff_broadphase::Classes;
use scruff_geom::query::{Sweep, first_impact, first_touch};
use scruff_math::prelude::*;
use scruff_math::{Pose, Simd, Vect};

/// Fast bodies that are worth handing to another thread.
const GRAIN: usize = 24;

/// Where a sweep first hits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact<D: Dim> {
    fraction: f32,
    /// The shape that was hit, and the one that hit it.
    pub shapes: [u32; 2],
    /// Out of the first.
    pub normal: Vect<D>,
    pub point: Vect<D>,
    /// How far the shape that was hit comes on along `normal` in the rest of the step.
    carry: f32,
}

pub(super) struct BodySweep<D: Dim> {
    body: u32,
    impact: Option<Impact<D>>,
}

impl<D: Dim> BodySweep<D> {
    pub fn of(body: u32) -> Self {
        Self { body, impact: None }
    }
}

/// A sensor pair whose shapes met on the way.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    fraction: f32,
    body: u32,
    shapes: [u32; 2],
}

impl<D: Dim> World<D> {
    pub(super) fn sweep_fast_bodies(
        &mut self,
        dt: f32,
        handler: &mut Option<&mut dyn Handler<D>>,
        report: &mut StepReport,
    ) {
        let (mut sweeps, mut crossings) =
            (std::mem::take(&mut self.scratch.sweeps), std::mem::take(&mut self.scratch.crossings));
        let Self { state, team, simd, .. } = self;
        report.swept_bodies = sweeps.len();
        team.for_chunks_with(&mut sweeps, GRAIN, &mut crossings, |_, sweeps, crossings| {
            for sweep in sweeps {
                sweep.impact = state.sweep(sweep.body, *simd, &[], crossings);
            }
        });
        sweeps.retain(|sweep| sweep.impact.is_some());
        sweeps.sort_unstable_by_key(|sweep| sweep.body);

        if let Some(crossings) = crossings.iter_mut().next() {
            for sweep in &mut sweeps {
                let mut ignored = Vec::new();
                while let Some(impact) = sweep.impact.filter(|impact| self.pre_listeners_ignore(impact, handler)) {
                    ignored.push(impact.shapes);
                    sweep.impact = self.state.sweep(sweep.body, self.simd, &ignored, crossings);
                }
            }
        }
        for crossing in crossings.iter_mut().flat_map(|crossings| crossings.drain(..)) {
            let stop = sweeps
                .binary_search_by_key(&crossing.body, |sweep| sweep.body)
                .ok()
                .and_then(|found| sweeps[found].impact);
            if stop.is_none_or(|impact| crossing.fraction <= impact.fraction) {
                self.scratch.candidates.push(self.state.trip_sensor(crossing.shapes));
            }
        }
        for sweep in sweeps.drain(..) {
            sweep.impact.into_iter().for_each(|impact| self.state.stop_at(sweep.body, &impact, dt));
        }
        (self.scratch.sweeps, self.scratch.crossings) = (sweeps, crossings);
    }
}

impl<D: Dim> State<D> {
    /// A shape's path through the step, measured from `origin`.
    fn path_of(&self, shape: u32, origin: Vect<D>) -> Sweep<D> {
        let shape = &self.shapes[shape];
        let (state, center) =
            (&self.solver.states[shape.body as usize], self.solver.params[shape.body as usize].center);
        let rotation = match state.turn == Linear::zero() {
            true => state.pose.rotation,
            false => D::rotation_from_turn(-state.turn) * state.pose.rotation,
        };
        let local = Pose::new(shape.spec.pose.position - center, shape.spec.pose.rotation);
        Sweep {
            center: state.center_from(origin) - state.travel,
            travel: state.travel,
            rotation,
            turn: state.turn,
            local,
        }
    }

    fn sweep(&self, body: u32, simd: Simd, ignored: &[[u32; 2]], crossings: &mut Vec<Crossing>) -> Option<Impact<D>> {
        let (state, tracker) = (&self.solver.states[body as usize], &self.trackers[body as usize]);
        let (origin, slop) = (state.pose.position - state.travel, self.settings.get_slop());
        let (travel, angle) = (state.travel.length(), state.turn.length());
        let classes = if tracker.bullet { Classes::ALL } else { Classes::STATIC };
        let mut first: Option<Impact<D>> = None;
        for &index in self.bodies[body].shapes.iter() {
            let shape = &self.shapes[index];
            if travel + angle * shape.turning_reach <= FAST_SHARE * shape.inner_radius
                || !shape.geometry.can_be_dynamic()
            {
                continue;
            }
            let bounds =
                self.shape_bounds(index).swept(-state.travel).grown(slop + shape.turning_reach * angle.at_most(2.0));
            let mut own_path = None;
            self.broadphase.query(simd, &bounds, classes, &mut |other| {
                let kind = self.decide([other, index]).interaction();
                if matches!(kind, None | Some(Interaction::Fluid)) || ignored.contains(&[other, index]) {
                    return true;
                }
                let paths = [self.path_of(other, origin), *own_path.get_or_insert_with(|| self.path_of(index, origin))];
                if kind == Some(Interaction::Sensor) {
                    let touch =
                        first_touch(&shape.geometry, &paths[1], &self.shapes[other].geometry, &paths[0], 1.0, slop);
                    // One that starts inside is the narrow phase's to find.
                    let crossing = touch.filter(|touch| touch.fraction > 0.0);
                    crossings.extend(crossing.map(|touch| Crossing {
                        fraction: touch.fraction,
                        body,
                        shapes: [other, index],
                    }));
                } else if let Some(impact) = self.impact([other, index], &paths, origin) {
                    // The broad phase's order is layout, so ties go by shape.
                    first = first
                        .filter(|first| (first.fraction, first.shapes) < (impact.fraction, impact.shapes))
                        .or(Some(impact));
                }
                true
            });
        }
        first
    }

    fn impact(&self, shapes: [u32; 2], paths: &[Sweep<D>; 2], origin: Vect<D>) -> Option<Impact<D>> {
        let [target, mover] = shapes.map(|shape| &self.shapes[shape]);
        let hit = first_impact(&mover.geometry, &paths[1], &target.geometry, &paths[0], 1.0, self.settings.get_slop())?;
        for (shape, outward) in [(target, hit.normal), (mover, -hit.normal)] {
            let Some(up) = shape.spec.one_way() else { continue };
            let passing = self.find_pair(shapes).is_some_and(|pair| self.pairs.states[pair as usize].passing);
            if passing
                || self.solver.states[shape.body as usize].pose.rotation.rotate(up).dot(outward) <= ONE_WAY_COSINE
            {
                return None;
            }
        }
        // Another bullet stops at the same moment. Anything else goes on, and the body must end up beside it.
        let stops_too = self.trackers[target.body as usize].bullet && self.trackers[mover.body as usize].bullet && {
            let tracker = &self.trackers[target.body as usize];
            paths[0].travel.length() + paths[0].turn.length() * tracker.turning_reach > tracker.fast_travel
        };
        let on_target = paths[0].pose_at(hit.fraction).untransform(hit.point);
        let still = stops_too || (paths[0].travel, paths[0].turn) == Default::default();
        let carry = if still { 0.0 } else { (paths[0].pose_at(1.0).transform(on_target) - hit.point).dot(hit.normal) };
        Some(Impact { fraction: hit.fraction, shapes, normal: hit.normal, point: hit.point + origin, carry })
    }

    /// Has a sensor pair overlap for this step, and gives it.
    fn trip_sensor(&mut self, shapes: [u32; 2]) -> u32 {
        let pair = self
            .find_pair(shapes)
            .unwrap_or_else(|| self.create_pair(Interaction::Sensor, self.arranged(Interaction::Sensor, shapes)));
        self.pairs.states[pair as usize].overlapping = true;
        self.pairs.invalidate(pair);
        pair
    }

    fn stop_at(&mut self, body: u32, impact: &Impact<D>, dt: f32) {
        let (state, params) = (&mut self.solver.states[body as usize], &self.solver.params[body as usize]);
        let (lost, free) = (1.0 - impact.fraction, self.bodies[body].spec.locks.freedom::<D>().0);
        let back = (impact.normal * impact.carry).times(free) - state.travel * lost;
        let rotation = (D::rotation_from_turn(state.turn * -lost) * state.pose.rotation).normalized();
        state.displace(back, rotation, params.center);
        self.trackers[body as usize].winding -= f64::from(state.turn[0] * lost);
        (state.travel, state.turn) = (state.travel + back, state.turn * impact.fraction);

        // It did not fall for the rest of the step, so it must not have the speed of that fall to bounce with.
        let fall = params.free_fall(self.settings.gravity_vector()).dot(impact.normal) * dt;
        let gained =
            (state.velocity - state.former_velocity).dot(impact.normal).clamped(fall.at_most(0.0), fall.at_least(0.0));
        state.velocity -= (impact.normal * (gained * lost)).times(free);

        self.refit(body);
        self.for_pairs_of_body(body, |state, pair| state.pairs.invalidate(pair));
    }
}
