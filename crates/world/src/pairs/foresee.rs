//! Loops that change scattered pairs on one thread. They ask the cache for each item's records ahead of its turn,
//! since another core has often just written them.

use crate::Dim;
use crate::state::State;
use scruff_math::{prefetch, prefetch_item};
use scruff_solver::ConstraintKind;

/// How many items ahead the records that an item's own records lead to are asked for. Its own come twice as early.
const LEAD: usize = 4;

impl<D: Dim> State<D> {
    /// Calls `change` on each of `items`, which are about the pairs that `pair_of` gives.
    #[inline(always)]
    pub fn change_pairs<T>(&mut self, items: &[T], pair_of: impl Fn(&T) -> u32, mut change: impl FnMut(&mut Self, &T)) {
        for (place, item) in items.iter().enumerate() {
            if let Some(pair) = items.get(place + 2 * LEAD).map(&pair_of) {
                prefetch_item(self.pairs.heads.as_ptr(), pair);
                prefetch(&raw const self.pairs.states[pair as usize].first, 1);
            }
            if let Some(pair) = items.get(place + LEAD).map(&pair_of) {
                let (head, contact) = (&self.pairs.heads[pair as usize], self.pairs.states[pair as usize].first);
                prefetch_item(self.pairs.contacts.as_ptr(), contact);
                prefetch_item(self.pairs.watched.as_ptr(), head.watch);
                self.solver.prefetch_link(ConstraintKind::Contact, contact, head.bodies);
                for side in 0..2 {
                    prefetch_item(self.trackers.as_ptr(), head.bodies[side]);
                    prefetch_item(self.pairs.heads.as_ptr(), head.next[side]);
                    prefetch_item(self.pairs.heads.as_ptr(), head.previous[side]);
                }
            }
            change(self, item);
        }
    }
}
