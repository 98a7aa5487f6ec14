//! A ragdoll is pushed down a flight of stairs, and comes to rest in one piece.

use scruff::d3::*;

const DT: f32 = 1.0 / 60.0;
/// The friction in every joint (N m), without which a ragdoll never stops rocking.
const STIFFNESS: f32 = 2.0;

/// Builds a ragdoll that stands on the origin and faces along x.
struct Ragdoll<'a> {
    world: &'a mut World,
}

impl Ragdoll<'_> {
    /// An upright capsule whose ends are `bottom` and `top` above the ground, `side` along z.
    fn bone(&mut self, [bottom, top]: [f32; 2], side: f32, radius: f32) -> Result<BodyId, Error> {
        let shape = Shape::capsule(0.5 * (top - bottom) - radius, radius).density(1000.0).rolling_resistance(0.1);
        self.world.add(Body::dynamic().at([0.0, 0.5 * (bottom + top), side]).shape(shape))
    }

    /// A neck, waist, shoulder or hip.
    fn socket(&mut self, [a, b]: [BodyId; 2], anchor: [f32; 3], swing: f32, twist: f32) -> Result<JointId, Error> {
        let friction = Drive::free().motor(0.0, STIFFNESS);
        let joint = Joint::spherical(a, b, anchor).axis([0.0, 1.0, 0.0]).drive(JointAxis::Swing, friction);
        self.world.add(joint.swing_limit(swing).limits(-twist, twist).motor(0.0, STIFFNESS))
    }

    /// An elbow or a knee.
    fn hinge(&mut self, [a, b]: [BodyId; 2], anchor: [f32; 3], [lower, upper]: [f32; 2]) -> Result<JointId, Error> {
        self.world.add(Joint::revolute(a, b, anchor).limits(lower, upper).motor(0.0, STIFFNESS))
    }

    /// Gives the chest.
    fn build(&mut self) -> Result<BodyId, Error> {
        let pelvis = self.bone([0.85, 1.15], 0.0, 0.14)?;
        let chest = self.bone([1.12, 1.52], 0.0, 0.15)?;
        let head = self.bone([1.53, 1.78], 0.0, 0.1)?;
        self.socket([pelvis, chest], [0.0, 1.13, 0.0], 0.5, 0.5)?;
        self.socket([chest, head], [0.0, 1.53, 0.0], 0.6, 1.0)?;
        for side in [-1.0, 1.0] {
            let (arm, leg) = (0.22 * side, 0.1 * side);
            let (upper_arm, forearm) = (self.bone([1.15, 1.48], arm, 0.05)?, self.bone([0.8, 1.17], arm, 0.045)?);
            self.socket([chest, upper_arm], [0.0, 1.45, arm], 2.0, 0.8)?;
            self.hinge([upper_arm, forearm], [0.0, 1.16, arm], [0.0, 2.4])?;
            let (thigh, shin) = (self.bone([0.47, 0.92], leg, 0.075)?, self.bone([0.0, 0.5], leg, 0.06)?);
            self.socket([pelvis, thigh], [0.0, 0.9, leg], 1.2, 0.4)?;
            self.hinge([thigh, shin], [0.0, 0.48, leg], [-2.4, 0.0])?;
        }
        Ok(chest)
    }
}

/// Checks that no joint has parted by more than `max_gap` (m), or is more than `max_excess` (rad) past a limit.
fn assert_whole(world: &World, max_gap: f32, max_excess: f32) -> Result<(), Error> {
    for joint in world.joints() {
        let [first, second] = joint.frames();
        let gap = (first.position() - second.position()).norm();
        assert!(gap < max_gap, "{joint:?} has parted by {gap} m");
        for axis in [JointAxis::Angle, JointAxis::Swing] {
            if let Some([lower, upper]) = joint.drive(axis).ok().and_then(|drive| drive.limits) {
                let angle = joint.position(axis)?;
                assert!((lower - max_excess..upper + max_excess).contains(&angle), "{joint:?} is bent by {angle} rad");
            }
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let stair = |index: u8| {
        Shape::cuboid([2.0, 0.1, 2.0]).at([0.25 * f32::from(index) - 1.8, -0.1 - 0.2 * f32::from(index), 0.0])
    };
    let floor = Shape::half_space([0.0, 1.0, 0.0]).at([0.0, -2.0, 0.0]);
    world.add(Body::fixed().shapes((0..10).map(stair)).shape(floor))?;

    let chest = Ragdoll { world: &mut world }.build()?;
    world.body_mut(chest)?.apply_impulse([120.0, 0.0, 15.0])?;

    while !world.body(chest)?.is_asleep() {
        world.step(DT)?;
        assert!(world.steps() < 15 * 60, "the ragdoll is still moving");
        // A limb that a stair stops in mid-step lags behind for a moment.
        assert_whole(&world, 0.15, 0.4)?;
    }
    assert_whole(&world, 0.006, 0.01)?;

    let position = world.body(chest)?.position();
    println!(
        "at rest after {:.1} s, {:.1} m along and {:.1} m down",
        world.steps() as f32 * DT,
        position.x,
        -position.y
    );
    assert!(position.x > 1.0 && (-1.9..-0.5).contains(&position.y));
    Ok(())
}

#[test]
fn the_ragdoll_tumbles_down_and_stays_whole() -> Result<(), Error> {
    main()
}
