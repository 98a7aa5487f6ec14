//! Random mechanisms with no motor: every joint, hubs and loops, at any size and any ratio of masses.

use crate::kit::*;
use crate::seeds::seeds;
use fastrand::Rng;

in_both_dimensions!(random_mechanisms_gain_no_energy_and_stay_whole);

const STEPS: usize = 240;

/// What went worst in a run.
#[derive(Clone, Copy, Debug, Default)]
struct Worst {
    /// The energy gained, over the most kinetic energy that it ever had.
    gain: f32,
    /// The widest gap in a joint, over the length of a link.
    gap: f32,
}

fn random_mechanisms_gain_no_energy_and_stay_whole<D: Kit>() {
    let (mut worst, mut failures) = (Worst::default(), Vec::new());
    for seed in seeds(0..40) {
        let own = Linkage::<D>::new(seed).run();
        worst = Worst { gain: worst.gain.at_least(own.gain), gap: worst.gap.at_least(own.gap) };
        failures.extend((own.gain > 0.01 || own.gap > 0.01).then_some((seed, own)));
    }
    println!("{}D: {worst:?}", D::DIM);
    assert!(failures.is_empty(), "{} failed: {failures:?}", failures.len());
}

struct Linkage<D: Kit> {
    sim: Sim<D>,
    random: Rng,
    /// Of a link.
    length: f32,
    gravity: f32,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
}

impl<D: Kit> Linkage<D> {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let length = 0.01 * power_of_ten(3.0 * random.f32());
        // In free fall, the speed of the whole would hide any gain.
        let is_anchored = random.u8(..4) > 0;
        let gravity = if is_anchored { G } else { 0.0 };
        let sim = Sim::with(Settings::new().gravity(D::xy(0.0, -gravity)).sleep(false));
        let mut linkage = Self { sim, random, length, gravity, bodies: Vec::new(), joints: Vec::new() };
        linkage.build(is_anchored);
        linkage
    }

    fn build(&mut self, is_anchored: bool) {
        let group = self.sim.put(Group::new().ignore(true));
        let (decades, form) = ([0.5, 2.0, 4.0, 4.0][self.random.usize(..4)], self.random.u8(..3));
        for index in 0..self.random.usize(2..=12) {
            let parent = match (index, form) {
                (0, _) => self.sim.ground,
                (_, 0) => self.bodies[index - 1],
                (_, 1) => self.bodies[0],
                _ => self.bodies[self.random.usize(..index)],
            };
            let at = self.sim.position(parent) + self.direction() * self.length;
            let body = self.body(at, decades).group(group);
            let body = self.sim.put(body);
            self.bodies.push(body);
            if index > 0 || is_anchored {
                self.join(parent, body, false);
            }
        }
        for _ in 0..self.random.usize(..4) {
            let [first, second] = [(); 2].map(|()| self.bodies[self.random.usize(..self.bodies.len())]);
            if first != second || is_anchored {
                self.join(if first == second { self.sim.ground } else { first }, second, true);
            }
        }
    }

    fn direction(&mut self) -> Vec3 {
        D::lift(D::point(scatter(&mut self.random))).normalized_or(Vec3::axis(0))
    }

    fn body(&mut self, at: Vec3, decades: f32) -> Body<D> {
        let sides = Vec3::from_fn(|_| 0.5 * self.length * power_of_ten(-1.3 * self.random.f32()));
        // Lightest and heaviest are as likely as all between.
        let mass = power_of_ten(decades * (2.0 * self.random.f32() - 0.5).clamped(0.0, 1.0));
        let speed = (G * self.length).sqrt();
        Body::dynamic()
            .at(D::point(at))
            .rotation(D::turned_by(D::spin(scatter(&mut self.random) * 2.0)))
            .shape(Shape::cuboid(D::point(sides)))
            .mass(mass)
            .velocity(D::point(scatter(&mut self.random) * (0.5 * speed)))
            .angular_velocity(D::spin(scatter(&mut self.random) * (speed / self.length)))
    }

    /// Gears and pulleys hold too little to carry a body, and so only close loops.
    fn join(&mut self, a: BodyId, b: BodyId, closes_loop: bool) {
        let (length, ends) = (self.length, [self.sim.position(a), self.sim.position(b)]);
        let anchor = D::point(ends[0].lerp(ends[1], 0.5) + self.direction() * (0.2 * length));
        let grips = ends.map(|end| D::point(end + self.direction() * (0.2 * length)));
        let (axis, reach) = (self.direction(), 0.1 + self.random.f32());
        let hinge_axis = |joint: Joint<D>| if D::DIM == 3 { joint.axis(D::point(axis)) } else { joint };
        let mass = self.sim.get(b).mass();
        let stiffness = mass * G / length * power_of_ten(2.0 * self.random.f32());
        let spring = Drive::free().spring_damper(stiffness, 0.0).limits(-0.5 * length, 0.5 * length);
        let joint = match self.random.u8(..if closes_loop { 15 } else { 13 }) {
            0 => Joint::weld(a, b, anchor),
            1 | 2 => hinge_axis(Joint::revolute(a, b, anchor)),
            3 => hinge_axis(Joint::revolute(a, b, anchor)).limits(-reach, reach),
            4 | 5 => Joint::spherical(a, b, anchor),
            6 if D::DIM == 3 => hinge_axis(Joint::spherical(a, b, anchor))
                .drive(JointAxis::Swing, Drive::free().limits(-reach, reach))
                .limits(-reach, reach),
            6 => Joint::revolute(a, b, anchor).spring_damper(stiffness * length * length, 0.0),
            7 => Joint::prismatic(a, b, anchor, D::point(axis)).limits(-reach * length, reach * length),
            8 => Joint::distance(a, b, grips[0], grips[1]),
            9 => Joint::distance(a, b, grips[0], grips[1]).limits(0.0, 1.2 * (grips[1] - grips[0]).length()),
            10 => Joint::wheel(a, b, anchor, D::xy(0.0, 1.0)).drive(JointAxis::Travel, spring),
            11 => self.generic(Joint::generic(a, b, Pose::at(anchor)), spring),
            12 => Joint::target(a, b, anchor, f32::INFINITY).spring_damper(stiffness, 0.0),
            13 => Joint::gear(a, b, 4.0 * self.random.f32() - 2.0),
            _ => Joint::pulley(a, b, grips, grips.map(|grip| grip + D::xy(0.0, 3.0 * length)), 0.5 + reach),
        };
        self.joints.push(self.sim.put(joint));
    }

    fn generic(&mut self, mut joint: Joint<D>, spring: Drive) -> Joint<D> {
        use JointAxis::{TurnX, TurnY, TurnZ, X, Y, Z};
        for &axis in &[X, Y, Z][..D::DIM] {
            joint = joint.drive(axis, if self.random.u8(..4) == 0 { spring } else { Drive::locked() });
        }
        for &axis in &[TurnZ, TurnX, TurnY][..D::SPINS] {
            joint =
                joint.drive(axis, if self.random.bool() { Drive::free().limits(-0.6, 0.6) } else { Drive::locked() });
        }
        joint
    }

    fn run(&mut self) -> Worst {
        let (first, mut most_kinetic) = (self.energy(), self.sim.kinetic_energy());
        let (mut most, mut gap) = (first, 0.0f32);
        for _ in 0..STEPS {
            assert_eq!(self.sim.step(DT).unwrap().set_aside, []);
            most = self.energy().at_least(most);
            most_kinetic = self.sim.kinetic_energy().at_least(most_kinetic);
            gap = self.joints.iter().map(|&joint| self.gap(joint)).fold(gap, Real::at_least);
        }
        Worst { gain: (most - first) / most_kinetic, gap }
    }

    fn energy(&self) -> f32 {
        let heights = self.bodies.iter().map(|&body| self.sim.get(body).mass() * self.sim.position(body)[1]);
        let springs = self.joints.iter().map(|&joint| self.spring_energy(joint));
        self.sim.kinetic_energy() + self.gravity * heights.sum::<f32>() + springs.sum::<f32>()
    }

    fn spring_energy(&self, joint: JointId) -> f32 {
        let link = self.sim.link(joint);
        let energy = |axis| {
            let stiffness = link.drive(axis).ok()?.spring?.stiffness;
            let is_target = link.joint_type() == JointType::Target;
            let stretch = if is_target { self.offset(joint).length() } else { link.position(axis).ok()? };
            Some(0.5 * stiffness * stretch * stretch)
        };
        AXES.into_iter().filter_map(energy).sum()
    }

    /// From the first anchor to the second, in the first one's frame.
    fn offset(&self, joint: JointId) -> Vec3 {
        let [first, second] = self.sim.link(joint).frames();
        let gap = D::vector_in(second.position()) - D::vector_in(first.position());
        D::lift(scruff_math::Rotation::unrotate(D::rotation_in(first.rotation()), gap))
    }

    /// How far a joint is from what it allows, with an angle counted as its arc on a link.
    fn gap(&self, joint: JointId) -> f32 {
        let (link, mut offset) = (self.sim.link(joint), self.offset(joint));
        match link.joint_type() {
            JointType::Weld | JointType::Revolute | JointType::Spherical => {}
            JointType::Prismatic => offset[0] = 0.0,
            JointType::Wheel => offset[1] = 0.0,
            _ => offset = Vec3::zero(),
        }
        let excess = |axis| {
            let ([lower, upper], position) = (link.drive(axis).ok()?.limits?, link.position(axis).ok()?);
            let is_length = matches!(axis, JointAxis::Travel | JointAxis::X | JointAxis::Y | JointAxis::Z);
            Some((position - position.clamped(lower, upper)).abs() / if is_length { self.length } else { 1.0 })
        };
        AXES.into_iter().filter_map(excess).fold(offset.length() / self.length, Real::at_least)
    }
}

const AXES: [JointAxis; 10] = {
    use JointAxis::*;
    [Angle, Travel, Swing, Steering, X, Y, Z, TurnX, TurnY, TurnZ]
};

fn power_of_ten(exponent: f32) -> f32 {
    scruff_math::libm::exp10f(exponent)
}
