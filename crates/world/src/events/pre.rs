//! Pre listeners, which are asked inside the step whether two interactors are to act on each other.

use super::levels::{Level, Match, for_matches};
use super::listener::Callback;
use super::{Arbiter, ContactPoint, Phase, PreListener};
use crate::constants::NONE;
use crate::state::State;
use crate::step::Impact;
use crate::{Dim, Error, Handler, Interaction, Interactor, ListenerId, World, check};
use scruff_math::Linear;

/// A pre listener's answer. An ignored arbiter applies no force, but still begins and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// They interact, and nobody is asked again until they have parted.
    Accept,
    /// They do not, and nobody is asked again until they have parted.
    Ignore,
    /// They interact in this step.
    AcceptOnce,
    /// They do not in this step.
    IgnoreOnce,
}

impl Answer {
    fn lasts(self) -> bool {
        matches!(self, Self::Accept | Self::Ignore)
    }

    fn ignores(self) -> bool {
        matches!(self, Self::Ignore | Self::IgnoreOnce)
    }
}

/// What a pre listener is asked about. Its changes hold for all the arbiters.
#[derive(Debug)]
pub struct Pre<D: Dim> {
    interactors: [Interactor; 2],
    user_data: [u64; 2],
    arbiters: Vec<Arbiter<D>>,
    /// Whether the surface, and the overlap, have been changed.
    changed: [bool; 2],
}

impl<D: Dim> Pre<D> {
    /// The shapes, bodies or compounds that the selectors matched, in their order.
    pub fn interactors(&self) -> [Interactor; 2] {
        self.interactors
    }

    /// Their user data.
    pub fn user_data(&self) -> [u64; 2] {
        self.user_data
    }

    /// The first of [`Pre::arbiters`].
    pub fn arbiter(&self) -> &Arbiter<D> {
        &self.arbiters[0]
    }

    /// The arbiters of one kind between the two; at least one.
    pub fn arbiters(&self) -> &[Arbiter<D>] {
        &self.arbiters
    }

    /// Sets a collision's friction, until the shapes part.
    pub fn set_friction(&mut self, friction: f32) -> Result<(), Error> {
        check::not_negative("friction", friction)
            .map(|_| self.change(Interaction::Collision, |arbiter| arbiter.friction = friction))
    }

    /// Sets a collision's restitution, until the shapes part.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<(), Error> {
        check::within("restitution", restitution, 0.0, 1.0)?;
        self.change(Interaction::Collision, |arbiter| arbiter.restitution = restitution);
        Ok(())
    }

    /// Sets the size of a fluid's overlap (m³; m² in 2D), for this step.
    pub fn set_overlap(&mut self, overlap: f32) -> Result<(), Error> {
        check::not_negative("overlap", overlap)
            .map(|_| self.change(Interaction::Fluid, |arbiter| arbiter.volume = overlap))
    }

    /// Sets the centroid of a fluid's overlap in the world (m), for this step.
    pub fn set_centroid(&mut self, centroid: impl Into<D::Point>) -> Result<(), Error> {
        let centroid = check::vector("centroid", D::vector_in(centroid))?;
        self.change(Interaction::Fluid, |arbiter| arbiter.meeting.point = centroid);
        Ok(())
    }

    fn change(&mut self, kind: Interaction, change: impl Fn(&mut Arbiter<D>)) {
        if self.arbiter().interaction() == kind {
            self.changed[usize::from(kind == Interaction::Fluid)] = true;
            self.arbiters.iter_mut().for_each(change);
        }
    }
}

/// What has been answered for one pair of interactors and one kind, since they came together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    /// The interactors are in rising order.
    pub key: ([Interactor; 2], Interaction),
    pub answer: Option<Answer>,
    /// The step in which they were last asked about.
    pub asked_at: u64,
    /// The step in which they were last seen together.
    pub seen_at: u64,
}

/// One listener's match on one pair of shapes.
#[derive(Clone, Copy)]
struct Question {
    /// `None` for the step's handler.
    listener: Option<ListenerId>,
    pure: bool,
    /// The precedence, and the place in the order of calling.
    rank: (i32, usize),
    found: Match,
    kind: Interaction,
    shapes: [u32; 2],
    /// `NONE` for shapes that a sweep has brought together.
    pair: u32,
}

impl Question {
    fn key(&self) -> ([Interactor; 2], Interaction) {
        let [first, second] = self.found.interactors;
        ([first.min(second), first.max(second)], self.kind)
    }
}

#[derive(Default)]
pub(crate) struct PreScratch {
    questions: Vec<Question>,
    levels: Vec<Level>,
    /// Pairs, and whether they are to be ignored; later entries overrule earlier ones.
    rulings: Vec<(u32, bool)>,
    /// What the step's handler asks to hear.
    handler: Option<PreListener>,
}

impl<D: Dim> World<D> {
    pub(crate) fn ask_pre_listeners(&mut self, handler: &mut Option<&mut dyn Handler<D>>) {
        self.scratch.pre.handler = None;
        if let Some(handler) = handler {
            self.run_user_code(|world| world.scratch.pre.handler = handler.pre_listener());
        }
        if !self.has_pre_listeners() && self.state.verdicts.is_empty() {
            return;
        }
        // Pairs between bodies at rest have just ceased to be watched, but may be new.
        let mut pairs = std::mem::take(&mut self.scratch.sorted);
        pairs.clear();
        let watched = self.state.pairs.watched.iter().map(|watch| watch.pair);
        let fresh = self.state.agenda.unlinked_pairs.iter().chain(&self.scratch.candidates).copied();
        let fresh =
            fresh.filter(|&pair| self.state.pairs.is_live(pair) && !self.state.pairs.heads[pair as usize].is_watched());
        pairs.extend(watched.chain(fresh).map(|pair| (0, pair)));
        for &(_, pair) in &pairs {
            let (head, state) = (self.state.pairs.heads[pair as usize], &self.state.pairs.states[pair as usize]);
            self.scratch.pre.rulings.extend(state.ignored.then_some((pair, false)));
            if self.state.is_together(pair) {
                self.pose_questions(head.kind, head.shapes, pair);
            }
        }
        self.scratch.sorted = pairs;
        self.ask(None, handler);

        let rulings = &mut self.scratch.pre.rulings;
        rulings.sort_by_key(|&(pair, _)| pair);
        for rulings in rulings.chunk_by(|a, b| a.0 == b.0) {
            let (pair, ignored) = rulings[rulings.len() - 1];
            self.state.rule(pair, ignored, &mut self.scratch.candidates);
        }
        rulings.clear();
        self.state.forget_parted_verdicts();
    }

    /// Asks about two shapes that a sweep has brought together, unless they have been asked about in this step.
    pub(crate) fn pre_listeners_ignore(
        &mut self,
        impact: &Impact<D>,
        handler: &mut Option<&mut dyn Handler<D>>,
    ) -> bool {
        if !self.has_pre_listeners() {
            return false;
        }
        self.pose_questions(Interaction::Collision, impact.shapes, NONE);
        self.ask(Some(impact), handler);
        self.scratch.pre.rulings.drain(..).next_back().is_some_and(|(_, ignored)| ignored)
    }

    fn has_pre_listeners(&self) -> bool {
        !self.listeners.pre.is_empty() || self.scratch.pre.handler.is_some()
    }

    fn pose_questions(&mut self, kind: Interaction, shapes: [u32; 2], pair: u32) {
        let PreScratch { questions, levels, handler, .. } = &mut self.scratch.pre;
        let listeners = self
            .listeners
            .pre
            .iter()
            .map(|entry| (Some(entry.id), &entry.terms))
            .chain(handler.iter().map(|terms| (None, terms)));
        let (digests, mut chains) = (self.state.digests(shapes), None);
        levels.clear();
        for (place, (listener, terms)) in
            listeners.enumerate().filter(|(_, (_, terms))| terms.scope.may_cover(kind, digests))
        {
            let (chains, rank) =
                (chains.get_or_insert_with(|| self.state.chains(shapes, levels)), (terms.precedence, place));
            for_matches(&terms.scope.selectors, levels, chains, |found| {
                questions.push(Question { listener, pure: terms.pure, rank, found, kind, shapes, pair });
            });
        }
    }

    /// Puts the questions, outer levels first, and lists the rulings.
    fn ask(&mut self, impact: Option<&Impact<D>>, handler: &mut Option<&mut dyn Handler<D>>) {
        let mut questions = std::mem::take(&mut self.scratch.pre.questions);
        questions
            .sort_unstable_by_key(|question| (question.key(), question.rank, crate::pairs::order_of(question.shapes)));
        questions.dedup_by_key(|question| (question.key(), question.rank, question.shapes));
        let mut topics: Vec<&[Question]> = questions.chunk_by(|a, b| a.key() == b.key()).collect();
        let height = |topic: &[Question]| topic.iter().map(|question| question.found.height).max();
        topics.sort_by_key(|topic| (topic[0].kind, std::cmp::Reverse(height(topic)), topic[0].rank));

        for topic in topics {
            let (step, place) = (self.state.steps, self.state.verdict_place(topic[0].key()));
            let Verdict { mut answer, asked_at, .. } = self.state.verdicts[place];
            if asked_at != step && !answer.is_some_and(Answer::lasts) {
                for questions in topic.chunk_by(|a, b| a.rank == b.rank) {
                    answer = self.put(questions, impact, handler).or(answer);
                    self.state.verdicts[place].answer = answer;
                }
                self.state.verdicts[place].asked_at = step;
            }
            self.state.verdicts[place].seen_at = step;
            for question in topic {
                self.scratch.pre.rulings.extend(answer.map(|answer| (question.pair, answer.ignores())));
                if !question.pure && !answer.is_some_and(Answer::lasts) {
                    self.state.keep_from_sleep(question.shapes);
                }
            }
        }
        questions.clear();
        self.scratch.pre.questions = questions;
    }

    /// Calls one listener about one pair of interactors.
    fn put(
        &mut self,
        questions: &[Question],
        impact: Option<&Impact<D>>,
        handler: &mut Option<&mut dyn Handler<D>>,
    ) -> Option<Answer> {
        let arbiter = |question: &Question| match impact {
            Some(impact) => self.state.arbiter_at(impact),
            None => self.state.arbiter(question.pair),
        };
        let arbiters = questions.iter().map(|question| arbiter(question).flipped_if(question.found.flipped)).collect();
        let Match { interactors, user_data, .. } = questions[0].found;
        let (mut pre, mut answer) = (Pre { interactors, user_data, arbiters, changed: [false; 2] }, None);
        match (questions[0].listener, handler) {
            (Some(id), _) => self.call(id, |world, callback| {
                if let Callback::Pre(callback) = callback {
                    answer = callback(world, &mut pre);
                }
            }),
            (None, Some(handler)) => self.run_user_code(|world| answer = handler.pre(world, &mut pre)),
            (None, None) => {}
        }
        if pre.changed != [false; 2] {
            if impact.is_some() {
                // There is no contact to change yet, so the next step must ask again.
                return answer.map(|answer| if answer == Answer::Accept { Answer::AcceptOnce } else { answer });
            }
            questions
                .iter()
                .zip(&pre.arbiters)
                .for_each(|(question, arbiter)| self.state.adopt(question.pair, arbiter));
        }
        answer
    }
}

impl<D: Dim> State<D> {
    fn is_together(&self, pair: u32) -> bool {
        let state = &self.pairs.states[pair as usize];
        state.first != NONE || state.overlapping
    }

    fn verdict_place(&mut self, key: ([Interactor; 2], Interaction)) -> usize {
        self.verdicts.binary_search_by_key(&key, |verdict| verdict.key).unwrap_or_else(|place| {
            self.verdicts.insert(place, Verdict { key, answer: None, asked_at: 0, seen_at: 0 });
            place
        })
    }

    /// The answer at the innermost level that has one.
    pub(super) fn answer_for(&self, kind: Interaction, shapes: [u32; 2]) -> Option<Answer> {
        if self.verdicts.is_empty() {
            return None;
        }
        let mut levels = Vec::new();
        let [firsts, seconds] = self.chains(shapes, &mut levels).map(|chain| &levels[chain]);
        let keys = firsts
            .iter()
            .flat_map(|a| seconds.iter().map(|b| [a.interactor.min(b.interactor), a.interactor.max(b.interactor)]));
        keys.filter_map(|key| self.verdicts.binary_search_by_key(&(key, kind), |verdict| verdict.key).ok())
            .find_map(|place| self.verdicts[place].answer)
    }

    /// Keeps those that were seen in this step, and those whose pairs sleep.
    fn forget_parted_verdicts(&mut self) {
        let mut verdicts = std::mem::take(&mut self.verdicts);
        verdicts.retain(|&Verdict { key: ([first, second], kind), seen_at, .. }| {
            let sleeps = |&pair: &u32| self.is_together(pair) && !self.pairs.heads[pair as usize].is_watched();
            seen_at == self.steps || self.pairs_between(first, Some(second), Some(kind)).iter().any(sleeps)
        });
        self.verdicts = verdicts;
    }

    fn keep_from_sleep(&mut self, shapes: [u32; 2]) {
        for shape in shapes {
            self.trackers[self.shapes[shape].body as usize].rest_time = 0.0;
        }
    }

    fn rule(&mut self, pair: u32, ignored: bool, candidates: &mut Vec<u32>) {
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
                let contact = &mut self.solver.contacts[id as usize];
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
    fn adopt(&mut self, pair: u32, arbiter: &Arbiter<D>) {
        for id in self.pairs.contacts_of(pair) {
            let surface = &mut self.solver.contacts[id as usize].surface;
            (surface.friction, surface.restitution) = (arbiter.friction, arbiter.restitution);
        }
        self.pairs.states[pair as usize].customized = true;
        if let Some(id) = self.pairs.immersion_of(pair) {
            let immersed = &self.solver.states[self.pairs.heads[pair as usize].bodies[1] as usize];
            let immersion = &mut self.solver.immersions[id as usize];
            (immersion.volume, immersion.capacity) = (arbiter.volume, arbiter.volume);
            immersion.anchor = -immersed.center_from(arbiter.meeting.point);
            (immersion.waterplane, immersion.waterplane_moment, immersion.waterplane_spread) = Default::default();
            self.pairs.invalidate(pair);
        }
    }

    fn arbiter_at(&self, impact: &Impact<D>) -> Arbiter<D> {
        let mut arbiter = Arbiter::new(self.introduce(Interaction::Collision, Phase::Begin, impact.shapes));
        let [target, mover] = impact.shapes.map(|shape| &self.shapes[shape]);
        let closing =
            self.solver.states[target.body as usize].velocity - self.solver.states[mover.body as usize].velocity;
        (arbiter.meeting.point, arbiter.meeting.normal, arbiter.meeting.speed) =
            (impact.point, impact.normal, closing.dot(impact.normal));
        (arbiter.friction, arbiter.restitution) = target.spec.material.against(&mover.spec.material);
        arbiter.points.push(ContactPoint {
            position: impact.point.into(),
            normal: impact.normal.into(),
            depth: 0.0,
            is_new: true,
        });
        arbiter
    }
}
