//! Measures a shape's immersion in a fluid: its overlap, its wetted surface, and the rise of the waves around it.

use super::collide::{PlacedPair, overlaps};
use super::narrow::{NarrowPhase, Worker};
use super::pair::PairState;
use crate::base::{Dim, MAX_FORCE, MAX_VALUE, some};
use crate::store::Fluid;
use scruff_geom::{Form, SeaLevel, Wetted, submersion};
use scruff_math::prelude::*;
use scruff_math::{Matrix, Vect};
use scruff_solver::{FormDrag, Immersion};

/// Skin friction, as a share of form drag on the same area. It also keeps a thin plate's drag invertible.
const SKIN_FRICTION: f32 = 2e-3;

/// No wave rises faster (m/s). A sea that does has been put somewhere else, and carries nothing along.
const FASTEST_SWELL: f32 = 10.0;

/// At the depth of so many cells, water has half the speed of the waves over it.
const SWELL_CELLS: f32 = 8.0;

impl<D: Dim> NarrowPhase<'_, D> {
    /// Gives the allowance.
    #[inline(never)]
    pub fn immerse(&self, subject: &PlacedPair<D>, state: &mut PairState<D>, worker: &mut Worker<D>) -> f32 {
        let PlacedPair { pair, shapes, bodies, placed: [medium, immersed], centers } = *subject;
        let Some(fluid) = shapes[0].spec.fluid() else { return -1.0 };
        let gravity = fluid.gravity_or(self.gravity);
        let up = (-gravity).normalized_or(Linear::axis(1));
        let overlap =
            submersion(immersed.geometry, &immersed.pose, medium.geometry, &medium.pose, up, &mut worker.submersion);
        let whole = immersed.geometry.mass_properties(1.0);
        state.overlapping = overlap.is_some() || (whole.mass == 0.0 && overlaps(subject));
        if state.overlapping != state.touching {
            worker.candidates.push(pair);
        }
        let Some(overlap) = overlap else {
            worker.dropped.extend(some(state.first).map(|id| (pair, id)));
            return 0.0;
        };
        // An immersed half-space has no volume or inertia, so estimate them from the overlap and the fluid.
        let (capacity, gyration) = match whole.mass > 0.0 {
            true => (whole.mass, whole.inertia * (1.0 / whole.mass)),
            false => (2.0 * overlap.volume, Tensor::diagonal(Linear::splat(shapes[0].reach * shapes[0].reach))),
        };
        let former = some(state.first).map(|id| self.records.immersion(id).swell);
        let (swell, heave) = if shapes[0].is_sea { self.follow_swell(subject, former) } else { Default::default() };
        let immersion = Immersion {
            volume: overlap.volume,
            capacity: capacity.at_least(overlap.volume),
            anchor: overlap.centroid - centers[1],
            offset: centers[1] - centers[0],
            reach: shapes[0].reach.at_most(shapes[1].reach),
            up,
            waterplane: overlap.waterplane,
            waterplane_moment: overlap.waterplane_moment,
            waterplane_spread: overlap.waterplane_spread,
            gravity,
            density: fluid.density,
            viscosity: fluid.viscosity.at_most(MAX_VALUE),
            current: bodies[0].pose.rotation.rotate(fluid.flow()) + heave,
            inverse_gyration: D::rotate_inertia(immersed.pose.rotation, gyration.inverse()),
            form: form_drag(subject, fluid, overlap.centroid, worker),
            swell,
            impulses: Default::default(),
        };
        match some(state.first) {
            Some(id) => *self.records.immersion(id) = immersion,
            None => worker.new_immersions.push((pair, immersion)),
        }
        0.0
    }

    /// The height of a sea around a shape and the speed at which that rises, given what they were in the last step.
    /// Then the velocity that this gives the water at the shape's depth.
    fn follow_swell(&self, subject: &PlacedPair<D>, former: Option<[f32; 2]>) -> ([f32; 2], Vect<D>) {
        let [sea, immersed] = &subject.placed;
        let pose = sea.pose.localize(&immersed.pose);
        let (Some(level), Form::Surface(surface)) =
            (SeaLevel::around(immersed.geometry, &pose, sea.geometry), sea.geometry.form())
        else {
            return Default::default();
        };
        let swell = match former {
            Some(former) if self.is_retake => former,
            Some([former, _]) if (level.point[1] - former).abs() < FASTEST_SWELL * self.length_unit * self.dt => {
                [level.point[1], (level.point[1] - former) / self.dt]
            }
            _ => [level.point[1], 0.0],
        };
        let depth = (level.point[1] - pose.position[1] - subject.shapes[1].reach).at_least(0.0);
        let depth = depth / (SWELL_CELLS * surface.cell_width().unwrap_or(1.0));
        (swell, sea.pose.rotation.rotate(Linear::axis(1)) * (swell[1] / (1.0 + depth * depth)))
    }
}

/// Each element of the wetted surface feels `-¼ ρ C |u| (u·n) n dA`. A plate has two sides, and so feels `½ ρ C A u²`.
#[inline]
fn form_drag<D: Dim>(subject: &PlacedPair<D>, fluid: &Fluid<D>, about: Vect<D>, worker: &mut Worker<D>) -> FormDrag<D> {
    if fluid.form_drag == 0.0 {
        return FormDrag::default();
    }
    let [medium, immersed] = subject.placed.each_ref().map(|placed| (placed.geometry, &placed.pose));
    let Wetted { pushing, turning, shell } = Wetted::of(immersed, medium, about, &mut worker.submersion);
    let share = pushing.trace().inverse_or_zero();
    FormDrag {
        factor: (0.25 * fluid.density * fluid.form_drag * pushing.trace()).at_most(MAX_FORCE),
        inverse_pushing: (pushing * share + Matrix::<D>::diagonal(Linear::splat(SKIN_FRICTION))).inverse(),
        turning: (turning + shell * SKIN_FRICTION) * share,
    }
}
