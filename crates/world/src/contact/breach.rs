//! Contacts with a greatest impulse. One that needs more *gives way*: its shapes then pass through each other until
//! they have parted.

use super::pairs::Pairs;
use crate::base::{BLOW_SHARE, BREACH_SHARE, Dim};
use scruff_solver::{BodyState, Contact, Solver};

/// Whether a pair has given way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Breach {
    #[default]
    None,
    /// In the last step, or in the one under way.
    New,
    Old,
}

/// The share of its greatest impulse that a contact has used on a blow that is still going on. Contacts are made ahead
/// of time, so one blow can fall in two steps.
pub(super) fn spent_on_blow<D: Dim>(old: &Contact<D>, bodies: [&BodyState<D>; 2], hit_speed: f32) -> f32 {
    let is_braking = |point: usize| {
        old.impulses.normal[point] > 0.0
            && old.patch.approach(old.patch.anchors[point], bodies) > BLOW_SHARE * hit_speed
    };
    if (0..old.patch.count as usize).any(is_braking) { old.spent() } else { 0.0 }
}

impl<D: Dim> Pairs<D> {
    /// Gives a pair's contacts another greatest impulse, which lasts until its shapes part.
    pub fn limit(&mut self, solver: &mut Solver<D>, pair: u32, weakness: f32) {
        self.contacts_of(pair).for_each(|id| solver.contact_mut(id).surface.weakness = weakness);
        self.state_mut(pair).limited = true;
        self.weak.push(pair);
        self.invalidate(pair);
    }

    /// After the solver, finds the pairs that have given way, and adds them to `candidates`.
    pub fn find_breaches(&mut self, solver: &Solver<D>, candidates: &mut Vec<u32>) {
        while let Some(pair) = self.weak.pop() {
            candidates.extend((self.is_live(pair) && self.review_breach(solver, pair)).then_some(pair));
        }
    }

    /// Notes whether a pair's contacts gave way in the solve that has just ended, and says so.
    pub fn review_breach(&mut self, solver: &Solver<D>, pair: u32) -> bool {
        let spent = self.contacts_of(pair).map(|id| solver.contact(id).spent() >= BREACH_SHARE).reduce(|a, b| a | b);
        if let Some(spent) = spent {
            self.state_mut(pair).breach = if spent { Breach::New } else { Breach::None };
        }
        spent == Some(true)
    }

    /// Forgets what a pair has used of its greatest impulse in a step that is taken back.
    pub fn take_back_breach(&mut self, solver: &mut Solver<D>, pair: u32) {
        for id in self.contacts_of(pair) {
            let contact = solver.contact_mut(id);
            if contact.surface.weakness > 0.0 {
                contact.impulses.total = Default::default();
            }
        }
        if self.state(pair).breach == Breach::New {
            self.state_mut(pair).breach = Breach::None;
        }
    }
}
