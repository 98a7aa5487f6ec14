//! The keys that every shape has, with those of its material, its fluid and its filter.

use super::field::{Field, Members, Object, Resolver, bind, field, members, without};
use super::geometry;
use super::grammar::*;
use super::values::*;
use crate::error::Result;
use crate::ids::Labels;
use crate::json::Node;
use scruff_world::{
    Combine, D3, Dim, FaceMaterials, Fluid, Geometry, Interaction, InteractionFilter, Material, Pose, Shape, ShapeRef,
};
use serde_json::Value;

pub(crate) const NOUN: &str = "shape";

pub(super) const SHAPE: ValueKind = ValueKind::Typed(NOUN, &{
    let (mut forms, mut index) = (geometry::FORMS, 0);
    while index < forms.len() {
        forms[index] = forms[index].and(&HEAD).and(&Shape::<D3>::FIELDS).and(&Material::FIELDS);
        index += 1;
    }
    forms
});

const HEAD: [Key; 3] = [TYPE.meaning("What kind of shape it is."), NAME.meaning("Default: `BODY/N`."), SCALE];

pub(crate) const SCALE: Key =
    key("scale", ValueKind::Either(&[NUMBER, VECTOR]), "Stretches it along its own axes; a negative factor mirrors.")
        .or(1.0);
pub(super) const SENSOR: Key = key("sensor", BOOL, "Whether it reports overlaps and exerts no force.");
const DENSITY: Key = key("density", NOT_NEGATIVE, "In kg/m³, or kg/m² in 2D.");

impl<D: Dim> Object for Shape<D> {
    type Draft = Self;
    type View<'a> = ShapeRef<'a, D>;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(POSITION.meaning("In its body's frame (m).")).write(|shape| write_position(shape.local_pose())),
        bind::<Self>(ROTATION.meaning("In its body's frame.")).write(|shape| write_rotation(shape.local_pose())),
        bind::<Self>(DENSITY).read(|shape, value| shape.density(value.number())).write(|shape| shape.density().into()),
        field::<Self>("surface_velocity", VECTOR, "Makes it a conveyor (m/s, in its body's frame).")
            .read(|shape, value| shape.surface_velocity(point::<D>(value)))
            .write(|shape| write_point::<D>(shape.surface_velocity())),
        field::<Self>("one_way", ValueKind::Direction, "It holds only what comes from this side, in its body's frame.")
            .read(|shape, value| shape.one_way(point::<D>(value)))
            .write(|shape| shape.one_way().map(write_point::<D>).into()),
        bind::<Self>(FACE_MATERIALS)
            .read(|shape, value| shape.face_materials(face_materials(value)))
            .write_labelled(|shape, labels| shape.face_materials().map(|own| write_face_materials(own, labels)).into()),
        field::<Self>("max_impulse", NOT_NEGATIVE, "A contact that needs more gives way (N s).")
            .read(|shape, value| shape.max_impulse(value.number()))
            .write(|shape| shape.max_impulse().into()),
        bind::<Self>(ENABLED)
            .read(|shape, value| shape.enabled(value.is_true()))
            .write(|shape| shape.is_enabled().into()),
        bind::<Self>(SENSOR).read(|shape, value| shape.sensor(value.is_true())).write(|shape| shape.is_sensor().into()),
        field::<Self>("fluid", ValueKind::Object(&FLUID), "Makes it a fluid.")
            .try_read(|shape, value, resolver| Ok(shape.fluid(fluid(value, resolver)?)))
            .write_labelled(|shape, labels| shape.fluid().map(|fluid| Fluid::write_fields(fluid, labels)).into()),
        bind::<Self>(FILTER)
            .read(|shape, value| shape.filter(filter(value)))
            .write(|shape| write_filter(shape.filter())),
        bind::<Self>(GROUP)
            .try_read(|shape, name, resolver| Ok(shape.group(resolver.id(name)?)))
            .write_labelled(|shape, labels| write_name(shape.group(), labels)),
        bind::<Self>(TAGS)
            .read(|shape, value| tags(value).fold(shape, Shape::tag))
            .write(|shape| write_tags(shape.tags())),
        bind::<Self>(USER_DATA)
            .read(|shape, value| shape.user_data(value.bits()))
            .write(|shape| write_bits(shape.user_data())),
    ];
}

pub(crate) fn read<D: Dim>(node: Node, geometry: Geometry<D>, resolver: &Resolver) -> Result<Shape<D>> {
    let material = Material::read_fields(Material::new(), node, resolver)?;
    Shape::read_fields(Shape::new(geometry).material(material).pose(posed(Pose::default(), node)), node, resolver)
}

/// All but its geometry and its name.
pub(crate) fn write<D: Dim>(shape: ShapeRef<D>, labels: &Labels) -> Members {
    Shape::write_fields(shape, labels).into_iter().chain(Material::write_fields(shape.material(), labels)).collect()
}

const COMBINE: ValueKind = ValueKind::Word(&firsts(&COMBINES));
const COMBINES: [(&str, Combine); 5] = [
    ("geometric_mean", Combine::GeometricMean),
    ("average", Combine::Average),
    ("min", Combine::Min),
    ("multiply", Combine::Multiply),
    ("max", Combine::Max),
];

/// Its keys stand among the shape's own.
impl Object for Material {
    type Draft = Self;
    type View<'a> = Self;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>("friction", NOT_NEGATIVE, "The coefficient of friction.")
            .read(|material, value| material.friction(value.number()))
            .write(|material| material.friction.into()),
        field::<Self>("restitution", NOT_NEGATIVE, "The share of an impact's speed that comes back.")
            .read(|material, value| material.restitution(value.number()))
            .write(|material| material.restitution.into()),
        field::<Self>("rolling_resistance", NOT_NEGATIVE, "The force that resists rolling, as a share of the load.")
            .read(|material, value| material.rolling_resistance(value.number()))
            .write(|material| material.rolling_resistance.into()),
        field::<Self>("friction_combine", COMBINE, "A pair's rule for friction. If neither has one, geometric_mean.")
            .read(|material, value| meaning(&COMBINES, value).map_or(material, |rule| material.friction_combine(rule)))
            .write(|material| material.friction_combine.and_then(|rule| word(&COMBINES, rule)).into()),
        field::<Self>("restitution_combine", COMBINE, "A pair's rule for restitution. If neither has one, max.")
            .read(|material, value| {
                meaning(&COMBINES, value).map_or(material, |rule| material.restitution_combine(rule))
            })
            .write(|material| material.restitution_combine.and_then(|rule| word(&COMBINES, rule)).into()),
    ];
}

pub(crate) const FACE_MATERIALS: Key = key(
    "face_materials",
    ValueKind::Object(&form("table of face materials", &[PALETTE, ENTRIES])),
    "A material for each face, segment or cell.",
);
const PALETTE: Key = required(
    "palette",
    ValueKind::List(&ValueKind::Object(&form("material", &Material::FIELDS).and(&[USER_DATA]))),
    "The materials, each with its user data.",
);
const ENTRIES: Key = required("entries", ValueKind::List(&INDEX), "Each face's place in the palette.");

fn face_materials(node: Node) -> FaceMaterials {
    let entry =
        |own: Node| (Material::read_plain_fields(Material::new(), own), own.get(USER_DATA).map_or(0, Node::bits));
    FaceMaterials::new(node.list(PALETTE).map(entry), node.list(ENTRIES).map(Node::whole))
}

fn write_face_materials(faces: &FaceMaterials, labels: &Labels) -> Members {
    let write = |&(material, user_data): &(Material, u64)| {
        let user_data = members([(USER_DATA, write_bits(user_data))]);
        Material::write_fields(material, labels).into_iter().chain(user_data).collect::<Members>()
    };
    let plain = write(&(Material::new(), 0));
    let palette = faces.palette().iter().map(|entry| without(&plain, write(entry)));
    members([(PALETTE, palette.collect()), (ENTRIES, faces.entries().into())])
}

const FLUID: Form = form("fluid", &Fluid::<D3>::FIELDS);
const FLUID_DENSITY: Key = DENSITY.or(1.0);
const VISCOSITY: Key = key("viscosity", NOT_NEGATIVE, "How fast it slows a body of its own density (1/s).").or(1.0);

impl<D: Dim> Object for Fluid<D> {
    type Draft = Self;
    type View<'a> = Self;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(FLUID_DENSITY).write(|fluid| fluid.density.into()),
        bind::<Self>(VISCOSITY).write(|fluid| fluid.viscosity.into()),
        field::<Self>("gravity", VECTOR, "The gravity that buoyancy works against (m/s²). Default: the world's.")
            .read(|fluid, value| fluid.gravity(point::<D>(value)))
            .write(|fluid| fluid.gravity.map(write_point::<D>).into()),
        field::<Self>("current", VECTOR, "The velocity of its flow (m/s), in its body's frame.")
            .read(|fluid, value| fluid.current(point::<D>(value)))
            .write(|fluid| fluid.current.map(write_point::<D>).into()),
        field::<Self>("form_drag", NOT_NEGATIVE, "The drag coefficient of a flat plate in it. Default: 0.")
            .read(|fluid, value| fluid.form_drag(value.number()))
            .write(|fluid| (fluid.form_drag != 0.0).then_some(fluid.form_drag).into()),
    ];
}

fn fluid<D: Dim>(node: Node, resolver: &Resolver) -> Result<Fluid<D>> {
    Fluid::read_fields(Fluid::new(FLUID_DENSITY.number(node), VISCOSITY.number(node)), node, resolver)
}

pub(super) const FILTER: Key =
    key("filter", ValueKind::Object(&form("filter", &FILTER_KEYS)), "What it interacts with.");
const FILTER_KEYS: &[(Key, Interaction)] = &[
    (key("collision", ValueKind::Object(&LAYERS), "Its layers for collisions."), Interaction::Collision),
    (key("sensor", ValueKind::Object(&LAYERS), "Its layers for sensing."), Interaction::Sensor),
    (key("fluid", ValueKind::Object(&LAYERS), "Its layers for fluids."), Interaction::Fluid),
];

pub(super) const LAYERS: Form = form("pair of layers", &[OWN_LAYERS, MASK]);
const OWN_LAYERS: Key = key("group", ValueKind::Bits, "The layers that it is on.");
pub(super) const MASK: Key = key("mask", ValueKind::Bits, "The layers that it meets; -1 is all 64.");

pub(super) fn filter(node: Node) -> InteractionFilter {
    FILTER_KEYS.iter().fold(InteractionFilter::default(), |filter, &(layers, kind)| {
        let bits = |key| Some(node.get(layers)?.get(key)?.bits());
        filter.with(kind, bits(OWN_LAYERS).unwrap_or(filter.group(kind)), bits(MASK).unwrap_or(filter.mask(kind)))
    })
}

fn write_filter(filter: InteractionFilter) -> Value {
    let layers = |&(key, kind): &(Key, Interaction)| {
        let layers = without(&write_layers(InteractionFilter::default(), kind), write_layers(filter, kind));
        (key, (!layers.is_empty()).then_some(layers).into())
    };
    members(FILTER_KEYS.iter().map(layers)).into()
}

pub(super) fn write_layers(filter: InteractionFilter, kind: Interaction) -> Members {
    members([(OWN_LAYERS, write_bits(filter.group(kind))), (MASK, write_bits(filter.mask(kind)))])
}
