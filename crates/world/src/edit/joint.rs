//! Adding, changing, measuring and removing joints.

use super::drafts::Joint;
use super::{Editor, View};
use crate::base::{Dim, Error, JointId, JointType, MAX_VALUE};
use crate::island::Status;
use crate::store::{Drive, JointPlan, JointRecord, JointSpec};
use scruff_math::prelude::*;
use scruff_solver::{ConstraintKind, Coordinate, JointLayout, Mounting, Transmission};

impl<D: Dim> Editor<'_, D> {
    pub fn add_joint(&mut self, mut joint: Joint<D>) -> Result<JointId, Error> {
        let bodies = [self.store.body_index(joint.bodies[0])?, self.store.body_index(joint.bodies[1])?];
        let compound = self.store.optional_compound(joint.compound)?;
        joint.resolve()?;
        Ok(self.insert_joint(joint, bodies, compound))
    }

    /// `joint` has been resolved, and its frames are in the world.
    pub(super) fn insert_joint(&mut self, joint: Joint<D>, bodies: [u32; 2], compound: Option<u32>) -> JointId {
        let Joint { mut plan, target: (rotation, spin), .. } = joint;
        for (frame, body) in plan.mounting.frames.iter_mut().zip(bodies) {
            let state = self.solver.body(body);
            if matches!(plan.spec.joint_type, JointType::Gear | JointType::Filter | JointType::Mimic) {
                frame.position = state.center_from(Linear::zero());
            }
            *frame = state.pose.localize(frame);
        }
        rotation.into_iter().for_each(|rotation| plan.set_target_rotation(rotation));
        spin.into_iter().for_each(|spin| plan.set_target_spin(spin));
        let JointPlan { spec, mounting, transmission } = plan;
        let first_winding = self.bounds.trackers().relative_winding(bodies);
        let record = JointRecord { spec, bodies, is_active: true, compound, first_length: 0.0, first_winding };
        let id = self.attach_joint(record, mounting, transmission);
        let index = id.0.index;
        if let kind @ (JointType::Distance | JointType::Pulley) = self.store.joint(index).spec.joint_type {
            let length = measure_joint(self.view(), index, kind.axes::<D>()[0].1).at_most(MAX_VALUE);
            self.store.set_first_length(index, length);
            self.compile_joint(index);
        }
        id
    }

    /// `mounting`'s frames are in its bodies' frames.
    pub(super) fn attach_joint(
        &mut self,
        record: JointRecord,
        mounting: Mounting<D>,
        transmission: Transmission<D>,
    ) -> JointId {
        let (bodies, collide) = (record.bodies, record.spec.collide);
        let id = self.store.insert_joint(record);
        self.solver.joints_mut().reserve(self.store.joints().slots());
        self.mount_joint(id.0.index, mounting, transmission);
        self.islands.add_joint(id.0.index, false);
        if !collide {
            self.decide_again_between(bodies);
        }
        bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        id
    }

    pub fn change_joint(&mut self, joint: u32, new: JointPlan<D>) -> Result<(), Error> {
        if self.store.joint_plan(self.solver, joint) == new {
            return Ok(());
        }
        new.check()?;
        let bodies = self.store.joint(joint).bodies;
        if self.store.joint(joint).spec.collide != new.spec.collide {
            self.decide_again_between(bodies);
        }
        self.store.set_joint_spec(joint, new.spec);
        self.mount_joint(joint, new.mounting, new.transmission);
        bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        Ok(())
    }

    pub fn remove_joint(&mut self, joint: u32) {
        self.store.joint(joint).bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        self.discard_joint(joint);
    }

    /// Removes a joint that was loaded past its strength, with an event.
    pub fn break_joint(&mut self, joint: u32) {
        self.islands.note_joint(self.store, joint, Status::Break);
        self.remove_joint(joint);
    }

    /// As [`Editor::remove_joint`], but it wakes nothing.
    pub(super) fn discard_joint(&mut self, joint: u32) {
        let JointRecord { bodies, spec: JointSpec { collide, .. }, .. } = *self.store.joint(joint);
        self.solver.unlink(ConstraintKind::Joint, joint);
        self.solver.joints_mut().set_layout(joint, JointLayout::default());
        self.store.remove_joint(joint);
        if !collide {
            self.decide_again_between(bodies);
        }
    }

    pub(super) fn decide_again_between(&mut self, bodies: [u32; 2]) {
        self.agenda.undecided_bodies.extend(bodies.into_iter().min_by_key(|&body| self.store.body(body).shapes.len()));
    }

    /// Gives the solver its part of a joint's plan, and what follows from the record's.
    pub fn mount_joint(&mut self, joint: u32, mounting: Mounting<D>, transmission: Transmission<D>) {
        let solved = self.solver.joint_mut(joint);
        (solved.mounting, solved.transmission) = (mounting, transmission);
        self.compile_joint(joint);
    }

    /// Gives the solver the rows and the settings that a joint's drives call for.
    fn compile_joint(&mut self, joint: u32) {
        let Transmission { ratio, aim_spin, .. } = self.solver.joint(joint).transmission;
        let layout = self.store.joint(joint).spec.layout::<D>(ratio);
        if layout != self.solver.joint(joint).layout() {
            self.lay_out_joint(joint, layout);
        }
        let (JointRecord { spec, first_length, .. }, solved) = (self.store.joint(joint), self.solver.joints_mut());
        for &(axis, coordinate) in spec.joint_type.axes::<D>() {
            let Some(state) = solved.state_mut(joint, coordinate) else { continue };
            let mut settings = spec.settings(axis, *first_length);
            if let Coordinate::Miss(component) = coordinate {
                settings.target_speed += aim_spin[component.into()];
            }
            if !settings.has_spring() {
                state.spring = 0.0;
            }
            if !settings.has_own_load() {
                state.own = 0.0;
            }
            solved.set_settings(joint, coordinate, settings);
        }
        solved.set_settings(joint, Coordinate::Orbit, Drive::free().motor(0.0, spec.swing_friction()).for_solver(0.0));
    }

    /// Gives an angle the whole turns that bring it nearest to `near`.
    pub fn wind_joint(&mut self, joint: u32, coordinate: Coordinate, near: f32) {
        let states = self.store.joint(joint).bodies.map(|body| *self.solver.body(body));
        let value = self.solver.joint(joint).measure(coordinate, near, &states);
        if value == measure_joint(self.view(), joint, coordinate) {
            return;
        }
        self.solver.joints_mut().state_mut(joint, coordinate).into_iter().for_each(|state| state.value = value);
        if D::DIM == 2 && coordinate == Coordinate::Turn(0) {
            let winding = self.bounds.trackers().relative_winding(self.store.joint(joint).bodies);
            self.store.set_first_winding(joint, winding - f64::from(value));
        }
        self.store.joint(joint).bodies.into_iter().for_each(|body| self.wake_dynamic(body));
    }

    /// Gives a joint other rows. Its axes keep their values, whole turns included.
    fn lay_out_joint(&mut self, joint: u32, layout: JointLayout) {
        let axes = self.store.joint(joint).spec.joint_type.axes::<D>();
        let rows = || axes.iter().map(|&(_, coordinate)| coordinate).filter(|&own| layout.find(own).is_some());
        let mut values = [0.0; JointLayout::MAX_AXES];
        rows().zip(&mut values).for_each(|(coordinate, value)| *value = measure_joint(self.view(), joint, coordinate));

        self.islands.unlink_joint(self.solver, joint);
        self.solver.joints_mut().set_layout(joint, layout);
        for (coordinate, value) in rows().zip(values).filter(|(_, value)| value.is_finite()) {
            self.solver.joints_mut().state_mut(joint, coordinate).into_iter().for_each(|state| state.value = value);
        }
    }
}

/// A coordinate's present value.
pub(crate) fn measure_joint<D: Dim>(
    View { store, solver, trackers, .. }: View<'_, D>,
    joint: u32,
    coordinate: Coordinate,
) -> f32 {
    let record = store.joint(joint);
    let near = match solver.joints().state(joint, coordinate) {
        Some(state) => state.value,
        None if D::DIM == 2 && coordinate == Coordinate::Turn(0) => {
            (trackers.relative_winding(record.bodies) - record.first_winding) as f32
        }
        None => 0.0,
    };
    solver.joint(joint).measure(coordinate, near, &record.bodies.map(|body| *solver.body(body)))
}
