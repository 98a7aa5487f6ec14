//! Turns a mesh into a solid of convex pieces.

use crate::Geometry;
use crate::error::{GeometryError, Result, check_count};
use crate::geometry::Storage;
use crate::hull::Hull;
use crate::limits::MAX_DECOMPOSED_FACES;
use crate::pieces::Pieces;
use crate::surface::{Bend, Layout, Surface};
use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};
use scruff_math::{Aabb, D3, Linear, Vec3};
use std::sync::Arc;

/// How far a face may lie inside the hull of a mesh that counts as convex, as a share of its size.
const DENT: f32 = 1e-3;
/// Half the thickness that a flat piece is given, as a share of the mesh's size.
const SKIN: f32 = 4e-3;

impl Geometry<D3> {
    /// This mesh as a solid that can be dynamic. A shape that already can is given back as it is.
    ///
    /// A closed convex mesh becomes its hull. Any other is approximated by convex pieces, which can take seconds
    /// and may differ between platforms: do it once, and save its [description](Self::describe).
    pub fn decomposed(&self) -> Result<Self> {
        let surface = match &self.0 {
            Storage::Surface(surface) if matches!(surface.unscaled().0, Layout::Mesh { .. }) => surface,
            _ if self.can_be_dynamic() => return Ok(self.clone()),
            _ => return Err(self.unsupported("decomposed")),
        };
        let hull = Hull::new(used_vertices(surface))?;
        if fills(surface, &hull) {
            return Ok(Self(Storage::Hull { hull: Arc::new(hull), radius: 0.0 }));
        }
        check_count("faces to decompose", surface.facet_count() as usize, 0, MAX_DECOMPOSED_FACES)?;
        let clouds = self.approximate(surface.bounds()).ok_or_else(|| self.unsupported("decomposed"))?;
        let skin = SKIN * hull.bounds.half_extents().greatest();
        let hulls = clouds.into_iter().filter(|cloud| !cloud.is_empty()).map(|cloud| solid_hull(cloud, skin));
        Ok(Self(Storage::Pieces(Arc::new(Pieces::from_hulls(hulls.collect::<Result<_>>()?)?))))
    }

    /// The points of the surface that belong to each piece, by V-HACD (Mamou, 2016).
    fn approximate(&self, bounds: &Aabb<D3>) -> Option<Vec<Vec<Vec3>>> {
        // Its tolerances suit a mesh of about unit size at the origin.
        let (center, size) = (bounds.center(), bounds.half_extents().greatest());
        let mut points = Vec::new();
        self.triangles(|corners| points.extend(corners.map(|corner| Vector::from(((corner - center) / size).0))));
        let indices: Vec<_> = (0..points.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let decompose = || {
            let parts = VHACD::decompose(&VHACDParameters::default(), &points, &indices, true);
            parts.compute_primitive_intersections(&points, &indices)
        };
        let restore = |point: Vector| Vec3::from(point.to_array()) * size + center;
        let clouds = std::panic::catch_unwind(decompose).ok()?;
        Some(clouds.into_iter().map(|cloud| cloud.into_iter().map(restore).collect()).collect())
    }
}

fn used_vertices(surface: &Surface<D3>) -> Vec<Vec3> {
    let mut vertices = Vec::new();
    for facet in (0..surface.facet_count()).map(|index| surface.facet(index)) {
        for (&id, &corner) in facet.vertex_ids().iter().zip(facet.corners()) {
            vertices.resize(vertices.len().max(id as usize + 1), None);
            vertices[id as usize] = Some(corner);
        }
    }
    vertices.into_iter().flatten().collect()
}

/// Whether the surface is closed, and every facet has the whole hull on one side.
fn fills(surface: &Surface<D3>, hull: &Hull<D3>) -> bool {
    (0..surface.facet_count()).map(|index| surface.facet(index)).all(|facet| {
        let beyond = |normal: Vec3| normal.dot(hull.vertices[hull.support_index(normal)] - facet.corners()[0]);
        [facet.normal, -facet.normal].into_iter().any(|normal| beyond(normal) <= DENT * hull.reach)
            && (0..facet.corners().len()).all(|edge| surface.edge(&facet, edge, true).bend != Bend::Open)
    })
}

/// The hull of a piece, thickened if it is part of a wall with no thickness.
fn solid_hull(cloud: Vec<Vec3>, skin: f32) -> Result<Hull<D3>> {
    match Hull::new(cloud.clone()) {
        Ok(hull) if hull.inner_radius >= 0.1 * skin => Ok(hull),
        Ok(_) | Err(GeometryError::Flat | GeometryError::TooFew { .. }) => {
            let nudges = [0, 1, 2].map(|axis| [skin, -skin].map(|step| Vec3::axis(axis) * step));
            Hull::new(
                cloud.iter().flat_map(|&point| nudges.as_flattened().iter().map(move |&nudge| point + nudge)).collect(),
            )
        }
        Err(error) => Err(error),
    }
}
