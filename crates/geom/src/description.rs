//! A shape as plain data, for saving.

use crate::bulk::Bulk;
use crate::convex::{Convex, Core};
use crate::error::{GeometryError, Result, check_count};
use crate::geometry::{Form, Storage};
use crate::hull::Hull;
use crate::limits::MAX_PIECES;
use crate::pieces::Pieces;
use crate::surface::{Layout, Scaled};
use crate::{Geometry, ShapeSpace};
use scruff_math::{D2, D3, Linear, Vect};
use std::sync::Arc;

/// The arguments that make a [`Geometry`] again. Lengths are in metres, and in 2D every `z` is 0.
///
/// Its serde form is stable: later releases only add variants at the end.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case", deny_unknown_fields)
)]
#[non_exhaustive]
pub enum Description {
    /// See [`Geometry::ball`].
    Ball {
        /// Its radius.
        radius: f32,
    },
    /// See [`Geometry::cuboid`].
    Cuboid {
        /// Half its size, before rounding.
        half_extents: [f32; 3],
        /// The radius that is added all around.
        rounding: f32,
    },
    /// See [`Geometry::capsule`].
    Capsule {
        /// Half the length of its segment.
        half_height: f32,
        /// Its radius.
        radius: f32,
    },
    /// See [`Geometry::ellipsoid`].
    Ellipsoid {
        /// Its radius along each axis.
        radii: [f32; 3],
    },
    /// See [`Geometry::convex`].
    Convex {
        /// The hull's corners, before rounding.
        points: Vec<[f32; 3]>,
        /// The radius that is added all around.
        rounding: f32,
    },
    /// See [`Geometry::half_space`].
    HalfSpace {
        /// The direction out of it.
        normal: [f32; 3],
    },
    /// See [`Geometry::polygon`].
    Polygon {
        /// Its outline.
        points: Vec<[f32; 3]>,
    },
    /// See [`Geometry::chain`].
    Chain {
        /// The ends of its segments.
        points: Vec<[f32; 3]>,
        /// Whether the last point is joined to the first.
        closed: bool,
    },
    /// See [`Geometry::cylinder`].
    Cylinder {
        /// Half its height.
        half_height: f32,
        /// Its radius.
        radius: f32,
    },
    /// See [`Geometry::cone`].
    Cone {
        /// Half its height.
        half_height: f32,
        /// The radius of its base.
        radius: f32,
    },
    /// See [`Geometry::mesh`].
    Mesh {
        /// The vertices, as they were given.
        vertices: Vec<[f32; 3]>,
        /// The number of corners of each face.
        face_sizes: Vec<u32>,
        /// The vertex indices of all the faces, end to end.
        corners: Vec<u32>,
    },
    /// See [`Geometry::heightfield`], and for the one row that it has in 2D, [`Geometry::height_profile`].
    Heightfield {
        /// The heights, row by row.
        heights: Vec<f32>,
        /// The length of a row.
        columns: u32,
        /// Its length in x and z.
        size: [f32; 2],
        /// The `[row, column]` of each missing cell.
        holes: Vec<[u32; 2]>,
    },
    /// A solid of convex pieces in 3D, which weighs what they do together.
    Pieces {
        /// The points of each piece's hull.
        hulls: Vec<Vec<[f32; 3]>>,
    },
    /// A heightfield that is [scaled](Geometry::scaled) by a negative factor, which no grid of heights equals.
    MirroredHeightfield {
        /// The heights before scaling, row by row.
        heights: Vec<f32>,
        /// The length of a row.
        columns: u32,
        /// Its length in x and z before scaling.
        size: [f32; 2],
        /// The `[row, column]` of each missing cell.
        holes: Vec<[u32; 2]>,
        /// The factor along each axis.
        factors: [f32; 3],
    },
    /// A decomposed mesh: convex pieces in 3D, with the mass of the solid that they stand for.
    Solid {
        /// The points of each piece's hull.
        hulls: Vec<Vec<[f32; 3]>>,
        /// Its volume (m³).
        volume: f32,
        /// Its centre of mass.
        center: [f32; 3],
        /// The mean of `x xᵀ` over it, for `x` from `center` (m²). Its inertia is `mass * (trace(spread) - spread)`.
        spread: [[f32; 3]; 3],
    },
}

pub(crate) fn padded<V: Linear<f32>>(vector: &V) -> [f32; 3] {
    [0, 1, 2].map(|i| if i < V::LEN { vector[i] } else { 0.0 })
}

fn all_padded<V: Linear<f32>>(vectors: &[V]) -> Vec<[f32; 3]> {
    vectors.iter().map(padded).collect()
}

fn vector<V: Linear<f32>>(components: &[f32; 3]) -> Result<V> {
    if V::LEN == 2 && components[2] != 0.0 {
        return Err(GeometryError::OutOfRange { argument: "z in 2D", value: components[2], least: 0.0, most: 0.0 });
    }
    Ok(V::from_fn(|i| components[i]))
}

fn vectors<V: Linear<f32>>(list: &[[f32; 3]]) -> Result<Vec<V>> {
    list.iter().map(vector).collect()
}

impl<S: ShapeSpace> Geometry<S> {
    /// The shape as plain data, from which [`from_description`](Self::from_description) makes it again bit for bit.
    /// A scaled surface comes back with data of its own, and so the same only to within rounding.
    ///
    /// ```
    /// use scruff_geom::{Description, Geometry, math::D3};
    ///
    /// let description = Geometry::<D3>::ball(0.5)?.scaled([2.0, 2.0, 2.0])?.describe();
    /// assert_eq!(description, Description::Ball { radius: 1.0 });
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    pub fn describe(&self) -> Description {
        match if let Storage::Pieces(pieces) = &self.0 { Form::Pieces(pieces) } else { self.form() } {
            Form::Convex(convex) => describe_convex(&convex),
            Form::HalfSpace { normal } => Description::HalfSpace { normal: padded(&normal) },
            Form::Pieces(pieces) if S::DIM == 2 => Description::Polygon { points: all_padded(&pieces.outline) },
            Form::Pieces(pieces) => {
                let mut hulls = vec![Vec::new(); pieces.pieces.len()];
                pieces.pieces.iter().for_each(|piece| hulls[piece.source as usize] = all_padded(&piece.hull.vertices));
                match pieces.bulk {
                    Some(Bulk { volume, center, spread }) => Description::Solid { hulls, volume, center, spread },
                    None => Description::Pieces { hulls },
                }
            }
            Form::Surface(surface) => describe_surface(&surface.0),
        }
    }

    /// The shape that `description` stands for, checked as its constructor would.
    pub fn from_description(description: &Description) -> Result<Self> {
        match *description {
            Description::Ball { radius } => Self::ball(radius),
            Description::Cuboid { ref half_extents, rounding } => {
                Self::cuboid(vector::<Vect<S>>(half_extents)?)?.rounded(rounding)
            }
            Description::Capsule { half_height, radius } => Self::capsule(half_height, radius),
            Description::Ellipsoid { ref radii } => Self::ellipsoid(vector::<Vect<S>>(radii)?),
            Description::Convex { ref points, rounding } => {
                Self::convex(vectors::<Vect<S>>(points)?)?.rounded(rounding)
            }
            Description::HalfSpace { ref normal } => Self::half_space(vector::<Vect<S>>(normal)?),
            Description::Heightfield { ref heights, columns, size, ref holes } => {
                heightfield(heights, columns, size, holes)
            }
            Description::MirroredHeightfield { ref heights, columns, size, ref holes, ref factors } => {
                heightfield(heights, columns, size, holes)?.scaled(vector::<Vect<S>>(factors)?)
            }
            _ => S::own_shape(description),
        }
    }
}

fn describe_convex<S: ShapeSpace>(&Convex { core, radius }: &Convex<'_, S>) -> Description {
    match core {
        Core::Point => Description::Ball { radius },
        Core::Cuboid { half_extents } => Description::Cuboid { half_extents: padded(&half_extents), rounding: radius },
        Core::Segment { half_height } => Description::Capsule { half_height, radius },
        Core::Ellipsoid { radii } => Description::Ellipsoid { radii: padded(&radii) },
        Core::Cylinder { half_height, radius } => Description::Cylinder { half_height, radius },
        Core::Cone { half_height, radius } => Description::Cone { half_height, radius },
        Core::Hull(hull) | Core::ErodedHull(hull, _) => {
            Description::Convex { points: all_padded(&hull.vertices), rounding: radius }
        }
        Core::Points(points) => Description::Convex { points: all_padded(points), rounding: radius },
    }
}

fn describe_surface<S: ShapeSpace>(layout: &Layout<S>) -> Description {
    match layout {
        Layout::Chain { mesh, closed } => Description::Chain { points: all_padded(&mesh.vertices), closed: *closed },
        Layout::Mesh { mesh, faces } => Description::Mesh {
            vertices: all_padded(&mesh.vertices),
            face_sizes: faces.iter().map(|face| face.len() as u32).collect(),
            corners: faces.iter().flatten().copied().collect(),
        },
        Layout::Heightfield(field) => Description::Heightfield {
            heights: field.heights.clone(),
            columns: field.cells[0] + 1,
            size: [field.size[0], if S::DIM == 2 { 0.0 } else { field.size[1] }],
            holes: field.holes().collect(),
        },
        Layout::Scaled(scaled) => describe_scaled(scaled),
    }
}

fn describe_scaled<S: ShapeSpace>(scaled: &Scaled<S>) -> Description {
    let (mut description, factors) = (describe_surface(&scaled.original.0), padded(&scaled.factors));
    let stretch = |point: &mut [f32; 3]| *point = [0, 1, 2].map(|axis| point[axis] * factors[axis]);
    match &mut description {
        Description::Chain { points, .. } => {
            points.iter_mut().for_each(stretch);
            scaled.is_mirrored().then(|| points.reverse());
        }
        Description::Mesh { vertices, face_sizes, corners } => {
            vertices.iter_mut().for_each(stretch);
            let mut rest = corners.as_mut_slice();
            let faces = face_sizes.iter().filter_map(|&size| rest.split_off_mut(..size as usize));
            // The first corner stays first, since a warped quad is cut from it.
            faces.filter(|_| scaled.is_mirrored()).filter_map(|face| face.get_mut(1..)).for_each(<[u32]>::reverse);
        }
        Description::Heightfield { heights, columns, size, holes } if scaled.factors.least() < 0.0 => {
            let (heights, holes) = (std::mem::take(heights), std::mem::take(holes));
            return Description::MirroredHeightfield { heights, columns: *columns, size: *size, holes, factors };
        }
        Description::Heightfield { heights, size, .. } => {
            heights.iter_mut().for_each(|height| *height *= factors[1]);
            *size = [size[0] * factors[0], size[1] * factors[2]];
        }
        _ => {}
    }
    description
}

fn heightfield<S: ShapeSpace>(
    heights: &[f32],
    columns: u32,
    size: [f32; 2],
    holes: &[[u32; 2]],
) -> Result<Geometry<S>> {
    let field = Geometry::from_heights(heights, columns as usize, size)?;
    if holes.is_empty() { Ok(field) } else { field.with_holes(holes.iter().map(|cell| cell.map(|i| i as usize))) }
}

fn pieces(hulls: &[Vec<[f32; 3]>], bulk: Option<Bulk>) -> Result<Geometry<D3>> {
    check_count("pieces", hulls.len(), 1, MAX_PIECES)?;
    let hulls = hulls.iter().map(|points| Hull::new(vectors(points)?)).collect::<Result<Vec<_>>>()?;
    bulk.map_or(Ok(()), |bulk| bulk.check(&hulls))?;
    Ok(Geometry(Storage::Pieces(Arc::new(Pieces::from_hulls(hulls)?.weighing(bulk)))))
}

/// The shapes that exist only in the plane.
pub(crate) fn planar_shape(description: &Description) -> Result<Geometry<D2>> {
    match description {
        Description::Polygon { points } => Geometry::polygon(vectors::<Vect<D2>>(points)?),
        Description::Chain { points, closed } => Geometry::chain(vectors::<Vect<D2>>(points)?, *closed),
        _ => Err(GeometryError::Unsupported { shape: "3D shape", operation: "used in 2D" }),
    }
}

/// The shapes that exist only in space.
pub(crate) fn spatial_shape(description: &Description) -> Result<Geometry<D3>> {
    match description {
        Description::Cylinder { half_height, radius } => Geometry::cylinder(*half_height, *radius),
        Description::Cone { half_height, radius } => Geometry::cone(*half_height, *radius),
        Description::Mesh { vertices, face_sizes, corners } => {
            let total = face_sizes.iter().map(|&size| u64::from(size)).sum::<u64>();
            let total = usize::try_from(total).unwrap_or(usize::MAX);
            check_count("corners for these face sizes", corners.len(), total, total)?;
            let mut rest = corners.as_slice();
            Geometry::mesh(
                vertices.iter().copied(),
                face_sizes.iter().filter_map(|&size| rest.split_off(..size as usize)),
            )
        }
        Description::Pieces { hulls } => pieces(hulls, None),
        &Description::Solid { ref hulls, volume, center, spread } => {
            pieces(hulls, Some(Bulk { volume, center, spread }))
        }
        _ => Err(GeometryError::Unsupported { shape: "2D shape", operation: "used in 3D" }),
    }
}
