//! The narrow phase: looks at each watched pair, in parallel. [`cull`](super::cull) finds those whose last result
//! no longer serves, and [`collide`](super::collide) gives them a new one.
//!
//! Threads only rewrite records that exist. They list what must be made or removed, and the calling thread does that.

use super::meeting::Touches;
use super::pair::{ContactHead, PairHead, PairList, Watch};
use super::pairs::Pairs;
use super::records::Records;
use crate::base::{CROWDING, Dim};
use crate::bounds::{Bounds, Trackers};
use crate::store::{Shapes, Store};
use scruff_broadphase::Broadphase;
use scruff_geom::SubmersionScratch;
use scruff_math::{Simd, Vect};
use scruff_narrowphase::{Manifold, Tolerances};
use scruff_solver::{BodyState, Contact, Immersion, Method, Solver, Surface};
use scruff_tasks::{Disjoint, PerWorker, Scheduler};

/// Watched pairs that are worth handing to another thread.
const GRAIN: usize = 96;

/// New contacts are taken from the threads' lists once each thread has looked at this many pairs, which keeps those
/// lists short when a whole pile is new. While few are, the pairs come in ever larger slabs.
const SLAB: usize = 256;

#[derive(Default)]
pub(crate) struct NarrowScratch<D: Dim>(PerWorker<Worker<D>>);

/// One thread's scratch space and findings.
#[derive(Default)]
pub(super) struct Worker<D: Dim> {
    pub collide: scruff_narrowphase::Scratch<D>,
    pub submersion: SubmersionScratch<D>,
    pub manifolds: Vec<Manifold<D>>,
    /// Those of the same pair, a little later.
    pub later: Vec<Manifold<D>>,
    /// For each of the `manifolds`, if the first shape's faces have materials of their own.
    pub surfaces: Vec<Surface<D>>,
    pub new_contacts: Vec<(ContactHead, Contact<D>)>,
    pub new_immersions: Vec<(u32, Immersion<D>)>,
    /// Contacts and immersions to remove, each after its pair.
    pub dropped: Vec<(u32, u32)>,
    /// Pairs that may have begun or ceased to touch, or be hit.
    pub candidates: Vec<u32>,
    /// Pairs whose contacts have a greatest impulse.
    pub weak: Vec<u32>,
    /// Pairs whose fat AABBs have parted.
    pub lost: Vec<u32>,
    /// Pairs to stop watching, since neither body is awake.
    pub idle: Vec<u32>,
    /// Bodies that are deep in a static shape.
    pub sunk: Vec<u32>,
    /// Bodies that need a better method, and those that turn out to be in a swarm.
    pub requests: Vec<(u32, Method)>,
    pub swarming: Vec<u32>,
    pub measured: usize,
}

/// What all threads share.
pub(super) struct NarrowPhase<'a, D: Dim> {
    pub shapes: &'a Shapes<D>,
    pub bodies: &'a [BodyState<D>],
    pub trackers: &'a Trackers,
    pub broadphase: &'a Broadphase<D>,
    pub heads: &'a [PairHead],
    pub lists: &'a [PairList],
    pub records: Records<'a, D>,
    pub gravity: Vect<D>,
    pub tolerances: Tolerances,
    pub simd: Simd,
    pub step: u32,
    pub dt: f32,
    pub length_unit: f32,
    /// Slower impacts are no hits.
    pub hit_speed: f32,
    /// Whether the contacts are for the direct solver in any case.
    pub is_retake: bool,
}

impl<D: Dim> Pairs<D> {
    /// Brings every watched pair's contacts up to date, and gives how many pairs it had to collide afresh.
    #[expect(clippy::too_many_arguments, reason = "they show all that the phase may touch")]
    pub fn narrow_phase(
        &mut self,
        store: &Store<D>,
        solver: &mut Solver<D>,
        bounds: &mut Bounds<D>,
        touches: &mut Touches<D>,
        NarrowScratch(workers): &mut NarrowScratch<D>,
        scheduler: &mut Scheduler,
        simd: Simd,
    ) -> usize {
        let count = self.watched.len();
        let (mut start, mut slab) = (0, if count > SLAB { SLAB * scheduler.threads() } else { SLAB });
        while start < count {
            let (narrow, watched) = self.share(store, solver, bounds, simd);
            let watched = &mut watched[start..count.min(start + slab)];
            scheduler.for_chunks_with(watched, GRAIN, workers, |_, watches, worker| {
                worker.collide.set_simd(simd);
                narrow.update_pairs(watches, worker);
            });
            start += slab;
            if workers.iter().all(|worker| worker.new_contacts.len() < SLAB / 8) {
                slab *= 4;
            }
            workers.iter_mut().for_each(|worker| self.exchange_constraints(solver, bounds.trackers_mut(), worker));
        }
        let mut measured = 0;
        for worker in workers.iter_mut() {
            measured += std::mem::take(&mut worker.measured);
            touches.candidates.append(&mut worker.candidates);
            touches.sunk.append(&mut worker.sunk);
            self.weak.append(&mut worker.weak);
            touches.requests.append(&mut worker.requests);
            worker.swarming.drain(..).for_each(|body| bounds.trackers_mut().set_crowding(body, CROWDING));
            worker.idle.drain(..).for_each(|pair| self.unwatch(pair));
            for (place, &pair) in worker.lost.iter().enumerate() {
                self.prefetch_ahead(solver, bounds.trackers(), &worker.lost[place..], |&pair| pair);
                self.note_parting(store, solver, pair, false);
                self.destroy(solver, bounds.trackers_mut(), pair);
            }
            worker.lost.clear();
        }
        measured
    }

    /// Collides just these pairs, each of which has an awake body, wherever their bodies now are.
    #[expect(clippy::too_many_arguments, reason = "they show all that it may touch")]
    pub fn collide_afresh(
        &mut self,
        chosen: &[u32],
        store: &Store<D>,
        solver: &mut Solver<D>,
        bounds: &mut Bounds<D>,
        touches: &mut Touches<D>,
        NarrowScratch(workers): &mut NarrowScratch<D>,
        simd: Simd,
    ) {
        let worker = workers.callers();
        worker.collide.set_simd(simd);
        let narrow = NarrowPhase { is_retake: true, ..self.share(store, solver, bounds, simd).0 };
        for &pair in chosen {
            narrow.collide_pair(&mut Watch { pair, bodies: narrow.heads[pair as usize].bodies, deadline: 0.0 }, worker);
        }
        self.exchange_constraints(solver, bounds.trackers_mut(), worker);
        touches.candidates.append(&mut worker.candidates);
        worker.sunk.clear();
        worker.weak.clear();
    }

    fn share<'a>(
        &'a mut self,
        store: &'a Store<D>,
        solver: &'a mut Solver<D>,
        bounds: &'a Bounds<D>,
        simd: Simd,
    ) -> (NarrowPhase<'a, D>, &'a mut [Watch]) {
        self.invalid_shapes.clear();
        let (bodies, contacts, immersions) = solver.lend_contacts();
        let narrow = NarrowPhase {
            shapes: store.shapes(),
            bodies,
            trackers: bounds.trackers(),
            broadphase: bounds.broadphase(),
            heads: &self.heads,
            lists: &self.lists,
            records: Records {
                states: Disjoint::new(&mut self.states),
                contact_heads: Disjoint::new(&mut self.contacts),
                contacts: Disjoint::new(contacts),
                immersions: Disjoint::new(immersions),
            },
            gravity: store.settings().gravity_vector(),
            tolerances: store.settings().tolerances(),
            simd,
            is_retake: false,
            step: store.steps() as u32,
            dt: store.last_dt(),
            length_unit: store.settings().length_unit,
            hit_speed: store.settings().bounce_threshold_in_force(),
        };
        (narrow, &mut self.watched)
    }

    /// Drops and makes what a thread has listed.
    fn exchange_constraints(&mut self, solver: &mut Solver<D>, trackers: &mut Trackers, worker: &mut Worker<D>) {
        let Worker { dropped, new_contacts, new_immersions, .. } = worker;
        for (place, &(pair, id)) in dropped.iter().enumerate() {
            self.prefetch_ahead(solver, trackers, &dropped[place..], |&(pair, _)| pair);
            self.drop_constraint(solver, trackers, pair, id);
        }
        for (place, (head, contact)) in new_contacts.iter().enumerate() {
            self.prefetch_ahead(solver, trackers, &new_contacts[place..], |(head, _)| head.pair);
            self.add_contact(solver, *head, *contact);
        }
        dropped.clear();
        new_contacts.clear();
        new_immersions.drain(..).for_each(|(pair, immersion)| _ = self.add_immersion(solver, pair, immersion));
    }
}
