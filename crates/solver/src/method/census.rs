//! What an island's bodies alone tell. It is made of minima and maxima, which do not depend on their order.
//!
//! The iterative solver makes each contact a spring that is tuned to the lighter body. Under a force `F`, a body of
//! mass `m` sinks by `F / (m ω²)`, and that over its size is its *strain*. Strain says how wrong that solver would be.

use super::Method;
use crate::context::Records;
use crate::graph::{Member, Outline};
use crate::settings::Tuning;
use crate::{BodyState, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};

/// The strain at which a tower is near buckling: that under nine crates of a metre. Fifteen fall.
const BUCKLING_STRAIN: f32 = 0.0025;

/// The strain at which any body is visibly crushed.
const CRUSHING_STRAIN: f32 = 0.02;

/// A wall buckles once the strain at its foot, times the square of its height over its thickness, is about this
/// (Greenhill, 1881).
const BUCKLING_NUMBER: f32 = 0.9;

/// An island that has left the plain method stays away down to this share of those strains.
const HYSTERESIS: f32 = 0.5;

/// Masses within this ratio of each other are even: iteration passes a load between them in a few substeps.
pub(super) const EVEN_MASSES: f32 = 12.0;

/// An island is calm while its bodies' velocities differ by less than it takes to fall for this long (s).
const CALM_TIME: f32 = 0.04;

/// A mechanism that turns by more than this in a substep (rad) would slowly lose its spin to iteration.
const FREE_TURN: f32 = 0.01;

/// In a mechanism of more bodies than this, one that spins alone is only a limb that flails.
pub(super) const ROTOR_BODIES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    /// At least the force on the whole island.
    pub weight: f32,
    pub has_joints: bool,
    pub has_even_masses: bool,
    /// Whether some body is crushed by no more than its like.
    pub has_small_parts: bool,
    /// Whether it has about one contact for each body, as a tower or an arch has.
    pub is_thin: bool,
    pub is_calm: bool,
    pub spins: bool,
    /// The stiffest method that has been asked for, if it is small.
    pub requested: Method,
    pub tolerated_strain: f32,
    /// How many times too soft its contacts are for its height alone.
    pub overheight: f32,
    /// The stiffest method that one of its bodies had in the last step, unless most had the plain one.
    pub former: Method,
}

impl Census {
    /// `None` if the plain method is sure to do.
    pub fn of<S: SolverSpace>(outline: &Outline, bodies: &[u32], records: &Records<S>) -> Option<Self> {
        let tuning = records.tuning;
        let (mut masses, mut sizes) = ([f32::MAX, 0.0], [f32::MAX, 0.0]);
        let (mut weight, mut strength, mut former, mut plain) = (0.0, f32::MAX, Method::PLAIN, 0);
        let mut requested = Method::PLAIN;
        for &body in bodies {
            let params = records.params.get(body);
            let (mass, size) = (params.mass(), params.size(&tuning.settings));
            (masses, sizes) = (widened(masses, mass), widened(sizes, size));
            weight =
                (params.free_fall(tuning.settings.gravity) * mass + params.force).length_squared().at_least(weight);
            strength = (mass * size).at_most(strength);
            let Member { method, request, .. } = records.members[body as usize];
            requested = requested.max(request);
            (former, plain) = (former.max(method), plain + usize::from(method == Method::PLAIN));
        }
        let [joints, contacts, _] = outline.constraints;
        let mut census = Self {
            weight: weight.sqrt() * bodies.len() as f32,
            has_even_masses: masses[1] <= EVEN_MASSES * masses[0],
            has_small_parts: 4.0 * own_strain(sizes[0], tuning) > CRUSHING_STRAIN,
            has_joints: joints > 0,
            tolerated_strain: CRUSHING_STRAIN,
            is_thin: joints == 0 && 4 * contacts <= 5 * outline.bodies + 4,
            // A small island is refined only on request, which says nothing of its load.
            former: if 2 * plain > bodies.len() || (outline.is_small() && former < Method::DIRECT) {
                Method::PLAIN
            } else {
                former
            },
            ..Self::default()
        };
        let most_strain = census.weight / (strength * tuning.contact_stiffness * census.patience());
        let is_suspect = census.has_joints || !census.has_even_masses;
        census.requested = if outline.is_small() { requested } else { Method::PLAIN };
        let is_requested = census.requested != Method::PLAIN;
        if !is_suspect && most_strain <= BUCKLING_STRAIN {
            return is_requested.then_some(census);
        }
        census.survey(bodies, sizes[1], records);
        let is_strained = most_strain > census.tolerated_strain || census.overheight > census.patience();
        (is_suspect || is_requested || (census.may_bear_load() && is_strained)).then_some(census)
    }

    /// Looks at where the bodies are, and how they move. None is greater than `size`.
    fn survey<S: SolverSpace>(&mut self, bodies: &[u32], size: f32, records: &Records<S>) {
        let (gravity, h) = (records.tuning.settings.gravity, records.tuning.h);
        let states = || bodies.iter().map(|&body| records.states.get(body));
        self.is_calm = extent::<S>(states().map(|state| state.velocity)).greatest() <= gravity.length() * CALM_TIME;
        let spins = |state: &BodyState<S>| state.spin.length_squared() * h * h > FREE_TURN * FREE_TURN;
        self.spins = if bodies.len() <= ROTOR_BODIES { states().any(spins) } else { states().all(spins) };

        let (positions, up) =
            (|| states().map(|state| state.pose.position), gravity.abs().normalized_or(Linear::zero()));
        let span = extent::<S>(positions());
        let (height, footprint) = (span.dot(up), span - up * span.dot(up));
        let is_slender =
            (height > 1.5 * size || !self.has_even_masses) && (self.is_thin || height > 2.0 * footprint.greatest());
        self.tolerated_strain = if is_slender { BUCKLING_STRAIN } else { CRUSHING_STRAIN };

        let foot_strain = own_strain(size, records.tuning) * height / size;
        let buckling = |thickness: f32| foot_strain * (height / thickness) * (height / thickness) / BUCKLING_NUMBER;
        if self.has_small_parts {
            self.overheight = foot_strain / CRUSHING_STRAIN;
        }
        if self.may_bear_load() && buckling(size) > self.patience() {
            let width = if S::DIM == 2 { footprint.greatest() } else { breadth::<S, _>(positions, footprint, up) };
            self.overheight = buckling(width + size).at_least(self.overheight);
        }
    }

    /// The share of the tolerated strain at which it needs more than the plain method.
    pub fn patience(&self) -> f32 {
        if self.former == Method::PLAIN { 1.0 } else { HYSTERESIS }
    }

    /// Whether it is a structure, and no heap in motion whose forces come and go. Joints may have been the reason for
    /// its former method, which then says nothing of that.
    pub fn may_bear_load(&self) -> bool {
        self.is_calm || self.has_small_parts || (self.former != Method::PLAIN && !self.has_joints)
    }
}

/// The least and the greatest, with one more value.
pub(super) fn widened([least, most]: [f32; 2], value: f32) -> [f32; 2] {
    [value.at_most(least), value.at_least(most)]
}

/// That of a body under its own weight.
fn own_strain<S: SolverSpace>(size: f32, tuning: &Tuning<S>) -> f32 {
    tuning.settings.gravity.length() / (size * tuning.contact_stiffness)
}

fn extent<S: SolverSpace>(points: impl Iterator<Item = Vect<S>>) -> Vect<S> {
    let Aabb::<S> { min, max } = Aabb::of_points(points);
    max - min
}

/// The width of points across a diagonal of their `footprint`, along which a straight wall must lie.
fn breadth<S: SolverSpace, I: Iterator<Item = Vect<S>>>(
    points: impl Fn() -> I,
    footprint: Vect<S>,
    up: Vect<S>,
) -> f32 {
    let across = |flipped: usize| {
        let diagonal = Vect::<S>::from_fn(|axis| if axis == flipped { -footprint[axis] } else { footprint[axis] });
        let normal: Vect<S> = crate::space::recast(S::cross(up, diagonal.normalized_or(Linear::zero())));
        let [least, most] = points().map(|point| point.dot(normal)).fold([f32::MAX, f32::MIN], widened);
        most - least
    };
    (0..S::DIM).map(across).fold(f32::MAX, Real::at_most)
}
