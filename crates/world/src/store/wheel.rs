//! A vehicle's wheels, their tyres, and the axles that pair them.

use crate::base::{Dim, Error, MAX_FORCE, MAX_MASS, MAX_VALUE, check, setters};
use scruff_math::Real;

/// The most that a wheel can be steered (rad): 85°.
const MAX_STEERING: f32 = 1.483_53;

/// The least radius of a wheel (m), and the least slip at a tyre's peak.
const TINY: f32 = 1e-4;

/// One wheel of a [`Vehicle`](crate::Vehicle). It is no body: it is cast down along its suspension in each step.
///
/// What is `None` is filled in when the vehicle is added, to suit the share of the chassis that this wheel bears.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Wheel<D: Dim> {
    /// Its hub in the chassis's frame (m), while its spring bears the preload.
    pub position: D::Point,
    /// Its radius (m).
    pub radius: f32,
    /// Its width (m); two thirds of its radius by default.
    pub width: Option<f32>,
    /// Its moment of inertia about its axle (kg m²).
    pub inertia: Option<f32>,
    /// Its spring's stiffness (N/m). By default its share of the weight would compress that by a third of its radius.
    pub stiffness: Option<f32>,
    /// Its damper (N s/m); half of critical by default.
    pub damping: Option<f32>,
    /// Its spring's force at `position` (N); its share of the weight by default.
    pub preload: Option<f32>,
    /// How far it can drop below `position` (m); a third of its radius by default.
    pub droop: Option<f32>,
    /// How far it can rise before its bump stop (m); half its radius by default.
    pub bump: Option<f32>,
    /// The angle (rad) that full left steering would give a wheel in the middle of its axle; 0 by default. A rear wheel
    /// that steers has a negative one.
    pub steering: f32,
    /// Its share of the engine's torque, against those of the other wheels; 1 by default.
    pub drive: f32,
    /// Its brake's torque (N m). By default it can lock the wheel.
    pub brake: Option<f32>,
    /// Its handbrake's torque (N m). By default it can lock the wheel, unless that steers.
    pub handbrake: Option<f32>,
    /// Its tyre.
    pub tyre: Tyre,
    /// The track that it runs in, if any. All the wheels of a track have one speed.
    pub track: Option<Track>,
}

/// One of a tracked vehicle's two tracks. In 2D one is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Track {
    Left,
    Right,
}

/// How a wheel grips. Its force rises with slip to a peak of friction times load, and then falls off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Tyre {
    /// Its friction, which combines with the ground's as a shape's does; 1.7 by default, which makes 1.01 on a ground
    /// of 0.6.
    pub friction: f32,
    /// The slip ratio of its peak; 0.12 by default.
    pub peak_slip: f32,
    /// The tangent of the slip angle of its peak; 0.14 by default, which is 8°.
    pub peak_angle: f32,
    /// The share of the peak that is left when it slides; 0.8 by default.
    pub sliding: f32,
    /// The force that resists rolling, as a share of the load; 0.015 by default.
    pub rolling_resistance: f32,
}

/// Two wheels with an anti-roll bar and a differential between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
#[doc(alias = "Differential", alias = "AntiRollBar")]
pub struct Axle {
    /// Their indices.
    pub wheels: [usize; 2],
    /// The bar's force for each metre that one is compressed more than the other (N/m); by default half their springs'.
    pub anti_roll: Option<f32>,
    /// The most torque that the differential passes to the slower wheel (N m): 0 for an open one, which is the default,
    /// and infinite for one that is locked.
    pub locking: f32,
}

impl<D: Dim> Wheel<D> {
    /// A driven wheel that does not steer.
    pub fn new(position: impl Into<D::Point>, radius: f32) -> Self {
        let (width, inertia, stiffness, damping, preload, droop, bump, brake, handbrake, tyre, track) =
            Default::default();
        let (position, steering, drive) = (position.into(), 0.0, 1.0);
        Self {
            position,
            radius,
            width,
            inertia,
            stiffness,
            damping,
            preload,
            droop,
            bump,
            steering,
            drive,
            brake,
            handbrake,
            tyre,
            track,
        }
    }

    setters! {
        width: f32, inertia: f32, stiffness: f32, damping: f32, preload: f32, droop: f32, bump: f32, steering: f32,
        drive: f32, brake: f32, handbrake: f32, tyre: Tyre, track: Track,
    }

    /// Its droop and its bump, once those are filled in.
    pub(crate) fn travel(&self) -> [f32; 2] {
        [self.droop.unwrap_or_default(), self.bump.unwrap_or_default()]
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::vector("position", D::vector_in(self.position))?;
        check::within("radius", self.radius, TINY, MAX_VALUE)?;
        check::within("width", self.width.unwrap_or(1.0), 0.1 * TINY, MAX_VALUE)?;
        check::within("inertia", self.inertia.unwrap_or(1.0), 1.0 / MAX_MASS, MAX_MASS)?;
        check::not_negative("droop", self.droop.unwrap_or_default())?;
        check::not_negative("bump", self.bump.unwrap_or_default())?;
        check::within("steering", self.steering, -MAX_STEERING, MAX_STEERING)?;
        check::not_negative("drive", self.drive)?;
        for (name, force) in [("stiffness", self.stiffness), ("damping", self.damping), ("preload", self.preload)] {
            check::within(name, force.unwrap_or_default(), 0.0, MAX_FORCE)?;
        }
        check::strength("brake", self.brake.unwrap_or_default())?;
        check::strength("handbrake", self.handbrake.unwrap_or_default())?;
        self.tyre.check()
    }
}

impl Default for Tyre {
    fn default() -> Self {
        Self { friction: 1.7, peak_slip: 0.12, peak_angle: 0.14, sliding: 0.8, rolling_resistance: 0.015 }
    }
}

impl Tyre {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { friction: f32, peak_slip: f32, peak_angle: f32, sliding: f32, rolling_resistance: f32 }

    /// The share of its peak that it can give at `slip` times the slip of that peak. It has fallen halfway at three.
    pub(crate) fn falloff(&self, slip: f32) -> f32 {
        let beyond = 0.5 * (slip - 1.0).at_least(0.0);
        self.sliding + (1.0 - self.sliding) / (1.0 + beyond * beyond)
    }

    fn check(&self) -> Result<(), Error> {
        check::not_negative("friction", self.friction)?;
        check::within("peak_slip", self.peak_slip, TINY, 10.0)?;
        check::within("peak_angle", self.peak_angle, TINY, 10.0)?;
        check::within("sliding", self.sliding, 0.0, 1.0)?;
        check::not_negative("rolling_resistance", self.rolling_resistance).map(drop)
    }
}

impl Axle {
    /// Pairs the wheels at these indices.
    pub fn new(first: usize, second: usize) -> Self {
        Self { wheels: [first, second], anti_roll: None, locking: 0.0 }
    }

    setters! { anti_roll: f32, locking: f32 }

    pub(crate) fn check(&self, wheels: usize) -> Result<(), Error> {
        self.wheels.iter().try_for_each(|&wheel| check::index("wheels", wheel, wheels).map(drop))?;
        check::within("anti_roll", self.anti_roll.unwrap_or_default(), 0.0, MAX_FORCE)?;
        check::strength("locking", self.locking).map(drop)
    }
}
