//! A closed, convex shell of triangles that know their neighbours.
//!
//! Points are snapped to a fine integer grid, where it can be decided exactly whether one sees a triangle. So the
//! shell stays closed and convex however many points are coplanar. All lengths here are in cells of that grid.

use crate::precise::Point;

pub(super) type Cell = [i32; 3];

/// How many cells a point may lie from the origin, so that the cross product of two differences fits an `i64`.
pub(super) const REACH: f64 = (1 << 28) as f64;
/// A bound on the rounding error of a height.
const DOUBT: f64 = 1e-5;

/// The side of a triangle that runs from one of its corners to the next.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Side(u32);

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    /// Counter-clockwise from outside.
    pub corners: [u32; 3],
    /// For each side, the neighbour's side that runs against it.
    pub twins: [Side; 3],
    /// False for a slot that waits to be used again.
    pub is_live: bool,
    pub normal: Point,
    offset: f64,
}

pub(super) struct Shell {
    pub cells: Vec<Cell>,
    pub triangles: Vec<Triangle>,
}

impl Side {
    #[inline(always)]
    pub fn new(triangle: usize, corner: usize) -> Self {
        Self((triangle << 2 | corner) as u32)
    }

    #[inline(always)]
    pub fn triangle(self) -> usize {
        self.0 as usize >> 2
    }

    #[inline(always)]
    pub fn corner(self) -> usize {
        self.0 as usize & 3
    }

    #[inline(always)]
    pub fn next(self) -> Self {
        Self(if self.corner() == 2 { self.0 - 2 } else { self.0 + 1 })
    }
}

impl Triangle {
    #[inline(always)]
    pub fn height(&self, point: Point) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

impl Shell {
    #[inline(always)]
    pub fn point(&self, index: u32) -> Point {
        let cell = self.cells[index as usize];
        Point::from_fn(|axis| f64::from(cell[axis]))
    }

    /// The point that `side` starts from.
    #[inline(always)]
    pub fn start(&self, side: Side) -> u32 {
        self.triangles[side.triangle()].corners[side.corner()]
    }

    #[inline(always)]
    pub fn twin(&self, side: Side) -> Side {
        self.triangles[side.triangle()].twins[side.corner()]
    }

    #[inline(always)]
    pub fn join(&mut self, one: Side, other: Side) {
        self.triangles[one.triangle()].twins[one.corner()] = other;
        self.triangles[other.triangle()].twins[other.corner()] = one;
    }

    /// A triangle that is yet to be joined to its neighbours.
    #[inline(always)]
    pub fn triangle(&self, corners: [u32; 3]) -> Triangle {
        let normal = self.area(corners).normalized();
        Triangle {
            corners,
            twins: Default::default(),
            is_live: true,
            normal,
            offset: normal.dot(self.point(corners[0])),
        }
    }

    /// The normal whose length is twice the triangle's area.
    #[inline(always)]
    pub fn area(&self, corners: [u32; 3]) -> Point {
        let exact = self.exact_area(corners);
        Point::from_fn(|axis| exact[axis] as f64)
    }

    /// Whether `point` lies strictly in front of `triangle`.
    #[inline(always)]
    pub fn sees(&self, point: u32, triangle: &Triangle) -> bool {
        let height = triangle.height(self.point(point));
        if height.abs() > DOUBT { height > 0.0 } else { self.sees_exactly(point, triangle.corners) }
    }

    #[cold]
    fn sees_exactly(&self, point: u32, corners: [u32; 3]) -> bool {
        let (offset, area) = (self.span(corners[0], point), self.exact_area(corners));
        (0..3).map(|axis| i128::from(offset[axis]) * i128::from(area[axis])).sum::<i128>() > 0
    }

    #[inline(always)]
    fn exact_area(&self, [a, b, c]: [u32; 3]) -> [i64; 3] {
        let (u, v) = (self.span(a, b), self.span(a, c));
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    }

    #[inline(always)]
    fn span(&self, from: u32, to: u32) -> [i64; 3] {
        let (from, to) = (self.cells[from as usize], self.cells[to as usize]);
        [i64::from(to[0] - from[0]), i64::from(to[1] - from[1]), i64::from(to[2] - from[2])]
    }
}
