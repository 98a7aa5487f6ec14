//! Prefetching for loops that change scattered pairs on one thread, whose records another core has often just written.

use super::pairs::Pairs;
use crate::base::Dim;
use crate::bounds::Trackers;
use scruff_math::{prefetch, prefetch_item};
use scruff_solver::{ConstraintKind, Solver};

/// How many items ahead a pair's contact, bodies and neighbours are prefetched. The pair's own records, which say
/// where those are, come twice as early.
const LEAD: usize = 4;

impl<D: Dim> Pairs<D> {
    /// Call it in each turn of a loop, with the items that are `left`. `pair_of` gives an item's pair.
    #[inline(always)]
    pub fn prefetch_ahead<T>(&self, solver: &Solver<D>, trackers: &Trackers, left: &[T], pair_of: impl Fn(&T) -> u32) {
        if let Some(pair) = left.get(2 * LEAD).map(&pair_of) {
            prefetch_item(self.heads.as_ptr(), pair);
            prefetch(&raw const self.state(pair).first, 1);
        }
        if let Some(pair) = left.get(LEAD).map(&pair_of) {
            let (head, contact) = (self.head(pair), self.state(pair).first);
            prefetch_item(self.contacts.as_ptr(), contact);
            prefetch_item(self.watched.as_ptr(), head.watch);
            solver.prefetch_link(ConstraintKind::Contact, contact, head.bodies);
            for side in 0..2 {
                trackers.prefetch(head.bodies[side]);
                prefetch_item(self.heads.as_ptr(), head.next[side]);
                prefetch_item(self.heads.as_ptr(), head.previous[side]);
            }
        }
    }
}
