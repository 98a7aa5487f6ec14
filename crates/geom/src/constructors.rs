//! Makes shapes from checked arguments.

use crate::convex::{Convex, Core};
use crate::error::{GeometryError, Result, check_from, check_size, check_sizes};
use crate::face_list::FaceList;
use crate::geometry::Storage;
use crate::limits::{MAX_OUTLINE_POINTS, MAX_POINTS};
use crate::precise::Precise;
use crate::surface::{Heightfield, Layout, Mesh, Surface};
use crate::{Geometry, ShapeSpace, pieces};
use scruff_math::{D2, D3, Linear, Vec2, Vec3, Vect};
use std::sync::Arc;

/// Takes one item more than `limit` at most, so that an endless list is refused and not awaited.
fn gather<T>(items: impl IntoIterator<Item = impl Into<T>>, limit: usize) -> Vec<T> {
    items.into_iter().take(limit + 1).map(Into::into).collect()
}

impl<S: ShapeSpace> Geometry<S> {
    /// A disc or a ball of `radius` (m).
    pub fn ball(radius: f32) -> Result<Self> {
        Ok(Self::primitive(Core::Point, check_size("radius", radius)?))
    }

    /// A rectangle or a box that reaches `half_extents` (m) each way.
    pub fn cuboid(half_extents: impl Into<Vect<S>>) -> Result<Self> {
        Ok(Self::primitive(Core::Cuboid { half_extents: check_sizes("half_extents", half_extents.into())? }, 0.0))
    }

    /// Every point within `radius` (m) of the segment that reaches `half_height` (m, 0 or more) each way along y.
    pub fn capsule(half_height: f32, radius: f32) -> Result<Self> {
        let half_height = check_from("half_height", half_height, 0.0)?;
        Ok(Self::primitive(Core::Segment { half_height }, check_size("radius", radius)?))
    }

    /// An ellipse or an ellipsoid with these `radii` (m) along the axes.
    pub fn ellipsoid(radii: impl Into<Vect<S>>) -> Result<Self> {
        Ok(Self::primitive(Core::Ellipsoid { radii: check_sizes("radii", radii.into())? }, 0.0))
    }

    /// The convex hull of `points` (m), which may repeat, lie inside or be coplanar. Past
    /// [`MAX_HULL_VERTICES`](crate::limits::MAX_HULL_VERTICES) corners it keeps those that stand out farthest.
    ///
    /// ```
    /// use scruff_geom::{Geometry, math::D2};
    ///
    /// let wedge = Geometry::<D2>::convex([[0.0, 0.0], [2.0, 0.0], [0.5, 0.25], [0.0, 1.0]])?;
    /// assert_eq!(wedge.mass_properties(1.0).mass, 1.0);
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    pub fn convex(points: impl IntoIterator<Item = impl Into<Vect<S>>>) -> Result<Self> {
        let hull = (S::entry_points().hull)(gather(points, MAX_POINTS))?;
        Ok(Self(Storage::Hull { hull: Arc::new(hull), radius: 0.0 }))
    }

    /// All that lies behind the plane through the origin. `normal` points out of it, and may have any length.
    pub fn half_space(normal: impl Into<Vect<S>>) -> Result<Self> {
        let normal = normal.into();
        if !normal.is_finite() || normal == Linear::zero() {
            return Err(GeometryError::BadNormal);
        }
        // A unit vector is kept as it is, so that a description gives back the same bits.
        let precise = Precise::<S>::of(normal);
        let is_unit = (precise.length() - 1.0).abs() <= f64::from(f32::EPSILON);
        Ok(Self(Storage::HalfSpace { normal: if is_unit { normal } else { precise.normalized().rounded() } }))
    }

    /// This box, hull, ball or capsule, grown by `radius` (m) all around, which rounds its edges.
    pub fn rounded(&self, radius: f32) -> Result<Self> {
        let added = check_from("radius", radius, 0.0)?;
        let mut storage = self.0.clone();
        match &mut storage {
            Storage::Primitive(Convex { core: Core::Point | Core::Cuboid { .. } | Core::Segment { .. }, radius })
            | Storage::Hull { radius, .. } => {
                *radius = check_from("radius", *radius + added, 0.0)?;
            }
            _ if added == 0.0 => {}
            _ => return Err(self.unsupported("rounded")),
        }
        Ok(Self(storage))
    }

    pub(crate) fn unsupported(&self, operation: &'static str) -> GeometryError {
        GeometryError::Unsupported { shape: self.name(), operation }
    }

    fn primitive(core: Core<'static, S>, radius: f32) -> Self {
        Self(Storage::Primitive(Convex { core, radius }))
    }

    #[inline(never)]
    pub(crate) fn from_heights(heights: &[f32], columns: usize, size: [f32; 2]) -> Result<Self> {
        Ok(Self::surface(Layout::Heightfield(Heightfield::new(heights, columns, size)?)))
    }

    pub(crate) fn surface(layout: Layout<S>) -> Self {
        Self(Storage::Surface(Arc::new(Surface(layout))))
    }

    /// What a surface is made of, before any scaling.
    pub(crate) fn layout(&self) -> Option<&Layout<S>> {
        if let Storage::Surface(surface) = &self.0 { Some(surface.unscaled().0) } else { None }
    }
}

impl Geometry<D2> {
    /// The solid within a simple outline of `points` (m), concave or not, in either winding.
    ///
    /// ```
    /// use scruff_geom::Geometry;
    ///
    /// let ell = Geometry::polygon([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]])?;
    /// assert!(!ell.is_convex() && ell.can_be_dynamic());
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self> {
        pieces::polygon(gather(points, MAX_OUTLINE_POINTS)).map(Self)
    }

    /// Segments through `points` (m), and back to the first if `closed`. The solid side is on the right, walking
    /// along it, and only the left collides.
    pub fn chain(points: impl IntoIterator<Item = impl Into<Vec2>>, closed: bool) -> Result<Self> {
        Self::from_chain(gather(points, MAX_POINTS), closed)
    }

    /// The heightfield of the plane: ground that is centred on the origin and `width` (m) long, through evenly spaced
    /// `heights` (m). Only its upper side collides.
    #[doc(alias("heightfield", "terrain"))]
    pub fn height_profile(heights: &[f32], width: f32) -> Result<Self> {
        Self::from_heights(heights, heights.len(), [width, 0.0])
    }

    #[inline(never)]
    fn from_chain(points: Vec<Vec2>, closed: bool) -> Result<Self> {
        Ok(Self::surface(Layout::Chain { mesh: Mesh::from_chain(points, closed)?, closed }))
    }
}

impl Geometry<D3> {
    /// A round cylinder of `radius` (m) that reaches `half_height` (m) each way along y.
    pub fn cylinder(half_height: f32, radius: f32) -> Result<Self> {
        let half_height = check_size("half_height", half_height)?;
        Ok(Self::primitive(Core::Cylinder { half_height, radius: check_size("radius", radius)? }, 0.0))
    }

    /// A round cone with its tip at `half_height` (m) along y, and its base of `radius` (m) as far below.
    pub fn cone(half_height: f32, radius: f32) -> Result<Self> {
        let half_height = check_size("half_height", half_height)?;
        Ok(Self::primitive(Core::Cone { half_height, radius: check_size("radius", radius)? }, 0.0))
    }

    /// A surface of polygonal `faces`, convex or not, each a list of indices into `vertices` (m). It collides from
    /// both sides. Equal vertices count as one, and faces without an area are [dropped](Self::dropped_faces).
    ///
    /// ```
    /// use scruff_geom::Geometry;
    ///
    /// let vertices = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0], [2.0, 1.0, 0.0]];
    /// let ramp = Geometry::mesh(vertices, [vec![0, 1, 2, 3], vec![3, 2, 4]])?;
    /// assert_eq!(ramp.dropped_faces(), 0);
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        faces: impl IntoIterator<Item = impl AsRef<[u32]>>,
    ) -> Result<Self> {
        let mut list = FaceList::default();
        faces.into_iter().try_for_each(|face| list.try_push(face.as_ref()))?;
        Self::from_faces(gather(vertices, MAX_POINTS), list)
    }

    #[inline(never)]
    pub(crate) fn from_faces(vertices: Vec<Vec3>, mut faces: FaceList) -> Result<Self> {
        faces.shrink_to_fit();
        Ok(Self::surface(Layout::Mesh { mesh: Mesh::from_faces(vertices, &faces)?, faces }))
    }

    /// How many faces of a mesh were left out because they have no area. 0 for other shapes.
    pub fn dropped_faces(&self) -> usize {
        if let Some(Layout::Mesh { mesh, .. }) = self.layout() { mesh.dropped } else { 0 }
    }

    /// Terrain over a grid that is centred on the origin and `size` (m) long in x and z. `heights` (m) lists rows of
    /// `columns` values: a row runs along x, and rows follow each other along z.
    ///
    /// ```
    /// use scruff_geom::{Geometry, math::Pose};
    ///
    /// let ridge = Geometry::heightfield(&[0.0, 2.0, 0.0, 0.0, 2.0, 0.0], 3, [8.0, 4.0])?;
    /// assert_eq!(ridge.bounds(&Pose::default()).max, [4.0, 2.0, 2.0].into());
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    pub fn heightfield(heights: &[f32], columns: usize, size: [f32; 2]) -> Result<Self> {
        Self::from_heights(heights, columns, size)
    }
}
