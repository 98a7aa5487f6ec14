//! Tells a solid that lacks a few triangles from an open sheet, and closes the first.

use super::patches::Patch;
use super::soup::{Triangle, area, corners, ends};
use crate::outline;
use crate::precise::{Point, at_least};
use std::collections::BTreeMap;

/// The area of the largest hole that is closed whatever its shape, as a share of the patch's. More is a mouth.
const SMALL: f64 = 0.08;
/// The same for a flat hole of four sides, which is one missing face. A cube's has 0.2.
const FACE: f64 = 0.22;
/// The same for a triangle or a few that are not in one plane, and for all the holes together.
const GAP: f64 = 0.6;
/// The most sides of such a gap.
const GAP_SIDES: usize = 10;
/// The most sides of a hole whose best triangles are searched for, in cubic time.
const SEARCHED_SIDES: usize = 24;

/// A point of a hole's outline, and the normal of the triangle beyond the side that leaves it.
type Corner = (u32, Point);

/// The triangles that close `patch`, or `None` if it is a sheet.
pub(super) fn lids(patch: &Patch, points: &mut Vec<Point>) -> Option<Vec<Triangle>> {
    let total = |triangles: &[Triangle], points: &[Point]| {
        triangles.iter().map(|&triangle| area(corners(points, triangle)).length()).sum::<f64>()
    };
    let (whole, mut lids) = (total(&patch.triangles, points), Vec::new());
    for hole in holes(patch, points)? {
        let lid = if hole.len() <= SEARCHED_SIDES { smoothest(&hole, points) } else { fan(&hole, points) };
        let span = lid.iter().fold(Point::ZERO, |sum, &triangle| sum + area(corners(points, triangle))).length();
        let is_bent = span < 0.95 * total(&lid, points);
        let limit = match hole.len() {
            sides if sides == 3 || (is_bent && sides <= GAP_SIDES) => GAP,
            4 => FACE,
            _ => SMALL,
        };
        if span > limit * whole {
            return None;
        }
        lids.extend(lid);
    }
    (total(&lids, points) <= GAP * whole).then_some(lids)
}

/// The rim as simple loops, each wound as its lid must be. `None` for a one-sided surface, whose rim makes none.
fn holes(patch: &Patch, points: &[Point]) -> Option<Vec<Vec<Corner>>> {
    let mut leaving = BTreeMap::<u32, Vec<Corner>>::new();
    for &side in &patch.rim {
        let ([to, from], triangle) = (ends(&patch.triangles, side), patch.triangles[side as usize / 3]);
        leaving.entry(from).or_default().push((to, area(corners(points, triangle)).normalized()));
    }
    let (mut holes, mut path, mut places) = (Vec::new(), Vec::<Corner>::new(), BTreeMap::new());
    for &side in &patch.rim {
        let mut at = ends(&patch.triangles, side)[1];
        while let Some((to, normal)) = leaving.get_mut(&at).and_then(Vec::pop) {
            places.insert(at, path.len());
            path.push((at, normal));
            if let Some(&start) = places.get(&to) {
                let hole = path.split_off(start);
                hole.iter().for_each(|(id, _)| _ = places.remove(id));
                holes.extend((hole.len() >= 3).then_some(hole));
            }
            at = to;
        }
        if !path.is_empty() {
            return None;
        }
    }
    Some(holes)
}

fn fan(hole: &[Corner], points: &mut Vec<Point>) -> Vec<Triangle> {
    let sum = hole.iter().fold(Point::ZERO, |sum, &(id, _)| sum + points[id as usize]);
    points.push(sum * (1.0 / hole.len() as f64));
    outline::corners(hole).map(|[_, from, to]| [from.0, to.0, points.len() as u32 - 1]).collect()
}

/// The best lid over the corners from one to another.
#[derive(Clone, Copy, Default)]
struct Span {
    /// One less the cosine of its sharpest fold.
    fold: f64,
    area: f64,
    /// The third corner and the normal of the triangle on its chord.
    apex: usize,
    normal: Point,
}

/// The lid whose sharpest fold is least, and then its area (Liepa, 2003). It restores a box's edges and corners.
fn smoothest(hole: &[Corner], points: &[Point]) -> Vec<Triangle> {
    let count = hole.len();
    let mut spans = vec![Span::default(); count * count];
    (0..count - 1).for_each(|i| spans[i * count + i + 1].normal = hole[i].1);
    for (first, last) in (2..count).flat_map(|width| (0..count - width).map(move |first| (first, first + width))) {
        let options = (first + 1..last).map(|apex| {
            let own = area(corners(points, [first, apex, last].map(|i| hole[i].0)));
            let (normal, [left, right]) = (own.normalized(), [spans[first * count + apex], spans[apex * count + last]]);
            let beyond = if last - first == count - 1 { hole[last].1 } else { normal };
            let folds = [left.normal, right.normal, beyond].map(|other| 1.0 - normal.dot(other));
            let fold = folds.into_iter().fold(at_least(left.fold, right.fold), at_least);
            Span { fold, area: left.area + right.area + own.length(), apex, normal }
        });
        let better = |best: Span, span: Span| {
            let is_tie = (span.fold - best.fold).abs() < 1e-3;
            if if is_tie { span.area < best.area } else { span.fold < best.fold } { span } else { best }
        };
        spans[first * count + last] = options.reduce(better).unwrap_or_default();
    }
    let (mut lid, mut chords) = (Vec::new(), vec![(0, count - 1)]);
    while let Some((first, last)) = chords.pop() {
        if last > first + 1 {
            let apex = spans[first * count + last].apex;
            lid.push([first, apex, last].map(|i| hole[i].0));
            chords.extend([(first, apex), (apex, last)]);
        }
    }
    lid
}
