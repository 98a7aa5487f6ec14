//! Loops that change scattered pairs on one thread. They ask the cache for each item's records ahead of its turn,
//! since another core has often just written them.

use crate::Dim;
use crate::state::State;
use scruff_math::prefetch;
use scruff_solver::Kind;

/// How many items ahead the records that an item's own records lead to are asked for. Its own come twice as early.
const LEAD: usize = 4;

#[inline(always)]
fn ask<T>(items: &[T], index: u32) {
    prefetch(items.as_ptr().wrapping_add(index as usize), size_of::<T>());
}

impl<D: Dim> State<D> {
    /// Calls `change` on each of `items`, which are about the pairs that `pair_of` gives.
    #[inline(always)]
    pub fn change_pairs<T>(&mut self, items: &[T], pair_of: impl Fn(&T) -> u32, mut change: impl FnMut(&mut Self, &T)) {
        for (place, item) in items.iter().enumerate() {
            if let Some(pair) = items.get(place + 2 * LEAD).map(&pair_of) {
                ask(&self.pairs.heads, pair);
                prefetch(&raw const self.pairs.states[pair as usize].first, 1);
            }
            if let Some(pair) = items.get(place + LEAD).map(&pair_of) {
                let (head, contact) = (&self.pairs.heads[pair as usize], self.pairs.states[pair as usize].first);
                ask(&self.pairs.contacts, contact);
                ask(&self.pairs.watched, head.watch);
                self.solver.graph.foresee(Kind::Contact, contact, head.bodies);
                for side in 0..2 {
                    ask(&self.trackers, head.bodies[side]);
                    ask(&self.pairs.heads, head.next[side]);
                    ask(&self.pairs.heads, head.previous[side]);
                }
            }
            change(self, item);
        }
    }
}
