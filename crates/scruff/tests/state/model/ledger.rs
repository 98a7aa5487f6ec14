//! The model: which ids have been seen, and which pairs have begun.

use scruff::*;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Ledger {
    live: BTreeSet<(&'static str, u64)>,
    gone: BTreeSet<(&'static str, u64)>,
    open: BTreeSet<(Interaction, [ShapeId; 2])>,
}

impl Ledger {
    /// An id that has gone never comes back.
    pub fn follow_ids<D: Dim>(&mut self, world: &World<D>) {
        let mut live = BTreeSet::from_iter(world.bodies().map(|body| ("body", body.id().to_bits())));
        live.extend(world.shapes().map(|shape| ("shape", shape.id().to_bits())));
        live.extend(world.joints().map(|joint| ("joint", joint.id().to_bits())));
        live.extend(world.compounds().map(|compound| ("compound", compound.id().to_bits())));
        live.extend(world.groups().map(|group| ("group", group.id().to_bits())));
        live.extend(world.characters().map(|character| ("character", character.id().to_bits())));
        live.extend(world.vehicles().map(|vehicle| ("vehicle", vehicle.id().to_bits())));
        self.gone.extend(self.live.difference(&live));
        assert_eq!(live.intersection(&self.gone).next(), None);
        self.live = live;
    }

    /// Each pair's begins and ends take turns, and its hits come between them.
    pub fn follow_events<D: Dim>(&mut self, world: &World<D>) {
        for event in world.events() {
            let [first, second] = event.shapes();
            let pair = (event.interaction(), [first.min(second), first.max(second)]);
            let is_due = match event.phase() {
                Phase::Begin => self.open.insert(pair),
                Phase::Hit => self.open.contains(&pair),
                _ => self.open.remove(&pair),
            };
            assert!(is_due, "{event:?} is out of turn");
        }
    }
}
