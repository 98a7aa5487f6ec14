use crate::showcase::{inventory, showcase};
use crate::snapshots::tick;
use crate::support::*;
use scruff::*;

in_both_dimensions!(
    a_loaded_world_gives_the_same_ids_and_bits_from_there_on,
    a_crowded_body_resumes_exactly,
    a_shared_geometry_is_written_once_and_shared_again,
    caches_of_another_version_are_rebuilt,
);

fn a_loaded_world_gives_the_same_ids_and_bits_from_there_on<D: Space>() -> Result<(), Error> {
    let mut world = showcase::<D>()?;
    for _ in 0..6 {
        let doomed: Vec<_> = world.bodies().map(|body| body.id()).skip(3).step_by(11).collect();
        doomed.into_iter().for_each(|body| _ = world.remove(body));
        let mut loaded = World::<D>::from_bytes(&world.to_bytes())?;
        assert_eq!(loaded.validate(), Ok(()));
        assert_eq!(loaded.to_bytes(), world.to_bytes());
        for _ in 0..50 {
            tick(&mut world, 0)?;
            tick(&mut loaded, 0)?;
            assert_eq!(loaded.first_difference(&world), None, "in step {}", world.steps());
            assert_eq!((loaded.events(), loaded.status_events()), (world.events(), world.status_events()));
        }
        assert_eq!(inventory(&loaded), inventory(&world));
    }
    Ok(())
}

/// The plank has more contacts than there are colours, and the rest are solved in the order that they came in.
fn a_crowded_body_resumes_exactly<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::with_settings(Settings::new().sleep(false))?;
    world.add(Body::fixed().shape(Shape::half_space(xy::<D>(0.0, 1.0))))?;
    world.add(Body::dynamic().at(xy::<D>(0.0, 0.2)).shape(Shape::cuboid(D::point([30.0, 0.2, 2.0]))))?;
    let mut random = fastrand::Rng::with_seed(1);
    for place in -40..40i8 {
        let at = xy::<D>(0.7 * f32::from(place), 0.7 + 2.0 * random.f32());
        world.add(Body::dynamic().at(at).shape(cube(0.3).restitution(0.5)))?;
    }
    for _ in 0..4 {
        let mut loaded = World::from_bytes(&world.to_bytes())?;
        assert_same_future(&mut world, &mut loaded, 25)?;
    }
    Ok(())
}

fn a_shared_geometry_is_written_once_and_shared_again<D: Space>() -> Result<(), Error> {
    let on_circle = |angle: f32| D::point([math::cos(angle), math::sin(angle), math::sin(5.0 * angle)]);
    let hull = || Shape::convex((0..60u8).map(|place| on_circle(0.1 * f32::from(place))));
    let saved = |shapes: [Shape<D>; 10]| {
        let mut world = World::new();
        world.add(Body::fixed().shapes(shapes)).map(|_| world.to_bytes())
    };
    let one = hull();
    let (shared, apart) = (saved([(); 10].map(|()| one.clone()))?, saved([(); 10].map(|()| hull()))?);
    assert!(3 * shared.len() < apart.len(), "{} against {}", shared.len(), apart.len());
    assert_eq!(World::<D>::from_bytes(&shared)?.to_bytes(), shared);
    Ok(())
}

fn caches_of_another_version_are_rebuilt<D: Space>() -> Result<(), Error> {
    let mut world = showcase::<D>()?;
    let mut bytes = world.to_bytes();
    bytes[CACHES_VERSION_AT] = 200;
    let mut loaded = World::<D>::from_bytes(&with_mended_checksum(bytes))?;
    assert_eq!(loaded.state_hash(), world.state_hash());
    run(&mut world, 5)?;
    run(&mut loaded, 5)?;
    for (original, rebuilt) in world.bodies().zip(loaded.bodies()) {
        let [here, there] = [original, rebuilt].map(|body| D::coordinates(body.position()));
        assert!((0..3).all(|axis| (here[axis] - there[axis]).abs() < 0.01), "{original:?} is at {there:?}");
    }
    Ok(())
}
