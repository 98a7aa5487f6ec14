//! What concerns a whole world: its settings, lists and totals.

use super::{query, state, step};
use crate::call::{Call, Reply, getters, setters, with_fields};
use crate::convert::Value;
use crate::error::Result;
use crate::space::Space;
use crate::{records, threads};
use scruff::replay::Picture;
use scruff::*;

/// `settings`, with the fields that `value` has.
pub fn settings<D: Space>(settings: Settings<D>, value: &Value) -> Result<Settings<D>> {
    Ok(with_fields!(settings, value;
        gravity: D::Point, length_unit: f32, substeps: u32, sleep: bool, contact_hertz: f32, slop: f32,
        bounce_threshold: f32, max_speed: f32, max_angular_speed: f32,
    ))
}

records! {
    <D> for Settings<D> as "Settings" |settings| {
        gravity, length_unit, substeps, sleep, contact_hertz, slop, bounce_threshold, max_speed, max_angular_speed,
    }
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    getters!(call, world:
        settings, gravity, threads, steps, state_hash, kinetic_energy, momentum, deepest_penetration, all_asleep,
        events, status_events,
    );
    match call.name {
        "bodies" => call.reply(Vec::from_iter(world.bodies().map(|body| body.id()))),
        "shapes" => call.reply(Vec::from_iter(world.shapes().map(|shape| shape.id()))),
        "joints" => call.reply(Vec::from_iter(world.joints().map(|joint| joint.id()))),
        "groups" => call.reply(Vec::from_iter(world.groups().map(|group| group.id()))),
        "compounds" => call.reply(Vec::from_iter(world.compounds().map(|compound| compound.id()))),
        "characters" => call.reply(Vec::from_iter(world.characters().map(|character| character.id()))),
        "vehicles" => call.reply(Vec::from_iter(world.vehicles().map(|vehicle| vehicle.id()))),
        "counts" => call.reply([world.bodies().count(), world.joints().count()]),
        "state" => state::read(world, call),
        "picture" => call.reply(picture(world, call)?.to_string()),
        _ => Err(call.unknown()),
    }
}

fn picture<D: Space>(world: &World<D>, call: &Call) -> Result<Picture> {
    let ([width, height], view) = (call.get("size")?, call.get::<Option<[f32; 2]>>("view")?);
    let picture = with_fields!(Picture::new(world).size(width, height), call.arguments; caption: String);
    let picture = call.get::<Vec<BodyId>>("highlight")?.into_iter().fold(picture, Picture::highlight);
    Ok(view.into_iter().fold(picture, |picture, [turn, elevation]| picture.view(turn, elevation)))
}

pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    setters!(call, world: gravity = set_gravity(D::Point));
    match call.name {
        "step" => step::step(world, call),
        "configure" => call.reply(world.set_settings(settings(world.settings(), &call.arguments)?)),
        // More would start a pool for this world alone, and gain nothing.
        "threads" => {
            world.set_threads(call.value::<usize>()?.min(threads::cores()));
            call.reply(())
        }
        "set_state" => state::write(world, call),
        "shift_origin" => call.reply(world.shift_origin(call.get::<D::Point>("origin")?)),
        "explode" => {
            let explosion = Explosion::new(call.get::<D::Point>("center")?, call.get("reach")?, call.get("strength")?);
            let explosion = with_fields!(explosion, call.arguments; core: f32, sheltering: bool);
            call.reply(world.explode(explosion, query::filter(call)?))
        }
        "clear" => {
            world.clear();
            call.reply(())
        }
        _ => Err(call.unknown()),
    }
}

records! {
    <D> for Push<D> as "Push" |push| { body, impulse, angular_impulse }
}
