//! Adding and reshaping characters.

use super::draft::Character;
use super::movement::shift_character;
use super::surroundings::{Surroundings, span};
use crate::base::{CHARACTER_PUSH, CHARACTER_STEP_SHARE, CharacterId, Dim, Error, check};
use crate::edit::Editor;
use crate::store::{CharacterRecord, CharacterSpec};
use scruff_geom::Geometry;
use scruff_math::prelude::*;
use scruff_math::{Pose, Simd, Vect};

fn check_geometry<D: Dim>(geometry: &Geometry<D>) -> Result<(), Error> {
    let is_usable = geometry.is_convex() && geometry.can_be_dynamic();
    if is_usable { Ok(()) } else { Err(Error::CannotBeCharacter { shape: geometry.name() }) }
}

pub(crate) fn add_character<D: Dim>(editor: &mut Editor<'_, D>, character: Character<D>) -> Result<CharacterId, Error> {
    let Character { mut body, up, max_slope, step_height, snap_distance, mass, push_force } = character;
    let shape = body.shapes.first_mut().ok_or(Error::WrongCount { name: "shapes", given: 0, needed: 1 })?;
    let geometry = shape.geometry.as_ref().map_err(Clone::clone)?;
    check_geometry(geometry)?;
    let store = editor.view().store;
    shape.spec.check(geometry, store.groups())?;

    let y = Vect::<D>::axis(1);
    let up = check::direction("up", up.unwrap_or((-store.settings().gravity_vector()).normalized_or(y)))?;
    let (rotation, own_y) = check::rotation::<D>(body.pose.rotation).map(|rotation| (rotation, rotation.rotate(y)))?;
    body.pose.rotation = D::rotation_between(if up.dot(own_y) < 0.0 { -own_y } else { own_y }, up) * rotation;
    let [bottom, top] = span(geometry, &(Pose::new(Linear::zero(), body.pose.rotation) * shape.spec.pose), up);
    let step_height = step_height.unwrap_or(CHARACTER_STEP_SHARE * (top - bottom));
    let mass = mass.unwrap_or(geometry.mass_properties(shape.spec.density).mass);
    let push_force = push_force.unwrap_or(mass * CHARACTER_PUSH * store.settings().length_unit);
    let snap_distance = snap_distance.unwrap_or(step_height);
    let spec = CharacterSpec { up, max_slope, step_height, snap_distance, mass, push_force }.checked()?;

    let body = editor.add_body(body)?;
    Ok(editor.attach_character(body.0.index, spec))
}

/// Gives a character another geometry with its feet kept in place, if there is room.
pub(crate) fn reshape_character<D: Dim>(
    editor: &mut Editor<'_, D>,
    simd: Simd,
    index: u32,
    geometry: Geometry<D>,
) -> Result<bool, Error> {
    let store = editor.view().store;
    store.check_kinematic(index)?;
    check_geometry(&geometry)?;
    let CharacterRecord { body, shape, spec, .. } = *store.character(index);
    let present = Surroundings::of(editor.view(), simd, index);
    let reshaped = Surroundings { geometry: &geometry, ..present };
    let shift = spec.up * (present.feet() - reshaped.feet());
    // One that is squeezed already may still shrink.
    if reshaped.depth_at(shift) > present.depth_at(Linear::zero()) + 0.25 * present.skin {
        return Ok(false);
    }
    editor.change_shape(shape, Some(geometry), store.shape(shape).spec.clone())?;
    shift_character(editor, body, shift);
    editor.character_mut(index).footing.iter_mut().for_each(|footing| footing.arm -= shift);
    Ok(true)
}
