//! Rationing pairs. Thousands of shapes in one place have millions of overlaps, whose pairs would use up the memory.
//!
//! While a world is over its budget, each shape chooses a few partners of each of three sorts: dynamic solids, other
//! solids, and the rest. It prefers large ones, so it keeps its ground and its fluid, and among equals those that it has
//! already. A pair is made if either shape chooses the other, so a slab keeps all its tiles, each of which chooses it.
//! The other overlaps wait, and are found again in the next step.
//!
//! The choice follows from the pairs and the fat AABBs alone, and not from when those came to overlap.

use super::pair::order_of;
use super::pairs::Pairs;
use crate::base::{Dim, PAIR_BUDGET, PAIR_RATION};
use crate::bounds::{Bounds, Trackers};
use crate::store::Store;
use scruff_broadphase::Classes;
use scruff_math::Simd;
use scruff_tasks::{PerWorker, Scheduler};
use std::collections::BinaryHeap;

/// Shapes that are worth handing to another thread.
const GRAIN: usize = 16;

/// What a shape is worth as a partner.
#[derive(Clone, Copy, Default)]
struct Grade {
    sort: u8,
    /// It rises by one as the shape's reach halves.
    smallness: u8,
}

/// The least is the best: a partner's smallness, whether it is new, a lot that is drawn for new ones, and its slot.
type Preference = (u8, bool, u32, u32);

/// The best partners of one sort so far, with the worst of them on top.
#[derive(Default)]
struct Shortlist(BinaryHeap<Preference>);

impl Shortlist {
    #[inline]
    fn offer(&mut self, partner: Preference, is_wanted: impl FnOnce() -> bool) {
        let is_full = self.0.len() == PAIR_RATION;
        if (!is_full || self.0.peek() > Some(&partner)) && is_wanted() {
            if is_full {
                self.0.pop();
            }
            self.0.push(partner);
        }
    }
}

/// One thread's scratch space and findings.
#[derive(Default)]
struct Chooser {
    shortlists: [Shortlist; 3],
    chosen: Vec<(u32, u32)>,
}

impl<D: Dim> Pairs<D> {
    /// How many more pairs the budget allows.
    pub(super) fn room(&self, store: &Store<D>) -> usize {
        PAIR_BUDGET.0.saturating_add(PAIR_BUDGET.1.saturating_mul(store.shapes().len())).saturating_sub(self.len())
    }

    /// The new pairs that shapes choose, in order, among the overlaps that `is_new` accepts.
    #[cold]
    pub(super) fn rations(
        &self,
        store: &Store<D>,
        bounds: &Bounds<D>,
        is_new: impl Fn(&Trackers, [u32; 2]) -> bool + Sync,
        scheduler: &mut Scheduler,
        simd: Simd,
    ) -> Vec<(u32, u32)> {
        let (broadphase, trackers) = (bounds.broadphase(), bounds.trackers());
        let grades: Vec<_> = (0..store.shapes().slots() as u32).map(|shape| grade(store, trackers, shape)).collect();
        let mut choosers = PerWorker::<Chooser>::default();
        scheduler.for_ranges_with(grades.len(), GRAIN, &mut choosers, |range, Chooser { shortlists, chosen }| {
            for shape in range.map(|shape| shape as u32).filter(|&shape| broadphase.contains(shape)) {
                for head in self.of_shape(shape).map(|pair| self.head(pair)) {
                    let other = head.shapes[1 - head.side_of(shape)];
                    let Grade { sort, smallness } = grades[other as usize];
                    shortlists[usize::from(sort)].offer((smallness, false, 0, other), || true);
                }
                broadphase.query(simd, broadphase.bounds(shape), Classes::ALL, &mut |other| {
                    let (Grade { sort, smallness }, shapes) =
                        (grades[other as usize], [shape.min(other), shape.max(other)]);
                    shortlists[usize::from(sort)]
                        .offer((smallness, true, lot(shapes), other), || is_new(trackers, shapes));
                    true
                });
                let new = shortlists.iter_mut().flat_map(|list| list.0.drain()).filter(|&(_, is_new, ..)| is_new);
                chosen.extend(new.map(|(.., other)| (shape.min(other), shape.max(other))));
            }
        });
        let mut chosen: Vec<_> = choosers.iter().flat_map(|chooser| chooser.chosen.iter().copied()).collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }
}

fn grade<D: Dim>(store: &Store<D>, trackers: &Trackers, shape: u32) -> Grade {
    store.shapes().try_at(shape).map_or_else(Grade::default, |record| {
        let sort = if record.spec.is_solid() { u8::from(trackers[record.body].dynamic) } else { 2 };
        let exponent = (record.reach.to_bits() >> (f32::MANTISSA_DIGITS - 1)) as u8;
        Grade { sort, smallness: u8::MAX - exponent }
    })
}

/// Both shapes draw the same, so they tend to choose each other, and no shape is chosen by all.
#[inline]
fn lot(shapes: [u32; 2]) -> u32 {
    let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(order_of(shapes))) >> 32) as u32
}
