//! Telling the user of bad values.

use bevy_ecs::prelude::*;
use std::collections::BTreeSet;
use std::fmt::Display;

/// Physics has refused a value, and goes on with the one before or without the thing. It is also logged as an error.
/// One that recurs in every step is sent once.
#[derive(Message, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct PhysicsError {
    /// The entity that has the value; none for a setting.
    pub entity: Option<Entity>,
    /// The component or resource that holds it.
    pub source: &'static str,
    /// What is wrong with it.
    pub cause: String,
}

#[derive(Default)]
pub(crate) struct Reports {
    unsent: Vec<PhysicsError>,
    this_tick: BTreeSet<PhysicsError>,
    last_tick: BTreeSet<PhysicsError>,
}

impl Reports {
    /// The value of `result`, or else its error is reported.
    pub fn check<T>(
        &mut self,
        entity: impl Into<Option<Entity>>,
        source: &'static str,
        result: Result<T, impl Display>,
    ) -> Option<T> {
        result.map_err(|cause| self.add(entity.into(), source, cause)).ok()
    }

    pub fn add(&mut self, entity: Option<Entity>, source: &'static str, cause: impl Display) {
        let error = PhysicsError { entity, source, cause: cause.to_string() };
        if self.this_tick.insert(error.clone()) && !self.last_tick.contains(&error) {
            self.unsent.push(error);
        }
    }

    pub fn end_tick(&mut self) {
        self.last_tick = std::mem::take(&mut self.this_tick);
    }

    pub fn send(&mut self, world: &mut World) {
        for error in self.unsent.drain(..) {
            let PhysicsError { entity, source, cause } = &error;
            match entity.map(|entity| (entity, world.get::<Name>(entity))) {
                Some((entity, Some(name))) => log::error!("{source} of entity {entity} ({name}): {cause}"),
                Some((entity, None)) => log::error!("{source} of entity {entity}: {cause}"),
                None => log::error!("{source}: {cause}"),
            }
            world.write_message(error);
        }
    }
}
