//! What lies of a shell or of the sheets within a convex cell, and how a plane cuts that in two.
//!
//! Cut faces are never built. The corners of a part are those of its clipped triangles, and those of its cell that
//! lie within the solid.

use super::Job;
use super::guards::Guard;
use super::soup::{Triangle, area, corners};
use crate::hull::{PrecisePlane, RoughHull};
use crate::precise::Point;
use std::ops::Range;

pub(super) struct Part {
    pub points: Vec<Point>,
    pub triangles: Vec<Triangle>,
    /// The model's triangles that enclose it. Empty for a sheet.
    pub shell: Range<usize>,
    /// It lies behind them all.
    walls: Vec<PrecisePlane>,
    pub cell_corners: Vec<CellCorner>,
    pub hull: RoughHull,
    /// Those that its hull covers.
    pub guards: Vec<Guard>,
}

#[derive(Clone, Copy)]
pub(super) struct CellCorner {
    pub at: Point,
    /// A little way into the cell, and so clear of any face that a wall was laid along.
    within: Point,
}

impl Part {
    /// The whole of the model's triangles in `range`, with no guards yet.
    pub fn whole(job: &Job, range: Range<usize>) -> Self {
        let mut ids: Vec<_> = job.model.triangles[range.clone()].concat();
        ids.sort_unstable();
        ids.dedup();
        let place = |id: u32| ids.partition_point(|&other| other < id) as u32;
        let triangles = job.model.triangles[range.clone()].iter().map(|triangle| triangle.map(place)).collect();
        let points: Vec<_> = ids.iter().map(|&id| job.model.points[id as usize]).collect();
        let shell = if range == job.model.sheets { 0..0 } else { range };
        let hull = RoughHull::new(&points, job.roughness(shell.is_empty()));
        Self { points, triangles, shell, walls: Vec::new(), cell_corners: Vec::new(), hull, guards: Vec::new() }
    }

    pub fn is_sheet(&self) -> bool {
        self.shell.is_empty()
    }

    /// What lies behind `wall`, if anything does. A sheet that lies in the wall is kept only `with_flush`.
    pub fn behind(&self, job: &Job, wall: PrecisePlane, with_flush: bool) -> Option<Self> {
        let (points, triangles) = self.clipped(job, wall, with_flush);
        let cell_corners = self.cell_corners_behind(job, wall);
        let all: Vec<_> = points.iter().copied().chain(cell_corners.iter().map(|corner| corner.at)).collect();
        let hull = (!all.is_empty()).then(|| RoughHull::new(&all, job.roughness(self.is_sheet())))?;
        let guards = self.guards.iter().copied().filter(|guard| hull.contains(guard.at)).collect();
        let walls = self.walls.iter().copied().chain([wall]).collect();
        Some(Self { points, triangles, shell: self.shell.clone(), walls, cell_corners, hull, guards })
    }

    fn clipped(&self, job: &Job, wall: PrecisePlane, with_flush: bool) -> (Vec<Point>, Vec<Triangle>) {
        let heights: Vec<_> = self.points.iter().map(|&point| job.height(&wall, point)).collect();
        let (mut points, mut triangles, mut outline) = (Vec::new(), Vec::new(), Vec::with_capacity(4));
        let mut places = vec![None; self.points.len()];
        for &triangle in &self.triangles {
            let own = triangle.map(|id| heights[id as usize]);
            let is_kept = match own == [0.0; 3] {
                true if self.is_sheet() => with_flush,
                true => area(corners(&self.points, triangle)).dot(wall.normal) > 0.0,
                false => own.iter().any(|&height| height < 0.0),
            };
            if !is_kept {
                continue;
            }
            let mut add = |point: Point| {
                points.push(point);
                points.len() as u32 - 1
            };
            outline.clear();
            for (from, to) in (0..3).map(|i| (triangle[i] as usize, triangle[(i + 1) % 3] as usize)) {
                if heights[from] <= 0.0 {
                    outline.push(*places[from].get_or_insert_with(|| add(self.points[from])));
                }
                let crossing = crossing([self.points[from], self.points[to]], [heights[from], heights[to]]);
                outline.extend(crossing.map(&mut add));
            }
            triangles.extend((2..outline.len()).map(|i| [outline[0], outline[i - 1], outline[i]]));
        }
        (points, triangles)
    }

    fn cell_corners_behind(&self, job: &Job, wall: PrecisePlane) -> Vec<CellCorner> {
        let inset = 2.0 * job.flush;
        let is_behind = |wall: &PrecisePlane, corner: &CellCorner| wall.height(corner.within) <= -0.99 * inset;
        let mut found: Vec<_> = self.cell_corners.iter().copied().filter(|corner| is_behind(&wall, corner)).collect();
        for (place, &second) in self.walls.iter().enumerate().filter(|_| !self.is_sheet()) {
            let meetings = self.walls[..place].iter().filter_map(|&first| meeting([first, second, wall], inset));
            found.extend(meetings.filter(|corner| {
                self.walls.iter().all(|wall| is_behind(wall, corner)) && job.tree().encloses(&self.shell, corner.within)
            }));
        }
        found
    }
}

/// Where a segment passes through a plane, given the heights of its ends.
#[inline]
pub(super) fn crossing([from, to]: [Point; 2], [start, end]: [f64; 2]) -> Option<Point> {
    (start * end < 0.0).then(|| from + (to - from) * (start / (start - end)))
}

fn meeting(walls: [PrecisePlane; 3], inset: f64) -> Option<CellCorner> {
    let edges = [0, 1, 2].map(|i| walls[(i + 1) % 3].normal.cross(walls[(i + 2) % 3].normal));
    let determinant = walls[0].normal.dot(edges[0]);
    let solve =
        |inset: f64| (0..3).fold(Point::ZERO, |sum, i| sum + edges[i] * ((walls[i].offset - inset) / determinant));
    (determinant.abs() > 1e-6).then(|| {
        let (at, within) = (solve(0.0), solve(inset));
        // The tip of a sharp wedge is far from where the solid was looked for.
        CellCorner { at: if (at - within).length() < 16.0 * inset { at } else { within }, within }
    })
}
