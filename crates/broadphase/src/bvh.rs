//! The 8-way bounding volume hierarchy (BVH) over a tier's regions. Every region is at the same depth.

use crate::bits::{first, ones};
use crate::block::{BoxBlock, Boxes, Row, girth, reduce};
use crate::partition::{Runs, partition};
use crate::table::{Member, Past};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Kernel, LANES, Simd, Wide, clone_in_place};

/// The most levels that the tree has between calls. A tree built afresh needs at most 8.
pub(crate) const MAX_HEIGHT: usize = 10;
/// The most nodes that wait during a depth-first walk.
pub(crate) const STACK: usize = (LANES - 1) * MAX_HEIGHT + 1;
/// The halvings that give a node its children.
const SPLITS_PER_NODE: u32 = LANES.ilog2();
/// The most nodes to look into for the best region for a box, once one region is known.
const SEARCH_BUDGET: u32 = 12;
/// How much a region's own girth counts against it as a home for a box, beside the growth that the box causes.
const GIRTH_PENALTY: f32 = 1.0 / 16.0;

/// Where a node or a region sits in the tree: its parent, and its lane there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ParentLink {
    pub node: u32,
    pub lane: u8,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node<S: Space> {
    pub bounds: BoxBlock<S>,
    /// Regions at height 1, and nodes above that.
    pub children: [u32; LANES],
    pub seat: Option<ParentLink>,
    pub count: u8,
    pub height: u8,
}

impl<S: Space> Node<S> {
    #[inline(always)]
    pub fn lanes(&self) -> u8 {
        ((1u32 << self.count) - 1) as u8
    }

    /// What it costs to put `bounds` in each region, or at least costs to put it below each node.
    #[inline(always)]
    fn costs(&self, bounds: &Aabb<S>) -> Row {
        let penalty = if self.height == 1 { GIRTH_PENALTY } else { 0.0 };
        let mut costs = [0.0; LANES];
        for axis in 0..S::DIM {
            let (min, max) = (self.bounds.min(axis), self.bounds.max(axis));
            for lane in 0..LANES {
                let growth =
                    (min[lane] - bounds.min[axis]).at_least(0.0) + (bounds.max[axis] - max[lane]).at_least(0.0);
                costs[lane] += growth + penalty * (max[lane] - min[lane]).at_least(0.0);
            }
        }
        costs.map(|cost| cost.at_most(f32::MAX))
    }
}

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct RegionBvh<S: Space> {
        pub nodes: Vec<Node<S>>,
        pub root: Option<u32>,
        /// Where each region sits; `None` while it is unused.
        pub seats: Vec<Option<ParentLink>>,
        free: Vec<u32>,
    }
}

struct Overlapping<'a, S: Space> {
    bvh: &'a RegionBvh<S>,
    bounds: &'a Aabb<S>,
    regions: &'a mut Vec<u32>,
}

impl<S: Space> Kernel for Overlapping<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<W: Wide>(self) {
        self.bvh.walk(
            &Boxes::<S, W>::splat(self.bounds),
            #[inline(always)]
            |region, _| {
                self.regions.push(region as u32);
                true
            },
        );
    }
}

/// The best region so far for a box.
struct Search {
    region: Option<usize>,
    cost: f32,
    budget: u32,
}

impl<S: Space> RegionBvh<S> {
    pub fn height(&self) -> usize {
        self.root.map_or(0, |root| self.nodes[root as usize].height.into())
    }

    #[inline]
    pub fn bounds_of(&self, region: usize) -> Aabb<S> {
        self.seats[region].map_or(Aabb::empty(), |seat| self.nodes[seat.node as usize].bounds.get(seat.lane.into()))
    }

    /// Visits each region that overlaps `probe`, with its bounds, until `visit` says not to go on.
    #[inline(always)]
    pub fn walk<W: Wide>(&self, probe: &Boxes<S, W>, mut visit: impl FnMut(usize, Aabb<S>) -> bool) -> bool {
        let Some(root) = self.root else { return true };
        let (mut stack, mut waiting) = ([0; STACK], 1);
        stack[0] = root;
        while waiting > 0 {
            waiting -= 1;
            let node = &self.nodes[stack[waiting] as usize];
            for lane in ones(probe.meets(&node.bounds) & node.lanes()) {
                let child = node.children[lane % LANES];
                if node.height > 1 {
                    stack[waiting] = child;
                    waiting += 1;
                } else if !visit(child as usize, node.bounds.get(lane)) {
                    return false;
                }
            }
        }
        true
    }

    /// Appends the regions that overlap `bounds`.
    pub fn overlapping(&self, bounds: &Aabb<S>, regions: &mut Vec<u32>) {
        Simd::BASELINE.run(Overlapping { bvh: self, bounds, regions });
    }

    /// Whether `region` is in use, and so nearly holds `bounds` that a search could find little better.
    #[inline]
    pub fn nearly_holds(&self, region: usize, bounds: &Aabb<S>) -> bool {
        self.seats.get(region).is_some_and(Option::is_some)
            && self.bounds_of(region).grown(GIRTH_PENALTY * girth(bounds)).contains(bounds)
    }

    /// The region that `bounds` would stretch least, preferring small ones.
    pub fn best_region(&self, bounds: &Aabb<S>) -> Option<usize> {
        let mut search = Search { region: None, cost: f32::INFINITY, budget: SEARCH_BUDGET };
        self.search(self.root?, bounds, &mut search);
        search.region
    }

    fn search(&self, node: u32, bounds: &Aabb<S>, best: &mut Search) {
        let node = &self.nodes[node as usize];
        let mut costs = node.costs(bounds);
        for _ in 0..node.count {
            let cost = reduce(&costs, f32::at_most);
            if cost >= best.cost || best.budget == 0 {
                return;
            }
            // Unused lanes cost the most, and come after any used lane that ties with them.
            let cheapest = (0..LANES).fold(0u8, |lanes, lane| lanes | u8::from(costs[lane] == cost) << lane);
            let lane = cheapest.trailing_zeros() as usize % LANES;
            if node.height == 1 {
                (best.region, best.cost) = (Some(node.children[lane] as usize), cost);
                return;
            }
            costs[lane] = f32::INFINITY;
            self.search(node.children[lane], bounds, best);
            best.budget = best.budget.saturating_sub(1);
        }
    }

    /// Widens a region's bounds to hold `bounds`.
    #[inline]
    pub fn widen(&mut self, region: usize, bounds: &Aabb<S>) {
        let mut next = self.seats[region];
        while let Some(seat) = next {
            let node = &mut self.nodes[seat.node as usize];
            let old = node.bounds.get(seat.lane.into());
            node.bounds.set(seat.lane.into(), &old.union(bounds));
            next = node.seat.filter(|_| !old.contains(bounds));
        }
    }

    /// Sets a region's bounds.
    #[inline]
    pub fn refit(&mut self, region: usize, bounds: Aabb<S>) {
        self.refit_from(self.seats[region], bounds);
    }

    fn refit_from(&mut self, mut next: Option<ParentLink>, mut bounds: Aabb<S>) {
        while let Some(seat) = next {
            let node = &mut self.nodes[seat.node as usize];
            if node.bounds.get(seat.lane.into()) == bounds {
                return;
            }
            node.bounds.set(seat.lane.into(), &bounds);
            next = node.seat;
            if next.is_some() {
                bounds = node.bounds.union();
            }
        }
    }

    fn refit_above(&mut self, node: u32) {
        let node = &self.nodes[node as usize];
        self.refit_from(node.seat, node.bounds.union());
    }

    /// Adds a region beside another, or as the only one.
    pub fn attach(&mut self, region: usize, bounds: Aabb<S>, beside: Option<usize>) {
        if self.seats.len() <= region {
            self.seats.resize(region + 1, None);
        }
        let node = beside.and_then(|beside| self.seats[beside]).map_or_else(|| self.new_root(1), |seat| seat.node);
        self.adopt(node, region as u32, bounds);
    }

    /// Removes a region, and the nodes that held nothing else.
    pub fn detach(&mut self, region: usize) {
        let mut next = self.seats[region].take();
        while let Some(ParentLink { node: index, lane }) = next {
            let node = &mut self.nodes[index as usize];
            node.count -= 1;
            let last = usize::from(node.count);
            let (child, bounds) = (node.children[last], node.bounds.get(last));
            node.bounds.set(last, &Aabb::empty());
            if last > 0 {
                if usize::from(lane) != last {
                    self.seat(ParentLink { node: index, lane }, child, bounds);
                }
                return self.refit_above(index);
            }
            next = node.seat;
            self.free.push(index);
        }
        self.root = None;
    }

    /// Builds the tree afresh over `regions`, which are in the order that median splits leave them. The nodes follow
    /// those same splits, and so hardly overlap. The tier has `slots` regions, in use or not.
    pub fn rebuild(&mut self, regions: &[Member<S>], slots: usize, bounds_of: &impl Fn(usize) -> Aabb<S>) {
        self.nodes.clear();
        self.free.clear();
        self.seats.truncate(slots);
        self.seats.fill(None);
        self.root = None;
        if let Some(last) = regions.iter().map(|region| region.id as usize).max() {
            self.seats.resize(self.seats.len().max(last + 1), None);
            let splits = regions.len().next_power_of_two().ilog2();
            let root = self.new_root(splits.div_ceil(SPLITS_PER_NODE).max(1) as u8);
            self.build(root, regions, splits, bounds_of);
        }
    }

    /// Puts `regions`, which are `splits` halvings away from single regions, under `node`.
    fn build(&mut self, node: u32, regions: &[Member<S>], splits: u32, bounds_of: &impl Fn(usize) -> Aabb<S>) {
        let height = self.nodes[node as usize].height;
        if height == 1 {
            regions.iter().for_each(|region| self.append(node, region.id, bounds_of(region.id as usize)));
        } else if splits > SPLITS_PER_NODE * u32::from(height - 1) {
            let (lower, upper) = regions.split_at(regions.len() / 2);
            self.build(node, lower, splits - 1, bounds_of);
            self.build(node, upper, splits - 1, bounds_of);
        } else {
            let child = self.new_node(height - 1);
            self.build(child, regions, splits, bounds_of);
            self.append(node, child, self.nodes[child as usize].bounds.union());
        }
    }

    /// Gives `node` another child. A full node splits at its median, and its parent adopts the other half.
    fn adopt(&mut self, node: u32, child: u32, bounds: Aabb<S>) {
        let Node { count, height, seat, .. } = self.nodes[node as usize];
        if usize::from(count) < LANES {
            self.append(node, child, bounds);
            return self.refit_above(node);
        }
        let full = std::mem::replace(&mut self.nodes[node as usize], Node { height, seat, ..Node::default() });
        let entry = |lane: usize| full.children.get(lane).map_or((child, bounds), |&id| (id, full.bounds.get(lane)));
        let mut lanes: [Member<S>; LANES + 1] =
            std::array::from_fn(|lane| Member { center: entry(lane).1.center(), id: lane as u32, past: Past::STILL });
        let (halves, sibling) = (Runs { members: lanes.len(), count: 2 }, self.new_node(height));
        partition(&mut lanes, halves);
        let staying = lanes[halves.range(0)].iter().fold(0u16, |mask, lane| mask | 1 << lane.id);
        for lane in ones(first(lanes.len())) {
            let (child, bounds) = entry(lane);
            self.append(if staying >> lane & 1 != 0 { node } else { sibling }, child, bounds);
        }
        let parent = seat.map(|seat| seat.node).unwrap_or_else(|| {
            let root = self.new_root(height + 1);
            self.append(root, node, Aabb::empty());
            root
        });
        self.refit_above(node);
        self.adopt(parent, sibling, self.nodes[sibling as usize].bounds.union());
    }

    fn append(&mut self, node: u32, child: u32, bounds: Aabb<S>) {
        let lane = self.nodes[node as usize].count;
        self.nodes[node as usize].count += 1;
        self.seat(ParentLink { node, lane }, child, bounds);
    }

    fn seat(&mut self, seat: ParentLink, child: u32, bounds: Aabb<S>) {
        let node = &mut self.nodes[seat.node as usize];
        node.children[usize::from(seat.lane)] = child;
        node.bounds.set(seat.lane.into(), &bounds);
        match node.height {
            1 => self.seats[child as usize] = Some(seat),
            _ => self.nodes[child as usize].seat = Some(seat),
        }
    }

    fn new_root(&mut self, height: u8) -> u32 {
        let root = self.new_node(height);
        *self.root.insert(root)
    }

    fn new_node(&mut self, height: u8) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.nodes.len() as u32 - 1
        });
        self.nodes[index as usize] = Node { height, ..Node::default() };
        index
    }
}
