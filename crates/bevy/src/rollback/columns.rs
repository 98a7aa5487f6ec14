//! Saving and restoring components, a type at a time.

use crate::dimension::Dimension;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use std::marker::PhantomData;
use std::sync::Arc;

/// The entities that a snapshot covers.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// Those that take part in physics.
    pub members: EntityHashSet,
    /// Those and their ancestors, in an order that is the same on every peer.
    pub all: EntityIndexSet,
}

/// Whose values of a component are saved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holders {
    Members,
    MembersAndAncestors,
}

impl Scope {
    fn covers(&self, holders: Holders, entity: Entity) -> bool {
        if holders == Holders::Members { self.members.contains(&entity) } else { self.all.contains(&entity) }
    }
}

pub(super) trait Column: Send + Sync {
    /// `scope` has the entities' present ids, and `renamed` leads to them from those that were saved.
    fn restore(&self, world: &mut World, scope: &Scope, renamed: &mut EntityHashMap<Entity>);
}

type Save = Box<dyn Fn(&mut World, &Scope) -> Arc<dyn Column> + Send + Sync>;

/// How to save each of physics' components.
#[derive(Resource, Default)]
pub(crate) struct Columns<D: Dimension>(pub(super) Vec<Save>, PhantomData<D>);

struct Values<C> {
    values: Vec<(Entity, C)>,
    holders: Holders,
    is_same: fn(&C, &C) -> bool,
}

/// Has snapshots hold `C`.
pub(crate) fn save_with_snapshots<D: Dimension, C: Component + Clone>(
    world: &mut World,
    holders: Holders,
    is_same: fn(&C, &C) -> bool,
) {
    world.resource_mut::<Columns<D>>().0.push(Box::new(move |world, scope| {
        let mut query = world.query_filtered::<(Entity, &C), Allow<Disabled>>();
        let covered = query.iter(world).filter(|&(entity, _)| scope.covers(holders, entity));
        Arc::new(Values { values: covered.map(|(entity, value)| (entity, value.clone())).collect(), holders, is_same })
    }));
}

impl<C: Component + Clone> Column for Values<C> {
    fn restore(&self, world: &mut World, scope: &Scope, renamed: &mut EntityHashMap<Entity>) {
        let mut query = world.query_filtered::<Entity, (With<C>, Allow<Disabled>)>();
        let mut gained: EntityHashSet =
            query.iter(world).filter(|&entity| scope.covers(self.holders, entity)).collect();
        for (entity, value) in &self.values {
            let (entity, mut value) = (renamed.get_mapped(*entity), value.clone());
            C::map_entities(&mut value, renamed);
            gained.remove(&entity);
            if let Ok(mut entity) = world.get_entity_mut(entity)
                && !entity.get().is_some_and(|present| (self.is_same)(present, &value))
            {
                entity.insert(value);
            }
        }
        for entity in gained {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<C>();
            }
        }
    }
}
