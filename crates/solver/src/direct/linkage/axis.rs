//! One coordinate of a linkage's joint. A locked one is a [row](crate::direct::row) that is never clamped, and a free
//! one only counts turns.

use crate::direct::kick::Kick;
use crate::direct::row::Scale;
use crate::direct::spatial::Spatial;
use crate::joint::{Frames, Measure};
use crate::{Coordinate, SolverSpace, Transmission};
use scruff_math::{Double, Precise};

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis<P> {
    coordinate: Coordinate,
    pub is_locked: bool,
    pub scale: Scale<P>,
    /// 1 over what its errors are measured by.
    inverse_unit: P,
    pub force: P,
    /// What the value gains in a substep, beyond `h J v`.
    curvature: P,
    speed: P,
    /// Its speed before this kick.
    former_speed: P,
    /// The impulse that its law gives at the present speed.
    demand: P,
}

/// An axis with the bodies in one place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading<S: SolverSpace, P: Precise> {
    pub value: P,
    pub jacobian: [Spatial<S, P>; 2],
}

/// The impulse of a lock that is to be closed after the drift.
#[inline(always)]
pub(super) fn demand<P: Precise>(scale: &Scale<P>, [curvature, speed, force]: [P; 3], kick: &Kick) -> P {
    let rate = if kick.drift > 0.0 { -1.0 / kick.drift } else { 0.0 };
    scale.offset(curvature.times(rate) - speed, force.times(kick.duration))
}

impl<P: Precise> Axis<P> {
    #[inline(always)]
    pub fn new((coordinate, is_locked): (Coordinate, bool), (scale, unit): (Scale<P>, P), force: P) -> Self {
        let (inverse_unit, [curvature, speed, former_speed, demand]) = (P::from(1.0) / unit, [P::default(); 4]);
        Self { coordinate, is_locked, scale, inverse_unit, force, curvature, speed, former_speed, demand }
    }

    /// Its value is taken `near` a known one.
    #[inline(always)]
    pub fn read<S: SolverSpace>(&self, frames: &Frames<S, Double<P>>, near: P) -> Reading<S, P> {
        let Measure { value, forces, torques } =
            self.coordinate.measure(self.is_locked, frames, &Transmission::default(), Double(near));
        Reading { value: value.0, jacobian: [Spatial::new(forces[0], torques[0]), Spatial::new(forces[1], torques[1])] }
    }

    /// How far it is open at `value`, as an angle or as a share of a body's size.
    #[inline(always)]
    pub fn error(&self, value: P) -> P {
        if self.is_locked { value.abs() * self.inverse_unit } else { P::default() }
    }

    #[inline(always)]
    pub fn begin_kick(&mut self, speed: P) {
        (self.speed, self.former_speed) = (speed, speed);
    }

    /// What its law gives at the present speed, if it is locked.
    #[inline(always)]
    pub fn impulse(&mut self, kick: &Kick) -> P {
        self.demand = demand(&self.scale, [self.curvature, self.speed, self.force], kick);
        self.demand
    }

    /// Follows a `change` of speed in the `solving` lanes, and gives twice its work in this kick.
    #[inline(always)]
    pub fn advance(&mut self, change: P, solving: P::Mask, kick: &Kick) -> P {
        let impulse = if self.is_locked { self.demand - self.scale.rigid_weight * change } else { P::default() };
        self.speed = P::select(solving, self.speed + change, self.speed);
        self.force = P::select(solving, impulse.times(1.0 / kick.duration), self.force);
        impulse * (self.former_speed + self.speed)
    }

    /// Reads it at `frames`, which are `time` ahead of `value`, and takes its curvature from that. It also gives how
    /// wrong the old one was.
    #[inline(always)]
    pub fn look_ahead<S: SolverSpace>(
        &mut self,
        value: P,
        frames: &Frames<S, Double<P>>,
        time: f64,
    ) -> (Reading<S, P>, P) {
        let straight = value + self.speed.times(time);
        let ahead = self.read(frames, straight);
        let former = std::mem::replace(&mut self.curvature, ahead.value - straight);
        (ahead, self.error(self.curvature - former))
    }
}
