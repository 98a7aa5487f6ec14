//! Bytes that are not quite a saved world.

use crate::showcase::showcase;
use crate::support::*;
use scruff::*;

in_both_dimensions!(
    every_truncation_is_refused,
    every_changed_byte_is_refused,
    changes_behind_a_mended_checksum_are_refused_or_harmless,
    extreme_numbers_anywhere_are_refused_or_harmless,
);

fn refusal<D: Dim>(bytes: &[u8]) -> LoadError {
    World::<D>::from_bytes(bytes).unwrap_err()
}

fn every_truncation_is_refused<D: Space>() -> Result<(), Error> {
    let bytes = showcase::<D>()?.to_bytes();
    (0..bytes.len()).for_each(|length| assert_eq!(refusal::<D>(&bytes[..length]), LoadError::CutShort));
    Ok(())
}

fn every_changed_byte_is_refused<D: Space>() -> Result<(), Error> {
    let mut bytes = showcase::<D>()?.to_bytes();
    for place in 0..bytes.len() {
        bytes[place] ^= 1 << (place % 8);
        let error = refusal::<D>(&bytes);
        assert!(place < LAYERS_AT || error == LoadError::Damaged, "{error} at {place}");
        bytes[place] ^= 1 << (place % 8);
    }
    bytes.push(0);
    assert_eq!(refusal::<D>(&bytes), LoadError::Damaged);
    Ok(())
}

fn changes_behind_a_mended_checksum_are_refused_or_harmless<D: Space>() -> Result<(), Error> {
    let whole = showcase::<D>()?.to_bytes();
    let (originals, mut refused) = ([without_caches(whole.clone()), whole], 0);
    let rounds = 40 * crate::seeds::seeds(0..12).count();
    for seed in 0..rounds {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed as u64), originals[seed % 2].clone());
        for _ in 0..random.u8(1..4) {
            let place = random.usize(LAYERS_AT..bytes.len() - 4);
            let byte = &mut bytes[place];
            *byte = [*byte ^ 1 << random.u8(..8), byte.wrapping_add(1), 0, 0x7F, 0xFF][random.usize(..5)];
        }
        match World::<D>::from_bytes(&with_mended_checksum(bytes)) {
            Ok(world) => exercise(world, seed)?,
            Err(LoadError::Invalid { .. }) => refused += 1,
            Err(other) => panic!("seed {seed}: {other}"),
        }
    }
    assert!(0 < refused && refused < rounds);
    Ok(())
}

fn extreme_numbers_anywhere_are_refused_or_harmless<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    let lift = world.add(Body::kinematic().velocity(xy::<D>(0.0, 0.1)).shape(Shape::ball(5.0)))?;
    let load = world.add(Body::dynamic().at(xy::<D>(0.0, 5.5)).shape(Shape::ball(0.5)))?;
    world.add(Joint::revolute(lift, load, xy::<D>(0.0, 5.0)).limits(-1.0, 1.0).collide(true))?;
    world.add(Body::fixed().at(xy::<D>(-50.0, -1.0)).shape(cube(1.0)))?;
    let walker = world.add(Character::new(Shape::capsule(0.5, 0.3)).at(xy::<D>(-50.0, 0.82)))?;
    let door = world.add(Body::kinematic().at(xy::<D>(20.0, 0.0)).shape(Shape::ball(1.0)))?;
    let chassis = world.add(Body::dynamic().at(xy::<D>(30.0, 1.5)).shape(cube(0.2)))?;
    world.add(Body::fixed().at(xy::<D>(30.0, 0.0)).shape(cube(1.0)))?;
    let unicycle = world.add(Vehicle::new(chassis).wheel(Wheel::new(xy::<D>(0.0, -0.25), 0.25)))?;
    world.vehicle_mut(unicycle)?.set_controls(Controls::new().throttle(0.5))?;
    let pose = [1.0, 2.0].map(|y| Pose::at(xy::<D>(40.0, y)));
    let tip = |y| xy::<D>(40.0, y);
    let limb =
        world.add(Ragdoll::new([Bone::new(pose[0], tip(2.0), 0.1), Bone::new(pose[1], tip(3.0), 0.1).parent(0)]))?;
    world.ragdoll_mut(limb)?.drive_to(&pose, &[1.0; 2], DT)?;
    run(&mut world, 2)?;
    world.body_mut(door)?.move_to(xy::<D>(20.0, 0.1))?;
    world.character_mut(walker)?.move_by(xy::<D>(0.1, -0.1), DT)?;
    let whole = world.to_bytes();
    for place in LAYERS_AT..whole.len() - 8 {
        for number in [100.0, -5e17, 2e19, -3e38, f32::INFINITY, f32::NAN] {
            let mut bytes = whole.clone();
            bytes[place..place + 4].copy_from_slice(&number.to_le_bytes());
            if let Ok(world) = World::<D>::from_bytes(&with_mended_checksum(bytes)) {
                exercise(world, place)?;
            }
        }
    }
    Ok(())
}

fn exercise<D: Space>(mut world: World<D>, seed: usize) -> Result<(), Error> {
    assert_eq!(world.validate(), Ok(()), "seed {seed}");
    world.listen(Listener::end(None), |_, _| {});
    run(&mut world, 2)?;
    assert_eq!(world.validate(), Ok(()), "seed {seed}");
    assert_eq!(World::<D>::from_bytes(&world.to_bytes()).err(), None, "seed {seed}");
    world.clear();
    world.step(DT)?;
    assert_eq!(world.validate(), Ok(()), "seed {seed}");
    Ok(())
}

#[test]
fn a_world_opens_after_an_absurd_joint_has_acted() -> Result<(), Error> {
    let mut world = World::<D3>::new();
    let [car, wheel] =
        [(0.0, 1.0), (2.0, 1e-6)].map(|(x, size)| Body::dynamic().at([x, 0.0, 0.0]).shape(Shape::ball(size)));
    let (car, wheel) = (world.add(car)?, world.add(wheel)?);
    world.add(Joint::wheel(car, wheel, [2.0, 1e9, 0.0], [0.0, 1.0, 0.0]))?;
    world.step_n(DT, 3)?;
    assert_eq!(World::<D3>::from_bytes(&world.to_bytes()).err(), None);
    Ok(())
}

#[test]
fn a_world_opens_after_an_absurdly_fast_body_is_made_kinematic() -> Result<(), Error> {
    let mut world = World::<D2>::new();
    let body = world.add(Body::dynamic().angular_velocity(1e9).shape(Shape::ball(1.0)))?;
    world.add_shape(body, Shape::ball(1.0).at([1000.0, 0.0]))?;
    assert!(world.body(body)?.velocity().y > 1e11);
    world.body_mut(body)?.set_body_type(BodyType::Kinematic)?;
    assert_eq!(World::<D2>::from_bytes(&world.to_bytes())?.first_difference(&world), None);
    Ok(())
}

#[test]
fn a_refusal_names_its_cause() {
    let mut bytes = World::<D2>::new().to_bytes();
    assert_eq!(refusal::<D2>(b"{\"bodies\": []}"), LoadError::NotAWorld);
    assert!(matches!(refusal::<D3>(&bytes), LoadError::WrongDimension { saved: 2, wanted: 3, .. }));
    bytes[DESCRIPTION_VERSION_AT] = 200;
    assert!(matches!(refusal::<D2>(&with_mended_checksum(bytes)), LoadError::Newer { version: 200, .. }));
}

#[test]
fn a_huge_count_reserves_no_memory() -> Result<(), Error> {
    let bytes = without_caches(showcase::<D2>()?.to_bytes());
    for place in (LAYERS_AT..bytes.len() - 9).step_by(7) {
        let mut bytes = bytes.clone();
        bytes[place..place + 5].copy_from_slice(&[0xFF, 0xFF, 0xFF, 0xFF, 0x07]);
        let bytes = with_mended_checksum(bytes);
        let peak = allocation_counter::measure(|| drop(World::<D2>::from_bytes(&bytes))).bytes_max;
        assert!(peak < 4 << 20, "{peak} bytes for a count at {place}");
    }
    Ok(())
}
