//! Sorts triangles into patches that are joined by their edges, each wound one way.

use super::soup::{Soup, Triangle, area, corners, ends, sides_by_edge};
use crate::precise::{Point, best_of};

/// Marks a side that has no neighbour.
const ALONE: u32 = u32::MAX;
/// The most triangles on one edge that are matched up. The rest are left as rims.
const MAX_AT_EDGE: usize = 32;

#[derive(Default)]
pub(super) struct Patch {
    /// Wound as most of their area was.
    pub triangles: Vec<Triangle>,
    /// The sides that have no neighbour.
    pub rim: Vec<u32>,
}

pub(super) fn patches(soup: &Soup) -> Vec<Patch> {
    let (twins, triangles) = (twins(soup), &soup.triangles);
    let (mut flips, mut patches) = (vec![None; triangles.len()], Vec::new());
    for seed in 0..triangles.len() {
        if flips[seed].is_some() {
            continue;
        }
        flips[seed] = Some(false);
        let (mut members, mut next, mut vote) = (vec![(seed, false)], 0, 0.0);
        while let Some(&(index, flip)) = members.get(next) {
            next += 1;
            vote += area(corners(&soup.points, triangles[index])).length() * if flip { 1.0 } else { -1.0 };
            for side in 3 * index..3 * index + 3 {
                let twin = twins[side];
                if twin != ALONE && flips[twin as usize / 3].is_none() {
                    let flip = flip ^ (ends(triangles, twin) == ends(triangles, side as u32));
                    flips[twin as usize / 3] = Some(flip);
                    members.push((twin as usize / 3, flip));
                }
            }
        }
        let mut patch = Patch::default();
        for (index, flip) in members {
            let ([a, b, c], first) = (triangles[index], 3 * patch.triangles.len());
            let (triangle, sides) = if flip ^ (vote > 0.0) { ([a, c, b], [2, 1, 0]) } else { ([a, b, c], [0, 1, 2]) };
            patch.triangles.push(triangle);
            patch.rim.extend((0..3).filter(|&i| twins[3 * index + sides[i]] == ALONE).map(|i| (first + i) as u32));
        }
        patches.push(patch);
    }
    patches
}

/// For each side, that of its neighbour.
fn twins(soup: &Soup) -> Vec<u32> {
    let mut twins = vec![ALONE; 3 * soup.triangles.len()];
    for uses in sides_by_edge(&soup.triangles).chunk_by(|a, b| a.0 == b.0) {
        let mut pairs = match *uses {
            [_] => continue,
            [(_, one), (_, other)] => {
                (twins[one as usize], twins[other as usize]) = (other, one);
                continue;
            }
            _ => wedges(soup, &uses[..uses.len().min(MAX_AT_EDGE)]),
        };
        while !pairs.is_empty() {
            let (_, [one, other]) = pairs[best_of(pairs.len(), |i| -pairs[i].0).0];
            (twins[one as usize], twins[other as usize]) = (other, one);
            pairs.retain(|(_, sides)| !sides.contains(&one) && !sides.contains(&other));
        }
    }
    twins
}

/// Where solids touch along an edge, each has the narrowest wedge behind its two faces. This lists the pairs of sides
/// that run against each other, with a number that grows with the angle behind them.
fn wedges(soup: &Soup, uses: &[(u64, u32)]) -> Vec<(f64, [u32; 2])> {
    let frame = |side: u32| -> [Point; 2] {
        let [from, to] = ends(&soup.triangles, side).map(|id| soup.points[id as usize]);
        let normal = area(corners(&soup.points, soup.triangles[side as usize / 3])).normalized();
        [normal, normal.cross(to - from).normalized()]
    };
    let mut pairs = Vec::new();
    for (place, &(_, one)) in uses.iter().enumerate() {
        for &(_, other) in &uses[..place] {
            if ends(&soup.triangles, one) != ends(&soup.triangles, other) {
                let ([normal, inward], [_, wing]) = (frame(one), frame(other));
                let (cosine, sine) = (wing.dot(inward), -wing.dot(normal));
                // Faces that lie back to back belong to two solids, and so count as a whole turn apart.
                pairs.push((if sine > 1e-4 { 1.0 - cosine } else { 3.0 + cosine }, [one, other]));
            }
        }
    }
    pairs
}
