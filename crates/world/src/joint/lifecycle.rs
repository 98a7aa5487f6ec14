//! Adding, changing, measuring and removing joints.

use super::{Drive, JointAxis, JointPlan, JointRecord, JointSpec, JointType, Spring};
use crate::constants::MAX_VALUE;
use crate::state::State;
use crate::{Dim, Error, Joint, JointId, check};
use scruff_math::prelude::*;
use scruff_solver::{AxisSettings, ConstraintKind, Coordinate, JointLayout, Mounting, Transmission};

impl<D: Dim> JointPlan<D> {
    pub fn check(&self) -> Result<(), Error> {
        for (axis, drive) in self.spec.drives() {
            self.spec.joint_type.coordinate::<D>(*axis)?;
            drive.check()?;
            if let (JointType::Distance | JointType::Pulley, Some([_, longest])) = (self.spec.joint_type, drive.limits)
            {
                check::within("limits", longest, 0.0, f32::INFINITY)?;
            }
        }
        let least_ratio = if self.spec.joint_type == JointType::Pulley { 1.0 / MAX_VALUE } else { -MAX_VALUE };
        check::within("ratio", self.transmission.ratio, least_ratio, MAX_VALUE)?;
        self.transmission.sheaves.iter().try_for_each(|&sheave| check::vector("sheaves", sheave).map(drop))?;
        check::strength("break_force", self.mounting.break_force)?;
        check::strength("break_torque", self.mounting.break_torque).map(drop)
    }
}

impl JointSpec {
    fn settings(&self, axis: JointAxis, first_length: f32) -> AxisSettings {
        match self.drive(axis) {
            // A rod with a spring rests at its length, and is not held to it.
            drive @ Drive { limits: Some([lower, upper]), spring: Some(Spring { hertz, .. }), .. }
                if self.joint_type == JointType::Distance && lower == upper && hertz > 0.0 =>
            {
                Drive { limits: None, ..drive }.for_solver(lower)
            }
            drive => drive.for_solver(first_length),
        }
    }
}

impl<D: Dim> State<D> {
    pub fn add_joint(&mut self, mut joint: Joint<D>) -> Result<JointId, Error> {
        let bodies = [self.body_index(joint.bodies[0])?, self.body_index(joint.bodies[1])?];
        let compound = self.optional_compound(joint.compound)?;
        joint.resolve()?;
        Ok(self.insert_joint(joint.plan, bodies, compound))
    }

    /// `plan` has been checked, and its frames are in the world.
    pub fn insert_joint(&mut self, plan: JointPlan<D>, bodies: [u32; 2], compound: Option<u32>) -> JointId {
        let JointPlan { spec, mut mounting, transmission } = plan;
        for (frame, body) in mounting.frames.iter_mut().zip(bodies) {
            let state = self.solver.body(body);
            if spec.joint_type == JointType::Gear {
                frame.position = state.center_from(Linear::zero());
            }
            *frame = state.pose.localize(frame);
        }
        let first_winding = self.relative_winding(bodies);
        let record = JointRecord { spec, bodies, compound, first_length: 0.0, first_winding, asleep: false };
        let id = self.attach_joint(record, mounting, transmission);
        let index = id.0.index;
        if let kind @ (JointType::Distance | JointType::Pulley) = self.joints[index].spec.joint_type {
            let length = self.measure(index, kind.axes::<D>()[0].1).at_most(MAX_VALUE);
            let shortest = if kind == JointType::Distance { length } else { 0.0 };
            let record = &mut self.joints[index];
            record.first_length = length;
            record.spec.change_drive(JointAxis::Travel, |drive| Drive {
                limits: drive.limits.or(Some([shortest, length])),
                ..drive
            });
            self.compile_joint(index);
        }
        id
    }

    /// `mounting`'s frames are in its bodies' frames.
    pub fn attach_joint(
        &mut self,
        record: JointRecord,
        mounting: Mounting<D>,
        transmission: Transmission<D>,
    ) -> JointId {
        let JointRecord { bodies, compound, .. } = record;
        let key = self.joints.insert(JointRecord { asleep: false, ..record });
        self.solver.joints_mut().reserve(self.joints.slots());
        bodies.iter().for_each(|&body| self.bodies[body].joints.push(key.index));
        if let Some(compound) = compound {
            self.compounds[compound].joints.push(key.index);
        }
        self.mount_joint(key.index, mounting, transmission);
        self.agenda.unlinked_joints.push(key.index);
        if !self.joints[key.index].spec.collide {
            self.decide_again_between(bodies);
        }
        bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        JointId(key)
    }

    pub fn joint_plan(&self, joint: u32) -> JointPlan<D> {
        let scruff_solver::Joint { mounting, transmission, .. } = *self.solver.joint(joint);
        JointPlan { spec: self.joints[joint].spec.clone(), mounting, transmission }
    }

    pub fn change_joint(&mut self, joint: u32, new: JointPlan<D>) -> Result<(), Error> {
        if self.joint_plan(joint) == new {
            return Ok(());
        }
        new.check()?;
        let bodies = self.joints[joint].bodies;
        if self.joints[joint].spec.collide != new.spec.collide {
            self.decide_again_between(bodies);
        }
        self.joints[joint].spec = new.spec;
        self.mount_joint(joint, new.mounting, new.transmission);
        bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        Ok(())
    }

    pub fn remove_joint(&mut self, joint: u32) {
        self.joints[joint].bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        self.discard_joint(joint);
    }

    /// Wakes nothing.
    pub fn discard_joint(&mut self, joint: u32) {
        self.solver.unlink(ConstraintKind::Joint, joint);
        let Some(record) = self.joints.remove(self.joints.key_at(joint)) else { return };
        self.solver.joints_mut().set_layout(joint, JointLayout::default());
        record.bodies.iter().for_each(|&body| self.bodies[body].joints.remove(joint));
        if let Some(compound) = record.compound {
            self.compounds[compound].joints.remove(joint);
        }
        if !record.spec.collide {
            self.decide_again_between(record.bodies);
        }
    }

    /// Wakes the body that `joint` joins to `body`.
    pub fn wake_jointed(&mut self, joint: u32, body: u32) {
        let [first, second] = self.joints[joint].bodies;
        self.wake_dynamic(if first == body { second } else { first });
    }

    fn decide_again_between(&mut self, bodies: [u32; 2]) {
        let [first, second] = bodies.map(|body| &self.bodies[body].shapes);
        self.agenda.undecided.extend_from_slice(if first.len() < second.len() { first } else { second });
    }

    /// Gives the solver its part of a joint's plan, and what follows from the record's.
    pub fn mount_joint(&mut self, joint: u32, mounting: Mounting<D>, transmission: Transmission<D>) {
        let solved = self.solver.joint_mut(joint);
        (solved.mounting, solved.transmission) = (mounting, transmission);
        self.compile_joint(joint);
    }

    fn compile_joint(&mut self, joint: u32) {
        let layout = self.joints[joint].spec.layout::<D>();
        if layout != self.solver.joint(joint).layout() {
            self.lay_out_joint(joint, layout);
        }
        let (JointRecord { spec, first_length, .. }, solved) = (&self.joints[joint], self.solver.joints_mut());
        for &(axis, coordinate) in spec.joint_type.axes::<D>() {
            let Some(state) = solved.state_mut(joint, coordinate) else { continue };
            let settings = spec.settings(axis, *first_length);
            if settings.hertz == 0.0 {
                state.spring = 0.0;
            }
            solved.set_settings(joint, coordinate, settings);
        }
    }

    /// Gives a joint other rows. Its axes keep their values, whole turns included.
    fn lay_out_joint(&mut self, joint: u32, layout: JointLayout) {
        let axes = self.joints[joint].spec.joint_type.axes::<D>();
        let rows = || axes.iter().map(|&(_, coordinate)| coordinate).filter(|&own| layout.find(own).is_some());
        let mut values = [0.0; JointLayout::MAX_AXES];
        rows().zip(&mut values).for_each(|(coordinate, value)| *value = self.measure(joint, coordinate));

        self.solver.unlink(ConstraintKind::Joint, joint);
        self.agenda.unlinked_joints.push(joint);
        self.solver.joints_mut().set_layout(joint, layout);
        for (coordinate, value) in rows().zip(values).filter(|(_, value)| value.is_finite()) {
            self.solver.joints_mut().state_mut(joint, coordinate).into_iter().for_each(|state| state.value = value);
        }
    }

    /// A coordinate's present value.
    pub fn measure(&self, joint: u32, coordinate: Coordinate) -> f32 {
        let (record, solved) = (&self.joints[joint], self.solver.joint(joint));
        let near = match self.solver.joints().state(joint, coordinate) {
            Some(state) => state.value,
            None if D::DIM == 2 && coordinate == Coordinate::Turn(0) => {
                (self.relative_winding(record.bodies) - record.first_winding) as f32
            }
            None => 0.0,
        };
        solved.measure(coordinate, near, &record.bodies.map(|body| *self.solver.body(body)))
    }

    pub fn relative_winding(&self, bodies: [u32; 2]) -> f64 {
        self.trackers[bodies[1] as usize].winding - self.trackers[bodies[0] as usize].winding
    }
}
