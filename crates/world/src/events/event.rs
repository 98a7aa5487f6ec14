//! What listeners are told.

use crate::ids::NO_KEY;
use crate::tags::Tags;
use crate::{Arbiter, BodyId, Dim, Interaction, Interactor, JointId, ShapeId};
use scruff_math::Vect;

/// Where an interaction is in its life. Within one kind, events come in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// The two have lost their last arbiter.
    #[default]
    End,
    /// They have gained their first.
    Begin,
    /// They have one, in every step from the begin's on.
    Ongoing,
}

/// What an event says of its pair of shapes. It outlives them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meeting<D: Dim> {
    pub step: u64,
    pub phase: Phase,
    pub kind: Interaction,
    pub shapes: [ShapeId; 2],
    pub bodies: [BodyId; 2],
    pub shape_data: [u64; 2],
    pub body_data: [u64; 2],
    pub point: Vect<D>,
    pub normal: Vect<D>,
    pub speed: f32,
}

impl<D: Dim> Default for Meeting<D> {
    fn default() -> Self {
        let (step, phase, shape_data, body_data, point, normal, speed) = Default::default();
        let (shapes, bodies) = ([ShapeId(NO_KEY); 2], [BodyId(NO_KEY); 2]);
        Self { step, phase, kind: Interaction::Sensor, shapes, bodies, shape_data, body_data, point, normal, speed }
    }
}

impl<D: Dim> Meeting<D> {
    pub fn flipped(mut self) -> Self {
        self.shapes.reverse();
        self.bodies.reverse();
        self.shape_data.reverse();
        self.body_data.reverse();
        Self { normal: -self.normal, ..self }
    }

    /// The order of delivery.
    pub fn order(&self) -> (Interaction, Phase, [ShapeId; 2]) {
        let [first, second] = self.shapes;
        (self.kind, self.phase, [first.min(second), first.max(second)])
    }
}

/// Two interactors began, went on or ceased to interact. Every pair of values is in the order of the listener's
/// selectors. An end still gives the ids and user data of what has been removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Event<D: Dim> {
    pub(crate) meeting: Meeting<D>,
    pub(crate) interactors: [Interactor; 2],
    pub(crate) user_data: [u64; 2],
    pub(crate) arbiters: Vec<Arbiter<D>>,
}

impl<D: Dim> Event<D> {
    pub(crate) fn between_shapes(meeting: Meeting<D>) -> Self {
        Self {
            meeting,
            interactors: meeting.shapes.map(Into::into),
            user_data: meeting.shape_data,
            arbiters: Vec::new(),
        }
    }

    fn has_place(&self) -> bool {
        self.interaction() != Interaction::Sensor && self.phase() != Phase::End
    }

    /// The number of the step that delivered it, counted from 1.
    pub fn step(&self) -> u64 {
        self.meeting.step
    }

    /// Begin, ongoing or end.
    pub fn phase(&self) -> Phase {
        self.meeting.phase
    }

    /// Sensor, fluid or collision.
    pub fn interaction(&self) -> Interaction {
        self.meeting.kind
    }

    /// The shapes, bodies or compounds that the selectors matched.
    pub fn interactors(&self) -> [Interactor; 2] {
        self.interactors
    }

    /// The user data of [`Event::interactors`], which are shapes in the list of [`World::events`](crate::World::events).
    pub fn interactor_user_data(&self) -> [u64; 2] {
        self.user_data
    }

    /// The shapes that caused it; one such pair, if several did.
    pub fn shapes(&self) -> [ShapeId; 2] {
        self.meeting.shapes
    }

    /// Their bodies.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.meeting.bodies
    }

    /// The user data of [`Event::shapes`].
    pub fn shape_user_data(&self) -> [u64; 2] {
        self.meeting.shape_data
    }

    /// The user data of [`Event::bodies`].
    pub fn body_user_data(&self) -> [u64; 2] {
        self.meeting.body_data
    }

    /// Where a collision touches, or the centroid of a fluid's overlap (m). `None` for a sensor or an end.
    pub fn point(&self) -> Option<D::Point> {
        self.has_place().then(|| self.meeting.point.into())
    }

    /// A collision's normal from the first shape to the second, or up out of a fluid that comes first. `None` for a
    /// sensor or an end.
    pub fn normal(&self) -> Option<D::Point> {
        self.has_place().then(|| self.meeting.normal.into())
    }

    /// A collision's speed of approach along its normal, or the speed of entry into a fluid, as the step began
    /// (m/s). Zero for a sensor or an end.
    pub fn speed(&self) -> f32 {
        self.meeting.speed
    }

    /// The arbiters of the listener's kind between the two. There are none at an end, nor in the list of
    /// [`World::events`](crate::World::events).
    pub fn arbiters(&self) -> &[Arbiter<D>] {
        &self.arbiters
    }
}

/// A change in a body or a joint. Events come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// A joint broke, and has been removed.
    Break,
    /// A dynamic body or a joint woke.
    Wake,
    /// A dynamic body or a joint fell asleep.
    Sleep,
}

/// What a [`StatusEvent`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// A dynamic body.
    Body(BodyId),
    /// A joint.
    Joint(JointId),
}

/// A body or joint woke or slept, or a joint broke.
#[derive(Clone, Debug, PartialEq)]
pub struct StatusEvent {
    pub(crate) step: u64,
    pub(crate) status: Status,
    pub(crate) subject: Subject,
    pub(crate) user_data: u64,
    pub(crate) tags: Tags,
}

impl StatusEvent {
    /// The number of the step that delivered it, counted from 1.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// What happened.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What it happened to.
    pub fn subject(&self) -> Subject {
        self.subject
    }

    /// The subject's user data.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }
}
