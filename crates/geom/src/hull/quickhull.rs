//! The triangulated hull of points in space: Quickhull (Barber, Dobkin and Huhdanpaa, 1996), farthest point first.
//!
//! Which triangles a point sees is decided exactly, on a fine integer grid, so the result is always closed and
//! convex however many points are coplanar.

use super::Seed;
use crate::limits::MAX_HULL_VERTICES;
use crate::precise::{Precise, best_of};
use scruff_math::Space;

struct Triangle<S> {
    corners: [usize; 3],
    exact_normal: [i64; 3],
    normal: Precise<S>,
    /// The points that wait to be added in front of it, and the farthest with its height.
    outside: Vec<usize>,
    farthest: (usize, f64),
}

struct Builder<'a, S> {
    points: &'a [Precise<S>],
    origin: Precise<S>,
    /// Grid cells to the unit. Differences stay under 2³⁰, so that their cross products fit an `i64`.
    scale: f64,
    triangles: Vec<Triangle<S>>,
}

/// The hull's triangles, counter-clockwise from outside.
pub(super) fn triangles<S: Space>(points: &[Precise<S>], seed: &Seed) -> Vec<[usize; 3]> {
    let mut builder = Builder::new(points, seed);
    builder.assign(0..points.len(), 0, 0.0);
    // A point can bury earlier ones, so more may be added than are kept.
    for _ in 0..8 * MAX_HULL_VERTICES {
        // Euler's formula gives the number of vertices.
        if builder.triangles.len() / 2 + 2 >= MAX_HULL_VERTICES {
            break;
        }
        if builder.farthest().1 <= seed.tolerance {
            // A point that barely clears the triangle it waits at may stand well clear of another.
            let waiting: Vec<_> = builder.triangles.iter_mut().flat_map(Triangle::take_outside).collect();
            builder.assign(waiting, 0, seed.tolerance);
        }
        match builder.farthest() {
            (point, height) if height > seed.tolerance => builder.add(point, seed.tolerance),
            _ => break,
        }
    }
    builder.triangles.iter().map(|triangle| triangle.corners).collect()
}

impl<S> Triangle<S> {
    fn take_outside(&mut self) -> Vec<usize> {
        self.farthest = (0, f64::NEG_INFINITY);
        std::mem::take(&mut self.outside)
    }
}

impl<'a, S: Space> Builder<'a, S> {
    fn new(points: &'a [Precise<S>], seed: &Seed) -> Self {
        let [a, mut b, mut c, d] = [0, 1, 2, 3].map(|i| seed.corners[i]);
        let scale = f64::from(1 << 28) / (points[b] - points[a]).length();
        let mut builder = Self { points, origin: points[a], scale, triangles: Vec::new() };
        if builder.sees(d, &builder.triangle([a, b, c])) {
            std::mem::swap(&mut b, &mut c);
        }
        builder.triangles =
            [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| builder.triangle(corners)).into();
        builder
    }

    fn grid_offset(&self, from: usize, to: usize) -> [i64; 3] {
        let cell = |point: usize, axis: usize| ((self.points[point][axis] - self.origin[axis]) * self.scale) as i64;
        [0, 1, 2].map(|axis| cell(to, axis) - cell(from, axis))
    }

    fn triangle(&self, corners: [usize; 3]) -> Triangle<S> {
        let (u, v) = (self.grid_offset(corners[0], corners[1]), self.grid_offset(corners[0], corners[2]));
        let exact_normal = [0, 1, 2].map(|i| u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]);
        let normal = Precise::from_fn(|i| exact_normal[i] as f64).normalized();
        Triangle { corners, exact_normal, normal, outside: Vec::new(), farthest: (0, f64::NEG_INFINITY) }
    }

    fn sees(&self, point: usize, triangle: &Triangle<S>) -> bool {
        let offset = self.grid_offset(triangle.corners[0], point);
        (0..3).map(|i| i128::from(offset[i]) * i128::from(triangle.exact_normal[i])).sum::<i128>() > 0
    }

    fn farthest(&self) -> (usize, f64) {
        self.triangles[best_of(self.triangles.len(), |i| self.triangles[i].farthest.1).0].farthest
    }

    /// Leaves each point with the triangle from `first` on that it stands highest above, if higher than `least`.
    fn assign(&mut self, waiting: impl IntoIterator<Item = usize>, first: usize, least: f64) {
        let triangles = &mut self.triangles[first..];
        let plane = |triangle: &Triangle<S>| (triangle.normal, triangle.normal.dot(self.points[triangle.corners[0]]));
        let planes: Vec<_> = triangles.iter().map(plane).collect();
        for point in waiting {
            let (best, height) = best_of(planes.len(), |i| planes[i].0.dot(self.points[point]) - planes[i].1);
            if height > least {
                triangles[best].outside.push(point);
                if height > triangles[best].farthest.1 {
                    triangles[best].farthest = (point, height);
                }
            }
        }
    }

    /// Replaces the triangles that `eye` sees with a cone from their rim to it.
    fn add(&mut self, eye: usize, tolerance: f64) {
        let (seen, kept): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.triangles).into_iter().partition(|triangle| self.sees(eye, triangle));
        let sides = |&Triangle { corners: [a, b, c], .. }: &Triangle<S>| [[a, b], [b, c], [c, a]];
        let sides: Vec<_> = seen.iter().flat_map(sides).collect();
        let first = kept.len();
        self.triangles = kept;
        for &[from, to] in sides.iter().filter(|&&[from, to]| !sides.contains(&[to, from])) {
            self.triangles.push(self.triangle([from, to, eye]));
        }
        // A point level with the new cone may still lie outside an older triangle, so it keeps waiting.
        let waiting = seen.into_iter().flat_map(|triangle| triangle.outside).filter(|&point| point != eye);
        self.assign(waiting, first, -0.1 * tolerance);
    }
}
