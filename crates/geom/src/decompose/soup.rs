//! A mesh as bare triangles, with its cracks sewn up.

use crate::bvh::Bvh;
use crate::face_list::FaceList;
use crate::precise::{Point, at_least, at_most};
use crate::surface::Surface;
use scruff_math::{Aabb, D3};

/// Indices of points, counter-clockwise from the front.
pub(super) type Triangle = [u32; 3];

pub(super) struct Soup {
    /// Measured from `origin`.
    pub points: Vec<Point>,
    pub origin: Point,
    /// The longest side of the bounds.
    pub size: f64,
    /// A length that is lost in the rounding of the mesh's coordinates.
    pub noise: f64,
    pub triangles: Vec<Triangle>,
}

/// The normal whose length is twice the triangle's area.
#[inline]
pub(super) fn area([a, b, c]: [Point; 3]) -> Point {
    (b - a).cross(c - a)
}

#[inline]
pub(super) fn corners(points: &[Point], [a, b, c]: Triangle) -> [Point; 3] {
    [points[a as usize], points[b as usize], points[c as usize]]
}

/// The ends of a side, which is numbered three to a triangle.
#[inline]
pub(super) fn ends(triangles: &[Triangle], side: u32) -> [u32; 2] {
    let (triangle, at) = (triangles[side as usize / 3], side as usize % 3);
    [triangle[at], triangle[(at + 1) % 3]]
}

/// Every side with a key for its edge, sorted so that those of one edge are together.
pub(super) fn sides_by_edge(triangles: &[Triangle]) -> Vec<(u64, u32)> {
    let mut sides: Vec<_> = (0..3 * triangles.len() as u32).map(|side| (edge(ends(triangles, side)), side)).collect();
    sides.sort_unstable();
    sides
}

fn edge([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

pub(super) fn aabb(points: impl IntoIterator<Item = Point>) -> Aabb<D3> {
    Aabb::of_points(points.into_iter().map(Point::rounded))
}

impl Soup {
    /// The most rim points that are looked at near one side, which bounds the time on a heap of loose triangles.
    const MAX_NEAR: usize = 256;

    /// `faces` are those that the surface was made from, and `crack` the widest to sew, as a share of the size.
    pub fn new(surface: &Surface<D3>, faces: &FaceList, crack: f64) -> Self {
        let [low, high] = [surface.bounds().min, surface.bounds().max].map(Point::of);
        let (origin, size) = ((low + high) * 0.5, (0..3).fold(0.0, |size, i| at_least(high[i] - low[i], size)));
        let noise = f64::from(f32::EPSILON) * (origin.length() + size);
        let mut soup = Self { points: Vec::new(), origin, size, noise, triangles: Vec::new() };
        soup.read(surface, faces);
        soup.drop_repeats();
        // Sewing across a thin mesh would flatten it.
        let thin = (0..3).map(|i| 0.1 * (high[i] - low[i])).filter(|&side| side > noise);
        let crack = thin.fold(crack * size, at_most);
        soup.weld_rims(crack);
        soup.split_rims(crack);
        soup
    }

    /// A surface joins all vertices that coincide. Parts that the file closes with vertices of their own stay apart.
    fn read(&mut self, surface: &Surface<D3>, faces: &FaceList) {
        let (parts, mut uses) = (closed_parts(faces), Vec::new());
        for facet in (0..surface.facet_count()).map(|index| surface.facet(index)) {
            let (part, first) = (parts[faces.get(facet.face as usize)[0] as usize], uses.len() as u32);
            for (&id, &corner) in facet.vertex_ids().iter().zip(facet.corners()) {
                uses.push((u64::from(part) << 32 | u64::from(id), uses.len() as u32, corner));
            }
            self.triangles.extend((first + 2..uses.len() as u32).map(|last| [first, last - 1, last]));
        }
        uses.sort_unstable_by_key(|&(key, place, _)| (key, place));
        let mut ids = vec![0; uses.len()];
        for same in uses.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|&(_, place, _)| ids[place as usize] = self.points.len() as u32);
            self.points.push(Point::of(same[0].2) - self.origin);
        }
        self.renumber(&ids);
    }

    fn renumber(&mut self, ids: &[u32]) {
        self.triangles.iter_mut().flatten().for_each(|id| *id = ids[*id as usize]);
    }

    fn drop_repeats(&mut self) {
        self.triangles.retain(|&[a, b, c]| a != b && b != c && c != a);
        self.triangles.iter_mut().for_each(|t| *t = (*t).min([t[1], t[2], t[0]]).min([t[2], t[0], t[1]]));
        self.triangles.sort_unstable();
        self.triangles.dedup();
    }

    /// The sides that have no neighbour, and a tree of their ends.
    fn rims(&self) -> Option<(Vec<u32>, Bvh<D3>, Vec<u32>)> {
        let edges = sides_by_edge(&self.triangles);
        let sides: Vec<_> =
            edges.chunk_by(|a, b| a.0 == b.0).filter(|uses| uses.len() == 1).map(|uses| uses[0].1).collect();
        let mut ids: Vec<_> = sides.iter().flat_map(|&side| ends(&self.triangles, side)).collect();
        ids.sort_unstable();
        ids.dedup();
        let boxes: Vec<_> = ids.iter().map(|&id| aabb([self.points[id as usize]])).collect();
        let (bvh, order) = (!boxes.is_empty()).then(|| Bvh::new(&boxes))?;
        Some((sides, bvh, order.into_iter().map(|place| ids[place as usize]).collect()))
    }

    /// Joins points of rims that all but coincide.
    fn weld_rims(&mut self, crack: f64) {
        let Some((_, bvh, rim)) = self.rims() else { return };
        let mut ids: Vec<_> = (0..self.points.len() as u32).collect();
        let mut is_taken = vec![false; rim.len()];
        for (place, &id) in rim.iter().enumerate() {
            if std::mem::replace(&mut is_taken[place], true) {
                continue;
            }
            bvh.overlapping(&aabb([self.points[id as usize]]).grown(crack as f32), &mut |near| {
                if !std::mem::replace(&mut is_taken[near as usize], true) {
                    ids[rim[near as usize] as usize] = id;
                }
                true
            });
        }
        let whole = self.triangles.clone();
        self.renumber(&ids);
        self.drop_repeats();
        // A mesh of specks would be welded away.
        if self.triangles.is_empty() {
            self.triangles = whole;
        }
    }

    /// Splits each side of a rim at the rim points that lie on it: the T-junctions.
    fn split_rims(&mut self, crack: f64) {
        let Some((mut sides, bvh, rim)) = self.rims() else { return };
        let mut spare = 2 * self.triangles.len() + 1024;
        sides.sort_unstable();
        for sides in sides.chunk_by(|a, b| a / 3 == b / 3) {
            let (index, mut outline) = (sides[0] / 3, Vec::new());
            let triangle = self.triangles[index as usize];
            for side in 3 * index..3 * index + 3 {
                let [from, to] = ends(&self.triangles, side);
                outline.push(from);
                if sides.contains(&side) {
                    let between = self.points_along([from, to], crack, &bvh, &rim);
                    outline.extend(between.filter(|id| !triangle.contains(id)));
                }
            }
            if outline.len() > 3 && outline.len() <= spare {
                spare -= outline.len();
                let ([a, b, c], middle) = (corners(&self.points, triangle), self.points.len() as u32);
                self.points.push((a + b + c) * (1.0 / 3.0));
                self.triangles.extend(crate::outline::corners(&outline).map(|[_, from, to]| [from, to, middle]));
                self.triangles[index as usize] = [middle; 3];
            }
        }
        self.drop_repeats();
    }

    fn points_along(&self, side: [u32; 2], crack: f64, bvh: &Bvh<D3>, rim: &[u32]) -> impl Iterator<Item = u32> {
        let [from, to] = side.map(|id| self.points[id as usize]);
        let (along, length, mut found, mut seen) = ((to - from).normalized(), (to - from).length(), Vec::new(), 0);
        bvh.overlapping(&aabb([from, to]).grown(crack as f32), &mut |near| {
            let offset = self.points[rim[near as usize] as usize] - from;
            if 0.0 < offset.dot(along) && offset.dot(along) < length && offset.cross(along).length() < crack {
                found.push((offset.dot(along), rim[near as usize]));
            }
            seen += 1;
            seen < Self::MAX_NEAR
        });
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, id)| id)
    }
}

/// For each vertex, a number for the closed part that faces join it to, or `u32::MAX` if that part is open.
fn closed_parts(faces: &FaceList) -> Vec<u32> {
    fn root(parents: &mut [u32], mut id: u32) -> u32 {
        while parents[id as usize] != id {
            parents[id as usize] = parents[parents[id as usize] as usize];
            id = parents[id as usize];
        }
        id
    }
    let mut parents: Vec<_> = (0..=faces.corners().iter().copied().max().unwrap_or(0)).collect();
    let mut edges = Vec::with_capacity(faces.corners().len());
    for [_, from, to] in faces.iter().flat_map(crate::outline::corners).filter(|[_, from, to]| from != to) {
        let roots = [from, to].map(|id| root(&mut parents, id));
        parents[roots[0].max(roots[1]) as usize] = roots[0].min(roots[1]);
        edges.push(edge([from, to]));
    }
    edges.sort_unstable();
    let mut is_open = vec![false; parents.len()];
    for uses in edges.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1) {
        is_open[root(&mut parents, uses[0] as u32) as usize] = true;
    }
    let roots = (0..parents.len() as u32).map(|id| root(&mut parents, id));
    roots.map(|root| if is_open[root as usize] { u32::MAX } else { root }).collect()
}
