//! A character before it is in a world.

use super::CharacterSpec;
use crate::constants::MAX_MASS;
use crate::{Body, Dim, Error, GroupId, Shape, Tag, check};
use scruff_math::Vect;

/// The steepest slope that a character can be allowed (rad): 89°.
const STEEPEST: f32 = 1.553_343;

/// A character to add to a world. Building it cannot fail: [`World::add`](crate::World::add) checks it.
///
/// It has no gravity or inertia of its own: you keep its velocity, and give it to
/// [`CharacterMut::move_by`](crate::CharacterMut::move_by) before each step.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// # let ground = world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0])))?;
/// let player = world.add(Character::new(Shape::capsule(0.6, 0.3)).at([0.0, 1.0]))?;
/// let (dt, mut velocity) = (1.0 / 60.0, Vector::new(2.0, 0.0));
/// for _ in 0..30 {
///     velocity += world.gravity() * dt;
///     if world.character_mut(player)?.move_by(velocity * dt, dt)?.is_grounded() {
///         velocity.y = 0.0;
///     }
///     world.step(dt)?;
/// }
/// assert!(world.character(player)?.is_grounded());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a character does nothing until it is added to a world"]
pub struct Character<D: Dim> {
    pub(super) body: Body<D>,
    pub(super) shape: Shape<D>,
    pub(super) up: Option<Vect<D>>,
    pub(super) max_slope: f32,
    pub(super) step_height: Option<f32>,
    pub(super) snap_distance: Option<f32>,
    pub(super) mass: Option<f32>,
    pub(super) push_force: Option<f32>,
}

impl<D: Dim> Character<D> {
    /// A character of this convex shape, most often a capsule. The shape's filter and group say what stops it.
    pub fn new(shape: Shape<D>) -> Self {
        let (up, step_height, snap_distance, mass, push_force) = Default::default();
        let max_slope = 50f32.to_radians();
        Self { body: Body::kinematic(), shape, up, max_slope, step_height, snap_distance, mass, push_force }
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

    /// The mass that it weighs on a dynamic body with (kg); its shape's by default.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// The greatest force that it pushes a dynamic body with (N); by default its mass times 20 m/s².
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

impl<D: Dim> CharacterSpec<D> {
    /// Checks it and normalises its direction.
    pub fn checked(self) -> Result<Self, Error> {
        Ok(Self {
            up: check::direction("up", self.up)?,
            max_slope: check::within("max_slope", self.max_slope, 0.0, STEEPEST)?,
            step_height: check::not_negative("step_height", self.step_height)?,
            snap_distance: check::not_negative("snap_distance", self.snap_distance)?,
            mass: check::within("mass", self.mass, 0.0, MAX_MASS)?,
            push_force: check::strength("push_force", self.push_force)?,
        })
    }
}
