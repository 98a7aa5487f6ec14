//! Changing a body.

use super::body_ref::BodyRef;
use crate::base::{BodyId, CompoundId, Dim, Error, MAX_SHAPES, Pose, ShapeId, Tag, check};
use crate::parts::Parts;
use crate::store::{BodySpec, BodyType, Labelled, Locks};
use scruff_filter::GroupId;
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect};

/// A body in a world, to change. A change wakes it; setting what it already has does nothing.
/// What is set lasts; a force or a torque acts for one step.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let ball = world.add(Body::dynamic().mass(2.0).shape(Shape::ball(0.5)))?;
/// world.body_mut(ball)?.apply_impulse([4.0, 0.0])?;
/// assert_eq!(world.body(ball)?.velocity().x, 2.0);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
///
/// A setter refuses what [`World::add`](crate::World::add) would, and the body is then as it was. A force or an
/// impulse that is not finite, or too great, is [`Error::OutOfRange`].
pub struct BodyMut<'a, D: Dim> {
    pub(super) parts: &'a mut Parts<D>,
    pub(super) index: u32,
}

impl<D: Dim> BodyMut<'_, D> {
    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_, D> {
        BodyRef { parts: self.parts, index: self.index }
    }

    /// Puts it at `pose` at once, with its velocity kept and nothing swept. What it held wakes.
    pub fn set_pose(&mut self, pose: Pose<D>) -> Result<(), Error> {
        (D::entries().teleport)(self.parts, self.index, check::pose(pose.0)?);
        Ok(())
    }

    /// As [`BodyMut::set_pose`], with its rotation kept.
    #[doc(alias("teleport", "set_translation"))]
    pub fn set_position(&mut self, position: impl Into<D::Point>) -> Result<(), Error> {
        self.set_pose(self.get().pose_at(position))
    }

    /// As [`BodyMut::set_pose`], with its origin kept.
    pub fn set_rotation(&mut self, rotation: impl Into<D::Orientation>) -> Result<(), Error> {
        let rotation = rotation.into();
        if rotation == self.get().rotation() {
            Ok(())
        } else {
            self.set_pose(Pose(scruff_math::Pose::new(self.get().motion().pose.position, D::rotation_in(rotation))))
        }
    }

    /// Has a kinematic body travel to `pose` through the next step, pushing and carrying what it meets. It stops
    /// there unless it is given another.
    ///
    /// # Errors
    ///
    /// [`Error::NotKinematic`], or [`Error::OutOfRange`].
    pub fn move_to_pose(&mut self, pose: Pose<D>) -> Result<(), Error> {
        if self.get().body_type() != BodyType::Kinematic {
            return Err(Error::NotKinematic(self.get().id()));
        }
        self.parts.editor().aim_at(self.index, check::pose(pose.0)?);
        Ok(())
    }

    /// As [`BodyMut::move_to_pose`], with its rotation kept.
    pub fn move_to(&mut self, position: impl Into<D::Point>) -> Result<(), Error> {
        self.move_to_pose(self.get().pose_at(position))
    }

    /// Sets the velocity of its centre of mass (m/s). A static body and a locked axis take none.
    #[doc(alias("set_linvel", "set_linear_velocity"))]
    pub fn set_velocity(&mut self, velocity: impl Into<D::Point>) -> Result<(), Error> {
        self.set_velocities(D::vector_in(velocity), self.get().motion().spin)
    }

    /// Sets its angular velocity (rad/s). A static body and a locked axis take none.
    pub fn set_angular_velocity(&mut self, spin: impl Into<D::Spin>) -> Result<(), Error> {
        self.set_velocities(self.get().motion().velocity, D::spin_in(spin.into()))
    }

    /// Applies an impulse (N s) at its centre of mass, at once. Only a dynamic body or a character answers.
    pub fn apply_impulse(&mut self, impulse: impl Into<D::Point>) -> Result<(), Error> {
        self.kick(check::force("impulse", D::vector_in(impulse))?, Linear::zero())
    }

    /// Applies an impulse (N s) at a point in the world, at once.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<D::Point>, point: impl Into<D::Point>) -> Result<(), Error> {
        let impulse = check::force("impulse", D::vector_in(impulse))?;
        self.kick(impulse, self.moment(impulse, D::vector_in(point))?)
    }

    /// Applies an angular impulse (N m s), at once.
    pub fn apply_angular_impulse(&mut self, impulse: impl Into<D::Spin>) -> Result<(), Error> {
        self.kick(Linear::zero(), check::force("impulse", D::spin_in(impulse.into()))?)
    }

    /// Adds a force (N) at its centre of mass, for the next step only. Only a dynamic body or a character answers.
    pub fn apply_force(&mut self, force: impl Into<D::Point>) -> Result<(), Error> {
        self.push(D::vector_in(force), Linear::zero())
    }

    /// Adds a force (N) at a point in the world, for the next step only.
    pub fn apply_force_at(&mut self, force: impl Into<D::Point>, point: impl Into<D::Point>) -> Result<(), Error> {
        let force = D::vector_in(force);
        self.push(force, self.moment(force, D::vector_in(point))?)
    }

    /// Adds a torque (N m), for the next step only.
    pub fn apply_torque(&mut self, torque: impl Into<D::Spin>) -> Result<(), Error> {
        self.push(Linear::zero(), D::spin_in(torque.into()))
    }

    /// Wakes it, and its island.
    pub fn wake(&mut self) {
        (D::entries().wake)(self.parts, self.index);
    }

    /// Switches it off or on, with its shapes and joints. While it is off it keeps its id, pose and velocity, which can
    /// still be set, and costs nothing in a step. What it held wakes, and the next step delivers the ends.
    #[doc(alias("disable", "enable", "pool"))]
    pub fn set_enabled(&mut self, enabled: bool) {
        (D::entries().set_body_enabled)(self.parts, self.index, enabled);
    }

    /// Moves some of its shapes to a new dynamic body, and gives that. They keep their ids, places and velocities, so
    /// momentum and angular momentum are kept. The new body has this one's other properties, but none of its joints.
    ///
    /// ```
    /// # use scruff::d2::*;
    /// # let mut world = World::new();
    /// let baton = world.add(Body::dynamic().angular_velocity(2.0).shape(Shape::ball(0.2).at([-1.0, 0.0])))?;
    /// let tip = world.add_shape(baton, Shape::ball(0.2).at([1.0, 0.0]))?;
    /// let before = world.body(baton)?.velocity_at([1.0, 0.0]);
    /// let piece = world.body_mut(baton)?.split_off([tip])?;
    /// assert_eq!((world.shape(tip)?.body(), world.body(piece)?.velocity()), (piece, before));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::StaleShape`], [`Error::NotOnBody`], [`Error::CannotBeDynamic`] or [`Error::CannotSplit`]; or
    /// [`Error::ImpossibleInertia`] if the inertia that this body was given has no room for the part's.
    #[doc(alias("break", "fracture", "detach"))]
    pub fn split_off(&mut self, shapes: impl IntoIterator<Item = ShapeId>) -> Result<BodyId, Error> {
        let shapes: Vec<_> = shapes.into_iter().take(MAX_SHAPES + 1).collect();
        check::shape_count(shapes.len())?;
        (D::entries().split_off)(self.parts, self.index, &shapes)
    }

    /// Changes how it moves. A body made static stops; any other keeps its velocity.
    ///
    /// # Errors
    ///
    /// [`Error::CannotBeDynamic`] if it has a half-space, a chain, a heightfield or a mesh that is not decomposed.
    pub fn set_body_type(&mut self, body_type: BodyType) -> Result<(), Error> {
        self.change(|spec| spec.body_type = body_type)
    }

    /// See [`Body::linear_damping`](crate::Body::linear_damping).
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<(), Error> {
        self.change(|spec| spec.linear_damping = damping)
    }

    /// See [`Body::angular_damping`](crate::Body::angular_damping).
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<(), Error> {
        self.change(|spec| spec.angular_damping = damping)
    }

    /// See [`Body::gravity_scale`](crate::Body::gravity_scale).
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<(), Error> {
        self.change(|spec| spec.gravity_scale = scale)
    }

    /// See [`Body::locks`](crate::Body::locks).
    pub fn set_locks(&mut self, locks: Locks) -> Result<(), Error> {
        self.change(|spec| spec.locks = locks)
    }

    /// See [`Body::bullet`](crate::Body::bullet).
    pub fn set_bullet(&mut self, bullet: bool) -> Result<(), Error> {
        self.change(|spec| spec.bullet = bullet)
    }

    /// See [`Body::can_sleep`](crate::Body::can_sleep).
    pub fn set_can_sleep(&mut self, can_sleep: bool) -> Result<(), Error> {
        self.change(|spec| spec.can_sleep = can_sleep)
    }

    /// See [`Body::mass`](crate::Body::mass). `None` goes back to its shapes' mass.
    pub fn set_mass(&mut self, mass: impl Into<Option<f32>>) -> Result<(), Error> {
        self.change(|spec| spec.given.change(|given| given.mass = mass.into()))
    }

    /// See [`Body::center_of_mass`](crate::Body::center_of_mass). `None` goes back to its shapes' centre.
    pub fn set_center_of_mass(&mut self, center: impl Into<Option<D::Point>>) -> Result<(), Error> {
        self.change(|spec| spec.given.change(|given| given.center = center.into().map(Into::into)))
    }

    /// See [`Body::inertia`](crate::Body::inertia). `None` goes back to its shapes' inertia.
    pub fn set_inertia(&mut self, inertia: impl Into<Option<D::InertiaTensor>>) -> Result<(), Error> {
        self.change(|spec| spec.given.change(|given| given.inertia = inertia.into().map(D::inertia_in)))
    }

    /// See [`Body::group`](crate::Body::group). It wakes only if it gains or loses a collision or a fluid.
    pub fn set_group(&mut self, group: impl Into<Option<GroupId>>) -> Result<(), Error> {
        self.change(|spec| spec.group = group.into())
    }

    /// Moves it into a compound, or out of any.
    pub fn set_compound(&mut self, compound: impl Into<Option<CompoundId>>) -> Result<(), Error> {
        let compound = self.parts.store.optional_compound(compound.into())?;
        self.parts.editor().move_body_to_compound(self.index, compound);
        Ok(())
    }

    /// Puts a tag on it or takes one off. It does not wake.
    pub fn set_tag(&mut self, tag: Tag, present: bool) {
        self.parts.editor().set_tag(Labelled::Body(self.index), tag, present);
    }

    /// Sets your own number. It does not wake.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.parts.editor().set_user_data(Labelled::Body(self.index), user_data);
    }

    fn change(&mut self, change: impl FnOnce(&mut BodySpec<D>)) -> Result<(), Error> {
        let mut spec = self.get().record().spec.clone();
        change(&mut spec);
        (D::entries().change_body)(self.parts, self.index, spec)
    }

    fn moment(&self, force: Vect<D>, point: Vect<D>) -> Result<Ang<D>, Error> {
        Ok(D::cross(-self.get().motion().center_from(check::vector("point", point)?), force))
    }

    fn set_velocities(&mut self, velocity: Vect<D>, spin: Ang<D>) -> Result<(), Error> {
        let before = *self.get().motion();
        let mut editor = self.parts.editor();
        editor.set_velocities(
            self.index,
            check::vector("velocity", velocity)?,
            check::vector("angular_velocity", spin)?,
        );
        editor.cancel_aim(self.index);
        if *self.get().motion() != before {
            self.wake();
        }
        Ok(())
    }

    fn kick(&mut self, impulse: Vect<D>, angular: Ang<D>) -> Result<(), Error> {
        if self.parts.editor().kick(self.index, impulse, angular)? {
            self.wake();
        }
        Ok(())
    }

    fn push(&mut self, force: Vect<D>, torque: Ang<D>) -> Result<(), Error> {
        if self.parts.editor().add_force(self.index, force, torque)? {
            self.wake();
        }
        Ok(())
    }
}

impl<D: Dim> std::fmt::Debug for BodyMut<'_, D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}
