//! A manifold's geometry through a step, and the Jacobians of its rows.
//!
//! A patch on a curved surface moves: each point stays under that surface's centre of curvature, which is fixed in its
//! body, and the normal turns with the flat surface. Held still, it would push late and feed energy into what rocks.

use super::node::Path;
use super::spatial::{Spatial, widen};
use crate::contact::TWIST_SHARE;
use crate::space::recast;
use crate::{Contact, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Double, Vect};

type Vector<S> = Vect<S, Double>;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patch<S: SolverSpace> {
    normal: Vector<S>,
    tangents: S::PerTangent<Vector<S>>,
    /// From the first centre of mass to the second.
    offset: Vector<S>,
    /// The points, and their centre of friction, from the second centre of mass.
    anchors: S::PerPoint<Vector<S>>,
    center: Vector<S>,
    /// Each side's radius of curvature, or 0 if it is flat.
    pub radii: [f64; 2],
    /// The distance from the centre at which friction resists twisting.
    pub twist_radius: f64,
}

impl<S: SolverSpace> Patch<S> {
    pub fn new(contact: &Contact<S>, offset: Vector<S>, slop: f32) -> Self {
        let (patch, points) = (&contact.patch, contact.patch.count as usize);
        let center = contact.friction_center(points, slop);
        let mut own = Self {
            normal: widen(patch.normal),
            offset,
            center: widen(center),
            radii: patch.radii.map(f64::from),
            ..Self::default()
        };
        let tangents = S::tangents(patch.normal);
        (0..S::DIM - 1).for_each(|index| own.tangents[index] = widen(tangents[index]));
        let (mut moment, mut load) = (0.0, 0.0);
        for point in 0..points {
            own.anchors[point] = widen(patch.anchors[point]);
            // Points that bore nothing in the last step count alike.
            let weight = f64::from(contact.impulses.normal[point]) + 1e-30;
            (moment, load) = (moment + weight * (own.anchors[point] - own.center).length().0, load + weight);
        }
        own.twist_radius = if S::DIM == 3 && points > 1 { f64::from(TWIST_SHARE) * moment / load } else { 0.0 };
        own
    }

    pub fn moves(&self) -> bool {
        self.radii != [0.0; 2]
    }

    /// Where it is once its bodies have taken `paths`. It must be one that moves.
    pub fn after(&self, paths: [&Path<S>; 2]) -> Self {
        let turns = [paths[0].progress.rotation, paths[1].progress.rotation];
        let offset = self.offset + paths[1].progress.travel - paths[0].progress.travel;
        let center_of_curvature = |side: usize, anchor: Vector<S>| match side {
            0 => turns[0].rotate(anchor + self.offset - self.normal * Double(self.radii[0])) - offset,
            _ => turns[1].rotate(anchor + self.normal * Double(self.radii[1])),
        };
        let leader = usize::from(self.radii[1] > 0.0);
        let normal = match self.radii[1 - leader] > 0.0 {
            true => {
                (center_of_curvature(1, self.center) - center_of_curvature(0, self.center)).normalized_or(self.normal)
            }
            false => turns[1 - leader].rotate(self.normal),
        };
        let outward = normal * Double(if leader == 0 { self.radii[0] } else { -self.radii[1] });
        let mut moved = Self { normal, offset, center: center_of_curvature(leader, self.center) + outward, ..*self };
        moved.anchors.as_mut().iter_mut().for_each(|anchor| *anchor = center_of_curvature(leader, *anchor) + outward);
        for tangent in moved.tangents.as_mut() {
            *tangent = (*tangent - normal * tangent.dot(normal)).normalized_or(*tangent);
        }
        moved
    }

    #[inline(always)]
    pub fn pushing(&self, point: usize) -> [Spatial<S>; 2] {
        self.pull(self.anchors[point], self.normal)
    }

    /// Along each tangent, and then for twisting, which is scaled to a sliding at its radius.
    #[inline(always)]
    pub fn rubbing(&self, index: usize) -> [Spatial<S>; 2] {
        match self.tangents.as_ref().get(index) {
            Some(&tangent) => self.pull(self.center, tangent),
            None => couple::<S>(recast(self.normal * Double(self.twist_radius))),
        }
    }

    /// The side that carries a point along, or else the centre of friction, and the place on that side whose velocity
    /// it has, from the second centre of mass.
    #[inline(always)]
    pub fn carrier(&self, point: Option<usize>) -> (usize, Vector<S>) {
        let anchor = point.map_or(self.center, |point| self.anchors[point]);
        match self.radii {
            [0.0, 0.0] => (1, Linear::zero()),
            [radius, 0.0] => (0, anchor - self.normal * Double(radius)),
            [_, radius] => (1, anchor + self.normal * Double(radius)),
        }
    }

    pub fn tangent(&self, index: usize) -> Vector<S> {
        self.tangents[index]
    }

    #[inline(always)]
    fn pull(&self, anchor: Vector<S>, direction: Vector<S>) -> [Spatial<S>; 2] {
        [
            Spatial::new(-direction, -S::cross(anchor + self.offset, direction)),
            Spatial::new(direction, S::cross(anchor, direction)),
        ]
    }
}

/// The Jacobian of turning about `axis`.
pub(super) fn couple<S: SolverSpace>(axis: Ang<S, Double>) -> [Spatial<S>; 2] {
    [Spatial::new(Linear::zero(), -axis), Spatial::new(Linear::zero(), axis)]
}
