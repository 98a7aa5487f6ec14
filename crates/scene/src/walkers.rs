//! A scene's characters, which it moves before each step as a game would: at a set velocity, and falling.

use scruff_math::Vect;
use scruff_math::prelude::*;
use scruff_world::{BodyId, BodyType, Dim, Error, World};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walker<D: Dim> {
    pub walk: Vect<D>,
    /// Its speed along its up, which gravity changes.
    pub rise: f32,
}

/// By body.
pub(crate) type Walkers<D> = BTreeMap<BodyId, Walker<D>>;

/// Moves those that are still characters, kinematic and enabled.
pub(crate) fn walk<D: Dim>(walkers: &mut Walkers<D>, world: &mut World<D>, dt: f32) -> Result<(), Error> {
    let (fall, mut moving, mut travels) = (D::vector_in(world.gravity()).length() * dt, Vec::new(), Vec::new());
    for (&body, walker) in walkers {
        let body = world.body(body).ok().filter(|body| body.body_type() == BodyType::Kinematic && body.is_enabled());
        if let Some(character) = body.and_then(|body| world.character(body.character()?).ok()) {
            walker.rise -= fall;
            travels.push((character.id(), (walker.walk + D::vector_in(character.up()) * walker.rise) * dt));
            moving.push(walker);
        }
    }
    if !moving.is_empty() {
        let movements = world.move_characters(travels, dt)?;
        let stopped = moving.into_iter().zip(movements).filter(|(_, moved)| moved.is_grounded() || moved.hit_ceiling);
        stopped.for_each(|(walker, _)| walker.rise = 0.0);
    }
    Ok(())
}
