//! Reading a body.

use crate::base::{BodyId, CharacterId, CompoundId, Dim, JointId, Pose, ShapeId, Tag, VehicleId};
use crate::events::Arbiter;
use crate::parts::Parts;
use crate::store::{BodyRecord, BodyType, Locks};
use scruff_filter::GroupId;
use scruff_math::floats;
use scruff_math::prelude::*;
use scruff_solver::{BodyParams, BodyState};

/// A body in a world, to read.
#[derive(Clone, Copy)]
pub struct BodyRef<'a, D: Dim> {
    pub(super) parts: &'a Parts<D>,
    pub(super) index: u32,
}

/// One round of a multiplicative hash that no platform changes.
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    product ^ product >> 32
}

impl<'a, D: Dim> BodyRef<'a, D> {
    pub(super) fn record(&self) -> &'a BodyRecord<D> {
        self.parts.store.body(self.index)
    }

    pub(super) fn motion(&self) -> &'a BodyState<D> {
        self.parts.solver.body(self.index)
    }

    pub(super) fn params(&self) -> &'a BodyParams<D> {
        self.parts.solver.params(self.index)
    }

    /// Its pose, moved to `position`.
    pub(super) fn pose_at(&self, position: impl Into<D::Point>) -> Pose<D> {
        Pose(scruff_math::Pose::new(D::vector_in(position), self.motion().pose.rotation))
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.parts.store.body_id(self.index)
    }

    /// How it moves.
    pub fn body_type(&self) -> BodyType {
        self.record().spec.body_type
    }

    /// Its position and rotation.
    pub fn pose(&self) -> Pose<D> {
        Pose(self.motion().pose)
    }

    /// Where its origin is (m).
    #[doc(alias("translation"))]
    pub fn position(&self) -> D::Point {
        self.pose().position()
    }

    /// How it is turned.
    #[doc(alias("angle"))]
    pub fn rotation(&self) -> D::Orientation {
        self.pose().rotation()
    }

    /// Where its centre of mass is (m). Unless it is dynamic, that is its origin.
    pub fn center_of_mass(&self) -> D::Point {
        self.motion().center_from(Linear::zero()).into()
    }

    /// The velocity of its centre of mass (m/s).
    #[doc(alias("linvel", "linear_velocity"))]
    pub fn velocity(&self) -> D::Point {
        self.motion().velocity.into()
    }

    /// Its angular velocity (rad/s).
    pub fn angular_velocity(&self) -> D::Spin {
        D::spin_out(self.motion().spin)
    }

    /// The velocity of its point that is at `point` in the world (m/s).
    pub fn velocity_at(&self, point: impl Into<D::Point>) -> D::Point {
        self.motion().velocity_at(-self.motion().center_from(D::vector_in(point))).into()
    }

    /// Its mass (kg); 0 unless it is dynamic.
    pub fn mass(&self) -> f32 {
        self.record().mass
    }

    /// Its inertia about its centre of mass, in its own axes (kg m²); zero unless it is dynamic.
    pub fn inertia(&self) -> D::InertiaTensor {
        D::inertia_out(self.params().inertia)
    }

    /// What [`Body::mass`](crate::Body::mass) was given in place of its shapes' mass (kg).
    pub fn given_mass(&self) -> Option<f32> {
        self.record().spec.given.get().mass
    }

    /// What [`Body::center_of_mass`](crate::Body::center_of_mass) was given, in its own frame (m).
    pub fn given_center_of_mass(&self) -> Option<D::Point> {
        self.record().spec.given.get().center.map(Into::into)
    }

    /// What [`Body::inertia`](crate::Body::inertia) was given (kg m²).
    pub fn given_inertia(&self) -> Option<D::InertiaTensor> {
        self.record().spec.given.get().inertia.map(D::inertia_out)
    }

    /// Its kinetic energy (J).
    pub fn kinetic_energy(&self) -> f32 {
        let BodyState { velocity, spin, .. } = *self.motion();
        0.5 * (self.mass() * velocity.length_squared() + spin.dot(D::spin_in(self.angular_momentum())))
    }

    /// Its momentum (kg m/s).
    pub fn momentum(&self) -> D::Point {
        (self.motion().velocity * self.mass()).into()
    }

    /// Its angular momentum about its centre of mass (kg m²/s).
    pub fn angular_momentum(&self) -> D::Spin {
        D::spin_out(D::rotate_inertia(self.motion().pose.rotation, self.params().inertia).apply(self.motion().spin))
    }

    /// Whether it is dynamic and sleeps.
    pub fn is_asleep(&self) -> bool {
        let tracker = &self.parts.bounds.trackers()[self.index];
        tracker.is_loose() && !tracker.is_awake()
    }

    /// See [`Body::enabled`](crate::Body::enabled).
    pub fn is_enabled(&self) -> bool {
        self.record().spec.enabled
    }

    /// See [`Body::can_sleep`](crate::Body::can_sleep).
    pub fn can_sleep(&self) -> bool {
        self.record().spec.can_sleep
    }

    /// See [`Body::bullet`](crate::Body::bullet).
    pub fn is_bullet(&self) -> bool {
        self.record().spec.bullet
    }

    /// See [`Body::linear_damping`](crate::Body::linear_damping).
    pub fn linear_damping(&self) -> f32 {
        self.record().spec.linear_damping
    }

    /// See [`Body::angular_damping`](crate::Body::angular_damping).
    pub fn angular_damping(&self) -> f32 {
        self.record().spec.angular_damping
    }

    /// See [`Body::gravity_scale`](crate::Body::gravity_scale).
    pub fn gravity_scale(&self) -> f32 {
        self.record().spec.gravity_scale
    }

    /// See [`Body::locks`](crate::Body::locks).
    pub fn locks(&self) -> Locks {
        self.record().spec.locks
    }

    /// Its own interaction group.
    pub fn group(&self) -> Option<GroupId> {
        self.record().spec.group
    }

    /// The compound that it is directly in.
    pub fn compound(&self) -> Option<CompoundId> {
        self.record().compound.map(|compound| self.parts.store.compound_id(compound))
    }

    /// The character whose body it is.
    pub fn character(&self) -> Option<CharacterId> {
        self.record().character.map(|character| self.parts.store.character_id(character))
    }

    /// The vehicle whose chassis it is.
    pub fn vehicle(&self) -> Option<VehicleId> {
        self.record().vehicle.map(|vehicle| self.parts.store.vehicle_id(vehicle))
    }

    /// The tags that were put on it, in that order.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = Tag> + use<'a, D> {
        self.record().spec.tags.iter()
    }

    /// Whether it carries `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.record().spec.tags.has(Tag::ANY_BODY, tag)
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.record().spec.user_data
    }

    /// Its shapes, in the order they were added.
    pub fn shapes(&self) -> impl ExactSizeIterator<Item = ShapeId> + use<'a, D> {
        let parts = self.parts;
        self.record().shapes.iter().map(|&shape| parts.store.shape_id(shape))
    }

    /// Its joints, in the order they were added.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointId> + use<'a, D> {
        let parts = self.parts;
        self.record().joints.iter().map(|&joint| parts.store.joint_id(joint))
    }

    /// Its interactions as of the last step, each with this body first.
    #[doc(alias("contacts"))]
    pub fn arbiters(&self) -> Vec<Arbiter<D>> {
        (D::entries().arbiters_of)(self.parts, self.id().into())
    }

    /// The share of its shapes' volume that is now in fluids that they would float in, from 0 to 1. Shapes that are
    /// sensors or fluids themselves do not count. It is measured afresh, whatever pre listeners have answered.
    pub fn submerged_fraction(&self) -> f32 {
        (D::entries().submerged_fraction)(self.parts, self.index)
    }

    /// A digest of the exact bits of its id, pose and velocity.
    pub fn state_hash(&self) -> u64 {
        let BodyState { pose, velocity, spin, .. } = self.motion();
        let numbers = floats(pose).iter().chain(velocity.as_ref()).chain(spin.as_ref());
        numbers.fold(self.id().to_bits(), |hash, number| mix(hash, number.to_bits().into()))
    }
}

impl<D: Dim> std::fmt::Debug for BodyRef<'_, D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("BodyRef").field("id", &self.id()).field("pose", &self.pose()).finish_non_exhaustive()
    }
}
