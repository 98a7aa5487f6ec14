//! A grid of heights, whose facets are made as they are needed.
//!
//! In space, cell `c` has facets `2c` and `2c + 1`. Seen from above, with `x` to the right and `z` down:
//!
//! ```text
//! +-----+
//! | 0 / |
//! | / 1 |
//! +-----+
//! ```
//!
//! In the plane a cell is one segment. The grid is then one cell deep, and its one row of heights is both of its sides.

mod edit;
mod shortcuts;

pub use edit::TerrainEdit;

use super::Facet;
use crate::bvh::{Beam, Bvh, Probe};
use crate::error::{GeometryError, Result, check_count, check_size, is_coordinate};
use crate::limits::MAX_HEIGHTS;
use crate::precise::Precise;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vec3, Vect};
use std::ops::Range;

/// The cells along one side of a tile. Tiles let a search for the nearest point skip most of the field.
const TILE: u32 = 8;

/// Pairs are `[along x, along z]`.
#[derive(Clone)]
pub(crate) struct Heightfield<S: Space> {
    pub heights: Vec<f32>,
    pub size: [f32; 2],
    pub cells: [u32; 2],
    /// One bit for each cell, or none at all.
    holes: Vec<u64>,
    /// The coordinate of each grid line.
    lines: [Vec<f32>; 2],
    /// Its form does not depend on the heights, so a field that was edited is the same as one that was made so.
    bvh: Bvh<S>,
    /// The first cell of each of the BVH's items.
    tiles: Vec<[u32; 2]>,
    /// A tournament tree of bounds on slopes: the whole field's at 1, and those of the tiles in its second half.
    slopes: Vec<f32>,
}

fn point<S: Space>(x: f32, y: f32, z: f32) -> Vect<S> {
    Linear::from_fn(|axis| [x, y, z][axis])
}

/// A vector's component along one of the grid's two axes.
#[inline(always)]
fn on_grid<V: Linear<f32>>(vector: V, axis: usize) -> f32 {
    if 2 * axis < V::LEN { vector[2 * axis] } else { 0.0 }
}

/// Checks a list of rows, and gives how many there are.
fn check_rows(heights: &[f32], columns: usize, least: [usize; 2]) -> Result<usize> {
    check_count("heights", heights.len(), least[0] * least[1], MAX_HEIGHTS)?;
    check_count("columns of heights", columns, least[0], MAX_HEIGHTS)?;
    if !heights.len().is_multiple_of(columns) {
        return Err(GeometryError::RaggedHeights { heights: heights.len(), columns });
    }
    check_count("rows of heights", heights.len() / columns, least[1], MAX_HEIGHTS)?;
    match heights.iter().position(|&height| !is_coordinate(height)) {
        Some(index) => Err(GeometryError::BadCoordinate { argument: "heights", index }),
        None => Ok(heights.len() / columns),
    }
}

impl<S: Space> Heightfield<S> {
    const FACETS_IN_CELL: u32 = S::DIM as u32 - 1;

    /// In the plane, `size[1]` is not used.
    pub fn new(heights: &[f32], columns: usize, size: [f32; 2]) -> Result<Self> {
        let rows = check_rows(heights, columns, [2, S::DIM - 1])?;
        check_count("rows of heights in 2D", if S::DIM == 2 { rows } else { 1 }, 1, 1)?;
        let size = [check_size("size", size[0])?, if S::DIM == 2 { 1.0 } else { check_size("size", size[1])? }];
        let cells = [columns as u32 - 1, (rows as u32 - 1).max(1)];
        // With more, neighbouring grid lines would round to one coordinate.
        check_count("heights along one side", cells[0].max(cells[1]) as usize + 1, 2, 1 << 20)?;
        let line = |axis: usize, i: u32| (f64::from(size[axis]) * (f64::from(i) / f64::from(cells[axis]) - 0.5)) as f32;
        let lines = [0, 1].map(|axis| (0..=cells[axis]).map(|i| line(axis, i)).collect::<Vec<_>>());
        let starts = |axis: usize| (0..cells[axis]).step_by(TILE as usize);
        let tiles: Vec<_> = starts(1).flat_map(|z| starts(0).map(move |x| [x, z])).collect();
        let corner = |[x, z]: [u32; 2]| point::<S>(line(0, x.min(cells[0])), 0.0, line(1, z.min(cells[1])));
        let footprint = |&first: &[u32; 2]| Aabb::new(corner(first), corner(first.map(|i| i + TILE)));
        let (bvh, order) = Bvh::new(&tiles.iter().map(footprint).collect::<Vec<_>>());
        let (slopes, tiles) = (vec![0.0; 2 * tiles.len()], order.iter().map(|&i| tiles[i as usize]).collect());
        let mut field = Self { heights: heights.to_vec(), size, cells, holes: Vec::new(), lines, bvh, tiles, slopes };
        field.refit([0..columns, 0..rows]);
        Ok(field)
    }

    /// From a height to the one in the next row.
    #[inline(always)]
    fn stride(&self) -> usize {
        if S::DIM == 2 { 0 } else { self.lines[0].len() }
    }

    /// The heights of a cell, in rows.
    #[inline(always)]
    fn corners(&self, x: usize, z: usize) -> [f32; 4] {
        let (first, stride) = (z * self.stride() + x, self.stride());
        [0, 1, stride, stride + 1].map(|step| self.heights[first + step])
    }

    pub fn facet_count(&self) -> u32 {
        Self::FACETS_IN_CELL * self.cells[0] * self.cells[1]
    }

    /// The height over or under `at`, unless that is off the grid or over a hole.
    #[inline]
    pub fn height_at(&self, at: Vect<S>) -> Option<f32> {
        let [x, z] = [0, 1].map(|axis| self.guess(axis, on_grid(at, axis)) as usize);
        let [u, v] = [(0, x), (1, z)].map(|(axis, cell): (usize, usize)| {
            (on_grid(at, axis) - self.lines[axis][cell]) / (self.lines[axis][cell + 1] - self.lines[axis][cell])
        });
        let [a, b, c, d] = self.corners(x, z);
        let height =
            if u + v <= 1.0 { a + (b - a) * u + (c - a) * v } else { d + (c - d) * (1.0 - u) + (b - d) * (1.0 - v) };
        let is_on_grid = (0..2).all(|axis| on_grid(at, axis).abs() <= 0.5 * self.size[axis]);
        (is_on_grid && !self.is_hole(z as u32 * self.cells[0] + x as u32)).then_some(height)
    }

    pub fn bounds(&self) -> &Aabb<S> {
        &self.bvh.bounds
    }

    /// The `[row, column]` of each hole, in order.
    pub fn holes(&self) -> impl Iterator<Item = [u32; 2]> {
        let cells = (0..self.cells[0] * self.cells[1]).filter(|&cell| self.is_hole(cell));
        cells.map(|cell| [cell / self.cells[0], cell % self.cells[0]])
    }

    #[inline]
    fn is_hole(&self, cell: u32) -> bool {
        self.holes.get(cell as usize / 64).is_some_and(|bits| bits >> (cell % 64) & 1 == 1)
    }

    #[inline]
    pub fn facet(&self, index: u32) -> Facet<S> {
        if S::DIM == 2 {
            let end = |id: u32| point::<S>(self.lines[0][id as usize], self.heights[id as usize], 0.0);
            let normal = (Precise::<S>::of(end(index)) - Precise::of(end(index + 1))).right().normalized();
            return Facet::new(index, index, normal.rounded(), &[index, index + 1], end);
        }
        let cell = index / 2;
        let (x, z) = (cell % self.cells[0], cell / self.cells[0]);
        let grid = if index.is_multiple_of(2) {
            [[x, z], [x, z + 1], [x + 1, z]]
        } else {
            [[x + 1, z + 1], [x + 1, z], [x, z + 1]]
        };
        let ids = grid.map(|[x, z]| z * (self.cells[0] + 1) + x);
        let corner = |i: usize| {
            Vec3::new(
                self.lines[0][grid[i][0] as usize],
                self.heights[ids[i] as usize],
                self.lines[1][grid[i][1] as usize],
            )
        };
        let (along_z, along_x) = (corner(1) - corner(0), corner(2) - corner(0));
        let normal = Vec3::new(-along_x[1] / along_x[0], 1.0, -along_z[1] / along_z[2]).normalized_or(Vec3::axis(1));
        let general = |vector: Vec3| point::<S>(vector[0], vector[1], vector[2]);
        Facet::new(index, cell, general(normal), &ids, |id| {
            general(corner(usize::from(id == ids[1]) + 2 * usize::from(id == ids[2])))
        })
    }

    /// The facet past an edge. In space, edge 0 runs along `z`, edge 1 is the diagonal, and edge 2 runs along `x`.
    pub fn neighbour(&self, index: u32, edge: usize) -> Option<u32> {
        if S::DIM == 2 {
            let next = if edge == 0 { index.checked_sub(1)? } else { index + 1 };
            return (next < self.cells[0] && !self.is_hole(next)).then_some(next);
        }
        let mut place = [index / 2 % self.cells[0], index / 2 / self.cells[0]];
        if edge != 1 {
            let axis = edge / 2;
            let next = if index.is_multiple_of(2) { place[axis].checked_sub(1)? } else { place[axis] + 1 };
            place[axis] = Some(next).filter(|&next| next < self.cells[axis])?;
        }
        let cell = place[1] * self.cells[0] + place[0];
        (!self.is_hole(cell)).then_some(2 * cell + 1 - index % 2)
    }

    /// The cell along `axis` that is nearest to a coordinate. Rounding can put it one out.
    #[inline]
    fn guess(&self, axis: usize, at: f32) -> u32 {
        (((at / self.size[axis] + 0.5) * self.cells[axis] as f32) as u32).min(self.cells[axis] - 1)
    }

    /// The cells along `axis` that meet the closed interval from `low` to `high`.
    #[inline]
    fn covering(&self, axis: usize, low: f32, high: f32) -> Range<u32> {
        let (lines, count) = (&self.lines[axis], self.cells[axis]);
        let mut range = self.guess(axis, low).saturating_sub(1)..(self.guess(axis, high) + 2).min(count);
        while !range.is_empty() && lines[range.start as usize + 1] < low {
            range.start += 1;
        }
        while !range.is_empty() && lines[range.end as usize - 1] > high {
            range.end -= 1;
        }
        range
    }

    /// The cells over or under `bounds`.
    #[inline(always)]
    fn under(&self, bounds: &Aabb<S>) -> [Range<u32>; 2] {
        [0, 1].map(|axis| self.covering(axis, on_grid(bounds.min, axis), on_grid(bounds.max, axis)))
    }

    /// Visits the facets of a cell if it is no hole and `wanted` takes its bounds. Gives whether to go on.
    #[inline]
    fn visit_cell(
        &self,
        [x, z]: [u32; 2],
        wanted: impl Fn(&Aabb<S>) -> bool,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let cell = z * self.cells[0] + x;
        let (first, x, z) = (Self::FACETS_IN_CELL * cell, x as usize, z as usize);
        let heights = scruff_math::Vector(self.corners(x, z));
        let bounds = Aabb::new(
            point::<S>(self.lines[0][x], heights.least(), self.lines[1][z]),
            point::<S>(self.lines[0][x + 1], heights.greatest(), self.lines[1][z + 1]),
        );
        !wanted(&bounds) || self.is_hole(cell) || (visit(first) && (S::DIM == 2 || visit(first + 1)))
    }

    pub fn overlapping(&self, bounds: &Aabb<S>, visit: &mut dyn FnMut(u32) -> bool) {
        if !bounds.overlaps(self.bounds()) {
            return;
        }
        let [xs, mut zs] = self.under(bounds);
        zs.all(|z| xs.clone().all(|x| self.visit_cell([x, z], |cell| cell.overlaps(bounds), &mut *visit)));
    }

    /// Walks the rows of cells that lie across the beam's main direction, in the order it meets them.
    pub fn along(&self, beam: &Beam<S>, mut limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        let main = usize::from(on_grid(beam.travel, 1).abs() > beam.travel[0].abs());
        let passed = |axis: usize, [entry, exit]: [f32; 2]| {
            let [low, high, travel] = [beam.start.min, beam.start.max, beam.travel].map(|part| on_grid(part, axis));
            let (a, b) = (travel * entry, travel * exit);
            self.covering(axis, low + a.at_most(b), high + a.at_least(b))
        };
        limit = limit.at_most(f32::MAX);
        let span_in = |bounds: &Aabb<S>, limit: f32| {
            let [entry, exit] = beam.span(bounds);
            (entry <= exit.at_most(limit)).then_some([entry, exit.at_most(limit)])
        };
        let Some(whole) = span_in(self.bounds(), limit) else { return };
        let rows = passed(main, whole);
        for step in 0..rows.end.saturating_sub(rows.start) {
            let row = if beam.travel[2 * main] < 0.0 { rows.end - 1 - step } else { rows.start + step };
            let mut strip = *self.bounds();
            (strip.min[2 * main], strip.max[2 * main]) =
                (self.lines[main][row as usize], self.lines[main][row as usize + 1]);
            if beam.span(&strip)[0] > limit {
                return;
            }
            for across in span_in(&strip, limit).map_or(0..0, |span| passed(1 - main, span)) {
                self.search_cell(if main == 0 { [row, across] } else { [across, row] }, beam, &mut limit, visit);
            }
        }
    }

    pub fn near(&self, bounds: &Aabb<S>, mut limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        self.bvh.search(bounds, limit, &mut |tile| {
            let first = self.tiles[tile as usize];
            let [xs, zs] = [0, 1].map(|axis| first[axis]..(first[axis] + TILE).min(self.cells[axis]));
            zs.for_each(|z| xs.clone().for_each(|x| self.search_cell([x, z], bounds, &mut limit, visit)));
            limit
        });
    }

    #[inline]
    fn search_cell(&self, cell: [u32; 2], probe: &impl Probe<S>, limit: &mut f32, visit: &mut dyn FnMut(u32) -> f32) {
        let reach = *limit;
        self.visit_cell(
            cell,
            |bounds| probe.cost(bounds) <= reach,
            |facet| {
                *limit = visit(facet).at_most(*limit);
                *limit >= 0.0
            },
        );
    }
}
