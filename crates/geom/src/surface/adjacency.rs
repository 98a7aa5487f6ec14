//! Finds which facets share an edge.

use super::{Link, outward};
use crate::face_list::FaceList;
use crate::precise::sort_key;
use scruff_math::Vect;
use scruff_math::prelude::*;

const NONE: u32 = u32::MAX;
/// Marks a neighbour that is wound the other way.
const FLIPPED: u32 = 1 << 31;
/// An edge with more facets than this is left open, since each would be compared with every other.
const MAX_SHARING: usize = 32;

/// For each vertex, the index of the first that is equal to it.
pub(crate) fn weld<V: Linear<f32>>(vertices: &[V]) -> Vec<u32> {
    let mut sorted: Vec<_> =
        (0u32..).zip(vertices).map(|(index, &at)| sort_key(at) << 32 | u128::from(index)).collect();
    sorted.sort_unstable();
    let mut welded = vec![0; vertices.len()];
    for equal in sorted.chunk_by(|a, b| a >> 32 == b >> 32) {
        equal.iter().for_each(|&key| welded[key as u32 as usize] = equal[0] as u32);
    }
    welded
}

/// For each edge of each facet, the next facet on its front and on its back.
#[derive(Clone)]
pub(super) struct Links(Vec<[u32; 2]>);

/// One facet's use of an edge.
#[derive(Clone, Copy, Default)]
struct Use {
    /// The higher of the edge's vertex ids. In the plane an edge has only one.
    high: u32,
    facet: u32,
    edge: u8,
    /// Facets that are wound alike differ in this.
    rising: bool,
}

/// Facets that are yet to be linked.
struct Linker<'a, S: Space, N> {
    vertices: &'a [Vect<S>],
    facets: &'a FaceList,
    normal: N,
}

/// The vertex ids at the ends of an edge.
#[inline(always)]
fn ends<S: Space>(ids: &[u32], edge: usize) -> [u32; 2] {
    let next = if edge + 1 == ids.len() { 0 } else { edge + 1 };
    [ids[edge], ids[if S::DIM == 2 { edge } else { next }]]
}

impl<S: Space, N: Fn(u32) -> Vect<S>> Linker<'_, S, N> {
    /// Visits each use of an edge, with the lower of its vertex ids.
    #[inline(always)]
    fn for_each_use(&self, mut visit: impl FnMut(usize, Use)) {
        for (facet, ids) in (0u32..).zip(self.facets.iter()) {
            for edge in 0..ids.len() {
                let [from, to] = ends::<S>(ids, edge);
                let rising = if S::DIM == 2 { edge == 0 } else { from < to };
                visit(from.min(to) as usize, Use { high: from.max(to), facet, edge: edge as u8, rising });
            }
        }
    }

    /// Visits all the uses of each edge together, in the order of their facets.
    fn for_each_edge(&self, mut visit: impl FnMut(&[Use])) {
        // A counting sort by the lower vertex leaves only a few uses to be compared.
        let mut places = vec![0u32; self.vertices.len() + 1];
        self.for_each_use(|low, _| places[low + 1] += 1);
        (1..places.len()).for_each(|low| places[low] += places[low - 1]);
        let mut uses = vec![Use::default(); self.facets.corners().len()];
        self.for_each_use(|low, item| {
            uses[places[low] as usize] = item;
            places[low] += 1;
        });
        let mut start = 0;
        for end in places {
            let around = &mut uses[start..end as usize];
            around.sort_by_key(|item| item.high);
            around.chunk_by(|a, b| a.high == b.high).for_each(&mut visit);
            start = end as usize;
        }
    }

    /// The usual edge, between two facets that do not fold back, needs no angles.
    #[inline(always)]
    fn is_plain(&self, one: &Use, other: &Use) -> bool {
        let facing = (self.normal)(one.facet).dot((self.normal)(other.facet));
        one.continues::<S>(other) && if one.rising == other.rising { -facing } else { facing } > -0.9
    }

    /// The first facets met in turning about the edge from the front of `this`, and from its back.
    fn nearest(&self, this: &Use, shared: &[Use]) -> [u32; 2] {
        let out_of = |item: &Use| {
            let ids = ends::<S>(self.facets.get(item.facet as usize), item.edge.into());
            let [from, to] = ids.map(|id| self.vertices[id as usize]);
            outward::<S>(to - from, item.edge.into(), (self.normal)(item.facet))
        };
        let (mut nearest, mut links) = ([f32::INFINITY; 2], [NONE; 2]);
        for other in shared.iter().filter(|other| this.continues::<S>(other)) {
            let Some(angle) = opening(out_of(this), (self.normal)(this.facet), -out_of(other)) else { continue };
            for (side, angle) in [(0, angle), (1, -angle)] {
                if angle < nearest[side] {
                    (nearest[side], links[side]) = (angle, this.link_to(other));
                }
            }
        }
        links
    }
}

impl Use {
    /// A chain has one side, so only a segment that runs on from another continues it.
    #[inline(always)]
    fn continues<S: Space>(&self, other: &Self) -> bool {
        other.facet != self.facet && (S::DIM == 3 || other.rising != self.rising)
    }

    #[inline(always)]
    fn link_to(&self, other: &Self) -> u32 {
        other.facet | if other.rising == self.rising { FLIPPED } else { 0 }
    }
}

impl Links {
    pub fn new<S: Space>(vertices: &[Vect<S>], facets: &FaceList, normal: impl Fn(u32) -> Vect<S>) -> Self {
        let linker = Linker::<S, _> { vertices, facets, normal };
        let mut links = vec![[NONE; 2]; facets.corners().len()];
        let mut set = |item: &Use, link| links[facets.start(item.facet as usize) + usize::from(item.edge)] = link;
        linker.for_each_edge(|shared| match shared {
            [one, other] if linker.is_plain(one, other) => {
                set(one, [one.link_to(other); 2]);
                set(other, [other.link_to(one); 2]);
            }
            _ if shared.len() <= MAX_SHARING => shared.iter().for_each(|this| set(this, linker.nearest(this, shared))),
            _ => {}
        });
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
