//! Transforms down a hierarchy.
//!
//! Physics cannot read `GlobalTransform`: that is a frame old, and holds interpolated poses.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

/// Bevy allows a cycle of parents, and a walk up one must end.
const MAX_DEPTH: usize = 4096;

/// An entity's parent, then that one's, and so on.
pub(crate) fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |entity: Entity| world.get::<ChildOf>(entity).map(ChildOf::parent);
    let is_new = move |&ancestor: &Entity| ancestor != entity;
    std::iter::successors(parent(entity), move |&child| parent(child)).take_while(is_new).take(MAX_DEPTH)
}

/// The roots and all their descendants, each once, in the order of their `Children`.
pub(crate) fn subtrees(world: &World, roots: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut seen = EntityHashSet::new();
    let mut found: Vec<_> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
    let mut next = 0;
    while let Some(&entity) = found.get(next) {
        found.extend(world.get::<Children>(entity).into_iter().flatten().filter(|&&child| seen.insert(child)));
        next += 1;
    }
    found
}

/// Places each entity of `path`, which runs upwards, in the one after it, and the last in `top`.
pub(crate) fn along(world: &World, path: &[Entity], top: Transform) -> Transform {
    path.iter()
        .rev()
        .filter_map(|&entity| world.get::<Transform>(entity))
        .fold(top, |outer, inner| compose(&outer, inner))
}

/// `inner`, which is given in the space of `outer`. Unlike `Transform`'s product, it follows mirrors, and stretches a
/// turned child along the right axes. The shear of a child at a slant is lost.
pub(crate) fn compose(outer: &Transform, inner: &Transform) -> Transform {
    let size = outer.scale.abs();
    let stretch = if size == Vec3::splat(size.x) {
        size
    } else {
        Vec3::from_array(Vec3::AXES.map(|axis| (size * (inner.rotation * axis)).length()))
    };
    Transform {
        translation: outer.transform_point(inner.translation),
        rotation: outer.rotation * mirrored(inner.rotation, outer.scale),
        scale: outer.scale.signum() * stretch * inner.scale,
    }
}

/// The translation and rotation that [`compose`] takes to these.
pub(crate) fn relative_to(outer: &Transform, (translation, rotation): (Vec3, Quat)) -> (Vec3, Quat) {
    let back = outer.rotation.conjugate();
    (back * (translation - outer.translation) / outer.scale, mirrored(back * rotation, outer.scale))
}

/// A rotation as seen in the mirrors that the negative parts of `scale` stand for.
fn mirrored(rotation: Quat, scale: Vec3) -> Quat {
    let signs = scale.signum();
    Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
}

/// Equality under which a value that holds NaN is still unchanged.
pub(crate) fn same<T: PartialEq>(a: &T, b: &T) -> bool {
    let holds_nan = |value: &T| !value.eq(value);
    a == b || (holds_nan(a) && holds_nan(b))
}
