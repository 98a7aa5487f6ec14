//! Giving the solver a body's mass, and the other numbers that say how it answers forces.

use super::Editor;
use crate::base::Dim;
use crate::store::{BodyType, Extent, Weight};
use scruff_math::Ang;
use scruff_math::prelude::*;

/// Moments of inertia closer than this share are taken as equal, and give no gyroscopic torque.
const EVEN_INERTIA: f32 = 1e-5;

impl<D: Dim> Editor<'_, D> {
    /// Gives the solver and the tracker what follows from the body's properties and its weight.
    pub fn set_mass(&mut self, body: u32, weight: Weight<D>) {
        let extent = self.store.measure(body, weight.1);
        self.set_mass_and_extent(body, weight, extent);
    }

    fn set_mass_and_extent(&mut self, body: u32, (mass, center, inertia): Weight<D>, extent: Extent) {
        self.store.set_mass(body, mass);
        let spec = &self.store.body(body).spec;
        let walker = self.store.body(body).character.filter(|_| self.store.walks(body));
        self.bounds.trackers_mut().set_properties(body, spec, extent, walker.is_some());

        let dynamic = spec.body_type == BodyType::Dynamic;
        let (moves, turns) = spec.locks.freedom::<D>();
        let if_dynamic = |value: f32| if dynamic { value } else { 0.0 };
        let mean = inertia.trace() / D::SPINS as f32;
        let unevenness = inertia - Tensor::diagonal(Linear::splat(mean));
        let tumbles = turns.least() > 0.0 && unevenness.as_ref().iter().any(|entry| entry.abs() > EVEN_INERTIA * mean);

        let params = self.solver.params_mut(body);
        params.inverse_mass = moves * mass.inverse_or_zero();
        params.turns = if mean > 0.0 { turns } else { Ang::<D>::zero() };
        (params.inertia, params.center, params.dynamic) = (inertia, center, if_dynamic(1.0));
        params.gyroscopic = if tumbles { 1.0 } else { 0.0 };
        params.gravity_scale = spec.gravity_scale;
        params.linear_damping = if_dynamic(spec.linear_damping);
        params.angular_damping = if_dynamic(spec.angular_damping);
        if let Some(character) = walker {
            params.inverse_mass = Linear::splat(1.0 / self.store.character(character).spec.inertial_mass());
            (params.dynamic, params.gravity_scale) = (1.0, 0.0);
        } else if !dynamic {
            (params.force, params.torque) = Default::default();
        }

        let state = self.solver.body_mut(body);
        state.arm = state.pose.rotation.rotate(center);
        self.set_velocities(body, self.solver.body(body).velocity, self.solver.body(body).spin);
    }

    /// Gives a body the weight of its changed shapes. Its points keep their velocities.
    ///
    /// What must visit all its shapes is done once between two steps, however many change: the first change disturbs it,
    /// and the step [measures](Editor::measure_reshaped) it.
    pub(super) fn reweigh(&mut self, body: u32) {
        if self.store.body(body).spec.body_type == BodyType::Static {
            return;
        }
        let (weight, state) = (self.store.weight_of(body), self.solver.body_mut(body));
        state.velocity = state.velocity_at(state.pose.rotation.rotate(weight.1) - state.arm);
        self.set_mass_and_extent(body, weight, self.bounds.trackers()[body].extent);
        if self.store.set_reshaped(body, true) {
            self.wake(body);
        } else {
            self.agenda.reshaped.push(body);
            self.disturb(body);
        }
    }

    pub(super) fn measure_reshaped(&mut self) {
        for body in self.agenda.reshaped.drain(..) {
            if self.store.bodies().try_at(body).is_some() && self.store.set_reshaped(body, false) {
                let (extent, trackers) =
                    (self.store.measure(body, self.solver.params(body).center), self.bounds.trackers_mut());
                trackers.set_properties(body, &self.store.body(body).spec, extent, trackers[body].walks);
            }
        }
    }
}
