//! Non-penetration at each point of a manifold.
//!
//! ```text
//! C = gap ≥ 0        J = [-n, -(ra × n), n, rb × n]        gap' = gap + J Δx
//! ```
//!
//! The points' speeds are read once, and then kept current through the matrix `J M⁻¹ Jᵀ` while the points are
//! solved in turn. The bodies are changed once, at the end.

use super::{Contact, Impulses, RowSize};
use crate::SolverSpace;
use crate::body::Cholesky;
use crate::pair::{AngularJacobian, BodyPair, Both};
use crate::settings::Tuning;
use crate::softness::Softness;
use scruff_math::prelude::*;
use scruff_math::{Vect, Wide};

/// The gap at a point that is not in use.
const UNUSED_GAP: f32 = 1e12;

/// Further sweeps in each pass that stops a body which lands. One alone leaves a flat landing with some spin, which
/// friction would turn into a sideways speed that the body then flies off with.
const LANDING_SWEEPS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point<S: SolverSpace, W: Wide> {
    angular: AngularJacobian<S, W>,
    pub mass: W,
    pub separation: W,
    pub impulse: W,
}

impl<S: SolverSpace, W: Wide> Point<S, W> {
    /// The impulse that would bring `speed` to zero, as far as it is rigid and only pushes.
    #[inline(always)]
    fn impulse_for(&self, speed: W, mass_scale: W) -> W {
        (mass_scale * self.impulse - (mass_scale * self.mass) * speed).at_least(W::zero())
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Normal<S: SolverSpace, W: Wide, R: RowSize<S>> {
    pub direction: Vect<S, W>,
    pub points: R::PerPoint<Point<S, W>>,
    /// The speed at one point that a unit impulse at another makes.
    pub coupling: R::IfSeveral<S::PointMatrix<W>>,
    /// The impulse of the step so far.
    pub total: W,
}

impl<S: SolverSpace, W: Wide, R: RowSize<S>> Normal<S, W, R> {
    #[inline(always)]
    pub fn prepare<const N: usize>(
        &mut self,
        contact: &Contact<S, W>,
        pair: &BodyPair<S, W>,
        scales: &[Cholesky<S, W>; 2],
    ) {
        let Contact { patch, impulses, .. } = contact;
        self.direction = patch.normal;
        self.total = W::zero();
        let linear = pair.linear_coupling(patch.normal, patch.normal);
        for i in 0..N {
            let angular = AngularJacobian::new(scales, patch.arms(patch.anchors[i]), patch.normal);
            for earlier in 0..i {
                self.coupling[0].set(
                    i,
                    earlier,
                    linear + pair.angular_coupling(&angular, &self.points[earlier].angular),
                );
            }
            let inverse_mass = linear + pair.angular_coupling(&angular, &angular);
            if N > 1 {
                self.coupling[0].set(i, i, inverse_mass);
            }
            let mass = W::select(patch.uses(i), inverse_mass.inverse_or_zero(), W::zero());
            let separation = W::select(patch.uses(i), impulses.separations[i], W::splat(UNUSED_GAP));
            self.points[i] = Point { angular, mass, separation, impulse: impulses.normal[i] };
        }
    }

    #[inline(always)]
    pub fn warm_start<const N: usize>(&self, pair: &BodyPair<S, W>, velocities: &mut Both<S, W>) {
        let mut impulses = [W::zero(); N];
        for i in 0..N {
            impulses[i] = self.points[i].impulse;
        }
        self.apply(impulses, pair, velocities);
    }

    /// Brings the gaps up to date with a substep's movement.
    #[inline(always)]
    pub fn follow<const N: usize>(&mut self, shifts: &Both<S, W>) {
        let openings = self.speeds::<N>(shifts);
        for i in 0..N {
            self.points[i].separation += openings[i];
        }
    }

    /// Stops approach, and pushes overlap out.
    #[inline(always)]
    pub fn biased_solve<const N: usize>(
        &mut self,
        landings: Option<W::Mask>,
        pair: &BodyPair<S, W>,
        velocities: &mut Both<S, W>,
        tuning: &Tuning<S>,
    ) {
        let both_move = pair.mobility[0].dynamic.above(W::zero());
        let softness = Softness::select(both_move, tuning.contact.splat(), tuning.anchored_contact.splat());
        let mut speeds = self.speeds::<N>(velocities);
        let mut mass_scale = [W::one(); N];
        for i in 0..N {
            let gap = self.points[i].separation;
            let softness = softness.unless_open(gap.above(W::zero()), W::splat(tuning.inverse_h));
            speeds[i] += (gap * softness.bias_rate).at_least(W::splat(-tuning.settings.push_speed));
            mass_scale[i] = softness.mass_scale;
        }
        self.solve(landings, speeds, mass_scale, pair, velocities);
    }

    /// Stops approach, and takes back the speed that the bias added.
    #[inline(always)]
    pub fn relax<const N: usize>(
        &mut self,
        landings: Option<W::Mask>,
        pair: &BodyPair<S, W>,
        velocities: &mut Both<S, W>,
        tuning: &Tuning<S>,
    ) {
        let mut speeds = self.speeds::<N>(velocities);
        for i in 0..N {
            speeds[i] += self.points[i].separation.at_least(W::zero()) * W::splat(tuning.inverse_h);
        }
        self.solve(landings, speeds, [W::one(); N], pair, velocities);
    }

    /// Takes back as much of the substep's impulses as would exceed the step's `budget`.
    #[inline(always)]
    pub fn limit<const N: usize>(&mut self, budget: W, pair: &BodyPair<S, W>, velocities: &mut Both<S, W>) {
        let (excess, mut changes) = (self.affordable(self.load::<N>(), budget) - W::one(), [W::zero(); N]);
        for i in 0..N {
            changes[i] = self.points[i].impulse * excess;
            self.points[i].impulse += changes[i];
        }
        self.apply(changes, pair, velocities);
    }

    /// The share of a further `impulse` that the step's `budget` has room for.
    #[inline(always)]
    pub fn affordable(&self, impulse: W, budget: W) -> W {
        let left = (budget - self.total).at_least(W::zero());
        W::select(impulse.above(left), left / impulse, W::one())
    }

    /// The substep's impulse.
    #[inline(always)]
    pub fn load<const N: usize>(&self) -> W {
        let mut load = self.points[0].impulse;
        for i in 1..N {
            load += self.points[i].impulse;
        }
        load
    }

    /// The lanes of `landings` take further sweeps.
    #[inline(always)]
    fn solve<const N: usize>(
        &mut self,
        landings: Option<W::Mask>,
        mut speeds: [W; N],
        mass_scale: [W; N],
        pair: &BodyPair<S, W>,
        velocities: &mut Both<S, W>,
    ) {
        let mut changes = [W::zero(); N];
        for i in 0..N {
            let impulse = self.points[i].impulse_for(speeds[i], mass_scale[i]);
            changes[i] = impulse - std::mem::replace(&mut self.points[i].impulse, impulse);
            for later in i + 1..N {
                speeds[later] += self.coupling[0].get(later, i) * changes[i];
            }
        }
        if let Some(lanes) = landings.filter(|_| N > 1) {
            for i in 0..N {
                for earlier in 0..i + 1 {
                    speeds[earlier] += self.coupling[0].get(earlier, i) * changes[i];
                }
            }
            for _ in 0..LANDING_SWEEPS {
                for i in 0..N {
                    let point = &mut self.points[i];
                    let impulse = W::select(lanes, point.impulse_for(speeds[i], mass_scale[i]), point.impulse);
                    let change = impulse - std::mem::replace(&mut point.impulse, impulse);
                    changes[i] += change;
                    for other in 0..N {
                        speeds[other] += self.coupling[0].get(other, i) * change;
                    }
                }
            }
        }
        self.apply(changes, pair, velocities);
    }

    #[inline(always)]
    pub fn least_gap<const N: usize>(&self) -> W {
        let mut least = self.points[0].separation;
        for i in 1..N {
            least = least.at_most(self.points[i].separation);
        }
        least
    }

    /// How fast each gap opens.
    #[inline(always)]
    pub fn speeds<const N: usize>(&self, velocities: &Both<S, W>) -> [W; N] {
        let mut speeds = [self.direction.dot(velocities[1].linear - velocities[0].linear); N];
        for i in 0..N {
            speeds[i] += self.points[i].angular.speed(velocities);
        }
        speeds
    }

    #[inline(always)]
    pub fn apply<const N: usize>(&self, impulses: [W; N], pair: &BodyPair<S, W>, velocities: &mut Both<S, W>) {
        let (mut sum, mut torques) = (impulses[0], self.points[0].angular.torques(impulses[0]));
        for i in 1..N {
            sum += impulses[i];
            self.points[i].angular.add_torques(impulses[i], &mut torques);
        }
        pair.exchange(velocities, self.direction * sum, torques);
    }

    #[inline(always)]
    pub fn store<const N: usize>(&self, impulses: &mut Impulses<S, W>) {
        for i in 0..N {
            impulses.separations[i] = self.points[i].separation;
            impulses.normal[i] = self.points[i].impulse;
        }
        impulses.total = self.direction * self.total;
    }
}
