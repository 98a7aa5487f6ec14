//! Finding the ground under a wheel.
//!
//! A ray down its suspension gives a plane, on which the tyre is then placed exactly. Where the ground may have an edge
//! within the tyre's reach, the tyre's own shape is cast too, so it rolls up kerbs and over gaps.

use super::hub::Hub;
use crate::base::{Dim, ONE_WAY_COSINE};
use crate::edit::View;
use crate::store::Wheel;
use scruff_broadphase::Classes;
use scruff_filter::Interaction;
use scruff_geom::{Form, Geometry, query};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Simd, Vect};

/// Ground that is steeper against the suspension than this cosine (72°) is a wall, and is left to the chassis.
const STEEPEST: f32 = 0.3;

/// A wheel that goes farther than this share of its radius in a step would meet an edge by chance or not at all, so the
/// ray alone serves.
const SKIPPING_SHARE: f32 = 0.5;

/// Where a wheel stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch<D: Dim> {
    pub shape: u32,
    pub face: u32,
    pub normal: Vect<D>,
    pub compression: f32,
    /// Where it touches, from the chassis's origin.
    pub point: Vect<D>,
    /// The cosine of the ground's tilt against the suspension.
    pub upright: f32,
}

/// What one vehicle's casts share.
pub(super) struct Caster<'a, D: Dim> {
    pub view: View<'a, D>,
    pub simd: Simd,
    pub chassis: u32,
    /// The shape whose filter the wheels have.
    pub filter: Option<u32>,
}

/// A shape near the wheels, measured from the chassis's origin.
struct Ground<'a, D: Dim> {
    shape: u32,
    geometry: &'a Geometry<D>,
    pose: Pose<D>,
    /// A ray tells all that matters of it to a wheel of up to this radius.
    smoothness: f32,
}

impl<D: Dim> Caster<'_, D> {
    /// Gives each wheel's hub its highest ground, with one search for them all.
    pub fn cast(&self, wheels: &[Wheel<D>], hubs: &[Hub<D>], patches: &mut Vec<Option<Patch<D>>>) {
        let View { store, solver, broadphase, .. } = self.view;
        let (chassis, origin) = (solver.body(self.chassis), solver.body(self.chassis).pose.position);
        let room = |(wheel, hub): (&Wheel<D>, &Hub<D>)| {
            let reach = hub.radius.at_least(hub.half_width) + wheel.travel()[0].at_least(wheel.travel()[1]);
            Aabb::<D>::around(origin + hub.position, Linear::splat(reach))
        };
        patches.clear();
        patches.resize(hubs.len(), None);
        let Some(bounds) = wheels.iter().zip(hubs).map(room).reduce(|all, one| all.union(&one)) else { return };
        broadphase.query(self.simd, &bounds, Classes::ALL, &mut |shape| {
            if !self.can_bear(shape) {
                return true;
            }
            let (geometry, pose) = store.placed(solver, shape, origin);
            let stride = (chassis.velocity - solver.body(store.shape(shape).body).velocity).length() * store.last_dt();
            let smoothness = smoothness_of(geometry).at_least(stride / SKIPPING_SHARE);
            let (ground, near) = (Ground { shape, geometry, pose, smoothness }, broadphase.bounds(shape));
            for ((wheel, hub), best) in wheels.iter().zip(hubs).zip(&mut *patches) {
                let patch = room((wheel, hub)).overlaps(near).then(|| self.cast_wheel(hub, wheel.travel(), &ground));
                // The broad phase's order is layout, so a tie goes to the lesser shape.
                let is_higher = |patch: &Patch<D>| {
                    best.is_none_or(|best| (patch.compression, best.shape) > (best.compression, shape))
                };
                *best = patch.flatten().filter(is_higher).or(*best);
            }
            true
        });
    }

    /// For a wheel that can be compressed from `-droop` to `bump`.
    #[inline(always)]
    fn cast_wheel(&self, hub: &Hub<D>, [droop, bump]: [f32; 2], ground: &Ground<'_, D>) -> Option<Patch<D>> {
        let (Ground { shape, geometry, pose, smoothness }, top) = (ground, hub.position + hub.up * bump);
        // A ray that starts inside a solid knows nothing of its surface.
        let ray = query::cast_ray(geometry, pose, top, hub.up * -(droop + bump + 1.5 * hub.radius), 1.0)
            .filter(|hit| hit.fraction > 0.0);
        let patch = ray.and_then(|hit| self.patch(hub, *shape, &hit)).filter(|patch| patch.compression >= -droop);
        if hub.radius <= *smoothness {
            return patch;
        }
        let slop = self.view.store.settings().slop_in_force();
        let lowest = patch.map_or(-droop, |patch| patch.compression + 0.1 * slop);
        let hit = cast_tyre(hub, top, hub.up * (lowest - bump).at_most(0.0), geometry, pose);
        hit.and_then(|hit| self.patch(hub, *shape, &hit)).filter(|patch| patch.compression > lowest).or(patch)
    }

    fn can_bear(&self, shape: u32) -> bool {
        let (store, record) = (self.view.store, self.view.store.shape(shape));
        let meets = |own: u32| store.meets([own, shape]) == Some(Interaction::Collision);
        record.body != self.chassis
            && !self.view.trackers[record.body].walks
            && self.filter.map_or(record.spec.is_solid(), meets)
            && !store.joint_forbids([self.chassis, record.body])
    }

    #[inline(always)]
    fn patch(&self, hub: &Hub<D>, shape: u32, hit: &query::Hit<D>) -> Option<Patch<D>> {
        let (record, query::Hit { point, normal, face, .. }) = (self.view.store.shape(shape), *hit);
        let (rim, upright) = (hub.position + hub.spoke(normal), normal.dot(hub.up));
        let compression = (point - rim).dot(normal) / upright;
        // A one-way shape that the tyre is already deep in lets it go on through.
        let faces_it = |up: Vect<D>| {
            let up = self.view.solver.body(record.body).pose.rotation.rotate(up);
            hit.fraction > 0.0 && compression < hub.radius && up.dot(normal) > ONE_WAY_COSINE
        };
        let holds = upright >= STEEPEST && record.spec.one_way().is_none_or(faces_it);
        holds.then_some(Patch { shape, face, normal, compression, point: rim + hub.up * compression, upright })
    }
}

fn smoothness_of<D: Dim>(geometry: &Geometry<D>) -> f32 {
    match geometry.form() {
        Form::HalfSpace { .. } => f32::MAX,
        Form::Surface(surface) => surface.cell_width().unwrap_or(0.0),
        _ => 0.0,
    }
}

fn cast_tyre<D: Dim>(
    hub: &Hub<D>,
    from: Vect<D>,
    travel: Vect<D>,
    ground: &Geometry<D>,
    pose: &Pose<D>,
) -> Option<query::Hit<D>> {
    let (tyre, rotation) = match D::DIM {
        2 => (Geometry::ball(hub.radius), Rotation::identity()),
        _ => {
            let radii = Vect::<D>::from_fn(|axis| if axis == 0 { hub.half_width } else { hub.radius });
            (Geometry::ellipsoid(radii), D::rotation_between(Linear::axis(0), hub.axle))
        }
    };
    query::cast_shape(&tyre.ok()?, &Pose::new(from, rotation), travel, ground, pose, 1.0, 0.0)
}
