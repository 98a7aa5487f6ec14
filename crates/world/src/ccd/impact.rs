//! Finds a body's first time of impact along its path through the step. It changes nothing.

use crate::base::{DASH_SHARE, Dim, FAST_SHARE, ONE_WAY_COSINE, SPECULATIVE_SLOPS};
use crate::bounds::{Trackers, along_path, is_in_swarm};
use crate::contact::{Breach, Pairs, decide};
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
    /// A little later, when the shapes all but touch.
    pub(super) touch: f32,
    /// The shape that was hit, and the one that hit it.
    pub shapes: [u32; 2],
    /// Out of the shape that was hit.
    pub normal: Vect<D>,
    pub point: Vect<D>,
    /// How the body must move and turn in the rest of the step, to slide along the shape that it hit or stay beside it.
    pub(super) carry: (Vect<D>, Ang<D>),
}

impl<D: Dim> Impact<D> {
    /// One that is not found by a sweep, to ask pre listeners about.
    pub fn at(shapes: [u32; 2], point: Vect<D>, normal: Vect<D>) -> Self {
        Self { fraction: 0.0, touch: 0.0, shapes, normal, point, carry: Default::default() }
    }

    /// By time. The broad phase's order is layout, so ties go by shape.
    pub(super) fn order(&self) -> (u32, [u32; 2]) {
        (self.fraction.to_bits(), self.shapes)
    }
}

#[derive(Clone, Copy)]
pub(super) struct SweptBody {
    pub body: u32,
    /// Whether a fast kinematic shape has come by, so that its slow shapes must be swept too.
    pub in_the_way: bool,
    /// Whether it is so deep in a static shape that it must be swept against those however slow it is.
    pub is_sunk: bool,
}

impl SweptBody {
    pub fn fast(body: u32) -> Self {
        Self { body, in_the_way: false, is_sunk: false }
    }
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
    pub store: &'a Store<D>,
    pub solver: &'a Solver<D>,
    trackers: &'a Trackers,
    broadphase: &'a Broadphase<D>,
    pub pairs: &'a Pairs<D>,
    simd: Simd,
    pub slop: f32,
    /// The bodies that have just taken a span of the step, and its start and length. Others' paths are cut to it.
    party: &'a [u32],
    pub span: [f32; 2],
}

impl<'a, D: Dim> ImpactSearch<'a, D> {
    pub fn new(View { store, solver, trackers, broadphase, pairs }: View<'a, D>, simd: Simd) -> Self {
        Self {
            store,
            solver,
            trackers,
            broadphase,
            pairs,
            simd,
            slop: store.settings().slop_in_force(),
            party: &[],
            span: [0.0, 1.0],
        }
    }

    /// `party` is in the order of its indices.
    pub fn within(self, party: &'a [u32], span: [f32; 2]) -> Self {
        Self { party, span, ..self }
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
                        sweeps.push(SweptBody { in_the_way: true, ..SweptBody::fast(self.store.shape(other).body) });
                    }
                    true
                });
            }
        }
    }

    /// The body's first impact, but for those between `ignored` shapes. It adds the sensors on its way to `crossings`.
    pub fn sweep(
        &self,
        &SweptBody { body, in_the_way, is_sunk }: &SweptBody,
        ignored: &[[u32; 2]],
        crossings: &mut Vec<Crossing>,
    ) -> Option<Impact<D>> {
        // A body that is being retaken is swept against everything.
        let is_retaken = self.is_in_party(body);
        // A character's moves have found their own way, which is no straight line. Only a knock is blind.
        let has_walked = self.trackers[body].walks && !is_retaken;
        let knock = || Some(self.store.character(self.store.body(body).character?).motion.knock);
        let is_knocked = has_walked && knock().is_some_and(|knock| knock != Linear::zero());
        let counts = |shapes @ [other, own]: [u32; 2], kind: Interaction| {
            let target = self.store.shape(other).body;
            let is_due = match () {
                () if has_walked && kind != Interaction::Sensor && !(is_knocked && self.trackers[target].dynamic) => {
                    false
                }
                () if self.trackers[target].dynamic => self.trackers[body].dynamic || kind == Interaction::Sensor,
                () if self.is_fast(own) => true,
                () => {
                    (is_sunk && !self.trackers[target].is_awake())
                        || ((in_the_way || is_retaken) && self.overruns(shapes))
                }
            };
            is_due && !ignored.contains(&shapes)
        };
        let (state, tracker) = (self.solver.body(body), &self.trackers[body]);
        let distance = state.travel.length() + state.turn.length() * tracker.extent.turning_reach;
        let classes = if is_retaken || tracker.dashes(distance, self.slop) { Classes::ALL } else { Classes::STATIC };
        self.first_impact_of(body, classes, in_the_way || is_sunk || is_retaken, &counts, crossings)
    }

    /// Whether a body that is not known to be in a crowd is among so many loose ones that they are one.
    pub fn finds_swarm(&self, body: u32) -> bool {
        let (tracker, shape) = (&self.trackers[body], self.store.body(body).shapes.first());
        let may = tracker.dynamic && !tracker.is_crowded() && !self.solver.is_exact(body);
        may && shape.is_some_and(|&shape| is_in_swarm(self.broadphase, self.store.shapes(), shape, self.simd))
    }

    /// Whether stopping a body at an impact would do: it is loose, nothing bounces, and it would only have sunk in.
    pub fn is_soft_landing(&self, impact: &Impact<D>) -> bool {
        let [target, mover] = impact.shapes.map(|shape| self.store.shape(shape));
        let is_loose = |body: u32| !self.trackers[body].dynamic || !self.store.is_jointed(body);
        let travel = self.solver.body(mover.body).travel.length();
        let face = || self.store.face_at(self.solver, impact.shapes[0], impact.point, impact.normal);
        let material = target.spec.faces().map_or(&target.spec.material, |_| target.spec.material_of(face()));
        is_loose(target.body)
            && is_loose(mover.body)
            && material.against(&mover.spec.material).1 == 0.0
            && travel <= DASH_SHARE * mover.inner_radius
            && self.distance_moved(impact.shapes[0]) <= FAST_SHARE * mover.inner_radius
    }

    /// The body's first impact with a shape that is not dynamic, and did not move in this step.
    pub fn sweep_against_still_shapes(&self, body: u32) -> Option<Impact<D>> {
        let is_still = |shapes: [u32; 2], kind: Interaction| {
            !self.trackers[self.store.shape(shapes[0]).body].dynamic
                && self.distance_moved(shapes[0]) == 0.0
                && kind == Interaction::Collision
        };
        self.first_impact_of(body, Classes::STATIC, true, &is_still, &mut Vec::new())
    }

    /// The earliest impact among the pairs that `counts` is true for. It is given the other shape, and then the body's.
    /// A dynamic shape counts only if the two outpace each other.
    fn first_impact_of(
        &self,
        body: u32,
        classes: Classes,
        slow_shapes_too: bool,
        counts: &dyn Fn([u32; 2], Interaction) -> bool,
        crossings: &mut Vec<Crossing>,
    ) -> Option<Impact<D>> {
        let state = self.solver.body(body);
        let origin = state.pose.position - state.travel;
        let mut first: Option<Impact<D>> = None;
        for index in self.store.active_shapes(body) {
            let shape = self.store.shape(index);
            if !(slow_shapes_too || self.is_fast(index)) || !shape.geometry.can_be_dynamic() {
                continue;
            }
            let bounds = along_path(self.store.shape_bounds(self.solver, index), shape, state).grown(self.slop);
            let mut own_path = None;
            self.broadphase.query(self.simd, &bounds, classes, &mut |other| {
                let target = self.store.shape(other).body;
                if target == body || (self.trackers[target].dynamic && !self.outpace([other, index])) {
                    return true;
                }
                let kind = decide(self.store, self.trackers, [other, index]).interaction();
                if !kind.is_some_and(|kind| kind != Interaction::Fluid && counts([other, index], kind)) {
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
                    first = first.filter(|first| first.order() < impact.order()).or(Some(impact));
                }
                true
            });
        }
        first
    }

    /// When the second shape first touches the first, unless it starts inside: the narrow phase finds those.
    fn time_of_entry(&self, shapes: [u32; 2], paths: &[Sweep<D>; 2]) -> Option<f32> {
        let [target, mover] = shapes.map(|shape| &self.store.shape(shape).geometry);
        let touch = first_touch(mover, &paths[1], target, &paths[0], 1.0, self.slop)?;
        (touch.fraction > 0.0).then_some(touch.fraction)
    }

    fn time_of_impact(&self, shapes: [u32; 2], paths: &[Sweep<D>; 2], origin: Vect<D>) -> Option<Impact<D>> {
        let [target, mover] = shapes.map(|shape| self.store.shape(shape));
        let slop = self.slop;
        let hit = time_of_impact(&mover.geometry, &paths[1], &target.geometry, &paths[0], 1.0, slop)?;
        let pair = self.pairs.find(shapes).map(|pair| self.pairs.state(pair));
        if pair.is_some_and(|pair| pair.ignored || pair.breach != Breach::None) {
            return None;
        }
        // What is already in contact cannot get through a thick solid, nor can one thin piece leave its fellows behind.
        let is_thick =
            target.inner_radius >= mover.inner_radius && target.inner_radius > self.distance_moved(shapes[1]);
        let is_foreseen = hit.fraction == 0.0
            || self.distance_moved(shapes[0]) + self.distance_moved(shapes[1]) < SPECULATIVE_SLOPS * slop;
        if is_foreseen && pair.is_some_and(|pair| pair.is_bond()) && (is_thick || !mover.geometry.is_convex()) {
            return None;
        }
        for (shape, outward) in [(target, hit.normal), (mover, -hit.normal)] {
            let Some(up) = shape.spec.one_way() else { continue };
            let passing = pair.is_some_and(|pair| pair.passing && !pair.is_bond());
            if passing || self.solver.body(shape.body).pose.rotation.rotate(up).dot(outward) <= ONE_WAY_COSINE {
                return None;
            }
        }
        // Another that dashes stops at the same moment. Anything else goes on, and the body must end up beside it.
        let tracker = &self.trackers[target.body];
        let distance = paths[0].travel.length() + paths[0].turn.length() * tracker.extent.turning_reach;
        let stops_too = tracker.dynamic && distance > tracker.extent.fast_travel && tracker.dashes(distance, slop);
        let carried =
            |point: Vect<D>| paths[0].pose_at(1.0).transform(paths[0].pose_at(hit.fraction).untransform(point)) - point;
        let rest = paths[1].travel * (1.0 - hit.fraction);
        let slide = rest - hit.normal * rest.dot(hit.normal);
        let carry = if stops_too {
            Default::default()
        } else if (paths[0].travel, paths[0].turn) == Default::default() {
            (slide, Linear::zero())
        } else if self.trackers[target.body].dynamic {
            (hit.normal * carried(hit.point).dot(hit.normal), Linear::zero())
        } else {
            // The body rides along as if fixed to the shape, or it could cross another wall of that shape.
            (carried(paths[1].center + paths[1].travel * hit.fraction), paths[0].turn * (1.0 - hit.fraction))
        };
        // The search stops half a slop short.
        let speed = |path: &Sweep<D>| {
            path.travel + D::spin_cross(path.turn, hit.point - path.center - path.travel * hit.fraction)
        };
        let closing = (speed(&paths[0]) - speed(&paths[1])).dot(hit.normal).at_least(4.0 * slop);
        let touch = if hit.fraction > 0.0 {
            (hit.fraction + 0.4 * slop / closing).at_most(0.5 + 0.5 * hit.fraction)
        } else {
            0.0
        };
        Some(Impact { fraction: hit.fraction, touch, shapes, normal: hit.normal, point: hit.point + origin, carry })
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
        let whole = Sweep::still(&start).moving(state.travel).turning(state.turn);
        let [time, length] = if self.is_in_party(shape.body) { [0.0, 1.0] } else { self.span };
        let start = if time > 0.0 { whole.pose_at(time) } else { start };
        Sweep::still(&start).moving(state.travel * length).turning(state.turn * length).carrying(local)
    }

    /// A bound on how far a shape's surface has moved in this step.
    pub fn distance_moved(&self, shape: u32) -> f32 {
        let shape = self.store.shape(shape);
        let state = self.solver.body(shape.body);
        state.travel.length() + state.turn.length() * shape.turning_reach
    }

    pub fn is_fast(&self, shape: u32) -> bool {
        let record = self.store.shape(shape);
        self.distance_moved(shape)
            > self.trackers[record.body].unswept_travel(FAST_SHARE * record.inner_radius, self.slop)
    }

    pub fn is_in_party(&self, body: u32) -> bool {
        self.party.binary_search(&body).is_ok()
    }

    /// Whether two shapes have moved far enough against each other to need a sweep.
    pub fn outpace(&self, shapes: [u32; 2]) -> bool {
        let [first, second] = shapes.map(|shape| self.store.shape(shape));
        let [(travel, turn), (other_travel, other_turn)] = [first, second].map(|shape| {
            let (state, length) =
                (self.solver.body(shape.body), if self.is_in_party(shape.body) { 1.0 } else { self.span[1] });
            (state.travel * length, state.turn.length() * length * shape.turning_reach)
        });
        let trackers = [&self.trackers[first.body], &self.trackers[second.body]];
        let share =
            if trackers[0].bullet || trackers[1].bullet || !(trackers[0].is_crowded() || trackers[1].is_crowded()) {
                FAST_SHARE
            } else {
                1.0
            };
        let limit = share * (first.inner_radius + second.inner_radius);
        let limit = trackers[0].unswept_travel(limit, self.slop).at_least(trackers[1].unswept_travel(limit, self.slop));
        (travel - other_travel).length() + turn + other_turn > limit
    }

    /// Whether the first shape is kinematic, and fast enough to pass through the second.
    fn overruns(&self, [runner, other]: [u32; 2]) -> bool {
        let thickness = self.store.shape(runner).inner_radius + self.store.shape(other).inner_radius;
        !self.trackers[self.store.shape(runner).body].dynamic
            && self.distance_moved(runner)
                > self.trackers[self.store.shape(other).body].unswept_travel(FAST_SHARE * thickness, self.slop)
            && decide(self.store, self.trackers, [runner, other]).interaction() == Some(Interaction::Collision)
    }
}
