//! Noting what has happened, for the step to deliver.

use super::event::Meeting;
use super::levels::{Chains, Level};
use super::{Event, Phase, Status, StatusEvent, Subject};
use crate::state::State;
use crate::step::Scratch;
use crate::{Dim, Interaction, World};
use scruff_math::clone_in_place;

/// Begins and ends that are worth handing to another thread.
const GRAIN: usize = 24;

const UNCHANGED: u64 = u64::MAX;

/// A pair of shapes that began or ceased to touch, other than by the step's own findings.
#[derive(Clone, Debug)]
pub(crate) struct Notice<D: Dim> {
    pub meeting: Meeting<D>,
    /// The chains as they were, if they may have changed since.
    pub chains: Option<Chains>,
    /// The shapes only changed compounds, which levels below those must not hear of.
    pub silent: bool,
}

clone_in_place! {
    /// What the next step has to deliver.
    #[derive(Debug, Default)]
    pub(crate) struct Outbox<D: Dim> {
        pub notices: Vec<Notice<D>>,
        pub levels: Vec<Level>,
        pub statuses: Vec<StatusEvent>,
    }
}

/// What has been delivered since the last call to step.
#[derive(Default)]
pub(crate) struct History<D: Dim> {
    pub meetings: Vec<Meeting<D>>,
    pub statuses: Vec<StatusEvent>,
    /// The bodies that came to rest in the earlier steps of a call that takes several.
    pub settled: Vec<u32>,
    /// Where the present step's meetings start.
    pub step_start: usize,
}

impl<D: Dim> History<D> {
    pub fn clear(&mut self) {
        self.meetings.clear();
        self.statuses.clear();
        self.settled.clear();
    }
}

impl<D: Dim> World<D> {
    /// The begins and ends between shapes in the last step, in the order of delivery: sensor, fluid, collision,
    /// and within each, ends first. The list is yours, so you may change the world while you walk it.
    pub fn events(&self) -> Vec<Event<D>> {
        self.history.meetings.iter().copied().map(Event::between_shapes).collect()
    }

    /// The breaks, wakes and sleeps of the last step, in that order.
    pub fn status_events(&self) -> Vec<StatusEvent> {
        self.history.statuses.clone()
    }

    /// Finds which of the candidates have begun or ceased to touch.
    pub(crate) fn record_touches(&mut self) {
        let Self { state, scratch, history, team, .. } = self;
        let Scratch { sorted, candidates, .. } = scratch;
        sorted.resize(candidates.len(), (UNCHANGED, 0));
        team.for_chunks(sorted, 4 * GRAIN, |first, changes| {
            for (change, &pair) in changes.iter_mut().zip(&candidates[first..]) {
                *change = (state.order_of_change(pair), pair);
            }
        });
        candidates.clear();
        sorted.retain(|&(order, _)| order != UNCHANGED);
        sorted.sort_unstable_by_key(|&(order, _)| order);
        sorted.dedup();
        sorted.iter().for_each(|&(_, pair)| state.pairs.states[pair as usize].touching ^= true);

        history.step_start = history.meetings.len();
        history.meetings.resize(history.step_start + sorted.len(), Meeting::default());
        team.for_chunks(&mut history.meetings[history.step_start..], GRAIN, |first, meetings| {
            for (meeting, &(_, pair)) in meetings.iter_mut().zip(&sorted[first..]) {
                *meeting = state
                    .meeting(pair, if state.pairs.states[pair as usize].touching { Phase::Begin } else { Phase::End });
            }
        });
    }
}

impl<D: Dim> State<D> {
    /// Where a pair's begin or end comes among the events, or [`UNCHANGED`].
    fn order_of_change(&self, pair: u32) -> u64 {
        let was_touching = self.pairs.states[pair as usize].touching;
        if !self.pairs.is_live(pair) || self.touches(pair) == was_touching {
            return UNCHANGED;
        }
        // Slots take fewer than 30 bits, which leaves room above them for the kind and the phase.
        let head = &self.pairs.heads[pair as usize];
        let (low, high) = (head.order() >> 32, head.order() & u64::from(u32::MAX));
        (head.kind as u64) << 61 | u64::from(!was_touching) << 60 | low << 30 | high
    }

    fn touches(&self, pair: u32) -> bool {
        match self.pairs.heads[pair as usize].kind {
            Interaction::Collision => {
                self.pairs.contacts_of(pair).any(|id| self.solver.contact(id).impulses.touching > 0.0)
            }
            _ => self.pairs.states[pair as usize].overlapping,
        }
    }

    /// Notes the end of a pair that is about to be destroyed, if it had begun. Its chains are kept if one of
    /// their members is `leaving` the world.
    pub fn note_parting(&mut self, pair: u32, leaving: bool) {
        self.note(pair, Phase::End, leaving, false);
    }

    fn note(&mut self, pair: u32, phase: Phase, keep_chains: bool, silent: bool) {
        if self.pairs.states[pair as usize].touching {
            let mut levels = std::mem::take(&mut self.outbox.levels);
            let chains = keep_chains.then(|| self.chains(self.pairs.heads[pair as usize].shapes, &mut levels));
            self.outbox.levels = levels;
            self.outbox.notices.push(Notice { meeting: self.meeting(pair, phase), chains, silent });
        }
    }

    /// Makes a change to the compounds that hold `shapes`. Their pairs end on the old chains and begin on the new,
    /// which cancels at every level that is on both.
    pub fn rechain(&mut self, shapes: &[u32], change: impl FnOnce(&mut Self)) {
        let mut pairs: Vec<u32> = shapes.iter().flat_map(|&shape| self.pairs_of(shape)).collect();
        pairs.sort_unstable_by_key(|&pair| self.pairs.heads[pair as usize].order());
        pairs.dedup();
        pairs.iter().for_each(|&pair| self.note(pair, Phase::End, true, true));
        change(self);
        pairs.iter().for_each(|&pair| self.note(pair, Phase::Begin, true, true));
        shapes.iter().for_each(|&shape| self.inherit(shape));
    }

    /// Removing a sleeper, or changing its type, wakes its island and so itself. That is no news.
    pub(super) fn drop_void_statuses(&mut self) {
        let Self { outbox, bodies, joints, trackers, .. } = self;
        outbox.statuses.retain(|event| match event.subject {
            Subject::Body(id) => bodies.contains(id.0) && trackers[id.0.index as usize].dynamic,
            Subject::Joint(id) => joints.contains(id.0) || event.status == Status::Break,
        });
    }

    pub fn note_body(&mut self, body: u32, status: Status) {
        let (subject, spec) = (Subject::Body(self.body_id(body)), &self.bodies[body].spec);
        self.outbox.statuses.push(StatusEvent {
            step: 0,
            status,
            subject,
            user_data: spec.user_data,
            tags: spec.tags.clone(),
        });
    }

    pub fn note_joint(&mut self, joint: u32, status: Status) {
        let (subject, spec) = (Subject::Joint(self.joint_id(joint)), &self.joints[joint].spec);
        self.outbox.statuses.push(StatusEvent {
            step: 0,
            status,
            subject,
            user_data: spec.user_data,
            tags: spec.tags.clone(),
        });
    }
}
