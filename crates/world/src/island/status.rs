//! The list of wakes, sleeps and breaks that wait for the next delivery.

use super::Islands;
use crate::base::{BodyId, Dim, JointId, Tags};
use crate::store::Store;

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

impl Islands {
    /// In the order in which they happened, and with no step number yet.
    #[cfg(feature = "serde")]
    pub fn statuses(&self) -> &[StatusEvent] {
        &self.statuses
    }

    pub fn statuses_mut(&mut self) -> &mut Vec<StatusEvent> {
        &mut self.statuses
    }

    pub(super) fn note_body<D: Dim>(&mut self, store: &Store<D>, body: u32, status: Status) {
        let spec = &store.body(body).spec;
        self.note(status, Subject::Body(store.body_id(body)), &spec.tags, spec.user_data);
    }

    pub fn note_joint<D: Dim>(&mut self, store: &Store<D>, joint: u32, status: Status) {
        let spec = &store.joint(joint).spec;
        self.note(status, Subject::Joint(store.joint_id(joint)), &spec.tags, spec.user_data);
    }

    fn note(&mut self, status: Status, subject: Subject, tags: &Tags, user_data: u64) {
        self.statuses.push(StatusEvent { step: 0, status, subject, user_data, tags: tags.clone() });
    }
}
