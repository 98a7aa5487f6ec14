//! From a body's shapes and properties to the numbers that a step reads.

use super::{BodySpec, GivenMass};
use crate::constants::{FAST_SHARE, MAX_KINEMATIC_SPEED, MAX_MASS};
use crate::state::State;
use crate::{BodyType, Dim, Error, Geometry, check};
use scruff_geom::MassProperties;
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia, Pose, Vect};

/// Moments of inertia closer than this share are taken as equal, and give no gyroscopic torque.
const EVEN_INERTIA: f32 = 1e-5;

/// A shape, as far as mass goes.
pub(crate) type Part<'a, D> = (&'a Geometry<D>, Pose<D>, f32);

pub(super) fn is_positive<D: Dim>(inertia: Inertia<D>) -> bool {
    let inverse = inertia.inverse();
    let positive = |matrix: &Inertia<D>| (0..D::SPINS).all(|i| matrix.get(i, i) > 0.0 && matrix.get(i, i).is_finite());
    positive(&inertia) && positive(&inverse)
}

/// No step slows a kinematic body, which may have been dynamic and at any speed.
fn within_kinematic_range<V: Linear<f32>>(rate: V) -> V {
    rate.min(V::splat(MAX_KINEMATIC_SPEED)).max(V::splat(-MAX_KINEMATIC_SPEED))
}

/// The mass properties of a body with these shapes: all zero unless it is dynamic.
pub(crate) fn weigh<'a, D: Dim>(
    spec: &BodySpec<D>,
    parts: impl Iterator<Item = Part<'a, D>>,
) -> Result<(f32, Vect<D>, Inertia<D>), Error> {
    let (mut mass, mut center, mut inertia) = (0.0, Vect::<D>::zero(), Inertia::<D>::default());
    if spec.body_type != BodyType::Dynamic {
        return Ok((mass, center, inertia));
    }
    for (geometry, pose, density) in parts {
        if !geometry.can_be_dynamic() {
            return Err(Error::CannotBeDynamic { shape: geometry.name() });
        }
        let MassProperties { mass: added, center: local, inertia: own, .. } = geometry.mass_properties(density);
        if added > 0.0 {
            // Joining two parts at a time never subtracts large terms, however far they are from the origin.
            let (offset, share) = (pose.transform(local) - center, added / (mass + added));
            inertia = inertia + D::rotate_inertia(pose.rotation, own) + D::point_inertia(offset) * (mass * share);
            center += offset * share;
            mass += added;
        }
    }
    check::within("mass", mass, 0.0, MAX_MASS)?;
    if mass < 1.0 / MAX_MASS {
        (mass, center, inertia) = (1.0, Linear::zero(), Inertia::<D>::default());
    }
    let GivenMass { mass: given, center: given_center, inertia: given_inertia } = spec.given.get();
    let inertia = given_inertia.unwrap_or(given.map_or(inertia, |given| inertia * (1.0 / mass) * given));
    check::within("inertia", inertia.trace(), 0.0, f32::MAX)?;
    Ok((given.unwrap_or(mass), given_center.unwrap_or(center), inertia))
}

impl<D: Dim> State<D> {
    pub fn parts_of(&self, body: u32) -> impl Iterator<Item = (u32, Part<'_, D>)> {
        self.bodies[body].shapes.iter().map(|&index| {
            let shape = &self.shapes[index];
            (index, (&shape.geometry, shape.spec.pose, shape.spec.density))
        })
    }

    /// [`weigh`], where nothing can be refused. Losing a shape can make a given mass's inertia overflow, and the
    /// body then weighs as if it had none.
    pub fn weight_of(&self, body: u32) -> (f32, Vect<D>, Inertia<D>) {
        let spec = &self.bodies[body].spec;
        let weight = weigh(spec, self.parts_of(body).map(|(_, part)| part));
        weight.or_else(|_| weigh(spec, std::iter::empty())).unwrap_or_default()
    }

    /// Gives the solver and the tracker what follows from the body's properties and from [`weigh`].
    pub fn set_mass(&mut self, body: u32, (mass, center, inertia): (f32, Vect<D>, Inertia<D>)) {
        let record = &mut self.bodies[body];
        let (spec, dynamic) = (&record.spec, record.spec.body_type == BodyType::Dynamic);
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
        if !dynamic {
            (params.force, params.torque) = Default::default();
        }
        record.mass = mass;

        let tracker = &mut self.trackers[body as usize];
        let bullet = spec.bullet && dynamic;
        self.bullets = self.bullets + u32::from(bullet) - u32::from(tracker.bullet);
        (tracker.dynamic, tracker.bullet, tracker.may_sleep) = (dynamic, bullet, spec.can_sleep);

        let state = self.solver.body_mut(body);
        state.arm = state.pose.rotation.rotate(center);
        self.set_velocities(body, self.solver.body(body).velocity, self.solver.body(body).spin);
        self.measure_reach(body);
    }

    /// Sets a body's velocities as far as its type and locks allow.
    pub fn set_velocities(&mut self, body: u32, velocity: Vect<D>, spin: Ang<D>) {
        let (turns, state) = (self.solver.params(body).turns, self.solver.body_mut(body));
        let spec = &self.bodies[body].spec;
        let (velocity, spin) = match spec.body_type {
            BodyType::Static => Default::default(),
            BodyType::Kinematic => (within_kinematic_range(velocity), within_kinematic_range(spin)),
            BodyType::Dynamic => (velocity.times(spec.locks.freedom::<D>().0), spin.times(turns)),
        };
        // Adding zero turns -0 into +0, as a step does.
        (state.velocity, state.spin) = (velocity + Linear::zero(), spin + Linear::zero());
    }

    fn measure_reach(&mut self, body: u32) {
        let (record, center) = (&self.bodies[body], self.solver.params(body).center);
        let tracker = &mut self.trackers[body as usize];
        (tracker.reach, tracker.turning_reach, tracker.fast_travel) = (0.0, 0.0, f32::MAX);
        if record.spec.body_type == BodyType::Static {
            return;
        }
        for &index in record.shapes.iter() {
            let shape = &mut self.shapes[index];
            let pivot = shape.spec.pose.untransform(center);
            shape.turning_reach = shape.geometry.turning_reach(pivot).at_most(crate::constants::MAX_VALUE);
            tracker.reach = tracker.reach.at_least(shape.geometry.reach(pivot).at_most(crate::constants::MAX_VALUE));
            tracker.turning_reach = tracker.turning_reach.at_least(shape.turning_reach);
            tracker.fast_travel = tracker.fast_travel.at_most(FAST_SHARE * shape.inner_radius);
        }
    }
}
