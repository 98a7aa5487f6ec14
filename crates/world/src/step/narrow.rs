//! The narrow phase: looks at each watched pair, in parallel. [`sieve`](super::sieve) finds those whose last result
//! no longer serves, and [`measure`](super::measure) gives them a new one.
//!
//! Threads rewrite what exists. What must be made or removed, they list for afterwards.

use super::StepReport;
use crate::body::Tracker;
use crate::pairs::{ContactHead, PairHead, PairList, PairState, Watch};
use crate::shape::ShapeRecord;
use crate::state::State;
use crate::{Dim, World};
use scruff_broadphase::Broadphase;
use scruff_filter::Arena;
use scruff_geom::SubmersionScratch;
use scruff_math::{Simd, Vect};
use scruff_narrowphase::{Manifold, Tolerances};
use scruff_solver::{BodyState, Contact, Immersion};
use scruff_tasks::Disjoint;

/// Watched pairs that are worth handing to another thread.
const GRAIN: usize = 96;

/// New contacts are taken from the threads' lists once each thread has looked at this many pairs, which keeps those
/// lists short when a whole pile is new. While few are, the pairs come in ever larger slabs.
const SLAB: usize = 256;

/// One thread's scratch space and findings.
#[derive(Default)]
pub(super) struct Worker<D: Dim> {
    pub collide: scruff_narrowphase::Scratch<D>,
    pub submersion: SubmersionScratch<D>,
    pub manifolds: Vec<Manifold<D>>,
    pub new_contacts: Vec<(ContactHead, Contact<D>)>,
    pub new_immersions: Vec<(u32, Immersion<D>)>,
    /// A pair, and its contact or immersion.
    pub dropped: Vec<(u32, u32)>,
    pub candidates: Vec<u32>,
    /// Pairs whose bounds have parted.
    pub lost: Vec<u32>,
    /// Pairs that no awake body needs watched.
    pub idle: Vec<u32>,
    pub measured: usize,
}

/// What all threads share.
pub(super) struct Survey<'a, D: Dim> {
    pub shapes: &'a Arena<ShapeRecord<D>>,
    pub bodies: &'a [BodyState<D>],
    pub trackers: &'a [Tracker],
    pub broadphase: &'a Broadphase<D>,
    pub heads: &'a [PairHead],
    pub lists: &'a [PairList],
    pub records: Records<'a, D>,
    pub gravity: Vect<D>,
    pub tolerances: Tolerances,
    pub simd: Simd,
    pub step: u32,
    pub dt: f32,
}

pub(super) use records::Records;

mod records {
    #![allow(unsafe_code)]
    use super::{Contact, ContactHead, Dim, Disjoint, Immersion, PairState};
    use crate::pairs::Baseline;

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

        #[inline(always)]
        pub fn baseline(&self, pair: u32) -> &Baseline<D> {
            // SAFETY: see the type.
            unsafe { &self.states.get(pair as usize).baseline }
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
        let count = state.pairs.watched.len();
        let (mut start, mut slab) = (0, if count > SLAB { SLAB * team.threads() } else { SLAB });
        while start < count {
            let (survey, watched) = state.survey(*simd);
            let watched = &mut watched[start..count.min(start + slab)];
            team.for_chunks_with(watched, GRAIN, &mut scratch.narrow, |_, watches, worker| {
                worker.collide.set_simd(*simd);
                survey.review(watches, worker);
            });
            start += slab;
            if scratch.narrow.iter().all(|worker| worker.new_contacts.len() < SLAB / 8) {
                slab *= 4;
            }
            scratch.narrow.iter_mut().for_each(|worker| state.exchange_constraints(worker));
        }
        for worker in scratch.narrow.iter_mut() {
            report.pairs_measured += std::mem::take(&mut worker.measured);
            scratch.candidates.append(&mut worker.candidates);
            worker.idle.drain(..).for_each(|pair| state.pairs.unwatch(pair));
            state.change_pairs(
                &worker.lost,
                |&pair| pair,
                |state, &pair| {
                    state.note_parting(pair, false);
                    state.destroy_pair(pair);
                },
            );
            worker.lost.clear();
        }
        report.pairs = state.pairs.len();
    }
}

impl<D: Dim> State<D> {
    fn survey(&mut self, simd: Simd) -> (Survey<'_, D>, &mut [Watch]) {
        let (bodies, contacts, immersions) = self.solver.lend_contacts();
        let survey = Survey {
            shapes: &self.shapes,
            bodies,
            trackers: &self.trackers,
            broadphase: &self.broadphase,
            heads: &self.pairs.heads,
            lists: &self.pairs.lists,
            records: Records {
                states: Disjoint::new(&mut self.pairs.states),
                contact_heads: Disjoint::new(&mut self.pairs.contacts),
                contacts: Disjoint::new(contacts),
                immersions: Disjoint::new(immersions),
            },
            gravity: self.settings.gravity_vector(),
            tolerances: self.settings.tolerances(),
            simd,
            step: self.steps as u32,
            dt: self.last_dt,
        };
        (survey, &mut self.pairs.watched)
    }

    /// Drops and makes what a thread has listed.
    fn exchange_constraints(&mut self, worker: &mut Worker<D>) {
        self.change_pairs(&worker.dropped, |&(pair, _)| pair, |state, &(pair, id)| state.drop_constraint(pair, id));
        self.change_pairs(
            &worker.new_contacts,
            |(head, _)| head.pair,
            |state, new| _ = state.add_contact(new.0, new.1),
        );
        worker.dropped.clear();
        worker.new_contacts.clear();
        worker.new_immersions.drain(..).for_each(|(pair, immersion)| _ = self.add_immersion(pair, immersion));
    }
}
