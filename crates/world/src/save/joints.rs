//! Joints, as saved.

use super::bodies::SavedBody;
use super::plain::{SavedLabels, SavedPose, Slots, Triple, existing, finite, padded, rotation, saved_enum, vector};
use super::{Checked, ensure};
use crate::base::{Dim, JointAxis, JointType};
use crate::parts::Parts;
use crate::store::{Contents, Drive, JointPlan, JointRecord, JointSpec, Motor, Spring};
use scruff_math::Rotation;
use scruff_solver::{Mounting, Transmission};
use serde::{Deserialize, Serialize};

saved_enum! {
    SavedJointType for JointType: Weld Revolute Prismatic Distance Spherical Wheel Target Gear Pulley Generic Filter Mimic
}
saved_enum!(SavedAxis for JointAxis: Angle Travel Swing Steering X Y Z TurnX TurnY TurnZ Rotation);

/// The axes whose values count whole turns, which the bodies' poses do not tell.
const WINDING_AXES: [JointAxis; 4] = [JointAxis::Angle, JointAxis::TurnX, JointAxis::TurnY, JointAxis::TurnZ];

#[derive(Serialize, Deserialize)]
pub(super) struct SavedJoint {
    joint_type: SavedJointType,
    pub bodies: [u32; 2],
    /// In each body's frame.
    frames: [SavedPose; 2],
    drives: Vec<SavedDrive>,
    angles: Vec<(SavedAxis, f32)>,
    sheaves: [Triple; 2],
    ratio: f32,
    break_force: f32,
    break_torque: f32,
    collide: bool,
    first_length: f32,
    first_winding: f64,
    asleep: bool,
    labels: SavedLabels,
}

#[derive(Serialize, Deserialize)]
struct SavedDrive {
    axis: SavedAxis,
    limits: Option<[f32; 2]>,
    motor: Option<[f32; 2]>,
    spring: SavedSpring,
    target: Option<f32>,
    max_spring_force: Option<f32>,
}

/// Version 1 had an `Option`, which is written as the first two variants are.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum SavedSpring {
    None,
    Tuned([f32; 2]),
    Physical([f32; 4]),
    Servo,
}

impl SavedSpring {
    fn of(spring: Option<Spring>) -> Self {
        match spring {
            None => Self::None,
            Some(Spring::SERVO) => Self::Servo,
            Some(Spring { hertz, damping_ratio, stiffness: 0.0, damping: 0.0, .. }) => {
                Self::Tuned([hertz, damping_ratio])
            }
            Some(Spring { hertz, damping_ratio, stiffness, damping, .. }) => {
                Self::Physical([hertz, damping_ratio, stiffness, damping])
            }
        }
    }

    fn read(self) -> Option<Spring> {
        match self {
            Self::None => None,
            Self::Tuned([hertz, damping_ratio]) => Some(Spring::new([hertz, damping_ratio, 0.0, 0.0])),
            Self::Physical(numbers) => Some(Spring::new(numbers)),
            Self::Servo => Some(Spring::SERVO),
        }
    }
}

/// What version 2 adds to a [`SavedJoint`], for those that have any of it.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedJointExtras {
    joint: u32,
    /// Between its frames.
    rotation: [f32; 4],
    spin: Triple,
    offset: f32,
    /// The speed of the target, and the axis's own force, damping and armature.
    drives: Vec<(SavedAxis, [f32; 4])>,
    /// The positions that a mimic last saw.
    mimicked: Vec<f32>,
}

impl SavedJointExtras {
    pub fn of<D: Dim>(parts: &Parts<D>, joint: u32) -> Option<Self> {
        let Transmission { aim, aim_spin, offset, .. } = parts.solver.joint(joint).transmission;
        let spec = &parts.store.joint(joint).spec;
        let drives = spec.drives().iter().map(|&(axis, Drive { target_speed, force, damping, armature, .. })| {
            (SavedAxis::of(axis), [target_speed, force, damping, armature])
        });
        let drives: Vec<_> = drives.filter(|(_, numbers)| *numbers != [0.0; 4]).collect();
        let states = parts.solver.joints().states(joint).iter().filter(|_| spec.joint_type == JointType::Mimic);
        let mimicked: Vec<_> = states.map(|state| state.value).collect();
        let is_plain = drives.is_empty() && mimicked.is_empty() && (aim, aim_spin) == Default::default();
        (!is_plain).then(|| Self {
            joint,
            rotation: padded(aim.parts()),
            spin: padded(aim_spin),
            offset,
            drives,
            mimicked,
        })
    }

    /// Once the joints are mounted.
    pub fn apply<D: Dim>(&self, parts: &mut Parts<D>) -> Checked {
        let mut plan = parts.store.joint_plan(&parts.solver, existing(parts.store.joints(), self.joint)?);
        (plan.transmission.aim, plan.transmission.aim_spin) = (rotation::<D>(self.rotation)?, vector(self.spin)?);
        plan.transmission.offset = self.offset;
        for &(axis, [target_speed, force, damping, armature]) in &self.drives {
            plan.spec.change_drive(axis.read(), |drive| Drive { target_speed, force, damping, armature, ..drive });
        }
        finite(&self.mimicked)?;
        plan.check()?;
        parts.store.set_joint_spec(self.joint, plan.spec);
        parts.editor().mount_joint(self.joint, plan.mounting, plan.transmission);
        let states = parts.solver.joints_mut().states_mut(self.joint);
        states.iter_mut().zip(&self.mimicked).for_each(|(state, &value)| state.value = value);
        Ok(())
    }
}

impl SavedJoint {
    /// Version 1 wrote a servo as a spring of 20 Hz, critically damped, with a target and a strength.
    pub fn find_servos(&mut self) {
        for drive in self.drives.iter_mut().filter(|drive| drive.target.is_some() && drive.max_spring_force.is_some()) {
            if drive.spring == SavedSpring::Tuned([20.0, 1.0]) {
                drive.spring = SavedSpring::Servo;
            }
        }
    }

    pub fn of<D: Dim>(parts: &Parts<D>, joint: u32) -> Self {
        let (record, JointPlan { spec, mounting, transmission }) =
            (parts.store.joint(joint), parts.store.joint_plan(&parts.solver, joint));
        let drive = |&(axis, Drive { limits, motor, spring, target, max_spring_force, .. }): &(JointAxis, Drive)| {
            let motor = motor.map(|motor| [motor.speed, motor.max_force]);
            let spring = SavedSpring::of(spring);
            SavedDrive { axis: SavedAxis::of(axis), limits, motor, spring, target, max_spring_force }
        };
        let angle = |axis| {
            let row = parts.solver.joints().state(joint, spec.joint_type.coordinate::<D>(axis).ok()?)?;
            Some((SavedAxis::of(axis), row.value))
        };
        Self {
            joint_type: SavedJointType::of(spec.joint_type),
            bodies: record.bodies,
            frames: mounting.frames.map(SavedPose::of),
            drives: spec.drives().iter().map(drive).collect(),
            angles: WINDING_AXES.into_iter().filter_map(angle).collect(),
            sheaves: transmission.sheaves.map(padded),
            ratio: transmission.ratio,
            break_force: mounting.break_force,
            break_torque: mounting.break_torque,
            collide: spec.collide,
            first_length: record.first_length,
            first_winding: record.first_winding,
            asleep: parts.islands.is_joint_asleep(joint),
            labels: SavedLabels::of(&spec.tags, spec.user_data),
        }
    }

    fn plan<D: Dim>(&self) -> Checked<JointPlan<D>> {
        let mut spec = JointSpec {
            joint_type: self.joint_type.read(),
            drives: None,
            collide: self.collide,
            enabled: true,
            tags: self.labels.tags()?,
            user_data: self.labels.user_data,
        };
        for &SavedDrive { axis, limits, motor, spring, target, max_spring_force } in &self.drives {
            let motor = motor.map(|[speed, max_force]| Motor { speed, max_force });
            let spring = spring.read();
            spec.change_drive(axis.read(), |_| Drive {
                limits,
                motor,
                spring,
                target,
                max_spring_force,
                ..Drive::free()
            });
        }
        let Self { ratio, break_force, break_torque, .. } = *self;
        let mounting = Mounting { frames: [self.frames[0].read()?, self.frames[1].read()?], break_force, break_torque };
        let transmission = Transmission {
            sheaves: [vector(self.sheaves[0])?, vector(self.sheaves[1])?],
            ratio,
            ..Transmission::default()
        };
        let plan = JointPlan { spec, mounting, transmission };
        plan.check()?;
        Ok(plan)
    }

    fn record<D: Dim>(&self, contents: &Contents<D>) -> Checked<JointRecord> {
        let Self { bodies, first_length, first_winding, .. } = *self;
        ensure(
            existing(&contents.bodies, bodies[0])? != existing(&contents.bodies, bodies[1])?,
            "a joint has one body",
        )?;

        ensure(first_length.is_finite() && first_winding.is_finite(), "a number is not finite")?;
        Ok(JointRecord {
            spec: self.plan::<D>()?.spec,
            bodies,
            is_active: true,
            compound: None,
            first_length,
            first_winding,
        })
    }
}

/// Once the bodies are there.
pub(super) fn read<D: Dim>(
    contents: &mut Contents<D>,
    joints: &Slots<SavedJoint>,
    bodies: &Slots<SavedBody>,
) -> Checked {
    contents.joints = joints.map(|joint| joint).try_map(|joint| joint.record(contents))?;

    let ends = joints.iter().flat_map(|(key, joint)| joint.bodies.map(|body| (body, key.index)));
    let listed = bodies.iter().flat_map(|(key, body)| body.joints.iter().map(move |&joint| (key.index, joint)));
    let (mut ends, mut listed): (Vec<_>, Vec<_>) = (ends.collect(), listed.collect());
    ends.sort_unstable();
    listed.sort_unstable();
    ensure(ends == listed, "the bodies do not list the joints that they have")
}

/// Gives the solver each joint, once the bodies are in motion.
pub(super) fn mount<D: Dim>(parts: &mut Parts<D>, joints: &Slots<SavedJoint>) -> Checked {
    parts.solver.joints_mut().reserve(joints.slots());
    for (key, joint) in joints.iter() {
        let trackers = parts.bounds.trackers();
        let is_torn = trackers.moves_any(joint.bodies) && joint.bodies.iter().any(|&body| trackers.is_asleep(body));
        let record = parts.store.joint(key.index);
        ensure(
            !(is_torn && record.is_active && record.spec.holds()),
            "a joint holds an awake body and a sleeping one",
        )?;
        let JointPlan { spec, mounting, transmission } = joint.plan()?;
        parts.editor().mount_joint(key.index, mounting, transmission);
        parts.islands.add_joint(key.index, joint.asleep);
        for &(axis, angle) in &joint.angles {
            finite(&[angle])?;
            let coordinate = spec.joint_type.coordinate::<D>(axis.read()).ok();
            if let Some(row) =
                coordinate.and_then(|coordinate| parts.solver.joints_mut().state_mut(key.index, coordinate))
            {
                row.value = angle;
            }
        }
    }
    Ok(())
}
