//! What is added to a world, before it has been checked. The methods that build these are in `api`.

use crate::base::{BodyId, CompoundId, Dim};
use crate::store::{BodySpec, CompoundRecord, JointPlan, ShapeSpec};
use scruff_arena::Key;
use scruff_geom::{Geometry, GeometryError};
use scruff_math::{Ang, Rot, Vect};

/// A body to add to a world. Building it cannot fail: [`World::add`](crate::World::add) checks it.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let hammer = Body::dynamic()
///     .at([0.0, 2.0])
///     .angular_velocity(3.0)
///     .shape(Shape::capsule(0.4, 0.05))
///     .shape(Shape::cuboid([0.25, 0.125]).at([0.0, 0.5]).density(8.0));
/// let hammer = world.add(hammer)?;
/// assert_eq!(world.body(hammer)?.shapes().len(), 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a body does nothing until it is added to a world"]
pub struct Body<D: Dim> {
    pub(crate) spec: BodySpec<D>,
    pub(crate) pose: scruff_math::Pose<D>,
    pub(crate) velocity: Vect<D>,
    pub(crate) spin: Ang<D>,
    pub(crate) asleep: bool,
    pub(crate) compound: Option<CompoundId>,
    pub(crate) shapes: Vec<Shape<D>>,
}

/// A shape to give to a body. Building it cannot fail: the call that hands it to a world checks it.
///
/// Lengths are in metres. Cloning a shape shares its hull or mesh.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let ledge = Shape::cuboid([2.0, 0.1]).at([0.0, 3.0]).one_way([0.0, 1.0]).friction(0.9);
/// let coin = Shape::ball(0.25).at([0.0, 4.0]).sensor(true).user_data(7);
/// world.add(Body::fixed().shapes([ledge, coin]))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a shape does nothing until it is added to a body"]
pub struct Shape<D: Dim> {
    pub(crate) geometry: Result<Geometry<D>, GeometryError>,
    pub(crate) spec: ShapeSpec<D>,
}

/// A joint to add to a world. Building it cannot fail: [`World::add`](crate::World::add) checks it.
///
/// Anchors and axes are in world space, with the bodies where they are when it is added. Its angle and travel
/// are zero there, and measure the second body against the first.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let post = world.add(Body::fixed())?;
/// let gate = world.add(Body::dynamic().at([1.0, 0.0]).shape(Shape::cuboid([1.0, 0.1])))?;
/// let hinge = world.add(Joint::revolute(post, gate, [0.0, 0.0]).limits(0.0, 1.0).motor(2.0, 100.0))?;
///
/// world.step_n(1.0 / 60.0, 60)?;
/// assert!((world.joint(hinge)?.angle() - 1.0).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a joint does nothing until it is added to a world"]
pub struct Joint<D: Dim> {
    pub(crate) plan: JointPlan<D>,
    pub(crate) bodies: [BodyId; 2],
    pub(crate) compound: Option<CompoundId>,
    /// The direction of each frame's x axis, if given.
    pub(crate) axes: [Option<Vect<D>>; 2],
    /// The direction of both frames' y axis, if given.
    pub(crate) up: Option<Vect<D>>,
    /// A spherical joint's target rotation and spin, if given. They are in its first body's frame.
    pub(crate) target: (Option<Rot<D>>, Option<Ang<D>>),
}

/// A set of bodies, joints and compounds to add to a world as one: all of it, or on an error none.
///
/// It may be empty, since bodies and joints can also join a compound that is in the world already.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let mut flail = Compound::new();
/// let handle = flail.add_body(Body::dynamic().shape(Shape::capsule(0.4, 0.05)));
/// let head = flail.add_body(Body::dynamic().at([0.0, 1.0]).shape(Shape::ball(0.2)));
/// flail.add_joint(Joint::distance(handle, head, [0.0, 0.4], [0.0, 1.0]));
///
/// let flail = world.add(flail)?;
/// let second = world.compound_mut(flail)?.copy()?;
/// world.compound_mut(second)?.translate([2.0, 0.0])?;
/// assert_eq!(world.bodies().count(), 4);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a compound does nothing until it is added to a world"]
pub struct Compound<D: Dim> {
    pub(crate) parent: Option<CompoundId>,
    /// Itself, and then all that are nested in it, each after its parent.
    pub(crate) nodes: Vec<CompoundRecord>,
    /// With the node that each is in.
    pub(crate) bodies: Vec<(u32, Body<D>)>,
    pub(crate) joints: Vec<(u32, Joint<D>)>,
}

/// The generation of ids that name a body in a [`Compound`] rather than in a world.
const DRAFT: u32 = u32::MAX;

/// The place in `Compound::bodies` that `id` names, unless it names a body in the world.
pub(crate) fn draft_place(id: BodyId) -> Option<usize> {
    (id.0.generation == DRAFT).then_some(id.0.index as usize)
}

pub(crate) fn draft_id(place: usize) -> BodyId {
    BodyId(Key { index: place as u32, generation: DRAFT })
}
