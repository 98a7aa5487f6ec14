//! Why two shapes do or do not interact.

use super::world::World;
use crate::base::{Dim, Error, ShapeId};
use crate::contact::decide;
use scruff_filter::{Decision, GroupId, Interaction, Reason};
use std::fmt;

/// Which rule decides what two shapes do when they overlap. It prints as a sentence.
#[derive(Clone, Copy, Debug)]
pub struct Explanation {
    decision: Decision,
    shapes: [ShapeId; 2],
}

impl Explanation {
    /// What they do, if anything.
    pub fn interaction(&self) -> Option<Interaction> {
        self.decision.interaction()
    }

    /// The rule that decided.
    pub fn reason(&self) -> Reason {
        self.decision.reason()
    }

    /// The sentence, with your own names for the two shapes and for groups.
    pub fn with_names(&self, shapes: [&str; 2], group: impl Fn(GroupId) -> String) -> String {
        self.decision.describe(shapes, &group)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.shapes.map(|shape| shape.to_string());
        formatter.write_str(&self.with_names([&first, &second], |group| group.to_string()))
    }
}

impl<D: Dim> World<D> {
    /// Says which rule decides what two shapes do when they overlap, wherever they are now.
    ///
    /// # Errors
    ///
    /// [`Error::StaleShape`].
    pub fn explain(&self, a: ShapeId, b: ShapeId) -> Result<Explanation, Error> {
        let decision = decide(
            &self.parts.store,
            self.parts.bounds.trackers(),
            [self.parts.store.shape_index(a)?, self.parts.store.shape_index(b)?],
        );
        Ok(Explanation { decision, shapes: [a, b] })
    }
}
