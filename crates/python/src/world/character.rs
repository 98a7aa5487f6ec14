//! Characters.

use super::{body, geometry, prepare_threads};
use crate::call::{Call, Reply, getters, setters, with_fields};
use crate::records;
use crate::space::Space;
use scruff::*;

records! {
    <D> for Ground<D> as "Ground" |ground| { shape, body, point, normal, velocity, face }
    <D> for Movement<D> as "Movement" |movement| { moved, ground, hit_ceiling, crushed, hits = Vec::from_iter(movement.hits()) }
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let character = world.character(CharacterId::from_bits(call.id))?;
    getters!(call, character:
        id, body, shape, position, ground, grounded = is_grounded, crushed = is_crushed, knockback, submerged_fraction,
        up, max_slope, step_height, snap_distance, mass, push_force,
    );
    Err(call.unknown())
}

pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let id = CharacterId::from_bits(call.id);
    prepare_threads(world);
    let mut character = match call.name {
        "add" => {
            let character = Character::from_body(body::described(&call.arguments.part("body")?, BodyType::Kinematic)?);
            return call.reply(world.add(with_fields!(character, call.arguments;
                up: D::Point, max_slope: f32, step_height: f32, snap_distance: f32, mass: f32, push_force: f32,
            )));
        }
        "move_all" => {
            let (characters, travels) =
                (call.get::<Vec<CharacterId>>("characters")?, call.get::<Vec<D::Point>>("travels")?);
            if travels.len() != characters.len() {
                return Err(call.arguments.part("travels")?.invalid("must have a row for each character"));
            }
            let dt = call.get("dt")?;
            return call.reply(call.py().detach(|| world.move_characters(characters.into_iter().zip(travels), dt)));
        }
        "remove" => return call.reply(world.remove(id)),
        _ => world.character_mut(id)?,
    };
    setters!(call, character:
        position = set_position(D::Point), knockback = set_knockback(D::Point), up = set_up(D::Point),
        max_slope = set_max_slope(f32), step_height = set_step_height(f32), snap_distance = set_snap_distance(f32),
        mass = set_mass(f32), push_force = set_push_force(f32),
    );
    getters!(call, character: drop_through);
    match call.name {
        "move" => call.reply(character.move_by(call.get::<D::Point>("travel")?, call.get("dt")?)),
        "reshape" => {
            call.reply(character.try_set_geometry(geometry::described(&call.arguments.part("geometry")?, false)?))
        }
        _ => Err(call.unknown()),
    }
}
