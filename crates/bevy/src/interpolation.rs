//! Easing transforms between steps.
//!
//! In the fixed schedules a body's `Transform` is its true pose, so that game logic does not depend on the frame rate.
//! Outside them it is between the last two steps.

use crate::changes::at_own_tick;
use crate::components::Velocity;
use crate::dimension::Dimension;
use crate::links::{Moving, Place, ease, place_of, put};
use crate::physics_world::PhysicsWorld;
use crate::settings::PhysicsSettings;
use crate::visit::visit;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

/// An entity that Bevy has just disabled must still get its true pose back.
pub(crate) type Eased<D> = (With<Velocity<D>>, Allow<Disabled>);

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
    PhysicsWorld::<D>::scope(world, |world, PhysicsWorld { engine, links, transforms, .. }| {
        let mut moving = std::mem::take(&mut links.moving);
        let transforms = transforms.get_or_insert_with(|| Box::new(world.query_filtered()));
        links.shown_tick = at_own_tick(world, |world, users_tick| {
            let (count, entries) = (moving.len(), moving.iter_mut().map(|moving| (moving.entity, moving)));
            visit(
                transforms.query_mut(world),
                entries,
                count,
                |row| row.0,
                |(_, mut transform), moving| {
                    let place = match moving {
                        _ if back == 0.0 => moving.current,
                        Moving { is_nested: true, .. } => {
                            links.local_place(engine, moving.entity, back).unwrap_or(moving.current)
                        }
                        _ => ease(moving.current, moving.previous, back),
                    };
                    if transform.last_changed() == links.shown_tick {
                        put::<D>(&mut transform, place);
                        moving.shown = place;
                    } else {
                        show_what_is_unwritten::<D>(&mut transform, &mut moving.shown, place);
                        transform.set_last_changed(users_tick);
                    }
                },
            );
        });
        (links.moving, links.is_interpolated) = (moving, back != 0.0);
    });
}

/// A part that the user has written is a teleport that has yet to reach the engine, and stays. The other goes on, so
/// turning a body in every frame does not hold it back.
#[cold]
fn show_what_is_unwritten<D: Dimension>(transform: &mut Transform, shown: &mut Place, place: Place) {
    let mut next = place_of::<D>(transform);
    if next.0 == shown.0 {
        (next.0, shown.0) = (place.0, place.0);
    }
    if next.1 == shown.1 {
        (next.1, shown.1) = (place.1, place.1);
    }
    put::<D>(transform, next);
}
