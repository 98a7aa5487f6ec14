//! A world of the parent module's library.

use super::*;
use crate::engine::{DT, Engine, GRAVITY, SUBSTEPS, State};
use crate::scene::{BodyType, JointType};

pub struct World {
    id: WorldId,
    bodies: Vec<BodyId>,
}

impl Engine for World {
    fn new(scene: &scene::Scene, threads: usize) -> Self {
        let mut def = unsafe { world_def() };
        def.gravity = vector(GRAVITY);
        def.enableSleep = scene.sleep;
        // Above 1, the library starts its own scheduler.
        def.workerCount = threads as _;
        Self { id: unsafe { create_world(&def) }, bodies: Vec::with_capacity(scene.bodies.len()) }
    }

    fn add_body(&mut self, body: &scene::Body) -> Result<()> {
        let (mut def, placed) = (unsafe { body_def() }, transform(body.frame()));
        (def.position, def.rotation) = (placed.p, placed.q);
        def.allowFastRotation = body.is_round();
        def.type_ = match body.kind {
            BodyType::Dynamic => DYNAMIC,
            BodyType::Kinematic => KINEMATIC,
            BodyType::Static => STATIC,
        };
        let id = unsafe { create_body(self.id, &def) };
        body.shapes.iter().try_for_each(|shape| add_shape(id, shape))?;
        unsafe { apply_mass(id) };
        if body.kind != BodyType::Static {
            unsafe {
                set_velocity(id, vector(body.velocity.0));
                set_spin(id, angular(body.angular_velocity.0));
            }
        }
        self.bodies.push(id);
        Ok(())
    }

    fn add_joint(&mut self, joint: &scene::Joint, poses: [Frame; 2]) -> Result<()> {
        let attach = |def: &mut JointDef| {
            [def.bodyIdA, def.bodyIdB] = joint.bodies.map(|body| self.bodies[body.0]);
            [def.localFrameA, def.localFrameB] = joint.frames(poses, Vec3::Z).map(transform);
            def.collideConnected = false;
        };
        match joint.kind {
            JointType::Revolute => add_revolute(self.id, joint, attach),
            JointType::Spherical => add_spherical(self.id, joint, attach)?,
        }
        Ok(())
    }

    fn push(&mut self, body: usize, impulse: Vec3) {
        unsafe { push(self.bodies[body], vector(impulse), true) }
    }

    fn step(&mut self) {
        unsafe { step_world(self.id, DT, SUBSTEPS.into()) }
    }

    fn state(&self, body: usize) -> State {
        let id = self.bodies[body];
        let (placed, velocity, awake) = unsafe { (get_transform(id), get_velocity(id), is_awake(id)) };
        State { frame: from_transform(placed), velocity: from_vector(velocity), asleep: !awake }
    }
}

fn add_shape(body: BodyId, shape: &scene::Shape) -> Result<()> {
    let mut def = unsafe { shape_def() };
    def.density = shape.density();
    material(&mut def).friction = shape.friction();
    material(&mut def).restitution = shape.restitution;
    (def.filter.categoryBits, def.filter.maskBits) = (1, shape.mask().into());
    (def.enableSensorEvents, def.enableContactEvents) = (false, false);
    def.updateBodyMass = false;
    // In the first step every moving shape looks for pairs, so the static ones need not.
    def.invokeContactCreation = false;
    add_geometry(body, &def, &shape.geometry, shape.frame())
}

fn add_revolute(world: WorldId, joint: &scene::Joint, attach: impl Fn(&mut JointDef)) {
    let mut def = unsafe { revolute_def() };
    attach(&mut def.base);
    if let Some([low, high]) = joint.limits {
        (def.enableLimit, def.lowerAngle, def.upperAngle) = (true, low, high);
    }
    if let Some(motor) = joint.motor {
        (def.enableMotor, def.motorSpeed, def.maxMotorTorque) = (true, motor.speed, motor.max_force);
    }
    unsafe { create_revolute(world, &def) };
}
