//! Finds a body's first time of impact along its path through the step. It changes nothing.

use crate::base::{Dim, FAST_SHARE, ONE_WAY_COSINE};
use crate::bounds::Trackers;
use crate::contact::{Pairs, decide};
use crate::edit::View;
use crate::store::Store;
use scruff_broadphase::{Broadphase, Classes};
use scruff_filter::Interaction;
use scruff_geom::query::{Sweep, first_touch, time_of_impact};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Simd, Vect};
use scruff_solver::Solver;

/// Where a swept body first hits something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact<D: Dim> {
    /// The time of impact, as a share of the step.
    pub(super) fraction: f32,
    /// The shape that was hit, and the one that hit it.
    pub shapes: [u32; 2],
    /// Out of the shape that was hit.
    pub normal: Vect<D>,
    pub point: Vect<D>,
    /// How the body must move and turn in the rest of the step to stay beside the shape that it hit.
    pub(super) carry: (Vect<D>, Ang<D>),
}

#[derive(Clone, Copy)]
pub(super) struct SweptBody {
    pub body: u32,
    /// Whether a fast kinematic shape has come by, so that its slow shapes must be swept too.
    pub in_the_way: bool,
}

/// A shape that passed into a sensor on its way.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub fraction: f32,
    pub body: u32,
    pub shapes: [u32; 2],
}

/// What the search reads.
pub(super) struct ImpactSearch<'a, D: Dim> {
    store: &'a Store<D>,
    solver: &'a Solver<D>,
    trackers: &'a Trackers,
    broadphase: &'a Broadphase<D>,
    pairs: &'a Pairs<D>,
    simd: Simd,
}

impl<'a, D: Dim> ImpactSearch<'a, D> {
    pub fn new(View { store, solver, trackers, broadphase, pairs }: View<'a, D>, simd: Simd) -> Self {
        Self { store, solver, trackers, broadphase, pairs, simd }
    }

    /// Adds the dynamic bodies that a fast kinematic one among `sweeps` may have run over.
    pub fn add_bodies_in_the_way(&self, sweeps: &mut Vec<SweptBody>) {
        let fast = sweeps.len();
        for place in 0..fast {
            let body = sweeps[place].body;
            if self.trackers[body].dynamic {
                continue;
            }
            for &runner in self.store.body(body).shapes.iter().filter(|&&shape| self.is_fast(shape)) {
                self.broadphase.query(self.simd, self.broadphase.bounds(runner), Classes::MOVING, &mut |other| {
                    if self.overruns([runner, other]) {
                        sweeps.push(SweptBody { body: self.store.shape(other).body, in_the_way: true });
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

    /// The body's first impact, but for those between `ignored` shapes. It adds the sensors on its way to `crossings`.
    pub fn sweep(
        &self,
        &SweptBody { body, in_the_way }: &SweptBody,
        ignored: &[[u32; 2]],
        crossings: &mut Vec<Crossing>,
    ) -> Option<Impact<D>> {
        let counts = |shapes: [u32; 2]| {
            !ignored.contains(&shapes) && (!in_the_way || self.is_fast(shapes[1]) || self.overruns(shapes))
        };
        self.first_impact_of(body, in_the_way, &counts, crossings)
    }

    /// The body's first impact with a shape that is not dynamic, and did not move in this step.
    pub fn sweep_against_still_shapes(&self, body: u32) -> Option<Impact<D>> {
        let is_still = |shapes: [u32; 2]| {
            !self.trackers[self.store.shape(shapes[0]).body].dynamic
                && self.distance_moved(shapes[0]) == 0.0
                && decide(self.store, self.trackers, shapes).interaction() == Some(Interaction::Collision)
        };
        self.first_impact_of(body, false, &is_still, &mut Vec::new())
    }

    /// The earliest impact among the pairs that `counts` is true for. It is given the other shape, and then the body's.
    fn first_impact_of(
        &self,
        body: u32,
        slow_shapes_too: bool,
        counts: &dyn Fn([u32; 2]) -> bool,
        crossings: &mut Vec<Crossing>,
    ) -> Option<Impact<D>> {
        let (state, tracker) = (self.solver.body(body), &self.trackers[body]);
        let (origin, slop) = (state.pose.position - state.travel, self.store.settings().slop_in_force());
        let angle = state.turn.length();
        let classes = if tracker.bullet { Classes::ALL } else { Classes::STATIC };
        let mut first: Option<Impact<D>> = None;
        for &index in self.store.body(body).shapes.iter() {
            let shape = self.store.shape(index);
            if !(slow_shapes_too || self.is_fast(index)) || !shape.geometry.can_be_dynamic() {
                continue;
            }
            let margin = slop + shape.turning_reach * angle.at_most(2.0);
            let bounds = self.store.shape_bounds(self.solver, index).swept(-state.travel).grown(margin);
            let mut own_path = None;
            self.broadphase.query(self.simd, &bounds, classes, &mut |other| {
                let kind = decide(self.store, self.trackers, [other, index]).interaction();
                if matches!(kind, None | Some(Interaction::Fluid)) || !counts([other, index]) {
                    return true;
                }
                let paths = [self.path_of(other, origin), *own_path.get_or_insert_with(|| self.path_of(index, origin))];
                if kind == Some(Interaction::Sensor) {
                    let shapes = [other, index];
                    crossings.extend(self.time_of_entry(shapes, &paths).map(|fraction| Crossing {
                        fraction,
                        body,
                        shapes,
                    }));
                } else if let Some(impact) = self.time_of_impact([other, index], &paths, origin) {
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

    /// When the second shape first touches the first, unless it starts inside: the narrow phase finds those.
    fn time_of_entry(&self, shapes: [u32; 2], paths: &[Sweep<D>; 2]) -> Option<f32> {
        let [target, mover] = shapes.map(|shape| &self.store.shape(shape).geometry);
        let touch = first_touch(mover, &paths[1], target, &paths[0], 1.0, self.store.settings().slop_in_force())?;
        (touch.fraction > 0.0).then_some(touch.fraction)
    }

    fn time_of_impact(&self, shapes: [u32; 2], paths: &[Sweep<D>; 2], origin: Vect<D>) -> Option<Impact<D>> {
        let [target, mover] = shapes.map(|shape| self.store.shape(shape));
        let slop = self.store.settings().slop_in_force();
        let hit = time_of_impact(&mover.geometry, &paths[1], &target.geometry, &paths[0], 1.0, slop)?;
        for (shape, outward) in [(target, hit.normal), (mover, -hit.normal)] {
            let Some(up) = shape.spec.one_way() else { continue };
            let passing = self.pairs.find(shapes).is_some_and(|pair| self.pairs.state(pair).passing);
            if passing || self.solver.body(shape.body).pose.rotation.rotate(up).dot(outward) <= ONE_WAY_COSINE {
                return None;
            }
        }
        // Another bullet stops at the same moment. Anything else goes on, and the body must end up beside it.
        let stops_too = self.trackers[target.body].bullet && self.trackers[mover.body].bullet && {
            let tracker = &self.trackers[target.body];
            paths[0].travel.length() + paths[0].turn.length() * tracker.extent.turning_reach
                > tracker.extent.fast_travel
        };
        let carried =
            |point: Vect<D>| paths[0].pose_at(1.0).transform(paths[0].pose_at(hit.fraction).untransform(point)) - point;
        let carry = if stops_too || (paths[0].travel, paths[0].turn) == Default::default() {
            Default::default()
        } else if self.trackers[target.body].dynamic {
            (hit.normal * carried(hit.point).dot(hit.normal), Linear::zero())
        } else {
            // The body rides along as if fixed to the shape, or it could cross another wall of that shape.
            (carried(paths[1].center + paths[1].travel * hit.fraction), paths[0].turn * (1.0 - hit.fraction))
        };
        Some(Impact { fraction: hit.fraction, shapes, normal: hit.normal, point: hit.point + origin, carry })
    }

    /// A shape's path through the step, measured from `origin`.
    fn path_of(&self, shape: u32, origin: Vect<D>) -> Sweep<D> {
        let shape = self.store.shape(shape);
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
        let shape = self.store.shape(shape);
        let state = self.solver.body(shape.body);
        state.travel.length() + state.turn.length() * shape.turning_reach
    }

    fn is_fast(&self, shape: u32) -> bool {
        self.distance_moved(shape) > FAST_SHARE * self.store.shape(shape).inner_radius
    }

    /// Whether the first shape is kinematic, and fast enough to pass through the second.
    fn overruns(&self, [runner, other]: [u32; 2]) -> bool {
        let thickness = self.store.shape(runner).inner_radius + self.store.shape(other).inner_radius;
        !self.trackers[self.store.shape(runner).body].dynamic
            && self.distance_moved(runner) > FAST_SHARE * thickness
            && decide(self.store, self.trackers, [runner, other]).interaction() == Some(Interaction::Collision)
    }
}
