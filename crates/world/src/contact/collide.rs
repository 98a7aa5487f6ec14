//! Collides one pair afresh: computes its manifolds, its [immersion](super::fluid), or its overlap with a sensor.
//!
//! Each gives the pair's *allowance*: how far its shapes may shift against each other before the result is stale.

use super::breach::Breach;
use super::narrow::{NarrowPhase, Worker};
use super::pair::{Baseline, PairState, Watch};
use super::rocking::Following;
use crate::base::{BALL_RECYCLE_SHARE, Dim, NONE, RECYCLE_SLOPS, SLOP_SHARE, SUNK_SHARE};
use crate::bounds::deadline;
use crate::store::{ShapeRecord, pose_from};
use scruff_filter::Interaction;
use scruff_geom::query;
use scruff_math::Vect;
use scruff_math::prelude::*;
use scruff_narrowphase::{Neighbours, Placed, Tolerances, collide};
use scruff_solver::BodyState;

/// The pair being collided.
pub(super) struct PlacedPair<'a, D: Dim> {
    pub pair: u32,
    pub shapes: [&'a ShapeRecord<D>; 2],
    pub bodies: [&'a BodyState<D>; 2],
    /// Relative to the second body's origin, as are `centers`.
    pub placed: [Placed<'a, D>; 2],
    pub centers: [Vect<D>; 2],
}

#[inline(always)]
fn place<'a, D: Dim>(shape: &'a ShapeRecord<D>, body: &BodyState<D>, origin: Vect<D>) -> Placed<'a, D> {
    Placed { geometry: &shape.geometry, pose: pose_from(body, shape, origin) }
}

impl<'a, D: Dim> NarrowPhase<'a, D> {
    pub fn is_between_dynamic_bodies(&self, pair: u32) -> bool {
        self.trackers[self.heads[pair as usize].bodies[0]].dynamic
    }

    pub fn collide_pair(&self, watch: &mut Watch, worker: &mut Worker<D>) {
        let (state, subject) = (self.records.state(watch.pair), self.place_pair(watch));

        let allowance = match self.heads[watch.pair as usize].kind {
            Interaction::Collision => self.collide(&subject, state, worker),
            Interaction::Fluid if self.trackers.any_floats(watch.bodies) => self.immerse(&subject, state, worker),
            _ => sense(&subject, state, worker),
        };

        let PlacedPair { shapes, bodies, centers, .. } = &subject;
        state.baseline = Baseline {
            offset: centers[1] - centers[0],
            rotations: [bodies[0].pose.rotation, bodies[1].pose.rotation],
            reaches: [shapes[0].turning_reach, shapes[1].turning_reach],
            allowance,
        };
        self.set_deadline(watch, allowance, worker);
    }

    /// For a pair that has just got a new baseline.
    #[inline(always)]
    pub fn set_deadline(&self, watch: &mut Watch, allowance: f32, worker: &mut Worker<D>) {
        watch.deadline = deadline(self.reading(watch), allowance);
        if !self.trackers.any_awake(watch.bodies) {
            worker.idle.push(watch.pair);
        }
    }

    /// Written side by side, since `array::map` is not inlined here and its copies stall the processor.
    #[inline(always)]
    fn place_pair(&self, watch: &Watch) -> PlacedPair<'a, D> {
        let [first, second] = self.heads[watch.pair as usize].shapes;
        let shapes = [&self.shapes[first], &self.shapes[second]];
        let bodies = [&self.bodies[watch.bodies[0] as usize], &self.bodies[watch.bodies[1] as usize]];
        let origin = bodies[1].pose.position;
        PlacedPair {
            pair: watch.pair,
            shapes,
            bodies,
            placed: [place(shapes[0], bodies[0], origin), place(shapes[1], bodies[1], origin)],
            centers: [bodies[0].center_from(origin), bodies[1].center_from(origin)],
        }
    }

    /// Gives the allowance.
    #[inline(always)]
    fn collide(&self, subject: &PlacedPair<D>, state: &mut PairState<D>, worker: &mut Worker<D>) -> f32 {
        let (pair, shapes, [a, b]) = (subject.pair, subject.shapes, &subject.placed);
        let neighbours = |visit: &mut dyn FnMut(Placed<'_, D>) -> bool| {
            let origin = subject.bodies[1].pose.position;
            self.any_static_neighbour(pair, |shape| visit(place(shape, &self.bodies[shape.body as usize], origin)))
        };
        let neighbours = (!self.is_between_dynamic_bodies(pair)).then_some(&neighbours as Neighbours<D>);
        let distance = collide(
            a,
            b,
            self.tolerances_for(shapes),
            neighbours,
            &mut state.cache,
            &mut worker.collide,
            &mut worker.manifolds,
        );

        if state.breach != Breach::None {
            self.pass_through_breach(subject, state, worker);
        }

        let limit =
            shapes[0].recycle_limit.at_most(shapes[1].recycle_limit).at_most(RECYCLE_SLOPS * self.tolerances.slop);
        let (mut allowance, mut following) = (limit, Following::Not);
        if worker.manifolds.is_empty() {
            (state.passing, allowance) = (false, allowance_apart(distance, self.tolerances));
        } else {
            let is_one_way = self.let_through(subject, state, &mut worker.manifolds);
            if !state.touching && self.flies_past(subject, &worker.manifolds) {
                worker.manifolds.clear();
            }
            let (mut is_arriving, mut bounces) = (false, false);
            if !self.is_crowded(pair) {
                is_arriving = !is_one_way && self.look_past_edges(subject, neighbours, worker);
                bounces = state.customized || may_bounce(shapes);
                let rocks = self.may_rock(subject) || self.teeters(subject, &worker.manifolds);
                let is_exact = self.is_retake || self.request_method(subject, rocks, bounces, worker);
                following = if !rocks {
                    Following::Not
                } else if is_exact {
                    Following::Exactly
                } else {
                    Following::Ahead
                };
            }
            // A one-way ball turns its solid side away without moving its surface, and a blow may come from rest.
            if self.note_sinking(subject, worker) || is_one_way || bounces {
                allowance = -1.0;
            } else if following != Following::Not || is_arriving || worker.manifolds.is_empty() {
                allowance = 0.0;
            } else if shapes[0].is_ball() && shapes[1].is_ball() {
                allowance *= BALL_RECYCLE_SHARE;
            }
        }
        if state.first != NONE || !worker.manifolds.is_empty() || state.touching {
            allowance = self.renew_contacts(subject, state, following, worker).at_most(allowance);
        }
        allowance
    }

    /// Drops the manifolds of a pair that has given way, until its shapes have parted.
    #[cold]
    fn pass_through_breach(&self, subject: &PlacedPair<D>, state: &mut PairState<D>, worker: &mut Worker<D>) {
        if !self.is_retake {
            state.breach = if worker.manifolds.is_empty() && !overlaps(subject) { Breach::None } else { Breach::Old };
        }
        worker.manifolds.clear();
    }

    /// A small part's thresholds shrink with it, or a gap that it fits through would be bridged.
    #[inline(always)]
    pub fn tolerances_for(&self, shapes: [&ShapeRecord<D>; 2]) -> Tolerances {
        let slop = self.tolerances.slop;
        Tolerances { slop: (SLOP_SHARE * shapes[1].reach).clamped(0.02 * slop, slop), ..self.tolerances }
    }

    /// Lists the second body, and says so, if it has been pressed so deep into a static one that it might go through.
    #[inline(always)]
    fn note_sinking(&self, subject: &PlacedPair<D>, worker: &mut Worker<D>) -> bool {
        let [ground, body] = self.heads[subject.pair as usize].bodies;
        let (ground, depth) =
            (&self.trackers[ground], -(SUNK_SHARE * subject.shapes[1].inner_radius).at_least(self.tolerances.slop));
        let mut points = worker.manifolds.iter().flat_map(|manifold| manifold.points());
        let is_sunk = !ground.dynamic && !ground.is_awake() && points.any(|point| point.separation < depth);
        worker.sunk.extend(is_sunk.then_some(body));
        is_sunk
    }
}

#[inline(always)]
fn may_bounce<D: Dim>([first, second]: [&ShapeRecord<D>; 2]) -> bool {
    match first.spec.faces() {
        Some(faces) => faces.bounces() || second.spec.material.restitution > 0.0,
        None => first.spec.material.against(&second.spec.material).1 > 0.0,
    }
}

/// The allowance of shapes that have no contact, and are at least `distance` apart.
#[inline(always)]
pub(super) fn allowance_apart<T: Real>(distance: T, tolerances: Tolerances) -> T {
    let speculative = T::splat(tolerances.speculative);
    (distance - speculative).at_least(T::splat(0.5) * distance.at_most(speculative))
}

pub(super) fn overlaps<D: Dim>(PlacedPair { placed: [a, b], shapes, .. }: &PlacedPair<D>) -> bool {
    query::overlaps(a.geometry, &a.pose, b.geometry, &b.pose)
        || shapes[0].floods(&a.pose, b.pose.position)
        || shapes[1].floods(&b.pose, a.pose.position)
}

/// Gives the allowance.
fn sense<D: Dim>(subject: &PlacedPair<D>, state: &mut PairState<D>, worker: &mut Worker<D>) -> f32 {
    state.overlapping = overlaps(subject);
    if state.overlapping != state.touching {
        worker.candidates.push(subject.pair);
    }
    0.0
}
