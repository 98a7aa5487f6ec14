//! Bodies, as saved.

use super::plain::{SavedLabels, SavedPose, Slots, Triple, existing, finite, padded, roster, saved_enum, vector};
use super::{Checked, ensure};
use crate::body::{Aim, BodyRecord, BodySpec, GivenMass, Tracker};
use crate::constants::{MAX_KINEMATIC_SPEED, NONE, SLEEP_TIME};
use crate::rare::Rare;
use crate::state::State;
use crate::{BodyType, Dim, Error, GroupId, Locks, check};
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect};
use scruff_solver::BodyState;
use serde::{Deserialize, Serialize};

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
    pub fn of<D: Dim>(state: &State<D>, body: u32) -> Self {
        let BodyRecord { spec, shapes, joints, aim, .. } = &state.bodies[body];
        let index = body as usize;
        let (motion, params, tracker) = (state.solver.body(body), state.solver.params(body), &state.trackers[index]);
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
            given: Rare::new(GivenMass {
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
        (record.shapes, record.joints, record.aim) = (roster(&self.shapes), roster(&self.joints), aim);
        Ok(record)
    }

    fn take_shapes<D: Dim>(&self, state: &mut State<D>, body: u32) -> Checked {
        for &shape in &self.shapes {
            existing(&state.shapes, shape)?;
            let shape = &mut state.shapes[shape];
            ensure(std::mem::replace(&mut shape.body, body) == NONE, "a shape is listed twice")?;
            if self.body_type.read() == BodyType::Dynamic && !shape.geometry.can_be_dynamic() {
                return Err(Error::CannotBeDynamic { shape: shape.geometry.name() }.into());
            }
        }
        Ok(())
    }

    fn set_motion<D: Dim>(&self, state: &mut State<D>, body: u32) -> Checked {
        let (index, velocity, spin): (_, Vect<D>, Ang<D>) = (body as usize, vector(self.velocity)?, vector(self.spin)?);
        if self.body_type.read() != BodyType::Dynamic {
            // No step limits these.
            check::within("velocity", velocity.abs().greatest(), 0.0, MAX_KINEMATIC_SPEED)?;
            check::within("angular_velocity", spin.abs().greatest(), 0.0, MAX_KINEMATIC_SPEED)?;
        }
        *state.solver.body_mut(body) = BodyState { pose: self.pose.read()?, velocity, spin, ..BodyState::default() };
        state.set_mass(body, state.weight_of(body));
        // That has applied its locks. Where they change nothing, the signs of zeros must stay too.
        let motion = state.solver.body_mut(body);
        if (motion.velocity, motion.spin) == (velocity, spin) {
            (motion.velocity, motion.spin) = (velocity, spin);
        }
        ensure(self.winding.is_finite(), "a number is not finite")?;
        state.trackers[index].winding = self.winding;

        if let Some(rest_time) = self.awake {
            ensure(self.body_type.read() != BodyType::Static, "a static body is awake")?;
            state.join_awake(body);
            state.trackers[index].rest_time = check::within("rest time", rest_time, 0.0, SLEEP_TIME)?;
        }
        if let Some([force, torque]) = self.load {
            ensure(state.trackers[index].dynamic, "a body that is not dynamic has a force on it")?;
            let params = state.solver.params_mut(body);
            params.force = check::force("force", vector(force)?)?;
            params.torque = check::force("torque", vector(torque)?)?;
            state.agenda.forced.push(body);
        }
        state.agenda.aiming.extend((state.bodies[body].aim != Aim::None).then_some(body));
        Ok(())
    }
}

/// Once the shapes are there. The lists of joints are not checked yet.
pub(super) fn read<D: Dim>(state: &mut State<D>, bodies: &Slots<SavedBody>) -> Checked {
    state.bodies = bodies.map(|body| body).try_map(|body| body.record())?;
    state.trackers.resize(bodies.slots(), Tracker::default());
    state.solver.reserve_bodies(bodies.slots());
    for (key, body) in bodies.iter() {
        state.check_group(state.bodies[key.index].spec.group)?;
        body.take_shapes(state, key.index)?;
        body.set_motion(state, key.index)?;
    }
    ensure(state.shapes.iter().all(|(_, shape)| shape.body != NONE), "a shape is on no body")
}
