//! Makes a shape's geometry from its keys, and from the mesh file that it names.

use crate::error::Result;
use crate::json::{Node, Type};
use crate::stopwatch::Stopwatch;
use crate::{SceneError, files};
use scruff_geom::limits::MAX_FILE_BYTES;
use scruff_geom::{Description, Geometry, GeometryError, ShapeSpace};
use scruff_math::{D3, Linear, Vect};
use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The meshes that were costly to make, by what they were made from. A scene shares them with its variants.
#[derive(Debug)]
pub(crate) struct Meshes {
    /// Files are named relative to it.
    folder: PathBuf,
    made: Mutex<HashMap<Recipe, Geometry<D3>>>,
}

/// The text that gives a mesh, and whether it is solid.
type Recipe = (Vec<String>, bool);

/// The geometry of the shape in `node`. `clock` runs while it is computed, but not while it is read.
pub(super) fn geometry<S: ShapeSpace>(
    node: Node,
    dynamic: bool,
    meshes: &Meshes,
    clock: &mut Stopwatch,
) -> Result<Geometry<S>> {
    let kind = node.get("type").map(Node::word).unwrap_or_default();
    let geometry = if kind == "mesh" {
        let mesh = meshes.mesh(node, node.get("solid").map_or(dynamic, Node::is_true), clock)?;
        let in_this_space = (&mesh as &dyn Any).downcast_ref::<Geometry<S>>();
        in_this_space.cloned().ok_or_else(|| node.invalid("there is no `mesh` shape in 2D"))?
    } else {
        let description = describe(node, &kind)?;
        clock.time(|| Geometry::from_description(&description)).map_err(|error| refusal(node, &error))?
    };
    let Some(scale) = node.get("scale") else { return Ok(geometry) };
    let factors: Vect<S> =
        if scale.json_type() == Type::List { super::vector(scale) } else { Linear::splat(scale.number()) };
    clock.time(|| geometry.scaled(factors)).map_err(|error| scale.refused(error))
}

fn describe(node: Node, kind: &str) -> Result<Description> {
    let number = |key| node.get(key).map_or(0.0, Node::number);
    let vector = |key| node.get(key).map_or([0.0; 3], point);
    let points = |key| node.list(key).map(point).collect();
    Ok(match kind {
        "ball" => Description::Ball { radius: number("radius") },
        "box" => Description::Cuboid { half_extents: vector("half_extents"), rounding: number("rounding") },
        "capsule" => Description::Capsule { half_height: number("half_height"), radius: number("radius") },
        "ellipsoid" => Description::Ellipsoid { radii: vector("radii") },
        "convex" => Description::Convex { points: points("points"), rounding: number("rounding") },
        "halfspace" => Description::HalfSpace { normal: vector("normal") },
        "polygon" => Description::Polygon { points: points("points") },
        "chain" => {
            Description::Chain { points: points("points"), closed: node.get("closed").is_some_and(Node::is_true) }
        }
        "cylinder" => Description::Cylinder { half_height: number("half_height"), radius: number("radius") },
        "cone" => Description::Cone { half_height: number("half_height"), radius: number("radius") },
        "pieces" => {
            Description::Pieces { hulls: node.list("hulls").map(|hull| hull.items().map(point).collect()).collect() }
        }
        "heightfield" => heightfield(node)?,
        _ => Description::Mesh {
            vertices: points("vertices"),
            face_sizes: node.list("faces").map(|face| face.items().count() as u32).collect(),
            corners: node.list("faces").flat_map(Node::items).map(Node::whole).collect(),
        },
    })
}

/// With a `z` of 0 in 2D.
fn point(node: Node) -> [f32; 3] {
    let mut numbers = node.items().map(Node::number);
    [(); 3].map(|()| numbers.next().unwrap_or(0.0))
}

fn heightfield(node: Node) -> Result<Description> {
    let columns = node.list("heights").next().map_or(0, |row| row.items().count());
    if let Some(row) = node.list("heights").find(|row| row.items().count() != columns) {
        return Err(row.invalid(format!("expected {columns} heights, as in the first row, found {}", row.describe())));
    }
    Ok(Description::Heightfield {
        heights: node.list("heights").flat_map(Node::items).map(Node::number).collect(),
        columns: columns as u32,
        size: node.get("size").map_or([0.0; 2], |size| size.array(Node::number)),
        holes: node.list("holes").map(|cell| cell.array(Node::whole)).collect(),
    })
}

/// Points at the part of `shape` that `error` is about.
fn refusal(shape: Node, error: &GeometryError) -> SceneError {
    let culprit = match *error {
        GeometryError::OutOfRange { argument, .. } => shape.get(argument),
        GeometryError::BadCoordinate { argument: "heights", .. } => shape.get("heights"),
        GeometryError::BadCoordinate { argument, index, .. } => shape.list(argument).nth(index),
        GeometryError::CrossesItself { second, .. } => shape.list("points").nth(second),
        GeometryError::MissingVertex { face, .. } => shape.list("faces").nth(face),
        GeometryError::MissingCell { .. } => shape.get("holes"),
        _ => shape.get("points"),
    };
    culprit.unwrap_or(shape).refused(error)
}

impl Meshes {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), made: Mutex::default() }
    }

    fn mesh(&self, node: Node, solid: bool, clock: &mut Stopwatch) -> Result<Geometry<D3>> {
        let sources = match ["file", "vertices", "faces"].map(|key| node.get(key)) {
            [Some(file), None, None] => vec![file],
            [None, Some(_), Some(_)] if !solid => return self.make(node, solid, clock),
            [None, Some(vertices), Some(faces)] => vec![vertices, faces],
            _ => return Err(node.invalid("a mesh needs either `file`, or both `vertices` and `faces`")),
        };
        let key = (sources.into_iter().map(|source| source.source().to_owned()).collect(), solid);
        // The lock is not held while making one: that may wait for pool threads that are themselves waiting here.
        let made = || self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mesh) = made().get(&key) {
            return Ok(mesh.clone());
        }
        let mesh = self.make(node, solid, clock)?;
        Ok(made().entry(key).or_insert(mesh).clone())
    }

    fn make(&self, node: Node, solid: bool, clock: &mut Stopwatch) -> Result<Geometry<D3>> {
        let surface = if let Some(file) = node.get("file") {
            self.load(file, clock)?
        } else {
            let description = describe(node, "mesh")?;
            clock.time(|| Geometry::from_description(&description)).map_err(|error| refusal(node, &error))?
        };
        if solid { clock.time(|| surface.decomposed()).map_err(|error| node.refused(error)) } else { Ok(surface) }
    }

    fn load(&self, file: Node, clock: &mut Stopwatch) -> Result<Geometry<D3>> {
        // A scene that was written on Windows should run anywhere.
        let path = self.folder.join(file.text().replace('\\', "/"));
        let parse = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "obj" => Geometry::from_obj,
            Some(extension) if extension == "stl" => Geometry::from_stl,
            _ => return Err(file.invalid(format!("{} must end in `.obj` or `.stl`", path.display()))),
        };
        let bytes = files::read(&path, MAX_FILE_BYTES)
            .map_err(|error| error.at(file.place()).with_help(files::similar_to(&path)))?;
        clock.time(|| parse(&bytes)).map_err(|error| file.refused(format_args!("{}: {error}", path.display())))
    }
}
