//! A ragdoll is driven by a run cycle until it runs into a beam, where it goes limp and falls.
//! It writes the replay `stuntman.html`.

use scruff::d3::*;
use scruff::replay::Recorder;
use std::f32::consts::TAU;
use std::fs::File;

const DT: f32 = 1.0 / 60.0;
const SIDEWAYS: [f32; 3] = [0.0, 0.0, 1.0];

/// A bone at the rest pose, which stands on the origin and faces along x, and its part in the run.
struct Limb {
    parent: Option<usize>,
    joint: Vector,
    bone: Bone,
    /// Its angle against its parent is `mean + swing × sin(cycle + lead)`.
    motion: [f32; 3],
}

fn skeleton() -> Vec<Limb> {
    let limb = |parent: Option<usize>, joint: [f32; 3], length: f32, radius: f32, mass: f32, motion: [f32; 3]| {
        let bone = Bone::new(joint, Vector::from(joint) + length * Vector::y(), radius).mass(mass);
        Limb { parent, joint: joint.into(), bone: parent.into_iter().fold(bone, Bone::parent), motion }
    };
    let finish = |limb: Limb, joint: fn(Bone) -> Bone| Limb { bone: joint(limb.bone), ..limb };
    let mut limbs = vec![
        limb(None, [0.0, 0.92, 0.0], 0.16, 0.13, 12.0, [0.0; 3]),
        limb(Some(0), [0.0, 1.1, 0.0], 0.38, 0.14, 25.0, [-0.15, 0.0, 0.0]),
        limb(Some(1), [0.0, 1.52, 0.0], 0.26, 0.1, 5.0, [0.1, 0.0, 0.0]),
    ];
    for side in [-1.0, 1.0] {
        let (arm, leg, first) = (0.22 * side, 0.1 * side, limbs.len());
        limbs.extend([
            finish(limb(Some(1), [0.0, 1.45, arm], -0.29, 0.05, 2.5, [0.0, -0.8 * side, 0.0]), |shoulder| {
                shoulder.swing_limit(2.0)
            }),
            finish(limb(Some(first), [0.0, 1.16, arm], -0.33, 0.04, 2.0, [1.3, -0.3 * side, 0.0]), |elbow| {
                elbow.hinge(SIDEWAYS).limits(0.0, 2.4)
            }),
            finish(limb(Some(0), [0.0, 0.92, leg], -0.42, 0.07, 8.0, [0.2, 0.7 * side, 0.0]), |hip| {
                hip.swing_limits(SIDEWAYS, 1.2, 0.6).cone_axis([0.4, -1.0, 0.0])
            }),
            finish(limb(Some(first + 2), [0.0, 0.5, leg], -0.46, 0.05, 5.0, [-0.9, -0.8 * side, 1.6]), |knee| {
                knee.hinge(SIDEWAYS).limits(-2.4, 0.0)
            }),
        ]);
    }
    limbs
}

/// Stands in for a game's animation: each bone's frame in the world, at 4 m/s and 1.5 cycles a second.
fn animation(skeleton: &[Limb], time: f32) -> Vec<Pose> {
    let mut pose: Vec<Pose> = Vec::new();
    for Limb { parent, joint, motion: [mean, swing, lead], .. } in skeleton {
        let rotation = axis_angle(SIDEWAYS, mean + swing * scruff::math::sin(1.5 * TAU * time + lead));
        pose.push(match *parent {
            Some(parent) => pose[parent] * Pose::new(joint - skeleton[parent].joint, rotation),
            None => Pose::at(joint + 4.0 * time * Vector::x()),
        });
    }
    pose
}

fn film() -> Result<Recorder, Error> {
    let (mut world, skeleton) = (World::new(), skeleton());
    world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0, 0.0])))?;
    let beam = world.add(Body::fixed().at([6.0, 1.55, 0.0]).shape(Shape::cuboid([0.08, 0.08, 1.0])))?;
    let man = world.add(Ragdoll::new(skeleton.iter().map(|limb| limb.bone.clone())))?;
    let bones: Vec<BodyId> = world.ragdoll(man)?.bones().collect();
    let mut recorder = Recorder::new().title("A stuntman");
    recorder.name(bones[0], "pelvis");

    // The animation carries the pelvis, and the joints' servos bring the rest along.
    world.body_mut(bones[0])?.set_body_type(BodyType::Kinematic)?;
    world.ragdoll_mut(man)?.take_over(&animation(&skeleton, -DT), &animation(&skeleton, 0.0), DT)?;
    while world.body(beam)?.arbiters().is_empty() {
        let pose = animation(&skeleton, (world.steps() + 1) as f32 * DT);
        world.ragdoll_mut(man)?.drive_to(&pose, &vec![400.0; bones.len()], DT)?;
        world.step(DT)?;
        recorder.record(&world);
        assert!(world.steps() < 2 * 60, "he missed the beam");
    }

    world.body_mut(bones[0])?.set_body_type(BodyType::Dynamic)?;
    world.ragdoll_mut(man)?.go_limp();
    while !world.ragdoll(man)?.is_asleep() {
        world.step(DT)?;
        recorder.record(&world);
        assert!(world.steps() < 12 * 60, "he is still moving");
    }
    println!("at rest after {:.1} s", world.steps() as f32 * DT);
    assert!(world.ragdoll(man)?.pose().iter().all(|bone| (0.0..0.6).contains(&bone.position().y)));
    Ok(recorder)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(film()?.write_html(File::create("stuntman.html")?)?)
}

#[test]
fn he_runs_into_the_beam_and_comes_to_rest() -> Result<(), Error> {
    film().map(drop)
}
