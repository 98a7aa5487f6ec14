//! Describing a character.

use crate::base::{Dim, Tag};
use crate::character::Character;
use crate::edit::{Body, Shape};
use crate::store::BodyType;
use scruff_filter::GroupId;

impl<D: Dim> Character<D> {
    /// A character of this convex shape, most often a capsule. The shape's filter and group say what stops it.
    pub fn new(shape: Shape<D>) -> Self {
        Self::from_body(Body::kinematic().shape(shape))
    }

    /// A character on this body, which is made kinematic. Its first shape is the one that walks, and any others, such
    /// as sensors, go along.
    pub fn from_body(mut body: Body<D>) -> Self {
        body.spec.body_type = BodyType::Kinematic;
        let (up, step_height, snap_distance, mass, push_force) = Default::default();
        let max_slope = 50f32.to_radians();
        Self { body, up, max_slope, step_height, snap_distance, mass, push_force }
    }

    /// Where its origin is (m).
    pub fn at(self, position: impl Into<D::Point>) -> Self {
        Self { body: self.body.at(position), ..self }
    }

    /// Which way is up for it: by default against the world's gravity, or +y if there is none. Its body is turned
    /// so that its y axis lies along this line.
    pub fn up(self, up: impl Into<D::Point>) -> Self {
        Self { up: Some(D::vector_in(up)), ..self }
    }

    /// The steepest ground that it can stand on and walk up (rad), from 0 to 89°; 50° by default.
    pub fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// The highest step that it walks up (m); a sixth of its height by default.
    pub fn step_height(self, height: f32) -> Self {
        Self { step_height: Some(height), ..self }
    }

    /// How far it is drawn down to stay on the ground (m), on stairs and slopes; its step height by default.
    pub fn snap_distance(self, distance: f32) -> Self {
        Self { snap_distance: Some(distance), ..self }
    }

    /// The mass with which it strikes other bodies, is struck, and weighs on its ground (kg); its shape's by default.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// The greatest force that it pushes a dynamic body or a character with (N); by default its mass times 20 m/s².
    pub fn push_force(self, force: f32) -> Self {
        Self { push_force: Some(force), ..self }
    }

    /// Its body's interaction group.
    pub fn group(self, group: GroupId) -> Self {
        Self { body: self.body.group(group), ..self }
    }

    /// One more tag on its body.
    pub fn tag(self, tag: Tag) -> Self {
        Self { body: self.body.tag(tag), ..self }
    }

    /// A number of your own on its body, which events repeat; 0 by default.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { body: self.body.user_data(user_data), ..self }
    }
}
