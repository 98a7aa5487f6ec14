//! The static shapes that can make an edge of another an internal edge, which must not catch what slides over it.

use super::narrow::NarrowPhase;
use super::pair::{PairHead, pairs_in};
use super::pairs::FEW_PAIRS;
use crate::base::Dim;
use crate::store::ShapeRecord;
use scruff_broadphase::Classes;
use scruff_filter::Interaction;
use scruff_narrowphase::NEIGHBOUR_REACH;

impl<D: Dim> NarrowPhase<'_, D> {
    /// Whether `visit` is true of one of the other solid shapes that are not dynamic, pair with the pair's second shape,
    /// and may be near its first.
    pub fn any_static_neighbour(&self, pair: u32, mut visit: impl FnMut(&ShapeRecord<D>) -> bool) -> bool {
        let [tile, mover] = self.heads[pair as usize].shapes;
        let is_one_way = |shape: u32| self.shapes[shape].spec.one_way().is_some();
        let mut visit = |&PairHead { shapes: [other, _], bodies: [body, _], kind, .. }: &PairHead| {
            // A one-way shape hides nothing of a solid one, since bodies can be inside it.
            let is_neighbour = other != tile && kind == Interaction::Collision && !self.trackers[body].dynamic;
            is_neighbour && (!is_one_way(other) || is_one_way(tile)) && visit(&self.shapes[other])
        };
        let count = |shape: u32| self.lists[shape as usize].len as usize;
        let heads_of =
            |shape: u32| pairs_in(self.heads, self.lists[shape as usize], shape).map(|pair| &self.heads[pair as usize]);
        if count(mover) <= FEW_PAIRS {
            return heads_of(mover).any(visit);
        }
        // A slab pairs with far more tiles than lie around any one of them.
        let around =
            self.broadphase.bounds(tile).grown(NEIGHBOUR_REACH * self.tolerances.slop + self.tolerances.speculative);
        let mut is_found = false;
        self.broadphase.query(self.simd, &around, Classes::STATIC, &mut |other| {
            let mut heads = heads_of(if count(other) < count(mover) { other } else { mover });
            is_found = heads.find(|head| head.shapes == [other, mover]).is_some_and(&mut visit);
            !is_found
        });
        is_found
    }
}
