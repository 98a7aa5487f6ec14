//! Adding, changing and removing bodies.

use super::{Syncer, is_body};
use crate::components::*;
use crate::dimension::Dimension;
use crate::frames::{ancestors, subtrees};
use crate::links::{BodyLink, entity_of};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use scruff::{Body, BodyId, BodyType};

impl<D: Dimension> Syncer<'_, D> {
    /// The entity whose body a collider on this one belongs to: the nearest with a body, or else itself.
    pub(super) fn owner(&self, entity: Entity) -> Entity {
        let mut upwards = std::iter::once(entity).chain(ancestors(self.world, entity));
        upwards.find(|&entity| self.world.get_entity(entity).is_ok_and(is_body::<D>)).unwrap_or(entity)
    }

    pub(super) fn sync_body(&mut self, entity: Entity) {
        let has_own_body = |source: &EntityRef| {
            is_body::<D>(*source) || (source.contains::<Collider<D>>() && self.owner(entity) == entity)
        };
        let Some(source) = self.present(entity).filter(has_own_body) else { return self.remove_body(entity) };
        if self.must_remake_character(source) {
            self.remove_body(entity);
        }
        match self.links.bodies.contains_key(&entity) {
            true => self.sync_pose(entity),
            false => self.add_body(source),
        }
        let Some(link) = self.links.bodies.get_mut(&entity) else { return };
        (link.is_implicit, link.interpolates) = (!is_body::<D>(source), !source.contains::<NoInterpolation>());
        let (id, scale) = (link.id, link.scale);
        self.set_body_type(entity, id, body_type::<D>(source));
        self.set_body_properties(source, id, scale);
        self.sync_character(source);
        self.links.edited.push(entity);
    }

    fn add_body(&mut self, source: EntityRef) {
        let (entity, read) = (source.id(), source.get::<Transform>().copied().unwrap_or_default());
        let (parent, global) = self.locate(entity, &read);
        let body = Body::new(body_type::<D>(source))
            .pose(D::to_pose(global.translation, global.rotation))
            .user_data(entity.to_bits());
        let added = self.add_character(source, &body, global.scale).map_or_else(|| self.engine.add(body), Ok);
        let Some(id) = self.reports.check(entity, "Transform", added) else { return };
        let (is_implicit, interpolates, scale) = (false, true, global.scale);
        self.links.bodies.insert(
            entity,
            BodyLink {
                id,
                is_implicit,
                interpolates,
                read,
                read_place: None,
                is_displaced: false,
                scale,
                parent: None,
            },
        );
        self.set_parent_space(entity, parent);
        // The engine stands a character upright.
        self.note_read(entity, !self.links.characters.contains_key(&entity));
        self.changes.velocities.push(entity);
        self.marked.extend(subtrees(self.world, [entity]));
        self.marked.extend(self.links.waiting_joints.drain());
    }

    /// Its shapes and joints go with it, and are marked so that they can find another.
    fn remove_body(&mut self, entity: Entity) {
        let Some(link) = self.links.bodies.remove(&entity) else { return };
        if let Ok(body) = self.engine.body(link.id) {
            for shape in body.shapes().filter_map(|shape| self.engine.shape(shape).ok()) {
                self.links.colliders.remove(&entity_of(shape.user_data()));
                self.marked.push(entity_of(shape.user_data()));
            }
            for joint in body.joints().filter_map(|joint| self.engine.joint(joint).ok()) {
                self.links.joints.remove(&entity_of(joint.user_data()));
                self.marked.push(entity_of(joint.user_data()));
            }
        }
        self.links.characters.remove(&entity);
        self.links.vehicles.remove(&entity);
        self.links.nested.remove(&entity);
        self.engine.remove(link.id);
    }

    /// What the new type cannot have is removed first, and is reported when its own phase tries to add it again.
    fn set_body_type(&mut self, entity: Entity, id: BodyId, body_type: BodyType) {
        let Some(body) = self.engine.body(id).ok().filter(|body| body.body_type() != body_type) else { return };
        let shapes = body.shapes().filter_map(|shape| self.engine.shape(shape).ok());
        let unfit = shapes.filter(|shape| body_type == BodyType::Dynamic && !shape.geometry().can_be_dynamic());
        for collider in unfit.map(|shape| entity_of(shape.user_data())).collect::<Vec<_>>() {
            self.remove_collider(collider);
        }
        self.remove_vehicle(entity);
        let result = self.engine.body_mut(id).and_then(|mut body| body.set_body_type(body_type));
        self.reports.check(entity, "RigidBody", result);
    }

    fn set_body_properties(&mut self, source: EntityRef, id: BodyId, scale: bevy_math::Vec3) {
        let group = self.group_of(source);
        let Ok(mut body) = self.engine.body_mut(id) else { return };
        let center = |center: &CenterOfMass<D>| D::to_point(D::truncate(D::extend(center.position) * scale));
        let inertia = source.get::<AngularInertia<D>>().map(|inertia| D::to_inertia(inertia.principal));
        let damping = source.get::<Damping>().copied().unwrap_or_default();
        let results = [
            ("Mass", body.set_mass(source.get::<Mass>().map(|mass| mass.0))),
            ("CenterOfMass", body.set_center_of_mass(source.get().map(center))),
            ("AngularInertia", body.set_inertia(inertia)),
            ("Damping", body.set_linear_damping(damping.linear)),
            ("Damping", body.set_angular_damping(damping.angular)),
            ("GravityScale", body.set_gravity_scale(source.get::<GravityScale>().map_or(1.0, |scale| scale.0))),
            ("LockedAxes", body.set_locks(source.get::<LockedAxes>().copied().unwrap_or_default().into())),
            ("Bullet", body.set_bullet(source.contains::<Bullet>())),
            ("NeverSleep", body.set_can_sleep(!source.contains::<NeverSleep>())),
            ("InGroup", body.set_group(group)),
        ];
        body.set_enabled(!source.contains::<PhysicsDisabled>());
        for (component, result) in results {
            self.reports.check(source.id(), component, result);
        }
    }
}

fn body_type<D: Dimension>(source: EntityRef) -> BodyType {
    match source.get::<D::RigidBody>() {
        _ if source.contains::<CharacterController<D>>() => BodyType::Kinematic,
        Some(&body) => body.into(),
        None => BodyType::Static,
    }
}
