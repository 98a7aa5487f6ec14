//! Finds the watched pairs that must be measured, as cheaply as their bodies' movement allows.
//!
//! ```text
//! odometers under the deadline ──► nothing to do
//! shapes shifted less than the allowance ──► a new deadline (Catto's contact recycling, from Box3D)
//! bounds apart ──► the pair is lost
//! otherwise ──► measured afresh
//! ```
//!
//! Whether a pair passes a sieve cannot be predicted, so a sieve has no branch. Each asks for the records that the
//! next one needs, so that their loads overlap.

use super::narrow::{Survey, Worker};
use crate::Dim;
use crate::pairs::{Baseline, Watch};
use scruff_math::prelude::*;
use scruff_math::{Kernel, LANES, Wide, gather, prefetch, prefetch_item};
use scruff_solver::BodyState;

/// Watched pairs that go through the sieves together.
pub(super) const RUN: usize = 64;

/// Places in a run.
struct Selection {
    places: [u8; RUN],
    len: usize,
}

impl Selection {
    const NONE: Self = Self { places: [0; RUN], len: 0 };

    #[inline(always)]
    fn push_if(&mut self, place: usize, wanted: bool) {
        self.places[self.len % RUN] = place as u8;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.places[..self.len].iter().map(|&place| usize::from(place))
    }
}

impl<D: Dim> Survey<'_, D> {
    pub fn review(&self, watches: &mut [Watch], worker: &mut Worker<D>) {
        let due = self.overdue(watches);
        if due.len == 0 {
            return;
        }
        let stale = self.simd.run(Recycle { survey: self, watches, due: &due });
        for place in self.still_near(watches, &stale, &mut worker.lost).iter() {
            self.measure(&mut watches[place], worker);
        }
    }

    /// The sum of the odometers of a pair's bodies.
    #[inline(always)]
    pub fn reading(&self, watch: &Watch) -> f64 {
        self.trackers[watch.bodies[0] as usize].odometer + self.trackers[watch.bodies[1] as usize].odometer
    }

    #[inline(always)]
    fn overdue(&self, watches: &[Watch]) -> Selection {
        let mut due = Selection::NONE;
        for (place, watch) in watches.iter().enumerate() {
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
            prefetch(&self.shapes[first], 128);
            prefetch(&self.shapes[second], 128);
            // A pair without a contact asks for the first one instead.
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
    survey: &'a Survey<'a, D>,
    watches: &'a mut [Watch],
    due: &'a Selection,
}

impl<D: Dim> Kernel for Recycle<'_, D> {
    type Output = Selection;

    #[inline(always)]
    fn run<W: Wide>(self) -> Selection {
        let Self { survey, watches, due } = self;
        let mut stale = Selection::NONE;
        for (batch, places) in due.places.as_chunks::<LANES>().0[..due.len.div_ceil(LANES)].iter().enumerate() {
            // Spare lanes hold places in this run too, and their results are dropped.
            let mut baselines = [survey.records.baseline(watches[0].pair); LANES];
            let mut bodies = [[&survey.bodies[0]; LANES]; 2];
            for lane in 0..LANES {
                let watch = &watches[usize::from(places[lane])];
                baselines[lane] = survey.records.baseline(watch.pair);
                bodies[0][lane] = &survey.bodies[watch.bodies[0] as usize];
                bodies[1][lane] = &survey.bodies[watch.bodies[1] as usize];
            }
            let bodies = [gather::<_, W>(bodies[0]), gather::<_, W>(bodies[1])];
            let left = allowance_left(&gather::<_, W>(baselines), &bodies).to_array();
            for lane in 0..LANES.min(due.len - batch * LANES) {
                let place = usize::from(places[lane]);
                watches[place].deadline = survey.reading(&watches[place]) + f64::from(left[lane]);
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
