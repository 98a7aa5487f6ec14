//! The robots and levels that a scene includes, and the scene that stands for a model's own file.

use crate::builder::Meshes;
use crate::error::Result;
use crate::format::field::members;
use crate::format::model::{self, FILE, POSITIONS};
use crate::format::scene::{DIMENSIONS, GRAVITY, MODELS};
use crate::format::values::NAME;
use crate::json::{Node, NodeId, to_text};
use crate::{ErrorKind, SceneError};
use scruff_models::{Instance, Model, ModelError, Options};
use scruff_world::{D3, Dim, World};
use std::any::Any;
use std::path::Path;

#[derive(Debug)]
pub(crate) struct Included {
    pub model: Model,
    pub node: NodeId,
    /// What goes before each of its names.
    prefix: String,
}

impl Included {
    pub fn all(root: Node, meshes: &Meshes) -> Result<Vec<Self>> {
        let include = |node: Node| {
            let (file, options) = (node.get(FILE).unwrap_or(node), model::options(node, |folder| meshes.path(folder)));
            let model = meshes.model(&meshes.path(file), &options).map_err(|error| error.at(file.place()))?;
            meshes.note_digest(file, model.files().map(|(_, checksum)| u64::from(checksum)).sum());
            Ok(Self {
                model,
                node: node.id(),
                prefix: node.get(NAME).map(|name| format!("{}/", name.text())).unwrap_or_default(),
            })
        };
        root.list(MODELS).map(include).collect()
    }

    /// What the scene calls one of its parts.
    pub fn name(&self, own: &str) -> Box<str> {
        [&self.prefix, own].concat().into()
    }

    /// The place among its controls of the actuator that the scene calls `name`.
    pub fn actuator(&self, name: &str) -> Option<usize> {
        let own = name.strip_prefix(&self.prefix)?;
        self.model.actuator_names().position(|actuator| actuator == own)
    }

    /// `node` is its own.
    pub fn add_to<D: Dim>(&self, world: &mut World<D>, node: Node) -> Result<Instance> {
        let world = in_space(world, node)?;
        let pose = model::pose(node, &self.model, world.gravity().into());
        let instance = self.model.add_to(world, pose).map_err(|error| node.refused(error))?;
        if let Some(list) = node.get(POSITIONS) {
            let set = instance.set_positions(world, &Vec::from_iter(list.items().map(Node::number)));
            let order = || format!("they are those of {}", Vec::from_iter(self.model.position_names()).join(", "));
            set.map_err(|error| list.refused(error).with_help(order()))?;
        }
        Ok(instance)
    }
}

pub(crate) fn in_space<'a, D: Dim>(world: &'a mut World<D>, user: Node) -> Result<&'a mut World<D3>> {
    (world as &mut dyn Any).downcast_mut().ok_or_else(|| user.invalid("there are no models in 2D"))
}

pub(crate) fn refusal(error: ModelError) -> SceneError {
    let (kind, help) = match &error {
        ModelError::Read { source, .. } => (ErrorKind::Io(source.kind()), None),
        ModelError::Unsupported { .. } => {
            (ErrorKind::Refused, Some("`--skip-unsupported`, or a scene's `skip_unsupported`, goes on without it"))
        }
        ModelError::Missing { name, .. } if name.starts_with("package://") => {
            (ErrorKind::Invalid, Some("`--packages`, or a scene's `packages`, names more folders to look in"))
        }
        _ => (ErrorKind::Invalid, None),
    };
    SceneError::new(kind, error.to_string()).with_help(help.map(str::to_owned))
}

/// The text of a scene that has only this model, under its own gravity, and on a floor if it is a robot that would
/// fall.
pub(crate) fn scene_of(path: &Path, options: &Options, meshes: &Meshes) -> Result<String> {
    let mut options = options.clone().ground(true);
    for folder in &mut options.packages {
        *folder = std::path::absolute(&folder)
            .map_err(|error| SceneError::io(format_args!("find {}", folder.display()), &error))?;
    }
    let gravity = meshes.model(path, &options)?.gravity();
    let model = model::write(&path.file_name().unwrap_or_default().to_string_lossy(), &options);
    Ok(to_text(
        &members([(DIMENSIONS, 3.into()), (GRAVITY, gravity.as_slice().into()), (MODELS, [model].into())]).into(),
    ))
}
