//! Saving physics with its entities, and putting both back.

mod columns;
mod rename;

pub(crate) use columns::{Columns, Holders, save_with_snapshots};

use crate::changes::{Changes, detect};
use crate::components::{CharacterController, Collider, InteractionGroup, Joint, Vehicle};
use crate::dimension::Dimension;
use crate::frames::ancestors;
use crate::interpolation::end_interpolation;
use crate::links::Links;
use crate::physics_world::PhysicsWorld;
use crate::settings::PhysicsSettings;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use columns::{Column, Scope};
use std::sync::Arc;

/// One dimension's physics at one moment: the engine, the settings, this crate's components, and the `Transform` and
/// `ChildOf` of the entities that have them and of their ancestors. Your own components and the clocks are yours to
/// roll back.
#[derive(Clone)]
pub struct PhysicsSnapshot<D: Dimension> {
    engine: scruff::Snapshot<D::Engine>,
    links: Links<D>,
    changes: Changes<D>,
    settings: PhysicsSettings<D>,
    scope: Scope,
    columns: Vec<Arc<dyn Column>>,
}

/// The entities that a restore could not simply put back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// Each entity that had been despawned, and the new one in its place. That has only what the snapshot holds.
    pub respawned: Vec<(Entity, Entity)>,
    /// The entities that had joined physics since. They have lost their bodies, colliders, joints, vehicles and groups;
    /// despawn those that you spawned.
    pub added_since: Vec<Entity>,
}

impl<D: Dimension> PhysicsSnapshot<D> {
    /// Saves physics. Call it anywhere outside [`PhysicsSystems`](crate::PhysicsSystems).
    ///
    /// # Panics
    ///
    /// If this dimension's plugin has not been added.
    pub fn save(world: &mut World) -> Self {
        // Changes that have yet to reach the engine must still do so after a restore.
        detect::<D>(world);
        let changes = world.resource::<Changes<D>>().clone();
        let members = members(world, &changes);
        let above = members.iter().flat_map(|&member| ancestors(world, member));
        let scope =
            Scope { all: members.iter().copied().chain(above).collect(), members: members.into_iter().collect() };
        let savers = std::mem::take(&mut *world.resource_mut::<Columns<D>>());
        let columns = savers.0.iter().map(|save| save(world, &scope)).collect();
        *world.resource_mut() = savers;
        let PhysicsWorld::<D> { engine, links, .. } = world.resource();
        Self { engine: engine.snapshot(), links: links.clone(), changes, settings: *world.resource(), scope, columns }
    }

    /// The steps that physics had taken.
    pub fn steps(&self) -> u64 {
        self.engine.steps()
    }

    /// Puts physics back, so that the same inputs give the same bits and events again. No event tells of the change.
    /// The settings `paused`, `interpolate` and `threads` stay as they are.
    ///
    /// # Panics
    ///
    /// If this dimension's plugin has not been added.
    pub fn restore(&self, world: &mut World) -> Restored {
        self.restore_mapped(world, &EntityHashMap::new())
    }

    /// As [`restore`](Self::restore), for a game that respawns entities itself. `respawned` leads from each entity as
    /// it was saved to the one in its place.
    pub fn restore_mapped(&self, world: &mut World, respawned: &EntityHashMap<Entity>) -> Restored {
        let mut renamed = respawned.clone();
        let respawned = self.respawn(world, &mut renamed);
        let scope = Scope {
            members: self.scope.members.iter().map(|&entity| renamed.get_mapped(entity)).collect(),
            all: self.scope.all.iter().map(|&entity| renamed.get_mapped(entity)).collect(),
        };
        let added_since = strip_newcomers::<D>(world, &scope);
        self.columns.iter().for_each(|column| column.restore(world, &scope, &mut renamed));
        // What the restore itself has changed is no edit of the user's, so its marks are made now and then replaced.
        detect::<D>(world);
        self.restore_resources(world, &mut renamed);
        end_interpolation::<D>(world);
        Restored { respawned, added_since }
    }

    fn respawn(&self, world: &mut World, renamed: &mut EntityHashMap<Entity>) -> Vec<(Entity, Entity)> {
        let mut respawned = Vec::new();
        for &entity in self.scope.all.iter() {
            if world.get_entity(renamed.get_mapped(entity)).is_err() {
                respawned.push((entity, world.spawn_empty().id()));
            }
        }
        renamed.extend(respawned.iter().copied());
        respawned
    }

    fn restore_resources(&self, world: &mut World, renamed: &mut EntityHashMap<Entity>) {
        let (mut links, mut changes) = (self.links.clone(), self.changes.clone());
        if !renamed.is_empty() {
            rename::rename_links(&mut links, renamed);
            rename::rename_changes(&mut changes, renamed);
        }
        *world.resource_mut() = changes;
        PhysicsWorld::<D>::scope(world, |_, physics| {
            physics.reports.check(None, "PhysicsSnapshot", physics.engine.restore(&self.engine));
            rename::rename_user_data(&mut physics.engine, &links, renamed);
            (physics.links, physics.has_stepped) = (links, false);
        });
        let mut settings = world.resource_mut::<PhysicsSettings<D>>();
        let PhysicsSettings { paused, interpolate, threads, .. } = *settings;
        settings.set_if_neq(PhysicsSettings { paused, interpolate, threads, ..self.settings });
    }
}

/// The living entities that take part in physics, in the order in which they joined it.
fn members<D: Dimension>(world: &World, changes: &Changes<D>) -> Vec<Entity> {
    let mut members = changes.serials.keys().copied().filter(|&entity| world.get_entity(entity).is_ok()).collect();
    changes.sort(&mut members);
    members
}

fn strip_newcomers<D: Dimension>(world: &mut World, scope: &Scope) -> Vec<Entity> {
    let mut newcomers = members::<D>(world, world.resource());
    newcomers.retain(|entity| !scope.members.contains(entity));
    for &entity in &newcomers {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity
                .remove::<(D::RigidBody, CharacterController<D>, Collider<D>, Joint<D>, Vehicle<D>, InteractionGroup)>(
                );
        }
    }
    newcomers
}
