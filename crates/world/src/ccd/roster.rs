//! Who takes part in a retake, and how each stood when the step began.

use crate::base::{Dim, NONE, some};
use crate::edit::{Editor, View};
use scruff_math::prelude::*;
use scruff_solver::{BodyState, SMALL_ISLAND, SMALL_ISLAND_CONTACTS};
use std::ops::Range;

/// The most bodies in a party, and the most pairs that bond them.
const MAX_BODIES: usize = 2 * SMALL_ISLAND;
const MAX_BONDS: usize = 2 * SMALL_ISLAND_CONTACTS;

/// A body that has been retaken in this step.
#[derive(Clone, Copy)]
pub(super) struct Origin<D: Dim> {
    body: u32,
    party: u32,
    pub state: BodyState<D>,
    pub winding: f64,
}

#[derive(Default)]
pub(super) struct Roster<D: Dim> {
    /// The present party's, by their indices.
    pub bodies: Vec<u32>,
    pub joints: Vec<u32>,
    parties: u32,
    origins: Vec<Origin<D>>,
    /// By body, its place among the origins.
    places: Vec<u32>,
    /// The joints that have been retaken, each with its run of `values`: those of its axes.
    joint_origins: Vec<(u32, Range<usize>)>,
    values: Vec<f32>,
}

impl<D: Dim> Roster<D> {
    pub fn origin(&self, body: u32) -> Option<&Origin<D>> {
        some(*self.places.get(body as usize)?).map(|place| &self.origins[place as usize])
    }

    pub fn is_member(&self, body: u32) -> bool {
        self.bodies.binary_search(&body).is_ok()
    }

    /// Adds the dynamic ones of `seeds`, with their islands and former parties. It adds nobody, and says so, if those
    /// are too many.
    pub fn recruit(&mut self, view: View<'_, D>, seeds: [u32; 2]) -> bool {
        let (former, mut bonds) = (self.bodies.len(), 0);
        let add = |bodies: &mut Vec<u32>, body: u32| {
            if view.trackers[body].dynamic && bodies.len() <= MAX_BODIES && !bodies.contains(&body) {
                bodies.push(body);
            }
        };
        seeds.into_iter().for_each(|body| add(&mut self.bodies, body));
        let mut next = former;
        while let Some(&body) = self.bodies.get(next) {
            next += 1;
            let record = view.store.body(body);
            for pair in record.shapes.iter().flat_map(|&shape| view.pairs.of_shape(shape)) {
                if view.pairs.state(pair).is_bond() {
                    view.pairs.head(pair).bodies.into_iter().for_each(|other| add(&mut self.bodies, other));
                    bonds += 1;
                }
            }
            view.store
                .active_joints(body)
                .flat_map(|joint| view.store.joint(joint).bodies)
                .for_each(|other| add(&mut self.bodies, other));
            if let Some(party) = self.origin(body).map(|origin| origin.party) {
                self.origins
                    .iter()
                    .filter(|origin| origin.party == party)
                    .for_each(|origin| add(&mut self.bodies, origin.body));
            }
            let is_unfit = view.trackers[body].is_crowded() || view.solver.body(body).failed > 0.0;
            if is_unfit || self.bodies.len() > MAX_BODIES || bonds > 2 * MAX_BONDS {
                self.bodies.truncate(former);
                return false;
            }
        }
        self.bodies.sort_unstable();
        self.joints.clear();
        self.joints.extend(self.bodies.iter().flat_map(|&body| view.store.active_joints(body)));
        self.joints.sort_unstable();
        self.joints.dedup();
        true
    }

    /// Puts the party back to the step's start, and wakes it.
    pub fn rewind(&mut self, editor: &mut Editor<'_, D>) {
        self.parties += 1;
        for place in 0..self.joints.len() {
            self.rewind_joint(editor, self.joints[place]);
        }
        for &body in &self.bodies {
            self.places.resize(self.places.len().max(body as usize + 1), NONE);
            if self.places[body as usize] == NONE {
                let BodyState { travel, turn, former_velocity, former_spin, .. } = *editor.view().solver.body(body);
                editor.extend_path(body, -travel, -turn);
                let (mut state, winding) = (*editor.view().solver.body(body), editor.view().trackers[body].winding);
                (state.velocity, state.spin, state.turn) = (former_velocity, former_spin, Linear::zero());
                self.places[body as usize] = self.origins.len() as u32;
                self.origins.push(Origin { body, party: 0, state, winding });
            }
            let origin = &mut self.origins[self.places[body as usize] as usize];
            origin.party = self.parties;
            *editor.motion_mut(body) = origin.state;
            editor.lend().bounds.trackers_mut().set_winding(body, origin.winding);
        }
        self.bodies.iter().for_each(|&body| editor.wake(body));
    }

    fn rewind_joint(&mut self, editor: &mut Editor<'_, D>, joint: u32) {
        let was_stepped = editor.view().trackers.moves_any(editor.view().store.joint(joint).bodies);
        let states = editor.lend().solver.joints_mut().states_mut(joint);
        let known = self.joint_origins.iter().find(|(other, _)| *other == joint).map(|(_, run)| run.clone());
        let run = known.unwrap_or_else(|| {
            let run = self.values.len()..self.values.len() + states.len();
            self.values.extend(states.iter().map(|state| if was_stepped { state.former_value } else { state.value }));
            self.joint_origins.push((joint, run.clone()));
            run
        });
        states.iter_mut().zip(&self.values[run]).for_each(|(state, &value)| state.value = value);
    }

    /// Forgets the step.
    pub fn clear(&mut self) {
        self.origins.drain(..).for_each(|origin| self.places[origin.body as usize] = NONE);
        self.joint_origins.clear();
        self.values.clear();
        self.parties = 0;
    }
}
