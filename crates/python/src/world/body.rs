//! Bodies.

use super::shape;
use crate::call::{Call, Reply, getters, set_tags, setters, with_fields};
use crate::convert::Value;
use crate::error::Result;
use crate::space::Space;
use scruff::*;

/// The body that a call's keywords and its `shapes` describe.
pub fn described<D: Space>(value: &Value, body_type: BodyType) -> Result<Body<D>> {
    let shapes = value.part("shapes")?.items("a sequence")?;
    let shapes = shapes.iter().map(|own| shape::described(own, body_type)).collect::<Result<Vec<_>>>()?;
    let body = with_fields!(Body::new(body_type).shapes(shapes), value;
        position = at: D::Point, rotation: D::Orientation, velocity: D::Point, angular_velocity: D::Spin,
        linear_damping: f32, angular_damping: f32, gravity_scale: f32, locks: Locks, bullet: bool, can_sleep: bool,
        asleep: bool, enabled: bool, mass: f32, center_of_mass: D::Point, inertia: D::InertiaTensor, group: GroupId,
        compound: CompoundId, user_data: u64,
    );
    Ok(value.field::<Vec<Tag>>("tags")?.into_iter().fold(body, Body::tag))
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let body = world.body(BodyId::from_bits(call.id))?;
    getters!(call, body:
        id, pose, position, rotation, center_of_mass, velocity, angular_velocity, mass, inertia, kinetic_energy,
        momentum, angular_momentum, asleep = is_asleep, enabled = is_enabled, can_sleep, bullet = is_bullet,
        linear_damping, angular_damping, gravity_scale, locks, group, compound, character, vehicle, user_data, arbiters,
        submerged_fraction,
    );
    match call.name {
        "type" => call.reply(body.body_type()),
        "tags" => call.reply(Vec::from_iter(body.tags())),
        "shapes" => call.reply(Vec::from_iter(body.shapes())),
        "joints" => call.reply(Vec::from_iter(body.joints())),
        "velocity_at" => call.reply(body.velocity_at(call.get::<D::Point>("point")?)),
        "to_world" => call.reply(body.pose().transform(call.get::<D::Point>("point")?)),
        "to_local" => call.reply(body.pose().untransform(call.get::<D::Point>("point")?)),
        _ => Err(call.unknown()),
    }
}

pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let id = BodyId::from_bits(call.id);
    match call.name {
        "add" => call.reply(world.add(described(&call.arguments, call.get("type")?)?)),
        "add_shape" => {
            let shape = shape::described(&call.arguments.part("shape")?, world.body(id)?.body_type())?;
            call.reply(world.add_shape(id, shape))
        }
        "remove" => call.reply(world.remove(id)),
        _ => change_in_place(world.body_mut(id)?, call),
    }
}

fn change_in_place<'py, D: Space>(mut body: BodyMut<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    setters!(call, body:
        position = set_position(D::Point), rotation = set_rotation(D::Orientation), pose = set_pose(Pose<D>),
        velocity = set_velocity(D::Point), angular_velocity = set_angular_velocity(D::Spin), enabled = set_enabled(bool),
        linear_damping = set_linear_damping(f32), angular_damping = set_angular_damping(f32),
        gravity_scale = set_gravity_scale(f32), locks = set_locks(Locks), bullet = set_bullet(bool),
        can_sleep = set_can_sleep(bool), mass = set_mass(Option<f32>), inertia = set_inertia(Option<D::InertiaTensor>),
        group = set_group(Option<GroupId>), compound = set_compound(Option<CompoundId>), user_data = set_user_data(u64),
        torque = apply_torque(D::Spin), angular_impulse = apply_angular_impulse(D::Spin),
        shapes = split_off(Vec<ShapeId>),
    );
    getters!(call, body: wake);
    let at = || call.get::<Option<D::Point>>("at");
    match call.name {
        "type" => call.reply(body.set_body_type(call.value()?)),
        "tags" => set_tags!(call, body),
        "force" => call.reply(match at()? {
            Some(point) => body.apply_force_at(call.value::<D::Point>()?, point),
            None => body.apply_force(call.value::<D::Point>()?),
        }),
        "impulse" => call.reply(match at()? {
            Some(point) => body.apply_impulse_at(call.value::<D::Point>()?, point),
            None => body.apply_impulse(call.value::<D::Point>()?),
        }),
        "move_to" => call.reply(match call.get::<Option<D::Orientation>>("rotation")? {
            Some(rotation) => body.move_to_pose(Pose::new(call.get::<D::Point>("position")?, rotation)),
            None => body.move_to(call.get::<D::Point>("position")?),
        }),
        _ => Err(call.unknown()),
    }
}
