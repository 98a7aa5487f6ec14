//! Answers that a grid gives without making its facets. Each may decline, and the general search then serves.

use super::{Heightfield, point};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};
use std::ops::RangeInclusive;

/// Fewer cells are as quick to test one by one, and more are seldom flat enough.
const LID_CELLS: RangeInclusive<usize> = 6..=1024;

/// A hit within this share of a cell from an edge is left to the general search, which settles ties.
const RIM: f32 = 1e-3;

impl<S: Space> Heightfield<S> {
    /// See [`Surface::lid`](crate::Surface::lid).
    pub fn lid(&self, bounds: &Aabb<S>) -> Option<(Vect<S>, Vect<S>)> {
        let [xs, zs] = self.under(bounds);
        if !LID_CELLS.contains(&(xs.len() * zs.len())) {
            return None;
        }
        let ([left, right], [near, far]) = ([xs.start as usize, xs.end as usize], [zs.start as usize, zs.end as usize]);
        let row = |z: usize| &self.heights[z * self.stride()..][left..=right];
        let (xs, zs) = (&self.lines[0][left..=right], &self.lines[1][near..=far]);
        let [[a, b], [c, d]] = [near, far].map(|z| [row(z)[0], row(z)[right - left]]);
        let along_x = 0.5 * ((b - a) + (d - c)) / (xs[right - left] - xs[0]);
        let along_z = 0.5 * ((c - a) + (d - b)) / (zs[far - near] - zs[0]);
        let mut excess = 0.0;
        for (heights, z) in (near..=far).map(row).zip(zs) {
            let above = heights.iter().zip(xs).map(|(height, x)| (height - a) - along_x * (x - xs[0]));
            excess = (above.fold(f32::MIN, Real::at_least) - along_z * (z - zs[0])).at_least(excess);
        }
        let normal = point::<S>(-along_x, 1.0, -along_z).normalized_or(Linear::zero());
        (normal[1] > 0.5).then_some((point::<S>(xs[0], a + excess, zs[0]), normal))
    }

    /// In space, where a ray that is nearly upright first meets the field within `limit`: the fraction, the upward
    /// normal and the cell. It tries the triangle under the origin, and then the one under the hit on that one's plane.
    #[inline]
    pub fn plumb(&self, origin: Vect<S>, travel: Vect<S>, limit: f32) -> Option<(f32, Vect<S>, u32)> {
        // A ray that is steeper than all of the ground can cross it only once.
        let crosses_once = self.slopes[1] * (travel[0].abs() + travel[2].abs()) < 0.5 * travel[1].abs();
        let mut fraction = 0.0;
        for _ in 0..if crosses_once { 2 } else { 1 } {
            let [x, z] = [0, 1].map(|axis| self.guess(axis, origin[2 * axis] + travel[2 * axis] * fraction) as usize);
            let corner = point::<S>(self.lines[0][x], 0.0, self.lines[1][z]);
            let scale = [1.0 / (self.lines[0][x + 1] - corner[0]), 1.0 / (self.lines[1][z + 1] - corner[2])];
            let mut start = [0, 1].map(|axis| (origin[2 * axis] - corner[2 * axis]) * scale[axis]);
            let mut drift = [0, 1].map(|axis| travel[2 * axis] * scale[axis]);
            let [a, b, c, d] = self.corners(x, z);
            // Each triangle is measured from its right angle.
            let (mut base, mut rises, mut sign) = (a, [b - a, c - a], 1.0);
            if (start[0] + start[1]) + (drift[0] + drift[1]) * fraction > 1.0 {
                (start, drift) = (start.map(|share| 1.0 - share), drift.map(|share| -share));
                (base, rises, sign) = (d, [c - d, b - d], -1.0);
            }
            let covers = |fraction: f32| {
                let [u, v] = [0, 1].map(|axis| start[axis] + drift[axis] * fraction);
                u > RIM && v > RIM && u + v < 1.0 - RIM
            };
            let height = (origin[1] - base) - (rises[0] * start[0] + rises[1] * start[1]);
            fraction = height / (rises[0] * drift[0] + rises[1] * drift[1] - travel[1]);
            if covers(fraction) {
                let cell = z as u32 * self.cells[0] + x as u32;
                let normal = point::<S>(-sign * rises[0] * scale[0], 1.0, -sign * rises[1] * scale[1]);
                let is_first = (crosses_once || covers(0.0)) && fraction > 0.0 && fraction < limit;
                return (is_first && !self.is_hole(cell))
                    .then(|| (fraction, normal.normalized_or(Linear::axis(1)), cell));
            }
        }
        None
    }
}
