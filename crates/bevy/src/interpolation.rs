//! Easing transforms between steps.
//!
//! In the fixed schedules a body's `Transform` is its true pose, so that game logic does not depend on the frame rate.
//! Outside them it is between the last two steps.

use crate::changes::at_own_tick;
use crate::components::Velocity;
use crate::dimension::{Dimension, Engine};
use crate::links::{Links, Place, place_of, put};
use crate::physics_world::PhysicsWorld;
use crate::settings::PhysicsSettings;
use crate::visit::visit;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

/// An entity that Bevy has just disabled must still get its true pose back.
pub(crate) type Eased<D> = QueryState<(Entity, &'static mut Transform), (With<Velocity<D>>, Allow<Disabled>)>;

pub(crate) fn interpolate<D: Dimension>(world: &mut World) {
    match world.resource::<PhysicsSettings<D>>().interpolate {
        true => show_moving::<D>(world, 1.0 - world.resource::<Time<Fixed>>().overstep_fraction()),
        false => end_interpolation::<D>(world),
    }
}

pub(crate) fn end_interpolation<D: Dimension>(world: &mut World) {
    show_moving::<D>(world, 0.0);
}

/// Draws each body that the last step moved `back` of a step ago.
fn show_moving<D: Dimension>(world: &mut World, back: f32) {
    let links = &world.resource::<PhysicsWorld<D>>().links;
    if back == links.back || (links.moving.is_empty() && links.moving_nested.is_empty()) {
        return;
    }
    PhysicsWorld::<D>::scope(world, |world, PhysicsWorld { engine, links, transforms, .. }| {
        let transforms = transforms.get_or_insert_with(|| Box::new(world.query_filtered()));
        links.shown_tick = at_own_tick(world, |world, users_tick| {
            let (writer, back_before) = (Writer { last_tick: links.shown_tick, users_tick }, links.back);
            let list = links.moving.iter().map(|moving| (moving.entity, moving));
            visit(
                transforms.query_mut(world),
                list,
                links.moving.len(),
                #[inline(always)]
                |_, transform, moving| {
                    writer.show::<D>(transform, moving.place(back), move || moving.place(back_before));
                },
            );
            show_nested(world, engine, links, writer, back);
        });
        links.back = back;
    });
}

/// Their parents' spaces move, so easing their own transforms would take them on a detour.
fn show_nested<D: Dimension>(world: &mut World, engine: &Engine<D>, links: &mut Links<D>, writer: Writer, back: f32) {
    let mut nested = std::mem::take(&mut links.moving_nested);
    for (moving, shown) in &mut nested {
        let eased = links.local_place(engine, moving.entity, back).filter(|_| back != 0.0);
        let place = eased.unwrap_or(moving.place(0.0));
        if let Some(transform) = world.get_mut(moving.entity) {
            writer.show::<D>(transform, place, || *shown);
        }
        *shown = place;
    }
    links.moving_nested = nested;
}

#[derive(Clone, Copy)]
struct Writer {
    /// The tick of a `Transform` that only physics has written.
    last_tick: Tick,
    /// The tick to leave on one that the user has written, so that the sync still finds it.
    users_tick: Tick,
}

impl Writer {
    /// `shown` gives what physics wrote before. A part that differs from it is a teleport that has yet to reach the
    /// engine, and stays. The other goes on, so turning a body in every frame does not hold it back.
    #[inline(always)]
    fn show<D: Dimension>(self, mut transform: Mut<Transform>, place: Place, shown: impl FnOnce() -> Place) {
        if transform.last_changed() == self.last_tick {
            return put::<D>(&mut transform, place);
        }
        let (found, shown) = (place_of::<D>(&transform), shown());
        let translation = if found.0 == shown.0 { place.0 } else { found.0 };
        put::<D>(&mut transform, (translation, if found.1 == shown.1 { place.1 } else { found.1 }));
        transform.set_last_changed(self.users_tick);
    }
}
