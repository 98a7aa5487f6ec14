//! The boxes that overlap a box.

use crate::bits::{lanes_of, ones};
use crate::block::Boxes;
use crate::layer::Layer;
use crate::region::Region;
use scruff_math::{Aabb, Kernel, LANES, Space, Wide};

pub(crate) struct Query<'a, S: Space> {
    pub layers: &'a [Layer<S>],
    pub bounds: &'a Aabb<S>,
    pub visit: &'a mut dyn FnMut(u32) -> bool,
}

impl<S: Space> Kernel for Query<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<W: Wide>(self) {
        let probe = Boxes::<S, W>::splat(self.bounds);
        for layer in self.layers {
            for tier in &layer.tiers {
                let go_on = tier.bvh.walk(
                    &probe,
                    #[inline(always)]
                    |region, _| visit_region(&tier.regions[region], &probe, self.visit),
                );
                if !go_on {
                    return;
                }
            }
        }
    }
}

#[inline(always)]
fn visit_region<S: Space, W: Wide>(
    region: &Region<S>,
    probe: &Boxes<S, W>,
    visit: &mut dyn FnMut(u32) -> bool,
) -> bool {
    let mut slots = 0;
    for block in ones(probe.meets(&region.summary)) {
        let lanes = probe.meets(&region.blocks[block % LANES]) & lanes_of(region.live, block);
        slots |= u64::from(lanes) << (block * LANES);
    }
    for slot in ones(slots) {
        if !visit(region.ids[slot]) {
            return false;
        }
    }
    true
}
