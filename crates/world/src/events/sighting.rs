//! Finds which listeners each of a step's begins, ends and touching pairs concerns, and at which levels.

use super::EventParts;
use super::listener::Listener;
use super::matching::{Match, for_matches};
use crate::base::Dim;
use crate::contact::{Meeting, Notice, Phase};
use crate::store::{Chains, Level};

/// A pair of shapes that one listener matches. All those for the same two interactors make one event.
pub(super) struct Sighting<D: Dim> {
    /// The listener's place in the order of calling.
    pub rank: usize,
    /// Breaks ties, since a stable sort would allocate.
    pub arrival: usize,
    pub found: Match,
    pub meeting: Meeting<D>,
}

/// A listener, after its place in the order of calling.
type Ranked<'a> = (usize, &'a Listener);

impl<D: Dim> EventParts<'_, D> {
    /// `scratch` is a list to work in.
    pub(super) fn sight_all(&self, sightings: &mut Vec<Sighting<D>>, scratch: &mut Vec<Level>) {
        self.sight_begins_and_ends(sightings, scratch);
        let sight_pair = |pair| self.sight_ongoing(pair, sightings, scratch);
        if self.listeners_of(true).any(|(_, listener)| listener.while_asleep) {
            self.pairs.all().for_each(sight_pair);
        } else if self.listeners_of(true).next().is_some() {
            self.pairs.watched().for_each(sight_pair);
        }
    }

    /// The listeners of ongoing interactions, or else those of begins and ends.
    fn listeners_of(&self, ongoing: bool) -> impl Iterator<Item = Ranked<'_>> {
        let all = self.listeners.events.iter().map(|entry| &entry.terms).enumerate();
        all.filter(move |(_, listener)| (listener.phase == Phase::Ongoing) == ongoing)
    }

    fn sight_begins_and_ends(&self, sightings: &mut Vec<Sighting<D>>, scratch: &mut Vec<Level>) {
        let (store, outbox, listeners) = (self.store, self.pairs.outbox(), || self.listeners_of(false));
        // One that was noted before a snapshot or a save may have lost a shape since, and with it its chains.
        let has_chains = |notice: &&Notice<D>| {
            notice.chains.is_some() || notice.meeting.shapes.iter().all(|shape| store.shapes().contains(shape.0))
        };
        let notices = outbox.notices.iter().filter(has_chains).map(|notice| (&notice.meeting, notice.chains.as_ref()));
        for (meeting, kept) in notices.chain(self.history.meetings_of_step().iter().map(|meeting| (meeting, None))) {
            let shapes = meeting.shapes.map(|shape| shape.0.index);
            if let Some(chains) = kept {
                listeners().for_each(|listener| sight(sightings, listener, meeting, &outbox.levels, chains));
            } else if listeners().any(|(_, listener)| listener.scope.may_cover(meeting.kind, store.digests(shapes))) {
                scratch.clear();
                let chains = store.chains(shapes, scratch);
                listeners().for_each(|listener| sight(sightings, listener, meeting, scratch, &chains));
            }
        }
    }

    #[inline]
    fn sight_ongoing(&self, pair: u32, sightings: &mut Vec<Sighting<D>>, scratch: &mut Vec<Level>) {
        let head = self.pairs.head(pair);
        let awake = self.trackers.any_awake(head.bodies);
        let hears = |(_, listener): &Ranked| {
            (awake || listener.while_asleep) && listener.scope.may_cover(head.kind, self.store.digests(head.shapes))
        };
        let hearers = || self.listeners_of(true).filter(hears);
        if self.pairs.state(pair).touching && hearers().next().is_some() {
            scratch.clear();
            let meeting = self.pairs.meeting(self.store, self.solver, pair, Phase::Ongoing);
            let chains = self.store.chains(head.shapes, scratch);
            hearers().for_each(|listener| sight(sightings, listener, &meeting, scratch, &chains));
        }
    }
}

/// Adds a sighting for each two levels of `chains` that the listener matches.
fn sight<D: Dim>(
    sightings: &mut Vec<Sighting<D>>,
    (rank, listener): Ranked,
    meeting: &Meeting<D>,
    levels: &[Level],
    chains: &Chains,
) {
    if listener.scope.kind.is_none_or(|kind| kind == meeting.kind) {
        for_matches(&listener.scope.selectors, levels, chains, |found| {
            sightings.push(Sighting { rank, arrival: sightings.len(), found, meeting: *meeting });
        });
    }
}
