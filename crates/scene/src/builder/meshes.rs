//! Makes each shape's geometry, and caches the meshes that were loaded from files or decomposed.

use crate::error::Result;
use crate::files;
use crate::format::geometry::{self, FACES, FILE, MESH, SOLID, TOLERANCE, VERTICES};
use crate::format::grammar::TYPE;
use crate::format::shape::SCALE;
use crate::format::values::vector;
use crate::json::{Node, Type};
use crate::stopwatch::Stopwatch;
use scruff_geom::limits::MAX_FILE_BYTES;
use scruff_geom::{Geometry, ShapeSpace};
use scruff_math::{D3, Vect};
use scruff_models::{Files, Model, Options};
use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The meshes and models that were costly to make, by what they were made from. A scene shares them with its variants.
#[derive(Debug)]
pub(crate) struct Meshes {
    /// Files are named relative to it.
    folder: PathBuf,
    pub files: Files,
    made: Mutex<HashMap<Recipe, Geometry<D3>>>,
    /// Of each file that has been loaded, by its name in the scene.
    digests: Mutex<HashMap<String, u64>>,
    models: Mutex<Vec<(PathBuf, Options, Model)>>,
}

/// The text that gives a mesh, and whether it is solid.
type Recipe = (Vec<String>, bool);

impl Meshes {
    /// The geometry of the shape in `node`. `clock` runs while it is computed, but not while it is read.
    pub fn geometry<S: ShapeSpace>(&self, node: Node, dynamic: bool, clock: &mut Stopwatch) -> Result<Geometry<S>> {
        let geometry = if is_mesh(node) {
            let mesh = self.mesh(node, node.get(SOLID).map_or(dynamic, Node::is_true), clock)?;
            let in_this_space = (&mesh as &dyn Any).downcast_ref::<Geometry<S>>();
            in_this_space.cloned().ok_or_else(|| node.invalid("there is no `mesh` shape in 2D"))?
        } else {
            described(node, clock)?
        };
        let Some(scale) = node.get(SCALE) else { return Ok(geometry) };
        let factors: Vect<S> = vector(scale);
        clock.time(|| geometry.scaled(factors)).map_err(|error| scale.refused(error))
    }

    /// For the scene at this path.
    pub fn new(scene: &Path, files: Files) -> Self {
        let (made, digests, models) = Default::default();
        Self { folder: scene.parent().unwrap_or(scene).to_owned(), files, made, digests, models }
    }

    pub fn path(&self, file: Node) -> PathBuf {
        // A scene that was written on Windows should run anywhere.
        self.folder.join(file.text().replace('\\', "/"))
    }

    /// A digest of the mesh that was loaded from this file.
    pub fn digest(&self, file: Node) -> u64 {
        self.digests.lock().unwrap_or_else(PoisonError::into_inner).get(&*file.text()).copied().unwrap_or_default()
    }

    pub fn note_digest(&self, file: Node, digest: u64) {
        self.digests.lock().unwrap_or_else(PoisonError::into_inner).insert(file.text().into(), digest);
    }

    pub fn model(&self, path: &Path, options: &Options) -> Result<Model> {
        let loaded = || self.models.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., model)) = loaded().iter().find(|(own, with, _)| own == path && with == options) {
            return Ok(model.clone());
        }
        let model =
            Model::load_with(path, &options.clone().files(self.files.clone())).map_err(crate::models::refusal)?;
        loaded().push((path.to_owned(), options.clone(), model.clone()));
        Ok(model)
    }

    fn mesh(&self, node: Node, solid: bool, clock: &mut Stopwatch) -> Result<Geometry<D3>> {
        let sources = match [FILE, VERTICES, FACES].map(|key| node.get(key)) {
            [Some(file), None, None] => vec![file],
            [None, Some(_), Some(_)] if !solid => return self.make(node, solid, clock),
            [None, Some(vertices), Some(faces)] => vec![vertices, faces],
            _ => return Err(node.invalid("a mesh needs either `file`, or both `vertices` and `faces`")),
        };
        let sources = sources.into_iter().chain(node.get(TOLERANCE));
        let key = (sources.map(|source| source.source().to_owned()).collect(), solid);
        // The lock is not held while making one: that may wait for pool threads that are themselves waiting here.
        let made = || self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mesh) = made().get(&key) {
            return Ok(mesh.clone());
        }
        let mesh = self.make(node, solid, clock)?;
        Ok(made().entry(key).or_insert(mesh).clone())
    }

    fn make(&self, node: Node, solid: bool, clock: &mut Stopwatch) -> Result<Geometry<D3>> {
        let surface = if let Some(file) = node.get(FILE) { self.load(file, clock)? } else { described(node, clock)? };
        if !solid {
            return Ok(surface);
        }
        let tolerance = node.get(TOLERANCE).map_or(Geometry::DECOMPOSITION_TOLERANCE, Node::number);
        clock.time(|| surface.decomposed_within(tolerance)).map_err(|error| geometry::refusal(node, &error))
    }

    fn load(&self, file: Node, clock: &mut Stopwatch) -> Result<Geometry<D3>> {
        let path = self.path(file);
        let parse = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "obj" => Geometry::from_obj,
            Some(extension) if extension == "stl" => Geometry::from_stl,
            _ => return Err(file.invalid(format!("{} must end in `.obj` or `.stl`", path.display()))),
        };
        let bytes = files::read(&self.files, &path, MAX_FILE_BYTES)
            .map_err(|error| error.at(file.place()).with_help(files::similar_to(&path)))?;
        let mesh = clock.time(|| parse(&bytes));
        let mesh = mesh.map_err(|error| file.refused(format_args!("{}: {error}", path.display())))?;
        self.note_digest(file, digest(&mesh));
        Ok(mesh)
    }
}

/// Of its triangles, so that a file's comments and line ends do not count. It is a sum, since they come in the order
/// of a BVH, which may differ between releases.
fn digest(mesh: &Geometry<D3>) -> u64 {
    let mut sum = 0u64;
    mesh.triangles(|corners| {
        let bytes = corners.map(|corner| corner.0.map(f32::to_le_bytes));
        sum = sum.wrapping_add(crc32fast::hash(bytes.as_flattened().as_flattened()).into());
    });
    sum
}

fn is_mesh(shape: Node) -> bool {
    shape.get(TYPE).is_some_and(|stated| stated.word() == MESH)
}

/// Whether it is a mesh that leaves it to its body whether it is a solid or a surface.
pub(crate) fn is_solid_if_dynamic(shape: Node) -> bool {
    is_mesh(shape) && !shape.has(SOLID)
}

/// The value of every `file` within `node`.
pub(crate) fn mesh_files(node: Node<'_>) -> Vec<Node<'_>> {
    let inner = node.items().filter(|item| matches!(item.json_type(), Type::Object | Type::List));
    node.get(FILE).into_iter().chain(inner.flat_map(mesh_files)).collect()
}

fn described<S: ShapeSpace>(node: Node, clock: &mut Stopwatch) -> Result<Geometry<S>> {
    let description = geometry::read(node)?;
    clock.time(|| Geometry::from_description(&description)).map_err(|error| geometry::refusal(node, &error))
}
