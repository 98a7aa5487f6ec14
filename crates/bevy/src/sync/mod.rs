//! Bringing the engine into line with the entities that have changed.
//!
//! Each marked entity is read afresh and compared with what it has in the engine. So the order of the user's edits does
//! not matter, and marking one that has not changed does nothing.

mod bodies;
mod characters;
mod colliders;
mod groups;
mod joints;
mod motion;
mod vehicles;

use crate::changes::{Changes, detect};
use crate::components::{CharacterController, Collider, InteractionGroup, Joint, Vehicle};
use crate::dimension::{Dimension, Engine};
use crate::frames::{ancestors, subtrees};
use crate::interpolation::end_interpolation;
use crate::links::Links;
use crate::physics_world::PhysicsWorld;
use crate::report::Reports;
use crate::settings::PhysicsSettings;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use std::mem::take;

struct Syncer<'a, D: Dimension> {
    world: &'a World,
    engine: &'a mut Engine<D>,
    links: &'a mut Links<D>,
    changes: &'a mut Changes<D>,
    reports: &'a mut Reports,
    /// The entities to read. Each phase adds those that its edits affect, for the phases after it.
    marked: Vec<Entity>,
    teleported: EntityHashSet,
}

pub(crate) fn sync<D: Dimension>(world: &mut World) {
    end_interpolation::<D>(world);
    #[cfg(feature = "mesh")]
    crate::mesh::make_colliders::<D>(world);
    detect::<D>(world);
    let mut changes = take(&mut *world.resource_mut::<Changes<D>>());
    PhysicsWorld::<D>::scope(world, |world, physics| {
        sync_settings(world.resource(), physics);
        let PhysicsWorld { engine, links, reports, .. } = physics;
        let (marked, teleported) = Default::default();
        Syncer { world, engine, links, changes: &mut changes, reports, marked, teleported }.run();
    });
    *world.resource_mut::<Changes<D>>() = changes;
}

fn sync_settings<D: Dimension>(settings: &PhysicsSettings<D>, physics: &mut PhysicsWorld<D>) {
    let result = physics.engine.set_settings(settings.over(physics.engine.settings()));
    physics.reports.check(None, "PhysicsSettings", result);
    if settings.threads != physics.settings.threads {
        physics.engine.set_threads(settings.threads.unwrap_or_else(|| Engine::<D>::new().threads()));
    }
    physics.settings = *settings;
}

impl<'a, D: Dimension> Syncer<'a, D> {
    fn run(mut self) {
        self.marked = subtrees(self.world, take(&mut self.changes.subtrees));
        self.marked.append(&mut self.changes.entities);

        self.sync_groups();
        self.bodies_from_the_top().into_iter().for_each(|entity| self.sync_body(entity));
        self.for_listed(|changes| &mut changes.poses, Self::sync_pose);
        self.for_marked(Self::sync_collider);
        self.for_marked(Self::sync_joint);
        self.for_marked(Self::sync_vehicle);
        // Velocities come after shapes, which move the centre of mass that a velocity is given for.
        self.for_listed(|changes| &mut changes.velocities, Self::sync_velocity);
        self.for_marked(Self::forget_if_idle);
    }

    fn sorted_marks(&mut self) -> Vec<Entity> {
        self.changes.sort(&mut self.marked);
        self.marked.clone()
    }

    fn for_marked(&mut self, mut visit: impl FnMut(&mut Self, Entity)) {
        self.sorted_marks().into_iter().for_each(|entity| visit(self, entity));
    }

    fn for_listed(&mut self, list: fn(&mut Changes<D>) -> &mut Vec<Entity>, mut visit: impl FnMut(&mut Self, Entity)) {
        let mut entities = take(list(self.changes));
        self.changes.sort(&mut entities);
        entities.into_iter().for_each(|entity| visit(self, entity));
    }

    /// Parents come first, since a body's pose is found from that of the body above it.
    fn bodies_from_the_top(&mut self) -> Vec<Entity> {
        // A character that is made anew stands up, and takes the bodies below it along whether or not they have changed.
        let is_remade =
            |&entity: &Entity| self.present(entity).is_some_and(|source| self.must_remake_character(source));
        let carried = subtrees(self.world, self.marked.iter().copied().filter(is_remade));
        self.marked.extend(carried);
        let mut entities = self.sorted_marks();
        entities.sort_by_cached_key(|&entity| ancestors(self.world, entity).count());
        entities
    }

    /// An entity, unless it is despawned or Bevy has disabled it.
    fn present(&self, entity: Entity) -> Option<EntityRef<'a>> {
        self.world.get_entity(entity).ok().filter(|entity| !entity.contains::<Disabled>())
    }

    fn get<C: Component>(&self, entity: Entity) -> Option<&'a C> {
        self.present(entity)?.get()
    }

    /// An entity's ancestors, whose transforms are watched from now on.
    fn watched_ancestors(&mut self, entity: Entity) -> Vec<Entity> {
        let path: Vec<_> = ancestors(self.world, entity).collect();
        self.changes.ancestors.extend(&path);
        path
    }

    fn forget_if_idle(&mut self, entity: Entity) {
        if !self.world.get_entity(entity).is_ok_and(takes_part::<D>) {
            self.changes.serials.remove(&entity);
        }
    }
}

fn is_body<D: Dimension>(entity: EntityRef) -> bool {
    entity.contains::<D::RigidBody>() || entity.contains::<CharacterController<D>>()
}

fn takes_part<D: Dimension>(entity: EntityRef) -> bool {
    is_body::<D>(entity)
        || entity.contains::<Collider<D>>()
        || entity.contains::<Joint<D>>()
        || entity.contains::<Vehicle<D>>()
        || entity.contains::<InteractionGroup>()
}
