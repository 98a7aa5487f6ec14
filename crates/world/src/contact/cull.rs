//! Culls the watched pairs whose last result still serves, by tests of rising cost.
//!
//! ```text
//! odometers under the deadline ──► nothing to do
//! shapes shifted less than the allowance ──► a new deadline (Catto's contact recycling, from Box3D)
//! fat AABBs apart ──► the pair is destroyed
//! simple shapes, clearly apart ──► a new baseline
//! otherwise ──► collided afresh
//! ```
//!
//! Whether a pair passes a test cannot be predicted, so the tests have no branches. Each prefetches the records that
//! the next one needs, so that their loads overlap.

use super::apart::StillApart;
use super::narrow::{NarrowPhase, Worker};
use super::pair::{Baseline, Watch};
use crate::base::Dim;
use crate::bounds::deadline;
use scruff_math::prelude::*;
use scruff_math::{Kernel, LANES, Wide, gather, prefetch, prefetch_item};
use scruff_solver::BodyState;

/// Watched pairs that go through the tests together.
pub(super) const RUN: usize = 64;

/// Some of the pairs in a run, by their places in it.
pub(super) struct Selection {
    places: [u8; RUN],
    len: usize,
}

impl Selection {
    pub const NONE: Self = Self { places: [0; RUN], len: 0 };

    #[inline(always)]
    pub fn push_if(&mut self, place: usize, wanted: bool) {
        self.places[self.len % RUN] = place as u8;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.places[..self.len].iter().map(|&place| usize::from(place))
    }

    /// Eight places at a time, and how many of them count. Spare lanes hold places in this run too.
    #[inline(always)]
    pub fn batches(&self) -> impl Iterator<Item = (&[u8; LANES], usize)> {
        let counts = (0..self.len).step_by(LANES).map(|first| LANES.min(self.len - first));
        self.places.as_chunks().0.iter().zip(counts)
    }
}

impl<D: Dim> NarrowPhase<'_, D> {
    pub fn update_pairs(&self, mut watches: &mut [Watch], worker: &mut Worker<D>) {
        let mut due = self.overdue(watches);
        while !watches.is_empty() {
            let (run, rest) = watches.split_at_mut(RUN.min(watches.len()));
            // The next run's records are prefetched while this one is worked on.
            let next = self.overdue(rest);
            self.update_run(run, &due, worker);
            (watches, due) = (rest, next);
        }
    }

    #[inline(always)]
    fn update_run(&self, watches: &mut [Watch], due: &Selection, worker: &mut Worker<D>) {
        if due.len == 0 {
            return;
        }
        let stale = self.simd.run(Recycle { narrow: self, watches, due });
        let near = self.still_near(watches, &stale, &mut worker.lost);
        if near.len == 0 {
            return;
        }
        worker.measured += near.len;
        for place in self.simd.run(StillApart { narrow: self, watches, near: &near, worker }).iter() {
            self.collide_pair(&mut watches[place], worker);
        }
    }

    /// The sum of the odometers of a pair's bodies.
    #[inline(always)]
    pub fn reading(&self, watch: &Watch) -> f64 {
        self.trackers.odometer(watch.bodies[0]) + self.trackers.odometer(watch.bodies[1])
    }

    /// Both bodies of the pairs at `places`.
    #[inline(always)]
    pub fn gather_bodies<W: Wide>(&self, watches: &[Watch], places: &[u8; LANES]) -> [BodyState<D, W>; 2] {
        let mut bodies = [[&self.bodies[0]; LANES]; 2];
        for lane in 0..LANES {
            let [first, second] = watches[usize::from(places[lane])].bodies;
            (bodies[0][lane], bodies[1][lane]) = (&self.bodies[first as usize], &self.bodies[second as usize]);
        }
        [gather::<_, W>(bodies[0]), gather::<_, W>(bodies[1])]
    }

    /// The pairs in the first run of `watches` whose odometers have passed their deadline.
    #[inline(never)]
    fn overdue(&self, watches: &[Watch]) -> Selection {
        let mut due = Selection::NONE;
        for (place, watch) in watches[..RUN.min(watches.len())].iter().enumerate() {
            due.push_if(place, self.reading(watch) > watch.deadline);
        }
        for watch in due.iter().map(|place| &watches[place]) {
            watch.bodies.iter().for_each(|&body| prefetch(self.bodies.as_ptr().wrapping_add(body as usize), 64));
            prefetch_item(self.records.states.start(), watch.pair);
            prefetch_item(self.heads.as_ptr(), watch.pair);
        }
        due
    }

    #[inline(always)]
    fn still_near(&self, watches: &[Watch], stale: &Selection, lost: &mut Vec<u32>) -> Selection {
        let (mut near, mut parted) = (Selection::NONE, Selection::NONE);
        for place in stale.iter() {
            let pair = watches[place].pair;
            let [first, second] = self.heads[pair as usize].shapes;
            let overlap = self.broadphase.bounds(first).overlaps(self.broadphase.bounds(second));
            near.push_if(place, overlap);
            parted.push_if(place, !overlap);
            prefetch(self.shapes.address(first), 128);
            prefetch(self.shapes.address(second), 128);
            // To avoid a branch, a pair without a contact prefetches contact 0.
            let contact = self.records.state(pair).first.cast_signed().max(0).cast_unsigned();
            prefetch_item(self.records.contacts.start(), contact);
            prefetch_item(self.records.contact_heads.start(), contact);
        }
        lost.extend(parted.iter().map(|place| watches[place].pair));
        near
    }
}

/// Gives the `due` pairs new deadlines, eight at a time, and selects those whose last result no longer serves.
struct Recycle<'a, D: Dim> {
    narrow: &'a NarrowPhase<'a, D>,
    watches: &'a mut [Watch],
    due: &'a Selection,
}

impl<D: Dim> Kernel for Recycle<'_, D> {
    type Output = Selection;

    #[inline(always)]
    fn run<W: Wide>(self) -> Selection {
        let Self { narrow, watches, due } = self;
        let mut stale = Selection::NONE;
        for (places, count) in due.batches() {
            let mut baselines = [narrow.records.baseline(watches[0].pair); LANES];
            for lane in 0..LANES {
                baselines[lane] = narrow.records.baseline(watches[usize::from(places[lane])].pair);
            }
            let bodies = narrow.gather_bodies::<W>(watches, places);
            let left = allowance_left(&gather::<_, W>(baselines), &bodies).to_array();
            for lane in 0..count {
                let place = usize::from(places[lane]);
                watches[place].deadline = deadline(narrow.reading(&watches[place]), left[lane]);
                stale.push_if(place, !left[lane].above(0.0));
            }
        }
        stale
    }
}

/// How much farther the shapes may shift against each other.
#[inline(always)]
fn allowance_left<D: Dim, T: Real>(before: &Baseline<D, T>, bodies: &[BodyState<D, T>; 2]) -> T {
    let origin = bodies[1].pose.position;
    let mut shift = (bodies[1].center_from(origin) - bodies[0].center_from(origin) - before.offset).length();
    for side in 0..2 {
        // How far a point at unit distance from the axis has moved. A quaternion holds half the angle.
        let chord = (bodies[side].pose.rotation.parts() - before.rotations[side].parts()).length();
        shift += before.reaches[side] * (chord * T::splat(if D::DIM == 2 { 1.0 } else { 2.0 }));
    }
    before.allowance - shift
}
