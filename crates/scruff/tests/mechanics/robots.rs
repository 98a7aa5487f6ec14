//! Driven trees of hinges, sliders and welds, which are stepped in joint space.

use crate::kit::*;
use crate::seeds::seeds;
use fastrand::Rng;
use scruff_math::libm::{cosf, sinf};

in_both_dimensions!(
    a_floating_tree_keeps_its_momenta,
    a_tree_moves_and_loads_its_joints_as_one_with_a_redundant_joint_does,
    torques_do_the_work_that_the_links_gain,
    a_weight_that_whips_light_sprung_links_gains_no_energy,
    a_push_on_one_link_is_shared_out,
    a_robot_slides_and_sticks_as_coulomb_found,
    a_knee_bears_its_load_until_that_is_too_much,
    a_flailing_robot_stays_whole_and_above_the_floor,
);

struct Robot<D: Kit> {
    sim: Sim<D>,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
}

/// Six links, each hung on an earlier one either way round. `drive` gives each axis its drive. With `is_doubled` the
/// first joint is there twice, which changes nothing but makes a loop.
fn robot<D: Kit>(mut sim: Sim<D>, seed: u64, is_doubled: bool, drive: impl Fn(&mut Rng) -> Drive) -> Robot<D> {
    let (random, mut bodies, mut joints) = (&mut Rng::with_seed(seed), Vec::new(), Vec::new());
    let apart = sim.put(Group::new().ignore(true));
    for index in 0..6 {
        let parent = (index > 0).then(|| bodies[random.usize(..index)]);
        let anchor = parent.map_or(Vec3::new(0.0, 3.0, 0.0), |parent| sim.position(parent)) + scatter(random) * 0.25;
        let shape = Shape::cuboid(D::point(scatter(random) * 0.05 + Vec3::splat(0.2)));
        let body = Body::dynamic().at(D::point(anchor + scatter(random) * 0.25)).shape(shape).group(apart);
        let body = sim.put(body.rotation(D::turned_by(D::spin(scatter(random)))).mass(1.0 + 3.0 * random.f32()));
        bodies.push(body);
        let Some(parent) = parent else { continue };
        let (a, b) = if random.bool() { (parent, body) } else { (body, parent) };
        let (anchor, axis, drive) = (D::point(anchor), D::point(scatter(random)), drive(random));
        let joint = || match index {
            1 => Joint::weld(a, b, anchor),
            4 => Joint::prismatic(a, b, anchor, axis).drive(JointAxis::Travel, drive),
            _ => Joint::revolute(a, b, anchor).axis(axis).drive(JointAxis::Angle, drive),
        };
        let id = sim.put(joint());
        joints.extend((index > 1).then_some(id));
        if is_doubled && index == 1 {
            sim.put(joint());
        }
    }
    Robot { sim, bodies, joints }
}

fn pushing(random: &mut Rng) -> Drive {
    Drive::free().force(random.f32() - 0.5)
}

impl<D: Kit> Robot<D> {
    /// The linear one, and the angular one about the origin.
    fn momenta(&self) -> [Vec3; 2] {
        self.bodies.iter().map(|&body| self.sim.get(body)).fold([Vec3::zero(); 2], |[linear, angular], body| {
            let (own, spin) = (D::lift(body.momentum()), D::spin_in(body.angular_momentum()));
            let spin = Vec3::from_fn(|axis| (axis + D::SPINS).checked_sub(3).map_or(0.0, |axis| spin[axis]));
            [linear + own, angular + spin + D::lift(body.center_of_mass()).cross(own)]
        })
    }

    fn coordinate(&self, joint: JointId) -> f32 {
        self.sim.link(joint).angle() + self.sim.link(joint).travel()
    }
}

fn a_floating_tree_keeps_its_momenta<D: Kit>() {
    for seed in seeds(0..10) {
        let drive = |random: &mut Rng| Drive::free().spring_damper(20.0, 0.0).target(random.f32() - 0.5);
        let mut robot = robot(Sim::<D>::weightless(), seed, false, drive);
        robot.sim.run(300);
        assert!(robot.sim.kinetic_energy() > 0.0);
        robot.momenta().into_iter().for_each(|momentum| near(momentum.length(), 0.0, 2e-3));
    }
}

fn a_tree_moves_and_loads_its_joints_as_one_with_a_redundant_joint_does<D: Kit>() {
    for seed in seeds(0..10) {
        let drive = |random: &mut Rng| pushing(random).damping(0.3).armature(0.05).spring_damper(10.0, 0.0);
        let [tree, looped] = [false, true].map(|is_doubled| {
            let mut robot = robot(Sim::<D>::new(), seed, is_doubled, drive);
            let (ground, root) = (robot.sim.ground, robot.bodies[0]);
            robot.joints.push(robot.sim.put(Joint::revolute(root, ground, D::xy(0.5, 3.0))));
            robot.sim.run(30);
            robot
        });
        for &body in &tree.bodies {
            near((tree.sim.position(body) - looped.sim.position(body)).length(), 0.0, 5e-3);
        }
        let weight = G * tree.bodies.iter().map(|&body| tree.sim.get(body).mass()).sum::<f32>();
        for (&own, &other) in tree.joints.iter().zip(&looped.joints) {
            near(tree.coordinate(own), looped.coordinate(other), 5e-3);
            near((tree.sim.force(own) - looped.sim.force(other)).length(), 0.0, 0.02 * weight);
            near(tree.sim.torque(own), looped.sim.torque(other), 0.01 * weight);
        }
    }
}

fn torques_do_the_work_that_the_links_gain<D: Kit>() {
    for seed in seeds(0..10) {
        let mut robot = robot(Sim::<D>::weightless(), seed, false, pushing);
        robot.sim.run(90);
        let force = |joint| {
            [JointAxis::Angle, JointAxis::Travel].iter().find_map(|&axis| robot.sim.link(joint).drive(axis).ok())
        };
        let work: f32 = robot.joints.iter().map(|&joint| force(joint).unwrap().force * robot.coordinate(joint)).sum();
        near(robot.sim.kinetic_energy(), work, 2e-3 * work);
    }
}

fn a_weight_that_whips_light_sprung_links_gains_no_energy<D: Kit>() {
    for ratio in [1.0, 30.0, 300.0] {
        let (mut sim, random) = (Sim::<D>::with(Settings::new().sleep(false)), &mut Rng::with_seed(0));
        let (apart, mut chain) = (sim.put(Group::new().ignore(true)), vec![sim.ground]);
        for (index, mass) in [1.0, 1.0, 1.0, ratio].into_iter().enumerate() {
            let (x, rod) = (0.5 * index as f32, Shape::cuboid(D::point(Vec3::new(0.25, 0.03, 0.03))));
            chain.push(sim.put(Body::dynamic().at(D::xy(x + 0.25, 0.0)).shape(rod).mass(mass).group(apart)));
            let hinge = Joint::revolute(chain[index], chain[index + 1], D::xy(x, 0.0));
            sim.put(hinge.axis(D::point(scatter(random))).spring_damper(1.0, 0.0));
        }
        let lift =
            |sim: &Sim<D>| chain.iter().map(|&link| sim.get(link).mass() * G * sim.position(link)[1]).sum::<f32>();
        let most = sim.range(3600, |sim| sim.kinetic_energy() + lift(sim))[1];
        assert!(most < 0.05 * G * (2.25 + 1.75 * ratio), "{most} J at {ratio}");
    }
}

fn a_push_on_one_link_is_shared_out<D: Kit>() {
    for strength in [0.01, 10.0] {
        let mut robot = robot(Sim::<D>::weightless(), 1, false, |_| Drive::free().damping(1.0));
        let (last, impulse) = (robot.bodies[5], Vec3::new(strength, 0.0, 0.0));
        let moment = robot.sim.position(last).cross(impulse);
        robot.sim.edit(last).apply_impulse(D::point(impulse)).unwrap();
        robot.sim.run(60);
        let [linear, angular] = robot.momenta();
        near((linear - impulse).length(), 0.0, 1e-3 * strength);
        near((angular - moment).length(), 0.0, 1e-3 * moment.length());
    }
}

/// A sledge with a mast on a servo.
fn sledge<D: Kit>(speed: f32) -> (Sim<D>, BodyId) {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let moving = |body: Body<D>| body.velocity(D::xy(speed, 0.0));
    let base = sim.put(moving(Body::dynamic().at(D::xy(0.0, 0.1)).shape(D::slab(1.0, 0.1)).mass(3.0)));
    let mast = sim.put(moving(D::bob(0.0, 0.6)));
    sim.put(Joint::revolute(base, mast, D::xy(0.0, 0.2)).servo(0.0, 100.0));
    (sim, base)
}

fn a_robot_slides_and_sticks_as_coulomb_found<D: Kit>() {
    let (mut sim, base) = sledge::<D>(5.0);
    sim.run(120);
    near_xy(sim.position(base), [25.0 / (2.0 * 0.6 * G), 0.1], 0.01);
    near(D::lift(sim.get(base).arbiters()[0].force())[1], -(3.0 + MASS) * G, 0.05);

    for (slope, acceleration) in [(0.5, 0.0), (0.6, G * (sinf(0.6) - 0.6 * cosf(0.6)))] {
        let (mut sim, base) = sledge::<D>(0.0);
        sim.set_gravity(D::xy(G * sinf(slope), -G * cosf(slope))).unwrap();
        sim.run(120);
        near(sim.position(base)[0], 2.0 * acceleration, 1e-3 + 0.02 * acceleration);
    }
}

fn a_knee_bears_its_load_until_that_is_too_much<D: Kit>() {
    let load = MASS * G * 1.5;
    for (strength, angle) in [(1.01 * load, 0.0), (0.5 * load, -0.4)] {
        let mut sim = Sim::<D>::new();
        let (thigh, foot) = (sim.put(D::bob(0.5, 0.0)), sim.put(D::bob(2.5, 0.0)));
        let hip = sim.put(Joint::revolute(sim.ground, thigh, D::xy(0.0, 0.0)).motor(0.0, 1e4));
        let knee = sim.put(Joint::revolute(thigh, foot, D::xy(1.0, 0.0)).limits(-0.4, 0.4).motor(0.0, strength));
        sim.run(120);
        near(sim.link(knee).angle(), angle, 1e-3);
        near(sim.torque(knee), load * cosf(angle), 0.01 * load);
        near_xy(sim.force(hip), [0.0, 2.0 * MASS * G], 0.05);
    }
}

fn a_flailing_robot_stays_whole_and_above_the_floor<D: Kit>() {
    for seed in seeds(0..6) {
        let mut robot =
            robot(Sim::<D>::on_floor(|floor| floor.friction(2.0)), seed, false, |_| Drive::free().limits(-0.5, 0.5));
        let random = &mut Rng::with_seed(seed);
        for _ in 0..60 {
            robot
                .joints
                .iter()
                .for_each(|&joint| robot.sim.tune(joint).set_servo(2.0 * random.f32() - 1.0, 30.0).unwrap());
            robot.sim.run(5);
            assert!(robot.sim.deepest_penetration() < 0.02);
            for &joint in &robot.joints {
                assert!(robot.coordinate(joint).abs() < 0.505);
                let [first, second] = robot.sim.link(joint).frames().map(|frame| D::lift(frame.position()));
                near((second - first).length(), robot.sim.link(joint).travel().abs(), 1e-3);
            }
        }
    }
}
