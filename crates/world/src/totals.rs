//! Measures of a whole world.

use crate::{Dim, World};
use scruff_math::Vect;
use scruff_math::prelude::*;

impl<D: Dim> World<D> {
    /// The kinetic energy of all dynamic bodies (J).
    pub fn kinetic_energy(&self) -> f32 {
        (D::entries().totals)(self).0
    }

    /// The momentum of all dynamic bodies (kg m/s).
    pub fn momentum(&self) -> D::Point {
        (D::entries().totals)(self).1.into()
    }

    /// How deep the deepest two colliding shapes are in each other (m), asleep or not; 0 if none overlap. It measures
    /// every pair that had a contact in the last step.
    pub fn deepest_penetration(&self) -> f32 {
        (D::entries().deepest_penetration)(self)
    }

    /// Kinetic energy and momentum, summed in the order of ids.
    pub(crate) fn totals(&self) -> (f32, Vect<D>) {
        let (mut energy, mut momentum) = (0.0, [0.0; 3]);
        for body in self.bodies().filter(|body| body.mass() > 0.0) {
            energy += f64::from(body.kinetic_energy());
            for axis in 0..D::DIM {
                momentum[axis] += f64::from(body.mass()) * f64::from(body.motion().velocity[axis]);
            }
        }
        (energy as f32, Linear::from_fn(|axis| momentum[axis] as f32))
    }

    pub(crate) fn measure_penetration(&self) -> f32 {
        let (state, pairs) = (&self.state, &self.state.pairs);
        let colliding = (0..pairs.heads.len() as u32).filter(|&pair| {
            pairs.is_live(pair) && pairs.states[pair as usize].is_bond() && pairs.contacts_of(pair).next().is_some()
        });
        let separations = colliding.filter_map(|pair| state.separation(pairs.heads[pair as usize].shapes));
        separations.fold(0.0, |deepest, separation| (-separation.distance).at_least(deepest)) + 0.0
    }
}
