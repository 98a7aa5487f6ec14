//! What is particular to Box3D.

#[path = "world.rs"]
pub mod world;

use self::vector as angular;
use crate::Result;
use crate::frame::{Frame, Quat, Vec3};
use crate::scene::{self, Geometry, Vector};
use boxddd_sys::ffi::*;
use boxddd_sys::ffi::{
    b3Body_ApplyLinearImpulseToCenter as push, b3Body_ApplyMassFromShapes as apply_mass,
    b3Body_GetLinearVelocity as get_velocity, b3Body_GetTransform as get_transform, b3Body_IsAwake as is_awake,
    b3Body_SetAngularVelocity as set_spin, b3Body_SetLinearVelocity as set_velocity, b3BodyId as BodyId,
    b3BodyType_b3_dynamicBody as DYNAMIC, b3BodyType_b3_kinematicBody as KINEMATIC, b3BodyType_b3_staticBody as STATIC,
    b3CreateBody as create_body, b3CreateRevoluteJoint as create_revolute, b3CreateWorld as create_world,
    b3DefaultBodyDef as body_def, b3DefaultRevoluteJointDef as revolute_def, b3DefaultShapeDef as shape_def,
    b3DefaultWorldDef as world_def, b3JointDef as JointDef, b3World_Step as step_world, b3WorldId as WorldId,
};

fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn from_vector(b3Vec3 { x, y, z }: b3Vec3) -> Vec3 {
    Vec3::new(x, y, z)
}

fn transform(Frame { position, rotation }: Frame) -> b3Transform {
    b3Transform { p: vector(position), q: b3Quat { v: vector(rotation.xyz()), s: rotation.w } }
}

fn from_transform(b3Transform { p, q }: b3Transform) -> Frame {
    Frame { position: from_vector(p), rotation: Quat::from_xyzw(q.v.x, q.v.y, q.v.z, q.s) }
}

fn material(def: &mut b3ShapeDef) -> &mut b3SurfaceMaterial {
    &mut def.baseMaterial
}

fn add_spherical(world: WorldId, joint: &scene::Joint, attach: impl Fn(&mut JointDef)) -> Result<()> {
    let mut def = unsafe { b3DefaultSphericalJointDef() };
    attach(&mut def.base);
    if let Some(swing) = joint.swing_limit {
        (def.enableConeLimit, def.coneAngle) = (true, swing);
    }
    if let Some([low, high]) = joint.twist_limits {
        (def.enableTwistLimit, def.lowerTwistAngle, def.upperTwistAngle) = (true, low, high);
    }
    unsafe { b3CreateSphericalJoint(world, &def) };
    Ok(())
}

fn add_geometry(body: BodyId, def: &b3ShapeDef, geometry: &Geometry, frame: Frame) -> Result<()> {
    let at = |point: Vec3| vector(frame.apply(point));
    let placed = |points: &[Vector]| points.iter().map(|point| at(point.0)).collect();
    match *geometry {
        Geometry::Ball { radius } => unsafe {
            b3CreateSphereShape(body, def, &b3Sphere { center: vector(frame.position), radius });
        },
        Geometry::Capsule { half_height, radius } => unsafe {
            let [center1, center2] = [-half_height, half_height].map(|y| at(y * Vec3::Y));
            b3CreateCapsuleShape(body, def, &b3Capsule { center1, center2, radius });
        },
        Geometry::Box { half_extents: Vector(half) } => unsafe {
            let hull = b3MakeTransformedBoxHull(half.x, half.y, half.z, transform(frame));
            b3CreateHullShape(body, def, (&raw const hull).cast());
        },
        Geometry::Convex { ref points } => add_hull(body, def, placed(points))?,
        Geometry::Mesh { ref vertices, ref faces } => add_mesh(body, def, placed(vertices), faces.clone())?,
        Geometry::Chain { .. } => return Err("there is no chain in 3D".into()),
    }
    Ok(())
}

fn add_hull(body: BodyId, def: &b3ShapeDef, points: Vec<b3Vec3>) -> Result<()> {
    let count = points.len().try_into()?;
    let hull = unsafe { b3CreateHull(points.as_ptr(), count, count) };
    if hull.is_null() {
        return Err("a hull is flat, or too large".into());
    }
    unsafe {
        b3CreateHullShape(body, def, hull);
        b3DestroyHull(hull);
    }
    Ok(())
}

/// The mesh must outlive its shape, and is left to the end of the process.
fn add_mesh(body: BodyId, def: &b3ShapeDef, mut vertices: Vec<b3Vec3>, mut faces: Vec<[u32; 3]>) -> Result<()> {
    if faces.as_flattened().iter().any(|&corner| corner as usize >= vertices.len()) {
        return Err("a face has a vertex that is not there".into());
    }
    let description = b3MeshDef {
        vertices: vertices.as_mut_ptr(),
        vertexCount: vertices.len().try_into()?,
        indices: faces.as_mut_ptr().cast(),
        triangleCount: faces.len().try_into()?,
        weldVertices: true,
        weldTolerance: 1e-4,
        identifyEdges: true,
        ..unsafe { std::mem::zeroed() }
    };
    let mesh = unsafe { b3CreateMesh(&description, std::ptr::null_mut(), 0) };
    if mesh.is_null() {
        return Err("a mesh is unusable".into());
    }
    unsafe { b3CreateMeshShape(body, def, mesh, vector(Vec3::ONE)) };
    Ok(())
}
