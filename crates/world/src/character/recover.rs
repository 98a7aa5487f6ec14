//! Getting a character out of what it is in, and back to the gap that it keeps.

use super::planes::Planes;
use super::surroundings::{Surroundings, Touch};
use super::walk::Walk;
use crate::base::Dim;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// The gaps that it tries for in turn, as shares of its skin. A tight place may only have room for the last.
const CLEARANCES: [f32; 3] = [1.0, 0.5, 0.1];

/// The most pushes towards one clearance.
const MAX_PUSHES: usize = 24;

/// It is pushed out by at most this many times its depth, so a press that is nearly flat crushes it.
const MAX_LEVERAGE: f32 = 8.0;

/// A buried character looks for room at this many distances, half its inner radius apart at first.
const ESCAPE_DISTANCES: usize = 40;

impl<D: Dim> Surroundings<'_, D> {
    pub fn recover(&self, walk: &mut Walk<D>) {
        let is_standing = walk.footing.is_some();
        let pushed = CLEARANCES.iter().find_map(|share| self.push_out(walk.offset, share * self.skin, is_standing));
        let is_free = || self.nearest(walk.offset, -0.02 * self.skin, |touch| !self.is_dynamic(touch.shape)).is_none();
        // One that is being crushed must not get away through the press.
        let is_pressed = || self.character.crushed || (self.after_step && self.is_disturbed());
        let found = pushed
            .or_else(|| is_free().then_some(walk.offset))
            .or_else(|| if is_pressed() { None } else { self.escape(walk.offset) });
        (walk.offset, walk.crushed) = (found.unwrap_or(walk.offset), found.is_none());
    }

    /// What is farthest inside `clearance`. A dynamic body is left to the solver, unless it is underfoot.
    pub fn intruder(&self, offset: Vect<D>, clearance: f32) -> Option<(f32, Touch<D>)> {
        self.nearest(offset, clearance - 0.02 * self.skin, |touch| {
            !self.is_dynamic(touch.shape) || self.is_ground(touch)
        })
    }

    /// The nearest place to `start` with `clearance` all round, as far as the planes of its obstacles tell.
    fn push_out(&self, start: Vect<D>, clearance: f32, is_standing: bool) -> Option<Vect<D>> {
        let spec = &self.character.spec;
        let (mut planes, mut push, mut deepest) = (Planes::<D>::default(), Vect::<D>::zero(), 0.0);
        // Short pushes cannot take its middle through a thin wall unseen.
        let stride = (0.5 * self.view.store.shape(self.character.shape).inner_radius).at_least(self.skin);
        for _ in 0..MAX_PUSHES {
            let Some((distance, Touch { normal, .. })) = self.intruder(start + push, clearance) else {
                return Some(start + push);
            };
            let (mut normal, mut depth) = (normal, clearance - distance);
            if is_standing && normal.dot(spec.up) > 0.0 && !spec.is_walkable(normal) {
                // A steep slope must not lift it off the ground.
                let sideways = spec.horizontal(normal);
                (normal, depth) = (sideways / sideways.length(), depth / sideways.length());
            }
            deepest = depth.at_least(deepest);
            planes.push(normal, normal.dot(push) + depth);
            let goal = planes.nearest_to(Linear::zero()).filter(|goal| goal.length() <= MAX_LEVERAGE * deepest)?;
            push += (goal - push).capped(stride);
        }
        None
    }

    /// The nearest free place along up, which wins a tie, or along an axis.
    fn escape(&self, start: Vect<D>) -> Option<Vect<D>> {
        let stride = (0.5 * self.view.store.shape(self.character.shape).inner_radius).at_least(self.skin);
        let axes = (0..D::DIM).flat_map(|axis| [Vect::<D>::axis(axis), -Vect::<D>::axis(axis)]);
        let directions = std::iter::once(self.character.spec.up).chain(axes);
        let distances =
            std::iter::successors(Some(stride), |distance| Some(distance + stride.at_least(0.15 * distance)));
        distances.take(ESCAPE_DISTANCES).find_map(|distance| {
            let mut places = directions.clone().map(|direction| start + direction * distance);
            places.find(|&place| self.intruder(place, self.skin).is_none())
        })
    }
}
