//! Shapes, with their fluids and filters.

use super::geometry;
use crate::call::{Call, Reply, getters, set_tags, setters, with_fields};
use crate::convert::{FromPython, Rows, Value};
use crate::error::Result;
use crate::records;
use crate::space::Space;
use scruff::*;

/// That of a `ShapeDef`, for a body of this type.
pub fn described<D: Space>(value: &Value, body_type: BodyType) -> Result<Shape<D>> {
    let shape = Shape::new(geometry::described(value, body_type == BodyType::Dynamic)?);
    let material = with_fields!(Material::new(), value;
        friction: f32, restitution: f32, rolling_resistance: f32, friction_combine: Combine, restitution_combine: Combine,
    );
    let shape = with_fields!(shape.material(material), value;
        position = at: D::Point, rotation: D::Orientation, density: f32, max_impulse: f32, enabled: bool,
        surface_velocity: D::Point, one_way: D::Point, sensor: bool, fluid: Fluid<D>, filter: InteractionFilter,
        group: GroupId, user_data: u64,
    );
    Ok(value.field::<Vec<Tag>>("tags")?.into_iter().fold(shape, Shape::tag))
}

impl<D: Space> FromPython for Fluid<D> {
    fn read(value: &Value) -> Result<Self> {
        let fluid = Self::new(value.of_class("Fluid")?.field("density")?, value.field("viscosity")?);
        Ok(with_fields!(fluid, value; form_drag: f32, gravity: D::Point, current: D::Point))
    }
}

impl FromPython for InteractionFilter {
    fn read(value: &Value) -> Result<Self> {
        value.of_class("Filter")?;
        let kinds =
            [("collision", Interaction::Collision), ("sensor", Interaction::Sensor), ("fluid", Interaction::Fluid)];
        kinds.into_iter().try_fold(Self::new(), |filter, (name, kind)| {
            value.field::<[Layers; 2]>(name).map(|[group, mask]| filter.with(kind, group, mask))
        })
    }
}

/// The mask is signed, so that it reads as `-1` or `~2` was written.
fn layers(filter: &InteractionFilter, kind: Interaction) -> [i128; 2] {
    [filter.group(kind).into(), filter.mask(kind).cast_signed().into()]
}

records! {
    <D> for Fluid<D> as "Fluid" |fluid| { density, viscosity, form_drag, gravity, current }
    for InteractionFilter as "Filter" |filter| {
        collision = layers(filter, Interaction::Collision),
        sensor = layers(filter, Interaction::Sensor),
        fluid = layers(filter, Interaction::Fluid),
    }
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let shape = world.shape(ShapeId::from_bits(call.id))?;
    getters!(call, shape:
        id, body, geometry, pose, local_pose, bounds, density, friction, restitution, rolling_resistance, max_impulse,
        enabled = is_enabled, surface_velocity, one_way, sensor = is_sensor, fluid, filter, group, user_data, arbiters,
    );
    match call.name {
        "form" => call.reply(shape.geometry().name()),
        "tags" => call.reply(Vec::from_iter(shape.tags())),
        _ => Err(call.unknown()),
    }
}

pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let id = ShapeId::from_bits(call.id);
    if call.name == "remove" {
        return call.reply(world.remove(id));
    }
    let is_dynamic = world.body(world.shape(id)?.body())?.body_type() == BodyType::Dynamic;
    let mut shape = world.shape_mut(id)?;
    setters!(call, shape:
        local_pose = set_local_pose(Pose<D>), density = set_density(f32), friction = set_friction(f32),
        restitution = set_restitution(f32), rolling_resistance = set_rolling_resistance(f32),
        max_impulse = set_max_impulse(f32), enabled = set_enabled(bool), surface_velocity = set_surface_velocity(D::Point),
        one_way = set_one_way(Option<D::Point>), sensor = set_sensor(bool), fluid = set_fluid(Option<Fluid<D>>),
        filter = set_filter(InteractionFilter), group = set_group(Option<GroupId>), user_data = set_user_data(u64),
    );
    let widened = |cell: [u32; 2]| cell.map(|index| index as usize);
    match call.name {
        "geometry" => {
            call.reply(shape.set_geometry(geometry::described(&call.arguments.part("geometry")?, is_dynamic)?))
        }
        "tags" => set_tags!(call, shape),
        "heights" => {
            let (Rows { numbers, columns }, first) =
                (call.value()?, geometry::cell::<D>(&call.arguments.part("first")?)?);
            call.reply(shape.set_heights(widened(first), columns, &numbers))
        }
        "holes" => {
            let cells = geometry::cells::<D>(&call.arguments.part("cells")?)?;
            call.reply(shape.set_holes(cells.into_iter().map(widened), call.get("missing")?))
        }
        _ => Err(call.unknown()),
    }
}
