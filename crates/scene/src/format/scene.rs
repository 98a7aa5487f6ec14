//! The keys at the top level.

use super::field::{Field, Object, bind, field};
use super::grammar::*;
use super::values::{point, write_point};
use super::{action, body, compound, expectation, group, joint, model};
use crate::limits::{MAX_STEPS, MAX_SUBSTEPS};
use scruff_world::{D3, Dim, Settings};

pub(crate) const NEWEST_VERSION: u32 = 1;
pub(crate) const DEFAULT_DT: f32 = 1.0 / 60.0;
pub(crate) const DEFAULT_STEPS: u32 = 60;

pub(super) const SCENE: Form = form("scene", &[SCHEMA, VERSION, DIMENSIONS, DT, STEPS])
    .and(&Settings::<D3>::FIELDS)
    .and(&[GROUPS, COMPOUNDS, BODIES, MODELS, JOINTS, ACTIONS, EXPECT]);

pub(crate) const SCHEMA: Key = key("$schema", TEXT, "Where an editor finds this schema.");
pub(crate) const VERSION: Key =
    key("version", ValueKind::Whole(1, NEWEST_VERSION), "The version of the format.").or(1.0);
pub(crate) const DIMENSIONS: Key = required("dimensions", ValueKind::Whole(2, 3), "2 or 3.");
pub(crate) const DT: Key = key("dt", POSITIVE, "The length of a step (s).").or(DEFAULT_DT);
pub(crate) const GRAVITY: Key = key("gravity", VECTOR, "The acceleration of free fall (m/s²).");
pub(crate) const STEPS: Key =
    key("steps", ValueKind::Whole(0, MAX_STEPS), "How many steps to run.").or(DEFAULT_STEPS as f32);

pub(crate) const GROUPS: Key =
    key("groups", ValueKind::List(&ValueKind::Object(&group::FORM)), "The trees of interaction groups.");
pub(crate) const COMPOUNDS: Key =
    key("compounds", ValueKind::List(&ValueKind::Object(&compound::FORM)), "Nested sets of bodies and joints.");
pub(crate) const BODIES: Key =
    key("bodies", ValueKind::List(&ValueKind::Object(&body::FORM)), "The bodies at the start.");
pub(crate) const MODELS: Key =
    key("models", ValueKind::List(&ValueKind::Object(&model::FORM)), "Robots and levels from other files.").only_in(3);
pub(crate) const JOINTS: Key =
    key("joints", ValueKind::List(&joint::JOINT), "The joints. Anchors and axes are in world space at the start.");
pub(crate) const ACTIONS: Key =
    key("actions", ValueKind::List(&action::ACTION), "Changes during the run, applied in this order.");
pub(crate) const EXPECT: Key = key("expect", ValueKind::List(&expectation::EXPECTATION), "What should come of it.");

impl<D: Dim> Object for Settings<D> {
    type Draft = Self;
    type View<'a> = Self;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>("length_unit", POSITIVE, "How many of the scene's units make a metre. It scales defaults.")
            .read(|settings, value| settings.length_unit(value.number()))
            .write(|settings| settings.length_unit.into()),
        bind::<Self>(GRAVITY)
            .read(|settings, value| settings.gravity(point::<D>(value)))
            .write(|settings| settings.gravity.map(write_point::<D>).into()),
        field::<Self>("substeps", ValueKind::Whole(1, MAX_SUBSTEPS), "The solver's substeps in a step.")
            .read(|settings, value| settings.substeps(value.whole()))
            .write(|settings| settings.substeps.into()),
        field::<Self>("sleep", BOOL, "Whether resting islands sleep.")
            .read(|settings, value| settings.sleep(value.is_true()))
            .write(|settings| settings.sleep.into()),
        field::<Self>("contact_hertz", POSITIVE, "The natural frequency of contacts (Hz).")
            .read(|settings, value| settings.contact_hertz(value.number()))
            .write(|settings| settings.contact_hertz.into()),
        field::<Self>("slop", POSITIVE, "The gap at which shapes touch (m).")
            .read(|settings, value| settings.slop(value.number()))
            .write(|settings| settings.slop.into()),
        field::<Self>("bounce_threshold", NOT_NEGATIVE, "Slower impacts do not bounce (m/s).")
            .read(|settings, value| settings.bounce_threshold(value.number()))
            .write(|settings| settings.bounce_threshold.into()),
        field::<Self>("max_speed", NOT_NEGATIVE, "The limit on a dynamic body's speed (m/s).")
            .read(|settings, value| settings.max_speed(value.number()))
            .write(|settings| settings.max_speed.into()),
        field::<Self>("max_angular_speed", NOT_NEGATIVE, "The limit on its spin (rad/s).")
            .read(|settings, value| settings.max_angular_speed(value.number()))
            .write(|settings| settings.max_angular_speed.into()),
    ];
}
