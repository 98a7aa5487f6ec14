//! Finds which facets share an edge.

use super::{FaceList, Link, outward};
use scruff_math::Vect;
use scruff_math::prelude::*;

const NONE: u32 = u32::MAX;
/// Marks a neighbour that is wound the other way.
const FLIPPED: u32 = 1 << 31;
/// An edge with more facets than this is left open, since each would be compared with every other.
const MAX_SHARING: usize = 32;

/// For each vertex, the index of the first that is equal to it.
pub(crate) fn weld<V: Linear<f32>>(vertices: &[V]) -> Vec<u32> {
    // Adding zero turns -0 into 0.
    let bits = |vertex: V| [0, 1, 2].map(|i| if i < V::LEN { (vertex[i] + 0.0).to_bits() } else { 0 });
    let mut sorted: Vec<_> = vertices.iter().zip(0u32..).map(|(&vertex, index)| (bits(vertex), index)).collect();
    sorted.sort_unstable();
    let mut welded = vec![0; vertices.len()];
    for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
        equal.iter().for_each(|&(_, index)| welded[index as usize] = equal[0].1);
    }
    welded
}

/// For each edge of each facet, the next facet on its front and on its back.
pub(super) struct Links(Vec<[u32; 2]>);

/// One facet's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    /// The two vertex ids, the lower in the high half. In the plane they are the same.
    vertices: u64,
    facet: u32,
    edge: u8,
    /// Facets that are wound alike differ in this.
    rising: bool,
}

impl Links {
    pub fn new<S: Space>(vertices: &[Vect<S>], facets: &FaceList, normal: impl Fn(u32) -> Vect<S>) -> Self {
        let ends = |ids: &[u32], edge: usize| [ids[edge], ids[(edge + S::DIM - 2) % ids.len()]];
        let mut uses = Vec::with_capacity(facets.start(facets.len()));
        for (facet, ids) in (0u32..).zip(facets.iter()) {
            for edge in 0..ids.len() {
                let [from, to] = ends(ids, edge);
                let vertices = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
                uses.push(Use {
                    vertices,
                    facet,
                    edge: edge as u8,
                    rising: if S::DIM == 2 { edge == 0 } else { from < to },
                });
            }
        }
        uses.sort_unstable_by_key(|item| (item.vertices, item.facet, item.edge));
        let out_of = |item: &Use| {
            let [from, to] = ends(facets.get(item.facet as usize), item.edge.into()).map(|id| vertices[id as usize]);
            outward::<S>(to - from, item.edge.into(), normal(item.facet))
        };
        let mut links = vec![[NONE; 2]; uses.len()];
        for shared in uses.chunk_by(|a, b| a.vertices == b.vertices).filter(|shared| shared.len() <= MAX_SHARING) {
            for this in shared {
                let up = normal(this.facet);
                // A chain has one side, so only a segment that runs on from this one continues it.
                let others = shared
                    .iter()
                    .filter(|other| other.facet != this.facet && (S::DIM == 3 || other.rising != this.rising));
                let (mut nearest, mut link) = ([f32::INFINITY; 2], [NONE; 2]);
                for other in others {
                    let flipped = other.rising == this.rising;
                    let facing = normal(other.facet).dot(up) * if flipped { -1.0 } else { 1.0 };
                    // The usual edge, between two facets that do not fold back, needs no angles.
                    let opening = if shared.len() == 2 && facing > -0.9 {
                        Some(0.0)
                    } else {
                        opening(out_of(this), up, -out_of(other))
                    };
                    for (side, angle) in opening.into_iter().flat_map(|angle| [(0, angle), (1, -angle)]) {
                        if angle < nearest[side] {
                            (nearest[side], link[side]) = (angle, other.facet | if flipped { FLIPPED } else { 0 });
                        }
                    }
                }
                links[facets.start(this.facet as usize) + usize::from(this.edge)] = link;
            }
        }
        Self(links)
    }

    #[inline]
    pub fn get(&self, corner: usize, front: bool) -> Link {
        let link = self.0[corner][usize::from(!front)];
        (link != NONE).then_some((link & !FLIPPED, link & FLIPPED != 0))
    }
}

/// How far (rad) `wing` falls away from a facet's front. Nothing if it lies on the facet, as a duplicate does.
fn opening<V: Linear<f32>>(outward: V, up: V, wing: V) -> Option<f32> {
    let (across, down) = (wing.dot(outward), -wing.dot(up));
    (across > 0.0 || down.abs() > super::FLAT).then(|| f32::angle_of(down, across))
}
