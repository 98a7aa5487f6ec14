//! Pairs of shapes that are near each other, as saved: which have begun, and what pre listeners made of them.

use super::plain::existing;
use super::{Checked, ensure};
use crate::base::{Dim, check};
use crate::contact::{NarrowScratch, PairState, arranged, decide, order_of};
use crate::parts::Parts;
use scruff_filter::Interaction;
use scruff_math::Simd;
use scruff_tasks::Scheduler;
use serde::{Deserialize, Serialize};

/// A place in [`KINDS`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum SavedInteraction {
    Sensor,
    Fluid,
    Collision,
}

/// A kind that is new to the engine needs a place here before this compiles.
const KINDS: [Interaction; Interaction::ALL.len()] = [Interaction::Sensor, Interaction::Fluid, Interaction::Collision];

impl SavedInteraction {
    pub fn of(kind: Interaction) -> Self {
        match kind {
            Interaction::Sensor => Self::Sensor,
            Interaction::Fluid => Self::Fluid,
            _ => Self::Collision,
        }
    }

    pub fn read(self) -> Interaction {
        KINDS[self as usize]
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedPair {
    kind: SavedInteraction,
    /// The first is the sensor, or the fluid, or in a collision the one that is not dynamic.
    shapes: [u32; 2],
    /// Whether its begin has been reported, and its end has not.
    touching: bool,
    /// Whether one shape is on its way through the other, which is one-way.
    passing: bool,
    ignored: bool,
    /// The friction and restitution that a pre listener has set.
    surface: Option<[f32; 2]>,
}

/// Every pair, in the order in which they are saved.
pub(super) fn in_order<D: Dim>(parts: &Parts<D>) -> Vec<u32> {
    let mut pairs: Vec<u32> = parts.pairs.all().collect();
    pairs.sort_unstable_by_key(|&pair| parts.pairs.head(pair).order());
    pairs
}

impl SavedPair {
    pub fn of<D: Dim>(parts: &Parts<D>, pair: u32) -> Self {
        let head = parts.pairs.head(pair);
        let PairState { touching, passing, ignored, customized, .. } = *parts.pairs.state(pair);
        let contact = parts.pairs.contacts_of(pair).next().filter(|_| customized);
        let surface = contact.map(|contact| parts.solver.contact(contact).surface);
        let surface = surface.map(|surface| [surface.friction, surface.restitution]);
        Self { kind: SavedInteraction::of(head.kind), shapes: head.shapes, touching, passing, ignored, surface }
    }
}

/// Once all else is there. Each pair gets its place in `pairs` as its index.
pub(super) fn read<D: Dim>(parts: &mut Parts<D>, pairs: &[SavedPair]) -> Checked {
    ensure(pairs.is_sorted_by(|a, b| order_of(a.shapes) < order_of(b.shapes)), "the pairs are out of order")?;
    for &SavedPair { kind, shapes, touching, passing, ignored, surface } in pairs {
        let body_of = |shape| existing(parts.store.shapes(), shape).map(|shape| parts.store.shape(shape).body);
        ensure(body_of(shapes[0])? != body_of(shapes[1])?, "a pair is within one body")?;
        ensure(shapes.iter().all(|&shape| parts.store.shape(shape).is_active), "a disabled shape has a pair")?;
        let [friction, restitution] = surface.unwrap_or_default();
        check::within("friction", friction, 0.0, f32::MAX)?;
        check::within("restitution", restitution, 0.0, 1.0)?;

        let kind = kind.read();
        let pair = parts.pairs.create(&parts.store, kind, shapes);
        let own = parts.pairs.state_mut(pair);
        (own.touching, own.passing, own.ignored) = (touching, passing, ignored);
        own.overlapping = touching && kind != Interaction::Collision;
        // A change since the last step may have left it to be decided again.
        if decide(&parts.store, parts.bounds.trackers(), shapes).interaction() != Some(kind)
            || arranged(&parts.store, parts.bounds.trackers(), kind, shapes) != shapes
        {
            parts.agenda.mark_undecided(shapes[0]);
        }
    }
    Ok(())
}

/// Stands in for the caches. It makes contacts now, since the next step would take them as new and wake what sleeps.
pub(super) fn collide_afresh<D: Dim>(parts: &mut Parts<D>, saved: &[SavedPair]) {
    parts.editor().decide_again();
    let Parts { store, solver, bounds, pairs, .. } = parts;
    let (mut scratch, mut scheduler) = (NarrowScratch::default(), Scheduler::default());
    pairs.narrow_phase(store, solver, bounds, &mut Default::default(), &mut scratch, &mut scheduler, Simd::default());

    let unlinked = pairs.unlinked().iter().copied();
    let awake: Vec<u32> = unlinked.filter(|&pair| bounds.trackers().any_awake(pairs.head(pair).bodies)).collect();
    pairs.truncate_unlinked(0);
    awake.into_iter().for_each(|pair| pairs.mark_unlinked(pair));
    for (pair, saved) in (0..).zip(saved) {
        if pairs.is_live(pair) {
            // The next step must still find which of them begin or end.
            pairs.invalidate(pair);
            if let Some(surface) = saved.surface.filter(|_| pairs.head(pair).shapes == saved.shapes) {
                pairs.customize(solver, pair, surface);
            }
        }
    }
}
