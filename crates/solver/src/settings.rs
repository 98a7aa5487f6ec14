//! What a step is asked to do, and the coefficients that follow from it.

use crate::Method;
use crate::softness::Softness;
use scruff_math::{Real, Space, Vect};
use std::f32::consts::TAU;

/// The frequency of contacts at the default settings (Hz).
const USUAL_CONTACT_HERTZ: f32 = 30.0;
/// Contacts are heavily overdamped springs (damping ratio), so that overlap is eased out and never thrown out.
const CONTACT_DAMPING: f32 = 10.0;
/// A contact spring gets at least this many substeps a cycle; stiffer ones make tall stacks shiver.
const CONTACT_SUBSTEPS_PER_CYCLE: f32 = 8.0;
/// Contacts with what cannot move are this many times faster, so that a load does not push a body through them.
const ANCHORED_STIFFENING: f32 = 2.0;

/// One step's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Settings<S: Space> {
    /// The step's length (s).
    pub dt: f32,
    /// How many substeps it has.
    pub substeps: u32,
    /// The acceleration of free fall.
    pub gravity: Vect<S>,
    /// The natural frequency of contacts (Hz).
    pub contact_hertz: f32,
    /// The fastest that overlap is pushed out.
    pub push_speed: f32,
    /// Slower impacts do not bounce.
    pub bounce_threshold: f32,
    /// The gap at which bodies begin to touch.
    pub slop: f32,
    /// The gap at which they cease to.
    pub release: f32,
    /// The limit on a dynamic body's speed.
    pub max_speed: f32,
    /// The limit on its spin (rad/s).
    pub max_spin: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning<S: Space> {
    pub method: Method,
    /// With the method's own substeps.
    pub settings: Settings<S>,
    /// The substep's length (s).
    pub h: f32,
    pub inverse_h: f32,
    /// `ω²` of contacts, by which strain is judged. Contacts that are asked to be soft are judged as the usual ones.
    pub contact_stiffness: f32,
    /// How many times its plain stiffness a servo gains by the method's refinement.
    pub servo_stiffening: f32,
    pub contact: Softness<f32>,
    pub anchored_contact: Softness<f32>,
}

impl<S: Space> Tuning<S> {
    /// For an iterative method. The direct solver uses the plain one's.
    pub fn new(settings: &Settings<S>, method: Method) -> Self {
        let refinement = method.refinement();
        let (substeps, contact_hertz) = (settings.substeps * refinement, settings.contact_hertz * refinement as f32);
        let settings = Settings { substeps, contact_hertz, ..*settings };
        let h = settings.dt / settings.substeps as f32;
        let inverse_h = 1.0 / h;
        let contact_hertz = settings.contact_hertz.at_most(inverse_h / CONTACT_SUBSTEPS_PER_CYCLE);
        let omega = TAU * contact_hertz.at_least(USUAL_CONTACT_HERTZ);
        Self {
            method,
            settings,
            servo_stiffening: (refinement * refinement - 1) as f32,
            h,
            inverse_h,
            contact_stiffness: omega * omega,
            contact: Softness::new(contact_hertz, CONTACT_DAMPING, h),
            anchored_contact: Softness::new(ANCHORED_STIFFENING * contact_hertz, CONTACT_DAMPING, h),
        }
    }
}
