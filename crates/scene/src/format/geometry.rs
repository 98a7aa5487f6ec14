//! Each type of shape, and the keys that give its geometry.

use super::field::{Members, members};
use super::grammar::*;
use super::shape::SCALE;
use super::values::write_vector;
use crate::SceneError;
use crate::error::Result;
use crate::json::{Node, Type};
use scruff_geom::{Description, Geometry, GeometryError, ShapeSpace};
use serde_json::Value;

const BALL: &str = "ball";
const BOX: &str = "box";
const CAPSULE: &str = "capsule";
const ELLIPSOID: &str = "ellipsoid";
const CONVEX: &str = "convex";
const HALF_SPACE: &str = "halfspace";
const POLYGON: &str = "polygon";
const CHAIN: &str = "chain";
const CYLINDER: &str = "cylinder";
const CONE: &str = "cone";
pub(crate) const MESH: &str = "mesh";
const PIECES: &str = "pieces";
const HEIGHTFIELD: &str = "heightfield";

pub(super) const FORMS: [Form; 13] = [
    form(BALL, &[RADIUS]),
    form(BOX, &[HALF_EXTENTS, ROUNDING]),
    form(CAPSULE, &[HALF_HEIGHT.of_kind(NOT_NEGATIVE).meaning("Half its segment, along y (m)."), RADIUS]),
    form(ELLIPSOID, &[RADII]),
    form(CONVEX, &[POINTS, ROUNDING]),
    form(HALF_SPACE, &[NORMAL]),
    form(POLYGON, &[POINTS.meaning("A simple outline, concave or not.")]).only_in(2),
    form(CHAIN, &[POINTS.meaning("The solid side is on the right, walking along them."), CLOSED]).only_in(2),
    form(CYLINDER, &[HALF_HEIGHT, RADIUS]).only_in(3),
    form(CONE, &[HALF_HEIGHT, RADIUS]).only_in(3),
    form(MESH, &[VERTICES, FACES, FILE, SOLID, TOLERANCE]).only_in(3),
    form(PIECES, &[HULLS, VOLUME, CENTER, SPREAD]).only_in(3),
    form(HEIGHTFIELD, &[HEIGHTS, SIZE, HOLES]),
];

const SIZES: ValueKind = ValueKind::Vector(Range::Positive);

const RADIUS: Key = required("radius", POSITIVE, "Its radius (m).");
const RADII: Key = required("radii", SIZES, "Its radius along each axis (m).");
const HALF_EXTENTS: Key = required("half_extents", SIZES, "Half its size along each axis (m).");
const HALF_HEIGHT: Key = required("half_height", POSITIVE, "Half its height, along y (m).");
const ROUNDING: Key = key("rounding", NOT_NEGATIVE, "Grows it by this radius all around (m).").or(0.0);
const NORMAL: Key = required("normal", ValueKind::Direction, "Points out of it.");
const POINTS: Key = required("points", ValueKind::List(&VECTOR), "It is their hull.");
const CLOSED: Key = key("closed", BOOL, "Whether the last point joins the first. By default it does not.");
const HULLS: Key = required("hulls", ValueKind::List(&POINTS.kind), "The points of each convex piece.");
const VOLUME: Key = key("volume", POSITIVE, "Its own volume (m³), with `center` and `spread`. Default: its pieces'.");
const CENTER: Key = key("center", VECTOR, "The centre of that volume (m).");
const SPREAD: Key =
    key("spread", ValueKind::Tuple(&VECTOR, 3), "The mean of x xᵀ over that volume, from its centre (m²).");
const ROW: ValueKind = ValueKind::List(&NUMBER);
pub(super) const HEIGHTS: Key = required(
    "heights",
    ValueKind::ByDimension(&[ROW, ValueKind::List(&ROW)]),
    "Along x (m); in 3D, a list of such rows along z.",
);
const SIZE: Key = required(
    "size",
    ValueKind::ByDimension(&[POSITIVE, ValueKind::Tuple(&POSITIVE, 2)]),
    "Its length along x, and in 3D along z (m).",
);
/// A column, or in 3D a row and a column.
pub(super) const CELL: ValueKind = ValueKind::ByDimension(&[INDEX, ValueKind::Tuple(&INDEX, 2)]);
pub(super) const HOLES: Key = key("holes", ValueKind::List(&CELL), "Its missing cells: in 3D, each by row and column.");
pub(crate) const VERTICES: Key = key("vertices", POINTS.kind, "The corners of its faces.");
pub(crate) const FACES: Key =
    key("faces", ValueKind::List(&ValueKind::List(&INDEX)), "Indices of vertices, counter-clockwise from outside.");
pub(crate) const FILE: Key =
    key("file", TEXT, "An OBJ or STL file, relative to the scene, in place of vertices and faces.");
pub(crate) const SOLID: Key =
    key("solid", BOOL, "Whether to split it into convex pieces. Default: if its body is ever dynamic.");
pub(crate) const TOLERANCE: Key =
    key("tolerance", POSITIVE, "How far a solid's pieces may stand out from it, as a share of its longest side.");

/// The geometry that the shape in `node` spells out, before it is scaled or decomposed.
pub(crate) fn read(node: Node) -> Result<Description> {
    let number = |key: Key| key.number(node);
    let vector = |key| node.get(key).map_or([0.0; 3], point);
    let points = |key| node.list(key).map(point).collect();
    Ok(match &*node.get(TYPE).map(Node::word).unwrap_or_default() {
        BALL => Description::Ball { radius: number(RADIUS) },
        BOX => Description::Cuboid { half_extents: vector(HALF_EXTENTS), rounding: number(ROUNDING) },
        CAPSULE => Description::Capsule { half_height: number(HALF_HEIGHT), radius: number(RADIUS) },
        ELLIPSOID => Description::Ellipsoid { radii: vector(RADII) },
        CONVEX => Description::Convex { points: points(POINTS), rounding: number(ROUNDING) },
        HALF_SPACE => Description::HalfSpace { normal: vector(NORMAL) },
        POLYGON => Description::Polygon { points: points(POINTS) },
        CHAIN => Description::Chain { points: points(POINTS), closed: node.get(CLOSED).is_some_and(Node::is_true) },
        CYLINDER => Description::Cylinder { half_height: number(HALF_HEIGHT), radius: number(RADIUS) },
        CONE => Description::Cone { half_height: number(HALF_HEIGHT), radius: number(RADIUS) },
        PIECES => pieces(node)?,
        HEIGHTFIELD => heightfield(node)?,
        _ => Description::Mesh {
            vertices: points(VERTICES),
            face_sizes: node.list(FACES).map(|face| face.items().count() as u32).collect(),
            corners: node.list(FACES).flat_map(Node::items).map(Node::whole).collect(),
        },
    })
}

/// With a `z` of 0 in 2D.
fn point(node: Node) -> [f32; 3] {
    let mut numbers = node.items().map(Node::number);
    [(); 3].map(|()| numbers.next().unwrap_or(0.0))
}

fn pieces(node: Node) -> Result<Description> {
    let hulls = node.list(HULLS).map(|hull| hull.items().map(point).collect()).collect();
    match [VOLUME, CENTER, SPREAD].map(|key| node.get(key)) {
        [None, None, None] => Ok(Description::Pieces { hulls }),
        [Some(volume), Some(center), Some(spread)] => Ok(Description::Solid {
            hulls,
            volume: volume.number(),
            center: point(center),
            spread: spread.array(point),
        }),
        _ => Err(node.invalid("`volume`, `center` and `spread` must be given together")),
    }
}

fn heightfield(node: Node) -> Result<Description> {
    let (heights, columns) = heights(node)?;
    let size =
        |size: Node| if size.json_type() == Type::List { size.array(Node::number) } else { [size.number(), 0.0] };
    Ok(Description::Heightfield {
        heights,
        columns: columns as u32,
        size: node.get(SIZE).map_or([0.0; 2], size),
        holes: node.list(HOLES).map(cell).collect(),
    })
}

/// The `heights` of `node`, row by row, and the length of a row.
pub(super) fn heights(node: Node) -> Result<(Vec<f32>, usize)> {
    let Some(first) = node.list(HEIGHTS).next().filter(|first| first.json_type() == Type::List) else {
        return Ok((node.list(HEIGHTS).map(Node::number).collect(), node.list(HEIGHTS).count()));
    };
    let columns = first.items().count();
    if let Some(row) = node.list(HEIGHTS).find(|row| row.items().count() != columns) {
        return Err(row.invalid(format!("expected {columns} heights, as in the first row, found {}", row.describe())));
    }
    Ok((node.list(HEIGHTS).flat_map(Node::items).map(Node::number).collect(), columns))
}

pub(super) fn cell(node: Node) -> [u32; 2] {
    if node.json_type() == Type::List { node.array(Node::whole) } else { [0, node.whole()] }
}

/// A scaled surface is written as its original, with a `scale`.
pub(crate) fn write<S: ShapeSpace>(geometry: &Geometry<S>) -> Members {
    let Some((original, factors)) = geometry.as_scaled() else {
        return write_description(&geometry.describe(), S::DIM);
    };
    write(&original).into_iter().chain(members([(SCALE, write_vector(factors))])).collect()
}

fn write_description(description: &Description, dimensions: usize) -> Members {
    let vector = |vector: &[f32; 3]| Value::from(&vector[..dimensions]);
    let list = |points: &Vec<[f32; 3]>| points.iter().map(vector).collect::<Value>();
    let rounded = |rounding: f32| (ROUNDING, (Some(rounding) != ROUNDING.default).then_some(rounding).into());
    let round = |half_height: f32, radius: f32| vec![(HALF_HEIGHT, half_height.into()), (RADIUS, radius.into())];
    let (name, keys) = match *description {
        Description::Ball { radius } => (BALL, vec![(RADIUS, radius.into())]),
        Description::Cuboid { ref half_extents, rounding } => {
            (BOX, vec![(HALF_EXTENTS, vector(half_extents)), rounded(rounding)])
        }
        Description::Capsule { half_height, radius } => (CAPSULE, round(half_height, radius)),
        Description::Cylinder { half_height, radius } => (CYLINDER, round(half_height, radius)),
        Description::Cone { half_height, radius } => (CONE, round(half_height, radius)),
        Description::Ellipsoid { ref radii } => (ELLIPSOID, vec![(RADII, vector(radii))]),
        Description::Convex { ref points, rounding } => (CONVEX, vec![(POINTS, list(points)), rounded(rounding)]),
        Description::HalfSpace { ref normal } => (HALF_SPACE, vec![(NORMAL, vector(normal))]),
        Description::Polygon { ref points } => (POLYGON, vec![(POINTS, list(points))]),
        Description::Chain { ref points, closed } => {
            (CHAIN, vec![(POINTS, list(points)), (CLOSED, closed.then_some(true).into())])
        }
        Description::Mesh { ref vertices, ref face_sizes, ref corners } => {
            let mut corners = corners.iter().copied();
            let faces = face_sizes.iter().map(|&size| corners.by_ref().take(size as usize).collect::<Value>());
            (MESH, vec![(VERTICES, list(vertices)), (FACES, faces.collect())])
        }
        Description::Heightfield { ref heights, columns, size, ref holes } => {
            let (heights, size, cells): (Value, Value, Value) = match dimensions {
                2 => (heights[..].into(), size[0].into(), holes.iter().map(|cell| cell[1]).collect()),
                _ => (heights.chunks(columns as usize).collect(), size.into(), holes.iter().copied().collect()),
            };
            (HEIGHTFIELD, vec![(HEIGHTS, heights), (SIZE, size), (HOLES, (!holes.is_empty()).then_some(cells).into())])
        }
        Description::Pieces { ref hulls } => (PIECES, vec![(HULLS, hulls.iter().map(list).collect())]),
        Description::Solid { ref hulls, volume, ref center, ref spread } => {
            let (hulls, spread) = (hulls.iter().map(list).collect(), spread.iter().map(vector).collect());
            (PIECES, vec![(HULLS, hulls), (VOLUME, volume.into()), (CENTER, vector(center)), (SPREAD, spread)])
        }
        // The reader refuses it, so a kind that is newer than this writer cannot be lost unnoticed.
        _ => ("unknown", Vec::new()),
    };
    members([(TYPE, name.into())].into_iter().chain(keys))
}

/// `error`, placed at the part of `shape` that it is about.
pub(crate) fn refusal(shape: Node, error: &GeometryError) -> SceneError {
    let culprit = match *error {
        GeometryError::OutOfRange { argument, .. } => shape.get(argument),
        GeometryError::BadCoordinate { argument, .. } if argument == HEIGHTS.name => shape.get(HEIGHTS),
        GeometryError::BadCoordinate { argument, index, .. } => shape.list(argument).nth(index),
        GeometryError::CrossesItself { second, .. } => shape.list(POINTS).nth(second),
        GeometryError::MissingVertex { face, .. } => shape.list(FACES).nth(face),
        GeometryError::BadSpread => shape.get(SPREAD),
        GeometryError::MissingCell { .. } => shape.get(HOLES),
        _ => shape.get(POINTS),
    };
    culprit.unwrap_or(shape).refused(error)
}
