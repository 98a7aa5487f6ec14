//! What happens between shapes in the spans of a retaken step, gathered so that events and arbiters tell of all of it.

use crate::base::Dim;
use crate::contact::{ContactHead, Meeting, Pairs, Phase, Touches};
use crate::store::Store;
use scruff_math::Vect;
use scruff_math::prelude::*;
use scruff_solver::{Contact, FluidImpulses, Solver};

/// One pair's step so far.
#[derive(Clone, Copy)]
struct Account<D: Dim> {
    pair: u32,
    impulse: Vect<D>,
    fluid: FluidImpulses<D>,
    /// Its begin or its hardest hit, with the contact that it had then.
    blow: Option<(Meeting<D>, ContactHead, Contact<D>)>,
}

#[derive(Default)]
pub(super) struct Ledger<D: Dim> {
    accounts: Vec<Account<D>>,
    /// Where those of the present party start.
    first_open: usize,
}

impl<D: Dim> Ledger<D> {
    /// Opens the books for a party, and strikes out what its bodies did in a step that is taken back.
    pub fn open(&mut self, pairs: &Pairs<D>, is_member: impl Fn(u32) -> bool) {
        self.accounts.retain(|account| !pairs.head(account.pair).bodies.into_iter().any(&is_member));
        self.first_open = self.accounts.len();
    }

    /// Books the span that a pair has just gone through.
    pub fn book(&mut self, store: &Store<D>, solver: &Solver<D>, pairs: &Pairs<D>, pair: u32) {
        if pairs.constraints(pair).next().is_none() {
            return;
        }
        let place = self.accounts[self.first_open..].iter().position(|account| account.pair == pair);
        let place = place.map_or(self.accounts.len(), |place| self.first_open + place);
        if place == self.accounts.len() {
            self.accounts.push(Account { pair, impulse: Linear::zero(), fluid: Default::default(), blow: None });
        }
        let account = &mut self.accounts[place];
        pairs.contacts_of(pair).for_each(|id| account.impulse += solver.contact(id).impulses.total);
        if let Some(id) = pairs.immersion_of(pair) {
            let FluidImpulses { buoyancy, drag } = solver.immersion(id).impulses;
            account.fluid =
                FluidImpulses { buoyancy: account.fluid.buoyancy + buoyancy, drag: account.fluid.drag + drag };
        }
        if let Some(id) = pairs.contacts_of(pair).find(|&id| solver.contact(id).impulses.touching > 0.0) {
            let meeting = pairs.meeting(store, solver, pair, Phase::Begin);
            let counts = !pairs.state(pair).touching || pairs.is_hit(store, solver, pair);
            if counts && account.blow.is_none_or(|(hardest, ..)| meeting.hardness() > hardest.hardness()) {
                account.blow = Some((meeting, *pairs.contact_head(id), *solver.contact(id)));
            }
        }
    }

    /// Leaves each of the party's pairs with its impulse of the whole step. One that met and parted again keeps a
    /// contact until the next step, so that it begins in this one and ends in that.
    pub fn close(&self, solver: &mut Solver<D>, pairs: &mut Pairs<D>) {
        for &Account { pair, mut impulse, fluid, blow } in &self.accounts[self.first_open..] {
            if let Some((_, head, contact)) = blow {
                let first = pairs.contacts_of(pair).next();
                let id = first.unwrap_or_else(|| pairs.add_contact(solver, head, contact));
                solver.contact_mut(id).impulses.touching = 1.0;
            }
            pairs.contacts_of(pair).for_each(|id| solver.contact_mut(id).impulses.total = std::mem::take(&mut impulse));
            pairs.immersion_of(pair).into_iter().for_each(|id| solver.immersion_mut(id).impulses = fluid);
        }
    }

    /// Empties the books into `touches`.
    pub fn hand_over(&mut self, touches: &mut Touches<D>) {
        for Account { pair, blow, .. } in self.accounts.drain(..) {
            touches.candidates.push(pair);
            touches.retaken.push((pair, blow.map(|(meeting, ..)| meeting)));
        }
    }
}
