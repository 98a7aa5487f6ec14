//! The begins, ends, wakes, sleeps and breaks that have happened since the last call to step.

use super::event::Event;
use crate::base::Dim;
use crate::bounds::Trackers;
use crate::contact::{Meeting, Outbox, Pairs, Phase, Touches};
use crate::island::{Status, StatusEvent, Subject};
use crate::store::Store;
use scruff_filter::Interaction;
use scruff_solver::Solver;
use scruff_tasks::Scheduler;
use std::ops::Range;

/// Begins and ends that are worth handing to another thread.
const GRAIN: usize = 24;

const UNCHANGED: u64 = u64::MAX;

#[derive(Default)]
pub(crate) struct History<D: Dim> {
    meetings: Vec<Meeting<D>>,
    statuses: Vec<StatusEvent>,
    /// Where the present step's meetings start.
    step_start: usize,
    /// Pairs that begin or end, each after the key that it is sorted by.
    changes: Vec<(u64, u32)>,
}

impl<D: Dim> History<D> {
    pub fn clear(&mut self) {
        self.meetings.clear();
        self.statuses.clear();
    }

    /// The begins and ends between shapes, in the order of delivery.
    pub fn events(&self) -> impl Iterator<Item = Event<D>> {
        self.meetings.iter().copied().map(Event::between_shapes)
    }

    pub fn statuses(&self) -> &[StatusEvent] {
        &self.statuses
    }

    pub(super) fn meetings_of_step(&self) -> &[Meeting<D>] {
        &self.meetings[self.step_start..]
    }

    /// Finds which of the candidates have begun or ceased to touch in this step or been hit, and empties the lists.
    pub fn record_touches(
        &mut self,
        store: &Store<D>,
        solver: &Solver<D>,
        pairs: &mut Pairs<D>,
        Touches { candidates, retaken, .. }: &mut Touches<D>,
        scheduler: &mut Scheduler,
    ) {
        let changes = &mut self.changes;
        retaken.sort_unstable_by_key(|&(pair, _)| pair);
        let blow = |pair: u32| Some(retaken[retaken.binary_search_by_key(&pair, |&(pair, _)| pair).ok()?].1);
        changes.resize(candidates.len(), (UNCHANGED, 0));
        scheduler.for_chunks(changes, 4 * GRAIN, |first, changes| {
            for (change, &pair) in changes.iter_mut().zip(&candidates[first..]) {
                let is_hit = || blow(pair).map_or_else(|| pairs.is_hit(store, solver, pair), |blow| blow.is_some());
                *change = (order_of_change(solver, pairs, pair, is_hit), pair);
            }
        });
        candidates.clear();
        changes.retain(|&(order, _)| order != UNCHANGED);
        changes.sort_unstable_by_key(|&(order, _)| order);
        changes.dedup();
        changes.iter().for_each(|&(order, pair)| pairs.state_mut(pair).touching = phase_in(order) != Phase::End);

        self.step_start = self.meetings.len();
        self.meetings.resize(self.step_start + changes.len(), Meeting::default());
        scheduler.for_chunks(&mut self.meetings[self.step_start..], GRAIN, |first, meetings| {
            // Ids and user data are scattered over cold records, and a short loop lets their loads overlap.
            for (meeting, &(order, pair)) in meetings.iter_mut().zip(&changes[first..]) {
                *meeting = Meeting::between(store, pairs.head(pair).kind, phase_in(order), pairs.head(pair).shapes);
            }
            for (meeting, &(_, pair)) in meetings.iter_mut().zip(&changes[first..]) {
                match blow(pair).flatten() {
                    Some(blow) => *meeting = Meeting { phase: meeting.phase, ..blow },
                    None => pairs.locate(store, solver, pair, meeting),
                }
            }
        });
        retaken.clear();
    }

    /// Empties the outbox into this step's meetings.
    pub(super) fn take_notices(&mut self, Outbox { notices, levels }: &mut Outbox<D>) {
        if !notices.is_empty() {
            self.meetings.extend(notices.drain(..).filter(|notice| !notice.silent).map(|notice| notice.meeting));
            self.meetings[self.step_start..].sort_unstable_by_key(Meeting::order);
        }
        levels.clear();
    }

    /// Empties `statuses` into the history, in the order of delivery, and gives their places there.
    pub(super) fn take_statuses(
        &mut self,
        store: &Store<D>,
        trackers: &Trackers,
        statuses: &mut Vec<StatusEvent>,
    ) -> Range<usize> {
        // Removing a sleeper, or changing its type, wakes its island and so itself. That is not worth an event.
        statuses.retain(|event| match event.subject {
            Subject::Body(id) => store.body_index(id).is_ok_and(|body| trackers[body].is_loose()),
            Subject::Joint(id) => store.joint_index(id).is_ok() || event.status == Status::Break,
        });
        statuses.sort_unstable_by_key(|event| (event.status, event.subject));
        statuses.iter_mut().for_each(|event| event.step = store.steps());
        let first = self.statuses.len();
        self.statuses.append(statuses);
        first..self.statuses.len()
    }
}

/// Where a pair's begin, hit or end comes among the events, or [`UNCHANGED`].
fn order_of_change<D: Dim>(solver: &Solver<D>, pairs: &Pairs<D>, pair: u32, is_hit: impl Fn() -> bool) -> u64 {
    let phase = match pairs.is_live(pair).then(|| (pairs.state(pair).touching, touches(solver, pairs, pair))) {
        Some((true, false)) => Phase::End,
        Some((false, true)) => Phase::Begin,
        Some((true, true)) if is_hit() => Phase::Hit,
        _ => return UNCHANGED,
    };
    // Slots take fewer than 30 bits, which leaves room above them for the kind and the phase.
    let head = pairs.head(pair);
    let (low, high) = (head.order() >> 32, head.order() & u64::from(u32::MAX));
    (head.kind as u64) << 62 | (phase as u64) << 60 | low << 30 | high
}

fn phase_in(order: u64) -> Phase {
    [Phase::End, Phase::Begin, Phase::Hit, Phase::Ongoing][(order >> 60) as usize % 4]
}

fn touches<D: Dim>(solver: &Solver<D>, pairs: &Pairs<D>, pair: u32) -> bool {
    match pairs.head(pair).kind {
        Interaction::Collision => pairs.contacts_of(pair).any(|id| solver.contact(id).impulses.touching > 0.0),
        _ => pairs.state(pair).overlapping,
    }
}
