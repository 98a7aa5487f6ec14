//! Rays, casts and overlaps.

use crate::components::Collider;
use crate::dimension::{Dimension, Engine, Point};
use crate::links::entity_of;
use crate::physics_world::{PhysicsWorld, entities_of};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use scruff::math::Real;
use scruff::{Error, Interaction, ShapeId, ShapeRef};

/// The engine refuses a longer cast, and Bevy's users write `f32::MAX` for one without end.
const MAX_DISTANCE: f32 = 1e8;

/// Asks about the colliders as physics last saw them, less those that have been despawned since.
///
/// A query with a bad number logs an error, and finds nothing.
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's, D: Dimension> {
    physics: Res<'w, PhysicsWorld<D>>,
    colliders: Query<'w, 's, (), With<Collider<D>>>,
}

/// Which colliders a query sees: by default every solid one, and no sensor or fluid.
#[derive(Clone, Default)]
#[must_use]
pub struct SpatialFilter<'a> {
    mask: Option<u64>,
    kinds: Option<&'a [Interaction]>,
    excluded: Vec<Entity>,
    predicate: Option<&'a dyn Fn(Entity) -> bool>,
}

impl<'a> SpatialFilter<'a> {
    /// Only colliders on one of these layers, by the group of the filter for their own kind.
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Sees these kinds of collider, in place of solids alone. A solid is
    /// [`ContactKind::Collision`](Interaction::Collision).
    pub fn with_kinds(self, kinds: &'a [Interaction]) -> Self {
        Self { kinds: Some(kinds), ..self }
    }

    /// Leaves out one more collider, or all of a body's.
    pub fn excluding(mut self, entity: Entity) -> Self {
        self.excluded.push(entity);
        self
    }

    /// Only colliders for whose entity `predicate` is true. It may be asked in any order, and more than once.
    pub fn matching(self, predicate: &'a dyn Fn(Entity) -> bool) -> Self {
        Self { predicate: Some(predicate), ..self }
    }
}

/// A point on a collider that a query has found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<D: Dimension> {
    /// The collider.
    pub collider: Entity,
    /// Its body; the collider itself if it has none.
    pub body: Entity,
    /// How far a cast went (m), or how far off a closest point is, which is negative from inside.
    pub distance: f32,
    /// The point in the world (m).
    pub point: D::Vector,
    /// The unit normal there, out of the collider.
    pub normal: D::Vector,
    /// The index of a mesh's triangle, a chain's segment or a heightfield's cell; 0 for other shapes.
    pub face: u32,
}

impl<D: Dimension> SpatialQuery<'_, '_, D> {
    /// The first hit of a ray within `max_distance` (m). One that starts inside a solid hits it at once.
    pub fn cast_ray(
        &self,
        origin: D::Vector,
        direction: D::Direction,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Option<Hit<D>> {
        let (origin, travel) = (D::to_point(origin), travel::<D>(direction, max_distance));
        self.hit(self.ask("cast_ray", filter, |engine, filter| engine.cast_ray(origin, travel, filter))?)
    }

    /// A ray's first hit on each collider, from near to far.
    pub fn cast_ray_all(
        &self,
        origin: D::Vector,
        direction: D::Direction,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Vec<Hit<D>> {
        let (origin, travel) = (D::to_point(origin), travel::<D>(direction, max_distance));
        let hits = self.ask("cast_ray_all", filter, |engine, filter| engine.cast_ray_all(origin, travel, filter));
        hits.into_iter().filter_map(|hit| self.hit(hit)).collect()
    }

    /// The first hit of `shape` as it moves from `start` by up to `max_distance` (m), without turning. What it touches
    /// at the start is hit only if it moves farther in.
    pub fn cast_shape(
        &self,
        shape: &Collider<D>,
        start: Transform,
        direction: D::Direction,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Option<Hit<D>> {
        let (pose, travel) = (D::to_pose(start.translation, start.rotation), travel::<D>(direction, max_distance));
        self.hit(self.ask("cast_shape", filter, |engine, filter| {
            engine.cast_shape(&shape.geometry(D::truncate(start.scale))?, pose, travel, filter)
        })?)
    }

    /// The colliders that contain `point` (m). A mesh, a chain or a heightfield contains nothing.
    pub fn overlap_point(&self, point: D::Vector, filter: &SpatialFilter) -> Vec<Entity> {
        self.entities(
            self.ask("overlap_point", filter, |engine, filter| engine.shapes_at_point(D::to_point(point), filter)),
        )
    }

    /// The colliders that overlap `shape` where `place` puts it.
    pub fn overlap_shape(&self, shape: &Collider<D>, place: Transform, filter: &SpatialFilter) -> Vec<Entity> {
        let pose = D::to_pose(place.translation, place.rotation);
        self.entities(self.ask("overlap_shape", filter, |engine, filter| {
            engine.overlap_shape(&shape.geometry(D::truncate(place.scale))?, pose, filter)
        }))
    }

    /// The nearest point on any collider's surface within `max_distance` (m) of `point`.
    pub fn closest_point(&self, point: D::Vector, max_distance: f32, filter: &SpatialFilter) -> Option<Hit<D>> {
        let scruff::Nearest { shape, distance, point, normal, face, .. } =
            self.ask("closest_point", filter, |engine, filter| {
                engine.closest_point(
                    D::to_point(point),
                    if max_distance > MAX_DISTANCE { MAX_DISTANCE } else { max_distance },
                    filter,
                )
            })?;
        self.found(shape, distance, [point, normal], face)
    }

    fn ask<T: Default>(
        &self,
        name: &str,
        filter: &SpatialFilter,
        query: impl FnOnce(&Engine<D>, scruff::QueryFilter<D::Engine>) -> Result<T, Error>,
    ) -> T {
        let is_excluded = |entity: Option<Entity>| entity.is_some_and(|entity| filter.excluded.contains(&entity));
        let accepts = |shape: ShapeRef<D::Engine>| {
            let collider = entity_of(shape.user_data());
            self.colliders.contains(collider)
                && !is_excluded(Some(collider))
                && !is_excluded(self.physics.body_entity(shape.body()))
                && filter.predicate.is_none_or(|predicate| predicate(collider))
        };
        let all =
            scruff::QueryFilter::new().kinds(filter.kinds.unwrap_or(&[Interaction::Collision])).matching(&accepts);
        query(&self.physics.engine, filter.mask.map_or(all, |mask| all.mask(mask))).unwrap_or_else(|error| {
            log::error!("SpatialQuery::{name}: {error}");
            T::default()
        })
    }

    fn hit(&self, scruff::Hit { shape, distance, point, normal, face, .. }: scruff::Hit<D::Engine>) -> Option<Hit<D>> {
        self.found(shape, distance, [point, normal], face)
    }

    fn found(&self, shape: ShapeId, distance: f32, vectors: [Point<D>; 2], face: u32) -> Option<Hit<D>> {
        let ((collider, body), [point, normal]) =
            (entities_of::<D>(&self.physics.engine, shape)?, vectors.map(D::from_point));
        Some(Hit { collider, body, distance, point, normal, face })
    }

    fn entities(&self, shapes: Vec<ShapeId>) -> Vec<Entity> {
        shapes.into_iter().filter_map(|shape| self.physics.collider_entity(shape)).collect()
    }
}

/// NaN is kept, for the engine to refuse. A negative distance reaches nowhere.
fn travel<D: Dimension>(direction: D::Direction, max_distance: f32) -> Point<D> {
    let distance = if max_distance.is_nan() { max_distance } else { max_distance.clamped(0.0, MAX_DISTANCE) };
    D::to_point(D::truncate(D::extend(direction.into()) * distance))
}
