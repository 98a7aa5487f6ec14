//! What a world looks like at one step. A 2D world lies in the plane z = 0, so nothing after this is generic.

use crate::meshes::{Look, Meshes};
use crate::palette::{self, FLUID, KINEMATIC, SENSOR, SPOKE, STATIC, TYRE};
use scruff_math::prelude::*;
use scruff_math::{D3, Quat, Rot, Vec3};
use scruff_world::{
    Answer, BodyId, BodyRef, BodyType, Dim, Geometry, GroupId, GroupRef, Interaction, InteractionFilter, JointAxis,
    JointId, JointRef, JointType, ShapeId, ShapeRef, VehicleId, VehicleRef, World,
};

pub(crate) type Pose = scruff_math::Pose<D3>;

/// What a shape does. The viewer knows these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Solid,
    Sensor,
    Fluid,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyState {
    pub id: BodyId,
    pub body_type: BodyType,
    pub asleep: bool,
    pub pose: Pose,
    /// Its rotation in 2D (rad).
    pub angle: f32,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
    /// Kinetic, and that with the potential energy of its height above the origin.
    pub energies: [f64; 2],
}

/// What is drawn as a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Shape(ShapeId),
    /// A vehicle's wheel, by its index.
    Wheel(VehicleId, usize),
    /// A spoke across that, which shows its spin in 3D.
    Spoke(VehicleId, usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ShapeState {
    pub id: Part,
    /// An index into the moment's bodies.
    pub body: usize,
    pub role: Role,
    pub color: u32,
    pub mesh: u32,
    pub scale: Vec3,
    /// Of the mesh, in the body's frame.
    pub pose: Pose,
    pub traits: Traits,
}

/// What decides how a shape meets others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    pub is_sensor: bool,
    pub is_fluid: bool,
    pub is_one_way: bool,
    /// Its own, or else the first of its body's and of that one's compounds.
    pub group: Option<GroupId>,
    pub filter: InteractionFilter,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupState {
    pub id: GroupId,
    pub ignores: bool,
    pub parent: Option<GroupId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointState {
    pub id: JointId,
    pub joint_type: JointType,
    /// From the first anchor to the second, by way of a pulley's sheaves or else with each anchor twice.
    pub path: [Vec3; 4],
    pub bodies: [BodyId; 2],
    pub collides: bool,
    pub angle: Option<f32>,
    pub travel: Option<f32>,
    /// On the second body.
    pub force: Vec3,
    pub torque: Vec3,
    pub break_force: f32,
}

/// Two shapes that interact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairState {
    pub shapes: [ShapeId; 2],
    pub bodies: [BodyId; 2],
    pub interaction: Interaction,
    /// A pre listener or a one-way shape lets them pass.
    pub is_ignored: bool,
    /// Of the deepest contact.
    pub depth: f32,
    /// On the first body.
    pub force: Vec3,
    /// Of a fluid's overlap.
    pub centroid: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// An index into the moment's pairs, and which of that one's points it is.
    pub pair: usize,
    pub index: usize,
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub dimensions: usize,
    /// How many of the world's units make a metre.
    pub length_unit: f32,
    /// Against gravity, or y if there is none.
    pub up: Vec3,
    pub bodies: Vec<BodyState>,
    pub shapes: Vec<ShapeState>,
    pub joints: Vec<JointState>,
    pub groups: Vec<GroupState>,
    pub pairs: Vec<PairState>,
    pub contacts: Vec<Contact>,
}

impl Moment {
    pub fn of<D: Dim>(world: &World<D>, meshes: &mut Meshes) -> Self {
        let gravity = point::<D>(world.gravity());
        let group =
            |group: GroupRef<'_, D>| GroupState { id: group.id(), ignores: group.ignores(), parent: group.parent() };
        let mut moment = Self {
            dimensions: D::DIM,
            length_unit: world.settings().length_unit,
            up: (-gravity).normalized_or(Vec3::axis(1)),
            bodies: Vec::new(),
            shapes: Vec::new(),
            joints: world.joints().filter(JointRef::is_active).map(joint_state).collect(),
            groups: world.groups().map(group).collect(),
            pairs: Vec::new(),
            contacts: Vec::new(),
        };
        for body in world.bodies().filter(BodyRef::is_enabled) {
            let compounds = std::iter::successors(body.compound(), |&id| world.compound(id).ok()?.parent());
            let group =
                body.group().or_else(|| compounds.flat_map(|id| world.compound(id)).find_map(|outer| outer.group()));
            for shape in body.shapes().flat_map(|id| world.shape(id)).filter(ShapeRef::is_active) {
                moment.shapes.push(shape_state(shape, body, moment.bodies.len(), group, meshes));
            }
            if let Some(vehicle) = body.vehicle().and_then(|id| world.vehicle(id).ok()) {
                moment.add_wheels(vehicle, meshes);
            }
            moment.bodies.push(body_state(body, gravity));
            moment.add_pairs(world, body);
        }
        moment
    }

    /// As shapes of the body that is about to be added.
    fn add_wheels<D: Dim>(&mut self, vehicle: VehicleRef<'_, D>, meshes: &mut Meshes) {
        let (id, description, body) = (vehicle.id(), vehicle.description(), self.bodies.len());
        let axle = description.up.map_or(Vec3::zero(), point::<D>).cross(point::<D>(description.forward));
        let turn = if D::DIM == 2 { Quat::identity() } else { Quat::between(Vec3::axis(1), axle) };
        for (index, wheel) in vehicle.wheels().enumerate() {
            let (radius, half_width) =
                (wheel.description().radius, 0.5 * wheel.description().width.unwrap_or_default());
            let mut add = |id: Part, color: u32, look: Result<Look, _>| {
                self.shapes.extend(look.map(|Look { mesh, scale, rotation }| {
                    let pose = lifted_pose(wheel.local_pose()) * Pose::new(Vec3::zero(), turn * rotation);
                    ShapeState { id, body, role: Role::Solid, color, mesh, scale, pose, traits: Traits::default() }
                }));
            };
            if D::DIM == 2 {
                add(Part::Wheel(id, index), TYRE, Geometry::<D>::ball(radius).map(|disc| meshes.look(&disc)));
            } else {
                add(
                    Part::Wheel(id, index),
                    TYRE,
                    Geometry::cylinder(half_width, radius).map(|tyre| meshes.look(&tyre)),
                );
                let spoke = Geometry::<D3>::cuboid([0.75 * radius, 1.1 * half_width, 0.12 * radius]);
                add(Part::Spoke(id, index), SPOKE, spoke.map(|spoke| meshes.look(&spoke)));
            }
        }
    }

    /// Both bodies of a pair list it, so it is taken from the one with the lesser id. Static bodies, whose lists are
    /// long, are asked only if they have a sensor: nothing else of theirs meets another static body.
    fn add_pairs<D: Dim>(&mut self, world: &World<D>, body: BodyRef<'_, D>) {
        let is_asked = |body: BodyRef<'_, D>| {
            body.body_type() != BodyType::Static
                || body.shapes().flat_map(|id| world.shape(id)).any(|shape| shape.is_sensor())
        };
        if !is_asked(body) {
            return;
        }
        for arbiter in body.arbiters() {
            let bodies @ [own, other] = arbiter.bodies();
            if own > other && world.body(other).is_ok_and(is_asked) {
                continue;
            }
            let (pair, points, interaction) = (self.pairs.len(), arbiter.points(), arbiter.interaction());
            self.contacts.extend(points.iter().enumerate().map(|(index, contact)| Contact {
                pair,
                index,
                point: point::<D>(contact.position),
                normal: -point::<D>(contact.normal),
            }));
            self.pairs.push(PairState {
                shapes: arbiter.shapes(),
                bodies,
                interaction,
                is_ignored: matches!(arbiter.answer(), Answer::Ignore | Answer::IgnoreOnce),
                depth: points.iter().map(|contact| contact.depth).reduce(Real::at_least).unwrap_or_default(),
                force: -point::<D>(arbiter.force()),
                centroid: (interaction == Interaction::Fluid).then(|| point::<D>(arbiter.centroid())),
            });
        }
    }
}

fn body_state<D: Dim>(body: BodyRef<'_, D>, gravity: Vec3) -> BodyState {
    let scruff_math::Pose::<D> { rotation, .. } = body.pose().into();
    let fall = gravity.0.iter().zip(point::<D>(body.center_of_mass()).0).map(|(&g, at)| f64::from(g) * f64::from(at));
    let kinetic = f64::from(body.kinetic_energy());
    BodyState {
        id: body.id(),
        body_type: body.body_type(),
        asleep: body.is_asleep(),
        pose: lifted_pose(body.pose()),
        angle: if D::DIM == 2 { D::turn_of(rotation)[0] } else { 0.0 },
        velocity: point::<D>(body.velocity()),
        spin: lifted_spin(D::spin_in(body.angular_velocity())),
        mass: body.mass(),
        energies: [kinetic, kinetic - f64::from(body.mass()) * f64::from(body.gravity_scale()) * fall.sum::<f64>()],
    }
}

/// `index` and `group` are its body's.
fn shape_state<D: Dim>(
    shape: ShapeRef<'_, D>,
    body: BodyRef<'_, D>,
    index: usize,
    group: Option<GroupId>,
    meshes: &mut Meshes,
) -> ShapeState {
    let traits = Traits {
        is_sensor: shape.is_sensor(),
        is_fluid: shape.fluid().is_some(),
        is_one_way: shape.one_way().is_some(),
        group: shape.group().or(group),
        filter: shape.filter(),
        density: shape.density(),
        friction: shape.friction(),
        restitution: shape.restitution(),
    };
    let (role, color) = match body.body_type() {
        _ if traits.is_fluid => (Role::Fluid, FLUID),
        _ if traits.is_sensor => (Role::Sensor, SENSOR),
        BodyType::Dynamic => (Role::Solid, palette::dynamic(body.id())),
        BodyType::Static => (Role::Solid, STATIC),
        _ => (Role::Solid, KINEMATIC),
    };
    let Look { mesh, scale, rotation } = meshes.look(shape.geometry());
    let pose = lifted_pose(shape.local_pose()) * Pose::new(Vec3::zero(), rotation);
    ShapeState { id: Part::Shape(shape.id()), body: index, role, color, mesh, scale, pose, traits }
}

fn joint_state<D: Dim>(joint: JointRef<'_, D>) -> JointState {
    let anchors = joint.frames().map(|frame| frame.position());
    let [first, second] = joint.sheaves().unwrap_or(anchors);
    JointState {
        id: joint.id(),
        joint_type: joint.joint_type(),
        path: [anchors[0], first, second, anchors[1]].map(point::<D>),
        bodies: joint.bodies(),
        collides: joint.collides(),
        angle: joint.position(JointAxis::Angle).ok(),
        travel: joint.position(JointAxis::Travel).ok(),
        force: point::<D>(joint.force()),
        torque: lifted_spin(D::spin_in(joint.torque())),
        break_force: joint.break_force(),
    }
}

pub(crate) fn lifted<V: Linear<f32>>(vector: V) -> Vec3 {
    Vec3::from_fn(|axis| if axis < V::LEN { vector[axis] } else { 0.0 })
}

fn point<D: Dim>(point: D::Point) -> Vec3 {
    lifted(D::vector_in(point))
}

fn lifted_spin<V: Linear<f32>>(spin: V) -> Vec3 {
    if V::LEN == 1 { Vec3::axis(2) * spin[0] } else { lifted(spin) }
}

pub(crate) fn lifted_rotation<D: Dim>(rotation: Rot<D>) -> Quat {
    if D::DIM == 2 {
        return Quat::from_scaled_axis(lifted_spin(D::turn_of(rotation)));
    }
    Quat::from_parts(Linear::from_fn(|part| rotation.parts()[part]))
}

fn lifted_pose<D: Dim>(pose: scruff_world::Pose<D>) -> Pose {
    let scruff_math::Pose::<D> { position, rotation } = pose.into();
    Pose::new(lifted(position), lifted_rotation::<D>(rotation))
}
