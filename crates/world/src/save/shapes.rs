//! Shapes and their geometry, as saved.

use super::Checked;
use super::plain::{SavedLabels, SavedPose, Slots, Triple, padded, point, saved_enum, slots_of, vector};
use crate::base::{Dim, NONE};
use crate::parts::Parts;
use crate::store::{Combine, Contents, Fluid, Material, ShapeRecord, ShapeSpec};
use scruff_filter::{GroupId, Interaction, InteractionFilter};
use scruff_geom::Description;
use scruff_geom::Geometry;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

saved_enum!(SavedCombine for Combine: GeometricMean Average Min Multiply Max);

/// The order of a filter's channels.
const CHANNELS: [Interaction; 3] = [Interaction::Sensor, Interaction::Fluid, Interaction::Collision];

/// The geometries to write, with each shared one once.
#[derive(Default)]
pub(super) struct Catalogue {
    pub geometries: Vec<Description>,
    by_address: BTreeMap<usize, u32>,
}

impl Catalogue {
    /// A scaled surface is entered as its original.
    fn enter<D: Dim>(&mut self, geometry: &Geometry<D>) -> u32 {
        let original = geometry.as_scaled().map(|(original, _)| original);
        let geometry = original.as_ref().unwrap_or(geometry);
        let next = self.geometries.len() as u32;
        let place = geometry.shared_address().map_or(next, |address| *self.by_address.entry(address).or_insert(next));
        if place == next {
            self.geometries.push(geometry.describe());
        }
        place
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedShape {
    /// Its place among the geometries.
    geometry: u32,
    pose: SavedPose,
    density: f32,
    material: SavedMaterial,
    surface_velocity: Option<Triple>,
    one_way: Option<Triple>,
    sensor: bool,
    fluid: Option<SavedFluid>,
    /// Each channel's group and mask, unless all are the default.
    filter: Option<[[u64; 2]; 3]>,
    group: Option<u64>,
    labels: SavedLabels,
    born: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedMaterial {
    friction: f32,
    restitution: f32,
    rolling_resistance: f32,
    friction_combine: Option<SavedCombine>,
    restitution_combine: Option<SavedCombine>,
}

#[derive(Serialize, Deserialize)]
struct SavedFluid {
    density: f32,
    viscosity: f32,
    gravity: Option<Triple>,
    current: Option<Triple>,
}

impl SavedShape {
    pub fn of<D: Dim>(shape: &ShapeRecord<D>, catalogue: &mut Catalogue) -> Self {
        let ShapeSpec { pose, material, sensor, extras, filter, density, group, tags, user_data, .. } = &shape.spec;
        let channels = CHANNELS.map(|kind| [filter.group(kind), filter.mask(kind)]);
        Self {
            geometry: catalogue.enter(&shape.geometry),
            pose: SavedPose::of(*pose),
            density: *density,
            material: SavedMaterial::of(material),
            surface_velocity: extras.stated().map(|extras| padded(extras.surface_velocity)),
            one_way: shape.spec.one_way().map(padded),
            sensor: *sensor,
            fluid: shape.spec.fluid().map(SavedFluid::of),
            filter: (*filter != InteractionFilter::default()).then_some(channels),
            group: group.map(GroupId::to_bits),
            labels: SavedLabels::of(tags, *user_data),
            born: shape.born,
        }
    }

    fn spec<D: Dim>(&self) -> Checked<ShapeSpec<D>> {
        let channels = self.filter.into_iter().flatten().zip(CHANNELS);
        let mut spec = ShapeSpec {
            pose: self.pose.read()?,
            material: self.material.read(),
            sensor: self.sensor,
            enabled: true,
            extras: Default::default(),
            filter: channels
                .fold(InteractionFilter::default(), |filter, ([group, mask], kind)| filter.with(kind, group, mask)),
            density: self.density,
            group: self.group.map(GroupId::from_bits),
            tags: self.labels.tags()?,
            user_data: self.labels.user_data,
        };
        let fluid = self.fluid.as_ref().map(SavedFluid::read).transpose()?;
        let (one_way, belt) =
            (self.one_way.map(vector).transpose()?, vector(self.surface_velocity.unwrap_or_default())?);
        spec.extras.change(|extras| (extras.fluid, extras.one_way, extras.surface_velocity) = (fluid, one_way, belt));
        Ok(spec)
    }
}

impl SavedMaterial {
    pub fn of(material: &Material) -> Self {
        Self {
            friction: material.friction,
            restitution: material.restitution,
            rolling_resistance: material.rolling_resistance,
            friction_combine: material.friction_combine.map(SavedCombine::of),
            restitution_combine: material.restitution_combine.map(SavedCombine::of),
        }
    }

    pub fn read(&self) -> Material {
        Material {
            friction: self.friction,
            restitution: self.restitution,
            rolling_resistance: self.rolling_resistance,
            friction_combine: self.friction_combine.map(SavedCombine::read),
            restitution_combine: self.restitution_combine.map(SavedCombine::read),
        }
    }
}

impl SavedFluid {
    fn of<D: Dim>(&Fluid { density, viscosity, gravity, current, .. }: &Fluid<D>) -> Self {
        let [gravity, current] = [gravity, current].map(|vector| vector.map(D::vector_in).map(padded));
        Self { density, viscosity, gravity, current }
    }

    fn read<D: Dim>(&self) -> Checked<Fluid<D>> {
        let (gravity, current) = (self.gravity.map(point::<D>).transpose()?, self.current.map(point::<D>).transpose()?);
        Ok(Fluid { gravity, current, ..Fluid::new(self.density, self.viscosity) })
    }
}

/// The shapes are on no body yet.
pub(super) fn read<D: Dim>(
    contents: &mut Contents<D>,
    shapes: &Slots<SavedShape>,
    geometries: &[Description],
) -> Checked {
    let geometries = geometries.iter().map(Geometry::from_description).collect::<Result<Vec<_>, _>>()?;
    contents.shapes = shapes.map(|shape| shape).try_map(|shape| -> Checked<_> {
        let geometry = geometries.get(shape.geometry as usize).ok_or("a shape has no geometry")?;
        let mut spec = shape.spec()?;
        spec.check(geometry, &contents.groups)?;
        Ok(ShapeRecord::new(NONE, geometry.clone(), spec, shape.born))
    })?;
    Ok(())
}

/// Gives each shape what it inherits, and its place in the broad phase.
pub(super) fn place<D: Dim>(Parts { store, solver, bounds, pairs, .. }: &mut Parts<D>) {
    pairs.reserve_shapes(store.shapes().slots());
    for shape in slots_of(store.shapes()) {
        store.inherit(shape);
        bounds.insert_shape(store, solver, shape);
    }
}
