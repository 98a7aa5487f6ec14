//! From a `Mesh` to a collider.

use super::MeshShape;
use crate::components::Collider;
use crate::dimension::{D2, D3};
use bevy_math::{Vec2, Vec3};
use bevy_mesh::{Mesh, MeshAccessError, PrimitiveTopology};
use scruff::{Geometry, GeometryError};
use std::collections::{BTreeMap, BTreeSet};

/// Why a `Mesh` gives no collider.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// It has no positions, or they have gone to the render world.
    #[error("the mesh's positions cannot be read: {0}")]
    Unreadable(#[from] MeshAccessError),
    /// It is made of points or lines, or its positions are not three `f32`s each.
    #[error("the mesh is not made of triangles with Float32x3 positions")]
    NotTriangles,
    /// An index names no vertex.
    #[error("the mesh has no vertex {0}")]
    NoSuchVertex(usize),
    /// In 2D, it has a hole or several pieces.
    #[error("the mesh's outline is not one loop: use MeshShape::ConvexHull, or a collider for each piece")]
    NotOneOutline,
    /// The engine refuses its points.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}

impl Collider<D3> {
    /// A collider in the shape of a mesh. [`MeshShape::Auto`] is a solid here, since that suits any body.
    ///
    /// # Errors
    ///
    /// Whatever is wrong with the mesh.
    pub fn from_mesh(mesh: &Mesh, shape: MeshShape) -> Result<Self, MeshError> {
        let positions = positions(mesh)?;
        let geometry = match shape {
            MeshShape::ConvexHull => Geometry::convex(positions.iter().copied())?,
            MeshShape::Surface => Geometry::mesh(positions.iter().copied(), triangles(mesh)?)?,
            MeshShape::Auto | MeshShape::Solid => {
                Geometry::mesh(positions.iter().copied(), triangles(mesh)?)?.decomposed()?
            }
        };
        Ok(Self::from_geometry(Ok(geometry)))
    }
}

impl Collider<D2> {
    /// A collider in the shape of a mesh's x and y. Any shape but [`MeshShape::ConvexHull`] is the polygon of its
    /// outline.
    ///
    /// # Errors
    ///
    /// Whatever is wrong with the mesh.
    pub fn from_mesh(mesh: &Mesh, shape: MeshShape) -> Result<Self, MeshError> {
        let points: Vec<_> = positions(mesh)?.iter().map(|&position| Vec3::from(position).truncate()).collect();
        let geometry = match shape {
            MeshShape::ConvexHull => Geometry::convex(points.iter().map(Vec2::to_array))?,
            _ => Geometry::polygon(outline(&points, &triangles(mesh)?)?.iter().map(Vec2::to_array))?,
        };
        Ok(Self::from_geometry(Ok(geometry)))
    }
}

fn positions(mesh: &Mesh) -> Result<&[[f32; 3]], MeshError> {
    mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or(MeshError::NotTriangles)
}

/// `Mesh::triangles` would refuse a mesh without indices, and lose which vertices are shared.
fn triangles(mesh: &Mesh) -> Result<Vec<[u32; 3]>, MeshError> {
    let count = positions(mesh)?.len();
    let indices: Vec<_> =
        mesh.try_indices_option()?.map_or_else(|| (0..count).collect(), |indices| indices.iter().collect());
    if let Some(&index) = indices.iter().find(|&&index| index >= count) {
        return Err(MeshError::NoSuchVertex(index));
    }
    let triangle = |corners: [usize; 3]| corners.map(|index| index as u32);
    let wound =
        |(number, &[a, b, c]): (usize, &[usize; 3])| triangle(if number % 2 == 0 { [a, b, c] } else { [b, a, c] });
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => Ok(indices.as_chunks().0.iter().copied().map(triangle).collect()),
        PrimitiveTopology::TriangleStrip => Ok(indices.array_windows().enumerate().map(wound).collect()),
        _ => Err(MeshError::NotTriangles),
    }
}

/// The loop of the edges that only one triangle has. Vertices at one place count as one.
fn outline(points: &[Vec2], triangles: &[[u32; 3]]) -> Result<Vec<Vec2>, MeshError> {
    // Adding zero makes -0 and 0 one place.
    let key = |index: u32| (points[index as usize] + 0.0).to_array().map(f32::to_bits);
    let edges: BTreeSet<_> =
        triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|edge| edge.map(key)).collect();
    let rim: Vec<_> = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])).collect();
    let mut next: BTreeMap<_, _> = rim.iter().map(|&&[from, to]| (from, to)).collect();
    let (mut corner, mut corners) = (rim.first().ok_or(MeshError::NotOneOutline)?[0], Vec::new());
    while let Some(to) = next.remove(&corner) {
        corners.push(Vec2::from_array(corner.map(f32::from_bits)));
        corner = to;
    }
    if corners.len() == rim.len() { Ok(corners) } else { Err(MeshError::NotOneOutline) }
}
