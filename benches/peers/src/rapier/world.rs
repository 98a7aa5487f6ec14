//! A Rapier world, in the dimensions of the parent module.

use super::*;
use crate::engine::{DT, Engine, GRAVITY, SUBSTEPS, State};
use crate::scene::{BodyType, JointType};

pub struct World {
    world: PhysicsWorld,
    sleep: bool,
    bodies: Vec<RigidBodyHandle>,
}

impl Engine for World {
    /// Rapier takes its threads from the pool that it is called in.
    fn new(scene: &scene::Scene, _threads: usize) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(GRAVITY);
        world.integration_parameters.dt = DT;
        world.integration_parameters.num_solver_iterations = SUBSTEPS.into();
        Self { world, sleep: scene.sleep, bodies: Vec::with_capacity(scene.bodies.len()) }
    }

    fn add_body(&mut self, body: &scene::Body) -> Result<()> {
        let kind = match body.kind {
            BodyType::Dynamic => RigidBodyType::Dynamic,
            BodyType::Kinematic => RigidBodyType::KinematicVelocityBased,
            BodyType::Static => RigidBodyType::Fixed,
        };
        let made = RigidBodyBuilder::new(kind)
            .pose(pose(body.frame()))
            .linvel(vector(body.velocity.0))
            .angvel(angular(body.angular_velocity.0))
            .allow_fast_rotation(body.is_round())
            .can_sleep(self.sleep);
        let handle = self.world.insert_body(made);
        for shape in &body.shapes {
            self.world.insert_collider(collider(shape)?, Some(handle));
        }
        self.bodies.push(handle);
        Ok(())
    }

    fn add_joint(&mut self, joint: &scene::Joint, poses: [Frame; 2]) -> Result<()> {
        let mut made = match joint.kind {
            JointType::Revolute => revolute(joint),
            JointType::Spherical => spherical(joint)?,
        };
        let [first, second] = joint.frames(poses, Vec3::X).map(pose);
        made.set_local_frame1(first).set_local_frame2(second).set_contacts_enabled(false);
        let [first, second] = joint.bodies.map(|body| self.bodies[body.0]);
        self.world.insert_impulse_joint(first, second, made);
        Ok(())
    }

    fn push(&mut self, body: usize, impulse: Vec3) {
        self.world.bodies[self.bodies[body]].apply_impulse(vector(impulse), true);
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn state(&self, body: usize) -> State {
        let body = &self.world.bodies[self.bodies[body]];
        let (frame, velocity) = motion(body);
        State { frame, velocity, asleep: body.is_sleeping() }
    }
}

fn collider(shape: &scene::Shape) -> Result<ColliderBuilder> {
    let geometry = match &shape.geometry {
        Geometry::Ball { radius } => SharedShape::ball(*radius),
        Geometry::Box { half_extents } => cuboid(half_extents.0),
        Geometry::Capsule { half_height, radius } => SharedShape::capsule_y(*half_height, *radius),
        Geometry::Convex { points } => {
            let points: Vec<_> = points.iter().map(|point| vector(point.0)).collect();
            SharedShape::convex_hull(&points).ok_or("a hull is flat")?
        }
        Geometry::Chain { .. } | Geometry::Mesh { .. } => terrain(&shape.geometry)?,
    };
    let mask = Group::from_bits_retain(shape.mask());
    Ok(ColliderBuilder::new(geometry)
        .position(pose(shape.frame()))
        .density(shape.density())
        .friction(shape.friction())
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(shape.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(InteractionGroups::new(Group::GROUP_1, mask, InteractionTestMode::And)))
}

fn revolute(joint: &scene::Joint) -> GenericJoint {
    let (mut made, axis) = (GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES), JointAxis::AngX);
    if let Some(limits) = joint.limits {
        made.set_limits(axis, limits);
    }
    if let Some(motor) = joint.motor {
        made.set_motor_model(axis, MotorModel::AccelerationBased)
            .set_motor_velocity(axis, motor.speed, 1e6)
            .set_motor_max_force(axis, motor.max_force);
    }
    made
}
