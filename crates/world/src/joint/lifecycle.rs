//! Adding, changing, measuring and removing joints.

use super::{Drive, JointAxis, JointRecord, JointSpec, JointType, Spring};
use crate::constants::MAX_VALUE;
use crate::state::{State, put};
use crate::{Dim, Error, Joint, JointId, check};
use scruff_math::prelude::*;
use scruff_solver::{AxisState, Coordinate, JointLayout, Kind, Mounting};

impl<D: Dim> JointSpec<D> {
    pub fn check(&self) -> Result<(), Error> {
        for (axis, drive) in self.drives() {
            self.joint_type.coordinate::<D>(*axis)?;
            drive.check()?;
            if let (JointType::Distance | JointType::Pulley, Some([_, longest])) = (self.joint_type, drive.limits) {
                check::within("limits", longest, 0.0, f32::INFINITY)?;
            }
        }
        let least_ratio = if self.joint_type == JointType::Pulley { 1.0 / MAX_VALUE } else { -MAX_VALUE };
        check::within("ratio", self.transmission.ratio, least_ratio, MAX_VALUE)?;
        self.transmission.sheaves.iter().try_for_each(|&sheave| check::vector("sheaves", sheave).map(drop))?;
        check::strength("break_force", self.break_force)?;
        check::strength("break_torque", self.break_torque).map(drop)
    }
}

impl<D: Dim> State<D> {
    pub fn add_joint(&mut self, mut joint: Joint<D>) -> Result<JointId, Error> {
        let bodies = [self.body_index(joint.bodies[0])?, self.body_index(joint.bodies[1])?];
        let compound = self.optional_compound(joint.compound)?;
        joint.resolve()?;
        Ok(self.insert_joint(joint.spec, bodies, compound))
    }

    /// `spec` has been checked, and its frames are in the world.
    pub fn insert_joint(&mut self, mut spec: JointSpec<D>, bodies: [u32; 2], compound: Option<u32>) -> JointId {
        for (frame, body) in spec.frames.iter_mut().zip(bodies) {
            let state = &self.solver.states[body as usize];
            if spec.joint_type == JointType::Gear {
                frame.position = state.center_from(Linear::zero());
            }
            *frame = state.pose.localize(frame);
        }
        let (layout, first_winding) = (JointLayout::default(), self.relative_winding(bodies));
        let id = self.attach_joint(JointRecord {
            spec,
            bodies,
            compound,
            layout,
            first_length: 0.0,
            first_winding,
            asleep: false,
        });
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

    /// `record`'s frames are in its bodies' frames.
    pub fn attach_joint(&mut self, record: JointRecord<D>) -> JointId {
        let JointRecord { bodies, compound, .. } = record;
        let key = self.joints.insert(JointRecord { layout: JointLayout::default(), asleep: false, ..record });
        put(&mut self.solver.joints, key.index, scruff_solver::Joint::default());
        bodies.iter().for_each(|&body| self.bodies[body].joints.push(key.index));
        if let Some(compound) = compound {
            self.compounds[compound].joints.push(key.index);
        }
        self.compile_joint(key.index);
        self.agenda.unlinked_joints.push(key.index);
        if !self.joints[key.index].spec.collide {
            self.decide_again_between(bodies);
        }
        bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        JointId(key)
    }

    pub fn change_joint(&mut self, joint: u32, new: JointSpec<D>) -> Result<(), Error> {
        let JointRecord { spec: old, bodies, .. } = &self.joints[joint];
        if *old == new {
            return Ok(());
        }
        new.check()?;
        let bodies = *bodies;
        if old.collide != new.collide {
            self.decide_again_between(bodies);
        }
        self.joints[joint].spec = new;
        self.compile_joint(joint);
        bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        Ok(())
    }

    pub fn remove_joint(&mut self, joint: u32) {
        self.joints[joint].bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        self.discard_joint(joint);
    }

    /// Wakes nothing.
    pub fn discard_joint(&mut self, joint: u32) {
        self.solver.graph.unlink(Kind::Joint, joint);
        let Some(record) = self.joints.remove(self.joints.key_at(joint)) else { return };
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

    /// Gives the solver what follows from the joint's properties.
    pub fn compile_joint(&mut self, joint: u32) {
        let record = &self.joints[joint];
        let (spec, layout) = (&record.spec, record.spec.layout());
        let solved = &mut self.solver.joints[joint as usize];
        solved.mounting =
            Mounting { frames: spec.frames, break_force: spec.break_force, break_torque: spec.break_torque };
        solved.transmission = spec.transmission;

        let mut axes = if layout == record.layout { solved.axes } else { Default::default() };
        for &(axis, coordinate) in spec.joint_type.axes::<D>() {
            let Some(row) = layout.find(coordinate).map(|place| &mut axes[place]) else { continue };
            row.settings = match spec.drive(axis) {
                drive @ Drive { limits: Some([lower, upper]), spring: Some(Spring { hertz, .. }), .. }
                    if coordinate == Coordinate::Distance && lower == upper && hertz > 0.0 =>
                {
                    Drive { limits: None, ..drive }.for_solver(lower)
                }
                drive => drive.for_solver(record.first_length),
            };
            if layout != record.layout {
                row.state = AxisState { value: self.measure(joint, coordinate), ..AxisState::default() };
            } else if row.settings.hertz == 0.0 {
                row.state.spring = 0.0;
            }
        }
        self.solver.joints[joint as usize].axes = axes;
        if std::mem::replace(&mut self.joints[joint].layout, layout) != layout {
            self.solver.joints[joint as usize].cool();
            self.solver.graph.unlink(Kind::Joint, joint);
            self.agenda.unlinked_joints.push(joint);
        }
    }

    /// A coordinate's present value.
    pub fn measure(&self, joint: u32, coordinate: Coordinate) -> f32 {
        let (record, solved) = (&self.joints[joint], &self.solver.joints[joint as usize]);
        let near = match record.layout.find(coordinate) {
            Some(place) => solved.axes[place].state.value,
            None if D::DIM == 2 && coordinate == Coordinate::Turn(0) => {
                (self.relative_winding(record.bodies) - record.first_winding) as f32
            }
            None => 0.0,
        };
        solved.measure(coordinate, near, &record.bodies.map(|body| self.solver.states[body as usize]))
    }

    pub fn relative_winding(&self, bodies: [u32; 2]) -> f64 {
        self.trackers[bodies[1] as usize].winding - self.trackers[bodies[0] as usize].winding
    }
}
