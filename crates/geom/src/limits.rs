//! How small, how large and how detailed a shape may be. Lengths are in the world's unit.

/// The least radius, half extent or half height. Inertia grows with its fifth power, which must fit an `f32`.
pub const MIN_SIZE: f32 = 1e-6;
/// The greatest size, and the greatest magnitude of a coordinate within a shape.
pub const MAX_SIZE: f32 = 1e7;
/// The most points that a hull, a chain or a mesh is built from.
pub const MAX_POINTS: usize = 8_000_000;
/// The most corners of a convex hull. A hull that would have more keeps those that stand out farthest.
pub const MAX_HULL_VERTICES: usize = 256;
/// The most points in a polygon, or in one face of a mesh.
pub const MAX_OUTLINE_POINTS: usize = 4096;
/// The most corners of all the faces of a mesh together: three for each triangle.
pub const MAX_MESH_CORNERS: usize = 24_000_000;
/// The most heights in a heightfield.
pub const MAX_HEIGHTS: usize = 8193 * 8193;
/// The most convex pieces of a decomposed mesh.
pub const MAX_PIECES: usize = 4096;
/// The most faces of a mesh that is to be decomposed, unless it is convex.
pub const MAX_DECOMPOSED_FACES: usize = 500_000;
/// The most bytes in a mesh file.
pub const MAX_FILE_BYTES: usize = 1 << 30;
