//! Axis-aligned bounds.

use crate::{Linear, Pose, Rotation, Space, Vect};

/// A closed axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Aabb<S: Space> {
    /// The least coordinate on each axis.
    pub min: Vect<S>,
    /// The greatest coordinate on each axis.
    pub max: Vect<S>,
}

impl<S: Space> Aabb<S> {
    /// The box between two corners.
    #[inline(always)]
    pub fn new(min: Vect<S>, max: Vect<S>) -> Self {
        Self { min, max }
    }

    /// The box that reaches `half_extents` each way from `center`.
    #[inline(always)]
    pub fn around(center: Vect<S>, half_extents: Vect<S>) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The box that holds nothing, and leaves another unchanged in a union.
    #[inline(always)]
    pub fn empty() -> Self {
        Self::new(Linear::splat(f32::INFINITY), Linear::splat(f32::NEG_INFINITY))
    }

    /// The least box that holds `points`.
    #[inline]
    pub fn of_points(points: impl IntoIterator<Item = Vect<S>>) -> Self {
        points.into_iter().fold(Self::empty(), |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// The middle.
    #[inline(always)]
    pub fn center(&self) -> Vect<S> {
        (self.min + self.max) * 0.5
    }

    /// Half the size on each axis.
    #[inline(always)]
    pub fn half_extents(&self) -> Vect<S> {
        (self.max - self.min) * 0.5
    }

    /// The least box that holds both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// This box with `margin` added on every side.
    #[inline(always)]
    pub fn grown(&self, margin: f32) -> Self {
        Self::new(self.min - Linear::splat(margin), self.max + Linear::splat(margin))
    }

    /// This box, moved.
    #[inline(always)]
    pub fn shifted(&self, by: Vect<S>) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    /// All that this box passes through as it moves by `travel`.
    #[inline(always)]
    pub fn swept(&self, travel: Vect<S>) -> Self {
        self.union(&self.shifted(travel))
    }

    /// The bounds of this box once it is placed at `pose`.
    #[inline]
    pub fn transformed(&self, pose: &Pose<S>) -> Self {
        let half = self.half_extents();
        let mut reach = Vect::<S>::zero();
        for axis in 0..S::DIM {
            reach += pose.rotation.rotate(Linear::axis(axis)).abs() * half[axis];
        }
        Self::around(pose.transform(self.center()), reach)
    }

    /// Whether the two share a point.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..S::DIM).fold(true, |so_far, i| so_far & (self.min[i] <= other.max[i]) & (other.min[i] <= self.max[i]))
    }

    /// Whether `other` lies wholly inside.
    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (0..S::DIM).fold(true, |so_far, i| so_far & (self.min[i] <= other.min[i]) & (other.max[i] <= self.max[i]))
    }

    /// Whether `point` lies inside or on the boundary.
    #[inline(always)]
    pub fn contains_point(&self, point: Vect<S>) -> bool {
        self.contains(&Self::new(point, point))
    }
}
