//! A grid of heights, whose triangles are made as they are needed.
//!
//! Cell `c` has facets `2c` and `2c + 1`. Seen from above, with `x` to the right and `z` down:
//!
//! ```text
//! +-----+
//! | 0 / |
//! | / 1 |
//! +-----+
//! ```

mod shortcuts;

use super::Facet;
use crate::bvh::{Beam, Bvh, Probe};
use crate::error::{GeometryError, Result, check_count, check_size, is_coordinate};
use crate::limits::MAX_HEIGHTS;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vec3, Vect};
use std::ops::Range;

/// The cells along one side of a tile. Tiles let a search for the nearest point skip most of the field.
const TILE: u32 = 8;

/// Pairs are `[along x, along z]`.
pub(crate) struct Heightfield<S: Space> {
    pub heights: Vec<f32>,
    pub size: [f32; 2],
    pub cells: [u32; 2],
    /// One bit for each cell.
    holes: Vec<u64>,
    /// The coordinate of each grid line.
    lines: [Vec<f32>; 2],
    /// No triangle's slope is greater.
    steepest: f32,
    bvh: Bvh<S>,
    /// The first cell of each of the BVH's items.
    tiles: Vec<[u32; 2]>,
}

fn point<S: Space>(x: f32, y: f32, z: f32) -> Vect<S> {
    Linear::from_fn(|axis| [x, y, z][axis])
}

impl<S: Space> Heightfield<S> {
    /// `holes` are `[row, column]`.
    pub fn new(heights: &[f32], columns: usize, size: [f32; 2], holes: &[[usize; 2]]) -> Result<Self> {
        check_count("heights", heights.len(), 4, MAX_HEIGHTS)?;
        check_count("columns of heights", columns, 2, MAX_HEIGHTS)?;
        if !heights.len().is_multiple_of(columns) {
            return Err(GeometryError::RaggedHeights { heights: heights.len(), columns });
        }
        check_count("rows of heights", heights.len() / columns, 2, MAX_HEIGHTS)?;
        if let Some(index) = heights.iter().position(|&height| !is_coordinate(height)) {
            return Err(GeometryError::BadCoordinate { argument: "heights", index });
        }
        let size = [check_size("size", size[0])?, check_size("size", size[1])?];
        let cells = [columns as u32 - 1, (heights.len() / columns) as u32 - 1];
        // With more, neighbouring grid lines would round to one coordinate.
        check_count("heights along one side", cells[0].max(cells[1]) as usize + 1, 2, 1 << 20)?;
        let line = |axis: usize, i: u32| (f64::from(size[axis]) * (f64::from(i) / f64::from(cells[axis]) - 0.5)) as f32;
        let lines = [0, 1].map(|axis| (0..=cells[axis]).map(|i| line(axis, i)).collect::<Vec<_>>());
        let starts = |axis: usize| (0..cells[axis]).step_by(TILE as usize);
        let tiles: Vec<_> = starts(1).flat_map(|z| starts(0).map(move |x| [x, z])).collect();
        let tile_bounds = |&first: &[u32; 2]| {
            let [xs, zs] = [0, 1].map(|axis| first[axis] as usize..=(first[axis] + TILE).min(cells[axis]) as usize);
            let rows = zs.clone().flat_map(|z| &heights[z * columns..][xs.clone()]);
            let (low, high) = rows.fold((f32::MAX, f32::MIN), |(low, high), &y| (y.at_most(low), y.at_least(high)));
            let corner = |x: &usize, y: f32, z: &usize| point::<S>(lines[0][*x], y, lines[1][*z]);
            Aabb::new(corner(xs.start(), low, zs.start()), corner(xs.end(), high, zs.end()))
        };
        let (bvh, order) = Bvh::new(&tiles.iter().map(tile_bounds).collect::<Vec<_>>());
        let tiles = order.iter().map(|&i| tiles[i as usize]).collect();
        let (holes, steepest) = (hole_bits(cells, holes)?, shortcuts::steepest(heights, &lines));
        Ok(Self { heights: heights.to_vec(), size, cells, holes, lines, steepest, bvh, tiles })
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

    /// The facet past an edge. Edge 0 runs along `z`, edge 1 is the diagonal, and edge 2 runs along `x`.
    pub fn neighbour(&self, index: u32, edge: usize) -> Option<u32> {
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

    /// Visits both facets of a cell if it is no hole and `wanted` takes its bounds. Gives whether to go on.
    #[inline]
    fn visit_cell(
        &self,
        [x, z]: [u32; 2],
        wanted: impl Fn(&Aabb<S>) -> bool,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let cell = z * self.cells[0] + x;
        let (first, stride, x, z) = ((cell + z) as usize, self.cells[0] as usize + 1, x as usize, z as usize);
        let heights = scruff_math::Vector([0, 1, stride, stride + 1].map(|step| self.heights[first + step]));
        let bounds = Aabb::new(
            point::<S>(self.lines[0][x], heights.least(), self.lines[1][z]),
            point::<S>(self.lines[0][x + 1], heights.greatest(), self.lines[1][z + 1]),
        );
        !wanted(&bounds) || self.is_hole(cell) || (visit(2 * cell) && visit(2 * cell + 1))
    }

    pub fn overlapping(&self, bounds: &Aabb<S>, visit: &mut dyn FnMut(u32) -> bool) {
        if !bounds.overlaps(self.bounds()) {
            return;
        }
        let [xs, mut zs] = [0, 1].map(|axis| self.covering(axis, bounds.min[2 * axis], bounds.max[2 * axis]));
        zs.all(|z| xs.clone().all(|x| self.visit_cell([x, z], |cell| cell.overlaps(bounds), &mut *visit)));
    }

    /// Walks the rows of cells that lie across the beam's main direction, in the order it meets them.
    pub fn along(&self, beam: &Beam<S>, mut limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        let main = usize::from(beam.travel[2].abs() > beam.travel[0].abs());
        let passed = |axis: usize, [entry, exit]: [f32; 2]| {
            let (a, b) = (beam.travel[2 * axis] * entry, beam.travel[2 * axis] * exit);
            self.covering(axis, beam.start.min[2 * axis] + a.at_most(b), beam.start.max[2 * axis] + a.at_least(b))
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

fn hole_bits([columns, rows]: [u32; 2], holes: &[[usize; 2]]) -> Result<Vec<u64>> {
    let (columns, rows) = (columns as usize, rows as usize);
    let mut bits = vec![0; if holes.is_empty() { 0 } else { (columns * rows).div_ceil(64) }];
    for &[row, column] in holes {
        if row >= rows || column >= columns {
            return Err(GeometryError::MissingCell { row, column });
        }
        let cell = row * columns + column;
        bits[cell / 64] |= 1 << (cell % 64);
    }
    Ok(bits)
}
