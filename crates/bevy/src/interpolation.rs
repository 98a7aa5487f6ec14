//! Easing transforms between steps.
//!
//! In the fixed schedules a body's `Transform` is its true pose, so that game logic does not depend on the frame rate.
//! Outside them it is between the last two steps.

use crate::dimension::Dimension;
use crate::frames::same;
use crate::links::{Links, Place};
use crate::physics_world::PhysicsWorld;
use crate::settings::PhysicsSettings;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

pub(crate) fn interpolate<D: Dimension>(world: &mut World) {
    match world.resource::<PhysicsSettings<D>>().interpolate {
        true => show_moving::<D>(world, 1.0 - world.resource::<Time<Fixed>>().overstep_fraction()),
        false => end_interpolation::<D>(world),
    }
}

pub(crate) fn end_interpolation<D: Dimension>(world: &mut World) {
    if world.resource::<PhysicsWorld<D>>().links.is_interpolated {
        show_moving::<D>(world, 0.0);
    }
}

/// Draws each body that the last step moved `back` of a step ago.
fn show_moving<D: Dimension>(world: &mut World, back: f32) {
    if world.resource::<PhysicsWorld<D>>().links.moving.is_empty() {
        return;
    }
    PhysicsWorld::<D>::scope(world, |world, PhysicsWorld { links, transforms, .. }| {
        let moving = std::mem::take(&mut links.moving);
        let mut transforms = transforms.get_or_insert_with(|| Box::new(world.query_filtered())).query_mut(world);
        for &entity in &moving {
            let (Some(link), Ok(mut transform)) = (links.bodies.get_mut(&entity), transforms.get_mut(entity)) else {
                continue;
            };
            if link.parent.is_some() {
                show_child(links, entity, &mut transform, back);
            } else {
                let place = link.place(links.tick, back);
                show::<D>(&mut link.shown, place, &mut transform);
            }
        }
        (links.moving, links.is_interpolated) = (moving, back != 0.0);
    });
}

pub(crate) fn show_child<D: Dimension>(
    links: &mut Links<D>,
    entity: Entity,
    transform: &mut Mut<Transform>,
    back: f32,
) {
    if let Some((place, link)) = links.local_place(entity, back).zip(links.bodies.get_mut(&entity)) {
        show::<D>(&mut link.shown, place, transform);
    }
}

/// Writes a place to a `Transform`. A part that the user has written since it was last `shown` is a teleport that has
/// yet to reach the engine, and stays. So turning a body in every frame does not hold it back.
#[inline]
pub(crate) fn show<D: Dimension>(
    shown: &mut Transform,
    (translation, rotation): Place,
    transform: &mut Mut<Transform>,
) {
    let mut next = **transform;
    if same(&D::truncate(next.translation), &D::truncate(shown.translation)) {
        // In 2D, z is the order of drawing, and is the user's.
        next.translation = if D::HAS_DEPTH { translation } else { translation.with_z(next.translation.z) };
        shown.translation = next.translation;
    }
    if same(&next.rotation, &shown.rotation) {
        (next.rotation, shown.rotation) = (rotation, rotation);
    }
    transform.set_if_neq(next);
}
