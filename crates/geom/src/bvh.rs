//! A four-way bounding volume hierarchy (BVH) over the facets or pieces of one shape.
//!
//! Its items are numbered in the order of its leaves, so a walk meets them in index order without sorting.

use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};
use std::ops::Range;

const WIDTH: usize = 4;
/// Marks a child that is an item, not a node.
const ITEM: u32 = 1 << 31;

/// The bounds of each child as `[axis][child]`. Unused children have empty bounds.
#[derive(Clone, Copy, Debug)]
struct Node {
    min: [[f32; WIDTH]; 3],
    max: [[f32; WIDTH]; 3],
    children: [u32; WIDTH],
    count: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh<S: Space> {
    nodes: Vec<Node>,
    pub bounds: Aabb<S>,
}

/// Ranks boxes, so that a search can take the most promising first and skip those beyond its limit.
pub(crate) trait Probe<S: Space> {
    /// The least that anything within `bounds` can cost; infinite if it is out of reach.
    fn cost(&self, bounds: &Aabb<S>) -> f32;
}

/// A box moving along a line. The cost of another box is the fraction of the travel at which this one enters it.
#[derive(Clone, Copy)]
pub(crate) struct Beam<S: Space> {
    pub start: Aabb<S>,
    pub travel: Vect<S>,
    inverse: Vect<S>,
}

impl<S: Space> Beam<S> {
    /// The box is padded against the rounding of coordinates as large as its own and those of `field`.
    #[inline]
    pub fn new(start: Aabb<S>, travel: Vect<S>, field: &Aabb<S>) -> Self {
        let magnitude = start.min.abs().max(start.max.abs()) + field.min.abs().max(field.max.abs());
        let inverse = Linear::from_fn(|i| if travel[i].abs() > 1e-30 { 1.0 / travel[i] } else { 1e30 });
        Self { start: start.grown(4.0 * f32::EPSILON * magnitude.greatest()), travel, inverse }
    }

    /// The fractions, from 0 on, between which it overlaps `bounds`. They are reversed if it never does.
    #[inline(always)]
    pub fn span(&self, bounds: &Aabb<S>) -> [f32; 2] {
        let near = (bounds.min - self.start.max).times(self.inverse);
        let far = (bounds.max - self.start.min).times(self.inverse);
        [near.min(far).greatest().at_least(0.0), near.max(far).least()]
    }
}

impl<S: Space> Probe<S> for Beam<S> {
    #[inline(always)]
    fn cost(&self, bounds: &Aabb<S>) -> f32 {
        let [entry, exit] = self.span(bounds);
        if entry <= exit { entry } else { f32::INFINITY }
    }
}

/// The cost of another box is its distance from this one.
impl<S: Space> Probe<S> for Aabb<S> {
    #[inline(always)]
    fn cost(&self, bounds: &Aabb<S>) -> f32 {
        (bounds.min - self.max).max(self.min - bounds.max).max(Linear::zero()).length()
    }
}

impl Node {
    #[inline(always)]
    fn bounds<S: Space>(&self, child: usize) -> Aabb<S> {
        Aabb::new(Linear::from_fn(|axis| self.min[axis][child]), Linear::from_fn(|axis| self.max[axis][child]))
    }

    fn set_bounds<S: Space>(&mut self, child: usize, bounds: &Aabb<S>) {
        (0..S::DIM).for_each(|i| (self.min[i][child], self.max[i][child]) = (bounds.min[i], bounds.max[i]));
    }
}

impl<S: Space> Bvh<S> {
    /// Builds the tree over at least one box. Item `i` of the tree is `bounds[order[i]]`; gives that order too.
    pub fn new(bounds: &[Aabb<S>]) -> (Self, Vec<u32>) {
        let mut items: Vec<_> = (0u32..).zip(bounds).map(|(index, bounds)| (bounds.center(), index)).collect();
        let mut bvh = Self { nodes: Vec::with_capacity(bounds.len() / 2 + 1), bounds: Aabb::empty() };
        bvh.bounds = bvh.build(&mut items, 0..bounds.len(), bounds);
        bvh.nodes.shrink_to_fit();
        (bvh, items.into_iter().map(|(_, index)| index).collect())
    }

    /// Adds the node over `range` and all below it, and gives its bounds.
    fn build(&mut self, items: &mut [(Vect<S>, u32)], range: Range<usize>, bounds: &[Aabb<S>]) -> Aabb<S> {
        let count = range.len().min(WIDTH);
        let mut cuts = [range.end; WIDTH + 1];
        cuts[0] = range.start;
        if range.len() <= WIDTH {
            items[range.clone()].sort_unstable_by_key(|&(_, index)| index);
            (1..count).for_each(|i| cuts[i] = range.start + i);
        } else {
            for parts in 1..WIDTH {
                let largest = (0..parts).max_by_key(|&i| cuts[i + 1] - cuts[i]).unwrap_or(0);
                let cut = cuts[largest] + split(&mut items[cuts[largest]..cuts[largest + 1]]);
                cuts.copy_within(largest + 1..WIDTH, largest + 2);
                cuts[largest + 1] = cut;
            }
        }
        let (min, max) = ([[f32::INFINITY; WIDTH]; 3], [[f32::NEG_INFINITY; WIDTH]; 3]);
        let mut node = Node { min, max, children: [0; WIDTH], count: count as u32 };
        let (place, mut whole) = (self.nodes.len(), Aabb::<S>::empty());
        self.nodes.push(node);
        for child in 0..count {
            let part = cuts[child]..cuts[child + 1];
            let (link, part_bounds) = if part.len() == 1 {
                (ITEM | part.start as u32, bounds[items[part.start].1 as usize])
            } else {
                (self.nodes.len() as u32, self.build(items, part, bounds))
            };
            node.children[child] = link;
            node.set_bounds(child, &part_bounds);
            whole = whole.union(&part_bounds);
        }
        self.nodes[place] = node;
        whole
    }

    /// Gives the items that overlap `region` new bounds. The tree keeps its form.
    pub fn refit(&mut self, region: &Aabb<S>, bounds_of: &mut dyn FnMut(u32) -> Aabb<S>) {
        self.bounds = self.refit_below(0, region, bounds_of);
    }

    fn refit_below(&mut self, node: usize, region: &Aabb<S>, bounds_of: &mut dyn FnMut(u32) -> Aabb<S>) -> Aabb<S> {
        (0..self.nodes[node].count as usize).fold(Aabb::empty(), |whole, child| {
            let bounds = match (self.nodes[node].bounds(child), self.nodes[node].children[child]) {
                (bounds, _) if !bounds.overlaps(region) => bounds,
                (_, link) if link & ITEM != 0 => bounds_of(link & !ITEM),
                (_, link) => self.refit_below(link as usize, region, bounds_of),
            };
            self.nodes[node].set_bounds(child, &bounds);
            whole.union(&bounds)
        })
    }

    /// Visits the items that overlap `bounds`, in order, while `visit` says to go on. Gives whether it always did.
    pub fn overlapping(&self, bounds: &Aabb<S>, visit: &mut dyn FnMut(u32) -> bool) -> bool {
        self.overlapping_below(0, bounds, visit)
    }

    fn overlapping_below(&self, node: u32, bounds: &Aabb<S>, visit: &mut dyn FnMut(u32) -> bool) -> bool {
        let node = &self.nodes[node as usize];
        let overlaps: [bool; WIDTH] = std::array::from_fn(|child| bounds.overlaps(&node.bounds(child)));
        (0..node.count as usize).filter(|&child| overlaps[child]).all(|child| match node.children[child] {
            link if link & ITEM != 0 => visit(link & !ITEM),
            link => self.overlapping_below(link, bounds, visit),
        })
    }

    /// Visits the items that cost no more than `limit`, cheaper ones first. `visit` gives the new limit.
    pub fn search(&self, probe: &impl Probe<S>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        self.search_below(0, probe, limit.at_most(f32::MAX), visit);
    }

    fn search_below(&self, node: u32, probe: &impl Probe<S>, mut limit: f32, visit: &mut dyn FnMut(u32) -> f32) -> f32 {
        let node = &self.nodes[node as usize];
        let mut costs = [0.0; WIDTH];
        for child in 0..WIDTH {
            let cost = probe.cost(&node.bounds(child));
            costs[child] = if (child as u32) < node.count { cost } else { f32::INFINITY };
        }
        for _ in 0..WIDTH {
            let cheaper = |a: usize, b: usize| if costs[b] < costs[a] { b } else { a };
            let child = cheaper(cheaper(0, 1), cheaper(2, 3));
            if costs[child] > limit {
                break;
            }
            costs[child] = f32::INFINITY;
            limit = match node.children[child] {
                link if link & ITEM != 0 => visit(link & !ITEM).at_most(limit),
                link => self.search_below(link, probe, limit, visit),
            };
        }
        limit
    }
}

/// Splits the items at the middle of their longest axis, or at the median if that is lopsided, which bounds the
/// depth. Gives the size of the first part. Which items fall in each part does not depend on their order.
fn split<V: Linear<f32>>(items: &mut [(V, u32)]) -> usize {
    let (low, high) =
        items.iter().fold((items[0].0, items[0].0), |(low, high), item| (low.min(item.0), high.max(item.0)));
    let size = high - low;
    let axis = (1..V::LEN).fold(0, |longest, axis| if size[axis] > size[longest] { axis } else { longest });
    let middle = 0.5 * (low[axis] + high[axis]);
    let mut below = 0;
    for i in 0..items.len() {
        let is_below = items[i].0[axis] < middle;
        items.swap(i, below);
        below += usize::from(is_below);
    }
    if below.min(items.len() - below) > items.len() / 8 {
        return below;
    }
    let half = items.len() / 2;
    items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    half
}
