//! What holds for a whole world.

use crate::constants::{MAX_SUBSTEPS, MAX_VALUE, PUSH_SPEED, SLOP, SPECULATIVE_SLOPS};
use crate::{Dim, Error, check};
use scruff_math::Vect;
use scruff_math::prelude::*;
use scruff_narrowphase::Tolerances;

/// A world's gravity, units and solver settings. All of them last until they are changed.
///
/// Defaults that involve a length are given in metres, and follow [`Settings::length_unit`]. A value that you
/// set is in your own unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings<D: Dim> {
    pub(crate) gravity: Option<Vect<D>>,
    pub(crate) length_unit: f32,
    pub(crate) substeps: u32,
    pub(crate) sleep: bool,
    pub(crate) contact_hertz: f32,
    pub(crate) slop: Option<f32>,
    pub(crate) bounce_threshold: Option<f32>,
    pub(crate) max_speed: Option<f32>,
    pub(crate) max_angular_speed: f32,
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

    /// The acceleration of free fall. The default is 9.81 m/s² along -y.
    #[must_use]
    pub fn gravity(self, gravity: impl Into<D::Point>) -> Self {
        Self { gravity: Some(D::vector_in(gravity)), ..self }
    }

    /// How many of your units make a metre, such as 32 for a game in pixels; 1 by default. It scales the
    /// engine's tolerances and defaults, and converts nothing: every length in and out is in your unit.
    #[must_use]
    pub fn length_unit(self, units_per_metre: f32) -> Self {
        Self { length_unit: units_per_metre, ..self }
    }

    /// Solver substeps in a step, from 1 to 1,024; 4 by default. More make joints stiffer and motion finer.
    #[must_use]
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Whether resting islands sleep, as they do by default.
    #[must_use]
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// The natural frequency of contacts; 30 Hz by default, and at most an eighth of the rate of substeps.
    /// A higher one lets loads sink in less.
    #[must_use]
    pub fn contact_hertz(self, contact_hertz: f32) -> Self {
        Self { contact_hertz, ..self }
    }

    /// The gap at which shapes touch; 5 mm by default. They have parted at four times as much.
    #[must_use]
    pub fn slop(self, slop: f32) -> Self {
        Self { slop: Some(slop), ..self }
    }

    /// Slower impacts do not bounce; 1 m/s by default.
    #[must_use]
    pub fn bounce_threshold(self, speed: f32) -> Self {
        Self { bounce_threshold: Some(speed), ..self }
    }

    /// The limit on a dynamic body's speed; 1,000 m/s by default. A step's report counts when it acts.
    #[must_use]
    pub fn max_speed(self, speed: f32) -> Self {
        Self { max_speed: Some(speed), ..self }
    }

    /// The limit on a dynamic body's spin; 400 rad/s by default. A step's report counts when it acts.
    #[must_use]
    pub fn max_angular_speed(self, max_angular_speed: f32) -> Self {
        Self { max_angular_speed, ..self }
    }

    /// The value of [`Settings::gravity`].
    pub fn get_gravity(&self) -> D::Point {
        self.gravity_vector().into()
    }

    /// The value of [`Settings::length_unit`].
    pub fn get_length_unit(&self) -> f32 {
        self.length_unit
    }

    /// The value of [`Settings::substeps`].
    pub fn get_substeps(&self) -> u32 {
        self.substeps
    }

    /// The value of [`Settings::sleep`].
    pub fn get_sleep(&self) -> bool {
        self.sleep
    }

    /// The value of [`Settings::contact_hertz`].
    pub fn get_contact_hertz(&self) -> f32 {
        self.contact_hertz
    }

    /// The value of [`Settings::slop`].
    pub fn get_slop(&self) -> f32 {
        self.slop.unwrap_or(SLOP * self.length_unit)
    }

    /// The value of [`Settings::bounce_threshold`].
    pub fn get_bounce_threshold(&self) -> f32 {
        self.bounce_threshold.unwrap_or(self.length_unit)
    }

    /// The value of [`Settings::max_speed`].
    pub fn get_max_speed(&self) -> f32 {
        self.max_speed.unwrap_or(1000.0 * self.length_unit)
    }

    /// The value of [`Settings::max_angular_speed`].
    pub fn get_max_angular_speed(&self) -> f32 {
        self.max_angular_speed
    }

    pub(crate) fn gravity_vector(&self) -> Vect<D> {
        self.gravity.unwrap_or_else(|| Linear::from_fn(|axis| if axis == 1 { -9.81 * self.length_unit } else { 0.0 }))
    }

    pub(crate) fn tolerances(&self) -> Tolerances {
        Tolerances { slop: self.get_slop(), speculative: SPECULATIVE_SLOPS * self.get_slop() }
    }

    pub(crate) fn for_solver(&self, dt: f32) -> scruff_solver::Settings<D> {
        let Tolerances { slop, speculative } = self.tolerances();
        scruff_solver::Settings {
            dt,
            substeps: self.substeps,
            gravity: self.gravity_vector(),
            contact_hertz: self.contact_hertz,
            push_speed: PUSH_SPEED * self.length_unit,
            bounce_threshold: self.get_bounce_threshold(),
            slop,
            release: speculative,
            max_speed: self.get_max_speed(),
            max_spin: self.max_angular_speed,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::within("length_unit", self.length_unit, 1e-6, 1e6)?;
        check::vector("gravity", self.gravity_vector())?;
        check::within("substeps", self.substeps as f32, 1.0, MAX_SUBSTEPS as f32)?;
        check::within("contact_hertz", self.contact_hertz, 1e-3, MAX_VALUE)?;
        check::within("slop", self.get_slop(), 1e-9, 1e6)?;
        check::not_negative("bounce_threshold", self.get_bounce_threshold())?;
        check::not_negative("max_speed", self.get_max_speed())?;
        check::not_negative("max_angular_speed", self.max_angular_speed).map(drop)
    }
}
