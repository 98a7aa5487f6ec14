//! A shape of any kind, and what can be asked of it alone.

use crate::ShapeSpace;
use crate::convex::{Convex, Core};
use crate::hull::Hull;
use crate::mass::{self, MassProperties};
use crate::pieces::Pieces;
use crate::surface::{Layout, Surface};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};
use std::sync::Arc;

/// How far a half-space's bounds reach. Finite, so that sums and products of bounds stay numbers.
pub(crate) const FAR: f32 = 1e15;

/// The form of a shape, in its own frame. It never changes, and clones share a hull's or a mesh's data.
///
/// ```
/// use scruff_geom::{Geometry, math::D3};
///
/// let brick = Geometry::<D3>::cuboid([1.0, 0.5, 0.25])?;
/// assert_eq!(brick.mass_properties(2.0).mass, 2.0);
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Geometry<S: ShapeSpace>(pub(crate) Storage<S>);

/// What a shape owns. Algorithms read it as a [`Form`].
#[derive(Clone, Debug)]
pub(crate) enum Storage<S: Space> {
    /// A convex solid that a few numbers describe: any but a hull.
    Primitive(Convex<'static, S>),
    /// `radius` is its rounding, which is added all around.
    Hull {
        hull: Arc<Hull<S>>,
        radius: f32,
    },
    HalfSpace {
        normal: Vect<S>,
    },
    Pieces(Arc<Pieces<S>>),
    Surface(Arc<Surface<S>>),
}

/// A shape as every algorithm sees it.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Form<'a, S: Space> {
    Convex(Convex<'a, S>),
    /// The points with `normal · x <= 0`, for a unit `normal`.
    HalfSpace {
        normal: Vect<S>,
    },
    /// A concave solid.
    Pieces(&'a Pieces<S>),
    /// A chain, a mesh or a heightfield.
    Surface(&'a Surface<S>),
}

impl<S: ShapeSpace> Geometry<S> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn form(&self) -> Form<'_, S> {
        match self.0 {
            Storage::Primitive(convex) => Form::Convex(convex),
            Storage::Hull { ref hull, radius } => Form::Convex(Convex { core: Core::Hull(hull), radius }),
            Storage::HalfSpace { normal } => Form::HalfSpace { normal },
            Storage::Pieces(ref pieces) => match pieces.lone_hull() {
                Some(hull) => Form::Convex(Convex::sharp(Core::Hull(hull))),
                None => Form::Pieces(pieces),
            },
            Storage::Surface(ref surface) => Form::Surface(surface),
        }
    }

    /// The shape as a core and a radius, if it is convex and bounded.
    #[doc(hidden)]
    #[inline]
    pub fn as_convex(&self) -> Option<Convex<'_, S>> {
        if let Form::Convex(convex) = self.form() { Some(convex) } else { None }
    }

    /// Its kind, in words: `ball`, `box`, `capsule`, `ellipsoid`, `cylinder`, `cone`, `convex`, `half-space`,
    /// `polygon`, `chain`, `mesh`, `heightfield` or `decomposed mesh`.
    pub fn name(&self) -> &'static str {
        match self.form() {
            Form::Convex(_) if matches!(self.0, Storage::Pieces(_)) => "decomposed mesh",
            Form::Convex(convex) => match convex.core {
                Core::Point => "ball",
                Core::Cuboid { .. } => "box",
                Core::Segment { .. } => "capsule",
                Core::Ellipsoid { .. } => "ellipsoid",
                Core::Cylinder { .. } => "cylinder",
                Core::Cone { .. } => "cone",
                Core::Hull(_) | Core::ErodedHull(..) | Core::Points(_) => "convex",
            },
            Form::HalfSpace { .. } => "half-space",
            Form::Pieces(_) if S::DIM == 2 => "polygon",
            Form::Pieces(_) => "decomposed mesh",
            Form::Surface(surface) => surface.name(),
        }
    }

    /// Its bounds when placed at `pose`. A half-space's reach 10¹⁵, but stop at its surface if that faces along an
    /// axis.
    #[inline(always)]
    pub fn bounds(&self, pose: &Pose<S>) -> Aabb<S> {
        match self.form() {
            Form::Convex(convex) => convex.bounds(pose),
            Form::HalfSpace { normal } => half_space_bounds::<S>(pose.position, pose.rotation.rotate(normal)),
            Form::Pieces(pieces) => pieces.bounds().transformed(pose),
            Form::Surface(surface) => surface.bounds().transformed(pose),
        }
    }

    /// Its mass, centre and inertia at `density` (kg/m³, or kg/m² in 2D). Zero for a half-space or a surface.
    pub fn mass_properties(&self, density: f32) -> MassProperties<S> {
        match (&self.0, self.form()) {
            (Storage::Pieces(pieces), _) => pieces.mass.times(density),
            (_, Form::Convex(convex)) => mass::of_convex(&convex, density),
            _ => MassProperties::default(),
        }
    }

    /// The faces of a mesh, the segments of a chain or the cells of a heightfield, holes included. 0 for other shapes.
    pub fn face_count(&self) -> usize {
        match self.layout() {
            Some(Layout::Chain { mesh, closed }) => mesh.vertices.len() - usize::from(!closed),
            Some(Layout::Mesh { faces, .. }) => faces.len(),
            Some(Layout::Heightfield(field)) => field.cells[0] as usize * field.cells[1] as usize,
            Some(Layout::Scaled(_)) | None => 0,
        }
    }

    /// Whether it is a bounded solid, and so not a half-space, chain, heightfield or undecomposed mesh.
    #[inline]
    pub fn can_be_dynamic(&self) -> bool {
        !matches!(self.0, Storage::HalfSpace { .. } | Storage::Surface(_))
    }

    /// Whether it is one convex solid. A half-space is.
    #[inline]
    pub fn is_convex(&self) -> bool {
        !matches!(self.form(), Form::Pieces(_) | Form::Surface(_))
    }

    /// The radius (m) of a ball about the centroid that fits inside, or the least among its pieces. 0 for a surface.
    #[doc(hidden)]
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match self.form() {
            Form::Convex(convex) => convex.inner_radius(),
            Form::HalfSpace { .. } => FAR,
            Form::Pieces(pieces) => pieces.inner_radius,
            Form::Surface(_) => 0.0,
        }
    }

    /// A bound on the distance (m) from the local point `from` to any point of the shape.
    #[doc(hidden)]
    #[inline]
    pub fn reach(&self, from: Vect<S>) -> f32 {
        match self.form() {
            Form::Convex(convex) => convex.reach(from),
            Form::HalfSpace { .. } => FAR,
            Form::Pieces(pieces) => pieces.reach + (from - pieces.mass.center).length(),
            Form::Surface(surface) => {
                ((from - surface.bounds().center()).abs() + surface.bounds().half_extents()).length()
            }
        }
    }

    /// A bound on how far (m) the surface moves for each radian that it turns about the local point `about`.
    /// It is 0 for a ball about its centre.
    #[doc(hidden)]
    #[inline]
    pub fn turning_reach(&self, about: Vect<S>) -> f32 {
        self.as_convex().map_or_else(|| self.reach(about), |convex| convex.core.reach(about))
    }

    /// Whether its curvature changes from place to place, as an ellipsoid's or a cone's does.
    #[doc(hidden)]
    #[inline]
    pub fn has_varying_curvature(&self) -> bool {
        matches!(self.0, Storage::Primitive(Convex { core: Core::Ellipsoid { .. } | Core::Cone { .. }, .. }))
    }

    /// A number that clones of one hull, polygon or surface share, and no other living shape's data has.
    /// Differently rounded copies of a hull do not have one. It differs between runs.
    #[doc(hidden)]
    pub fn shared_address(&self) -> Option<usize> {
        match &self.0 {
            Storage::Hull { hull, radius } if *radius == 0.0 => Some(Arc::as_ptr(hull).addr()),
            Storage::Pieces(pieces) => Some(Arc::as_ptr(pieces).addr()),
            Storage::Surface(surface) => Some(Arc::as_ptr(surface).addr()),
            _ => None,
        }
    }
}

pub(crate) fn half_space_bounds<S: Space>(position: Vect<S>, normal: Vect<S>) -> Aabb<S> {
    let mut bounds = Aabb::<S>::around(Linear::zero(), Linear::splat(FAR));
    for axis in 0..S::DIM {
        if (0..S::DIM).all(|other| other == axis || normal[other] == 0.0) {
            let side = if normal[axis] > 0.0 { &mut bounds.max } else { &mut bounds.min };
            side[axis] = position[axis];
        }
    }
    bounds
}
