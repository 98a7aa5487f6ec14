//! Ragdolls: built from a skeleton, limp, taking over an animation, and driven by one.

use crate::support::*;
use scruff::*;
use scruff_math::Ang;
use std::f32::consts::TAU;

/// Each bone's parent, joint, tip, radius and mass. The arms are spread.
#[expect(clippy::type_complexity, reason = "a table")]
const SKELETON: [(Option<usize>, [f32; 3], [f32; 3], f32, f32); 13] = [
    (None, [0.0, 0.92, 0.0], [0.0, 1.08, 0.0], 0.13, 12.0),
    (Some(0), [0.0, 1.1, 0.0], [0.0, 1.48, 0.0], 0.14, 25.0),
    (Some(1), [0.0, 1.52, 0.0], [0.0, 1.78, 0.0], 0.1, 5.0),
    (Some(1), [0.0, 1.45, 0.2], [0.0, 1.2, 0.35], 0.05, 2.5),
    (Some(3), [0.0, 1.2, 0.35], [0.0, 0.9, 0.5], 0.04, 2.0),
    (Some(1), [0.0, 1.45, -0.2], [0.0, 1.2, -0.35], 0.05, 2.5),
    (Some(5), [0.0, 1.2, -0.35], [0.0, 0.9, -0.5], 0.04, 2.0),
    (Some(0), [0.0, 0.92, 0.1], [0.0, 0.5, 0.1], 0.07, 8.0),
    (Some(7), [0.0, 0.5, 0.1], [0.0, 0.09, 0.1], 0.05, 4.0),
    (Some(0), [0.0, 0.92, -0.1], [0.0, 0.5, -0.1], 0.07, 8.0),
    (Some(9), [0.0, 0.5, -0.1], [0.0, 0.09, -0.1], 0.05, 4.0),
    (Some(8), [0.0, 0.06, 0.1], [0.22, 0.06, 0.1], 0.04, 1.0),
    (Some(10), [0.0, 0.06, -0.1], [0.22, 0.06, -0.1], 0.04, 1.0),
];
const KNEES: [usize; 2] = [8, 10];

/// What differs between the dimensions.
trait Anatomy: Dim {
    fn articulate(bone: Bone<Self>, index: usize) -> Bone<Self>;
}

impl Anatomy for D2 {
    fn articulate(bone: Bone<Self>, index: usize) -> Bone<Self> {
        if KNEES.contains(&index) { bone.limits(-2.4, 0.0) } else { bone.limits(-1.4, 1.4) }
    }
}

impl Anatomy for D3 {
    fn articulate(bone: Bone<Self>, index: usize) -> Bone<Self> {
        match index {
            8 | 10 => bone.hinge([0.0, 0.0, 1.0]).limits(-2.4, 0.0),
            7 | 9 => bone.swing_limits([0.0, 0.0, 1.0], 1.3, 0.6).cone_axis([0.4, -1.0, 0.0]),
            _ => bone.swing_limit(1.4).limits(-0.7, 0.7),
        }
    }
}

/// Each bone's frame is turned a little, as a modeller's would be.
fn rest<D: Dim>(index: usize) -> Pose<D> {
    Pose::new(xyz::<D>(SKELETON[index].1), turn::<D>([0.3, 0.5, 0.2].map(|part| part * index as f32)))
}

/// In 2D, only about z.
fn turn<D: Dim>(angles: [f32; 3]) -> D::Orientation {
    D::rotation_out(D::rotation_from_turn(Ang::<D>::from_fn(|axis| angles[3 - D::SPINS + axis])))
}

fn figure<D: Anatomy>() -> Ragdoll<D> {
    Ragdoll::new(SKELETON.iter().enumerate().map(|(index, &(parent, _, tip, radius, mass))| {
        let bone = Bone::new(rest::<D>(index), xyz::<D>(tip), radius).mass(mass);
        D::articulate(parent.into_iter().fold(bone, Bone::parent), index)
    }))
}

/// A run cycle of 1.5 Hz, at 5 m/s and `height` above the ground.
fn running<D: Dim>(time: f32, height: f32) -> Vec<Pose<D>> {
    let (swing, lift) = (math::sin(1.5 * TAU * time), math::cos(1.5 * TAU * time));
    let mut moves: Vec<Pose<D>> = Vec::new();
    for (index, &(parent, joint, ..)) in SKELETON.iter().enumerate() {
        let side = if joint[2] > 0.0 || (D::DIM == 2 && [3, 4, 7, 8, 11].contains(&index)) { 1.0 } else { -1.0 };
        let angles = match index {
            0 => [0.0; 3],
            1 | 2 => [0.05 * lift, 0.2 * swing, -0.1],
            3 | 5 => [-0.1 * side * lift * lift, 0.2 * swing, -0.8 * side * swing],
            4 | 6 => [0.0, 0.0, 0.9 + 0.3 * side * lift],
            7 | 9 => [0.0, 0.1 * lift, 0.2 + 0.8 * side * swing],
            8 | 10 => [0.0, 0.0, -0.9 - 0.8 * side * lift],
            _ => [0.0, 0.0, 0.3 * side * swing],
        };
        let root = Pose::at(xy::<D>(5.0 * time, height + 0.05 * math::sin(3.0 * TAU * time)));
        let about_joint = Pose::new(xyz::<D>(joint), turn::<D>(angles)) * Pose::at(xyz::<D>(joint)).inverse();
        moves.push(parent.map_or(root, |parent| moves[parent]) * about_joint);
    }
    moves.into_iter().enumerate().map(|(index, moved)| moved * rest::<D>(index)).collect()
}

/// In degrees.
fn angle_between<D: Dim>(first: Pose<D>, second: Pose<D>) -> f32 {
    D::turn_of(D::rotation_in((first.inverse() * second).rotation())).length().to_degrees()
}

/// With its pelvis kinematic, in the middle of its run.
fn runner<D: Anatomy>() -> Result<(World<D>, CompoundId), Error> {
    let mut world = World::new();
    let id = world.add(figure::<D>())?;
    let pelvis = world.ragdoll(id)?.bones().next().unwrap();
    world.body_mut(pelvis)?.set_body_type(BodyType::Kinematic)?;
    world.ragdoll_mut(id)?.take_over(&running(-DT, 0.0), &running(0.0, 0.0), DT)?;
    Ok((world, id))
}

fn run_on<D: Dim>(world: &mut World<D>, id: CompoundId, strengths: &[f32]) -> Result<Vec<Pose<D>>, Error> {
    let pose = running((world.steps() + 1) as f32 * DT, 0.0);
    world.ragdoll_mut(id)?.drive_to(&pose, strengths, DT)?;
    world.step(DT).map(|_| pose)
}

fn driven_it_tracks_a_run_within_three_degrees<D: Anatomy>() -> Outcome {
    let (mut world, id) = runner::<D>()?;
    for step in 0..240 {
        let wanted = run_on(&mut world, id, &[1000.0; 13])?;
        // The first call cannot know how fast the animation moves.
        for (bone, pose) in world.ragdoll(id)?.pose().into_iter().enumerate().filter(|_| step > 5) {
            assert!(
                angle_between(pose, wanted[bone]) < 3.0,
                "bone {bone} is {}° off",
                angle_between(pose, wanted[bone])
            );
        }
    }
    Ok(())
}

fn a_joint_holds_only_what_its_strength_can<D: Anatomy>() -> Outcome {
    // A level arm of 10 kg and 1 m needs 49 N m.
    for (strength, sag) in [(60.0, 0.0), (24.5, 60.0), (0.0, 90.0)] {
        let mut world = World::<D>::new();
        let arm = Bone::new(Pose::default(), xy::<D>(1.0, 0.0), 0.05).mass(10.0).parent(0).friction(0.0);
        let id = world.add(Ragdoll::new([Bone::new(Pose::default(), xy::<D>(-0.1, 0.0), 0.05), arm]))?;
        let (bones, level): (Vec<_>, _) = (world.ragdoll(id)?.bones().collect(), world.ragdoll(id)?.pose());
        world.body_mut(bones[0])?.set_body_type(BodyType::Static)?;
        world.body_mut(bones[1])?.set_angular_damping(60.0)?;
        let joint = world.joints().next().unwrap().id();
        for axis in [JointAxis::Angle, JointAxis::Swing] {
            _ = world.joint_mut(joint)?.set_drive(axis, Drive::free());
        }
        world.ragdoll_mut(id)?.drive_to(&level, &[0.0, strength], DT)?;
        world.step_n(DT, 900)?;
        assert_near(angle_between(level[1], world.ragdoll(id)?.pose()[1]), sag, 1.0);
    }
    Ok(())
}

fn it_takes_over_a_pose_with_its_velocities<D: Anatomy>() -> Outcome {
    let mut world = weightless::<D>()?;
    let id = world.add(figure::<D>())?;
    world.ragdoll_mut(id)?.take_over(&running(0.3 - 1e-3, 0.0), &running(0.3, 0.0), 1e-3)?;
    world.step(0.005)?;
    for (pose, wanted) in world.ragdoll(id)?.pose().into_iter().zip(running::<D>(0.305, 0.0)) {
        // In that time the fastest bones go 5 cm and turn by 3°.
        assert_near((raw::<D>(pose.position()) - raw::<D>(wanted.position())).length(), 0.0, 0.003);
        assert_near(angle_between(pose, wanted), 0.0, 0.4);
    }
    Ok(())
}

fn twenty_limp_ones_dropped_a_metre_all_sleep_within_ten_seconds<D: Anatomy>() -> Outcome {
    let mut world = World::<D>::new();
    world.add(Body::fixed().shape(slope(0.0, 0.0)))?;
    for index in 0..20u8 {
        let (id, time) = (world.add(figure::<D>())?, 4.03 * f32::from(index));
        world.ragdoll_mut(id)?.take_over(&running(time - DT, 1.0), &running(time, 1.0), DT)?;
    }
    assert!(world.step_until(DT, 600, World::all_asleep)?.done);
    for [first, second] in
        world.joints().filter(|joint| joint.joint_type() != JointType::Filter).map(|joint| joint.frames())
    {
        assert_near((raw::<D>(first.position()) - raw::<D>(second.position())).length(), 0.0, 0.005);
    }
    Ok(())
}

/// Frictionless ball joints between bare capsules, with none of a `Ragdoll`'s defaults.
#[test]
fn hand_made_ones_sleep_within_ten_seconds_too() -> Outcome {
    use d3::{Body, Joint, Shape, Vector};
    for (friction, heading) in
        [0.0, 1.0].into_iter().flat_map(|friction| (0..20u8).map(move |turn| (friction, 0.31 * f32::from(turn))))
    {
        let mut world = d3::World::new();
        world.add(Body::fixed().shape(slope(0.0, 0.0)))?;
        let (group, mut bones) = (world.add(Group::new().ignore(true))?, Vec::new());
        for (parent, joint, tip, radius, mass) in SKELETON {
            let (at, span) = (Vector::from(joint) + Vector::y(), Vector::from(tip) - Vector::from(joint));
            let rotation = nalgebra::UnitQuaternion::rotation_between(&Vector::y(), &span).unwrap_or_default();
            let shape = Shape::capsule(0.5 * (span.norm() - radius), radius).at(0.5 * span).rotation(rotation);
            let body =
                Body::dynamic().at(at).shape(shape).mass(mass).group(group).linear_damping(0.05).angular_damping(0.05);
            bones.push(world.add(body.velocity([2.1 * math::cos(heading), -2.1, 2.1 * math::sin(heading)]))?);
            if let Some(parent) = parent {
                let joint = Joint::spherical(bones[parent], bones[bones.len() - 1], at).axis(span).motor(0.0, friction);
                world.add(
                    joint
                        .drive(JointAxis::Swing, Drive::free().motor(0.0, friction))
                        .swing_limit(1.4)
                        .limits(-0.7, 0.7),
                )?;
            }
        }
        assert!(world.step_until(DT, 600, World::all_asleep)?.done, "friction {friction}, heading {heading}");
    }
    Ok(())
}

fn bones_that_overlap_at_rest_leave_each_other_alone<D: Anatomy>() -> Outcome {
    let mut world = weightless::<D>()?;
    let vertebra = |index: u8| {
        Bone::new(Pose::at(xy::<D>(0.0, 0.1 * f32::from(index))), xy::<D>(0.0, 0.1 * f32::from(index + 1)), 0.14)
    };
    let id = world.add(Ragdoll::new(
        [vertebra(0)].into_iter().chain((1..6).map(|index| vertebra(index).parent(usize::from(index) - 1))),
    ))?;
    let rest = world.ragdoll(id)?.pose();
    world.step_n(DT, 60)?;
    world.validate().unwrap();
    assert!(world.ragdoll(id)?.is_asleep());
    assert!(world.ragdoll(id)?.pose().into_iter().zip(rest).all(|(now, before)| angle_between(now, before) < 0.01));
    Ok(())
}

fn snapshots_and_saves_bring_a_driven_one_back_exactly<D: Anatomy>() -> Outcome {
    let (mut world, id) = runner::<D>()?;
    let finish = |world: &mut World<D>| {
        (0..20).try_for_each(|_| run_on(world, id, &[300.0; 13]).map(drop)).map(|()| world.state_hash())
    };
    finish(&mut world)?;
    let copies = [
        World::from_snapshot(&world.snapshot()),
        #[cfg(feature = "serde")]
        World::from_bytes(&world.to_bytes())?,
    ];
    let expected = finish(&mut world)?;
    copies.into_iter().try_for_each(|mut copy| finish(&mut copy).map(|hash| assert_eq!(hash, expected)))
}

fn bad_skeletons_and_poses_are_refused<D: Anatomy>() -> Outcome {
    let (mut world, id) = runner::<D>()?;
    let (hash, bone, pose) =
        (world.state_hash(), Bone::<D>::new(Pose::default(), xy::<D>(1.0, 0.0), 0.1), running::<D>(1.0, 0.0));
    assert!(matches!(
        world.add(Ragdoll::new([bone.clone().parent(0)])),
        Err(Error::NoSuchIndex { name: "parent", .. })
    ));
    assert!(matches!(
        world.add(Ragdoll::new([bone.clone(), bone.clone().parent(0).limits(1.0, 0.0)])),
        Err(Error::ReversedLimits { .. })
    ));
    assert!(matches!(world.add(Ragdoll::new(std::iter::repeat(bone))), Err(Error::OutOfRange { name: "bones", .. })));
    let mut ragdoll = world.ragdoll_mut(id)?;
    assert!(matches!(ragdoll.set_pose(&pose[1..]), Err(Error::WrongCount { name: "pose", given: 12, needed: 13, .. })));
    assert!(matches!(ragdoll.drive_to(&pose, &[1.0], DT), Err(Error::WrongCount { name: "strengths", .. })));
    assert!(matches!(ragdoll.drive_to(&pose, &[-1.0; 13], DT), Err(Error::OutOfRange { name: "strengths", .. })));
    let spoilt = [&pose[..12], &[Pose::at(xy::<D>(f32::NAN, 0.0))]].concat();
    assert!(matches!(ragdoll.take_over(&pose, &spoilt, DT), Err(Error::OutOfRange { name: "position", .. })));
    assert_eq!(world.state_hash(), hash);
    Ok(())
}

in_both_dimensions!(
    driven_it_tracks_a_run_within_three_degrees,
    a_joint_holds_only_what_its_strength_can,
    it_takes_over_a_pose_with_its_velocities,
    twenty_limp_ones_dropped_a_metre_all_sleep_within_ten_seconds,
    bones_that_overlap_at_rest_leave_each_other_alone,
    snapshots_and_saves_bring_a_driven_one_back_exactly,
    bad_skeletons_and_poses_are_refused
);
