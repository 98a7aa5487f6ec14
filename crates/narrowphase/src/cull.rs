//! Culls pairs of balls, boxes and capsules before they are collided, eight pairs at once: each is a rounded box, so one
//! separating axis test (SAT) bounds the distance of any two.

use crate::tuning::LEAST_CROSSING;
use scruff_geom::{Convex, Core, Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect, lanewise};

lanewise! {
    /// A box that is rounded by `radius` all around. A ball's box is a point, and a capsule's is a segment.
    pub struct RoundedBox<S: Space, T> {
        half_extents: Vect<S, T>,
        radius: T,
    }
}

impl<S: ShapeSpace> RoundedBox<S> {
    /// The rounded box that a shape is, if it is one.
    #[inline(always)]
    pub fn of(geometry: &Geometry<S>) -> Option<Self> {
        let Convex { core, radius } = geometry.as_convex()?;
        match core {
            Core::Point => Some(Self { half_extents: Linear::zero(), radius }),
            Core::Cuboid { half_extents } => Some(Self { half_extents, radius }),
            Core::Segment { half_height } => Some(Self { half_extents: Vect::<S>::axis(1) * half_height, radius }),
            _ => None,
        }
    }
}

/// A lower bound on the distance between two rounded boxes. It is exact for two balls, and where a face is nearest.
#[inline(always)]
pub fn least_gap<S: Space, T: Real>([first, second]: &[RoundedBox<S, T>; 2], poses: &[Pose<S, T>; 2]) -> T {
    let (radii, between) = (first.radius + second.radius, poses[1].position - poses[0].position);
    let (distance, [own, other]) = (between.length(), [first.half_extents, second.half_extents]);
    let has_extent = (own + other).greatest().above(T::zero());
    if !T::any(has_extent) {
        return distance - radii;
    }

    // The second box's axes as the first sees them, and the way between their centres as each sees it.
    let turn = poses[0].rotation.inverse() * poses[1].rotation;
    let mut axes = [Vect::<S, T>::zero(); 3];
    for axis in 0..S::DIM {
        axes[axis] = turn.rotate(Linear::axis(axis));
    }
    let centers = [poses[0].rotation.unrotate(between), poses[1].rotation.unrotate(between)];

    let mut gap = distance - (own.dot(centers[0].abs()) + other.dot(centers[1].abs())) * distance.inverse_or_zero();
    let mut own_faces = centers[0].abs() - own;
    for axis in 0..S::DIM {
        own_faces -= axes[axis].abs() * other[axis];
        gap = gap.at_least(centers[1][axis].abs() - other[axis] - axes[axis].abs().dot(own));
    }
    gap = gap.at_least(own_faces.greatest());
    if S::DIM == 3 {
        gap = gap.at_least(edge_gap::<S, T>([own, other], centers[0], &axes));
    }
    T::select(has_extent, gap, distance) - radii
}

/// The widest gap across an edge of each box, or zero.
#[inline(always)]
fn edge_gap<S: Space, T: Real>([own, other]: [Vect<S, T>; 2], center: Vect<S, T>, axes: &[Vect<S, T>; 3]) -> T {
    let mut widest_square = T::zero();
    for i in 0..S::DIM {
        let (u, v) = ((i + 1) % S::DIM, (i + 2) % S::DIM);
        for j in 0..S::DIM {
            let (p, q, edge) = ((j + 1) % S::DIM, (j + 2) % S::DIM, axes[j]);
            let reach = own[u] * edge[v].abs() + own[v] * edge[u].abs();
            let other_reach = other[p] * axes[q][i].abs() + other[q] * axes[p][i].abs();
            let gap = ((center[v] * edge[u] - center[u] * edge[v]).abs() - reach - other_reach).at_least(T::zero());
            // Dividing by too much only weakens the bound.
            let crossing = (edge[u] * edge[u] + edge[v] * edge[v]).at_least(T::splat(LEAST_CROSSING));
            widest_square = widest_square.at_least(gap * gap / crossing);
        }
    }
    widest_square.sqrt()
}
