//! What holds for a whole world.

use super::check;
use super::constants::{MAX_SUBSTEPS, MAX_VALUE, PUSH_SPEED, SLOP, SPECULATIVE_SLOPS};
use super::dim::Dim;
use super::error::Error;
use scruff_math::Vect;
use scruff_math::prelude::*;
use scruff_narrowphase::Tolerances;

/// A world's gravity, units and solver settings. All of them last until they are changed.
///
/// Start from [`Settings::new`] or [`World::settings`](crate::World::settings), and use the method of each field's
/// name. A field that is `None` has its default, which is given here in metres and follows `length_unit`. A value that
/// you set is in your own unit.
///
/// ```
/// # use scruff::d2::*;
/// // Pixels, with y down.
/// let mut world = World::with_settings(Settings::new().length_unit(32.0).gravity([0.0, 600.0]))?;
/// world.set_settings(world.settings().substeps(8))?;
/// assert_eq!(world.settings().substeps, 8);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "settings do nothing until they are given to a world"]
#[non_exhaustive]
pub struct Settings<D: Dim> {
    /// The acceleration of free fall; 9.81 m/s² along -y by default.
    pub gravity: Option<D::Point>,
    /// How many of your units make a metre, such as 32 for a game in pixels; 1 by default. It scales the
    /// engine's tolerances and defaults, and converts nothing: every length in and out is in your unit, and
    /// so a density is per square or cubic unit of yours.
    pub length_unit: f32,
    /// Solver substeps in a step, from 1 to 1,024; 4 by default. More make motion finer.
    pub substeps: u32,
    /// Whether resting islands sleep, as they do by default.
    pub sleep: bool,
    /// The natural frequency of lightly loaded contacts; 30 Hz by default, and at most an eighth of the rate of
    /// substeps. Contacts that would sink in visibly are solved as rigid.
    pub contact_hertz: f32,
    /// The gap at which shapes touch; 5 mm by default. They have parted at four times as much.
    pub slop: Option<f32>,
    /// Slower impacts do not bounce; 1 m/s by default.
    pub bounce_threshold: Option<f32>,
    /// The limit on a dynamic body's speed; 1,000 m/s by default. A step's report counts when it acts.
    pub max_speed: Option<f32>,
    /// The limit on a dynamic body's spin; 400 rad/s by default. A step's report counts when it acts.
    pub max_angular_speed: f32,
}

impl<D: Dim> Default for Settings<D> {
    fn default() -> Self {
        Self {
            gravity: None,
            length_unit: 1.0,
            substeps: 4,
            sleep: true,
            contact_hertz: 30.0,
            slop: None,
            bounce_threshold: None,
            max_speed: None,
            max_angular_speed: 400.0,
        }
    }
}

impl<D: Dim> Settings<D> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`gravity`](field@Self::gravity) (m/s²).
    pub fn gravity(self, gravity: impl Into<D::Point>) -> Self {
        Self { gravity: Some(gravity.into()), ..self }
    }

    /// Sets [`length_unit`](field@Self::length_unit).
    pub fn length_unit(self, units_per_metre: f32) -> Self {
        Self { length_unit: units_per_metre, ..self }
    }

    /// Sets [`substeps`](field@Self::substeps).
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Sets [`sleep`](field@Self::sleep).
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// Sets [`contact_hertz`](field@Self::contact_hertz) (Hz).
    pub fn contact_hertz(self, hertz: f32) -> Self {
        Self { contact_hertz: hertz, ..self }
    }

    /// Sets [`slop`](field@Self::slop) (m).
    pub fn slop(self, gap: f32) -> Self {
        Self { slop: Some(gap), ..self }
    }

    /// Sets [`bounce_threshold`](field@Self::bounce_threshold) (m/s).
    pub fn bounce_threshold(self, speed: f32) -> Self {
        Self { bounce_threshold: Some(speed), ..self }
    }

    /// Sets [`max_speed`](field@Self::max_speed) (m/s).
    pub fn max_speed(self, speed: f32) -> Self {
        Self { max_speed: Some(speed), ..self }
    }

    /// Sets [`max_angular_speed`](field@Self::max_angular_speed) (rad/s).
    pub fn max_angular_speed(self, speed: f32) -> Self {
        Self { max_angular_speed: speed, ..self }
    }

    /// These settings, with the value in force in place of each `None`.
    #[doc(hidden)]
    pub fn with_defaults_filled_in(self) -> Self {
        self.gravity(self.gravity_vector())
            .slop(self.slop_in_force())
            .bounce_threshold(self.bounce_threshold_in_force())
            .max_speed(self.max_speed_in_force())
    }

    pub(crate) fn gravity_vector(&self) -> Vect<D> {
        let earthly = || Linear::from_fn(|axis| if axis == 1 { -9.81 * self.length_unit } else { 0.0 });
        self.gravity.map_or_else(earthly, Into::into)
    }

    pub(crate) fn slop_in_force(&self) -> f32 {
        self.slop.unwrap_or(SLOP * self.length_unit)
    }

    pub(crate) fn bounce_threshold_in_force(&self) -> f32 {
        self.bounce_threshold.unwrap_or(self.length_unit)
    }

    pub(crate) fn max_speed_in_force(&self) -> f32 {
        self.max_speed.unwrap_or(1000.0 * self.length_unit)
    }

    pub(crate) fn tolerances(&self) -> Tolerances {
        Tolerances { slop: self.slop_in_force(), speculative: SPECULATIVE_SLOPS * self.slop_in_force() }
    }

    pub(crate) fn for_solver(&self, dt: f32) -> scruff_solver::Settings<D> {
        let Tolerances { slop, speculative } = self.tolerances();
        scruff_solver::Settings {
            dt,
            substeps: self.substeps,
            gravity: self.gravity_vector(),
            contact_hertz: self.contact_hertz,
            push_speed: PUSH_SPEED * self.length_unit,
            bounce_threshold: self.bounce_threshold_in_force(),
            slop,
            release: speculative,
            max_speed: self.max_speed_in_force(),
            max_spin: self.max_angular_speed,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::within("length_unit", self.length_unit, 1e-6, 1e6)?;
        check::vector("gravity", self.gravity_vector())?;
        check::within("substeps", self.substeps as f32, 1.0, MAX_SUBSTEPS as f32)?;
        check::within("contact_hertz", self.contact_hertz, 1e-3, MAX_VALUE)?;
        check::within("slop", self.slop_in_force(), 1e-9, 1e6)?;
        check::not_negative("bounce_threshold", self.bounce_threshold_in_force())?;
        check::not_negative("max_speed", self.max_speed_in_force())?;
        check::not_negative("max_angular_speed", self.max_angular_speed).map(drop)
    }
}
