//! Writes a world as a scene. What has its default is left out.

use crate::Simulation;
use crate::format::defaults::Defaults;
use crate::format::field::{Members, Object, members, without};
use crate::format::group::GroupIn;
use crate::format::scene::{BODIES, COMPOUNDS, DEFAULT_DT, DIMENSIONS, DT, GROUPS, JOINTS, NEWEST_VERSION, VERSION};
use crate::format::values::NAME;
use crate::format::{body, character, compound, geometry, group, joint, shape, vehicle};
use crate::ids::{Id, Labels, Sort};
use crate::json::to_text;
use crate::walkers::Walkers;
use scruff_world::{Body, BodyRef, BodyType, Compound, Dim, Joint, JointRef, Settings, ShapeRef, World};
use serde_json::Value;

/// A simulation's world, with the names and the `dt` of its scene.
pub(crate) fn simulation<D: Dim>(simulation: &Simulation<D>) -> String {
    let mut labels = Labels::default();
    for sort in Sort::ALL {
        let ids = simulation.ids.bits(sort).iter().zip(simulation.names().all(sort));
        labels.0.extend(ids.filter_map(|(bits, name)| Some(((sort, (*bits)?), name.into()))));
    }
    scene(&simulation.world, &labels, &simulation.walkers, Some(simulation.scene.dt()))
}

pub(crate) fn scene<D: Dim>(world: &World<D>, labels: &Labels, walkers: &Walkers<D>, dt: Option<f32>) -> String {
    let writer = Writer { world, labels, walkers, defaults: Defaults::new::<D>() };
    let groups = world.groups().map(|group| writer.named::<GroupIn<D>>(group::FORM.name, group.id(), group));
    let compounds = world.compounds().map(|one| writer.named::<Compound<D>>(compound::FORM.name, one.id(), one));
    let dt = dt.filter(|&dt| dt != DEFAULT_DT);
    let mut scene = members([(VERSION, NEWEST_VERSION.into()), (DIMENSIONS, D::DIM.into()), (DT, dt.into())]);
    // A setting that was stated is kept even at its default's value, which would follow `length_unit`.
    let unstated = Settings::write_fields(Settings::<D>::new(), labels);
    scene.extend(without(&unstated, Settings::write_fields(world.settings(), labels)));
    scene.extend(members([
        (GROUPS, unless_empty(groups)),
        (COMPOUNDS, unless_empty(compounds)),
        (BODIES, world.bodies().map(|body| writer.body(body)).collect()),
        (JOINTS, unless_empty(world.joints().map(|joint| writer.joint(joint)))),
    ]));
    to_text(&scene.into())
}

fn unless_empty(objects: impl Iterator<Item = Members>) -> Value {
    let mut objects = objects.peekable();
    if objects.peek().is_some() { objects.collect() } else { Value::Null }
}

struct Writer<'a, D: Dim> {
    world: &'a World<D>,
    labels: &'a Labels,
    walkers: &'a Walkers<D>,
    defaults: Defaults,
}

impl<D: Dim> Writer<'_, D> {
    fn body(&self, body: BodyRef<D>) -> Members {
        let shapes = body.shapes().filter_map(|id| self.world.shape(id).ok()).map(|shape| self.shape(shape));
        let mut object = self.named::<Body<D>>(body::FORM.name, body.id(), body);
        // Either is one only while its body has the type for it.
        let character = body
            .character()
            .filter(|_| body.body_type() == BodyType::Kinematic)
            .and_then(|id| self.world.character(id).ok());
        let vehicle =
            body.vehicle().filter(|_| body.body_type() == BodyType::Dynamic).and_then(|id| self.world.vehicle(id).ok());
        let walker = self.walkers.get(&body.id()).copied().unwrap_or_default();
        object.extend(members([
            (body::SHAPES, unless_empty(shapes)),
            (character::CHARACTER, character.map(|one| character::write(one, walker, self.labels)).into()),
            (vehicle::VEHICLE, vehicle.map(|one| vehicle::write(one, self.labels)).into()),
        ]));
        object
    }

    fn shape(&self, shape: ShapeRef<D>) -> Members {
        let mut object = geometry::write(shape.geometry());
        object.extend(members([(NAME, self.labels.get(shape.id()).into())]));
        object.extend(self.unless_default(shape::NOUN, shape::write(shape, self.labels)));
        object
    }

    fn joint(&self, joint: JointRef<D>) -> Members {
        let mut object = joint::write_placing(joint, self.labels);
        object.extend(joint::write_drives(joint, self.labels));
        object.extend(self.unless_default(joint::written_type(joint).name(), Joint::write_fields(joint, self.labels)));
        object
    }

    fn named<T: Object>(&self, form: &str, id: impl Id, view: T::View<'_>) -> Members {
        let mut object = members([(NAME, self.labels.name(id).into())]);
        object.extend(self.unless_default(form, T::write_fields(view, self.labels)));
        object
    }

    fn unless_default(&self, form: &str, fields: Members) -> Members {
        self.defaults.of(form).into_iter().fold(fields, |fields, defaults| without(defaults, fields))
    }
}
