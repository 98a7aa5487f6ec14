//! A character before it is in a world. The methods that build it are in `api`.

use crate::base::Dim;
use crate::edit::Body;
use scruff_math::Vect;

/// A character to add to a world. Building it cannot fail: [`World::add`](crate::World::add) checks it.
///
/// It has no gravity of its own: you keep the velocity that it is to have, and give that to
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
    /// Its first shape is the one that walks.
    pub(crate) body: Body<D>,
    pub(crate) up: Option<Vect<D>>,
    pub(crate) max_slope: f32,
    pub(crate) step_height: Option<f32>,
    pub(crate) snap_distance: Option<f32>,
    pub(crate) mass: Option<f32>,
    pub(crate) push_force: Option<f32>,
}
