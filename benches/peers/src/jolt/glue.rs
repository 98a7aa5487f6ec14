//! The calls of `glue.cpp`, which repeats these types.

use crate::frame::{Frame, Vec3};

#[repr(C)]
pub struct World([u8; 0]);

#[repr(C)]
pub struct Shape([u8; 0]);

#[derive(Default)]
#[repr(C)]
pub struct Pose {
    pub position: Vec3,
    /// A quaternion, with its scalar last.
    pub rotation: [f32; 4],
}

impl From<Frame> for Pose {
    fn from(frame: Frame) -> Self {
        Self { position: frame.position, rotation: frame.rotation.to_array() }
    }
}

/// A shape, and its place in its body.
#[repr(C)]
pub struct Part {
    pub shape: *const Shape,
    pub pose: Pose,
}

/// Jolt's `EMotionType`.
#[repr(u8)]
pub enum Motion {
    Static,
    Kinematic,
    Dynamic,
}

#[repr(C)]
pub struct BodyDef {
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub friction: f32,
    pub restitution: f32,
    pub motion: Motion,
    pub collides: bool,
}

#[repr(C)]
pub struct JointDef {
    pub bodies: [u32; 2],
    /// In the world, with the joint's axis as its x.
    pub frame: Pose,
}

#[derive(Default)]
#[repr(C)]
pub struct BodyState {
    pub pose: Pose,
    pub velocity: Vec3,
    pub asleep: bool,
}

unsafe extern "C" {
    /// It has room for so many `bodies` and `pairs`, and never grows.
    pub fn jolt_world(bodies: u32, pairs: u32, threads: u32, gravity: &Vec3, sleep: bool) -> *mut World;

    // Each gives null if Jolt refuses the shape.
    pub fn jolt_ball(radius: f32, density: f32) -> *const Shape;
    pub fn jolt_box(half_extents: &Vec3, density: f32) -> *const Shape;
    pub fn jolt_capsule(half_height: f32, radius: f32, density: f32) -> *const Shape;
    pub fn jolt_hull(points: *const Vec3, count: usize, density: f32) -> *const Shape;
    pub fn jolt_mesh(points: *const Vec3, count: usize, faces: *const [u32; 3], face_count: usize) -> *const Shape;

    /// False if Jolt refuses the body.
    pub fn jolt_add_body(world: *mut World, def: &BodyDef, parts: *const Part, count: usize) -> bool;
    /// A `motor` is a speed and the most torque.
    pub fn jolt_add_hinge(world: *mut World, joint: &JointDef, limits: Option<&[f32; 2]>, motor: Option<&[f32; 2]>);
    pub fn jolt_add_pivot(world: *mut World, joint: &JointDef);
    pub fn jolt_add_cone(world: *mut World, joint: &JointDef, swing: f32, least_twist: f32, most_twist: f32);
    pub fn jolt_finish(world: *mut World);

    pub fn jolt_push(world: *mut World, body: usize, impulse: &Vec3);
    /// False if Jolt ran out of room, and dropped contacts.
    pub fn jolt_step(world: *mut World, dt: f32) -> bool;
    pub fn jolt_state(world: *const World, body: usize, state: &mut BodyState);
}
