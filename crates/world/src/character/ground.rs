//! What a character stands on.

use crate::base::{BodyId, Dim, ShapeId};
use crate::edit::{Editor, View};
use crate::store::{CharacterRecord, Footing};
use scruff_math::Vect;
use scruff_math::prelude::*;

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The point that is stood on (m).
    pub point: D::Point,
    /// The unit normal of the surface there.
    pub normal: D::Point,
    /// The velocity of the surface there (m/s), a conveyor's included. Add it to a jump.
    pub velocity: D::Point,
    /// The index of a mesh's face, a chain's segment or a heightfield's cell; 0 for other shapes.
    pub face: u32,
}

pub(crate) fn ground_of<D: Dim>(view: View<'_, D>, character: &CharacterRecord<D>) -> Option<Ground<D>> {
    let footing = character.footing?;
    let shape = view.store.active_shape(footing.shape)?;
    let origin = view.solver.body(character.body).pose.position;
    let ground = view.solver.body(shape.body);
    let velocity = ground.velocity_at(footing.arm - ground.center_from(origin)) + belt_velocity(view, &footing);
    Some(Ground {
        shape: footing.shape,
        body: view.store.body_id(shape.body),
        point: (origin + footing.arm).into(),
        normal: footing.normal.into(),
        velocity: velocity.into(),
        face: footing.face,
    })
}

/// The velocity of a conveyor's surface, along it.
pub(super) fn belt_velocity<D: Dim>(view: View<'_, D>, footing: &Footing<D>) -> Vect<D> {
    let Some(shape) = view.store.active_shape(footing.shape) else { return Linear::zero() };
    let velocity = view.solver.body(shape.body).pose.rotation.rotate(shape.spec.surface_velocity());
    velocity - footing.normal * velocity.dot(footing.normal)
}

/// Has a character fall through the one-way shape that it stands on, and gives whether it stands on one.
pub(crate) fn drop_through<D: Dim>(editor: &mut Editor<'_, D>, index: u32) -> bool {
    let store = editor.view().store;
    let is_one_way = |id: &ShapeId| store.active_shape(*id).is_some_and(|shape| shape.spec.one_way().is_some());
    let platform = store.character(index).footing.map(|footing| footing.shape).filter(is_one_way);
    if platform.is_some() {
        let record = editor.character_mut(index);
        (record.dropping, record.footing) = (platform, None);
    }
    platform.is_some()
}

/// A dynamic body wakes when the load on it changes.
pub(super) fn wake_ground<D: Dim>(editor: &mut Editor<'_, D>, before: &CharacterRecord<D>, after: &CharacterRecord<D>) {
    let grounds = [before, after].map(|character| character.footing.map(|footing| footing.shape));
    if grounds[0] != grounds[1]
        || (after.pending - before.pending).length() > 0.1 * editor.view().store.settings().slop_in_force()
    {
        for ground in grounds.into_iter().flatten() {
            if let Some(shape) = editor.view().store.shapes().get(ground.0) {
                editor.wake_dynamic(shape.body);
            }
        }
    }
}
