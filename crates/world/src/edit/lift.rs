//! Putting on top what the ground has risen under. A surface has no inside, so no contact would bring it back.

use super::{Editor, View};
use crate::base::Dim;
use scruff_filter::Interaction;
use scruff_geom::{Geometry, query};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};
use std::collections::BTreeMap;

/// A contact carries the body that it faces, if within 60° of up: the cosine.
const CARRYING: f32 = 0.5;

/// What was over a surface before that changed.
pub(super) struct Riders<D: Dim> {
    ground: u32,
    up: Vect<D>,
    /// Each with how far the ground was under its middle.
    shapes: Vec<(u32, Option<f32>)>,
    /// For each wheel on it: its chassis, its hub, and how far the ground was under that.
    wheels: Vec<(u32, Vect<D>, f32)>,
}

/// A surface, seen from a point.
struct Ground<'a, D: Dim> {
    geometry: &'a Geometry<D>,
    pose: Pose<D>,
    up: Vect<D>,
    /// All of it is lower.
    top: f32,
}

impl<'a, D: Dim> Ground<'a, D> {
    fn seen_from(view: View<'a, D>, ground: u32, up: Vect<D>, origin: Vect<D>) -> Self {
        let (geometry, pose) = view.store.placed(view.solver, ground, origin);
        let (bounds, local_up) = (geometry.bounds(&Pose::default()), pose.rotation.unrotate(up));
        let top = pose.transform(bounds.center()).dot(up) + bounds.half_extents().dot(local_up.abs());
        Self { geometry, pose, up, top: top.at_least(0.0) + view.store.settings().tolerances().speculative }
    }

    /// How far its highest face over the point is.
    fn above(&self) -> Option<f32> {
        let hit = query::cast_ray(self.geometry, &self.pose, self.up * self.top, -self.up, self.top)?;
        Some(self.top - hit.fraction)
    }

    /// How far its first face under the point is.
    fn below(&self) -> Option<f32> {
        query::cast_ray(self.geometry, &self.pose, Vect::<D>::zero(), -self.up, f32::MAX).map(|hit| hit.fraction)
    }
}

fn middle_of<D: Dim>(view: View<'_, D>, shape: u32) -> Vect<D> {
    view.store.shape_bounds(view.solver, shape).center()
}

impl<D: Dim> Riders<D> {
    /// Those of `shapes` that are not under `ground`, as in a cave, and the wheels that roll on it.
    pub fn on(view: View<'_, D>, ground: u32, shapes: Vec<u32>) -> Self {
        let View { store, solver, .. } = view;
        let (geometry, pose) = store.placed(solver, ground, Linear::zero());
        let (own_up, against_gravity) = (pose.rotation.rotate(Linear::axis(1)), -store.settings().gravity_vector());
        let up = match geometry.heights() {
            Some(_) => own_up * if own_up.dot(against_gravity) < 0.0 { -1.0 } else { 1.0 },
            None => against_gravity.normalized_or(own_up),
        };
        let over =
            |point: Vect<D>| Some(Ground::seen_from(view, ground, up, point)).filter(|ground| ground.above().is_none());
        let shapes = shapes.into_iter().filter_map(|shape| Some((shape, over(middle_of(view, shape))?.below())));
        let mut wheels = Vec::new();
        for vehicle in store.vehicles_on(store.shape(ground).body) {
            for (wheel, state) in vehicle.spec.wheels.iter().zip(&vehicle.state.wheels) {
                if state.tread.is_some_and(|tread| tread.shape == store.shape_id(ground)) {
                    let hub = solver.body(vehicle.body()).pose.transform(D::vector_in(wheel.position));
                    wheels.extend(over(hub).and_then(|ground| ground.below()).map(|gap| (vehicle.body(), hub, gap)));
                }
            }
        }
        Self { ground, up, shapes: shapes.collect(), wheels }
    }

    /// How far a shape must rise to be on the ground, if contacts cannot be left to see to that.
    fn rise_of(&self, view: View<'_, D>, shape: u32, gap_before: Option<f32>) -> Option<f32> {
        let (middle, slop) = (middle_of(view, shape), view.store.settings().slop_in_force());
        let (ground, record) = (Ground::seen_from(view, self.ground, self.up, middle), view.store.shape(shape));
        // A mesh may as well have gained a roof. Its floor has risen only if it is gone from under the shape.
        if ground.geometry.heights().is_none() {
            gap_before.filter(|&before| ground.below().is_none_or(|now| now > before + slop))?;
        }
        let (geometry, pose) = view.store.placed(view.solver, shape, middle);
        let height = ground.top + 2.0 * record.reach;
        let start = Pose::new(pose.position + self.up * height, pose.rotation);
        let hit = query::cast_shape(geometry, &start, self.up * -height, ground.geometry, &ground.pose, 1.0, 0.0)?;
        let rise = (1.0 - hit.fraction) * height;
        (rise * hit.normal.dot(self.up) > slop.at_most(0.5 * record.inner_radius)).then_some(rise)
    }
}

impl<D: Dim> Editor<'_, D> {
    /// Lifts each rider that is now in the ground or under it, with all that it carries or is jointed to.
    pub(super) fn lift(&mut self, riders: &Riders<D>) {
        let (view, slop) = (self.view(), self.store.settings().slop_in_force());
        let buried = |&(shape, gap)| Some((riders.rise_of(view, shape, gap)?, view.store.shape(shape).body));
        let mut rises: Vec<(f32, u32)> = riders.shapes.iter().filter_map(buried).collect();
        for &(chassis, hub, gap) in &riders.wheels {
            let ground = Ground::seen_from(self.view(), riders.ground, riders.up, hub);
            let rise = ground.below().map(|now| gap - now).or_else(|| ground.above().map(|over| gap + over));
            rises.extend(rise.filter(|&rise| rise > slop).map(|rise| (rise, chassis)));
            if rise.is_none_or(|rise| rise.abs() > 0.01 * slop) {
                self.wake_dynamic(chassis);
            }
        }
        // The highest come first, so each body keeps the greatest rise that reaches it.
        rises.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let (mut lifted, mut queue) = (BTreeMap::new(), Vec::new());
        for (rise, seed) in rises {
            queue.push(seed);
            while let Some(body) = queue.pop() {
                if self.bounds.trackers()[body].dynamic && !lifted.contains_key(&body) {
                    lifted.insert(body, rise);
                    queue.extend(carried_by(self.view(), body, riders.up));
                }
            }
        }
        for (body, rise) in lifted {
            let pose = self.solver.body(body).pose;
            self.teleport(body, Pose::new(pose.position + riders.up * rise, pose.rotation));
        }
    }
}

/// The bodies that rest or roll on `body`, or are jointed to it.
fn carried_by<D: Dim>(
    View { store, solver, pairs, .. }: View<'_, D>,
    body: u32,
    up: Vect<D>,
) -> impl Iterator<Item = u32> {
    let resting = store.active_shapes(body).flat_map(|shape| pairs.of_shape(shape)).filter_map(move |pair| {
        let head = pairs.head(pair);
        let (other, sign) = if head.bodies[0] == body { (head.bodies[1], 1.0) } else { (head.bodies[0], -1.0) };
        let carries = pairs.contacts_of(pair).any(|id| sign * solver.contact(id).patch.normal.dot(up) > CARRYING);
        (head.kind == Interaction::Collision && pairs.state(pair).is_bond() && carries).then_some(other)
    });
    let rolling = store.wheel_bonds(body).filter(move |&other| {
        store
            .body(other)
            .vehicle
            .is_some_and(|vehicle| store.ground_under(store.vehicle(vehicle)).any(|own| own == body))
    });
    let holding = store.active_joints(body).map(|joint| store.joint(joint)).filter(|joint| joint.spec.holds());
    resting.chain(rolling).chain(holding.flat_map(|joint| joint.bodies))
}
