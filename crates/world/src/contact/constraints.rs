//! A pair's constraints in the solver: the contacts of a collision, or the immersion of a shape in a fluid.

use super::pair::ContactHead;
use super::pairs::Pairs;
use crate::base::{Dim, NONE, put, some};
use crate::bounds::Trackers;
use scruff_filter::Interaction;
use scruff_solver::{ConstraintKind, Contact, Immersion, Solver};

impl<D: Dim> Pairs<D> {
    #[inline]
    pub fn contact_head(&self, contact: u32) -> &ContactHead {
        &self.contacts[contact as usize]
    }

    /// A colliding pair's contacts.
    pub fn contacts_of(&self, pair: u32) -> impl Iterator<Item = u32> + Clone {
        let first = if self.heads[pair as usize].kind == Interaction::Collision {
            self.states[pair as usize].first
        } else {
            NONE
        };
        std::iter::successors(some(first), |&contact| some(self.contacts[contact as usize].next))
    }

    /// A fluid pair's immersion.
    pub fn immersion_of(&self, pair: u32) -> Option<u32> {
        some(self.states[pair as usize].first).filter(|_| self.heads[pair as usize].kind == Interaction::Fluid)
    }

    /// What the solver has of a pair.
    pub fn constraints(&self, pair: u32) -> impl Iterator<Item = (ConstraintKind, u32)> {
        let contacts = self.contacts_of(pair).map(|contact| (ConstraintKind::Contact, contact));
        contacts.chain(self.immersion_of(pair).map(|immersion| (ConstraintKind::Fluid, immersion)))
    }

    /// Puts a contact first among the pair's.
    pub fn add_contact(&mut self, solver: &mut Solver<D>, head: ContactHead, contact: Contact<D>) -> u32 {
        let id = solver.add_contact(contact);
        let next = std::mem::replace(&mut self.state_mut(head.pair).first, id);
        put(&mut self.contacts, id, ContactHead { next, ..head });
        self.mark_unlinked(head.pair);
        id
    }

    pub fn add_immersion(&mut self, solver: &mut Solver<D>, pair: u32, immersion: Immersion<D>) -> u32 {
        let id = solver.add_immersion(immersion);
        self.state_mut(pair).first = id;
        self.mark_unlinked(pair);
        id
    }

    /// Removes one of the pair's contacts, or its immersion.
    pub(super) fn drop_constraint(&mut self, solver: &mut Solver<D>, trackers: &mut Trackers, pair: u32, id: u32) {
        if self.head(pair).kind == Interaction::Fluid {
            solver.remove_immersion(id);
            self.state_mut(pair).first = NONE;
        } else {
            solver.remove_contact(id);
            let next = self.contact_head(id).next;
            let before = self.contacts_of(pair).find(|&contact| self.contact_head(contact).next == id);
            *before.map_or(&mut self.states[pair as usize].first, |before| &mut self.contacts[before as usize].next) =
                next;
        }
        trackers.reconsider_sleep(self.head(pair).bodies);
    }

    pub fn drop_constraints(&mut self, solver: &mut Solver<D>, trackers: &mut Trackers, pair: u32) {
        while let Some(first) = some(self.state(pair).first) {
            self.drop_constraint(solver, trackers, pair, first);
        }
    }

    /// Leaves a pair's constraints out of steps. They keep their impulses.
    pub fn unlink(&self, solver: &mut Solver<D>, pair: u32) {
        self.constraints(pair).for_each(|(kind, id)| solver.unlink(kind, id));
    }

    /// Whether the solver has every constraint of the pair linked.
    pub fn is_linked(&self, solver: &Solver<D>, pair: u32) -> bool {
        self.constraints(pair).all(|(kind, id)| solver.seat(kind, id).is_some())
    }

    /// The pairs whose constraints the next step is to link. Entries may repeat, or name what is gone.
    #[inline]
    pub fn unlinked(&self) -> &[u32] {
        &self.unlinked
    }

    #[inline]
    pub fn mark_unlinked(&mut self, pair: u32) {
        self.unlinked.push(pair);
    }

    /// Keeps only the first `len` of [`Pairs::unlinked`].
    pub fn truncate_unlinked(&mut self, len: usize) {
        self.unlinked.truncate(len);
    }

    /// Gives a pair's contacts another friction and restitution, which last until its shapes part.
    pub fn customize(&mut self, solver: &mut Solver<D>, pair: u32, [friction, restitution]: [f32; 2]) {
        for id in self.contacts_of(pair) {
            let surface = &mut solver.contact_mut(id).surface;
            (surface.friction, surface.restitution) = (friction, restitution);
        }
        self.state_mut(pair).customized = true;
    }
}
