//! What a mesh stands for: closed shells, sealed cavities and open sheets, and what those weigh.

use super::holes::lids;
use super::patches::patches;
use super::soup::{Soup, Triangle, area, corners};
use super::tree::Tree;
use crate::face_list::FaceList;
use crate::hull::bounds_of;
use crate::precise::{Point, at_least};
use crate::sums::Sums;
use crate::surface::Surface;
use scruff_math::D3;
use std::ops::Range;

/// Half the thickness that a sheet is given, as a share of the mesh's size.
const SKIN: f64 = 2e-3;
/// The widths of cracks that are sewn, as shares of the size.
const FINE_CRACK: f64 = 1e-4;
const WIDE_CRACK: f64 = 3e-3;

pub(super) struct Model {
    /// Measured from `origin`.
    pub points: Vec<Point>,
    pub origin: Point,
    /// Those of the shells, wound outwards, and then those of the sheets. A cavity's are left out.
    pub triangles: Vec<Triangle>,
    pub shells: Vec<Range<usize>>,
    pub sheets: Range<usize>,
    /// Half a sheet's thickness.
    pub skin: f64,
    pub size: f64,
    pub noise: f64,
    /// Its moments at a density of 1.
    pub sums: Sums<D3>,
}

struct Shell {
    /// Wound outwards.
    triangles: Vec<Triangle>,
    was_inside_out: bool,
    sums: Sums<D3>,
    bounds: [Point; 2],
}

impl Model {
    /// Wide cracks are sewn only where that closes the mesh, since it also moves small features.
    pub fn of(surface: &Surface<D3>, faces: &FaceList) -> Self {
        let sewn = |crack: f64| Self::new(Soup::new(surface, faces, crack));
        let (fine, open) = (sewn(FINE_CRACK), |model: &Self| model.area(model.sheets.clone()));
        if open(&fine) <= 0.1 * fine.area(0..fine.sheets.start) {
            return fine;
        }
        let coarse = sewn(WIDE_CRACK);
        let closed = |model: &Self| model.area(0..model.sheets.start);
        if closed(&coarse) - closed(&fine) > 0.25 * open(&fine) { coarse } else { fine }
    }

    fn new(mut soup: Soup) -> Self {
        let (mut shells, mut sheets) = (Vec::new(), Vec::new());
        for patch in patches(&soup) {
            let closed = lids(&patch, &mut soup.points).map(|lids| [&patch.triangles[..], &lids].concat());
            match closed.and_then(|triangles| Shell::new(triangles, &soup)) {
                Some(shell) => shells.push(shell),
                None => sheets.extend(patch.triangles),
            }
        }
        // A double-sided mesh has each shell and each triangle of a sheet twice.
        shells.sort_by_cached_key(|shell| (shell.key(), shell.was_inside_out));
        shells.dedup_by(|a, b| a.key() == b.key() && (a.sums.total - b.sums.total).abs() < 1e-6 * b.sums.total);
        sheets.iter_mut().for_each(|triangle| triangle.sort_unstable());
        sheets.sort_unstable();
        sheets.dedup();

        let (cavities, Soup { points, origin, size, noise, .. }) = (cavities(&shells, &soup.points), soup);
        let (skin, triangles, sums) = (at_least(SKIN * size, 32.0 * noise), Vec::new(), Sums::default());
        let mut model = Self { points, origin, triangles, shells: Vec::new(), sheets: 0..0, skin, size, noise, sums };
        for (shell, is_cavity) in shells.into_iter().zip(cavities) {
            model.sums.add_at(Point::ZERO, &shell.sums, if is_cavity { -1.0 } else { 1.0 });
            if !is_cavity {
                model.shells.push(model.triangles.len()..model.triangles.len() + shell.triangles.len());
                model.triangles.extend(shell.triangles);
            }
        }
        model.add_sheets(sheets);
        model
    }

    pub fn area(&self, range: Range<usize>) -> f64 {
        self.triangles[range].iter().map(|&triangle| 0.5 * area(corners(&self.points, triangle)).length()).sum()
    }

    fn add_sheets(&mut self, sheets: Vec<Triangle>) {
        self.sheets = self.triangles.len()..self.triangles.len() + sheets.len();
        self.triangles.extend(sheets);
        // A stray flap or a label adds nothing to the solid that it is on.
        if self.area(self.sheets.clone()) < self.area(0..self.sheets.start) {
            return;
        }
        for &triangle in &self.triangles[self.sheets.clone()] {
            let (corners, mut face) = (corners(&self.points, triangle), Sums::default());
            let half = area(corners).normalized() * self.skin;
            face.add_simplex(corners, area(corners).length() * self.skin);
            self.sums.add_swept(-half, &face, half * 2.0);
        }
    }
}

impl Shell {
    /// `None` if the closed `triangles` hold nothing.
    fn new(mut triangles: Vec<Triangle>, soup: &Soup) -> Option<Self> {
        let (apex, mut signed, mut surface) = (soup.points[triangles[0][0] as usize], Sums::default(), 0.0);
        for &triangle in &triangles {
            let [a, b, c] = corners(&soup.points, triangle).map(|corner| corner - apex);
            signed.add_simplex([Point::ZERO, a, b, c], a.cross(b).dot(c) / 6.0);
            surface += 0.5 * area([a, b, c]).length();
        }
        let (was_inside_out, mut sums) = (signed.total < 0.0, Sums::default());
        sums.add_at(apex, &signed, if was_inside_out { -1.0 } else { 1.0 });
        triangles.iter_mut().filter(|_| was_inside_out).for_each(|triangle| triangle.swap(1, 2));
        let bounds = bounds_of(triangles.iter().flatten().map(|&id| soup.points[id as usize]));
        (sums.total > surface * soup.noise).then_some(Self { triangles, was_inside_out, sums, bounds })
    }

    fn key(&self) -> (usize, [[u64; 3]; 2]) {
        (self.triangles.len(), self.bounds.map(|corner| [0, 1, 2].map(|axis| corner[axis].to_bits())))
    }
}

/// Whether each shell is a cavity: wholly within another, and wound against the outermost that holds it.
fn cavities(shells: &[Shell], points: &[Point]) -> Vec<bool> {
    /// How many of a shell's corners must be found within the other.
    const SAMPLES: usize = 8;
    if shells.iter().all(|shell| shell.was_inside_out == shells[0].was_inside_out) {
        return vec![false; shells.len()];
    }
    let triangles: Vec<_> = shells.iter().flat_map(|shell| &shell.triangles).copied().collect();
    let owners: Vec<_> = shells.iter().enumerate().flat_map(|(i, shell)| vec![i; shell.triangles.len()]).collect();
    let tree = Tree::new(points, &triangles);
    let holders = |triangle: &Triangle| -> Vec<usize> {
        let mut crossed = Vec::new();
        tree.crossings(points[triangle[0] as usize], |index, _| crossed.push(owners[index]));
        crossed.sort_unstable();
        crossed.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect()
    };
    let is_cavity = |shell: &Shell| {
        let mut around = holders(&shell.triangles[0]);
        around.retain(|&other| {
            let ([low, high], [inner_low, inner_high]) = (shells[other].bounds, shell.bounds);
            shells[other].sums.total > shell.sums.total
                && (0..3).all(|axis| low[axis] < inner_low[axis] && inner_high[axis] < high[axis])
        });
        for triangle in shell.triangles.iter().step_by(shell.triangles.len().div_ceil(SAMPLES)) {
            if !around.is_empty() {
                let holders = holders(triangle);
                around.retain(|other| holders.contains(other));
            }
        }
        let outermost = around.iter().map(|&i| &shells[i]).max_by(|a, b| a.sums.total.total_cmp(&b.sums.total));
        outermost.is_some_and(|outer| outer.was_inside_out != shell.was_inside_out)
    };
    shells.iter().map(is_cavity).collect()
}
