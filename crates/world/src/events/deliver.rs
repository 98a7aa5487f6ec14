//! Calling listeners after the step.
//!
//! No count is kept for pairs of bodies or compounds. Where a listener matches, their arbiters are counted as
//! they are now, and the step's begins and ends give what the count was before.

use super::arbiter::Arbiter;
use super::event::Event;
use super::listener::Listener;
use super::matching::Match;
use super::pool::ArbiterPool;
use super::registry::Rank;
use super::search::PairSearch;
use super::sighting::{Sighting, Sightings};
use super::{Audience, EventParts};
use crate::base::{Dim, ListenerId, Tag};
use crate::contact::{Meeting, Phase};
use crate::island::Subject;

use std::ops::Range;

/// The step's handler comes after every listener.
const HANDLER: Rank = (i32::MAX, u64::MAX);

/// An event and who is to hear it: a listener, or else the step's handler.
struct Call<D: Dim> {
    rank: Rank,
    arrival: usize,
    listener: Option<ListenerId>,
    event: Event<D>,
    /// Its arbiters' places in [`Delivery::arbiters`].
    arbiters: Range<usize>,
}

/// The lists that delivery works in. They hold nothing from one step to the next.
#[derive(Default)]
pub(crate) struct Delivery<D: Dim> {
    sightings: Sightings<D>,
    ranks: Vec<Rank>,
    hearers: Vec<ListenerId>,
    calls: Vec<Call<D>>,
    arbiters: Vec<Option<Arbiter<D>>>,
    search: PairSearch,
    pool: ArbiterPool<D>,
}

impl<D: Dim> Delivery<D> {
    pub fn deliver(&mut self, audience: &mut impl Audience<D>) {
        let has_handler = audience.has_handler();
        let parts = audience.lend();
        parts.pairs.outbox_mut().notices.iter_mut().for_each(|notice| notice.meeting.step = parts.store.steps());
        self.list_calls(&parts);
        parts.history.take_notices(parts.pairs.outbox_mut());
        let statuses = parts.history.take_statuses(parts.store, parts.trackers, parts.statuses);
        if has_handler {
            let events = parts.history.meetings_of_step().iter().copied().map(Event::between_shapes);
            let call = |(arrival, event)| Call { rank: HANDLER, arrival, listener: None, event, arbiters: 0..0 };
            self.calls.extend(events.enumerate().map(call));
        }
        self.make_calls(audience);
        if has_handler || !audience.lend().listeners.statuses.is_empty() {
            self.deliver_statuses(audience, statuses);
        }
    }

    /// Every event is made before any callback can change the world.
    fn list_calls(&mut self, parts: &EventParts<'_, D>) {
        self.sightings.find_all(parts);
        let Self { sightings: Sightings { list: sightings, .. }, calls, arbiters, search, pool, .. } = self;
        let event_of = |sighting: &Sighting<D>| (sighting.rank, sighting.found.interactors);
        sightings.sort_unstable_by_key(|sighting| (event_of(sighting), sighting.meeting.order(), sighting.arrival));
        for sightings in sightings.chunk_by(|a, b| event_of(a) == event_of(b)) {
            let rank = sightings[0].rank;
            let entry = parts.listeners.get(rank).expect("no callback has run since it was sighted");
            if let Some((event, pairs)) = event_from(parts, &entry.terms, sightings, search) {
                let start = arbiters.len();
                arbiters.extend(parts.arbiters().among(event.interactors[0], pairs, pool).map(Some));
                calls.push(Call { rank, arrival: 0, listener: Some(entry.id), event, arbiters: start..arbiters.len() });
            }
        }
        sightings.clear();
    }

    fn make_calls(&mut self, audience: &mut impl Audience<D>) {
        self.calls
            .sort_unstable_by_key(|call| (call.event.meeting.order(), call.rank, call.event.interactors, call.arrival));
        for Call { listener, mut event, arbiters, .. } in self.calls.drain(..) {
            event.arbiters = self.pool.list();
            event.arbiters.extend(self.arbiters[arbiters].iter_mut().filter_map(Option::take));
            audience.tell(listener, &event);
            self.pool.recycle(event.arbiters);
        }
        self.arbiters.clear();
    }

    /// `places` are in the history's list.
    fn deliver_statuses(&mut self, audience: &mut impl Audience<D>, places: Range<usize>) {
        for place in places {
            let EventParts { history, listeners, .. } = audience.lend();
            let Some(event) = history.statuses().get(place).cloned() else { return };
            let built_in = if matches!(event.subject, Subject::Body(_)) { Tag::ANY_BODY } else { Tag::ANY_JOINT };
            for (_, entry) in listeners.statuses.filed_under(event.tags.iter().chain([built_in]), &mut self.ranks) {
                let hears = entry.terms.status == event.status && entry.terms.selector.matches(built_in, &event.tags);
                self.hearers.extend(hears.then_some(entry.id));
            }
            self.hearers.drain(..).for_each(|id| audience.tell_status(Some(id), &event));
            audience.tell_status(None, &event);
        }
    }
}

/// The event, if any, that comes of all the `sightings` of one listener and two interactors, with the pairs between
/// those two.
fn event_from<'a, D: Dim>(
    parts: &EventParts<'_, D>,
    listener: &Listener,
    sightings: &[Sighting<D>],
    search: &'a mut PairSearch,
) -> Option<(Event<D>, &'a [u32])> {
    let Sighting { found, meeting, .. } = if listener.phase == Phase::Hit {
        let least = parts.store.settings().bounce_threshold_in_force();
        let hits = sightings.iter().filter(|sighting| sighting.meeting.speed > least || sighting.meeting.gave_way);
        hits.max_by_key(|sighting| sighting.meeting.hardness())?
    } else {
        sightings.iter().find(|sighting| sighting.meeting.phase == listener.phase)?
    };
    let [own, other] = found.interactors;
    let pairs = search.between(parts.store, parts.pairs, own, Some(other), listener.scope.kind);
    let touching = pairs.iter().filter(|&&pair| parts.pairs.state(pair).touching).count();
    let count = |phase| sightings.iter().filter(|sighting| sighting.meeting.phase == phase).count();
    let (had, has) = (touching + count(Phase::End) > count(Phase::Begin), touching > 0);
    let fires = match listener.phase {
        Phase::Begin => has && !had,
        Phase::End => had && !has,
        Phase::Hit | Phase::Ongoing => true,
    };
    let meeting = Meeting { phase: listener.phase, ..if found.flipped { meeting.flipped() } else { *meeting } };
    let Match { interactors, user_data, .. } = *found;
    fires.then_some((Event { meeting, interactors, user_data, arbiters: Vec::new() }, pairs))
}
