//! What is particular to Rapier in 2D.

#[path = "world.rs"]
pub mod world;

use crate::Result;
use crate::frame::{Frame, Vec3};
use crate::scene::{self, Geometry};
use rapier2d::parry::shape::{Polyline, PolylineFlags};
use rapier2d::prelude::*;

fn vector(vector: Vec3) -> Vector {
    vector.truncate()
}

fn angular(spin: Vec3) -> f32 {
    spin.z
}

fn pose(frame: Frame) -> Pose {
    let (cos, sin) = frame.cos_sin();
    Pose::from_parts(vector(frame.position), Rotation::from_cos_sin_unchecked(cos, sin))
}

fn motion(body: &RigidBody) -> (Frame, Vec3) {
    let position = body.translation();
    (Frame::flat(position.x, position.y, body.rotation().angle()), body.linvel().extend(0.0))
}

fn spherical(_: &scene::Joint) -> Result<GenericJoint> {
    Err("there is no spherical joint in 2D".into())
}

fn cuboid(half_extents: Vec3) -> SharedShape {
    SharedShape::cuboid(half_extents.x, half_extents.y)
}

fn terrain(geometry: &Geometry) -> Result<SharedShape> {
    let Geometry::Chain { points } = geometry else { return Err("there is no mesh in 2D".into()) };
    // Rapier has the open side on the right.
    let points = points.iter().rev().map(|point| vector(point.0)).collect();
    Ok(SharedShape::new(Polyline::with_flags(points, None, PolylineFlags::ORIENTED)))
}
