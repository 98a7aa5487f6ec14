//! A link's mass, and the rules that repair one which no body could have.

use crate::error::quoted;
use crate::plan::{Freedom, Link, Part, Plan};
use crate::pose::{Frame, Vector};
use nalgebra::Matrix3;
use scruff_math::{Tensor, libm};
use scruff_world::BodyType;
use std::f64::consts::PI;

/// kg/m³
pub(crate) const WATER: f64 = 1000.0;
/// A link that only carries a joint or marks a frame weighs this share of its neighbour.
const TOKEN: f64 = 1e-3;
/// An inertia is flat if one moment is under this share of their sum.
const FLAT: f64 = 1e-9;
/// Inertias are printed to few digits, so one moment may exceed the two others by this share of their sum.
const ROUNDING: f64 = 1e-3;

/// In a link's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mass {
    pub mass: f64,
    pub center: Vector,
    /// About `center`.
    pub inertia: Matrix3<f64>,
}

impl Mass {
    /// `inertia` is in the axes of `frame`, at whose origin the centre is.
    pub fn at(frame: &Frame, mass: f64, inertia: Matrix3<f64>) -> Self {
        let rotation = frame.rotation.to_rotation_matrix().into_inner();
        Self { mass, center: frame.translation.vector, inertia: rotation * inertia * rotation.transpose() }
    }

    /// At a density of 1.
    pub fn of(part: &Part) -> Self {
        let own = part.geometry.mass_properties(1.0);
        let inertia = Matrix3::from_fn(|row, column| own.inertia.get(row, column).into());
        let center = nalgebra::Translation3::from(Vector::from(own.center.0.map(f64::from)));
        Self::at(&(part.pose * center), own.mass.into(), inertia)
    }

    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts);
        let mass: f64 = parts.iter().map(|part| part.mass).sum();
        if mass == 0.0 {
            return Self::default();
        }
        let center = parts.iter().map(|part| part.center * part.mass).sum::<Vector>() / mass;
        let about_center = |part: &Self| {
            let arm = part.center - center;
            part.inertia + (Matrix3::identity() * arm.norm_squared() - arm * arm.transpose()) * part.mass
        };
        Self { mass, center, inertia: parts.iter().map(about_center).sum() }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, inertia: self.inertia * factor, ..self }
    }

    /// The same spread, with another mass. One of none stays so.
    pub fn weighing(self, mass: f64) -> Self {
        if self.mass > 0.0 { self.times(mass / self.mass) } else { self }
    }

    pub fn mean_moment(&self) -> f64 {
        self.inertia.trace() / 3.0
    }

    fn ball_of_water(mass: f64, center: Vector) -> Self {
        let radius = libm::cbrt(0.75 * mass / (PI * WATER));
        Self { mass, center, inertia: Matrix3::identity() * (0.4 * mass * radius * radius) }
    }
}

/// Whether all the eigenvalues of a symmetric matrix exceed `least`.
fn exceeds(matrix: Matrix3<f64>, least: f64) -> bool {
    (matrix - Matrix3::identity() * least).cholesky().is_some()
}

/// How far the greatest moment exceeds the sum of the two others, by bisection.
fn excess_moment(inertia: Matrix3<f64>) -> f64 {
    let margins = Matrix3::identity() * inertia.trace() - inertia * 2.0;
    let narrow = |[low, high]: [f64; 2], _| {
        let middle = 0.5 * (low + high);
        if exceeds(margins, -middle) { [low, middle] } else { [middle, high] }
    };
    (0..40).fold([0.0, inertia.trace()], narrow)[1]
}

/// Gives each dynamic link a possible mass and inertia, and notes what that changed.
pub(crate) fn repair(plan: &mut Plan) {
    let note = |link: &Link, what: &str| format!("{} {what}", quoted(&link.name));
    let is_dynamic = |link: &Link| link.body_type == BodyType::Dynamic;
    for link in plan.links.iter_mut().filter(|link| is_dynamic(link)) {
        let repaired = repair_link(link);
        plan.notes.extend(repaired.map(|what| note(link, what)));
    }

    // Each link's own mass, or else that of the first below it, or else that of the first above it.
    let own = |link: &Link| Some(link.mass).filter(|mass| is_dynamic(link) && mass.mass > 0.0);
    let mut nearest = Vec::from_iter(plan.links.iter().map(own));
    let mounts = Vec::from_iter(plan.mounts().map(|(index, mount)| (index, mount.parent)));
    for &(child, parent) in mounts.iter().rev().filter(|&&(_, parent)| own(&plan.links[parent]).is_none()) {
        nearest[parent] = nearest[child].or(nearest[parent]);
    }
    mounts.iter().for_each(|&(child, parent)| nearest[child] = nearest[child].or(nearest[parent]));
    for (index, link) in plan.links.iter_mut().enumerate().filter(|(_, link)| is_dynamic(link) && link.mass.mass == 0.0)
    {
        let center = link.mount.as_ref().map_or(Vector::zeros(), |mount| mount.frames[1].translation.vector);
        let token = |near: Mass| Mass { mass: near.mass, center, inertia: Matrix3::identity() * near.mean_moment() };
        let (mass, what) = match nearest[index] {
            Some(near) => (token(near).times(TOKEN), "has no mass, and takes a thousandth of its neighbour's"),
            None => (Mass::ball_of_water(1.0, center), "has no mass, and takes 1 kg"),
        };
        link.mass = mass;
        plan.notes.extend((!link.is_carrier).then(|| note(link, what)));
    }
}

/// Says what it did, if anything.
fn repair_link(link: &mut Link) -> Option<&'static str> {
    let (given @ Mass { mass, center, inertia }, solid) = (link.mass, Mass::sum(link.parts.iter().map(Mass::of)));
    let is_fixed = link.mount.as_ref().is_some_and(|mount| mount.freedom == Freedom::Fixed);
    let (repaired, what) = if mass == 0.0 {
        (solid.mass > 0.0 && !is_fixed)
            .then(|| (solid.times(WATER), "has no mass, and takes that of its shapes in water"))?
    } else if !exceeds(inertia, FLAT * inertia.trace().abs()) {
        match solid.mass > 0.0 {
            true => {
                (Mass { center, ..solid.weighing(mass) }, "has an impossible inertia, and takes that of its shapes")
            }
            false => {
                (Mass::ball_of_water(mass, center), "has an impossible inertia, and takes that of a ball of water")
            }
        }
    } else {
        let excess = Some(excess_moment(inertia)).filter(|&excess| excess > ROUNDING * inertia.trace())?;
        let inertia = inertia + Matrix3::identity() * excess;
        (Mass { inertia, ..given }, "has a moment of inertia above the sum of the two others, so all three are raised")
    };
    link.mass = repaired;
    Some(what)
}
