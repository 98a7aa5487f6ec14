//! Moving the pairs and their constraints into tables that have no gaps.

use super::pair::{ContactHead, PairHead, PairState};
use super::pairs::Pairs;
use crate::base::{Dim, NONE, some};
use scruff_solver::{ConstraintKind, Solver};

impl<D: Dim> Pairs<D> {
    /// The slots for pairs, and how many of them are free.
    pub fn slots(&self) -> [usize; 2] {
        [self.heads.len(), self.heads.len() - self.len()]
    }

    /// Gives every pair a new index, and moves its constraints from the `former` solver to the same seats in `solver`,
    /// which has the same bodies awake. There are `shapes` slots for shapes.
    pub fn compact(&mut self, shapes: usize, former: &Solver<D>, solver: &mut Solver<D>) {
        let mut old = std::mem::take(self);
        std::mem::swap(&mut self.outbox, &mut old.outbox);
        self.reserve_shapes(shapes);
        let mut renamed = vec![NONE; old.heads.len()];
        for pair in old.all() {
            renamed[pair as usize] = self.copy_pair(&old, pair);
            self.copy_constraints(&old, [pair, renamed[pair as usize]], former, solver);
        }
        let rename = |list: &[u32]| list.iter().filter_map(|&pair| some(renamed[pair as usize])).collect();
        (self.unlinked, self.weak) = (rename(&old.unlinked), rename(&old.weak));
    }

    fn copy_pair(&mut self, old: &Self, original: u32) -> u32 {
        let PairHead { shapes, bodies, kind, watch, .. } = *old.head(original);
        let pair = self.insert(PairHead { shapes, bodies, kind, ..PairHead::UNUSED });
        *self.state_mut(pair) = PairState { first: NONE, ..*old.state(original) };
        match some(watch) {
            Some(place) => self.set_deadline(pair, old.watched[place as usize].deadline),
            None => self.unwatch(pair),
        }
        pair
    }

    fn copy_constraints(&mut self, old: &Self, [original, pair]: [u32; 2], former: &Solver<D>, solver: &mut Solver<D>) {
        // Each goes in front of those before it.
        for (kind, id) in Vec::from_iter(old.constraints(original)).into_iter().rev() {
            let copy = match kind {
                ConstraintKind::Fluid => self.add_immersion(solver, pair, *former.immersion(id)),
                _ => self.add_contact(solver, ContactHead { pair, ..*old.contact_head(id) }, *former.contact(id)),
            };
            if let Some(seat) = former.seat(kind, id) {
                solver.link_at(kind, copy, self.head(pair).bodies, seat);
            }
        }
    }
}
