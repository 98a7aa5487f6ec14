//! Joins a shell's coplanar triangles into convex faces.

use super::shell::{Shell, Side};
use crate::face_list::FaceList;

struct Merger<'a> {
    shell: &'a Shell,
    tolerance: f64,
    /// For each triangle, the seed of the region that has taken it.
    owners: Vec<Option<u16>>,
    /// The triangles of the face being gathered, from its seed on.
    region: Vec<usize>,
    outline: Vec<u32>,
}

/// The outline of each face. Large triangles, whose planes are the surest, gather their neighbours first.
pub(super) fn faces(shell: &Shell, tolerance: f64) -> FaceList {
    let count = shell.triangles.len();
    let mut faces = FaceList::with_capacity(count, 3 * count);
    let mut merger = Merger { shell, tolerance, owners: vec![None; count], region: Vec::new(), outline: Vec::new() };
    let live = || shell.triangles.iter().enumerate().filter(|(_, triangle)| triangle.is_live);
    let mut seeds = Vec::new();
    for (index, triangle) in live() {
        if triangle.twins.iter().any(|&twin| merger.is_level(twin, index)) {
            seeds.push((shell.area(triangle.corners).length_squared(), index));
        }
    }
    seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, seed) in seeds {
        if merger.owners[seed].is_none() {
            faces.push(merger.face_from(seed).iter().copied());
        }
    }
    live().filter(|&(index, _)| merger.owners[index].is_none()).for_each(|(_, triangle)| faces.push(triangle.corners));
    faces
}

impl Merger<'_> {
    /// Whether the corner across from `side` lies in the plane of the triangle `seed`.
    #[inline(always)]
    fn is_level(&self, side: Side, seed: usize) -> bool {
        let corner = self.shell.point(self.shell.start(side.next().next()));
        self.shell.triangles[seed].height(corner).abs() <= self.tolerance
    }

    fn face_from(&mut self, seed: usize) -> &[u32] {
        self.flood(seed, |_| true);
        if !self.trace_outline() {
            // On a gentle dome the level triangles make a ragged patch, so take only those that keep it convex.
            self.region.iter().for_each(|&triangle| self.owners[triangle] = None);
            self.flood(seed, Self::trace_outline);
            self.trace_outline();
        }
        &self.outline
    }

    /// Takes the free triangles that are joined to `seed` and level with it, as far as `allow` accepts the region.
    fn flood(&mut self, seed: usize, allow: impl Fn(&mut Self) -> bool) {
        self.region.clear();
        self.region.push(seed);
        self.owners[seed] = Some(seed as u16);
        let mut next = 0;
        while let Some(&triangle) = self.region.get(next) {
            next += 1;
            for twin in self.shell.triangles[triangle].twins {
                if self.owners[twin.triangle()].is_none() && self.is_level(twin, seed) {
                    self.region.push(twin.triangle());
                    self.owners[twin.triangle()] = self.owners[seed];
                    if !allow(self) {
                        self.region.pop();
                        self.owners[twin.triangle()] = None;
                    }
                }
            }
        }
    }

    /// Lists the region's rim in `outline`. Gives whether that is one convex loop.
    fn trace_outline(&mut self) -> bool {
        let (shell, seed) = (self.shell, self.region[0]);
        let is_rim = |side: &Side| self.owners[shell.twin(*side).triangle()] != self.owners[seed];
        let mut rim = self.region.iter().flat_map(|&i| [0, 1, 2].map(|corner| Side::new(i, corner))).filter(is_rim);
        let Some(mut side) = rim.next() else { return false };
        self.outline.clear();
        for _ in 0..=rim.count() {
            if self.outline.contains(&shell.start(side)) {
                return false;
            }
            self.outline.push(shell.start(side));
            side = side.next();
            while !is_rim(&side) {
                side = shell.twin(side).next();
            }
        }
        crate::outline::corners(&self.outline).all(|corner| {
            let [before, at, after] = corner.map(|index| shell.point(index));
            let chord = after - before;
            (at - before).cross(chord).dot(shell.triangles[seed].normal) >= -self.tolerance * chord.length()
        })
    }
}
