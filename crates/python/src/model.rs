//! Robots and levels.

use crate::call::{Call, Reply, with_fields};
use crate::convert::{FromPython, Object, Rows, ToPython, Value};
use crate::error::{Refusal, Result};
use crate::space::Space;
use crate::world::query;
use numpy::PyArray1;
use pyo3::prelude::*;
use scruff::models::{self, Base, Control, FileCopy, Files, Options, limits::MAX_GLTF_BYTES};
use scruff::{D3, World};
use std::any::Any;
use std::path::PathBuf;

/// A file's path, real path and bytes.
type Copied = (PathBuf, PathBuf, Vec<u8>);

/// From a dictionary of keywords.
pub fn options(keywords: &Object) -> Result<Options> {
    let value = Value { name: "options", object: keywords.clone(), world: keywords };
    let options = with_fields!(Options::new(), value;
        base: Base, control: Control, self_collision: bool, ground: bool, tolerance: f32, skip_unsupported: bool,
    );
    let packages = value.field::<Option<Vec<PathBuf>>>("packages")?.unwrap_or_default();
    Ok(packages.into_iter().fold(options, Options::package))
}

impl FromPython for PathBuf {
    fn read(value: &Value) -> Result<Self> {
        value.object.extract().map_err(|_| value.expected("a path"))
    }
}

#[pyclass(frozen, module = "scruff._native")]
pub struct Model {
    model: models::Model,
    /// Taken as it was read, so that a pickle gives this model whatever becomes of the files.
    #[pyo3(get)]
    files: Vec<Copied>,
}

#[pymethods]
impl Model {
    /// Reads `files`, or without them the disk.
    #[new]
    fn new(py: Python, path: PathBuf, keywords: Object, files: Option<Vec<Copied>>) -> Result<Self> {
        let copy = |(path, real_path, bytes): Copied| FileCopy { path, real_path, bytes };
        let files = files.map_or_else(Files::default, |files| files.into_iter().map(copy).collect());
        let options = options(&keywords)?.files(files);
        py.detach(|| {
            let model = models::Model::load_with(path, &options)?;
            let copies = model.files().map(|(path, _)| {
                let FileCopy { path, real_path, bytes } =
                    options.files.copy(path, MAX_GLTF_BYTES).map_err(PyErr::from)?;
                Ok((path, real_path, bytes))
            });
            let files = copies.collect::<Result<_>>()?;
            Ok(Self { model, files })
        })
    }

    fn get<'py>(&self, py: Python<'py>, name: &str) -> Reply<'py> {
        let (model, none) = (&self.model, py.None().into_bound(py));
        match name {
            "gravity" => model.gravity().write(&none),
            "up" => model.up().write(&none),
            "notes" => model.notes().write(&none),
            "body_names" => Vec::from_iter(model.body_names()).write(&none),
            "joint_names" => Vec::from_iter(model.joint_names()).write(&none),
            "position_names" => Vec::from_iter(model.position_names()).write(&none),
            "actuator_names" => Vec::from_iter(model.actuator_names()).write(&none),
            "control_ranges" => Rows { numbers: model.control_ranges().flatten().collect(), columns: 2 }.write(&none),
            _ => Err(Refusal::missing(name)),
        }
    }
}

#[pyclass(frozen, module = "scruff._native")]
pub struct Instance(models::Instance);

#[pymethods]
impl Instance {
    #[new]
    fn new(model: &Model, bits: Vec<u64>) -> Result<Self> {
        models::Instance::from_bits(&model.model, &bits)
            .map(Self)
            .ok_or_else(|| Refusal::invalid("the ids do not fit `model`"))
    }
}

/// The `_core` of a Python `Instance`.
impl FromPython for models::Instance {
    fn read(value: &Value) -> Result<Self> {
        with_instance(value, |instance| Ok(instance.clone()))
    }
}

fn with_instance<T>(value: &Value, work: impl FnOnce(&models::Instance) -> Result<T>) -> Result<T> {
    work(&value.part("_core")?.object.cast::<Instance>().map_err(|_| value.expected("a scruff.Instance"))?.get().0)
}

fn no_models() -> Refusal {
    Refusal::invalid("a `model` needs a 3D world")
}

pub fn in_space<D: Space>(world: &World<D>) -> Result<&World<D3>> {
    (world as &dyn Any).downcast_ref().ok_or_else(no_models)
}

pub fn in_space_mut<D: Space>(world: &mut World<D>) -> Result<&mut World<D3>> {
    (world as &mut dyn Any).downcast_mut().ok_or_else(no_models)
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (world, array) = (in_space(world)?, |numbers| Ok(PyArray1::<f32>::from_vec(call.py(), numbers).into_any()));
    with_instance(&call.arguments.part("self")?, |instance| match call.name {
        "compound" => call.reply(instance.compound()),
        "bodies" => call.reply(instance.bodies()),
        "joints" => call.reply(instance.joints()),
        "body" => call.reply(instance.body(&call.get::<String>("name")?)?),
        "joint" => call.reply(instance.joint(&call.get::<String>("name")?)?),
        "positions" => array(instance.positions(world)?),
        "velocities" => array(instance.velocities(world)?),
        _ => Err(call.unknown()),
    })
}

pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let world = in_space_mut(world)?;
    if call.name == "add" {
        let model = call.arguments.part("model")?.of_class("Model")?.part("_core")?.object;
        let model = model.cast::<Model>().map_err(PyErr::from)?;
        return call.reply(model.get().model.add_to(world, query::pose(&call.arguments, "position")?)?.to_bits());
    }
    with_instance(&call.arguments.part("self")?, |instance| {
        let numbers = |name| call.get::<Vec<f32>>(name);
        match call.name {
            "positions" => instance.set_positions(world, &numbers("positions")?)?,
            "velocities" => instance.set_velocities(world, &numbers("velocities")?)?,
            "set_state" => instance.set_state(world, &numbers("positions")?, &numbers("velocities")?)?,
            "set_controls" => instance.set_controls(world, &numbers("controls")?)?,
            "set_control" => {
                instance.set_control(world, instance.actuator(&call.get::<String>("name")?)?, call.get("control")?)?
            }
            "remove" => instance.clone().remove(world),
            _ => return Err(call.unknown()),
        }
        call.reply(())
    })
}
