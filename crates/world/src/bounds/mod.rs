//! The broad phase, and what tells when its boxes must be renewed.
//!
//! Each shape has a *fat AABB*: its bounds with a margin, which serves until the shape leaves it. Each body has a
//! tracker, whose odometer says without looking at any shape that it cannot have left yet.

mod finalize;
mod tracker;

pub(crate) use finalize::Finalized;
pub(crate) use tracker::{Trackers, deadline};

use crate::base::{AABB_MARGIN, AABB_MARGIN_SHARE, Dim, SWARM};
use crate::store::{BodyType, ShapeRecord, Shapes, Store};
use scruff_broadphase::{Broadphase, Class, Classes};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Simd, Vect, clone_in_place};
use scruff_solver::{BodyState, Solver};
use scruff_tasks::Scheduler;

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Bounds<D: Dim> {
        broadphase: Broadphase<D>,
        trackers: Trackers,
    }
}

impl<D: Dim> Bounds<D> {
    #[inline(always)]
    pub fn broadphase(&self) -> &Broadphase<D> {
        &self.broadphase
    }

    #[inline(always)]
    pub fn trackers(&self) -> &Trackers {
        &self.trackers
    }

    #[inline(always)]
    pub fn trackers_mut(&mut self) -> &mut Trackers {
        &mut self.trackers
    }

    /// It does nothing unless the shape is active.
    pub fn insert_shape(&mut self, store: &Store<D>, solver: &Solver<D>, shape: u32) {
        let record = store.shape(shape);
        if !record.is_active {
            return;
        }
        let dynamic = store.body(record.body).spec.body_type == BodyType::Dynamic || store.walks(record.body);
        self.broadphase.insert(
            shape,
            fat_aabb(store, solver, shape),
            if dynamic { Class::Moving } else { Class::Static },
        );
        if !dynamic && record.spec.sensor {
            self.broadphase.set_watchful(shape, true);
        }
        self.trackers.expire_bounds(record.body);
    }

    pub fn remove_shape(&mut self, shape: u32) {
        self.broadphase.remove(shape);
    }

    /// Drops what is kept for removed shapes, and for the bodies from this slot on.
    pub fn trim(&mut self, bodies: usize) {
        self.broadphase.trim();
        self.trackers.by_body.truncate(bodies);
        self.trackers.odometers.truncate(bodies);
    }

    /// Has the next search report all of a shape's overlaps, as if they were new.
    pub fn refresh(&mut self, shape: u32) {
        self.broadphase.refresh(shape);
    }

    /// Grows the fat AABB of a shape that has changed its form, if it must. A vast one is costly to move.
    pub fn cover(&mut self, store: &Store<D>, solver: &Solver<D>, shape: u32) {
        let (needed, present) = (fat_aabb(store, solver, shape), self.broadphase.bounds(shape));
        if !present.contains(&needed) {
            self.broadphase.set_bounds(shape, needed.union(present));
        }
        self.trackers.expire_bounds(store.shape(shape).body);
    }

    /// Gives a body's shapes new fat AABBs, where they are now.
    pub fn refit(&mut self, store: &Store<D>, solver: &Solver<D>, body: u32) {
        self.set_aabbs(store, body, |shape| fat_aabb(store, solver, shape));
    }

    /// As [`Bounds::refit`], and the boxes also cover the `travel` that brought the body here.
    pub fn refit_swept(&mut self, store: &Store<D>, solver: &Solver<D>, body: u32, travel: Vect<D>) {
        self.set_aabbs(store, body, |shape| fat_aabb(store, solver, shape).swept(-travel));
    }

    /// As [`Bounds::refit`], and the boxes also cover the body's whole path.
    pub fn refit_path(&mut self, store: &Store<D>, solver: &Solver<D>, body: u32) {
        self.set_aabbs(store, body, |shape| {
            along_path(fat_aabb(store, solver, shape), store.shape(shape), solver.body(body))
        });
    }

    fn set_aabbs(&mut self, store: &Store<D>, body: u32, aabb_of: impl Fn(u32) -> Aabb<D>) {
        store.active_shapes(body).for_each(|shape| self.broadphase.set_bounds(shape, aabb_of(shape)));
        self.trackers.expire_bounds(body);
    }

    /// Puts back a fat AABB that was saved.
    #[cfg(feature = "serde")]
    pub fn restore_aabb(&mut self, shape: u32, aabb: Aabb<D>) {
        self.broadphase.set_bounds(shape, aabb);
    }

    /// Lists in `found` the shapes whose fat AABBs have come to overlap, if they are `wanted`. If there are more than
    /// `most` it lists none and gives false, and the next search starts afresh.
    pub fn find_new_overlaps(
        &mut self,
        most: usize,
        wanted: impl Fn(&Trackers, [u32; 2]) -> bool + Sync,
        found: &mut Vec<(u32, u32)>,
        scratch: &mut scruff_broadphase::Scratch,
        scheduler: &mut Scheduler,
        simd: Simd,
    ) -> bool {
        self.broadphase.find_new_pairs_up_to(
            most,
            simd,
            scheduler,
            scratch,
            &|a, b| wanted(&self.trackers, [a, b]),
            found,
        )
    }
}

/// Two fat AABBs that do not overlap hold shapes too far apart for a contact.
fn fat_aabb<D: Dim>(store: &Store<D>, solver: &Solver<D>, shape: u32) -> Aabb<D> {
    let (record, settings) = (store.shape(shape), store.settings());
    let is_static = store.body(record.body).spec.body_type == BodyType::Static;
    let margin = if is_static { 0.0 } else { aabb_margin(record, settings.length_unit) };
    store.shape_bounds(solver, shape).grown(0.5 * settings.tolerances().speculative + margin)
}

/// Whether a shape has so many loose ones around it that they are a crowd, although they do not touch.
pub(crate) fn is_in_swarm<D: Dim>(broadphase: &Broadphase<D>, shapes: &Shapes<D>, shape: u32, simd: Simd) -> bool {
    let ((most, range), mut count) = (SWARM, 0);
    broadphase.query(
        simd,
        &broadphase.bounds(shape).grown(range * shapes[shape].reach),
        Classes::MOVING,
        &mut |other| {
            count += usize::from(shapes[other].body != shapes[shape].body);
            count <= most
        },
    );
    count > most
}

/// Grows a shape's bounds at the end of its body's path to cover all of that.
#[inline]
pub(crate) fn along_path<D: Dim>(bounds: Aabb<D>, shape: &ShapeRecord<D>, state: &BodyState<D>) -> Aabb<D> {
    bounds.swept(-state.travel).grown(shape.turning_reach * state.turn.length().at_most(2.0))
}

fn aabb_margin<D: Dim>(shape: &ShapeRecord<D>, length_unit: f32) -> f32 {
    (AABB_MARGIN_SHARE * shape.reach).at_most(AABB_MARGIN * length_unit)
}
