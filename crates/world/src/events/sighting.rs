//! Finds which listeners each of a step's begins, ends and touching pairs concerns, and at which levels.

use super::EventParts;
use super::matching::{Match, Matcher, Sides};
use super::registry::Rank;
use crate::base::Dim;
use crate::contact::{Meeting, Notice, Phase};
use crate::store::Level;

/// A pair of shapes that one listener matches. All those for the same two interactors make one event.
pub(super) struct Sighting<D: Dim> {
    pub rank: Rank,
    /// Breaks ties, since a stable sort would allocate.
    pub arrival: usize,
    pub found: Match,
    pub meeting: Meeting<D>,
}

/// A step's sightings, and the lists in which they are found.
#[derive(Default)]
pub(super) struct Sightings<D: Dim> {
    pub list: Vec<Sighting<D>>,
    levels: Vec<Level>,
    matcher: Matcher,
}

impl<D: Dim> Sightings<D> {
    pub fn find_all(&mut self, parts: &EventParts<'_, D>) {
        if !parts.listeners.changes.is_empty() {
            self.find_begins_and_ends(parts);
        }
        if parts.listeners.while_asleep > 0 {
            parts.pairs.all().for_each(|pair| self.find_ongoing(parts, pair));
        } else if !parts.listeners.ongoing.is_empty() {
            parts.pairs.watched().for_each(|pair| self.find_ongoing(parts, pair));
        }
    }

    fn find_begins_and_ends(&mut self, parts: &EventParts<'_, D>) {
        let Self { list, levels, matcher } = self;
        let (store, outbox, listeners) = (parts.store, parts.pairs.outbox(), &parts.listeners.changes);
        // One that was noted before a snapshot or a save may have lost a shape since, and with it its chains.
        let has_chains = |notice: &&Notice<D>| {
            notice.chains.is_some() || notice.meeting.shapes.iter().all(|shape| store.shapes().contains(shape.0))
        };
        let notices = outbox.notices.iter().filter(has_chains).map(|notice| (&notice.meeting, notice.chains.as_ref()));
        for (meeting, kept) in notices.chain(parts.history.meetings_of_step().iter().map(|meeting| (meeting, None))) {
            let shapes = meeting.shapes.map(|shape| shape.0.index);
            let sides = match kept {
                Some(chains) => Sides::new(meeting.kind, &outbox.levels, chains),
                None if listeners.may_cover(meeting.kind, store.digests(shapes)) => {
                    Sides::of(store, meeting.kind, shapes, levels)
                }
                None => continue,
            };
            matcher.match_all(listeners, sides, |rank, _, found| {
                list.push(Sighting { rank, arrival: list.len(), found, meeting: *meeting });
            });
        }
    }

    #[inline]
    fn find_ongoing(&mut self, parts: &EventParts<'_, D>, pair: u32) {
        let Self { list, levels, matcher } = self;
        let (store, head, listeners) = (parts.store, parts.pairs.head(pair), &parts.listeners.ongoing);
        if !(parts.pairs.state(pair).touching && listeners.may_cover(head.kind, store.digests(head.shapes))) {
            return;
        }
        let (awake, mut meeting) = (parts.trackers.any_awake(head.bodies), None);
        matcher.match_all(listeners, Sides::of(store, head.kind, head.shapes, levels), |rank, entry, found| {
            if awake || entry.terms.while_asleep {
                let meeting =
                    *meeting.get_or_insert_with(|| parts.pairs.meeting(store, parts.solver, pair, Phase::Ongoing));
                list.push(Sighting { rank, arrival: list.len(), found, meeting });
            }
        });
    }
}
