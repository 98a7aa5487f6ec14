//! What a listener of interactions is told.

use super::arbiter::Arbiter;
use crate::base::{BodyId, Dim, Interactor, ShapeId};
use crate::contact::{Meeting, Phase};
use scruff_filter::Interaction;

/// Two interactors began, went on or ceased to interact. Every pair of values is in the order of the listener's
/// selectors. An end still gives the ids and user data of what has been removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Event<D: Dim> {
    pub(super) meeting: Meeting<D>,
    pub(super) interactors: [Interactor; 2],
    pub(super) user_data: [u64; 2],
    pub(super) arbiters: Vec<Arbiter<D>>,
}

impl<D: Dim> Event<D> {
    pub(super) fn between_shapes(meeting: Meeting<D>) -> Self {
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

    /// The user data of [`Event::interactors`], which are shapes in the list of
    /// [`World::events`](crate::World::events).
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

    /// The index of the mesh's face, the chain's segment or the heightfield's cell at a collision's
    /// [`point`](Event::point); 0 for other shapes, and where there is no point.
    pub fn face(&self) -> u32 {
        self.meeting.face
    }

    /// Whether the collision needed more than its [`max_impulse`](crate::Shape::max_impulse) in this step. Such an
    /// event is a begin or a hit.
    pub fn gave_way(&self) -> bool {
        self.meeting.gave_way
    }

    /// The arbiters of the listener's kind between the two. There are none at an end, nor in the list of
    /// [`World::events`](crate::World::events).
    pub fn arbiters(&self) -> &[Arbiter<D>] {
        &self.arbiters
    }
}
