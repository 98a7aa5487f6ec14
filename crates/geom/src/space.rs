//! What differs between the shapes of the plane and of space, and the entry points that are compiled in this
//! crate, so that a caller's unoptimised build does not slow them.

use crate::error::Result;
use crate::hull::Hull;
use crate::query::toi::Goal;
use crate::query::{BoxTest, Closest, Hit, Sweep, faces, nearest, ray, shape_cast, toi};
use crate::surface::Facet;
use crate::{Description, Geometry, description, face};
use scruff_math::{Aabb, D2, D3, Pose, Space, Vec2, Vec3, Vect};

/// A space that has shapes: [`D2`] or [`D3`].
pub trait ShapeSpace: Space {
    #[doc(hidden)]
    fn entry_points() -> &'static EntryPoints<Self>;

    /// Makes a shape that only this space has.
    #[doc(hidden)]
    fn own_shape(description: &Description) -> Result<Geometry<Self>>;

    /// How far along from `start` to `end` a facet is met.
    #[doc(hidden)]
    fn pierce(facet: &Facet<Self>, start: Vect<Self>, end: Vect<Self>) -> Option<f32>;
}

/// The heavy generic functions, instantiated for one space.
#[expect(clippy::type_complexity, reason = "each is the signature of one function")]
pub struct EntryPoints<S: ShapeSpace> {
    pub(crate) hull: fn(Vec<Vect<S>>) -> Result<Hull<S>>,
    pub(crate) cast_ray: fn(&Geometry<S>, &Pose<S>, Vect<S>, Vect<S>, f32) -> Option<Hit<S>>,
    pub(crate) closest_point: fn(&Geometry<S>, &Pose<S>, Vect<S>) -> Closest<S>,
    pub(crate) contains_point: fn(&Geometry<S>, &Pose<S>, Vect<S>) -> bool,
    pub(crate) closest: fn(&Geometry<S>, &Pose<S>, &Geometry<S>, &Pose<S>, f32) -> Option<Closest<S>>,
    pub(crate) overlaps: fn(&Geometry<S>, &Pose<S>, &Geometry<S>, &Pose<S>) -> bool,
    pub(crate) cast_shape: fn(&Geometry<S>, &Pose<S>, Vect<S>, &Geometry<S>, &Pose<S>, f32, f32) -> Option<Hit<S>>,
    pub(crate) faces_in_box: fn(&Geometry<S>, &Pose<S>, &Aabb<S>, BoxTest<'_>, &mut Vec<u32>),
    pub(crate) faces_overlapping: fn(&Geometry<S>, &Pose<S>, &Geometry<S>, &Pose<S>, &mut Vec<u32>),
    pub(crate) toi: fn(Goal, [&Geometry<S>; 2], [&Sweep<S>; 2], f32, f32) -> Option<Hit<S>>,
}

impl<S: ShapeSpace> EntryPoints<S> {
    const fn new() -> Self {
        Self {
            hull: Hull::new,
            cast_ray: ray::cast_ray,
            closest_point: nearest::closest_point,
            contains_point: nearest::contains_point,
            closest: nearest::closest,
            overlaps: nearest::overlaps,
            cast_shape: shape_cast::cast_shape,
            faces_in_box: faces::in_box,
            faces_overlapping: faces::overlapping,
            toi: toi::first_event,
        }
    }
}

impl ShapeSpace for D2 {
    #[inline]
    fn entry_points() -> &'static EntryPoints<Self> {
        static PLANE: EntryPoints<D2> = EntryPoints::new();
        &PLANE
    }

    fn own_shape(description: &Description) -> Result<Geometry<Self>> {
        description::planar_shape(description)
    }

    #[inline]
    fn pierce(facet: &Facet<Self>, start: Vec2, end: Vec2) -> Option<f32> {
        ray::pierce_segment(facet, start, end)
    }
}

impl ShapeSpace for D3 {
    #[inline]
    fn entry_points() -> &'static EntryPoints<Self> {
        static SPACE: EntryPoints<D3> = EntryPoints::new();
        &SPACE
    }

    fn own_shape(description: &Description) -> Result<Geometry<Self>> {
        description::spatial_shape(description)
    }

    #[inline]
    fn pierce(facet: &Facet<Self>, start: Vec3, end: Vec3) -> Option<f32> {
        face::segment(start, end, facet.corners()).map(|hit| hit.t)
    }
}
