//! Lets several threads move boxes at once. Each writes the bounds of its own boxes, and notes which those were.

use crate::table::{Place, Places};

/// The boxes that one thread has moved, for [`Broadphase::take_up`](crate::Broadphase::take_up).
#[derive(Debug, Default)]
pub struct Moved {
    /// By tier and region, a bit for each slot.
    slots: [Vec<u64>; Place::TIERS],
    /// The regions that have any.
    regions: Vec<Place>,
}

impl Moved {
    /// Notes that the bounds of `id` have been rewritten.
    #[inline]
    pub fn note(&mut self, places: Places, id: u32) {
        let Some(place) = places.of(id) else { return };
        let tier = &mut self.slots[place.tier()];
        if tier.len() <= place.region() {
            tier.resize(place.region() + 1, 0);
        }
        if tier[place.region()] == 0 {
            self.regions.push(place);
        }
        tier[place.region()] |= 1 << place.slot();
    }

    /// Takes out each region's slots.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (Place, u64)> {
        self.regions.drain(..).map(|place| (place, std::mem::take(&mut self.slots[place.tier()][place.region()])))
    }
}
