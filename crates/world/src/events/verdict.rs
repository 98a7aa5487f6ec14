//! What pre listeners have answered, and how it takes effect.

use super::levels::PairSearch;
use super::{Answer, Arbiter};
use crate::constants::NONE;
use crate::state::State;
use crate::{Dim, Interaction, Interactor};

/// Two interactors in rising order, and a kind of interaction.
pub(super) type Topic = ([Interactor; 2], Interaction);

/// What has been answered for one pair of interactors and one kind, since they came together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    pub key: Topic,
    pub answer: Option<Answer>,
    /// The step in which they were last asked about.
    pub asked_at: u64,
    /// The step in which they were last seen together.
    pub seen_at: u64,
}

impl<D: Dim> State<D> {
    pub(super) fn is_together(&self, pair: u32) -> bool {
        let state = &self.pairs.states[pair as usize];
        state.first != NONE || state.overlapping
    }

    pub(super) fn verdict_place(&self, key: Topic) -> Option<usize> {
        self.verdicts.binary_search_by_key(&key, |verdict| verdict.key).ok()
    }

    /// Merges in a blank verdict for each of `keys`, which are new and rising. No old one moves twice.
    pub(super) fn open_verdicts(&mut self, keys: &[Topic]) {
        let (blank, mut end) = (|key| Verdict { key, answer: None, asked_at: 0, seen_at: 0 }, self.verdicts.len());
        self.verdicts.extend(keys.iter().copied().map(blank));
        for (before, &key) in keys.iter().enumerate().rev() {
            let place = self.verdicts[..end].partition_point(|verdict| verdict.key < key);
            self.verdicts.copy_within(place..end, place + before + 1);
            (self.verdicts[place + before], end) = (blank(key), place);
        }
    }

    /// The answer at the innermost level that has one.
    pub(super) fn answer_for(&self, kind: Interaction, shapes: [u32; 2]) -> Option<Answer> {
        if self.verdicts.is_empty() {
            return None;
        }
        let [first, second] = shapes;
        let keys = self.chain(first, second).flat_map(|a| self.chain(second, first).map(move |b| [a.min(b), a.max(b)]));
        keys.filter_map(|key| self.verdict_place((key, kind))).find_map(|place| self.verdicts[place].answer)
    }

    /// Goes through the verdicts that no question has named in this step, since their pairs sleep, have parted, or
    /// have lost their listener. It forgets those that have run out, and rules by the lasting ones.
    pub(super) fn review_unseen_verdicts(&mut self, rulings: &mut Vec<(u32, bool)>, search: &mut PairSearch) {
        let mut verdicts = std::mem::take(&mut self.verdicts);
        verdicts.retain(|&Verdict { key: ([first, second], kind), answer, seen_at, .. }| {
            if seen_at == self.steps {
                return true;
            }
            let Some(answer) = answer else { return false };
            let pairs = self.pairs_between(first, Some(second), Some(kind), search);
            let mut pairs = pairs.iter().copied().filter(|&pair| self.is_together(pair));
            let sleeps = |pair: u32| !self.pairs.heads[pair as usize].is_watched();
            if answer == Answer::Ignore {
                rulings.extend(pairs.clone().filter(|&pair| !sleeps(pair)).map(|pair| (pair, true)));
            }
            pairs.any(|pair| answer.lasts() || sleeps(pair))
        });
        self.verdicts = verdicts;
    }

    pub(super) fn keep_from_sleep(&mut self, shapes: [u32; 2]) {
        for shape in shapes {
            self.trackers[self.shapes[shape].body as usize].rest_time = 0.0;
        }
    }

    pub(super) fn rule(&mut self, pair: u32, ignored: bool, candidates: &mut Vec<u32>) {
        let state = &mut self.pairs.states[pair as usize];
        let (was_ignored, touching) = (std::mem::replace(&mut state.ignored, ignored), state.touching);
        if ignored {
            self.unlink_pair(pair);
            if !was_ignored {
                self.reconsider_sleep(self.pairs.heads[pair as usize].bodies);
            }
            // The solver will not follow its gaps or find whether it touches, so the narrow phase must.
            self.pairs.invalidate(pair);
            let tolerances = self.settings.tolerances();
            let reach = if touching { tolerances.speculative } else { tolerances.slop };
            for id in self.pairs.contacts_of(pair) {
                let contact = self.solver.contact_mut(id);
                let separations = contact.impulses.separations;
                let touches = (0..contact.patch.count as usize).any(|point| separations[point] <= reach);
                contact.impulses =
                    scruff_solver::Impulses { separations, touching: f32::from(touches), ..Default::default() };
            }
            candidates.push(pair);
        } else if was_ignored {
            self.agenda.unlinked_pairs.push(pair);
        }
    }

    /// Takes over what a pre listener has changed in `arbiter`.
    pub(super) fn adopt(&mut self, pair: u32, arbiter: &Arbiter<D>) {
        for id in self.pairs.contacts_of(pair) {
            let surface = &mut self.solver.contact_mut(id).surface;
            (surface.friction, surface.restitution) = (arbiter.friction, arbiter.restitution);
        }
        self.pairs.states[pair as usize].customized = true;
        if let Some(id) = self.pairs.immersion_of(pair) {
            let immersed = *self.solver.body(self.pairs.heads[pair as usize].bodies[1]);
            let immersion = self.solver.immersion_mut(id);
            (immersion.volume, immersion.capacity) = (arbiter.volume, arbiter.volume);
            immersion.anchor = -immersed.center_from(arbiter.meeting.point);
            (immersion.waterplane, immersion.waterplane_moment, immersion.waterplane_spread) = Default::default();
            self.pairs.invalidate(pair);
        }
    }
}
