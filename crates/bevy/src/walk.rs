//! Moving characters before a step.

use crate::changes::Changes;
use crate::components::{CharacterMotion, CharacterState, Ground};
use crate::dimension::{Dimension, Point};
use crate::physics_world::PhysicsWorld;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use scruff::{CharacterId, Movement};

struct Walk {
    entity: Entity,
    id: CharacterId,
    velocity: Vec3,
    up: Vec3,
}

pub(crate) fn move_characters<D: Dimension>(world: &mut World, physics: &mut PhysicsWorld<D>, dt: f32) {
    let mut entities: Vec<_> = physics.links.characters.keys().copied().collect();
    world.resource::<Changes<D>>().sort(&mut entities);
    let walks: Vec<_> = entities.into_iter().filter_map(|entity| plan(world, physics, entity, dt)).collect();
    if walks.is_empty() {
        return;
    }
    let travel = |walk: &Walk| -> Point<D> { D::to_point(D::truncate(walk.velocity * dt)) };
    match physics.engine.move_characters(walks.iter().map(|walk| (walk.id, travel(walk))), dt) {
        Ok(movements) => {
            walks.iter().zip(&movements).for_each(|(walk, movement)| finish(world, physics, walk, movement))
        }
        // One bad velocity has stopped them all. One by one, the others move and the bad one is named.
        Err(_) => {
            for walk in &walks {
                let result =
                    physics.engine.character_mut(walk.id).and_then(|mut character| character.move_by(travel(walk), dt));
                if let Some(movement) = physics.reports.check(walk.entity, "CharacterMotion", result) {
                    finish(world, physics, walk, &movement);
                }
            }
        }
    }
}

fn plan<D: Dimension>(world: &World, physics: &mut PhysicsWorld<D>, entity: Entity, dt: f32) -> Option<Walk> {
    let (id, motion) = (physics.links.characters[&entity].id, world.get::<CharacterMotion<D>>(entity)?);
    let gravity_scale = physics.body(entity).filter(|body| body.is_enabled())?.gravity_scale();
    let gravity = D::extend(D::from_point(physics.engine.gravity())) * gravity_scale;
    let mut character = physics.engine.character_mut(id).ok()?;
    if motion.drop_through {
        character.drop_through();
    }
    let up = D::extend(D::from_point(character.get().up()));
    Some(Walk { entity, id, velocity: D::extend(motion.velocity) + gravity * dt, up })
}

fn finish<D: Dimension>(world: &mut World, physics: &PhysicsWorld<D>, walk: &Walk, movement: &Movement<D::Engine>) {
    let rise = walk.velocity.dot(walk.up);
    let is_stopped = if rise > 0.0 { movement.hit_ceiling } else { movement.is_grounded() };
    let velocity = D::truncate(if is_stopped { walk.velocity - walk.up * rise } else { walk.velocity });
    let ground = movement.ground.and_then(|ground| {
        let collider = physics.collider_entity(ground.shape)?;
        Some(Ground { collider, normal: D::from_point(ground.normal), velocity: D::from_point(ground.velocity) })
    });
    let Ok(character) = physics.engine.character(walk.id) else { return };
    let (hit_ceiling, crushed, submerged) =
        (movement.hit_ceiling, character.is_crushed(), character.submerged_fraction());
    if let Some(mut motion) = world.get_mut::<CharacterMotion<D>>(walk.entity) {
        motion.set_if_neq(CharacterMotion { velocity, drop_through: false });
    }
    if let Some(mut state) = world.get_mut::<CharacterState<D>>(walk.entity) {
        state.set_if_neq(CharacterState { ground, hit_ceiling, crushed, submerged });
    }
}
