//! The narrow phase: looks at each watched pair, in parallel, as cheaply as its bodies' movement allows.
//!
//! ```text
//! odometers under the deadline ──► nothing to do
//! shapes shifted less than the allowance ──► a new deadline (Catto's contact recycling, from Box3D)
//! bounds apart ──► the pair is lost
//! otherwise ──► measured afresh
//! ```
//!
//! Threads rewrite what exists. What must be made or removed, they list for afterwards.

use super::StepReport;
use crate::body::Tracker;
use crate::constants::{BALL_RECYCLE_SHARE, NONE, RECYCLE_SLOPS};
use crate::pairs::{Baseline, ContactHead, PairHead, PairList, PairState, Watch, pairs_in, some};
use crate::shape::{ShapeRecord, pose_from};
use crate::{Dim, Interaction, World};
use scruff_broadphase::Broadphase;
use scruff_filter::Arena;
use scruff_geom::{SubmersionScratch, query, submersion};
use scruff_math::prelude::*;
use scruff_math::{Rot, Vect, prefetch};
use scruff_narrowphase::{Manifold, Placed, Tolerances, collide};
use scruff_solver::{BodyState, Contact, Immersion};
use scruff_tasks::Disjoint;

/// Watched pairs that are worth handing to another thread.
const GRAIN: usize = 96;

/// Watched pairs that go through the sieves together.
const RUN: usize = 64;

/// One thread's scratch space and findings.
#[derive(Default)]
pub(super) struct Worker<D: Dim> {
    collide: scruff_narrowphase::Scratch<D>,
    submersion: SubmersionScratch<D>,
    pub manifolds: Vec<Manifold<D>>,
    pub new_contacts: Vec<(ContactHead, Contact<D>)>,
    new_immersions: Vec<(u32, Immersion<D>)>,
    /// A pair, and its contact or immersion.
    pub dropped: Vec<(u32, u32)>,
    pub candidates: Vec<u32>,
    lost: Vec<u32>,
    idle: Vec<u32>,
    measured: usize,
}

/// What all threads share.
pub(super) struct Survey<'a, D: Dim> {
    shapes: &'a Arena<ShapeRecord<D>>,
    bodies: &'a [BodyState<D>],
    trackers: &'a [Tracker],
    broadphase: &'a Broadphase<D>,
    heads: &'a [PairHead],
    lists: &'a [PairList],
    records: Records<'a, D>,
    gravity: Vect<D>,
    pub tolerances: Tolerances,
    pub step: u32,
    pub dt: f32,
}

/// The pair being measured.
pub(super) struct Subject<'a, D: Dim> {
    pub pair: u32,
    pub shapes: [&'a ShapeRecord<D>; 2],
    pub bodies: [&'a BodyState<D>; 2],
    /// Relative to the second body's origin, as are `centers`.
    pub placed: [Placed<'a, D>; 2],
    pub centers: [Vect<D>; 2],
}

pub(super) use records::Records;

mod records {
    #![allow(unsafe_code)]
    use super::{Contact, ContactHead, Dim, Disjoint, Immersion, PairState};

    /// The records that threads rewrite. A pair is watched once, and its contacts and immersion are its own,
    /// so a thread that keeps to its present pair, one record at a time, shares nothing.
    pub struct Records<'a, D: Dim> {
        pub states: Disjoint<'a, PairState<D>>,
        pub contact_heads: Disjoint<'a, ContactHead>,
        pub contacts: Disjoint<'a, Contact<D>>,
        pub immersions: Disjoint<'a, Immersion<D>>,
    }

    impl<'a, D: Dim> Records<'a, D> {
        pub fn state(&self, pair: u32) -> &'a mut PairState<D> {
            // SAFETY: see the type.
            unsafe { self.states.get_mut(pair as usize) }
        }

        pub fn contact(&self, id: u32) -> (&'a mut ContactHead, &'a mut Contact<D>) {
            // SAFETY: see the type.
            unsafe { (self.contact_heads.get_mut(id as usize), self.contacts.get_mut(id as usize)) }
        }

        pub fn immersion(&self, id: u32) -> &'a mut Immersion<D> {
            // SAFETY: see the type.
            unsafe { self.immersions.get_mut(id as usize) }
        }
    }
}

impl<D: Dim> World<D> {
    pub(crate) fn measure_pairs(&mut self, report: &mut StepReport) {
        let Self { state, scratch, team, simd, .. } = self;
        let survey = Survey {
            shapes: &state.shapes,
            bodies: &state.solver.states,
            trackers: &state.trackers,
            broadphase: &state.broadphase,
            heads: &state.pairs.heads,
            lists: &state.pairs.lists,
            records: Records {
                states: Disjoint::new(&mut state.pairs.states),
                contact_heads: Disjoint::new(&mut state.pairs.contacts),
                contacts: Disjoint::new(&mut state.solver.contacts),
                immersions: Disjoint::new(&mut state.solver.immersions),
            },
            gravity: state.settings.gravity_vector(),
            tolerances: state.settings.tolerances(),
            step: state.steps as u32,
            dt: state.last_dt,
        };
        team.for_chunks_with(&mut state.pairs.watched, GRAIN, &mut scratch.narrow, |_, watches, worker| {
            worker.collide.set_simd(*simd);
            watches.chunks_mut(RUN).for_each(|run| survey.review(run, worker));
        });

        for worker in scratch.narrow.iter_mut() {
            report.pairs_measured += std::mem::take(&mut worker.measured);
            scratch.candidates.append(&mut worker.candidates);
            worker.dropped.drain(..).for_each(|(pair, id)| state.drop_constraint(pair, id));
            worker.new_contacts.drain(..).for_each(|(head, contact)| _ = state.add_contact(head, contact));
            worker.new_immersions.drain(..).for_each(|(pair, immersion)| _ = state.add_immersion(pair, immersion));
            worker.idle.drain(..).for_each(|pair| state.pairs.unwatch(pair));
            for pair in worker.lost.drain(..) {
                state.note_parting(pair, false);
                state.destroy_pair(pair);
            }
        }
        report.pairs = state.pairs.len();
    }
}

/// How far a point at unit distance from the axis has moved between two rotations.
fn chord<D: Dim>(from: Rot<D>, to: Rot<D>) -> f32 {
    // A quaternion holds half the angle.
    (to.parts() - from.parts()).length() * if D::DIM == 2 { 1.0 } else { 2.0 }
}

impl<'a, D: Dim> Survey<'a, D> {
    pub fn records(&self) -> &Records<'a, D> {
        &self.records
    }

    /// Each sieve asks for the records that the next one needs, so that their loads overlap.
    pub fn is_between_dynamic_bodies(&self, pair: u32) -> bool {
        self.trackers[self.heads[pair as usize].bodies[0] as usize].dynamic
    }

    fn review(&self, watches: &mut [Watch], worker: &mut Worker<D>) {
        let (mut places, mut due) = ([0; RUN], 0);
        for (place, watch) in watches.iter().enumerate() {
            places[due] = place as u8;
            due += usize::from(self.reading(watch) > watch.deadline);
        }
        for &place in &places[..due] {
            let pair = watches[usize::from(place)].pair as usize;
            prefetch(self.records.states.start().wrapping_add(pair), size_of::<PairState<D>>() + 32);
            prefetch(self.heads.as_ptr().wrapping_add(pair), 1);
        }
        let mut stale = 0;
        for index in 0..due {
            let watch = &mut watches[usize::from(places[index])];
            if self.extend_deadline(watch) {
                continue;
            }
            let [first, second] = self.heads[watch.pair as usize].shapes;
            if !self.broadphase.bounds(first).overlaps(self.broadphase.bounds(second)) {
                worker.lost.push(watch.pair);
                continue;
            }
            prefetch(&self.shapes[first], 128);
            prefetch(&self.shapes[second], 128);
            if let Some(contact) = some(self.records.state(watch.pair).first) {
                prefetch(self.records.contacts.start().wrapping_add(contact as usize), size_of::<Contact<D>>() + 32);
                prefetch(self.records.contact_heads.start().wrapping_add(contact as usize), 1);
            }
            places[stale] = places[index];
            stale += 1;
        }
        places[..stale].iter().for_each(|&place| self.measure(&mut watches[usize::from(place)], worker));
    }

    fn reading(&self, watch: &Watch) -> f64 {
        self.trackers[watch.bodies[0] as usize].odometer + self.trackers[watch.bodies[1] as usize].odometer
    }

    /// Says whether the pair's last result still serves.
    #[inline]
    fn extend_deadline(&self, watch: &mut Watch) -> bool {
        let before = &self.records.state(watch.pair).baseline;
        let (first, second) = (&self.bodies[watch.bodies[0] as usize], &self.bodies[watch.bodies[1] as usize]);
        let offset = second.center_from(second.pose.position) - first.center_from(second.pose.position);
        let turned = |side: usize, body: &BodyState<D>| {
            before.reaches[side] * chord::<D>(before.rotations[side], body.pose.rotation)
        };
        let left = before.allowance - ((offset - before.offset).length() + turned(0, first) + turned(1, second));
        watch.deadline = self.reading(watch) + f64::from(left);
        left > 0.0
    }

    fn measure(&self, watch: &mut Watch, worker: &mut Worker<D>) {
        let (pair, state, head) = (watch.pair, self.records.state(watch.pair), &self.heads[watch.pair as usize]);
        let bodies = watch.bodies.map(|body| &self.bodies[body as usize]);
        let origin = bodies[1].pose.position;
        let centers = bodies.map(|body| body.center_from(origin));
        let (offset, rotations) = (centers[1] - centers[0], bodies.map(|body| body.pose.rotation));
        let shapes = head.shapes.map(|shape| &self.shapes[shape]);
        let placed = [0, 1].map(|side| Placed {
            geometry: &shapes[side].geometry,
            pose: pose_from(bodies[side], shapes[side], origin),
        });
        let subject = Subject { pair, shapes, bodies, placed, centers };
        let allowance = match head.kind {
            Interaction::Collision => self.collide(&subject, state, worker),
            Interaction::Fluid if watch.bodies.iter().any(|&body| self.trackers[body as usize].dynamic) => {
                self.immerse(&subject, state, worker)
            }
            _ => sense(&subject, state, worker),
        };
        worker.measured += 1;
        state.baseline = Baseline { offset, rotations, reaches: shapes.map(|shape| shape.turning_reach), allowance };
        watch.deadline = self.reading(watch) + f64::from(allowance);
        if !watch.bodies.iter().any(|&body| self.trackers[body as usize].is_awake()) {
            worker.idle.push(pair);
        }
    }

    /// Gives the allowance.
    fn collide(&self, subject: &Subject<D>, state: &mut PairState<D>, worker: &mut Worker<D>) -> f32 {
        let Subject { pair, shapes, placed: [a, b], .. } = *subject;
        let head = &self.heads[pair as usize];
        let neighbours = |visit: &mut dyn FnMut(Placed<'_, D>) -> bool| {
            let origin = subject.bodies[1].pose.position;
            self.level_neighbours(pair).any(|shape| {
                visit(Placed {
                    geometry: &shape.geometry,
                    pose: pose_from(&self.bodies[shape.body as usize], shape, origin),
                })
            })
        };
        let has_neighbours =
            !self.trackers[head.bodies[0] as usize].dynamic && self.level_neighbours(pair).next().is_some();
        let neighbours = has_neighbours.then_some(&neighbours as scruff_narrowphase::Neighbours<D>);
        let distance =
            collide(a, b, self.tolerances, neighbours, &mut state.cache, &mut worker.collide, &mut worker.manifolds);

        let limit =
            shapes[0].recycle_limit.at_most(shapes[1].recycle_limit).at_most(RECYCLE_SLOPS * self.tolerances.slop);
        let allowance = if worker.manifolds.is_empty() {
            state.passing = false;
            (distance - self.tolerances.speculative).at_least(0.5 * distance.at_most(self.tolerances.speculative))
        } else if self.passes_through(subject, state, &worker.manifolds)
            || (!state.touching && self.flies_past(subject, &worker.manifolds))
        {
            worker.manifolds.clear();
            0.0
        } else if shapes[0].is_ball() && shapes[1].is_ball() {
            BALL_RECYCLE_SHARE * limit
        } else {
            limit
        };
        if state.first != NONE || !worker.manifolds.is_empty() || state.touching {
            self.renew_contacts(subject, state, worker);
        }
        allowance
    }

    /// The other solid shapes that are not dynamic and are near the pair's second shape.
    fn level_neighbours(&self, pair: u32) -> impl Iterator<Item = &ShapeRecord<D>> {
        let shape = self.heads[pair as usize].shapes[1];
        let others = pairs_in(self.heads, self.lists[shape as usize], shape).filter(move |&other| other != pair);
        let level = others.map(|other| &self.heads[other as usize]);
        let level =
            level.filter(|head| head.kind == Interaction::Collision && !self.trackers[head.bodies[0] as usize].dynamic);
        let one_way = self.shapes[self.heads[pair as usize].shapes[0]].spec.one_way().is_some();
        // A one-way shape hides nothing of a solid one, since bodies can be inside it.
        level.map(|head| &self.shapes[head.shapes[0]]).filter(move |shape| one_way || shape.spec.one_way().is_none())
    }

    /// Gives the allowance.
    fn immerse(&self, subject: &Subject<D>, state: &mut PairState<D>, worker: &mut Worker<D>) -> f32 {
        let Subject { pair, shapes, bodies, placed: [medium, immersed], centers } = *subject;
        let Some(fluid) = shapes[0].spec.fluid() else { return -1.0 };
        let gravity = fluid.gravity_or(self.gravity);
        let up = (-gravity).normalized_or(Linear::axis(1));
        let overlap =
            submersion(immersed.geometry, &immersed.pose, medium.geometry, &medium.pose, up, &mut worker.submersion);
        let whole = immersed.geometry.mass_properties(1.0);
        state.overlapping = overlap.is_some() || (whole.mass == 0.0 && overlaps(subject));
        if state.overlapping != state.touching {
            worker.candidates.push(pair);
        }
        let Some(overlap) = overlap else {
            worker.dropped.extend(some(state.first).map(|id| (pair, id)));
            return 0.0;
        };
        // A half-space has no size of its own to go by.
        let (capacity, gyration) = match whole.mass > 0.0 {
            true => (whole.mass, whole.inertia * (1.0 / whole.mass)),
            false => (2.0 * overlap.volume, Tensor::diagonal(Linear::splat(shapes[0].reach * shapes[0].reach))),
        };
        let immersion = Immersion {
            volume: overlap.volume,
            capacity: capacity.at_least(overlap.volume),
            anchor: overlap.centroid - centers[1],
            offset: centers[1] - centers[0],
            reach: shapes[0].reach.at_most(shapes[1].reach),
            up,
            waterplane: overlap.waterplane,
            waterplane_moment: overlap.waterplane_moment,
            waterplane_spread: overlap.waterplane_spread,
            gravity,
            density: fluid.density,
            viscosity: fluid.viscosity.at_most(crate::constants::MAX_VALUE),
            current: bodies[0].pose.rotation.rotate(fluid.flow()),
            inverse_gyration: D::rotate_inertia(immersed.pose.rotation, gyration.inverse()),
            impulses: Default::default(),
        };
        match some(state.first) {
            Some(id) => *self.records.immersion(id) = immersion,
            None => worker.new_immersions.push((pair, immersion)),
        }
        0.0
    }
}

fn overlaps<D: Dim>(Subject { placed: [a, b], .. }: &Subject<D>) -> bool {
    query::overlaps(a.geometry, &a.pose, b.geometry, &b.pose)
}

/// Gives the allowance.
fn sense<D: Dim>(subject: &Subject<D>, state: &mut PairState<D>, worker: &mut Worker<D>) -> f32 {
    state.overlapping = overlaps(subject);
    if state.overlapping != state.touching {
        worker.candidates.push(subject.pair);
    }
    0.0
}
