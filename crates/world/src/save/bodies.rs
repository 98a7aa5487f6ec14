//! Bodies, as saved.

use super::plain::{SavedLabels, SavedPose, Slots, Triple, existing, finite, padded, saved_enum, small_set, vector};
use super::{Checked, ensure};
use crate::base::{Cold, Dim, Error, MAX_KINEMATIC_SPEED, NONE, SLEEP_TIME, check};
use crate::parts::Parts;
use crate::store::{Aim, BodyRecord, BodySpec, BodyType, Contents, GivenMass, Locks, Shapes, check_group};
use scruff_filter::GroupId;
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect};
use scruff_solver::BodyState;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

saved_enum!(SavedBodyType for BodyType: Static Kinematic Dynamic);

#[derive(Serialize, Deserialize)]
pub(super) struct SavedBody {
    body_type: SavedBodyType,
    pose: SavedPose,
    velocity: Triple,
    spin: Triple,
    /// In 2D, its angle with whole turns counted.
    winding: f64,
    /// For how long it has been at rest, if it is awake.
    awake: Option<f32>,
    /// The force and torque for the next step.
    load: Option<[Triple; 2]>,
    aim: SavedAim,
    linear_damping: f32,
    angular_damping: f32,
    gravity_scale: f32,
    /// From the lowest bit: x, y and z, and turns about them.
    locks: u8,
    bullet: bool,
    can_sleep: bool,
    mass: Option<f32>,
    center: Option<Triple>,
    /// By rows; in 2D, only the first number counts.
    inertia: Option<[Triple; 3]>,
    group: Option<u64>,
    labels: SavedLabels,
    shapes: Vec<u32>,
    pub joints: Vec<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SavedAim {
    None,
    At(SavedPose),
    Arrived,
}

impl SavedBody {
    pub fn of<D: Dim>(parts: &Parts<D>, body: u32) -> Self {
        let BodyRecord { spec, shapes, joints, aim, .. } = parts.store.body(body);

        let (motion, params, tracker) =
            (parts.solver.body(body), parts.solver.params(body), &parts.bounds.trackers()[body]);
        let rows = |inertia: scruff_math::Inertia<D>| {
            let entry = |row, column| if row < D::SPINS && column < D::SPINS { inertia.get(row, column) } else { 0.0 };
            [0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column)))
        };
        Self {
            body_type: SavedBodyType::of(spec.body_type),
            pose: SavedPose::of(motion.pose),
            velocity: padded(motion.velocity),
            spin: padded(motion.spin),
            winding: tracker.winding,
            awake: tracker.is_awake().then_some(tracker.rest_time),
            load: Some([padded(params.force), padded(params.torque)]).filter(|load| *load != [[0.0; 3]; 2]),
            aim: match *aim {
                Aim::None => SavedAim::None,
                Aim::At(target) => SavedAim::At(SavedPose::of(target)),
                Aim::Arrived => SavedAim::Arrived,
            },
            linear_damping: spec.linear_damping,
            angular_damping: spec.angular_damping,
            gravity_scale: spec.gravity_scale,
            locks: spec.locks.bits(),
            bullet: spec.bullet,
            can_sleep: spec.can_sleep,
            mass: spec.given.get().mass,
            center: spec.given.get().center.map(padded),
            inertia: spec.given.get().inertia.map(rows),
            group: spec.group.map(GroupId::to_bits),
            labels: SavedLabels::of(&spec.tags, spec.user_data),
            shapes: shapes.to_vec(),
            joints: joints.to_vec(),
        }
    }

    pub fn is_dynamic(&self) -> bool {
        self.body_type.read() == BodyType::Dynamic
    }

    pub fn is_kinematic_with(&self, shapes: &BTreeSet<u32>) -> bool {
        self.body_type.read() == BodyType::Kinematic && self.shapes.iter().any(|shape| shapes.contains(shape))
    }

    pub fn wake(&mut self) {
        self.awake.get_or_insert(0.0);
    }

    fn record<D: Dim>(&self) -> Checked<BodyRecord<D>> {
        finite(self.inertia.unwrap_or_default().as_flattened())?;
        let spec = BodySpec {
            body_type: self.body_type.read(),
            linear_damping: self.linear_damping,
            angular_damping: self.angular_damping,
            gravity_scale: self.gravity_scale,
            locks: Locks::from_bits_retain(self.locks),
            bullet: self.bullet,
            can_sleep: self.can_sleep,
            enabled: true,
            given: Cold::new(GivenMass {
                mass: self.mass,
                center: self.center.map(vector).transpose()?,
                inertia: self.inertia.map(|rows| Tensor::from_fn(|row, column| rows[row][column])),
            }),
            group: self.group.map(GroupId::from_bits),
            tags: self.labels.tags()?,
            user_data: self.labels.user_data,
        };
        spec.check()?;
        let aim = match self.aim {
            SavedAim::None => Aim::None,
            SavedAim::At(target) => Aim::At(target.read()?),
            SavedAim::Arrived => Aim::Arrived,
        };
        ensure(aim == Aim::None || spec.body_type == BodyType::Kinematic, "a body that is not kinematic has a target")?;
        let mut record = BodyRecord::new(spec, None);
        (record.shapes, record.joints, record.aim) = (small_set(&self.shapes), small_set(&self.joints), aim);
        Ok(record)
    }

    fn take_shapes<D: Dim>(&self, shapes: &mut Shapes<D>, body: u32) -> Checked {
        for &shape in &self.shapes {
            existing(shapes, shape)?;
            let shape = &mut shapes[shape];
            ensure(std::mem::replace(&mut shape.body, body) == NONE, "a shape is listed twice")?;
            if self.body_type.read() == BodyType::Dynamic && !shape.geometry.can_be_dynamic() {
                return Err(Error::CannotBeDynamic { shape: shape.geometry.name() }.into());
            }
        }
        Ok(())
    }

    fn set_motion<D: Dim>(&self, parts: &mut Parts<D>, body: u32) -> Checked {
        let (velocity, spin): (Vect<D>, Ang<D>) = (vector(self.velocity)?, vector(self.spin)?);
        if self.body_type.read() != BodyType::Dynamic {
            // No step limits these.
            check::within("velocity", velocity.abs().greatest(), 0.0, MAX_KINEMATIC_SPEED)?;
            check::within("angular_velocity", spin.abs().greatest(), 0.0, MAX_KINEMATIC_SPEED)?;
        }
        *parts.solver.body_mut(body) = BodyState { pose: self.pose.read()?, velocity, spin, ..BodyState::default() };
        let weight = parts.store.weight_of(body);
        parts.editor().set_mass(body, weight);
        // That has applied its locks. Where they change nothing, the signs of zeros must stay too.
        let motion = parts.solver.body_mut(body);
        if (motion.velocity, motion.spin) == (velocity, spin) {
            (motion.velocity, motion.spin) = (velocity, spin);
        }
        ensure(self.winding.is_finite(), "a number is not finite")?;
        parts.bounds.trackers_mut().set_winding(body, self.winding);

        if let Some(rest_time) = self.awake {
            ensure(self.body_type.read() != BodyType::Static, "a static body is awake")?;
            ensure(parts.store.body(body).spec.enabled, "a disabled body is awake")?;
            parts.islands_mut().join_awake(body);
            parts.bounds.trackers_mut().set_rest_time(body, check::within("rest time", rest_time, 0.0, SLEEP_TIME)?);
        }
        if let Some([force, torque]) = self.load {
            ensure(parts.solver.params(body).dynamic > 0.0, "a body that is not dynamic has a force on it")?;
            let params = parts.solver.params_mut(body);
            params.force = check::force("force", vector(force)?)?;
            params.torque = check::force("torque", vector(torque)?)?;
            parts.agenda.mark_forced(body);
        }
        if parts.store.body(body).aim != Aim::None {
            parts.agenda.mark_aiming(body);
        }
        Ok(())
    }
}

/// Once the shapes are there. The lists of joints are not checked yet.
pub(super) fn read<D: Dim>(contents: &mut Contents<D>, bodies: &Slots<SavedBody>) -> Checked {
    contents.bodies = bodies.map(|body| body).try_map(|body| body.record())?;
    for (key, body) in bodies.iter() {
        check_group(&contents.groups, contents.bodies[key.index].spec.group)?;
        body.take_shapes(&mut contents.shapes, key.index)?;
    }
    ensure(contents.shapes.iter().all(|(_, shape)| shape.body != NONE), "a shape is on no body")
}

/// Gives the solver and the trackers each body's pose, mass and motion.
pub(super) fn set_in_motion<D: Dim>(parts: &mut Parts<D>, bodies: &Slots<SavedBody>) -> Checked {
    parts.solver.reserve_bodies(bodies.slots());
    (0..bodies.slots() as u32).for_each(|body| parts.bounds.trackers_mut().reset(body));
    bodies.iter().try_for_each(|(key, body)| body.set_motion(parts, key.index))
}
