//! Joins a hull's coplanar triangles into convex faces.

use crate::precise::Precise;
use scruff_math::Space;
use std::collections::BTreeMap;

struct Merger<'a, S> {
    points: &'a [Precise<S>],
    triangles: &'a [[usize; 3]],
    tolerance: f64,
    /// The triangle that runs along each directed side.
    owners: BTreeMap<[usize; 2], usize>,
    taken: Vec<bool>,
}

/// The outline of each face. Large triangles, whose planes are the surest, gather their neighbours first.
pub(super) fn faces<S: Space>(points: &[Precise<S>], triangles: &[[usize; 3]], tolerance: f64) -> Vec<Vec<usize>> {
    let owners = (0..triangles.len()).flat_map(|i| sides(triangles[i]).map(|side| (side, i))).collect();
    let mut merger = Merger { points, triangles, tolerance, owners, taken: vec![false; triangles.len()] };
    let mut seeds: Vec<_> = (0..triangles.len()).map(|i| (merger.area(i).length_squared(), i)).collect();
    seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
    seeds.into_iter().filter_map(|(_, seed)| merger.face_from(seed)).collect()
}

/// The points where three faces or more meet, in order. The others lie within a face or along an edge.
pub(super) fn corners(faces: &[Vec<usize>]) -> Vec<usize> {
    let mut uses = faces.concat();
    uses.sort_unstable();
    uses.chunk_by(|a, b| a == b).filter(|uses| uses.len() >= 3).map(|uses| uses[0]).collect()
}

fn sides([a, b, c]: [usize; 3]) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

impl<S: Space> Merger<'_, S> {
    fn area(&self, triangle: usize) -> Precise<S> {
        let [a, b, c] = self.triangles[triangle].map(|i| self.points[i]);
        (b - a).cross(c - a)
    }

    fn face_from(&mut self, seed: usize) -> Option<Vec<usize>> {
        if self.taken[seed] {
            return None;
        }
        let normal = self.area(seed).normalized();
        let mut region = self.flood(seed, normal, |_| true);
        if self.convex_outline(&region, normal).is_none() {
            // On a gentle dome the level triangles make a ragged patch, so take only those that keep it convex.
            region = self.flood(seed, normal, |region| self.convex_outline(region, normal).is_some());
        }
        region.iter().for_each(|&triangle| self.taken[triangle] = true);
        Some(self.convex_outline(&region, normal).unwrap_or_else(|| self.triangles[seed].to_vec()))
    }

    /// The free triangles that are joined to `seed` and level with it, as far as `allow` accepts the region.
    fn flood(&self, seed: usize, normal: Precise<S>, allow: impl Fn(&[usize]) -> bool) -> Vec<usize> {
        let origin = self.points[self.triangles[seed][0]];
        let is_level = |point: &usize| normal.dot(self.points[*point] - origin).abs() <= self.tolerance;
        let (mut region, mut next) = (vec![seed], 0);
        while let Some(&triangle) = region.get(next) {
            next += 1;
            for [from, to] in sides(self.triangles[triangle]) {
                let Some(&other) = self.owners.get(&[to, from]) else { continue };
                if !self.taken[other] && !region.contains(&other) && self.triangles[other].iter().all(is_level) {
                    region.push(other);
                    if !allow(&region) {
                        region.pop();
                    }
                }
            }
        }
        region
    }

    /// The region's rim, if that is one convex loop.
    fn convex_outline(&self, region: &[usize], normal: Precise<S>) -> Option<Vec<usize>> {
        let is_rim = |&[from, to]: &[usize; 2]| self.owners.get(&[to, from]).is_none_or(|i| !region.contains(i));
        let rim: Vec<_> = region.iter().flat_map(|&i| sides(self.triangles[i])).filter(is_rim).collect();
        let mut outline = vec![rim.first()?[0]];
        while outline.len() < rim.len() {
            let [_, next] = rim.iter().find(|side| Some(&side[0]) == outline.last())?;
            if outline.contains(next) {
                return None;
            }
            outline.push(*next);
        }
        let corner = |i: usize| self.points[outline[i % outline.len()]];
        let is_convex = |i: usize| {
            let chord = corner(i + 2) - corner(i);
            (corner(i + 1) - corner(i)).cross(chord).dot(normal) >= -self.tolerance * chord.length()
        };
        (0..outline.len()).all(is_convex).then_some(outline)
    }
}
