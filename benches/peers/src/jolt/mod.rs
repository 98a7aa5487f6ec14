//! Jolt, in 3D. It has no substeps, and takes its default 10 velocity and 2 position iterations instead.
//!
//! Every `unsafe` block here calls `glue.cpp`, with a world and shapes that it gave out, the numbers of bodies that
//! exist, and pointers that outlive the call.

mod glue;

use crate::Result;
use crate::engine::{DT, Engine, GRAVITY, State};
use crate::frame::{Frame, Quat, Vec3};
use crate::scene::{self, BodyType, Geometry, JointType, Vector};
use glue::*;
use std::collections::HashMap;
use std::f32::consts::PI;

/// Room for the pairs of each moving body. What is not used is never touched, and so is not counted as memory.
const PAIRS_PER_BODY: usize = 20;
const LEAST_PAIRS: usize = 1024;

pub struct World {
    world: *mut glue::World,
    /// Equal balls, capsules and boxes share a shape, as Jolt intends. The key is their three sizes, of which a ball has
    /// one and a capsule two, and their density.
    primitives: HashMap<[u32; 4], *const Shape>,
}

impl Engine for World {
    fn new(scene: &scene::Scene, threads: usize) -> Self {
        let moving = scene.bodies.iter().filter(|body| body.kind != BodyType::Static).count();
        let (bodies, pairs) = (scene.bodies.len().max(1), LEAST_PAIRS + PAIRS_PER_BODY * moving);
        let world = unsafe { jolt_world(bodies as u32, pairs as u32, threads as u32, &GRAVITY, scene.sleep) };
        Self { world, primitives: HashMap::new() }
    }

    fn add_body(&mut self, body: &scene::Body) -> Result<()> {
        let (friction, restitution, collides) = surface(body)?;
        let motion = match body.kind {
            BodyType::Dynamic => Motion::Dynamic,
            BodyType::Kinematic => Motion::Kinematic,
            BodyType::Static => Motion::Static,
        };
        let (pose, velocity, spin) = (body.frame().into(), body.velocity.0, body.angular_velocity.0);
        let def = BodyDef { pose, velocity, spin, friction, restitution, motion, collides };
        let parts = body.shapes.iter().map(|shape| self.part(shape)).collect::<Result<Vec<_>>>()?;
        let is_added = unsafe { jolt_add_body(self.world, &def, parts.as_ptr(), parts.len()) };
        if is_added { Ok(()) } else { Err("Jolt refuses a body".into()) }
    }

    fn add_joint(&mut self, joint: &scene::Joint, _poses: [Frame; 2]) -> Result<()> {
        let def = JointDef { bodies: joint.bodies.map(|body| body.0 as u32), frame: joint.frame(Vec3::X).into() };
        let motor = joint.motor.map(|motor| [motor.speed, motor.max_force]);
        match (joint.kind, joint.swing_limit, joint.twist_limits) {
            (JointType::Revolute, ..) => unsafe {
                jolt_add_hinge(self.world, &def, joint.limits.as_ref(), motor.as_ref())
            },
            (JointType::Spherical, None, None) => unsafe { jolt_add_pivot(self.world, &def) },
            (JointType::Spherical, swing, twist) => unsafe {
                let [least, most] = twist.unwrap_or([-PI, PI]);
                jolt_add_cone(self.world, &def, swing.unwrap_or(PI), least, most)
            },
        }
        Ok(())
    }

    fn finish(&mut self) {
        self.primitives = HashMap::new();
        unsafe { jolt_finish(self.world) }
    }

    fn push(&mut self, body: usize, impulse: Vec3) {
        unsafe { jolt_push(self.world, body, &impulse) }
    }

    fn step(&mut self) {
        assert!(unsafe { jolt_step(self.world, DT) }, "Jolt needs more than {PAIRS_PER_BODY} pairs for each body");
    }

    fn state(&self, body: usize) -> State {
        let mut state = BodyState::default();
        unsafe { jolt_state(self.world, body, &mut state) };
        let frame = Frame { position: state.pose.position, rotation: Quat::from_array(state.pose.rotation) };
        State { frame, velocity: state.velocity, asleep: state.asleep }
    }
}

impl World {
    fn part(&mut self, shape: &scene::Shape) -> Result<Part> {
        let density = shape.density();
        let mut shared = |sizes: Vec3, make: &dyn Fn() -> *const Shape| {
            *self.primitives.entry(sizes.extend(density).to_array().map(f32::to_bits)).or_insert_with(make)
        };
        let made = match shape.geometry {
            Geometry::Ball { radius } => shared(radius * Vec3::X, &|| unsafe { jolt_ball(radius, density) }),
            Geometry::Capsule { half_height, radius } => {
                shared(Vec3::new(radius, half_height, 0.0), &|| unsafe { jolt_capsule(half_height, radius, density) })
            }
            Geometry::Box { half_extents: Vector(half) } => shared(half, &|| unsafe { jolt_box(&half, density) }),
            Geometry::Convex { ref points } => unsafe { jolt_hull(plain(points).as_ptr(), points.len(), density) },
            Geometry::Mesh { ref vertices, ref faces } => mesh(&plain(vertices), faces)?,
            Geometry::Chain { .. } => return Err("there is no chain in 3D".into()),
        };
        if made.is_null() {
            return Err("Jolt refuses a shape".into());
        }
        Ok(Part { shape: made, pose: shape.frame().into() })
    }
}

/// A body's friction and restitution, and whether it collides. Jolt keeps these on the body, and not on its shapes.
fn surface(body: &scene::Body) -> Result<(f32, f32, bool)> {
    let mut surfaces = body.shapes.iter().map(|shape| (shape.friction(), shape.restitution, shape.mask() & 1 != 0));
    let first = surfaces.next().ok_or("Jolt needs a shape on each body")?;
    if surfaces.all(|other| other == first) { Ok(first) } else { Err("Jolt needs a body's shapes to be alike".into()) }
}

fn plain(points: &[Vector]) -> Vec<Vec3> {
    points.iter().map(|point| point.0).collect()
}

fn mesh(vertices: &[Vec3], faces: &[[u32; 3]]) -> Result<*const Shape> {
    if faces.as_flattened().iter().any(|&corner| corner as usize >= vertices.len()) {
        return Err("a face has a vertex that is not there".into());
    }
    Ok(unsafe { jolt_mesh(vertices.as_ptr(), vertices.len(), faces.as_ptr(), faces.len()) })
}
