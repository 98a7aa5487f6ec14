//! How a batch's arrays map to a world: the controls that go in, and the observations that come out.
//!
//! What a copy has lost, such as a joint that broke, takes no control and reads as zeros.

use crate::convert::{FromPython, Numbers, Value};
use crate::error::{Result, is_stale};
use crate::model::{in_space, in_space_mut};
use crate::space::Space;
use crate::world::joint::main_axis;
use crate::world::state;
use pyo3::prelude::*;
use scruff::math::Real;
use scruff::models::{Instance, ModelError};
use scruff::{BodyId, Controls, Error, JointId, VehicleId, World};

/// Something with some columns of an array.
pub enum Channel {
    Instance(Box<Instance>),
    Joint(JointId),
    Body(BodyId),
    Vehicle(VehicleId),
}

impl FromPython for Channel {
    fn read(value: &Value) -> Result<Self> {
        match value.field::<Option<String>>("_sort")?.as_deref() {
            Some("instance") if value.part("world")?.object.is(value.world) => {
                value.read().map(Box::new).map(Self::Instance)
            }
            Some("instance") => Err(value.invalid("belongs to another world")),
            Some("joint") => value.read().map(Self::Joint),
            Some("body") => value.read().map(Self::Body),
            Some("vehicle") => value.read().map(Self::Vehicle),
            _ => Err(value.expected("a sequence of instances, joints, bodies or vehicles")),
        }
    }
}

/// Passes over the error of an id that names nothing.
pub fn unless_lost(outcome: std::result::Result<(), impl Into<ModelError>>) -> Result<()> {
    match outcome.map_err(Into::into) {
        Err(ModelError::World(error)) if is_stale(&error) => Ok(()),
        outcome => Ok(outcome?),
    }
}

impl Channel {
    /// Refuses one that is not in the world, or that has no axis to drive.
    pub fn check<D: Space>(&self, world: &World<D>) -> Result<()> {
        match self {
            Self::Instance(instance) => _ = instance.positions(in_space(world)?)?,
            Self::Joint(id) => _ = world.joint(*id).and_then(|joint| joint.drive(main_axis(joint.joint_type())))?,
            Self::Body(id) => _ = world.body(*id)?,
            Self::Vehicle(id) => _ = world.vehicle(*id)?,
        }
        Ok(())
    }

    pub fn controls<D: Space>(&self) -> usize {
        match self {
            Self::Instance(instance) => instance.model().actuator_names().len(),
            Self::Joint(_) => 1,
            Self::Body(_) => D::Point::COUNT + D::Spin::COUNT,
            Self::Vehicle(_) => 3,
        }
    }

    /// Whether its controls must be given again for each step.
    pub fn is_fleeting(&self) -> bool {
        matches!(self, Self::Body(_))
    }

    pub fn control<D: Space>(&self, world: &mut World<D>, controls: &[f32]) -> Result<()> {
        match *self {
            Self::Instance(ref instance) => unless_lost(instance.set_controls(in_space_mut(world)?, controls)),
            Self::Joint(id) => unless_lost(drive(world, id, controls[0])),
            Self::Body(id) => unless_lost(world.body_mut(id).and_then(|mut body| {
                body.apply_force(D::Point::from_numbers(controls))?;
                body.apply_torque(D::Spin::from_numbers(&controls[D::Point::COUNT..]))
            })),
            Self::Vehicle(id) => unless_lost(world.vehicle_mut(id).and_then(|mut vehicle| {
                let held =
                    Controls::new().throttle(controls[0].clamped(-1.0, 1.0)).brake(controls[1].clamped(0.0, 1.0));
                vehicle.set_controls(held.steering(controls[2].clamped(-1.0, 1.0)))
            })),
        }
    }

    pub fn coordinates(&self) -> usize {
        match self {
            Self::Instance(instance) => instance.model().position_names().len(),
            Self::Joint(_) => 1,
            _ => 0,
        }
    }

    fn observe<D: Space>(&self, world: &World<D>, positions: &mut [f32], velocities: &mut [f32]) {
        match (self, in_space(world)) {
            (Self::Instance(instance), Ok(world)) => {
                if let (Ok(own_positions), Ok(own_velocities)) = (instance.positions(world), instance.velocities(world))
                {
                    positions.copy_from_slice(&own_positions);
                    velocities.copy_from_slice(&own_velocities);
                }
            }
            (Self::Joint(id), _) => {
                if let Ok(joint) = world.joint(*id) {
                    let axis = main_axis(joint.joint_type());
                    (positions[0], velocities[0]) =
                        (joint.position(axis).unwrap_or_default(), joint.speed(axis).unwrap_or_default());
                }
            }
            _ => {}
        }
    }
}

/// The control is the target of a joint's spring or servo, or else the speed of its motor, or else a force.
fn drive<D: Space>(world: &mut World<D>, id: JointId, control: f32) -> std::result::Result<(), Error> {
    let mut joint = world.joint_mut(id)?;
    let axis = main_axis(joint.get().joint_type());
    let drive = joint.get().drive(axis)?;
    joint.set_drive(
        axis,
        match (drive.spring, drive.motor) {
            (Some(_), _) => drive.target(control),
            (None, Some(motor)) => drive.motor(control, motor.max_force),
            (None, None) => drive.force(control),
        },
    )
}

/// The columns of a batch's arrays.
pub struct Layout {
    pub controls: Vec<Channel>,
    pub joints: Vec<Channel>,
    pub bodies: Vec<BodyId>,
}

impl Layout {
    pub fn control_count<D: Space>(&self) -> usize {
        self.controls.iter().map(Channel::controls::<D>).sum()
    }

    pub fn coordinate_count(&self) -> usize {
        self.joints.iter().map(Channel::coordinates).sum()
    }

    /// An observation has each body's state, the joints' positions, their velocities, and 1 if the copy has diverged.
    pub fn observation_width<D: Space>(&self) -> usize {
        self.bodies.len() * state::width::<D>() + 2 * self.coordinate_count() + 1
    }

    /// With `is_repeat`, the same row was given for the step before.
    pub fn control<D: Space>(&self, world: &mut World<D>, mut row: &[f32], is_repeat: bool) -> Result<()> {
        self.controls.iter().try_for_each(|channel| {
            let own = row.split_off(..channel.controls::<D>()).unwrap_or_default();
            if is_repeat && !channel.is_fleeting() { Ok(()) } else { channel.control(world, own) }
        })
    }

    pub fn observe<D: Space>(&self, world: &World<D>, has_diverged: bool, row: &mut [f32]) {
        row.fill(0.0);
        let (states, rest) = row.split_at_mut(self.bodies.len() * state::width::<D>());
        for (&body, own) in self.bodies.iter().zip(states.chunks_mut(state::width::<D>())) {
            world.body(body).into_iter().for_each(|body| state::get(body, own));
        }
        let (mut positions, rest) = rest.split_at_mut(self.coordinate_count());
        let (mut velocities, flag) = rest.split_at_mut(positions.len());
        for channel in &self.joints {
            let own = ..channel.coordinates();
            channel.observe(
                world,
                positions.split_off_mut(own).unwrap_or_default(),
                velocities.split_off_mut(own).unwrap_or_default(),
            );
        }
        flag.fill(u8::from(has_diverged).into());
    }
}
