//! Which contacts are too delicate for the plain solver. Only bodies outside a crowd get more, since in one nobody
//! could tell the difference, and the cost would grow with it.

use super::collide::PlacedPair;
use super::narrow::{NarrowPhase, Worker};
use crate::base::Dim;
use crate::bounds::is_in_swarm;
use scruff_math::prelude::*;
use scruff_solver::{Method, ROCKING_IMPACT};

impl<D: Dim> NarrowPhase<'_, D> {
    #[inline(always)]
    pub fn is_crowded(&self, pair: u32) -> bool {
        let [first, second] = self.heads[pair as usize].bodies;
        self.trackers[second].is_crowded() || self.trackers[first].is_crowded()
    }

    /// Asks for the method that a pair's fresh manifolds need, and says whether that is the direct one.
    #[inline(never)]
    pub fn request_method(&self, subject: &PlacedPair<D>, rocks: bool, bounces: bool, worker: &mut Worker<D>) -> bool {
        let (mut method, head) = (Method::PLAIN, &self.heads[subject.pair as usize]);
        let is_driven = !self.trackers[head.bodies[0]].dynamic && self.trackers[head.bodies[0]].is_awake();
        let teeters = rocks && self.teeters(subject, &worker.manifolds);
        for manifold in &worker.manifolds {
            let speeds = manifold.points().iter().filter_map(|point| {
                let velocity = |side: usize| subject.bodies[side].velocity_at(point.position - subject.centers[side]);
                let speed = (velocity(0) - velocity(1)).dot(manifold.normal);
                (point.separation < 1.2 * speed * self.dt).then_some(speed)
            });
            // Gravity may yet add to it.
            let speed = speeds.fold(0.0, Real::at_least) / (0.8 * self.hit_speed);
            let shape = subject.shapes[1];
            let is_round = || !shape.geometry.is_convex() || self.is_rounded(self.radii(subject, manifold));
            let rolls_off_center = rocks && shape.turning_reach > 0.0 && is_round();
            let is_pressed =
                is_driven && manifold.points().iter().any(|point| point.separation < -self.tolerances.slop);
            if is_pressed || (bounces && speed > 1.0) || rolls_off_center || teeters {
                method = Method::DIRECT;
            } else if manifold.count > 1 && speed > if rocks { ROCKING_IMPACT } else { 1.0 } {
                method = method.max(Method::FINE);
            }
        }
        if method == Method::PLAIN {
            return false;
        }
        if is_in_swarm(self.broadphase, self.shapes, head.shapes[1], self.simd) {
            worker.swarming.push(head.bodies[1]);
            return false;
        }
        worker.requests.push((head.bodies[1], method));
        method == Method::DIRECT
    }
}
