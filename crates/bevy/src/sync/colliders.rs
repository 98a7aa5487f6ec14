//! Adding, changing and removing shapes.

use super::Syncer;
use crate::components::*;
use crate::decide::DECIDED;
use crate::dimension::{Dimension, Pose};
use crate::frames::along;
use crate::links::ColliderLink;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use scruff::{Error, InteractionFilter, Material, Shape};

/// A collider's entity and its body's, from which it takes what it lacks.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub own: EntityRef<'a>,
    pub body: EntityRef<'a>,
}

impl Sources<'_> {
    fn inherited<C: Component + Copy>(self) -> Option<C> {
        self.own.get().or_else(|| self.body.get()).copied()
    }

    fn is_solid<D: Dimension>(self) -> bool {
        !self.own.contains::<Sensor>() && !self.own.contains::<Fluid<D>>()
    }

    pub fn density<D: Dimension>(self) -> f32 {
        match self.is_solid::<D>() {
            true => self.inherited::<Density>().map_or(1.0, |density| density.0),
            false => self.own.get::<Density>().map_or(0.0, |density| density.0),
        }
    }

    fn material(self) -> Material {
        let mut material =
            Material::new().rolling_resistance(self.inherited::<RollingResistance>().unwrap_or_default().0);
        if let Some(Friction { coefficient, combine }) = self.inherited() {
            (material.friction, material.friction_combine) = (coefficient, combine.map(Into::into));
        }
        if let Some(Restitution { coefficient, combine }) = self.inherited() {
            (material.restitution, material.restitution_combine) = (coefficient, combine.map(Into::into));
        }
        material
    }

    /// In the engine, a sensor or a fluid whose filter refuses is solid. That is seldom meant, so here it must be asked
    /// for.
    fn filter<D: Dimension>(self) -> InteractionFilter {
        let collision = match self.is_solid::<D>() {
            true => self.inherited::<CollisionFilter>().unwrap_or_default(),
            false => self.own.get().copied().unwrap_or(CollisionFilter::new(1, 0)),
        };
        let sensor = self.inherited::<SensorFilter>().unwrap_or_default();
        let fluid = self.inherited::<FluidFilter>().unwrap_or_default();
        InteractionFilter::new()
            .collision(collision.group, collision.mask)
            .sensor(sensor.group, sensor.mask)
            .fluid(fluid.group, fluid.mask)
    }
}

impl<D: Dimension> Syncer<'_, D> {
    pub(super) fn sync_collider(&mut self, entity: Entity) {
        let Some(collider) = self.get::<Collider<D>>(entity) else { return self.remove_collider(entity) };
        let (owner, path) = (self.owner(entity), self.watched_ancestors(entity));
        if self.links.colliders.get(&entity).is_some_and(|link| link.body != owner) {
            self.remove_collider(entity);
        }
        let Some(body) = self.links.bodies.get(&owner) else { return };
        let path: Vec<_> = std::iter::once(entity).chain(path).take_while(|&step| step != owner).collect();
        let local = along(self.world, &path, Transform::from_scale(body.scale));
        let (pose, source) =
            (D::to_pose(local.translation, local.rotation), (collider.clone(), D::truncate(local.scale)));
        let result = match self.links.colliders.get(&entity) {
            Some(link) if link.source == source => Ok(()),
            Some(_) => self.reshape(entity, source),
            None => self.add_collider(entity, owner, pose, source),
        };
        self.reports.check(entity, "Collider", result);
        self.set_shape_properties(
            Sources { own: self.world.entity(entity), body: self.world.entity(owner) },
            pose,
            &local,
        );
        self.note_new_shapes(owner);
    }

    fn add_collider(
        &mut self,
        entity: Entity,
        body: Entity,
        pose: Pose<D>,
        source: (Collider<D>, D::Vector),
    ) -> Result<(), Error> {
        let shape = Shape::new(source.0.geometry(source.1)?).pose(pose).user_data(entity.to_bits());
        let id = self.engine.add_shape(self.links.bodies[&body].id, shape)?;
        self.links.colliders.insert(entity, ColliderLink { id, body, source });
        Ok(())
    }

    fn reshape(&mut self, entity: Entity, source: (Collider<D>, D::Vector)) -> Result<(), Error> {
        let geometry = source.0.geometry(source.1)?;
        match self.links.characters.get(&entity) {
            None => self.engine.shape_mut(self.links.colliders[&entity].id)?.set_geometry(geometry)?,
            Some(character) if self.engine.character_mut(character.id)?.try_set_geometry(geometry)? => {
                self.note_read(entity, false)
            }
            Some(_) => {
                // There is no room to stand up, so it tries again before the next step.
                self.changes.entities.push(entity);
                return Ok(());
            }
        }
        self.links.colliders.entry(entity).and_modify(|link| link.source = source);
        Ok(())
    }

    pub(super) fn remove_collider(&mut self, entity: Entity) {
        if let Some(link) = self.links.colliders.remove(&entity) {
            self.engine.remove(link.id);
            self.note_new_shapes(link.body);
        }
    }

    /// A body's velocity follows its centre of mass, and its vehicle's defaults follow its mass.
    fn note_new_shapes(&mut self, body: Entity) {
        self.links.edited.push(body);
        if self.get::<Vehicle<D>>(body).is_some() {
            self.marked.push(body);
        }
    }

    fn set_shape_properties(&mut self, sources: Sources, pose: Pose<D>, local: &Transform) {
        let (own, group) = (sources.own, self.group_of(sources.own));
        let Some(Ok(mut shape)) = self.links.colliders.get(&own.id()).map(|link| self.engine.shape_mut(link.id)) else {
            return;
        };
        let in_body = |vector| D::to_point(D::truncate(local.rotation * (D::extend(vector) * local.scale.signum())));
        let fluid = |fluid: &Fluid<D>| {
            scruff::Fluid::new(fluid.density, fluid.viscosity)
                .current(in_body(fluid.current))
                .form_drag(fluid.form_drag)
        };
        let surface = own.get::<SurfaceVelocity<D>>().map(|surface| in_body(surface.velocity));
        let results = [
            ("Transform", shape.set_local_pose(pose)),
            ("Density", shape.set_density(sources.density::<D>())),
            ("Material", shape.set_material(sources.material())),
            ("CollisionFilter", shape.set_filter(sources.filter::<D>())),
            ("Sensor", shape.set_sensor(own.contains::<Sensor>())),
            ("Fluid", shape.set_fluid(own.get().map(fluid))),
            ("OneWay", shape.set_one_way(own.get::<OneWay<D>>().map(|one_way| in_body(one_way.up)))),
            ("SurfaceVelocity", shape.set_surface_velocity(surface.unwrap_or(D::to_point(Default::default())))),
            ("InGroup", shape.set_group(group)),
        ];
        shape.set_tag(DECIDED, sources.inherited::<DecideContacts>().is_some());
        shape.set_enabled(!own.contains::<PhysicsDisabled>());
        for (component, result) in results {
            self.reports.check(own.id(), component, result);
        }
    }
}
