//! Calling listeners after the step.
//!
//! No count is kept for pairs of bodies or compounds. Where a listener matches, their arbiters are counted as
//! they are now, and the step's begins and ends give what the count was before.

use super::event::Meeting;
use super::levels::{Chains, Level, Match, PairSearch, for_matches};
use super::listener::Callback;
use super::record::{Notice, Outbox};
use super::spares::Spares;
use super::{Arbiter, Event, Listener, Phase, Subject};
use crate::state::State;
use crate::{Dim, Handler, ListenerId, Tag, World};
use std::ops::Range;

/// One shape pair's share in an event for one listener.
struct Sighting<D: Dim> {
    /// The listener's place in the order of calling.
    rank: usize,
    /// Breaks ties, since a stable sort would allocate.
    arrival: usize,
    found: Match,
    meeting: Meeting<D>,
}

/// An event and who is to hear it: a listener, or else the step's handler.
struct Call<D: Dim> {
    rank: usize,
    arrival: usize,
    listener: Option<ListenerId>,
    event: Event<D>,
    /// Where its arbiters wait.
    arbiters: Range<usize>,
}

#[derive(Default)]
pub(crate) struct DeliveryScratch<D: Dim> {
    sightings: Vec<Sighting<D>>,
    levels: Vec<Level>,
    calls: Vec<Call<D>>,
    arbiters: Vec<Option<Arbiter<D>>>,
    search: PairSearch,
    spares: Spares<D>,
}

impl<D: Dim> World<D> {
    pub(crate) fn deliver_events(&mut self, handler: &mut Option<&mut dyn Handler<D>>) {
        let step = self.state.steps;
        self.state.outbox.notices.iter_mut().for_each(|notice| notice.meeting.step = step);
        let mut scratch = std::mem::take(&mut self.scratch.delivery);
        if !self.listeners.events.is_empty() {
            self.list_calls(&mut scratch);
        }

        self.state.drop_void_statuses();
        let (Outbox { notices, levels, statuses }, history) = (&mut self.state.outbox, &mut self.history);
        if !notices.is_empty() {
            history.meetings.extend(notices.drain(..).filter(|notice| !notice.silent).map(|notice| notice.meeting));
            history.meetings[history.step_start..].sort_unstable_by_key(Meeting::order);
        }
        levels.clear();
        statuses.sort_unstable_by_key(|event| (event.status, event.subject));
        statuses.iter_mut().for_each(|event| event.step = step);
        let first_status = history.statuses.len();
        history.statuses.append(statuses);

        let calls = &mut scratch.calls;
        if handler.is_some() {
            let events = history.meetings[history.step_start..].iter().copied().map(Event::between_shapes);
            let call = |(arrival, event)| Call { rank: usize::MAX, arrival, listener: None, event, arbiters: 0..0 };
            calls.extend(events.enumerate().map(call));
        }
        calls
            .sort_unstable_by_key(|call| (call.event.meeting.order(), call.rank, call.event.interactors, call.arrival));
        for Call { listener, mut event, arbiters, .. } in calls.drain(..) {
            event.arbiters = scratch.spares.list();
            event.arbiters.extend(scratch.arbiters[arbiters].iter_mut().filter_map(Option::take));
            match (listener, &mut *handler) {
                (Some(id), _) => self.call(id, |world, callback| {
                    if let Callback::Event(callback) = callback {
                        callback(world, &event);
                    }
                }),
                (None, Some(handler)) => self.run_user_code(|world| handler.event(world, &event)),
                (None, None) => {}
            }
            scratch.spares.recycle(event.arbiters);
        }
        scratch.arbiters.clear();
        self.scratch.delivery = scratch;
        if handler.is_some() || !self.listeners.statuses.is_empty() {
            self.deliver_statuses(first_status, handler);
        }
    }

    fn deliver_statuses(&mut self, first: usize, handler: &mut Option<&mut dyn Handler<D>>) {
        for place in first..self.history.statuses.len() {
            let Some(event) = self.history.statuses.get(place).cloned() else { return };
            let built_in = if matches!(event.subject, Subject::Body(_)) { Tag::ANY_BODY } else { Tag::ANY_JOINT };
            let hearers = self.listeners.statuses.iter();
            let hearers = hearers.filter(|entry| {
                entry.terms.status == event.status && entry.terms.selector.matches(built_in, &event.tags)
            });
            for id in hearers.map(|entry| entry.id).collect::<Vec<_>>() {
                self.call(id, |world, callback| {
                    if let Callback::Status(callback) = callback {
                        callback(world, &event);
                    }
                });
            }
            if let Some(handler) = handler {
                self.run_user_code(|world| handler.status(world, &event));
            }
        }
    }

    /// Every event is made before any callback can change the world.
    fn list_calls(&self, scratch: &mut DeliveryScratch<D>) {
        let DeliveryScratch { sightings, levels, calls, arbiters, search, spares } = scratch;
        self.sight_all(sightings, levels);
        let event_of = |sighting: &Sighting<D>| (sighting.rank, sighting.found.interactors);
        sightings.sort_unstable_by_key(|sighting| (event_of(sighting), sighting.meeting.order(), sighting.arrival));
        for sightings in sightings.chunk_by(|a, b| event_of(a) == event_of(b)) {
            let (rank, entry) = (sightings[0].rank, &self.listeners.events[sightings[0].rank]);
            if let Some((event, pairs)) = self.state.event_from(&entry.terms, sightings, search) {
                let start = arbiters.len();
                arbiters.extend(self.state.arbiters_among(event.interactors[0], pairs, spares).map(Some));
                calls.push(Call { rank, arrival: 0, listener: Some(entry.id), event, arbiters: start..arbiters.len() });
            }
        }
        sightings.clear();
    }

    fn sight_all(&self, sightings: &mut Vec<Sighting<D>>, scratch: &mut Vec<Level>) {
        let (state, listeners) = (&self.state, || self.listeners.events.iter().map(|entry| &entry.terms).enumerate());
        let ongoing = || listeners().filter(|(_, listener)| listener.phase == Phase::Ongoing);
        let edges = || listeners().filter(|(_, listener)| listener.phase != Phase::Ongoing);
        let mut sight =
            |(rank, listener): (usize, &Listener), meeting: &Meeting<D>, levels: &[Level], chains: &Chains| {
                if listener.scope.kind.is_none_or(|kind| kind == meeting.kind) {
                    for_matches(&listener.scope.selectors, levels, chains, |found| {
                        sightings.push(Sighting { rank, arrival: sightings.len(), found, meeting: *meeting })
                    });
                }
            };

        // One that was noted before a snapshot or a save may have lost a shape since, and with it its chains.
        let has_chains = |notice: &&Notice<D>| {
            notice.chains.is_some() || notice.meeting.shapes.iter().all(|shape| state.shapes.contains(shape.0))
        };
        let notices =
            state.outbox.notices.iter().filter(has_chains).map(|notice| (&notice.meeting, notice.chains.as_ref()));
        for (meeting, kept) in
            notices.chain(self.history.meetings[self.history.step_start..].iter().map(|meeting| (meeting, None)))
        {
            let shapes = meeting.shapes.map(|shape| shape.0.index);
            if let Some(chains) = kept {
                edges().for_each(|listener| sight(listener, meeting, &state.outbox.levels, chains));
            } else if edges().any(|(_, listener)| listener.scope.may_cover(meeting.kind, state.digests(shapes))) {
                scratch.clear();
                let chains = state.chains(shapes, scratch);
                edges().for_each(|listener| sight(listener, meeting, scratch, &chains));
            }
        }

        let mut sight_ongoing = |pair: u32| {
            let head = &state.pairs.heads[pair as usize];
            let awake = head.bodies.iter().any(|&body| state.trackers[body as usize].is_awake());
            let hears = |listener: &Listener| {
                (awake || listener.while_asleep) && listener.scope.may_cover(head.kind, state.digests(head.shapes))
            };
            if state.pairs.states[pair as usize].touching && ongoing().any(|(_, listener)| hears(listener)) {
                scratch.clear();
                let (meeting, chains) = (state.meeting(pair, Phase::Ongoing), state.chains(head.shapes, scratch));
                ongoing()
                    .filter(|(_, listener)| hears(listener))
                    .for_each(|listener| sight(listener, &meeting, scratch, &chains));
            }
        };
        if ongoing().any(|(_, listener)| listener.while_asleep) {
            (0..state.pairs.heads.len() as u32).filter(|&pair| state.pairs.is_live(pair)).for_each(sight_ongoing);
        } else if ongoing().next().is_some() {
            state.pairs.watched.iter().for_each(|watch| sight_ongoing(watch.pair));
        }
    }
}

impl<D: Dim> State<D> {
    /// `sightings` are all of one listener and one pair of interactors. It gives the pairs between those too.
    fn event_from<'a>(
        &self,
        listener: &Listener,
        sightings: &[Sighting<D>],
        search: &'a mut PairSearch,
    ) -> Option<(Event<D>, &'a [u32])> {
        let Sighting { found, meeting, .. } =
            sightings.iter().find(|sighting| sighting.meeting.phase == listener.phase)?;
        let [own, other] = found.interactors;
        let pairs = self.pairs_between(own, Some(other), listener.scope.kind, search);
        let touching = pairs.iter().filter(|&&pair| self.pairs.states[pair as usize].touching).count();
        let count = |phase| sightings.iter().filter(|sighting| sighting.meeting.phase == phase).count();
        let (had, has) = (touching + count(Phase::End) > count(Phase::Begin), touching > 0);
        let fires = match listener.phase {
            Phase::Begin => has && !had,
            Phase::End => had && !has,
            Phase::Ongoing => true,
        };
        let meeting = if found.flipped { meeting.flipped() } else { *meeting };
        let Match { interactors, user_data, .. } = *found;
        fires.then_some((Event { meeting, interactors, user_data, arbiters: Vec::new() }, pairs))
    }
}
