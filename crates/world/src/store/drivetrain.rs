//! A vehicle's engine and gearbox, and what its driver does.

use crate::base::{Error, MAX_FORCE, MAX_MASS, MAX_VALUE, check, setters};
use scruff_math::Real;

/// The most points of a torque curve, and the most forward gears.
const MAX_POINTS: usize = 256;
const MAX_GEARS: usize = 64;

/// What drives a vehicle. What is `None` is filled in when that is added, to suit its mass and its wheels.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Engine {
    /// Its torque (N m) at full throttle, as 2 to 256 points `[speed, torque]` with rising speeds (rad/s). It idles at
    /// the first, below which the clutch slips, and its limiter cuts in at the last.
    pub curve: Option<Vec<[f32; 2]>>,
    /// Its moment of inertia (kg m²).
    pub inertia: Option<f32>,
    /// Its drag at the limiter with the throttle closed (N m), which falls to nothing at idle; by default a tenth of
    /// its greatest torque.
    pub braking: Option<f32>,
}

/// The gears between the engine and the wheels. A ratio is the engine's speed over the wheels', final drive included.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Gearbox {
    /// The 1 to 64 forward ratios, from the first gear on; by default six, from 13 to 2.9.
    pub ratios: Vec<f32>,
    /// The reverse ratio; 13 by default.
    pub reverse: f32,
    /// For how long a shift cuts the drive (s); 0.2 by default.
    pub shift_time: f32,
}

/// What a vehicle's driver does. It lasts until it is changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Controls {
    /// From -1 to 1. With automatic gears its sign is the way to go, and it brakes a vehicle that goes the other way.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
    /// From -1, right, to 1, left. It does nothing in 2D.
    pub steering: f32,
    /// A gear to hold: -1 for reverse, 0 for neutral, and 1 for the first. By default the gearbox chooses.
    pub gear: Option<i8>,
}

impl Engine {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { curve: Vec<[f32; 2]>, inertia: f32, braking: f32 }

    pub(crate) fn points(&self) -> &[[f32; 2]] {
        self.curve.as_deref().unwrap_or_default()
    }

    /// Its idle and its greatest speed.
    pub(crate) fn speeds(&self) -> [f32; 2] {
        [self.points().first(), self.points().last()].map(|point| point.map_or(0.0, |point| point[0]))
    }

    pub(crate) fn peak_torque(&self) -> f32 {
        self.points().iter().fold(0.0, |peak, point| point[1].at_least(peak))
    }

    /// At full throttle, for a `speed` within its range.
    pub(crate) fn torque_at(&self, speed: f32) -> f32 {
        let span = self.points().windows(2).find(|span| speed <= span[1][0]);
        span.map_or(0.0, |span| {
            span[0][1] + (span[1][1] - span[0][1]) * ((speed - span[0][0]) / (span[1][0] - span[0][0]))
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(curve) = &self.curve {
            check::within("points of `curve`", curve.len() as f32, 2.0, MAX_POINTS as f32)?;
            curve.iter().try_fold(0.0, |least, &[speed, torque]| {
                check::within("curve", torque, 0.0, MAX_FORCE)?;
                check::within("curve", speed, least, MAX_VALUE).map(f32::next_up)
            })?;
        }
        check::within("inertia", self.inertia.unwrap_or_default(), 0.0, MAX_MASS)?;
        check::within("braking", self.braking.unwrap_or_default(), 0.0, MAX_FORCE).map(drop)
    }
}

impl Default for Gearbox {
    fn default() -> Self {
        Self { ratios: vec![13.0, 8.2, 5.8, 4.5, 3.6, 2.9], reverse: 13.0, shift_time: 0.2 }
    }
}

impl Gearbox {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { ratios: Vec<f32>, reverse: f32, shift_time: f32 }

    /// Negative in reverse, and 0 in neutral.
    pub(crate) fn ratio(&self, gear: i8) -> f32 {
        if gear < 0 { -self.reverse } else { self.ratios.get((gear as usize).wrapping_sub(1)).copied().unwrap_or(0.0) }
    }

    pub(crate) fn check_gear(&self, gear: i8) -> Result<(), Error> {
        check::within("gear", gear.into(), -1.0, self.ratios.len() as f32).map(drop)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::within("count of `ratios`", self.ratios.len() as f32, 1.0, MAX_GEARS as f32)?;
        self.ratios.iter().try_for_each(|&ratio| check::within("ratios", ratio, 1e-3, 1e3).map(drop))?;
        check::within("reverse", self.reverse, 1e-3, 1e3)?;
        check::not_negative("shift_time", self.shift_time).map(drop)
    }
}

impl Controls {
    /// Hands and feet off.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { throttle: f32, brake: f32, handbrake: f32, steering: f32, gear: i8 }

    pub(crate) fn check(&self, gearbox: &Gearbox) -> Result<(), Error> {
        check::within("throttle", self.throttle, -1.0, 1.0)?;
        check::within("brake", self.brake, 0.0, 1.0)?;
        check::within("handbrake", self.handbrake, 0.0, 1.0)?;
        check::within("steering", self.steering, -1.0, 1.0)?;
        gearbox.check_gear(self.gear.unwrap_or_default())
    }
}
