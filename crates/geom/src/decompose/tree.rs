//! Asks of many triangles whether a point is near them, or within them.

use super::soup::{Triangle, aabb, area, corners};
use crate::bvh::{Beam, Bvh, Probe};
use crate::precise::{Point, at_least, at_most};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Vec3};

pub(super) struct Tree<'a> {
    points: &'a [Point],
    triangles: &'a [Triangle],
    bvh: Bvh<D3>,
    order: Vec<u32>,
}

/// Ranks boxes by their squared distance from a point.
struct Near(Vec3);

impl Probe<D3> for Near {
    #[inline(always)]
    fn cost(&self, bounds: &Aabb<D3>) -> f32 {
        (bounds.min - self.0).max(self.0 - bounds.max).max(Vec3::zero()).length_squared()
    }
}

impl<'a> Tree<'a> {
    /// A direction that no modelled edge is likely to cross exactly.
    const RAY: [f64; 3] = [0.943_517_3, 0.271_828_1, 0.189_437_7];

    /// `triangles` must not be empty.
    pub fn new(points: &'a [Point], triangles: &'a [Triangle]) -> Self {
        let (bvh, order) = Bvh::new(&triangles.iter().map(|&ids| aabb(corners(points, ids))).collect::<Vec<_>>());
        Self { points, triangles, bvh, order }
    }

    pub fn is_near(&self, point: Point, distance: f64) -> bool {
        let (square, mut found) = (distance * distance, false);
        self.bvh.search(&Near(point.rounded()), square as f32, &mut |item| {
            let triangle = corners(self.points, self.triangles[self.order[item as usize] as usize]);
            found |= squared_distance(triangle.map(|corner| corner - point)) < square;
            if found { -1.0 } else { f32::MAX }
        });
        found
    }

    /// Visits each triangle that a ray from `point` crosses, with 1 if it leaves by its front and -1 if by its back.
    /// Over a closed shell these add up to the winding number.
    pub fn crossings(&self, point: Point, mut visit: impl FnMut(usize, i32)) {
        let (ray, field) = (Point::from_fn(|i| Self::RAY[i]), &self.bvh.bounds);
        let travel = ray.rounded() * (8.0 * field.half_extents().greatest());
        self.bvh.search(&Beam::new(aabb([point]), travel, field), 1.0, &mut |item| {
            let index = self.order[item as usize] as usize;
            let [a, b, c] = corners(self.points, self.triangles[index]).map(|corner| corner - point);
            let signs = [a.cross(b).dot(ray), b.cross(c).dot(ray), c.cross(a).dot(ray), a.cross(b).dot(c)];
            if signs.iter().all(|&sign| sign > 0.0) {
                visit(index, 1);
            } else if signs.iter().all(|&sign| sign < 0.0) {
                visit(index, -1);
            }
            1.0
        });
    }

    /// Whether the closed shells among the triangles of `range` hold `point`.
    pub fn encloses(&self, range: &std::ops::Range<usize>, point: Point) -> bool {
        let mut winding = 0;
        self.crossings(point, |index, sign| winding += if range.contains(&index) { sign } else { 0 });
        winding > 0
    }
}

/// From the origin.
fn squared_distance(triangle @ [a, b, c]: [Point; 3]) -> f64 {
    let (normal, sides) = (area(triangle), [(a, b), (b, c), (c, a)]);
    if sides.iter().all(|&(from, to)| from.cross(to).dot(normal) > 0.0) {
        return a.dot(normal) * a.dot(normal) / normal.length_squared();
    }
    let to_side = |(from, to): (Point, Point)| {
        let share = at_most(at_least(from.dot(from - to) / (to - from).length_squared(), 0.0), 1.0);
        (from + (to - from) * share).length_squared()
    };
    sides.into_iter().map(to_side).fold(f64::MAX, at_most)
}
