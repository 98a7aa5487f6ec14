//! Calling listeners after the step.
//!
//! No count is kept for pairs of bodies or compounds. Where a listener matches, their arbiters are counted as
//! they are now, and the step's begins and ends give what the count was before.

use super::event::Meeting;
use super::levels::{Chains, Level, Match, for_matches};
use super::listener::Callback;
use super::record::{Notice, Outbox};
use super::{Event, Listener, Phase, Subject};
use crate::state::State;
use crate::{Dim, Handler, ListenerId, Tag, World};

/// One shape pair's share in an event for one listener.
struct Sighting<D: Dim> {
    /// The listener's place in the order of calling.
    rank: usize,
    found: Match,
    meeting: Meeting<D>,
}

/// An event and who is to hear it: a listener, or else the step's handler.
struct Call<D: Dim> {
    rank: usize,
    listener: Option<ListenerId>,
    event: Event<D>,
}

impl<D: Dim> World<D> {
    pub(crate) fn deliver_events(&mut self, handler: &mut Option<&mut dyn Handler<D>>) {
        let step = self.state.steps;
        self.state.outbox.notices.iter_mut().for_each(|notice| notice.meeting.step = step);
        let mut calls = if self.listeners.events.is_empty() { Vec::new() } else { self.listener_calls() };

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

        if handler.is_some() {
            let events = history.meetings[history.step_start..].iter().copied().map(Event::between_shapes);
            calls.extend(events.map(|event| Call { rank: usize::MAX, listener: None, event }));
        }
        calls.sort_by_key(|call| (call.event.meeting.order(), call.rank, call.event.interactors));
        for Call { listener, event, .. } in calls {
            match (listener, &mut *handler) {
                (Some(id), _) => self.call(id, |world, callback| {
                    if let Callback::Event(callback) = callback {
                        callback(world, &event);
                    }
                }),
                (None, Some(handler)) => self.run_user_code(|world| handler.event(world, &event)),
                (None, None) => {}
            }
        }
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
    fn listener_calls(&self) -> Vec<Call<D>> {
        let mut sightings = self.sightings();
        sightings.sort_by_key(|sighting| (sighting.rank, sighting.found.interactors, sighting.meeting.order()));
        let same_event =
            |a: &Sighting<D>, b: &Sighting<D>| (a.rank, a.found.interactors) == (b.rank, b.found.interactors);
        let calls = sightings.chunk_by(same_event).filter_map(|sightings| {
            let (rank, entry) = (sightings[0].rank, &self.listeners.events[sightings[0].rank]);
            Some(Call { rank, listener: Some(entry.id), event: self.state.event_from(&entry.terms, sightings)? })
        });
        calls.collect()
    }

    fn sightings(&self) -> Vec<Sighting<D>> {
        let (state, mut sightings, mut scratch) = (&self.state, Vec::new(), Vec::new());
        let listeners = self.listeners.events.iter().map(|entry| &entry.terms).enumerate();
        let (ongoing, edges): (Vec<_>, Vec<_>) = listeners.partition(|(_, listener)| listener.phase == Phase::Ongoing);
        let mut sight =
            |(rank, listener): (usize, &Listener), meeting: &Meeting<D>, levels: &[Level], chains: &Chains| {
                if listener.scope.kind.is_none_or(|kind| kind == meeting.kind) {
                    for_matches(&listener.scope.selectors, levels, chains, |found| {
                        sightings.push(Sighting { rank, found, meeting: *meeting })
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
                edges.iter().for_each(|&listener| sight(listener, meeting, &state.outbox.levels, chains));
            } else if edges.iter().any(|(_, listener)| listener.scope.may_cover(meeting.kind, state.digests(shapes))) {
                scratch.clear();
                let chains = state.chains(shapes, &mut scratch);
                edges.iter().for_each(|&listener| sight(listener, meeting, &scratch, &chains));
            }
        }

        let mut sight_ongoing = |pair: u32| {
            let head = &state.pairs.heads[pair as usize];
            let awake = head.bodies.iter().any(|&body| state.trackers[body as usize].is_awake());
            let hears = |listener: &Listener| {
                (awake || listener.while_asleep) && listener.scope.may_cover(head.kind, state.digests(head.shapes))
            };
            if state.pairs.states[pair as usize].touching && ongoing.iter().any(|(_, listener)| hears(listener)) {
                scratch.clear();
                let (meeting, chains) = (state.meeting(pair, Phase::Ongoing), state.chains(head.shapes, &mut scratch));
                ongoing
                    .iter()
                    .filter(|(_, listener)| hears(listener))
                    .for_each(|&listener| sight(listener, &meeting, &scratch, &chains));
            }
        };
        if ongoing.iter().any(|(_, listener)| listener.while_asleep) {
            (0..state.pairs.heads.len() as u32).filter(|&pair| state.pairs.is_live(pair)).for_each(sight_ongoing);
        } else if !ongoing.is_empty() {
            state.pairs.watched.iter().for_each(|watch| sight_ongoing(watch.pair));
        }
        sightings
    }
}

impl<D: Dim> State<D> {
    /// `sightings` are all of one listener and one pair of interactors.
    fn event_from(&self, listener: &Listener, sightings: &[Sighting<D>]) -> Option<Event<D>> {
        let Sighting { found, meeting, .. } =
            sightings.iter().find(|sighting| sighting.meeting.phase == listener.phase)?;
        let arbiters = self.arbiters_between(found.interactors[0], Some(found.interactors[1]), listener.scope.kind);
        let count = |phase| sightings.iter().filter(|sighting| sighting.meeting.phase == phase).count();
        let (had, has) = (arbiters.len() + count(Phase::End) > count(Phase::Begin), !arbiters.is_empty());
        let fires = match listener.phase {
            Phase::Begin => has && !had,
            Phase::End => had && !has,
            Phase::Ongoing => true,
        };
        let meeting = if found.flipped { meeting.flipped() } else { *meeting };
        fires.then_some(Event { meeting, interactors: found.interactors, user_data: found.user_data, arbiters })
    }
}
