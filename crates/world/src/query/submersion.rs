//! How much of a body is in fluids.

use crate::base::Dim;
use crate::edit::View;
use scruff_broadphase::Classes;
use scruff_filter::Interaction;
use scruff_geom::{SubmersionScratch, submersion};
use scruff_math::prelude::*;
use scruff_math::{Simd, Vect};

pub(crate) fn submerged_fraction<D: Dim>(view: View<'_, D>, body: u32) -> f32 {
    let (mut whole, mut submerged, mut scratch) = (0.0, 0.0, SubmersionScratch::default());
    for shape in view.store.active_shapes(body) {
        let record = view.store.shape(shape);
        let volume = record.geometry.mass_properties(1.0).mass;
        if volume > 0.0 && record.spec.is_solid() {
            submerged += volume_in_fluids(view, shape, &mut scratch).at_most(volume);
            whole += volume;
        }
    }
    (submerged * whole.inverse_or_zero()).at_most(1.0)
}

fn volume_in_fluids<D: Dim>(view: View<'_, D>, shape: u32, scratch: &mut SubmersionScratch<D>) -> f32 {
    let mut media = Vec::new();
    view.broadphase.query(Simd::BASELINE, &view.store.shape_bounds(view.solver, shape), Classes::ALL, &mut |other| {
        if view.store.shape(other).spec.fluid().is_some()
            && view.store.meets([shape, other]) == Some(Interaction::Fluid)
        {
            media.push(other);
        }
        true
    });
    // The order of a sum reaches its last bit.
    media.sort_unstable();
    let origin = view.solver.body(view.store.shape(shape).body).pose.position;
    let (geometry, pose) = view.store.placed(view.solver, shape, origin);
    let overlaps = media.into_iter().filter_map(|medium| {
        let (medium, medium_pose) = view.store.placed(view.solver, medium, origin);
        submersion(geometry, &pose, medium, &medium_pose, Vect::<D>::axis(1), scratch)
    });
    overlaps.fold(0.0, |volume, overlap| volume + overlap.volume)
}
