//! Checks of the invariants, for tests.

use crate::Broadphase;
use crate::bits::ones;
use crate::bvh::{MAX_HEIGHT, ParentLink};
use crate::region::SLOTS;
use crate::table::{BoxTable, Place};
use crate::tier::Tier;
use scruff_math::{Aabb, LANES, Space};

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

impl<S: Space> Broadphase<S> {
    /// Checks every internal invariant, and describes the first that is broken. It visits every box.
    pub fn validate(&self) -> Result<(), String> {
        for layer in &self.layers {
            let mut members = 0;
            for tier in &layer.tiers {
                members += check_tier(tier, &self.table).map_err(|fault| format!("tier {}: {fault}", tier.number))?;
            }
            ensure!(members == layer.len, "a layer counts {} boxes and holds {members}", layer.len);
        }
        let placed = (0..self.table.bounds.len() as u32).filter(|&id| self.contains(id)).count();
        ensure!(placed == self.len(), "{placed} ids have a place, for {} boxes", self.len());
        ensure!(self.table.pasts.is_empty(), "former bounds were left behind");
        Ok(())
    }
}

/// Gives the number of members.
fn check_tier<S: Space>(tier: &Tier<S>, table: &BoxTable<S>) -> Result<usize, String> {
    ensure!(tier.bvh.height() <= MAX_HEIGHT, "the BVH is too tall");
    ensure!(tier.histories.is_empty() || tier.histories.len() == tier.regions.len(), "a region has no history");
    let indexed = tier.bvh.root.map_or(Ok(0), |root| check_node(tier, root, None))?;
    let in_use = tier.regions.iter().filter(|region| region.live != 0).count();
    ensure!(indexed == in_use && in_use == tier.regions_in_use(), "{in_use} regions are in use, {indexed} indexed");
    let mut changed = tier.changed.clone();
    changed.sort_unstable();
    let listed = (0..tier.regions.len() as u32).filter(|&region| tier.regions[region as usize].listed);
    ensure!(listed.eq(changed), "the list of changed regions disagrees with their flags");
    for region in 0..tier.regions.len() {
        check_region(tier, region, table).map_err(|fault| format!("region {region}: {fault}"))?;
    }
    Ok(tier.regions.iter().map(|region| region.len()).sum())
}

/// Gives the number of regions below.
fn check_node<S: Space>(tier: &Tier<S>, number: u32, seat: Option<ParentLink>) -> Result<usize, String> {
    let (node, mut regions) = (&tier.bvh.nodes[number as usize], 0);
    ensure!(node.seat == seat && node.count > 0, "node {number} is empty, or does not know its parent");
    for lane in ones(node.lanes()) {
        let (child, seat) = (node.children[lane], Some(ParentLink { node: number, lane: lane as u8 }));
        let contents = if node.height == 1 {
            ensure!(tier.bvh.seats[child as usize] == seat, "region {child} does not know its node");
            regions += 1;
            &tier.regions[child as usize].summary
        } else {
            ensure!(tier.bvh.nodes[child as usize].height + 1 == node.height, "node {child} has the wrong height");
            regions += check_node(tier, child, seat)?;
            &tier.bvh.nodes[child as usize].bounds
        };
        ensure!(node.bounds.get(lane) == contents.union(), "node {number} has the wrong bounds in lane {lane}");
    }
    ensure!(ones(!node.lanes()).all(|lane| node.bounds.get(lane) == Aabb::empty()), "node {number} has stale lanes");
    Ok(regions)
}

fn check_region<S: Space>(tier: &Tier<S>, number: usize, table: &BoxTable<S>) -> Result<(), String> {
    let region = &tier.regions[number];
    let changed = region.moved | region.fresh;
    ensure!(changed & !region.live == 0 && region.pending == 0, "a vacant slot has changed, or a move is pending");
    ensure!(changed == 0 || region.listed, "it has changed and is not listed");
    ensure!(region.moved == 0 || !tier.histories.is_empty(), "it has moved and has no history");
    for slot in 0..SLOTS {
        let (id, is_live) = (region.ids[slot], region.live >> slot & 1 != 0);
        let place = Place::new(tier.number, number).with_slot(slot);
        ensure!(!is_live || table.place(id) == Some(place), "box {id} does not know its place");
        let bounds = if is_live { table.sound_bounds(id) } else { Aabb::empty() };
        ensure!(region.get(slot) == bounds, "slot {slot} has the wrong bounds");
    }
    ensure!((0..LANES).all(|block| region.summary.get(block) == region.blocks[block].union()), "its summary is wrong");
    Ok(())
}
