//! The poses and velocities that the user writes.

use super::Syncer;
use crate::components::Velocity;
use crate::dimension::Dimension;
use crate::frames::{along, compose, same};
use crate::links::{ParentSpace, entity_of, place_of};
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
        (Some(parent), compose(&self.links.space(self.engine, &parent, 0.0), local))
    }

    pub(super) fn set_parent_space(&mut self, entity: Entity, parent: Option<ParentSpace>) {
        match parent.and_then(|parent| parent.anchor) {
            Some(_) => self.links.nested.insert(entity),
            None => self.links.nested.remove(&entity),
        };
        self.links.bodies.entry(entity).and_modify(|link| link.parent = parent.map(Box::new));
    }

    /// Notes whether a body is where the `Transform` that was last read says. If not, that is written.
    pub(super) fn note_read(&mut self, entity: Entity, is_there: bool) {
        let place = self.links.local_place(self.engine, entity, 0.0).filter(|_| is_there);
        self.links.bodies.entry(entity).and_modify(|link| (link.read_place, link.is_displaced) = (place, !is_there));
        self.links.displaced.extend((!is_there).then_some(entity));
    }

    /// Teleports a body if the user has moved it, or anything above it.
    pub(super) fn sync_pose(&mut self, entity: Entity) {
        let Some(&local) = self.get::<Transform>(entity) else { return };
        let (parent, global) = self.locate(entity, &local);
        let in_engine = self.links.local_place(self.engine, entity, 0.0);
        let Some(link) = self.links.bodies.get_mut(&entity) else { return };
        let was_displaced = link.is_displaced;
        // What the `Transform` holds unless the user has written it.
        let left =
            in_engine.filter(|_| in_engine != link.read_place && !was_displaced).unwrap_or(place_of::<D>(&link.read));
        let is_carried = !same(&parent.as_ref(), &link.parent.as_deref())
            || parent.and_then(|parent| parent.anchor).is_some_and(|anchor| self.teleported.contains(&anchor));
        let is_moved = is_carried || place_of::<D>(&local).0 != left.0;
        let is_turned = is_carried || local.rotation != left.1;
        let (id, is_scaled) = (link.id, is_carried || local.scale != link.read.scale);
        link.read = local;
        if is_scaled {
            link.scale = global.scale;
            self.set_parent_space(entity, parent);
            self.mark_joints_of(id);
        }
        let is_there = !(is_moved || is_turned) || self.teleport(entity, id, &global, is_turned);
        self.note_read(entity, is_there && !was_displaced);
    }

    /// Says whether it worked. A rotation that was not written keeps its exact bits, which a `Quat` would not in 2D.
    fn teleport(&mut self, entity: Entity, id: BodyId, global: &Transform, is_turned: bool) -> bool {
        let pose = D::to_pose(global.translation, global.rotation);
        let result = self.engine.body_mut(id).and_then(|mut body| match is_turned {
            true => body.set_pose(pose),
            false => body.set_position(pose.position()),
        });
        self.teleported.insert(entity);
        self.reports.check(entity, "Transform", result).is_some()
    }

    fn mark_joints_of(&mut self, id: BodyId) {
        let joints = self.engine.body(id).into_iter().flat_map(|body| body.joints());
        self.marked.extend(joints.filter_map(|joint| Some(entity_of(self.engine.joint(joint).ok()?.user_data()))));
    }

    pub(super) fn sync_velocity(&mut self, entity: Entity) {
        let Some(&velocity) = self.get::<Velocity<D>>(entity) else { return };
        let Some(Ok(mut body)) = self.links.bodies.get(&entity).map(|link| self.engine.body_mut(link.id)) else {
            return;
        };
        // A character moves by its `CharacterMotion`.
        if velocity != Velocity::of(body.get()) && body.get().character().is_none() {
            self.reports.check(entity, "Velocity", body.set_velocity(D::to_point(velocity.linear)));
            self.reports.check(entity, "Velocity", body.set_angular_velocity(D::to_spin(velocity.angular)));
        }
        if velocity != Velocity::of(body.get()) {
            self.links.edited.push(entity);
        }
    }
}
