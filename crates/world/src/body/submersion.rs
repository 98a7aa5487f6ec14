//! How much of a body is in fluids.

use crate::state::State;
use crate::{Dim, Interaction};
use scruff_broadphase::Classes;
use scruff_geom::{SubmersionScratch, submersion};
use scruff_math::prelude::*;
use scruff_math::{Simd, Vect};

impl<D: Dim> State<D> {
    pub fn submerged_fraction(&self, body: u32) -> f32 {
        let (mut whole, mut submerged, mut scratch) = (0.0, 0.0, SubmersionScratch::default());
        for &shape in self.bodies[body].shapes.iter() {
            let record = &self.shapes[shape];
            let volume = record.geometry.mass_properties(1.0).mass;
            if volume > 0.0 && !record.spec.sensor && record.spec.fluid().is_none() {
                submerged += self.volume_in_fluids(shape, &mut scratch).at_most(volume);
                whole += volume;
            }
        }
        (submerged * whole.inverse_or_zero()).at_most(1.0)
    }

    fn volume_in_fluids(&self, shape: u32, scratch: &mut SubmersionScratch<D>) -> f32 {
        let mut media = Vec::new();
        self.broadphase.query(Simd::BASELINE, &self.shape_bounds(shape), Classes::ALL, &mut |other| {
            if self.shapes[other].spec.fluid().is_some() && self.meets([shape, other]) == Some(Interaction::Fluid) {
                media.push(other);
            }
            true
        });
        // The order of a sum reaches its last bit.
        media.sort_unstable();
        let origin = self.solver.body(self.shapes[shape].body).pose.position;
        let (geometry, pose) = self.placed(shape, origin);
        let overlaps = media.into_iter().filter_map(|medium| {
            let (medium, medium_pose) = self.placed(medium, origin);
            submersion(geometry, &pose, medium, &medium_pose, Vect::<D>::axis(1), scratch)
        });
        overlaps.fold(0.0, |volume, overlap| volume + overlap.volume)
    }

    /// How two shapes would interact if their bodies were dynamic and not jointed.
    pub fn meets(&self, shapes: [u32; 2]) -> Option<Interaction> {
        let [own, other] = shapes.map(|shape| self.shapes[shape].party(true));
        scruff_filter::decide(own, other, &self.groups, || false).interaction()
    }
}
