//! Makes a pair of every two shapes whose fat AABBs have met, if they may interact.

use super::decide::{decide, head_for};
use super::pair::PairHead;
use super::pairs::Pairs;
use crate::base::Dim;
use crate::bounds::{Bounds, Trackers};
use crate::store::Store;
use scruff_math::Simd;
use scruff_tasks::Scheduler;

/// New pairs that are worth handing to another thread.
const GRAIN: usize = 64;

/// The most heads that are made ahead of their insertion.
const SLAB: usize = 4096;

#[derive(Default)]
pub(crate) struct NewPairScratch {
    broadphase: scruff_broadphase::Scratch,
    found: Vec<(u32, u32)>,
    heads: Vec<PairHead>,
}

impl<D: Dim> Pairs<D> {
    /// Gives whether there were too many, so that they had to be [rationed](super::ration).
    pub fn find_new(
        &mut self,
        store: &Store<D>,
        bounds: &mut Bounds<D>,
        scratch: &mut NewPairScratch,
        scheduler: &mut Scheduler,
        simd: Simd,
    ) -> bool {
        let NewPairScratch { broadphase, found, heads } = scratch;
        let is_new = |trackers: &Trackers, shapes| {
            decide(store, trackers, shapes).interaction().is_some() && self.find(shapes).is_none()
        };
        let is_rationed = !bounds.find_new_overlaps(self.room(store), is_new, found, broadphase, scheduler, simd);
        if is_rationed {
            *found = self.rations(store, bounds, is_new, scheduler, simd);
        }

        self.reserve(found.len());
        for found in found.chunks(SLAB) {
            heads.resize(found.len(), PairHead::UNUSED);
            scheduler.for_chunks(heads, GRAIN, |first, heads| {
                for (head, &(a, b)) in heads.iter_mut().zip(&found[first..]) {
                    *head = head_for(store, bounds.trackers(), [a, b]);
                }
            });
            heads.iter().for_each(|&head| _ = self.insert(head));
        }
        is_rationed
    }
}
