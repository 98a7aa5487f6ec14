//! Asking pre listeners whether two interactors are to act on each other.

use super::levels::{Level, Match, PairSearch, for_matches};
use super::listener::Callback;
use super::spares::Spares;
use super::verdict::Topic;
use super::{Answer, Arbiter, ContactPoint, Phase, Pre, PreListener, Verdict};
use crate::constants::NONE;
use crate::state::State;
use crate::step::Impact;
use crate::{Dim, Handler, Interaction, ListenerId, World};
use scruff_math::Linear;
use std::cmp::Reverse;
use std::ops::Range;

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
    fn key(&self) -> Topic {
        let [first, second] = self.found.interactors;
        ([first.min(second), first.max(second)], self.kind)
    }
}

#[derive(Default)]
pub(crate) struct PreScratch<D: Dim> {
    questions: Vec<Question>,
    /// Each topic's run of questions, with the greatest height among them.
    topics: Vec<(Range<usize>, usize)>,
    new_topics: Vec<Topic>,
    search: PairSearch,
    spares: Spares<D>,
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
        let lapsed = self.scratch.pre.rulings.len();
        self.ask(None, handler);

        let PreScratch { rulings, search, .. } = &mut self.scratch.pre;
        let answered = rulings.len() - lapsed;
        self.state.review_unseen_verdicts(rulings, search);
        // What has been answered in this step overrules the rest.
        rulings[lapsed..].rotate_left(answered);
        let sorted = &mut self.scratch.sorted;
        sorted.clear();
        sorted.extend(rulings.iter().zip(0..).map(|(&(pair, _), place)| (u64::from(pair), place)));
        sorted.sort_unstable();
        for of_one_pair in sorted.chunk_by(|a, b| a.0 == b.0) {
            let (pair, ignored) = rulings[of_one_pair[of_one_pair.len() - 1].1 as usize];
            self.state.rule(pair, ignored, &mut self.scratch.candidates);
        }
        rulings.clear();
    }

    /// Asks about two shapes that a sweep has brought together, unless they have been asked about in this step.
    pub(crate) fn pre_listeners_ignore(
        &mut self,
        impact: &Impact<D>,
        handler: &mut Option<&mut dyn Handler<D>>,
    ) -> bool {
        if self.has_pre_listeners() {
            self.pose_questions(Interaction::Collision, impact.shapes, NONE);
            self.ask(Some(impact), handler);
        }
        let ruling = self.scratch.pre.rulings.drain(..).next_back().map(|(_, ignored)| ignored);
        ruling.unwrap_or_else(|| self.state.answer_for(Interaction::Collision, impact.shapes) == Some(Answer::Ignore))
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

    /// Sorts the questions into topics, outer levels first, and gives each topic a verdict.
    fn gather_topics(&mut self) {
        let PreScratch { questions, topics, new_topics, .. } = &mut self.scratch.pre;
        questions
            .sort_unstable_by_key(|question| (question.key(), question.rank, crate::pairs::order_of(question.shapes)));
        questions.dedup_by_key(|question| (question.key(), question.rank, question.shapes));
        for topic in questions.chunk_by(|a, b| a.key() == b.key()) {
            let start = topics.last().map_or(0, |(run, _)| run.end);
            let height = topic.iter().fold(0, |height, question| question.found.height.max(height));
            topics.push((start..start + topic.len(), height));
            new_topics.extend(Some(topic[0].key()).filter(|&key| self.state.verdict_place(key).is_none()));
        }
        self.state.open_verdicts(new_topics);
        new_topics.clear();
        topics.sort_unstable_by_key(|(run, height)| {
            let first = &questions[run.start];
            (first.kind, Reverse(*height), first.rank, run.start)
        });
    }

    /// Puts the questions, and lists the rulings.
    fn ask(&mut self, impact: Option<&Impact<D>>, handler: &mut Option<&mut dyn Handler<D>>) {
        self.gather_topics();
        let mut questions = std::mem::take(&mut self.scratch.pre.questions);
        let mut topics = std::mem::take(&mut self.scratch.pre.topics);
        for topic in topics.drain(..).map(|(run, _)| &questions[run]) {
            let place = self.state.verdict_place(topic[0].key()).expect("every topic has been given one");
            let step = self.state.steps;
            let Verdict { mut answer, asked_at, .. } = self.state.verdicts[place];
            if asked_at != step && !answer.is_some_and(Answer::lasts) {
                (answer, self.state.verdicts[place].answer) = (None, None);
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
        (self.scratch.pre.questions, self.scratch.pre.topics) = (questions, topics);
    }

    /// Calls one listener about one pair of interactors.
    fn put(
        &mut self,
        questions: &[Question],
        impact: Option<&Impact<D>>,
        handler: &mut Option<&mut dyn Handler<D>>,
    ) -> Option<Answer> {
        let spares = &mut self.scratch.pre.spares;
        let mut arbiters = spares.list();
        arbiters.extend(questions.iter().map(|question| {
            let arbiter = match impact {
                Some(impact) => self.state.arbiter_at(impact, spares),
                None => self.state.arbiter(question.pair, spares),
            };
            arbiter.flipped_if(question.found.flipped)
        }));
        let Match { interactors, user_data, .. } = questions[0].found;
        let (mut pre, mut answer) = (Pre { interactors, user_data, arbiters, changed: false }, None);
        match (questions[0].listener, handler) {
            (Some(id), _) => self.call(id, |world, callback| {
                if let Callback::Pre(callback) = callback {
                    answer = callback(world, &mut pre);
                }
            }),
            (None, Some(handler)) => self.run_user_code(|world| answer = handler.pre(world, &mut pre)),
            (None, None) => {}
        }
        if pre.changed && impact.is_some() {
            // There is no contact to change yet, so the next step must ask again.
            answer = answer.map(|answer| if answer == Answer::Accept { Answer::AcceptOnce } else { answer });
        } else if pre.changed {
            questions
                .iter()
                .zip(&pre.arbiters)
                .for_each(|(question, arbiter)| self.state.adopt(question.pair, arbiter));
        }
        self.scratch.pre.spares.recycle(pre.arbiters);
        answer
    }
}

impl<D: Dim> State<D> {
    fn arbiter_at(&self, impact: &Impact<D>, spares: &mut Spares<D>) -> Arbiter<D> {
        let mut arbiter = Arbiter::new(self.introduce(Interaction::Collision, Phase::Begin, impact.shapes), spares);
        let [target, mover] = impact.shapes.map(|shape| &self.shapes[shape]);
        let closing = self.solver.body(target.body).velocity - self.solver.body(mover.body).velocity;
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
