//! Pairs of shapes that are near each other, as saved: which have begun, and what pre listeners made of them.

use super::plain::existing;
use super::{Checked, ensure};
use crate::pairs::{PairState, order_of};
use crate::state::State;
use crate::{Dim, Interaction, World, check};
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
    /// First the one that is not dynamic, the medium, or the sensor.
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
pub(super) fn in_order<D: Dim>(state: &State<D>) -> Vec<u32> {
    let mut pairs: Vec<u32> = (0..state.pairs.heads.len() as u32).filter(|&pair| state.pairs.is_live(pair)).collect();
    pairs.sort_unstable_by_key(|&pair| state.pairs.heads[pair as usize].order());
    pairs
}

impl SavedPair {
    pub fn of<D: Dim>(state: &State<D>, pair: u32) -> Self {
        let head = &state.pairs.heads[pair as usize];
        let PairState { touching, passing, ignored, customized, .. } = state.pairs.states[pair as usize];
        let contact = state.pairs.contacts_of(pair).next().filter(|_| customized);
        let surface = contact.map(|contact| state.solver.contact(contact).surface);
        let surface = surface.map(|surface| [surface.friction, surface.restitution]);
        Self { kind: SavedInteraction::of(head.kind), shapes: head.shapes, touching, passing, ignored, surface }
    }
}

/// Once all else is there. Each pair gets its place in `pairs` as its index.
pub(super) fn read<D: Dim>(state: &mut State<D>, pairs: &[SavedPair]) -> Checked {
    ensure(pairs.is_sorted_by(|a, b| order_of(a.shapes) < order_of(b.shapes)), "the pairs are out of order")?;
    for &SavedPair { kind, shapes, touching, passing, ignored, surface } in pairs {
        let body_of = |shape| existing(&state.shapes, shape).map(|shape| state.shapes[shape].body);
        ensure(body_of(shapes[0])? != body_of(shapes[1])?, "a pair is within one body")?;
        let [friction, restitution] = surface.unwrap_or_default();
        check::within("friction", friction, 0.0, f32::MAX)?;
        check::within("restitution", restitution, 0.0, 1.0)?;

        let kind = kind.read();
        let pair = state.create_pair(kind, shapes);
        let overlapping = touching && kind != Interaction::Collision;
        state.pairs.states[pair as usize] =
            PairState { touching, overlapping, passing, ignored, ..PairState::default() };
        // A change since the last step may have left it to be decided again.
        if state.decide(shapes).interaction() != Some(kind) || state.arranged(kind, shapes) != shapes {
            state.agenda.undecided.push(shapes[0]);
        }
    }
    Ok(())
}

/// Stands in for the caches. It makes contacts now, since the next step would take them as new and wake what sleeps.
pub(super) fn measure_afresh<D: Dim>(world: &mut World<D>, saved: &[SavedPair]) {
    world.state.decide_again();
    world.measure_pairs(&mut crate::StepReport::default());
    world.scratch.candidates.clear();

    let state = &mut world.state;
    let State { agenda, pairs, trackers, .. } = state;
    let is_awake = |pair: u32| pairs.heads[pair as usize].bodies.iter().any(|&body| trackers[body as usize].is_awake());
    agenda.unlinked_pairs.retain(|&pair| is_awake(pair));
    for (pair, saved) in (0..).zip(saved) {
        if !state.pairs.is_live(pair) {
            continue;
        }
        // The next step must still find which of them begin or end.
        state.pairs.invalidate(pair);
        let Some(custom) = saved.surface.filter(|_| state.pairs.heads[pair as usize].shapes == saved.shapes) else {
            continue;
        };
        state.pairs.states[pair as usize].customized = true;
        for contact in state.pairs.contacts_of(pair) {
            let surface = &mut state.solver.contact_mut(contact).surface;
            [surface.friction, surface.restitution] = custom;
        }
    }
}
