//! What listeners ask to hear, and the order in which they are called.

use super::matching::may_match;
use crate::base::{ListenerId, Selector, Tag};
use crate::contact::Phase;
use crate::island::Status;
use scruff_filter::Interaction;

/// What listeners of interactions have in common.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    pub kind: Option<Interaction>,
    pub selectors: [Selector; 2],
    pub digests: [u64; 2],
}

impl Scope {
    fn new(kind: Option<Interaction>, selectors: [Selector; 2]) -> Self {
        Self { kind, digests: selectors.each_ref().map(Selector::digest), selectors }
    }

    fn between_bodies(kind: Option<Interaction>) -> Self {
        Self::new(kind, [Tag::ANY_BODY.into(), Tag::ANY_BODY.into()])
    }

    /// Rules out most pairs from their tags' digests alone.
    pub fn may_cover(&self, kind: Interaction, digests: [u64; 2]) -> bool {
        self.kind.is_none_or(|own| own == kind) && may_match(self.digests, digests)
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

/// A listener's terms, with its place in the order of calling.
pub(super) struct Entry<T> {
    pub terms: T,
    pub id: ListenerId,
    pub precedence: i32,
}

/// Each list is in the order of calling: by rising precedence, and then in order of creation.
#[derive(Default)]
pub(crate) struct Listeners {
    pub(super) events: Vec<Entry<Listener>>,
    pub(super) statuses: Vec<Entry<StatusListener>>,
    pub(super) pre: Vec<Entry<PreListener>>,
}

impl Listeners {
    pub fn add(&mut self, id: ListenerId, terms: Listener) {
        insert(&mut self.events, Entry { precedence: terms.precedence, terms, id });
    }

    pub fn add_status(&mut self, id: ListenerId, terms: StatusListener) {
        insert(&mut self.statuses, Entry { precedence: terms.precedence, terms, id });
    }

    pub fn add_pre(&mut self, id: ListenerId, terms: PreListener) {
        insert(&mut self.pre, Entry { precedence: terms.precedence, terms, id });
    }

    pub fn remove(&mut self, id: ListenerId) {
        self.events.retain(|entry| entry.id != id);
        self.statuses.retain(|entry| entry.id != id);
        self.pre.retain(|entry| entry.id != id);
    }
}

fn insert<T>(list: &mut Vec<Entry<T>>, new: Entry<T>) {
    list.insert(list.partition_point(|entry| entry.precedence <= new.precedence), new);
}
