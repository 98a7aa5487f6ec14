//! What is particular to Box2D.

#[path = "world.rs"]
pub mod world;

use crate::Result;
use crate::frame::{Frame, Vec3};
use crate::scene::{self, Geometry, Vector};
use boxdd_sys::ffi::*;
use boxdd_sys::ffi::{
    b2Body_ApplyLinearImpulseToCenter as push, b2Body_ApplyMassFromShapes as apply_mass,
    b2Body_GetLinearVelocity as get_velocity, b2Body_GetTransform as get_transform, b2Body_IsAwake as is_awake,
    b2Body_SetAngularVelocity as set_spin, b2Body_SetLinearVelocity as set_velocity, b2BodyId as BodyId,
    b2BodyType_b2_dynamicBody as DYNAMIC, b2BodyType_b2_kinematicBody as KINEMATIC, b2BodyType_b2_staticBody as STATIC,
    b2CreateBody as create_body, b2CreateRevoluteJoint as create_revolute, b2CreateWorld as create_world,
    b2DefaultBodyDef as body_def, b2DefaultRevoluteJointDef as revolute_def, b2DefaultShapeDef as shape_def,
    b2DefaultWorldDef as world_def, b2JointDef as JointDef, b2World_Step as step_world, b2WorldId as WorldId,
};

fn vector(Vec3 { x, y, .. }: Vec3) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn from_vector(b2Vec2 { x, y }: b2Vec2) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

fn angular(spin: Vec3) -> f32 {
    spin.z
}

fn transform(frame: Frame) -> b2Transform {
    let (c, s) = frame.cos_sin();
    b2Transform { p: vector(frame.position), q: b2Rot { c, s } }
}

fn from_transform(b2Transform { p, q }: b2Transform) -> Frame {
    Frame::flat(p.x, p.y, q.s.atan2(q.c))
}

fn material(def: &mut b2ShapeDef) -> &mut b2SurfaceMaterial {
    &mut def.material
}

fn add_spherical(_: WorldId, _: &scene::Joint, _: impl Fn(&mut JointDef)) -> Result<()> {
    Err("there is no spherical joint in 2D".into())
}

fn add_geometry(body: BodyId, def: &b2ShapeDef, geometry: &Geometry, frame: Frame) -> Result<()> {
    let at = |point: Vec3| vector(frame.apply(point));
    match *geometry {
        Geometry::Ball { radius } => unsafe {
            b2CreateCircleShape(body, def, &b2Circle { center: vector(frame.position), radius });
        },
        Geometry::Capsule { half_height, radius } => unsafe {
            let [center1, center2] = [-half_height, half_height].map(|y| at(y * Vec3::Y));
            b2CreateCapsuleShape(body, def, &b2Capsule { center1, center2, radius });
        },
        Geometry::Box { half_extents: Vector(half) } => unsafe {
            let placed = transform(frame);
            b2CreatePolygonShape(body, def, &b2MakeOffsetBox(half.x, half.y, placed.p, placed.q));
        },
        Geometry::Convex { ref points } => unsafe {
            let corners: Vec<_> = points.iter().map(|point| at(point.0)).collect();
            let hull = b2ComputeHull(corners.as_ptr(), corners.len().try_into()?);
            if hull.count == 0 {
                return Err("a hull is flat, or has more than 8 points".into());
            }
            b2CreatePolygonShape(body, def, &b2MakePolygon(&hull, 0.0));
        },
        Geometry::Chain { ref points } => add_chain(body, def, points, frame)?,
        Geometry::Mesh { .. } => return Err("there is no mesh in 2D".into()),
    }
    Ok(())
}

/// Box2D has the open side on the right, and needs a neighbour beyond each end.
fn add_chain(body: BodyId, def: &b2ShapeDef, points: &[Vector], frame: Frame) -> Result<()> {
    let line: Vec<_> = points.iter().rev().map(|point| frame.apply(point.0)).collect();
    let (&[first, second, ..], &[.., before, last]) = (&line[..], &line[..]) else {
        return Err("a chain needs two points".into());
    };
    for link in [&[2.0 * first - second], &line[..], &[2.0 * last - before]].concat().windows(4) {
        let [ghost1, point1, point2, ghost2] = std::array::from_fn(|index| vector(link[index]));
        let link = b2ChainSegment { ghost1, segment: b2Segment { point1, point2 }, ghost2, chainId: -1 };
        unsafe { b2CreateChainSegmentShape(body, def, &link) };
    }
    Ok(())
}
