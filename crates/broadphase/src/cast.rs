//! The boxes that a moving box passes through.

use crate::bits::{blocks_of, lanes_of, ones};
use crate::block::{BoxBlock, Row};
use crate::bvh::STACK;
use crate::layer::Layer;
use crate::region::Region;
use crate::tier::Tier;
use scruff_math::prelude::*;
use scruff_math::{Kernel, LANES, Vect, Wide};

/// The share by which a crossing is lengthened at each end, so that rounding loses no box.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

pub(crate) struct Cast<'a, S: Space> {
    pub layers: &'a [Layer<S>],
    pub origin: Vect<S>,
    pub half_extents: Vect<S>,
    pub travel: Vect<S>,
    pub visit: &'a mut dyn FnMut(u32) -> f32,
}

impl<S: Space> Kernel for Cast<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<W: Wide>(self) {
        let mut caster = Caster { path: Path::<S, W>::new(&self), limit: 1.0, visit: self.visit };
        // Static geometry first: it is the likeliest to cut the rest short.
        for layer in self.layers.iter().rev() {
            for tier in layer.tiers.iter().rev() {
                caster.cross_tier(tier);
            }
        }
    }
}

/// One end of the moving box: its front, which enters others, or its back, which leaves them.
struct End<S: Space, W: Wide> {
    /// For each axis, the row of a block that this end crosses.
    rows: [usize; 3],
    start: Vect<S, W>,
    /// The fraction of the travel for each unit of length.
    pace: Vect<S, W>,
}

impl<S: Space, W: Wide> End<S, W> {
    #[inline(always)]
    fn new(cast: &Cast<S>, is_front: bool) -> Self {
        let mut end = Self { rows: [0; 3], start: Linear::zero(), pace: Linear::zero() };
        for axis in 0..S::DIM {
            let (origin, half) = (cast.origin[axis], cast.half_extents[axis].abs());
            let half = if half > 0.0 { half + (origin.abs() + half) * f32::EPSILON } else { 0.0 };
            let is_upper = cast.travel[axis].is_sign_positive() == is_front;
            end.rows[axis] = if is_upper { axis } else { S::DIM + axis };
            end.start[axis] = W::splat(if is_upper { origin + half } else { origin - half });
            end.pace[axis] = W::splat(if is_front { 1.0 - ROUNDING } else { 1.0 + ROUNDING } / cast.travel[axis]);
        }
        end
    }

    /// When it crosses each box's side. Sliding along a side gives NaN, which then bounds nothing.
    #[inline(always)]
    fn crossing(&self, block: &BoxBlock<S>, axis: usize) -> W {
        (W::load(&block.rows()[self.rows[axis]]) - self.start[axis]) * self.pace[axis]
    }
}

struct Path<S: Space, W: Wide> {
    front: End<S, W>,
    back: End<S, W>,
}

impl<S: Space, W: Wide> Path<S, W> {
    #[inline(always)]
    fn new(cast: &Cast<S>) -> Self {
        Self { front: End::new(cast, true), back: End::new(cast, false) }
    }

    /// Those of `lanes` that are entered by `limit`.
    #[inline(always)]
    fn hits(&self, block: &BoxBlock<S>, lanes: u8, limit: f32) -> Hits {
        let (mut entry, mut exit) = (W::zero(), W::splat(limit));
        for axis in 0..S::DIM {
            entry = self.front.crossing(block, axis).at_least(entry);
            exit = self.back.crossing(block, axis).at_most(exit);
        }
        Hits { lanes: W::bits(entry.not_above(exit)) & lanes, entries: entry.to_array() }
    }
}

/// The lanes of a block that are hit, and the fraction at which each is entered.
struct Hits {
    lanes: u8,
    entries: Row,
}

impl Hits {
    /// Takes the nearest lane, unless it lies past `limit`.
    #[inline(always)]
    fn take_nearest(&mut self, limit: f32) -> Option<usize> {
        if self.lanes == 0 {
            return None;
        }
        // Entries are not negative, so their bits rise with them. The lowest bits make way for the lane.
        let mut nearest = u32::MAX;
        for lane in ones(self.lanes) {
            nearest = nearest.min(self.entries[lane % LANES].to_bits() & !7 | lane as u32);
        }
        let lane = nearest as usize % LANES;
        self.lanes &= !(1 << lane);
        (f32::from_bits(nearest & !7) <= limit).then_some(lane)
    }
}

struct Caster<'a, S: Space, W: Wide> {
    path: Path<S, W>,
    /// The fraction past which nothing matters; negative once told to stop.
    limit: f32,
    visit: &'a mut dyn FnMut(u32) -> f32,
}

impl<S: Space, W: Wide> Caster<'_, S, W> {
    #[inline(always)]
    fn cross_tier(&mut self, tier: &Tier<S>) {
        let Some(root) = tier.bvh.root else { return };
        let (mut stack, mut waiting) = ([(0.0, 0); STACK], 0);
        let mut node = &tier.bvh.nodes[root as usize];
        loop {
            let mut hits = self.path.hits(&node.bounds, node.lanes(), self.limit);
            if node.height == 1 {
                while let Some(lane) = hits.take_nearest(self.limit) {
                    self.cross_region(&tier.regions[node.children[lane] as usize]);
                }
            } else if let Some(nearest) = hits.take_nearest(self.limit) {
                let siblings = waiting;
                for lane in ones(hits.lanes) {
                    // An insertion sort that leaves the nearer on top.
                    let (entry, mut at) = (hits.entries[lane % LANES], waiting);
                    while at > siblings && stack[at - 1].0 < entry {
                        stack[at] = stack[at - 1];
                        at -= 1;
                    }
                    stack[at] = (entry, node.children[lane % LANES]);
                    waiting += 1;
                }
                node = &tier.bvh.nodes[node.children[nearest] as usize];
                continue;
            }
            let Some(next) = stack[..waiting].iter().rposition(|&(entry, _)| entry <= self.limit) else { return };
            (node, waiting) = (&tier.bvh.nodes[stack[next].1 as usize], next);
        }
    }

    #[inline(always)]
    fn cross_region(&mut self, region: &Region<S>) {
        let mut blocks = self.path.hits(&region.summary, blocks_of(region.live), self.limit);
        while let Some(block) = blocks.take_nearest(self.limit) {
            let mut boxes = self.path.hits(&region.blocks[block], lanes_of(region.live, block), self.limit);
            while let Some(lane) = boxes.take_nearest(self.limit) {
                self.limit = (self.visit)(region.ids[block * LANES + lane]).at_most(self.limit);
            }
        }
    }
}
