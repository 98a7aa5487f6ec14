//! The little geometry that differs between 2D and 3D.

use scruff_geom::{ShapeSpace, face};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Quat, Rot, Rot2, Vec2, Vec3, Vect};

pub trait Dimension: ShapeSpace {
    /// The turned axes. In the plane the third is zero.
    fn axes(rotation: Rot<Self>) -> [Vect<Self>; 3];

    /// The direction out of a face with this `normal` across an edge that runs along `span`, about as long as the edge.
    /// In the plane a face's two edges are its ends, each reached by running along the face.
    fn outward(span: Vect<Self>, normal: Vect<Self>) -> Vect<Self>;

    /// The unit normal on the side from which a face's corners run counter-clockwise, or on a segment's right.
    fn normal_of(corners: &[Vect<Self>]) -> Option<Vect<Self>>;
}

impl Dimension for D2 {
    #[inline(always)]
    fn axes(rotation: Rot2) -> [Vec2; 3] {
        [rotation.parts(), rotation.parts().perp(), Vec2::zero()]
    }

    #[inline(always)]
    fn outward(span: Vec2, _: Vec2) -> Vec2 {
        -span
    }

    #[inline]
    fn normal_of(corners: &[Vec2]) -> Option<Vec2> {
        let [from, to] = corners else { return None };
        Some((*from - *to).perp().normalized_or(Vec2::axis(1)))
    }
}

impl Dimension for D3 {
    #[inline(always)]
    fn axes(rotation: Quat) -> [Vec3; 3] {
        rotation.axes()
    }

    #[inline(always)]
    fn outward(span: Vec3, normal: Vec3) -> Vec3 {
        span.cross(normal)
    }

    #[inline]
    fn normal_of(corners: &[Vec3]) -> Option<Vec3> {
        face::normal(corners)
    }
}
