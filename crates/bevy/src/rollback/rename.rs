//! Giving what the plugin knows of one entity to another, which stands in for it after a rollback.

use crate::changes::Changes;
use crate::components::Joint;
use crate::dimension::{Dimension, Engine};
use crate::links::Links;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;

type Renamed = EntityHashMap<Entity>;

fn rename_keys<T>(map: &mut EntityHashMap<T>, renamed: &mut Renamed) {
    *map = map.drain().map(|(entity, value)| (renamed.get_mapped(entity), value)).collect();
}

pub(super) fn rename_links<D: Dimension>(links: &mut Links<D>, renamed: &mut Renamed) {
    let Links {
        bodies,
        colliders,
        joints,
        groups,
        characters,
        vehicles,
        nested,
        waiting_joints,
        edited,
        displaced,
        moving,
        moving_nested,
        ..
    } = links;
    bodies.values_mut().filter_map(|link| link.parent.as_mut()).for_each(|parent| parent.anchor.map_entities(renamed));
    colliders.values_mut().for_each(|link| link.body.map_entities(renamed));
    joints.values_mut().for_each(|(_, joint)| <Joint<D> as Component>::map_entities(joint, renamed));
    let moving = moving.iter_mut().chain(moving_nested.iter_mut().map(|(moving, _)| moving));
    moving
        .map(|moving| &mut moving.entity)
        .chain(edited)
        .chain(displaced)
        .for_each(|entity| entity.map_entities(renamed));
    nested.map_entities(renamed);
    waiting_joints.map_entities(renamed);
    rename_keys(bodies, renamed);
    rename_keys(colliders, renamed);
    rename_keys(joints, renamed);
    rename_keys(groups, renamed);
    rename_keys(characters, renamed);
    rename_keys(vehicles, renamed);
}

pub(super) fn rename_changes<D: Dimension>(changes: &mut Changes<D>, renamed: &mut Renamed) {
    let Changes { serials, ancestors, entities, subtrees, poses, velocities, pushed, .. } = changes;
    rename_keys(serials, renamed);
    ancestors.map_entities(renamed);
    [entities, subtrees, poses, velocities, pushed].into_iter().for_each(|list| list.map_entities(renamed));
}

/// `links` has been renamed. User data wakes nothing and reaches no result, so the order does not matter.
pub(super) fn rename_user_data<D: Dimension>(engine: &mut Engine<D>, links: &Links<D>, renamed: &Renamed) {
    for entity in renamed.values() {
        if let Some(Ok(mut body)) = links.bodies.get(entity).map(|link| engine.body_mut(link.id)) {
            body.set_user_data(entity.to_bits());
        }
        if let Some(Ok(mut shape)) = links.colliders.get(entity).map(|link| engine.shape_mut(link.id)) {
            shape.set_user_data(entity.to_bits());
        }
        if let Some(Ok(mut joint)) = links.joints.get(entity).map(|&(id, _)| engine.joint_mut(id)) {
            joint.set_user_data(entity.to_bits());
        }
    }
}
