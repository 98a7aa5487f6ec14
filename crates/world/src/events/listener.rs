//! What listeners ask to hear, and the order in which they are called.

use super::registry::{Entry, Rank, Registry, Terms, may_match};
use crate::base::{ListenerId, Selector, Tag};
use crate::contact::Phase;
use crate::island::Status;
use scruff_filter::Interaction;
use std::collections::BTreeMap;

/// What listeners of interactions have in common.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    pub kind: Option<Interaction>,
    pub selectors: [Selector; 2],
}

impl Scope {
    fn new(kind: Option<Interaction>, selectors: [Selector; 2]) -> Self {
        Self { kind, selectors }
    }

    fn between_bodies(kind: Option<Interaction>) -> Self {
        Self::new(kind, [Tag::ANY_BODY.into(), Tag::ANY_BODY.into()])
    }

    /// Rules out most pairs from their tags' digests alone.
    pub fn may_cover(&self, kind: Interaction, digests: [u64; 2]) -> bool {
        self.kind.is_none_or(|own| own == kind) && may_match(self.selectors.each_ref().map(Selector::digest), digests)
    }
}

/// Which interactions a callback hears of. By default, those between any two bodies.
///
/// Each constructor takes an [`Interaction`], or `None` for any kind.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// # let ground = world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0])))?;
/// const EGG: Tag = Tag::new(0);
///
/// world.listen(Listener::begin(Interaction::Collision).between(EGG, Tag::ANY_BODY), |world, event| {
///     if event.speed() > 3.0 {
///         world.remove(event.bodies()[0]);
///     }
/// });
/// let egg = world.add(Body::dynamic().at([0.0, 1.0]).tag(EGG).shape(Shape::ball(0.1)))?;
/// world.step_n(1.0 / 60.0, 60)?;
/// assert!(world.body(egg).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a listener hears nothing until it is given to `World::listen`"]
pub struct Listener {
    pub(super) phase: Phase,
    pub(super) scope: Scope,
    pub(super) while_asleep: bool,
    precedence: i32,
}

impl Listener {
    fn new(phase: Phase, kind: Option<Interaction>) -> Self {
        Self { phase, scope: Scope::between_bodies(kind), while_asleep: false, precedence: 0 }
    }

    /// Hears when two interactors gain their first arbiter: once, however many shapes touch.
    pub fn begin(kind: impl Into<Option<Interaction>>) -> Self {
        Self::new(Phase::Begin, kind.into())
    }

    /// Hears of each impact faster than the settings' `bounce_threshold`, whether or not the two touched already. Of
    /// several between two interactors in one step, it hears the hardest.
    pub fn hit() -> Self {
        Self::new(Phase::Hit, Some(Interaction::Collision))
    }

    /// Hears in every step from the begin's on, except while the two sleep.
    pub fn ongoing(kind: impl Into<Option<Interaction>>) -> Self {
        Self::new(Phase::Ongoing, kind.into())
    }

    /// Hears when two interactors lose their last arbiter, by parting, by a change or by removal.
    pub fn end(kind: impl Into<Option<Interaction>>) -> Self {
        Self::new(Phase::End, kind.into())
    }

    /// The shapes, bodies or compounds on each side. Events give them in this order.
    pub fn between(self, first: impl Into<Selector>, second: impl Into<Selector>) -> Self {
        Self { scope: Scope::new(self.scope.kind, [first.into(), second.into()]), ..self }
    }

    /// Whether an ongoing listener hears of sleeping pairs too; by default it does not.
    pub fn while_asleep(self, while_asleep: bool) -> Self {
        Self { while_asleep, ..self }
    }

    /// Listeners of one event are called by rising precedence, 0 by default, and then in order of creation.
    pub fn precedence(self, precedence: i32) -> Self {
        Self { precedence, ..self }
    }
}

/// Which interactions a callback is asked about before they are solved. By default, those between any two bodies.
#[derive(Clone, Debug)]
#[must_use = "a listener hears nothing until it is given to `World::listen_pre`"]
pub struct PreListener {
    pub(super) scope: Scope,
    pub(super) pure: bool,
    pub(super) precedence: i32,
}

impl PreListener {
    /// For one kind of interaction, or with `None` for any.
    pub fn new(kind: impl Into<Option<Interaction>>) -> Self {
        Self { scope: Scope::between_bodies(kind.into()), pure: false, precedence: 0 }
    }

    /// The shapes, bodies or compounds on each side. The callback gets them in this order.
    pub fn between(self, first: impl Into<Selector>, second: impl Into<Selector>) -> Self {
        Self { scope: Scope::new(self.scope.kind, [first.into(), second.into()]), ..self }
    }

    /// Whether the answer stays the same while the two lie still, which lets them sleep; false by default.
    pub fn pure(self, pure: bool) -> Self {
        Self { pure, ..self }
    }

    /// Within a level, listeners are asked by rising precedence, 0 by default. The last answer holds.
    pub fn precedence(self, precedence: i32) -> Self {
        Self { precedence, ..self }
    }
}

/// Which bodies and joints a callback hears of when they wake, sleep or break. By default, all.
#[derive(Clone, Debug)]
#[must_use = "a listener hears nothing until it is given to `World::listen_status`"]
pub struct StatusListener {
    pub(super) status: Status,
    pub(super) selector: Selector,
    precedence: i32,
}

impl StatusListener {
    /// For breaking, waking or sleeping.
    pub fn new(status: Status) -> Self {
        Self { status, selector: [Tag::ANY_BODY, Tag::ANY_JOINT].into(), precedence: 0 }
    }

    /// The bodies and joints to hear of.
    pub fn of(self, selector: impl Into<Selector>) -> Self {
        Self { selector: selector.into(), ..self }
    }

    /// Listeners of one event are called by rising precedence, 0 by default, and then in order of creation.
    pub fn precedence(self, precedence: i32) -> Self {
        Self { precedence, ..self }
    }
}

impl Terms for Listener {
    fn selectors(&self) -> &[Selector] {
        &self.scope.selectors
    }

    fn kind(&self) -> Option<Interaction> {
        self.scope.kind
    }
}

impl Terms for PreListener {
    fn selectors(&self) -> &[Selector] {
        &self.scope.selectors
    }

    fn kind(&self) -> Option<Interaction> {
        self.scope.kind
    }
}

impl Terms for StatusListener {
    fn selectors(&self) -> &[Selector] {
        std::slice::from_ref(&self.selector)
    }

    fn kind(&self) -> Option<Interaction> {
        None
    }
}

/// Listeners are called by rising precedence, and then in order of creation.
#[derive(Default)]
pub(crate) struct Listeners {
    /// Those of begins, hits and ends.
    pub(super) changes: Registry<Listener>,
    pub(super) ongoing: Registry<Listener>,
    pub(super) statuses: Registry<StatusListener>,
    pub(super) pre: Registry<PreListener>,
    /// How many of the ongoing ones hear of sleeping pairs.
    pub(super) while_asleep: usize,
    ranks: BTreeMap<ListenerId, Rank>,
    made: u64,
}

impl Listeners {
    pub fn add(&mut self, id: ListenerId, terms: Listener) {
        let rank = self.rank(id, terms.precedence);
        if terms.phase == Phase::Ongoing {
            self.while_asleep += usize::from(terms.while_asleep);
            self.ongoing.insert(rank, id, terms);
        } else {
            self.changes.insert(rank, id, terms);
        }
    }

    pub fn add_status(&mut self, id: ListenerId, terms: StatusListener) {
        let rank = self.rank(id, terms.precedence);
        self.statuses.insert(rank, id, terms);
    }

    pub fn add_pre(&mut self, id: ListenerId, terms: PreListener) {
        let rank = self.rank(id, terms.precedence);
        self.pre.insert(rank, id, terms);
    }

    pub fn remove(&mut self, id: ListenerId) {
        let Some(rank) = self.ranks.remove(&id) else { return };
        self.while_asleep -= usize::from(self.ongoing.remove(rank).is_some_and(|terms| terms.while_asleep));
        self.changes.remove(rank);
        self.statuses.remove(rank);
        self.pre.remove(rank);
    }

    /// A listener of interactions.
    pub(super) fn get(&self, rank: Rank) -> Option<&Entry<Listener>> {
        self.changes.get(rank).or_else(|| self.ongoing.get(rank))
    }

    fn rank(&mut self, id: ListenerId, precedence: i32) -> Rank {
        let rank = (precedence, self.made);
        self.made += 1;
        self.ranks.insert(id, rank);
        rank
    }
}
