//! The forms of shapes, to and from the subclasses of `ShapeDef`.

use crate::call::Reply;
use crate::convert::{Numbers, Object, Rows, ToPython, Value, record};
use crate::error::{Refusal, Result};
use crate::space::Space;
use pyo3::prelude::*;
use scruff::geom::{Description, limits::MAX_FILE_BYTES};
use scruff::models::Files;
use scruff::nalgebra::Vector3;
use scruff::{D3, Geometry};
use std::path::PathBuf;

/// That of a `ShapeDef`. A mesh that does not say is a solid if `is_dynamic`.
pub fn described<D: Space>(value: &Value, is_dynamic: bool) -> Result<Geometry<D>> {
    let mut description = description::<D>(value.of_class("ShapeDef")?)?;
    if D::DIM == 3
        && matches!(description, Description::Mesh { .. })
        && value.field::<Option<bool>>("solid")?.unwrap_or(is_dynamic)
    {
        description = solid(value.object.py(), &description, Geometry::DECOMPOSITION_TOLERANCE)?;
    }
    let geometry = Geometry::from_description(&description)?;
    let scale = value.part("scale")?;
    match scale
        .read::<Option<f32>>()
        .map(|factor| factor.map(|factor| D::Point::from_numbers(&[factor; 3])))
        .or_else(|_| scale.read())?
    {
        Some(factors) => Ok(geometry.scaled(factors)?),
        None => Ok(geometry),
    }
}

fn description<D: Space>(value: &Value) -> Result<Description> {
    let padded = |point: D::Point| std::array::from_fn(|axis| point.numbers().get(axis).copied().unwrap_or_default());
    let all_padded = |points: Vec<D::Point>| Vec::from_iter(points.into_iter().map(padded));
    let (point, points) = (|name| value.field(name).map(padded), |name| value.field(name).map(all_padded));
    let (radius, half_height) = (|| value.field("radius"), || value.field("half_height"));
    Ok(match &*value.field::<String>("_form")? {
        "ball" => Description::Ball { radius: radius()? },
        "box" => Description::Cuboid { half_extents: point("half_extents")?, rounding: value.field("rounding")? },
        "capsule" => Description::Capsule { half_height: half_height()?, radius: radius()? },
        "ellipsoid" => Description::Ellipsoid { radii: point("radii")? },
        "convex" => Description::Convex { points: points("points")?, rounding: value.field("rounding")? },
        "half-space" => Description::HalfSpace { normal: point("normal")? },
        "polygon" => Description::Polygon { points: points("points")? },
        "chain" => Description::Chain { points: points("points")?, closed: value.field("closed")? },
        "cylinder" => Description::Cylinder { half_height: half_height()?, radius: radius()? },
        "cone" => Description::Cone { half_height: half_height()?, radius: radius()? },
        "mesh" => {
            let faces: Vec<Vec<u32>> = value.field("faces")?;
            let face_sizes = faces.iter().map(|face| face.len() as u32).collect();
            Description::Mesh { vertices: value.field("vertices")?, face_sizes, corners: faces.concat() }
        }
        "pieces" => match (value.field("hulls")?, value.field("volume")?) {
            (hulls, None) => Description::Pieces { hulls },
            (hulls, Some(volume)) => {
                Description::Solid { hulls, volume, center: value.field("center")?, spread: value.field("spread")? }
            }
        },
        "heightfield" => {
            let Rows { numbers: heights, columns } = value.field("heights")?;
            let size = if D::DIM == 2 { [value.field("size")?, 0.0] } else { value.field("size")? };
            let holes = cells::<D>(&value.part("holes")?)?;
            Description::Heightfield { heights, columns: columns as u32, size, holes }
        }
        _ => return Err(value.expected("a shape such as scruff.Ball")),
    })
}

/// A heightfield's cell is a row and a column, or in 2D only a column.
pub fn cell<D: Space>(value: &Value) -> Result<[u32; 2]> {
    if D::DIM == 2 { Ok([0, value.read()?]) } else { value.read() }
}

pub fn cells<D: Space>(value: &Value) -> Result<Vec<[u32; 2]>> {
    value.items("a sequence")?.iter().map(cell::<D>).collect()
}

fn solid(py: Python, mesh: &Description, tolerance: f32) -> Result<Description> {
    py.detach(|| Ok(Geometry::<D3>::from_description(mesh)?.decomposed_within(tolerance)?.describe()))
}

impl<D: Space> ToPython for Geometry<D> {
    fn write<'py>(&self, world: &Object<'py>) -> Reply<'py> {
        written::<D>(self.describe(), world)
    }
}

fn written<'py, D: Space>(description: Description, world: &Object<'py>) -> Reply<'py> {
    let point = |point: [f32; 3]| D::Point::from_numbers(&point);
    let rows = |points: &[[f32; 3]]| Rows {
        numbers: points.iter().flat_map(|point| &point[..D::DIM]).copied().collect(),
        columns: D::DIM,
    };
    let all_rows = |hulls: Vec<Vec<[f32; 3]>>| Vec::from_iter(hulls.iter().map(|hull| rows(hull)));
    let make = |class, fields: &[(&str, &dyn ToPython)]| record(world, class, fields);
    let terrain =
        |heights: Vec<f32>, columns: u32, size: [f32; 2], holes: Vec<[u32; 2]>, scale: Option<D::Point>| match D::DIM {
            2 => {
                let holes = Vec::from_iter(holes.iter().map(|cell| cell[1]));
                make("Heightfield", &[("heights", &heights), ("size", &size[0]), ("holes", &holes), ("scale", &scale)])
            }
            _ => {
                let heights = Rows { numbers: heights, columns: columns as usize };
                make("Heightfield", &[("heights", &heights), ("size", &size), ("holes", &holes), ("scale", &scale)])
            }
        };
    match description {
        Description::Ball { radius } => make("Ball", &[("radius", &radius)]),
        Description::Cuboid { half_extents, rounding } => {
            make("Box", &[("half_extents", &point(half_extents)), ("rounding", &rounding)])
        }
        Description::Capsule { half_height, radius } => {
            make("Capsule", &[("half_height", &half_height), ("radius", &radius)])
        }
        Description::Ellipsoid { radii } => make("Ellipsoid", &[("radii", &point(radii))]),
        Description::Convex { points, rounding } => {
            make("Convex", &[("points", &rows(&points)), ("rounding", &rounding)])
        }
        Description::HalfSpace { normal } => make("HalfSpace", &[("normal", &point(normal))]),
        Description::Polygon { points } => make("Polygon", &[("points", &rows(&points))]),
        Description::Chain { points, closed } => make("Chain", &[("points", &rows(&points)), ("closed", &closed)]),
        Description::Cylinder { half_height, radius } => {
            make("Cylinder", &[("half_height", &half_height), ("radius", &radius)])
        }
        Description::Cone { half_height, radius } => {
            make("Cone", &[("half_height", &half_height), ("radius", &radius)])
        }
        Description::Mesh { vertices, face_sizes, corners } => {
            let mut rest = &corners[..];
            let faces = Vec::from_iter(face_sizes.iter().map_while(|&size| rest.split_off(..size as usize)));
            make("Mesh", &[("vertices", &rows(&vertices)), ("faces", &faces)])
        }
        Description::Pieces { hulls } => make("Pieces", &[("hulls", &all_rows(hulls))]),
        Description::Solid { hulls, volume, center, spread } => make(
            "Pieces",
            &[("hulls", &all_rows(hulls)), ("volume", &volume), ("center", &center), ("spread", &spread)],
        ),
        Description::Heightfield { heights, columns, size, holes } => terrain(heights, columns, size, holes, None),
        Description::MirroredHeightfield { heights, columns, size, holes, factors } => {
            terrain(heights, columns, size, holes, Some(point(factors)))
        }
        _ => Err(Refusal::invalid("Python has no class for this shape")),
    }
}

#[pyfunction]
pub fn read_mesh(py: Python, path: PathBuf) -> Reply {
    let named = |problem: &dyn std::fmt::Display| format!("{}: {problem}", path.display());
    let parse = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "obj" => Geometry::from_obj,
        Some(extension) if extension == "stl" => Geometry::from_stl,
        _ => return Err(Refusal::invalid(named(&"`path` must end in `.obj` or `.stl`"))),
    };
    let mesh = py.detach(|| {
        let copy =
            Files::default().copy(&path, MAX_FILE_BYTES).map_err(|error| Refusal::io(error.kind(), named(&error)))?;
        parse(&copy.bytes).map_err(|error| Refusal::file(named(&error)))
    });
    mesh?.write(py.None().bind(py))
}

#[pyfunction]
pub fn decompose<'py>(mesh: Object<'py>, tolerance: Object<'py>) -> Reply<'py> {
    let tolerance = Value { name: "tolerance", object: tolerance, world: &mesh }.read::<Option<f32>>()?;
    let surface = description::<D3>(&Value { name: "mesh", object: mesh.clone(), world: &mesh })?;
    written::<D3>(solid(mesh.py(), &surface, tolerance.unwrap_or(Geometry::DECOMPOSITION_TOLERANCE))?, &mesh)
}

#[pyfunction]
pub fn axis_angle(arguments: Object) -> Reply {
    let value = Value { name: "", object: arguments.clone(), world: &arguments };
    scruff::d3::axis_angle(value.field::<Vector3<f32>>("axis")?, value.field("angle")?).write(&arguments)
}
