//! Reading and changing a joint.

use crate::base::{BodyId, CompoundId, Dim, Error, JointAxis, JointId, JointType, Pose, Tag, check};
use crate::edit::measure_joint;
use crate::parts::Parts;
use crate::store::{Drive, JointPlan, JointRecord, Labelled};
use scruff_math::{Ang, Linear};
use scruff_solver::Coordinate;
use std::fmt;

/// A joint in a world, to read.
#[derive(Clone, Copy)]
pub struct JointRef<'a, D: Dim> {
    pub(super) parts: &'a Parts<D>,
    pub(super) index: u32,
}

impl<'a, D: Dim> JointRef<'a, D> {
    pub(super) fn record(&self) -> &'a JointRecord {
        self.parts.store.joint(self.index)
    }

    fn solved(&self) -> &'a scruff_solver::Joint<D> {
        self.parts.solver.joint(self.index)
    }

    /// Its id.
    pub fn id(&self) -> JointId {
        self.parts.store.joint_id(self.index)
    }

    /// Its kind.
    pub fn joint_type(&self) -> JointType {
        self.record().spec.joint_type
    }

    /// Its two bodies.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.record().bodies.map(|body| self.parts.store.body_id(body))
    }

    /// Where its frame on each body now is in the world. Their positions are its anchors.
    pub fn frames(&self) -> [Pose<D>; 2] {
        let (bodies, frames) = (self.record().bodies, self.solved().mounting.frames);
        [0, 1].map(|side| Pose(self.parts.solver.body(bodies[side]).pose * frames[side]))
    }

    /// How far it has moved along one of its axes (m), or turned about it (rad).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchAxis`].
    pub fn position(&self, axis: JointAxis) -> Result<f32, Error> {
        let measure = |coordinate| measure_joint(self.parts.view(), self.index, coordinate);
        Ok(match self.joint_type().coordinate::<D>(axis)? {
            _ if self.joint_type() == JointType::Target => measure(Coordinate::Distance),
            Coordinate::Miss(_) => Ang::<D>::from_fn(|axis| measure(Coordinate::Miss(axis as u8))).length(),
            coordinate => measure(coordinate),
        })
    }

    /// Its [`JointAxis::Angle`] (rad), counting whole turns; 0 if it has none.
    pub fn angle(&self) -> f32 {
        self.position(JointAxis::Angle).unwrap_or_default()
    }

    /// Its [`JointAxis::Travel`] (m); 0 if it has none.
    pub fn travel(&self) -> f32 {
        self.position(JointAxis::Travel).unwrap_or_default()
    }

    /// How fast an axis moves (m/s or rad/s). A gear's slip is measured in the world, and [`JointAxis::Rotation`] has
    /// the size of the bodies' relative spin.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchAxis`].
    #[doc(alias = "velocity")]
    pub fn speed(&self, axis: JointAxis) -> Result<f32, Error> {
        let states = self.record().bodies.map(|body| *self.parts.solver.body(body));
        Ok(match self.joint_type().coordinate::<D>(axis)? {
            _ if self.joint_type() == JointType::Target => self.solved().speed(Coordinate::Distance, &states),
            Coordinate::Miss(_) => (states[1].spin - states[0].spin).length(),
            coordinate => self.solved().speed(coordinate, &states),
        })
    }

    /// Its mean force on the second body (N), over the last step in which it was awake.
    pub fn force(&self) -> D::Point {
        self.solved().loads.reaction.force.into()
    }

    /// Its mean torque on the second body about its anchor (N m), likewise.
    pub fn torque(&self) -> D::Spin {
        D::spin_out(self.solved().loads.reaction.torque)
    }

    /// What acts along one of its axes.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchAxis`].
    pub fn drive(&self, axis: JointAxis) -> Result<Drive, Error> {
        self.joint_type().coordinate::<D>(axis).map(|_| self.record().spec.drive(axis))
    }

    /// See [`Joint::break_force`](crate::Joint::break_force).
    pub fn break_force(&self) -> f32 {
        self.solved().mounting.break_force
    }

    /// See [`Joint::break_torque`](crate::Joint::break_torque).
    pub fn break_torque(&self) -> f32 {
        self.solved().mounting.break_torque
    }

    /// Whether its bodies collide with each other.
    pub fn collides(&self) -> bool {
        self.record().spec.collide
    }

    /// Whether it is enabled itself, whatever its bodies are.
    pub fn is_enabled(&self) -> bool {
        self.record().spec.enabled
    }

    /// Whether it and both of its bodies are enabled.
    pub fn is_active(&self) -> bool {
        self.record().is_active
    }

    /// The ratio of a gear, a pulley or a mimic.
    pub fn ratio(&self) -> Option<f32> {
        let has_one = matches!(self.joint_type(), JointType::Gear | JointType::Pulley | JointType::Mimic);
        has_one.then_some(self.solved().transmission.ratio)
    }

    /// A mimic's offset.
    pub fn offset(&self) -> Option<f32> {
        (self.joint_type() == JointType::Mimic).then_some(self.solved().transmission.offset)
    }

    /// A pulley's fixed points.
    pub fn sheaves(&self) -> Option<[D::Point; 2]> {
        (self.joint_type() == JointType::Pulley).then(|| self.solved().transmission.sheaves.map(Into::into))
    }

    /// The half angles of a 3D spherical joint's cone about its y and z axes (rad), if it has one.
    pub fn swing_limits(&self) -> Option<[f32; 2]> {
        let ([_, half], ratio) = (self.drive(JointAxis::Swing).ok()?.limits?, self.solved().transmission.ratio);
        Some([half, if ratio > 0.0 { half / ratio } else { half }])
    }

    /// See [`Joint::target_rotation`](crate::Joint::target_rotation). Only a 3D spherical joint has one.
    pub fn target_rotation(&self) -> Option<D::Orientation> {
        self.aimed_plan().map(|plan| D::rotation_out(plan.target_rotation()))
    }

    /// See [`Joint::target_spin`](crate::Joint::target_spin). Only a 3D spherical joint has one.
    pub fn target_spin(&self) -> Option<D::Spin> {
        self.aimed_plan().map(|plan| D::spin_out(plan.target_spin()))
    }

    fn aimed_plan(&self) -> Option<JointPlan<D>> {
        self.drive(JointAxis::Rotation).ok().map(|_| self.parts.store.joint_plan(&self.parts.solver, self.index))
    }

    /// The compound that it is directly in.
    pub fn compound(&self) -> Option<CompoundId> {
        self.record().compound.map(|compound| self.parts.store.compound_id(compound))
    }

    /// The tags that were put on it, in that order.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = Tag> + use<'a, D> {
        self.record().spec.tags.iter()
    }

    /// Whether it carries `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.record().spec.tags.has(Tag::ANY_JOINT, tag)
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.record().spec.user_data
    }

    /// A distance joint's or a pulley's length when it was added (m), at which its spring rests by default.
    pub fn initial_length(&self) -> Option<f32> {
        matches!(self.joint_type(), JointType::Distance | JointType::Pulley).then_some(self.record().first_length)
    }
}

/// A joint in a world, to change. A change wakes its bodies; setting what it already has does nothing.
///
/// # Errors
///
/// A setter refuses what [`World::add`](crate::World::add) would, and the joint is then as it was.
pub struct JointMut<'a, D: Dim> {
    pub(super) parts: &'a mut Parts<D>,
    pub(super) index: u32,
}

impl<D: Dim> JointMut<'_, D> {
    /// The joint, to read.
    pub fn get(&self) -> JointRef<'_, D> {
        JointRef { parts: self.parts, index: self.index }
    }

    /// Replaces all that acts along one of its axes.
    pub fn set_drive(&mut self, axis: JointAxis, drive: Drive) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| spec.change_drive(axis, |_| drive))
    }

    /// See [`Joint::limits`](crate::Joint::limits).
    pub fn set_limits(&mut self, lower: f32, upper: f32) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| {
            spec.change_drive(spec.joint_type.main_axis(), |drive| drive.limits(lower, upper))
        })
    }

    /// See [`Joint::motor`](crate::Joint::motor).
    pub fn set_motor(&mut self, speed: f32, max_force: f32) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| {
            spec.change_drive(spec.joint_type.main_axis(), |drive| drive.motor(speed, max_force))
        })
    }

    /// See [`Joint::spring`](crate::Joint::spring).
    pub fn set_spring(&mut self, hertz: f32, damping_ratio: f32) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| {
            spec.change_drive(spec.spring_axis(), |drive| drive.spring(hertz, damping_ratio))
        })
    }

    /// See [`Joint::spring_damper`](crate::Joint::spring_damper).
    pub fn set_spring_damper(&mut self, stiffness: f32, damping: f32) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| {
            spec.change_drive(spec.spring_axis(), |drive| drive.spring_damper(stiffness, damping))
        })
    }

    /// See [`Joint::servo`](crate::Joint::servo).
    pub fn set_servo(&mut self, target: f32, max_force: f32) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| {
            spec.change_drive(spec.joint_type.main_axis(), |drive| drive.servo(target, max_force))
        })
    }

    /// [`Drive::target_speed`] on its angle or travel.
    pub fn set_target_speed(&mut self, speed: f32) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| {
            spec.change_drive(spec.joint_type.main_axis(), |drive| drive.target_speed(speed))
        })
    }

    /// Sets the [force](Drive::force) that its main axis exerts.
    pub fn set_force(&mut self, force: f32) -> Result<(), Error> {
        self.change(|JointPlan { spec, .. }| spec.change_drive(spec.joint_type.main_axis(), |drive| drive.force(force)))
    }

    /// Gives an angle the whole turns that bring it nearest to `angle`, and moves nothing. Call it after teleporting a
    /// body by over half a turn, since the joint cannot tell which way that went.
    pub fn set_winding(&mut self, axis: JointAxis, angle: f32) -> Result<(), Error> {
        let (coordinate, angle) = (self.get().joint_type().coordinate::<D>(axis)?, check::number("angle", angle)?);
        self.parts.editor().wind_joint(self.index, coordinate, angle);
        Ok(())
    }

    /// Moves its anchor on the first body to `point` in the world. For a target joint, that is where it drags to.
    pub fn set_target_point(&mut self, point: impl Into<D::Point>) -> Result<(), Error> {
        let ground = self.parts.solver.body(self.get().record().bodies[0]).pose;
        let local = ground.untransform(check::vector("point", D::vector_in(point))?);
        self.change(|plan| plan.mounting.frames[0].position = local)
    }

    /// See [`Joint::swing_limits`](crate::Joint::swing_limits).
    pub fn set_swing_limits(&mut self, about_y: f32, about_z: f32) -> Result<(), Error> {
        self.change(|plan| plan.set_swing_limits(about_y, about_z))
    }

    /// See [`Joint::target_rotation`](crate::Joint::target_rotation).
    pub fn set_target_rotation(&mut self, rotation: D::Orientation) -> Result<(), Error> {
        self.get().joint_type().coordinate::<D>(JointAxis::Rotation)?;
        let rotation = check::rotation::<D>(D::rotation_in(rotation))?;
        self.change(|plan| plan.set_target_rotation(rotation))
    }

    /// See [`Joint::target_spin`](crate::Joint::target_spin).
    pub fn set_target_spin(&mut self, spin: impl Into<D::Spin>) -> Result<(), Error> {
        self.get().joint_type().coordinate::<D>(JointAxis::Rotation)?;
        let spin = check::vector("target_spin", D::spin_in(spin.into()))?;
        self.change(|plan| plan.set_target_spin(spin))
    }

    /// See [`Joint::break_force`](crate::Joint::break_force).
    pub fn set_break_force(&mut self, force: f32) -> Result<(), Error> {
        self.change(|plan| plan.mounting.break_force = force)
    }

    /// See [`Joint::break_torque`](crate::Joint::break_torque).
    pub fn set_break_torque(&mut self, torque: f32) -> Result<(), Error> {
        self.change(|plan| plan.mounting.break_torque = torque)
    }

    /// See [`Joint::collide`](crate::Joint::collide).
    pub fn set_collide(&mut self, collide: bool) -> Result<(), Error> {
        self.change(|plan| plan.spec.collide = collide)
    }

    /// Switches it off or on. While it is off, its bodies move and collide as if it were not there.
    #[doc(alias("disable", "enable"))]
    pub fn set_enabled(&mut self, enabled: bool) {
        (D::entries().set_joint_enabled)(self.parts, self.index, enabled);
    }

    /// Moves it into a compound, or out of any.
    pub fn set_compound(&mut self, compound: impl Into<Option<CompoundId>>) -> Result<(), Error> {
        let compound = self.parts.store.optional_compound(compound.into())?;
        self.parts.editor().move_joint_to_compound(self.index, compound);
        Ok(())
    }

    /// Puts a tag on it or takes one off. Nothing wakes.
    pub fn set_tag(&mut self, tag: Tag, present: bool) {
        self.parts.editor().set_tag(Labelled::Joint(self.index), tag, present);
    }

    /// Sets your own number. Nothing wakes.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.parts.editor().set_user_data(Labelled::Joint(self.index), user_data);
    }

    fn change(&mut self, change: impl FnOnce(&mut JointPlan<D>)) -> Result<(), Error> {
        let mut plan = self.parts.store.joint_plan(&self.parts.solver, self.index);
        change(&mut plan);
        (D::entries().change_joint)(self.parts, self.index, plan)
    }
}

impl<D: Dim> fmt::Debug for JointRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("JointRef")
            .field("id", &self.id())
            .field("type", &self.joint_type())
            .finish_non_exhaustive()
    }
}

impl<D: Dim> fmt::Debug for JointMut<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
