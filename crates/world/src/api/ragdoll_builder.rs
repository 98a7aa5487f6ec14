//! Describing a ragdoll, and turning that into a compound.

use crate::base::{BodyId, Dim, Error, JointAxis, MAX_BONES, Pose, Settings, Tag, check};
use crate::edit::{Body, Compound, Joint, Shape, draft_id};
use crate::store::Drive;
use scruff_filter::GroupId;
use scruff_geom::query;
use scruff_math::nalgebra::Vector3;
use scruff_math::prelude::*;
use scruff_math::{D3, Vect};

/// By default a joint's friction is this share of its bone's weight times its length.
const FRICTION_SHARE: f32 = 0.1;

/// Flesh is soft, so a limb that lies on the ground does not roll on.
const ROLLING_RESISTANCE: f32 = 0.1;

/// One bone of a [`Ragdoll`], with the joint to its parent. Points and directions are in the world, at the rest pose.
#[derive(Clone, Debug)]
#[must_use = "a bone does nothing until its ragdoll is added to a world"]
pub struct Bone<D: Dim> {
    pose: Pose<D>,
    /// From its origin to its tip.
    span: Vect<D>,
    shape: Shape<D>,
    mass: Option<f32>,
    parent: Option<usize>,
    limits: [f32; 2],
    swing_limits: [f32; 2],
    hinge: Option<Vect<D>>,
    cone: Option<Vect<D>>,
    up: Option<Vect<D>>,
    friction: Option<f32>,
}

impl<D: Dim> Bone<D> {
    /// A bone whose frame in the skeleton is `pose`, with its joint at that origin. Its flesh is a capsule of `radius`
    /// (m) that runs from there to `tip`.
    pub fn new(pose: impl Into<Pose<D>>, tip: impl Into<D::Point>, radius: f32) -> Self {
        let pose: Pose<D> = pose.into();
        let (span, y) = (D::vector_in(tip) - pose.0.position, Vect::<D>::axis(1));
        let local = pose.0.rotation.normalized().unrotate(span);
        let place = scruff_math::Pose::new(local * 0.5, D::rotation_between(y, local.normalized_or(y)));
        let capsule = Shape::capsule((0.5 * (span.length() - radius)).at_least(0.0), radius);
        let shape = capsule.pose(Pose(place)).rolling_resistance(ROLLING_RESISTANCE);
        let (mass, parent, hinge, cone, up, friction) = Default::default();
        let limits = if D::DIM == 2 { [-0.8, 0.8] } else { [-0.5, 0.5] };
        Self { pose, span, shape, mass, parent, limits, swing_limits: [0.8; 2], hinge, cone, up, friction }
    }

    /// The index of its parent, which comes before it. A bone with none has no joint.
    pub fn parent(self, parent: usize) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Its mass (kg); its shape's by default.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Its shape, placed in its own frame, instead of the capsule.
    pub fn shape(self, shape: Shape<D>) -> Self {
        Self { shape, ..self }
    }

    /// The angles (rad) that its joint may turn to from the rest pose: ±0.8 by default in 2D. In 3D they bound a ball
    /// joint's twist or a hinge's angle, and are ±0.5.
    pub fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: [lower, upper], ..self }
    }

    /// The friction in its joint (N m); by default a tenth of its weight times its length.
    pub fn friction(self, torque: f32) -> Self {
        Self { friction: Some(torque), ..self }
    }

    fn joint(&self, [parent, own]: [BodyId; 2], gravity: f32) -> Joint<D> {
        let density = self.shape.spec.density;
        let mass =
            self.mass.or(self.shape.geometry.as_ref().ok().map(|geometry| geometry.mass_properties(density).mass));
        let friction = self.friction.unwrap_or(FRICTION_SHARE * mass.unwrap_or(0.0) * gravity * self.span.length());
        let (anchor, rubbing) = (self.pose.position(), Drive::free().motor(0.0, friction));
        let joint = if D::DIM == 2 || self.hinge.is_some() {
            self.hinge.into_iter().fold(Joint::revolute(parent, own, anchor), Joint::axis)
        } else {
            let cone = self.cone.unwrap_or(self.span);
            let mut joint =
                Joint::spherical(parent, own, anchor).axes([cone, self.span]).drive(JointAxis::Swing, rubbing);
            // The two frames share the axis that leads from one to the other, so the rest pose has no twist.
            let between = D::cross(cone, self.span);
            let shared = (between.length() > 1e-3 * cone.length() * self.span.length()).then_some(between);
            joint.up = self.up.or(shared.map(|axis| Linear::from_fn(|index| axis[index])));
            joint.plan.set_swing_limits(self.swing_limits[0], self.swing_limits[1]);
            joint
        };
        joint.drive(JointAxis::Angle, rubbing.limits(self.limits[0], self.limits[1]))
    }

    fn touches(&self, other: &Self, slop: f32) -> bool {
        let (Ok(own), Ok(others)) = (&self.shape.geometry, &other.shape.geometry) else { return false };
        let [own_pose, other_pose] = [self, other].map(|bone| bone.pose.0 * bone.shape.spec.pose);
        query::closest(own, &own_pose, others, &other_pose, slop).is_some()
    }
}

impl Bone<D3> {
    /// Makes its joint a hinge about `axis`, as a knee or an elbow is. Give it [`limits`](Bone::limits).
    pub fn hinge(self, axis: impl Into<Vector3<f32>>) -> Self {
        Self { hinge: Some(D3::vector_in(axis)), ..self }
    }

    /// The half angle (rad) of the cone that it swings in; 0.8 by default.
    pub fn swing_limit(self, half_angle: f32) -> Self {
        Self { swing_limits: [half_angle; 2], ..self }
    }

    /// An elliptical cone: it may swing about `axis` by `about_axis` (rad), and at right angles to that by `across`.
    pub fn swing_limits(self, axis: impl Into<Vector3<f32>>, about_axis: f32, across: f32) -> Self {
        Self { swing_limits: [about_axis, across], up: Some(D3::vector_in(axis)), ..self }
    }

    /// The middle of its cone; by default, where the bone points. A hip's lies well forward of the leg.
    pub fn cone_axis(self, direction: impl Into<Vector3<f32>>) -> Self {
        Self { cone: Some(D3::vector_in(direction)), ..self }
    }
}

/// A skeleton to add to a world. It becomes a compound with a body for each bone, in their order, which
/// [`World::ragdoll_mut`](crate::World::ragdoll_mut) poses.
///
/// Bones collide with each other, but for a parent and its child, and those that touch at the rest pose.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let leg = world.add(Ragdoll::new([
///     Bone::new([0.0, 1.0], [0.0, 0.5], 0.08).mass(8.0),
///     Bone::new([0.0, 0.5], [0.0, 0.0], 0.06).mass(4.0).parent(0).limits(-2.4, 0.0),
/// ]))?;
/// world.step(1.0 / 60.0)?;
/// assert_eq!(world.ragdoll(leg)?.pose().len(), 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a ragdoll does nothing until it is added to a world"]
pub struct Ragdoll<D: Dim> {
    bones: Vec<Bone<D>>,
    compound: Compound<D>,
}

impl<D: Dim> Ragdoll<D> {
    /// A ragdoll of these bones, at most 1,024.
    pub fn new(bones: impl IntoIterator<Item = Bone<D>>) -> Self {
        Self { bones: bones.into_iter().take(MAX_BONES + 1).collect(), compound: Compound::new() }
    }

    /// Its compound's interaction group. One that ignores its members keeps all the bones from colliding.
    pub fn group(self, group: GroupId) -> Self {
        Self { compound: self.compound.group(group), ..self }
    }

    /// One more tag on its compound.
    pub fn tag(self, tag: Tag) -> Self {
        Self { compound: self.compound.tag(tag), ..self }
    }

    /// A number of your own on its compound, which events repeat; 0 by default.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { compound: self.compound.user_data(user_data), ..self }
    }

    pub(super) fn into_compound(self, settings: &Settings<D>) -> Result<Compound<D>, Error> {
        let Self { bones, mut compound } = self;
        check::within("bones", bones.len() as f32, 1.0, MAX_BONES as f32)?;
        for (index, bone) in bones.iter().enumerate() {
            check::pose(bone.pose.0)?;
            check::vector("tip", bone.span)?;
            let body = Body::dynamic().pose(bone.pose).shape(bone.shape.clone());
            let own = compound.add_body(bone.mass.into_iter().fold(body, Body::mass));
            if let Some(parent) = bone.parent {
                check::index("parent", parent, index)?;
                check::direction("tip", bone.span)?;
                compound.add_joint(bone.joint([draft_id(parent), own], settings.gravity_vector().length()));
            }
            for (other, earlier) in bones[..index].iter().enumerate().filter(|&(other, _)| bone.parent != Some(other)) {
                if bone.touches(earlier, settings.slop_in_force()) {
                    compound.add_joint(Joint::filter(draft_id(other), own));
                }
            }
        }
        Ok(compound)
    }
}
