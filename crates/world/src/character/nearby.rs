//! The obstacles within reach of one move, found once for all its casts. A convex one is known by a plane that it lies
//! behind, so most casts pass it without a look at its shape.

use super::surroundings::Surroundings;
use crate::base::Dim;
use scruff_broadphase::Classes;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// With more, each cast searches the broad phase.
const MAX_OBSTACLES: usize = 16;

/// A plane is trusted to within this share of the skin.
const DOUBT: f32 = 0.01;

#[derive(Clone, Copy, Default)]
struct Obstacle<D: Dim> {
    shape: u32,
    /// At any offset, the character is at least `distance + normal · offset` away.
    distance: f32,
    normal: Vect<D>,
}

#[derive(Default)]
pub(super) struct Nearby<D: Dim> {
    /// All obstacles within this distance are listed.
    range: f32,
    obstacles: [Obstacle<D>; MAX_OBSTACLES],
    count: usize,
}

impl<D: Dim> Surroundings<'_, D> {
    pub fn survey(&self, range: f32) -> Option<Nearby<D>> {
        let (mut nearby, bounds) = (Nearby { range, ..Nearby::default() }, self.bounds_at(Linear::zero()).grown(range));
        self.view.broadphase.query(self.simd, &bounds, Classes::ALL, &mut |shape| {
            let obstacle = if !self.is_obstacle(shape) {
                None
            } else if self.view.store.shape(shape).geometry.is_convex() {
                let found = self.distance_to(shape, Linear::zero(), range + self.skin);
                found.map(|(distance, touch)| (distance - DOUBT * self.skin, touch.normal))
            } else {
                Some((f32::MIN, Linear::zero()))
            };
            if let Some((distance, normal)) = obstacle {
                nearby
                    .obstacles
                    .get_mut(nearby.count)
                    .into_iter()
                    .for_each(|slot| *slot = Obstacle { shape, distance, normal });
                nearby.count += 1;
            }
            nearby.count <= MAX_OBSTACLES
        });
        (nearby.count <= MAX_OBSTACLES).then_some(nearby)
    }

    /// Visits the obstacles that may come within `reach` as it goes by `travel` from the offset `from`. `visit` gives
    /// the share of the way that still matters.
    pub fn visit_obstacles(&self, from: Vect<D>, travel: Vect<D>, reach: f32, visit: &mut dyn FnMut(u32) -> f32) {
        let (to, broadphase) = (from + travel, self.view.broadphase);
        let farthest = from.length_squared().at_least(to.length_squared()).sqrt() + reach.at_least(0.0);
        if let Some(Nearby { obstacles, count, .. }) = self.nearby.filter(|nearby| farthest <= nearby.range) {
            for &Obstacle { shape, distance, normal } in &obstacles[..*count] {
                if distance + normal.dot(from).at_most(normal.dot(to)) <= reach {
                    visit(shape);
                }
            }
            return;
        }
        let (bounds, mut limit) = (self.bounds_at(from).grown((reach - self.skin).at_least(0.0)), 1.0);
        let mut visit = |shape: u32| {
            limit = if self.is_obstacle(shape) { visit(shape) } else { limit };
            limit
        };
        if travel == Linear::zero() {
            broadphase.query(self.simd, &bounds, Classes::ALL, &mut |shape| visit(shape) >= 0.0);
        } else {
            broadphase.cast(self.simd, bounds.center(), bounds.half_extents(), travel, Classes::ALL, &mut visit);
        }
    }
}
