//! Stale contacts. A contact is a plane for a whole step, and a fast body can slide on it far past the true surface.

use super::impact::ImpactSearch;
use crate::base::{Dim, FAST_SHARE};
use scruff_filter::Interaction;
use scruff_math::prelude::*;
use scruff_solver::Contact;

/// A contact that pushes is stale once the true gap exceeds its own by this many slops.
const STALE_SLOPS: f32 = 0.4;

/// The cosine (2.6°) within which two surfaces are one floor.
const FLUSH: f32 = 0.999;

impl<D: Dim> ImpactSearch<'_, D> {
    /// Whether a body has slid so far on a contact that it was held up by a surface that is not there.
    pub fn has_stale_contact(&self, body: u32) -> bool {
        let slides = |&shape: &u32| match self.is_in_party(body) {
            true => self.is_fast(shape),
            false => self.distance_moved(shape) > FAST_SHARE * self.store.shape(shape).inner_radius,
        };
        // A kinematic body is where the step ends, and so cannot be measured at the end of a span.
        let is_measurable = |&pair: &u32| {
            let head = self.pairs.head(pair);
            let is_placed = self.distance_moved(head.shapes[0]) == 0.0 || self.is_in_party(head.bodies[0]);
            head.kind == Interaction::Collision && (is_placed || (self.span[1] == 1.0 && self.outpace(head.shapes)))
        };
        self.store.body(body).shapes.iter().copied().filter(slides).any(|shape| {
            let pairs = self.pairs.of_shape(shape).filter(is_measurable);
            pairs.clone().any(|pair| {
                let mut contacts = self.pairs.contacts_of(pair).map(|id| self.solver.contact(id));
                // The next tile of a floor serves as well.
                contacts.any(|contact| {
                    contact.is_loaded()
                        && !std::iter::once(pair)
                            .chain(pairs.clone())
                            .any(|other| self.bears_out(contact, other, other == pair))
                })
            })
        })
    }

    /// Whether a pair is as near as a contact has it. Unless it is that contact's own, it must also lie in its plane.
    fn bears_out(&self, contact: &Contact<D>, pair: u32, is_own: bool) -> bool {
        let gaps = &contact.impulses.separations.as_ref()[..contact.patch.count as usize];
        let reach =
            gaps.iter().fold(f32::MAX, |least, &gap| gap.at_most(least)).at_least(0.0) + STALE_SLOPS * self.slop;
        let found = self.store.separation(self.solver, self.pairs.head(pair).shapes);
        found.is_some_and(|found| {
            found.distance <= reach && (is_own || D::vector_in(found.normal).dot(contact.patch.normal) > FLUSH)
        })
    }
}
