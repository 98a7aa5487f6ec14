//! A body's mass and size, from its shapes.

use super::Store;
use super::body::{BodyRecord, BodySpec, BodyType, GivenMass};
use super::mass_tree::{MassTree, Weight, joined};
use crate::base::{Dim, Error, FAST_SHARE, MAX_MASS, MAX_VALUE, check};
use scruff_geom::{Geometry, MassProperties};
use scruff_math::prelude::*;
use scruff_math::{Inertia, Pose, Vect};

/// A shape's geometry, its pose on its body, and its density.
pub(crate) type MassPart<'a, D> = (&'a Geometry<D>, Pose<D>, f32);

/// A dynamic body with more shapes than this keeps a [`MassTree`]. Fewer are quicker to add up afresh.
const FEW_SHAPES: usize = 32;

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
    weigh_with(spec, Default::default, parts)
}

fn weight_of_part<D: Dim>((geometry, pose, density): MassPart<'_, D>) -> Weight<D> {
    let MassProperties { mass, center, inertia, .. } = geometry.mass_properties(density);
    if mass > 0.0 {
        (mass, pose.transform(center), D::rotate_inertia(pose.rotation, inertia))
    } else {
        Default::default()
    }
}

/// As [`weigh`], for a body that also has shapes that add up to `others`.
fn weigh_with<'a, D: Dim>(
    spec: &BodySpec<D>,
    others: impl FnOnce() -> Weight<D>,
    mut parts: impl Iterator<Item = MassPart<'a, D>>,
) -> Result<Weight<D>, Error> {
    if spec.body_type != BodyType::Dynamic {
        return Ok(Default::default());
    }
    let (mut mass, mut center, mut inertia) = parts.try_fold(others(), |sum, part| match part.0.can_be_dynamic() {
        true => Ok(joined::<D>(sum, weight_of_part(part))),
        false => Err(Error::CannotBeDynamic { shape: part.0.name() }),
    })?;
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
    pub fn mass_part(&self, shape: u32) -> MassPart<'_, D> {
        let shape = &self.shapes[shape];
        (&shape.geometry, shape.spec.pose, shape.spec.density)
    }

    /// What a dynamic body's shapes add up to without those that are `gone`, whose slots rise.
    pub fn sum_without(&self, body: u32, gone: &[u32]) -> Weight<D> {
        let BodyRecord { shapes, masses, .. } = &self.bodies[body];
        if masses.total().is_some() {
            return gone.iter().fold(masses.clone(), |tree, &shape| tree.with(shape, None)).total().unwrap_or_default();
        }
        let kept = shapes.iter().filter(|shape| gone.binary_search(shape).is_err());
        kept.map(|&shape| weight_of_part(self.mass_part(shape))).fold(Default::default(), joined::<D>)
    }

    /// Tries a change: [`weigh`] for a body that keeps its type, without the shapes that are `gone` and with one that is
    /// `added`. It may be rounded otherwise than [`Store::weight_of`] will be.
    pub fn weigh_changed(
        &self,
        body: u32,
        spec: &BodySpec<D>,
        gone: &[u32],
        added: Option<MassPart<'_, D>>,
    ) -> Result<Weight<D>, Error> {
        weigh_with(spec, || self.sum_without(body, gone), added.into_iter())
    }

    /// What a body weighs, where nothing can be refused. Losing a shape can make a given mass's inertia overflow, and the
    /// body then weighs as if it had none.
    pub fn weight_of(&self, body: u32) -> Weight<D> {
        let spec = &self.bodies[body].spec;
        self.weigh_changed(body, spec, &[], None).or_else(|_| weigh(spec, std::iter::empty())).unwrap_or_default()
    }

    /// Whether [`Store::weight_of`] adds up a body's shapes in their order, as [`weigh`] does.
    pub fn is_weighed_in_order(&self, body: u32) -> bool {
        let record = &self.bodies[body];
        record.shapes.len() <= FEW_SHAPES || record.spec.body_type != BodyType::Dynamic
    }

    /// Brings a body's [`MassTree`] up to date with its type, and with a shape that has come, gone or `changed`.
    pub(super) fn review_masses(&mut self, body: u32, changed: Option<u32>) {
        let BodyRecord { shapes, masses, .. } = &self.bodies[body];
        let enter = |tree: MassTree<D>, &shape: &u32| {
            let is_own = self.shapes.try_at(shape).is_some_and(|record| record.body == body);
            tree.with(shape, is_own.then(|| weight_of_part(self.mass_part(shape))))
        };
        self.bodies[body].masses = match (self.is_weighed_in_order(body), masses.total()) {
            (true, None) => return,
            (true, Some(_)) => MassTree::default(),
            (false, None) => shapes.iter().fold(MassTree::default(), enter),
            (false, Some(_)) => changed.iter().fold(masses.clone(), enter),
        };
    }

    pub fn set_mass(&mut self, body: u32, mass: f32) {
        self.bodies[body].mass = mass;
    }

    /// Notes whether a body's shapes have changed since the last step, and gives what was noted before.
    pub fn set_reshaped(&mut self, body: u32, is_reshaped: bool) -> bool {
        std::mem::replace(&mut self.bodies[body].is_reshaped, is_reshaped)
    }

    /// Measures a body and its shapes from its centre of mass.
    pub fn measure(&mut self, body: u32, center: Vect<D>) -> Extent {
        let (record, mut extent) = (&self.bodies[body], Extent::NONE);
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
