//! A shape's `type`, and the keys that go with it.

use super::NOTHING;
use crate::json::Json;
use scruff_geom::Description;

pub(super) fn geometry(description: &Description, dimensions: usize) -> Json {
    let of_type = |name: &str| Json::object([("type", name.into())]);
    let vector = |vector: &[f32; 3]| Json::from(&vector[..dimensions]);
    let list = |points: &Vec<[f32; 3]>| Json::list(points.iter().map(vector));
    let round =
        |name, half_height: f32, radius: f32| of_type(name).with("half_height", half_height).with("radius", radius);
    match *description {
        Description::Ball { radius } => of_type("ball").with("radius", radius),
        Description::Cuboid { ref half_extents, rounding } => {
            of_type("box").with("half_extents", vector(half_extents)).unless("rounding", rounding, 0.0)
        }
        Description::Capsule { half_height, radius } => round("capsule", half_height, radius),
        Description::Cylinder { half_height, radius } => round("cylinder", half_height, radius),
        Description::Cone { half_height, radius } => round("cone", half_height, radius),
        Description::Ellipsoid { ref radii } => of_type("ellipsoid").with("radii", vector(radii)),
        Description::Convex { ref points, rounding } => {
            of_type("convex").with("points", list(points)).unless("rounding", rounding, 0.0)
        }
        Description::HalfSpace { ref normal } => of_type("halfspace").with("normal", vector(normal)),
        Description::Polygon { ref points } => of_type("polygon").with("points", list(points)),
        Description::Chain { ref points, closed } => {
            of_type("chain").with("points", list(points)).unless("closed", closed, false)
        }
        Description::Mesh { ref vertices, ref face_sizes, ref corners } => {
            let mut corners = corners.iter().copied();
            let faces = face_sizes.iter().map(|&size| Json::list(corners.by_ref().take(size as usize)));
            of_type("mesh").with("vertices", list(vertices)).with("faces", Json::list(faces))
        }
        Description::Heightfield { ref heights, columns, size, ref holes } => of_type("heightfield")
            .with("heights", Json::list(heights.chunks(columns as usize)))
            .with("size", &size[..])
            .unless("holes", Json::list(holes.iter().map(|&cell| Json::list(cell))), NOTHING),
        Description::Pieces { ref hulls } => of_type("pieces").with("hulls", Json::list(hulls.iter().map(list))),
        // The reader refuses it, so a kind that is newer than this writer cannot be lost unnoticed.
        _ => of_type("unknown"),
    }
}
