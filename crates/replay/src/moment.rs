//! What a world looks like at one step. A 2D world lies in the plane z = 0, so nothing after this is generic.

use crate::meshes::{Look, Meshes};
use scruff_math::prelude::*;
use scruff_math::{D3, Quat, Rot, Vec3};
use scruff_world::{
    BodyId, BodyRef, BodyType, Dim, Geometry, JointRef, JointType, ShapeId, ShapeRef, VehicleId, VehicleRef, World,
};

pub(crate) type Pose = scruff_math::Pose<D3>;

/// The colours of dynamic bodies, as `0xRRGGBB`.
const PALETTE: [u32; 6] = [0xF6A641, 0xEF7360, 0xF3D36B, 0x62C9A5, 0xB08DEB, 0xF08FB4];
const STATIC: u32 = 0x7C8BA3;
const KINEMATIC: u32 = 0x6F9BF0;
const TYRE: u32 = 0x56607A;
const SPOKE: u32 = 0xD5DBE8;
const SENSOR: u32 = 0xD8E45A;
const FLUID: u32 = 0x35AEF0;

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
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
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
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointState {
    pub id: scruff_world::JointId,
    /// From the first anchor to the second, by way of a pulley's sheaves or else with each anchor twice.
    pub path: [Vec3; 4],
    pub bodies: [BodyId; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// Its shapes, and which of their points it is.
    pub id: ([ShapeId; 2], usize),
    pub bodies: [BodyId; 2],
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub dimensions: usize,
    /// How many of the world's units make a metre.
    pub length_unit: f32,
    /// Along z if that is where gravity mostly points, and otherwise y.
    pub up: Vec3,
    pub bodies: Vec<BodyState>,
    pub shapes: Vec<ShapeState>,
    pub joints: Vec<JointState>,
    pub contacts: Vec<Contact>,
}

impl Moment {
    pub fn of<D: Dim>(world: &World<D>, meshes: &mut Meshes) -> Self {
        let settings = world.settings();
        let mut moment = Self {
            dimensions: D::DIM,
            length_unit: settings.length_unit,
            up: up_against(settings.gravity.map_or(Vec3::zero(), point::<D>)),
            bodies: Vec::new(),
            shapes: Vec::new(),
            joints: world.joints().filter(|joint| joint.joint_type() != JointType::Filter).map(joint_state).collect(),
            contacts: Vec::new(),
        };
        for body in world.bodies() {
            for shape in body.shapes().filter_map(|id| world.shape(id).ok()) {
                moment.shapes.push(shape_state(shape, body, moment.bodies.len(), meshes));
            }
            if let Some(vehicle) = body.vehicle().and_then(|id| world.vehicle(id).ok()) {
                moment.add_wheels(vehicle, meshes);
            }
            moment.bodies.push(body_state(body));
            moment.add_contacts(world, body);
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
                    ShapeState { id, body, role: Role::Solid, color, mesh, scale, pose }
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

    /// Both bodies of a dynamic pair list its contacts, so they are taken only from the one with the lesser id.
    fn add_contacts<D: Dim>(&mut self, world: &World<D>, body: BodyRef<'_, D>) {
        let is_dynamic = |id| world.body(id).is_ok_and(|body| body.body_type() == BodyType::Dynamic);
        if !is_dynamic(body.id()) {
            return;
        }
        for arbiter in body.arbiters() {
            let bodies @ [own, other] = arbiter.bodies();
            if own < other || !is_dynamic(other) {
                self.contacts.extend(arbiter.points().iter().enumerate().map(|(index, contact)| Contact {
                    id: (arbiter.shapes(), index),
                    bodies,
                    point: point::<D>(contact.position),
                    normal: -point::<D>(contact.normal),
                }));
            }
        }
    }
}

fn body_state<D: Dim>(body: BodyRef<'_, D>) -> BodyState {
    BodyState {
        id: body.id(),
        body_type: body.body_type(),
        asleep: body.is_asleep(),
        pose: lifted_pose(body.pose()),
        velocity: point::<D>(body.velocity()),
        spin: lifted_spin(D::spin_in(body.angular_velocity())),
        mass: body.mass(),
    }
}

fn shape_state<D: Dim>(shape: ShapeRef<'_, D>, body: BodyRef<'_, D>, index: usize, meshes: &mut Meshes) -> ShapeState {
    let (role, color) = match body.body_type() {
        _ if shape.fluid().is_some() => (Role::Fluid, FLUID),
        _ if shape.is_sensor() => (Role::Sensor, SENSOR),
        BodyType::Dynamic => (Role::Solid, color_of(body.id())),
        BodyType::Static => (Role::Solid, STATIC),
        _ => (Role::Solid, KINEMATIC),
    };
    let look = meshes.look(shape.geometry());
    let pose = lifted_pose(shape.local_pose()) * Pose::new(Vec3::zero(), look.rotation);
    ShapeState { id: Part::Shape(shape.id()), body: index, role, color, mesh: look.mesh, scale: look.scale, pose }
}

fn joint_state<D: Dim>(joint: JointRef<'_, D>) -> JointState {
    let anchors = joint.frames().map(|frame| frame.position());
    let [first, second] = joint.sheaves().unwrap_or(anchors);
    JointState { id: joint.id(), path: [anchors[0], first, second, anchors[1]].map(point::<D>), bodies: joint.bodies() }
}

/// Steps of the golden ratio keep neighbours in rows of any length from falling into stripes.
fn color_of(body: BodyId) -> u32 {
    let bits = body.to_bits();
    let share = ((bits ^ bits >> 32) as u32).wrapping_mul(0x9E37_79B9);
    PALETTE[((u64::from(share) * PALETTE.len() as u64) >> 32) as usize]
}

fn up_against(gravity: Vec3) -> Vec3 {
    let is_along_z = gravity[2].abs() > gravity[0].abs() + gravity[1].abs();
    if is_along_z { Vec3::axis(2) * -gravity[2].signum() } else { Vec3::axis(1) }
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
