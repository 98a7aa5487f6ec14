//! Near misses. A contact that is made ahead of time is a whole plane, and would stop a body at an edge that it only
//! passes.

use super::collide::PlacedPair;
use super::narrow::{NarrowPhase, Worker};
use crate::base::{Dim, FAST_SHARE};
use scruff_geom::query::{Sweep, first_touch};
use scruff_math::Pose;
use scruff_math::prelude::*;
use scruff_narrowphase::{Manifold, Neighbours, PairCache, Placed, collide};

/// A plane is tested by taking the shapes this many slops through it.
const TRIAL_SLOPS: f32 = 0.5;

impl<D: Dim> NarrowPhase<'_, D> {
    /// Whether fast shapes that are still apart will miss each other in this step.
    #[inline]
    pub fn flies_past(&self, subject: &PlacedPair<D>, manifolds: &[Manifold<D>]) -> bool {
        let PlacedPair { shapes, bodies, placed, centers, .. } = subject;
        let travel = (bodies[1].velocity - bodies[0].velocity) * self.dt;
        let fast = (FAST_SHARE * shapes[1].inner_radius).at_least(self.tolerances.speculative);
        let points =
            || manifolds.iter().flat_map(|manifold| manifold.points().iter().map(move |point| (manifold, point)));
        if travel.length_squared() <= fast * fast
            || points().any(|(_, point)| point.separation <= self.tolerances.slop)
            || points().all(|(manifold, point)| point.separation + manifold.normal.dot(travel) >= 0.0)
        {
            return false;
        }
        let paths = [0, 1].map(|side| {
            let local = Pose::new(placed[side].pose.position - centers[side], placed[side].pose.rotation);
            let (travel, turn) = (bodies[side].velocity * self.dt, bodies[side].spin * self.dt);
            Sweep::still(&Pose::at(centers[side])).moving(travel).turning(turn).carrying(local)
        });
        first_touch(placed[1].geometry, &paths[1], placed[0].geometry, &paths[0], 1.0, self.tolerances.slop).is_none()
    }

    /// Tries a plane that is about to be reached. If the shapes are still apart beyond it, the manifold
    /// from there takes its place. It says whether the shapes are apart and closing, and so must be looked at again.
    #[inline]
    pub fn look_past_edges(
        &self,
        subject: &PlacedPair<D>,
        neighbours: Option<Neighbours<D>>,
        worker: &mut Worker<D>,
    ) -> bool {
        let [manifold] = &worker.manifolds[..] else { return false };
        let fall = if self.is_between_dynamic_bodies(subject.pair) { Linear::zero() } else { self.gravity * self.dt };
        let travel = (subject.bodies[1].velocity - subject.bodies[0].velocity + fall) * self.dt;
        let gap = manifold.deepest().separation;
        let (closing, slop) = (-travel.dot(manifold.normal), self.tolerances.slop);
        if gap <= 0.01 * slop || closing <= gap {
            return gap > 0.01 * slop && closing > 0.0;
        }
        let shift = travel * ((gap + TRIAL_SLOPS * slop) / closing).at_most(2.0);
        let [first, second] = &subject.placed;
        let moved = Placed { pose: Pose::new(second.pose.position + shift, second.pose.rotation), ..*second };
        collide(
            first,
            &moved,
            self.tolerances_for(subject.shapes),
            neighbours,
            &mut PairCache::default(),
            &mut worker.collide,
            &mut worker.later,
        );
        if worker.later.iter().flat_map(Manifold::points).all(|point| point.separation > 0.0) {
            for Manifold { normal, points, count, .. } in &mut worker.later {
                for point in &mut points[..*count] {
                    (point.position, point.separation) =
                        (point.position - shift, (point.separation - normal.dot(shift)).at_least(0.0));
                }
            }
            std::mem::swap(&mut worker.manifolds, &mut worker.later);
        }
        true
    }
}
