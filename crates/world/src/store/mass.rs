//! A body's mass and size, from its shapes.

use super::Store;
use super::body::{BodySpec, BodyType, GivenMass};
use crate::base::{Dim, Error, FAST_SHARE, MAX_MASS, MAX_VALUE, check};
use scruff_geom::{Geometry, MassProperties};
use scruff_math::prelude::*;
use scruff_math::{Inertia, Pose, Vect};

/// A shape's geometry, its pose on its body, and its density.
pub(crate) type MassPart<'a, D> = (&'a Geometry<D>, Pose<D>, f32);

/// A body's mass, its centre of mass in its own frame, and its inertia about that centre.
pub(crate) type Weight<D> = (f32, Vect<D>, Inertia<D>);

/// How large a moving body is, seen from its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// To its farthest point.
    pub reach: f32,
    /// How far its surface moves for each radian.
    pub turning_reach: f32,
    /// It needs CCD if it moves farther in a step.
    pub fast_travel: f32,
}

impl Extent {
    /// That of a static body, or of one without shapes.
    pub const NONE: Self = Self { reach: 0.0, turning_reach: 0.0, fast_travel: f32::MAX };
}

pub(super) fn is_positive<D: Dim>(inertia: Inertia<D>) -> bool {
    let inverse = inertia.inverse();
    let positive = |matrix: &Inertia<D>| (0..D::SPINS).all(|i| matrix.get(i, i) > 0.0 && matrix.get(i, i).is_finite());
    positive(&inertia) && positive(&inverse)
}

/// The mass properties of a body with these shapes: all zero unless it is dynamic.
pub(crate) fn weigh<'a, D: Dim>(
    spec: &BodySpec<D>,
    parts: impl Iterator<Item = MassPart<'a, D>>,
) -> Result<Weight<D>, Error> {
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

impl<D: Dim> Store<D> {
    /// A body's shapes, each with its slot.
    pub fn mass_parts(&self, body: u32) -> impl Iterator<Item = (u32, MassPart<'_, D>)> {
        self.bodies[body].shapes.iter().map(|&shape| (shape, self.mass_part(shape)))
    }

    pub fn mass_part(&self, shape: u32) -> MassPart<'_, D> {
        let shape = &self.shapes[shape];
        (&shape.geometry, shape.spec.pose, shape.spec.density)
    }

    /// [`weigh`], where nothing can be refused. Losing a shape can make a given mass's inertia overflow, and the
    /// body then weighs as if it had none.
    pub fn weight_of(&self, body: u32) -> Weight<D> {
        let spec = &self.bodies[body].spec;
        let weight = weigh(spec, self.mass_parts(body).map(|(_, part)| part));
        weight.or_else(|_| weigh(spec, std::iter::empty())).unwrap_or_default()
    }

    /// Notes a body's mass, and measures it and its shapes from its centre of mass.
    pub fn set_mass(&mut self, body: u32, mass: f32, center: Vect<D>) -> Extent {
        let (record, mut extent) = (&mut self.bodies[body], Extent::NONE);
        record.mass = mass;
        if record.spec.body_type == BodyType::Static {
            return extent;
        }
        for &index in record.shapes.iter() {
            let shape = &mut self.shapes[index];
            let pivot = shape.spec.pose.untransform(center);
            shape.turning_reach = shape.geometry.turning_reach(pivot).at_most(MAX_VALUE);
            extent.reach = extent.reach.at_least(shape.geometry.reach(pivot).at_most(MAX_VALUE));
            extent.turning_reach = extent.turning_reach.at_least(shape.turning_reach);
            extent.fast_travel = extent.fast_travel.at_most(FAST_SHARE * shape.inner_radius);
        }
        extent
    }
}
