//! Measures of a whole world.

use super::world::World;
use crate::base::Dim;
use crate::parts::Parts;
use scruff_math::Vect;
use scruff_math::prelude::*;

impl<D: Dim> World<D> {
    /// The kinetic energy of all enabled dynamic bodies (J).
    pub fn kinetic_energy(&self) -> f32 {
        (D::entries().totals)(self).0
    }

    /// The momentum of all enabled dynamic bodies (kg m/s).
    pub fn momentum(&self) -> D::Point {
        (D::entries().totals)(self).1.into()
    }

    /// How deep the deepest two colliding shapes are in each other (m), asleep or not; 0 if none overlap. It measures
    /// every pair that had a contact in the last step.
    pub fn deepest_penetration(&self) -> f32 {
        (D::entries().deepest_penetration)(self)
    }

    /// Kinetic energy and momentum, summed in the order of ids.
    pub(super) fn totals(&self) -> (f32, Vect<D>) {
        let (mut energy, mut momentum) = (0.0, [0.0; 3]);
        for body in self.bodies().filter(|body| body.mass() > 0.0 && body.is_enabled()) {
            energy += f64::from(body.kinetic_energy());
            for axis in 0..D::DIM {
                momentum[axis] += f64::from(body.mass()) * f64::from(body.motion().velocity[axis]);
            }
        }
        (energy as f32, Linear::from_fn(|axis| momentum[axis] as f32))
    }

    pub(super) fn measure_penetration(&self) -> f32 {
        let Parts { store, solver, pairs, .. } = &self.parts;
        let colliding =
            pairs.all().filter(|&pair| pairs.state(pair).is_bond() && pairs.contacts_of(pair).next().is_some());
        let separations = colliding.filter_map(|pair| store.separation(solver, pairs.head(pair).shapes));
        separations.fold(0.0, |deepest, separation| (-separation.distance).at_least(deepest)) + 0.0
    }
}
