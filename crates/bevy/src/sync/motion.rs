//! The poses and velocities that the user writes.

use super::Syncer;
use crate::components::Velocity;
use crate::dimension::Dimension;
use crate::frames::{along, compose, same};
use crate::links::{ParentSpace, Place, entity_of};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use scruff::BodyId;

impl<D: Dimension> Syncer<'_, D> {
    /// The space that an entity's `Transform` is in, and where that puts it in the world.
    pub(super) fn locate(&mut self, entity: Entity, local: &Transform) -> (Option<ParentSpace>, Transform) {
        let path = self.watched_ancestors(entity);
        if path.is_empty() {
            return (None, *local);
        }
        let body_at =
            |(depth, ancestor)| Some((depth, self.links.bodies.get(ancestor).filter(|link| !link.is_implicit)?));
        let parent = match path.iter().enumerate().find_map(body_at) {
            Some((depth, link)) => {
                let offset = along(self.world, &path[..depth], Transform::from_scale(link.scale));
                ParentSpace { anchor: Some(path[depth]), offset }
            }
            None => ParentSpace { anchor: None, offset: along(self.world, &path, Transform::IDENTITY) },
        };
        (Some(parent), compose(&self.links.space(&parent, 0.0), local))
    }

    pub(super) fn set_parent_space(&mut self, entity: Entity, parent: Option<ParentSpace>) {
        match parent.and_then(|parent| parent.anchor) {
            Some(anchor) => self.links.nested.insert(entity, anchor),
            None => self.links.nested.remove(&entity),
        };
        self.links.bodies.entry(entity).and_modify(|link| link.parent = parent.map(Box::new));
    }

    pub(super) fn place_of(&self, id: BodyId) -> Place {
        self.engine.body(id).map(|body| D::from_pose(body.pose())).unwrap_or_default()
    }

    /// Teleports a body if the user has moved it, or anything above it.
    pub(super) fn sync_pose(&mut self, entity: Entity) {
        let Some(&local) = self.get::<Transform>(entity) else { return };
        let (parent, global) = self.locate(entity, &local);
        let Some(link) = self.links.bodies.get_mut(&entity) else { return };
        let is_carried = !same(&parent.as_ref(), &link.parent.as_deref())
            || parent.and_then(|parent| parent.anchor).is_some_and(|anchor| self.teleported.contains(&anchor));
        let is_moved = is_carried || !same(&D::truncate(local.translation), &D::truncate(link.shown.translation));
        let is_turned = is_carried || !same(&local.rotation, &link.shown.rotation);
        let is_scaled = is_carried || !same(&local.scale, &link.shown.scale);
        let id = link.id;
        link.shown = local;
        if is_scaled {
            link.scale = global.scale;
            self.set_parent_space(entity, parent);
            self.mark_joints_of(id);
        }
        if is_moved || is_turned {
            self.teleport(entity, id, &global, is_turned);
        }
    }

    /// A rotation that was not written keeps its exact bits, which the way through a `Quat` would not.
    fn teleport(&mut self, entity: Entity, id: BodyId, global: &Transform, is_turned: bool) {
        let pose = D::to_pose(global.translation, global.rotation);
        let result = self.engine.body_mut(id).and_then(|mut body| match is_turned {
            true => body.set_pose(pose),
            false => body.set_position(pose.position()),
        });
        let (is_refused, place) = (self.reports.check(entity, "Transform", result).is_none(), self.place_of(id));
        self.links.bodies.entry(entity).and_modify(|link| {
            (link.previous, link.current) = (place, place);
            link.is_stale |= is_refused;
        });
        self.links.edited.push(entity);
        self.teleported.insert(entity);
    }

    fn mark_joints_of(&mut self, id: BodyId) {
        let joints = self.engine.body(id).into_iter().flat_map(|body| body.joints());
        self.marked.extend(joints.filter_map(|joint| Some(entity_of(self.engine.joint(joint).ok()?.user_data()))));
    }

    pub(super) fn sync_velocity(&mut self, entity: Entity) {
        let Some(&velocity) = self.get::<Velocity<D>>(entity) else { return };
        let Some(link) = self.links.bodies.get_mut(&entity).filter(|link| !same(&link.velocity, &velocity)) else {
            return;
        };
        link.velocity = velocity;
        self.links.edited.push(entity);
        // A character moves by its `CharacterMotion`.
        if let Ok(mut body) = self.engine.body_mut(link.id)
            && body.get().character().is_none()
        {
            self.reports.check(entity, "Velocity", body.set_velocity(D::to_point(velocity.linear)));
            self.reports.check(entity, "Velocity", body.set_angular_velocity(D::to_spin(velocity.angular)));
        }
    }
}
