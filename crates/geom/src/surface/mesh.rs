//! Facets that are listed one by one: those of a mesh, or the segments of a chain.

use super::adjacency::{self, Links};
use super::{Facet, Link, MAX_FACET_CORNERS};
use crate::bvh::Bvh;
use crate::error::{GeometryError, Result, check_count, check_points};
use crate::face_list::FaceList;
use crate::limits::MAX_POINTS;
use crate::outline::{self, Joining};
use crate::precise::{Flat, Precise, at_least, best_of};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};

/// Facets, each with its normal and the user's face.
#[derive(Clone)]
struct Facets<S: Space> {
    ids: FaceList,
    labels: Vec<(Vect<S>, u32)>,
}

#[derive(Clone)]
pub(crate) struct Mesh<S: Space> {
    /// As they were given. Facets name only the first of equal ones.
    pub vertices: Vec<Vect<S>>,
    pub bvh: Bvh<S>,
    /// How many faces gave no facet.
    pub dropped: usize,
    facets: Facets<S>,
    links: Links,
}

impl<S: Space> Mesh<S> {
    pub fn from_faces(vertices: Vec<Vect<S>>, faces: &FaceList) -> Result<Self> {
        check_points("vertices", &vertices, 3, MAX_POINTS)?;
        let welded = adjacency::weld(&vertices);
        let (mut facets, mut dropped, mut ids) =
            (Facets::with_capacity(faces.len(), faces.corners().len()), 0, Vec::new());
        for (face, corners) in faces.iter().enumerate() {
            ids.clear();
            for &vertex in corners {
                let missing = || GeometryError::MissingVertex { face, vertex, count: vertices.len() };
                ids.push(*welded.get(vertex as usize).ok_or_else(missing)?);
            }
            ids.dedup();
            if ids.first() == ids.last() {
                ids.pop();
            }
            let before = facets.labels.len();
            facets.add_face(&vertices, &ids, face as u32);
            dropped += usize::from(facets.labels.len() == before);
        }
        check_count("faces with an area", facets.labels.len(), 1, usize::MAX)?;
        Ok(Self::new(vertices, facets, dropped))
    }

    pub fn from_chain(points: Vec<Vect<S>>, closed: bool) -> Result<Self> {
        let least = if closed { 3 } else { 2 };
        check_points("points", &points, least, MAX_POINTS)?;
        let (welded, mut facets) =
            (adjacency::weld(&points), Facets::<S>::with_capacity(points.len(), 2 * points.len()));
        for segment in 0..points.len() - usize::from(!closed) {
            let ids = [welded[segment], welded[(segment + 1) % points.len()]];
            let [from, to] = ids.map(|id| Precise::<S>::of(points[id as usize]));
            if from != to {
                facets.add(ids, (from - to).right(), segment as u32);
            }
        }
        check_count("distinct points", facets.labels.len() + usize::from(!closed), least, usize::MAX)?;
        Ok(Self::new(points, facets, 0))
    }

    fn new(mut vertices: Vec<Vect<S>>, unordered: Facets<S>, dropped: usize) -> Self {
        let bounds = |ids: &[u32]| Aabb::of_points(ids.iter().map(|&id| vertices[id as usize]));
        let (bvh, order) = Bvh::new(&unordered.ids.iter().map(bounds).collect::<Vec<_>>());
        let facets = unordered.reordered(order);
        vertices.shrink_to_fit();
        let links = Links::new::<S>(&vertices, &facets.ids, |facet| facets.labels[facet as usize].0);
        Self { vertices, bvh, dropped, facets, links }
    }

    pub fn facet_count(&self) -> u32 {
        self.facets.labels.len() as u32
    }

    #[inline]
    pub fn facet(&self, index: u32) -> Facet<S> {
        let (normal, face) = self.facets.labels[index as usize];
        Facet::new(index, face, normal, self.facets.ids.get(index as usize), |id| self.vertices[id as usize])
    }

    #[inline]
    pub fn normal(&self, facet: u32) -> Vect<S> {
        self.facets.labels[facet as usize].0
    }

    #[inline]
    pub(super) fn link(&self, facet: u32, edge: usize, front: bool) -> Link {
        self.links.get(self.facets.ids.start(facet as usize) + edge, front)
    }
}

impl<S: Space> Facets<S> {
    /// A face is flat if its corners leave its plane by less than this share of its size.
    const WARP: f64 = 1e-4;
    /// The sine of a turn that a straight corner may make by rounding.
    const STRAIGHT: f64 = -1e-5;

    fn with_capacity(facets: usize, corners: usize) -> Self {
        Self { ids: FaceList::with_capacity(facets, corners), labels: Vec::with_capacity(facets) }
    }

    fn reordered(self, order: Vec<u32>) -> Self {
        let mut facets = Self::with_capacity(order.len(), self.ids.corners().len());
        for index in order {
            facets.ids.push(self.ids.get(index as usize).iter().copied());
            facets.labels.push(self.labels[index as usize]);
        }
        facets
    }

    fn add(&mut self, ids: impl IntoIterator<Item = u32>, normal: Precise<S>, face: u32) {
        self.ids.push(ids);
        self.labels.push((normal.normalized().rounded(), face));
    }

    /// Adds the convex parts of a face: triangles if it is warped, and none if it has no area.
    fn add_face(&mut self, vertices: &[Vect<S>], ids: &[u32], face: u32) {
        if ids.len() < 3 {
            return;
        }
        let origin = Precise::<S>::of(vertices[ids[0] as usize]);
        let offset = |i: usize| Precise::of(vertices[ids[i] as usize]) - origin;
        let area = (2..ids.len()).fold(Precise::ZERO, |sum, i| sum + offset(i - 1).cross(offset(i)));
        let size = best_of(ids.len(), |i| offset(i).length_squared()).1.sqrt();
        let rounding = f64::from(f32::EPSILON) * (size + 0.25 * origin.length());
        if area.length() <= rounding * size {
            return;
        }
        if ids.len() == 3 {
            return self.add(ids.iter().copied(), area, face);
        }
        let normal = area.normalized();
        let is_flat = (1..ids.len()).all(|i| offset(i).dot(normal).abs() <= at_least(Self::WARP * size, rounding));
        let axes = [normal.orthogonal(), normal.cross(normal.orthogonal())];
        let flat = |i: usize| Flat::from_fn(|axis| offset(i).dot(axes[axis]));
        let turns_left = |i: usize| outline::signed_area([i, i + 1, i + 2].map(|i| flat(i % 4))) > 0.0;
        // With more corners, an outline that always turns left could be a star.
        if is_flat && ids.len() == 4 && (0..4).all(turns_left) {
            return self.add(ids.iter().copied(), area, face);
        }
        // Renderers cut a quad from its first corner to its third, which is right unless that passes outside it.
        if !is_flat && ids.len() == 4 && turns_left(0) && turns_left(2) {
            let halves = [[0, 1, 2], [0, 2, 3]].map(|part| (part, offset(part[1]).cross(offset(part[2]))));
            if halves.iter().all(|(_, area)| area.length() > rounding * size) {
                return halves.into_iter().for_each(|(part, area)| self.add(part.map(|i| ids[i]), area, face));
            }
        }
        let joining = Joining { max_corners: if is_flat { MAX_FACET_CORNERS } else { 3 }, least_turn: Self::STRAIGHT };
        for part in outline::convex_parts(&(0..ids.len()).map(flat).collect::<Vec<_>>(), joining) {
            let side = |i: usize| offset(part[i]) - offset(part[0]);
            self.add(part.iter().map(|&i| ids[i]), if is_flat { area } else { side(1).cross(side(2)) }, face);
        }
    }
}
