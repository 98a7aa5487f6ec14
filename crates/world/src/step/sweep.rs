//! Continuous collision. A fast body is swept along the path that the solver gave it, and is left where it first
//! hits something. The next step's contact then stops it or bounces it. So is a slow body in the way of a fast
//! kinematic one.

use super::StepReport;
use crate::constants::{FAST_SHARE, ONE_WAY_COSINE};
use crate::state::State;
use crate::{Dim, Handler, Interaction, World};
use scruff_broadphase::Classes;
use scruff_geom::query::{Sweep, first_impact, first_touch};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Simd, Vect};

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
    /// How the body must move and turn in the rest of the step to stay beside the shape that it hit.
    carry: (Vect<D>, Ang<D>),
}

#[derive(Clone, Copy)]
pub(super) struct BodySweep {
    body: u32,
    /// Whether a fast kinematic shape has come by, so that its slow shapes must be swept too.
    in_the_way: bool,
}

impl BodySweep {
    pub fn of(body: u32) -> Self {
        Self { body, in_the_way: false }
    }
}

/// One thread's findings.
#[derive(Default)]
pub(super) struct Findings<D: Dim> {
    stops: Vec<(BodySweep, Impact<D>)>,
    crossings: Vec<Crossing>,
}

/// A sensor pair whose shapes met on the way.
#[derive(Clone, Copy)]
struct Crossing {
    fraction: f32,
    body: u32,
    shapes: [u32; 2],
}

impl<D: Dim> World<D> {
    /// Has a body swept that the solver did not move fast.
    pub(crate) fn sweep_too(&mut self, body: u32) {
        if self.scratch.sweeps.iter().all(|sweep| sweep.body != body) {
            self.scratch.sweeps.push(BodySweep::of(body));
        }
    }

    pub(super) fn sweep_fast_bodies(
        &mut self,
        dt: f32,
        handler: &mut Option<&mut dyn Handler<D>>,
        report: &mut StepReport,
    ) {
        let mut findings = std::mem::take(&mut self.scratch.sweep_findings);
        let Self { state, scratch, team, simd, .. } = self;
        state.add_bodies_in_the_way(&mut scratch.sweeps, *simd);
        report.swept_bodies = scratch.sweeps.len();
        team.for_chunks_with(&mut scratch.sweeps, GRAIN, &mut findings, |_, sweeps, own| {
            for sweep in sweeps {
                own.stops.extend(state.sweep(sweep, *simd, &[], &mut own.crossings).map(|impact| (*sweep, impact)));
            }
        });
        scratch.sweeps.clear();

        let Findings { stops, crossings } = findings.merged(|all, own| {
            all.stops.append(&mut own.stops);
            all.crossings.append(&mut own.crossings);
        });
        stops.sort_unstable_by_key(|(sweep, _)| sweep.body);
        stops.retain_mut(|(sweep, impact)| self.pass_ignored_shapes(sweep, impact, handler, crossings));
        for crossing in crossings.drain(..) {
            let stop = stops.binary_search_by_key(&crossing.body, |(sweep, _)| sweep.body);
            if stop.ok().is_none_or(|stop| crossing.fraction <= stops[stop].1.fraction) {
                self.scratch.candidates.push(self.state.trip_sensor(crossing.shapes));
            }
        }
        stops.drain(..).for_each(|(sweep, impact)| self.state.stop_at(sweep.body, &impact, dt, self.simd));
        self.scratch.sweep_findings = findings;
    }

    /// Moves `impact` on to the first that pre listeners do not ignore, and gives whether there is one.
    fn pass_ignored_shapes(
        &mut self,
        sweep: &BodySweep,
        impact: &mut Impact<D>,
        handler: &mut Option<&mut dyn Handler<D>>,
        crossings: &mut Vec<Crossing>,
    ) -> bool {
        let mut ignored = Vec::new();
        while self.pre_listeners_ignore(impact, handler) {
            ignored.push(impact.shapes);
            let Some(next) = self.state.sweep(sweep, self.simd, &ignored, crossings) else { return false };
            *impact = next;
        }
        true
    }
}

impl<D: Dim> State<D> {
    /// A shape's path through the step, measured from `origin`.
    fn path_of(&self, shape: u32, origin: Vect<D>) -> Sweep<D> {
        let shape = &self.shapes[shape];
        let (state, center) = (self.solver.body(shape.body), self.solver.params(shape.body).center);
        let rotation = match state.turn == Linear::zero() {
            true => state.pose.rotation,
            false => D::rotation_from_turn(-state.turn) * state.pose.rotation,
        };
        let local = Pose::new(shape.spec.pose.position - center, shape.spec.pose.rotation);
        let start = Pose::new(state.center_from(origin) - state.travel, rotation);
        Sweep::still(&start).moving(state.travel).turning(state.turn).carrying(local)
    }

    /// A bound on how far a shape's surface has moved in this step.
    fn distance_moved(&self, shape: u32) -> f32 {
        let shape = &self.shapes[shape];
        let state = self.solver.body(shape.body);
        state.travel.length() + state.turn.length() * shape.turning_reach
    }

    fn is_fast(&self, shape: u32) -> bool {
        self.distance_moved(shape) > FAST_SHARE * self.shapes[shape].inner_radius
    }

    /// Whether the first shape is kinematic, and fast enough to pass through the second.
    fn overruns(&self, [runner, other]: [u32; 2]) -> bool {
        let thickness = self.shapes[runner].inner_radius + self.shapes[other].inner_radius;
        !self.trackers[self.shapes[runner].body as usize].dynamic
            && self.distance_moved(runner) > FAST_SHARE * thickness
            && self.decide([runner, other]).interaction() == Some(Interaction::Collision)
    }

    fn add_bodies_in_the_way(&self, sweeps: &mut Vec<BodySweep>, simd: Simd) {
        let fast = sweeps.len();
        for place in 0..fast {
            let body = sweeps[place].body;
            if self.trackers[body as usize].dynamic {
                continue;
            }
            for &runner in self.bodies[body].shapes.iter().filter(|&&shape| self.is_fast(shape)) {
                self.broadphase.query(simd, self.broadphase.bounds(runner), Classes::MOVING, &mut |other| {
                    if self.overruns([runner, other]) {
                        sweeps.push(BodySweep { body: self.shapes[other].body, in_the_way: true });
                    }
                    true
                });
            }
        }
        if sweeps.len() > fast {
            sweeps.sort_unstable_by_key(|sweep| (sweep.body, !sweep.in_the_way));
            sweeps.dedup_by_key(|sweep| sweep.body);
        }
    }

    fn sweep(
        &self,
        &BodySweep { body, in_the_way }: &BodySweep,
        simd: Simd,
        ignored: &[[u32; 2]],
        crossings: &mut Vec<Crossing>,
    ) -> Option<Impact<D>> {
        let counts = |shapes: [u32; 2]| {
            !ignored.contains(&shapes) && (!in_the_way || self.is_fast(shapes[1]) || self.overruns(shapes))
        };
        self.first_impact_of(body, in_the_way, simd, &counts, crossings)
    }

    /// `counts` chooses among pairs of another shape and one of the body's own.
    fn first_impact_of(
        &self,
        body: u32,
        slow_shapes_too: bool,
        simd: Simd,
        counts: &dyn Fn([u32; 2]) -> bool,
        crossings: &mut Vec<Crossing>,
    ) -> Option<Impact<D>> {
        let (state, tracker) = (self.solver.body(body), &self.trackers[body as usize]);
        let (origin, slop) = (state.pose.position - state.travel, self.settings.slop_in_force());
        let angle = state.turn.length();
        let classes = if tracker.bullet { Classes::ALL } else { Classes::STATIC };
        let mut first: Option<Impact<D>> = None;
        for &index in self.bodies[body].shapes.iter() {
            let shape = &self.shapes[index];
            if !(slow_shapes_too || self.is_fast(index)) || !shape.geometry.can_be_dynamic() {
                continue;
            }
            let bounds =
                self.shape_bounds(index).swept(-state.travel).grown(slop + shape.turning_reach * angle.at_most(2.0));
            let mut own_path = None;
            self.broadphase.query(simd, &bounds, classes, &mut |other| {
                let kind = self.decide([other, index]).interaction();
                if matches!(kind, None | Some(Interaction::Fluid)) || !counts([other, index]) {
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
        let hit =
            first_impact(&mover.geometry, &paths[1], &target.geometry, &paths[0], 1.0, self.settings.slop_in_force())?;
        for (shape, outward) in [(target, hit.normal), (mover, -hit.normal)] {
            let Some(up) = shape.spec.one_way() else { continue };
            let passing = self.find_pair(shapes).is_some_and(|pair| self.pairs.states[pair as usize].passing);
            if passing || self.solver.body(shape.body).pose.rotation.rotate(up).dot(outward) <= ONE_WAY_COSINE {
                return None;
            }
        }
        // Another bullet stops at the same moment. Anything else goes on, and the body must end up beside it.
        let stops_too = self.trackers[target.body as usize].bullet && self.trackers[mover.body as usize].bullet && {
            let tracker = &self.trackers[target.body as usize];
            paths[0].travel.length() + paths[0].turn.length() * tracker.turning_reach > tracker.fast_travel
        };
        let carried =
            |point: Vect<D>| paths[0].pose_at(1.0).transform(paths[0].pose_at(hit.fraction).untransform(point)) - point;
        let carry = if stops_too || (paths[0].travel, paths[0].turn) == Default::default() {
            Default::default()
        } else if self.trackers[target.body as usize].dynamic {
            (hit.normal * carried(hit.point).dot(hit.normal), Linear::zero())
        } else {
            // Only by riding along as if fixed to it is the body sure to cross none of its other walls.
            (carried(paths[1].center + paths[1].travel * hit.fraction), paths[0].turn * (1.0 - hit.fraction))
        };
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

    fn stop_at(&mut self, body: u32, impact: &Impact<D>, dt: f32, simd: Simd) {
        let (params, state) = (*self.solver.params(body), self.solver.body_mut(body));
        let (lost, free) = (1.0 - impact.fraction, self.bodies[body].spec.locks.freedom::<D>().0);

        // It did not fall for the rest of the step, so it must not have the speed of that fall to bounce with.
        let fall = params.free_fall(self.settings.gravity_vector()).dot(impact.normal) * dt;
        let gained =
            (state.velocity - state.former_velocity).dot(impact.normal).clamped(fall.at_most(0.0), fall.at_least(0.0));
        state.velocity -= (impact.normal * (gained * lost)).times(free);

        let carry = (impact.carry.0.times(free), impact.carry.1.times(params.turns));
        self.rewind(body, lost);
        if carry != Default::default() {
            self.carry(body, carry, simd);
        }
        self.wake(body);
        self.refit(body);
        self.for_pairs_of_body(body, |state, pair| state.pairs.invalidate(pair));
    }

    /// Moves and turns a body, as part of its path through the step.
    fn extend_path(&mut self, body: u32, shift: Vect<D>, turn: Ang<D>) {
        let (params, state) = (*self.solver.params(body), self.solver.body_mut(body));
        state.displace(shift, (D::rotation_from_turn(turn) * state.pose.rotation).normalized(), params.center);
        (state.travel, state.turn) = (state.travel + shift, state.turn + turn);
        self.trackers[body as usize].winding += f64::from(turn[0]);
    }

    /// Takes back a share of a body's path.
    fn rewind(&mut self, body: u32, share: f32) {
        let state = self.solver.body(body);
        self.extend_path(body, state.travel * -share, state.turn * -share);
    }

    /// Moves a body along with what it hit, but through nothing that stands still.
    fn carry(&mut self, body: u32, (shift, turn): (Vect<D>, Ang<D>), simd: Simd) {
        let state = self.solver.body_mut(body);
        let before = (std::mem::take(&mut state.travel), std::mem::take(&mut state.turn));
        self.extend_path(body, shift, turn);

        let is_fixed = |shapes: [u32; 2]| {
            !self.trackers[self.shapes[shapes[0]].body as usize].dynamic
                && self.distance_moved(shapes[0]) == 0.0
                && self.decide(shapes).interaction() == Some(Interaction::Collision)
        };
        if let Some(obstacle) = self.first_impact_of(body, false, simd, &is_fixed, &mut Vec::new()) {
            self.rewind(body, 1.0 - obstacle.fraction);
        }
        let state = self.solver.body_mut(body);
        (state.travel, state.turn) = (before.0 + state.travel, before.1 + state.turn);
    }
}
