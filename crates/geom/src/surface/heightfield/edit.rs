//! Changing a heightfield in place, at a cost that follows the change.

use super::{Heightfield, TILE, check_rows, point};
use crate::error::{GeometryError, Result};
use scruff_math::Aabb;
use scruff_math::prelude::*;
use std::ops::Range;

/// A change to a heightfield. Places are `[row, column]`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum TerrainEdit<'a> {
    /// New heights for a rectangle, in rows of `columns`.
    Heights { first: [usize; 2], columns: usize, heights: &'a [f32] },
    /// Cells to take out, or to put back.
    Holes { cells: &'a [[usize; 2]], missing: bool },
}

/// A rectangle of grid points, along x and along z.
type Points = [Range<usize>; 2];

impl<S: Space> Heightfield<S> {
    /// Checks an edit, and gives boxes around every facet that it would change, as it is before and after.
    pub fn changes(&self, edit: TerrainEdit) -> Result<Vec<Aabb<S>>> {
        match edit {
            TerrainEdit::Heights { first, columns, heights } => {
                let (rows, has) = (check_rows(heights, columns, [1, 1])?, self.lines[0].len());
                let (row, column) = (first[0].saturating_add(rows - 1), first[1].saturating_add(columns - 1));
                if row >= self.heights.len() / has || column >= has {
                    return Err(GeometryError::MissingHeight {
                        row,
                        column,
                        rows: self.heights.len() / has,
                        columns: has,
                    });
                }
                let runs = |start: usize, last: usize| {
                    (start..=last).step_by(TILE as usize).map(move |from| from..(from + TILE as usize).min(last + 1))
                };
                let blocks = runs(first[0], row).flat_map(|zs| runs(first[1], column).map(move |xs| [xs, zs.clone()]));
                let new = |x: usize, z: usize| heights[(z - first[0]) * columns + (x - first[1])];
                Ok(blocks.filter_map(|block| self.change_in(block, new)).collect())
            }
            TerrainEdit::Holes { cells, missing } => {
                let mut boxes = Vec::new();
                for &[row, column] in cells {
                    if row >= self.cells[1] as usize || column >= self.cells[0] as usize {
                        return Err(GeometryError::MissingCell { row, column });
                    }
                    let cell = row as u32 * self.cells[0] + column as u32;
                    boxes.extend((self.is_hole(cell) != missing).then(|| self.cell_bounds(cell)));
                }
                Ok(boxes)
            }
        }
    }

    /// As [`Heightfield::changes`], for becoming `other`. `None` unless that has the same grid.
    pub fn changes_to(&self, other: &Self) -> Option<Vec<Aabb<S>>> {
        ((self.cells, self.size) == (other.cells, other.size)).then_some(())?;
        let all = TerrainEdit::Heights { first: [0, 0], columns: self.lines[0].len(), heights: &other.heights };
        let cells = if self.holes == other.holes { 0 } else { self.cells[0] * self.cells[1] };
        let toggled = (0..cells).filter(|&cell| self.is_hole(cell) != other.is_hole(cell));
        Some(self.changes(all).ok()?.into_iter().chain(toggled.map(|cell| self.cell_bounds(cell))).collect())
    }

    /// The edit has been checked by [`Heightfield::changes`].
    pub fn apply(&mut self, edit: TerrainEdit) {
        match edit {
            TerrainEdit::Heights { first: [row, column], columns, heights } => {
                for (z, new) in (row..).zip(heights.chunks(columns)) {
                    self.heights[z * self.lines[0].len() + column..][..columns].copy_from_slice(new);
                }
                self.refit([column..column + columns, row..row + heights.len() / columns]);
            }
            TerrainEdit::Holes { cells, missing } => {
                for cell in cells.iter().map(|[row, column]| row * self.cells[0] as usize + column) {
                    self.holes.resize(((self.cells[0] * self.cells[1]) as usize).div_ceil(64), 0);
                    let bits = &mut self.holes[cell / 64];
                    *bits = *bits & !(1 << (cell % 64)) | u64::from(missing) << (cell % 64);
                }
            }
        }
    }

    /// Renews the bounds and the slopes of the tiles that have one of these points.
    pub(super) fn refit(&mut self, [xs, zs]: Points) {
        let corner = |x: usize, y: f32, z: usize| point::<S>(self.lines[0][x], y, self.lines[1][z]);
        let region = Aabb::new(corner(xs.start, f32::MIN, zs.start), corner(xs.end - 1, f32::MAX, zs.end - 1));
        let (mut bvh, mut slopes) = (std::mem::take(&mut self.bvh), std::mem::take(&mut self.slopes));
        bvh.refit(&region, &mut |tile| {
            let first = self.tiles[tile as usize];
            let points =
                [0, 1].map(|axis| first[axis] as usize..(first[axis] + TILE).min(self.cells[axis]) as usize + 1);
            let mut node = self.tiles.len() + tile as usize;
            slopes[node] = self.steepest(&points);
            while node > 1 {
                node /= 2;
                slopes[node] = slopes[2 * node].at_least(slopes[2 * node + 1]);
            }
            self.bounds_of(points)
        });
        (self.bvh, self.slopes) = (bvh, slopes);
    }

    /// The box around the facets at those of `points` whose height is not the `new` one.
    fn change_in(&self, [xs, zs]: Points, new: impl Fn(usize, usize) -> f32) -> Option<Aabb<S>> {
        let (mut low, mut high, mut risen) = ([usize::MAX; 2], [0; 2], Aabb::empty());
        for (x, z) in zs.flat_map(|z| xs.clone().map(move |x| (x, z))) {
            if new(x, z) != self.heights[z * self.stride() + x] {
                (low, high) = ([low[0].min(x), low[1].min(z)], [high[0].max(x), high[1].max(z)]);
                let corner = point::<S>(self.lines[0][x], new(x, z), self.lines[1][z]);
                risen = risen.union(&Aabb::new(corner, corner));
            }
        }
        let around = |axis: usize| low[axis].saturating_sub(1)..(high[axis] + 2).min(self.lines[axis].len());
        (low[0] <= high[0]).then(|| self.bounds_of([around(0), around(1)]).union(&risen))
    }

    fn cell_bounds(&self, cell: u32) -> Aabb<S> {
        self.bounds_of([cell % self.cells[0], cell / self.cells[0]].map(|i| i as usize..i as usize + 2))
    }

    fn rows(&self, [xs, zs]: &Points) -> impl Iterator<Item = &[f32]> + Clone {
        zs.clone().map(|z| &self.heights[z * self.stride()..][xs.clone()])
    }

    fn bounds_of(&self, points: Points) -> Aabb<S> {
        let heights = self.rows(&points).flatten();
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), &y| (y.at_most(low), y.at_least(high)));
        let ([xs, zs], corner) = (points, |x: usize, y, z: usize| point::<S>(self.lines[0][x], y, self.lines[1][z]));
        Aabb::new(corner(xs.start, low, zs.start), corner(xs.end - 1, high, zs.end - 1))
    }

    /// A bound on the slope of every facet among `points`.
    fn steepest(&self, points: &Points) -> f32 {
        let rows = self.rows(points);
        let along_x = rows.clone().flat_map(|row| row.windows(2)).map(|ends| (ends[1] - ends[0]).abs());
        let along_z = rows.clone().zip(rows.skip(1)).flat_map(|(near, far)| near.iter().zip(far));
        let along_z = along_z.map(|(near, far)| (far - near).abs());
        let narrowest = |axis: usize| {
            self.lines[axis][points[axis].clone()]
                .windows(2)
                .map(|ends| ends[1] - ends[0])
                .fold(f32::MAX, Real::at_most)
        };
        along_x.fold(0.0, Real::at_least) / narrowest(0) + along_z.fold(0.0, Real::at_least) / narrowest(1)
    }
}
