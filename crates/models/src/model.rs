//! A model that has been read.

use crate::error::{Place, Result, quoted};
use crate::instance::Instance;
use crate::loader::Loader;
use crate::plan::Plan;
use crate::{ModelError, Options, actuator, assembly, gltf, mjcf, urdf};
use nalgebra::Vector3;
use scruff_world::{BodyType, D3, Pose, World};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A robot or a level, ready to be added to worlds. Clones and instances share its meshes.
///
/// ```no_run
/// # use scruff_models::Model;
/// # use scruff_world::{D3, Pose, World};
/// let (model, mut world) = (Model::load("arm.urdf")?, World::<D3>::new());
/// world.set_gravity(model.gravity())?;
/// let arm = model.add_to(&mut world, Pose::default())?;
/// arm.set_controls(&mut world, &vec![0.5; model.actuator_names().len()])?;
/// world.step(1.0 / 60.0)?;
/// println!("{:?}", arm.positions(&world)?);
/// # Ok::<(), scruff_models::ModelError>(())
/// ```
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Plan>);

impl Model {
    /// Reads a URDF, MJCF, glTF or GLB file, with the default [`Options`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Options::new())
    }

    /// Reads a file, and those that it names. It runs no program, and opens no network address.
    ///
    /// # Errors
    ///
    /// [`ModelError::Read`], [`ModelError::Invalid`], [`ModelError::Missing`] or [`ModelError::Unsupported`].
    pub fn load_with(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (path, mut loader) = (path.as_ref(), Loader::new(options));
        let mut plan = if has_extension(path, &["gltf", "glb"]) {
            gltf::read(path, &mut loader)?
        } else {
            let root = loader.xml(path)?;
            match &*root.tag {
                "robot" => urdf::read(&root, &mut loader)?,
                "mujoco" => mjcf::read(root, &mut loader)?,
                tag => return Err(root.invalid(format!("expected <robot> or <mujoco>, but found {}", quoted(tag)))),
            }
        };
        plan.notes.splice(..0, loader.notes);
        plan.files = loader.files;
        actuator::find_room(&mut plan);
        plan.make_names_unique();

        // What any world would refuse is a fault of the file.
        let model = Self(Arc::new(plan));
        model.add_to(&mut World::new(), Pose::default()).map_err(|error| Place::file(path).invalid(error))?;
        Ok(model)
    }

    /// Whether a file's name ends as a model's does: in `.urdf`, `.xml`, `.mjcf`, `.gltf` or `.glb`.
    pub fn is_model_file(path: impl AsRef<Path>) -> bool {
        has_extension(path.as_ref(), &["urdf", "xml", "mjcf", "gltf", "glb"])
    }

    /// Adds it with its own frame at `pose`, as one compound. On an error, it adds nothing.
    pub fn add_to(&self, world: &mut World<D3>, pose: Pose<D3>) -> std::result::Result<Instance, ModelError> {
        assembly::add(self, world, pose)
    }

    /// Which way is up in its own frame: z for a robot, and y for glTF.
    pub fn up(&self) -> Vector3<f32> {
        self.0.up.cast()
    }

    /// The gravity that it is meant for, in its own frame (m/s²). Adding it leaves the world's as it is.
    pub fn gravity(&self) -> Vector3<f32> {
        self.0.gravity.cast()
    }

    /// What was repaired or left out in reading it, a sentence for each.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The files that it was read from, each with its CRC-32.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&Path, u32)> {
        self.0.files.iter().map(|(path, checksum)| (&**path, *checksum))
    }

    /// In the order of [`Instance::bodies`].
    pub fn body_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.links.iter().map(|link| &*link.name)
    }

    /// The type of each of those.
    pub fn body_types(&self) -> impl ExactSizeIterator<Item = BodyType> {
        self.0.links.iter().map(|link| link.body_type)
    }

    /// For each of those, the names of its shapes, where they have one.
    pub fn shape_names(&self) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = Option<&str>>> {
        self.0.links.iter().map(|link| link.parts.iter().map(|part| part.name.as_deref()))
    }

    /// Of all its joints, in the order of [`Instance::joints`].
    pub fn joint_names(&self) -> impl Iterator<Item = &str> {
        self.0.mounts().map(|(_, mount)| &*mount.name).chain(self.0.ties.iter().map(|tie| &*tie.name))
    }

    /// Of its hinges and sliders, in the order of [`Instance::positions`], which is the file's.
    pub fn position_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.coordinates.iter().map(|&link| self.0.links[link].mount.as_ref().map_or("", |mount| &mount.name))
    }

    /// In the order of [`Instance::set_controls`], which is the file's.
    pub fn actuator_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.actuators.iter().map(|actuator| &*actuator.name)
    }

    /// The least and the greatest control of each of those. Either may be infinite.
    pub fn control_ranges(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.0.actuators.iter().map(|actuator| actuator.control_range.map(|bound| bound as f32))
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, bodies) = (self.files().next().map(|(path, _)| path), self.0.links.len());
        formatter.debug_struct("Model").field("file", &file).field("bodies", &bodies).finish_non_exhaustive()
    }
}
