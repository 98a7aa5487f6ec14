//! What a step is asked to do, and the coefficients that follow from it.

use crate::softness::Softness;
use scruff_math::{Real, Space, Vect};

/// Contacts are heavily overdamped springs (damping ratio), so that overlap is eased out and never thrown out.
const CONTACT_DAMPING: f32 = 10.0;
/// A contact spring gets at least this many substeps a cycle; stiffer ones make tall stacks shiver.
const CONTACT_SUBSTEPS_PER_CYCLE: f32 = 8.0;
/// Contacts with what cannot move are this many times faster, so that a load does not push a body through them.
const ANCHORED_STIFFENING: f32 = 2.0;
/// A joint's give takes this many substeps a cycle, so more substeps make joints stiffer. With fewer, the impulses
/// in a loaded chain or net lag their errors, and it shakes itself apart.
const JOINT_SUBSTEPS_PER_CYCLE: f32 = 4.0;
/// The damping ratio of a joint's give.
const JOINT_DAMPING: f32 = 2.0;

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
    pub settings: Settings<S>,
    /// The substep's length (s).
    pub h: f32,
    pub inverse_h: f32,
    pub contact: Softness<f32>,
    pub anchored_contact: Softness<f32>,
    pub joint: Softness<f32>,
}

impl<S: Space> Tuning<S> {
    pub fn new(settings: &Settings<S>) -> Self {
        let h = settings.dt / settings.substeps as f32;
        let inverse_h = 1.0 / h;
        let contact_hertz = settings.contact_hertz.at_most(inverse_h / CONTACT_SUBSTEPS_PER_CYCLE);
        Self {
            settings: *settings,
            h,
            inverse_h,
            contact: Softness::new(contact_hertz, CONTACT_DAMPING, h),
            anchored_contact: Softness::new(ANCHORED_STIFFENING * contact_hertz, CONTACT_DAMPING, h),
            joint: Softness::new(inverse_h / JOINT_SUBSTEPS_PER_CYCLE, JOINT_DAMPING, h),
        }
    }
}
