//! Giving entities colliders in the shapes of their meshes, whenever those arrive.

mod convert;

pub use convert::MeshError;

use crate::components::{CharacterController, Collider};
use crate::dimension::{D2, D3, Dimension};
use crate::frames::{ancestors, subtrees};
use crate::physics_world::PhysicsWorld;
use bevy_app::prelude::*;
use bevy_asset::{AsAssetId, AssetEvent, AssetId, Assets};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexSet};
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, Mesh2d, Mesh3d};
use bevy_reflect::prelude::*;
use scruff::BodyType;
use std::collections::BTreeMap;

/// Gives each `Mesh3d` or `Mesh2d` on this entity or below it a [`Collider`], once its asset has loaded. Put it beside
/// a glTF scene's `WorldAssetRoot`. The nearest one above a mesh counts, and a mesh with a collider of your own keeps
/// that.
///
/// The colliders follow changes of the meshes, and go when this does. Instances of one mesh share their geometry.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[doc(alias("ColliderConstructor", "ColliderConstructorHierarchy", "AsyncCollider", "AsyncSceneCollider"))]
pub struct ColliderFromMesh(pub MeshShape);

/// What kind of collider a mesh gives.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[reflect(Default, Clone)]
pub enum MeshShape {
    /// A solid on a dynamic body, a hull on a character, and otherwise a surface. It is the default.
    #[default]
    Auto,
    /// Its triangles, exactly and hollow. It cannot be on a dynamic body in 3D.
    #[doc(alias = "trimesh")]
    Surface,
    /// Convex pieces that fill it, with its own mass. A large mesh takes a while to divide.
    #[doc(alias = "decomposition")]
    Solid,
    /// The least convex shape that holds it.
    ConvexHull,
}

/// The component that draws a mesh in one dimension.
trait MeshComponent: Component + AsAssetId<Asset = Mesh> {
    type Dimension: Dimension;

    fn convert(mesh: &Mesh, shape: MeshShape) -> Result<Collider<Self::Dimension>, MeshError>;
}

impl MeshComponent for Mesh2d {
    type Dimension = D2;

    fn convert(mesh: &Mesh, shape: MeshShape) -> Result<Collider<D2>, MeshError> {
        Collider::<D2>::from_mesh(mesh, shape)
    }
}

impl MeshComponent for Mesh3d {
    type Dimension = D3;

    fn convert(mesh: &Mesh, shape: MeshShape) -> Result<Collider<D3>, MeshError> {
        Collider::<D3>::from_mesh(mesh, shape)
    }
}

type Recipe = (AssetId<Mesh>, MeshShape);

#[derive(Resource, Default)]
struct MeshColliders<D: Dimension> {
    /// The entities with [`ColliderFromMesh`], in the order in which they got it. Colliders are made in that order.
    roots: EntityIndexSet,
    /// The mesh of each entity that is to have a collider, and the collider if it has been given one.
    wanted: EntityHashMap<(AssetId<Mesh>, Option<Collider<D>>)>,
    cache: BTreeMap<Recipe, Collider<D>>,
}

pub(crate) fn install<D: Dimension>(app: &mut App) {
    app.register_type::<ColliderFromMesh>().init_resource::<MeshColliders<D>>();
    app.add_observer(|on: On<Add, ColliderFromMesh>, mut made: ResMut<MeshColliders<D>>| {
        _ = made.roots.insert(on.entity)
    });
    // A mesh that is only for drawing loses its data at the end of the frame in which it arrives.
    app.add_systems(Last, make_colliders::<D>.after(bevy_asset::AssetEventSystems));
}

pub(crate) fn make_colliders<D: Dimension>(world: &mut World) {
    if D::HAS_DEPTH { update::<Mesh3d>(world) } else { update::<Mesh2d>(world) }
}

fn update<M: MeshComponent>(world: &mut World) {
    if world.resource::<MeshColliders<M::Dimension>>().roots.is_empty() {
        return;
    }
    // It cannot run in an app without mesh assets, which has nothing to do here.
    let Ok(changed) = world.run_system_cached(find_changed::<M>) else { return };
    if changed.is_empty() {
        return;
    }
    let changed: EntityHashSet = subtrees(world, changed).into_iter().collect();
    for entity in in_order::<M::Dimension>(world, changed) {
        update_entity::<M>(world, entity);
    }
    let mut made = std::mem::take(&mut *world.resource_mut::<MeshColliders<M::Dimension>>());
    made.roots.retain(|&root| world.get::<ColliderFromMesh>(root).is_some());
    if made.roots.is_empty() {
        // Changes of meshes will go unheard.
        made.cache.clear();
    }
    *world.resource_mut() = made;
}

type Sources<M> = Or<(Changed<M>, Changed<ChildOf>, Changed<ColliderFromMesh>, Changed<RigidBody<M>>)>;
type RigidBody<M> = <<M as MeshComponent>::Dimension as Dimension>::RigidBody;
type Removals<'w, 's, M> = (
    RemovedComponents<'w, 's, M>,
    RemovedComponents<'w, 's, ChildOf>,
    RemovedComponents<'w, 's, ColliderFromMesh>,
    RemovedComponents<'w, 's, RigidBody<M>>,
    RemovedComponents<'w, 's, Collider<<M as MeshComponent>::Dimension>>,
);

fn find_changed<M: MeshComponent>(
    changed: Query<Entity, Sources<M>>,
    mut removed: Removals<M>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut made: ResMut<MeshColliders<M::Dimension>>,
) -> Vec<Entity> {
    let mut meshes = std::collections::BTreeSet::new();
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            made.cache.retain(|(mesh, _), _| mesh != id);
        }
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event {
            meshes.insert(*id);
        }
    }
    let mut found: Vec<_> = changed.iter().collect();
    found.extend(
        removed
            .0
            .read()
            .chain(removed.1.read())
            .chain(removed.2.read())
            .chain(removed.3.read())
            .chain(removed.4.read()),
    );
    if !meshes.is_empty() {
        found.extend(made.wanted.iter().filter(|(_, (mesh, _))| meshes.contains(mesh)).map(|(&entity, _)| entity));
    }
    found
}

/// By root and then by place in the hierarchy, as on every peer. Those under no root only lose colliders, and come
/// last.
fn in_order<D: Dimension>(world: &World, mut changed: EntityHashSet) -> Vec<Entity> {
    let affected: EntityHashSet =
        changed.iter().filter_map(|&entity| root_of(world, entity)).map(|(root, _)| root).collect();
    let roots = world.resource::<MeshColliders<D>>().roots.iter().copied().filter(|root| affected.contains(root));
    let mut ordered = subtrees(world, roots);
    ordered.retain(|entity| changed.remove(entity));
    ordered.extend(changed);
    ordered
}

fn upwards(world: &World, entity: Entity) -> impl Iterator<Item = EntityRef<'_>> {
    std::iter::once(entity).chain(ancestors(world, entity)).filter_map(|entity| world.get_entity(entity).ok())
}

fn root_of(world: &World, entity: Entity) -> Option<(Entity, MeshShape)> {
    upwards(world, entity).find_map(|above| Some((above.id(), above.get::<ColliderFromMesh>()?.0)))
}

fn recipe<M: MeshComponent>(world: &World, entity: Entity) -> Option<Recipe> {
    let mesh = world.get::<M>(entity)?.as_asset_id();
    let by_body = |above: EntityRef| match above.get::<RigidBody<M>>().map(|&body| body.into()) {
        _ if above.contains::<CharacterController<M::Dimension>>() => Some(MeshShape::ConvexHull),
        Some(BodyType::Dynamic) => Some(MeshShape::Solid),
        body => body.map(|_| MeshShape::Surface),
    };
    match root_of(world, entity)?.1 {
        MeshShape::Auto => Some((mesh, upwards(world, entity).find_map(by_body).unwrap_or(MeshShape::Surface))),
        shape => Some((mesh, shape)),
    }
}

fn update_entity<M: MeshComponent>(world: &mut World, entity: Entity) {
    let given = world.resource_mut::<MeshColliders<M::Dimension>>().wanted.remove(&entity).and_then(|(_, given)| given);
    let present = world.get::<Collider<M::Dimension>>(entity).cloned();
    if present.is_some() && present != given {
        return;
    }
    let Some(recipe) = recipe::<M>(world, entity) else {
        if present.is_some() {
            world.entity_mut(entity).remove::<Collider<M::Dimension>>();
        }
        return;
    };
    let collider = collider_for::<M>(world, entity, recipe).or(present.clone());
    world.resource_mut::<MeshColliders<M::Dimension>>().wanted.insert(entity, (recipe.0, collider.clone()));
    if let Some(collider) = collider.filter(|collider| present.as_ref() != Some(collider)) {
        world.entity_mut(entity).insert(collider);
    }
}

/// `None` if the mesh has yet to load, or is unusable.
fn collider_for<M: MeshComponent>(world: &mut World, entity: Entity, recipe: Recipe) -> Option<Collider<M::Dimension>> {
    if let Some(collider) = world.resource::<MeshColliders<M::Dimension>>().cache.get(&recipe) {
        return Some(collider.clone());
    }
    let result = M::convert(world.get_resource::<Assets<Mesh>>()?.get(recipe.0)?, recipe.1);
    let collider = PhysicsWorld::<M::Dimension>::scope(world, |_, physics| {
        physics.reports.check(entity, "ColliderFromMesh", result)
    })?;
    world.resource_mut::<MeshColliders<M::Dimension>>().cache.insert(recipe, collider.clone());
    Some(collider)
}
