//! Asking pre listeners whether two interactors are to act on each other.

use super::listener::{Listeners, PreListener};
use super::matching::{Match, Matcher, Sides};
use super::pool::ArbiterPool;
use super::pre::{Answer, Changes, Pre};
use super::registry::Rank;
use super::ruling::Ruling;
use super::search::PairSearch;
use super::verdict::{Topic, Verdict, Verdicts};
use super::{Audience, EventParts};
use crate::base::{Dim, ListenerId, NONE};
use crate::ccd::Impact;
use crate::contact::order_of;
use crate::store::{Level, Store};
use scruff_filter::Interaction;
use std::cmp::Reverse;
use std::ops::Range;

/// One listener's match on one pair of shapes.
#[derive(Clone, Copy)]
struct Question {
    /// `None` for the step's handler.
    listener: Option<ListenerId>,
    pure: bool,
    rank: Rank,
    found: Match,
    kind: Interaction,
    shapes: [u32; 2],
    /// `NONE` for shapes that CCD has brought together.
    pair: u32,
}

impl Question {
    fn key(&self) -> Topic {
        let [first, second] = self.found.interactors;
        ([first.min(second), first.max(second)], self.kind)
    }
}

/// The lists that asking works in. They hold nothing from one step to the next.
#[derive(Default)]
pub(crate) struct Questions<D: Dim> {
    questions: Vec<Question>,
    /// Each topic's run of questions, with the greatest height among them.
    topics: Vec<(Range<usize>, usize)>,
    new_topics: Vec<Topic>,
    search: PairSearch,
    pool: ArbiterPool<D>,
    levels: Vec<Level>,
    matcher: Matcher,
    /// Later ones overrule earlier ones.
    rulings: Vec<Ruling>,
    /// Each ruling's pair, and its place among the rulings.
    order: Vec<(u32, usize)>,
    /// What the step's handler asks to hear.
    handler: Option<PreListener>,
}

impl<D: Dim> Questions<D> {
    /// After the narrow phase, asks about every pair that is together, and applies the answers. `candidates` are the
    /// pairs that may have begun or ceased to touch, and gain those that are ignored.
    pub fn ask_about_pairs(&mut self, audience: &mut impl Audience<D>, candidates: &mut Vec<u32>) {
        self.handler = audience.handler_terms();
        if !self.may_ignore(audience) {
            return;
        }
        let EventParts { store, listeners, pairs, .. } = audience.lend();
        // Pairs between bodies at rest have just ceased to be watched, but may be new.
        let fresh = pairs.unlinked().iter().chain(candidates.iter()).copied();
        for pair in pairs.watched().chain(fresh.filter(|&pair| pairs.is_live(pair) && !pairs.head(pair).is_watched())) {
            let (head, state) = (pairs.head(pair), pairs.state(pair));
            // A pair that was ignored acts again, unless a later ruling says otherwise.
            self.rulings.extend(state.ignored.then_some(Ruling { pair, ignored: false }));
            if state.is_together() {
                self.list_questions(store, listeners, head.kind, head.shapes, pair);
            }
        }
        let lapsed = self.rulings.len();
        self.ask_all(audience, None);

        let (mut parts, answered) = (audience.lend(), self.rulings.len() - lapsed);
        parts.verdicts.review_unseen(parts.store, parts.pairs, &mut self.rulings, &mut self.search);
        // What has been answered in this step overrules the rest.
        self.rulings[lapsed..].rotate_left(answered);
        self.apply_rulings(&mut parts, candidates);
    }

    /// Applies the last ruling on each pair.
    fn apply_rulings(&mut self, parts: &mut EventParts<'_, D>, candidates: &mut Vec<u32>) {
        self.order.clear();
        self.order.extend(self.rulings.iter().enumerate().map(|(place, ruling)| (ruling.pair, place)));
        self.order.sort_unstable();
        for of_one_pair in self.order.chunk_by(|a, b| a.0 == b.0) {
            parts.apply_ruling(self.rulings[of_one_pair[of_one_pair.len() - 1].1], candidates);
        }
        self.rulings.clear();
    }

    /// As [`Questions::ask_about_pairs`], for a few pairs that have been collided again within the step.
    pub fn ask_about_some(&mut self, audience: &mut impl Audience<D>, chosen: &[u32], candidates: &mut Vec<u32>) {
        if !self.may_ignore(audience) {
            return;
        }
        let EventParts { store, listeners, pairs, verdicts, .. } = audience.lend();
        for &pair in chosen.iter().filter(|&&pair| pairs.state(pair).is_together()) {
            let head = pairs.head(pair);
            let ignored =
                pairs.state(pair).ignored || verdicts.answer_for(store, head.kind, head.shapes) == Some(Answer::Ignore);
            self.rulings.extend(ignored.then_some(Ruling { pair, ignored }));
            self.list_questions(store, listeners, head.kind, head.shapes, pair);
        }
        self.ask_all(audience, None);
        self.apply_rulings(&mut audience.lend(), candidates);
    }

    /// Whether two shapes that CCD or a character's move has brought together are to pass through each other.
    /// Listeners are asked, unless they have been in this step.
    pub fn ignores_impact(&mut self, audience: &mut impl Audience<D>, impact: &Impact<D>) -> bool {
        let EventParts { store, listeners, .. } = audience.lend();
        if self.has_listeners(listeners) {
            self.list_questions(store, listeners, Interaction::Collision, impact.shapes, NONE);
            self.ask_all(audience, Some(impact));
        }
        let EventParts { store, verdicts, .. } = audience.lend();
        let ruling = self.rulings.drain(..).next_back().map(|ruling| ruling.ignored);
        ruling.unwrap_or_else(|| {
            verdicts.answer_for(store, Interaction::Collision, impact.shapes) == Some(Answer::Ignore)
        })
    }

    /// Whether anyone may have a pair ignored in this step.
    pub fn may_ignore(&self, audience: &mut impl Audience<D>) -> bool {
        let EventParts { listeners, verdicts, .. } = audience.lend();
        self.has_listeners(listeners) || !verdicts.list.is_empty()
    }

    fn has_listeners(&self, listeners: &Listeners) -> bool {
        !listeners.pre.is_empty() || self.handler.is_some()
    }

    /// Lists a question for each listener, and each two levels of `shapes` that it matches.
    fn list_questions(
        &mut self,
        store: &Store<D>,
        listeners: &Listeners,
        kind: Interaction,
        shapes: [u32; 2],
        pair: u32,
    ) {
        let Self { questions, levels, matcher, handler, .. } = self;
        let digests = store.digests(shapes);
        let handler = handler.as_ref().filter(|terms| terms.scope.may_cover(kind, digests));
        if handler.is_none() && !listeners.pre.may_cover(kind, digests) {
            return;
        }
        let sides = Sides::of(store, kind, shapes, levels);
        let mut list =
            |listener, pure, rank, found| questions.push(Question { listener, pure, rank, found, kind, shapes, pair });
        matcher
            .match_all(&listeners.pre, sides, |rank, entry, found| list(Some(entry.id), entry.terms.pure, rank, found));
        if let Some(terms) = handler {
            matcher.match_one(terms, sides, |found| list(None, terms.pure, (terms.precedence, u64::MAX), found));
        }
    }

    /// Sorts the questions into topics, outer levels first, and gives each topic a verdict.
    fn gather_topics(&mut self, verdicts: &mut Verdicts) {
        let Self { questions, topics, new_topics, .. } = self;
        questions.sort_unstable_by_key(|question| (question.key(), question.rank, order_of(question.shapes)));
        questions.dedup_by_key(|question| (question.key(), question.rank, question.shapes));
        for topic in questions.chunk_by(|a, b| a.key() == b.key()) {
            let start = topics.last().map_or(0, |(run, _)| run.end);
            let height = topic.iter().fold(0, |height, question| question.found.height.max(height));
            topics.push((start..start + topic.len(), height));
            new_topics.extend(Some(topic[0].key()).filter(|&key| verdicts.place_of(key).is_none()));
        }
        verdicts.open(new_topics);
        new_topics.clear();
        topics.sort_unstable_by_key(|(run, height)| {
            let first = &questions[run.start];
            (first.kind, Reverse(*height), first.rank, run.start)
        });
    }

    /// Calls the listeners of each topic that has no lasting answer yet, and lists a ruling for each answered pair.
    fn ask_all(&mut self, audience: &mut impl Audience<D>, impact: Option<&Impact<D>>) {
        self.gather_topics(audience.lend().verdicts);
        for topic in self.topics.drain(..).map(|(run, _)| &self.questions[run]) {
            let EventParts { store, verdicts, .. } = audience.lend();
            let (place, step) =
                (verdicts.place_of(topic[0].key()).expect("every topic has been given one"), store.steps());
            let Verdict { mut answer, asked_at, .. } = verdicts.list[place];
            if asked_at != step && !answer.is_some_and(Answer::lasts) {
                // Each listener can read the answer so far from its arbiters.
                (answer, verdicts.list[place].answer) = (None, None);
                for questions in topic.chunk_by(|a, b| a.rank == b.rank) {
                    answer = ask_one(audience, questions, impact, &mut self.pool).or(answer);
                    audience.lend().verdicts.list[place].answer = answer;
                }
                audience.lend().verdicts.list[place].asked_at = step;
            }
            let mut parts = audience.lend();
            parts.verdicts.list[place].seen_at = step;
            for question in topic {
                self.rulings.extend(answer.map(|answer| Ruling { pair: question.pair, ignored: answer.ignores() }));
                if !question.pure && !answer.is_some_and(Answer::lasts) {
                    parts.keep_from_sleep(question.shapes);
                }
            }
        }
        self.questions.clear();
    }
}

/// Calls one listener about one pair of interactors.
fn ask_one<D: Dim>(
    audience: &mut impl Audience<D>,
    questions: &[Question],
    impact: Option<&Impact<D>>,
    pool: &mut ArbiterPool<D>,
) -> Option<Answer> {
    let (parts, mut arbiters) = (audience.lend(), pool.list());
    arbiters.extend(questions.iter().map(|question| {
        let arbiter = match impact {
            Some(impact) => parts.arbiters().at_impact(impact, pool),
            None => parts.arbiters().of_pair(question.pair, pool),
        };
        arbiter.flipped_if(question.found.flipped)
    }));
    let Match { interactors, user_data, .. } = questions[0].found;
    let mut pre = Pre { interactors, user_data, arbiters, changes: Changes::default() };
    let mut answer = audience.ask(questions[0].listener, &mut pre);
    let has_changed = pre.changes != Changes::default();
    if has_changed && impact.is_some() {
        // There is no contact to change yet, so the next step must ask again.
        answer = answer.map(|answer| if answer == Answer::Accept { Answer::AcceptOnce } else { answer });
    } else if has_changed {
        let mut parts = audience.lend();
        questions
            .iter()
            .zip(&pre.arbiters)
            .for_each(|(question, arbiter)| parts.adopt(question.pair, arbiter, pre.changes));
    }
    pool.recycle(pre.arbiters);
    answer
}
