//! What is particular to Rapier in 3D.

#[path = "world.rs"]
pub mod world;

use crate::Result;
use crate::frame::{Frame, Vec3};
use crate::scene::{self, Geometry};
use rapier3d::prelude::*;
use std::convert::{identity as vector, identity as angular};

fn pose(frame: Frame) -> Pose {
    Pose::from_parts(frame.position, frame.rotation)
}

fn motion(body: &RigidBody) -> (Frame, Vec3) {
    (Frame { position: body.translation(), rotation: *body.rotation() }, body.linvel())
}

fn spherical(joint: &scene::Joint) -> Result<GenericJoint> {
    let mut made = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
    if let Some(swing) = joint.swing_limit {
        made = made.coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z).limits(JointAxis::AngY, [-swing, swing]);
    }
    if let Some(twist) = joint.twist_limits {
        made = made.limits(JointAxis::AngX, twist);
    }
    Ok(made.build())
}

fn cuboid(half_extents: Vec3) -> SharedShape {
    SharedShape::cuboid(half_extents.x, half_extents.y, half_extents.z)
}

fn terrain(geometry: &Geometry) -> Result<SharedShape> {
    let Geometry::Mesh { vertices, faces } = geometry else { return Err("there is no chain in 3D".into()) };
    let vertices = vertices.iter().map(|vertex| vertex.0).collect();
    Ok(SharedShape::trimesh_with_flags(vertices, faces.clone(), TriMeshFlags::FIX_INTERNAL_EDGES)?)
}
